//! Citations: `fig:` links and `data-fig` attributes.

use std::ops::Range;

use super::agree::{self, Disagreement};
use super::counted::Counted;
use super::in_words::verdicts;
use super::judge::{Bound, Wrong};
use super::pass::{Pass, Use, Work};
use super::pasted::Quotation;
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::expression::Expr;
use crate::fact::{Key, LookupError, Measure, Value};
use crate::prose::extract::{Format, Link};
use crate::prose::scan::{Claim, Kind, Passage, Share, Spot, Unclear, Unit, class, denominator_at};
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
    /// The place of the term that is its figure, and the tokens of its text.
    at: usize,
    text: Range<usize>,
    link: &'a Link,
    key: String,
    cited: Cited<'a>,
    options: Options,
}

/// The unit of the last in a list of citations of one measure, as in "[12] and [20] points".
fn unit_of_list(work: &Work, own: Spot) -> Option<Unit> {
    let last = own
        .sentence()
        .after()
        .filter(|it| it.is_number())
        .nth(own.list.1.checked_sub(own.list.0 + 2)?)?;
    let is_alike = work.cited[last.at].as_ref()?.measure == work.cited[own.at].as_ref()?.measure;
    Some(last.amount.as_ref()?.unit()).filter(|unit| is_alike && *unit != Unit::None)
}

