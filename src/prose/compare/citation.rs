//! Citations: `fig:` links and `data-fig` attributes.

use super::agree::{self, Disagreement};
use super::judge::Bound;
use super::label::phrases;
use super::mendable::is_mendable;
use super::objection::{Objection, Weight};
use super::pass::{Pass, Use, Work};
use super::pasted::Quotation;
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{Key, LookupError, Value};
use crate::prose::extract::{Format, Link};
use crate::prose::resolve::{Statement, is_asserted};
use crate::prose::scan::{Claim, Form, Kind, Passage, Unclear, Unit, denominator_at, numeral_at};
use crate::version::Cited;

/// Looking for a key like a mistyped one is costly, so only so many in a file get it.
const SUGGESTIONS: usize = if cfg!(fuzzing) { 0 } else { 40 };

/// What may follow a key.
#[derive(Clone, Copy, Default)]
struct Options {
    /// `?abs`: the figure is the fact's size.
    absolute: bool,
    /// `?aside`: the words may well be about something else.
    aside: bool,
}

/// A citation whose key leads to a fact.
struct Citation<'a> {
    /// Its place among the block's figures.
    index: usize,
    link: &'a Link,
    key: String,
    cited: Cited<'a>,
    options: Options,
}

/// The unit of the last in a list of citations of one measure, as in "[12] and [20] points".
fn unit_of_list(work: &Work, first: usize) -> Option<Unit> {
    const JOINS: [&str; 8] = [", and", ", or", ",", "and", "or", "to", "against", "versus"];
    let (tokens, figures) = (&work.passage.tokens, &work.passage.figures);
    let measure = work.cited[first].as_ref()?.measure;
    for (index, fact) in work.cited_beside(first).filter(|(index, _)| *index > first) {
        let (end, start) = (figures[index - 1].tokens.end, figures[index].tokens.start);
        let is_joined = JOINS
            .iter()
            .any(|join| tokens.starts(end, join).map(|length| end + length) == Some(start));
        if !is_joined || fact.measure != measure || work.cited[index - 1].is_none() {
            return None;
        }
        match numeral_at(tokens, start)?.unit {
            Unit::None => {}
            unit => return Some(unit),
        }
    }
    None
}

impl<'a> Pass<'a> {
    pub(super) fn citations(&mut self, work: &mut Work<'_, 'a>) {
        let mut citations = Vec::new();
        for (index, figure) in work.passage.figures.iter().enumerate() {
            let Form::Citation(link) = figure.form else { continue };
            work.uses[figure.tokens.clone()].fill(Use::Taken);
            match self.look_up(work.passage, index, link) {
                Ok(Some(citation)) => {
                    work.cited[index] = Some(citation.cited.fact.clone());
                    citations.push(citation);
                }
                Ok(None) => {}
                Err(error) => self.report(error),
            }
        }
        for citation in citations {
            if let Err(error) = self.citation(work, &citation) {
                self.report(error);
            }
        }
        self.empty_citations(work.passage);
        self.broken_citations(work.passage);
    }

    /// `[](fig:KEY)`, which is no figure.
    fn empty_citations(&mut self, passage: &Passage<'a>) {
        let cited = passage.block.links.iter().filter(|link| link.citation().is_some());
        for link in cited.filter(|link| passage.tokens.within(&link.range).is_empty()) {
            match self.look_up(passage, 0, link) {
                Ok(Some(citation)) => self.report(self.has_nothing(&citation, "figure")),
                Ok(None) => {}
                Err(error) => self.report(error),
            }
        }
    }

    /// `[3](fig:a key)`, which Markdown leaves as text.
    fn broken_citations(&mut self, passage: &Passage) {
        let tokens = &passage.tokens;
        let is_broken =
            |at: &usize| tokens.starts(*at, "( fig :").is_some() && tokens.follows(*at, "]");
        for at in (0..tokens.len()).filter(is_broken) {
            let error = self.error(
                Code::InvalidCitation,
                passage,
                at..at + 3,
                "this citation is not read as a link",
            );
            self.report(error.help(match self.format_of(passage) {
                Format::Html => {
                    "Markdown is not read inside a block of HTML: cite with \
                     <span data-fig=\"KEY\">…</span>, or put a blank line after the opening tag"
                }
                _ => "in Markdown a key has no spaces, and a reason stands in straight quotes",
            }));
        }
    }

