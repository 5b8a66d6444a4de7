//! A receipt's page.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::charts::numbers;
use super::receipt_list::{is_only_older, own_verdict};
use super::{Link, Property, Verdict, properties, receipt_caveats, receipt_url};
use crate::fact::{Fact, Facts, Kind, Measure, Value, value_of};
use crate::number::round;
use crate::project::spec::Reading;
use crate::reading::{Arms, Contrast, Help, Label, OwnVerdict, Rule};
use crate::receipt::{Arm, Case, Declared, DeclaredFigure, Draw, Exclusion, Mode, Receipt, Spread};
use crate::render::address::{Listing, case_url};
use crate::render::answer::ReadRun;
use crate::render::chart::BandChart;
use crate::render::receipt_uses::{ReceiptUse, ReceiptUses, Replacement};
use crate::text::{capitalized, counted, listed, segment, short};
use crate::version::Ledger;

#[derive(Serialize)]
pub struct ReceiptView<'a> {
    pub hash: &'a str,
    pub skill: &'a str,
    pub skill_url: String,
    pub model: &'a str,
    pub date: Option<String>,
    /// Whether the skill helped. None where nothing may rest on the receipt.
    pub help: Option<HelpView>,
    /// Why there is none.
    pub set_aside: Option<&'static str>,
    pub replaced: Vec<Replaced>,
    /// Whether its format is all that keeps it from a verdict of its own.
    pub is_only_older: bool,
    /// By the power rule.
    pub own: Verdict,
    /// The same against its placebo, if it has one.
    pub against_placebo: Option<Verdict>,
    /// Why it is not measured.
    pub reasons: String,
    /// Why it is withdrawn, not measured, inconclusive or short of draws.
    pub because: String,
    pub is_withdrawn: bool,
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
pub struct HelpView {
    pub verdict: Verdict,
    /// "Helped on 2 of 7 cases".
    pub words: String,
    pub rule: &'static str,
    pub single_answers: bool,
    /// Why it is no firm answer.
    pub because: Option<String>,
    /// Where its report gives the answer that it is a part of.
    pub report: Option<Link>,
    /// "run 2 of 3".
    pub run: Option<String>,
}

#[derive(Serialize)]
pub struct Replaced {
    pub amendment: Link,
    pub date: String,
    /// The receipt that stands in its place, if the archive has it.
    pub by: Option<Link>,
}

impl HelpView {
    fn of(run: &ReadRun, usages: &ReceiptUses) -> Option<Self> {
        let batch = usages.batch(run.receipt)?;
        Some(Self {
            verdict: run.verdict(),
            words: capitalized(&run.words()),
            rule: run.rule(),
            single_answers: run.receipt.has_single_answers(),
            because: run.reason().map(|reason| reason.words()),
            report: run.usage.map(|usage| Link::to_answer(usage.report, batch[0])),
            run: usages.place_among_runs(run.receipt),
        })
    }
}

impl Replaced {
    fn of(&Replacement { record, by }: &Replacement, ledger: &Ledger) -> Self {
        let by = by.filter(|hash| ledger.facts.archive.get(hash).is_some());
        Self {
            amendment: Link::to_amendment(record),
            date: record.date.to_string(),
            by: by.map(|hash| Link { url: receipt_url(hash), text: short(hash).to_owned() }),
        }
    }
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
    /// Whether the skill helped in it, as its receipt is read.
    pub verdict: Option<Verdict>,
    pub by_bands: &'static str,
    pub by_power: &'static str,
    /// Why it is in no aggregate and no verdict.
    pub excluded: Option<String>,
    pub arms: Vec<ArmView<'a>>,
}

#[derive(Serialize)]
pub struct ArmView<'a> {
    pub mode: &'static str,
    pub slug: &'static str,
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
    pub question: Option<&'static str>,
    pub how: String,
    /// Why that report does not count it.
    pub uncounted: Option<String>,
}

/// Two of a receipt's arms, case by case.
pub fn chart_of_cases(contrast: &Contrast, root: &str) -> Option<BandChart> {
    let url = |case| case_url(&contrast.to.receipt, contrast.id(case));
    let cases: Vec<_> =
        contrast.cases.iter().map(|case| (contrast, case, None, url(case))).collect();
    let mut chart = BandChart::new(String::new(), &cases, root)?;
    chart.cases.iter_mut().for_each(|strip| strip.sides.clear());
    Some(chart)
}

