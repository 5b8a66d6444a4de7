//! "The largest lift", which is held against the other lifts of its report.

use super::objection::Objection;
use super::pass::Pass;
use crate::fact::{Fact, Measure};
use crate::prose::resolve::{Owner, Quantity, Scope, Statement, Tie};
use crate::prose::scan::{Cursor, Facet, Form, Said};
use crate::term::Word;

/// The most tokens between a superlative and its figure.
const REACH: usize = 24;

/// A superlative and the noun after it.
struct Superlative {
    at: usize,
    is_largest: bool,
    /// The token of the noun, and the one after the names that follow it.
    noun: usize,
    end: usize,
}

impl<'a> Pass<'a> {
    /// The other facts of the same measure in a fact's comparison.
    pub(super) fn siblings(&mut self, fact: &Fact) -> Vec<&'a Fact> {
        let subject = &fact.subject;
        let Some(report) = subject.report.clone().filter(|_| subject.skill.is_some()) else {
            return Vec::new();
        };
        let all = self
            .selector
            .catalog
            .of_measure(&Owner { report, version: subject.version.clone() }, fact.measure);
        let is_sibling = |other: &&Fact| {
            let own = &other.subject;
            own.skill.is_some()
                && (&own.comparison, own.control, own.case.is_some(), own.column.is_some())
                    == (
                        &subject.comparison,
                        subject.control,
                        subject.case.is_some(),
                        subject.column.is_some(),
                    )
                && other.key != fact.key
        };
        all.iter().copied().filter(is_sibling).collect()
    }

    pub(super) fn superlative(&mut self, statement: &Statement, fact: &Fact) -> Option<Objection> {
        let superlative = find(statement, fact).filter(|_| fact.part.is_none())?;
        let (_, own) = fact.value.scalar()?;
        let mut rivals = self.siblings(fact);
        rivals.retain(|rival| is_rival(statement, &superlative, fact, rival));

        // "The largest drop" is the lowest, and "the largest move" may be either way.
        let words = statement.passage.wording.words(superlative.noun);
        let is_fall = words.has_any(&[Word::Down, Word::Worse]) && fact.measure != Measure::Saving;
        let is_one_way = is_fall || words.has_any(&[Word::Up, Word::Better]);
        let size = |x: f64| if is_fall { -x } else { x };
        let beats = |x: f64, own: f64| if superlative.is_largest { x > own } else { x < own };
        let best = |read: &dyn Fn(f64) -> f64| {
            let values =
                rivals.iter().filter_map(|rival| Some((read(rival.value.scalar()?.1), *rival)));
            let values = values.filter(|(x, _)| beats(*x, read(own)) && !(is_one_way && *x <= 0.0));
            values.reduce(|best, next| if beats(next.0, best.0) { next } else { best })
        };
        let (_, rival) = best(&size)?;
        if !is_one_way && fact.measure != Measure::Score {
            best(&f64::abs)?;
        }
        let words = statement.passage.words(superlative.at..superlative.noun + 1);
        Some(Objection::plain(format!(
            "the text says “{words}”, but {} is {}",
            rival.key, rival.value
        )))
    }
}

/// The superlative that is said of a figure, if the words leave no doubt what it is among.
fn find(statement: &Statement, fact: &Fact) -> Option<Superlative> {
    let (passage, tokens, figure) = (statement.passage, statement.tokens, &statement.figure.span);
    let sentence = &statement.sentence.tokens;
    let near = sentence.start.max(figure.start.saturating_sub(REACH))
        ..sentence.end.min(figure.end + REACH);
    let is_superlative =
        |at: &usize| passage.wording.words(*at).has_any(&[Word::Largest, Word::Smallest]);
    let at = near.filter(is_superlative).min_by_key(|at| at.abs_diff(figure.start))?;
    if is_hedged(statement, at) {
        return None;
    }

    let mut cursor = Cursor::new(tokens, passage.wording.end(at));
    let has_arm = cursor.eat(&[Word::WithSkill, Word::Baseline]);
    let is_measure = |at: usize| names_measure(statement, at, fact);
    cursor.at +=
        usize::from(passage.wording.means(cursor.at, Word::Added) && is_measure(cursor.at + 1));
    let noun = match fact.subject.arm {
        // "The lowest baseline gained 0.5" is no claim about gains.
        None if has_arm => return None,
        _ if is_measure(cursor.at) => cursor.at,
        _ if has_arm && fact.measure == Measure::Score => cursor.at - 1,
        _ => return None,
    };
    // What follows the noun says what it is among, and must all be understood.
    let clause = passage.clause_at(noun).tokens.end;
    let is_verb = |at: &usize| {
        (tokens.has(*at, Word::Linking) && !tokens.is(*at, &["with"]))
            || tokens.has(*at, Word::Stating) && !tokens.is(*at, &["report"])
            || *at == figure.start
    };
    let end = (noun + 1..clause).find(is_verb).unwrap_or(clause);
    let is_understood = |at: usize| {
        passage.wording.is_known(at)
            || tokens.is(at, &["study", "any", "all", "anywhere", "whole", "entire"])
    };
    let is_restricted =
        tokens.is(end, &["that", "which", "where"]) || !(noun..end).all(is_understood);
    let lead = sentence.start..passage.clause_at(at).tokens.start;
    let has_verdict = lead.clone().take(REACH).any(|at| tokens.label(at).is_some());
    let is_set_up = passage.unknown_in(lead.clone()) > 0 && tokens.has(lead.start, Word::About);
    let is_largest = passage.wording.means(at, Word::Largest);
    // The best price is the lowest.
    let is_of_worth = tokens.is(at, &["best", "top", "strongest", "weakest"])
        && matches!(Quantity::of(fact.measure), None | Some((Quantity::Other(_), _)));
    (!is_restricted && !has_verdict && !is_set_up && !is_of_worth).then_some(Superlative {
        at,
        is_largest,
        noun,
        end,
    })
}

