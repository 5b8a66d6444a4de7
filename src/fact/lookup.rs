//! Finds facts: by key, below a key, or for one part of a report.
//!
//! A large archive has millions of facts, and a check needs only those that are cited. So they are
//! made a [`Group`] at a time, when one of them is first asked for.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::emit::{self, Sink, Wanted};
use super::entry::{Fact, FactSet, LookupError};
use super::key::{Key, is_under, prefixes};
use super::measure::{List, Measure};
use super::named::{self, NamedFigures};
use super::working::{Operation, Working};
use crate::diagnostic::Diagnostic;
use crate::project::spec::Reading;
use crate::reading::{CaseReading, Contrast, Rule, RuleKind, Scenario};
use crate::receipt::{Archive, Case, HASH_PREFIX, Receipt};
use crate::report::{Column, Comparison, Entry, Paired, PairedRow, Report, Row};
use crate::source::Source;

/// The facts of a report that are made together.
#[derive(Debug, Clone, Copy)]
pub enum Group<'a> {
    /// A comparison's settings and tallies, or all of a comparison of trials or by the paired rule.
    Comparison(&'a Comparison),
    /// A row and its cases.
    Row(&'a Comparison, &'a Row),
    /// The report as a whole, and its columns.
    Report,
}

impl Group<'_> {
    fn emit(self, report: &Report, sink: &mut Sink) {
        match self {
            Self::Comparison(comparison) => emit::comparison(report, comparison, sink),
            Self::Row(comparison, row) => emit::row(report, comparison, row, sink),
            Self::Report => emit::report(report, sink),
        }
    }
}

/// Where a group is in its report, and its facts once they are made.
#[derive(Debug)]
struct Slot {
    /// The start that all its keys have.
    prefix: String,
    comparison: Option<usize>,
    row: Option<usize>,
    facts: OnceLock<FactSet>,
}

impl Slot {
    fn group<'a>(&self, report: &'a Report) -> Group<'a> {
        match (self.comparison.and_then(|place| report.comparisons().nth(place)), self.row) {
            (Some(comparison), row) => {
                match row.and_then(|place| comparison.every_row().nth(place)) {
                    Some(row) => Group::Row(comparison, row),
                    None => Group::Comparison(comparison),
                }
            }
            (None, _) => Group::Report,
        }
    }

    fn facts(&self, report: &Report) -> &FactSet {
        self.facts.get_or_init(|| {
            FactSet::new(collect(Wanted::All, |sink| self.group(report).emit(report, sink)))
        })
    }
}

/// The groups of one report.
#[derive(Debug, Default)]
struct Index {
    /// In the order in which facts are listed.
    slots: Vec<Slot>,
    by_prefix: HashMap<String, Vec<usize>>,
}

impl Index {
    fn of(report: &Report) -> Self {
        let mut index = Self::default();
        let mut add = |prefix: String, comparison, row| {
            index.by_prefix.entry(prefix.clone()).or_default().push(index.slots.len());
            index.slots.push(Slot { prefix, comparison, row, facts: OnceLock::new() });
        };
        for (place, comparison) in report.comparisons().enumerate() {
            add(comparison.key.clone(), Some(place), None);
            for (number, row) in comparison.every_row().enumerate() {
                add(comparison.row_key(row), Some(place), Some(number));
            }
        }
        add(report.id.clone(), None, None);
        index
    }

    /// The groups that could hold a key, narrowest first.
    fn holding<'s>(&'s self, key: &str) -> impl Iterator<Item = &'s Slot> {
        let places = prefixes(key).filter_map(|prefix| self.by_prefix.get(prefix)).flatten();
        places.map(|&place| &self.slots[place])
    }
}

fn collect(wanted: Wanted, emit: impl FnOnce(&mut Sink)) -> Vec<Fact> {
    let mut sink = Sink::new(wanted);
    emit(&mut sink);
    sink.facts
}

#[derive(Debug)]
pub struct Facts {
    pub archive: Archive,
    pub reports: BTreeMap<String, Report>,
    /// The ids of reports that could not be read.
    pub faulty: BTreeSet<String>,
    /// The essays' addresses.
    essays: Vec<String>,
    indexes: HashMap<String, OnceLock<Index>>,
    site: OnceLock<FactSet>,
    figures: NamedFigures,
}