/// A receipt's own verdict, were its placebo its baseline.
fn against_placebo(receipt: &Arc<Receipt>) -> Option<Verdict> {
    if !receipt.has_arm(Mode::Placebo) {
        return None;
    }
    let help = Help::of_contrast(&Contrast::between(receipt, Arms::PLACEBO, Rule::OWN));
    Some(Verdict::of_help(help, Arms::PLACEBO))
}

impl<'a> CaseView<'a> {
    fn of(receipt: &Receipt, case: &'a Case, by_its_rule: Option<Verdict>) -> Self {
        let facts = Facts::of_case(receipt, case);
        Self {
            id: &case.id,
            anchor: format!("case/{}", segment(&case.id)),
            verdict: by_its_rule,
            by_bands: verdict(&facts, Measure::BandVerdict).words(),
            by_power: verdict(&facts, Measure::Verdict).words(),
            excluded: case.excluded.as_ref().map(Exclusion::words),
            arms: [Mode::Baseline, Mode::WithSkill, Mode::Placebo]
                .into_iter()
                .filter_map(|mode| Some(ArmView::of(mode, case.arm(mode)?, &facts)))
                .collect(),
        }
    }
}

impl DeclaredCost {
    /// Under the field's own name, since a source may declare figures that no runner does.
    fn of(figure: &DeclaredFigure) -> Self {
        let (arm, field) =
            (figure.mode.map_or("judge", Mode::words), figure.field.replace('_', " "));
        Self {
            name: format!("{}: {field}", capitalized(arm)),
            value: round(figure.value, 6).to_string(),
        }
    }
}

impl<'a> ArmView<'a> {
    fn of(mode: Mode, arm: &'a Arm, facts: &[Fact]) -> Self {
        let drawn = arm.band.is_some_and(|band| band.spread == Spread::Draws);
        let line = |draw: &Draw| {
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
            slug: mode.slug(),
            band: value_of(facts, Measure::Score, Some(mode))
                .map_or("not measured".to_owned(), Value::rounded),
            draws: arm.draws.iter().map(line).chain(lost).collect::<Vec<_>>().join("\n"),
            reason: &arm.reason,
        }
    }
}

impl<'a> UseView<'a> {
    fn of(usage: &ReceiptUse<'a>) -> Self {
        let ReceiptUse { report, row, .. } = *usage;
        let Some((comparison, row)) = row else {
            return Self {
                report: &report.id,
                url: report.address(),
                verdict: None,
                question: None,
                how: "shown, but not compared".to_owned(),
                uncounted: None,
            };
        };
        let (id, uncounted) = (&row.id, &row.uncounted);
        let what = match comparison.plan.reading {
            Reading::Change | Reading::Paired => report.subject(comparison),
            _ if comparison.plan.has_sides() => {
                let sides: Vec<_> =
                    report.columns_of(comparison).map(|column| column.heading()).collect();
                format!("across {}", listed(&sides))
            }
            _ if comparison.plan.arms != Arms::LIFT => comparison.plan.arms.words(),
            _ => "with the skill against without it".to_owned(),
        };
        Self {
            report: &report.id,
            url: usage.link().url,
            verdict: Some(Verdict::of_row(comparison, row)),
            question: comparison.question().words(),
            how: match (id.run, usage.run) {
                (Some(run), Some(_)) => format!("run {run}, {what}"),
                (Some(run), None) => {
                    format!("{what}, beside run {run} of the other side")
                }
                (None, _) => what,
            },
            uncounted: uncounted.clone().filter(|_| row.verdict != Label::Withdrawn),
        }
    }
}

