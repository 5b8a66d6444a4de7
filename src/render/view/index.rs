//! Entries of lists: reports, essays, skills and a skill's history.

use serde::Serialize;

use super::finding::finding;
use super::tally::TallyView;
use super::{Verdict, caveat_notes};
use crate::fact::{Fact, Facts, Kind, Measure};
use crate::markdown::plain;
use crate::project::Page;
use crate::project::spec::Reading;
use crate::reading::{Arms, Help, Question};
use crate::receipt::Mode;
use crate::render::address::row_url;
use crate::render::names::Names;
use crate::render::receipt_uses::ReceiptUse;
use crate::report::{Comparison, Report, Row};
use crate::text::counted;
use crate::version::Ledger;

/// A report or an essay in a list.
#[derive(Serialize)]
pub struct Card {
    pub url: String,
    pub title: String,
    pub description: Option<String>,
    pub date: Option<String>,
    pub updated: Option<String>,
    pub report: Option<ReportCard>,
}

#[derive(Serialize)]
pub struct ReportCard {
    pub id: String,
    pub kind: &'static str,
    pub version: Option<String>,
    pub is_amended: bool,
    pub subject: String,
    /// What it asks or, where that is neither of the two questions, its kind.
    pub question: &'static str,
    /// These two are absent for a report of named figures.
    pub finding: Option<String>,
    pub tally: Option<TallyView>,
}

impl Card {
    pub fn of(page: &Page, ledger: &Ledger, names: &Names) -> Self {
        let report = page.kind.report().and_then(|id| ledger.facts.reports.get(id));
        let card = |report: &Report| {
            let (headline, history) = (report.headline(), ledger.histories.get(&report.id));
            let tally = headline.map(|headline| TallyView::of(headline, ledger));
            ReportCard {
                id: report.id.clone(),
                kind: report.kind.words(),
                version: history.and_then(|it| it.last()).map(|record| record.version.to_string()),
                is_amended: history.is_some_and(|history| history.records.len() > 1),
                subject: headline.map(|headline| report.subject(headline)).unwrap_or_default(),
                question: question(report),
                finding: headline
                    .zip(tally.as_ref())
                    .map(|(it, tally)| finding(report, it, tally, names)),
                tally,
            }
        };
        Self {
            url: page.kind.address(),
            title: page.title.as_ref().map(plain).unwrap_or_default(),
            description: page.description.as_ref().map(plain),
            date: page.date.map(|date| date.to_string()),
            updated: page.updated.map(|date| date.to_string()),
            report: report.map(card),
        }
    }
}

pub fn question(report: &Report) -> &'static str {
    report.headline().and_then(|it| it.question().words()).unwrap_or(report.kind.words())
}

/// What one report found for a skill.
#[derive(Serialize)]
pub struct SkillResult<'a> {
    pub report: &'a str,
    pub kind: &'static str,
    pub question: Question,
    pub date: String,
    pub url: String,
    pub subject: String,
    pub verdict: Verdict,
    /// Its move or its lift.
    pub figure: String,
    /// "1 case fell, by −0.758", where the verdict does not say that one did.
    pub fall: Option<String>,
    /// Why the report does not count it.
    pub uncounted: Option<String>,
    pub caveats: Vec<String>,
}

impl<'a> SkillResult<'a> {
    pub fn of(usage: &ReceiptUse<'a>, ledger: &Ledger) -> Option<Self> {
        let (report, (comparison, row)) = (usage.report, usage.row?);
        let facts = Facts::of_row(report, comparison, row);
        let (subject, figure) = match row.paired() {
            Some(own) => {
                let model =
                    row.id.model.as_ref().map(|model| format!("{model}: ")).unwrap_or_default();
                let figure =
                    super::paired::difference(own, &facts).map(|it| format!("difference {it}"));
                (model + &report.subject(comparison), figure.unwrap_or_default())
            }
            None => subject_and_figure(report, comparison, row, &facts),
        };
        let falls = comparison.hidden_falls_in(std::slice::from_ref(row));
        Some(Self {
            report: &report.id,
            kind: report.kind.words(),
            question: comparison.question(),
            date: report.date.to_string(),
            url: row_url(report, comparison, &row.id),
            subject: subject + &row.id.run.map(|run| format!(", run {run}")).unwrap_or_default(),
            verdict: Verdict::of_row(comparison, row),
            figure,
            fall: falls.first().map(|steepest| {
                let by = if falls.len() == 1 { "by" } else { "by as much as" };
                let (cases, delta) =
                    (counted(falls.len(), "case"), Kind::Move.show(steepest.delta));
                format!("{cases} fell, {by} {delta}")
            }),
            uncounted: row.uncounted.clone(),
            caveats: caveat_notes(ledger.caveats_under(&comparison.row_key(row))),
        })
    }
}

/// What a row of bands sets against what, and its move or its lift.
fn subject_and_figure(
    report: &Report,
    comparison: &Comparison,
    row: &Row,
    facts: &[Fact],
) -> (String, String) {
    let models = row.models();
    let (subject, measure) = match comparison.plan.reading {
        Reading::Change if models.len() == 1 => {
            let sides = report.subject(comparison);
            let model =
                if sides.contains(models[0]) { String::new() } else { format!("{}: ", models[0]) };
            (model + &sides, Measure::Move)
        }
        Reading::Change => (models.join(" → "), Measure::Move),
        _ if comparison.plan.arms != Arms::LIFT => {
            let arms = comparison.plan.arms;
            (format!("{}: {}", models.join(", "), arms.words()), Measure::Difference(arms))
        }
        // The row's verdict may be true of only one side, so each side gives its own.
        _ if row.contrasts().len() > 1 => {
            let sides = row.contrasts().iter().map(|contrast| {
                format!(
                    "{} ({})",
                    contrast.to.receipt.model,
                    Verdict::of_help(Help::of_contrast(contrast), Arms::LIFT).words
                )
            });
            (sides.collect::<Vec<_>>().join(", "), Measure::Lift)
        }
        _ => (models.join(", "), Measure::Lift),
    };
    let own = facts
        .iter()
        .filter(|fact| fact.measure == measure && fact.subject.arm != Some(Mode::Baseline));
    let values: Vec<_> =
        own.filter_map(|fact| fact.value.scalar()).map(|(kind, x)| kind.show(x)).collect();
    let is_whole = values.len() == if measure == Measure::Lift { row.entries().len() } else { 1 };
    let figure =
        is_whole.then(|| format!("{} {}", measure.heading(None).to_lowercase(), values.join(", ")));
    (subject, figure.unwrap_or_default())
}

/// Where one page of a long list stands.
#[derive(Serialize)]
pub struct Pager {
    pub number: usize,
    pub count: usize,
    pub previous: Option<String>,
    pub next: Option<String>,
}

impl Pager {
    /// The address of a list's page, counting from 1.
    pub fn address(list: &str, number: usize) -> String {
        if number == 1 { list.to_owned() } else { format!("{list}page/{number}/") }
    }

    pub fn count(items: usize, per_page: usize) -> usize {
        items.div_ceil(per_page).max(1)
    }

    /// One page of `items`.
    pub fn page<'i, T>(
        list: &str,
        items: &'i [T],
        number: usize,
        per_page: usize,
    ) -> (Self, &'i [T]) {
        let count = Self::count(items.len(), per_page);
        let (previous, next) = (
            (number > 1).then(|| Self::address(list, number - 1)),
            (number < count).then(|| Self::address(list, number + 1)),
        );
        (
            Self { number, count, previous, next },
            items.chunks(per_page).nth(number - 1).unwrap_or_default(),
        )
    }
}
