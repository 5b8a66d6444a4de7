//! Citations: `fig:` links and `data-fig` attributes.

use std::ops::Range;

use super::agree::Disagreement;
use super::claim::{Claim, NEGATIONS, Unclear, denominator_at};
use super::context::Paragraph;
use super::doubt::is_unit_noun;
use super::extract::Link;
use super::pass::{Binding, Fixable, Pass, Use, Work};
use super::scan::{Kind, Tokens};
use super::vocabulary::Phrase;
use super::{Figure, Reference, Standing, Syntax};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{Miss, Value, counted_label};
use crate::project::Target;
use crate::reading::Label;
use crate::text::capitalized;

/// Labels that are also everyday words. After a link, one of these is a label only in a report that has it.
const EVERYDAY: [Label; 8] = [
    Label::Passed,
    Label::Failed,
    Label::Measured,
    Label::Cleared,
    Label::Helps,
    Label::Hurts,
    Label::Flat,
    Label::Priced,
];

/// Whether a phrase can mean `label`. A receipt that passed is one where the skill clearly helped.
fn means(phrase: Phrase, label: Label, key: &str) -> bool {
    let own_pass = label == Label::Passed && key.ends_with("verdict");
    phrase.labels.iter().any(|said| *said == label || (own_pass && *said == Label::Improved))
}

