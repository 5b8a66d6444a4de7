//! Numbers that name something, which only the words around them can show: reports, runs,
//! versions, years and headings.

use std::ops::RangeInclusive;

use super::{Date, Kind, Names, Numeral, Style, Token, Tokens};
use crate::prose::nouns::is_unit_noun;
use crate::prose::vocabulary::Vocabulary;

/// Nouns that a number after them names one of. In lower case the first are too often verbs, or
/// about a quantity.
const CAPITALIZED: [&str; 14] = [
    "figure", "fig", "table", "section", "step", "chapter", "part", "appendix", "line", "page",
    "case", "rfc", "pr", "issue",
];
const ANY_CASE: [&str; 5] = ["run", "amendment", "expectation", "version", "schema"];
const BEFORE_VERB: [&str; 17] = [
    "i", "we", "you", "they", "can", "will", "must", "should", "be", "been", "is", "are", "was",
    "were", "has", "have", "had",
];
const BEFORE_SUBJECT: [&str; 12] =
    ["that", "and", "but", "or", "only", "while", "when", "because", "of", "in", "for", "than"];
const BEFORE_YEAR: [&str; 14] = [
    "q1", "q2", "q3", "q4", "in", "since", "until", "during", "early", "late", "mid", "copyright",
    "©", "year",
];
const YEARS: std::ops::Range<u32> = 1950..2040;
const JOINERS: [&str; 9] = [",", "and", "or", "to", "through", "&", "–", "-", "/"];

struct Marker<'m, 'a> {
    tokens: &'m Tokens<'a>,
    names: &'m Names<'m>,
    vocabulary: &'m Vocabulary,
}

/// Replaces each reference with one token.
pub(super) fn mark(tokens: &mut Tokens, names: &Names, vocabulary: &Vocabulary) {
    let marker = Marker { tokens, names, vocabulary };
    let mut marked = Vec::with_capacity(tokens.len());
    let (mut at, mut in_list) = (0, false);
    while at < tokens.len() {
        let (kind, end) = marker
            .report(at, in_list)
            .or_else(|| marker.dated(at))
            .or_else(|| marker.numbered(at))
            .unwrap_or_else(|| (tokens.list[at].kind.clone(), at + 1));
        in_list = match kind {
            Kind::Report { .. } => in_list || tokens.is(at, &["report", "reports"]),
            _ => in_list && tokens.is(at, &JOINERS),
        };
        marked.push(Token { kind, range: tokens.range(at..end) });
        at = end;
    }
    tokens.list = marked;
}

impl Marker<'_, '_> {
    fn digits(&self, at: usize) -> Option<&str> {
        let text = self.tokens.text_of(at);
        (self.tokens.number(at).is_some() && text.bytes().all(|byte| byte.is_ascii_digit()))
            .then_some(text)
    }

    /// Whether the number at `at` counts the noun after it.
    fn counts_something(&self, at: usize) -> bool {
        self.tokens.is_plural(at + 1) && self.vocabulary.at(self.tokens, at + 1).is_none()
    }

    /// Whether that noun is one that reports count, and so no verb.
    fn counts_units(&self, at: usize) -> bool {
        self.counts_something(at)
            && is_unit_noun(self.tokens, at + 1)
            && !self.tokens.is(at + 1, &["results"])
    }

    /// "Report #N", "#N" or a bare id with zeros in front, and the token after it.
    fn report(&self, start: usize, in_list: bool) -> Option<(Kind, usize)> {
        let tokens = self.tokens;
        let worded = tokens.is(start, &["report", "reports"]);
        let capital = worded && tokens.text_of(start).starts_with('R');
        let mut at = start + usize::from(worded);
        let hashed = tokens.is(at, &["#"]) && tokens.touches(at + 1);
        at += usize::from(hashed);
        let report = |id: &str, known, end| Some((Kind::Report { id: id.to_owned(), known }, end));

        // An id such as `q3-audit` is several tokens.
        let glued = (at + 1..at + 12)
            .take_while(|&next| (capital || hashed) && tokens.touches(next))
            .count();
        let ends = (at + 1..=at + 1 + glued)
            .rev()
            .filter(|&end| (capital || hashed) && end <= tokens.len());
        if let Some((id, end)) = ends
            .map(|end| (&tokens.text[tokens.range(at..end)], end))
            .find(|(id, _)| self.names.is_report(id))
        {
            return report(id, true, end);
        }
        let number = self.digits(at).filter(|_| at == start || !tokens.opens_citation(at))?;
        let padded = number.len() > 1 && number.starts_with('0');
        let meant = (worded || in_list) && (padded || (hashed && (capital || in_list)));
        let meant = meant
            || (capital && !self.counts_something(at))
            || (capital && !self.counts_units(at) && self.names.numbered_report(number).is_some());
        let listed = in_list
            && self.names.is_report(number)
            && !self.counts_something(at)
            && self.vocabulary.after_count(tokens, at + 1).is_none();
        match self.names.numbered_report(number) {
            Some(id) if meant || listed || (id == number && (padded || hashed)) => {
                report(id, true, at + 1)
            }
            None if meant => report(number, false, at + 1),
            _ => hashed.then_some((Kind::Opaque, at + 1)),
        }
    }