impl<'a> Pass<'a> {
    pub(super) fn citations(&mut self, work: &mut Work<'_, 'a>) {
        let (passage, mut citations) = (work.passage, Vec::new());
        for link in passage.block.links.iter().filter(|link| link.citation().is_some()) {
            let (text, found) = (passage.tokens.within(&link.range), self.look_up(passage, link));

            match found {
                Ok(Some(citation)) if text.is_empty() => {
                    self.report(self.has_nothing(&citation, "figure"))
                }
                Ok(Some(citation)) => {
                    work.cited[citation.at] = Some(citation.cited.fact.clone());
                    work.taken[citation.at] = true;
                    citations.push(citation);
                }
                found => {
                    passage.terms_in(&text).for_each(|it| work.taken[it.at] = true);
                    work.uses[text].fill(Use::Taken);
                    found.err().into_iter().for_each(|error| self.report(error));
                }
            }
        }
        for citation in citations {
            if let Err(error) = self.citation(work, &citation) {
                self.report(error);
            }
        }
        self.broken_citations(passage);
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
            Ok(cited) => {
                let text = passage.tokens.within(&link.range);

                let wanted = if matches!(cited.fact.value, Value::Label(_)) {
                    [class::VERDICT; 2]
                } else {
                    [class::NUMBER, class::QUANTIFIER]
                };
                let own = wanted
                    .iter()
                    .find_map(|letter| passage.terms_in(&text).find(|it| it.letter == *letter));
                let at = own.unwrap_or(passage.term_at(text.start)).at;
                Ok(Some(Citation { at, text, link, key: key.to_owned(), cited, options }))
            }
            Err(LookupError::Faulty) => {
                self.block(link.origin.clone(), key);
                Ok(None)
            }
            Err(LookupError::Unknown(message)) => Err(self.unknown_fact(link, key, message)),
        }
    }

    fn unknown_fact(&mut self, link: &Link, key: &str, message: String) -> Diagnostic {
        if Expr::is_one(key) && !message.starts_with("there is no") {
            let code = if message.ends_with("selects no fact") {
                Code::UnknownFact
            } else {
                Code::InvalidCitation
            };
            return self.at_link(code, link, message).key(key);
        }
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
        let (passage, at, fact) = (work.passage, citation.at, &citation.cited.fact);
        let own = passage.at(at);
        let mut bound = Bound::new(citation.cited.clone(), at, citation.text.clone());
        (bound.link, bound.absolute) = (Some(citation.link), citation.options.absolute);
        citation.key.parse().iter().for_each(|it| work.take_bounds(own, it));
        if fact.measure == Measure::Test {
            self.cited_test(work, citation, &bound);
            return Ok(());
        }
        work.uses[citation.text.clone()].fill(Use::Taken);
        for term in passage.terms_in(&citation.text) {
            work.taken[term.at] |= term.amount.is_some()
                || !matches!(fact.value, Value::Count { .. } | Value::Number(..) | Value::Band(..));
        }
        if work.is_header && citation.key.contains('*') {
            self.record(work, &bound, true);
            return Ok(());
        } else if fact.measure == Measure::Selection {
            let error = self.at_link(
                Code::InvalidCitation,
                citation.link,
                "a pattern on its own is for a table's header",
            );
            return Err(error
                .key(&citation.key)
                .help("here, put it in a function such as mean(…), or test it: PATTERN=VERDICT"));
        }
        let share = own
            .term()
            .amount
            .as_deref()
            .filter(|it| matches!(it.share, Some(Share::Most | Share::Fraction(..))));
        let claim = if share.is_some() { None } else { self.read(work, citation)? };
        let mut counted = Counted::default();
        if let Some(claim) = &claim {
            bound.tokens.end = bound.tokens.end.max(claim.tokens.end);
            bound.absolute |= matches!(own.sign(claim.first.sign.is_empty(), fact), Ok(true));
            bound.absolute |=
                claim.first.sign.is_empty() && own.clause().holds(&[class::THAN, class::BEATS]);
            work.uses[bound.tokens.clone()].fill(Use::Taken);
            work.taken[passage.term_at(bound.tokens.end - 1).at] |=
                claim.tokens.end > citation.text.end;
        }
        if matches!(fact.value, Value::Count { .. }) {
            let end = claim.as_ref().map_or(own.tokens.end, |it| it.tokens.end);
            counted = Counted::of(own, end, work.scene.around(own), fact);
            bound.labels = counted.labels.clone();
            counted
                .verdict
                .into_iter()
                .chain(counted.class.map(|it| it.0))
                .for_each(|it| work.taken[it.at] = true);
        }

        // 1. What the words say.
        let is_value = |it: Spot| {
            matches!(fact.value, Value::Text(_)) && citation.text.contains(&it.tokens.start)
        };
        let (query, is_aside) = (work.scene.query_without(own, is_value), citation.options.aside);
        let mut objections = Vec::new();
        if !is_aside {
            objections.extend(self.other_count(own, &counted, fact));
            objections.extend(self.other_subject(work, own, &query, fact));
            objections.extend(claim.as_ref().and_then(|claim| {
                self.other_measure(own, &query, fact, claim)
                    .or_else(|| self.other_way(work, own, fact, claim))
            }));
        }
        let objection = objections.into_iter().min_by_key(|it| it.code == Code::DoubtfulSubject);
        let code = objection.as_ref().map(|it| it.code);
        objection.into_iter().for_each(|it| self.object(work, &bound, it));

        // 2. What the number says.
        let wrong = match (&claim, &fact.value) {
            _ if code.is_some_and(|it| it != Code::DoubtfulSubject) => {
                self.record(work, &bound, false);
                None
            }
            (Some(claim), _) => self.judge_claim(work, &bound, claim, counted.class.map(|it| it.1)),
            _ if share.is_some() => {
                self.judge(work, &bound, None, |_, fact| agree::share(share, &fact.value))
            }
            (None, Value::Date(_)) => self.dated(work, &bound),
            (None, Value::Label(_)) => self.worded(work, &bound),
            (None, _) => self.named(work, &bound),
        };

        // 3. Whether the number alone is what is wrong.
        let is_mendable = |it: &Wrong| {
            self.is_mendable(work, own, &counted, fact, claim.as_ref().filter(|_| !it.was_true))
        };
        let wrong = wrong.filter(|it| is_aside || (code.is_none() && is_mendable(it)));
        let quotation =
            Quotation::new(&work.scene, own, claim, self.group, wrong.and_then(|it| it.edits));
        self.quotations.entry(fact.key.clone()).or_default().push(quotation);
        Ok(())
    }

    /// A test stands for all that its clause says in words. A number there is still a figure.
    fn cited_test(&mut self, work: &mut Work<'_, 'a>, citation: &Citation<'a>, bound: &Bound<'a>) {
        let (own, fact) = (work.passage.at(citation.at), &citation.cited.fact);
        let is_own = |it: &Spot| {
            citation.text.contains(&it.tokens.start)
                || (it.clause == own.clause && it.link.is_none())
        };
        work.cited[own.at] = None;
        work.linked[citation.text.clone()].fill(true);
        own.sentence().filter(is_own).for_each(|it| work.taken[it.at] |= !it.is_number());
        let objection = self
            .other_names(own, fact)
            .or_else(|| self.other_subject(work, own, &work.scene.query(own), fact));
        objection
            .filter(|_| !citation.options.aside)
            .into_iter()
            .for_each(|it| self.object(work, bound, it));
        self.judge_test(work, bound);
    }

    /// What a link's text claims, or None for a fact that is words. An error if it claims nothing.
    fn read(&self, work: &Work, citation: &Citation) -> Result<Option<Claim>, Diagnostic> {
        let (passage, tokens, text) = (work.passage, &work.passage.tokens, citation.text.clone());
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
            (Value::Label(_), _) if verdicts(passage, &text).next().is_none() => Err(self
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
                let mut with_unit = work.scene.in_unit(passage.at(citation.at), claim.clone());
                let is_bare = with_unit.first.unit == Unit::None && claim.second.is_none();
                if is_bare
                    && claim.bound.is_none()
                    && let Some(unit) = unit_of_list(work, passage.at(citation.at))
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
