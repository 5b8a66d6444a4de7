//! A tally as words and a picture, drawn from its facts.

use serde::Serialize;

use super::table::row_anchor;
use super::{Verdict, caveat_notes};
use crate::fact::Value;
use crate::reading::Label;
use crate::report::{Comparison, Report, Row, Unit};
use crate::version::{Ledger, Snapshot};

/// Above this total, the picture is a bar rather than a square for each unit.
const MOST_SQUARES: usize = 60;
/// The room beside a count for the names of its rows, in bytes.
const ROOM_FOR_NAMES: usize = 200;

#[derive(Serialize)]
pub struct TallyView {
    /// "10 skills".
    pub total: String,
    pub words: String,
    pub squares: bool,
    pub parts: Vec<Part>,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct Part {
    pub verdict: Verdict,
    pub count: usize,
    /// What the verdict means, where its words do not say.
    pub meaning: Option<&'static str>,
    /// The rows that have it: all of them, or none if they do not fit. Only on a report's own page.
    pub members: Vec<Member>,
}

#[derive(Serialize)]
pub struct Member {
    pub name: String,
    pub url: String,
}

fn meaning(label: Label) -> Option<&'static str> {
    Some(match label {
        Label::Mixed => "cases moved both ways",
        Label::NoSeparation => "not proof that nothing changed",
        Label::NotEnoughDraws => "too noisy to tell",
        Label::Refused => "the control did not hold",
        Label::Durable => "helps on every side",
        Label::SubstrateDependent | Label::TierDependent => "differs from side to side",
        Label::NoEffect => "no case separated",
        Label::Saving => "helps, and costs less",
        Label::Priced => "helps, at a cost",
        Label::DriverOnly => "a case separated; the lift is under the floor",
        Label::MismatchedScenario => "the harnesses disagree",
        Label::Suggestive => "one harness alone",
        _ => return None,
    })
}

impl TallyView {
    fn new(total: String, counts: Vec<(Label, usize)>, caveats: Vec<String>) -> Self {
        // That nothing regressed is news. That nothing was inconclusive is not.
        let measured =
            counts.iter().any(|(label, count)| Label::Measured.includes(*label) && *count > 0);
        let telling =
            |label| measured && matches!(label, Label::Improved | Label::Regressed | Label::Failed);
        let shown: Vec<_> =
            counts.into_iter().filter(|(label, count)| *count > 0 || telling(*label)).collect();
        Self {
            total,
            words: shown
                .iter()
                .map(|(label, count)| label.after(*count))
                .collect::<Vec<_>>()
                .join(", "),
            squares: shown.iter().map(|(_, count)| count).sum::<usize>() <= MOST_SQUARES,
            parts: shown
                .into_iter()
                .map(|(label, count)| Part {
                    verdict: label.into(),
                    count,
                    meaning: meaning(label),
                    members: Vec::new(),
                })
                .collect(),
            caveats,
        }
    }

    pub fn of(comparison: &Comparison, ledger: &Ledger) -> Self {
        let tally = comparison.tally();
        Self::new(
            tally.unit.counted(tally.total),
            tally.parts,
            caveat_notes(ledger.caveats_under(&format!("{}/tally", comparison.key))),
        )
    }

    /// The tally, with the rows behind each count. Repeated runs are named once.
    pub fn named(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Self {
        let mut tally = Self::of(comparison, ledger);
        for part in &mut tally.parts {
            let counted = |row: &Row| match comparison.plan.unit {
                Unit::Cases => row.case_verdicts().any(|label| label.name() == part.verdict.slug),
                _ => row.verdict.name() == part.verdict.slug,
            };
            let rows = comparison.series().filter_map(|runs| runs.iter().find(|row| counted(row)));
            let scenarios = comparison.scenarios.iter().filter(|scenario| {
                comparison.plan.unit == Unit::Scenarios
                    && scenario.cross_check().name() == part.verdict.slug
            });
            let members: Vec<_> = rows
                .map(|row| Member {
                    name: row.id.series().to_string(),
                    url: format!("{}#{}", report.address(), row_anchor(comparison, &row.id)),
                })
                .chain(scenarios.map(|scenario| Member {
                    name: scenario.name.clone(),
                    url: format!("{}#results", report.address()),
                }))
                .collect();
            if members.iter().map(|member| member.name.len()).sum::<usize>() <= ROOM_FOR_NAMES {
                part.members = members;
            }
        }
        tally
    }

    /// The tally that a record holds for the comparison under `key`.
    pub fn published(snapshot: &Snapshot, key: &str) -> Self {
        let count = |label: Label| match snapshot.facts.get(&format!("{key}/tally/{label}"))? {
            Value::Count { n, .. } => Some(*n),
            _ => None,
        };
        let refused = count(Label::Refused).unwrap_or(0);
        let own = |label| {
            Some((
                label,
                count(label)?.saturating_sub(if label == Label::NotMeasured { refused } else { 0 }),
            ))
        };
        let counts: Vec<_> =
            Label::ALL.iter().copied().filter(|label| !label.is_class()).filter_map(own).collect();
        let unit = snapshot
            .methods
            .get(key)
            .and_then(|method| Unit::from_name(&method.unit))
            .unwrap_or(Unit::Cells);
        Self::new(
            unit.counted(
                counts.iter().map(|(_, count)| count).fold(0, |sum, n| n.saturating_add(sum)),
            ),
            counts,
            Vec::new(),
        )
    }
}
