//! Whether what some words say is true of a fact.

use std::borrow::Cow;

use super::quantity::{Quantity, described};
use crate::fact::{Fact, Facts, List, Measure, Value};
use crate::project::spec::Reading;
use crate::prose::scan::{Facet, Said, Side};
use crate::prose::vocabulary::words;
use crate::reading::{Better, Label};
use crate::receipt::Mode;
use crate::report::{Comparison, Report, Unit};
use crate::term::Word;
use crate::text::segment;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Yes,
    No,
    /// The fact is not about such a thing: a tally has no arm.
    Silent,
}

/// A published record has names as keys spell them.
fn is_same(said: &str, own: &str) -> bool {
    said == own || *segment(said) == *own
}

impl Said {
    pub fn fits(&self, fact: &Fact, facts: &Facts) -> bool {
        fit(self, fact, facts) == Fit::Yes
    }
}

pub fn fit(said: &Said, fact: &Fact, facts: &Facts) -> Fit {
    let (subject, own) = (&fact.subject, || part_of(fact, said.facet()));
    let holds = match said {
        Said::Report(name) | Said::Group(name) | Said::Case(Some(name)) => {
            own().map(|it| is_same(name, &it))
        }
        Said::Skill(names) => own().map(|own| names.iter().any(|it| is_same(it, &own))),
        Said::Run(run) => own().map(|own| own == run.to_string()),
        Said::Harness(harness) => subject.harness.map(|own| own == *harness),
        Said::Version(version) => subject.report.as_ref().map(|_| subject.version == *version),
        Said::Comparison(name) => Some(subject.comparison.as_ref() == Some(name)),
        Said::Against(id) => report_of(fact, facts).and_then(|report| {
            let title =
                |it: &Comparison| report.columns[*it.plan.columns.first()?].title.as_deref();
            let spaced = |text: &str| words(text).fold(" ".to_owned(), |all, it| all + &it + " ");
            let has_id = |title: &str| spaced(title).contains(&spaced(id));
            let own = report.others().iter().find(|it| title(it).is_some_and(has_id))?;
            Some(subject.comparison.as_deref() == Some(&*own.plan.name))
        }),
        Said::Case(None) => Some(subject.case.is_none()),
        Said::Model(_) if subject.models.is_empty() => None,
        Said::Model(names) => {
            Some(subject.models.iter().chain(&subject.rival).any(|own| names.contains(own)))
        }
        Said::Rival(names) => {
            let is_pair = subject.models.len() == 2;
            is_pair.then(|| subject.models.iter().any(|own| names.contains(own)))
        }
        // "Before" and "after" are a paired report's arms too.
        Said::Side(side) => side_of(fact, facts).map(|own| own == *side).or_else(|| {
            let arms = &comparison_of(fact, facts)?.paired()?.arms;
            Some(**subject.arm_name.as_ref()? == *arms[usize::from(*side == Side::New)])
        }),
        Said::LastRun => subject.run.map(|own| {
            let rows = comparison_of(fact, facts).map_or(&[][..], |it| &it.rows);
            rows.iter().all(|row| row.id.run <= Some(own))
        }),
        // An arm with a name of its own may be the one with the skill, but is not the baseline beside it.
        Said::Arm(arm) if subject.arm.is_none() => {
            let arms = comparison_of(fact, facts).and_then(Comparison::paired).map(|it| &it.arms);
            let is_other =
                arms.is_some_and(|all| all.iter().any(|it| Mode::meant_by(it) == Some(*arm)));
            (subject.arm_name.is_some() && is_other).then_some(false)
        }
        Said::Arm(arm) => Some(subject.arm == Some(*arm)),
        Said::Metric(name) => {
            let paired = || Some(&comparison_of(fact, facts)?.paired()?.metric.name);
            subject.metric.as_ref().or_else(paired).map(|own| own == name)
        }
        Said::NamedArm(name) => subject.arm_name.as_ref().map(|own| own == name),
        Said::OtherArm(name) => subject.arm_name.as_ref().map(|own| own != name),
        Said::Word(noun) if said.facet() == Facet::Noun => counts(*noun, fact, facts),
        Said::Word(word) if said.facet() == Facet::Statistic => is_statistic(*word, fact, facts),
        Said::Word(word) => has_detail(*word, fact.measure),
        Said::Label(labels) => fact.counted_label().map(|own| means(labels, own, fact, facts)),
        Said::Unit(_) => None,
    };
    holds.map_or(Fit::Silent, |holds| if holds { Fit::Yes } else { Fit::No })
}