impl Facts {
    /// `source` gives a report's file by its id, for the errors in its named figures.
    pub fn new<'s>(
        archive: Archive,
        reports: BTreeMap<String, Report>,
        faulty: BTreeSet<String>,
        essays: Vec<String>,
        source: impl Fn(&str) -> Option<&'s Source>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let indexes = reports.keys().map(|id| (id.clone(), OnceLock::new())).collect();
        let (site, figures) = Default::default();
        let mut facts = Self { archive, reports, faulty, essays, indexes, site, figures };
        let (figures, faults) = named::settle(&facts.reports, facts.is_whole(), |key, settled| {
            settled.get(&facts.canonical(key)).map_or_else(|| facts.get(key), Ok)
        });
        diagnostics.extend(
            faults.into_iter().filter_map(|fault| Some(fault.in_source(source(&fault.report)?))),
        );
        facts.figures = figures;
        facts
    }

    fn is_whole(&self) -> bool {
        self.faulty.is_empty() && !self.archive.has_faults()
    }

    /// Whether all of a report's named figures have a value.
    pub fn is_settled(&self, report: &Report) -> bool {
        self.figures.of(report).count() == report.figures.len()
    }

    fn index(&self, id: &str) -> Option<(&Report, &Index)> {
        let report = self.reports.get(id)?;
        Some((report, self.indexes.get(id)?.get_or_init(|| Index::of(report))))
    }

    fn emit_site(&self, sink: &mut Sink) {
        if self.is_whole() {
            emit::site(&self.archive, &Vec::from_iter(self.reports.values()), &self.essays, sink);
        }
    }

    pub fn of_site(&self) -> &FactSet {
        self.site.get_or_init(|| FactSet::new(collect(Wanted::All, |sink| self.emit_site(sink))))
    }

    /// The key without the name of a headline comparison, which its facts do not need.
    pub fn canonical<'k>(&self, text: &'k str) -> Cow<'k, str> {
        let key = Key::parse(text);
        match self.reports.get(key.owner).and_then(|report| key.without(&report.headline.plan.name))
        {
            Some(shorter) => Cow::Owned(shorter),
            None => Cow::Borrowed(text),
        }
    }

    pub fn get(&self, key: &str) -> Result<Fact, LookupError> {
        let text = self.canonical(key);
        let key = Key::parse(&text);
        let found = match (key.owner, key.receipt()) {
            (_, Some(digits)) => {
                let receipt = self.receipt(digits)?;
                FactSet::new(collect(Wanted::All, |sink| emit::receipt(digits, receipt, sink)))
                    .get(&text)
            }
            ("site", _) => self.of_site().get(&text),
            _ => self.figures.get(&text).or_else(|| Some(self.locate(&text)?.2)),
        };
        found.ok_or_else(|| self.why_missing(&text))
    }

    /// A fact of a report, other than a named figure, and the group that it is in.
    pub fn locate(&self, key: &str) -> Option<(&Report, Group<'_>, Fact)> {
        let (report, index) = self.index(Key::parse(key).owner)?;
        index
            .holding(key)
            .find_map(|slot| Some((report, slot.group(report), slot.facts(report).get(key)?)))
    }

    fn why_missing(&self, text: &str) -> LookupError {
        let key = Key::parse(text);
        let (owner, unknown) =
            (key.owner, LookupError::Unknown(format!("there is no fact `{text}`")));
        match (owner, self.reports.get(owner)) {
            ("r", _) => self.receipt(key.receipt().unwrap_or_default()).err().unwrap_or(unknown),
            ("site", _) if !self.is_whole() => LookupError::Faulty,
            (_, Some(report)) if named::find(report, text).is_some() => LookupError::Faulty,
            ("site", _) | (_, Some(_)) => unknown,
            _ if self.faulty.contains(owner) => LookupError::Faulty,
            _ => LookupError::Unknown(format!("there is no report `{owner}`, so no fact `{text}`")),
        }
    }

    /// The one receipt whose hash starts with `prefix`.
    pub fn receipt(&self, prefix: &str) -> Result<&Arc<Receipt>, LookupError> {
        let unknown = |message| Err(LookupError::Unknown(message));
        let found: Vec<_> = self.archive.with_prefix(prefix).take(2).collect();
        match found[..] {
            _ if prefix.len() < HASH_PREFIX => {
                unknown(format!("cite a receipt by at least {HASH_PREFIX} digits of its hash"))
            }
            [only] => Ok(&only.receipt),
            [] if self.archive.has_faults() => Err(LookupError::Faulty),
            [] => unknown(format!("no receipt's hash starts with {prefix}")),
            _ => unknown(format!("more than one receipt's hash starts with {prefix}")),
        }
    }

    /// Every fact at or below a key. The empty prefix gives all but the receipts' own.
    pub fn under(&self, prefix: &str) -> Vec<Fact> {
        let prefix = self.canonical(prefix);
        let key = Key::parse(&prefix);
        let mut facts = collect(Wanted::All, |sink| match (key.owner, key.receipt()) {
            ("", _) => {
                for id in self.reports.keys() {
                    self.emit_report(id, "", sink);
                }
                self.emit_site(sink);
            }
            ("site", _) => self.emit_site(sink),
            (_, Some(digits)) => {
                if let Ok(receipt) = self.receipt(digits) {
                    emit::receipt(digits, receipt, sink);
                }
            }
            ("r", None) => {
                for original in self.archive.originals() {
                    emit::receipt(&original.receipt.hash, &original.receipt, sink);
                }
            }
            (id, _) => self.emit_report(id, &prefix, sink),
        });
        facts.retain(|fact| is_under(&fact.key, &prefix));
        facts
    }

    /// Makes the groups of a report that can have facts at or below `prefix`.
    fn emit_report(&self, id: &str, prefix: &str, sink: &mut Sink) {
        let Some((report, index)) = self.index(id) else { return };
        for slot in &index.slots {
            if is_under(&slot.prefix, prefix) || is_under(prefix, &slot.prefix) {
                slot.group(report).emit(report, sink);
            }
        }
        sink.facts.extend(self.figures.of(report).cloned());
    }

    /// The facts of those groups of a report that are `wanted`, and its named figures.
    pub fn of_report<'s>(&'s self, id: &str, wanted: impl Fn(Group) -> bool) -> Vec<&'s Fact> {
        let Some((report, index)) = self.index(id) else { return Vec::new() };
        let slots = index.slots.iter().filter(|slot| wanted(slot.group(report)));
        slots.flat_map(|slot| slot.facts(report).all()).chain(self.figures.of(report)).collect()
    }

    /// A comparison's settings and tallies, or all the facts of one of trials.
    pub fn of_comparison(&self, comparison: &Comparison) -> &[Fact] {
        let found = self.index(Key::parse(&comparison.key).owner).and_then(|(report, index)| {
            Some(index.holding(&comparison.key).next()?.facts(report).all())
        });
        found.unwrap_or_default()
    }

    /// A row's facts, without those of its single cases.
    pub fn of_row(report: &Report, comparison: &Comparison, row: &Row) -> Vec<Fact> {
        collect(Wanted::Summaries, |sink| emit::row(report, comparison, row, sink))
    }

    /// A paired row's facts, with keys that start at the row.
    pub fn of_paired_row(paired: &Paired, row: &PairedRow, with_cases: bool) -> Vec<Fact> {
        let wanted = if with_cases { Wanted::All } else { Wanted::Summaries };
        collect(wanted, |sink| emit::paired_row(paired, row, sink))
    }

    /// The facts of a receipt in a column that is in no comparison.
    pub fn of_untallied(report: &Report, column: &Column, entry: &Entry) -> Vec<Fact> {
        collect(Wanted::Summaries, |sink| emit::untallied_row(report, column, entry, sink))
    }

    /// A scenario's facts, with keys that start at the scenario.
    pub fn of_scenario(scenario: &Scenario) -> Vec<Fact> {
        collect(Wanted::All, |sink| emit::scenario(scenario, sink))
    }

    /// A receipt's own facts, without those of its single cases.
    pub fn of_receipt(receipt: &Arc<Receipt>) -> Vec<Fact> {
        collect(Wanted::Summaries, |sink| emit::receipt(&receipt.hash, receipt, sink))
    }

    /// The facts of one case of a receipt, with keys that start at the case.
    pub fn of_case(receipt: &Receipt, case: &Case) -> Vec<Fact> {
        collect(Wanted::All, |sink| emit::own_case(receipt, case, sink))
    }

    /// The inputs and the operation that give a current fact's value.
    pub fn working(&self, fact: &Fact) -> Working {
        self.working_within(fact, named::DEEPEST)
    }

    /// `depth` is how many more figures may stand inside one another.
    fn working_within(&self, fact: &Fact, depth: usize) -> Working {
        let whole = self.whole_working(fact.whole_key(), fact.measure, depth);
        let heading = fact.measure.heading(fact.subject.arm);
        match (whole, fact.part) {
            (Some(whole), None) => whole,
            (Some(whole), Some(part)) => {
                Working::of(Operation::Part(part), [whole]).named(heading, fact.value.clone())
            }
            (None, _) => Working::given(heading, fact.value.clone()),
        }
    }

    fn whole_working(&self, text: &str, measure: Measure, depth: usize) -> Option<Working> {
        let (key, mut sink) = (Key::parse(text), Sink::new(Wanted::Working(text)));
        match (key.owner, key.receipt()) {
            (_, Some(digits)) => emit::receipt(digits, self.receipt(digits).ok()?, &mut sink),
            ("site", _) => self.emit_site(&mut sink),
            (id, _) if measure == Measure::Figure => {
                let (report, depth) = (self.reports.get(id)?, depth.checked_sub(1)?);
                let operand =
                    |key: &str| Some(self.working_within(&self.get(key).ok()?, depth).renamed(key));
                let figure = named::find(report, text)?;
                return Some(
                    named::working(report, figure, operand)
                        .named(&figure.name, self.figures.get(text)?.value),
                );
            }
            _ => {
                let (report, group, _) = self.locate(text)?;
                group.emit(report, &mut sink);
            }
        }
        sink.working
    }

    /// The rules that a current fact was read by, in plain words.
    pub fn rules(&self, fact: &Fact) -> Vec<String> {
        let own = |kind| vec![Rule { kind, ..Rule::OWN }.words()];
        match fact.measure {
            Measure::BandVerdict => return own(RuleKind::Bands),
            Measure::Verdict | Measure::OwnVerdict if fact.subject.receipt.is_some() => {
                return own(RuleKind::Power);
            }
            _ if fact.subject.receipt.is_some() => return Vec::new(),
            Measure::Verdicts { list: List::Tally, .. } | Measure::Class
                if fact.subject.column.is_some() =>
            {
                let report = self.reports.get(Key::parse(&fact.key).owner);
                return report.map(|report| report.headline.rule_words()).unwrap_or_default();
            }
            _ => {}
        }
        if let Some((contrast, _)) = self.case_of(fact) {
            return vec![contrast.rule.words()];
        }
        match self.locate(&fact.key) {
            Some((_, Group::Comparison(comparison) | Group::Row(comparison, _), _)) => {
                comparison.rule_words()
            }
            _ => Vec::new(),
        }
    }

    /// For a fact of one case in a report's row, that case and the contrast that it is in.
    pub fn case_of(&self, fact: &Fact) -> Option<(&Contrast, &CaseReading)> {
        let (id, subject) = (fact.subject.case.as_deref()?, &fact.subject);
        let (_, Group::Row(comparison, row), _) = self.locate(&fact.key)? else { return None };
        let contrast = if subject.control {
            &row.control.as_ref()?.baselines
        } else if comparison.plan.reading == Reading::Change {
            &row.contrasts[0]
        } else {
            let side = comparison
                .column_names
                .iter()
                .position(|name| Some(name) == subject.column.as_ref());
            row.contrasts.get(side.unwrap_or(0))?
        };
        Some((contrast, contrast.cases.iter().find(|case| contrast.id(case) == id)?))
    }
}
