//! The clues that are not true of a cited fact.

use super::objection::{Objection, Weight};
use super::weight::Weigher;
use crate::diagnostic::Code;
use crate::fact::{List, Measure, Value};
use crate::prose::resolve::{Clue, Fit, Quantity, Scope, Tie, fit, noun_of_list};
use crate::prose::scan::{Claim, Facet, Said};
use crate::term::Word;

/// Something that the words say, and that the fact is not.
pub struct Conflict {
    pub said: Said,
    pub objection: Objection,
    /// What the words say that it measures, if that is the conflict.
    pub quantity: Option<Quantity>,
    /// Whether the fact is of the whole, and the words only name a part of it.
    pub is_narrower: bool,
}

impl Weigher<'_, '_, '_> {
    fn conflict_with(&self, said: Said, words: &str, weight: Weight) -> Conflict {
        let (fact, subject) = (self.fact, self.fact.subject.words());
        let verb = if weight == Weight::Plain { "says" } else { "suggests" };
        let is = match said.facet() {
            facet if facet.is_subject() && !subject.is_empty() => format!("is about {subject}"),
            Facet::Label => {
                format!("counts “{}”", fact.counted_label().map_or("", |label| label.words()))
            }
            _ => format!("is {}", fact.about()),
        };
        let objection =
            Objection::new(weight, format!("the text {verb} “{words}”, but {} {is}", fact.key));
        Conflict { said, objection, quantity: None, is_narrower: false }
    }

    /// The conflict, if the nearest clues of a facet all name something else.
    pub fn conflict(&self, facet: Facet) -> Option<Conflict> {
        let (statement, address) = (self.statement, &self.statement.address);
        // The text of a link to a name is that name, and is checked as such.
        let is_name = matches!(self.fact.value, Value::Text(_)) && facet != Facet::Report;
        if is_name || (facet == Facet::Label && statement.figure.counted.label.is_some()) {
            return None;
        }
        let clues = address.nearest(facet, |clue| {
            clue.tie != Tie::Taken && (facet != Facet::Label || clue.scope == Scope::Header)
        });
        let clue = *clues.iter().find(|clue| clue.tie == Tie::Firm).or(clues.first())?;
        if !clues.iter().all(|clue| self.fit(clue) == Fit::No) {
            return self.narrower(&clues);
        }
        let mut conflict = self.conflict_with(clue.said.clone(), clue.words, self.weight(clue));
        // "Report 8 has [3 improved](fig:7/tally/improved)" is a wrong tally.
        let figure = &statement.figure.tokens;
        let is_said_first = clue.tokens.as_ref().is_some_and(|tokens| tokens.start < figure.end);
        let is_tally = matches!(self.fact.measure, Measure::Verdicts { list: List::Tally, .. });
        let is_in_link = clue.tokens.as_ref().is_some_and(|tokens| figure.contains(&tokens.start));
        if facet == Facet::Report && (is_in_link || (is_tally && is_said_first && clue.is_direct)) {
            conflict.objection.code = Code::FigureMismatch;
        }
        Some(conflict)
    }

    /// "Within alpha, 9 cases regressed" is not the whole report's count.
    fn narrower(&self, clues: &[&Clue]) -> Option<Conflict> {
        let [clue] = clues else { return None };
        let is_part = matches!(clue.said, Said::Skill(_) | Said::Case(Some(_)));
        let is_said_of = clue.tie == Tie::Firm
            && clue.is_direct
            && !clue.is_listed()
            && self.fit(clue) == Fit::Silent;
        // In "with case c1 alpha ends at [0.9]" and "alpha had 2 of the [9]", the figure is not the part's.
        let next = clue
            .tokens
            .as_ref()
            .map_or(&[][..], |name| self.statement.passage.mentions_in(name.end..name.end + 1));
        let is_second = next.iter().any(|it| it.facet() == Facet::Skill)
            || self.statement.tokens.is_after(self.statement.figure.span.start, Word::Owner);
        let conflict = Conflict {
            is_narrower: true,
            ..self.conflict_with(clue.said.clone(), clue.words, self.weight(clue))
        };
        (is_part && is_said_of && !is_second).then_some(conflict)
    }

    /// "9 skills" for a count of cases.
    pub fn noun(&self) -> Option<Conflict> {
        let (statement, &Value::Count { n, .. }) = (self.statement, &self.fact.value) else {
            return None;
        };
        let listed = || noun_of_list(statement).filter(|_| self.fact.counted_label().is_some());
        let said = Said::Word(statement.noun().or_else(listed)?);
        let words = match statement.figure.counted.noun {
            Some((at, _)) if statement.tokens.is_plural(at) || n == 1 => {
                statement.tokens.text_of(at)
            }
            Some(_) => return None,
            None => statement.address.all(Facet::Noun).find(|clue| clue.said == said)?.words,
        };
        // In a header, a singular is what the column is for: "Case", "With skill".
        let is_counted = words.ends_with('s') || statement.figure.counted.noun.is_some();
        (is_counted && fit(&said, self.fact, self.facts) == Fit::No)
            .then(|| self.conflict_with(said, words, Weight::Plain))
    }

    /// "A lift of 0.87" for a score.
    pub fn quantity(&self, claim: &Claim) -> Option<Conflict> {
        let (statement, passage) = (self.statement, self.statement.passage);
        let (own, said) = (Quantity::of(self.fact.measure)?.0, statement.quantity(claim)?);
        if self.fact.part.is_some()
            || claim.spread
            || claim.bound.is_some()
            || matches!(own, Quantity::Other(_))
        {
            return None;
        }
        let (head, figure) = (statement.head(false), &statement.figure.span);
        let is_next_to = |clue: &&Clue| match &clue.tokens {
            Some(tokens) => {
                passage.unknown_in(tokens.end..figure.start) == 0
                    && statement.passage.clause_at(tokens.start).tokens == statement.clause.tokens
            }
            None => matches!(clue.scope, Scope::Header | Scope::Lead),
        };
        let speaks_of_lift =
            statement.address.clues.iter().any(|clue| clue.is(Word::Lift) || clue.is(Word::Lifts));
        let has_by = statement.tokens.follows(figure.start, "by");
        let words = match (said, own) {
            (Quantity::Lift, Quantity::Score | Quantity::Change) => {
                head.filter(is_next_to)
                    .filter(|it| it.is(Word::Lift) && (!has_by || own == Quantity::Score))?
                    .words
            }
            (Quantity::LiftChange, Quantity::Score | Quantity::Change) => {
                head.filter(is_next_to)?.words
            }
            (Quantity::Change, Quantity::Score) => {
                statement.direction().filter(|it| has_by || it.at.is_none())?.written
            }
            (Quantity::Score, Quantity::Lift | Quantity::Change)
                if !speaks_of_lift && !statement.tokens.has(figure.end, Word::Contrast) =>
            {
                let is_level = |clue: &&Clue| {
                    clue.scope == Scope::Header
                        || (clue.scope == Scope::Phrase
                            && clue.tokens.as_ref().is_some_and(|it| it.start < figure.start))
                };
                let arm = statement
                    .address
                    .all(Facet::Arm)
                    .filter(|clue| clue.tie == Tie::Firm)
                    .find(is_level);
                head.filter(is_next_to)
                    .filter(|it| it.words.to_lowercase().starts_with("scor"))
                    .or(arm)?
                    .words
            }
            _ => return None,
        };
        Some(Conflict {
            quantity: Some(said),
            ..self.conflict_with(Said::Word(Word::Score), words, Weight::Plain)
        })
    }
}
