//! A comparison by the paired rule. Its rows come from receipts, or from columns of scores.

mod caution;
mod from_receipts;
mod from_scores;

pub(super) use caution::cautions;

use super::{Basis, Column, Method, Plan, Reader, Row, RowId, Sources};
use crate::project::spec::ReportSpec;
use crate::reading::interval::IntervalMethod;
use crate::reading::paired::{FEW_CASES, Pairing, SIGN_TEST_CASES};
use crate::reading::{Label, Metric, ScoredArm};

pub(super) const LABELS: [Label; 4] =
    [Label::More, Label::Less, Label::NoSeparation, Label::NotMeasured];

#[derive(Debug)]
pub struct Paired {
    /// The names of the two arms, from and to.
    pub arms: [String; 2],
    pub metric: Metric,
    pub method: IntervalMethod,
    pub is_of_receipts: bool,
}

#[derive(Debug)]
pub struct PairedArms {
    /// From, to, and then any that are only shown.
    pub arms: Vec<ScoredArm>,
    pub pairing: Pairing,
    /// Cases that the evidence itself leaves out of its scores, each with the reason.
    pub excluded: Vec<(String, String)>,
}

impl PairedArms {
    fn into_row(self, id: RowId, sources: Sources) -> Row {
        let withheld = self.pairing.why_unread().map(str::to_owned);
        Row { withheld, ..Row::new(id, self.pairing.verdict(), sources, Basis::Paired(self)) }
    }

    /// A sentence for each case that is in no paired figure.
    pub fn left_out(&self) -> Vec<String> {
        let excluded =
            self.excluded.iter().map(|(case, why)| format!("case {case} is left out: {why}"));
        self.pairing.left_out().chain(excluded).collect()
    }
}

pub(super) fn read(
    plan: &Plan,
    spec: &ReportSpec,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<(Method, Vec<Row>)> {
    let (paired, rows) = if plan.columns.iter().any(|&place| columns[place].holds_scores()) {
        from_scores::read(plan, spec, columns, reader)
    } else {
        from_receipts::read(plan, columns, reader)
    }?;
    Some((Method::Paired(paired), rows))
}

impl Paired {
    /// The rule in plain words, a paragraph each.
    pub fn rule_words(&self) -> Vec<String> {
        let [from, to] = &self.arms;
        let kept =
            if self.is_of_receipts { "every arm of its receipt has" } else { "both arms have" };
        let (interval, limit) = match self.method {
            IntervalMethod::T => (
                "The 95% interval is Student's t interval over the cases' differences. Where the scores are counts, it takes in \
                 two made-up differences, of one count up and one down, since a few counts often agree by chance.",
                format!(
                    "Cases that all differ by the same amount give no interval, and are clear only if there are {SIGN_TEST_CASES} or more."
                ),
            ),
            IntervalMethod::Bootstrap => (
                "The interval is the middle 95% of 4,000 resamples of the cases, from a fixed seed.",
                format!(
                    "With fewer than {FEW_CASES} cases such an interval tends to be too narrow."
                ),
            ),
        };
        vec![
            format!("The runs of each case are averaged within each arm. A lost run is left out, and never counts as zero. \
                 A case is kept only if {kept} a score for it. The difference is the mean over those cases of {to} minus {from}, \
                 so each case has the same weight."),
            format!("{interval} A row is clearly higher if all of the interval is above zero, and clearly lower if all of it \
                 is below. Anything else is no separation detected, which is not proof that nothing changed. There is no floor. {limit}"),
            "A pooled figure is over all of one arm's runs, paired or not. It has no part in the verdict.".to_owned(),
        ]
    }
}
