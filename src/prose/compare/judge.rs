//! Records a figure that is bound to a fact, and reports it if the two disagree.

use super::agree::{self, Correction, Disagreement};
use super::binding::Binding;
use super::pass::Pass;
use super::subject::Objection;
use crate::diagnostic::{Code, Diagnostic, Hint};
use crate::edit::{Action, Edit, Remedy, apply};
use crate::fact::{Fact, List, Measure, Value};
use crate::prose::findings::{Figure, Standing};
use crate::prose::scan::{Claim, Unit};
use crate::version::Cited;

impl Pass<'_> {
    pub fn record(&mut self, bound: &Binding, agrees: bool) {
        let passage = bound.own.passage;
        self.findings.counts.checked += 1;
        self.findings.figures.push(Figure {
            standing: Standing::Checked { key: bound.fact.key.clone(), agrees },
            span: bound.span(),
            link: bound.link.map(|link| (link.syntax, link.origin.clone())),
            linked: passage.tokens.at(bound.tokens.start).is_linked(),
            is_in_tooltip: passage.block.is_tooltip,
            sentence: passage.quote(&bound.tokens),
        });
    }

    /// An error at a figure, which shows its fact.
    fn at_figure(&self, code: Code, bound: &Binding, message: String) -> Diagnostic {
        let Fact { key, value, .. } = &bound.fact;
        self.error(code, bound.span(), message).key(key).label(format!("{key} is {value}"))
    }

    /// Records a test as checked, and reports it if it is false.
    pub fn judge_test(&mut self, bound: &Binding) {
        const HELP: &str = "if it means something else, cite that";
        let key = &bound.fact.key;
        let Some((tests, reason)) = self.catalog.test(key).as_deref().cloned() else { return };
        self.record(bound, !tests.contains(&false));
        if tests.contains(&false) {
            let message = format!("“{}” is not so: {reason}", cut(bound.text()));
            let error = self.error(Code::FalseClaim, bound.span(), message).key(key);
            let read = format!("it is read as {}", cut(key));
            self.report(if bound.link.is_some() { error } else { error.note(read).help(HELP) });
        }
    }

    /// Reports what a citation's words say against its fact.
    pub fn report_objection(
        &mut self,
        bound: &Binding,
        Objection { code, message, meant }: Objection,
    ) {
        const STRICT: &str = "or name its subject beside it; `subjects = \"warn\"` in \
                              driftpress.toml makes this a warning";
        let mut error = self.at_figure(code, bound, message);
        if let Some(Fact { key, value, .. }) = meant.filter(|it| it.key != bound.fact.key) {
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

    /// Records a figure as checked, and reports it if it is not its fact.
    pub fn judge(&mut self, bound: &Binding) {
        let outcome = bound.check(&bound.fact);
        self.record(bound, outcome.is_ok());
        if let Err(disagreement) = outcome {
            self.report(self.mismatch(bound, disagreement));
        } else if let Some(floor) = bound.link.and_then(|_| bound.crossed_floor()) {
            let message = format!("rounding carries this figure across the floor of {floor}");
            let error = self.at_figure(Code::FloorRounding, bound, message);
            self.report(error.help("quote it to more places"));
        }
    }

    fn mismatch(&self, bound: &Binding, disagreement: Disagreement) -> Diagnostic {
        let (fact, claim, written) = (&bound.fact, bound.claim.as_ref(), cut(bound.text()));
        let holds = |fact: &Fact| bound.check(fact).is_ok();
        let then = self.catalog.ledger.earlier(&fact.key).into_iter().find(|it| holds(&it.fact));
        let is_stale = then.as_ref().is_some_and(|then| then.superseded_by.is_some());
        let code = if is_stale { Code::StaleFigure } else { Code::FigureMismatch };
        let mut error = self.at_figure(code, bound, message(bound));
        let near_miss = claim.and_then(|claim| agree::near_miss(claim, &fact.value));
        error.hints.extend(near_miss.map(|why| Hint::Note(why.into())));
        // A figure that was once right for this very fact needs no other explanation.
        let unexplained = if then.is_none() { claim } else { None };
        let neighbour = unexplained.and_then(|claim| bound.neighbour(claim));
        let dated = self.as_dated(fact).filter(holds);

        // Why the number may not be what is wrong, and what to do then.
        const SIZES: &str = "the two are of different orders of magnitude";
        const SIGNS: &str = "the two have different signs";
        let doubt = match (&disagreement, &neighbour) {
            _ if dated.is_some() => {
                Some((format!("“{written}” was true on this page's date"), None))
            }
            (&Disagreement::Form(why), _) => Some((why.into(), None)),
            (_, Some(Fact { key, value, .. })) => {
                let why = format!("“{written}” is right for {key}, which is {value}");
                Some((why, Some("if the sentence is about that, cite it")))
            }
            (Disagreement::Size, _) => Some((SIZES.into(), Some("check the unit and the key"))),
            (Disagreement::Sign(_), _) => {
                Some((SIGNS.into(), Some("check the key and reword the sentence")))
            }
            _ => unexplained.and_then(|it| bound.nearer(it)).map(|other| {
                (
                    format!("“{written}” is nearer to {other}"),
                    Some("check which the sentence is about"),
                )
            }),
        };
        let corrections = if let Disagreement::Value(it) = &disagreement { &it[..] } else { &[] };
        let edits = self.corrections(bound.own.passage.block, corrections);
        let is_sure = doubt.is_none() && bound.is_mendable(then.is_some());
        let mut right = corrected(bound, corrections);
        let words = right.clone().unwrap_or_else(|| fact.value.to_string());

        let actions = [
            dated.as_ref().map(|then| self.cite_instead(Remedy::Pin, bound, then).sure_if(true)),
            Some(Action::new(Remedy::Correct, None, words, edits).sure_if(is_sure)),
            then.as_ref().map(|then| self.cite_instead(Remedy::Pin, bound, &then.fact)),
            neighbour.map(|other| self.cite_instead(Remedy::Cite, bound, &other)),
        ];
        if let Some((why, help)) = doubt {
            (error, right) = (error.note(why), None);
            error
                .hints
                .extend(help.map(|it| Hint::Help(format!("{it}; --fix leaves this figure alone"))));
        }
        let help = match (dated, then, right.map(|right| format!("write \"{right}\""))) {
            (Some(Fact { key, .. }), ..) => Some(format!("cite it as of then: fig:{key}")),
            (_, Some(then), write) => {
                error.hints.extend(history(written, &then).map(Hint::Note));
                let write = write.as_deref().unwrap_or("bring it up to date");
                Some(format!("{write}, or cite the old figure as fig:{}", then.fact.key))
            }
            (.., write) => write,
        };
        error.hints.extend(help.map(Hint::Help));
        error.offer(actions.into_iter().flatten())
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

fn message(bound: &Binding) -> String {
    let (fact, claim, tokens) = (&bound.fact, bound.claim.as_ref(), &bound.own.passage.tokens);
    let mut written = cut(bound.text());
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
