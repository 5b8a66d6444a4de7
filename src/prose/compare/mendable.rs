//! Whether `--fix` may take a citation's number for the thing that is wrong.
//!
//! The number could be right, and the key, the unit or the checker's reading wrong. To rewrite it
//! then would make a true sentence false, and one that passes. So its words must leave no doubt, no
//! fact beside its own may suit it better, and its key must not have been pasted.

use rust_decimal::Decimal;

use super::agree;
use super::binding::Binding;
use super::counted::label_of;
use super::pass::Pass;

use crate::edit::Remedy;
use crate::fact::{Fact, Key, Kind, Measure, Part, Value};
use crate::prose::extract::Role;
use crate::prose::resolve::{Family, Owner, Rows, means};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Facet, Reach, Said, Spot, Style, Unit};
use crate::reading::Label;

/// How many terms on each side of a citation are kept, to tell it from another of its key.
const AROUND: usize = 12;

/// One citation of a key.
pub struct Quotation {
    /// Its number and its unit, if that is given as exact.
    number: Option<(Decimal, (Unit, u32))>,
    /// The words around it.
    words: String,
    /// The number of the table, the list or the sentence that it is in.
    group: (usize, usize),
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
    pub(super) fn note_quotation(&mut self, Binding { own, fact, claim, .. }: &Binding) {
        let exact = claim.as_ref().filter(|it| it.bound.is_none() && !it.all && !it.spread);
        let number =
            exact.and_then(|it| Some((it.first.magnitude.ok()?, (it.first.unit, it.first.scale))));
        let near = own.sentence().each(near(*own, AROUND) & !IN_LINK).map(Spot::text);
        let words = near.chain(own.around().clues.iter().map(|it| &*it.words)).collect();
        let is_running = !matches!(own.passage.block.role, Role::Cell(_) | Role::Item(_));
        let group = (self.group, if is_running { own.sentence.start } else { 0 });
        self.quotations.entry(fact.key.clone()).or_default().push(Quotation {
            number,
            words,
            group,
        });
    }

    /// Once the whole text is read, keeps `--fix` from the figures whose keys look pasted.
    pub(super) fn doubt_pasted(&mut self) {
        self.quotations.retain(|_, all| is_pasted(all));
        for diagnostic in &mut self.findings.diagnostics {
            if diagnostic.key.as_ref().is_some_and(|key| self.quotations.contains_key(&**key)) {
                diagnostic.actions_mut().for_each(|it| it.is_sure &= it.remedy != Remedy::Correct);
            }
        }
    }
}

impl Binding<'_, '_> {
    /// Of the unmarked figures, only "Report 7 has 3 improved" is sure enough of its fact to be rewritten.
    fn is_plain_tally(&self) -> bool {
        let (own, query) = (self.own, self.own.query());
        self.fact.counted_label().is_some()
            && self
                .claim
                .as_ref()
                .is_some_and(|it| it.first.style == Style::Digits && it.bound.is_none())
            && query.is_within(Facet::Report, Reach::Sentence)
            && query.subjects(Reach::Page).count() == 1
            && own.next().is(VERDICT)
            && !own.sentence().before().has(UNKNOWN)
    }

    /// Whether a figure's words leave no doubt. It `was_true` if an earlier version had its number.
    pub(super) fn is_mendable(&self, was_true: bool) -> bool {
        let Self { own, ref fact, facts, ref claim, .. } = *self;
        if self.link.is_none() {
            return self.is_plain_tally() && !was_true;
        }
        let is_percent = |it: &Claim| it.bound.is_none() && it.first.unit == Unit::Percent;
        let is_relative = !was_true
            && claim.as_ref().is_some_and(is_percent)
            && matches!(fact.value.scalar(), Some((Kind::Move, _)));
        // "It originally had [3]", "the two together add [0.4]".
        let another = (Word::Elsewhere | Word::Summed) & !NAME & (before(own) | beside(own));
        let is_anothers =
            own.sentence().has(another) || own.query().rules_out(Reach::Heading, fact, facts);
        let is_doubtful = self.objection().is_some()
            || (is_anothers && !self.is_aside)
            || own.unasserted().is_some()
            || own.passage.tokens.at(self.tokens.start).follows(Word::Roughly | Word::BOUNDS)
            || own.clause().before().has(NEGATION | THAN)
            || (is_relative && (own.direction().is_some() || own.part().has(MEASURE)));
        let is_words = matches!(fact.value, Value::Label(_) | Value::Date(_) | Value::Text(_));
        !is_doubtful && (is_words || (self.has_its_noun() && self.is_its_share()))
    }

