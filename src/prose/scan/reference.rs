//! Numbers that name something, which only the words around them can show: reports, runs,
//! versions, years and headings.

use super::date::Date;
use super::names::Names;
use super::tokens::{Token, Tokens};
use super::{Cursor, Kind, Numeral, Said, Style, Unit};
use crate::prose::extract::{Block, Role, covers};
use crate::term::Word;

/// What some tokens are together, and the token after them.
type Joined<'t> = Option<(Kind, Cursor<'t>)>;

/// Replaces each reference with one token.
pub(super) fn mark(tokens: &mut Tokens, names: &Names, block: &Block) {
    let (mut references, mut at, mut in_list) = (Vec::new(), tokens.at(0), false);
    while let Some(own) = at.kind() {
        let single = || {
            let kind = day(at).or_else(|| year(at)).or_else(|| ratio(at, block));
            Some((kind.or_else(|| next_model(at, names)).or_else(|| setting(at))?, at + 1))
        };
        let found = report(at, in_list, names).or_else(single);
        let found = found.or_else(|| section(at, block)).or_else(|| numbered(at, block));
        in_list = match found.as_ref().map_or(own, |(kind, _)| kind) {
            Kind::Report(..) => in_list || at.is(["report", "reports"]),
            _ => in_list && at.is(Word::Joiner),
        };
        let end = found.as_ref().map_or(at + 1, |(_, end)| *end);
        let token = |kind| Token::new(kind, tokens.range(at.at..end.at), at.opens_citation());
        references.extend(found.map(|(kind, _)| (at.at, token(kind))));
        at = end;
    }
    references.into_iter().for_each(|(at, token)| tokens.list[at] = token);
    tokens.list.dedup_by(|next, kept| next.range.end <= kept.range.end);
}

fn digits(at: Cursor<'_>) -> Option<&str> {
    at.number().map(|_| at.text()).filter(|text| text.bytes().all(|it| it.is_ascii_digit()))
}

/// Whether a number counts the noun after it.
fn counts(at: Cursor) -> bool {
    (at + 1).is_plural() && !(at + 1).is_verdict()
}

/// Whether that noun is one that reports count, and so no verb.
fn counts_units(at: Cursor) -> bool {
    (at + 1).is(Word::NOUNS) && !(at + 1).is("results") && counts(at)
}

fn is_tally(at: Cursor) -> bool {
    counts(at) || (at + 1).is_verdict_of_count()
}

/// "Report #N", "#N" or a bare id with zeros in front.
fn report<'t>(start: Cursor<'t>, in_list: bool, names: &Names) -> Joined<'t> {
    let hash = start.skip(["report", "reports"]);
    let (worded, hashed) = (hash > start, hash.is("#") && (hash + 1).touches());
    let (at, capital) = (hash + usize::from(hashed), worded && start.is_capital());
    let report = |id: &str, known, end| Some((Kind::Report(id.to_owned(), known), end));

    // An id such as `q3-audit` is several tokens.
    if (capital || hashed) && at.kind().is_some() {
        let glued = (1..12).take_while(|count| (at + *count).touches()).count();
        let id = |length| at.tokens.words(at.at..at.at + length);
        if let Some(length) = (1..=1 + glued).rfind(|it| names.is_report(id(*it))) {
            return report(id(length), true, at + length);
        }
    }
    if at > start && at.opens_citation() {
        return None;
    }
    let number = digits(at)?;
    let (id, padded) = (names.numbered_report(number), number.len() > 1 && number.starts_with('0'));
    let meant = ((worded || in_list) && (padded || (hashed && (capital || in_list))))
        || (capital && (!counts(at) || (id.is_some() && !counts_units(at))));
    let listed = in_list && names.is_report(number) && !is_tally(at);
    match id {
        Some(id) if meant || listed || (id == number && (padded || hashed)) => {
            report(id, true, at + 1)
        }
        None if meant => report(number, false, at + 1),
        _ => (hashed && at.tokens.list.len() > 2).then_some((Kind::Opaque, at + 1)),
    }
}

