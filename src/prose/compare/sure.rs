//! Whether the words around a number say so much of a fact that `cite --yes` may link the two.
//!
//! The number may be false of what its sentence is about, and true of something else. So it is not
//! enough that no word objects. The commoner the number, the more of the fact the words must name.

use std::cmp::Reverse;

use super::counted::Counted;
use crate::fact::{Fact, Facts, List, Measure, Name, Value};
use crate::prose::grammar::Reading;
use crate::prose::resolve::{Catalog, Fit, Form, Quantity, means, part_of, report_of, side_of};
use crate::prose::scan::cue::*;
use crate::prose::scan::{
    Claim, Facet, Numeral, Query, Reach, Relation, Said, Share, Side, Spot, Unit,
};
use crate::prose::vocabulary::stems;
use crate::receipt::Mode;
use crate::report::Column;

/// How few facts have a number by chance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rarity {
    /// One digit.
    Common,
    Uncommon,
    /// Three digits, in one number or two.
    Rare,
}

impl Rarity {
    pub fn of(claim: &Claim) -> Self {
        let digits = |it: &Numeral| {
            let own = it.magnitude.unwrap_or_default();
            (own.mantissa().unsigned_abs().checked_ilog10().unwrap_or(0) + 1).max(own.scale())
        };
        // The two ends of a range are as good as free of each other, and a count is no more than its total.
        let second =
            claim.second.as_ref().map(|(how, it)| digits(it) + u32::from(*how == Relation::To));
        match digits(&claim.first) + second.unwrap_or(0) {
            0 | 1 => Self::Common,
            2 => Self::Uncommon,
            _ => Self::Rare,
        }
    }
}

/// A figure, with the words around it.
pub struct Worded<'p, 'a> {
    catalog: &'p Catalog<'a>,
    own: Spot<'p>,
    sought: &'static [Quantity],
    pub rarity: Rarity,
    /// The words of its clause.
    stems: Vec<String>,
}

/// The word that a number is joined to, as in "738-token".
fn label(own: Spot) -> Option<Spot> {
    own.next().is("-").then(|| own.next().next())
}

fn is_on_both_sides(fact: &Fact, facts: &Facts) -> bool {
    let is_its = |model: &str| fact.subject.models.iter().any(|it| **it == *model);
    let has_it = |it: &&Column| it.models().into_iter().any(is_its);
    report_of(fact, facts).is_some_and(|it| it.columns.iter().filter(has_it).count() > 1)
}

impl<'p, 'a> Worded<'p, 'a> {
    pub fn new(own: Spot<'p>, claim: Option<&Claim>, catalog: &'p Catalog<'a>) -> Self {
        let (query, unit) = (own.query(), claim.map_or(Unit::None, |it| it.first.unit));
        let labelled = label(own).map(|it| Query::of([it], Reach::Part));
        let sought = match labelled {
            Some(words) if words.has(Word::Length) => &[Quantity::Tokens],
            words => Quantity::sought(words.as_ref().unwrap_or(query), Form::of(own, query), unit),
        };
        let stems = own.clause().flat_map(|it| stems(it.text())).collect();
        let rarity = claim.map_or(Rarity::Common, Rarity::of);
        Self { catalog, own, sought, rarity, stems }
    }

    /// How poorly the words describe a fact.
    pub fn distance(&self, fact: &Fact) -> impl Ord + use<> {
        let (named, unnamed): (Vec<Facet>, Vec<Facet>) =
            Facet::SUBJECT.into_iter().partition(|it| self.names(*it, fact));
        let unnamed = unnamed.into_iter().filter(|it| part_of(fact, *it).is_some()).count();
        let is_spelled = fact.key.rsplit('/').take(1).all(|it| self.spells(it));
        let is_tally = matches!(fact.measure, Measure::Verdicts { list: List::Tally, .. });
        let (depth, length) = (fact.key.matches('/').count(), fact.key.len());
        (!self.says(fact), Reverse(named.len()), unnamed, depth, !is_spelled, !is_tally, length)
    }

    fn spells(&self, name: &str) -> bool {
        stems(name).all(|it| self.stems.contains(&it))
    }

    fn names(&self, facet: Facet, fact: &Fact) -> bool {
        self.own.query().get(facet).is_some_and(|it| it.fits(fact, self.catalog.facts))
            || (facet == Facet::Comparison
                && part_of(fact, facet).is_some_and(|it| self.spells(&it)))
    }

