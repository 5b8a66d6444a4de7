//! Finds what could be checked in a block: citations, numbers, shares in words, and verdicts.

use super::claim::{Claim, Relation, denominator_at, numeral_at};
use super::count::{CountReader, Counted, Labelled, Place};
use super::cursor::Cursor;
use super::figure::{Form, Ratio, Share, Written};
use super::mention::Mention;
use super::numeral::{Numeral, Style, Unit};
use super::said::Facet;
use super::token::Kind;
use super::tokens::Tokens;
use super::wording::Wording;
use crate::prose::extract::Link;
use crate::term::Word;
use rust_decimal::prelude::ToPrimitive;
use std::ops::Range;

const SHARES: [(Word, Share); 6] = [
    (Word::Most, Share::Most),
    (Word::Half, Share::Fraction(1, 2)),
    (Word::Third, Share::Fraction(1, 3)),
    (Word::TwoThirds, Share::Fraction(2, 3)),
    (Word::Quarter, Share::Fraction(1, 4)),
    (Word::ThreeQuarters, Share::Fraction(3, 4)),
];

pub(super) struct FigureFinder<'f, 'a> {
    pub tokens: &'f Tokens<'a>,
    pub wording: &'f Wording,
    pub mentions: &'f [Mention<'a>],
    /// For each token, whether it is part of a name or of a measure's.
    pub is_named: &'f [bool],
    pub found: Vec<Written<'a>>,
    /// The first token of the next citation.
    pub limit: usize,
}

