//! Suggests facts for an unchecked number, by how well its words describe them.

use std::collections::HashMap;
use std::rc::Rc;

use rust_decimal::prelude::ToPrimitive;

use super::catalog::{Catalog, Owner, Rows};
use super::clue::{Scope, Tie};
use super::fit::{Fit, fit};
use super::quantity::Quantity;
use super::statement::Statement;
use crate::fact::{Fact, Facts, Name, Value};
use crate::prose::scan::{Facet, Numeral, Said, Unit};
use crate::term::Word;
use crate::text::distinct;

/// A report with more rows than this is searched only in those whose skill is named.
const MOST_ROWS: usize = 60;
/// The most reports that are searched for a figure that names none.
const MOST_REPORTS: usize = 20;
/// The most facts of one value that are ranked.
const MOST_MATCHES: usize = 400;
/// How many tokens on each side of a figure may describe it.
const REACH: usize = 10;

/// The start of a word, so that "draws" meets "draw" and "judging" meets "judge".
fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    let endings = ["ings", "ing", "ed", "es", "s", "e"];
    let stem =
        endings.iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2));
    stem.unwrap_or(&word).to_owned()
}

pub(super) fn stems(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(stem)
}

/// The words that name a fact's measure.
pub(super) fn measure_stems(fact: &Fact) -> Vec<String> {
    let (heading, key) = (fact.measure.heading(fact.subject.arm), fact.measure.key(&fact.subject));
    let described = fact.description.as_deref().unwrap_or_default();
    [&heading, &*key, described].into_iter().flat_map(stems).collect()
}

/// How much narrower than a whole report a fact's subject is.
pub(super) fn narrowness(fact: &Fact) -> i32 {
    let subject = &fact.subject;
    let parts = [
        subject.comparison.is_some(),
        subject.column.is_some(),
        subject.skill.is_some(),
        subject.case.is_some(),
        subject.run.is_some(),
        subject.control,
        subject.check.is_some(),
        subject.scenario.is_some(),
    ];
    parts.into_iter().map(i32::from).sum()
}

/// Facts by the size of each number in their values.
type BySize<'a> = Rc<[(f64, &'a Fact)]>;

fn by_size<'a>(facts: impl Iterator<Item = &'a Fact>) -> BySize<'a> {
    let mut sizes = Vec::new();
    for fact in facts {
        let numbers = match fact.value {
            Value::Count { n, of } => [
                Some(n as f64),
                of.map(|of| n as f64 / of.max(1) as f64).filter(|share| *share < 1.0 && n > 0),
            ],
            Value::Number(_, x) => [Some(x), None],
            Value::Band(_, mean, sd) => [Some(mean), Some(sd)],
            Value::Range(_, min, max) => [Some(min), Some(max)],
            _ => [None, None],
        };
        sizes.extend(numbers.into_iter().flatten().map(|x| (x.abs(), fact)));
    }
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    sizes.into()
}

/// Finds the facts that an unchecked number could be.
#[derive(Default)]
pub struct Suggester<'a> {
    /// None is the site's own facts.
    indexes: HashMap<Option<(Owner, Rows)>, BySize<'a>>,
    measures: HashMap<&'a str, Vec<String>>,
    /// The last report that the text named before this block.
    pub last_report: Option<Name>,
}

