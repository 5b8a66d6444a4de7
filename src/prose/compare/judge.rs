//! Records a figure that is bound to a fact, and reports it if the two disagree.

use std::ops::Range;

use super::agree::{self, Correction, Disagreement, Outcome};
use super::pass::Pass;
use super::subject::Objection;
use crate::diagnostic::{Code, Diagnostic, Hint};
use crate::edit::{Action, Edit, Remedy, apply};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Kind, List, Measure, Value};
use crate::prose::extract::Link;
use crate::prose::findings::{Figure, Standing};
use crate::prose::resolve::Catalog;
use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Spot, Unit, Use};
use crate::reading::{DEFAULT_FLOOR, Label};
use crate::version::Cited;

/// A figure and the fact that it is bound to.
#[derive(Clone)]
pub struct Binding<'p> {
    pub cited: Cited<'p>,
    pub own: Spot<'p>,
    pub tokens: Range<usize>,
    pub link: Option<&'p Link>,
    /// Whether the figure is the fact's size, without its sign.
    pub absolute: bool,
    /// The verdict that is said of it, if it is a count.
    pub labels: &'p [Label],
    /// Whether it is unmarked, and yet its words leave no doubt of its fact.
    pub is_plain_tally: bool,
}

impl<'p> Binding<'p> {
    pub fn new(cited: Cited<'p>, own: Spot<'p>, tokens: Range<usize>) -> Self {
        Self { cited, own, tokens, link: None, absolute: false, labels: &[], is_plain_tally: false }
    }

    pub fn text(&self) -> &'p str {
        self.own.passage.tokens.words(self.tokens.clone())
    }

    /// Accounts for each bound in its clause that an expression has too: "two score above 80%", "the top three".
    pub fn take_numbers_of(&self, expression: &Expr) {
        let kinds = [Kind::Score, Kind::Percent, Kind::Money, Kind::Seconds, Kind::Milliseconds];
        let (own, numbers) = (self.own, expression.numbers());
        for (term, claim) in own.clause().filter_map(|it| Some((it, it.term().claim()?))) {
            let bare = Claim { bound: None, ..claim.clone() };
            let is_it = |x: &f64| {
                kinds.iter().any(|it| agree::is_either_way(&bare, &Value::Number(*it, *x)))
            };
            let is_places = matches!(expression, Expr::Call(Function::Top | Function::Bottom, all) if term.magnitude() == Some((all.len() - 1).into()));
            // A list of them has an order too, which is not read.
            let is_top =
                is_places && term.distance(own) <= 1 && own.passage.setting.members.is_empty();
            if is_top || (term.is(BOUNDED | back("than")) && numbers.iter().any(is_it)) {
                own.passage.tokens.mark(term.tokens.clone(), Use::Checked);
                term.take();
            }
        }
    }
}

/// A figure that is not its fact.
pub struct Wrong {
    /// Where its correction starts, if it has one that nothing here speaks against.
    pub correction: Option<usize>,
    /// Whether an earlier version had it so.
    pub was_true: bool,
}

impl Catalog<'_> {
    /// Compares a claim with a fact. `named_class` is a class that the text gives as the total.
    pub fn compare(
        &self,
        own: Spot,
        claim: &Claim,
        fact: &Fact,
        absolute: bool,
        named_class: Option<Label>,
    ) -> Outcome {
        // Priced and saving cells are by nature shares of the cleared ones. Any other class must be
        // named, or a wrong total could pass as one.
        let cleared =
            fact.counted_label().and_then(|it| it.classes().find(|it| *it == Label::Cleared));
        let class = claim
            .second
            .as_ref()
            .and(named_class.or(cleared))
            .and_then(|it| self.count_beside(fact, it));
        let mut value = if absolute { agree::size(&fact.value) } else { fact.value.clone() };
        if let (Value::Count { of, .. }, Some(_)) = (&mut value, named_class.and(class)) {
            *of = class;
        }
        let outcome = agree::check(claim, &value, class.as_slice(), own.passage.tokens.text);
        let is_negative = fact.value.scalar().is_some_and(|(_, x)| x < 0.0);
        if absolute && is_negative { agree::unsigned(claim, outcome) } else { outcome }
    }

    /// The floor that a claim's rounding carries a move across. A paired comparison has none.
    pub fn crossed_floor(&self, claim: &Claim, fact: &Fact) -> Option<f64> {
        let (Kind::Move, _) = fact.value.scalar()? else { return None };
        let floor = match fact.subject.report {
            Some(_) => self.fact(fact.key_of_floor())?.value.scalar()?.1,
            None => DEFAULT_FLOOR,
        };
        agree::crosses_floor(claim, &fact.value, floor).then_some(floor)
    }
}