    /// Whether a count's noun, if it has one, is surely what its fact counts.
    fn has_its_noun(&self) -> bool {
        let Some(noun) = self.counted.noun.and_then(|it| it.noun()) else { return true };
        let fits = |noun| Said::Word(noun).fits(&self.fact, self.facts);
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
            label_of(&self.fact).is_some_and(|it| means(labels, it, &self.fact, self.facts))
        };
        let other =
            (VERDICT & like(|it| !is_own(&it.labels))) | UNKNOWN | (!VERDICT & Word::CHANGES);
        match self.fact.value {
            _ if is_own(self.counted.labels) && !self.counted.is_negated => true,
            Value::Count { of: Some(_), .. } => !self.own.is(amid(other)),
            _ => !self.own.is(amid(Label::Failed)),
        }
    }

    /// A fact that differs from the bound one in a single respect, and of which a claim is true.
    pub(super) fn neighbour(&self, claim: &Claim) -> Option<Fact> {
        let fact = &self.fact;
        // Any other figure was bound by its words alone, and is never rewritten.
        if self.link.is_none() && !self.is_plain_tally() {
            return None;
        }
        // Many facts share a short number by chance.
        let is_rare = claim.second.is_some()
            || claim.first.magnitude.is_ok_and(|it| it.normalize().mantissa() >= 100);
        let could_be_meant = |other: &&Fact| {
            // "2 improved" is not about those that regressed, however many they are.
            let is_ruled_out = !self.counted.labels.is_empty()
                && other.counted_label().is_some_and(|it| !self.counted.labels.contains(&it));
            // "Under 900" is true of nearly any other measure.
            let is_too_loose = claim.bound.is_some() && other.measure != fact.measure;
            let is_near = differences(fact, other) <= 1 && (is_rare || is_of_one_rank(fact, other));
            !is_ruled_out && !is_too_loose && is_near
        };
        // One end of a range has the other end for a neighbour too.
        let parts = if fact.part.is_some() { Part::ALL } else { &[] };
        let as_claimed = |it: &Fact| agree::having(claim, it, parts).find(|it| it.key != fact.key);
        self.find_beside(|it| Some(it).filter(could_be_meant).and_then(as_claimed))
    }

    /// What a citation's number is less than half as far from as from its fact, and its words do not
    /// rule out: the rest of a share, or the same measure of another subject.
    pub(super) fn nearer(&self, claim: &Claim) -> Option<String> {
        if self.link.is_none() || claim.bound.is_some() || claim.spread {
            return None;
        }
        let (query, fact) = (self.own.query(), &self.fact);
        let (own, facts) = (agree::distance(claim, &fact.value)?, self.facts);
        let is_nearer =
            |value: &Value| agree::distance(claim, value).is_some_and(|it| it < own / Decimal::TWO);
        if !fact.counted_label().is_some_and(|own| self.counted.labels.contains(&own))
            && let Some(rest) = rest_of(fact).filter(is_nearer)
        {
            return Some(format!("what {} leaves over, which is {rest}", fact.key));
        }
        let fits = query.keeping(|it| it.reach <= Reach::Header && it.fits(fact, facts));
        let is_rival = |other: &Fact| {
            other.measure == fact.measure
                && differences(fact, other) == 1
                && is_of_one_rank(fact, other)
                && is_nearer(&other.value)
                && fits.clues.iter().all(|clue| !clue.rules_out(other, facts))
        };
        self.find_beside(|it| is_rival(it).then(|| format!("{}, which is {}", it.key, it.value)))
    }

    /// Searches the facts of the same measure in its fact's report, and then those of its row.
    fn find_beside<T>(&self, find: impl Fn(&Fact) -> Option<T>) -> Option<T> {
        let Self { catalog, fact, .. } = self;
        let Some(owner) = Owner::of(fact) else {
            return catalog.ledger.under(&Key::parse(&fact.key).root()).iter().find_map(find);
        };
        let row = fact.subject.skill.clone().map_or(Rows::None, |it| Rows::OfSkills(vec![it]));
        let alike = catalog.of_family(&owner, Rows::All, Family::Only(fact.measure));
        alike.iter().chain(&*catalog.pool(&owner, row)).copied().find_map(find)
    }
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
