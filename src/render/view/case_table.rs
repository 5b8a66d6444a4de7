//! Tables of single cases: those that decide a verdict, and those whose baselines refused a row.

use super::charts::band_text;
use super::table::{CaseSide, Table, TableRow};
use super::{Verdict, caveat_notes};
use crate::fact::Kind;
use crate::reading::{CaseReading, Contrast, Control, Label};
use crate::receipt::Spread;
use crate::render::address::{samples_url, strip_url};
use crate::report::{Comparison, Report, Row};
use crate::text::{capitalized, cut_short, distinct};
use crate::version::Ledger;

/// In characters.
const LONGEST_REASON: usize = 240;

/// A case, with the row and the contrast that it is in.
type PlacedCase<'a> = (&'a Row, &'a Contrast, &'a CaseReading);

/// The cases whose bands are apart. Nothing if there is none.
pub fn deciding_cases(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Option<Table> {
    let mut cases = Vec::new();
    for row in &comparison.rows {
        for contrast in row.contrasts() {
            let apart = contrast.cases.iter().filter(|case| case.result.apart);
            cases.extend(apart.map(|case| (row, contrast, case)));
        }
    }
    let mut table = table("Deciding cases", report, comparison, &cases)?;
    let keys = distinct(cases.iter().map(|(row, ..)| comparison.row_key(row)));
    table.caveats = caveat_notes(keys.iter().flat_map(|key| ledger.caveats_under(key)));
    Some(table)
}

/// The baselines that moved or are missing, in the rows that a control refused.
pub fn refusing_cases(report: &Report, comparison: &Comparison) -> Option<Table> {
    let mut cases = Vec::new();
    for row in comparison.every_row().filter(|row| row.verdict == Label::Refused) {
        if let Some(Control { baselines }) = row.control() {
            let refusing = baselines.cases.iter().filter(|case| Control::refuses(&case.result));
            cases.extend(refusing.map(|case| (row, baselines, case)));
        }
    }
    table("Baselines that did not hold", report, comparison, &cases)
}

fn table(
    label: &str,
    report: &Report,
    comparison: &Comparison,
    cases: &[PlacedCase],
) -> Option<Table> {
    let (_, first, _) = cases.first()?;
    let mut headings = Vec::from([&first.from, &first.to].map(|side| {
        let arm = capitalized(side.mode.words());
        if first.is_lift() { arm } else { format!("{arm}, {}", side.heading) }
    }));
    headings.push(if first.is_lift() { "Difference" } else { "Move" }.to_owned());
    let mut rows: Vec<TableRow> = Vec::new();
    for &(row, contrast, case) in cases {
        let skill = match row.contrasts().len() {
            1 => row.id.to_string(),
            _ => format!("{} on {}", row.id, contrast.to.receipt.model),
        };
        let [from, to] = contrast.arms(case).map(band_text);
        let delta = case.result.delta.map_or("–".to_owned(), |delta| Kind::Move.show(delta));
        let verdict = match Verdict::of_case(contrast, case) {
            verdict if case.result.is_below_floor() => {
                Verdict { words: "too small to count", ..verdict }
            }
            verdict => verdict,
        };
        let sides = [&contrast.from, &contrast.to].into_iter().zip(contrast.arms(case));
        let sides = sides.map(|(side, arm)| CaseSide {
            url: arm.map(|_| samples_url(side, contrast.id(case))),
            reason: arm.map(|arm| cut_short(arm.reason.trim(), LONGEST_REASON)).unwrap_or_default(),
        });
        rows.push(TableRow {
            sides: sides.collect(),
            again: rows.last().is_some_and(|above| above.skill == skill),
            skill,
            detail: contrast.id(case).to_owned(),
            verdict: Some(verdict),
            low_resolution: case.result.is_driver() && case.result.zero_width,
            cells: vec![from, to, delta],
            ..TableRow::bare(&row.id, strip_url(report, comparison, row, contrast, case))
        });
    }
    let arms = cases.iter().flat_map(|(_, contrast, case)| contrast.arms(case)).flatten();
    let spreads = distinct(arms.filter_map(|arm| arm.band).map(|band| band.spread));
    let spreads: Vec<_> =
        spreads.into_iter().filter(|spread| *spread != Spread::None).map(Spread::words).collect();
    Some(Table {
        label: format!("{label}: {}", report.title_of(comparison)),
        first: "Skill",
        verdict: Some("The case’s verdict".to_owned()),
        numbers: headings.len(),
        headings,
        has_spread: false,
        low_resolution: rows.iter().any(|row| row.low_resolution),
        rows,
        note: (!spreads.is_empty())
            .then(|| format!("Here ± is one standard deviation of {}.", spreads.join(", or of "))),
        caveats: Vec::new(),
    })
}
