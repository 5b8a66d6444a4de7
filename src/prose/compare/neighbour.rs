//! Whether a wrong figure is right, or more nearly so, for a fact beside its own.
//!
//! The key may then be what is wrong, and to rewrite the number would make a true sentence false.

use rust_decimal::Decimal;

use super::agree;
use super::judge::Bound;
use super::pass::{Pass, Work};
use crate::fact::{Fact, Key, Kind, Measure, Part, Value};
use crate::prose::resolve::{Family, Fit, Owner, Reach, Rows};
use crate::prose::scan::Claim;

impl Pass<'_> {
    /// A fact that differs from the bound one in a single respect, and of which a claim is true.
    pub(super) fn neighbour(&mut self, bound: &Bound, claim: &Claim) -> Option<Fact> {
        let fact = &bound.cited.fact;
        // Any other figure was bound by its words alone, and is never rewritten.
        if bound.link.is_none() && !bound.is_plain_tally {
            return None;
        }
        // "2 improved" is not about those that regressed, however many they are.
        let named = Some(&bound.labels).filter(|labels| !labels.is_empty());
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
        self.find_beside(fact, |other| Some(other).filter(could_be_meant).and_then(as_claimed))
    }

    /// What a citation's number is less than half as far from as from its fact, and its words do not
    /// rule out: the rest of a share, or the same measure of another subject.
    pub(super) fn nearer(&mut self, work: &Work, bound: &Bound, claim: &Claim) -> Option<String> {
        if bound.link.is_none() || claim.bound.is_some() || claim.spread {
            return None;
        }
        let (query, fact) = (work.scene.query(work.passage.at(bound.at)), &bound.cited.fact);
        let (own, facts) = (agree::distance(claim, &fact.value)?, &self.ledger.facts);
        let is_nearer =
            |value: &Value| agree::distance(claim, value).is_some_and(|it| it < own / Decimal::TWO);
        if !fact.counted_label().is_some_and(|own| bound.labels.contains(&own))
            && let Some(rest) = rest_of(fact).filter(is_nearer)
        {
            return Some(format!("what {} leaves over, which is {rest}", fact.key));
        }
        let fits = query.keeping(|it| it.reach <= Reach::Header && it.fit(fact, facts) == Fit::Yes);
        self.find_beside(fact, |other| {
            let is_rival = other.measure == fact.measure
                && differences(fact, other) == 1
                && is_of_one_rank(fact, other)
                && is_nearer(&other.value)
                && fits.clues.iter().all(|clue| clue.fit(other, facts) != Fit::No);
            is_rival.then(|| format!("{}, which is {}", other.key, other.value))
        })
    }

    /// Searches the facts of the same measure in a fact's report, and then those of its row.
    fn find_beside<T>(&mut self, fact: &Fact, find: impl Fn(&Fact) -> Option<T>) -> Option<T> {
        let Some(report) = fact.subject.report.clone() else {
            return self.ledger.under(&Key::parse(&fact.key).root()).iter().find_map(find);
        };
        let owner = Owner { report, version: fact.subject.version.clone() };
        let skill = fact.subject.skill.clone();
        let row = skill.map_or(Rows::None, |skill| Rows::OfSkills(vec![skill]));
        let catalog = &mut self.catalog;
        let beside = [
            catalog.of_family(&owner, Rows::All, Family::Only(fact.measure)),
            catalog.facts(&owner, row),
        ];
        beside.iter().flat_map(|it| it.iter().copied()).find_map(find)
    }
}

/// The complement of a share, such as the runs that did not pass.
fn rest_of(fact: &Fact) -> Option<Value> {
    match (&fact.value, fact.value.scalar()) {
        (&Value::Count { n, of }, _) => Some(Value::share(of?.checked_sub(n)?, of?)),
        (_, Some((kind @ (Kind::Score | Kind::Rate), x @ 0.0..=1.0))) => {
            Value::number(kind, 1.0 - x)
        }
        _ => None,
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