/// The day of a date, if it may be a count instead: "by July 7 improved".
fn day(at: Cursor) -> Option<Kind> {
    let day = at.date()?.last_day()?;
    let is_day = at.opens_citation() || at.follows(["on", "the", "of"]);
    let counts = (at + 1).is_verdict() || (at.follows("by") && (at + 1).is_plural());
    let count = at.tokens.text[day.clone()].parse().ok()?;
    (counts && !is_day).then(|| Kind::Number(Numeral::new(Ok(count), day).into()))
}

/// A year on its own.
fn year(at: Cursor) -> Option<Kind> {
    let is_year = |at| matches!(digits(at).map(str::parse), Some(Ok(1950..2040)));
    let is_introduced = |at: Cursor| {
        let word = at.before("-");
        let is_odds = word.is("in") && (word - 1).number().is_some();
        // These stand before amounts too, so the year must be a likely one.
        let is_likely = at.text().starts_with("202") && word.is(["by", "before", "after", "from"]);
        (word.is(Word::BeforeYear) && !is_odds) || at.follows("al . ,") || is_likely
    };
    let is_listed = || at.follows(Word::Joiner) && is_year(at - 2) && is_introduced(at - 2);
    // "In 1990 of them" counts something.
    let is_of_some = |whole: Cursor| whole.is(Word::Owner | "them") || whole.number().is_some();
    let is_count = || counts(at) || (at + 1).past("of").is_some_and(is_of_some);
    (is_year(at) && (is_introduced(at) || is_listed()) && !is_count())
        .then(|| Kind::Date(Box::new(Date::year_alone(at.range()))))
}

/// "3:10" where nothing says that it is a time of day.
fn ratio(at: Cursor, block: &Block) -> Option<Kind> {
    const WHY: &str = "write a share as “3 of 10”, and a time of day after “at”";
    let (first, second) = at.text().split_once(':')?;
    let is_number = |part: &str| !part.starts_with('0') && part.parse::<u8>().is_ok();
    let is_time = at.follows(Word::BeforeTime)
        || (at + 1).is(Word::AfterTime)
        || at.before(",").date().is_some();
    (is_number(first) && is_number(second) && !is_time && !covers(&block.code, at.range().start))
        .then(|| Kind::Number(Numeral::new(Err(WHY), at.range()).into()))
}

/// The "5.5" of "Heron 5 and 5.5".
fn next_model(at: Cursor, names: &Names) -> Option<Kind> {
    let is_count =
        at.number()?.is_count() && (is_tally(at) || (at + 1).is("of") || at.follows(","));
    let model = at.before(Word::Joiner);
    let is_model = matches!(model.kind(), Some(Kind::Name(Some(Said::Model(_)))));
    if !is_model || !at.follows(Word::Joiner) || at.opens_citation() || is_count {
        return None;
    }
    let family = model.text().split(|c: char| c.is_ascii_digit()).next()?;
    names.exactly(&format!("{family}{}", at.text())).map(Kind::Name)
}

/// The number of "5-shot", "pass@1" or "95% interval".
fn setting(at: Cursor) -> Option<Kind> {
    let is_setting = || (at + 1).is("- shot") || (at.follows("@") && at.touches());
    let is_level = at.text() == "95%" && (at + 1).is(Word::Interval);
    ((is_level || (digits(at).is_some() && is_setting())) && !at.opens_citation())
        .then_some(Kind::Opaque)
}

/// The "2." that starts a line or the "3.2" that starts a heading.
fn section<'t>(at: Cursor<'t>, block: &Block) -> Joined<'t> {
    if at.at > 0 || at.number().is_none() || at.opens_citation() {
        return None;
    }
    let is_item = digits(at).is_some_and(|it| it.len() < 3) && (at + 1).is([".", ")"]);
    if is_item && (at + 1).touches() && (at + 2).kind().is_some() {
        return Some((Kind::Opaque, at + 2));
    }
    let is_short = |part: &str| part.len() < 3 && part.parse::<u8>().is_ok_and(|n| n > 0);
    let title = (at + 1).skip(".");
    let is_number = matches!(block.role, Role::Heading(_))
        && at.text().split('.').all(is_short)
        && title.text().starts_with(char::is_uppercase)
        && Unit::named(title.text()).is_none()
        && (at.text().contains('.') || !(title.is_verdict_of_count() || counts(at)));
    is_number.then_some((Kind::Opaque, title))
}

