//! Whether a wrong figure is right for a fact beside its own.
//!
//! The key may then be what is wrong, and to rewrite the number would make a true sentence false.

use super::agree;
use super::judge::Bound;
use super::pass::{Pass, Work};
use crate::fact::{Fact, Key, Kind, Measure, Part};
use crate::prose::resolve::{Owner, Rows};
use crate::prose::scan::Claim;

impl Pass<'_> {
    /// A fact that differs from the bound one in a single respect, and of which a claim is true.
    pub(super) fn neighbour(&mut self, work: &Work, bound: &Bound, claim: &Claim) -> Option<Fact> {
        let (fact, figures) = (&bound.cited.fact, &work.passage.figures);
        let next = figures.partition_point(|it| it.span.start <= bound.tokens.start);
        let figure = &figures[next.checked_sub(1)?];
        // Any other figure was bound by its words alone, and is never rewritten.
        if bound.link.is_none() && !figure.is_plain_tally {
            return None;
        }
        // "2 improved" is not about those that regressed, however many they are.
        let named = figure.counted.label.map(|it| it.phrase.labels);
        // Many facts share a short number by chance.
        let is_rare = claim.second.is_some()
            || claim.first.magnitude.is_ok_and(|it| it.normalize().mantissa() >= 100);
        let could_be_meant = |other: &&Fact| {
            let is_ruled_out = match (named, other.counted_label()) {
                (Some(named), Some(label)) => !named.contains(&label),
                _ => false,
            };
            // "Under 900" is true of nearly any other measure.
            let is_too_loose = claim.bound.is_some() && other.measure != fact.measure;
            let is_near = differences(fact, other) <= 1 && (is_rare || is_of_one_rank(fact, other));
            !is_ruled_out && !is_too_loose && is_near
        };
        let as_claimed = |other: &Fact| {
            // One end of a range has the other end for a neighbour too.
            let parts = if fact.part.is_some() { Part::ALL } else { &[] };
            let parts = parts.iter().filter_map(|part| other.part(*part));
            let whole = agree::is_either_way(claim, &other.value).then(|| other.clone());
            let mut forms = whole.into_iter().chain(parts);
            forms.find(|it| it.key != fact.key && agree::is_either_way(claim, &it.value))
        };
        let Some(report) = fact.subject.report.clone() else {
            let beside = self.ledger.under(&Key::parse(&fact.key).root());
            return beside.iter().filter(could_be_meant).find_map(as_claimed);
        };
        let owner = Owner { report, version: fact.subject.version.clone() };
        let skill = fact.subject.skill.clone();
        let row = skill.map_or(Rows::None, |skill| Rows::OfSkills(vec![skill]));
        let catalog = &mut self.selector.catalog;
        let beside = [catalog.of_measure(&owner, fact.measure), catalog.facts(&owner, row)];
        beside.iter().flat_map(|it| it.iter().copied()).filter(could_be_meant).find_map(as_claimed)
    }
}

/// In how many respects two facts differ: the comparison, the row or case, the column or run, the
/// harness, the arm, and what is measured.
fn differences(a: &Fact, b: &Fact) -> usize {
    let counts_verdicts = |fact: &Fact| matches!(fact.measure, Measure::Verdicts { .. });
    if counts_verdicts(a) != counts_verdicts(b) {
        return usize::MAX;
    }
    let (x, y) = (&a.subject, &b.subject);
    // That one has no arm or no column follows from its measure, as with a lift or a move.
    fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
        a.is_some() && b.is_some() && a != b
    }
    let respects = [
        (&x.comparison, x.control) != (&y.comparison, y.control),
        (&x.skill, &x.scenario, &x.case, &x.check) != (&y.skill, &y.scenario, &y.case, &y.check),
        differ(&x.column, &y.column) || differ(&x.run, &y.run),
        differ(&x.harness, &y.harness),
        differ(&x.arm, &y.arm) || differ(&x.arm_name, &y.arm_name),
        (a.measure, &x.figure, &x.class) != (b.measure, &y.figure, &y.class),
    ];
    respects.into_iter().filter(|differs| *differs).count()
}

/// Whether two facts are on one scale, and both of a report, both of a row, both of a case or both named figures.
fn is_of_one_rank(a: &Fact, b: &Fact) -> bool {
    let rank = |fact: &Fact| {
        let of = &fact.subject;
        let list = match fact.measure {
            Measure::Verdicts { list, .. } => Some(list),
            _ => None,
        };
        let kind = fact.value.scalar().map(|(kind, _)| match kind {
            Kind::Move | Kind::Rate => Kind::Score,
            other => other,
        });
        ([&of.skill, &of.scenario, &of.case, &of.figure].map(Option::is_some), list, kind)
    };
    rank(a) == rank(b)
}
