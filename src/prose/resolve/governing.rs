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
        let is_of_each =
            matches!(sought, Sought::Verdict(_)) && clues.iter().all(|clue| clue.is_listed());
        match Rows::of(clues.iter().map(|clue| &clue.said)) {
            // "Alpha and bravo regressed" is said of either.
            Rows::OfSkills(names) if is_of_each => {
                all.push(Governing { said: Said::Skill(names.into()), is_optional: false })
            }
            _ => all.extend(clues.iter().map(|clue| Governing {
                said: clue.said.clone(),
                is_optional: is_optional(statement, sought, clue, &clues),
            })),
        }
    }
    if let Some((end, _)) = statement.setting.pair.filter(|_| !sought.is_count()) {
        let has_model = all.iter().any(|it| it.said.facet() == Facet::Model);
        all.extend(side(statement, end, has_model)?);
    }
    Ok(all)
}

/// A lift is still meant by "with alpha, the lift is…", though it has no arm.
fn is_optional(statement: &Statement, sought: &Sought, clue: &Clue, equals: &[&Clue]) -> bool {
    match clue.said {
        Said::Arm(_) => {
            let is_with_skill = equals.iter().any(|other| other.said == Said::Arm(Mode::WithSkill));
            let is_outside =
                clue.tokens.as_ref().is_some_and(|it| !statement.clause.tokens.contains(&it.start));
            is_with_skill || is_outside || statement.figure.is_plain_tally || clue.scope.is_far()
        }
        Said::Side(_) => !matches!(sought, Sought::Number(_)) || clue.is_listed(),
        _ => clue.scope.is_far(),
    }
}

/// "The baseline went from 0.5 to 0.6" goes from the old column to the new, unless each figure has
/// a model, an arm or a run of its own.
fn side(statement: &Statement, end: End, has_model: bool) -> Result<Option<Governing>, Doubt> {
    let is_own = |facet| {
        let clues = statement.address.nearest(facet, |_| true);
        clues.iter().any(|clue| clue.scope == Scope::Phrase || clue.is_listed())
    };
    if [Facet::Model, Facet::Arm, Facet::Run].into_iter().any(is_own) {
        return Ok(None);
    }
    if has_model {
        // One model cannot be at both ends.
        return Err(Doubt::Repeated);
    }
    let first = statement.address.list_start.min(statement.setting.phrase.start);
    let is_change = end == End::To
        || statement.setting.series.1 == 2
        || statement.change_up_to(first).is_some();
    let side = if end == End::From { Side::Old } else { Side::New };
    Ok(is_change.then_some(Governing { said: Said::Side(side), is_optional: false }))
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