    /// A year on its own, or a day that may be a count instead, and the token after it.
    fn dated(&self, at: usize) -> Option<(Kind, usize)> {
        let (tokens, back) = (self.tokens, |count: usize| at.wrapping_sub(count));
        if let Some(Kind::Date(date)) = tokens.kind(at) {
            let day = date.last_day().filter(|_| {
                !tokens.opens_citation(at) && !tokens.is(back(1), &["on", "the", "of"])
            })?;
            let counts = self.vocabulary.at(tokens, at + 1).is_some()
                || (tokens.follows(at, "by") && tokens.is_plural(at + 1));
            let number = Numeral {
                style: Style::Digits,
                ..Numeral::spelled(tokens.text[day.clone()].parse().ok()?, day)
            };
            return counts.then(|| (Kind::Number(Box::new(number)), at + 1));
        }
        let is_year = |at| {
            self.digits(at)
                .and_then(|digits| digits.parse().ok())
                .is_some_and(|year| YEARS.contains(&year))
        };
        let introduced = |at: usize| {
            let before = at.wrapping_sub(1 + usize::from(tokens.follows(at, "-")));
            let is_odds =
                tokens.is(before, &["in"]) && tokens.number(before.wrapping_sub(1)).is_some();
            (tokens.is(before, &BEFORE_YEAR) && !is_odds) || tokens.follows(at, "al . ,")
// These stand before amounts too, so the year must be a likely one.
|| (tokens.text_of(at).starts_with("202") && tokens.is(before, &["by", "before", "after", "from"]))
        };
        let listed = || tokens.is(back(1), &JOINERS) && is_year(back(2)) && introduced(back(2));
        (is_year(at) && (introduced(at) || listed()) && !self.counts_something(at)).then(|| {
            (Kind::Date(Box::new(Date::year_alone(tokens.list[at].range.clone()))), at + 1)
        })
    }

    /// Whether the `numbers` after the noun at `start` count something rather than name it.
    fn is_quantity(&self, start: usize, numbers: RangeInclusive<usize>, is_version: bool) -> bool {
        let (tokens, first, next) = (self.tokens, *numbers.start(), numbers.end() + 1);
        let (before, lower_case) =
            (start.wrapping_sub(1), tokens.text_of(start).starts_with(char::is_lowercase));
        let is_subject = start == 0
            || tokens.is(before, &BEFORE_SUBJECT)
            || matches!(tokens.kind(before), Some(Kind::Mark(_)));
        let is_word = tokens.word(next).is_some();
        let verb = tokens.is(start, &["run"])
            && is_word
            && (tokens.is(before, &BEFORE_VERB)
                || tokens.follows(start, "re -")
                || tokens.is_plural(before));
        // "Run 2 differs" has a verb after it, and "to run 2 prompts" a noun.
        let counts = self.counts_units(next - 1)
            || (!is_subject && lower_case && self.counts_something(next - 1));
        let counted = verb
            || counts
            || tokens.is(next, &["times", "more"])
            || tokens.starts(next, "of them").is_some();
        // "The version 1.2 notes" names one, but not "in this run 3 improved" or "the old version 0.82".
        let whole = tokens.number(first).is_some_and(Numeral::is_count);
        let score = tokens.text_of(first).starts_with("0.") && !tokens.follows(start, "the");
        let determined =
            tokens.is_determined(start) && (score || (whole && !is_unit_noun(tokens, next)));
        let tallied = whole && !is_subject && self.vocabulary.after_count(tokens, next).is_some();
        (lower_case && first + 1 == next && (determined || tallied)) || (counted && !is_version)
    }

    /// "run 2", "runs 1 to 3", "version 1.2" or a heading's "2.", and the token after it.
    fn numbered(&self, start: usize) -> Option<(Kind, usize)> {
        let tokens = self.tokens;
        if let Some(digits) = self.digits(start) {
            let marker =
                start == 0 && digits.len() < 3 && tokens.is(1, &[".", ")"]) && tokens.touches(1);
            return (marker && tokens.len() > 2 && !tokens.opens_citation(0))
                .then_some((Kind::Opaque, 2));
        }
        let word = tokens.word(start)?;
        let hyphenated =
            tokens.is(start + 1, &["-"]) && tokens.touches(start + 1) && tokens.touches(start + 2);
        let first = start + 1 + usize::from(hyphenated || tokens.starts(start, "fig .").is_some());
        let numeral = tokens
            .number(first)
            .filter(|numeral| numeral.style == Style::Digits && !tokens.opens_citation(first))?;
        let noun = word.trim_end_matches('s').to_lowercase();
        let is_version = matches!(&*noun, "version" | "schema");
        let plain = tokens.text_of(first).bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let known = ANY_CASE.contains(&&*noun)
            || (CAPITALIZED.contains(&&*noun) && word.starts_with(char::is_uppercase));
        if !known || !plain || !(numeral.is_count() || is_version || noun == "section") {
            return None;
        }
        let mut last = first;
        while word.ends_with('s') && tokens.is(last + 1, &JOINERS) {
            let joiners = 1 + usize::from(tokens.starts(last + 1, ", and").is_some());
            let closes = !tokens.is(last + joiners, &[","]);
            if tokens.number(last + joiners + 1).is_none_or(|next| next.style != Style::Digits) {
                break;
            }
            last += joiners + 1;
            if closes {
                break;
            }
        }
        let quantity = self.is_quantity(start, first..=last, is_version);
        if !hyphenated && (quantity || (word.ends_with('s') && last == first)) {
            return None;
        }
        let kind = match &*noun {
            "version" if last == first => Kind::Version(tokens.text_of(first).to_owned()),
            "run" => Kind::Run,
            _ => Kind::Opaque,
        };
        Some((kind, last + 1))
    }
}
