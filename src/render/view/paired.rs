//! The tables and charts of a comparison by the paired rule. Every number in them is a fact.

use serde::Serialize;

use super::fields::Field;
use super::table::Table;
use super::{Link, Verdict, caveat_notes, receipt_url};
use crate::fact::{Fact, Facts, Group, Measure, Value};
use crate::reading::{Label, Role};
use crate::render::address::case_url;
use crate::render::address::{row_anchor, row_url};
use crate::render::chart::{Dot, IntervalChart, IntervalStrip};
use crate::report::{Comparison, Paired, PairedArms, Report, Row};
use crate::text::{capitalized, counted, distinct};
use crate::version::Ledger;

/// Above this many, a row's cases are dots on one line, and not a line each.
const MOST_CASE_LINES: usize = 60;

#[derive(Serialize)]
pub struct PairedView {
    /// Each arm over all its runs.
    pub pooled: Table,
    /// Every row on one axis, where there are several.
    pub overview: Option<IntervalChart>,
    pub panels: Vec<PairedPanel>,
}

/// One row, case by case.
#[derive(Serialize)]
pub struct PairedPanel {
    /// Absent for a repeated run after the first, which shares it.
    pub anchor: Option<String>,
    pub title: String,
    pub verdict: Verdict,
    /// Why it has no verdict or is not counted, and which cases are left out.
    pub remarks: Vec<String>,
    pub chart: Option<IntervalChart>,
    pub receipt: Option<Link>,
}

/// A paired comparison, and what its views are made from.
#[derive(Clone, Copy)]
pub struct PairedParts<'a> {
    pub report: &'a Report,
    pub comparison: &'a Comparison,
    pub paired: &'a Paired,
    pub ledger: &'a Ledger,
}

fn find<'f>(
    facts: impl IntoIterator<Item = &'f Fact>,
    measure: Measure,
    arm: Option<&str>,
) -> Option<&'f Value> {
    let mut facts = facts.into_iter();
    Some(
        &facts
            .find(|fact| fact.measure == measure && fact.subject.arm_name.as_deref() == arm)?
            .value,
    )
}

fn cell<'f>(
    facts: impl IntoIterator<Item = &'f Fact>,
    measure: Measure,
    arm: Option<&str>,
) -> String {
    find(facts, measure, arm).map_or("–".to_owned(), |value| measure.cell(value))
}

fn number(value: Option<&Value>) -> Option<f64> {
    Some(value?.scalar()?.1)
}

/// "difference +0.021 (−0.054 to +0.108)", or nothing for a row with fewer than two cases.
pub fn summary(own: &PairedArms, facts: &[Fact]) -> String {
    if own.pairing.cases.len() < 2 {
        return String::new();
    }
    let interval = if own.pairing.is_uniform() {
        "in every case".to_owned()
    } else {
        cell(facts, Measure::Interval, None)
    };
    format!("difference {} ({interval})", cell(facts, Measure::MeanDifference, None))
}

impl<'a> PairedParts<'a> {
    pub fn of(report: &'a Report, comparison: &'a Comparison, ledger: &'a Ledger) -> Option<Self> {
        Some(Self { report, comparison, paired: comparison.paired()?, ledger })
    }

    fn rows(self) -> Vec<(&'a Row, &'a PairedArms)> {
        self.comparison
            .shown_rows()
            .into_iter()
            .filter_map(|row| Some((row, row.paired()?)))
            .collect()
    }

    pub fn view(self) -> PairedView {
        let rows = self.rows();
        let panels = rows.iter().enumerate().map(|(place, &(row, own))| {
            let is_repeat = place > 0 && rows[place - 1].0.id.series() == row.id.series();
            PairedPanel {
                anchor: (!is_repeat).then(|| row_anchor(self.comparison, &row.id)),
                title: row.title(),
                verdict: Verdict::of_row(self.comparison, row),
                remarks: remarks(row, own),
                chart: self.chart(row, String::new()),
                receipt: row.entries().first().map(|entry| Link {
                    url: receipt_url(&entry.receipt.hash),
                    text: entry.receipt.short_hash().to_owned(),
                }),
            }
        });
        PairedView {
            pooled: self.pooled(),
            overview: (rows.len() > 1).then(|| self.overview()),
            panels: panels.collect(),
        }
    }

    fn title(self, arm: &str) -> String {
        self.report.arm_title(self.comparison, arm)
    }

