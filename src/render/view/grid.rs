//! A comparison's verdicts with skills down and models across.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Verdict, caveat_notes};
use crate::render::address::row_url;
use crate::report::{Comparison, Report};
use crate::version::Ledger;

#[derive(Serialize)]
pub struct Grid {
    pub label: String,
    /// What the verdicts read.
    pub caption: String,
    pub models: Vec<String>,
    pub rows: Vec<GridRow>,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct GridRow {
    pub skill: String,
    /// For each model, a reading for each run. Empty where the skill was not run on it.
    pub cells: Vec<Vec<GridReading>>,
}

#[derive(Serialize)]
pub struct GridReading {
    pub verdict: Verdict,
    pub url: String,
    pub run: Option<u32>,
    pub uncounted: Option<String>,
}

impl Grid {
    pub fn of(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Self {
        let rows = comparison.shown_rows();
        let models: BTreeSet<&str> =
            rows.iter().filter_map(|row| row.id.model.as_deref()).collect();
        let mut by_skill: BTreeMap<&str, Vec<Vec<GridReading>>> = BTreeMap::new();
        for row in &rows {
            let id = &row.id;
            let cells = by_skill.entry(&id.name).or_default();
            cells.resize_with(models.len(), Vec::new);
            if let Some(place) = models.iter().position(|model| id.model.as_deref() == Some(model))
            {
                cells[place].push(GridReading {
                    verdict: Verdict::of_row(comparison, row),
                    url: row_url(report, comparison, id),
                    run: id.run,
                    uncounted: row.uncounted.clone(),
                });
            }
        }
        let rows =
            by_skill.into_iter().map(|(skill, cells)| GridRow { skill: skill.to_owned(), cells });
        Self {
            label: format!("Verdicts by skill and model: {}", report.title_of(comparison)),
            caption: crate::text::capitalized(&report.subject(comparison)),
            models: models.iter().map(|model| (*model).to_owned()).collect(),
            rows: rows.collect(),
            caveats: caveat_notes(ledger.caveats_under(&format!("{}/skill", comparison.key))),
        }
    }
}
