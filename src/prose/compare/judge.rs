//! Records a figure that is bound to a fact, and reports it if the two disagree.

use std::ops::Range;

use super::agree::{self, Correction, Disagreement, Outcome};
use super::pass::{Pass, Work};
use super::subject::Objection;
use crate::diagnostic::{Code, Diagnostic, Hint};
use crate::edit::{Action, Edit, Remedy, apply};
use crate::fact::{Fact, Kind, List, Measure, Value};
use crate::prose::extract::Link;
use crate::prose::findings::{Figure, Standing};
use crate::prose::scan::{Claim, Passage, Unit};
use crate::reading::{DEFAULT_FLOOR, Label};
use crate::version::Cited;

/// A figure and the fact that it is bound to.
#[derive(Clone)]
pub struct Bound<'a> {
    pub cited: Cited<'a>,
    pub tokens: Range<usize>,
    pub link: Option<&'a Link>,
    /// Whether the figure is the fact's size, without its sign.
    pub absolute: bool,
    /// The place of its term.
    pub at: usize,
    /// The verdict that is said of it, if it is a count.
    pub labels: Vec<Label>,
    /// Whether it is unmarked, and yet its words leave no doubt of its fact.
    pub is_plain_tally: bool,
}

impl<'a> Bound<'a> {
    pub fn new(cited: Cited<'a>, at: usize, tokens: Range<usize>) -> Self {
        let labels = Vec::new();
        Self { cited, tokens, link: None, absolute: false, at, labels, is_plain_tally: false }
    }
}

/// A figure that is not its fact.
pub struct Wrong {
    /// Where its correction starts, if it has one that nothing here speaks against.
    pub correction: Option<usize>,
    /// Whether an earlier version had it so.
    pub was_true: bool,
}

impl<'a> Pass<'a> {
    pub fn record(&mut self, work: &Work, bound: &Bound, agrees: bool) {
        self.findings.counts.checked += 1;
        self.findings.figures.push(Figure {
            standing: Standing::Checked { key: bound.cited.fact.key.clone(), agrees },
            span: work.passage.span(bound.tokens.clone()),
            link: bound.link.map(|link| (link.syntax, link.origin.clone())),
            linked: work.linked[bound.tokens.start],
            is_in_tooltip: work.passage.block.is_tooltip,
            sentence: work.passage.quote(&bound.tokens),
        });
    }

    /// An error at a figure, which shows its fact.
    fn at_figure(&self, code: Code, work: &Work, bound: &Bound, message: String) -> Diagnostic {
        let Fact { key, value, .. } = &bound.cited.fact;
        let error = self.error(code, work.passage, bound.tokens.clone(), message);
        error.key(key).label(format!("{key} is {value}"))
    }

    /// Records a test as checked, and reports it if it is false.
    pub fn judge_test(&mut self, work: &Work, bound: &Bound) {
        let (passage, key, text) = (work.passage, &bound.cited.fact.key, bound.tokens.clone());
        let Some((tests, reason)) = self.test(key).as_deref().cloned() else { return };
        self.record(work, bound, !tests.contains(&false));
        if tests.contains(&false) {
            let message = format!("“{}” is not so: {reason}", cut(passage.words(text.clone())));
            let error = self.error(Code::FalseClaim, passage, text, message).key(key);
            let read = format!("it is read as {}", cut(key));
            let help = "if it means something else, cite that";
            self.report(if bound.link.is_some() { error } else { error.note(read).help(help) });
        }
    }

    /// Reports what a citation's words say against its fact.
    pub fn object(&mut self, work: &Work, bound: &Bound, objection: Objection) {
        const STRICT: &str = "or name its subject beside it; `subjects = \"warn\"` in \
                              driftpress.toml makes this a warning";
        let Objection { code, message, help } = objection;
        let mut error = self.at_figure(code, work, bound, message);
        error.hints.extend(help.map(Hint::Help));
        if code != Code::FigureMismatch {
            error = error.help("if it is meant so, add `?aside` to the key");
        }
        match code {
            Code::DoubtfulSubject if self.strictness.subjects => self.report(error.help(STRICT)),
            _ => self.report_as(code != Code::DoubtfulSubject, error),
        }
    }

