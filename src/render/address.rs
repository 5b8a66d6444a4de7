//! Where things are on the site.

use serde::Serialize;

use crate::reading::{CaseReading, Contrast, Side};
use crate::receipt::Receipt;
use crate::report::{Comparison, Method, Report, Row, RowId};
use crate::text::segment;
use crate::version::Record;

/// How the ids start of a figure in a text, of an answer in its report, and of a case's chart.
pub const FIGURE_PREFIX: &str = "at:";
pub const ANSWER_PREFIX: &str = "answer:";
pub const CASE_PREFIX: &str = "case:";

/// The address of a receipt's page.
pub fn receipt_url(hash: &str) -> String {
    format!("r/{hash}/")
}

/// The address of a case on a receipt's page.
pub fn case_url(receipt: &Receipt, case: &str) -> String {
    format!("{}#case/{}", receipt_url(&receipt.hash), segment(case))
}

/// Where the scores of one side of a case are.
pub fn samples_url(side: &Side, case: &str) -> String {
    format!("{}/{}", case_url(&side.receipt, case), side.mode.slug())
}

/// Where a report draws a case of one of a row's contrasts, or of its control.
pub fn strip_url(
    report: &Report,
    comparison: &Comparison,
    row: &Row,
    contrast: &Contrast,
    case: &CaseReading,
) -> String {
    let side =
        if contrast.is_lift() { contrast.to.receipt.short_hash() } else { contrast.to.mode.slug() };
    let (name, row, case) = (&comparison.plan.name, row.id.key(), segment(contrast.id(case)));
    format!("{}#{CASE_PREFIX}{name}/{row}/{side}/{case}", report.address())
}

/// Where a row's charts are on its report's page. Repeated runs share theirs.
pub fn row_anchor(comparison: &Comparison, id: &RowId) -> String {
    let row = id.series().key();
    if comparison.is_headline { row } else { format!("{}/{row}", comparison.plan.name) }
}

pub fn row_url(report: &Report, comparison: &Comparison, id: &RowId) -> String {
    let anchor = if matches!(comparison.method, Method::Trials) {
        "results".to_owned()
    } else {
        row_anchor(comparison, id)
    };
    format!("{}#{anchor}", report.address())
}

/// Where a comparison's chart is as a file.
pub fn chart_url(report: &Report, comparison: &Comparison) -> String {
    format!("{}chart-{}.svg", report.address(), comparison.plan.name)
}

pub fn answer_anchor(first: &Receipt) -> String {
    format!("{ANSWER_PREFIX}{}", first.short_hash())
}

/// Whether an image's target is a chart or a table of results.
pub fn is_embed(target: &str) -> bool {
    target.starts_with("chart:") || target.starts_with("table:")
}

#[derive(Clone, Serialize)]
pub struct Link {
    pub url: String,
    pub text: String,
}

impl Link {
    pub fn to_report(report: &Report) -> Self {
        Self { url: report.address(), text: format!("Report {}", report.id) }
    }

    /// Where a report says whether the skill helped in the runs of which `first` is the first.
    pub fn to_answer(report: &Report, first: &Receipt) -> Self {
        Self {
            url: format!("{}#{}", report.address(), answer_anchor(first)),
            ..Self::to_report(report)
        }
    }

    pub fn to_amendment(Record { report, version, .. }: &Record) -> Self {
        Self {
            url: format!("reports/{report}/#v{version}"),
            text: format!("Report {report} v{version}"),
        }
    }
}

/// A page that lists things.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listing<'a> {
    Reports,
    Essays,
    Receipts,
    Skills,
    Skill(&'a str),
    Models,
    Model(&'a str),
    Search,
    Data,
    AcrossModels,
    Glossary,
}

impl<'a> Listing<'a> {
    pub fn title(self) -> &'a str {
        match self {
            Self::Reports => "Reports",
            Self::Essays => "Writing",
            Self::Receipts => "Receipts",
            Self::Skills => "Skills",
            Self::Skill(name) | Self::Model(name) => name,
            Self::Models => "Models",
            Self::Search => "Search",
            Self::Data => "Data",
            Self::AcrossModels => "Across models",
            Self::Glossary => "Glossary",
        }
    }

    pub fn template(self) -> &'static str {
        match self {
            Self::Reports | Self::Essays => "list.html",
            Self::Receipts => "receipts.html",
            Self::Skills => "skills.html",
            Self::Skill(_) => "skill.html",
            Self::Models => "models.html",
            Self::Model(_) => "model.html",
            Self::Search => "search.html",
            Self::Data => "data.html",
            Self::AcrossModels => "across-models.html",
            Self::Glossary => "glossary.html",
        }
    }

    pub fn address(self) -> String {
        match self {
            Self::Reports => "reports/".to_owned(),
            Self::Essays => "writing/".to_owned(),
            Self::Receipts => "r/".to_owned(),
            Self::Skills => "skills/".to_owned(),
            Self::Skill(name) => format!("skills/{}/", segment(name)),
            Self::Models => "models/".to_owned(),
            Self::Model(name) => format!("models/{}/", segment(name)),
            Self::Search => "search/".to_owned(),
            Self::Data => "data/".to_owned(),
            Self::AcrossModels => "across-models/".to_owned(),
            Self::Glossary => "glossary/".to_owned(),
        }
    }
}