impl<'a> FigureFinder<'_, 'a> {
    pub fn find(mut self, links: &'a [Link]) -> Vec<Written<'a>> {
        let tokens = self.tokens;
        let cited = links.iter().filter(|link| link.citation().is_some());
        let cited = cited.map(|link| (link, tokens.within(&link.range)));
        let mut cited = cited.filter(|(_, text)| !text.is_empty()).peekable();
        let mut at = 0;
        while at < tokens.len() || cited.peek().is_some() {
            let citation = cited.next_if(|(_, text)| text.start <= at);
            self.limit = cited.peek().map_or(tokens.len(), |(_, text)| text.start);
            let figure = match citation {
                Some((link, text)) => Some(self.citation(link, text)),
                None if self.is_named[at] => None,
                None => self
                    .versus(at)
                    .or_else(|| self.in_words(at))
                    .or_else(|| self.number(at))
                    .or_else(|| self.verdict(at)),
            };
            at = figure.as_ref().map_or(at + 1, |figure| figure.span.end.max(at));
            self.found.extend(figure);
        }
        self.found
    }

    fn reader(&self) -> CountReader<'_, 'a> {
        CountReader { tokens: self.tokens, mentions: self.mentions, limit: self.limit }
    }

    /// The words of a count whose numbers are `numbers`.
    fn counted(&mut self, numbers: Range<usize>) -> Counted<'a> {
        let mut counted = self.reader().after(numbers.end);
        // A verdict just before may have been taken for a figure of its own.
        let is_verdict = |figure: &&Written| matches!(figure.form, Form::Verdict);
        let last = self.found.iter().rev().take(2).find(|figure| !is_verdict(figure));
        let free = last.map_or(0, |figure| figure.span.end).min(numbers.start)..numbers.start;
        if let Some(label) =
            self.reader().before(free).filter(|label| self.leads(label, &numbers, &counted))
        {
            self.found.pop_if(|figure| figure.span.start == label.start);
            if counted.label.is_some() {
                counted = Counted { end: numbers.end, ..Counted::default() };
            }
            counted.label = Some(label);
        }
        counted
    }

    /// Whether a verdict before a count is the count's own.
    fn leads(&self, label: &Labelled, numbers: &Range<usize>, counted: &Counted) -> bool {
        let tokens = self.tokens;
        let has_colon = tokens.is(label.phrase.end, &[":", "="]);
        let is_capital =
            label.start == 0 || tokens.text_of(label.start).starts_with(char::is_uppercase);
        match counted.label {
            // "Improved: 3 Regressed: 2".
            Some(next) => {
                let colon = usize::from(tokens.is(next.phrase.end, &[":", "="]));
                is_capital
                    && next.start == numbers.end
                    && tokens.number(next.phrase.end + colon).is_some()
                    || (has_colon && next.start == numbers.end && colon == 1)
            }
            None => {
                let is_out_of = numbers.len() > 1 || denominator_at(tokens, numbers.end).is_some();
                let has_preposition = label.phrase.end < numbers.start;
                let next =
                    numbers.end + usize::from(tokens.is(numbers.end, &[",", ";", "·", "|", "/"]));
                let is_one_of_several =
                    tokens.label(next).is_some_and(|next| tokens.number(next.end).is_some())
                        || self
                            .found
                            .iter()
                            .rev()
                            .take(2)
                            .any(|it| it.counted.label.is_some_and(|it| it.place == Place::Before));
                let is_listed = counted.noun.is_none() && !has_preposition && is_one_of_several;
                has_colon
                    || is_listed
                    || is_out_of
                    || (counted.noun.is_some() && !tokens.has(label.start, Word::Covers))
            }
        }
    }

    fn citation(&mut self, link: &'a Link, text: Range<usize>) -> Written<'a> {
        let total = denominator_at(self.tokens, text.end).filter(|total| *total < self.limit);
        let claim = Claim::read(self.tokens, text.clone(), total).ok();
        let Some(claim) =
            claim.filter(|claim| claim.first.is_count() || claim.first.unit == Unit::Percent)
        else {
            return Written::new(Form::Citation(link), text, Counted::default());
        };
        let mut counted = self.counted(claim.tokens.clone());
        counted.end = counted.end.max(claim.tokens.end);
        if counted
            .label
            .is_none_or(|label| label.phrase.end <= text.end && label.place != Place::Before)
        {
            // The words in the link may have run out, or had a verdict of their own.
            let outside = self.reader().after(text.end.max(claim.tokens.end));
            if outside.label.is_some() {
                counted = Counted { noun: counted.noun.or(outside.noun), ..outside };
            }
        }
        Written::new(Form::Citation(link), text, counted)
    }

    /// "Twice as many skills improved as regressed", "more improvements than regressions".
    fn versus(&self, at: usize) -> Option<Written<'a>> {
        let (tokens, mut cursor) = (self.tokens, Cursor::new(self.tokens, at));
        let times = tokens.number(at).filter(|it| it.is_count() && tokens.is(at + 1, &["times"]));
        let ratio = match &*tokens.text_of(at).to_lowercase() {
            "more" => Ratio::More,
            "fewer" => Ratio::Fewer,
            "twice" => Ratio::Halves(4),
            "half" => Ratio::Halves(1),
            "as" => Ratio::Halves(2),
            _ => Ratio::Halves(times?.magnitude.ok()?.to_usize()?.checked_mul(2)?),
        };
        cursor.at += usize::from(ratio != Ratio::Halves(2)) + usize::from(times.is_some());
        if matches!(ratio, Ratio::Halves(_)) {
            cursor.at += tokens.starts(cursor.at, "as many")?;
        }
        let (numbers, mut counted) = (at..cursor.at, self.reader().after(cursor.at));
        cursor.at = counted.label.map(|_| counted.end)?;
        cursor.at = self.reader().name_at(cursor.at).unwrap_or(cursor.at);
        if !cursor.eat_one_of(&["as", "than"]) || tokens.number(at.wrapping_sub(1)).is_some() {
            return None;
        }
        cursor.eat(&[Word::Linking]);
        let other = tokens.label(cursor.at).filter(|other| other.end <= self.limit)?;
        counted.end = other.end;
        Some(Written::new(Form::Versus(ratio, other.labels), numbers, counted))
    }

    /// "No skill regressed", "every run passed", "half of the cases improved".
    fn in_words(&mut self, at: usize) -> Option<Written<'a>> {
        let (tokens, words, end) = (self.tokens, self.wording.words(at), self.wording.end(at));
        let spelled = |value| Claim::single(Numeral::spelled(value, tokens.range(at..end)), at);
        let total = denominator_at(tokens, end).filter(|total| *total < self.limit);
        let form = if let Some((_, share)) = SHARES.iter().find(|(word, _)| words.has(*word)) {
            Form::Share(*share)
        } else if words.has(Word::NoneOf) {
            Form::Number(Box::new(spelled(0).out_of(tokens, total)))
        } else if words.has(Word::Single) {
            Form::Number(Box::new(spelled(1)))
        } else if words.has(Word::Every) && tokens.number(end).is_none() && total.is_none() {
            Form::Number(Box::new(Claim { all: true, ..spelled(0) }))
        } else {
            return None;
        };
        let numbers =
            at..if let Form::Number(claim) = &form { claim.tokens.end.max(end) } else { end };
        if numbers.end > self.limit {
            return None;
        }
        let counted = self.counted(numbers.clone());
        (counted.label.is_some() || (words.has(Word::NoneOf) && total.is_some()))
            .then(|| Written::new(form, numbers, counted))
    }

    fn number(&mut self, at: usize) -> Option<Written<'a>> {
        let (tokens, first) = (self.tokens, numeral_at(self.tokens, at)?);
        let mut claim = Claim::single(first, at);
        let is_free = |at: &usize| *at < self.limit && !self.is_named[*at];
        if !claim.first.is_count() && claim.first.unit != Unit::Percent {
            if tokens.kind(at + 1) == Some(&Kind::Mark('±'))
                && let Some(spread) = numeral_at(tokens, at + 2).filter(|_| is_free(&(at + 2)))
            {
                (claim.second, claim.tokens.end) = (Some((Relation::PlusOrMinus, spread)), at + 3);
            }
            let numbers = claim.tokens.clone();
            return Some(Written::new(Form::Number(Box::new(claim)), numbers, Counted::default()));
        }
        let is_count = |at: &usize| tokens.number(*at).is_some_and(Numeral::is_count);
        let total = denominator_at(tokens, at + 1).filter(is_count).filter(is_free);
        claim = claim.out_of(tokens, total.filter(|_| is_count(&at)));
        if claim.tokens.end > self.limit {
            claim = Claim::single(claim.first, at);
        }
        let numbers = claim.tokens.clone();
        let counted = self.counted(numbers.clone());
        let is_small_word = !claim.first.is_figure() && claim.first.style == Style::Words;
        if is_small_word && counted.label.is_none() && claim.second.is_none() {
            return None;
        }
        if claim.second.is_none() {
            claim = claim.out_of(tokens, counted.total);
        }
        let is_plain_tally = claim.first.style == Style::Digits
            && !claim.first.is_code
            && claim.first.is_count()
            && counted.label.is_some_and(|label| {
                let adjacent = tokens.label_after_count(numbers.end);
                label.place != Place::Before
                    && adjacent.is_some_and(|it| it.end == label.phrase.end)
            });
        Some(Written {
            is_plain_tally,
            ..Written::new(Form::Number(Box::new(claim)), numbers, counted)
        })
    }

    /// A verdict with nothing after it but names, or a superlative with a measure after it.
    fn verdict(&self, at: usize) -> Option<Written<'a>> {
        let tokens = self.tokens;
        if self.wording.words(at).has_any(&[Word::Largest, Word::Smallest]) {
            let end = self.wording.end(at);
            let is_measure = tokens.has(end, Word::Lift)
                || tokens.has(end, Word::WithSkill)
                || tokens.has(end, Word::Baseline);
            return is_measure
                .then(|| Written::new(Form::Superlative, at..end, Counted::default()));
        }
        let is_word = self.wording.starts_at(at) || tokens.is_after(at, Word::Article);
        let phrase = tokens.label(at).filter(|phrase| is_word && phrase.end <= self.limit)?;
        let mut after = Cursor::new(tokens, phrase.end);
        let has_object = self
            .mentions
            .binary_search_by_key(&after.at, |it| it.tokens.start)
            .is_ok_and(|place| self.mentions[place].facet() != Facet::Noun);
        // "Is a durable skill".
        let has_noun = tokens.is_after(at, Word::Article) && tokens.is(phrase.end, &["skill"]);
        let end = phrase.end + usize::from(has_noun);
        after.at = end;
        let is_closed = after.at_clause_end()
            || after.eat(&[Word::About, Word::Filler, Word::Verdict])
            || tokens.is(after.at, &["between"]);
        // "Improved by 0.1" and "a saving of $5" say how a number is meant.
        let has_amount = tokens.is(phrase.end, &["by", "to", "of"])
            || (tokens.is(phrase.end, &["from"])
                && (1..4).any(|next| tokens.number(phrase.end + next).is_some()));
        if has_object || has_amount || !is_closed {
            return None;
        }
        let negated = tokens.is_after(at, Word::Negation) || tokens.is_after(at, Word::Denial);
        let label = Some(Labelled { start: at, phrase, place: Place::After, negated });
        Some(Written::new(
            Form::Verdict,
            at..phrase.end,
            Counted { label, end, ..Counted::default() },
        ))
    }
}