/// What a fact is about in one respect, if it is of a single such thing.
pub fn part_of(fact: &Fact, facet: Facet) -> Option<Cow<'_, str>> {
    let subject = &fact.subject;
    let name = match facet {
        Facet::Report => subject.report.as_ref(),
        Facet::Comparison => subject.comparison.as_ref(),
        Facet::Skill => subject.skill.as_ref().or(subject.scenario.as_ref()),
        Facet::Case => subject.case.as_ref().or(subject.check.as_ref()),
        Facet::Group => subject.group.as_ref(),
        Facet::Metric => subject.metric.as_ref(),
        Facet::Model => subject.models.first().filter(|_| subject.models.len() == 1),
        Facet::Harness => return subject.harness.map(|harness| harness.name().into()),
        Facet::Run if subject.run.is_some() => return subject.run.map(|it| it.to_string().into()),
        Facet::Run => subject.run_name.as_ref(),
        Facet::Arm if subject.arm.is_some() => return subject.arm.map(|arm| arm.slug().into()),
        Facet::Arm => subject.arm_name.as_ref(),
        _ => None,
    };
    name.map(|name| Cow::Borrowed(&**name))
}

/// Whether a phrase with some `labels` can mean `label`. "Helped" is "improved" only where the
/// skill is what changes, and which of "higher" and "lower" is a gain depends on the metric.
pub fn means(labels: &[Label], label: Label, fact: &Fact, facts: &Facts) -> bool {
    use Label::*;
    let says = |any: &[Label]| any.iter().any(|label| labels.contains(label));
    let is_own = matches!(fact.measure, Measure::Verdict | Measure::OwnVerdict) && label == Passed;
    let is_gain = match label {
        Improved | Helps => Some(true),
        Regressed | Hurts => Some(false),
        _ if is_own => Some(true),
        _ if says(&[More, Less]) => None,
        _ => fact.subject.better.and_then(|better| better.is_gain(label)),
    };
    let is_of_skill = || {
        comparison_of(fact, facts).is_none_or(|it| it.plan.reading != Reading::Change)
            || fact.measure == Measure::OwnVerdict
    };
    labels.contains(&label)
        || (label == Flat && says(&[NoSeparation, NoEffect]))
        || (label == NoEffect && says(&[NoSeparation]) && fact.measure != Measure::Direction)
        || is_gain.is_some_and(|is_gain| {
            let [moved, helped] = if is_gain { [Improved, Helps] } else { [Regressed, Hurts] };
            says(&[moved]) || (says(&[helped]) && is_of_skill())
        })
}

/// Whether a phrase with some labels is true of a fact that is a verdict.
pub fn is_verdict(labels: &[Label], fact: &Fact, facts: &Facts) -> bool {
    let Value::Label(own) = fact.value else { return false };
    own.classes().chain([own]).any(|label| means(labels, label, fact, facts))
        || (own == Label::Refused && labels.contains(&Label::NotMeasured))
}

/// The report that a fact is of, as it stands.
pub fn report_of<'f>(fact: &Fact, facts: &'f Facts) -> Option<&'f Report> {
    facts.reports.get(fact.subject.report.as_deref()?)
}

/// The comparison that a fact is of, as it stands.
pub fn comparison_of<'f>(fact: &Fact, facts: &'f Facts) -> Option<&'f Comparison> {
    let report = report_of(fact, facts)?;
    match &fact.subject.comparison {
        Some(name) => report.others().iter().find(|other| *other.plan.name == **name),
        None => report.headline(),
    }
}

pub fn side_of(fact: &Fact, facts: &Facts) -> Option<Side> {
    let comparison = comparison_of(fact, facts).filter(|it| it.plan.reading == Reading::Change)?;
    let column = fact.subject.column.as_ref()?;
    let place = comparison.column_names.iter().position(|name| name == column)?;
    Some(if place == 0 { Side::Old } else { Side::New })
}

