//! Whether `--fix` may take a citation's number for the thing that is wrong.
//!
//! The number could be right, and the key, the unit or the checker's reading wrong. To rewrite it
//! then would make a true sentence false, and one that passes. So its words must leave no doubt, no
//! fact beside its own may suit it better, and its key must not have been pasted.

use rust_decimal::Decimal;

use super::agree;
use super::counted::label_of;
use super::judge::Binding;
use super::pass::Pass;
use super::subject::Citing;
use crate::diagnostic::Diagnostic;
use crate::edit::Remedy;
use crate::fact::{Fact, Key, Kind, Measure, Part, Value};
use crate::prose::extract::Role;
use crate::prose::resolve::{Catalog, Family, Owner, Rows, means};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Reach, Said, Spot, Unit};
use crate::reading::Label;

/// How many terms on each side of a citation are kept, to tell it from another of its key.
const AROUND: usize = 12;

/// One citation of a key, and what `--fix` would do to it.
pub struct Quotation {
    /// Its number and its unit, if that is given as exact.
    number: Option<(Decimal, (Unit, u32))>,
    /// The words around it.
    words: String,
    /// The number of the table, the list or the sentence that it is in.
    group: (usize, usize),
    /// Where its correction starts.
    correction: Option<usize>,
}

/// Whether the citations of one key look as if it was pasted: they have different numbers among
/// different words, or stand in one table, list or sentence. To rewrite them alike would hide that.
fn is_pasted(quotations: &[Quotation]) -> bool {
    let differ = |a: &Quotation, b: &Quotation| {
        let (Some((x, unit)), Some((y, other))) = (a.number, b.number) else { return false };
        let half = Decimal::new(5, x.scale().min(y.scale()) + 1);
        a.words != b.words && unit == other && (x - y).abs() > half
    };
    quotations.array_windows().any(|[a, b]| a.group == b.group || differ(a, b))
}

impl Pass<'_> {
    /// Notes a citation, and where its correction starts if `--fix` may make that.
    pub(super) fn quote(&mut self, citing: &Citing, correction: Option<usize>) {
        let Citing { own, fact, claim, .. } = *citing;
        let exact =
            claim.filter(|it| it.bound.is_none() && !it.all && !it.spread).map(|it| &it.first);
        let number = exact.and_then(|it| Some((it.magnitude.ok()?, (it.unit, it.scale))));
        let around = own.around().clues.iter().map(|it| &*it.words);
        let words = own
            .sentence()
            .each(near(own, AROUND) & !IN_LINK)
            .map(Spot::text)
            .chain(around)
            .collect();
        let is_running = !matches!(own.passage.block.role, Role::Cell(_) | Role::Item(_));
        let group = (self.group, if is_running { own.sentence.start } else { 0 });
        let all = self.quotations.entry(fact.key.clone()).or_default();
        all.push(Quotation { number, words, group, correction });
    }

    /// Once the whole text is read, marks the corrections that `--fix` may make.
    pub(super) fn vouch_for_corrections(&mut self) {
        let quotations = self.quotations.values().filter(|all| !is_pasted(all));
        let sure = &mut self.sure_corrections;
        sure.extend(quotations.flatten().filter_map(|quotation| quotation.correction));
        for action in self.findings.diagnostics.iter_mut().flat_map(Diagnostic::actions_mut) {
            action.is_sure |= action.remedy == Remedy::Correct
                && action.edits.first().is_some_and(|edit| sure.contains(&edit.span.start));
        }
    }
}

impl Citing<'_, '_> {
    /// Whether a citation's words leave no doubt. It `was_true` if an earlier version had its number.
    pub(super) fn is_mendable(&self, was_true: bool) -> bool {
        let Self { own, fact, facts, claim, .. } = *self;
        let tokens = &own.passage.tokens;
        let start =
            own.link.map_or(own.token(), |link| tokens.at(tokens.within(&link.range).start));
        let is_relative = !was_true
            && claim.is_some_and(|it| it.bound.is_none() && it.first.unit == Unit::Percent)
            && matches!(fact.value.scalar(), Some((Kind::Move, _)));
        // "It originally had [3]", "the two together add [0.4]", "more than [0.15]".
        let is_doubtful = own.unasserted().is_some()
            || own
                .sentence()
                .has((Word::Elsewhere | Word::Summed) & !NAME & (before(own) | beside(own)))
            || start.follows(Word::Roughly | Word::BOUNDS)
            || own.query().rules_out(Reach::Heading, fact, facts)
            || own.clause().before().has(NEGATION | THAN)
            || (is_relative && (own.direction().is_some() || own.part().has(MEASURE)));
        let is_words = matches!(fact.value, Value::Label(_) | Value::Date(_) | Value::Text(_));
        !is_doubtful && (is_words || (self.has_its_noun() && self.is_its_share()))
    }

