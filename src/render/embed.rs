//! Charts and tables that an author places in prose, as images of `chart:KEY` or `table:KEY`.

use std::sync::Arc;

use serde::Serialize;

use super::address::strip_url;
use super::chart::{BandChart, IntervalChart};
use super::view::board;
use super::view::charts::Panel;
use super::view::grid::Grid;
use super::view::overview::overview;
use super::view::paired::PairedParts;
use super::view::receipt::chart_of_cases;
use super::view::scatter::Scatter;
use super::view::table::Table;
use super::view::tally::TallyView;
use super::view::trial::Trial;
use super::view::{caveat_notes, receipt_caveats};
use crate::fact::{Facts, Group, Key, LookupError, is_under};
use crate::project::spec::Reading;
use crate::reading::{CaseReading, Contrast, Role, Rule, RuleKind, Scenario};
use crate::receipt::Receipt;
use crate::report::{Basis, Column, Comparison, Method, Report, Rollup, Row};
use crate::version::Ledger;

pub enum Embed<'a> {
    Tally(&'a Comparison),
    Table(&'a Report, &'a Comparison),
    Column(&'a Report, &'a Column),
    Scatter(&'a Report, &'a Comparison),
    Grid(&'a Report, &'a Comparison),
    /// In groups of repeated runs.
    Rows(&'a Report, &'a Comparison, Vec<Vec<&'a Row>>),
    Trials(&'a Comparison, Vec<&'a Scenario>),
    /// With its key, and its address in its report.
    Case(&'a Contrast, &'a CaseReading, String, String),
    Receipt(&'a Arc<Receipt>),
    /// Every row of a leaderboard or a paired comparison, or the cases of one.
    Intervals(&'a Report, &'a Comparison, Option<&'a Row>),
    Pooled(&'a Report, &'a Comparison),
    /// A leaderboard's groups or cases.
    Parts(&'a Report, &'a Comparison, Role),
}

#[derive(Default, Serialize)]
pub struct EmbedView {
    pub tally: Option<TallyView>,
    pub table: Option<Table>,
    pub grid: Option<Grid>,
    scatter: Option<Scatter>,
    pub trials: Vec<Trial>,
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
            (_, Some(comparison), _) if !matches!(comparison.method, Method::Bands(_)) => {
                Some(Self::Intervals(report, comparison, None))
            }
            (_, Some(comparison), _) if comparison.plan.rollup == Rollup::Value => {
                Some(Self::Scatter(report, comparison))
            }
            (_, Some(comparison), _) => {
                Some(Self::Rows(report, comparison, comparison.shown_series()))
            }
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
            let mut rows =
                report.comparisons().flat_map(|it| it.every_row().map(move |row| (it, row)));
            let (comparison, row) =
                rows.find(|(comparison, row)| is_under(key, &comparison.row_key(row)))?;
            let url = strip_url(report, comparison, row, contrast, case);
            return Some(Self::Case(contrast, case, key.to_owned(), url));
        }
        match group {
            Group::Row(comparison, row) => match &row.basis {
                Basis::Bands(_) => Some(Self::Rows(report, comparison, vec![vec![row]])),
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
                    .map(|series| Self::Rows(report, comparison, vec![series]))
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
            Self::Case(contrast, case, ref key, ref url) => {
                let title = contrast.to.receipt.skill.clone();
                let chart = BandChart::new(title, &[(contrast, case, None, url.clone())], root);
                view.charts.extend(chart.map(|chart| BandChart {
                    caveats: caveat_notes(ledger.caveats_under(key)),
                    ..chart
                }));
            }
            Self::Receipt(receipt) => {
                let title = format!("{} on {}", receipt.skill, receipt.model);
                let caveats = receipt_caveats(receipt, ledger);
                view.charts.extend(
                    chart_of_cases(
                        &Contrast::lift(receipt, Rule { kind: RuleKind::Bands, ..Rule::OWN }),
                        root,
                    )
                    .map(|chart| BandChart { title, caveats, ..chart }),
                );
            }
            Self::Pooled(report, comparison) => {
                view.table = PairedParts::of(report, comparison, ledger).map(PairedParts::pooled)
            }
            Self::Intervals(report, comparison, row) => {
                let parts = PairedParts::of(report, comparison, ledger).zip(row);
                let of_row = parts.and_then(|(parts, row)| parts.chart(row));
                view.intervals = of_row.or_else(|| overview(report, comparison, ledger))
            }
            Self::Parts(report, comparison, role) => {
                view.table = board::parts(report, comparison, role, ledger)
            }
            Self::Grid(report, comparison) => {
                view.grid = Some(Grid::of(report, comparison, ledger))
            }
            Self::Rows(report, comparison, ref groups) => {
                for series in groups {
                    let Panel { title, charts, .. } =
                        Panel::of(report, comparison, series, ledger, root);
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
