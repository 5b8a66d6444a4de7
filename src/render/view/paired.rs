//! The tables and charts of a comparison by the paired rule. Every number in them is a fact.

use std::collections::BTreeMap;

use serde::Serialize;

use super::charts::case_url;
use super::table::{Table, TableRow, row_anchor, row_url};
use super::{Link, Verdict, caveat_notes, receipt_url};
use crate::fact::{Fact, Facts, Measure, Value};
use crate::reading::Label;
use crate::render::chart::{Dot, IntervalChart, IntervalStrip};
use crate::report::{Comparison, Paired, PairedRow, Report};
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

fn dot(value: Option<&Value>) -> Option<(f64, Dot)> {
    Some((number(value)?, Dot::Level))
}

/// "difference +0.021 (−0.054 to +0.108)", or nothing for a row with fewer than two cases.
pub fn summary(paired: &Paired, row: &PairedRow) -> String {
    if row.pairing.cases.len() < 2 {
        return String::new();
    }
    let facts = Facts::of_paired_row(paired, row, false);
    let interval = if row.pairing.is_uniform() {
        "in every case".to_owned()
    } else {
        cell(&facts, Measure::Interval, None)
    };
    format!("difference {} ({interval})", cell(&facts, Measure::MeanDifference, None))
}

impl<'a> PairedParts<'a> {
    pub fn of(report: &'a Report, comparison: &'a Comparison, ledger: &'a Ledger) -> Option<Self> {
        Some(Self { report, comparison, paired: comparison.paired.as_ref()?, ledger })
    }

