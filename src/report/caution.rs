//! What a reader should know before trusting a tally. No caution fails a build.
//!
//! The cautions that print figures are in `fact`, which has those figures.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Comparison, Method, Report, bands, paired, ranking, trials};
use crate::diagnostic::Code;
use crate::evidence::tools::Remark;
use crate::evidence::{Evidence, STOPPED_EARLY, counted_errors, unfinished};
use crate::receipt::{Mode, undated};
use crate::text::{distinct, listed};

#[derive(Debug, serde::Serialize)]
pub struct Caution {
    pub code: Code,
    pub summary: String,
    pub details: Vec<String>,
    /// Whether it bears on the headline comparison.
    #[serde(skip)]
    pub is_of_headline: bool,
    /// Whether it moves no figure of the headline, whatever its kind.
    #[serde(skip)]
    is_aside: bool,
}

impl Caution {
    pub fn new(code: Code, summary: impl Into<String>) -> Self {
        Self {
            code,
            summary: summary.into(),
            details: Vec::new(),
            is_of_headline: false,
            is_aside: false,
        }
    }

    /// A caution that has something to list, or none.
    pub fn listing(code: Code, summary: impl Into<String>, details: Vec<String>) -> Option<Self> {
        (!details.is_empty()).then(|| Self { details, ..Self::new(code, summary) })
    }
}

impl From<Remark> for Caution {
    fn from(Remark { code, summary, details, is_aside }: Remark) -> Self {
        Self { details, is_aside, ..Self::new(code, summary) }
    }
}

/// The kinds of doubt, from the largest to the smallest.
const GRAVEST_FIRST: [Code; 18] = [
    Code::MovedByItself,
    Code::SingleAnswer,
    Code::IgnoredPlacebo,
    Code::HiddenRegression,
    Code::ToolCounting,
    Code::StatedAggregate,
    Code::FewCases,
    Code::SelfJudged,
    Code::PartialEvidence,
    Code::UnpairedCase,
    Code::IncompleteReceipt,
    Code::LostDraw,
    Code::FragileResult,
    Code::AlsoMoved,
    Code::OtherJudge,
    Code::NotRecorded,
    Code::UnreadArm,
    Code::ManyComparisons,
];

/// Those that bear on the headline come first, and among them the gravest.
pub(super) fn cautions(
    report: &Report,
    judge: Option<&str>,
    files: &BTreeMap<String, Arc<Evidence>>,
) -> Vec<Caution> {
    let mut groups: Vec<Vec<Caution>> =
        report.comparisons().map(|comparison| of_comparison(report, comparison)).collect();
    groups.resize_with(groups.len().max(1), Vec::new);
    let of_report = [
        judge.and_then(|judge| other_judge(report, judge)),
        self_judged(report),
        ignored_placebo(report),
        partial_results(files),
        graded_errors(report, files),
        bands::moved_by_itself(report),
    ];
    groups[0].extend(of_report.into_iter().flatten());
    let of_tools = report.columns.iter().filter_map(|column| column.scores()?.of_tool.as_ref());
    groups[0].extend(of_tools.flat_map(|(_, remarks)| remarks).cloned().map(Caution::from));
    groups[0].iter_mut().for_each(|caution| caution.is_of_headline = true);
    for group in &mut groups {
        group.sort_by_key(|caution| {
            (caution.is_aside, GRAVEST_FIRST.iter().position(|code| *code == caution.code))
        });
    }
    groups.into_iter().flatten().collect()
}

fn of_comparison(report: &Report, comparison: &Comparison) -> Vec<Caution> {
    let place = if comparison.is_headline {
        String::new()
    } else {
        format!(" in “{}”", report.title_of(comparison))
    };
    match &comparison.method {
        Method::Bands(_) => bands::cautions(report, comparison, &place),
        Method::Paired(paired) => paired::cautions(paired, &comparison.rows, &place),
        Method::Trials => trials::cautions(&Vec::from_iter(comparison.scenarios()), &place),
        Method::Ranking(board) => ranking::cautions(board, &comparison.rows, &place),
    }
}

/// Another tool stopped before it had finished a file that the report rests on.
fn partial_results(files: &BTreeMap<String, Arc<Evidence>>) -> Option<Caution> {
    Caution::listing(
        Code::PartialEvidence,
        STOPPED_EARLY,
        files.values().filter_map(|file| unfinished(file)).collect(),
    )
}

fn graded_errors(report: &Report, files: &BTreeMap<String, Arc<Evidence>>) -> Option<Caution> {
    let paths =
        report.columns.iter().flat_map(|column| column.scenarios()).flat_map(|own| &own.files);
    Caution::listing(
        Code::ToolCounting,
        "plugin-eval counts runs that were graded after an error, and so does this report.",
        distinct(paths)
            .into_iter()
            .filter_map(|path| files.get(path))
            .flat_map(|file| counted_errors(file))
            .collect(),
    )
}

fn other_judge(report: &Report, judge: &str) -> Option<Caution> {
    let receipts = report.receipts();
    let mut identities = receipts.iter().filter_map(|receipt| receipt.judge.identity());
    if identities.all(|used| used == undated(judge)) {
        return None;
    }
    let judges = distinct(receipts.iter().filter_map(|receipt| receipt.judge.model.as_deref()));
    let summary = format!(
        "Judged by {}, where this site's judge is {judge}: these results are not comparable with the others.",
        listed(&judges)
    );
    Some(Caution::new(Code::OtherJudge, summary))
}

fn self_judged(report: &Report) -> Option<Caution> {
    let own = report.receipts().into_iter().filter(|receipt| receipt.is_self_judged());
    let models = distinct(own.map(|receipt| receipt.model.as_str()));
    if models.is_empty() {
        return None;
    }
    let summary = format!(
        "Judged by the model that answered, which may favour its own work: {}.",
        listed(&models)
    );
    Some(Caution::new(Code::SelfJudged, summary))
}

fn ignored_placebo(report: &Report) -> Option<Caution> {
    if report.comparisons().any(|comparison| comparison.plan.arms.has(Mode::Placebo)) {
        return None;
    }
    let with_placebo =
        report.receipts().into_iter().filter(|receipt| receipt.has_arm(Mode::Placebo));
    Caution::listing(
        Code::IgnoredPlacebo,
        "No verdict here reads the placebo arm that was run, so none says that a skill beat it.",
        distinct(with_placebo.map(|receipt| format!("{} on {}", receipt.skill, receipt.model))),
    )
}