impl<'a> ReceiptView<'a> {
    pub fn of(receipt: &'a Arc<Receipt>, usages: &ReceiptUses<'a>, ledger: &Ledger) -> Self {
        let (facts, own) = (Facts::of_receipt(receipt), OwnVerdict::of(receipt));
        let is_open = matches!(
            own.label,
            Label::Withdrawn | Label::NotMeasured | Label::Inconclusive | Label::NotEnoughDraws
        );
        let declared_costs = receipt.declared.iter().flat_map(|declared| match declared {
            Declared::Economics(figures) => figures.as_slice(),
            _ => &[],
        });
        let run = ReadRun::of(receipt, usages.reading(receipt));
        // The samples are on this same page.
        let mut chart = chart_of_cases(&run.contrast, "");
        let mut verdicts = HashMap::new();
        for strip in chart.iter_mut().flat_map(|chart| &mut chart.cases) {
            strip.href = format!("#case/{}", segment(&strip.name));
            verdicts.extend((!run.is_paired).then(|| (strip.name.clone(), strip.verdict)));
        }
        Self {
            hash: &receipt.hash,
            skill: &receipt.skill,
            skill_url: Listing::Skill(&receipt.skill).address(),
            model: &receipt.model,
            date: receipt.date.map(|date| date.to_string()),
            help: HelpView::of(&run, usages),
            replaced: usages
                .replacements(receipt)
                .iter()
                .map(|it| Replaced::of(it, ledger))
                .collect(),
            is_only_older: is_only_older(receipt),
            own: own_verdict(receipt, own.label),
            set_aside: usages.why_set_aside(receipt),
            against_placebo: against_placebo(receipt),
            reasons: listed(&own.reasons),
            because: if is_open { own.reason.words() } else { String::new() },
            scores: scores(receipt, &facts, ledger),
            is_withdrawn: receipt.withdrawn.is_some(),
            declared: receipt.declared.iter().map(Declared::words).collect(),
            declared_costs: declared_costs.map(DeclaredCost::of).collect(),
            caveats: receipt_caveats(receipt, ledger),
            chart,
            cases: receipt
                .cases
                .iter()
                .map(|case| CaseView::of(receipt, case, verdicts.get(&case.id).copied()))
                .collect(),
            uses: usages.of_receipt(receipt).iter().map(UseView::of).collect(),
            costs: costs(&facts),
            record: record(receipt, &facts),
        }
    }
}

fn shown(facts: &[Fact], measure: Measure) -> Option<String> {
    value_of(facts, measure, None).map(|value| measure.cell(value))
}

fn verdict(facts: &[Fact], measure: Measure) -> Label {
    match value_of(facts, measure, None) {
        Some(&Value::Label(label)) => label,
        _ => Label::NotMeasured,
    }
}

fn scores(receipt: &Receipt, facts: &[Fact], ledger: &Ledger) -> Vec<Property> {
    let fact =
        |measure, arm| facts.iter().find(|it| it.measure == measure && it.subject.arm == arm);
    let score = |mode| Some(super::fields::shown(fact(Measure::Score, Some(mode))?, ledger));
    let lift_by = |measure| {
        let fact = fact(measure, None)?;
        Some(fact.value.rounded() + if ledger.caveats(fact).is_empty() { "" } else { "†" })
    };
    let over_placebo = Value::lift(Arms::PLACEBO.difference(receipt));
    let is_unpaired = value_of(facts, Measure::PairedCases, None).is_some();
    let lift = if is_unpaired { "Lift as sealed, unpaired" } else { "Lift" };
    properties([
        ("Without the skill", score(Mode::Baseline)),
        ("With the skill", score(Mode::WithSkill)),
        ("Placebo", score(Mode::Placebo)),
        (lift, lift_by(Measure::Lift)),
        ("Lift, paired by case", lift_by(Measure::PairedLift)),
        ("Over the placebo", over_placebo.map(|difference| difference.rounded())),
    ])
}

fn costs(facts: &[Fact]) -> Vec<Property> {
    properties([
        ("Added cost per 1,000 calls", shown(facts, Measure::CostPer1k)),
        ("Added input tokens", shown(facts, Measure::InputDelta)),
        ("Added output tokens", shown(facts, Measure::OutputDelta)),
        ("Added median latency", shown(facts, Measure::LatencyDelta)),
        ("Judging, over all draws", shown(facts, Measure::JudgeCost)),
        ("Judging as sealed, last draws only", shown(facts, Measure::SealedJudgeCost)),
    ])
}

fn record(receipt: &Receipt, facts: &[Fact]) -> Vec<Property> {
    let start = |hash: &Option<String>| hash.as_deref().map(|hash| short(hash).to_owned());
    properties([
        ("Judge", shown(facts, Measure::Judge)),
        ("Judge samples", shown(facts, Measure::JudgeSamples)),
        ("Surface", receipt.surface.clone()),
        ("Harness", receipt.harness.clone()),
        ("Runner", shown(facts, Measure::Runner)),
        ("Skill as recorded", receipt.recorded_skill.clone()),
        ("Skill text", start(&receipt.skill_hash)),
        ("Suite", start(&receipt.suite_hash)),
        ("Schema", Some(receipt.schema.clone())),
        ("Level", Some(receipt.level.clone())),
    ])
}
