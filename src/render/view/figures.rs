//! The page that shows where each figure of another page comes from.

use serde::Serialize;

use super::{Verdict, caveat_notes, evidence_url, receipt_url};
use crate::fact::{Depth, Step};
use crate::project::Config;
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
    /// What it is about: its skill, model, case and so on.
    pub subject: String,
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
    let label = fact.counted_label().map(|label| format!(" · {}", label.words()));
    let mut lines = vec![
        format!("{}{}", fact.value, label.unwrap_or_default()),
        format!("{}.", capitalized(&fact.about())),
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

impl StepView {
    fn of(step: Step, ledger: &Ledger, config: &Config) -> Self {
        let in_archive =
            step.receipt.as_deref().filter(|hash| ledger.facts.archive.get(hash).is_some());
        let file_url = step.file.as_deref().and_then(|path| evidence_url(path, config));
        Self {
            url: in_archive.map(receipt_url).or(file_url),
            hash: step.receipt.as_deref().map(|hash| short(hash).to_owned()),
            level: step.level.min(3),
            text: step.text,
        }
    }
}

impl Derivation {
    fn of(cited: &Cited, rule: Option<usize>, ledger: &Ledger, config: &Config) -> Self {
        let fact = &cited.fact;
        let report = fact.subject.report.as_deref().and_then(|id| ledger.facts.reports.get(id));
        let version =
            cited.record.map(|record| format!(" v{}", record.version)).unwrap_or_default();
        let steps = ledger.working(cited).outline(Depth::Cases);
        Self {
            key: fact.key.clone(),
            value: fact.value.to_string(),
            verdict: fact.counted_label().map(Verdict::from),
            about: capitalized(&fact.about()),
            subject: fact.subject.words_in_report(),
            report: report.map(|report| format!("{}{version}", report.id)),
            report_url: report.map(|report| {
                cited.record.map_or_else(|| report.address(), |record| record.address())
            }),
            superseded: cited.superseded_by.is_some(),
            caveats: caveat_notes(ledger.caveats(fact)),
            rule,
            steps: steps.into_iter().map(|step| StepView::of(step, ledger, config)).collect(),
        }
    }
}

impl FiguresView {
    pub fn of(findings: &Findings, ledger: &Ledger, config: &Config) -> Self {
        let keys = findings.figures.iter().filter_map(|figure| match &figure.standing {
            Standing::Checked { key, agrees: true } => Some(key),
            _ => None,
        });
        let (mut figures, mut rules) = (Vec::new(), Vec::<Vec<String>>::new());
        for cited in distinct(keys).into_iter().filter_map(|key| ledger.get(key).ok()) {
            let own = ledger.rules(&cited);
            if !own.is_empty() && !rules.contains(&own) {
                rules.push(own.clone());
            }
            let rule = rules.iter().position(|rule| *rule == own).map(|place| place + 1);
            figures.push(Derivation::of(&cited, rule, ledger, config));
        }
        let attributed = findings.figures.iter().filter_map(|figure| match &figure.standing {
            Standing::Attributed(Some(reason)) => {
                Some(Attributed { text: figure.sentence.clone(), reason: reason.clone() })
            }
            _ => None,
        });
        Self { figures, rules, attributed: attributed.collect() }
    }
}
