//! A comparison by the paired rule. Its rows come from receipts, or from columns of scores.

mod caution;
mod from_receipts;
mod from_scores;
mod slips;

use std::sync::Arc;

pub(super) use caution::cautions;

use super::{Column, Entry, Plan, Reader, RowId};
use crate::project::spec::{FigureUnit, ReportSpec};
use crate::reading::Label;
use crate::reading::interval::IntervalMethod;
use crate::reading::paired::{FEW_CASES, Pairing, SIGN_TEST_CASES, ScoredArm};

#[derive(Debug)]
pub struct Paired {
    /// The names of the two arms, from and to.
    pub arms: [String; 2],
    /// What each run's number is: "output tokens", or the field that holds it.
    pub measure: String,
    pub unit: FigureUnit,
    pub method: IntervalMethod,
    /// Counted or not, in order of id.
    pub rows: Vec<PairedRow>,
}

#[derive(Debug)]
pub struct PairedRow {
    pub id: RowId,
    pub verdict: Label,
    /// From, to, and then any that are only shown.
    pub arms: Vec<ScoredArm>,
    pub pairing: Pairing,
    /// Cases that the receipt itself leaves out of its scores, each with the reason.
    pub excluded: Vec<(String, String)>,
    /// A row has one receipt, or else the paths of its files.
    pub entry: Option<Entry>,
    pub files: Vec<Arc<str>>,
    /// The names of the columns that it is from.
    pub columns: Vec<Arc<str>>,
    /// Why the row has no verdict.
    pub withheld: Option<String>,
    /// Why the row is in no tally.
    pub uncounted: Option<String>,
}

impl PairedRow {
    fn new(id: RowId, arms: Vec<ScoredArm>, pairing: Pairing) -> Self {
        let withheld = match pairing.cases.len() {
            0 => Some("no case has a score in every arm that it needs".to_owned()),
            1 => Some("only one case is paired, which gives no interval".to_owned()),
            _ => None,
        };
        Self {
            id,
            verdict: pairing.verdict(),
            arms,
            pairing,
            excluded: Vec::new(),
            entry: None,
            files: Vec::new(),
            columns: Vec::new(),
            withheld,
            uncounted: None,
        }
    }

    /// A sentence for each case that is in no paired figure.
    pub fn left_out(&self) -> Vec<String> {
        let unpaired = self.pairing.unpaired.iter().map(|(case, arms)| {
            format!("case {case} has no score in {}", crate::text::listed(arms))
        });
        let excluded =
            self.excluded.iter().map(|(case, why)| format!("case {case} is left out: {why}"));
        unpaired.chain(excluded).collect()
    }
}

impl Paired {
    pub(super) fn read(
        plan: &Plan,
        spec: &ReportSpec,
        columns: &[Column],
        reader: &mut Reader,
    ) -> Option<Self> {
        if plan.columns.iter().any(|&place| columns[place].holds_scores()) {
            from_scores::read(plan, spec, columns, reader)
        } else {
            from_receipts::read(plan, spec, columns, reader)
        }
    }

    pub fn counted(&self) -> impl Iterator<Item = &PairedRow> + Clone {
        self.rows.iter().filter(|row| row.uncounted.is_none())
    }

    /// The rule in plain words, a paragraph each.
    pub fn rule_words(&self) -> Vec<String> {
        let [from, to] = &self.arms;
        let kept = if self.rows.iter().any(|row| row.entry.is_some()) {
            "every arm of its receipt has"
        } else {
            "both arms have"
        };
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
