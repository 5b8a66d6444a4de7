//! One comparison of a report: its rows, their verdicts and the tally.

use std::sync::Arc;

use super::{
    Column, HeldConstant, Paired, PairedRow, Plan, Reader, Rollup, Row, RowId, Tally, Unit, all,
    held_constant, pairing, uncounted,
};
use crate::diagnostic::Code;
use crate::project::spec::{Reading, ReportSpec};
use crate::reading::{Arms, ControlKind, Label, RuleKind, Scenario};
use crate::receipt::Mode;
use crate::text::{counted, distinct};

const PLACEBO: &str = "A placebo is unrelated text of the skill's length. A receipt is not measured if one of its \
    readable cases has no placebo result from the same judge and rubric. The other pairs of arms are read by the \
    same rule, and are shown but not counted.";

#[derive(Debug)]
pub struct Comparison {
    /// The start of its facts' keys.
    pub key: String,
    pub is_headline: bool,
    pub plan: Plan,
    pub column_names: Vec<Arc<str>>,
    /// The rows that are counted. Empty for trials.
    pub rows: Vec<Row>,
    /// The rows that are only shown: uncounted ones, and those of withdrawn receipts.
    pub uncounted: Vec<Row>,
    /// Empty for receipts.
    pub scenarios: Vec<Scenario>,
    /// Set for the paired rule, which has no other rows.
    pub paired: Option<Paired>,
    /// What must be the same on both sides of each pair, and whether it is.
    pub held_constant: Vec<HeldConstant>,
}

/// A case that separated downward.
pub struct Fall<'a> {
    pub row: &'a Row,
    pub model: &'a str,
    pub case: &'a str,
    pub delta: f64,
}

impl Comparison {
    pub(super) fn read(
        report: &str,
        is_headline: bool,
        plan: Plan,
        spec: &ReportSpec,
        columns: &[Column],
        reader: &mut Reader,
    ) -> Option<Self> {
        let chosen = || plan.columns.iter().map(|&place| &columns[place]);
        let scenarios: Vec<Scenario> =
            chosen().flat_map(|column| column.scenarios.clone()).collect();
        if distinct(scenarios.iter().map(|scenario| &scenario.key)).len() < scenarios.len() {
            let error = reader.invalid(
                plan.span.clone(),
                "two columns of this comparison hold the same scenario",
            );
            return reader.fail(error.help("list the files of both in one column"));
        }
        let (members, paired) = if plan.reading == Reading::Paired {
            (Vec::new(), Some(Paired::read(&plan, spec, columns, reader)?))
        } else {
            (pairing::rows(&plan, columns, reader)?, None)
        };
        let read = members.into_iter().map(|(id, members)| {
            let row = Row::read(id, &members, &plan);
            Row { uncounted: uncounted::reason(spec, &row.entries), ..row }
        });
        let (mut uncounted, mut rows): (Vec<Row>, Vec<Row>) =
            read.partition(|row| row.verdict == Label::Withdrawn);
        let unpriced = rows.iter().filter(|row| {
            plan.rollup == Rollup::Value && row.withheld.is_none() && row.cost_per_1k().is_none()
        });
        let priced = all(unpriced.map(|row| {
            let message = format!(
                "{} has no cost: a value report needs each call's usage and the model's price",
                row.id
            );
            reader.fail::<()>(
                reader
                    .source
                    .error(Code::Incomparable, plan.span.clone(), message)
                    .note(row.files()),
            )
        }));
        let held_constant = if plan.is_paired() {
            held_constant::check(&plan, &rows, reader)
        } else {
            Some(Vec::new())
        };
        // An uncounted row has a reading, so it had to pass those checks too.
        uncounted.extend(rows.extract_if(.., |row| row.uncounted.is_some()));
        let column_names = chosen().map(|column| Arc::clone(&column.name)).collect();
        let key = if is_headline { report.to_owned() } else { format!("{report}/{}", plan.name) };
        let comparison = Self {
            key,
            is_headline,
            column_names,
            plan,
            rows,
            uncounted,
            scenarios,
            paired,
            held_constant: priced.and(held_constant)?,
        };
        let found = comparison.size();
        if let Some(rows) = comparison.plan.rows.as_ref().filter(|rows| *rows.get_ref() != found) {
            let message =
                format!("the columns give {}, not {}", counted(found, "row"), rows.get_ref());
            let error = reader.source.error(Code::RowCount, rows.span(), message);
            return reader.fail(error.help(
                "look for a receipt that was deleted or added; if that was meant, change `rows`",
            ));
        }
        Some(comparison)
    }

