//! Amendments, and the page of a superseded version. All of it comes from records.

use std::collections::HashMap;

use serde::Serialize;

use super::tally::TallyView;
use super::{Verdict, receipt_url};
use crate::fact::{Fact, Measure, Subject, Value};
use crate::reading::{Metric, Question};
use crate::receipt::Mode;
use crate::render::chart::{IntervalChart, IntervalStrip, Lane};
use crate::report::{Comparison, Report};
use crate::text::short;
use crate::version::diff::Difference;
use crate::version::{History, Ledger, Record, TextChange, in_words, text_changes, verdicts};

#[derive(Serialize)]
pub struct Amendment {
    pub version: String,
    pub date: String,
    /// None for the first version.
    pub note: Option<String>,
    /// The version's own page, once it is superseded.
    pub url: Option<String>,
    /// What the note is a caveat on.
    pub caveats: Vec<String>,
    pub changes: Vec<Changed>,
    /// How many other values changed.
    pub others: usize,
    /// Where its words differ from the version before's.
    pub text: Vec<TextChange>,
}

#[derive(Serialize)]
pub struct Changed {
    pub topic: &'static str,
    pub subject: String,
    pub before: String,
    pub after: String,
}

/// A key in words, such as "peer › api-docs › new › lift" or "api-docs (new)", with the name of each
/// column and comparison replaced by what readers see it called.
fn with_headings(report: Option<&Report>, words: &str) -> String {
    let heading = |name: &str| report.and_then(|report| report.heading_of(name));
    if let Some((row, column)) = words.strip_suffix(')').and_then(|words| words.rsplit_once(" ("))
        && let Some(column) = heading(column)
    {
        return if row.contains(&column) { row.to_owned() } else { format!("{row} ({column})") };
    }
    let parts = words.split(" › ").map(|part| heading(part).unwrap_or_else(|| part.to_owned()));
    parts.collect::<Vec<_>>().join(" › ")
}

impl Amendment {
    /// Every version, newest first.
    pub fn all(report: &Report, history: &History) -> Vec<Self> {
        let amendments = history.records.iter().enumerate().rev().map(|(place, record)| {
            let before = history.records[..place].last();
            let difference = before
                .map(|before| Difference::between(&before.snapshot, &record.snapshot))
                .unwrap_or_default();
            let texts = history.texts[..place].last().zip(history.texts.get(place));
            let changes = difference.sections().into_iter().flat_map(|section| {
                section.lines.into_iter().map(move |(subject, [before, after])| Changed {
                    topic: section.noun,
                    subject: with_headings(Some(report), &subject),
                    before,
                    after,
                })
            });
            Self {
                version: record.version.to_string(),
                date: record.date.to_string(),
                note: record.note.clone(),
                url: history.successor(record).map(|_| record.address()),
                caveats: record
                    .caveats
                    .iter()
                    .map(|key| with_headings(Some(report), &in_words(key)))
                    .collect(),
                changes: changes.collect(),
                others: difference.others.len(),
                text: texts.map_or_else(Vec::new, |(old, new)| text_changes(&report.id, old, new)),
            }
        });
        amendments.collect()
    }
}

#[derive(Serialize)]
pub struct VersionView {
    pub report: String,
    pub version: String,
    pub date: String,
    pub superseded_by: String,
    pub superseded_on: String,
    pub comparisons: Vec<Published>,
    pub receipts: Vec<PublishedReceipt>,
}

#[derive(Serialize)]
pub struct Published {
    pub name: String,
    /// What the report calls it today, unless it is the headline.
    pub title: Option<String>,
    pub tally: TallyView,
    /// For a leaderboard.
    pub chart: Option<IntervalChart>,
    pub rows: Vec<PublishedRow>,
}

#[derive(Serialize)]
pub struct PublishedRow {
    pub subject: String,
    pub verdict: Verdict,
    /// Its move or its lift, if it has one.
    pub figure: String,
}

#[derive(Serialize)]
pub struct PublishedReceipt {
    pub subject: String,
    pub hash: String,
    /// None if the archive no longer has it.
    pub url: Option<String>,
}

