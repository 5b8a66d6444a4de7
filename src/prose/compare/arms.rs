//! The arm that the words compare with, which must be the fact's: "over the placebo".

use super::objection::Objection;
use crate::fact::{Fact, Measure};
use crate::prose::resolve::Statement;
use crate::prose::scan::Cursor;
use crate::reading::Label;
use crate::receipt::Mode;
use crate::term::Word;

/// The arm that a difference or a count of verdicts is measured from.
fn measured_from(fact: &Fact) -> Option<Mode> {
    use Label::{Above, Below, SeparatedFromPlacebo};
    match (fact.measure, fact.counted_label()) {
        (Measure::Lift | Measure::PairedLift, _) => Some(Mode::Baseline),
        (Measure::Difference(arms), _) => Some(arms.from),
        (_, Some(Above | Below | SeparatedFromPlacebo)) => Some(Mode::Placebo),
        _ => None,
    }
}

/// The arm in "over the placebo", a few words after the figure, and the end of its name.
fn compared_with(statement: &Statement) -> Option<(Mode, usize)> {
    let (tokens, after) = (statement.tokens, statement.figure.span.end);
    let near = after..statement.sentence.tokens.end.min(after + 4);
    let mut words = near.take_while(|at| tokens.word(*at).is_some());
    let mut cursor = Cursor::new(tokens, words.find(|at| tokens.has(*at, Word::MeasuredFrom))?);
    cursor.eat(&[Word::MeasuredFrom]);
    cursor.eat(&[Word::Determiner]);
    let arm = if cursor.eat(&[Word::Placebo]) {
        Mode::Placebo
    } else if cursor.eat(&[Word::Baseline]) {
        Mode::Baseline
    } else {
        return None;
    };
    // "Against the placebo's 0.1" and "over a baseline of 0.5" bring in another figure.
    let is_figure = tokens.is_possessive(cursor.at)
        || tokens.is(cursor.at, &["of", "at"])
        || tokens.number(cursor.at).is_some();
    (!is_figure).then_some((arm, cursor.at))
}

pub fn other_arm(statement: &Statement, fact: &Fact) -> Option<Objection> {
    let (own, (said, end)) = (measured_from(fact)?, compared_with(statement)?);
    if said == own {
        return None;
    }
    let (words, against) = (statement.passage.words(statement.figure.span.end..end), own.words());
    let message = format!("the text says “{words}”, but {} is against the {against}", fact.key);
    Some(Objection::plain(message))
}