    /// How many rows it has, counted or not.
    pub fn size(&self) -> usize {
        self.row_tally().total + self.readings().filter(|(.., why)| why.is_some()).count()
    }

    /// Whether a column has some of the rows to itself, and so a part of the tally.
    pub fn has_tally_of(&self, column: &Column) -> bool {
        let shares_rows =
            self.plan.is_paired() || self.paired_rows().iter().any(|row| row.columns.len() > 1);
        self.column_names.len() > 1
            && self.column_names.contains(&column.name)
            && !shares_rows
            && !column.holds_trials()
    }

    /// The counted rows, then the others.
    pub fn every_row(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().chain(&self.uncounted)
    }

    /// Each row with its verdict, and why it is not counted if it is not.
    pub fn readings(&self) -> impl Iterator<Item = (&RowId, Label, Option<&str>)> {
        let paired =
            self.paired_rows().iter().map(|row| (&row.id, row.verdict, row.uncounted.as_deref()));
        self.every_row().map(|row| (&row.id, row.verdict, row.uncounted.as_deref())).chain(paired)
    }

    /// Whether its trials were run with the skill and without.
    pub fn has_trial_arms(&self) -> bool {
        let mut series = self.scenarios.iter().flat_map(|scenario| &scenario.series);
        series.any(|series| series.arm.is_some())
    }

