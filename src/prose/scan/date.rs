//! Dates and times of day, which are not figures unless they are cited.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::{Datelike, Month, NaiveDate};
use regex::Regex;

use super::boundary::ends_at;

/// The parts of a date that were written, each with its place in the block's text.
#[derive(Debug, Clone, PartialEq)]
pub struct Date {
    year: Option<Range<usize>>,
    month: Option<Range<usize>>,
    day: Option<Range<usize>>,
}

const MONTH: &str = "(?<m>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)";
const DAY: &str = "(?<d>(?:[12][0-9]|3[01]|0?[1-9])(?:st|nd|rd|th)?)";
const YEAR: &str = "(?<y>(?:19|20)[0-9]{2})";
const TIME: &str = "(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]+)?)?(?:Z|[ap]m|[+-][0-9]{2}:[0-9]{2})?";

/// Longest first. The last two give no part that can be checked.
static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let forms = [
        format!("{YEAR}[-/](?<m>0[1-9]|1[0-2])[-/](?<d>0[1-9]|[12][0-9]|3[01])(?:T{TIME})?"),
        format!("{YEAR}-(?<m>0[1-9]|1[0-2])"),
        format!("{MONTH}[.]? {DAY}[–-][1-3]?[0-9](?:,? {YEAR})?"),
        format!("[1-3]?[0-9][–-]{DAY} {MONTH}(?:,? {YEAR})?"),
        format!("{MONTH}[.]? {DAY},? {YEAR}"),
        format!("{DAY} (?:of )?{MONTH}[.,]? {YEAR}"),
        format!("{MONTH}[.,]? {YEAR}"),
        format!("{MONTH}[.]? {DAY}"),
        format!("{DAY} (?:of )?{MONTH}"),
        "[0-3]?[0-9][/.][0-3]?[0-9][/.](?:19|20)[0-9]{2}".to_owned(),
        TIME.to_owned(),
    ];
    forms.iter().map(|form| Regex::new(&format!("^{form}")).expect("valid")).collect()
});

/// The date or time at `at`, where the text starts with `word` or with a digit, and its length.
/// There is no `Date` for a form with no part that can be checked.
pub(super) fn at(text: &str, at: usize, word: &str) -> Option<(Option<Date>, usize)> {
    let rest = &text[at..];
    let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let possible = match rest.len() - after_digits.len() {
        0 => month(word).is_some(),
        1 | 2 | 4 => true,
        _ => false,
    };
    let found = FORMS
        .iter()
        .filter(|form| possible && form.is_match(rest))
        .filter_map(|form| form.captures(rest))
        .find(|found| {
            // Only a shortened month has a full stop that does not end its sentence.
            let stops = found.name("m").is_some_and(|month| {
                let whole = month.len() > 4 || matches!(month.as_str(), "May" | "June" | "July");
                whole && found[0][month.end()..].starts_with('.')
            });
            ends_at(rest, found[0].len()) && !stops
        })?;
    let part = |name| found.name(name).map(|part| at + part.start()..at + part.end());
    let date = Date { year: part("y"), month: part("m"), day: part("d") };
    // "In June 3 improved" has no date in it.
    if date.year.is_none()
        && !word.is_empty()
        && [" in ", "In "].iter().any(|before| text[..at].ends_with(before))
    {
        return None;
    }
    Some((date.month.is_some().then_some(date), found[0].len()))
}

fn month(text: &str) -> Option<u32> {
    let named = || text.get(..3)?.parse::<Month>().ok().map(|month| month.number_from_month());
    text.parse().ok().or_else(named)
}

impl Date {
    pub fn year_alone(year: Range<usize>) -> Self {
        Self { year: Some(year), month: None, day: None }
    }

    /// The day, if it ends the date and so could as well be a count: "by July 7 improved".
    pub fn last_day(&self) -> Option<Range<usize>> {
        self.day.clone().filter(|day| {
            self.year.is_none() && self.month.as_ref().is_some_and(|month| month.end < day.start)
        })
    }

    /// What each part that is not `date`'s should say instead, in the same style.
    pub fn corrections(&self, text: &str, date: NaiveDate) -> Vec<(Range<usize>, String)> {
        let numeric =
            self.month.as_ref().is_some_and(|month| text[month.clone()].starts_with(['0', '1']));
        let padded = |n: u32, old: &str| {
            if numeric || old.starts_with('0') { format!("{n:02}") } else { n.to_string() }
        };
        let mut corrections = Vec::new();
        if let Some(year) =
            self.year.clone().filter(|year| text[year.clone()].parse() != Ok(date.year()))
        {
            corrections.push((year, date.year().to_string()));
        }
        if let Some(range) =
            self.month.clone().filter(|range| month(&text[range.clone()]) != Some(date.month()))
        {
            let old = &text[range.clone()];
            let name = u8::try_from(date.month())
                .ok()
                .and_then(|month| Month::try_from(month).ok())
                .map_or("", |month| month.name());
            let new = if numeric {
                padded(date.month(), old)
            } else {
                name[..if old.len() == 3 && old != "May" { 3 } else { name.len() }].to_owned()
            };
            corrections.push((range, new));
        }
        if let Some(range) = self.day.clone() {
            let old = &text[range.clone()];
            let digits = old.trim_end_matches(char::is_alphabetic);
            let ordinal = match date.day() {
                _ if digits == old => "",
                1 | 21 | 31 => "st",
                2 | 22 => "nd",
                3 | 23 => "rd",
                _ => "th",
            };
            if digits.parse() != Ok(date.day()) {
                corrections.push((range, padded(date.day(), old) + ordinal));
            }
        }
        corrections
    }
}