    /// Whether the words name what a fact measures.
    pub fn says(&self, fact: &Fact) -> bool {
        let (own, rarity, facts) = (self.own, self.rarity, self.catalog.facts);
        if fact.part.is_some() {
            return false;
        } else if let Some(quantity) = Quantity::of(fact) {
            return self.sought.contains(&quantity);
        }
        let (counted, name) = (Counted::of(own, own.tokens.end, fact), fact.heading());
        let (runs, samples) =
            (fact.measure == Measure::Runs, fact.measure == Measure::JudgeSamples);
        let repeating = And(runs, ["ran", "run", "repeated"]) | And(samples, ["judge", "judged"]);
        let is_next = |it: Spot| stems(it.text()).last() == stems(&name).last();
        match (fact.counted_label(), &fact.value) {
            (Some(label), _) if counted.labels.is_empty() => {
                own.total().is_some()
                    && !own.is(amid(NEGATION))
                    && own.clause().after().any(|it| means(&it.labels, label, fact, facts))
            }
            (Some(label), _) => means(counted.labels, label, fact, facts) && !counted.is_negated,
            (_, Value::Label(_)) => own.is(VERDICT),
            _ if counted.verdict.is_some() => false,
            _ if own.is(ending("times")) && own.sentence().has(repeating) => true,
            _ if fact.measure.is_total() => {
                let noun = counted.noun.and_then(|it| it.noun());
                noun.is_some_and(|it| Said::Word(it).fits(fact, facts))
                    || (self.spells(&name) && own.part().after().take(2).any(is_next))
            }
            _ if self.spells(&name) => true,
            _ => rarity > Rarity::Common && stems(&name).any(|it| it.len() > 3 && self.spells(&it)),
        }
    }

    /// Whether a count is surely of all its things, and not of those of which something is said:
    /// "the three skills", but not "three skills took a beating".
    fn is_of_all(&self, fact: &Fact) -> bool {
        let own = self.own;
        let noun = own.part().after().take(4).each(NOUN).last().unwrap_or(own.next());
        let is_whole = own.is(QUANTIFIER | ending("times") | (prev(COLON) & noun.next().is(",")))
            || own.part().before().rev().take(2).has(Word::Definite | Word::Every | ending("same"))
            || (fact.subject.report.is_none() && !own.sentence().has(SUBJECT));
        let more = (before(own) | after(noun))
            & (!(SILENT | NAME | NOUN | COLON) | Word::Change | Word::Beats);
        !noun.next().is(["that", "which", "with", "where", "whose"])
            && (is_whole || !own.is(amid(more)))
    }

    /// Whether the words name no other subject than a fact's, and enough of its own. `near` is the
    /// report of the paragraph, if the sentence has none.
    fn is_its_subject(&self, fact: &Fact, near: Option<&Name>) -> bool {
        let Self { own, rarity, .. } = *self;
        let (query, facts) = (own.query(), self.catalog.facts);
        let is_other = |facet| {
            let is_narrow = matches!(facet, Facet::Skill | Facet::Case | Facet::Group | Facet::Run);
            query.get(facet).is_some_and(|it| match it.fit(fact, facts) {
                Fit::Yes => is_narrow && it.said.len() > 1,
                Fit::No => it.reach < Reach::Page,
                Fit::Silent => is_narrow && it.reach <= Reach::Header,
            })
        };
        let (is_common, noun) = (rarity == Rarity::Common, Word::Skills | Word::Rows);
        // "The frobnicator skill" may name another.
        let is_nameless = !query.names(Facet::Skill) && !own.is(amid(noun & prev(UNKNOWN)));
        let is_named = |facet| part_of(fact, facet).is_none() || self.names(facet, fact);
        let is_implied = own.is(amid(noun)) || Quantity::of(fact).is_none();
        let is_skill = is_named(Facet::Skill) || (is_nameless && is_implied && !is_common);
        let is_report = match (fact.subject.report.as_ref(), rarity) {
            (None, _) => {
                matches!(fact.measure, Measure::Reports | Measure::ReportTypes | Measure::Essays)
            }
            (report, _) if query.names(Facet::Report) || report == near => true,
            (_, Rarity::Uncommon) => !fact.measure.is_total() && self.spells(&fact.heading()),
            _ => rarity == Rarity::Rare,
        };
        // A model that stands on both sides does not say which is meant.
        let is_side = side_of(fact, facts).is_none_or(|side| {
            let is_meant = side == Side::New || self.names(Facet::Model, fact);
            query.said(Facet::Model).contains(&Said::Side(side))
                || (is_meant && !is_on_both_sides(fact, facts))
        });
        let narrow = [Facet::Case, Facet::Group, Facet::Run, Facet::Harness, Facet::Comparison];
        !Facet::SUBJECT.into_iter().any(is_other)
            && is_side
            && !fact.subject.control
            && is_report
            && is_skill
            && narrow.into_iter().all(is_named)
            && (is_named(Facet::Arm) || fact.subject.arm == Some(Mode::WithSkill))
            && (is_named(Facet::Model)
                || (!is_common
                    && fact.subject.skill.is_some()
                    && !own.sentence().has(Facet::Model)))
    }

