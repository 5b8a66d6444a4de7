//! The words around a count that say what it counts: "3 *of the ten skills in Report 7 improved*".

use std::ops::Range;

use super::claim::denominator_at;
use super::cursor::Cursor;
use super::mention::Mention;
use super::phrase::Phrase;
use super::tokens::Tokens;
use crate::term::Word;

/// The most steps from a count to its verdict.
const REACH: usize = 12;

/// Where a verdict stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// "3 skills improved".
    After,
    /// "3 improved skills", "3 skills that improved".
    Describing,
    /// "improved in 3 runs", "Improved: 3".
    Before,
}

#[derive(Debug, Clone, Copy)]
pub struct Labelled<'a> {
    pub start: usize,
    pub phrase: Phrase<'a>,
    pub place: Place,
    pub negated: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Counted<'a> {
    /// The token of a total that comes after the noun or the verdict: "3 improved out of 10".
    pub total: Option<usize>,
    /// The noun's token and its list.
    pub noun: Option<(usize, Word)>,
    pub label: Option<Labelled<'a>>,
    /// Whether a name stands before the verdict.
    pub has_name: bool,
    /// Whether some of the words may narrow it: "3 *new* skills", "3 skills *had a case that* fell".
    pub is_narrowed: bool,
    /// The token after the last of its noun, its verdict and its total.
    pub end: usize,
}

pub(super) struct CountReader<'r, 'a> {
    pub tokens: &'r Tokens<'a>,
    pub mentions: &'r [Mention<'a>],
    /// The first token that belongs to the next citation.
    pub limit: usize,
}

