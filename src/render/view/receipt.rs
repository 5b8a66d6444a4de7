//! A receipt's page.

use std::sync::Arc;

use serde::Serialize;

use super::charts::{band_text, numbers};
use super::table::row_anchor;
use super::{Property, Verdict, caveat_notes, properties};
use crate::fact::{Kind, Value};
use crate::project::spec::Reading;
use crate::reading::{Contrast, Label, OwnVerdict, Rule, RuleKind};
use crate::receipt::{Arm, Case, Declared, DeclaredFigure, Exclusion, Mode, Receipt, Spread};
use crate::render::chart::BandChart;
use crate::render::receipt_uses::ReceiptUse;
use crate::text::{capitalized, counted, listed, segment, short};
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
    /// Why it is not measured, inconclusive or short of draws.
    pub because: String,
    pub scores: Vec<Property>,
    /// A sentence for each thing that could not be recomputed.
    pub declared: Vec<String>,
    pub declared_costs: Vec<DeclaredCost>,
    pub caveats: Vec<String>,
    pub chart: Option<BandChart>,
    pub cases: Vec<CaseView<'a>>,
    pub uses: Vec<UseView<'a>>,
    pub costs: Vec<Property>,
    pub record: Vec<Property>,
}

#[derive(Serialize)]
pub struct DeclaredCost {
    pub name: String,
    pub value: String,
}

#[derive(Serialize)]
pub struct CaseView<'a> {
    pub id: &'a str,
    pub anchor: String,
    pub by_bands: &'static str,
    pub by_power: &'static str,
    /// Why it is in no aggregate and no verdict.
    pub excluded: Option<String>,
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

impl<'a> CaseView<'a> {
    fn of(case: &'a Case) -> Self {
        let verdict = |kind| Rule { kind, ..Rule::OWN }.read_lift(case).verdict.words();
        Self {
            id: &case.id,
            anchor: format!("case/{}", segment(&case.id)),
            by_bands: verdict(RuleKind::Bands),
            by_power: verdict(RuleKind::Power),
            excluded: case.excluded.as_ref().map(Exclusion::words),
            arms: [Mode::Baseline, Mode::WithSkill, Mode::Placebo]
                .into_iter()
                .filter_map(|mode| Some(ArmView::of(mode, case.arm(mode)?)))
                .collect(),
        }
    }
}

impl DeclaredCost {
    /// Under the field's own name, since a source may declare figures that no runner does.
    fn of(figure: &DeclaredFigure) -> Self {
        let (arm, field) =
            (figure.mode.map_or("judge", Mode::words), figure.field.replace('_', " "));
        Self { name: format!("{}: {field}", capitalized(arm)), value: figure.value.to_string() }
    }
}

impl<'a> ArmView<'a> {
    fn of(mode: Mode, arm: &'a Arm) -> Self {
        let drawn = arm.band.is_some_and(|band| band.spread == Spread::Draws);
        let line = |draw: &crate::receipt::Draw| {
            if drawn && draw.samples.len() == 1 {
                Kind::Score.show(draw.mean)
            } else if drawn {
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
        let own = OwnVerdict::of(receipt);
        let is_open =
            matches!(own.label, Label::NotMeasured | Label::Inconclusive | Label::NotEnoughDraws);
        let declared_costs = receipt.declared.iter().flat_map(|declared| match declared {
            Declared::Economics(figures) => figures.as_slice(),
            _ => &[],
        });
        Self {
            hash: &receipt.hash,
            skill: &receipt.skill,
            skill_url: format!("skills/{}/", segment(&receipt.skill)),
            model: &receipt.model,
            date: receipt.date.map(|date| date.to_string()),
            own: own.label.into(),
            reasons: listed(&own.reasons),
            because: if is_open { own.reason.words() } else { String::new() },
            scores: scores(receipt),
            declared: receipt.declared.iter().map(Declared::words).collect(),
            declared_costs: declared_costs.map(DeclaredCost::of).collect(),
            caveats: caveat_notes(
                ledger.row_keys(&receipt.hash).iter().flat_map(|key| ledger.caveats_under(key)),
            ),
            chart: lift_chart(receipt).1,
            cases: receipt.cases.iter().map(CaseView::of).collect(),
            uses: uses.iter().map(UseView::of).collect(),
            costs: costs(receipt),
            record: record(receipt),
        }
    }
}

fn scores(receipt: &Receipt) -> Vec<Property> {
    let shown = |value: Option<Value>| value.map(|value| value.rounded());
    let (lift, paired_lift) = if receipt.is_unpaired() {
        ("Lift as sealed, unpaired", receipt.paired_lift())
    } else {
        ("Lift", None)
    };
    properties([
        ("Baseline", shown(Value::band(receipt.aggregate(Mode::Baseline)))),
        ("With skill", shown(Value::band(receipt.aggregate(Mode::WithSkill)))),
        ("Placebo", shown(Value::band(receipt.aggregate(Mode::Placebo)))),
        (lift, shown(Value::lift(receipt.lift()))),
        ("Lift, paired by case", shown(Value::lift(paired_lift))),
    ])
}

fn costs(receipt: &Receipt) -> Vec<Property> {
    let Some(economics) = &receipt.economics else { return Vec::new() };
    let shown = |kind: Kind, figure: Option<f64>| figure.map(|figure| kind.show(figure));
    properties([
        ("Added cost per 1,000 calls", shown(Kind::Money, economics.cost_per_1k())),
        ("Added input tokens", shown(Kind::Number, economics.input_delta())),
        ("Added output tokens", shown(Kind::Number, economics.output_delta())),
        ("Added median latency", shown(Kind::Milliseconds, economics.latency_delta())),
        ("Judging, over all draws", shown(Kind::Money, economics.judge_cost)),
        ("Judging as sealed, last draws only", shown(Kind::Money, economics.partial_judge_cost)),
    ])
}

fn record(receipt: &Receipt) -> Vec<Property> {
    let start = |hash: &Option<String>| hash.as_deref().map(|hash| short(hash).to_owned());
    properties([
        ("Judge", receipt.judge.model.clone()),
        ("Judge samples", receipt.judge.samples.map(|n| n.to_string())),
        ("Surface", receipt.surface.clone()),
        ("Harness", receipt.harness.clone()),
        ("Runner", receipt.runner.clone()),
        ("Skill text", start(&receipt.skill_hash)),
        ("Suite", start(&receipt.suite_hash)),
        ("Schema", Some(receipt.schema.clone())),
        ("Level", Some(receipt.level.clone())),
    ])
}
