//! Records a figure that is bound to a fact, and reports it if the two disagree.

use std::ops::Range;

use super::agree::{self, Correction, Disagreement};
use super::fix::{self, apply};
use super::pass::{Pass, Work};
use super::subject::Objection;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::fact::{Fact, Kind, List, Measure, Value};
use crate::prose::extract::Link;
use crate::prose::findings::{Edit, Figure, Standing};
use crate::prose::scan::{Claim, Passage};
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
        Self {
            cited,
            tokens,
            link: None,
            absolute: false,
            at,
            labels: Vec::new(),
            is_plain_tally: false,
        }
    }
}

/// A figure that is not its fact.
pub struct Wrong {
    /// What would mend it, if anything.
    pub edits: Option<Vec<Edit>>,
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

    /// Records a test as checked, and reports it if it is false.
    pub fn judge_test(&mut self, work: &Work, bound: &Bound) {
        let key = &bound.cited.fact.key;
        let Some((tests, reason)) = self.test(key).as_deref().cloned() else { return };
        self.record(work, bound, !tests.contains(&false));
        if tests.contains(&false) {
            let message =
                format!("“{}” is not so: {reason}", cut(work.passage.words(bound.tokens.clone())));
            let error =
                self.error(Code::FalseClaim, work.passage, bound.tokens.clone(), message).key(key);
            let (read, wrong) =
                (format!("it is read as {}", cut(key)), "if it means something else, cite that");
            self.report(if bound.link.is_some() { error } else { error.note(read).help(wrong) });
        }
    }

    /// Reports what a figure's words say against its fact.
    pub fn object(&mut self, work: &Work, bound: &Bound, objection: Objection) {
        let (code, fact) = (objection.code, &bound.cited.fact);
        let is_error = code != Code::DoubtfulSubject || self.strictness.subjects;
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        let error = self.error(code, work.passage, bound.tokens.clone(), objection.message);
        let mut error = Diagnostic {
            severity,
            ..error.key(&fact.key).label(format!("{} is {}", fact.key, fact.value))
        };
        if let Some(help) = objection.help {
            error = error.help(help);
        }
        if bound.link.is_some() && code != Code::FigureMismatch {
            error = error.help("if it is meant so, add `?aside` to the key");
        }
        if code == Code::DoubtfulSubject && severity == Severity::Error {
            error = error.help(
                "or name its subject beside it; `subjects = \"warn\"` in driftpress.toml makes this a warning",
            );
        }
        self.report(error);
    }

    /// Compares a claim with a fact. `named_class` is a class that the text gives as the total.
    pub fn compare(
        &mut self,
        claim: &Claim,
        fact: &Fact,
        absolute: bool,
        named_class: Option<Label>,
        text: &str,
    ) -> Result<(), Disagreement> {
        // Priced and saving cells are by nature shares of the cleared ones. Any other class must be
        // named, or a wrong total could pass as one.
        let cleared = fact
            .counted_label()
            .and_then(|label| label.classes().find(|class| *class == Label::Cleared));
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
        if wrong.is_none() {
            self.floor_rounding(work, bound, claim);
        }
        wrong
    }

