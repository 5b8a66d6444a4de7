//! What a reader should know before trusting verdicts that rest on bands.

use super::{Constancy, fragile};
use crate::diagnostic::Code;
use crate::number::{fixed, signed};
use crate::project::spec::Reading;
use crate::reading::{Label, Question};
use crate::receipt::Receipt;
use crate::report::{Caution, Comparison, Report, Row, RowId, Unit};
use crate::text::{counted, distinct, listed};

pub fn cautions(report: &Report, comparison: &Comparison, place: &str) -> Vec<Caution> {
    let (fragile, undone) = (fragile::fragile(comparison), undone_by_lost_draws(comparison));
    let verdict = if comparison.plan.unit == Unit::Cases { "case verdict" } else { "verdict" };
    [
        single_answer(comparison, place),
        single_case(comparison),
        hidden_regression(comparison, place),
        also_moved(report, comparison, place),
        not_recorded(comparison, place),
        Caution::listing(
            Code::IncompleteReceipt,
            format!("The tally{place} counts cases of receipts that are not whole."),
            partly_counted(comparison),
        ),
        Caution::listing(
            Code::FragileResult,
            format!(
                "{}{place} would change if a single answer, or a single score by the judge, were left out.",
                counted(fragile.len(), verdict)
            ),
            fragile,
        ),
        Caution::listing(
            Code::LostDraw,
            format!(
                "{}{place} could change if the answers that were lost had been scored.",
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
    let doubt = "and another answer might have scored differently";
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

fn single_case(comparison: &Comparison) -> Option<Caution> {
    let mut contrasts = comparison.rows.iter().flat_map(Row::contrasts).peekable();
    contrasts.peek().filter(|_| comparison.is_headline)?;
    let summary = "Each skill was tested on a single task, which says little about other tasks.";
    contrasts
        .all(|contrast| contrast.cases.len() == 1)
        .then(|| Caution::new(Code::FewCases, summary))
}

/// A report that asks whether a score moved may also have set a model against itself. What moved
/// there shows how much moves with no cause.
pub fn moved_by_itself(report: &Report) -> Option<Caution> {
    let is_rerun = |row: &&Row| match row.entries() {
        [a, b] if row.withheld.is_none() => {
            (&a.receipt.model, &a.receipt.skill_hash) == (&b.receipt.model, &b.receipt.skill_hash)
        }
        _ => false,
    };
    let headline = report.headline().filter(|it| it.plan.reading == Reading::Change)?;
    let changes = report.others().iter().filter(|it| it.plan.reading == Reading::Change);
    let reruns: Vec<&Row> = changes.flat_map(|it| &it.rows).filter(is_rerun).collect();
    let has_moved = |row: &&Row| Label::Separated.includes(row.verdict);
    let moved: Vec<&Row> = reruns.iter().copied().filter(has_moved).collect();
    headline.rows.iter().filter(|row| !is_rerun(row)).find(has_moved)?;
    let summary = format!(
        "Set against itself, with no change of model or skill, {} also moved in {} of {}. So a move can have another cause.",
        listed(&distinct(moved.iter().flat_map(|row| row.models()))),
        moved.len(),
        counted(reruns.len(), "comparison")
    );
    let details =
        moved.iter().map(|row| format!("{}: {}", row.id, row.verdict.plain(Question::Move)));
    Caution::listing(Code::MovedByItself, summary, details.collect())
}

fn also_moved(report: &Report, comparison: &Comparison, place: &str) -> Option<Caution> {
    let held = comparison.held_constant().iter();
    let differing = held.filter(|held| matches!(held.constancy, Constancy::Differs(_)));
    let which = match &differing.map(|held| held.what).collect::<Vec<_>>()[..] {
        [] => String::new(),
        which => format!(": the {} too", listed(which)),
    };
    let summary = format!("More changed{place} than the one thing that is compared{which}.");
    Caution::listing(Code::AlsoMoved, summary, moved(report, comparison))
}

fn hidden_regression(comparison: &Comparison, place: &str) -> Option<Caution> {
    let falls = comparison.hidden_falls();
    let summary = format!(
        "{}{place} got worse, by as much as {}, where the overall verdict does not say so.",
        counted(falls.len(), "single case"),
        fixed(falls.first()?.delta.abs(), 3)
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
                    case.result.verdict.plain(comparison.question()),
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
