//! Numbers that name something, which only the words around them can show: reports, runs,
//! versions, years and headings.

use std::ops::RangeInclusive;

use super::date::Date;
use super::names::Names;
use super::numeral::{Numeral, Style, Unit};
use super::said::Said;
use super::tokens::{Kind, Token, Tokens};
use crate::prose::extract::{Block, Role, covers};
use crate::term::Word;

struct Marker<'m, 'a> {
    tokens: &'m Tokens<'a>,
    names: &'m Names<'m>,
    block: &'m Block,
}

/// Replaces each reference with one token.
pub(super) fn mark(tokens: &mut Tokens, names: &Names, block: &Block) {
    let marker = Marker { tokens, names, block };
    let mut references = Vec::new();
    let (mut at, mut in_list) = (0, false);
    while at < tokens.len() {
        let found = marker
            .report(at, in_list)
            .or_else(|| marker.dated(at))
            .or_else(|| marker.ratio(at))
            .or_else(|| marker.next_model(at))
            .or_else(|| marker.setting(at))
            .or_else(|| marker.section(at))
            .or_else(|| marker.numbered(at));
        in_list = match found.as_ref().map_or(&tokens.list[at].kind, |(kind, _)| kind) {
            Kind::Report { .. } => in_list || tokens.is(at, &["report", "reports"]),
            _ => in_list && tokens.has(at, Word::Joiner),
        };
        let end = found.as_ref().map_or(at + 1, |(_, end)| *end);
        references
            .extend(found.map(|(kind, _)| (at..end, Token::new(kind, tokens.range(at..end)))));
        at = end;
    }
    let (mut references, mut next) = (references.into_iter().peekable(), 0);
    let list = std::mem::take(&mut tokens.list).into_iter().enumerate();
    let marked = list.filter_map(|(at, own)| match references.next_if(|(it, _)| it.start == at) {
        Some((replaced, token)) => {
            next = replaced.end;
            Some(token)
        }
        None => (at >= next).then_some(own),
    });
    tokens.list = marked.collect();
}

impl Marker<'_, '_> {
    fn digits(&self, at: usize) -> Option<&str> {
        let text = self.tokens.text_of(at);
        self.tokens.number(at).and(text.bytes().all(|it| it.is_ascii_digit()).then_some(text))
    }

    /// Whether the number at `at` counts the noun after it.
    fn counts_something(&self, at: usize) -> bool {
        self.tokens.is_plural(at + 1) && !self.tokens.is_verdict(at + 1)
    }

    /// Whether that noun is one that reports count, and so no verb.
    fn counts_units(&self, at: usize) -> bool {
        let is_noun = self.tokens.noun(at + 1).is_some() && !self.tokens.is(at + 1, &["results"]);
        is_noun && self.counts_something(at)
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
        if (capital || hashed) && at < tokens.len() {
            let glued = (at + 1..at + 12).take_while(|&next| tokens.touches(next)).count();
            let id = |end| &tokens.text[tokens.range(at..end)];
            if let Some(end) = (at + 1..=at + 1 + glued).rfind(|end| self.names.is_report(id(*end)))
            {
                return report(id(end), true, end);
            }
        }
        let number = self.digits(at).filter(|_| at == start || !tokens.opens_citation(at))?;
        let padded = number.len() > 1 && number.starts_with('0');
        let (id, counts) = (self.names.numbered_report(number), self.counts_something(at));
        let meant = ((worded || in_list) && (padded || (hashed && (capital || in_list))))
            || (capital && (!counts || (id.is_some() && !self.counts_units(at))));
        let is_tally = counts || tokens.is_verdict_of_count(at + 1);
        let listed = in_list && self.names.is_report(number) && !is_tally;
        match id {
            Some(id) if meant || listed => report(id, true, at + 1),
            Some(id) if id == number && (padded || hashed) => report(id, true, at + 1),
            None if meant => report(number, false, at + 1),
            _ => (hashed && tokens.len() > 2).then_some((Kind::Opaque, at + 1)),
        }
    }

