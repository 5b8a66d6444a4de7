//! The page that shows where each figure of another page comes from.

use serde::Serialize;

use super::{Verdict, caveat_notes, receipt_url};
use crate::fact::{Depth, counted_label};
use crate::prose::{Findings, Standing};
use crate::text::{capitalized, distinct, short};
use crate::version::{Cited, Ledger};

#[derive(Serialize)]
pub struct FiguresView {
    pub figures: Vec<Derivation>,
    /// Each distinct rule once; a figure names its own by number.
    pub rules: Vec<Vec<String>>,
    pub attributed: Vec<Attributed>,
}

#[derive(Serialize)]
pub struct Derivation {
    pub key: String,
    pub value: String,
    /// The verdict that it is a count of.
    pub verdict: Option<Verdict>,
    pub about: String,
    /// The report, or the version of it, that the fact belongs to.
    pub report: Option<String>,
    pub report_url: Option<String>,
    pub superseded: bool,
    pub caveats: Vec<String>,
    /// Counting from 1.
    pub rule: Option<usize>,
    pub steps: Vec<StepView>,
}

#[derive(Serialize)]
pub struct StepView {
    pub level: usize,
    pub text: String,
    pub hash: Option<String>,
    pub url: Option<String>,
}

#[derive(Serialize)]
pub struct Attributed {
    pub text: String,
    pub reason: String,
}

/// What hovering over a figure shows.
pub fn preview(cited: &Cited, ledger: &Ledger) -> String {
    let fact = &cited.fact;
    let label = counted_label(&fact.key, &fact.value).map(|label| format!(" · {}", label.words()));
    let mut lines = vec![
        format!("{}{}", fact.value, label.unwrap_or_default()),
        format!("{}.", capitalized(fact.about)),
        fact.key.clone(),
    ];
    lines.extend(
        cited
            .superseded_by
            .map(|next| format!("Superseded by v{} on {}.", next.version, next.date)),
    );
    lines.extend(caveat_notes(ledger.caveats(fact)));
    lines.join("\n")
}

impl FiguresView {
    pub fn of(findings: &Findings, ledger: &Ledger) -> Self {
        let keys = findings.figures.iter().filter_map(|figure| match &figure.standing {
            Standing::Checked { key, agrees: true } => Some(key),
            _ => None,
        });
        let mut rules: Vec<Vec<String>> = Vec::new();
        let figures =
            distinct(keys).into_iter().filter_map(|key| ledger.get(key).ok()).map(|cited| {
                let own = cited.fact.rules();
                if !own.is_empty() && !rules.contains(&own) {
                    rules.push(own.clone());
                }
                let steps =
                    cited.steps(&ledger.facts, Depth::Cases).into_iter().map(|step| StepView {
                        url: step
                            .receipt
                            .as_deref()
                            .filter(|hash| ledger.facts.archive.get(hash).is_some())
                            .map(receipt_url),
                        hash: step.receipt.as_deref().map(|hash| short(hash).to_owned()),
                        level: step.level.min(3),
                        text: step.text,
                    });
                let report = ledger.facts.reports.get(cited.owner());
                Derivation {
                    key: cited.fact.key.clone(),
                    value: cited.fact.value.to_string(),
                    verdict: counted_label(&cited.fact.key, &cited.fact.value).map(Verdict::from),
                    about: capitalized(cited.fact.about),
                    report: report.map(|report| {
                        report.id.clone()
                            + &cited
                                .record
                                .map(|record| format!(" v{}", record.version))
                                .unwrap_or_default()
                    }),
                    report_url: report.map(|report| {
                        cited.record.map_or_else(|| report.address(), |record| record.address())
                    }),
                    superseded: cited.superseded_by.is_some(),
                    caveats: caveat_notes(ledger.caveats(&cited.fact)),
                    rule: rules.iter().position(|rule| *rule == own).map(|place| place + 1),
                    steps: steps.collect(),
                }
            });
        let figures = figures.collect();
        let attributed = findings.figures.iter().filter_map(|figure| match &figure.standing {
            Standing::Attributed(Some(reason)) => {
                Some(Attributed { text: figure.sentence.clone(), reason: reason.clone() })
            }
            _ => None,
        });
        Self { figures, rules, attributed: attributed.collect() }
    }
}