/// The figure that best sums up each row, such as "move +0.031", by the row's subject.
fn row_figures(facts: &[Fact]) -> HashMap<Subject, String> {
    let mut figures = HashMap::new();
    // A later measure replaces an earlier one.
    let rank = |measure| match measure {
        Measure::LiftShift => Some(0),
        Measure::Lift => Some(1),
        Measure::Move | Measure::Difference(_) | Measure::MeanDifference | Measure::Mean => Some(2),
        _ => None,
    };
    for wanted in 0..3 {
        for fact in facts.iter().filter(|fact| {
            rank(fact.measure) == Some(wanted)
                && fact.subject.arm != Some(Mode::Baseline)
                && fact.subject.metric.as_deref().is_none_or(|name| name == Metric::FIRST)
        }) {
            let measure = fact.measure;
            let row = Subject { arm: None, receipt: None, ..Subject::clone(&fact.subject) };
            figures.insert(
                row,
                format!("{} {}", measure.heading(None).to_lowercase(), fact.value.rounded()),
            );
        }
    }
    figures
}

/// A leaderboard's chart, as it was published.
fn ranking(facts: &[Fact], whole: &Subject) -> Option<IntervalChart> {
    let by_key: HashMap<&str, &Value> =
        facts.iter().map(|fact| (&*fact.key, &fact.value)).collect();
    let models = verdicts(facts, whole, false).filter_map(|(fact, verdict)| {
        let row = fact.key.strip_suffix("/verdict").filter(|_| fact.subject.skill.is_none())?;
        let value = |end: &str| by_key.get(&*format!("{row}/{end}")).copied();
        let (mean, interval) = (value("score")?, value("score/interval"));
        let ends =
            if let Some(&Value::Range(_, low, high)) = interval { Some([low, high]) } else { None };
        let strip = IntervalStrip {
            name: value("title").map(Value::rounded).or(fact
                .subject
                .models
                .first()
                .map(|it| it.to_string()))?,
            verdict: Some(Verdict::plain(verdict, Question::Other).toward(fact.subject.better)),
            figure: mean.rounded(),
            remark: interval.map(Value::rounded).unwrap_or_default(),
            lanes: vec![Lane { mean: Some(mean.scalar()?.1), interval: ends, ..Lane::default() }],
            ..IntervalStrip::default()
        };
        Some((
            value("score/rank").and_then(Value::scalar).map_or(usize::MAX, |it| it.1 as usize),
            strip,
        ))
    });
    let mut models: Vec<_> = models.collect();
    models.sort_by_key(|(rank, _)| *rank);
    models.first()?;
    let strips = models.into_iter().map(|(_, strip)| strip).collect();
    Some(super::board::of_levels("The figure that it was ranked by".to_owned(), strips))
}

impl VersionView {
    pub fn of(record: &Record, next: &Record, ledger: &Ledger) -> Self {
        let snapshot = &record.snapshot;
        let facts = ledger.published(record);
        let figures = row_figures(facts);
        let report = ledger.facts.reports.get(&record.report);
        let comparisons = snapshot.methods.iter().map(|(key, method)| {
            let name = (*key != record.report).then_some(method.name.as_str());
            let whole = Subject { comparison: name.map(Into::into), ..Subject::default() };
            let now = report.and_then(|report| report.comparisons().find(|it| it.key == *key));
            let question = now.map_or(Question::Other, Comparison::question);
            let rows = verdicts(facts, &whole, false).map(|(fact, verdict)| PublishedRow {
                subject: with_headings(report, &in_words(&fact.key)),
                verdict: Verdict::plain(verdict, question).toward(fact.subject.better),
                figure: figures.get(&*fact.subject).cloned().unwrap_or_default(),
            });
            Published {
                name: method.name.clone(),
                title: name.map(|name| with_headings(report, name)),
                tally: TallyView::published(record, name, question, ledger),
                chart: ranking(facts, &whole),
                rows: rows.collect(),
            }
        });
        let receipts = snapshot.receipts.iter().map(|((_, row), sealed)| PublishedReceipt {
            subject: in_words(&format!("/{row}")),
            hash: short(&sealed.hash).to_owned(),
            url: ledger.facts.archive.get(&sealed.hash).map(|_| receipt_url(&sealed.hash)),
        });
        Self {
            report: record.report.clone(),
            version: record.version.to_string(),
            date: record.date.to_string(),
            superseded_by: next.version.to_string(),
            superseded_on: next.date.to_string(),
            comparisons: comparisons.collect(),
            receipts: receipts.collect(),
        }
    }
}
