//! A report's page.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::answer::AnswerView;
use super::board::BoardView;
use super::case_table::{deciding_cases, refusing_cases};
use super::charts::{Legend, Panel};
use super::finding::finding;
use super::history::Amendment;
use super::overview::overview;
use super::paired::{PairedParts, PairedView};
use super::receipt_list::ReceiptRow;
use super::scatter::Scatter;
use super::table::Table;
use super::tally::TallyView;
use super::trial::Trial;
use super::{Property, evidence_url, properties};
use crate::fact::Measure;
use crate::project::spec::Reading;
use crate::project::{Config, Inline};
use crate::receipt::Receipt;
use crate::render::address::{Listing, answer_anchor, row_anchor};
use crate::render::answer::Answer;
use crate::render::chart::IntervalChart;
use crate::render::names::Names;
use crate::render::receipt_uses::ReceiptUses;
use crate::report::{Caution, Column, Comparison, Constancy, Report};
use crate::text::{capitalized, distinct, escape_html, listed, short};
use crate::version::Ledger;

#[derive(Serialize)]
pub struct ReportView<'a> {
    pub id: &'a str,
    pub kind: &'static str,
    /// What it asks or, where that is neither of the two questions, its kind.
    pub question: &'static str,
    /// The last published version, and its date.
    pub version: Option<String>,
    pub version_date: Option<String>,
    pub is_amended: bool,
    /// The first is the headline. A report of named figures has none.
    pub comparisons: Vec<ComparisonView>,
    /// Its named figures, if it has no comparison.
    pub figures: Vec<FigureRow>,
    pub has_charts: bool,
    pub has_intervals: bool,
    pub has_close_ups: bool,
    pub untallied: Vec<Untallied>,
    pub cautions: &'a [Caution],
    /// The summary of the caution that most weakens the headline, if one does.
    pub doubts: Vec<&'a str>,
    /// What was looked for and not found, if there is no caution.
    pub all_clear: String,
    pub record: Vec<Property>,
    pub receipts: Vec<ReceiptRow>,
    /// Whether the skill helped in the receipts that it compares.
    pub answers: Vec<ReportAnswer<'a>>,
    /// The paragraphs of its comparisons' rules, each once.
    pub rules: Vec<String>,
    /// Each of its verdicts in plain words and in the rule's own terms, where those differ.
    pub terms: Vec<[&'static str; 2]>,
    pub evidence: Vec<EvidenceRow<'a>>,
    /// Newest first.
    pub amendments: Vec<Amendment>,
    /// Its facts' address, without `.json` or `.csv`.
    pub data: String,
}

#[derive(Serialize)]
pub struct ReportAnswer<'a> {
    pub skill: &'a str,
    pub skill_url: String,
    /// Absent where another report is the one that gives it.
    pub anchor: Option<String>,
    #[serde(flatten)]
    pub answer: AnswerView<'a>,
}

#[derive(Serialize)]
pub struct ComparisonView {
    pub name: String,
    /// HTML.
    pub title: String,
    /// What is set against what.
    pub subject: String,
    pub finding: String,
    pub rule: Option<&'static str>,
    pub floor: Option<String>,
    pub tally: TallyView,
    pub overview: Option<IntervalChart>,
    pub table: Option<Table>,
    /// The cases whose bands are apart, and the baselines that refused a row.
    pub deciding: Option<Table>,
    pub refusing: Option<Table>,
    pub legend: Option<Legend>,
    pub scatter: Option<Scatter>,
    pub paired: Option<PairedView>,
    pub board: Option<BoardView>,
    pub trials: Vec<Trial>,
    pub panels: Vec<Panel>,
    pub rules: Vec<String>,
    pub still: Vec<HeldConstantRow>,
}

#[derive(Serialize)]
pub struct HeldConstantRow {
    pub what: String,
    pub state: String,
    /// HTML.
    pub reason: Option<String>,
}

#[derive(Serialize)]
pub struct Untallied {
    pub name: String,
    pub table: Option<Table>,
    /// How many more of its receipts another column has, and so are compared after all.
    pub compared: usize,
    pub trials: Vec<Trial>,
}

#[derive(Serialize)]
pub struct EvidenceRow<'a> {
    pub path: &'a str,
    pub url: Option<String>,
    pub hash: &'a str,
}

#[derive(Serialize)]
pub struct FigureRow {
    pub name: String,
    pub description: Option<String>,
    pub value: String,
    pub caveats: Vec<String>,
}

