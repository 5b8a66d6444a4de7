//! Tallies and tables as Markdown, from the same views that the pages are made of.

use crate::reading::Role;
use crate::render::Site;
use crate::render::embed::Embed;
use crate::render::view::board;
use crate::render::view::case_table::refusing_cases;
use crate::render::view::grid::{Grid, GridReading};
use crate::render::view::report::{FigureRow, Untallied};
use crate::render::view::table::{Table, TableRow};
use crate::render::view::tally::TallyView;
use crate::render::view::trial::Trial;
use crate::report::{Comparison, Report};
use crate::text::{distinct, escape_markdown};

/// A table of plain texts.
pub fn table(headings: &[impl AsRef<str>], rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: &mut dyn Iterator<Item = &str>| {
        format!("| {} |", cells.map(escape_markdown).collect::<Vec<_>>().join(" | "))
    };
    let mut lines = vec![line(&mut headings.iter().map(AsRef::as_ref))];
    lines.push(format!("|{}", "---|".repeat(headings.len())));
    lines.extend(rows.map(|row| line(&mut row.iter().map(String::as_str))));
    lines.join("\n")
}

/// A block of Markdown, and then a paragraph for each of some plain texts.
fn with_notes<'n>(block: String, notes: impl IntoIterator<Item = &'n String>) -> String {
    let mut blocks = vec![block];
    blocks.extend(notes.into_iter().map(|note| escape_markdown(note)));
    blocks.join("\n\n")
}

pub fn tally(tally: &TallyView) -> String {
    let words = escape_markdown(&tally.sentence());
    with_notes(format!("**{words}**"), tally.remarks())
}

fn cells(row: &TableRow) -> Vec<String> {
    let mut name = row.skill.clone();
    if !row.detail.is_empty() {
        name += &format!(", {}", row.detail);
    }
    let flags = [
        (row.low_resolution, "low resolution"),
        (row.few_cases, "few cases"),
        (row.caveat, "has a caveat"),
    ];
    let raised = flags.iter().filter(|(is_so, _)| *is_so).map(|(_, flag)| (*flag).to_owned());
    let uncounted = row.uncounted.as_ref().map(|why| format!("not counted: {why}"));
    let mut cells = vec![name];
    cells.extend(row.verdict.map(|verdict| verdict.words.to_owned()));
    for remark in uncounted.into_iter().chain(raised).chain(row.remark.clone()) {
        if let Some(cell) = cells.last_mut() {
            *cell += &format!(" ({remark})");
        }
    }
    cells.extend(row.cells.iter().cloned());
    cells
}

fn results(view: &Table) -> String {
    let mut headings = vec![view.first];
    headings.extend(view.verdict.iter().chain(&view.headings).map(String::as_str));
    let mut notes = Vec::from_iter(view.note.clone());
    if view.has_spread {
        notes
            .push("In this table, ± is one standard deviation across a suite’s case means.".into());
    }
    if view.low_resolution {
        notes.push("Low resolution: a separated case rests on scores that were all alike.".into());
    }
    with_notes(table(&headings, view.rows.iter().map(cells)), notes.iter().chain(&view.caveats))
}

fn grid(view: &Grid) -> String {
    let words = |reading: &GridReading| {
        let run = reading.run.map(|run| format!("run {run}: ")).unwrap_or_default();
        let uncounted = if reading.uncounted.is_some() { " (not counted)" } else { "" };
        format!("{run}{}{uncounted}", reading.verdict.words)
    };
    let cell = |readings: &Vec<GridReading>| match &readings[..] {
        [] => "not run".to_owned(),
        _ => readings.iter().map(words).collect::<Vec<_>>().join("; "),
    };
    let rows = view
        .rows
        .iter()
        .map(|row| [row.skill.clone()].into_iter().chain(row.cells.iter().map(cell)).collect());
    let headings = [&["Skill".to_owned()], &view.models[..]].concat();
    with_notes(
        table(&headings, rows),
        [&format!("{}.", view.caption)].into_iter().chain(&view.caveats),
    )
}

fn trials(trials: &[Trial]) -> String {
    let rows = trials.iter().map(|trial| {
        let mut name = trial.name.clone();
        if let Some(verdict) = trial.verdict {
            name += &format!(": {}", verdict.words);
        }
        let counts = trial.series.iter().map(|runs| match &trial.series[..] {
            [_] if runs.title == "Runs" => runs.count.clone(),
            _ => format!("{}: {}", runs.title, runs.count),
        });
        vec![name, counts.chain(trial.deltas.clone()).collect::<Vec<_>>().join("; ")]
    });
    let caveats = distinct(trials.iter().flat_map(|trial| &trial.caveats));
    with_notes(table(&["Scenario", "Runs"], rows), caveats)
}

/// A column that is in no comparison, under a heading that says so.
pub fn untallied(view: &Untallied) -> Vec<String> {
    let mut blocks = vec![format!("### Shown, but not compared: {}", escape_markdown(&view.name))];
    blocks.extend(view.table.as_ref().map(results));
    blocks.extend((!view.trials.is_empty()).then(|| trials(&view.trials)));
    blocks
}

/// The baselines that refused a comparison's rows, if any did.
pub fn refusals(report: &Report, comparison: &Comparison) -> Option<String> {
    let table = refusing_cases(report, comparison)?;
    Some(format!("The baselines that did not hold:\n\n{}", results(&table)))
}

impl Site<'_> {
    /// A comparison's table of results.
    pub(super) fn results(&self, report: &Report, comparison: &Comparison) -> String {
        let Some(table) = Table::of(report, comparison, self.ledger) else {
            return trials(&Trial::all(comparison, self.ledger));
        };
        let groups = board::parts(report, comparison, Role::Group, self.ledger);
        let blocks =
            board::finding(comparison).map(|finding| escape_markdown(&finding)).into_iter();
        blocks
            .chain([&table].into_iter().chain(&groups).map(results))
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    pub(super) fn named_figures(&self, report: &Report) -> String {
        let figures = FigureRow::all(report, self.ledger);
        let rows = figures.iter().map(|figure| {
            let description = figure.description.clone().unwrap_or_default();
            vec![figure.name.clone(), figure.value.clone(), description]
        });
        let caveats = distinct(figures.iter().flat_map(|figure| &figure.caveats));
        with_notes(table(&["Figure", "Value", "Description"], rows), caveats)
    }

    /// What an author placed in a text. None for a chart that words cannot stand in for.
    pub(super) fn embed_as_markdown(&self, embed: &Embed) -> Option<String> {
        let view = match *embed {
            Embed::Intervals(report, comparison, _) if comparison.board().is_some() => {
                Embed::Table(report, comparison).view(self.ledger, "")
            }
            Embed::Intervals(..) | Embed::Rows(..) | Embed::Scatter(..) => return None,
            _ => embed.view(self.ledger, ""),
        };
        let blocks = [
            view.tally.as_ref().map(tally),
            view.table.as_ref().map(results),
            view.grid.as_ref().map(grid),
            (!view.trials.is_empty()).then(|| trials(&view.trials)),
        ];
        blocks.into_iter().flatten().next()
    }
}