/// Whether a word can be said of the mean of a metric, or of a difference of two.
fn is_statistic(word: Word, fact: &Fact, facts: &Facts) -> Option<bool> {
    let (of, quantity) = (&fact.subject, Quantity::of(fact)?);
    if !matches!(fact.measure, Measure::Mean | Measure::ArmMean | Measure::MeanDifference) {
        return None;
    }
    let is_share = matches!(quantity, Quantity::Score | Quantity::Lift);
    let is_called = |part: &str| of.metric.as_ref().is_some_and(|it| it.contains(part));
    let is_stated =
        || comparison_of(fact, facts).and_then(Comparison::board).is_some_and(|it| it.is_stated);
    let is_not = match word {
        Word::Success => is_share && of.better == Some(Better::Lower),
        Word::Errors => {
            is_share && (of.better == Some(Better::Higher) || fact.value.scalar()?.1 > 100.0)
        }
        Word::PerCase => is_called("total"),
        Word::Total => !is_share && !is_called("total") && (is_called("per") || !is_stated()),
        Word::Median | Word::Extreme => !is_stated(),
        Word::Overall => of.group.is_some(),
        _ => false,
    };
    is_not.then_some(false)
}

fn has_detail(word: Word, measure: Measure) -> Option<bool> {
    let (_, own) = described(measure)?;
    let own = *own.iter().find(|own| Facet::of_word(**own) == Facet::of_word(word))?;
    match (measure, word) {
        // A skill's own text is input.
        (Measure::SkillTokens, Word::Input) => None,
        _ => Some(own == word),
    }
}

/// The noun that a fact is a count of.
fn noun_of(fact: &Fact, comparison: Option<&Comparison>) -> Option<Word> {
    use Measure::*;
    let of_unit = |unit| match unit {
        Unit::Skills | Unit::Cells => Word::Rows,
        Unit::Cases => Word::Cases,
        Unit::Runs => Word::Runs,
        Unit::Scenarios => Word::Scenarios,
        Unit::Models => Word::Models,
    };
    Some(match fact.measure {
        Verdicts { list: List::Repeats, .. } => Word::Rows,
        Verdicts { unit, .. } => of_unit(unit),
        Rows | LowResolution | OutsideBand => of_unit(comparison?.plan.row_unit),
        Cases | BelowFloor | OnFloor | SuiteCases | PairedCases | ArmCases => Word::Cases,
        Skills => Word::Skills,
        Models => Word::Models,
        Receipts => Word::Receipts,
        Draws | MeasuredDraws | LostDraws => Word::Draws,
        Runs | ArmRuns => Word::Runs,
        JudgeSamples => Word::Samples,
        Scenarios => Word::Scenarios,
        _ => return None,
    })
}

/// Whether a noun names what a fact counts. Two nouns can name the same things: where each skill
/// has one row with one case, a count of rows is one of skills and of cases too.
fn counts(noun: Word, fact: &Fact, facts: &Facts) -> Option<bool> {
    use Word::*;
    let comparison = comparison_of(fact, facts);
    let own = noun_of(fact, comparison)?;
    if noun == own || (noun == Results && fact.measure.counted_label().is_some()) {
        return Some(true);
    }
    let (plan, rows) = (&comparison?.plan, &comparison?.rows);
    rows.first()?.bands()?;
    let one_case_each = || rows.iter().all(|row| row.case_verdicts().count() == 1);
    let one_row_each = || rows.windows(2).all(|pair| pair[0].id.name != pair[1].id.name);
    let is_total = matches!(own, Skills | Models | Receipts);
    match (own, noun) {
        (Rows, Skills) => Some(one_row_each()),
        (Rows, Cases) | (Cases, Rows) => Some(one_case_each()),
        (Cases, Skills) => Some(one_case_each() && one_row_each()),
        (Rows, Receipts) => (!plan.has_sides()).then_some(true),
        (Rows, Runs) => rows[0].id.run.map(|_| true),
        (Rows | Cases, Models) => (fact.subject.skill.is_none()).then_some(false),
        (Draws, Skills | Cases) if fact.measure == Measure::Draws => Some(false),
        (_, Cases) if is_total && one_case_each() => None,
        (_, Skills | Rows | Cases | Models | Receipts) if is_total => Some(false),
        _ => None,
    }
}
