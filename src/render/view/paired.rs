//! The tables and charts of a comparison by the paired rule. Every number in them is a fact.

use serde::Serialize;

use super::fields::Field;
use super::table::Table;
use super::{Link, Verdict, caveat_notes, receipt_url};
use crate::fact::{Fact, Facts, Measure, Value};
use crate::reading::Label;
use crate::render::address::{case_url, row_anchor, row_url};
use crate::render::chart::{Dot, IntervalChart, IntervalStrip, Lane, Scale};
use crate::report::{Comparison, Paired, PairedArms, Report, Row};
use crate::text::{capitalized, counted, distinct};
use crate::version::Ledger;

/// Of more cases than twice this, only this many at each end are named. All are dots on one line.
const NAMED_AT_EACH_END: usize = 50;

#[derive(Serialize)]
pub struct PairedView {
    /// Each arm over all its runs.
    pub pooled: Table,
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

fn find<'f>(facts: &'f [Fact], measure: Measure, arm: Option<&str>) -> Option<&'f Value> {
    let is_wanted =
        |fact: &&Fact| fact.measure == measure && fact.subject.arm_name.as_deref() == arm;
    Some(&facts.iter().find(is_wanted)?.value)
}

fn cell(facts: &[Fact], measure: Measure, arm: Option<&str>) -> String {
    find(facts, measure, arm).map_or("–".to_owned(), |value| measure.cell(value))
}

/// "+0.021 (95% interval −0.054 to +0.108)", or nothing for a row with fewer than two cases.
pub fn difference(own: &PairedArms, facts: &[Fact]) -> Option<String> {
    let interval = match own.pairing.cases.len() {
        0 | 1 => return None,
        _ if own.pairing.is_uniform() => "in every case".to_owned(),
        _ => format!("95% interval {}", cell(facts, Measure::Interval, None)),
    };
    Some(format!("{} ({interval})", cell(facts, Measure::MeanDifference, None)))
}

/// "“passed” at 0.942 (rules) against 0.567 (baseline) over 12 cases, a difference of …".
pub fn figures(report: &Report, comparison: &Comparison, row: &Row, facts: &[Fact]) -> String {
    let Some((paired, own)) = comparison.paired().zip(row.paired()) else { return String::new() };
    if own.pairing.cases.is_empty() {
        return String::new();
    }
    let [from, to] = paired.arms.each_ref().map(|arm| {
        format!(
            "{} ({})",
            cell(facts, Measure::ArmMean, Some(arm)),
            report.arm_title(comparison, arm)
        )
    });
    let (metric, cases) = (&paired.metric.title, counted(own.pairing.cases.len(), "case"));
    let difference = difference(own, facts).map(|it| format!(", a difference of {it}"));
    format!("“{metric}” at {to} against {from} over {cases}{}", difference.unwrap_or_default())
}

/// The mean difference in its interval and, below that, each case's.
pub fn lanes(own: &PairedArms) -> Vec<Lane> {
    let pairing = &own.pairing;
    let dots =
        pairing.differences().into_iter().map(|at| (crate::number::round(at, 9), Dot::Level));
    vec![
        Lane { mean: pairing.delta(), interval: pairing.interval, ..Lane::default() },
        Lane { dots: dots.collect(), ..Lane::default() },
    ]
}