    /// Whether the sentence states the figure, of something that the checker could know.
    fn is_stated(&self, fact: &Fact) -> bool {
        let own = self.own;
        let stranger =
            (STRANGER & TIED) | (UNKNOWN & like(|it| it.text().contains(char::is_numeric)));
        // What is counted over a whole report, and so seldom by chance, has no narrower twin.
        let is_whole = fact.subject.skill.is_none() && Quantity::of(fact).is_none();
        let can_narrow = !(is_whole && (self.rarity == Rarity::Rare || fact.measure.is_total()));
        // A figure that is said of "both" or "every" is more than one fact.
        let several = QUANTIFIER & !Share::One & !is_whole;
        !own.is_backwards(fact)
            && own.doubt(can_narrow).is_none_or(|it| !it.is_firm)
            && !own.is(amid(stranger | several | (NEGATION & before(own))))
    }

    /// Whether the sentence has more words of another named figure than of this one.
    fn names_another_figure(&self, fact: &Fact) -> bool {
        let said = Vec::from_iter(self.own.sentence().flat_map(|it| stems(it.text())));
        // A long number tells figures apart itself, so only what they are of counts then, and its noun.
        let noun = stems(label(self.own).unwrap_or(self.own.next()).text()).last();
        let counts = |(place, word): &(usize, String)| {
            said.contains(word)
                && (self.rarity < Rarity::Rare || *place == 0 || noun.as_ref() == Some(word))
        };
        let words = |name: &str| stems(name).enumerate().filter(counts).count();
        let mut siblings =
            report_of(fact, self.catalog.facts).into_iter().flat_map(|it| &it.figures);
        let own = fact.key.split_once("/figure/").map(|(_, name)| words(name));
        own.is_some_and(|own| siblings.any(|it| words(&it.name) > own))
    }

    /// The one fact that the figure surely is, of some that have its value and that no word objects
    /// to. They are in order of their distance.
    pub fn surely<'r>(&self, found: &'r [Fact], reading: Option<&Reading>) -> Option<&'r Fact> {
        let reading = if label(self.own).is_none() { reading } else { None };
        if reading.and_then(|it| it.outcome(it.meanings.first()?, self.catalog)) == Some(false) {
            return None;
        }
        let near = self.own.passage.all().find_map(|it| it.term().said.as_ref()?.report());
        let fitting = reading.map_or(&[][..], |it| &it.candidates);
        // An author's own figure may be said in any words.
        let is_own = |it: &Fact| {
            let is_figure = it.measure == Measure::Figure && it.part.is_none();
            is_figure && self.rarity == Rarity::Rare
        };
        let is_said = |fact: &&Fact| {
            (fitting.is_empty() || fitting.iter().any(|it| it.key == fact.key))
                && !self.names_another_figure(fact)
                && (self.says(fact) || (is_own(fact) && self.sought.len() < 2))
                && self.is_its_subject(fact, near)
                && (!fact.measure.is_total() || self.rarity == Rarity::Rare || self.is_of_all(fact))
        };
        let mut left = found.iter().filter(is_said);
        let first = left.next().filter(|it| self.is_stated(it))?;
        // One number can have several keys: a tally's count is of rows too, and a maximum is some row's.
        let is_twin = |it: &Fact| {
            let (a, b) = (&first.subject, &it.subject);
            a.report == b.report
                && (a.skill.is_none() || b.skill.is_none() || a.skill == b.skill)
                && first.counted_label() == it.counted_label()
                && (matches!(first.value, Value::Count { .. }) || first.value == it.value)
        };
        left.all(is_twin).then_some(first)
    }
}