impl<'a> Suggester<'a> {
    /// The facts near a number's size that its words describe, best first. A fact of which nothing
    /// but the value fits is left out.
    pub fn suggest(
        &mut self,
        statement: &Statement,
        numeral: &Numeral,
        catalog: &mut Catalog<'a>,
    ) -> Vec<&'a Fact> {
        let (facts, Some((low, high))) = (&catalog.ledger.facts, sizes(numeral)) else {
            return Vec::new();
        };
        let (span, sentence) = (&statement.figure.span, &statement.sentence.tokens);
        let near = sentence.start.max(span.start.saturating_sub(REACH))
            ..sentence.end.min(span.end + REACH);
        let is_telling = |at: &usize| {
            !statement.passage.wording.words(*at).has_any(&[
                Word::Article,
                Word::About,
                Word::Conjunction,
                Word::Linking,
            ])
        };
        let words: Vec<(String, i32)> = near
            .filter(is_telling)
            .filter_map(|at| {
                Some((
                    stem(statement.tokens.word(at)?),
                    if (span.start..span.end + 2).contains(&at) { 6 } else { 2 },
                ))
            })
            .collect();
        if words.is_empty() && statement.address.clues.is_empty() {
            return Vec::new();
        }
        let quantity = statement.figure.claim().and_then(|claim| statement.quantity(claim));
        let (in_sight, mut ranked) = (self.reports_in_sight(statement), Vec::<(i32, &Fact)>::new());
        for (place, index) in self.indexes_for(statement, catalog).iter().enumerate() {
            let first = index.partition_point(|(size, _)| *size < low);
            for (_, fact) in
                index[first..].iter().take(MOST_MATCHES).take_while(|(size, _)| *size <= high)
            {
                let own = self.measures.entry(&fact.key).or_insert_with(|| measure_stems(fact));
                let mut shared: Vec<_> =
                    words.iter().filter(|(word, _)| own.contains(word)).collect();
                shared.dedup_by_key(|(word, _)| word);
                let is_spread = matches!(fact.value, Value::Band(_, mean, _) if !(low..=high).contains(&mean.abs()));
                let is_quantity = quantity.is_some()
                    && Quantity::of(fact.measure).map(|(own, _)| own) == quantity;
                let by_measure = shared.iter().map(|(_, weight)| weight).sum::<i32>()
                    + 4 * i32::from(is_quantity);
                let (by_subject, names_it) = subject_score(statement, fact, facts);
                // Few facts of one report share three digits, and many share a small count.
                let is_rare =
                    numeral.magnitude.is_ok_and(|it| it.mantissa() >= 100 || it.scale() >= 3);
                let is_in_named_report =
                    fact.subject.report.as_ref().is_some_and(|id| in_sight.contains(id));
                if by_measure > 0 || names_it || (is_rare && is_in_named_report) {
                    ranked.push((
                        by_measure + by_subject - narrowness(fact) - 6 * i32::from(is_spread)
                            + 4 * i32::from(is_in_named_report)
                            - place.min(3) as i32,
                        fact,
                    ));
                }
            }
        }
        ranked.sort_by_key(|(score, _)| -score);
        ranked.into_iter().map(|(_, fact)| fact).collect()
    }

    /// The reports that a figure's block names, nearest first, and the last one named before it.
    fn reports_in_sight(&self, statement: &Statement) -> Vec<Name> {
        let nearest = statement.address.all(Facet::Report).map(|clue| &clue.said);
        let in_block =
            statement.passage.mentions.iter().take(MOST_MATCHES).map(|mention| &mention.said);
        let named =
            nearest.chain(in_block).filter_map(Said::report).chain(&statement.context.reports);
        distinct(named.chain(&self.last_report).cloned())
    }

    /// What to search: the reports in sight, nearest first, and the site's own facts.
    fn indexes_for(&mut self, statement: &Statement, catalog: &mut Catalog<'a>) -> Vec<BySize<'a>> {
        let facts = &catalog.ledger.facts;
        let mut reports = self.reports_in_sight(statement);
        // A skill's figure may be from any report that has the skill.
        let names_a_row = statement
            .address
            .clues
            .iter()
            .any(|clue| matches!(clue.facet(), Facet::Skill | Facet::Case));
        if reports.is_empty() || names_a_row {
            reports.extend(
                facts.reports.keys().rev().take(MOST_REPORTS).map(|id| Name::from(id.as_str())),
            );
        }
        let rows = Rows::of(statement.address.clues.iter().map(|clue| &clue.said));
        let mut indexes = Vec::new();
        for report in distinct(reports).into_iter().take(MOST_REPORTS) {
            let Some(size) = facts
                .reports
                .get(&*report)
                .map(|it| it.headline().map_or(0, |headline| headline.rows.len()))
            else {
                continue;
            };
            let said =
                statement.address.nearest(Facet::Version, |_| true).into_iter().find_map(|clue| {
                    match &clue.said {
                        Said::Version(Some(version))
                            if catalog.ledger.is_superseded(&report, version) =>
                        {
                            Some(version.clone())
                        }
                        _ => None,
                    }
                });
            let key = (
                Owner { report, version: said },
                if size <= MOST_ROWS { Rows::All } else { rows.clone() },
            );
            let index = self.indexes.entry(Some(key.clone()));
            indexes.push(
                index
                    .or_insert_with(|| by_size(catalog.facts(&key.0, key.1).iter().copied()))
                    .clone(),
            );
        }
        indexes.push(
            self.indexes
                .entry(None)
                .or_insert_with(|| by_size(facts.of_site().all().iter()))
                .clone(),
        );
        indexes
    }
}

/// The sizes that a fact could have if a number is it, rounded.
fn sizes(numeral: &Numeral) -> Option<(f64, f64)> {
    let magnitude = numeral.magnitude.ok()?;
    let unit = match numeral.unit {
        Unit::Percent | Unit::Cents | Unit::Points => 0.01,
        Unit::Time(milliseconds) => f64::from(milliseconds),
        Unit::None | Unit::Dollars | Unit::Times => 1.0,
    };
    let (unit, half) =
        (unit * 10f64.powi(numeral.scale as i32), 0.5001 * 0.1f64.powi(magnitude.scale() as i32));
    // A small whole number is a count, and not any score that rounds to it.
    let half = if numeral.is_count() && magnitude.mantissa() < 10 { 0.0 } else { half };
    magnitude.to_f64().map(|size| ((size - half) * unit, (size + half) * unit))
}

/// How well a statement's clues fit a fact, and whether any but its report's does.
fn subject_score(statement: &Statement, fact: &Fact, facts: &Facts) -> (i32, bool) {
    let (mut score, mut names_it) = (0, false);
    let own = [
        statement.labels().map(|labels| Said::Label(labels.to_vec())),
        statement.noun().map(Said::Word),
    ];
    for said in own.into_iter().flatten() {
        match fit(&said, fact, facts) {
            Fit::Yes => (score, names_it) = (score + 5, true),
            Fit::No => score -= 5,
            Fit::Silent => {}
        }
    }
    for facet in Facet::SUBJECT.into_iter().chain(Facet::DETAILS) {
        let clues = statement.address.nearest(facet, |_| true);
        let fits: Vec<Fit> = clues.iter().map(|clue| fit(&clue.said, fact, facts)).collect();
        let is_near = clues
            .first()
            .is_some_and(|clue| clue.tie == Tie::Firm && clue.scope != Scope::Paragraph);
        if fits.contains(&Fit::Yes) {
            score += if is_near { 5 } else { 2 };
            names_it |= matches!(facet, Facet::Skill | Facet::Case | Facet::Run | Facet::Arm)
                || Facet::DETAILS.contains(&facet);
        } else if fits.contains(&Fit::No) {
            score -= if is_near { 8 } else { 1 };
        }
    }
    (score, names_it)
}
