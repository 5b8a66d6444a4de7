//! Finds facts: by key, below a key, or for one part of a report.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use chrono::NaiveDate;
use foldhash::HashMap;

use super::emit::{self, Sink, Wanted};
use super::entry::{Fact, FactSet, LookupError};
use super::index::{Group, Index, Slot};
use super::key::{Key, is_under};
use super::measure::{List, Measure};
use super::named::{self, NamedFigures};
use super::working::{Evidence, Operation, Working};
use crate::diagnostic::Diagnostic;
use crate::project::spec::Reading;
use crate::reading::{CaseReading, Contrast, Rule, RuleKind, Scenario};
use crate::receipt::{Archive, Case, HASH_PREFIX, Receipt};
use crate::report::{Column, Comparison, Entry, Report, Row};
use crate::source::Source;

#[derive(Debug)]
pub struct Facts {
    pub archive: Archive,
    pub reports: BTreeMap<String, Report>,
    /// The ids of reports that could not be read.
    pub faulty: BTreeSet<String>,
    /// The essays' addresses and dates.
    essays: Vec<(String, Option<NaiveDate>)>,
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
        essays: Vec<(String, Option<NaiveDate>)>,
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

    /// With a day, only what is dated up to then, or has no date.
    fn emit_site(&self, day: Option<NaiveDate>, sink: &mut Sink) {
        if self.is_whole() {
            emit::site(&self.archive, self.reports.values(), &self.essays, day, sink);
        }
    }

    fn site_on(&self, day: Option<NaiveDate>) -> FactSet {
        FactSet::new(Sink::collect(Wanted::All, |sink| self.emit_site(day, sink)))
    }

    pub fn of_site(&self) -> &FactSet {
        self.site.get_or_init(|| self.site_on(None))
    }

