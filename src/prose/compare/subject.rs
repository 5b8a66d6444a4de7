//! Whether the words around a citation say that it is another fact.
//!
//! In "On Heron 2, api-docs adds [+0.13](fig:…/new/lift)", the nearest model is Heron 2 and the
//! fact's is Heron 3. The name is tied to the figure, so that is an error. Under a heading
//! "Heron 2" it would be a warning.

use super::agree;
use super::conflict::Conflict;
use super::label::{is_verdict, phrases};
use super::objection::{Objection, Weight};
use super::pass::{Pass, Work};
use super::weight::Weigher;
use crate::diagnostic::Code;
use crate::fact::{Fact, List, Measure};
use crate::prose::resolve::{Clue, Fit, Owner, Quantity, Rows, Statement, Tie, fit};
use crate::prose::scan::{Claim, Facet, Said};
use crate::report::Report;

impl<'a> Pass<'a> {
    pub(super) fn other_subject(
        &mut self,
        work: &Work,
        index: usize,
        statement: &Statement,
        fact: &Fact,
        claim: Option<&Claim>,
    ) -> Option<Objection> {
        let beside = work.cited_beside(index).map(|(_, fact)| fact).collect();
        let weigher = Weigher { statement, fact, facts: &self.ledger.facts, beside };
        let facets = Facet::SUBJECT.into_iter().chain(Facet::DETAILS).chain([Facet::Label]);
        let mut conflicts: Vec<Conflict> =
            facets.filter_map(|facet| weigher.conflict(facet)).collect();
        conflicts.extend(weigher.noun());
        conflicts.extend(claim.and_then(|claim| weigher.quantity(claim)));
        conflicts.retain(|conflict| self.is_real(conflict, fact));
        conflicts.sort_by_key(|conflict| std::cmp::Reverse(conflict.objection.weight));
        let weight = conflicts.first()?.objection.weight;
        conflicts.retain(|conflict| conflict.objection.weight == weight);
        let meant = self.meant(statement, fact, &conflicts);
        let Conflict { said, mut objection, is_narrower, .. } = conflicts.swap_remove(0);
        let Some(meant) = meant else {
            // With no other fact to offer, a wrong number is the more useful thing to say.
            if objection.code != Code::FigureMismatch
                && claim.is_some_and(|claim| !agree::is_either_way(claim, &fact.value))
            {
                objection.weight = Weight::Slight;
            }
            return (!is_narrower).then_some(objection);
        };

        let is_true_of_it = match claim {
            Some(claim) => agree::is_either_way(claim, &meant.value),
            None => phrases(statement.tokens, statement.figure.tokens.clone())
                .iter()
                .any(|(_, it)| is_verdict(it.labels, &meant)),
        };
        if is_true_of_it && objection.code != Code::FigureMismatch {
            // The sentence is true, though its key may be the wrong one.
            let is_harmless = is_narrower || matches!(said.facet(), Facet::Noun | Facet::Version);
            objection.weight =
                objection.weight.min(if is_harmless { Weight::Slight } else { Weight::Suggested });
        }
        Some(objection.help(format!("the words select {}, which is {}", meant.key, meant.value)))
    }

    /// Whether a conflict stands, given what the reports have in common.
    fn is_real(&self, conflict: &Conflict, fact: &Fact) -> bool {
        let (subject, reports) = (&fact.subject, &self.ledger.facts.reports);
        let Some(own) = subject.report.as_deref().and_then(|id| reports.get(id)) else {
            return conflict.said.facet() != Facet::Version;
        };
        match &conflict.said {
            // A row or a column may well hold another report's receipts.
            Said::Report(id) => {
                reports.get(&**id).is_some_and(|other| !shares_receipts(fact, own, other))
            }
            Said::Version(None) => {
                subject.version.as_ref().is_some_and(|it| self.ledger.is_superseded(&own.id, it))
                    && self.prose.as_of.is_none()
            }
            Said::Version(Some(version)) => {
                self.ledger.record(&own.id, version).is_ok_and(|record| {
                    let is_current =
                        subject.version.is_none() && !self.ledger.is_superseded(&own.id, version);
                    !is_current && subject.version.as_deref() != Some(&record.version.to_string())
                })
            }
            Said::Comparison(name) => own.others().iter().any(|other| *other.plan.name == **name),
            // The judge answered nothing, and so is no rival.
            Said::Model(names) => {
                let receipts = || {
                    own.columns
                        .iter()
                        .flat_map(|column| column.entries())
                        .map(|entry| &entry.receipt)
                };
                let is_named = |model: &str| names.iter().any(|name| **name == *model);
                receipts().any(|it| is_named(&it.model))
                    || !receipts().any(|it| it.judge.model.as_deref().is_some_and(is_named))
            }
            _ => true,
        }
    }

