//! The names that stand beside a tally's count, and add up to it.

use serde::Serialize;

use crate::reading::Label;
use crate::render::address::row_url;
use crate::report::{Comparison, Report, Row, Unit};
use crate::text::counted;

#[derive(Serialize)]
pub struct Member {
    pub name: String,
    pub url: String,
}

/// What a tally counts under one label. Repeated runs are named once.
pub fn members(report: &Report, comparison: &Comparison, label: Label) -> Vec<Member> {
    let member = |series: &[Row]| {
        let name = name_with_share(series, comparison.plan.unit, label)?;
        Some(Member { name, url: row_url(report, comparison, &series[0].id) })
    };
    // A tally of runs has no rows behind it.
    comparison.series().filter(|_| comparison.plan.unit != Unit::Runs).filter_map(member).collect()
}

/// "api-docs (runs 1, 3)" or "api-docs (2 cases)", so that the names beside a count add up to it.
/// Nothing if none of the count is this row's.
fn name_with_share(series: &[Row], unit: Unit, label: Label) -> Option<String> {
    let share = |row: &Row| match unit {
        Unit::Cases => row.case_verdicts().filter(|verdict| label.includes(*verdict)).count(),
        _ => usize::from(label.includes(row.verdict)),
    };
    let count: usize = series.iter().map(share).sum();
    if count == 0 {
        return None;
    }
    let runs = series.iter().filter(|row| share(row) > 0).filter_map(|row| row.id.run);
    let runs: Vec<_> = runs.map(|run| run.to_string()).collect();
    let has_several_cases = series.iter().any(|row| row.case_verdicts().count() > 1);
    let mut remarks = Vec::new();
    if unit == Unit::Cases && has_several_cases {
        remarks.push(counted(count, "case"));
    }
    if !runs.is_empty() {
        remarks.push(format!("run{} {}", if runs.len() > 1 { "s" } else { "" }, runs.join(", ")));
    }
    let name = if runs.is_empty() { series[0].title() } else { series[0].id.series().to_string() };
    Some(if remarks.is_empty() { name } else { format!("{name} ({})", remarks.join(" in ")) })
}
