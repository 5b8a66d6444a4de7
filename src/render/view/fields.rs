//! Which facts a table of results has as its columns, and how a cell shows one.

use super::finding::has_several_cases;
use crate::fact::{Fact, Kind, List, Measure, Name, Value};
use crate::project::spec::Reading;
use crate::reading::{Arms, ControlKind, Label, Question};
use crate::receipt::{Band, Mode, Receipt, Spread};
use crate::render::verdict::Verdict;
use crate::report::{Board, Comparison, Report, Rollup, Unit};
use crate::text::{capitalized, counted};
use crate::version::Ledger;

/// Which fact of each row a table's column shows.
#[derive(Clone)]
pub struct Field {
    pub measure: Measure,
    arm: Option<Mode>,
    /// One of the report's columns, where a row has several.
    side: Option<Name>,
    /// A paired arm or a leaderboard's metric.
    name: Option<Name>,
    /// What readers see that column, arm or metric called.
    title: String,
}

impl Field {
    fn of(measure: Measure) -> Self {
        Self { measure, arm: None, side: None, name: None, title: String::new() }
    }

    pub fn named(measure: Measure, name: &str, title: String) -> Self {
        Self { name: Some(name.into()), title, ..Self::of(measure) }
    }

    /// Whether it stands in its table even if no row has it.
    pub fn is_fixed(&self) -> bool {
        matches!(
            self.measure,
            Measure::ArmMean
                | Measure::MeanDifference
                | Measure::Interval
                | Measure::Relative
                | Measure::Pooled
        )
    }

    fn score(arm: Mode) -> Self {
        Self { arm: Some(arm), ..Self::of(Measure::Score) }
    }

    fn cases(label: Label) -> Self {
        Self::of(Measure::Verdicts { list: List::Cases, unit: Unit::Cases, label })
    }

    pub fn heading(&self) -> String {
        let heading = self.measure.heading(self.arm);
        match (&self.side, self.measure) {
            _ if self.name.is_some() => self.title.clone(),
            (Some(_), _) => format!("{heading}, {}", self.title),
            (None, Measure::Move) => format!("{heading} with skill"),
            (None, _) => heading,
        }
    }

    pub fn find<'f>(&self, facts: &'f [Fact]) -> Option<&'f Fact> {
        // A refused or withdrawn row's cases were never read, so a count of them would mislead.
        let is_refused = |fact: &Fact| {
            fact.measure == Measure::Verdict
                && matches!(fact.value, Value::Label(Label::Refused | Label::Withdrawn))
        };
        if self.measure.counted_label().is_some() && facts.iter().any(is_refused) {
            return None;
        }
        facts.iter().find(|fact| {
            let name = fact.subject.arm_name.as_ref().or(fact.subject.metric.as_ref());
            (fact.measure, name) == (self.measure, self.name.as_ref())
                && (name.is_some() || fact.subject.arm == self.arm)
                && (self.side.is_none() || fact.subject.column == self.side)
        })
    }

    pub fn cell(&self, facts: &[Fact], ledger: &Ledger) -> String {
        let Some(fact) = self.find(facts) else { return "–".to_owned() };
        let mark = if coverage(fact, ledger).is_some() { "‡" } else { "" };
        let mut text = shown(fact, ledger) + mark;
        // "113 of 118 (0.958), 2 runs lost".
        let beside = |measure| Some(&Self { measure, ..self.clone() }.find(facts)?.value);
        if self.measure == Measure::Pooled {
            let share = beside(Measure::PooledShare).and_then(Value::scalar);
            text.extend(share.map(|(_, share)| format!(" ({})", Kind::Score.show(share))));
            if let Some(&Value::Count { n: lost @ 1.., .. }) = beside(Measure::LostRuns) {
                text += &format!(", {} lost", counted(lost, "run"));
            }
        }
        text
    }
}

/// A fact of a receipt or a row, as a table has it.
pub fn shown(fact: &Fact, ledger: &Ledger) -> String {
    if let Value::Label(label) = fact.value {
        let is_of_skill =
            !matches!(fact.measure, Measure::PairVerdict(arms) if arms.to != Mode::WithSkill);
        return Verdict::plain(label, if is_of_skill { Question::Help } else { Question::Other })
            .words
            .into();
    }
    fact.measure.cell(Value::band(only_case(fact, ledger)).as_ref().unwrap_or(&fact.value))
}

fn receipt_of<'a>(fact: &Fact, ledger: &'a Ledger) -> Option<&'a Receipt> {
    Some(&ledger.facts.archive.get(fact.subject.receipt.as_ref()?)?.receipt)
}

