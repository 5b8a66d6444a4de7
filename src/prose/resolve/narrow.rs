//! Keeps the facts that are about what the words say, one facet at a time.

use super::fit::{Fit, comparison_of, fit};
use super::governing::Governing;
use crate::fact::{Fact, Facts, Measure, Name};
use crate::project::spec::Reading;
use crate::prose::scan::{Facet, Said};
use crate::receipt::Mode;

/// With no word on a facet, a figure is about the whole: the suite and not a case of it.
pub(super) fn keep_whole(found: &mut Vec<&Fact>, facet: Facet, said: &[Governing]) {
    let names_case = said.iter().any(|it| matches!(it.said, Said::Case(Some(_))));
    let is_whole = |fact: &&Fact| match facet {
        Facet::Skill => {
            names_case || (fact.subject.skill.is_none() && fact.subject.scenario.is_none())
        }
        Facet::Case => fact.subject.case.is_none(),
        Facet::Run => fact.subject.run.is_none(),
        Facet::Model => fact.subject.column.is_none(),
        // A move is that of the score with the skill.
        Facet::Arm => {
            fact.subject.arm.is_none()
                || (fact.measure == Measure::Move && fact.subject.arm == Some(Mode::WithSkill))
        }
        _ => true,
    };
    if matches!(facet, Facet::Skill | Facet::Case) || found.iter().any(is_whole) {
        found.retain(is_whole);
    }
}

pub(super) fn keep_fitting(found: &mut Vec<&Fact>, clues: &[&Governing], facts: &Facts) {
    let has_part = found.iter().any(|fact| fit(&clues[0].said, fact, facts) != Fit::Silent);
    let is_arm = clues[0].said.facet() == Facet::Arm;
    let models: Vec<&[Name]> = clues
        .iter()
        .filter_map(|it| if let Said::Model(names) = &it.said { Some(&names[..]) } else { None })
        .collect();
    let is_exact = |fact: &&Fact| {
        fact.subject.models.iter().all(|own| models.iter().any(|names| names.contains(own)))
    };
    found.retain(|fact| {
        let fits = |clue: &&Governing| match fit(&clue.said, fact, facts) {
            Fit::Yes => true,
            Fit::No => false,
            Fit::Silent => {
                (clue.is_optional && (is_arm || !has_part)) || matches!(clue.said, Said::Model(_))
            }
        };
        // One model stands for a change to it or from it, but not for a figure over several.
        clues.iter().all(fits) && (models.is_empty() || is_exact(fact) || is_of_change(fact, facts))
    });
    let is_total = |fact: &&Fact| fact.measure.is_total();
    if found.iter().all(is_total) && found.iter().any(is_exact) {
        found.retain(is_exact);
    }
}

pub(super) fn is_of_change(fact: &Fact, facts: &Facts) -> bool {
    comparison_of(fact, facts)
        .is_some_and(|it| it.plan.reading == Reading::Change && !it.plan.by_model())
        || fact.subject.models.len() < 2
}

pub(super) fn is_of_headline(fact: &Fact, facts: &Facts) -> bool {
    let is_in_it =
        |column| comparison_of(fact, facts).is_some_and(|it| it.column_names.contains(column));
    fact.subject.comparison.is_none() && fact.subject.column.as_ref().is_none_or(is_in_it)
}