impl Pass<'_> {
    pub fn record(&mut self, bound: &Binding, agrees: bool) {
        let passage = bound.own.passage;
        self.findings.counts.checked += 1;
        self.findings.figures.push(Figure {
            standing: Standing::Checked { key: bound.cited.fact.key.clone(), agrees },
            span: passage.span(bound.tokens.clone()),
            link: bound.link.map(|link| (link.syntax, link.origin.clone())),
            linked: passage.tokens.at(bound.tokens.start).is_linked(),
            is_in_tooltip: passage.block.is_tooltip,
            sentence: passage.quote(&bound.tokens),
        });
    }

    /// An error at a figure, which shows its fact.
    fn at_figure(&self, code: Code, bound: &Binding, message: String) -> Diagnostic {
        let Fact { key, value, .. } = &bound.cited.fact;
        let error = self.error(code, bound.own.passage, bound.tokens.clone(), message);
        error.key(key).label(format!("{key} is {value}"))
    }

    /// Records a test as checked, and reports it if it is false.
    pub fn judge_test(&mut self, bound: &Binding) {
        let key = &bound.cited.fact.key;
        let Some((tests, reason)) = self.catalog.test(key).as_deref().cloned() else { return };
        self.record(bound, !tests.contains(&false));
        if tests.contains(&false) {
            let message = format!("“{}” is not so: {reason}", cut(bound.text()));
            let error = self
                .error(Code::FalseClaim, bound.own.passage, bound.tokens.clone(), message)
                .key(key);
            let (read, help) =
                (format!("it is read as {}", cut(key)), "if it means something else, cite that");
            self.report(if bound.link.is_some() { error } else { error.note(read).help(help) });
        }
    }

    /// Reports what a citation's words say against its fact.
    pub fn object(&mut self, bound: &Binding, Objection { code, message, meant }: Objection) {
        const STRICT: &str = "or name its subject beside it; `subjects = \"warn\"` in \
                              driftpress.toml makes this a warning";
        let mut error = self.at_figure(code, bound, message);
        if let Some(Fact { key, value, .. }) = meant.filter(|it| it.key != bound.cited.fact.key) {
            error = error.help(format!("the words select {key}, which is {value}"));
        }
        if code != Code::FigureMismatch {
            error = error.help("if it is meant so, add `?aside` to the key");
        }
        match code {
            Code::DoubtfulSubject if self.strictness.subjects => self.report(error.help(STRICT)),
            _ => self.report_as(code != Code::DoubtfulSubject, error),
        }
    }

    pub fn judge_claim(
        &mut self,
        bound: &Binding,
        claim: &Claim,
        class: Option<Label>,
    ) -> Option<Wrong> {
        let catalog = self.catalog;
        let wrong = self.judge(bound, Some(claim), |it| {
            catalog.compare(bound.own, claim, it, bound.absolute, class)
        });
        if wrong.is_none()
            && let Some(floor) = catalog.crossed_floor(claim, &bound.cited.fact)
        {
            let message = format!("rounding carries this figure across the floor of {floor}");
            self.report(
                self.at_figure(Code::FloorRounding, bound, message).help("quote it to more places"),
            );
        }
        wrong
    }

    /// Records a figure as checked, and reports it if `check` fails on its fact.
    pub fn judge(
        &mut self,
        bound: &Binding,
        claim: Option<&Claim>,
        check: impl Fn(&Fact) -> Outcome,
    ) -> Option<Wrong> {
        let (fact, written) = (&bound.cited.fact, cut(bound.text()));
        let outcome = check(fact);
        self.record(bound, outcome.is_ok());
        let disagreement = outcome.err()?;

        let once_true =
            self.catalog.ledger.earlier(&fact.key).into_iter().find(|it| check(&it.fact).is_ok());
        let is_stale = once_true.as_ref().is_some_and(|then| then.superseded_by.is_some());
        let code = if is_stale { Code::StaleFigure } else { Code::FigureMismatch };
        let mut error = self.at_figure(code, bound, message(bound, claim));
        let near_miss = claim.and_then(|claim| agree::near_miss(claim, &fact.value));
        error.hints.extend(near_miss.map(|why| Hint::Note(why.into())));
        // A figure that was once right for this very fact needs no other explanation.
        let unexplained = if once_true.is_none() { claim } else { None };
        let neighbour = unexplained.and_then(|claim| bound.neighbour(claim, self.catalog));
        let dated = self.as_dated(fact).filter(|then| check(then).is_ok());

        let corrections = if let Disagreement::Value(it) = &disagreement { &it[..] } else { &[] };
        let edits = self.corrections(bound.own.passage.block, corrections);
        let correction = edits.first().map(|edit| edit.span.start);
        let right = corrected(bound, corrections);
        let words = right.clone().unwrap_or_else(|| fact.value.to_string());
        let instead = |remedy, fact| self.cite_instead(remedy, bound, fact);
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
            _ if let Some(other) = unexplained.and_then(|it| bound.nearer(it, self.catalog)) => {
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
    pub(super) fn as_dated(&self, fact: &Fact) -> Option<Fact> {
        let key = format!("site@{}/{}", self.prose.date?, fact.key.strip_prefix("site/")?);
        let then = self.catalog.fact(key)?;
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
fn corrected(bound: &Binding, corrections: &[Correction]) -> Option<String> {
    let (start, written) =
        (bound.own.passage.tokens.at(bound.tokens.start).range().start, bound.text());
    let inside = |(at, text): &Correction| {
        Some(Edit { span: at.start.checked_sub(start)?..at.end - start, text: text.clone() })
    };
    let edits: Vec<Edit> = corrections.iter().map(inside).collect::<Option<_>>()?;
    (!edits.is_empty() && cut(written) == written).then(|| apply(written, &edits))
}

fn message(bound: &Binding, claim: Option<&Claim>) -> String {
    let (fact, tokens, mut written) =
        (&bound.cited.fact, &bound.own.passage.tokens, cut(bound.text()));
    let in_unit = claim.and_then(|claim| agree::in_unit(claim, &fact.value));
    if let (Measure::Verdicts { list: List::Tally, label, .. }, &Value::Count { n, of }) =
        (fact.measure, &fact.value)
        && fact.part.is_none()
        && fact.subject.comparison.is_none()
    {
        let mut total = of.map(|of| format!(" of {of}"));
        let is_numeral = |it: &&Claim| tokens.at(it.tokens.start).number().is_some();
        let is_count = |it: &&Claim| it.first.is_count() && it.percent.is_none();
        if let Some(claim) = claim.filter(is_numeral).filter(is_count) {
            written = cut(tokens.words(claim.tokens.clone()));
            total.take_if(|_| claim.second.is_none() && claim.tokens.start <= bound.tokens.start);
        }
        let has = label.after(n).replacen(' ', &format!("{} ", total.unwrap_or_default()), 1);
        let share = in_unit.map(|share| format!(" ({share})")).unwrap_or_default();
        return format!("{} has {has}{share}, not {written}", fact.subject.words());
    }
    if let (Some(claim), Some(_)) = (claim, &in_unit) {
        // The unit may stand outside the link.
        let is_unit = |at: &usize| Unit::named(tokens.at(*at).text()).is_some();
        let units = (bound.tokens.end.max(claim.tokens.end)..).take(2).take_while(is_unit).count();
        written = cut(tokens.words(bound.tokens.start..bound.tokens.end + units));
    }
    format!("{} is {}, not {written}", fact.key, in_unit.unwrap_or_else(|| fact.value.to_string()))
}
