//! The kinds of fact that a figure can be after, and which facts are of each.

use super::clue::{Clue, Tie};
use super::doubt::Doubt;
use super::fit::{Fit, fit};
use super::quantity::Quantity;
use super::statement::Statement;
use crate::fact::{Fact, Facts, Kind, List, Measure, Value};
use crate::prose::scan::{Claim, Facet, Said};
use crate::reading::Label;
use crate::term::Word;

pub enum Sought<'s> {
    /// A count of the things with a verdict, and the noun that it is in.
    Tally(&'s [Label], Option<Word>),
    /// A count of all the things of a noun.
    Total(Word),
    Number(Quantity),
    Verdict(&'s [Label]),
}

impl Sought<'_> {
    pub fn is_count(&self) -> bool {
        matches!(self, Self::Tally(..) | Self::Total(_))
    }

    /// Whether only a report as a whole has such a figure.
    pub fn is_of_report(&self) -> bool {
        matches!(self, Self::Number(Quantity::Other(Word::Floor | Word::Correlation)))
    }

    /// The facts of this kind among `all`.
    pub fn filter<'f>(
        &self,
        statement: &Statement,
        all: &[&'f Fact],
        facts: &Facts,
    ) -> Vec<&'f Fact> {
        let those = |wanted: &dyn Fn(&Fact) -> bool| {
            all.iter().copied().filter(|fact| wanted(fact)).collect::<Vec<_>>()
        };
        match *self {
            Self::Tally(labels, noun) => {
                // A phrase under several labels means the first that the report has.
                let has = |label: &&Label| {
                    all.iter().any(|fact| fact.counted_label() == Some(**label) && is_tallied(fact))
                };
                let label = labels.iter().find(has).or(labels.first()).copied();
                those(&|fact| {
                    let is_in_noun = match noun {
                        Some(noun) => fit(&Said::Word(noun), fact, facts) == Fit::Yes,
                        None => true,
                    };
                    fact.counted_label() == label && is_in_noun
                })
            }
            Self::Total(noun) => {
                let measure = match noun {
                    Word::Skills => Measure::Skills,
                    Word::Rows => Measure::Rows,
                    Word::Cases => Measure::Cases,
                    Word::Runs => Measure::Runs,
                    Word::Scenarios => Measure::Scenarios,
                    Word::Receipts => Measure::Receipts,
                    Word::Models => Measure::Models,
                    Word::Draws => Measure::Draws,
                    _ => return Vec::new(),
                };
                those(&|fact| {
                    fact.measure == measure && fit(&Said::Word(noun), fact, facts) == Fit::Yes
                })
            }
            Self::Number(quantity) => those(&|fact| is_quantity(statement, quantity, fact, facts)),
            Self::Verdict(labels) => those(&|fact| {
                // "Improved" is no verdict in a report whose rows are durable or not.
                let list = if fact.subject.case.is_some() { List::Cases } else { List::Rows };
                let is_counted = |count: &&Fact| {
                    matches!(count.measure, Measure::Verdicts { list: own, label, .. } if own == list && labels.contains(&label))
                        && count.subject.comparison == fact.subject.comparison
                };
                fact.measure == Measure::Verdict && all.iter().any(is_counted)
            }),
        }
    }

    /// Keeps the likeliest reading of the words, and gives the others. `models` is how many it names.
    pub fn prefer<'f>(
        &self,
        statement: &Statement,
        found: &mut Vec<&'f Fact>,
        models: usize,
    ) -> Vec<&'f Fact> {
        // "On Heron 3 it gained 0.1" may be its lift there, or its move from Heron 2.
        let is_of_either = models == 1 && found.iter().any(|fact| fact.subject.models.len() > 1);
        let order = |fact: &Fact| match (self, fact.measure) {
            (_, Measure::Verdicts { list, .. }) => list as usize,
            (Self::Number(Quantity::Change), Measure::Lift) => usize::from(!is_of_either),
            (Self::Number(Quantity::Lift), Measure::Move) => 1,
            _ => 0,
        };
        let first = found.iter().map(|fact| order(fact)).min();
        let mut others: Vec<&Fact> =
            found.extract_if(.., |fact| Some(order(fact)) != first).collect();
        if let Self::Tally(_, noun) = self {
            // With no noun, the whole report's count is its headline tally or nothing.
            let is_whole =
                |fact: &Fact| fact.subject.skill.is_none() && fact.subject.scenario.is_none();
            found.retain(|fact| noun.is_some() || !is_whole(fact) || is_tallied(fact));
            let speaks_of_cases =
                statement.address.all(Facet::Noun).any(|clue| clue.is(Word::Cases));
            if statement.figure.is_plain_tally && !speaks_of_cases {
                others.clear();
            }
        }
        // A header's words are few and chosen, so they are taken at their likeliest.
        if statement.is_in_cell() {
            others.clear();
        }
        others
    }

    /// Why a figure that disagrees with this fact may still be true.
    pub fn caution(&self, statement: &Statement, fact: &Fact) -> Option<Doubt> {
        let (tokens, figure) = (statement.tokens, statement.figure);
        let is_less = |written: Option<rust_decimal::Decimal>, whole: Option<usize>| {
            written.zip(whole).is_some_and(|(written, whole)| written < whole.into())
        };
        match (self, &fact.value) {
            (Self::Total(noun), &Value::Count { n, .. }) => {
                // Cases, runs and models can each be counted in more than one way.
                let has_one_count = matches!(noun, Word::Skills | Word::Rows | Word::Receipts);
                let rest = figure.span.end..statement.clause.tokens.end;
                let is_plain =
                    statement.names_its_report() && statement.passage.unknown_in(rest) == 0;
                let is_stated = statement.is_in_cell()
                    || (tokens.is_after(figure.span.start, Word::Covers)
                        && !tokens.is(statement.clause.tokens.end, &["that", "which", "where"]));
                let could_be_some = is_less(figure.claim()?.first.magnitude.ok(), Some(n));
                (!has_one_count || !is_plain || (could_be_some && !is_stated))
                    .then_some(Doubt::Subset)
            }
            // "Two of the three skills improved", after three were named.
            (Self::Tally(..), &Value::Count { of, .. }) => {
                let total =
                    figure.claim().and_then(Claim::total).and_then(|total| total.magnitude.ok());
                let is_definite =
                    (figure.tokens.start..figure.tokens.end).any(|at| tokens.has(at, Word::Owner));
                (is_less(total, of) && is_definite && !figure.counted.has_name)
                    .then_some(Doubt::Subset)
            }
            (Self::Number(Quantity::Other(Word::Cost | Word::Tokens | Word::Latency)), _) => {
                let is_total = matches!(
                    fact.measure,
                    Measure::JudgeCost
                        | Measure::GenerationCost
                        | Measure::SkillTokens
                        | Measure::Price
                );
                let is_added =
                    statement.direction().is_some() || statement.sentence.words.has(Word::Added);
                (!is_total && !is_added).then_some(Doubt::WholeCall)
            }
            (Self::Number(Quantity::Other(Word::Floor)), _) if !statement.names_its_report() => {
                Some(Doubt::Part)
            }
            _ => None,
        }
    }
}

