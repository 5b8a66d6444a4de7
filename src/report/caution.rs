//! What a reader should know before trusting a tally. No caution fails a build.

use super::{Comparison, Constancy, Report, Unit, fragile};
use crate::diagnostic::Code;
use crate::number::{fixed, signed};
use crate::reading::Label;
use crate::receipt::{Mode, Receipt};
use crate::text::{counted, distinct, listed};

#[derive(Debug, serde::Serialize)]
pub struct Caution {
    pub code: Code,
    pub summary: String,
    pub details: Vec<String>,
}

pub(super) fn cautions(report: &Report, judge: Option<&str>) -> Vec<Caution> {
    let mut found = Vec::new();
    let mut add = |code, summary: String, details: Vec<String>| {
        found.push(Caution { code, summary, details })
    };
    let receipts = report.receipts();
    let judges = distinct(receipts.iter().filter_map(|receipt| receipt.judge.model.as_deref()));
    if let Some(judge) = judge.filter(|judge| judges.iter().any(|used| used != judge)) {
        let summary = format!(
            "Judged by {}, where this site's judge is {judge}: this tally is not comparable with the others.",
            listed(&judges)
        );
        add(Code::OtherJudge, summary, Vec::new());
    }
    for comparison in report.comparisons() {
        let place = if report.others.is_empty() {
            String::new()
        } else {
            format!(" in “{}”", comparison.plan.name)
        };
        let moved = moved(report, comparison);
        if !moved.is_empty() {
            add(Code::AlsoMoved, format!("More moved{place} than the report's subject."), moved);
        }
        let unrecorded =
            comparison.still.iter().filter(|still| still.constancy == Constancy::NotRecorded);
        let unrecorded: Vec<_> = unrecorded.map(|still| still.what).collect();
        if !unrecorded.is_empty() {
            let summary = format!(
                "Not recorded{place}, so not known to be the same on both sides: the {}.",
                listed(&unrecorded)
            );
            add(Code::NotRecorded, summary, Vec::new());
        }
        let partial = comparison
            .rows
            .iter()
            .filter(|row| row.case_verdicts().any(|case| case != Label::NotMeasured));
        let partial: Vec<_> = partial
            .filter_map(|row| Some(format!("{}: {}", row.id, row.withheld.as_ref()?)))
            .collect();
        if comparison.plan.unit == Unit::Cases && !partial.is_empty() {
            add(
                Code::IncompleteReceipt,
                format!("The tally{place} counts cases of receipts that are not whole."),
                partial,
            );
        }
        let fragile = fragile::fragile(comparison);
        if !fragile.is_empty() {
            let summary = format!(
                "{}{place} would change if one judge sample or one draw were left out.",
                counted(fragile.len(), "verdict")
            );
            add(Code::FragileResult, summary, fragile);
        }
    }
    let each = |finding: fn(&Receipt) -> Option<String>| -> Vec<String> {
        let named = |r: &Receipt| {
            Some(format!("{} on {} ({}): {}", r.skill, r.model, r.short_hash(), finding(r)?))
        };
        receipts.iter().filter_map(|receipt| named(receipt)).collect()
    };
    for (code, summary, details) in [
        (
            Code::UnpairedLift,
            "A stored lift compares arms that cover different cases.",
            each(unpaired),
        ),
        (
            Code::PartialJudgeCost,
            "A stored judge cost counts only the last draw of each row.",
            each(partial_cost),
        ),
    ] {
        if !details.is_empty() {
            add(code, summary.to_owned(), details);
        }
    }
    found
}

fn moved(report: &Report, comparison: &Comparison) -> Vec<String> {
    let sentences = comparison.still.iter().filter_map(|still| {
        let Constancy::Differs(moves) = &still.constancy else { return None };
        let allowed = if still.reason.is_some() { ", which the report allows" } else { "" };
        Some(format!("The {} went from {}{allowed}", still.what, listed(moves)))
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

fn unpaired(receipt: &Receipt) -> Option<String> {
    let (sealed, paired) =
        (receipt.lift().filter(|_| receipt.is_unpaired())?, receipt.paired_lift()?);
    Some(format!(
        "{} as sealed, over {} cases against {}; {} over the {} that both arms have",
        signed(sealed.delta, 3),
        receipt.aggregate(Mode::WithSkill)?.n,
        receipt.aggregate(Mode::Baseline)?.n,
        signed(paired.delta, 3),
        receipt.paired_means().count(),
    ))
}

fn partial_cost(receipt: &Receipt) -> Option<String> {
    let economics = receipt.economics.as_ref()?;
    let (sealed, real) = (economics.partial_judge_cost?, economics.judge_cost?);
    Some(format!("${} as sealed, ${} over all draws", fixed(sealed, 2), fixed(real, 2)))
}
