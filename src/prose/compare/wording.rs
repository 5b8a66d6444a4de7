//! The words beside a number that can be true or false themselves: "fell", "from… to", "all", "relative".

use super::arms::other_arm;
use super::objection::{Objection, Weight};
use super::pass::{Pass, Work};
use crate::fact::{Fact, Facts, Kind, Measure, Value};
use crate::prose::resolve::{Fit, Scope, Statement, Tie, fit};
use crate::prose::scan::{Claim, End, Facet, Place, Said, Side};
use crate::reading::Better;
use crate::receipt::Mode;
use crate::term::Word;

/// How far a fact went up, and whether it is a score's change. None if it is no change.
fn change(fact: &Fact) -> Option<(f64, bool)> {
    use Measure::*;
    let (_, x) = fact
        .value
        .scalar()
        .filter(|_| fact.part.is_none_or(|part| part == crate::fact::Part::Mean))?;
    match fact.measure {
        Lift | PairedLift | Move | LiftShift | RateDelta => Some((x, true)),
        CostPerCall | CostPer1k | InputDelta | OutputDelta | LatencyDelta => Some((x, false)),
        Saving => Some((-x, false)),
        Difference(_) => Some((x, true)),
        MeanDifference => {
            Some((x, matches!(fact.value, Value::Number(Kind::Move | Kind::Points, _))))
        }
        Relative => Some((x, false)),
        _ => None,
    }
}

/// Which way is a gain: what a fact's metric says, or else up for a score.
fn better(fact: &Fact, is_score: bool) -> Option<Better> {
    fact.subject.better.or(is_score.then_some(Better::Higher))
}

/// Whether a word such as "fell" stands for the minus sign that a number lacks.
pub fn gives_the_sign(statement: &Statement, claim: &Claim, fact: &Fact) -> bool {
    let is_down = |is_score| {
        statement.direction().and_then(|it| it.is_up(better(fact, is_score))) == Some(false)
    };
    claim.first.sign.is_empty()
        && change(fact).is_some_and(|(x, is_score)| x < 0.0 && is_down(is_score))
}

impl<'a> Pass<'a> {
    pub(super) fn untrue_words(
        &mut self,
        work: &Work,
        index: usize,
        statement: &Statement,
        fact: &Fact,
        claim: &Claim,
    ) -> Option<Objection> {
        let facts = &self.ledger.facts;
        let partner = statement.setting.pair.filter(|(_, other)| *other > index);
        let pair = partner.and_then(|(end, other)| {
            from_and_to(statement, end, fact, work.cited[other].as_ref()?, facts)
        });
        let objections = [
            direction(statement, claim, fact),
            pair,
            all(statement, fact),
            relative(statement, claim, fact),
            self.superlative(statement, fact),
            other_arm(statement, fact).filter(|_| self.selector.names.has_placebo),
        ];
        Objection::weightiest(objections.into_iter().flatten())
    }
}

/// Whether the words could be looking from the other side: "without it, the score falls".
fn may_be_reversed(statement: &Statement, fact: &Fact) -> bool {
    let is_first_side = |said: &Said| match said {
        Said::Arm(arm) => *arm == Mode::Baseline && fact.subject.arm.is_none(),
        Said::Side(side) => *side == Side::Old,
        Said::Model(names) => {
            matches!(&fact.subject.models[..], [old, new] if names.contains(old) && !names.contains(new))
                || fact.subject.rival.as_ref().is_some_and(|rival| names.contains(rival))
        }
        _ => false,
    };
    let is_subject = |facet| {
        let clues = statement.address.nearest(facet, |clue| clue.scope.is_in_sentence());
        let is_from = |at: usize| statement.tokens.is(at.wrapping_sub(1), &["from", "between"]);
        clues.first().is_some_and(|clue| {
            is_first_side(&clue.said) && clue.tokens.as_ref().is_some_and(|it| !is_from(it.start))
        })
    };
    let words = statement.sentence.words;
    let has_than = (statement.figure.span.end..statement.sentence.tokens.end)
        .take(40)
        .any(|at| statement.tokens.is(at, &["than"]));
    has_than
        || words.has_any(&[Word::Reversing, Word::Negation])
        || is_subject(Facet::Arm)
        || is_subject(Facet::Model)
}

/// "Rose by 0.1" for a fall.
fn direction(statement: &Statement, claim: &Claim, fact: &Fact) -> Option<Objection> {
    let ((x, is_score), direction) = (change(fact)?, statement.direction()?);
    let is_up = direction.is_up(better(fact, is_score))?;
    // "Adds −0.03" says what it means.
    if x == 0.0
        || is_up == (x > 0.0)
        || claim.spread
        || claim.bound.is_some()
        || (claim.first.negative && x < 0.0)
    {
        return None;
    }
    let weight = if may_be_reversed(statement, fact) { Weight::Slight } else { Weight::Plain };
    let went = if x > 0.0 { "a rise" } else { "a fall" };
    let message = format!(
        "the text says “{}”, but {} is {went}: {}",
        direction.written, fact.key, fact.value
    );
    Some(Objection::new(weight, message))
}