fn is_tallied(fact: &Fact) -> bool {
    matches!(fact.measure, Measure::Verdicts { list: List::Tally, .. })
}

/// Whether a fact is of a quantity, with every detail of it said and no other.
fn is_quantity(statement: &Statement, said: Quantity, fact: &Fact, facts: &Facts) -> bool {
    // The paired rule also reads tokens and times, which the words for a score do not select.
    let own = match (fact.measure, &fact.value) {
        (Measure::ArmMean | Measure::Mean, Value::Number(Kind::Score | Kind::Percent, _)) => {
            Some((Quantity::Score, &[][..]))
        }
        (Measure::MeanDifference, Value::Number(Kind::Move | Kind::Points, _)) => {
            Some((Quantity::Lift, &[][..]))
        }
        (Measure::Difference(_), _) => Some((Quantity::Change, &[][..])),
        (measure, _) => Quantity::of(measure),
    };
    let Some((own, details)) = own else { return false };
    // The upgrade can "add" or "lift" too.
    let is_verb = || {
        statement.head(false).is_none_or(|head| {
            !head.is(Word::Lift) || statement.tokens.follows(statement.figure.span.start, "by")
        })
    };
    let is_kind = own == said
        || (said, own) == (Quantity::Change, Quantity::Lift)
        || ((said, own) == (Quantity::Lift, Quantity::Change) && is_verb());
    is_kind
        && Facet::DETAILS.into_iter().all(|facet| {
            let clues = statement.address.nearest(facet, |clue| clue.tie == Tie::Firm);
            let is_needed = details.iter().any(|word| Facet::of_word(*word) == Some(facet));
            let is_harmless = |clue: &&Clue| {
                let is_per_call = clue.is(Word::PerCall)
                    && matches!(own, Quantity::Other(Word::Tokens | Word::Latency));
                is_per_call
                    || clue.scope.is_far()
                    || (fact.measure == Measure::Price && clue.is(Word::PerThousand))
            };
            let fits = |clue: &&Clue| fit(&clue.said, fact, facts) == Fit::Yes;
            clues.iter().all(|clue| fits(clue) || is_harmless(clue))
                && (!is_needed || clues.iter().any(fits))
        })
}