    /// The key without the name of a headline comparison, which its facts do not need.
    pub fn canonical<'k>(&self, text: &'k str) -> Cow<'k, str> {
        let key = Key::parse(text);
        match self
            .reports
            .get(key.owner)
            .and_then(|report| key.without(&report.headline()?.plan.name))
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
                if let Some((_, path)) = text.split_once('#') {
                    return super::pointer::fact(&text, path, receipt, &self.archive);
                }
                FactSet::new(Sink::collect(Wanted::All, |sink| {
                    emit::receipt(digits, receipt, sink)
                }))
                .get(&text)
            }
            ("site", _) if key.day().is_some() => self.site_on(key.day()).get(&text),
            ("site", _) => self.of_site().get(&text),
            _ => self.figures.get(&text).or_else(|| Some(self.locate(&text)?.2)),
        };
        found.ok_or_else(|| self.why_missing(&text))
    }

    /// A fact of a report, other than a named figure, and the group that it is in.
    pub fn locate(&self, key: &str) -> Option<(&Report, Group<'_>, Fact)> {
        let (report, index) = self.index(Key::parse(key).owner)?;
        let (group, fact) = index.find(report, key)?;
        Some((report, group, fact))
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
        let mut facts = Sink::collect(Wanted::All, |sink| match (key.owner, key.receipt()) {
            ("", _) => {
                for id in self.reports.keys() {
                    self.emit_report(id, "", sink);
                }
                self.emit_site(None, sink);
            }
            ("site", _) => self.emit_site(key.day(), sink),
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
        index.under(report, prefix).for_each(|group| group.emit(report, sink));
        sink.facts.extend(self.figures.of(report).cloned());
    }

    /// The facts of those groups of a report that are `wanted`, and its named figures.
    pub fn of_report<'s>(&'s self, id: &str, wanted: impl Fn(Group) -> bool) -> Vec<&'s Fact> {
        let Some((report, index)) = self.index(id) else { return Vec::new() };
        self.listed(report, index.slots.iter().filter(|slot| wanted(slot.group(report))))
    }

    /// The same for the report as a whole, and its rows that have one of some names.
    pub fn of_rows_named<'n>(&self, id: &str, names: impl Iterator<Item = &'n str>) -> Vec<&Fact> {
        let Some((report, index)) = self.index(id) else { return Vec::new() };
        self.listed(report, index.of_rows_named(names).into_iter())
    }

    fn listed<'s>(
        &'s self,
        report: &'s Report,
        slots: impl Iterator<Item = &'s Slot>,
    ) -> Vec<&'s Fact> {
        let slots = slots.filter(|slot| slot.group(report).is_listed());
        slots.flat_map(|slot| slot.facts(report).all()).chain(self.figures.of(report)).collect()
    }

    /// A comparison's settings and tallies.
    pub fn of_comparison(&self, comparison: &Comparison) -> &[Fact] {
        let found = self.index(Key::parse(&comparison.key).owner).and_then(|(report, index)| {
            Some(index.holding(&comparison.key).next()?.facts(report).all())
        });
        found.unwrap_or_default()
    }

    /// A row's facts, without those of its single cases.
    pub fn of_row(report: &Report, comparison: &Comparison, row: &Row) -> Vec<Fact> {
        Sink::collect(Wanted::Summaries, |sink| emit::row(report, comparison, row, sink))
    }

    /// The facts of a receipt in a column that is in no comparison.
    pub fn of_untallied(report: &Report, column: &Column, entry: &Entry) -> Vec<Fact> {
        Sink::collect(Wanted::Summaries, |sink| emit::untallied_row(report, column, entry, sink))
    }

    /// A scenario's facts, with keys that start at the scenario.
    pub fn of_scenario(scenario: &Scenario) -> Vec<Fact> {
        Sink::collect(Wanted::All, |sink| emit::scenario(scenario, sink))
    }

    /// A receipt's own facts, without those of its single cases.
    pub fn of_receipt(receipt: &Arc<Receipt>) -> Vec<Fact> {
        Sink::collect(Wanted::Summaries, |sink| emit::receipt(&receipt.hash, receipt, sink))
    }

    /// The facts of one case of a receipt, with keys that start at the case.
    pub fn of_case(receipt: &Receipt, case: &Case) -> Vec<Fact> {
        Sink::collect(Wanted::All, |sink| emit::own_case(receipt, case, sink))
    }

    /// The inputs and the operation that give a current fact's value.
    pub fn working(&self, fact: &Fact) -> Working {
        self.working_within(fact, named::DEEPEST)
    }

    /// `depth` is how many more figures may stand inside one another.
    fn working_within(&self, fact: &Fact, depth: usize) -> Working {
        let whole = self.whole_working(fact, depth);
        let heading = fact.measure.heading(fact.subject.arm);
        match (whole, fact.part) {
            (Some(whole), None) => whole,
            (Some(whole), Some(part)) => {
                Working::of(Operation::Part(part), [whole]).named(heading, fact.value.clone())
            }
            (None, _) => Working::given(heading, fact.value.clone()),
        }
    }

    fn whole_working(&self, fact: &Fact, depth: usize) -> Option<Working> {
        let text = fact.whole_key();
        let (key, mut sink) = (Key::parse(text), Sink::new(Wanted::Working(text, &fact.subject)));
        match (key.owner, key.receipt()) {
            (_, Some(digits)) if fact.measure == Measure::Pointed => {
                let evidence = Evidence::of(self.receipt(digits).ok()?);
                return Some(Working::given(text, fact.value.clone()).read_from([evidence]));
            }
            (_, Some(digits)) => emit::receipt(digits, self.receipt(digits).ok()?, &mut sink),
            ("site", _) => self.emit_site(key.day(), &mut sink),
            (id, _) if fact.measure == Measure::Figure => {
                let (report, depth) = (self.reports.get(id)?, depth.checked_sub(1)?);
                let operands = named::Operands {
                    fact: &|key| self.get(key),
                    working: &|fact| Some(self.working_within(fact, depth)),
                };
                let figure = named::find(report, text)?;
                return Some(
                    named::working(report, figure, &operands)?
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
                return report
                    .and_then(Report::headline)
                    .map(Comparison::rule_words)
                    .unwrap_or_default();
            }
            _ => {}
        }
        if let Some((contrast, _)) = self.case_of(fact) {
            return vec![contrast.rule.words()];
        }
        let comparison = self.locate(&fact.key).and_then(|(_, group, _)| group.comparison());
        comparison.map(Comparison::rule_words).unwrap_or_default()
    }

    /// For a fact of one case in a report's row, that case and the contrast that it is in.
    pub fn case_of(&self, fact: &Fact) -> Option<(&Contrast, &CaseReading)> {
        let (id, subject) = (fact.subject.case.as_deref()?, &fact.subject);
        let (_, Group::Row(comparison, row), _) = self.locate(&fact.key)? else { return None };
        let contrast = if subject.control {
            &row.control()?.baselines
        } else if comparison.plan.reading == Reading::Change {
            row.contrasts().first()?
        } else {
            let side = comparison
                .column_names
                .iter()
                .position(|name| Some(name) == subject.column.as_ref());
            row.contrasts().get(side.unwrap_or(0))?
        };
        Some((contrast, contrast.cases.iter().find(|case| contrast.id(case) == id)?))
    }
}
