//! The facts of a published record, and how they follow from one another.
//!
//! A record holds no samples, so a working goes down only as far as the means that it published.

use std::sync::Arc;

use super::keys::in_words;
use super::meaning::Meaning;
use super::record::Record;
use crate::fact::{
    Evidence, Fact, FactSet, Key, List, Measure, Operation, RollUp, Subject, Value, Working,
    is_under,
};
use crate::reading::{Arms, Harness, Label, Rule, RuleKind};
use crate::receipt::Mode;
use crate::report::Unit;

/// Every fact of a record, each with its version in its key.
pub fn facts(record: &Record) -> FactSet {
    let (meaning, version) = (record.snapshot.meanings(), record.version.to_string());
    let facts = record.snapshot.facts.iter().map(|(key, value)| {
        let Meaning { subject, measure, .. } = meaning(key);
        let subject =
            Subject { version: Some(version.as_str().into()), ..Arc::unwrap_or_clone(subject) };
        Fact::new(Key::parse(key).in_version(&version), value.clone(), Arc::new(subject), measure)
    });
    FactSet::new(facts.collect())
}

/// The verdicts of a comparison's rows, or of its cases.
pub fn verdicts<'f>(
    facts: &'f [Fact],
    of: &'f Subject,
    by_case: bool,
) -> impl Iterator<Item = (&'f Fact, Label)> {
    facts.iter().filter_map(move |fact| {
        let (Measure::Verdict, Value::Label(label), subject) =
            (fact.measure, &fact.value, &fact.subject)
        else {
            return None;
        };
        let is_inside = subject.comparison == of.comparison
            && subject.control == of.control
            && subject.case.is_some() == by_case
            && (of.skill.is_none() || subject.skill == of.skill)
            && (of.run.is_none() || subject.run == of.run)
            && (of.column.is_none() || subject.column == of.column)
            && (of.skill.is_none() || subject.models.iter().all(|model| of.models.contains(model)));
        is_inside.then_some((fact, *label))
    })
}

pub struct Published<'a> {
    pub record: &'a Record,
    pub facts: &'a FactSet,
}

