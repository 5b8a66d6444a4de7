//! A report's page.

use serde::Serialize;

use super::charts::{DecidingCases, Panel};
use super::history::Amendment;
use super::paired::{self, PairedParts, PairedView};
use super::table::Table;
use super::tally::TallyView;
use super::trial::Trial;
use super::{Property, Verdict, evidence_url, properties, receipt_url};
use crate::diagnostic::Code;
use crate::fact::Measure;
use crate::project::spec::Reading;
use crate::project::{Config, Inline};
use crate::reading::{Arms, OwnVerdict};
use crate::receipt::Receipt;
use crate::render::chart::Scatter;
use crate::report::{Caution, Column, Comparison, Constancy, Report, Rollup};
use crate::text::{capitalized, distinct, listed, short};
use crate::version::Ledger;

#[derive(Serialize)]
pub struct ReportView<'a> {
    pub id: &'a str,
    pub kind: &'static str,
    /// The last published version, and its date.
    pub version: Option<String>,
    pub version_date: Option<String>,
    /// The first is the headline. A report of named figures has none.
    pub comparisons: Vec<ComparisonView>,
    /// Its named figures, if it has no comparison.
    pub figures: Vec<FigureRow>,
    pub has_charts: bool,
    pub has_intervals: bool,
    pub has_close_ups: bool,
    pub untallied: Vec<Untallied>,
    pub cautions: &'a [Caution],
    /// The summaries of the cautions that bear most on the tally.
    pub doubts: Vec<&'a str>,
    pub record: Vec<Property>,
    pub receipts: Vec<ReceiptRow>,
    pub evidence: Vec<EvidenceRow<'a>>,
    /// Newest first.
    pub amendments: Vec<Amendment>,
    /// Its facts' address, without `.json` or `.csv`.
    pub data: String,
}

#[derive(Serialize)]
pub struct ComparisonView {
    pub name: String,
    /// HTML.
    pub title: String,
    /// What is set against what.
    pub subject: String,
    pub rule: Option<&'static str>,
    pub floor: Option<String>,
    pub tally: TallyView,
    pub table: Option<Table>,
    pub scatter: Option<Scatter>,
    pub paired: Option<PairedView>,
    pub trials: Vec<Trial>,
    pub panels: Vec<Panel>,
    pub behind: Vec<DecidingCases>,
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
    pub trials: Vec<Trial>,
}