impl<'a> CountReader<'_, 'a> {
    /// Reads on from the token after a count.
    pub fn after(&self, start: usize) -> Counted<'a> {
        let tokens = self.tokens;
        let mut counted = Counted { end: start, ..Counted::default() };
        let (mut cursor, mut negated, mut place) =
            (Cursor::new(tokens, start), false, Place::After);
        for _ in 0..REACH {
            let at = cursor.at;
            if at >= self.limit {
                break;
            }
            let label = tokens
                .label(at)
                .filter(|_| tokens.starts(at, "failed to").is_none() || at == start);
            if let Some(phrase) = label.filter(|_| !self.negates_a_verdict(at)) {
                counted.label = Some(Labelled { start: at, phrase, place, negated });
                self.after_label(phrase.end, &mut counted);
                break;
            } else if cursor.eat(&[Word::Negation]) {
                negated = true;
            } else if let Some(total) = self.total_at(at).filter(|_| counted.noun.is_some()) {
                (counted.total, counted.end, cursor.at) = (Some(total), total + 1, total + 1);
            } else if let Some(end) = self.name_at(at) {
                (counted.has_name, cursor.at) = (true, end);
            } else if let Some((noun, end)) = self.noun_at(at) {
                if counted.noun.is_some() {
                    counted.is_narrowed = true;
                } else {
                    (counted.noun, counted.end) = (Some(noun), end);
                }
                cursor.at = end;
            } else if cursor.eat_one_of(&["that", "which"]) {
                if !counted.is_narrowed {
                    place = Place::Describing;
                }
            } else if !self.eat_filler(&mut cursor, &mut counted) {
                break;
            }
        }
        counted
    }

    /// "failed to improve".
    fn negates_a_verdict(&self, at: usize) -> bool {
        self.tokens.phrase(at, Word::Negation).is_some_and(|end| {
            self.tokens.is(at, &["failed", "fails"]) && self.tokens.label(end).is_some()
        })
    }

    /// Moves over a word that may stand between a count and its verdict.
    fn eat_filler(&self, cursor: &mut Cursor, counted: &mut Counted) -> bool {
        let (tokens, at) = (self.tokens, cursor.at);
        let is_bracket = tokens.is(at, &["("])
            && tokens.label(at + 1).is_some_and(|label| tokens.is(label.end, &[")"]));
        let is_hyphen = tokens.joins(at) && counted.noun.is_none();
        if is_bracket || is_hyphen {
            cursor.at += 1;
            return true;
        }
        if cursor.eat_one_of(&["of", "all", "now", "\"", "“", "‘"])
            || (!tokens.is(at, &["to", "so", "then"])
                && cursor.eat(&[Word::Linking, Word::Stating, Word::Filler, Word::Article]))
        {
            return true;
        }
        let is_adverb = tokens.word(at).is_some_and(|word| word.ends_with("ly"));
        let is_adjective = counted.noun.is_none()
            && tokens.word(at).is_some()
            && tokens.is_plural(at + 1)
            && tokens.noun(at + 1).is_some()
            && !tokens.has(at, Word::Conjunction)
            && !tokens.has(at, Word::About);
        let narrows = is_adverb || is_adjective || tokens.is(at, &["others", "more", "our"]);
        counted.is_narrowed |= narrows;
        cursor.at += usize::from(narrows);
        narrows
    }

    fn total_at(&self, at: usize) -> Option<usize> {
        let total = denominator_at(self.tokens, at).filter(|total| *total < self.limit)?;
        self.tokens.number(total)?.is_count().then_some(total)
    }

    /// The token after "in Report 7" or "Report 7's".
    pub fn name_at(&self, at: usize) -> Option<usize> {
        let mut cursor = Cursor::new(self.tokens, at);
        let has_preposition = !self.tokens.is(at, &["with"]) && cursor.eat(&[Word::About]);
        cursor.eat(&[Word::Article]);
        let next = self.mentions.partition_point(|mention| mention.tokens.start < cursor.at);
        let mention = self
            .mentions
            .get(next)
            .filter(|it| it.tokens.start == cursor.at && it.facet().is_subject())?;
        let end = mention.tokens.end;
        if self.tokens.is_possessive(end) {
            Some(end + 2)
        } else {
            // "…of 7 alpha cases".
            (has_preposition || (self.tokens.is_plural(end) && self.tokens.noun(end).is_some()))
                .then_some(end)
        }
    }

    /// The noun that starts at `at`, and the token after it. In "skill and model pairs" it is the last.
    fn noun_at(&self, mut at: usize) -> Option<((usize, Word), usize)> {
        let tokens = self.tokens;
        let singular = at;
        while tokens.word(at).is_some() && !tokens.is_plural(at) && at < singular + 4 {
            let is_linked = tokens.joins(at + 1) || tokens.is(at + 1, &["and", "by", "×"]);
            let next = at + 1 + usize::from(is_linked);
            if tokens.noun(at).is_none() && !tokens.is(at, &["skill", "model"])
                || !tokens
                    .is(next, &["model", "substrate", "pairs", "cells", "cases", "combinations"])
            {
                break;
            }
            at = next;
        }
        let noun = tokens.noun(at)?;
        Some(((at, noun), tokens.phrase(at, noun)?))
    }

    /// Reads the noun of "3 improved skills", and the total of "3 improved out of 10".
    fn after_label(&self, end: usize, counted: &mut Counted) {
        counted.end = end;
        if let Some((noun, end)) =
            self.noun_at(end).filter(|_| counted.noun.is_none() && end < self.limit)
        {
            (counted.noun, counted.end) = (Some(noun), end);
            if let Some(label) = &mut counted.label {
                label.place = Place::Describing;
            }
        }
        // But not "3 improved / 2 regressed".
        let total = self.total_at(counted.end).filter(|total| {
            !self.tokens.is(counted.end, &["/"])
                && self.tokens.label_after_count(total + 1).is_none()
        });
        if let Some(total) = total.filter(|_| counted.total.is_none()) {
            (counted.total, counted.end) = (Some(total), total + 1);
        }
    }

    /// The verdict that leads up to a count, among the `free` tokens that end with it.
    pub fn before(&self, free: Range<usize>) -> Option<Labelled<'a>> {
        let (tokens, mut cursor) = (self.tokens, Cursor::new(self.tokens, free.end));
        while cursor.back_one_of(&["only", "just", "all", "exactly"]) {}
        if !cursor.back_one_of(&[":", "="]) && cursor.back_one_of(&["in", "on"]) {
            // "helped Heron 3 in two runs".
            let last = self.mentions.partition_point(|mention| mention.tokens.start < cursor.at);
            let name = self.mentions[..last].last().filter(|it| it.tokens.end == cursor.at);
            cursor.at = name.map_or(cursor.at, |name| name.tokens.start);
        }
        let start = (free.start.max(cursor.at.saturating_sub(4))..cursor.at)
            .find(|&start| tokens.label(start).is_some_and(|phrase| phrase.end == cursor.at))?;
        let negated =
            tokens.is_after(start, Word::Negation) || tokens.is_after(start, Word::Denial);
        Some(Labelled { start, phrase: tokens.label(start)?, place: Place::Before, negated })
    }
}
