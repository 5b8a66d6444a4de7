//! Which band charts a report's rows get.

use std::collections::HashMap;

use serde::Serialize;

use super::{Link, Verdict, caveat_notes, receipt_url};
use crate::number::round;
use crate::reading::{Contrast, Label};
use crate::receipt::Arm;
use crate::render::address::{row_anchor, strip_url};
use crate::render::chart::{BandChart, CaseToDraw};
use crate::report::{Comparison, Report, Row};
use crate::text::{capitalized, distinct, short};
use crate::version::Ledger;

/// The charts of one row, or of its repeated runs.
#[derive(Serialize)]
pub struct Panel {
    pub anchor: String,
    pub title: String,
    /// One for each run.
    pub verdicts: Vec<Verdict>,
    /// Whether no case separated.
    pub quiet: bool,
    /// Why a run has no verdict, or is not counted.
    pub withheld: Vec<String>,
    pub charts: Vec<BandChart>,
    pub receipts: Vec<Link>,
}

/// What all the charts of a comparison have in common.
#[derive(Serialize)]
pub struct Legend {
    pub from: String,
    pub to: String,
    pub third: Option<&'static str>,
    pub spread: String,
    pub floor: String,
}

impl Legend {
    pub fn of(comparison: &Comparison, panels: &[Panel]) -> Option<Self> {
        let contrast = comparison.every_row().next()?.contrasts().first()?;
        let charts = || panels.iter().flat_map(|panel| &panel.charts);
        let spreads = distinct(charts().flat_map(|chart| chart.spread.split(", or ")));
        Some(Self {
            from: contrast.from.heading.to_string(),
            to: contrast.to.heading.to_string(),
            third: charts().find_map(|chart| chart.third),
            spread: spreads.join(", or "),
            floor: contrast.rule.floor.to_string(),
        })
    }
}

pub fn band_text(arm: Option<&Arm>) -> String {
    crate::fact::Value::band(arm.and_then(|arm| arm.band))
        .map_or("not measured".to_owned(), |band| band.rounded())
}

/// Scores as they were given, up to three places.
pub fn numbers(values: &[f64]) -> String {
    let mut buffer = ryu_js::Buffer::new();
    values.iter().fold(
        String::with_capacity(values.len() * 5),
        |text, value| if text.is_empty() { text } else { text + " " } + buffer.format(round(*value, 3)),
    )
}

/// Each contrast of a row, the control's first, with a title that tells it from the others.
fn contrasts<'a>(comparison: &Comparison, row: &'a Row) -> Vec<(String, &'a Contrast)> {
    let control = row
        .control()
        .into_iter()
        .map(|control| ("The control: baselines".to_owned(), &control.baselines));
    let main = row
        .contrasts()
        .iter()
        .enumerate()
        .filter(|_| !matches!(row.verdict, Label::Refused | Label::Withdrawn))
        .map(|(place, contrast)| {
            let title = match comparison.contrast_segment(place) {
                Some(_) => format!("On {}", contrast.to.receipt.model),
                None if row.control().is_some() => "With the skill".to_owned(),
                None => String::new(),
            };
            (title, contrast)
        });
    control.chain(main).collect()
}

impl Panel {
    pub fn of(
        report: &Report,
        comparison: &Comparison,
        series: &[&Row],
        ledger: &Ledger,
        root: &str,
    ) -> Self {
        // Each chart's cases, with the runs of one case next to each other.
        let mut groups: Vec<(String, Vec<CaseToDraw>)> = Vec::new();
        for row in series {
            for (title, contrast) in contrasts(comparison, row) {
                let cases = contrast.cases.iter().map(|case| {
                    (contrast, case, row.id.run, strip_url(report, comparison, row, contrast, case))
                });
                match groups.iter_mut().find(|(known, _)| *known == title) {
                    Some((_, drawn)) => drawn.extend(cases),
                    None => groups.push((title, cases.collect())),
                }
            }
        }
        let charts = groups.into_iter().filter_map(|(title, mut drawn)| {
            let mut order = HashMap::new();
            drawn.sort_by_cached_key(|(contrast, case, ..)| {
                let next = order.len();
                *order.entry(contrast.id(case)).or_insert(next)
            });
            BandChart::new(title, &drawn, root)
        });
        let mut charts: Vec<_> = charts.collect();
        if let Some(last) = charts.last_mut() {
            last.caveats = caveat_notes(
                series.iter().flat_map(|row| ledger.caveats_under(&comparison.row_key(row))),
            );
        }
        let of_run = |run: Option<u32>| run.map(|run| format!(", run {run}")).unwrap_or_default();
        let run = |row: &Row| of_run(row.id.run);
        // A receipt that was run once stands beside each run of the other side, and is named once.
        let entries = series.iter().flat_map(|row| row.entries());
        let entries =
            distinct(entries.map(|entry| (&entry.receipt.hash, &entry.receipt.model, entry.run)));
        let receipts = entries.into_iter().map(|(hash, model, run)| Link {
            url: receipt_url(hash),
            text: format!("{model}{} ({})", of_run(run), short(hash)),
        });
        let mut withheld = Vec::new();
        for row in series {
            if let Some(why) = &row.withheld {
                withheld.push(format!(
                    "{}{}: {why}.",
                    capitalized(Verdict::of_row(comparison, row).words),
                    run(row)
                ));
            }
            if let Some(why) = row.uncounted.as_ref().filter(|_| row.verdict != Label::Withdrawn) {
                withheld.push(format!("Not counted{}: {why}.", run(row)));
            }
        }
        Self {
            anchor: row_anchor(comparison, &series[0].id),
            title: series[0].id.series().to_string(),
            verdicts: series.iter().map(|row| Verdict::of_row(comparison, row)).collect(),
            quiet: series.iter().all(|row| {
                row.withheld.is_none()
                    && row.contrasts().iter().all(|contrast| contrast.drivers().next().is_none())
            }),
            withheld,
            charts,
            receipts: receipts.collect(),
        }
    }
}