    pub fn view(self) -> PairedView {
        let rows = &self.paired.rows;
        let panels = rows.iter().enumerate().map(|(place, row)| {
            let is_repeat = place > 0 && rows[place - 1].id.series() == row.id.series();
            PairedPanel {
                anchor: (!is_repeat).then(|| row_anchor(self.comparison, &row.id)),
                title: row.id.to_string(),
                verdict: row.verdict.into(),
                remarks: remarks(row),
                chart: self.chart(row, String::new()),
                receipt: row.entry.as_ref().map(|entry| Link {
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

    fn caveats(self, rows: &[PairedRow]) -> Vec<String> {
        caveat_notes(rows.iter().flat_map(|row| {
            self.ledger.caveats_under(&format!("{}/{}", self.comparison.key, row.id.key()))
        }))
    }

    /// A table with a line for each row, whose cells `cells` makes from that row's facts.
    fn table_of(
        self,
        label: &str,
        headings: Vec<String>,
        note: &str,
        cells: impl Fn(&[Fact]) -> Vec<String>,
    ) -> Table {
        let mut rows: Vec<TableRow> = Vec::new();
        for row in &self.paired.rows {
            let url = row_url(self.report, self.comparison, &row.id);
            rows.push(TableRow {
                cells: cells(&Facts::of_paired_row(self.paired, row, false)),
                again: rows.last().is_some_and(|above| above.skill == row.id.skill),
                ..TableRow::bare(&row.id, url)
            });
        }
        Table {
            label: format!("{label}: {}", self.report.title_of(self.comparison)),
            verdict: None,
            numbers: headings.len(),
            headings,
            rows,
            has_spread: false,
            low_resolution: false,
            note: Some(note.to_owned()),
            caveats: self.caveats(&self.paired.rows),
        }
    }

    pub fn table(self) -> Table {
        use Measure::*;
        let [from, to] = self.paired.arms.each_ref().map(|arm| Some(arm.as_str()));
        let fields = [
            (PairedCases, None),
            (ArmMean, from),
            (ArmMean, to),
            (MeanDifference, None),
            (Interval, None),
            (Relative, None),
        ];
        let headings = fields
            .map(|(measure, arm)| arm.map_or_else(|| measure.heading(None), |arm| self.title(arm)));
        let note = "Each arm is the mean of its case means, over the paired cases. Relative is the difference as a share of the first arm.";
        let mut table = self.table_of("Results", headings.into(), note, |facts| {
            fields.map(|(measure, arm)| cell(facts, measure, arm)).into()
        });
        table.verdict = Some("Verdict (paired rule)".to_owned());
        for (line, row) in table.rows.iter_mut().zip(&self.paired.rows) {
            line.verdict = Some(row.verdict.into());
            line.few_cases = row.pairing.has_few_cases();
            line.uncounted = row.uncounted.clone();
            line.caveat = !self.caveats(std::slice::from_ref(row)).is_empty();
        }
        table
    }

    pub fn pooled(self) -> Table {
        let arms = distinct(
            self.paired.rows.iter().flat_map(|row| &row.arms).map(|arm| arm.name.as_str()),
        );
        let headings = arms.iter().map(|arm| format!("{}, pooled", self.title(arm))).collect();
        let note = "Pooled over all of an arm’s runs, whatever their case. The difference above is paired by case, and need not be the gap between these.";
        self.table_of("Pooled figures", headings, note, |facts| {
            arms.iter().map(|arm| pooled_cell(facts, arm)).collect()
        })
    }

    fn new_chart(
        self,
        title: String,
        strips: Vec<IntervalStrip>,
        rows: &[PairedRow],
    ) -> IntervalChart {
        let [from, to] = self.paired.arms.each_ref().map(|arm| self.title(arm));
        let label = format!("“{}”: {to} minus {from}", self.paired.measure);
        IntervalChart {
            title,
            caveats: self.caveats(rows),
            ..IntervalChart::new(label, None, strips)
        }
    }

    pub fn overview(self) -> IntervalChart {
        let strips = self.paired.rows.iter().map(|row| IntervalStrip {
            url: Some(row_url(self.report, self.comparison, &row.id)),
            caveat: !self.caveats(std::slice::from_ref(row)).is_empty(),
            ..row_strip(row, &Facts::of_paired_row(self.paired, row, true))
        });
        let mut strips: Vec<_> = strips.collect();
        IntervalStrip::sort_by_effect(&mut strips);
        self.new_chart(String::new(), strips, &self.paired.rows)
    }

    /// A row's interval, and below it each of its cases. Nothing if no case is paired.
    pub fn chart(self, row: &PairedRow, title: String) -> Option<IntervalChart> {
        row.pairing.cases.first()?;
        let facts = Facts::of_paired_row(self.paired, row, true);
        let name = format!("Mean of {}", counted(row.pairing.cases.len(), "case"));
        let mut strips = vec![IntervalStrip { name, ..row_strip(row, &facts) }];
        if row.pairing.cases.len() <= MOST_CASE_LINES {
            strips[0].dots.clear();
            strips.extend(self.case_strips(row, &facts));
        }
        Some(self.new_chart(title, strips, std::slice::from_ref(row)))
    }

    fn case_strips(self, row: &PairedRow, facts: &[Fact]) -> Vec<IntervalStrip> {
        let mut by_case: BTreeMap<&str, Vec<&Fact>> = BTreeMap::new();
        for fact in facts {
            if let Some(case) = &fact.subject.case {
                by_case.entry(case).or_default().push(fact);
            }
        }
        let strips = by_case.into_iter().map(|(case, facts)| {
            let facts = || facts.iter().copied();
            let [from, to] =
                self.paired.arms.each_ref().map(|arm| cell(facts(), Measure::ArmMean, Some(arm)));
            IntervalStrip {
                name: case.to_owned(),
                figure: cell(facts(), Measure::MeanDifference, None),
                remark: format!("{from} → {to}"),
                url: row.entry.as_ref().map(|entry| case_url(&entry.receipt, case)),
                dots: Vec::from_iter(dot(find(facts(), Measure::MeanDifference, None))),
                has_stems: true,
                ..IntervalStrip::default()
            }
        });
        strips.collect()
    }
}

fn row_strip(row: &PairedRow, facts: &[Fact]) -> IntervalStrip {
    let (of_cases, own): (Vec<&Fact>, Vec<&Fact>) =
        facts.iter().partition(|fact| fact.subject.case.is_some());
    let own = || own.iter().copied();
    let interval = match find(own(), Measure::Interval, None) {
        Some(&Value::Range(_, low, high)) => Some([low, high]),
        _ => None,
    };
    let mut remarks = vec![if interval.is_some() {
        cell(own(), Measure::Interval, None)
    } else {
        "no interval".to_owned()
    }];
    if row.pairing.has_few_cases() {
        remarks.push("few cases".to_owned());
    }
    if row.uncounted.is_some() {
        remarks.push("not counted".to_owned());
    }
    let differences = of_cases.into_iter().filter(|fact| fact.measure == Measure::MeanDifference);
    IntervalStrip {
        name: row.id.to_string(),
        verdict: Some(Verdict::short(row.verdict)),
        figure: cell(own(), Measure::MeanDifference, None),
        remark: remarks.join("; "),
        mean: number(find(own(), Measure::MeanDifference, None)),
        interval,
        dots: differences.filter_map(|fact| dot(Some(&fact.value))).collect(),
        ..IntervalStrip::default()
    }
}

/// "113 of 118 (95.8%), 2 lost".
fn pooled_cell(facts: &[Fact], arm: &str) -> String {
    let mut text = cell(facts, Measure::Pooled, Some(arm));
    if let Some(share) = find(facts, Measure::PooledShare, Some(arm)) {
        text += &format!(" ({})", Measure::PooledShare.cell(share));
    }
    if let Some(&Value::Count { n: lost @ 1.., .. }) = find(facts, Measure::LostRuns, Some(arm)) {
        text += &format!(", {} lost", counted(lost, "run"));
    }
    text
}

fn remarks(row: &PairedRow) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(why) = &row.withheld {
        remarks.push(format!("{}: {why}", row.verdict.words()));
    }
    if let Some(why) = &row.uncounted
        && row.verdict != Label::Withdrawn
    {
        remarks.push(format!("not counted: {why}"));
    }
    if row.pairing.is_uniform() {
        remarks.push("every case differs by the same amount, which gives no interval".to_owned());
    }
    remarks.extend(row.left_out());
    remarks.iter().map(|remark| capitalized(remark) + ".").collect()
}