impl FigureRow {
    pub fn all(report: &Report, ledger: &Ledger) -> Vec<Self> {
        let facts = ledger
            .facts
            .of_report(&report.id, |_| false)
            .into_iter()
            .filter(|fact| fact.measure == Measure::Figure);
        let rows = facts.map(|fact| Self {
            name: fact.subject.figure.as_deref().unwrap_or_default().to_owned(),
            description: fact.description.as_deref().map(str::to_owned),
            value: fact.value.rounded(),
            caveats: super::caveat_notes(ledger.caveats(fact)),
        });
        rows.collect()
    }
}

impl Untallied {
    /// Nothing if each of the column's receipts is compared under another column.
    pub fn of(report: &Report, column: &Column, ledger: &Ledger) -> Option<Self> {
        let entries = report.unread_entries(column);
        if entries.is_empty() && !column.holds_trials() {
            return None;
        }
        let trials = column.scenarios().iter();
        Some(Self {
            name: column.heading().to_owned(),
            table: (!entries.is_empty())
                .then(|| Table::of_column(report, column, &entries, ledger)),
            compared: column.entries().len() - entries.len(),
            trials: trials
                .map(|scenario| Trial::of(&report.column_key(column), scenario, ledger))
                .collect(),
        })
    }
}

/// Names only the checks that ran.
fn all_clear(report: &Report) -> String {
    if report.headline().is_some() && report.comparisons().all(|it| it.tally().total == 0) {
        return "No row is counted, so there was nothing to check.".to_owned();
    }
    let sought = report.comparisons().map(|comparison| match comparison.plan.reading {
        Reading::Change => "verdicts that hang on one score, and unequal conditions",
        Reading::Lift => "verdicts that hang on one score, and misleading stored figures",
        Reading::Paired => "too few cases, unpaired cases and lost runs",
        Reading::Trials => "results that hang on one run",
        Reading::Ranking => "too few cases, cases that some model lacks, and lost runs",
    });
    match &distinct(sought)[..] {
        [] => "Named figures are worked out from their files as they stand. Nothing checks how those were made.".to_owned(),
        sought => format!("The counted rows were checked for {}. None was found.", sought.join("; and for ")),
    }
}

impl ComparisonView {
    fn of(
        report: &Report,
        comparison: &Comparison,
        ledger: &Ledger,
        names: &Names,
        root: &str,
        inline: &dyn Fn(&Inline) -> String,
    ) -> Self {
        let plan = &comparison.plan;
        let by_case_rule = matches!(plan.reading, Reading::Change | Reading::Lift);
        let still = comparison.held_constant().iter().map(|still| HeldConstantRow {
            what: capitalized(still.what),
            state: match &still.constancy {
                Constancy::Same => "the same".to_owned(),
                Constancy::NotRecorded => "not recorded".to_owned(),
                Constancy::Differs(moves) => format!("differs: {}", listed(moves)),
            },
            reason: still.reason.as_ref().map(inline),
        });
        let series = if by_case_rule { comparison.shown_series() } else { Vec::new() };
        let mut panels: Vec<_> = series
            .iter()
            .map(|series| Panel::of(report, comparison, series, ledger, root))
            .collect();
        for chart in panels.iter_mut().flat_map(|panel| &mut panel.charts) {
            chart.has_legend = false;
        }
        let mut table = Table::of(report, comparison, ledger);
        // A model has no panel, so links to it lead to its line.
        for (line, row) in
            table.iter_mut().flat_map(|table| &mut table.rows).zip(comparison.shown_rows())
        {
            line.anchor = row.standing().map(|_| row_anchor(comparison, &row.id));
        }
        let tally = TallyView::named(report, comparison, ledger);
        let board = BoardView::of(report, comparison, ledger);
        Self {
            finding: finding(report, comparison, &tally, names),
            overview: if board.is_some() { None } else { overview(report, comparison, ledger) },
            name: plan.name.clone(),
            title: plan
                .title
                .as_ref()
                .map_or_else(|| escape_html(&report.title_of(comparison)), inline),
            subject: report.subject(comparison),
            rule: by_case_rule.then(|| plan.rule.title()),
            floor: by_case_rule.then(|| plan.rule.floor.to_string()),
            tally,
            paired: PairedParts::of(report, comparison, ledger).map(PairedParts::view),
            board,
            table,
            deciding: deciding_cases(report, comparison, ledger),
            refusing: refusing_cases(report, comparison),
            legend: Legend::of(comparison, &panels),
            scatter: Scatter::of(report, comparison, ledger),
            trials: Trial::all(comparison, ledger),
            panels,
            rules: comparison.rule_words(),
            still: still.collect(),
        }
    }
}

