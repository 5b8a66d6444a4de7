//! Paired rows from one measure of each receipt's draws.

use super::{Paired, PairedArms};
use crate::project::spec::PairedMeasure;
use crate::reading::paired::Pairing;
use crate::reading::{Label, Metric, MetricUnit, Score, ScoredArm};
use crate::receipt::{Call, Case, Draw, Exclusion, Mode, Receipt, Shortcoming};
use crate::report::pairing::{self, Members};
use crate::report::{Column, Plan, Reader, Row, RowId};
use crate::text::listed;

pub fn read(plan: &Plan, columns: &[Column], reader: &mut Reader) -> Option<(Paired, Vec<Row>)> {
    let metric = metric(plan.measure);
    let members = pairing::rows(plan, columns, reader)?.into_iter();
    let rows: Vec<Row> =
        members.map(|(id, members)| row(id, &members, plan, metric.unit)).collect();
    if rows
        .iter()
        .filter_map(Row::paired)
        .flat_map(|row| &row.arms)
        .all(|arm| arm.scores().next().is_none())
    {
        let message = format!("no draw of these receipts records its {}", metric.title);
        return reader.fail(reader.incomparable(&plan.span, message));
    }
    let arms = [plan.arms.from, plan.arms.to].map(|mode| mode.slug().to_owned());
    Some((Paired { arms, metric, method: plan.interval_method(), is_of_receipts: true }, rows))
}

/// More tokens or tool calls may be what a skill is for, so they have no direction.
fn metric(measure: PairedMeasure) -> Metric {
    let unit = match measure {
        PairedMeasure::Score => MetricUnit::Score,
        PairedMeasure::Latency => MetricUnit::Milliseconds,
        PairedMeasure::Cost => MetricUnit::Money,
        _ => MetricUnit::Number,
    };
    Metric {
        name: measure.name().into(),
        title: measure.name().replace('-', " "),
        unit,
        better: unit.better(),
    }
}

fn row(id: RowId, members: &Members, plan: &Plan, unit: MetricUnit) -> Row {
    let (receipt, sources) = (&members[0].1.receipt, pairing::sources(members));
    let third =
        Mode::ALL.iter().copied().filter(|&mode| !plan.arms.has(mode) && receipt.has_arm(mode));
    let modes = [plan.arms.from, plan.arms.to].into_iter().chain(third);
    let arms: Vec<_> = modes.map(|mode| arm(receipt, mode, plan.measure)).collect();
    if let Some((verdict, why)) = withheld(receipt, plan) {
        let unread = PairedArms { arms, pairing: Pairing::default(), excluded: Vec::new() };
        return Row { verdict, withheld: Some(why), ..unread.into_row(id, sources) };
    }
    let pairing = Pairing::of([&arms[0], &arms[1]], &arms[2..], plan.interval_method(), unit);
    let excluded = receipt
        .cases
        .iter()
        .filter_map(|case| Some((case.id.clone(), exclusion(case, plan.measure)?.words())));
    PairedArms { arms, pairing, excluded: excluded.collect() }.into_row(id, sources)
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
    let mut cases: Vec<&Case> =
        receipt.cases.iter().filter(|case| exclusion(case, measure).is_none()).collect();
    cases.sort_by_key(|case| &case.id);
    for case in cases {
        let Some(arm) = case.arm(mode) else { continue };
        let runs = arm.draws.iter().map(|draw| number(receipt, draw, measure).map(Score::plain));
        scored
            .push(&case.id.as_str().into(), runs.chain(std::iter::repeat_n(None, arm.lost_draws)));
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