/// "The second largest", "one of the largest", or a superlative that is nearer to another figure.
fn is_hedged(statement: &Statement, at: usize) -> bool {
    let (passage, tokens, figure) = (statement.passage, statement.tokens, &statement.figure.span);
    let is_hedged = statement.sentence.words.has_any(&[
        Word::Narrowing,
        Word::Negation,
        Word::Supposing,
        Word::Elsewhere,
        Word::Contrast,
    ]);
    let is_ranked = tokens.is_after(at, Word::Ordinal)
        || tokens.is_after(at.saturating_sub(1), Word::Roughly)
        || tokens.follows(at, "of the")
        || tokens.follows(at, "among the");
    let between = at.min(figure.end)..at.max(figure.start);
    let first = passage.figures.partition_point(|other| other.span.start < between.start);
    let is_anothers = passage.figures[first..]
        .iter()
        .take_while(|other| other.span.start < between.end)
        .any(|other| other.span != *figure && !matches!(other.form, Form::Verdict));
    is_hedged || is_ranked || is_anothers
}

fn names_measure(statement: &Statement, at: usize, fact: &Fact) -> bool {
    let words = statement.passage.wording.words(at);
    match Quantity::of(fact.measure).map(|(quantity, _)| quantity) {
        Some(Quantity::Score) => words.has(Word::Score),
        Some(Quantity::Lift) => words.has(Word::Lift) || words.has_any(&Word::CHANGES),
        Some(Quantity::Change | Quantity::LiftChange) => words.has_any(&Word::CHANGES),
        Some(Quantity::Other(word)) => words.has(word),
        None => fact.measure == Measure::Saving && words.has(Word::Down),
    }
}

/// Whether the words set a fact against another. A name restricts the superlative where it stands
/// beside the noun or before all, and only says whose it is elsewhere.
fn is_rival(statement: &Statement, superlative: &Superlative, fact: &Fact, rival: &Fact) -> bool {
    let (tokens, own, other) = (statement.tokens, &fact.subject, &rival.subject);
    let among = superlative.noun..superlative.end;
    let is_of_all = among.clone().any(|at| tokens.has(at, Word::OfAll));
    let restricts = |facet: Facet| {
        statement.address.all(facet).any(|clue| match &clue.tokens {
            Some(name) if clue.scope.is_in_sentence() => {
                let is_fronted =
                    tokens.is_after(name.start, Word::About) && name.start < superlative.at;
                let is_owner = name.end < superlative.at && superlative.at - name.end <= 2;
                among.contains(&name.start)
                    || (!is_of_all
                        && (is_fronted
                            || is_owner && tokens.is_possessive(name.end)
                            || (facet != Facet::Skill && name.start < superlative.at)))
            }
            _ => !is_of_all && clue.tie != Tie::Aside && clue.scope != Scope::Header,
        })
    };
    let is_its = tokens.is(superlative.at.wrapping_sub(1), &["its", "their", "whose"]);
    let is_of_report = is_of_all
        || statement.address.all(Facet::Report).any(|clue| {
            clue.tokens
                .as_ref()
                .is_some_and(|it| among.contains(&it.start) || it.end + 2 == superlative.at)
        });
    // Unless the words say "of all", one column's largest may be what is meant.
    let is_by_model = restricts(Facet::Model) || !is_of_report || is_its;
    let is_by_skill = restricts(Facet::Skill)
        || is_its
        || (own.case.is_some()
            && statement.address.all(Facet::Skill).any(|it| matches!(it.said, Said::Skill(_)))
            && !is_of_all);
    (!is_by_skill || own.skill == other.skill)
        && (!is_by_model || own.models == other.models)
        && (own.run == other.run || (is_of_report && !restricts(Facet::Run)))
        && own.arm == other.arm
}