    fn floor_rounding(&mut self, work: &Work, bound: &Bound<'a>, claim: &Claim) {
        let fact = &bound.cited.fact;
        if let Some(floor) = self.floor_of(fact)
            && agree::crosses_floor(claim, &fact.value, floor)
        {
            let message = format!("rounding carries this figure across the floor of {floor}");
            let error =
                self.error(Code::FloorRounding, work.passage, bound.tokens.clone(), message);
            let error = error.label(format!("{} is {}", fact.key, fact.value)).key(&fact.key);
            self.report(error.help("quote it to more places"));
        }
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
        mut check: impl FnMut(&mut Self, &Fact) -> Result<(), Disagreement>,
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
        let mut error =
            self.error(code, passage, bound.tokens.clone(), message(passage, bound, claim));
        error = error.key(&fact.key).label(format!("{} is {}", fact.key, fact.value));
        if let Some(why) = claim.and_then(|claim| agree::near_miss(claim, &fact.value)) {
            error = error.note(why);
        }
        // A figure that was once right for this very fact needs no other explanation.
        let neighbour = match (claim, &once_true) {
            (Some(claim), None) => self.neighbour(bound, claim),
            _ => None,
        };
        let mut corrections = Vec::new();
        match (disagreement, neighbour) {
            (Disagreement::Form(why), _) => error = error.note(why),
            (_, Some(Fact { key, value, .. })) => {
                error = error
                    .note(format!("“{written}” is right for {key}, which is {value}"))
                    .help("if the sentence is about that, cite it; --fix leaves this figure alone");
            }
            (Disagreement::Size, None) => {
                error = error
                    .note("the two are of different orders of magnitude")
                    .help("check the unit and the key; --fix leaves this figure alone");
            }
            (Disagreement::Sign(_), None) => {
                error = error
                    .note("the two have different signs")
                    .help("check the key and reword the sentence; --fix leaves this figure alone");
            }
            (Disagreement::Value(mended), None) => {
                let claim = claim.filter(|_| once_true.is_none());
                match claim.and_then(|claim| self.nearer(work, bound, claim)) {
                    Some(other) => {
                        error = error.note(format!("“{written}” is nearer to {other}")).help(
                            "check which the sentence is about; --fix leaves this figure alone",
                        );
                    }
                    None => corrections = mended,
                }
            }
        }
        if let Some(note) = once_true.as_ref().and_then(|then| history(written, then)) {
            error = error.note(note);
        }
        let old =
            once_true.as_ref().map(|then| format!("cite the old figure as fig:{}", then.fact.key));
        error = match (corrected(passage, bound, &corrections), old) {
            (Some(right), Some(old)) => error.help(format!("write \"{right}\", or {old}")),
            (Some(right), None) => error.help(format!("write \"{right}\"")),
            (None, Some(old)) => error.help(format!("bring it up to date, or {old}")),
            (None, None) => error,
        };
        self.report(error);
        let edits = fix::edits(passage.block, &self.prose.source.text, &corrections);
        Some(Wrong { edits, was_true: once_true.is_some() })
    }
}

fn cut(words: &str) -> &str {
    &words[..words.floor_char_boundary(200)]
}

fn history(written: &str, then: &Cited) -> Option<String> {
    let version = &then.record?.version;
    Some(match then.superseded_by {
        Some(next) if next.is_proposed() => {
            format!("“{written}” was true of v{version}, which this amendment would supersede")
        }
        Some(next) => format!(
            "“{written}” was true of v{version}, which v{} superseded on {}",
            next.version, next.date
        ),
        None => format!("“{written}” is what v{version} published; the report has changed since"),
    })
}

/// The figure's text as it should be.
fn corrected(passage: &Passage, bound: &Bound, corrections: &[Correction]) -> Option<String> {
    let (range, written) =
        (passage.tokens.range(bound.tokens.clone()), passage.words(bound.tokens.clone()));
    let inside = |(at, text): &Correction| {
        Some(Edit {
            span: at.start.checked_sub(range.start)?..at.end - range.start,
            text: text.clone(),
        })
    };
    let edits: Vec<Edit> = corrections.iter().map(inside).collect::<Option<_>>()?;
    (!edits.is_empty() && cut(written) == written).then(|| apply(written, &edits))
}

fn message(passage: &Passage, bound: &Bound, claim: Option<&Claim>) -> String {
    let (fact, mut written) = (&bound.cited.fact, cut(passage.words(bound.tokens.clone())));
    let subject = &fact.subject;
    if let (Measure::Verdicts { list: List::Tally, label, .. }, &Value::Count { n, of }) =
        (fact.measure, &fact.value)
        && fact.part.is_none()
        && subject.comparison.is_none()
    {
        let mut total = of.map(|of| format!(" of {of}"));
        if let Some(claim) = claim.filter(|claim| {
            claim.first.is_count()
                && claim.percent.is_none()
                && passage.tokens.number(claim.tokens.start).is_some()
        }) {
            written = cut(passage.words(claim.tokens.clone()));
            total =
                total.filter(|_| claim.second.is_some() || claim.tokens.start > bound.tokens.start);
        }
        let has = label.after(n).replacen(' ', &format!("{} ", total.unwrap_or_default()), 1);
        let share = claim
            .and_then(|claim| agree::in_unit(claim, &fact.value))
            .map(|share| format!(" ({share})"));
        return format!(
            "{} has {has}{}, not {written}",
            subject.words(),
            share.unwrap_or_default()
        );
    }
    let in_unit = claim.and_then(|claim| agree::in_unit(claim, &fact.value));
    if let Some(claim) = claim.filter(|_| in_unit.is_some()) {
        // The unit may stand outside the link.
        let is_unit =
            |at: &usize| crate::prose::scan::Unit::named(passage.tokens.text_of(*at)).is_some();
        let units = (bound.tokens.end.max(claim.tokens.end)..).take(2).take_while(is_unit).count();
        written = cut(passage.words(bound.tokens.start..bound.tokens.end + units));
    }
    format!("{} is {}, not {written}", fact.key, in_unit.unwrap_or_else(|| fact.value.to_string()))
}
