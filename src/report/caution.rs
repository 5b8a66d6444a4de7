//! What a reader should know before trusting a tally. No caution fails a build.
//!
//! The cautions that print figures are in `fact`, which has those figures.

use super::{Comparison, Constancy, Report, Unit, fragile, paired};
use crate::diagnostic::Code;
use crate::reading::{Label, RuleKind};
use crate::receipt::{Mode, undated};
use crate::text::{counted, distinct, listed};

#[derive(Debug, serde::Serialize)]
pub struct Caution {
    pub code: Code,
    pub summary: String,
    pub details: Vec<String>,
}

impl Caution {
    /// A caution that has something to list, or none.
    pub fn listing(code: Code, summary: impl Into<String>, details: Vec<String>) -> Option<Self> {
        (!details.is_empty()).then(|| Self { code, summary: summary.into(), details })
    }
}

pub(super) fn cautions(report: &Report, judge: Option<&str>) -> Vec<Caution> {
    let mut found = Vec::from_iter(judge.and_then(|judge| other_judge(report, judge)));
    found.extend(self_judged(report));
    found.extend(ignored_placebo(report));
    for comparison in report.comparisons() {
        let place = if report.others.is_empty() {
            String::new()
        } else {
            format!(" in “{}”", comparison.plan.name)
        };
        match &comparison.paired {
            Some(rows) => found.extend(paired::cautions(rows, &place)),
            None => found.extend(of_comparison(report, comparison, &place).into_iter().flatten()),
        }
    }
    found
}

fn other_judge(report: &Report, judge: &str) -> Option<Caution> {
    let receipts = report.receipts();
    let mut identities = receipts.iter().filter_map(|receipt| receipt.judge.identity());
    if identities.all(|used| used == undated(judge)) {
        return None;
    }
    let judges = distinct(receipts.iter().filter_map(|receipt| receipt.judge.model.as_deref()));
    let summary = format!(
        "Judged by {}, where this site's judge is {judge}: this tally is not comparable with the others.",
        listed(&judges)
    );
    Some(Caution { code: Code::OtherJudge, summary, details: Vec::new() })
}

fn self_judged(report: &Report) -> Option<Caution> {
    let own = report.receipts().into_iter().filter(|receipt| receipt.is_self_judged());
    let models = distinct(own.map(|receipt| receipt.model.as_str()));
    if models.is_empty() {
        return None;
    }
    let summary = format!(
        "Judged by the model that answered, which may favour its own work: {}.",
        listed(&models)
    );
    Some(Caution { code: Code::SelfJudged, summary, details: Vec::new() })
}

fn ignored_placebo(report: &Report) -> Option<Caution> {
    if report.comparisons().any(|comparison| comparison.plan.arms.has(Mode::Placebo)) {
        return None;
    }
    let with_placebo =
        report.receipts().into_iter().filter(|receipt| receipt.has_arm(Mode::Placebo));
    Caution::listing(
        Code::IgnoredPlacebo,
        "No verdict here reads the placebo arm that was run, so none says that a skill beat it.",
        distinct(with_placebo.map(|receipt| format!("{} on {}", receipt.skill, receipt.model))),
    )
}

fn of_comparison(report: &Report, comparison: &Comparison, place: &str) -> [Option<Caution>; 5] {
    let (fragile, undone) = (fragile::fragile(comparison), undone_by_lost_draws(comparison));
    [
        Caution::listing(
            Code::AlsoMoved,
            format!("More moved{place} than the report's subject."),
            moved(report, comparison),
        ),
        not_recorded(comparison, place),
        Caution::listing(
            Code::IncompleteReceipt,
            format!("The tally{place} counts cases of receipts that are not whole."),
            partly_counted(comparison),
        ),
        Caution::listing(
            Code::FragileResult,
            format!(
                "{}{place} would change if one judge sample or one draw were left out.",
                counted(fragile.len(), "verdict")
            ),
            fragile,
        ),
        Caution::listing(
            Code::LostDraw,
            format!(
                "{}{place} could change if the draws that were lost had been scored.",
                counted(undone.len(), "case verdict")
            ),
            undone,
        ),
    ]
}

fn not_recorded(comparison: &Comparison, place: &str) -> Option<Caution> {
    let unrecorded =
        comparison.held_constant.iter().filter(|held| held.constancy == Constancy::NotRecorded);
    let unrecorded: Vec<_> = unrecorded.map(|held| held.what).collect();
    if unrecorded.is_empty() {
        return None;
    }
    let summary = format!(
        "Not recorded{place}, so not known to be the same on both sides: the {}.",
        listed(&unrecorded)
    );
    Some(Caution { code: Code::NotRecorded, summary, details: Vec::new() })
}

/// The rows without a verdict whose cases are in the tally all the same.
fn partly_counted(comparison: &Comparison) -> Vec<String> {
    if comparison.plan.unit != Unit::Cases {
        return Vec::new();
    }
    let counted = comparison
        .rows
        .iter()
        .filter(|row| row.case_verdicts().any(|case| case != Label::NotMeasured));
    counted.filter_map(|row| Some(format!("{}: {}", row.id, row.withheld.as_ref()?))).collect()
}

/// The band rule reads only the measured draws. The power rule allows for lost ones itself.
fn undone_by_lost_draws(comparison: &Comparison) -> Vec<String> {
    let mut found = Vec::new();
    for row in &comparison.rows {
        for contrast in row.contrasts.iter().filter(|it| it.rule.kind == RuleKind::Bands) {
            for case in &contrast.cases {
                let verdict = case.result.verdict;
                if let [Some(a), Some(b)] = contrast.arms(case)
                    && !contrast.rule.holds(verdict, a, b)
                {
                    found.push(format!(
                        "{}: {} could undo “{}” in {} ({})",
                        row.id,
                        counted(contrast.lost_draws(case), "lost draw"),
                        verdict.words(),
                        contrast.id(case),
                        contrast.to.receipt.model,
                    ));
                }
            }
        }
    }
    found
}

fn moved(report: &Report, comparison: &Comparison) -> Vec<String> {
    let sentences = comparison.held_constant.iter().filter_map(|held| {
        let Constancy::Differs(moves) = &held.constancy else { return None };
        let allowed = if held.reason.is_some() { ", which the report allows" } else { "" };
        Some(format!("The {} went from {}{allowed}", held.what, listed(moves)))
    });
    let plan = &comparison.plan;
    let sides = plan
        .columns
        .iter()
        .map(|&place| &report.columns[place])
        .filter(|_| plan.is_paired() && !plan.by_model());
    let mixed = sides.filter(|column| column.models().len() > 1).map(|column| {
        format!("Column {} is not one model, but {}", column.name, listed(&column.models()))
    });
    mixed.chain(sentences).collect()
}
