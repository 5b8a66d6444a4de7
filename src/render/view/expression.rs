//! An expression as a sentence, for the readers of its derivation.

use super::figures::subject;
use crate::fact::Fact;
use crate::fact::expression::{Expr, Function};
use crate::reading::Label;
use crate::text::{distinct, listed};
use crate::version::Ledger;

/// "“Lift” (api-docs, on heron-3)". `about` is the fact, or the several, whose subject to give.
pub fn name(fact: &Fact, about: &Fact, ledger: &Ledger) -> String {
    let of = &about.subject;
    let report = of.report.as_deref().and_then(|id| ledger.facts.reports.get(id));
    let mut heading = fact.measure.heading(fact.subject.arm);
    if let Some(own) = fact.subject.figure.as_ref().or(fact.subject.class.as_ref()) {
        heading = own.to_string();
    }
    heading.extend(fact.part.map(|part| format!(", {}", part.words())));
    let version = of.version.as_ref().map(|version| format!("v{version}"));
    let parts = [subject(about, report)].into_iter().chain(version).filter(|it| !it.is_empty());
    match parts.collect::<Vec<_>>().join(", ") {
        own if own.is_empty() => format!("“{heading}”"),
        own => format!("“{heading}” ({own})"),
    }
}

/// "“Verdict” is regressed only for release-notes".
pub fn words(expression: &Expr, ledger: &Ledger) -> String {
    use Function::*;
    let say = |part: &Expr| words(part, ledger);
    let typed = |names: &[Expr]| listed(&Vec::from_iter(names.iter().map(Expr::to_string)));
    match expression {
        Expr::Number(x) => crate::number::round(*x, 6).to_string(),
        Expr::Key(_) | Expr::Set(_) => match ledger.evaluate(expression) {
            Ok(all) if all.read.len() == 1 => name(&all.read[0], &all.read[0], ledger),
            Ok(all) => {
                let names = distinct(all.read.iter().map(|fact| name(fact, &all.fact, ledger)));
                format!("each {}", listed(&names))
            }
            Err(_) => expression.to_string(),
        },
        Expr::Is(left, any) => {
            let word = |word| Label::from_name(word).map_or(word, |label| label.words());
            let any = Vec::from_iter(any.iter().map(|it| word(it.as_str())));
            format!("{} is {}", say(left), any.join(" or "))
        }
        Expr::Call(function, operands) => {
            let Some((first, rest)) = operands.split_first() else { return String::new() };
            let (first, second) = (say(first), || rest.first().map(say).unwrap_or_default());
            // These tell the things apart, so what they say is not so of each.
            let one = first.strip_prefix("each ").unwrap_or(&first);
            let of_all = |what: &str| {
                let all = Vec::from_iter([one.to_owned()].into_iter().chain(rest.iter().map(say)));
                format!("the {what} of {}", listed(&all))
            };
            match function {
                Difference => format!("{first} minus {}", second()),
                Ratio => format!("{first} divided by {}", second()),
                More => format!("{first} is more than {}", second()),
                Less => format!("{first} is less than {}", second()),
                Sum | Mean | Median | Range => of_all(function.name()),
                Min => of_all("smallest value"),
                Max => of_all("largest value"),
                Count => format!("how often {one}"),
                None => format!("{one} for none"),
                Only => format!("{one} only for {}", typed(rest)),
                Top => format!("{one} is highest for {}", typed(rest)),
                Bottom => format!("{one} is lowest for {}", typed(rest)),
            }
        }
    }
}
