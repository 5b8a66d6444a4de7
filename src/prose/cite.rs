//! Citations: `fig:` links and `data-fig` attributes.

use super::agree::Disagreement;
use super::claim::{Claim, Unclear, denominator_at};
use super::context::Paragraph;
use super::extract::Link;
use super::label::{is_negated, means, phrases};
use super::pass::{Binding, Fixable, Pass, Use, Work};
use super::scan::{Kind, is_same_name};
use super::{Figure, Reference, Standing, Syntax};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{LookupError, Value};
use crate::project::Target;
use crate::text::capitalized;

impl<'a> Pass<'a> {
    pub(super) fn citations(&mut self, work: &mut Work) {
        let (block, tokens) = (work.paragraph.block, &work.paragraph.tokens);
        for (place, link) in
            block.links.iter().enumerate().filter(|(_, link)| link.citation().is_none())
        {
            self.findings.references.push(Reference {
                target: link.target.clone(),
                origin: link.origin.clone(),
                syntax: link.syntax,
            });
            if link.syntax != Syntax::Image
                && Target::authored(&link.target, self.prose.page, self.checker.config)
                    == Target::External
            {
                work.uses[tokens.within(&link.range)].fill(Use::Sourced(place));
            }
        }
        let citations = || block.links.iter().filter_map(|link| Some((link, link.citation()?)));
        citations().for_each(|(link, _)| work.uses[tokens.within(&link.range)].fill(Use::Taken));
        for (link, target) in citations() {
            let target = percent_encoding::percent_decode_str(target).decode_utf8_lossy();
            if let Err(error) = self.citation(work, link, &target) {
                self.report(error);
            }
        }
        for at in (0..tokens.len()).filter(|&at| {
            tokens.is(at, &["("])
                && tokens.starts(at + 1, "fig :").is_some()
                && tokens.follows(at, "]")
        }) {
            let error = self.error(
                Code::InvalidCitation,
                work.paragraph,
                at..at + 3,
                "this citation is not read as a link",
            );
            self.report(
                error.help(
                    "in Markdown a key has no spaces, and a reason stands in straight quotes",
                ),
            );
        }
    }

    fn citation(&mut self, work: &mut Work, link: &Link, target: &str) -> Result<(), Diagnostic> {
        let (paragraph, source) = (work.paragraph, self.prose.source);
        let inside = paragraph.tokens.within(&link.range);
        let at_link = |code, message: String| source.error(code, link.origin.clone(), message);
        let (key, option) = target.split_once('?').unwrap_or((target, ""));
        if !matches!(option, "" | "abs") {
            return Err(at_link(Code::InvalidCitation, format!("`?{option}` is not an option"))
                .help("the only one is `?abs`"));
        }
        if key == "none" {
            if link.title.is_empty() {
                return Err(at_link(Code::InvalidCitation, "`fig:none` needs a reason".to_owned())
                    .help("write [300 s](fig:none \"where it comes from\")"));
            }
            self.attribute(paragraph, link, Some(link.title.clone()));
            return Ok(());
        }
        let cited = match self.fact(key) {
            Ok(cited) => cited,
            Err(LookupError::Faulty) => {
                self.block(link.origin.clone(), key);
                return Ok(());
            }
            Err(LookupError::Unknown(message)) => {
                let is_history = key.split('/').next().is_some_and(|owner| owner.contains('@'));
                let near = if self.may_suggest() && (!is_history || message.contains(key)) {
                    self.checker.ledger.neighbours(key)
                } else {
                    Vec::new()
                };
                let error = at_link(Code::UnknownFact, message)
                    .key(key)
                    .suggest(key, near.iter().map(String::as_str));
                let then = self.checker.ledger.earlier(key).into_iter().next();
                return Err(match then {
                    Some(then) => error
                        .help(format!("it was once published: cite it as fig:{}", then.fact.key)),
                    None if error.hints.is_empty() => {
                        error.help("`driftpress facts` lists what can be cited")
                    }
                    None => error,
                });
            }
        };
        let no_figure = |what: &str| {
            let error =
                at_link(Code::InvalidCitation, format!("this link's text has no {what} to check"))
                    .key(key);
            error.note(format!("{key} is {}", cited.fact.value))
        };
        if inside.is_empty() {
            return Err(no_figure("figure"));
        }
        let (tokens, link) = (&paragraph.tokens, Some((link.syntax, link.origin.clone())));
        let mut binding = Binding {
            cited: cited.clone(),
            tokens: inside.clone(),
            link,
            absolute: option == "abs",
            fixable: Fixable::Always,
        };
        let extra = |pass: &Self, at: usize| {
            let error = pass.error(
                Code::FigureMismatch,
                paragraph,
                at..at + 1,
                format!("{key} does not account for this number"),
            );
            error
                .key(key)
                .label(format!("{key} is {}", cited.fact.value))
                .help("give each figure a link of its own")
        };
        if let Value::Label(_) | Value::Date(_) | Value::Text(_) = cited.fact.value {
            let is_figure =
                |at: &usize| tokens.number(*at).is_some_and(|numeral| numeral.is_figure());
            return match (inside.clone().find(is_figure), &cited.fact.value) {
                (_, Value::Text(_)) => {
                    self.judge(paragraph, &binding, |_, cited| {
                        let written = &tokens.text[tokens.range(inside.clone())];
                        let same = is_same_name(written, &cited.fact.value.to_string());
                        same.then_some(()).ok_or(Disagreement::Value(Vec::new()))
                    });
                    Ok(())
                }
                (Some(at), _) => Err(extra(self, at)),
                (None, Value::Date(_)) => self
                    .dated(paragraph, &binding)
                    .ok_or_else(|| no_figure("date").help("write it as 2026-07-28 or July 28")),
                (None, _) => self.worded(paragraph, &binding).ok_or_else(|| {
                    no_figure("verdict")
                        .help("[vocabulary] in driftpress.toml teaches more phrases")
                }),
            };
        }

        let counts = matches!(cited.fact.value, Value::Count { of: Some(_), .. });
        let total =
            denominator_at(tokens, inside.end).filter(|&at| counts && work.uses[at] == Use::Free);
        let claim = Claim::read(tokens, inside.clone(), total, &self.checker.vocabulary).map_err(
            |unclear| match unclear {
                Unclear::NoFigure => no_figure("figure"),
                Unclear::Extra(at) => extra(self, at),
                Unclear::Unreadable(at, why) => {
                    self.error(Code::AmbiguousFigure, paragraph, at..at + 1, why).key(key)
                }
            },
        )?;
        binding.tokens.end = binding.tokens.end.max(claim.tokens.end);
        work.uses[binding.tokens.clone()].fill(Use::Taken);
        if let Some((tally, _)) =
            cited.fact.key.rsplit_once('/').filter(|_| cited.fact.counted_label().is_some())
        {
            work.cited_tallies.push((inside.start, tally.to_owned()));
        }

        match self.setting(work, &binding).and_then(|()| self.labels(work, &binding, &claim)) {
            Ok(class) => self.judge_claim(paragraph, &binding, &claim, class),
            Err(error) => {
                self.record(paragraph, &binding, false);
                return Err(error);
            }
        }
        Ok(())
    }

