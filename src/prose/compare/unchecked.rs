//! The claims that nothing has accounted for, and references to reports that do not exist.

use super::agree;
use super::claim::{is_claim, is_verdict, likely, unknown_claim};
use super::pass::{Pass, Use, Work};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{Fact, Part};
use crate::prose::extract::Format;
use crate::prose::grammar::Reading;
use crate::prose::resolve::{Fit, Form, Quantity, Reach, Rows};
use crate::prose::scan::class::*;
use crate::prose::scan::class::{COMPARATIVE, SUPERLATIVE};
use crate::prose::scan::{Claim, Facet, Kind, Numeral, Spot, numeral_at};
use crate::term::Word;
use crate::text::{cut_short, distinct};

const NOT_OURS: &str =
    "for someone else's report, link to it or write [Report N](fig:none \"whose it is\")";
/// How many candidates a diagnostic has, and how many of them its note names.
const CANDIDATES: usize = 8;
const NAMED: usize = 3;
/// The most facts that are searched for one number's value.
const MOST_SEARCHED: usize = 5_000;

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
            let is_figure = |numeral: &Numeral| {
                let term = passage.term_at(at);
                numeral.is_figure()
                    && (term.amount.is_some() || term.words.is_empty())
                    && !work.is_label
            };
            let is_exempt = || self.exempt.contains(passage.span(at..at + 1).start);
            match (&token.kind, work.uses[at]) {
                (Kind::Report { id, known: false }, Use::Free) if !is_exempt() => {
                    let message = format!("there is no report {id}");
                    let error = self.error(Code::UnknownReport, passage, at..at + 1, message);
                    self.report(error.help(NOT_OURS));
                }
                (Kind::Number(numeral), Use::Sourced(link)) if is_figure(numeral) => {
                    told.insert(passage.term_at(at).clause.start);
                    if attributed.replace(link) != Some(link) {
                        self.attribute(passage, &passage.block.links[link], None);
                    }
                }
                (Kind::Number(numeral), Use::Free) if is_figure(numeral) => {
                    told.insert(passage.term_at(at).clause.start);
                    if is_exempt() {
                        self.findings.counts.attributed += 1;
                    } else {
                        self.unchecked_number(work, at, numeral);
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
                used => reading.is_some() || (used == Use::Free && !work.taken[own.at]),
            };
            let is_exempt = || self.exempt.contains(passage.span(own.tokens.clone()).start);
            if is_left
                && is_claim(work, own, reading)
                && !is_exempt()
                && told.insert(own.clause.start)
            {
                self.unread(work, own, reading);
            }
        }
        if told.is_empty()
            && let Some(own) = unknown_claim(work)
                .filter(|it| !self.exempt.contains(passage.span(it.tokens.clone()).start))
        {
            self.unread(work, own, None);
        }
    }

    /// Reports a header that ranks or judges, over cells with no figure.
    pub(super) fn header_claim(&mut self, work: &Work<'_, 'a>) {
        let claims = |it: &Spot| {
            it.link.is_none()
                && (matches!(it.letter, VERDICT | SUPERLATIVE | COMPARATIVE)
                    || it.has_any(&[Word::Level, Word::Rank]))
        };
        let own = work
            .passage
            .all()
            .find(claims)
            .filter(|it| !self.exempt.contains(it.passage.span(it.tokens.clone()).start));
        own.into_iter().for_each(|it| self.unread(work, it, None));
    }

    /// Adds why a reading is unread, and what it most likely means.
    fn explained(
        &mut self,
        mut diagnostic: Diagnostic,
        reading: Option<&Reading<'a>>,
    ) -> (Diagnostic, Vec<String>) {
        if let Some(doubt) = reading.and_then(|it| it.doubt.as_ref()) {
            diagnostic = diagnostic.note(format!("it is not read, since {}", doubt.why));
        }
        let meanings = reading.into_iter().flat_map(|it| &it.meanings).map(ToString::to_string);
        let meanings = Vec::from_iter(meanings.filter(|it| it.len() < 1000));
        for key in &meanings {
            if let Ok(cited) = self.fact(key) {
                diagnostic =
                    diagnostic.note(format!("it may mean {key}, which is {}", cited.fact.value));
            }
        }
        (diagnostic, meanings)
    }

    fn unread(&mut self, work: &Work<'_, 'a>, term: Spot, reading: Option<&Reading<'a>>) {
        let (passage, written) = (work.passage, cut_short(term.text(), 40));
        let is_verdict = is_verdict(work, term, reading);
        let (code, message) = match is_verdict {
            true => (Code::UncheckedFigure, format!("nothing checks “{written}”")),
            false => {
                (Code::UnreadClaim, format!("“{written}” may make a claim, and nothing checks it"))
            }
        };
        let warning = Diagnostic::warning(code, message)
            .at(self.prose.source.locate(passage.span(term.tokens.clone())));
        let (warning, meanings) = self.explained(warning, reading);
        let key = meanings.first().map_or(likely(term), String::as_str);
        let warning =
            warning.help(how_to_cite(&written, key, self.format_of(passage))).candidates(meanings);
        if is_verdict {
            self.findings.counts.unchecked += 1;
            self.report_unchecked(warning);
        } else {
            self.findings.counts.unread += 1;
            self.report(warning);
        }
    }

    fn unchecked_number(&mut self, work: &Work<'_, 'a>, at: usize, numeral: &Numeral) {
        let (passage, term) = (work.passage, work.passage.term_at(at));
        let written: String = passage.tokens.text_of(at).chars().take(40).collect();
        let error = self.error(
            Code::UncheckedFigure,
            passage,
            at..at + 1,
            format!("nothing checks “{written}”"),
        );
        let reading = work.unread.get(&term.at);
        let (mut error, mut keys) = self.explained(error, reading);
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
        self.findings.counts.unchecked += 1;
        let help = how_to_cite(&written, "KEY", self.format_of(passage));
        self.report_unchecked(error.candidates(keys).help(help));
    }

    /// The keys that the number at a token could have, best first: those that its words fit,
    /// whatever their values, or else those with its value that its words do not rule out.
    fn candidates(&mut self, work: &Work<'_, 'a>, at: usize, fitting: &[&'a Fact]) -> Vec<String> {
        let (passage, term, all) = (work.passage, work.passage.term_at(at), &self.ledger.facts);
        let Some(claim) = numeral_at(&passage.tokens, at).map(|it| Claim::single(it, at)) else {
            return Vec::new();
        };
        let key_if_it_agrees = |fact: &&Fact| {
            let parts = [Part::Min, Part::Max, Part::Sd].into_iter().filter(|part| {
                fact.value.part(*part).is_some_and(|it| agree::is_either_way(&claim, &it))
            });
            let whole = agree::is_either_way(&claim, &fact.value).then(|| fact.key.clone());
            whole.or_else(|| Some(format!("{}/{}", fact.key, parts.into_iter().next()?)))
        };
        let few = fitting.iter().filter(|_| fitting.len() <= NAMED).map(|it| it.key.clone());
        let mut keys =
            Vec::from_iter(fitting.iter().filter_map(key_if_it_agrees).chain(few).take(CANDIDATES));
        // A short number, or one of some other thing, is some fact's by chance.
        let is_rare = claim
            .first
            .magnitude
            .is_ok_and(|it| it.mantissa() >= 10 && it.scale() > 0 || it.mantissa() >= 100);
        if is_rare && term.next().letter != UNKNOWN {
            let query = work.scene.query(term);
            let sought = Quantity::sought(&query, Form::of(term, &query), claim.first.unit);
            let names = Vec::from_iter(
                query.clues.iter().filter(|it| it.facet.is_subject() && it.reach <= Reach::Header),
            );
            let is_possible = |fact: &&Fact| {
                names.iter().all(|it| it.fit(fact, all) != Fit::No)
                    && (sought.is_empty()
                        || Quantity::of(fact).is_none_or(|it| sought.contains(&it)))
            };
            for owner in self.catalog.owners(&query).iter().take(NAMED) {
                let pool = self.catalog.facts(owner, Rows::of(query.said(Facet::Skill)));
                keys.extend(
                    pool.iter()
                        .copied()
                        .take(MOST_SEARCHED)
                        .filter_map(|it| key_if_it_agrees(&it).filter(|_| is_possible(&it)))
                        .take(CANDIDATES),
                );
            }
        }
        keys.extend(fitting.iter().take(CANDIDATES).map(|it| it.key.clone()));
        distinct(keys).into_iter().take(CANDIDATES).collect()
    }
}
