//! Paired rows from one measure of each receipt's draws.

use std::sync::Arc;

use super::{Paired, PairedRow};
use crate::diagnostic::Code;
use crate::project::spec::{FigureUnit, PairedMeasure, ReportSpec};
use crate::reading::Label;
use crate::reading::paired::{Pairing, Score, ScoredArm};
use crate::receipt::{Call, Case, Draw, Exclusion, Mode, Receipt, Shortcoming};
use crate::report::{Column, Entry, Plan, Reader, RowId, pairing, uncounted};
use crate::text::listed;

pub fn read(
    plan: &Plan,
    spec: &ReportSpec,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<Paired> {
    let mut rows = Vec::new();
    for (id, members) in pairing::rows(plan, columns, reader)? {
        let (column, entry) = members[0];
        let uncounted = uncounted::reason(spec, std::slice::from_ref(entry));
        let (entry, columns) = (entry.clone(), vec![Arc::clone(&column.name)]);
        let row = row(id, &entry, plan);
        rows.push(PairedRow { entry: Some(entry), columns, uncounted, ..row });
    }
    let measure = plan.measure.name().replace('-', " ");
    if rows.iter().flat_map(|row| &row.arms).all(|arm| arm.scores().next().is_none()) {
        let message = format!("no draw of these receipts records its {measure}");
        return reader.fail(reader.source.error(Code::Incomparable, plan.span.clone(), message));
    }
    let unit = match plan.measure {
        PairedMeasure::Score => FigureUnit::Score,
        PairedMeasure::Latency => FigureUnit::Milliseconds,
        PairedMeasure::Cost => FigureUnit::Money,
        _ => FigureUnit::Number,
    };
    Some(Paired {
        arms: [plan.arms.from, plan.arms.to].map(|mode| mode.slug().to_owned()),
        measure,
        unit,
        method: plan.interval_method(),
        rows,
    })
}

fn row(id: RowId, Entry { receipt, .. }: &Entry, plan: &Plan) -> PairedRow {
    let third =
        Mode::ALL.iter().copied().filter(|&mode| !plan.arms.has(mode) && receipt.has_arm(mode));
    let modes = [plan.arms.from, plan.arms.to].into_iter().chain(third);
    let arms: Vec<_> = modes.map(|mode| arm(receipt, mode, plan.measure)).collect();
    if let Some((verdict, why)) = withheld(receipt, plan) {
        return PairedRow {
            verdict,
            withheld: Some(why),
            ..PairedRow::new(id, arms, Pairing::default())
        };
    }
    let pairing = Pairing::of(
        [&arms[0], &arms[1]],
        &arms[2..],
        plan.interval_method(),
        plan.measure == PairedMeasure::Score,
    );
    let excluded = receipt
        .cases
        .iter()
        .filter_map(|case| Some((case.id.clone(), exclusion(case, plan.measure)?.words())));
    PairedRow { excluded: excluded.collect(), ..PairedRow::new(id, arms, pairing) }
}

/// The verdict of a receipt that is not read at all, and why. One that only lost rows is read.
fn withheld(receipt: &Receipt, plan: &Plan) -> Option<(Label, String)> {
    if let Some(why) = &receipt.withdrawn {
        return Some((Label::Withdrawn, why.clone()));
    }
    let mut found = receipt.run_shortcomings();
    found.retain(|shortcoming| *shortcoming != Shortcoming::Incomplete);
    if plan.arms.has(Mode::Placebo) && !receipt.has_arm(Mode::Placebo) {
        found.push(Shortcoming::NoPlacebo);
    }
    let reasons: Vec<_> = found.iter().map(Shortcoming::words).collect();
    (!reasons.is_empty()).then(|| (Label::NotMeasured, listed(&reasons)))
}

/// Why a case's scores cannot be compared. Its tokens and times still can.
fn exclusion(case: &Case, measure: PairedMeasure) -> Option<Exclusion> {
    if measure != PairedMeasure::Score {
        return None;
    }
    match &case.excluded {
        // The pairing names a case that lost a row.
        Some(Exclusion::LostRow) => None,
        Some(other) => Some(other.clone()),
        None => {
            let has_all_rows = Mode::ALL.iter().all(|&mode| case.band(mode).is_some());
            (has_all_rows && case.aggregated_mean(Mode::Placebo).is_none())
                .then_some(Exclusion::JudgedDifferently)
        }
    }
}

fn arm(receipt: &Receipt, mode: Mode, measure: PairedMeasure) -> ScoredArm {
    let mut scored = ScoredArm::named(mode.slug());
    for case in receipt.cases.iter().filter(|case| exclusion(case, measure).is_none()) {
        let Some(arm) = case.arm(mode) else { continue };
        let runs = scored.cases.entry(case.id.clone()).or_default();
        runs.lost = arm.lost_draws;
        for draw in &arm.draws {
            runs.add(number(receipt, draw, measure).map(Score::plain));
        }
    }
    scored
}

fn number(receipt: &Receipt, draw: &Draw, measure: PairedMeasure) -> Option<f64> {
    let used = draw.used;
    match measure {
        PairedMeasure::Score => Some(draw.mean),
        PairedMeasure::OutputTokens => used.output_tokens,
        PairedMeasure::InputTokens => used.input_tokens,
        PairedMeasure::ToolCalls => used.tool_calls,
        PairedMeasure::Latency => used.wall_ms,
        PairedMeasure::Cost => {
            // Every answer of a receipt has the same price.
            let price = receipt.economics.as_ref()?.answers.first()?.price;
            let (input_tokens, output_tokens) = (used.input_tokens, used.output_tokens);
            Call { mode: None, input_tokens, output_tokens, wall_ms: None, price }.cost()
        }
    }
}
