//! Which of an address's clues settle whose an unmarked figure is.

use super::catalog::Rows;
use super::clue::{Clue, Scope, Tie};
use super::doubt::{Doubt, Unbound};
use super::sought::Sought;
use super::statement::Statement;
use crate::prose::scan::{End, Facet, Said, Side};
use crate::receipt::Mode;
use crate::term::Word;

/// The facets that narrow a report down to one fact.
pub const PARTS: [Facet; 6] =
    [Facet::Comparison, Facet::Skill, Facet::Case, Facet::Run, Facet::Model, Facet::Arm];

/// A part of the subject that a figure's words settle.
pub struct Governing {
    pub said: Said,
    /// Whether a fact that has no such part may still be meant.
    pub is_optional: bool,
}

/// What the nearest clues say of each part of the subject.
pub fn governing<'f>(
    statement: &Statement,
    sought: &Sought,
) -> Result<Vec<Governing>, Unbound<'f>> {
    let mut all = Vec::new();
    for facet in PARTS {
        let clues = if sought.is_count() {
            of_count(statement, facet)?
        } else {
            of_figure(statement, facet, sought)?
        };
        if let (Sought::Verdict(_), Facet::Skill, [_, _, ..]) = (sought, facet, &clues[..])
            && clues.iter().all(|clue| clue.is_listed())
        {
            let Rows::OfSkills(names) = Rows::of(clues.iter().map(|clue| &clue.said)) else {
                continue;
            };
            all.push(Governing { said: Said::Skill(names.into()), is_optional: false });
            continue;
        }
        let has_both_arms = clues.iter().any(|clue| clue.said == Said::Arm(Mode::WithSkill));
        for clue in clues {
            let is_optional = match clue.said {
                Said::Arm(_) => {
                    let is_own = clue
                        .tokens
                        .as_ref()
                        .is_none_or(|it| statement.clause.tokens.contains(&it.start));
                    has_both_arms
                        || statement.figure.is_plain_tally
                        || clue.scope.is_far()
                        || !is_own
                }
                Said::Side(_) => {
                    sought.is_count() || matches!(sought, Sought::Verdict(_)) || clue.is_listed()
                }
                _ => clue.scope.is_far(),
            };
            all.push(Governing { said: clue.said.clone(), is_optional });
        }
    }
    // "The baseline went from 0.5 to 0.6" goes from the old model to the new.
    let has = |facet| all.iter().any(|it: &Governing| it.said.facet() == facet);
    if let Some((end, _)) = statement.setting.pair.filter(|_| !sought.is_count()) {
        let is_own = |facet| {
            statement
                .address
                .nearest(facet, |_| true)
                .iter()
                .any(|clue| clue.scope == Scope::Phrase || clue.is_listed())
        };
        let is_change = statement
            .change_up_to(statement.address.list_start.min(statement.setting.phrase.start))
            .is_some()
            || statement.setting.series.1 == 2
            || end == End::To;
        if has(Facet::Model) && ![Facet::Model, Facet::Arm, Facet::Run].into_iter().any(is_own) {
            return Err(Doubt::Repeated.into());
        }
        if !has(Facet::Model) && is_change && !is_own(Facet::Arm) && !is_own(Facet::Run) {
            let side = if end == End::From { Side::Old } else { Side::New };
            all.push(Governing { said: Said::Side(side), is_optional: false });
        }
    }
    Ok(all)
}

/// A count is the whole report's, unless it is plainly said of a part.
fn of_count<'s, 'a, 'f>(
    statement: &'s Statement<'_, 'a>,
    facet: Facet,
) -> Result<Vec<&'s Clue<'a>>, Unbound<'f>> {
    let (figure, points_back) = (statement.figure, statement.sentence.words.has(Word::ThatPart));
    let is_said_of = |clue: &Clue| match clue.scope {
        _ if facet == Facet::Comparison => !clue.scope.is_far(),
        Scope::Paragraph => points_back && facet != Facet::Model,
        Scope::Heading => {
            clue.tie == Tie::Firm
                && !statement.names_its_report()
                && !(facet == Facet::Model && figure.is_plain_tally)
        }
        // "3 improved with alpha in the lead".
        Scope::Phrase if figure.is_plain_tally => {
            clue.tokens.as_ref().is_some_and(|it| it.start < figure.span.end + 3)
                && !statement.tokens.is(figure.span.end, &["with", "by", "at", "using"])
        }
        _ => clue.tie == Tie::Firm && (clue.is_direct || !figure.is_plain_tally),
    };
    let clues = statement.address.nearest(facet, is_said_of);
    let is_ignored = |clue: &&Clue| {
        let is_within_reach = clue.scope.is_in_sentence()
            || clue.scope == Scope::Header
            || !statement.names_its_report();
        let could_be_of_it =
            !statement.names_its_report() || statement.noun() != Some(Word::Skills);
        (is_within_reach || clue.scope == Scope::Paragraph)
            && could_be_of_it
            && clue.tie != Tie::Aside
    };
    let is_part = matches!(facet, Facet::Skill | Facet::Case | Facet::Run);
    let is_in_row =
        |clue: &Clue| clue.scope == Scope::Header || (clue.is_direct && clue.tie == Tie::Loose);
    let mut ignored = statement.address.all(facet).filter(is_ignored);
    if clues.is_empty() && is_part && ignored.any(|clue| !figure.is_plain_tally || is_in_row(clue))
    {
        return Err(Doubt::Part.into());
    }
    Ok(clues)
}

/// Any other figure is about the nearest name of each kind.
fn of_figure<'s, 'a, 'f>(
    statement: &'s Statement<'_, 'a>,
    facet: Facet,
    sought: &Sought,
) -> Result<Vec<&'s Clue<'a>>, Unbound<'f>> {
    let is_earlier =
        |clue: &Clue| clue.tokens.as_ref().is_none_or(|it| it.start < statement.figure.span.start);
    let is_wanted = |clue: &Clue| match facet {
        // An arm holds for its own figure only.
        Facet::Arm => {
            clue.tie == Tie::Firm && clue.scope != Scope::Paragraph || clue.scope == Scope::Clause
        }
        _ => {
            is_earlier(clue)
                || clue.scope != Scope::Sentence
                || clue.tie == Tie::Taken && facet == Facet::Skill
        }
    };
    let mut clues = statement.address.nearest(facet, is_wanted);
    if clues.iter().any(|clue| clue.tie == Tie::Firm) {
        clues.retain(|clue| clue.tie == Tie::Firm);
    }
    let is_known = statement.passage.unknown_in(statement.clause.tokens.clone()) == 0;
    let is_sure = |clue: &&Clue| match (clue.tie, clue.scope) {
        (Tie::Firm, Scope::Paragraph) => {
            facet != Facet::Case && !matches!(sought, Sought::Verdict(_))
        }
        (Tie::Firm, _) => true,
        (Tie::Taken, _) => is_known,
        _ => false,
    };
    // A report's own settings are the same whatever the text is about.
    if sought.is_of_report() {
        clues.retain(|clue| clue.scope == Scope::Phrase);
    }
    if clues.iter().all(is_sure) { Ok(clues) } else { Err(Doubt::Part.into()) }
}
