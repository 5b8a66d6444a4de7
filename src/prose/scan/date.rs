//! Dates and times of day, which are not figures unless they are cited.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::{Datelike, Month, NaiveDate};
use regex::{Captures, Regex, RegexSet};

use super::split::ends_at;
use super::tokens::Kind;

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
fn forms() -> [String; 11] {
    [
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
    ]
    .map(|form| format!("^{form}"))
}

static FORMS: LazyLock<[Regex; 11]> =
    LazyLock::new(|| forms().map(|it| Regex::new(&it).expect("valid")));
/// Tells which of them match in one search, which for most numbers is none.
static ANY_FORM: LazyLock<RegexSet> = LazyLock::new(|| RegexSet::new(forms()).expect("valid"));

/// The date or time at `at`, where the text starts with `word` or with a digit, and its length.
/// A form with no part that can be checked is opaque.
pub(super) fn at(text: &str, at: usize, word: &str) -> Option<(Kind, usize)> {
    let (before, rest) = text.split_at(at);
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    if !matches!(digits, 1 | 2 | 4) && month(word).is_none() {
        return None;
    }
    let is_whole = |found: &Captures| {
        // Only a shortened month has a full stop that does not end its sentence.
        let stops = found.name("m").is_some_and(|month| {
            let whole = month.len() > 4 || matches!(month.as_str(), "May" | "June" | "July");
            whole && found[0][month.end()..].starts_with('.')
        });
        ends_at(rest, found[0].len()) && !stops
    };
    let forms = ANY_FORM.matches(rest).into_iter().map(|place| &FORMS[place]);
    let found = forms.filter_map(|form| form.captures(rest)).find(is_whole)?;
    let part = |name| found.name(name).map(|part| at + part.start()..at + part.end());
    let date = Date { year: part("y"), month: part("m"), day: part("d") };
    // "In June 3 improved" has no date in it.
    if date.year.is_none() && digits == 0 && (before.ends_with(" in ") || before.ends_with("In ")) {
        return None;
    }
    let kind = if date.month.is_some() { Kind::Date(date.into()) } else { Kind::Opaque };
    Some((kind, found[0].len()))
}

/// The number of a month, by its name.
fn month(name: &str) -> Option<u32> {
    Some(name.get(..3)?.parse::<Month>().ok()?.number_from_month())
}

impl Date {
    pub fn year_alone(year: Range<usize>) -> Self {
        Self { year: Some(year), month: None, day: None }
    }

    /// The day, if it ends the date and so could as well be a count: "by July 7 improved".
    pub fn last_day(&self) -> Option<Range<usize>> {
        let (month, day) = (self.month.as_ref()?, self.day.clone()?);
        (self.year.is_none() && month.end < day.start).then_some(day)
    }

    /// What each part that is not `date`'s should say instead, in the same style.
    pub fn corrections(&self, text: &str, date: NaiveDate) -> Vec<(Range<usize>, String)> {
        let is_numeric = self.month.clone().is_some_and(|it| text[it].starts_with(['0', '1']));
        let correct = |(part, right, format): (&Option<Range<usize>>, u32, &str)| {
            let (range, old) = (part.clone()?, &text[part.clone()?]);
            let digits = old.trim_end_matches(char::is_alphabetic);
            let format = match format {
                "%B" if is_numeric => "%m",
                "%B" if old.len() == 3 && old != "May" => "%b",
                "%-d" if is_numeric || old.starts_with('0') => "%d",
                _ => format,
            };
            let ordinal = match right {
                _ if digits == old || digits.is_empty() => "",
                1 | 21 | 31 => "st",
                2 | 22 => "nd",
                3 | 23 => "rd",
                _ => "th",
            };
            let is_wrong = digits.parse().ok().or(month(old)) != Some(right);
            is_wrong.then(|| (range, format!("{}{ordinal}", date.format(format))))
        };
        let year = (&self.year, date.year().unsigned_abs(), "%Y");
        let parts = [year, (&self.month, date.month(), "%B"), (&self.day, date.day(), "%-d")];
        parts.into_iter().filter_map(correct).collect()
    }
}
