//! Where things are on the site.

use serde::Serialize;

use crate::reading::{CaseReading, Contrast};
use crate::receipt::Receipt;
use crate::report::{Comparison, Method, Report, RowId};
use crate::text::segment;
use crate::version::Record;

/// The address of a receipt's page.
pub fn receipt_url(hash: &str) -> String {
    format!("r/{hash}/")
}

/// The address of a case on a receipt's page.
pub fn case_url(receipt: &Receipt, case: &str) -> String {
    format!("{}#case/{}", receipt_url(&receipt.hash), segment(case))
}

/// Where a case's samples are: in the later receipt, unless only the earlier one has them.
pub fn samples_url(contrast: &Contrast, case: &CaseReading) -> String {
    case_url(&contrast.last_side_with(case).receipt, contrast.id(case))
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

/// Whether an image's target is a chart or a table of results.
pub fn is_embed(target: &str) -> bool {
    target.starts_with("chart:") || target.starts_with("table:")
}

#[derive(Serialize)]
pub struct Link {
    pub url: String,
    pub text: String,
}

impl Link {
    pub fn to_report(report: &Report) -> Self {
        Self { url: report.address(), text: format!("Report {}", report.id) }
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
            Self::Skill(name) => name,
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
            Self::Data => "data/".to_owned(),
            Self::AcrossModels => "across-models/".to_owned(),
            Self::Glossary => "glossary/".to_owned(),
        }
    }
}
