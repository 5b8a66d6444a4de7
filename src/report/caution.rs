//! What a reader should know before trusting a tally. No caution fails a build.
//!
//! The cautions that print figures are in `fact`, which has those figures.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Comparison, Constancy, Report, RowId, Unit, fragile, fragile_trials, paired};
use crate::diagnostic::Code;
use crate::evidence::{Evidence, unfinished};
use crate::number::signed;
use crate::project::spec::Reading;
use crate::reading::Label;
use crate::receipt::{Mode, Receipt, undated};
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

/// The kinds of doubt, from the largest to the smallest.
const GRAVEST_FIRST: [Code; 14] = [
    Code::SingleAnswer,
    Code::IgnoredPlacebo,
    Code::HiddenRegression,
    Code::SelfJudged,
    Code::FewCases,
    Code::PartialEvidence,
    Code::UnpairedCase,
    Code::IncompleteReceipt,
    Code::LostDraw,
    Code::FragileResult,
    Code::AlsoMoved,
    Code::OtherJudge,
    Code::NotRecorded,
    Code::UnreadArm,
];

/// Those that bear on the headline come first, and among them the gravest.
pub(super) fn cautions(
    report: &Report,
    judge: Option<&str>,
    files: &BTreeMap<String, Arc<Evidence>>,
) -> Vec<Caution> {
    let mut groups: Vec<Vec<Caution>> =
        report.comparisons().map(|comparison| of_comparison(report, comparison)).collect();
    groups.resize_with(groups.len().max(1), Vec::new);
    let of_report = [
        judge.and_then(|judge| other_judge(report, judge)),
        self_judged(report),
        ignored_placebo(report),
        partial_results(files),
    ];
    groups[0].extend(of_report.into_iter().flatten());
    for group in &mut groups {
        group.sort_by_key(|caution| GRAVEST_FIRST.iter().position(|code| *code == caution.code));
    }
    groups.into_iter().flatten().collect()
}

fn of_comparison(report: &Report, comparison: &Comparison) -> Vec<Caution> {
    let place = if report.others.is_empty() {
        String::new()
    } else {
        format!(" in “{}”", report.title_of(comparison))
    };
    match &comparison.paired {
        Some(rows) => paired::cautions(rows, &place),
        None if comparison.plan.reading == Reading::Trials => {
            fragile_trials::cautions(&comparison.scenarios, &place)
        }
        None => of_rows(report, comparison, &place).into_iter().flatten().collect(),
    }
}

/// Another tool stopped before it had finished a file that the report rests on.
fn partial_results(files: &BTreeMap<String, Arc<Evidence>>) -> Option<Caution> {
    Caution::listing(
        Code::PartialEvidence,
        "An evaluation stopped early, so cases or runs may be missing from its counts.",
        files.values().filter_map(|file| unfinished(file)).collect(),
    )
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

fn of_rows(report: &Report, comparison: &Comparison, place: &str) -> [Option<Caution>; 7] {
    let (fragile, undone) = (fragile::fragile(comparison), undone_by_lost_draws(comparison));
    let verdict = if comparison.plan.unit == Unit::Cases { "case verdict" } else { "verdict" };
    [
        single_answer(comparison, place),
        hidden_regression(comparison, place),
        Caution::listing(
            Code::AlsoMoved,
            format!("More changed{place} than the one thing that is compared."),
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
                counted(fragile.len(), verdict)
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

/// With one answer, a band is only the judge's disagreement with itself.
fn single_answer(comparison: &Comparison, place: &str) -> Option<Caution> {
    let entries = comparison.rows.iter().flat_map(|row| &row.entries);
    let mut receipts: Vec<&Receipt> = entries.map(|entry| &*entry.receipt).collect();
    receipts.retain(|receipt| receipt.arms().any(|arm| arm.band.is_some()));
    let (single, repeated): (Vec<&Receipt>, Vec<&Receipt>) =
        receipts.into_iter().partition(|receipt| receipt.has_single_answers());
    if single.is_empty() {
        return None;
    }
    let doubt = "so no band shows how much another answer would have differed";
    if repeated.is_empty() {
        let summary = format!("Each score{place} rests on a single answer, {doubt}.");
        return Some(Caution { code: Code::SingleAnswer, summary, details: Vec::new() });
    }
    Caution::listing(
        Code::SingleAnswer,
        format!("In some receipts{place} each score rests on a single answer, {doubt}."),
        distinct(single.iter().map(|receipt| receipt.title())),
    )
}

fn hidden_regression(comparison: &Comparison, place: &str) -> Option<Caution> {
    let falls = comparison.hidden_falls();
    let summary = format!(
        "{}{place} regressed in {} whose verdict does not say so, by as much as {}.",
        counted(falls.len(), "case"),
        comparison.plan.unit,
        signed(falls.first()?.delta, 3)
    );
    let details = falls.iter().map(|fall| {
        let row = RowId { model: Some(fall.model.to_owned()), ..fall.row.id.clone() };
        format!("{row}, case {}: {}", fall.case, signed(fall.delta, 3))
    });
    Caution::listing(Code::HiddenRegression, summary, details.collect())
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

fn undone_by_lost_draws(comparison: &Comparison) -> Vec<String> {
    let mut found = Vec::new();
    for row in &comparison.rows {
        for contrast in &row.contrasts {
            for case in contrast.undone_by_lost_draws() {
                found.push(format!(
                    "{}: {} could undo “{}” in {} ({})",
                    row.id,
                    counted(contrast.lost_draws(case), "lost draw"),
                    case.result.verdict.words(),
                    contrast.id(case),
                    contrast.to.receipt.model,
                ));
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
        format!(
            "The side “{}” is not one model, but {}",
            column.heading(),
            listed(&column.models())
        )
    });
    mixed.chain(sentences).collect()
}