impl Published<'_> {
    pub fn working(&self, fact: &Fact) -> Working {
        let whole = self.facts.exactly(fact.whole_key()).unwrap_or(fact);
        let heading = whole.measure.heading(whole.subject.arm);
        let name = whole.subject.figure.as_deref().unwrap_or(&heading);
        let mut working = self.steps(whole).renamed(name);
        let is_setting = matches!(whole.measure, Measure::Rule | Measure::Floor | Measure::Date);
        if is_setting {
            working = working.note("set by that version's front matter, or by its type");
        } else if working.operation == Operation::Given && working.inputs.is_empty() {
            working = working.note("The record holds this value, but not its inputs.");
        }
        if !is_setting && working.inputs.iter().all(|input| input.evidence.is_empty()) {
            working = working.read_from(self.receipts(whole));
        }
        match fact.part {
            Some(part) => Working::of(Operation::Part(part), [working])
                .named(fact.measure.heading(fact.subject.arm), fact.value.clone()),
            None => working,
        }
    }

    fn receipts(&self, fact: &Fact) -> Vec<Evidence> {
        let receipts = self.record.snapshot.receipts_behind(&fact.subject);
        receipts.into_iter().map(|(hash, title)| Evidence::Receipt { hash, title }).collect()
    }

    /// The fact under a key beside this one's own.
    fn sibling(&self, fact: &Fact, rest: &str) -> Option<&Fact> {
        self.facts.exactly(&format!("{}/{rest}", Key::parent(&fact.key)))
    }

    /// A sibling's value, as an input.
    fn beside(&self, fact: &Fact, rest: &str) -> Option<Working> {
        let found = self.sibling(fact, rest)?;
        Some(Working::given(
            rest.replace('/', ", ").replace("with-skill", Mode::WithSkill.words()),
            found.value.clone(),
        ))
    }

    /// The two things that a fact sets against each other: from, then to.
    fn sides(&self, fact: &Fact) -> Option<[Working; 2]> {
        let method = self.record.snapshot.method_of(&Key::parse(&fact.key).current())?;
        let (first, last) = (method.columns.first()?, method.columns.last()?);
        let [from, to] = match (fact.measure, &fact.subject.case, fact.subject.arm) {
            (Measure::LiftShift, ..) => [first, last].map(|column| format!("{column}/lift")),
            (Measure::Move, None, Some(arm)) => {
                [first, last].map(|column| format!("{column}/{}", arm.slug()))
            }
            (_, Some(_), Some(_)) => [first.clone(), last.clone()],
            (Measure::Lift, ..) => {
                [Mode::Baseline, Mode::WithSkill].map(|arm| arm.slug().to_owned())
            }
            _ => {
                let arms = method.arms.unwrap_or(Arms::LIFT);
                [arms.from, arms.to].map(|arm| arm.slug().to_owned())
            }
        };
        let mut sides = [self.beside(fact, &from)?, self.beside(fact, &to)?];
        let model = |rest: &str| match &self.sibling(fact, rest)?.subject.models[..] {
            [model] => Some(model.to_string()),
            _ => None,
        };
        // A record has no column's title, and today's may no longer be true of it.
        if self.sibling(fact, &from)?.subject.column.is_some() && from.starts_with(first.as_str()) {
            let headings = match [model(&from), model(&to)] {
                [Some(from), Some(to)] if from != to => [from, to],
                _ => ["before", "after"].map(str::to_owned),
            };
            for (side, heading) in sides.iter_mut().zip(headings) {
                let what = side.name.split_once(", ").map(|(_, what)| format!("{what}, "));
                side.name = what.unwrap_or_default() + &heading;
            }
        }
        Some(sides)
    }

    fn rule(&self, fact: &Fact) -> Option<Rule> {
        let method = self.record.snapshot.method_of(&Key::parse(&fact.key).current())?;
        let rule = Rule::new(RuleKind::from_name(&method.rule)?, method.floor.parse().ok()?);
        Some(rule.between(method.arms.unwrap_or(Arms::LIFT)))
    }

    /// Verdicts inside a fact's subject. Those that `pick` picks are marked, and have their working.
    fn members(&self, fact: &Fact, by_case: bool, pick: impl Fn(Label) -> bool) -> Vec<Working> {
        // An uncounted row is in no count but those of its own cases.
        let uncounted = self.facts.all().iter().filter(|other| other.measure == Measure::Uncounted);
        let left_out: Vec<&str> = uncounted
            .map(|reason| Key::parent(&reason.key))
            .filter(|row| !is_under(&fact.key, row))
            .collect();
        let counted = verdicts(self.facts.all(), &fact.subject, by_case)
            .filter(|(member, _)| !left_out.iter().any(|row| is_under(&member.key, row)));
        let members = counted.map(|(member, label)| {
            let name = match (&member.subject.case, &fact.subject.skill) {
                (Some(case), Some(_)) if member.subject.column.is_none() => case.to_string(),
                _ => in_words(&member.key),
            };
            if !pick(label) {
                return Working::given(name, label);
            }
            let working = self.steps(member).renamed(name).marked(true);
            if fact.subject.skill.is_none() {
                working.read_from(self.receipts(member))
            } else {
                working
            }
        });
        members.collect()
    }

    /// A scenario's verdict, from the Δ under each harness that was run.
    fn cross_check(&self, fact: &Fact) -> Working {
        let deltas = Harness::ALL.iter().filter_map(|harness| {
            let delta = self.sibling(fact, &format!("{}/delta", harness.name()))?;
            Some(self.steps(delta).renamed(format!("{harness} Δ")).marked(true))
        });
        Working::of(Operation::RollUp(RollUp::CrossCheck), deltas)
    }

    fn rate_delta(&self, fact: &Fact) -> Option<Working> {
        let [with_skill, baseline] = [Mode::WithSkill, Mode::Baseline].map(|arm| {
            Some(
                self.steps(self.sibling(fact, &format!("{}/rate", arm.slug()))?)
                    .renamed(arm.words()),
            )
        });
        Some(Working::of(Operation::Difference, [with_skill?, baseline?]))
    }

    fn rate(&self, fact: &Fact) -> Option<Working> {
        let Value::Count { n, of: Some(of) } = self.sibling(fact, "passed")?.value else {
            return None;
        };
        let counts = [("runs that passed", n), ("runs that were judged", of)];
        Some(Working::of(
            Operation::Ratio,
            counts.map(|(name, n)| Working::given(name, Value::count(n))),
        ))
    }

    /// For a figure over all rows, what each row published of the `measures` that it is made from.
    fn over_rows(&self, fact: &Fact, measures: &[Measure]) -> Option<Working> {
        let of = &fact.subject;
        let is_input = |row: &&Fact| {
            let own = &row.subject;
            measures.contains(&row.measure)
                && own.skill.is_some()
                && own.case.is_none()
                && own.comparison == of.comparison
                && (of.column.is_none() || own.column == of.column)
        };
        let rows = self.facts.all().iter().filter(is_input);
        let inputs: Vec<_> =
            rows.map(|row| Working::given(in_words(&row.key), row.value.clone())).collect();
        if of.skill.is_some() || inputs.is_empty() {
            return None;
        }
        let note = "The record does not hold the working. Its rows published these.";
        Some(Working::of(Operation::Given, inputs).note(note))
    }

    /// The difference in each case of a fact's paired row.
    fn differences(&self, fact: &Fact) -> Vec<Working> {
        let row = Key::parent(&fact.key);
        let inside =
            self.facts.all().iter().filter(|other| {
                other.measure == Measure::MeanDifference && is_under(&other.key, row)
            });
        inside
            .filter_map(|case| {
                Some(Working::given(case.subject.case.as_deref()?, case.value.clone()))
            })
            .collect()
    }

    fn steps(&self, fact: &Fact) -> Working {
        let of_case = fact.subject.case.is_some();
        let working = match fact.measure {
            // A record does not say which column each verdict was counted in.
            Measure::Verdicts { .. } if fact.subject.column.is_some() => None,
            Measure::Verdicts { list, unit, label }
                if list != List::Trials && (unit != Unit::Runs || list == List::Repeats) =>
            {
                Some(Working::of(
                    Operation::Count,
                    self.members(fact, unit == Unit::Cases, |verdict| label.includes(verdict)),
                ))
            }
            Measure::Verdict if fact.subject.scenario.is_some() => Some(self.cross_check(fact)),
            Measure::RateDelta => self.rate_delta(fact),
            Measure::Rate => self.rate(fact),
            Measure::LargestInputMultiple => self.over_rows(fact, &[Measure::InputMultiple]),
            Measure::InputCostCorrelation => {
                self.over_rows(fact, &[Measure::InputDelta, Measure::CostPer1k])
            }
            Measure::LengthCostCorrelation => {
                self.over_rows(fact, &[Measure::SkillTokens, Measure::CostPer1k])
            }
            Measure::OutsideBand => self.over_rows(fact, &[Measure::Lift]),
            Measure::GenerationCost | Measure::JudgeCost | Measure::Draws | Measure::LostDraws => {
                self.over_rows(fact, &[fact.measure])
            }
            Measure::Verdict if of_case => self
                .sides(fact)
                .zip(self.rule(fact))
                .map(|(sides, rule)| Working::of(Operation::CaseRule(rule), sides)),
            Measure::Verdict if let Some(interval) = self.beside(fact, "interval") => {
                Some(Working::of(Operation::IntervalRule, [interval]))
            }
            Measure::MeanDifference if !of_case => {
                Some(Working::of(Operation::Mean("case"), self.differences(fact)))
            }
            Measure::Interval => Some(Working::of(Operation::Given, self.differences(fact))),
            Measure::Verdict | Measure::Direction => {
                let cases = self.members(fact, true, |verdict| Label::Separated.includes(verdict));
                let working = Working::of(Operation::Given, cases);
                let has_driver = working.inputs.iter().any(|case| case.marked);
                Some(if has_driver { working.keeping_marked() } else { working })
            }
            Measure::Lift | Measure::Difference(_) if !of_case => {
                self.sides(fact).map(|[from, to]| Working::of(Operation::Lift, [to, from]))
            }
            Measure::Lift | Measure::Move | Measure::LiftShift | Measure::Difference(_) => {
                self.sides(fact).map(|[from, to]| Working::of(Operation::Difference, [to, from]))
            }
            _ => None,
        };
        working.unwrap_or_else(|| Working::of(Operation::Given, [])).named("", fact.value.clone())
    }
}