#[derive(Serialize)]
pub struct ReceiptRow {
    pub url: String,
    pub hash: String,
    pub skill: String,
    pub model: String,
    pub date: String,
    pub own: Verdict,
    /// Why it is withdrawn, if it is.
    pub withdrawn: Option<String>,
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

impl ReceiptRow {
    pub fn of(receipt: &std::sync::Arc<Receipt>) -> Self {
        Self {
            url: receipt_url(&receipt.hash),
            hash: receipt.short_hash().to_owned(),
            skill: receipt.skill.clone(),
            model: receipt.model.clone(),
            date: receipt.date.map(|date| date.to_string()).unwrap_or_default(),
            own: OwnVerdict::of(receipt).label.into(),
            withdrawn: receipt.withdrawn.clone(),
        }
    }
}

/// "model-a → model-b", or "with and without the skill, on model-a".
pub fn subject(report: &Report, comparison: &Comparison) -> String {
    if let Some(rows) = &comparison.paired {
        return paired::subject(report, comparison, rows);
    }
    let columns: Vec<&Column> = report.columns_of(comparison).collect();
    let headings: Vec<_> = columns.iter().map(|column| column.heading()).collect();
    let arms = arms_words(comparison.plan.arms);
    let models = distinct(columns.iter().flat_map(|column| column.models()));
    match comparison.plan.reading {
        Reading::Change
            if !comparison.plan.by_model()
                && models.len() == 2
                && columns
                    .iter()
                    .all(|column| column.models().len() == 1 && column.title.is_none()) =>
        {
            models.join(" → ")
        }
        Reading::Change => headings.join(" → "),
        Reading::Lift if models.len() <= 4 => {
            format!("{arms}, on {}", listed(&models))
        }
        Reading::Lift => format!("{arms}, on {} models", models.len()),
        _ => format!("recorded in {}", listed(&headings)),
    }
}

fn arms_words(arms: Arms) -> String {
    if arms == Arms::LIFT { "with and without the skill".to_owned() } else { arms.words() }
}

fn main_cautions(cautions: &[Caution]) -> Vec<&str> {
    [
        Code::IgnoredPlacebo,
        Code::SelfJudged,
        Code::FewCases,
        Code::UnpairedCase,
        Code::LostDraw,
        Code::FragileResult,
        Code::AlsoMoved,
        Code::OtherJudge,
        Code::UnpairedLift,
        Code::NotRecorded,
        Code::UnreadArm,
        Code::PartialEvidence,
    ]
    .into_iter()
    .filter_map(|code| cautions.iter().find(|caution| caution.code == code))
    .map(|caution| caution.summary.as_str())
    .take(2)
    .collect()
}

impl ComparisonView {
    fn of(
        report: &Report,
        comparison: &Comparison,
        ledger: &Ledger,
        inline: &dyn Fn(&Inline) -> String,
    ) -> Self {
        let plan = &comparison.plan;
        let by_case_rule = matches!(plan.reading, Reading::Change | Reading::Lift);
        let still = comparison.held_constant.iter().map(|still| HeldConstantRow {
            what: capitalized(still.what),
            state: match &still.constancy {
                Constancy::Same => "the same".to_owned(),
                Constancy::NotRecorded => "not recorded".to_owned(),
                Constancy::Differs(moves) => format!("differs: {}", listed(moves)),
            },
            reason: still.reason.as_ref().map(inline),
        });
        Self {
            name: plan.name.clone(),
            title: plan
                .title
                .as_ref()
                .map_or_else(|| capitalized(&plan.name.replace('-', " ")), inline),
            subject: subject(report, comparison),
            rule: by_case_rule.then(|| plan.rule.title()),
            floor: by_case_rule.then(|| plan.rule.floor.to_string()),
            tally: TallyView::named(report, comparison, ledger),
            paired: PairedParts::of(report, comparison, ledger).map(PairedParts::view),
            table: (plan.reading != Reading::Trials).then(|| Table::of(report, comparison, ledger)),
            scatter: (plan.rollup == Rollup::Value)
                .then(|| Scatter::new(report, comparison, &ledger.facts))
                .flatten(),
            trials: comparison
                .scenarios
                .iter()
                .map(|scenario| Trial::of(&comparison.key, scenario, ledger))
                .collect(),
            panels: comparison
                .shown_series()
                .iter()
                .map(|series| Panel::of(comparison, series, ledger))
                .collect(),
            behind: comparison
                .rows
                .iter()
                .filter_map(|row| DecidingCases::of(comparison, row))
                .collect(),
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
        config: &Config,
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
        let untallied = report.untallied().map(|column| Untallied {
            name: column.heading().to_owned(),
            table: (!column.holds_trials()).then(|| Table::of_column(report, column, ledger)),
            trials: column
                .scenarios
                .iter()
                .map(|scenario| Trial::of(&report.column_key(column), scenario, ledger))
                .collect(),
        });
        let comparisons: Vec<_> = report
            .comparisons()
            .map(|comparison| ComparisonView::of(report, comparison, ledger, inline))
            .collect();
        let last = history.and_then(|history| history.last());
        Self {
            id: &report.id,
            kind: report.kind.words(),
            version: last.map(|record| record.version.to_string()),
            version_date: last.map(|record| record.date.to_string()),
            figures: if comparisons.is_empty() {
                FigureRow::all(report, ledger)
            } else {
                Vec::new()
            },
            has_intervals: comparisons.iter().any(|comparison| comparison.paired.is_some()),
            has_charts: comparisons.iter().any(|comparison| !comparison.panels.is_empty()),
            has_close_ups: comparisons.iter().any(|comparison| !comparison.behind.is_empty()),
            comparisons,
            untallied: untallied.collect(),
            cautions: &report.cautions,
            doubts: main_cautions(&report.cautions),
            record: properties([
                ("Models", each(|r| Some(r.model.clone()))),
                ("Judge", each(|r| r.judge.model.clone())),
                ("Judge samples", each(|r| r.judge.samples.map(|n| n.to_string()))),
                ("Surface", each(|r| r.surface.clone())),
                ("Harness", each(|r| r.harness.clone())),
                ("Runner", each(|r| r.runner.clone())),
                ("Receipt schema", each(|r| Some(r.schema.clone()))),
            ]),
            receipts: receipts.iter().map(|receipt| ReceiptRow::of(receipt)).collect(),
            evidence: report
                .evidence
                .iter()
                .map(|(path, hash)| EvidenceRow {
                    path,
                    url: evidence_url(path, config),
                    hash: short(hash),
                })
                .collect(),
            amendments: history.map(Amendment::all).unwrap_or_default(),
            data: format!("data/reports/{}", report.id),
        }
    }
}
