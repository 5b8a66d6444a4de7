//! How a fact follows from the samples, as an outline.

use super::figures::operand_key;
use super::{Basis, Fact, Facts, Value, counted_label};
use crate::number::signed;
use crate::reading::{CaseReading, CaseResult, Contrast, Label, OwnVerdict, Rule, Scenario};
use crate::receipt::{Arm, Mode, Receipt};
use crate::report::{Comparison, Definition, Figure, Report, Rollup, Row};
use crate::text::{counted, listed};

/// One line of the outline.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Step {
    pub level: usize,
    pub text: String,
    /// The hash of the receipt that the line is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Down to the deciding cases and the receipts.
    Cases,
    /// Down to every sample.
    Samples,
}

struct Outline {
    steps: Vec<Step>,
    depth: Depth,
    /// The verdict that the fact counts.
    label: Option<Label>,
}

impl Fact<'_> {
    /// The rules that the fact was read by, in plain words.
    pub fn rules(&self) -> Vec<String> {
        match self.basis {
            Basis::Rows(comparison, _)
            | Basis::Cases(comparison, _)
            | Basis::Trials(comparison, _) => comparison.rule_words(),
            Basis::Case(contrast, _) => vec![contrast.rule.words()],
            Basis::Receipt(_) | Basis::ReceiptCase(..) if self.key.ends_with("verdict") => {
                vec![Rule::OWN.words()]
            }
            _ => Vec::new(),
        }
    }

    pub fn steps(&self, facts: &Facts, depth: Depth) -> Vec<Step> {
        let mut outline =
            Outline { steps: Vec::new(), depth, label: counted_label(&self.key, &self.value) };
        let last = self.key.rsplit('/').next().unwrap_or_default();
        match self.basis {
            Basis::Nothing => {}
            Basis::Report(_) | Basis::Rows(..)
                if matches!(last, "date" | "floor" | "rule" | "columns") =>
            {
                outline.line(0, "Set by the report's front matter, or by its type.");
            }
            Basis::Report(report) => {
                report.receipts().iter().for_each(|receipt| outline.receipt(0, receipt))
            }
            Basis::Column(column) => {
                column.entries.iter().for_each(|entry| outline.receipt(0, &entry.receipt))
            }
            Basis::Rows(comparison, rows) => {
                let rows =
                    rows.iter().filter(|row| last != "low-resolution" || row.is_low_resolution());
                rows.for_each(|row| outline.row(comparison, row));
            }
            Basis::Cases(comparison, rows) => {
                rows.iter().for_each(|row| outline.cases(comparison, row, last))
            }
            Basis::Case(contrast, case) => {
                outline.depth = Depth::Samples;
                outline.case(0, contrast, case);
                outline.receipt(0, &contrast.from.receipt);
                if !contrast.is_lift() {
                    outline.receipt(0, &contrast.to.receipt);
                }
            }
            Basis::Receipt(receipt) => {
                outline.receipt(0, receipt);
                if last.ends_with("verdict") {
                    OwnVerdict::of(receipt)
                        .reasons
                        .iter()
                        .for_each(|reason| outline.line(1, format!("not measured: {reason}")));
                }
                outline.workings(receipt, last);
            }
            Basis::ReceiptCase(receipt, place) => {
                let case = &receipt.cases[place];
                outline.depth = Depth::Samples;
                outline.receipt(0, receipt);
                outline.line(1, &case.id);
                Mode::ALL.iter().for_each(|mode| outline.arm(2, mode.words(), case.arm(*mode)));
            }
            Basis::Trials(comparison, scenarios) => {
                scenarios.iter().for_each(|scenario| outline.scenario(comparison, scenario))
            }
            Basis::Figure(report, figure) => outline.figure(0, facts, report, figure),
        }
        if outline.steps.is_empty() && outline.label.is_some() {
            outline.line(0, "Nothing has this verdict.");
        }
        outline.steps
    }
}

fn shown(value: Option<Value>) -> String {
    value.map_or("not measured".to_owned(), |value| value.to_string())
}

impl Outline {
    fn line(&mut self, level: usize, text: impl Into<String>) {
        self.steps.push(Step { level, text: text.into(), receipt: None });
    }