/// Whether the numbers after a noun, from `first` to `last`, count something rather than name it.
fn is_quantity(noun: Cursor, first: Cursor, last: Cursor, is_version: bool) -> bool {
    let (before, next, is_lower) =
        (noun - 1, last + 1, noun.text().starts_with(char::is_lowercase));
    let is_subject = before.is(Word::BeforeSubject) || before.is_break();
    let has_actor = before.is(Word::BeforeVerb) || before.is_plural() || noun.follows("re -");
    // "Run 2 differs" has a verb after it, and "to run 2 prompts" a noun.
    let is_counted = (noun.is("run") && has_actor && next.is_word())
        || counts_units(last)
        || (!is_subject && is_lower && counts(last))
        || next.is(["times", "more", "of them"]);
    // "The version 1.2 notes" names one, but not "in this run 3 improved" or "the old version 0.82".
    let is_whole = first.number().is_some_and(Numeral::is_count);
    let is_score = first.text().starts_with("0.") && !noun.follows("the");
    let is_determined = noun.is_determined() && (is_score || (is_whole && !next.is(Word::NOUNS)));
    let is_tallied = is_whole && !is_subject && next.is_verdict_of_count();
    (is_lower && first == last && (is_determined || is_tallied)) || (is_counted && !is_version)
}

/// "run 2", "runs 1 to 3", "version 1.2" or "section 3.2".
fn numbered<'t>(noun: Cursor<'t>, block: &Block) -> Joined<'t> {
    let is_hyphenated = (noun + 1).is_glued("-");
    let first = noun.past(["fig .", "run #"]).unwrap_or(noun + 1 + usize::from(is_hyphenated));
    let numeral =
        first.number().filter(|it| it.style == Style::Digits && !first.opens_citation())?;
    let is_known = noun.is(Word::Numbered)
        || (noun.is(Word::NumberedIfCapital) && noun.is_capital())
        // No phrase is looked for after the hyphen of "re-run" or "per-run".
        || (noun.is(["run", "runs", "version"]) && (noun - 1).joins());
    let is_version = noun.is(["version", "versions", "schema", "schemas"]);
    let is_section = noun.is(["section", "sections", "§"]) && !numeral.is_count();
    let is_plain = first.text().bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && (numeral.is_count() || is_version || is_section)
        && !covers(&block.code, first.range().start);
    if !is_known || !is_plain {
        return None;
    }
    let is_plural = noun.text().ends_with('s');
    let last = if is_plural { last_of_list(first) } else { first };
    let is_quantity = !is_section && is_quantity(noun, first, last, is_version);
    let is_one = first == last;
    if !is_hyphenated && (is_quantity || (is_plural && is_one)) {
        return None;
    }
    let kind = if noun.is(["run", "runs"]) {
        Kind::Runs(runs(first, last))
    } else if is_one && noun.is("version") {
        Kind::Version(first.text().to_owned())
    } else if is_one && noun.is("expectation") {
        Kind::Name(Some(Said::Case(Some(format!("expectation {}", first.text()).into()))))
    } else {
        Kind::Opaque
    };
    Some((kind, last + 1))
}

/// The last number of "1, 2 and 3".
fn last_of_list(mut last: Cursor) -> Cursor {
    while (last + 1).is(Word::Joiner)
        && let next = (last + 1).past(", and").unwrap_or(last + 2)
        && next.number().is_some_and(|it| it.style == Style::Digits)
    {
        last = next;
        if !last.follows(",") {
            break;
        }
    }
    last
}

/// The runs that "1 and 3" or "1 to 3" names.
fn runs(first: Cursor, last: Cursor) -> Vec<u32> {
    const MOST: u32 = 32;
    let numbers = first.tokens.each(first.at..last.at + 1).filter_map(|it| it.text().parse().ok());
    match numbers.take(MOST as usize).collect::<Vec<u32>>()[..] {
        [from, to] if (first + 1).is(["to", "through", "-", "–"]) => {
            (from..=to.min(from.saturating_add(MOST))).collect()
        }
        ref listed => listed.to_vec(),
    }
}