impl<'a> ReportView<'a> {
    /// `inline` renders a setting that is prose.
    pub fn of(
        report: &'a Report,
        ledger: &Ledger,
        usages: &ReceiptUses<'a>,
        names: &Names,
        config: &Config,
        root: &str,
        inline: &dyn Fn(&Inline) -> String,
    ) -> Self {
        let (receipts, history) = (report.receipts(), ledger.histories.get(&report.id));
        let each = |field: fn(&Receipt) -> Option<String>| {
            let mut values = distinct(
                receipts
                    .iter()
                    .map(|receipt| field(receipt).unwrap_or_else(|| "not recorded".to_owned())),
            );
            values.sort();
            (!values.is_empty()).then(|| values.join(", "))
        };
        let untallied =
            report.untallied().filter_map(|column| Untallied::of(report, column, ledger));
        let comparisons: Vec<_> = report
            .comparisons()
            .map(|comparison| ComparisonView::of(report, comparison, ledger, names, root, inline))
            .collect();
        let mut batches: Vec<_> =
            receipts.iter().filter_map(|receipt| usages.batch(receipt)).collect();
        batches.sort_by_key(|batch| {
            let first = batch[0];
            (&first.skill, usages.age_of(&first.model), Reverse(first.instant), &first.hash)
        });
        batches.dedup_by_key(|batch| &batch[0].hash);
        let answers = batches.into_iter().map(|batch| {
            let answer = Answer::of(batch, usages);
            let is_own = answer.usage().is_some_and(|usage| usage.report.id == report.id);
            let anchor = is_own.then(|| answer_anchor(batch[0]));
            let skill = &batch[0].skill;
            ReportAnswer {
                skill,
                skill_url: Listing::Skill(skill).address(),
                anchor,
                answer: AnswerView::of(&answer, ledger),
            }
        });
        let entries = report.columns.iter().flat_map(|column| column.entries());
        let runs: HashMap<_, _> =
            entries.filter_map(|entry| Some((&entry.receipt.hash, entry.run?))).collect();
        let parts = comparisons.iter().flat_map(|comparison| &comparison.tally.parts);
        let terms = parts.map(|part| [part.verdict.words, part.verdict.label.words()]);
        let last = history.and_then(|history| history.last());
        Self {
            id: &report.id,
            kind: report.kind.words(),
            question: super::index::question(report),
            answers: answers.collect(),
            rules: distinct(comparisons.iter().flat_map(|it| it.rules.clone())),
            terms: distinct(terms.filter(|[plain, own]| plain != own)),
            version: last.map(|record| record.version.to_string()),
            version_date: last.map(|record| record.date.to_string()),
            is_amended: history.is_some_and(|history| history.records.len() > 1),
            figures: if comparisons.is_empty() {
                FigureRow::all(report, ledger)
            } else {
                Vec::new()
            },
            has_intervals: comparisons.iter().any(|comparison| comparison.paired.is_some()),
            has_charts: comparisons.iter().any(|comparison| !comparison.panels.is_empty()),
            has_close_ups: comparisons.iter().any(|comparison| comparison.deciding.is_some()),
            comparisons,
            untallied: untallied.collect(),
            cautions: &report.cautions,
            doubts: Vec::from_iter(report.doubt().map(|caution| caution.summary.as_str())),
            all_clear: all_clear(report),
            record: properties([
                ("Models", each(|r| Some(r.model.clone()))),
                ("Judge", each(|r| r.judge.model.clone())),
                ("Judge samples", each(|r| r.judge.samples.map(|n| n.to_string()))),
                ("Surface", each(|r| r.surface.clone())),
                ("Harness", each(|r| r.harness.clone())),
                ("Runner", each(|r| r.runner.clone())),
                ("Receipt schema", each(|r| Some(r.schema.clone()))),
            ]),
            receipts: receipts
                .iter()
                .map(|it| ReceiptRow::of(it, runs.get(&it.hash).copied()))
                .collect(),
            evidence: report
                .evidence
                .iter()
                .map(|(path, hash)| EvidenceRow {
                    path,
                    url: evidence_url(path, config),
                    hash: short(hash),
                })
                .collect(),
            amendments: history.map(|history| Amendment::all(report, history)).unwrap_or_default(),
            data: format!("data/reports/{}", report.id),
        }
    }
}
