//! The kind of fact that a figure's words are after, before asking whose it is.

use super::clue::{Clue, Scope, Tie};
use super::doubt::Doubt;
use super::quantity::Quantity;
use super::sought::Sought;
use super::statement::Statement;
use crate::prose::scan::{Claim, Cursor, Facet, Form, Style, Unit, numeral_at};
use crate::reading::Label;
use crate::term::Word;

/// Verdicts that are everyday words too: "alpha helps" need not be one.
pub const EVERYDAY: [Label; 8] = [
    Label::Passed,
    Label::Failed,
    Label::Measured,
    Label::Cleared,
    Label::Helps,
    Label::Hurts,
    Label::Flat,
    Label::Priced,
];

pub fn sought<'s>(statement: &'s Statement) -> Result<Sought<'s>, Doubt> {
    let numerals =
        statement.figure.tokens.clone().filter_map(|at| numeral_at(statement.tokens, at));
    if statement.figure.claim().is_some() && numerals.into_iter().any(|it| it.magnitude.is_err()) {
        return Err(Doubt::NoMeasure);
    }
    match (&statement.figure.form, statement.labels()) {
        (Form::Verdict | Form::Member, Some(labels)) => verdict(statement, labels),
        (Form::Superlative, _) => {
            let is_lift = statement.tokens.has(statement.figure.tokens.end, Word::Lift);
            Ok(Sought::Number(if is_lift { Quantity::Lift } else { Quantity::Score }))
        }
        (_, Some(labels)) => tally(statement, labels),
        (Form::Number(claim), None) => {
            number(statement, &statement.with_header_unit((**claim).clone()))
        }
        _ => Err(Doubt::NoMeasure),
    }
}

fn verdict<'s>(statement: &Statement, labels: &'s [Label]) -> Result<Sought<'s>, Doubt> {
    let is_called_one =
        statement.context.is_verdict_column || statement.sentence.words.has(Word::Verdict);
    let is_subject = |clue: &&Clue| match clue.scope {
        Scope::Header => true,
        Scope::Heading | Scope::Lead => {
            is_called_one && statement.passage.unknown_in(statement.sentence.tokens.clone()) == 0
        }
        _ => clue.scope != Scope::Paragraph && clue.tie == Tie::Firm,
    };
    let has_subject = statement
        .address
        .all(Facet::Skill)
        .chain(statement.address.all(Facet::Case))
        .any(|clue| is_subject(&clue));
    // In "its baseline improved" or a column "Cost", the word is not the row's verdict.
    let is_of_a_measure = statement.address.clues.iter().any(|clue| {
        let is_near = matches!(clue.scope, Scope::Phrase | Scope::Clause | Scope::Header)
            && clue.tie != Tie::Aside;
        let is_own =
            clue.tokens.as_ref().is_some_and(|it| statement.figure.span.contains(&it.start));
        let is_noun = clue.facet() == Facet::Noun && clue.words.ends_with('s');
        is_near
            && !is_own
            && (is_noun
                || matches!(clue.facet(), Facet::Measure | Facet::Arm | Facet::Text | Facet::Stage))
    });
    let is_everyday = labels.iter().all(|label| EVERYDAY.contains(label));
    // Under "Skills with a regression" or "Cases that fell", a skill may have any verdict.
    let is_of_cases = matches!(statement.figure.form, Form::Member)
        && statement.address.clues.iter().filter(|clue| clue.scope == Scope::Lead).any(|clue| {
            let is_noun = clue.facet() == Facet::Label
                && clue.words.to_lowercase().trim_end_matches('s').ends_with(['n', 't'])
                && !clue.words.contains('-');
            is_noun
                || clue.is(Word::Cases)
                || clue.is(Word::Runs)
                || matches!(clue.facet(), Facet::Measure | Facet::Arm)
        });
    if !has_subject || is_of_cases || is_of_a_measure || (is_everyday && !is_called_one) {
        return Err(Doubt::NoMeasure);
    }
    Ok(Sought::Verdict(labels))
}