    pub(super) fn attribute(&mut self, paragraph: &Paragraph, link: &Link, reason: Option<String>) {
        self.findings.counts.attributed += 1;
        let sentence = paragraph.quote(&paragraph.tokens.within(&link.range));
        let (span, link) =
            (paragraph.block.span(link.range.clone()), Some((link.syntax, link.origin.clone())));
        self.findings.figures.push(Figure {
            standing: Standing::Attributed(reason),
            span,
            link,
            linked: false,
            sentence,
        });
    }

    fn worded(&mut self, paragraph: &Paragraph, binding: &Binding<'a>) -> Option<()> {
        let tokens = &paragraph.tokens;
        let phrases = phrases(&self.checker.vocabulary, tokens, binding.tokens.clone());
        let &(start, first) = phrases.first()?;
        self.judge(paragraph, binding, |_, cited| {
            let Value::Label(label) = cited.fact.value else {
                return Err(Disagreement::Form("it is not a verdict"));
            };
            if phrases
                .iter()
                .any(|(at, _)| is_negated(tokens, *at, binding.tokens.start.saturating_sub(1)))
            {
                return Err(Disagreement::Form(
                    "the text negates the verdict; cite the verdict that it has",
                ));
            }
            let fits = |phrase| {
                label.classes().chain([label]).any(|label| means(phrase, label, &cited.fact.key))
            };
            if phrases.iter().all(|(_, phrase)| fits(*phrase)) {
                return Ok(());
            }
            let capital = tokens.text_of(start).starts_with(char::is_uppercase);
            let words = if capital { capitalized(label.words()) } else { label.words().to_owned() };
            Err(Disagreement::Value(
                (phrases.len() == 1 && !tokens.is(start.wrapping_sub(1), &["a", "an"]))
                    .then(|| (tokens.range(start..first.end), words))
                    .into_iter()
                    .collect(),
            ))
        });
        Some(())
    }

    fn dated(&mut self, paragraph: &Paragraph, binding: &Binding<'a>) -> Option<()> {
        let tokens = &paragraph.tokens;
        let dates = binding.tokens.clone().filter_map(|at| {
            if let Kind::Date(date) = tokens.kind(at)? { Some(date) } else { None }
        });
        let dates: Vec<_> = dates.collect();
        dates.first()?;
        self.judge(paragraph, binding, |_, cited| {
            let Value::Date(right) = cited.fact.value else {
                return Err(Disagreement::Form("it is not a date"));
            };
            let corrections: Vec<_> =
                dates.iter().flat_map(|date| date.corrections(tokens.text, right)).collect();
            if corrections.is_empty() { Ok(()) } else { Err(Disagreement::Value(corrections)) }
        });
        Some(())
    }
}