fn is_negated(tokens: &Tokens, at: usize) -> bool {
    NEGATIONS.iter().any(|word| tokens.follows(at, word))
}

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
            Err(Miss::Faulty) => return Ok(()),
            Err(Miss::Unknown(message)) => {
                let near = if self.may_suggest() {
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
                        same_name(&tokens.text[tokens.range(inside.clone())], &cited.fact.value)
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
        if let Some((tally, _)) = cited
            .fact
            .key
            .rsplit_once('/')
            .filter(|_| counted_label(&cited.fact.key, &cited.fact.value).is_some())
        {
            work.cited_tallies.push((inside.start, tally.to_owned()));
        }
        match self.labels(work, &binding, &claim) {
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

    /// The phrases among some tokens, each with its start.
    fn phrases(&self, tokens: &Tokens, range: Range<usize>) -> Vec<(usize, Phrase<'a>)> {
        let (mut found, mut at) = (Vec::new(), range.start);
        while at < range.end {
            let phrase = self
                .checker
                .vocabulary
                .at(tokens, at)
                .filter(|_| !tokens.joins(at.wrapping_sub(1)));
            found.extend(phrase.map(|phrase| (at, phrase)));
            at = phrase.map_or(at + 1, |phrase| phrase.end);
        }
        found
    }

    fn worded(&mut self, paragraph: &Paragraph, binding: &Binding<'a>) -> Option<()> {
        let tokens = &paragraph.tokens;
        let phrases = self.phrases(tokens, binding.tokens.clone());
        let &(start, first) = phrases.first()?;
        self.judge(paragraph, binding, |_, cited| {
            let Value::Label(label) = cited.fact.value else {
                return Err(Disagreement::Form("it is not a verdict"));
            };
            if phrases.iter().any(|(at, _)| is_negated(tokens, *at)) {
                return Err(Disagreement::Form(
                    "the text negates the verdict; cite the verdict that it has",
                ));
            }
            if phrases.iter().all(|(_, phrase)| means(*phrase, label, &cited.fact.key)) {
                return Ok(());
            }
            let capital = tokens.text_of(start).starts_with(char::is_uppercase);
            let words = if capital { capitalized(label.words()) } else { label.words().to_owned() };
            Err(Disagreement::Value(
                (phrases.len() == 1)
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

    /// Checks that a label named in a count's link, or right after it, is the fact's. Gives the
    /// class that the text names as the total, if it does.
    fn labels(
        &mut self,
        work: &Work,
        binding: &Binding<'a>,
        claim: &Claim,
    ) -> Result<Option<Label>, Diagnostic> {
        let (tokens, fact) = (&work.paragraph.tokens, &binding.cited.fact);
        if !matches!(fact.value, Value::Count { .. }) || fact.key.contains("/figure/") {
            return Ok(None);
        }
        let (own, vocabulary) = (counted_label(&fact.key, &fact.value), &self.checker.vocabulary);
        let last_segment = fact.key.rsplit('/').next().unwrap_or_default();
        let mut after = binding.tokens.end;
        // In "[3](…) of [10](…) improved", the label is the first link's.
        if let Some(total) = denominator_at(tokens, after).filter(|&at| work.uses[at] == Use::Taken)
        {
            after = total + 1;
        }
        let is_total =
            ["of", "of the", "/"].iter().any(|phrase| tokens.follows(binding.tokens.start, phrase));
        after += usize::from(is_unit_noun(tokens, after) && vocabulary.at(tokens, after).is_none());
        after += usize::from(tokens.is(after, &["that", "which"]) && claim.second.is_some());
        let denied =
            ["did not", "do not", "does not", "were not", "are not", "was not", "never", "not"]
                .iter()
                .find_map(|words| tokens.starts(after, words));
        let following = vocabulary
            .after_count(tokens, after)
            .or_else(|| vocabulary.at(tokens, after + denied?));
        let following =
            following.filter(|_| !is_total && work.uses.get(after) != Some(&Use::Taken));
        let start_of = |phrase: Phrase| {
            (after..phrase.end).find(|&at| vocabulary.at(tokens, at).is_some()).unwrap_or(after)
        };
        let mut phrases = self.phrases(tokens, binding.tokens.clone());
        if phrases.last().is_none_or(|(_, last)| last.end <= after) {
            phrases.extend(following.map(|phrase| (start_of(phrase), phrase)));
        }

        let mut class = None;
        for (start, phrase) in phrases {
            let negated = is_negated(tokens, start);
            if !negated && own.is_some_and(|own| means(phrase, own, &fact.key)) {
                continue;
            }
            // "10 of the 14 cleared", where the total is a class of the fact's.
            let divided =
                own.and_then(|own| own.classes().find(|class| phrase.labels.contains(class)));
            let names_total = claim.second.is_some()
                && start >= claim.tokens.end
                && tokens.is(claim.tokens.end - 2, &["the", "these", "those"]);
            if divided.is_some() && names_total && class.is_none() && !negated {
                class = divided;
                continue;
            }
            let tally = if own.is_some() {
                fact.key.clone()
            } else {
                format!("{}/tally/", fact.key.split('/').next().unwrap_or_default())
            };
            let in_report =
                phrase.labels.iter().any(|label| self.sibling(&tally, *label).is_some());
            let everyday = phrase.labels.iter().all(|label| EVERYDAY.contains(label));
            let is_own_word = phrase.labels.iter().any(|label| last_segment.contains(label.name()));
            // A count such as `cases/below-floor` is of things that do have a verdict.
            let flags_some =
                own.is_none() && matches!(fact.value, Value::Count { of: Some(_), .. });
            if (own.is_some() || !(is_own_word || flags_some))
                && (in_report || (own.is_some() && (!everyday || start < binding.tokens.end)))
            {
                let said = &tokens.text[tokens.range(start - usize::from(negated)..phrase.end)];
                let counts = own.map_or(fact.about.to_owned(), |own| format!("“{}”", own.words()));
                let message = format!("the text says “{said}”, but {} counts {counts}", fact.key);
                let error = self.error(
                    Code::FigureMismatch,
                    work.paragraph,
                    binding.tokens.start..phrase.end.max(binding.tokens.end),
                    message,
                );
                return Err(error
                    .key(&fact.key)
                    .label(format!("{} is {}", fact.key, fact.value))
                    .help("change the key or the label"));
            }
        }
        Ok(class)
    }
}

/// A name agrees with the whole of the fact, or with its end from a word on: "Model 5" with
/// `vendor-model-5`.
fn same_name(written: &str, value: &Value) -> Result<(), Disagreement> {
    let words = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    let (said, mut fact) = (
        words(
            written
                .strip_prefix('v')
                .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
                .unwrap_or(written),
        ),
        words(&value.to_string()),
    );
    fact.pop_if(|last| last.len() == 8 && last.starts_with("20") && said.last() != Some(last));
    let from_a_word = said.first().is_some_and(|word| word.starts_with(char::is_alphabetic));
    if said == fact || (from_a_word && fact.ends_with(&said)) {
        Ok(())
    } else {
        Err(Disagreement::Value(Vec::new()))
    }
}