    /// Compares a claim with a fact. `named_class` is a class that the text gives as the total.
    pub fn compare(
        &mut self,
        claim: &Claim,
        fact: &Fact,
        absolute: bool,
        named_class: Option<Label>,
        text: &str,
    ) -> Outcome {
        // Priced and saving cells are by nature shares of the cleared ones. Any other class must be
        // named, or a wrong total could pass as one.
        let cleared_class = |label: Label| label.classes().find(|class| *class == Label::Cleared);
        let cleared = fact.counted_label().and_then(cleared_class);
        let class = named_class.or(cleared).filter(|_| claim.second.is_some());
        let class = class.and_then(|class| self.count_beside(fact, class));
        let mut value = if absolute { agree::size(&fact.value) } else { fact.value.clone() };
        if let (Value::Count { of, .. }, Some(_)) = (&mut value, named_class.and(class)) {
            *of = class;
        }
        let outcome = agree::check(claim, &value, class.as_slice(), text);
        let is_negative = fact.value.scalar().is_some_and(|(_, x)| x < 0.0);
        if absolute && is_negative { agree::unsigned(claim, outcome) } else { outcome }
    }

    pub fn judge_claim(
        &mut self,
        work: &Work,
        bound: &Bound<'a>,
        claim: &Claim,
        named_class: Option<Label>,
    ) -> Option<Wrong> {
        let text = work.passage.tokens.text;
        let wrong = self.judge(work, bound, Some(claim), |pass, fact| {
            pass.compare(claim, fact, bound.absolute, named_class, text)
        });
        let fact = &bound.cited.fact;
        if wrong.is_none()
            && let Some(floor) = self.floor_of(fact)
            && agree::crosses_floor(claim, &fact.value, floor)
        {
            let message = format!("rounding carries this figure across the floor of {floor}");
            let error = self.at_figure(Code::FloorRounding, work, bound, message);
            self.report(error.help("quote it to more places"));
        }
        wrong
    }

    /// The floor that a move is held against. A paired comparison has none.
    pub fn floor_of(&mut self, fact: &Fact) -> Option<f64> {
        let (Kind::Move, _) = fact.value.scalar()? else { return None };
        if fact.subject.report.is_none() {
            return Some(DEFAULT_FLOOR);
        }
        Some(self.fact(&fact.key_of_floor()).ok()?.fact.value.scalar()?.1)
    }

    /// Records a figure as checked, and reports it if `check` fails on its fact.
    pub fn judge(
        &mut self,
        work: &Work,
        bound: &Bound<'a>,
        claim: Option<&Claim>,
        mut check: impl FnMut(&mut Self, &Fact) -> Outcome,
    ) -> Option<Wrong> {
        let (passage, fact) = (work.passage, &bound.cited.fact);
        let outcome = check(self, fact);
        self.record(work, bound, outcome.is_ok());
        let disagreement = outcome.err()?;

        let once_true =
            self.ledger.earlier(&fact.key).into_iter().find(|then| check(self, &then.fact).is_ok());
        let is_stale = once_true.as_ref().is_some_and(|then| then.superseded_by.is_some());
        let code = if is_stale { Code::StaleFigure } else { Code::FigureMismatch };
        let written = cut(passage.words(bound.tokens.clone()));
        let mut error = self.at_figure(code, work, bound, message(passage, bound, claim));
        let near_miss = claim.and_then(|claim| agree::near_miss(claim, &fact.value));
        error.hints.extend(near_miss.map(|why| Hint::Note(why.into())));
        // A figure that was once right for this very fact needs no other explanation.
        let unexplained = claim.filter(|_| once_true.is_none());
        let neighbour = unexplained.and_then(|claim| self.neighbour(bound, claim));
        let dated = self.as_dated(fact).filter(|then| check(self, then).is_ok());

        let corrections = if let Disagreement::Value(it) = &disagreement { &it[..] } else { &[] };
        let edits = self.corrections(passage.block, corrections);
        let correction = edits.first().map(|edit| edit.span.start);
        let right = corrected(passage, bound, corrections);
        let words = right.clone().unwrap_or_else(|| fact.value.to_string());
        let instead = |remedy, fact| self.cite_instead(remedy, passage, bound, fact);
        let pin = dated.as_ref().map(|then| instead(Remedy::Pin, then));
        let actions = [
            pin.map(|pin| Action { is_sure: !pin.edits.is_empty(), ..pin }),
            Some(Action::new(Remedy::Correct, None, words, edits)),
            once_true.as_ref().map(|then| instead(Remedy::Pin, &then.fact)),
            neighbour.as_ref().map(|other| instead(Remedy::Cite, other)),
        ];
        let actions = actions.into_iter().flatten();
        if let Some(Fact { key, .. }) = dated {
            let error = error.note(format!("“{written}” was true on this page's date"));
            self.report(error.help(format!("cite it as of then: fig:{key}")).offer(actions));
            return Some(Wrong { correction: None, was_true: true });
        }

        // Why the number may not be what is wrong, and what to do then.
        let leave = |why: &str, help: &str| {
            vec![
                Hint::Note(why.into()),
                Hint::Help(format!("{help}; --fix leaves this figure alone")),
            ]
        };
        let doubt = match (disagreement, neighbour) {
            (Disagreement::Form(why), _) => vec![Hint::Note(why.into())],
            (_, Some(Fact { key, value, .. })) => {
                let why = format!("“{written}” is right for {key}, which is {value}");
                leave(&why, "if the sentence is about that, cite it")
            }
            (Disagreement::Size, _) => {
                leave("the two are of different orders of magnitude", "check the unit and the key")
            }
            (Disagreement::Sign(_), _) => {
                leave("the two have different signs", "check the key and reword the sentence")
            }
            _ if let Some(other) = unexplained.and_then(|it| self.nearer(work, bound, it)) => {
                let why = format!("“{written}” is nearer to {other}");
                leave(&why, "check which the sentence is about")
            }
            _ => Vec::new(),
        };
        let (correction, right) = if doubt.is_empty() { (correction, right) } else { (None, None) };
        error.hints.extend(doubt);
        let write = right.map(|right| format!("write \"{right}\""));
        if let Some(then) = &once_true {
            error.hints.extend(history(written, then).map(Hint::Note));
            let write = write.as_deref().unwrap_or("bring it up to date");
            error = error.help(format!("{write}, or cite the old figure as fig:{}", then.fact.key));
        } else {
            error.hints.extend(write.map(Hint::Help));
        }
        self.report(error.offer(actions));
        Some(Wrong { correction, was_true: once_true.is_some() })
    }