    /// The cases that fell in rows whose verdict does not say so, the steepest first. There are
    /// none where the tally counts cases.
    pub fn hidden_falls(&self) -> Vec<Fall<'_>> {
        self.hidden_falls_in(&self.rows)
    }

    /// The same, in some of its rows.
    pub fn hidden_falls_in<'a>(&self, rows: &'a [Row]) -> Vec<Fall<'a>> {
        let mut falls = Vec::new();
        for row in rows {
            if self.plan.unit == Unit::Cases || row.verdict.tells_of_a_fall() {
                continue;
            }
            for contrast in &row.contrasts {
                for case in contrast.cases.iter().filter(|case| case.result.verdict.is_down()) {
                    let (case, delta) = (contrast.id(case), case.result.delta.unwrap_or_default());
                    falls.push(Fall { row, model: &contrast.to.receipt.model, case, delta });
                }
            }
        }
        falls.sort_by(|a, b| a.delta.total_cmp(&b.delta));
        falls
    }

    pub fn paired_rows(&self) -> &[PairedRow] {
        self.paired.as_ref().map_or(&[], |paired| &paired.rows)
    }

    /// Every row in the order of its table, with repeated runs together.
    pub fn shown_series(&self) -> Vec<Vec<&Row>> {
        let mut rows: Vec<&Row> = self.every_row().collect();
        rows.sort_by_key(|row| &row.id);
        rows.chunk_by(|a, b| a.id.series() == b.id.series()).map(<[_]>::to_vec).collect()
    }

    pub fn tally(&self) -> Tally {
        if self.plan.unit == Unit::Cases { self.case_tally() } else { self.row_tally() }
    }

    pub fn row_tally(&self) -> Tally {
        let (unit, labels) = (self.plan.row_unit, self.row_labels());
        match self.plan.rollup {
            Rollup::Runs => Tally::new(
                unit,
                &labels,
                self.scenarios.iter().flat_map(Scenario::runs).map(|run| run.verdict()),
            ),
            Rollup::CrossCheck => {
                Tally::new(unit, &labels, self.scenarios.iter().map(Scenario::cross_check))
            }
            _ => {
                let counted = self.readings().filter(|(.., why)| why.is_none());
                Tally::new(unit, &labels, counted.map(|(_, verdict, _)| verdict))
            }
        }
    }

    pub fn case_tally(&self) -> Tally {
        Tally::new(Unit::Cases, &self.case_labels(), self.rows.iter().flat_map(Row::case_verdicts))
    }

    /// How much of the tally's total is a second or later run of one skill, cell or case.
    pub fn repeats(&self) -> usize {
        let mut counted = Vec::new();
        if self.plan.unit == Unit::Cases {
            for row in self.rows.iter().filter(|row| row.id.run.is_some()) {
                for (side, contrast) in row.contrasts.iter().enumerate() {
                    let cases = contrast.cases.iter().map(|case| Some((side, contrast.id(case))));
                    counted.extend(cases.map(|case| (row.id.series(), case)));
                }
            }
        } else {
            let runs = self.readings().filter(|(id, _, why)| id.run.is_some() && why.is_none());
            counted.extend(runs.map(|(id, ..)| (id.series(), None)));
        }
        counted.len() - distinct(&counted).len()
    }

    pub fn case_labels(&self) -> Vec<Label> {
        use Label::*;
        let (up, down) = (self.plan.rule.up, self.plan.rule.down);
        match self.plan.rule.kind {
            RuleKind::Bands => vec![up, down, NoSeparation, NotMeasured],
            RuleKind::Power => {
                vec![up, down, NoSeparation, NotEnoughDraws, Inconclusive, NotMeasured]
            }
        }
    }

    pub fn row_labels(&self) -> Vec<Label> {
        use Label::*;
        let mut labels = match self.plan.rollup {
            Rollup::Release | Rollup::Own => self.case_labels(),
            Rollup::Durability(dependent) => {
                vec![Durable, dependent, Regressed, NoEffect, NotMeasured]
            }
            Rollup::Value => vec![Saving, Priced, DriverOnly, Regressed, NoSeparation, NotMeasured],
            Rollup::Interval => vec![More, Less, NoSeparation, NotMeasured],
            Rollup::Runs => vec![Passed, Failed, NotMeasured],
            Rollup::CrossCheck => vec![
                ResistsDrift, Converges, WorseWithSkill, MismatchedScenario, Suggestive,
                Inconclusive, NotMeasured,
            ],
        };
        if self.plan.rollup == Rollup::Release {
            labels.insert(2, Mixed);
        }
        if self.plan.control != ControlKind::None {
            labels.push(Refused);
        }
        labels
    }

    /// The rows in groups of repeated runs; a row that was run once is a group of its own.
    pub fn series(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.id.skill == b.id.skill && a.id.model == b.id.model)
    }

    pub fn row_key(&self, row: &Row) -> String {
        format!("{}/{}", self.key, row.id.key())
    }

    /// The segments that lead from a row's key to the facts of one of its contrasts.
    pub fn contrast_segment(&self, place: usize) -> Option<&str> {
        matches!(self.plan.rollup, Rollup::Durability(_)).then(|| &*self.column_names[place])
    }

    /// The rules of this comparison in plain words, a paragraph each.
    pub fn rule_words(&self) -> Vec<String> {
        if let Some(paired) = &self.paired {
            return paired.rule_words();
        }
        let plan = &self.plan;
        let arms = match plan.reading {
            Reading::Change => {
                "Each case's with-skill arm in one receipt is compared with the same arm in the other."
            }
            Reading::Lift => {
                "Each case's with-skill arm is compared with its baseline in the same receipt."
            }
            _ => return vec![plan.rollup.words().to_owned()],
        };
        if plan.arms != Arms::LIFT {
            return self.rule_words_of_arms();
        }
        let control = plan.control.words().map(str::to_owned);
        control
            .into_iter()
            .chain([format!("{arms} {}", plan.rule.words()), plan.rollup.words().to_owned()])
            .collect()
    }

    /// The same, for a pair of arms other than the baseline and the skill.
    fn rule_words_of_arms(&self) -> Vec<String> {
        let (plan, rule) = (&self.plan, self.plan.rule);
        let (from, to) = (plan.arms.from.slug(), plan.arms.to.slug());
        let (up, down) = (rule.up.words(), rule.down.words());
        let rollup = if plan.rollup == Rollup::Own {
            format!(
                "A row is {down} if any case separates downward, and otherwise {up} if one separates upward."
            )
        } else {
            format!(
                "A row is {up} if its separated cases all moved up, {down} if they all moved down, and mixed if some moved each way."
            )
        };
        let mut words = vec![
            format!(
                "Each case's {to} arm is compared with its {from} arm in the same receipt. {}",
                rule.words()
            ),
            rollup,
        ];
        if plan.arms.has(Mode::Placebo) {
            words.push(PLACEBO.to_owned());
        }
        words
    }
}