    fn at_link(&self, code: Code, link: &Link, message: impl Into<String>) -> Diagnostic {
        self.prose.source.error(code, link.origin.clone(), message)
    }

    /// None if there is no fact to check it against, and nothing more to say.
    fn look_up(
        &mut self,
        passage: &Passage,
        index: usize,
        link: &'a Link,
    ) -> Result<Option<Citation<'a>>, Diagnostic> {
        let target = percent_encoding::percent_decode_str(link.citation().unwrap_or_default())
            .decode_utf8_lossy();
        let (key, rest) = target.split_once('?').unwrap_or((&target, ""));
        let mut options = Options::default();
        for option in rest.split(['?', '&']) {
            match option {
                "" => {}
                "abs" => options.absolute = true,
                "aside" => options.aside = true,
                _ => {
                    let error = self.at_link(
                        Code::InvalidCitation,
                        link,
                        format!("`?{option}` is not an option"),
                    );
                    return Err(
                        error.help("there are `?abs` and `?aside`, and both as `?abs&aside`")
                    );
                }
            }
        }
        if key == "none" {
            if link.title.is_empty() {
                let error = self.at_link(Code::InvalidCitation, link, "`fig:none` needs a reason");
                return Err(error.help("write [300 s](fig:none \"where it comes from\")"));
            }
            self.attribute(passage, link, Some(link.title.clone()));
            return Ok(None);
        }
        match self.fact(key) {
            Ok(cited) => Ok(Some(Citation { index, link, key: key.to_owned(), cited, options })),
            Err(LookupError::Faulty) => {
                self.block(link.origin.clone(), key);
                Ok(None)
            }
            Err(LookupError::Unknown(message)) => Err(self.unknown_fact(link, key, message)),
        }
    }

    fn unknown_fact(&mut self, link: &Link, key: &str, message: String) -> Diagnostic {
        // A version that does not exist has no keys to suggest.
        let has_keys = Key::parse(key).version.is_none() || message.contains(key);
        self.unknown_keys += 1;
        let near = if has_keys && self.unknown_keys <= SUGGESTIONS {
            self.ledger.neighbours(key)
        } else {
            Vec::new()
        };
        let error = self
            .at_link(Code::UnknownFact, link, message)
            .key(key)
            .suggest(key, near.iter().map(String::as_str));
        match self.ledger.earlier(key).first() {
            Some(then) => {
                error.help(format!("it was once published: cite it as fig:{}", then.fact.key))
            }
            None if error.hints.is_empty() => {
                error.help("`driftpress facts` lists what can be cited")
            }
            None => error,
        }
    }

    fn has_nothing(&self, citation: &Citation, what: &str) -> Diagnostic {
        let message = format!("this link's text has no {what} to check");
        let error = self.at_link(Code::InvalidCitation, citation.link, message).key(&citation.key);
        error.note(format!("{} is {}", citation.key, citation.cited.fact.value))
    }

    fn extra_number(&self, passage: &Passage, citation: &Citation, at: usize) -> Diagnostic {
        let key = &citation.key;
        let error = self.error(
            Code::FigureMismatch,
            passage,
            at..at + 1,
            format!("{key} does not account for this number"),
        );
        error
            .key(key)
            .label(format!("{key} is {}", citation.cited.fact.value))
            .help("give each figure a link of its own")
    }

    fn citation(
        &mut self,
        work: &mut Work<'_, 'a>,
        citation: &Citation<'a>,
    ) -> Result<(), Diagnostic> {
        let text = work.passage.figures[citation.index].tokens.clone();

        let (statement, fact) = (work.statement(citation.index), &citation.cited.fact);
        let mut bound = Bound {
            cited: citation.cited.clone(),
            tokens: text,
            link: Some(citation.link),
            absolute: citation.options.absolute,
        };
        let claim = self.read(work, citation, &statement)?;
        if let Some(claim) = &claim {
            bound.tokens.end = bound.tokens.end.max(claim.tokens.end);
            bound.absolute |= super::wording::gives_the_sign(&statement, claim, fact);
            work.uses[bound.tokens.clone()].fill(Use::Taken);
        }

        // 1. What the words say.
        let (class, mut objections) =
            (self.class_or_objection(work, &statement, &bound, claim.as_ref()), Vec::new());
        objections.extend(class.clone().err());
        objections.extend(self.other_subject(
            work,
            citation.index,
            &statement,
            fact,
            claim.as_ref(),
        ));
        if let Some(claim) = &claim {
            objections.extend(self.untrue_words(work, citation.index, &statement, fact, claim));
        }
        let objection = Objection::weightiest(objections).filter(|_| !citation.options.aside);
        let weight = objection.as_ref().map(|objection| objection.weight);
        if let Some(objection) = objection {
            self.object(work, &bound, objection);
        }

        // 2. What the number says.
        let wrong = match (&claim, &fact.value) {
            _ if weight == Some(Weight::Plain) => {
                self.record(work, &bound, false);
                None
            }
            (Some(claim), _) => self.judge_claim(work, &bound, claim, class.unwrap_or_default()),
            (None, Value::Date(_)) => self.dated(work, &bound),
            (None, Value::Label(_)) => self.worded(work, &bound, is_asserted(&statement)),
            (None, _) => self.named(work, &bound),
        };

        // 3. Whether the number alone is what is wrong.
        let wrong = wrong.filter(|wrong| {
            citation.options.aside
                || (weight.is_none()
                    && is_mendable(
                        &statement,
                        fact,
                        claim.as_ref(),
                        wrong.was_true,
                        &self.ledger.facts,
                    ))
        });
        let quotation =
            Quotation::new(&statement, claim, self.group, wrong.and_then(|wrong| wrong.edits));
        self.quotations.entry(fact.key.clone()).or_default().push(quotation);
        Ok(())
    }

    /// What a link's text claims, or None for a fact that is words. An error if it claims nothing.
    fn read(
        &self,
        work: &Work,
        citation: &Citation,
        statement: &Statement,
    ) -> Result<Option<Claim>, Diagnostic> {
        let (passage, tokens, text) =
            (work.passage, statement.tokens, statement.figure.tokens.clone());
        let number =
            text.clone().find(|at| tokens.number(*at).is_some_and(|numeral| numeral.is_figure()));
        match (&citation.cited.fact.value, number) {
            (Value::Label(_) | Value::Date(_), Some(at)) => {
                Err(self.extra_number(passage, citation, at))
            }
            (Value::Date(_), _)
                if !text.clone().any(|at| matches!(tokens.kind(at), Some(Kind::Date(_)))) =>
            {
                Err(self.has_nothing(citation, "date").help("write it as 2026-07-28 or July 28"))
            }
            (Value::Label(_), _) if phrases(tokens, text.clone()).is_empty() => Err(self
                .has_nothing(citation, "verdict")
                .help("[vocabulary] in driftpress.toml teaches more phrases")),
            (Value::Label(_) | Value::Date(_) | Value::Text(_), _) => Ok(None),
            (value, _) => {
                let is_share = matches!(value, Value::Count { of: Some(_), .. });
                let total = denominator_at(tokens, text.end)
                    .filter(|&at| is_share && work.uses[at] == Use::Free);
                let claim = Claim::read(tokens, text, total).map_err(|unclear| match unclear {
                    Unclear::NoFigure => self.has_nothing(citation, "figure"),
                    Unclear::Extra(at) => self.extra_number(passage, citation, at),
                    Unclear::Unreadable(at, why) => self
                        .error(Code::AmbiguousFigure, passage, at..at + 1, why)
                        .key(&citation.key),
                })?;
                // A header's unit is for measures that have one: "Passed (%)" may stand over "3 of 5".
                let has_unit =
                    matches!(value.scalar(), Some((kind, _)) if kind != crate::fact::Kind::Number);
                let mut with_unit = statement.with_header_unit(claim.clone());
                let is_bare = with_unit.first.unit == Unit::None && claim.second.is_none();
                if is_bare
                    && claim.bound.is_none()
                    && let Some(unit) = unit_of_list(work, citation.index)
                    && (unit == Unit::Points || !agree::is_either_way(&claim, value))
                {
                    with_unit.first.unit = unit;
                }
                let is_possible = !matches!(
                    agree::check(&with_unit, value, &[], tokens.text),
                    Err(Disagreement::Form(_))
                );
                Ok(Some(if has_unit && is_possible { with_unit } else { claim }))
            }
        }
    }
}