    /// A count of the site as it was on the text's date, if it has grown since.
    pub(super) fn as_dated(&mut self, fact: &Fact) -> Option<Fact> {
        let key = format!("site@{}/{}", self.prose.date?, fact.key.strip_prefix("site/")?);
        let then = self.fact(&key).ok()?.fact;
        (then.value.scalar()?.1 < fact.value.scalar()?.1).then_some(then)
    }
}

fn cut(words: &str) -> &str {
    &words[..words.floor_char_boundary(200)]
}

fn history(written: &str, then: &Cited) -> Option<String> {
    let version = &then.record?.version;
    let was_true = format!("“{written}” was true of v{version}, which");
    Some(match then.superseded_by {
        Some(next) if next.is_proposed() => format!("{was_true} this amendment would supersede"),
        Some(next) => format!("{was_true} v{} superseded on {}", next.version, next.date),
        None => format!("“{written}” is what v{version} published; the report has changed since"),
    })
}

/// The figure's text as it should be.
fn corrected(passage: &Passage, bound: &Bound, corrections: &[Correction]) -> Option<String> {
    let start = passage.tokens.range(bound.tokens.clone()).start;
    let written = passage.words(bound.tokens.clone());
    let inside = |(at, text): &Correction| {
        Some(Edit { span: at.start.checked_sub(start)?..at.end - start, text: text.clone() })
    };
    let edits: Vec<Edit> = corrections.iter().map(inside).collect::<Option<_>>()?;
    (!edits.is_empty() && cut(written) == written).then(|| apply(written, &edits))
}

fn message(passage: &Passage, bound: &Bound, claim: Option<&Claim>) -> String {
    let (fact, mut written) = (&bound.cited.fact, cut(passage.words(bound.tokens.clone())));
    let in_unit = claim.and_then(|claim| agree::in_unit(claim, &fact.value));
    if let (Measure::Verdicts { list: List::Tally, label, .. }, &Value::Count { n, of }) =
        (fact.measure, &fact.value)
        && fact.part.is_none()
        && fact.subject.comparison.is_none()
    {
        let mut total = of.map(|of| format!(" of {of}"));
        let is_numeral = |it: &&Claim| passage.tokens.number(it.tokens.start).is_some();
        let is_count = |it: &&Claim| it.first.is_count() && it.percent.is_none();
        if let Some(claim) = claim.filter(is_numeral).filter(is_count) {
            written = cut(passage.words(claim.tokens.clone()));
            total.take_if(|_| claim.second.is_none() && claim.tokens.start <= bound.tokens.start);
        }
        let has = label.after(n).replacen(' ', &format!("{} ", total.unwrap_or_default()), 1);
        let share = in_unit.map(|share| format!(" ({share})")).unwrap_or_default();
        return format!("{} has {has}{share}, not {written}", fact.subject.words());
    }
    if let Some(claim) = claim.filter(|_| in_unit.is_some()) {
        // The unit may stand outside the link.
        let is_unit = |at: &usize| Unit::named(passage.tokens.text_of(*at)).is_some();
        let units = (bound.tokens.end.max(claim.tokens.end)..).take(2).take_while(is_unit).count();
        written = cut(passage.words(bound.tokens.start..bound.tokens.end + units));
    }
    format!("{} is {}, not {written}", fact.key, in_unit.unwrap_or_else(|| fact.value.to_string()))
}
