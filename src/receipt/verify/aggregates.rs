//! Recomputes each arm's aggregate over its cases, and the comparisons of two of them.

use super::cases::CaseRows;
use super::format::Format;
use super::node::{Checked, Node};
use super::row::Row;
use crate::number::r6;
use crate::receipt::band::{Band, Spread};
use crate::receipt::mode::Mode;

/// Checks the main block and the placebo's, and gives each mode's aggregate.
pub fn check(root: &Node, cases: &[CaseRows], format: Format) -> Checked<[Option<Band>; 3]> {
    // The rows of one mode, from the cases that the aggregate of `chosen_by` covers.
    let rows = |mode: Mode, chosen_by: Mode| -> Vec<&Row> {
        let chosen = cases.iter().filter(|case| case.is_aggregated(chosen_by));
        chosen.filter_map(|case| case.row(mode)).collect()
    };
    let [with_skill, baseline, placebo] =
        [Mode::WithSkill, Mode::Baseline, Mode::Placebo].map(|mode| rows(mode, mode));

    let results = root.get("results");
    let main =
        Block { aggregates: results.get("aggregates"), comparison: root.get("comparison"), format };
    main.check(&with_skill, Mode::Baseline, &baseline)?;
    let stored = root.get("placebo");
    let block = Block {
        aggregates: stored.get("aggregates"),
        comparison: stored.get("comparison"),
        format,
    };
    block.check(&rows(Mode::WithSkill, Mode::Placebo), Mode::Placebo, &placebo)?;
    Ok([band(&with_skill), band(&baseline), band(&placebo)])
}

fn band(rows: &[&Row]) -> Option<Band> {
    let means: Vec<f64> = rows.iter().filter_map(|row| Some(row.band?.mean)).collect();
    Band::over(&means, Spread::Cases)
}

/// The stored figures of the with-skill arm against one other.
struct Block<'a> {
    aggregates: Node<'a>,
    comparison: Node<'a>,
    format: Format,
}

impl Block<'_> {
    fn check(&self, with_skill: &[&Row], other: Mode, other_rows: &[&Row]) -> Checked {
        let comparison = &self.comparison;
        self.aggregates.object()?;
        comparison.object()?;
        let with = self.check_arm(Mode::WithSkill, with_skill)?;
        let without = self.check_arm(other, other_rows)?;
        let other_score = if other == Mode::Placebo { "placebo_score" } else { "baseline_score" };
        comparison.get("with_skill_score").is(with.map(|band| band.mean))?;
        comparison.get(other_score).is(without.map(|band| band.mean))?;
        let both = with.zip(without);
        comparison.get("delta").is(both.map(|(a, b)| r6(a.mean - b.mean)))?;
        // Before 0.6 a single case stored a spread of 0 rather than none.
        let spread = both.map(|(a, b)| r6((a.sd * a.sd + b.sd * b.sd).sqrt()));
        comparison.get("delta_uncertainty").is(spread)?;
        let unavailable = comparison.get("delta_uncertainty_unavailable");
        match with_skill.len().min(other_rows.len()) {
            0 | 1 if self.format.without_scores || self.format.is_newer() => Ok(()),
            0 => unavailable.says("no_cases"),
            1 => unavailable.says("single_case"),
            _ => unavailable.says(None),
        }
    }

    /// Gives the band that the stored comparison is worked out from.
    fn check_arm(&self, mode: Mode, rows: &[&Row]) -> Checked<Option<Band>> {
        let mut band = band(rows);
        if band.is_none() && !self.format.at_least(6) {
            // Those schemas store zeros for an arm that has no case.
            band = Some(Band { mean: 0.0, sd: 0.0, n: 0, spread: Spread::Cases });
        }
        let with_outcome = |outcome| rows.iter().filter(|row| row.outcome == Some(outcome)).count();
        let stored = self.aggregates.get(mode.name());
        stored.object()?;
        stored.get("case_count").counts(rows.len())?;
        stored.get("pass_count").counts(with_outcome("pass"))?;
        stored.get("borderline_count").counts(with_outcome("borderline"))?;
        stored.get("mean_score").is(band.map(|band| band.mean))?;
        stored.get("stddev").is(band.map_or(0.0, |band| band.sd))?;
        Ok(band)
    }
}
