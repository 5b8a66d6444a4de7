//! A tally as words and a picture, drawn from its facts.

use serde::Serialize;

use super::table::row_anchor;
use super::{Verdict, caveat_notes};
use crate::fact::{List, PrintedTally};
use crate::reading::Label;
use crate::report::{Comparison, Report, Row, Unit};
use crate::text::counted;
use crate::version::{Ledger, Record};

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
    /// A sentence on the rows that it leaves out.
    pub uncounted: Option<String>,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct Part {
    pub verdict: Verdict,
    pub count: usize,
    /// What the verdict means, where its words do not say.
    pub meaning: Option<String>,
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
    fn new(tally: PrintedTally, caveats: Vec<String>) -> Self {
        // That nothing regressed is news. That nothing was inconclusive is not.
        let measured =
            tally.parts.iter().any(|&(label, count)| Label::Measured.includes(label) && count > 0);
        let tally = tally.without_zeros(|label| {
            measured && (label.is_up() || label.is_down() || label == Label::Failed)
        });
        let parts = tally.parts.iter().map(|&(label, count)| Part {
            verdict: label.into(),
            count,
            meaning: match tally.refused {
                Some(refused) if label == Label::NotMeasured => Some(Label::Refused.after(refused)),
                _ => meaning(label).map(str::to_owned),
            },
            members: Vec::new(),
        });
        Self {
            total: tally.unit.counted(tally.total),
            words: tally.words(),
            squares: tally.total <= MOST_SQUARES,
            parts: parts.collect(),
            uncounted: (tally.uncounted > 0).then(|| {
                format!(
                    "Shown, but in neither count nor total: {}.",
                    counted(tally.uncounted, "more row")
                )
            }),
            caveats,
        }
    }

    pub fn of(comparison: &Comparison, ledger: &Ledger) -> Self {
        let caveats = caveat_notes(ledger.caveats_under(&format!("{}/tally", comparison.key)));
        Self::new(PrintedTally::of(ledger.facts.of_comparison(comparison), List::Tally), caveats)
    }

    /// The tally, with the rows behind each count. Repeated runs are named once.
    pub fn named(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Self {
        let mut tally = Self::of(comparison, ledger);
        for part in &mut tally.parts {
            let includes = |verdict| {
                Label::from_name(part.verdict.slug).is_some_and(|label| label.includes(verdict))
            };
            let is_counted = |row: &Row| match comparison.plan.unit {
                Unit::Cases => row.case_verdicts().any(includes),
                _ => includes(row.verdict),
            };
            let rows =
                comparison.series().filter_map(|runs| runs.iter().find(|row| is_counted(row)));
            let paired = comparison
                .paired_rows()
                .iter()
                .filter(|row| row.uncounted.is_none() && includes(row.verdict));
            let scenarios = comparison.scenarios.iter().filter(|scenario| {
                comparison.plan.unit == Unit::Scenarios && includes(scenario.cross_check())
            });
            let members: Vec<_> = rows
                .map(|row| Member {
                    name: row.id.series().to_string(),
                    url: format!("{}#{}", report.address(), row_anchor(comparison, &row.id)),
                })
                .chain(paired.map(|row| Member {
                    name: row.id.to_string(),
                    url: format!("{}#{}", report.address(), row_anchor(comparison, &row.id)),
                }))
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

    /// The tally that a record holds for one comparison, which has no name if it is the headline.
    pub fn published(record: &Record, comparison: Option<&str>, ledger: &Ledger) -> Self {
        let facts = ledger.published(record).iter().filter(|fact| {
            fact.subject.comparison.as_deref() == comparison && fact.subject.column.is_none()
        });
        let mut tally = PrintedTally::of(facts, List::Tally);
        tally.parts.sort();
        Self::new(tally, Vec::new())
    }
}
