//! One comparison of a report: its rows, their verdicts and the tally.

use std::collections::HashSet;
use std::sync::Arc;

use super::{
    Board, Column, HeldConstant, Paired, Plan, Reader, Rollup, Row, Tally, Unit, bands, paired,
    ranking, trials, uncounted,
};
use crate::diagnostic::Code;
use crate::project::spec::{Reading, ReportSpec};
use crate::reading::{Better, Label, Question, Scenario};
use crate::receipt::Mode;
use crate::text::{counted, distinct};

#[derive(Debug)]
pub struct Comparison {
    /// The start of its facts' keys.
    pub key: String,
    pub is_headline: bool,
    pub plan: Plan,
    pub column_names: Vec<Arc<str>>,
    pub method: Method,
    /// The rows that are counted.
    pub rows: Vec<Row>,
    /// The rows that are only shown: uncounted ones, and those of withdrawn receipts.
    pub uncounted: Vec<Row>,
}

/// The rule that read a comparison, with what it knows of all the rows together.
#[derive(Debug)]
pub enum Method {
    /// With what must be the same on both sides of each pair, and whether it is.
    Bands(Vec<HeldConstant>),
    Paired(Paired),
    Trials,
    Ranking(Board),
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
        let (method, mut rows) = match plan.reading {
            Reading::Change | Reading::Lift => bands::read(&plan, columns, reader),
            Reading::Paired => paired::read(&plan, spec, columns, reader),
            Reading::Trials => trials::read(&plan, columns, reader),
            Reading::Ranking => ranking::read(&plan, spec, columns, reader),
        }?;
        for row in &mut rows {
            row.uncounted = uncounted::reason(spec, row);
        }
        let mut uncounted: Vec<Row> = rows.extract_if(.., |row| row.uncounted.is_some()).collect();
        uncounted.sort_by_key(|row| row.verdict != Label::Withdrawn);
        let column_names = plan.columns.iter().map(|&place| columns[place].name.clone()).collect();
        let key = if is_headline { report.to_owned() } else { format!("{report}/{}", plan.name) };
        let comparison = Self { key, is_headline, column_names, plan, method, rows, uncounted };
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
        self.row_tally().total + self.uncounted.len()
    }

    pub fn paired(&self) -> Option<&Paired> {
        if let Method::Paired(paired) = &self.method { Some(paired) } else { None }
    }

    pub fn board(&self) -> Option<&Board> {
        if let Method::Ranking(board) = &self.method { Some(board) } else { None }
    }

    pub fn held_constant(&self) -> &[HeldConstant] {
        if let Method::Bands(held) = &self.method { held } else { &[] }
    }

    pub fn question(&self) -> Question {
        let to = match self.paired() {
            Some(paired) if paired.metric.better != Some(Better::Higher) => None,
            Some(paired) => Mode::meant_by(&paired.arms[0]).and(Mode::meant_by(&paired.arms[1])),
            None => Some(self.plan.arms.to),
        };
        match self.plan.reading {
            Reading::Change => Question::Move,
            Reading::Lift | Reading::Paired if to == Some(Mode::WithSkill) => Question::Help,
            _ => Question::Other,
        }
    }

    /// Which way is a gain, where its verdicts say only "higher" or "lower".
    pub fn better(&self) -> Option<Better> {
        match &self.method {
            Method::Paired(paired) => paired.metric.better,
            Method::Ranking(board) => board.metrics[0].better,
            Method::Bands(_) | Method::Trials => None,
        }
    }

    /// The counted rows of a column that has some to itself, and so a part of the tally.
    pub fn rows_of(&self, column: &Column) -> Option<Vec<&Row>> {
        let is_parted = matches!(self.method, Method::Bands(_) | Method::Paired(_))
            && !self.plan.has_sides()
            && self.every_row().all(|row| row.sources.columns.len() == 1)
            && self.column_names.len() > 1
            && self.column_names.contains(&column.name);
        // A receipt that two columns match makes one row, which is in both.
        let own: HashSet<&str> =
            column.entries().iter().map(|entry| &*entry.receipt.hash).collect();
        let is_inside = |row: &&Row| {
            row.sources.columns.contains(&column.name)
                || row.bands().is_some_and(|bands| own.contains(&*bands.first().hash))
        };
        is_parted.then(|| self.rows.iter().filter(is_inside).collect())
    }

    /// The counted rows, then the others.
    pub fn every_row(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().chain(&self.uncounted)
    }

    /// A row by its place in [`Self::every_row`].
    pub fn row(&self, place: usize) -> &Row {
        self.rows.get(place).unwrap_or_else(|| &self.uncounted[place - self.rows.len()])
    }

    pub fn scenarios(&self) -> impl Iterator<Item = &Scenario> + Clone {
        self.rows.iter().filter_map(Row::scenario)
    }

    /// Whether its trials were run with the skill and without.
    pub fn has_trial_arms(&self) -> bool {
        self.scenarios().flat_map(|scenario| &scenario.series).any(|series| series.arm.is_some())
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
            for contrast in row.contrasts() {
                for case in contrast.cases.iter().filter(|case| case.result.verdict.is_down()) {
                    let (case, delta) = (contrast.id(case), case.result.delta.unwrap_or_default());
                    falls.push(Fall { row, model: &contrast.to.receipt.model, case, delta });
                }
            }
        }
        falls.sort_by(|a, b| a.delta.total_cmp(&b.delta));
        falls
    }

    /// Every row in the order of its table: skills by name, and other rows as their rule gave them.
    pub fn shown_rows(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.every_row().collect();
        if matches!(self.method, Method::Bands(_) | Method::Paired(_)) {
            rows.sort_by_key(|row| &row.id);
        }
        rows
    }

    /// The same, with repeated runs together.
    pub fn shown_series(&self) -> Vec<Vec<&Row>> {
        self.shown_rows()
            .chunk_by(|a, b| a.id.series() == b.id.series())
            .map(<[_]>::to_vec)
            .collect()
    }

    pub fn tally(&self) -> Tally {
        if self.plan.unit == Unit::Cases { self.case_tally() } else { self.row_tally() }
    }

    pub fn row_tally(&self) -> Tally {
        let (unit, labels) = (self.plan.row_unit, self.row_labels());
        if self.plan.rollup == Rollup::Runs {
            return Tally::new(
                unit,
                &labels,
                self.scenarios().flat_map(Scenario::runs).map(|run| run.verdict()),
            );
        }
        Tally::new(unit, &labels, self.rows.iter().map(|row| row.verdict))
    }

    pub fn case_tally(&self) -> Tally {
        Tally::new(Unit::Cases, &self.case_labels(), self.rows.iter().flat_map(Row::case_verdicts))
    }

    /// How much of the tally's total is a second or later run of one skill, cell or case.
    pub fn repeats(&self) -> usize {
        let mut counted = Vec::new();
        for row in self.rows.iter().filter(|row| row.id.run.is_some()) {
            if self.plan.unit != Unit::Cases {
                counted.push((row.id.series(), None));
                continue;
            }
            for (side, contrast) in row.contrasts().iter().enumerate() {
                let cases = contrast.cases.iter().map(|case| Some((side, contrast.id(case))));
                counted.extend(cases.map(|case| (row.id.series(), case)));
            }
        }
        counted.len() - distinct(&counted).len()
    }

    pub fn case_labels(&self) -> Vec<Label> {
        bands::case_labels(&self.plan)
    }

    /// Every verdict that a row can get, in reading order.
    pub fn row_labels(&self) -> Vec<Label> {
        match &self.method {
            Method::Bands(_) => bands::labels(&self.plan),
            Method::Paired(_) => paired::LABELS.into(),
            Method::Trials => trials::labels(&self.plan),
            Method::Ranking(board) => board.labels(),
        }
    }

    /// The rows in groups of repeated runs; a row that was run once is a group of its own.
    pub fn series(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| {
            (&a.id.kind, &a.id.name, &a.id.model) == (&b.id.kind, &b.id.name, &b.id.model)
        })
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
        match &self.method {
            Method::Bands(_) => bands::rule_words(&self.plan),
            Method::Paired(paired) => paired.rule_words(),
            Method::Trials => vec![self.plan.rollup.words().to_owned()],
            Method::Ranking(board) => board.rule_words(),
        }
    }
}