    /// A year on its own, or a day that may be a count instead, and the token after it.
    fn dated(&self, at: usize) -> Option<(Kind, usize)> {
        let (tokens, back) = (self.tokens, |count: usize| at.wrapping_sub(count));
        if let Some(Kind::Date(date)) = tokens.kind(at) {
            let is_day = tokens.opens_citation(at) || tokens.is(back(1), &["on", "the", "of"]);
            let counts =
                tokens.is_verdict(at + 1) || (tokens.follows(at, "by") && tokens.is_plural(at + 1));
            let day = date.last_day().filter(|_| counts && !is_day)?;
            let count = tokens.text[day.clone()].parse().ok()?;
            return Some((Numeral::new(Ok(count), day).into(), at + 1));
        }
        let is_year = |at| matches!(self.digits(at).map(str::parse), Some(Ok(1950..2040)));
        let introduced = |at: usize| {
            let before = at.wrapping_sub(1 + usize::from(tokens.follows(at, "-")));
            let is_odds =
                tokens.is(before, &["in"]) && tokens.number(before.wrapping_sub(1)).is_some();
            // These stand before amounts too, so the year must be a likely one.
            let is_likely = tokens.text_of(at).starts_with("202")
                && tokens.is(before, &["by", "before", "after", "from"]);
            let is_cited = tokens.follows(at, "al . ,");
            (tokens.has(before, Word::BeforeYear) && !is_odds) || is_cited || is_likely
        };
        let listed =
            || tokens.is_after(at, Word::Joiner) && is_year(back(2)) && introduced(back(2));
        if !is_year(at) || !(introduced(at) || listed()) || self.counts_something(at) {
            return None;
        }
        // "In 1990 of them" counts something.
        let of_some = tokens.has(at + 2, Word::Owner) || tokens.is(at + 2, &["them"]);
        if tokens.is(at + 1, &["of"]) && (of_some || tokens.number(at + 2).is_some()) {
            return None;
        }
        Some((Kind::Date(Box::new(Date::year_alone(tokens.list[at].range.clone()))), at + 1))
    }

    /// "3:10" where nothing says that it is a time of day, and the token after it.
    fn ratio(&self, at: usize) -> Option<(Kind, usize)> {
        let (tokens, range) = (self.tokens, self.tokens.list[at].range.clone());
        let (first, second) = tokens.text_of(at).split_once(':')?;
        let is_number = |part: &str| !part.starts_with('0') && part.parse::<u8>().is_ok();
        let before = at.wrapping_sub(1 + usize::from(tokens.follows(at, ",")));
        let is_time = tokens.is_after(at, Word::BeforeTime)
            || tokens.has(at + 1, Word::AfterTime)
            || matches!(tokens.kind(before), Some(Kind::Date(_)));
        if self.is_code(at) || is_time || !is_number(first) || !is_number(second) {
            return None;
        }
        let why = "write a share as “3 of 10”, and a time of day after “at”";
        Some((Numeral::new(Err(why), range).into(), at + 1))
    }

    fn is_code(&self, at: usize) -> bool {
        covers(&self.block.code, self.tokens.list[at].range.start)
    }

    /// The "5.5" of "Heron 5 and 5.5", and the token after it.
    fn next_model(&self, at: usize) -> Option<(Kind, usize)> {
        let tokens = self.tokens;
        let is_whole = tokens.number(at)?.is_count();
        let model = tokens.phrase_before(at, Word::Joiner)?.checked_sub(1)?;
        let counts = self.counts_something(at) || tokens.is_verdict_of_count(at + 1);
        if !matches!(tokens.kind(model), Some(Kind::Name(Some(Said::Model(_)))))
            || tokens.opens_citation(at)
            || (is_whole && (counts || tokens.is(at + 1, &["of"]) || tokens.follows(at, ",")))
        {
            return None;
        }
        let family = tokens.text_of(model).split(|c: char| c.is_ascii_digit()).next()?;
        let said = self.names.exactly(&format!("{family}{}", tokens.text_of(at)))?;
        Some((Kind::Name(said), at + 1))
    }

    /// The number of "5-shot", "pass@1" or "95% interval", and the token after it.
    fn setting(&self, at: usize) -> Option<(Kind, usize)> {
        let tokens = self.tokens;
        let is_shots = tokens.starts(at + 1, "- shot").is_some();
        let is_setting = is_shots || (tokens.follows(at, "@") && tokens.touches(at));
        let is_level = tokens.text_of(at) == "95%" && tokens.has(at + 1, Word::Interval);
        ((is_level || (is_setting && self.digits(at).is_some())) && !tokens.opens_citation(at))
            .then_some((Kind::Opaque, at + 1))
    }

    /// The "2." that starts a line or the "3.2" that starts a heading, and the token after it.
    fn section(&self, at: usize) -> Option<(Kind, usize)> {
        let tokens = self.tokens;
        if at > 0 || tokens.number(0).is_none() || tokens.opens_citation(0) {
            return None;
        }
        let is_short = self.digits(0).is_some_and(|digits| digits.len() < 3);
        if is_short && tokens.is(1, &[".", ")"]) && tokens.touches(1) && tokens.len() > 2 {
            return Some((Kind::Opaque, 2));
        }
        let is_short = |part: &str| part.len() < 3 && part.parse::<u8>().is_ok_and(|n| n > 0);
        let has_point = tokens.text_of(0).contains('.');
        let title = 1 + usize::from(tokens.is(1, &["."]));
        let counts = tokens.is_verdict_of_count(title) || self.counts_something(0);
        let is_number = matches!(self.block.role, Role::Heading(_))
            && tokens.text_of(0).split('.').all(is_short)
            && tokens.text_of(title).starts_with(char::is_uppercase)
            && Unit::named(tokens.text_of(title)).is_none()
            && (has_point || !counts);
        is_number.then_some((Kind::Opaque, title))
    }