    fn receipt(&mut self, level: usize, receipt: &Receipt) {
        let text = format!("{} on {}", receipt.skill, receipt.model);
        self.steps.push(Step { level, text, receipt: Some(receipt.hash.clone()) });
    }

    fn counts(&self, verdict: Label) -> bool {
        self.label.is_none_or(|label| label.includes(verdict))
    }

    fn row(&mut self, comparison: &Comparison, row: &Row) {
        if !self.counts(row.verdict) {
            return;
        }
        self.line(0, format!("{}: {}", row.id, row.verdict.words()));
        row.withheld.iter().for_each(|reason| self.line(1, reason));
        if let Some((lift, cost)) =
            row.lift().zip(row.cost_per_1k()).filter(|_| comparison.plan.rollup == Rollup::Value)
        {
            self.line(
                1,
                format!("lift {lift:+}, at {} per 1,000 calls", super::Kind::Money.show(cost)),
            );
        }
        let moved = row.control.iter().map(|control| &control.baselines);
        moved.for_each(|baselines| {
            baselines.drivers().for_each(|case| self.case(1, baselines, case))
        });
        for contrast in row.contrasts.iter().filter(|_| row.verdict != Label::Refused) {
            let every = self.depth == Depth::Samples || contrast.cases.len() == 1;
            let cases = contrast.cases.iter().filter(|case| every || case.result.is_driver());
            cases.for_each(|case| self.case(1, contrast, case));
        }
        row.entries.iter().for_each(|entry| self.receipt(1, &entry.receipt));
    }

    fn cases(&mut self, comparison: &Comparison, row: &Row, last: &str) {
        let wanted = |result: &CaseResult| match last {
            "below-floor" => result.is_below_floor(),
            "on-floor" => result.is_on_floor(comparison.plan.rule),
            "moved" => result.is_driver(),
            "missing" => result.verdict == Label::NotMeasured,
            _ => self.counts(result.verdict),
        };
        let contrasts: Vec<&Contrast> = match &row.control {
            Some(control) if matches!(last, "moved" | "missing" | "result") => {
                vec![&control.baselines]
            }
            _ => row.contrasts.iter().collect(),
        };
        let cases = contrasts
            .into_iter()
            .flat_map(|contrast| contrast.cases.iter().map(move |case| (contrast, case)));
        let cases: Vec<_> = cases.filter(|(_, case)| wanted(&case.result)).collect();
        if !cases.is_empty() {
            self.line(0, format!("{}: {}", row.id, counted(cases.len(), "case")));
            cases.into_iter().for_each(|(contrast, case)| self.case(1, contrast, case));
            row.entries.iter().for_each(|entry| self.receipt(1, &entry.receipt));
        }
    }

    fn case(&mut self, level: usize, contrast: &Contrast, case: &CaseReading) {
        let arms = contrast.arms(case);
        let [from, to] = arms.map(|arm| {
            Value::band(arm.and_then(|arm| arm.band))
                .map_or("lost".to_owned(), |band| band.rounded())
        });
        let delta =
            case.result.delta.map(|delta| format!(" ({})", signed(delta, 3))).unwrap_or_default();
        let place = match (contrast.is_lift(), contrast.to.mode) {
            (true, _) => format!(" on {}", contrast.to.receipt.model),
            (false, Mode::Baseline) => " (baseline)".to_owned(),
            _ => String::new(),
        };
        self.line(
            level,
            format!(
                "{}{place}: {from} → {to}{delta}, {}",
                contrast.id(case),
                case.result.verdict.words()
            ),
        );
        self.arm(level + 1, &contrast.from.name, arms[0]);
        self.arm(level + 1, &contrast.to.name, arms[1]);
    }

    fn arm(&mut self, level: usize, name: &str, arm: Option<&Arm>) {
        let Some(arm) = arm.filter(|_| self.depth == Depth::Samples) else { return };
        let samples =
            |samples: &[f64]| samples.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
        let band = shown(Value::band(arm.band));
        match &arm.draws[..] {
            [only] if arm.lost_draws == 0 => {
                self.line(level, format!("{name}: {band} from samples {}", samples(&only.samples)))
            }
            draws => {
                let lost = if arm.lost_draws > 0 {
                    format!(", with {} lost", arm.lost_draws)
                } else {
                    String::new()
                };
                self.line(
                    level,
                    format!("{name}: {band} from {}{lost}", counted(draws.len(), "draw")),
                );
                draws.iter().for_each(|draw| {
                    self.line(
                        level + 1,
                        format!("{} from samples {}", draw.mean, samples(&draw.samples)),
                    )
                });
            }
        }
    }

