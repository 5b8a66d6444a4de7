//! A receipt's page.

use std::sync::Arc;

use serde::Serialize;

use super::charts::{band_text, numbers};
use super::table::row_anchor;
use super::{Property, Verdict, caveat_notes, properties};
use crate::fact::{Kind, Value};
use crate::project::spec::Reading;
use crate::reading::{Contrast, OwnVerdict, Rule, RuleKind};
use crate::receipt::{Arm, Mode, Receipt, Spread};
use crate::render::chart::BandChart;
use crate::render::receipt_uses::ReceiptUse;
use crate::text::{counted, listed, segment, short};
use crate::version::Ledger;

#[derive(Serialize)]
pub struct ReceiptView<'a> {
    pub hash: &'a str,
    pub skill: &'a str,
    pub skill_url: String,
    pub model: &'a str,
    pub date: Option<String>,
    /// By the power rule.
    pub own: Verdict,
    /// Why it is not measured.
    pub reasons: String,
    pub scores: Vec<Property>,
    pub caveats: Vec<String>,
    pub chart: Option<BandChart>,
    pub cases: Vec<CaseView<'a>>,
    pub uses: Vec<UseView<'a>>,
    pub costs: Vec<Property>,
    pub record: Vec<Property>,
}

#[derive(Serialize)]
pub struct CaseView<'a> {
    pub id: &'a str,
    pub anchor: String,
    pub by_bands: &'static str,
    pub by_power: &'static str,
    pub arms: Vec<ArmView<'a>>,
}

#[derive(Serialize)]
pub struct ArmView<'a> {
    pub mode: &'static str,
    pub band: String,
    /// The judge's samples, a line for each draw.
    pub draws: String,
    pub reason: &'a str,
}

/// How one report reads the receipt.
#[derive(Serialize)]
pub struct UseView<'a> {
    pub report: &'a str,
    pub url: String,
    pub verdict: Option<Verdict>,
    pub how: String,
}

/// A receipt's baseline against its with-skill arm, by the band rule.
pub fn lift_chart(receipt: &Arc<Receipt>) -> (Contrast, Option<BandChart>) {
    let contrast = Contrast::lift(receipt, Rule { kind: RuleKind::Bands, ..Rule::OWN });
    let chart = BandChart::new(
        String::new(),
        &contrast.cases.iter().map(|case| (&contrast, case, None)).collect::<Vec<_>>(),
    );
    (contrast, chart)
}

impl<'a> ArmView<'a> {
    fn of(mode: Mode, arm: &'a Arm) -> Self {
        let drawn = arm.band.is_some_and(|band| band.spread == Spread::Draws);
        let line = |draw: &crate::receipt::Draw| {
            if drawn {
                format!("{} ← {}", Kind::Score.show(draw.mean), numbers(&draw.samples))
            } else {
                numbers(&draw.samples)
            }
        };
        let lost =
            (arm.lost_draws > 0).then(|| format!("{} lost", counted(arm.lost_draws, "draw")));
        Self {
            mode: mode.words(),
            band: band_text(Some(arm)),
            draws: arm.draws.iter().map(line).chain(lost).collect::<Vec<_>>().join("\n"),
            reason: &arm.reason,
        }
    }
}

impl<'a> UseView<'a> {
    fn of(usage: &ReceiptUse<'a>) -> Self {
        let ReceiptUse { report, row } = *usage;
        let Some((comparison, row)) = row else {
            return Self {
                report: &report.id,
                url: report.address(),
                verdict: None,
                how: "shown as evidence, and in no tally".to_owned(),
            };
        };
        let what = match comparison.plan.reading {
            Reading::Change => super::report::subject(report, comparison),
            _ if comparison.plan.is_paired() => {
                format!("across {}", listed(&comparison.column_names))
            }
            _ => "with against without the skill".to_owned(),
        };
        Self {
            report: &report.id,
            url: format!("{}#{}", report.address(), row_anchor(comparison, &row.id)),
            verdict: Some(row.verdict.into()),
            how: format!("by the {}, {what}", comparison.plan.rule.title()),
        }
    }
}

impl<'a> ReceiptView<'a> {
    pub fn of(receipt: &'a Arc<Receipt>, uses: &[ReceiptUse<'a>], ledger: &Ledger) -> Self {
        let by_power = Contrast::lift(receipt, Rule::OWN);
        let own = OwnVerdict::from_lift(&by_power);
        let (by_bands, chart) = lift_chart(receipt);
        let cases = receipt.cases.iter().zip(by_bands.verdicts().zip(by_power.verdicts())).map(
            |(case, (bands, power))| CaseView {
                id: &case.id,
                anchor: format!("case/{}", segment(&case.id)),
                by_bands: bands.words(),
                by_power: power.words(),
                arms: [Mode::Baseline, Mode::WithSkill, Mode::Placebo]
                    .into_iter()
                    .filter_map(|mode| Some(ArmView::of(mode, case.arm(mode)?)))
                    .collect(),
            },
        );
        let shown = |value: Option<Value>| value.map(|value| value.rounded());
        let costs = receipt.economics.as_ref().map(|economics| {
            properties([
                (
                    "Added cost per 1,000 calls",
                    economics.cost_per_1k().map(|x| Kind::Money.show(x)),
                ),
                ("Added input tokens", economics.input_delta().map(|x| Kind::Number.show(x))),
                ("Added output tokens", economics.output_delta().map(|x| Kind::Number.show(x))),
                (
                    "Added median latency",
                    economics.latency_delta().map(|x| Kind::Milliseconds.show(x)),
                ),
                ("Judging, over all draws", economics.judge_cost.map(|x| Kind::Money.show(x))),
                (
                    "Judging as sealed, last draws only",
                    economics.partial_judge_cost.map(|x| Kind::Money.show(x)),
                ),
            ])
        });
        Self {
            hash: &receipt.hash,
            skill: &receipt.skill,
            skill_url: format!("skills/{}/", segment(&receipt.skill)),
            model: &receipt.model,
            date: receipt.date.map(|date| date.to_string()),
            own: own.label.into(),
            reasons: listed(&own.reasons),
            scores: properties([
                ("Baseline", shown(Value::band(receipt.aggregate(Mode::Baseline)))),
                ("With skill", shown(Value::band(receipt.aggregate(Mode::WithSkill)))),
                ("Placebo", shown(Value::band(receipt.aggregate(Mode::Placebo)))),
                (
                    if receipt.is_unpaired() { "Lift as sealed, unpaired" } else { "Lift" },
                    shown(Value::lift(receipt.lift())),
                ),
                (
                    "Lift, paired by case",
                    shown(Value::lift(receipt.paired_lift()).filter(|_| receipt.is_unpaired())),
                ),
            ]),
            caveats: caveat_notes(
                ledger.row_keys(&receipt.hash).iter().flat_map(|key| ledger.caveats_under(key)),
            ),
            chart,
            cases: cases.collect(),
            uses: uses.iter().map(UseView::of).collect(),
            costs: costs.unwrap_or_default(),
            record: properties([
                ("Judge", receipt.judge.model.clone()),
                ("Judge samples", receipt.judge.samples.map(|n| n.to_string())),
                ("Surface", receipt.surface.clone()),
                ("Harness", receipt.harness.clone()),
                ("Runner", receipt.runner.clone()),
                ("Skill text", Some(short(&receipt.skill_hash).to_owned())),
                ("Suite", Some(short(&receipt.suite_hash).to_owned())),
                ("Schema", Some(receipt.schema.clone())),
                ("Level", Some(receipt.level.clone())),
            ]),
        }
    }
}