/// "Rose from 0.9 to 0.8", or "went from" the new model's score "to" the old one's.
fn from_and_to(
    statement: &Statement,
    end: End,
    own: &Fact,
    other: &Fact,
    facts: &Facts,
) -> Option<Objection> {
    let (from, to) = if end == End::From { (own, other) } else { (other, own) };
    let ((kind, a), (_, b)) = (from.value.scalar()?, to.value.scalar()?);
    let is_arrow = statement.setting.series.1 == 2
        && statement.tokens.is(statement.figure.span.end, &["→", "⇒", "-"]);
    let verb = statement.change_up_to(statement.figure.span.start);
    if from.measure != to.measure || from.part != to.part {
        return None;
    }
    if let Some(verb) = verb.filter(|verb| {
        verb.is_up(better(from, kind == Kind::Score))
            .is_some_and(|is_up| a != b && is_up != (b > a))
    }) {
        let message = format!(
            "the text says “{}”, but it goes from {} to {}",
            verb.written, from.value, to.value
        );
        let is_negated = statement.clause.words.has(Word::Negation);
        return Some(Objection::new(
            if is_negated { Weight::Slight } else { Weight::Plain },
            message,
        ));
    }
    let is = |fact: &Fact, said: Said| fit(&said, fact, facts) == Fit::Yes;
    let is_same_row = (&from.subject.report, &from.subject.skill, &from.subject.case)
        == (&to.subject.report, &to.subject.skill, &to.subject.case);
    let sides = if is(from, Said::Side(Side::New)) && is(to, Said::Side(Side::Old)) {
        "the new column to the old"
    } else if is(from, Said::Arm(Mode::WithSkill)) && is(to, Said::Arm(Mode::Baseline)) {
        "the score with the skill to the baseline"
    } else {
        return None;
    };
    // The words may say for themselves which is which.
    let is_said = statement.address.clues.iter().any(|clue| {
        let is_own = clue.scope == Scope::Phrase || clue.is_listed();
        is_own
            && clue.tie == Tie::Firm
            && matches!(clue.facet(), Facet::Model | Facet::Arm)
            && is(own, clue.said.clone())
            && !is(other, clue.said.clone())
    });
    let is_plain = is_same_row
        && (verb.is_some() || is_arrow)
        && !is_said
        && !statement.sentence.words.has(Word::Reversing);
    let objection =
        Objection::plain(format!("this goes from {sides}: from {} to {}", from.key, to.key));
    is_plain.then(|| objection.help("swap the two figures"))
}

/// "All 9 skills improved", of 10.
pub fn all(statement: &Statement, fact: &Fact) -> Option<Objection> {
    let (tokens, figure, &Value::Count { n, of: Some(of) }) =
        (statement.tokens, statement.figure, &fact.value)
    else {
        return None;
    };
    let number = figure.tokens.clone().find(|at| tokens.number(*at).is_some())?;
    let is_said_of_all = ["all", "all of the", "each of the", "every one of the"]
        .iter()
        .any(|words| tokens.follows(number, words))
        && !tokens.follows(number, "not all")
        && !tokens.follows(number, "in all");
    let label =
        figure.counted.label.filter(|label| label.place == Place::After && !label.negated)?;
    if !is_said_of_all
        || n == of
        || figure.counted.noun.is_none()
        || fact.counted_label().is_none_or(|own| !label.phrase.labels.contains(&own))
    {
        return None;
    }
    // After "alpha, bravo and charlie", "all three" are those.
    let follows_names = statement.address.all(Facet::Skill).any(|clue| clue.is_listed());
    let follows_count =
        statement.passage.figures.first().is_some_and(|first| first.span != figure.span);
    let weight = if (follows_names || follows_count) && !figure.counted.has_name {
        Weight::Slight
    } else {
        Weight::Plain
    };
    Some(Objection::new(weight, format!("the text says “all”, but {} is {n} of {of}", fact.key)))
}

/// "56% higher" for 56 points.
fn relative(statement: &Statement, claim: &Claim, fact: &Fact) -> Option<Objection> {
    let is_of_scores = change(fact).is_some_and(|(_, is_score)| is_score);
    if !is_of_scores || !statement.is_bare_percentage(claim) {
        return None;
    }
    let after = statement.direction().filter(|it| it.at.is_some_and(|at| at > claim.tokens.start));
    let is_comparative =
        after.is_some_and(|it| it.at.is_some_and(|at| statement.tokens.has(at, Word::Comparative)));
    let says_relative = statement
        .sentence
        .tokens
        .clone()
        .take(200)
        .any(|at| statement.tokens.has(at, Word::Relative));
    let weight = match after {
        _ if says_relative || is_comparative => Weight::Plain,
        Some(_) => Weight::Suggested,
        None => return None,
    };
    let message =
        format!("this reads as a relative change, but {} is a difference of two scores", fact.key);
    Some(Objection::new(weight, message).help("write it in points: “13 points”, or “+0.13”"))
}