    /// Whether a count's noun, if it has one, is surely what its fact counts.
    fn has_its_noun(&self) -> bool {
        let Some(noun) = self.counted.noun.and_then(|it| it.noun()) else { return true };
        let fits = |noun| Said::Word(noun).fits(self.fact, self.facts);
        if Word::NOUNS.into_iter().any(fits) {
            return fits(noun);
        }
        // Cases, skills and the like have counts of their own, and this fact is none of them.
        self.fact.measure == Measure::Figure
            || matches!(noun, Word::Runs | Word::Draws | Word::OtherThings)
    }

    /// Whether the words surely speak of the part that a share counts, and not of some other part.
    /// Unless they name its verdict, they must all be understood, and none may pick out a part.
    fn is_its_share(&self) -> bool {
        let is_own = |labels: &[Label]| {
            label_of(self.fact).is_some_and(|it| means(labels, it, self.fact, self.facts))
        };
        let other =
            (VERDICT & like(|it| !is_own(&it.labels))) | UNKNOWN | (!VERDICT & Word::CHANGES);
        match self.fact.value {
            _ if is_own(self.counted.labels) && !self.counted.is_negated => true,
            Value::Count { of: Some(_), .. } => !self.own.is(amid(other)),
            _ => !self.own.is(amid(Label::Failed)),
        }
    }
}

impl Binding<'_> {
    /// A fact that differs from the bound one in a single respect, and of which a claim is true.
    pub(super) fn neighbour(&self, claim: &Claim, catalog: &Catalog) -> Option<Fact> {
        let fact = &self.cited.fact;
        // Any other figure was bound by its words alone, and is never rewritten.
        if self.link.is_none() && !self.is_plain_tally {
            return None;
        }
        // Many facts share a short number by chance.
        let is_rare = claim.second.is_some()
            || claim.first.magnitude.is_ok_and(|it| it.normalize().mantissa() >= 100);
        let could_be_meant = |other: &&Fact| {
            // "2 improved" is not about those that regressed, however many they are.
            let is_ruled_out = !self.labels.is_empty()
                && other.counted_label().is_some_and(|it| !self.labels.contains(&it));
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
        find_beside(catalog, fact, |other| Some(other).filter(could_be_meant).and_then(as_claimed))
    }

    /// What a citation's number is less than half as far from as from its fact, and its words do not
    /// rule out: the rest of a share, or the same measure of another subject.
    pub(super) fn nearer(&self, claim: &Claim, catalog: &Catalog) -> Option<String> {
        if self.link.is_none() || claim.bound.is_some() || claim.spread {
            return None;
        }
        let (query, fact) = (self.own.query(), &self.cited.fact);
        let (own, facts) = (agree::distance(claim, &fact.value)?, &catalog.ledger.facts);
        let is_nearer =
            |value: &Value| agree::distance(claim, value).is_some_and(|it| it < own / Decimal::TWO);
        if !fact.counted_label().is_some_and(|own| self.labels.contains(&own))
            && let Some(rest) = rest_of(fact).filter(is_nearer)
        {
            return Some(format!("what {} leaves over, which is {rest}", fact.key));
        }
        let fits = query.keeping(|it| it.reach <= Reach::Header && it.fits(fact, facts));
        find_beside(catalog, fact, |other| {
            let is_rival = other.measure == fact.measure
                && differences(fact, other) == 1
                && is_of_one_rank(fact, other)
                && is_nearer(&other.value)
                && fits.clues.iter().all(|clue| !clue.rules_out(other, facts));
            is_rival.then(|| format!("{}, which is {}", other.key, other.value))
        })
    }
}

/// Searches the facts of the same measure in a fact's report, and then those of its row.
fn find_beside<T>(catalog: &Catalog, fact: &Fact, find: impl Fn(&Fact) -> Option<T>) -> Option<T> {
    let Some(owner) = Owner::of(fact) else {
        return catalog.ledger.under(&Key::parse(&fact.key).root()).iter().find_map(find);
    };
    let row = fact.subject.skill.clone().map_or(Rows::None, |it| Rows::OfSkills(vec![it]));
    let alike = catalog.of_family(&owner, Rows::All, Family::Only(fact.measure));
    alike.iter().chain(&*catalog.facts(&owner, row)).copied().find_map(find)
}

/// The complement of a share, such as the runs that did not pass.
fn rest_of(fact: &Fact) -> Option<Value> {
    match (&fact.value, fact.value.scalar()?) {
        (&Value::Count { n, of }, _) => Some(Value::share(of?.checked_sub(n)?, of?)),
        (_, (kind @ (Kind::Score | Kind::Rate), x @ 0.0..=1.0)) => Value::number(kind, 1.0 - x),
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
        let list =
            if let Measure::Verdicts { list, .. } = fact.measure { Some(list) } else { None };
        let on_scale =
            |kind| if matches!(kind, Kind::Move | Kind::Rate) { Kind::Score } else { kind };
        let kind = fact.value.scalar().map(|(kind, _)| on_scale(kind));
        ([&of.skill, &of.scenario, &of.case, &of.figure].map(Option::is_some), list, kind)
    };
    rank(a) == rank(b)
}
