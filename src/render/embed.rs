//! Charts and tables that an author places in prose, as images of `chart:KEY` or `table:KEY`.

use std::sync::Arc;

use serde::Serialize;

use super::chart::{BandChart, IntervalChart};
use super::view::board;
use super::view::charts::Panel;
use super::view::grid::Grid;
use super::view::paired::PairedParts;
use super::view::receipt::chart_of_arms;
use super::view::scatter::Scatter;
use super::view::table::Table;
use super::view::tally::TallyView;
use super::view::trial::Trial;
use super::view::{caveat_notes, receipt_caveats};
use crate::fact::{Facts, Group, Key, LookupError};
use crate::project::spec::Reading;
use crate::reading::{Arms, CaseReading, Contrast, Role, Scenario};
use crate::receipt::Receipt;
use crate::report::{Basis, Column, Comparison, Report, Rollup, Row};
use crate::version::Ledger;

pub enum Embed<'a> {
    Tally(&'a Comparison),
    Table(&'a Report, &'a Comparison),
    Column(&'a Report, &'a Column),
    Scatter(&'a Report, &'a Comparison),
    Grid(&'a Report, &'a Comparison),
    /// In groups of repeated runs.
    Rows(&'a Comparison, Vec<Vec<&'a Row>>),
    Trials(&'a Comparison, Vec<&'a Scenario>),
    Case(&'a Contrast, &'a CaseReading, String),
    Receipt(&'a Arc<Receipt>),
    /// Every row of a paired comparison, or the cases of one.
    Intervals(&'a Report, &'a Comparison, Option<&'a Row>),
    Pooled(&'a Report, &'a Comparison),
    Ranking(&'a Report, &'a Comparison),
    /// A leaderboard's groups or cases.
    Parts(&'a Report, &'a Comparison, Role),
}

#[derive(Default, Serialize)]
pub struct EmbedView {
    tally: Option<TallyView>,
    table: Option<Table>,
    grid: Option<Grid>,
    scatter: Option<Scatter>,
    trials: Vec<Trial>,
    charts: Vec<BandChart>,
    intervals: Option<IntervalChart>,
}

impl<'a> Embed<'a> {
    pub fn resolve(target: &str, ledger: &'a Ledger) -> Result<Self, LookupError> {
        let (kind, key) = target.split_once(':').unwrap_or_default();
        let facts = &ledger.facts;
        let id = Key::parse(key).owner;
        let unknown = || {
            if facts.faulty.contains(id) {
                LookupError::Faulty
            } else {
                LookupError::Unknown(format!("there is no {kind} `{key}`"))
            }
        };
        if let Some(hash) =
            Key::parse(key).receipt().filter(|hash| kind == "chart" && key == format!("r/{hash}"))
        {
            return facts.receipt(hash).map(Self::Receipt);
        }
        let report = facts.reports.get(id).ok_or_else(unknown)?;
        // The slash lets a headline be named, as its facts can.
        let with_slash = format!("{}/", key.trim_end_matches('/'));
        let key = facts.canonical(&with_slash);
        let key = key.trim_end_matches('/');
        let whole = |suffix: &str| {
            report.comparisons().find(|comparison| key == format!("{}{suffix}", comparison.key))
        };
        if let Some(comparison) = whole("/by-model").filter(|_| kind == "table") {
            if !comparison.plan.by_model() {
                return Err(LookupError::Unknown(format!(
                    "the rows of `{}` are not each a skill on one model",
                    comparison.key
                )));
            }
            return Ok(Self::Grid(report, comparison));
        }
        if let Some(comparison) =
            whole("/pooled").filter(|it| kind == "table" && it.paired().is_some())
        {
            return Ok(Self::Pooled(report, comparison));
        }
        for role in [Role::Group, Role::Case] {
            if let Some(comparison) = whole(&format!("/by-{role}")).filter(|_| kind == "table") {
                let why = || {
                    LookupError::Unknown(format!(
                        "`{}` has no {role}s to show, or too many",
                        comparison.key
                    ))
                };
                return board::parts(report, comparison, role, ledger)
                    .map(|_| Self::Parts(report, comparison, role))
                    .ok_or_else(why);
            }
        }
        if let Some(comparison) = whole("/by-cost").filter(|_| kind == "chart") {
            let why = || LookupError::Unknown(format!("`{}` has no cost to show", comparison.key));
            return Scatter::of(report, comparison, ledger)
                .map(|_| Self::Scatter(report, comparison))
                .ok_or_else(why);
        }
        let found = match (kind, whole(""), whole("/tally")) {
            (_, Some(comparison), _) if comparison.plan.reading == Reading::Trials => {
                Some(Self::Trials(comparison, comparison.scenarios().collect()))
            }
            ("table", Some(comparison), _) => Some(Self::Table(report, comparison)),
            ("table", ..) => report
                .untallied()
                .find(|column| key == report.column_key(column))
                .map(|column| Self::Column(report, column)),
            (_, Some(comparison), _) if comparison.board().is_some() => {
                Some(Self::Ranking(report, comparison))
            }
            (_, Some(comparison), _) if comparison.paired().is_some() => {
                let only = comparison.every_row().next().filter(|_| comparison.size() == 1);
                Some(Self::Intervals(report, comparison, only))
            }
            (_, Some(comparison), _) if comparison.plan.rollup == Rollup::Value => {
                Some(Self::Scatter(report, comparison))
            }
            (_, Some(comparison), _) => Some(Self::Rows(comparison, comparison.shown_series())),
            (_, _, Some(comparison)) => Some(Self::Tally(comparison)),
            _ => Self::part(key, facts),
        };
        found.ok_or_else(unknown)
    }

    /// The row, repeated row, case or scenario whose facts are under a key.
    fn part(key: &str, facts: &'a Facts) -> Option<Self> {
        let (report, group, fact) = ["verdict", "runs/not-measured", "delta"]
            .iter()
            .find_map(|last| facts.locate(&format!("{key}/{last}")))?;
        if let Some((contrast, case)) = facts.case_of(&fact) {
            return Some(Self::Case(contrast, case, key.to_owned()));
        }
        match group {
            Group::Row(comparison, row) => match &row.basis {
                Basis::Bands(_) => Some(Self::Rows(comparison, vec![vec![row]])),
                Basis::Paired(_) => Some(Self::Intervals(report, comparison, Some(row))),
                Basis::Trials(scenario) => Some(Self::Trials(comparison, vec![scenario])),
                Basis::Ranked(_) => None,
            },
            Group::Comparison(comparison) => {
                let is_named = |series: &Vec<&Row>| {
                    key == format!("{}/{}", comparison.key, series[0].id.series().key())
                };
                comparison
                    .shown_series()
                    .into_iter()
                    .find(is_named)
                    .map(|series| Self::Rows(comparison, vec![series]))
            }
            _ => None,
        }
    }

    /// `root` is the way from the page to the site's root.
    pub fn view(&self, ledger: &Ledger, root: &str) -> EmbedView {
        let mut view = EmbedView::default();
        match *self {
            Self::Tally(comparison) => view.tally = Some(TallyView::of(comparison, ledger)),
            Self::Table(report, comparison) => view.table = Table::of(report, comparison, ledger),
            Self::Column(report, column) => {
                view.table = Some(Table::of_column(
                    report,
                    column,
                    &Vec::from_iter(column.entries()),
                    ledger,
                ))
            }
            Self::Scatter(report, comparison) => {
                view.scatter = Scatter::of(report, comparison, ledger)
            }
            Self::Trials(comparison, ref scenarios) => view.trials.extend(
                scenarios.iter().map(|scenario| Trial::of(&comparison.key, scenario, ledger)),
            ),
            Self::Case(contrast, case, ref key) => {
                let title = contrast.to.receipt.skill.clone();
                let chart = BandChart::new(title, &[(contrast, case, None)], root);
                view.charts.extend(chart.map(|chart| BandChart {
                    caveats: caveat_notes(ledger.caveats_under(key)),
                    ..chart
                }));
            }
            Self::Receipt(receipt) => {
                let title = format!("{} on {}", receipt.skill, receipt.model);
                let caveats = receipt_caveats(receipt, ledger);
                view.charts.extend(
                    chart_of_arms(receipt, Arms::LIFT, root).map(|chart| BandChart {
                        title,
                        caveats,
                        ..chart
                    }),
                );
            }
            Self::Pooled(report, comparison) => {
                view.table = PairedParts::of(report, comparison, ledger).map(PairedParts::pooled)
            }
            Self::Intervals(report, comparison, row) => {
                view.intervals = PairedParts::of(report, comparison, ledger).map(|parts| {
                    let of_row = row.and_then(|row| parts.chart(row, row.id.to_string()));
                    of_row.unwrap_or_else(|| parts.overview())
                })
            }
            Self::Ranking(report, comparison) => {
                view.intervals = board::chart(report, comparison, ledger)
            }
            Self::Parts(report, comparison, role) => {
                view.table = board::parts(report, comparison, role, ledger)
            }
            Self::Grid(report, comparison) => {
                view.grid = Some(Grid::of(report, comparison, ledger))
            }
            Self::Rows(comparison, ref groups) => {
                for series in groups {
                    let Panel { title, charts, .. } = Panel::of(comparison, series, ledger, root);
                    let titled = |chart: BandChart| BandChart {
                        title: format!("{title}. {}", chart.title)
                            .trim_end_matches(['.', ' '])
                            .to_owned(),
                        ..chart
                    };
                    view.charts.extend(charts.into_iter().map(titled));
                }
            }
        }
        view
    }
}