/// "6 of 7", if `fact` is a suite's score that leaves out some of its cases.
pub fn coverage(fact: &Fact, ledger: &Ledger) -> Option<String> {
    if fact.measure != Measure::Score {
        return None;
    }
    let receipt = receipt_of(fact, ledger)?;
    let scored = receipt.aggregated(fact.subject.arm?).count();
    let cases = receipt.cases.iter().filter(|case| !case.is_judge_only()).count();
    (scored < cases).then(|| format!("{scored} of {cases}"))
}

/// The band of the one case that a suite's score is over, if `fact` is such a score. One case mean
/// has no spread, so the case's own is shown.
pub fn only_case(fact: &Fact, ledger: &Ledger) -> Option<Band> {
    let (Measure::Score, Value::Number(..)) = (fact.measure, &fact.value) else { return None };
    let receipt = receipt_of(fact, ledger)?;
    let arm = fact.subject.arm?;
    let (case, _) = receipt.aggregated(arm).next()?;
    case.band(arm).filter(|band| band.spread != Spread::None)
}

/// What a table of receipts shows of each.
pub fn receipt_fields() -> Vec<Field> {
    use Measure::*;
    let scores = [Mode::Baseline, Mode::WithSkill].map(Field::score);
    scores
        .into_iter()
        .chain([Lift, PairedLift, LostDraws, TopVarianceRatio, Checks].map(Field::of))
        .collect()
}

pub fn fields_of(report: &Report, comparison: &Comparison) -> Vec<Field> {
    use Measure::*;
    if let Some(paired) = comparison.paired() {
        let [from, to] = paired
            .arms
            .each_ref()
            .map(|arm| Field::named(ArmMean, arm, report.arm_title(comparison, arm)));
        return [Field::of(PairedCases), from, to]
            .into_iter()
            .chain([MeanDifference, Interval, Relative].map(Field::of))
            .collect();
    }
    if let Some(Board { metrics, .. }) = comparison.board() {
        let field = |measure, place: usize, title: &str| {
            Field::named(measure, &metrics[place].name, capitalized(title))
        };
        let mut fields = vec![field(Rank, 0, "rank")];
        fields.extend(
            metrics.iter().enumerate().map(|(place, metric)| field(Mean, place, &metric.title)),
        );
        fields.insert(2, field(MeanInterval, 0, "95% interval"));
        return fields;
    }
    let one = |measure| vec![Field::of(measure)];
    let each_side = |field: Field| -> Vec<Field> {
        report
            .columns_of(comparison)
            .map(|column| Field {
                side: Some(column.name.clone()),
                title: column.heading().to_owned(),
                ..field.clone()
            })
            .collect()
    };
    // Of one case, these would only repeat the verdict.
    let moved = if has_several_cases(comparison) {
        vec![Field::cases(Label::Improved), Field::cases(Label::Regressed)]
    } else {
        Vec::new()
    };
    let sides = [each_side(Field::of(Direction)), each_side(Field::of(Lift))].concat();
    match (comparison.plan.reading, comparison.plan.rollup) {
        (Reading::Change, _) => {
            let delta = Field { arm: Some(Mode::WithSkill), ..Field::of(Move) };
            let control = match comparison.plan.control {
                ControlKind::None => Vec::new(),
                _ => [one(ControlMoved), each_side(Field::score(Mode::Baseline))].concat(),
            };
            [control, each_side(Field::score(Mode::WithSkill)), vec![delta], moved].concat()
        }
        (_, Rollup::Durability(Label::TierDependent)) => {
            [sides, each_side(Field::score(Mode::Baseline)), one(LiftShift)].concat()
        }
        (_, Rollup::Durability(_)) => [sides, each_side(Field::of(LiftPer1kTokens))].concat(),
        (_, Rollup::Value) => {
            let costs = [CostPer1k, Price, InputDelta, LatencyDelta].map(Field::of);
            [one(Lift), moved, costs.into()].concat()
        }
        _ if comparison.plan.arms != Arms::LIFT => {
            let scores = [Mode::Baseline, Mode::Placebo, Mode::WithSkill].map(Field::score);
            let difference = Field::of(Difference(comparison.plan.arms));
            let others = Arms::ALL.map(|arms| Field::of(PairVerdict(arms)));
            scores.into_iter().chain([difference, Field::of(LostDraws)]).chain(others).collect()
        }
        _ => [receipt_fields(), moved].concat(),
    }
}