    /// Whether the `numbers` after the noun at `start` count something rather than name it.
    fn is_quantity(&self, start: usize, numbers: RangeInclusive<usize>, is_version: bool) -> bool {
        let (tokens, first, next) = (self.tokens, *numbers.start(), numbers.end() + 1);
        let before = start.wrapping_sub(1);
        let lower_case = tokens.text_of(start).starts_with(char::is_lowercase);
        let is_subject = start == 0
            || tokens.has(before, Word::BeforeSubject)
            || matches!(tokens.kind(before), Some(Kind::Mark(_)));
        let has_actor = tokens.has(before, Word::BeforeVerb) || tokens.is_plural(before);
        let verb = tokens.is(start, &["run"]) && (has_actor || tokens.follows(start, "re -"));
        // "Run 2 differs" has a verb after it, and "to run 2 prompts" a noun.
        let counts = self.counts_units(next - 1)
            || (!is_subject && lower_case && self.counts_something(next - 1));
        let is_amount =
            tokens.is(next, &["times", "more"]) || tokens.starts(next, "of them").is_some();
        let counted = (verb && tokens.word(next).is_some()) || counts || is_amount;
        // "The version 1.2 notes" names one, but not "in this run 3 improved" or "the old version 0.82".
        let whole = tokens.number(first).is_some_and(Numeral::is_count);
        let score = tokens.text_of(first).starts_with("0.") && !tokens.follows(start, "the");
        let determined =
            tokens.is_determined(start) && (score || (whole && tokens.noun(next).is_none()));
        let tallied = whole && !is_subject && tokens.is_verdict_of_count(next);
        (lower_case && first + 1 == next && (determined || tallied)) || (counted && !is_version)
    }

    /// "run 2", "runs 1 to 3", "version 1.2" or "section 3.2", and the token after it.
    fn numbered(&self, start: usize) -> Option<(Kind, usize)> {
        let (tokens, word) = (self.tokens, self.tokens.text_of(start));
        let known = tokens.has(start, Word::Numbered)
            || (tokens.has(start, Word::NumberedIfCapital) && word.starts_with(char::is_uppercase))
            // No phrase is looked for after the hyphen of "re-run" or "per-run".
            || (tokens.is(start, &["run", "runs", "version"]) && tokens.joins(start.wrapping_sub(1)));
        if !known {
            return None;
        }
        let hyphenated = tokens.is_glued(start + 1, &["-"]);
        let has_mark = ["fig .", "run #"].iter().any(|it| tokens.starts(start, it).is_some());
        let first = start + 1 + usize::from(hyphenated || has_mark);
        let numeral = tokens
            .number(first)
            .filter(|numeral| numeral.style == Style::Digits && !tokens.opens_citation(first))?;
        let noun = word.trim_end_matches('s').to_lowercase();
        let is_version = matches!(&*noun, "version" | "schema");
        let may_have_point = is_version || matches!(&*noun, "section" | "§");
        let plain = tokens.text_of(first).bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        if !plain || !(numeral.is_count() || may_have_point) || self.is_code(first) {
            return None;
        }
        let last = if word.ends_with('s') { self.last_of_list(first) } else { first };
        let is_section = may_have_point && !is_version && !numeral.is_count();
        let quantity = !is_section && self.is_quantity(start, first..=last, is_version);
        if !hyphenated && (quantity || (word.ends_with('s') && last == first)) {
            return None;
        }
        let kind = match &*noun {
            "version" if last == first => Kind::Version(tokens.text_of(first).to_owned()),
            "run" => Kind::Runs(self.runs(first, last)),
            "expectation" if last == first => {
                let check = format!("expectation {}", tokens.text_of(first));
                Kind::Name(Some(Said::Case(Some(check.into()))))
            }
            _ => Kind::Opaque,
        };
        Some((kind, last + 1))
    }

    /// The last number of "1, 2 and 3".
    fn last_of_list(&self, first: usize) -> usize {
        let (tokens, mut last) = (self.tokens, first);
        while tokens.has(last + 1, Word::Joiner) {
            let joiners = 1 + usize::from(tokens.starts(last + 1, ", and").is_some());
            if tokens.number(last + joiners + 1).is_none_or(|next| next.style != Style::Digits) {
                break;
            }
            last += joiners + 1;
            if !tokens.follows(last, ",") {
                break;
            }
        }
        last
    }

    /// The runs that "1 and 3" or "1 to 3" names.
    fn runs(&self, first: usize, last: usize) -> Vec<u32> {
        const MOST: u32 = 32;
        let numbers = (first..=last).filter_map(|at| self.tokens.text_of(at).parse().ok());
        match numbers.take(MOST as usize).collect::<Vec<u32>>()[..] {
            [from, to] if self.tokens.is(first + 1, &["to", "through", "-", "–"]) => {
                (from..=to.min(from.saturating_add(MOST))).collect()
            }
            ref listed => listed.to_vec(),
        }
    }
}