fn tally<'s>(statement: &Statement, labels: &'s [Label]) -> Result<Sought<'s>, Doubt> {
    let (figure, tokens) = (statement.figure, statement.tokens);
    let noun = statement.noun().or_else(|| noun_of_list(statement));
    // "One improved" and "most failed" could be said of anything, but not "two regressions".
    let is_in_words = figure
        .claim()
        .is_none_or(|claim| claim.first.style == Style::Words && claim.total().is_none());
    let is_noun = figure.counted.label.is_some_and(|label| {
        let last = tokens.text_of(label.phrase.end - 1);
        last.ends_with('s')
            || last.ends_with("ion")
            || last.ends_with("ure")
            || last.ends_with("ment")
    });
    let follows_noun = statement.address.all(Facet::Noun).any(|clue| clue.scope.is_in_sentence());
    if is_in_words
        && noun.is_none()
        && !is_noun
        && !follows_noun
        && statement.passage.tokens.len() > figure.span.len() + 6
    {
        return Err(Doubt::Subset);
    }
    Ok(Sought::Tally(labels, noun))
}

/// Cases, if the words before a count with no noun make it one of cases: "At case level, 8 improved".
pub fn noun_of_list(statement: &Statement) -> Option<Word> {
    let (tokens, list_start) = (statement.tokens, statement.address.list_start);
    let carries_over = |clue: &Clue| {
        let Some(noun) = &clue.tokens else { return false };
        let mut before = Cursor::new(tokens, noun.start);
        let is_counted = tokens.number(noun.start.wrapping_sub(1)).is_some();
        before.at -= usize::from(is_counted);
        before.back_one_of(&["individual", "single"]);
        before.back(&[Word::Owner]);
        let is_in_list = (list_start..statement.figure.span.start).contains(&noun.start);
        let is_level = tokens.follows(noun.start, "case by")
            || tokens.follows(noun.start, "in terms of")
            || tokens.follows(before.at, "level of")
            || tokens.is(noun.end + usize::from(tokens.joins(noun.end)), &["level", "verdicts"]);
        let is_subject = clue.is_direct
            && (clue.words.ends_with('s') || tokens.is(before.at.wrapping_sub(1), &["per", "by"]));
        let is_whole = !is_counted
            && tokens.is(before.at.wrapping_sub(1), &["across", "counting", "by", "at", "among"])
            && clue.words.ends_with('s');
        let is_fronted = tokens.is(before.at.wrapping_sub(1), &["of"])
            && before.at == statement.sentence.tokens.start + 1;
        noun.start < statement.figure.span.start
            && clue.scope.is_in_sentence()
            && (is_in_list || is_level || is_subject || is_whole || is_fronted)
    };
    let clues = statement.address.nearest(Facet::Noun, carries_over);
    clues.last().filter(|clue| clue.is(Word::Cases)).map(|_| Word::Cases)
}

fn number<'s>(statement: &Statement, claim: &Claim) -> Result<Sought<'s>, Doubt> {
    let quantity = statement.quantity(claim);
    let is_of_scores = !matches!(quantity, Some(Quantity::Other(_)));
    if claim.first.is_count() && (is_of_scores || statement.figure.counted.noun.is_some()) {
        let noun = statement.noun().filter(|_| claim.second.is_none()).ok_or(Doubt::NoMeasure)?;
        return if is_whole(statement) { Ok(Sought::Total(noun)) } else { Err(Doubt::Subset) };
    }
    match quantity.ok_or(Doubt::NoMeasure)? {
        Quantity::Lift | Quantity::Change | Quantity::LiftChange
            if statement.is_bare_percentage(claim) =>
        {
            Err(Doubt::Relative)
        }
        Quantity::Other(Word::Floor)
            if claim.first.is_count() || claim.first.unit != Unit::None =>
        {
            Err(Doubt::NoMeasure)
        }
        quantity => Ok(Sought::Number(quantity)),
    }
}

/// Whether the words make a bare count that of all the things: "tested 10 skills", "all 10 skills".
fn is_whole(statement: &Statement) -> bool {
    let (tokens, figure) = (statement.tokens, statement.figure);
    if figure.counted.noun.is_none() {
        let is_noun_or_name = |clue: &Clue| {
            clue.scope != Scope::Header || clue.facet() == Facet::Noun || clue.facet().is_subject()
        };
        return statement.address.clues.iter().all(is_noun_or_name);
    }
    let is_rate = tokens.is(figure.span.end, &["per", "each", "apiece", "a", "an"]);
    let is_modifier = tokens.joins(figure.tokens.end);
    let is_said_whole = tokens.is_after(figure.span.start, Word::Whole)
        || tokens.is_after(figure.span.start, Word::Covers);
    is_said_whole && !is_rate && !is_modifier
}
