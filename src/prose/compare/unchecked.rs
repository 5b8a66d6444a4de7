//! The claims that nothing has accounted for, and references to reports that do not exist.

use super::claim::{is_claim, is_verdict, likely, unknown_claim, unused_name};
use super::pass::{Pass, Use, Work};
use super::propose::NAMED;
use crate::diagnostic::{Code, Diagnostic, Hint};
use crate::fact::Fact;
use crate::prose::extract::Format;
use crate::prose::grammar::Reading;
use crate::prose::scan::class::*;
use crate::prose::scan::{Kind, Numeral, Spot};
use crate::term::Word;
use crate::text::cut_short;

const NOT_OURS: &str =
    "for someone else's report, link to it or write [Report N](fig:none \"whose it is\")";

fn how_to_cite(written: &str, key: &str, format: Format) -> String {
    match format {
        Format::Markdown => format!(
            "cite it as [{written}](fig:{key}), link its source, or give a reason: [{written}](fig:none \"why\")"
        ),
        Format::Html => format!(
            "cite it as <span data-fig=\"{key}\">{written}</span>, link its source, or use data-fig=\"none\" with a title"
        ),
        Format::Plain => {
            "plain text has no citations: name the report, whose figure it is and what it measures"
                .to_owned()
        }
    }
}

impl<'a> Pass<'a> {
    pub(super) fn unchecked(&mut self, work: &Work<'_, 'a>) {
        let (passage, mut attributed) = (work.passage, None);
        let mut told = foldhash::HashSet::default();
        for (at, token) in passage.tokens.list.iter().enumerate() {
            // The 1,000 of "per 1,000 calls" is part of a phrase.
            let is_phrase = |it: Spot| it.amount.is_none() && !it.words.is_empty();
            let is_figure =
                |it: &Numeral| it.is_figure() && !work.is_label && !is_phrase(passage.term_at(at));
            match (&token.kind, work.uses[at]) {
                (Kind::Report { id, known: false }, Use::Free) if !self.is_exempt(passage, at) => {
                    let message = format!("there is no report {id}");
                    let error = self.error(Code::UnknownReport, passage, at..at + 1, message);
                    self.report(error.help(NOT_OURS));
                }
                (Kind::Number(numeral), used) if used != Use::Taken && is_figure(numeral) => {
                    told.insert(passage.term_at(at).clause.start);
                    match used {
                        Use::Sourced(link) if attributed.replace(link) == Some(link) => {}
                        Use::Sourced(link) => {
                            self.attribute(passage, &passage.block.links[link], None)
                        }
                        _ if self.is_exempt(passage, at) => self.findings.counts.attributed += 1,
                        _ => self.unchecked_number(work, at, numeral),
                    }
                }
                _ => {}
            }
        }
        let terms = passage.all().filter(|_| !work.is_header);
        // A verdict is the weightier, so it is looked for first.
        for own in terms.clone().filter(|it| it.letter == VERDICT).chain(terms) {
            let reading = work.unread.get(&own.at);
            let is_left = match work.uses[own.tokens.start] {
                Use::Sourced(_) => false,
                _ if self.is_exempt(passage, own.tokens.start) => false,
                used => reading.is_some() || (used == Use::Free && !work.taken[own.at]),
            };
            if is_left && is_claim(work, own, reading) && told.insert(own.clause.start) {
                self.unread(work, own, reading);
            }
        }
        if told.is_empty() {
            let left = unknown_claim(work).or_else(|| unused_name(work, &self.findings.figures));
            left.into_iter().for_each(|it| self.unread(work, it, None));
        }
    }

    /// Reports a header that ranks or judges, over cells with no figure.
    pub(super) fn header_claim(&mut self, work: &Work<'_, 'a>) {
        let claims = |it: &Spot| {
            matches!(it.letter, VERDICT | SUPERLATIVE | COMPARATIVE)
                || it.has_any(&[Word::Level, Word::Rank])
        };
        let own = work.passage.all().find(|it| it.link.is_none() && claims(it));
        own.into_iter().for_each(|it| self.unread(work, it, None));
    }

    /// Notes why a reading is unread, and gives what it most likely means.
    fn explain(&mut self, error: &mut Diagnostic, reading: Option<&Reading<'a>>) -> Vec<String> {
        if let Some(doubt) = reading.and_then(|it| it.doubt.as_ref()) {
            error.hints.push(Hint::Note(format!("it is not read, since {}", doubt.why)));
        }
        let meanings = reading.into_iter().flat_map(|it| &it.meanings).map(ToString::to_string);
        let meanings = Vec::from_iter(meanings.filter(|it| it.len() < 1000));
        for key in &meanings {
            if let Ok(Fact { value, .. }) = self.fact(key).map(|it| it.fact) {
                error.hints.push(Hint::Note(format!("it may mean {key}, which is {value}")));
            }
        }
        meanings
    }

    fn unread(&mut self, work: &Work<'_, 'a>, term: Spot, reading: Option<&Reading<'a>>) {
        let (passage, written) = (work.passage, cut_short(term.text(), 40));
        if self.is_exempt(passage, term.tokens.start) {
            return;
        }
        let is_verdict = is_verdict(work, term, reading);
        let message = format!("nothing checks “{written}”");
        let mut error = self.error(Code::UncheckedFigure, passage, term.tokens.clone(), message);
        let meanings = self.explain(&mut error, reading);
        let key = meanings.first().map_or(likely(term), String::as_str);
        let error = error.help(how_to_cite(&written, key, self.format_of(passage)));
        let error = self.offer(error, work, term.tokens.start, reading, meanings);
        if is_verdict {
            return self.report_unchecked(error);
        }
        self.findings.counts.unread += 1;
        let message = format!("“{written}” may make a claim, and nothing checks it");
        self.report_as(false, Diagnostic { code: Code::UnreadClaim, message, ..error });
    }

    fn unchecked_number(&mut self, work: &Work<'_, 'a>, at: usize, numeral: &Numeral) {
        let (passage, term) = (work.passage, work.passage.term_at(at));
        let written: String = passage.tokens.text_of(at).chars().take(40).collect();
        let message = format!("nothing checks “{written}”");
        let mut error = self.error(Code::UncheckedFigure, passage, at..at + 1, message);
        let reading = work.unread.get(&term.at);
        let mut keys = self.explain(&mut error, reading);
        if let Err(why) = numeral.magnitude {
            error = error.note(why);
        } else if keys.is_empty() && !cfg!(fuzzing) {
            keys = self.candidates(work, at, reading.map_or(&[], |it| &it.candidates));
            error = match keys.len() {
                0 => error,
                1..=NAMED => error.note(format!("it could be {}", keys.join(" or "))),
                _ => error.note(format!("it could be {}, or another", keys[..NAMED].join(", "))),
            };
        }
        let help = how_to_cite(&written, "KEY", self.format_of(passage));
        let error = self.offer(error.help(help), work, at, reading, keys);
        self.report_unchecked(error);
    }
}
