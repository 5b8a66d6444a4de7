//! The words around an unmarked tally that say it may not be a report's headline tally.
//!
//! A doubt leaves the number unchecked, with the doubt as a hint. It never lets one pass.

use std::ops::Range;

use super::Checker;
use super::claim::{BOUNDS, NEGATIONS};
use super::context::Paragraph;
use super::history::{INTRODUCING, introducer};
use super::nouns::{is_tallied, is_unit_noun, unit_noun};
use super::pass::Work;
use super::scan::{Kind, NameKind, Tokens, is_same_name};
use super::tally::{SEPARATORS, Unmarked};
use crate::project::spec::Reading;
use crate::report::{Comparison, Report};

const APPROXIMATIONS: [&str; 12] = [
    "about", "around", "roughly", "nearly", "almost", "approximately", "~", "≈", "another",
    "other", "further", "remaining",
];
/// Labels that are as often nouns about something else: "3 passes over the data".
const NOUNS: [&str; 6] = ["pass", "passes", "failure", "improvement", "improvements", "regression"];
const ORDINALS: [&str; 5] = ["first", "second", "third", "last", "one"];
/// How many tokens before a tally are searched for what it is said of.
const REACH: usize = 24;

/// A list of tallies, and the report that it would be bound to.
struct List<'a> {
    tokens: &'a Tokens<'a>,
    tallies: &'a [Unmarked<'a>],
    span: Range<usize>,
    /// The tokens of its sentence that lead up to it.
    lead: Range<usize>,
    report: &'a Report,
}

/// A doubt that covers a whole list of tallies.
pub fn about_list(
    work: &Work,
    tallies: &[Unmarked],
    report: &Report,
    checker: &Checker,
) -> Option<String> {
    let (paragraph, span) = (work.paragraph, tallies.first()?.start..tallies.last()?.end);
    let (tokens, start) = (&paragraph.tokens, span.start);
    let lead = paragraph.sentence(start).start.max(start.saturating_sub(REACH))..start;
    let list = List { tokens, tallies, span, lead, report };
    let placed =
        work.around.part.filter(|_| paragraph.nearest(start).is_none() || paragraph.is_cell());
    if NEGATIONS.iter().any(|words| tokens.follows(start, words)) {
        Some("it follows a negation".to_owned())
    } else if ["from", "than", "compared to", "compared with"]
        .iter()
        .any(|words| tokens.follows(start, words))
    {
        Some("it is what another figure is set against".to_owned())
    } else if list.is_named_after() {
        Some("its report or version is named after it, not before".to_owned())
    } else if let Some(part) = list.part().or(placed) {
        Some(format!("it may be about {part}, not the report as it stands"))
    } else if let Some(other) = list.other_comparison() {
        Some(format!("it may be about {}, which is not the headline", other.key))
    } else {
        let noun = list.other_unit(checker)?;
        Some(format!("it counts {noun}s, and this report tallies {}", report.headline.plan.unit))
    }
}

fn models(comparison: &Comparison) -> impl Iterator<Item = &String> {
    comparison.rows.iter().flat_map(|row| &row.entries).map(|entry| &entry.receipt.model)
}

impl<'a> List<'a> {
    fn after(&self) -> usize {
        self.span.end + usize::from(is_unit_noun(self.tokens, self.span.end))
    }

    /// The object of a preposition that follows the list.
    fn qualifier(&self) -> Option<usize> {
        let at = self.after() + usize::from(self.tokens.is(self.after(), &["back"]));
        let is_preposition =
            self.tokens.is(at, &["in", "on", "for", "of", "from", "under", "within"]);
        is_preposition.then(|| at + 1 + usize::from(self.tokens.is(at + 1, &["the"])))
    }

    fn is_named_after(&self) -> bool {
        let kind = |at: Option<usize>| self.tokens.kind(at?);
        let bracket =
            self.tokens.is(self.after(), &["("]) && self.tokens.is(self.after() + 2, &[")"]);
        matches!(kind(self.qualifier()), Some(Kind::Report { .. } | Kind::Version(_)))
            || match kind(bracket.then(|| self.after() + 1)) {
                Some(Kind::Report { id, .. }) => *id != self.report.id,
                other => matches!(other, Some(Kind::Version(_))),
            }
    }

    fn said_of(&self) -> Option<usize> {
        introducer(self.tokens, self.span.start, |at| self.tokens.is(at, &[",", "alone", "skill"]))
    }