    /// The fact that is like the cited one in all but the conflicts.
    fn meant(
        &mut self,
        statement: &Statement,
        fact: &Fact,
        conflicts: &[Conflict],
    ) -> Option<Fact> {
        let (facts, subject) = (&self.ledger.facts, &fact.subject);
        let mut owner = Owner { report: subject.report.clone()?, version: subject.version.clone() };
        for conflict in conflicts {
            match &conflict.said {
                Said::Report(id) => owner = Owner { report: id.clone(), version: None },
                Said::Version(version) => owner.version = version.clone(),
                _ => {}
            }
        }
        let own_skill = subject.skill.clone().map(|skill| Said::Skill([skill].into()));
        let rows = Rows::of(conflicts.iter().map(|conflict| &conflict.said).chain(&own_skill));
        let rows = if conflicts.iter().any(|it| matches!(it.said, Said::Case(Some(_))))
            && subject.skill.is_some()
        {
            Rows::of(conflicts.iter().map(|it| &it.said))
        } else {
            rows
        };
        let near = Facet::SUBJECT
            .into_iter()
            .flat_map(|facet| statement.address.nearest(facet, |clue| clue.tie == Tie::Firm));
        let near: Vec<&Clue> = near.collect();
        let mut ranked: Vec<(i32, &Fact)> = Vec::new();
        for &other in self.selector.catalog.facts(&owner, rows).iter() {
            let is_resolved = |conflict: &Conflict| match conflict.quantity {
                Some(said) => Quantity::of(other.measure).is_some_and(|(own, _)| {
                    own == said || (said, own) == (Quantity::Change, Quantity::Lift)
                }),
                None => {
                    matches!(conflict.said, Said::Version(_))
                        || fit(&conflict.said, other, facts) == Fit::Yes
                }
            };
            if conflicts.iter().all(is_resolved)
                && is_same_kind(fact, other, conflicts)
                && other.key != fact.key
            {
                let fitting =
                    near.iter().filter(|clue| fit(&clue.said, other, facts) == Fit::Yes).count()
                        as i32;
                ranked.push((likeness(fact, other) + 2 * fitting, other));
            }
        }
        ranked.sort_by_key(|(score, _)| -score);
        match ranked[..] {
            [(best, _), (next, _), ..] if best == next => None,
            _ => ranked.first().and_then(|(_, whole)| {
                fact.part.map_or(Some((*whole).clone()), |part| whole.part(part))
            }),
        }
    }
}

/// Whether a fact of one report is of receipts that another is about too.
fn shares_receipts(fact: &Fact, own: &Report, other: &Report) -> bool {
    let subject = &fact.subject;
    let is_behind_it = |hash: &str| match (&subject.receipt, &subject.skill) {
        (Some(receipt), _) => **receipt == *hash,
        _ => own.receipts().iter().any(|it| {
            it.hash == hash && subject.skill.as_deref().is_none_or(|skill| skill == it.skill)
        }),
    };
    let is_borrowed = subject.comparison.is_some()
        || subject.column.as_ref().is_some_and(|it| {
            own.headline().is_none_or(|headline| !headline.column_names.contains(it))
        });
    if is_borrowed {
        other.receipts().iter().any(|it| is_behind_it(&it.hash))
    } else {
        let rows = other
            .headline()
            .into_iter()
            .flat_map(|headline| &headline.rows)
            .filter(|row| subject.skill.as_deref() == Some(&row.id.name));
        rows.flat_map(|row| row.entries()).any(|entry| is_behind_it(&entry.receipt.hash))
    }
}

/// Whether another fact has the measure of the cited one, as far as the words do not say otherwise.
fn is_same_kind(fact: &Fact, other: &Fact, conflicts: &[Conflict]) -> bool {
    let is_about = |facets: &[Facet]| conflicts.iter().any(|it| facets.contains(&it.said.facet()));
    match (fact.measure, other.measure) {
        (
            Measure::Verdicts { label: a, unit, .. },
            Measure::Verdicts { label: b, unit: own, .. },
        ) => {
            (a == b || is_about(&[Facet::Label]))
                && (unit == own || is_about(&[Facet::Noun, Facet::Report]))
        }
        (Measure::Verdicts { .. }, _) | (_, Measure::Verdicts { .. }) => false,
        (a, b) if is_about(&Facet::DETAILS) => {
            Quantity::of(b).map(|it| it.0) == Quantity::of(a).map(|it| it.0)
        }
        (a, b) if is_about(&[Facet::Noun]) => {
            a.is_total() && b.is_total() && b != Measure::SuiteCases
        }
        (a, b) => a == b || is_about(&[Facet::Measure]),
    }
}

fn likeness(a: &Fact, b: &Fact) -> i32 {
    let is_tally = matches!(b.measure, Measure::Verdicts { list: List::Tally, .. });
    let (x, y) = (&a.subject, &b.subject);
    let same = [
        x.comparison == y.comparison,
        x.column == y.column,
        x.skill == y.skill,
        x.models == y.models,
        x.run == y.run,
        x.case == y.case,
        x.scenario == y.scenario,
        x.arm == y.arm,
        x.harness == y.harness && x.check == y.check && x.control == y.control,
        a.measure == b.measure,
    ];
    2 * same.into_iter().map(i32::from).sum::<i32>()
        + i32::from(is_tally)
        + i32::from(y.case.is_none())
}
