//! The claims that nothing has accounted for, and references to reports that do not exist.

use foldhash::{HashMap, HashSet};

use super::claim::{is_claim, is_verdict, likely, unknown_claim, unused_name};
use super::pass::Pass;
use super::propose::NAMED;
use crate::diagnostic::{Code, Diagnostic};
use crate::prose::extract::Format;
use crate::prose::grammar::Reading;
use crate::prose::scan::cue::*;
use crate::prose::scan::{Cursor, Kind, Passage, Spot, Use};
use crate::text::cut_short;

const NOT_OURS: &str =
    "for someone else's report, link to it or write [Report N](fig:none \"whose it is\")";

fn how_to_cite(written: &str, key: &str, format: Format) -> String {
    const PLAIN: &str =
        "plain text has no citations: name the report, whose figure it is and what it measures";
    let cited = |key| format.around(key, "why").map(|it| it.join(written));
    cited(Some(key)).zip(cited(None)).map_or(PLAIN.to_owned(), |(cited, attributed)| {
        format!("cite it as {cited}, link its source, or give a reason: {attributed}")
    })
}

impl Pass<'_> {
    /// `unread` has each reading that could not be judged, by the place of its term.
    pub(super) fn unchecked(&mut self, passage: &Passage, unread: &HashMap<usize, Reading>) {
        let (mut told, mut attributed) = (HashSet::default(), None);
        for token @ Cursor { at, .. } in passage.tokens.all() {
            match (token.kind(), token.used()) {
                (Some(Kind::Report(id, false)), Use::Free) if !self.is_exempt(passage, at) => {
                    let message = format!("there is no report {id}");
                    let error = self.error(Code::UnknownReport, passage.span(at..at + 1), message);
                    self.report(error.help(NOT_OURS));
                }
                (Some(Kind::Number(numeral)), used)
                    if used != Use::Checked && numeral.is_figure() =>
                {
                    let term = passage.term_at(at);
                    // The 1,000 of "per 1,000 calls" is part of a phrase.
                    if passage.setting.is_label || (term.amount.is_none() && !term.words.is_empty())
                    {
                        continue;
                    }
                    told.insert(term.clause.start);
                    match used {
                        Use::Sourced(link) if attributed.replace(link) == Some(link) => {}
                        Use::Sourced(link) => {
                            self.attribute(passage, &passage.block.links[link], None)
                        }
                        _ => self.unread(term, Some(token), unread.get(&term.at)),
                    }
                }
                _ => {}
            }
        }
        let terms = passage.all().each(!passage.setting.is_header);
        // A verdict is the weightier, so it is looked for first.
        for own in terms.clone().each(VERDICT).chain(terms) {
            let reading = unread.get(&own.at);
            let is_left = match own.token().used() {
                Use::Sourced(_) => false,
                used => reading.is_some() || (used == Use::Free && !own.is(TAKEN)),
            };
            if is_left
                && is_claim(own, reading)
                && !self.is_exempt(passage, own.tokens.start)
                && told.insert(own.clause.start)
            {
                self.unread(own, None, reading);
            }
        }
        if told.is_empty() {
            let left =
                unknown_claim(passage).or_else(|| unused_name(passage, &self.findings.figures));
            left.into_iter().for_each(|it| self.unread(it, None, None));
        }
    }

    /// Reports a number, or a term that may make a claim, with why it is not read and what it may mean.
    pub(super) fn unread(&mut self, term: Spot, number: Option<Cursor>, reading: Option<&Reading>) {
        let (passage, tokens) =
            (term.passage, number.map_or(term.tokens.clone(), |it| it.at..it.at + 1));
        if self.is_exempt(passage, tokens.start) {
            self.findings.counts.attributed += usize::from(number.is_some());
            return;
        }
        let written = cut_short(passage.tokens.words(tokens.clone()), 40);
        let message = format!("nothing checks “{written}”");
        let mut error = self.error(Code::UncheckedFigure, passage.span(tokens), message);
        if let Some(doubt) = reading.and_then(|it| it.doubt.as_ref()) {
            error = error.note(format!("it is not read, since {}", doubt.why));
        }
        let meanings = reading.into_iter().flat_map(|it| &it.meanings).map(ToString::to_string);
        let mut keys = Vec::from_iter(meanings.filter(|it| it.len() < 1000));
        for (key, fact) in keys.iter().filter_map(|key| Some((key, self.catalog.fact(key)?))) {
            error = error.note(format!("it may mean {key}, which is {}", fact.value));
        }
        if let Some(Err(why)) = number.and_then(Cursor::number).map(|it| it.magnitude) {
            error = error.note(why);
        } else if let (Some(number), [], false) = (number, &keys[..], cfg!(fuzzing)) {
            keys = self.candidates(term, number, reading.map_or(&[], |it| &it.candidates));
            error = match keys.len() {
                0 => error,
                1..=NAMED => error.note(format!("it could be {}", keys.join(" or "))),
                _ => error.note(format!("it could be {}, or another", keys[..NAMED].join(", "))),
            };
        }
        let key = number.map_or(keys.first().map_or(likely(term), String::as_str), |_| "KEY");
        let error = error.help(how_to_cite(&written, key, self.format_of(passage)));
        let error = self.offer(error, term, number.unwrap_or(term.token()), reading, keys);
        if number.is_some() || is_verdict(term, reading) {
            return self.report_unchecked(error);
        }
        self.findings.counts.unread += 1;
        let message = format!("“{written}” may make a claim, and nothing checks it");
        self.report_as(false, Diagnostic { code: Code::UnreadClaim, message, ..error });
    }
}
