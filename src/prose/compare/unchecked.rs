//! The numbers that nothing has accounted for, and references to reports that do not exist.

use super::agree;
use super::pass::{Pass, Use, Work};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{Fact, Part};
use crate::prose::extract::Format;
use crate::prose::resolve::Doubt;
use crate::prose::scan::{Claim, Kind, Numeral, numeral_at};
use crate::text::distinct;

const NOT_OURS: &str =
    "for someone else's report, link to it or write [Report N](fig:none \"whose it is\")";
/// How many candidates a diagnostic has, and how many of them its note names.
const CANDIDATES: usize = 8;
const NAMED: usize = 3;

fn how_to_cite(written: &str, format: Format) -> String {
    match format {
        Format::Markdown => format!(
            "cite it as [{written}](fig:KEY), link its source, or give a reason: [{written}](fig:none \"why\")"
        ),
        Format::Html => format!(
            "cite it as <span data-fig=\"KEY\">{written}</span>, link its source, or use data-fig=\"none\" with a title"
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
        for (at, token) in passage.tokens.list.iter().enumerate() {
            let is_figure = |numeral: &Numeral| {
                numeral.is_figure() && !passage.is_named[at] && !work.context.is_row_label
            };
            let is_exempt = || self.exempt.contains(passage.span(at..at + 1).start);
            match (&token.kind, work.uses[at]) {
                (Kind::Report { id, known: false }, Use::Free) if !is_exempt() => {
                    let error = self.error(
                        Code::UnknownReport,
                        passage,
                        at..at + 1,
                        format!("there is no report {id}"),
                    );
                    self.report(error.help(NOT_OURS));
                }
                (Kind::Number(numeral), Use::Sourced(link))
                    if is_figure(numeral) && attributed != Some(link) =>
                {
                    attributed = Some(link);
                    self.attribute(passage, &passage.block.links[link], None);
                }
                (Kind::Number(numeral), Use::Free) if is_figure(numeral) => {
                    if is_exempt() {
                        self.findings.counts.attributed += 1;
                    } else {
                        self.unchecked_number(work, at, numeral);
                    }
                }
                _ => {}
            }
        }
        if let Some(id) = passage.mentions.iter().rev().find_map(|mention| mention.said.report()) {
            self.suggester.last_report = Some(id.clone());
        }
    }

    fn unchecked_number(&mut self, work: &Work<'_, 'a>, at: usize, numeral: &Numeral) {
        let passage = work.passage;
        let written: String = passage.tokens.text_of(at).chars().take(40).collect();
        let message = format!("nothing checks “{written}”");
        let mut diagnostic = self.error(Code::UncheckedFigure, passage, at..at + 1, message);

        let index =
            passage.figures.partition_point(|figure| figure.span.start <= at).checked_sub(1);
        let figure = index.map(|index| (index, &passage.figures[index]));
        let unbound = figure
            .filter(|(_, figure)| figure.tokens.start == at)
            .and_then(|(index, figure)| Some((figure, work.unbound.get(&index)?)));
        match unbound {
            Some((figure, unbound)) if figure.counted.label.is_some() => {
                diagnostic =
                    diagnostic.note(format!("this looks like a tally, but {}", unbound.words()));
            }
            Some((_, unbound)) if unbound.doubt != Doubt::NoMeasure => {
                diagnostic = diagnostic
                    .note(format!("its words do not say which fact it is: {}", unbound.words()));
            }
            _ => {}
        }
        if let Err(why) = numeral.magnitude {
            diagnostic = diagnostic.note(why);
        } else if let Some(index) = index.filter(|_| !cfg!(fuzzing)) {
            let selected = unbound.map_or(&[][..], |(_, unbound)| &unbound.candidates);
            let keys = self.candidates(work, index, at, selected);
            diagnostic = with_candidates(diagnostic, keys);
        }
        self.findings.counts.unchecked += 1;
        self.report_unchecked(diagnostic.help(how_to_cite(&written, self.format_of(passage))));
    }

    /// The keys that the number at `at` could have, best first. `selected` are those that its
    /// words fit whatever their values.
    fn candidates(
        &mut self,
        work: &Work<'_, 'a>,
        index: usize,
        at: usize,
        selected: &[&'a Fact],
    ) -> Vec<String> {
        let Some(numeral) = numeral_at(&work.passage.tokens, at) else { return Vec::new() };
        let described =
            self.suggester.suggest(&work.statement(index), &numeral, &mut self.selector.catalog);
        let claim = Claim::single(numeral, at);
        let key_if_it_agrees = |fact: &&Fact| {
            let parts = [Part::Min, Part::Max, Part::Sd].map(|part| fact.part(part));
            let mut forms = [Some((*fact).clone())].into_iter().chain(parts).flatten();
            forms.find(|form| agree::is_either_way(&claim, &form.value)).map(|form| form.key)
        };
        let agreeing = |facts: &[&Fact]| {
            Vec::from_iter(facts.iter().filter_map(key_if_it_agrees).take(CANDIDATES))
        };
        let fitting = selected.iter().map(|fact| fact.key.clone());
        let mut keys =
            distinct(agreeing(selected).into_iter().chain(fitting).chain(agreeing(&described)));
        keys.truncate(CANDIDATES);
        keys
    }
}

fn with_candidates(diagnostic: Diagnostic, keys: Vec<String>) -> Diagnostic {
    let note = match keys.len() {
        0 => return diagnostic,
        1..=NAMED => format!("it could be {}", keys.join(" or ")),
        _ => format!("it could be {}, or another", keys[..NAMED].join(", ")),
    };
    diagnostic.note(note).candidates(keys)
}
