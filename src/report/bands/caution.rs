//! What a reader should know before trusting verdicts that rest on bands.

use super::{Constancy, fragile};
use crate::diagnostic::Code;
use crate::number::signed;
use crate::reading::Label;
use crate::receipt::Receipt;
use crate::report::{Caution, Comparison, Report, RowId, Unit};
use crate::text::{counted, distinct, listed};

pub fn cautions(report: &Report, comparison: &Comparison, place: &str) -> Vec<Caution> {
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
    .into_iter()
    .flatten()
    .collect()
}

/// With one answer, a band is only the judge's disagreement with itself.
fn single_answer(comparison: &Comparison, place: &str) -> Option<Caution> {
    let entries = comparison.rows.iter().flat_map(|row| row.entries());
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
        return Some(Caution::new(Code::SingleAnswer, summary));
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
        comparison.held_constant().iter().filter(|held| held.constancy == Constancy::NotRecorded);
    let unrecorded: Vec<_> = unrecorded.map(|held| held.what).collect();
    if unrecorded.is_empty() {
        return None;
    }
    let summary = format!(
        "Not recorded{place}, so not known to be the same on both sides: the {}.",
        listed(&unrecorded)
    );
    Some(Caution::new(Code::NotRecorded, summary))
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
        for contrast in row.contrasts() {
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
    let sentences = comparison.held_constant().iter().filter_map(|held| {
        let Constancy::Differs(moves) = &held.constancy else { return None };
        let allowed = if held.reason.is_some() { ", which the report allows" } else { "" };
        Some(format!("The {} went from {}{allowed}", held.what, listed(moves)))
    });
    let plan = &comparison.plan;
    let sides = plan
        .columns
        .iter()
        .map(|&place| &report.columns[place])
        .filter(|_| plan.has_sides() && !plan.by_model());
    let mixed = sides.filter(|column| column.models().len() > 1).map(|column| {
        format!(
            "The side “{}” is not one model, but {}",
            column.heading(),
            listed(&column.models())
        )
    });
    mixed.chain(sentences).collect()
}