    fn caveats<'r>(self, rows: impl IntoIterator<Item = &'r Row>) -> Vec<String> {
        caveat_notes(
            rows.into_iter()
                .flat_map(|row| self.ledger.caveats_under(&self.comparison.row_key(row))),
        )
    }

    pub fn pooled(self) -> Table {
        let arms =
            distinct(self.rows().into_iter().flat_map(|(_, own)| &own.arms).map(|arm| &*arm.name));
        let fields = arms
            .iter()
            .map(|arm| Field::named(Measure::Pooled, arm, format!("{}, pooled", self.title(arm))));
        let note = "Pooled over all of an arm’s runs, whatever their case. The difference above is paired by case, and need not be the gap between these.";
        let table = Table::of_fields(
            self.report,
            self.comparison,
            "Pooled figures",
            None,
            fields.collect(),
            self.ledger,
        );
        Table { note: Some(note.to_owned()), ..table }
    }

    fn new_chart(
        self,
        title: String,
        strips: Vec<IntervalStrip>,
        caveats: Vec<String>,
    ) -> IntervalChart {
        let [from, to] = self.paired.arms.each_ref().map(|arm| self.title(arm));
        let label = format!("“{}”: {to} minus {from}", self.paired.metric.title);
        IntervalChart { title, caveats, ..IntervalChart::new(label, None, strips) }
    }

    pub fn overview(self) -> IntervalChart {
        let strips = self.rows().into_iter().map(|(row, own)| IntervalStrip {
            url: Some(row_url(self.report, self.comparison, &row.id)),
            caveat: !self.caveats([row]).is_empty(),
            ..self.row_strip(row, own)
        });
        let mut strips: Vec<_> = strips.collect();
        IntervalStrip::sort_by_effect(&mut strips);
        self.new_chart(String::new(), strips, self.caveats(self.comparison.shown_rows()))
    }

    /// A row's interval, and below it each of its cases. Nothing if no case is paired.
    pub fn chart(self, row: &Row, title: String) -> Option<IntervalChart> {
        let own = row.paired().filter(|own| !own.pairing.cases.is_empty())?;
        let name = format!("Mean of {}", counted(own.pairing.cases.len(), "case"));
        let mut strips = vec![IntervalStrip { name, ..self.row_strip(row, own) }];
        if own.pairing.cases.len() <= MOST_CASE_LINES {
            strips[0].dots.clear();
            strips.extend(self.case_strips(row));
        }
        Some(self.new_chart(title, strips, self.caveats([row])))
    }

    fn case_strips(self, row: &Row) -> Vec<IntervalStrip> {
        let facts = Group::Parts(self.comparison, row, Role::Case).facts(self.report);
        let strips = facts.chunk_by(|a, b| a.subject.case == b.subject.case).filter_map(|facts| {
            let case = facts[0].subject.case.as_deref()?;
            let [from, to] =
                self.paired.arms.each_ref().map(|arm| cell(facts, Measure::ArmMean, Some(arm)));
            Some(IntervalStrip {
                name: case.to_owned(),
                figure: cell(facts, Measure::MeanDifference, None),
                remark: format!("{from} → {to}"),
                url: row.entries().first().map(|entry| case_url(&entry.receipt, case)),
                dots: vec![(number(find(facts, Measure::MeanDifference, None))?, Dot::Level)],
                has_stems: true,
                ..IntervalStrip::default()
            })
        });
        strips.collect()
    }

    fn row_strip(self, row: &Row, PairedArms { pairing, .. }: &PairedArms) -> IntervalStrip {
        let facts = Facts::of_row(self.report, self.comparison, row);
        let mut remarks = vec![
            pairing
                .interval
                .map_or("no interval".to_owned(), |_| cell(&facts, Measure::Interval, None)),
        ];
        remarks.extend(pairing.has_few_cases().then(|| "few cases".to_owned()));
        remarks.extend(row.uncounted.as_ref().map(|_| "not counted".to_owned()));
        IntervalStrip {
            name: row.title(),
            verdict: Some(Verdict::short(row.verdict).toward(self.comparison.better())),
            figure: cell(&facts, Measure::MeanDifference, None),
            remark: remarks.join("; "),
            mean: number(find(&facts, Measure::MeanDifference, None)),
            interval: pairing.interval,
            dots: pairing
                .differences()
                .into_iter()
                .map(|at| (crate::number::round(at, 9), Dot::Level))
                .collect(),
            ..IntervalStrip::default()
        }
    }
}

fn remarks(row: &Row, own: &PairedArms) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(why) = &row.withheld {
        remarks.push(format!("{}: {why}", row.verdict.words()));
    }
    if let Some(why) = &row.uncounted
        && row.verdict != Label::Withdrawn
    {
        remarks.push(format!("not counted: {why}"));
    }
    if own.pairing.is_uniform() {
        remarks.push("every case differs by the same amount, which gives no interval".to_owned());
    }
    remarks.extend(own.left_out());
    remarks.iter().map(|remark| capitalized(remark) + ".").collect()
}