    fn part(&self) -> Option<&'static str> {
        let headline = &self.report.headline;
        let several_models = || {
            let is_model = |at: &usize| self.tokens.kind(*at) == Some(&Kind::Name(NameKind::Model));
            self.lead.clone().filter(is_model).count() < 2
                && (headline.plan.reading != Reading::Change || headline.plan.by_model())
                && models(headline).any(|model| Some(model) != models(headline).next())
        };
        self.said_of().into_iter().chain(self.qualifier()).find_map(|at| {
            match self.tokens.kind(at)? {
                Kind::Name(NameKind::Skill) => Some("one skill"),
                Kind::Name(NameKind::Model) if several_models() => Some("one model"),
                Kind::Run => Some("one run"),
                _ if self.tokens.is(at, &["run"])
                    && self.tokens.is(at.wrapping_sub(1), &ORDINALS) =>
                {
                    Some("one run")
                }
                _ => None,
            }
        })
    }

    /// A comparison that the sentence names, or that alone has a model that it names.
    fn other_comparison(&self) -> Option<&'a Comparison> {
        let tokens = self.tokens;
        let has =
            |comparison, at| models(comparison).any(|id| is_same_name(tokens.text_of(at), id));
        self.report.others.iter().find(|other| {
            self.lead.clone().any(|at| match tokens.kind(at) {
                Some(Kind::Name(NameKind::Model)) => {
                    has(other, at) && !has(&self.report.headline, at)
                }
                _ => {
                    tokens.is(at, &["comparison", "tally", "table", "pairing"])
                        && tokens.follows(at, &other.plan.name.replace('-', " - "))
                }
            })
        })
    }

    fn other_unit(&self, checker: &Checker) -> Option<&'static str> {
        let (tokens, start) = (self.tokens, self.span.start);
        let foreign =
            |at: usize| unit_noun(tokens, at).filter(|noun| !is_tallied(noun, self.report));
        let is_determiner =
            |at| tokens.number(at).is_some() || tokens.is(at, &["the", "all", "its"]);
        // "the 70 cases read 8 improved", but not "on the new models: 3 improved" or "across the
        // three runs reads 2 improved".
        let is_subject = |&at: &usize| {
            let before = (at.saturating_sub(4)..at).rev().find(|&at| !is_determiner(at));
            let spans = tokens.is(at, &["runs"])
                && before.is_some_and(|at| tokens.is(at, &["across", "over"]));
            let set_off = tokens.is(at + 1, &[",", ":", "(", "—", "–", "-"]);
            tokens.is(at, &["cases"])
                || (tokens.is(at, &["skills", "cells", "runs", "draws", "checks"])
                    && !set_off
                    && !spans)
        };
        // "per case:", "at case level," and "8 cases improved and".
        let sets_unit = |&at: &usize| {
            let level = at + 1 + usize::from(tokens.joins(at + 1));
            let closes = |end: usize| {
                (end..start).all(|at| tokens.is(at, &SEPARATORS) || tokens.is(at, &[":"]))
            };
            let label = checker.vocabulary.after_count(tokens, at + 1);
            (tokens.is(at.wrapping_sub(1), &["per", "by"]) && at + 2 >= start && closes(at + 1))
                || tokens.is(level, &["level"])
                || (tokens.number(at.wrapping_sub(1)).is_some()
                    && label.is_some_and(|label| closes(label.end)))
        };
        let after = self.tallies.iter().flat_map(|tally| [tally.end, tally.phrase.end]);
        let before = self
            .said_of()
            .filter(is_subject)
            .into_iter()
            .chain(self.lead.clone().filter(sets_unit));
        after.chain(before).find_map(foreign)
    }
}

/// A doubt about one tally of a list.
pub fn about_one(
    paragraph: &Paragraph,
    tally: &Unmarked,
    checker: &Checker,
) -> Option<&'static str> {
    let (tokens, start, end) = (&paragraph.tokens, tally.start, tally.phrase.end);
    let before = |back: usize| start.wrapping_sub(back);
    let of = 1 + usize::from(tokens.is_definite(start));

    let paired = tokens.is(before(1), &["to", "or", "-", "–", "→", "/", "±", "+", "×"])
        || (tokens.is(before(1), &[":"]) && tokens.touches(start))
        || (tokens.is(before(1), &["and"]) && tokens.is(before(3), &["between"]));
    let second_run =
        tokens.is(before(1), &["and", "or"]) && tokens.kind(before(2)) == Some(&Kind::Run);
    let is_name = tokens.word(before(1)).is_some_and(|word| {
        let capital = word.starts_with(char::is_uppercase) && !tokens.is(before(1), &INTRODUCING);
        let inside = before(1) > paragraph.sentence(start).start
            && !word.ends_with('s')
            && tokens.text_of(start + 1).starts_with(char::is_lowercase);
        let numbered = tokens.is(
            before(1),
            &["case", "row", "cell", "scenario", "skill", "draw", "sample", "test", "check"],
        );
        (capital && (inside || checker.names.starts_a_name(word)))
            || (numbered && !tokens.is_determined(before(1)))
    });
    let hyphenated = tokens.is(before(1), &["-"])
        && tokens.touches(start)
        && tokens.touches(before(1))
        && tokens.word(before(2)).is_some();
    let is_noun = tokens.is(end - 1, &NOUNS)
        && (tokens.is(end, &["to", "over", "through"])
            || (tokens.is_plural(end) && !is_unit_noun(tokens, end)));
    let is_part = tally.total.is_some_and(|total| {
        let said_of_some =
            tokens.is_definite(total) || checker.vocabulary.after_count(tokens, end + 1).is_some();
        total < end && is_unit_noun(tokens, end) && said_of_some
    });
    [
        (paragraph.block.is_struck(tokens.range(start..start + 1).start), "it is struck out"),
        (paragraph.captions.contains_key(&start), "its label may be the one before it"),
        (
            BOUNDS.iter().any(|(bound, _)| tokens.follows(start, bound))
                || tokens.is(before(1), &APPROXIMATIONS),
            "it follows a bound or a qualifier",
        ),
        (
            (paired && tokens.number(before(2)).is_some()) || second_run,
            "it is the second of two numbers",
        ),
        (
            tokens.is(before(of), &["of", "in"])
                && (tokens.is_quantity(before(of + 1)) || tokens.is(before(of + 1), &["out"])),
            "it is a total that something else is counted out of",
        ),
        (is_part, "it is some part of those with that label"),
        (tokens.text_of(start).starts_with(char::is_alphabetic), "it may be a date"),
        (is_name || hyphenated, "it may be part of a name"),
        (is_noun, "its label may be a noun about something else"),
        (
            tokens.text_of(start).len() > 1 && tokens.text_of(start).starts_with('0'),
            "it starts with a zero, as a report's number does",
        ),
    ]
    .into_iter()
    .find_map(|(applies, doubt)| applies.then_some(doubt))
}
