//! The reasons for which an unmarked figure is left unchecked.
//!
//! A doubt never lets a figure pass. It leaves it unchecked, with the reason as a hint.

use crate::fact::Fact;

/// Declares [`Doubt`] from each reason's name, its words, and a sentence that gives it.
macro_rules! doubts {
    ($($name:ident: $words:literal, $example:literal;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Doubt {
            $(#[doc = concat!("“", $example, "”")] $name),+
        }

        impl Doubt {
            /// Each doubt with a sentence about the simulated project that raises it.
            #[cfg(test)]
            pub const EXAMPLES: &[(Self, &str)] = &[$((Self::$name, $example)),+];

            pub fn words(self) -> &'static str {
                match self {
                    $(Self::$name => $words),+
                }
            }
        }
    };
}

doubts! {
    // It is not asserted.
    Struck: "it is struck out", "Report 1 had ~~3 regressed~~.";
    Negated: "it follows a negation", "Report 1 has not 9 improved.";
    Supposed: "it is supposed, asked or of another measurement", "If 4 skills regressed in Report 1, stop.";
    Quoted: "it is quoted", "Someone wrote “4 skills regressed in Report 1”.";

    // It is not the figure itself.
    Compared: "it is set against another figure", "Report 1 is down from 3 improved.";
    Bounded: "it follows a bound or a qualifier", "Report 1 has at least 2 improved.";
    SecondNumber: "it is the second of two numbers", "Report 1 had between 2 and 4 improved.";
    Denominator: "it is a total that something else is counted out of", "In Report 1, 4 of the 5 improved skills are new.";
    Relative: "a percentage of a change may be points or a share of the baseline", "In Report 1, api-docs has a lift of 13% on Heron 3.";
    NotACount: "it may be part of a name or a date", "In Report 1, Heron 4 regressed.";
    NotAVerdict: "its label may be a noun about something else", "Report 1 led to 5 improvements to the runner.";

    // It may be about less, or more, than a fact is.
    Subset: "it may count only some of them", "Report 1 flags 3 skills.";
    Part: "it may be about a part of the report that it is not plainly said of", "We use api-docs. Two cases improved in Report 1.";
    Qualified: "it is only a part of what its sentence says", "In Report 1, two cases regressed by a wide margin.";
    UnknownWords: "some of its words may narrow it", "In Report 1, api-docs has a lift of 0.2 on Heron 3 in production.";
    WholeCall: "it may be the whole call's, and not what the skill adds", "In Report 1, api-docs costs $0.10 per call on Heron 3.";

    // The words do not lead to one fact.
    NoReport: "no report is named before it", "There were 9 improved.";
    SeveralReports: "it could be about more than one report", "In Report 1 and Report 2, 5 improved.";
    ReportInAside: "its report is named only in an aside", "Report 1, unlike Report 2, has 4 regressed.";
    OtherVersion: "it may be about another version of the report", "After v1.0 came out, Report 1 had two skills regress.";
    AfterCitation: "it follows a citation of another report, version or comparison", "Report 1 has [0](fig:1@1.0/tally/mixed) mixed and 4 regressed.";
    NoMeasure: "no word says what it measures", "Report 1 has api-docs at 0.5.";
    NoFact: "the report has no such figure", "Report 1 has 2 durable.";
    SeveralFacts: "its words fit more than one fact", "In Report 1, api-docs has a lift of +0.1.";
    OtherReading: "its words could also mean another fact, which it agrees with", "Report 1 had three improvements.";
    Repeated: "another figure has the same words", "On Heron 3, Report 1 gives api-docs lifts of 0.1 and 0.2.";
}

/// Why a figure is bound to no fact.
#[derive(Debug, Clone)]
pub struct Unbound<'a> {
    pub doubt: Doubt,
    /// More exact words than the doubt's own.
    pub detail: Option<String>,
    /// The facts that its words could mean.
    pub candidates: Vec<&'a Fact>,
}

impl Unbound<'_> {
    pub fn because(doubt: Doubt, detail: String) -> Self {
        Self { detail: Some(detail), ..doubt.into() }
    }

    pub fn words(&self) -> &str {
        self.detail.as_deref().unwrap_or(self.doubt.words())
    }
}

impl From<Doubt> for Unbound<'_> {
    fn from(doubt: Doubt) -> Self {
        Self { doubt, detail: None, candidates: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Analysis;
    use crate::prose::{Format, Prose, Strictness};
    use crate::source::Source;

    #[test]
    fn each_doubts_example_raises_it() {
        let analysis = Analysis::simulated();
        let (checker, mut wrong) = (analysis.checker(Strictness::default()), Vec::new());
        for (doubt, example) in Doubt::EXAMPLES {
            // The simulated reports' ids have zeros in front.
            let text = example.replace("fig:1", &format!("fig:{:03}", 1));
            let source = Source::new(analysis.project.config_source.name.clone(), &text);
            let page = crate::project::PageKind::Home;
            let prose = Prose {
                source: &source,
                format: Format::Markdown,
                inlines: Vec::new(),
                body: 0,
                page: &page,
                as_of: None,
            };
            let found = checker.check(&prose).diagnostics;
            let hints = format!("{:?}", found.iter().map(|it| &it.hints).collect::<Vec<_>>());
            let is_hinted = hints.contains(doubt.words())
                || (*doubt == Doubt::NoMeasure && !hints.contains("its words"));
            if found.is_empty() || found.iter().any(|it| it.is_error()) || !is_hinted {
                wrong.push(format!("{doubt:?}: {hints}"));
            }
        }
        assert_eq!(wrong, [""; 0]);
    }
}
