//! The cautions about a figure that a receipt stores, and that is not what a reader would expect.
//! Each sets the stored figure beside the expected one.

use std::sync::Arc;

use super::entry::value_of;
use super::lookup::Facts;
use super::measure::Measure;
use crate::diagnostic::Code;
use crate::receipt::{Mode, Receipt};
use crate::report::{Caution, Report};

pub fn stored_figure_cautions(report: &Report) -> impl Iterator<Item = Caution> + use<> {
    let receipts = report.receipts();
    let each = |finding: fn(&Arc<Receipt>) -> Option<String>| -> Vec<String> {
        let named = |r: &Arc<Receipt>| {
            let finding = finding(r)?;
            Some(format!("{}: {finding}", r.title()))
        };
        receipts.iter().filter_map(|receipt| named(receipt)).collect()
    };
    let cautions = [
        Caution::listing(
            Code::UnpairedLift,
            "A stored lift compares arms that cover different cases.",
            each(unpaired_lift),
        ),
        Caution::listing(
            Code::PartialJudgeCost,
            "A stored judge cost counts only the last draw of each row.",
            each(partial_judge_cost),
        ),
    ];
    cautions.into_iter().flatten()
}

fn unpaired_lift(receipt: &Arc<Receipt>) -> Option<String> {
    if !receipt.is_unpaired() {
        return None;
    }
    let facts = Facts::of_receipt(receipt);
    let without_band = |measure, arm| {
        let (kind, number) = value_of(&facts, measure, arm)?.scalar()?;
        Some(kind.show(number))
    };
    Some(format!(
        "{} as sealed, over {} cases against {}; {} over the {} that both arms have",
        without_band(Measure::Lift, None)?,
        without_band(Measure::ArmCases, Some(Mode::WithSkill))?,
        without_band(Measure::ArmCases, Some(Mode::Baseline))?,
        without_band(Measure::PairedLift, None)?,
        without_band(Measure::PairedCases, None)?,
    ))
}

fn partial_judge_cost(receipt: &Arc<Receipt>) -> Option<String> {
    // Most receipts have none, and need no facts made.
    receipt.economics.as_ref()?.partial_judge_cost?;
    let facts = Facts::of_receipt(receipt);
    let sealed = value_of(&facts, Measure::SealedJudgeCost, None)?.rounded();
    let whole = value_of(&facts, Measure::JudgeCost, None)?.rounded();
    Some(format!("{sealed} as sealed, {whole} over all draws"))
}