pub fn explain_lanes(chart: &mut IntervalChart) {
    chart.explain("b", "the average difference, in its 95% interval", |lane| {
        lane.interval.is_some()
    });
    chart.explain("level-key", "one case", |lane| lane.has(Dot::Level));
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
                chart: if rows.len() > 1 { self.chart(row) } else { None },
                receipt: row.entries().first().map(|entry| Link {
                    url: receipt_url(&entry.receipt.hash),
                    text: entry.receipt.short_hash().to_owned(),
                }),
            }
        });
        PairedView { pooled: self.pooled(), panels: panels.collect() }
    }

    fn title(self, arm: &str) -> String {
        self.report.arm_title(self.comparison, arm)
    }

    fn caveats(self, row: &Row) -> Vec<String> {
        caveat_notes(self.ledger.caveats_under(&self.comparison.row_key(row)))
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

    fn new_chart(self, title: String, strips: Vec<IntervalStrip>) -> IntervalChart {
        let [from, to] = self.paired.arms.each_ref().map(|arm| self.title(arm));
        let label = format!("“{}”: {to} minus {from}", self.paired.metric.title);
        let mut chart = IntervalChart::new(label, Scale::Differences(None), strips);
        explain_lanes(&mut chart);
        IntervalChart { title, ..chart }
    }

    /// Every row or, if there is only one, its cases.
    pub fn overview(self) -> IntervalChart {
        if let [(only, _)] = self.rows()[..]
            && let Some(chart) = self.chart(only)
        {
            return chart;
        }
        let strips = self.rows().into_iter().map(|(row, own)| IntervalStrip {
            url: Some(row_url(self.report, self.comparison, &row.id)),
            caveat: !self.caveats(row).is_empty(),
            ..self.row_strip(row, own)
        });
        let mut strips: Vec<_> = strips.collect();
        IntervalStrip::sort_by_effect(&mut strips);
        self.new_chart(format!("How far “{}” differed", self.paired.metric.title), strips)
    }

    /// A row's interval, and below it its cases by their difference. Nothing if no case is paired.
    pub fn chart(self, row: &Row) -> Option<IntervalChart> {
        let own = row.paired()?;
        let facts = Facts::of_row(self.report, self.comparison, row);
        let (kind, _) = find(&facts, Measure::MeanDifference, None)?.scalar()?;
        let (arm_kind, _) = find(&facts, Measure::ArmMean, Some(&self.paired.arms[0]))?.scalar()?;
        let mut cases = Vec::from_iter(&own.pairing.cases);
        cases.sort_by(|a, b| b.difference().total_cmp(&a.difference()));
        let name = format!("Average of {}", counted(cases.len(), "case"));
        let mut strips = vec![IntervalStrip { name, ..self.row_strip(row, own) }];
        let mut title = format!(
            "How far “{}” differed for {}, case by case",
            self.paired.metric.title,
            row.title()
        );
        if cases.len() > 2 * NAMED_AT_EACH_END {
            cases.drain(NAMED_AT_EACH_END..cases.len() - NAMED_AT_EACH_END);
            title += &format!(": the {NAMED_AT_EACH_END} at each end");
        } else {
            strips[0].lanes.truncate(1);
        }
        strips.extend(cases.into_iter().map(|case| {
            let at = crate::number::round(case.difference(), 9);
            IntervalStrip {
                name: case.id.to_string(),
                figure: kind.show_signed(at),
                remark: case.means.map(|mean| arm_kind.show(mean)).join(" → "),
                url: row
                    .entries()
                    .first()
                    .map(|entry| case_url(&entry.receipt, &case.id) + "/with-skill"),
                lanes: vec![Lane {
                    dots: vec![(at, Dot::Level)],
                    has_stems: true,
                    ..Lane::default()
                }],
                ..IntervalStrip::default()
            }
        }));
        Some(IntervalChart { caveats: self.caveats(row), ..self.new_chart(title, strips) })
    }

    fn row_strip(self, row: &Row, own: &PairedArms) -> IntervalStrip {
        let facts = Facts::of_row(self.report, self.comparison, row);
        let interval = own.pairing.interval.map(|_| cell(&facts, Measure::Interval, None));
        let mut remarks = vec![interval.unwrap_or("no interval".to_owned())];
        remarks.extend(own.pairing.has_few_cases().then(|| "few cases".to_owned()));
        remarks.extend(row.uncounted.as_ref().map(|_| "not counted".to_owned()));
        IntervalStrip {
            name: row.title(),
            verdict: Some(Verdict::of_row(self.comparison, row)),
            figure: cell(&facts, Measure::MeanDifference, None),
            remark: remarks.join("; "),
            lanes: lanes(own),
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