    /// The figures inside a receipt that the fact named `last` is made of.
    fn workings(&mut self, receipt: &Receipt, last: &str) {
        let economic =
            ["cost", "delta", "price", "saving", "multiple"].iter().any(|word| last.contains(word));
        if let Some(economics) = receipt.economics.as_ref().filter(|_| economic) {
            for (mode, calls) in
                [(Mode::WithSkill, &economics.with_skill), (Mode::Baseline, &economics.baseline)]
            {
                let [input, output, cost, wall] =
                    [calls.input_tokens, calls.output_tokens, calls.cost, calls.median_ms]
                        .map(|x| x.map_or("?".to_owned(), |x| x.to_string()));
                let calls = format!("{}: {}", mode.words(), counted(calls.count, "call"));
                let averages = format!("{input} tokens in, {output} out and ${cost}");
                self.line(1, format!("{calls} averaging {averages}; median {wall} ms"));
            }
            return;
        }
        if [
            "skill", "model", "model-released", "date", "judge", "judge-samples", "runner",
            "skill-tokens",
        ]
        .contains(&last)
        {
            return;
        }
        for mode in [Mode::WithSkill, Mode::Baseline] {
            let cases = receipt.aggregate(mode).map_or(0, |band| band.n);
            self.line(
                1,
                format!(
                    "{}: {} over {}",
                    mode.words(),
                    shown(Value::band(receipt.aggregate(mode))),
                    counted(cases, "case")
                ),
            );
            receipt.cases.iter().for_each(|case| self.arm(2, &case.id, case.arm(mode)));
        }
    }

    fn scenario(&mut self, comparison: &Comparison, scenario: &Scenario) {
        match (comparison.plan.rollup == Rollup::CrossCheck).then(|| scenario.cross_check()) {
            Some(verdict)
                if comparison.scenarios.len() > 1
                    && self.label.is_some_and(|label| {
                        comparison.row_labels().contains(&label) && label != verdict
                    }) =>
            {
                return;
            }
            Some(verdict) => self.line(0, format!("{}: {}", scenario.name, verdict.words())),
            None => self.line(0, &scenario.name),
        }
        for series in &scenario.series {
            let runs: Vec<_> = series
                .runs
                .iter()
                .map(|run| format!("{} {}", run.name, run.verdict().words()))
                .collect();
            self.line(
                1,
                format!(
                    "{}: {} of {} ({})",
                    series.title(),
                    series.count(Label::Passed),
                    series.count(Label::Measured),
                    runs.join(", ")
                ),
            );
        }
        self.line(1, format!("read from {}", listed(&scenario.files)));
    }

    fn figure(&mut self, level: usize, facts: &Facts, report: &Report, figure: &Figure) {
        const DEEPEST: usize = 8;
        match &figure.definition {
            Definition::Selected { files, path, aggregate, selected, .. } => {
                let what = aggregate.map_or("the value".to_owned(), |how| {
                    format!("the {how} of the {}", counted(*selected, "value"))
                });
                self.line(level, format!("{what} at {path}"));
                for file in files {
                    self.line(
                        level + 1,
                        format!(
                            "in {file} ({})",
                            report.evidence.get(file).map_or("", |hash| crate::text::short(hash))
                        ),
                    );
                }
            }
            Definition::Combined { operator, operands } => {
                self.line(level, format!("the {operator} of"));
                for operand in operands
                    .iter()
                    .filter_map(|operand| facts.get(&operand_key(report, operand)).ok())
                {
                    self.line(level + 1, format!("{} = {}", operand.key, operand.value));
                    match operand.basis {
                        Basis::Figure(report, figure) if level < DEEPEST => {
                            self.figure(level + 2, facts, report, figure)
                        }
                        Basis::Figure(..) => {}
                        _ => {
                            let steps = operand.steps(facts, Depth::Cases).into_iter();
                            self.steps.extend(
                                steps.map(|step| Step { level: step.level + level + 2, ..step }),
                            );
                        }
                    }
                }
            }
        }
    }
}
