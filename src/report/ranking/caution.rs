//! What a reader should know before trusting a ranking.

use super::{Board, Standing};
use crate::diagnostic::Code;
use crate::reading::Metric;
use crate::reading::paired::FEW_CASES;
use crate::reading::ranking::Sample;
use crate::report::{Caution, Row};
use crate::text::counted;

/// `place` names the comparison, where a report has several.
pub fn cautions(board: &Board, rows: &[Row], place: &str) -> Vec<Caution> {
    let models = || rows.iter().filter_map(Row::standing);
    let (noun, cases) = (board.noun(), board.cases.len());
    let lacking = models().filter(|model| model.lacking > 0);
    let lacking = lacking.map(|model| {
        format!("{}: no score for {} of {}", model.title, model.lacking, counted(cases, noun))
    });
    let compared = models()
        .filter(|model| model.gap.as_ref().is_some_and(|gap| gap.interval.is_some()))
        .count();
    let found = [
        board.is_stated.then(|| {
            let what = if board.averages_aggregates() { "rest on" } else { "are" };
            let summary = format!("The figures{place} {what} aggregates, as their files state them. There are no cases to work them out from.");
            Caution::new(Code::StatedAggregate, summary)
        }),
        Caution::listing(
            Code::StatedAggregate,
            format!("Some aggregates{place} give no interval, so nothing can be tested against them."),
            models().filter_map(why_no_interval).collect(),
        ),
        (!board.is_stated && cases < FEW_CASES).then(|| {
            let summary = format!("With only {}, an interval{place} tends to be wide: a real difference can go undetected.", counted(cases, "case"));
            Caution::new(Code::FewCases, summary)
        }),
        Caution::listing(
            Code::UnpairedCase,
            format!("The models{place} do not all have the same {noun}s, so their means and places are not like for like."),
            lacking.collect(),
        ),
        Caution::listing(
            Code::LostDraw,
            format!("Some runs{place} have no value. They are left out, and not counted as zero."),
            models().flat_map(|model| lost_runs(board, model)).collect(),
        ),
        (compared > 1).then(|| {
            let summary = format!(
                "{compared} models{place} were each set against the leader, which was picked by its result. Among many comparisons, one can look clear by chance."
            );
            Caution::new(Code::ManyComparisons, summary)
        }),
    ];
    found.into_iter().flatten().collect()
}

/// Where that is not simply that its file states no error and no count.
fn why_no_interval(model: &Standing) -> Option<String> {
    let sample = &model.samples[0];
    let errors = sample.stated.as_ref()?;
    let why = if model.estimates[0].as_ref()?.interval.is_some() {
        return None;
    } else if sample.arm.cases().any(|group| group.scores().count() > 1) {
        "its figure is a mean of several runs, and nothing says how far they share their cases"
    } else if errors.values().any(|error| *error == 0.0) {
        "it states a standard error of 0, which says nothing of how sure it is"
    } else {
        return None;
    };
    Some(format!("{}: {why}", model.title))
}

fn lost_runs(board: &Board, model: &Standing) -> Vec<String> {
    let lossy =
        model.samples.iter().zip(&board.metrics).filter(|(sample, _)| sample.arm.lost() > 0);
    let words = |(sample, metric): (&Sample, &Metric)| {
        format!(
            "{}: “{}” in {} of {}",
            model.title,
            metric.title,
            sample.arm.lost(),
            counted(sample.arm.size(), "run")
        )
    };
    lossy.map(words).collect()
}
