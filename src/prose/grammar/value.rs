//! A number that is the value of a fact: "alpha adds 0.13", "it went from 0.76 to 0.87".

use super::{Reader, Reading, key};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Measure, Part, Value};
use crate::project::spec::Reading as Compared;
use crate::prose::resolve::{
    Doubt, Family, Form, Owner, Quantity, Query, Reach, Selection, all_alike, prefer,
};
use crate::prose::scan::class::*;
use crate::prose::scan::{Claim, Facet, Relation, Said, Side, Spot, Unit};
use crate::reading::Label;
use crate::receipt::Mode;
use crate::term::Word;

const UNMEASURED: &str = "it does not say what is measured";

/// Whether a sentence is so simple that a number which is right for another fact is wrong.
fn is_plain(own: Spot, query: &Query, sought: &[Quantity], fact: &Fact) -> bool {
    let complicates = |it: Spot| {
        let is_other = it.is_number() && it.at != own.at && it.list.1.max(own.list.1) <= 1;
        is_other || (it.letter == UNKNOWN && it.clause == own.clause && it.is_near(own, 4))
    };
    let has_arm = query.names(Facet::Arm);
    let is_open = if has_arm {
        query.has(Word::Lifts)
    } else {
        Quantity::of(fact) == Some(Quantity::Score) && fact.subject.arm.is_some()
    };
    let is_one = sought.len() == 1 || own.direction().is_some();
    is_one && !is_open && !own.is_reversed() && !own.sentence().any(complicates)
}

/// Whether "fell from 0.5 to 0.8" has a word against its numbers.
fn is_backwards(own: Spot, fact: &Fact) -> Option<bool> {
    let is_unsigned = |it: &&Claim| it.first.sign.is_empty();
    let start = own.came_from()?;
    let (from, to) = (start.claim().filter(is_unsigned)?, own.claim().filter(is_unsigned)?);
    let rise = own.magnitude()?.cmp(&start.magnitude()?);
    let way = start.direction()?.way_for(fact)?;
    Some(from.first.unit == to.first.unit && rise.is_ne() && (way > 0.0) != rise.is_gt())
}

/// Why a number may not be the mean over cases that its unit selects: it is a list price,
/// a timeout, or a difference.
fn not_a_mean(own: Spot, query: &Query, form: Form, fact: &Fact) -> Option<Doubt> {
    let is_score = Quantity::of(fact) == Some(Quantity::Score);
    let is_named =
        [Facet::Measure, Facet::Metric].iter().any(|it| query.is_within(*it, Reach::Heading));
    let is_other = query.has(Word::ListPrice) || (!is_named && own.clause().holds(&[UNKNOWN]));
    matches!(fact.measure, Measure::Mean | Measure::ArmMean).then_some(())?;
    if form == Form::Difference && own.direction().is_some() {
        return Some(Doubt::firm("it may be a difference"));
    }
    (!is_score && is_other).then(|| Doubt::slight("it may not be a mean over the cases"))
}

/// The facts for a claim with no number, which is as true per call as per thousand.
pub(super) fn in_any_unit(mut found: Vec<&Fact>) -> Selection<'_> {
    prefer(&mut found, |it| it.measure == Measure::CostPer1k);
    let is_one = all_alike(&found, |it| it.measure);
    is_one.then_some(found).ok_or_else(|| Doubt::firm("it does not say which measure is meant"))
}

impl<'r, 'a> Reader<'r, 'a> {
    /// The facts of the first of some quantities that a query fits.
    pub(super) fn values(
        &mut self,
        query: &Query,
        over: &[Facet],
        sought: &[Quantity],
        form: Form,
    ) -> Selection<'a> {
        let (all, details) = (self.facts, Facet::DETAILS.map(|it| query.get(it)));
        // Of several models, "the median score" is that of their means.
        let is_of_one = over.is_empty() && (query.names(Facet::Model) || query.names(Facet::Arm));
        let is_gathered = !is_of_one && (query.has(Word::Median) || query.has(Word::Extreme));
        let statistic = query.within(Facet::Statistic, Reach::Header);
        let statistic = statistic.filter(|it| it.reach != Reach::Sentence && !is_gathered);
        let is_of_stage = query.names(Facet::Stage) && !query.names(Facet::Per);
        let is_wanted = |fact: &Fact| match fact.measure {
            _ if statistic.is_some_and(|it| it.rules_out(fact, all)) => false,
            Measure::Saving | Measure::SealedJudgeCost => false,
            Measure::Mean if query.has(Word::PerThousand) => false,
            Measure::Price if !query.has(Word::PerLiftStep) => false,
            Measure::JudgeCost | Measure::GenerationCost if !is_of_stage => false,
            _ => details.iter().flatten().all(|clue| !clue.rules_out(fact, all)),
        };
        let mut found = Err(Doubt::slight(UNMEASURED));
        for quantity in sought {
            if found.as_ref().is_err_and(|doubt| !doubt.is_firm) {
                found = self.catalog.select(query, over, Family::Values(*quantity), is_wanted);
            }
        }
        let mut found = found?;
        let is_lift = |it: &Fact| it.measure == Measure::Lift && query.names(Facet::Measure);
        prefer(&mut found, |it| is_lift(it));
        prefer(&mut found, |it| matches!(it.measure, Measure::Difference(_)));
        prefer(&mut found, |it| details.iter().flatten().any(|clue| clue.fits(it, all)));
        prefer(&mut found, |it| Quantity::is_difference(it) == (form == Form::Difference));
        // A skill is as long on one model as on another.
        found.dedup_by(|a, b| {
            a.measure == Measure::SkillTokens
                && (&a.subject.skill, &a.value) == (&b.subject.skill, &b.value)
        });
        Ok(found)
    }

    pub(super) fn value(&mut self, own: Spot<'r, 'a>) {
        let Some(claim) = own.claim().map(|it| self.scene.in_unit(own, it.clone())) else { return };
        let (query, is_times) = (self.scene.query(own), claim.first.unit == Unit::Times);
        let is_judged = is_times
            && !query.has(Word::Cost)
            && own.clause().any(|it| it.has(Word::Judging) || it.is(&["judged"]));
        let (is_n, is_floor) = (own.back().has(Word::Samples), own.next().has(Word::Floor));
        if is_judged || is_n || is_floor {
            let measure = if is_floor { Measure::Floor } else { Measure::JudgeSamples };
            let meaning = self.of_report(own, measure).map(|fact| vec![key(fact)]);
            let reading = Reading::amount(own, meaning);
            return self.push(reading.unsure_if(is_n, "n may count something else"));
        }
        let is_bracketed = claim.second.is_some() && own.prev().is(&["["]);
        let is_end = own.other_end().is_some() && own.sentence().before().has(Word::Interval);
        if is_bracketed || is_end || own.part().before().has(Word::Interval) {
            return self.interval(own, &claim, &query);
        }
        let is_telling = |it: &Spot| it.letter != NAME && !it.is(&["-"]) && !it.has(Word::Filler);
        let noun = own.part().after().find(is_telling).filter(|it| it.letter == NOUN);
        let is_measured = query.names(Facet::Metric)
            || [Word::Tokens, Word::DrawsNeeded, Word::Rank].iter().any(|it| query.has(*it));
        let is_thing = claim.first.is_count() && matches!(own.next().letter, UNKNOWN | NUMBER);
        if claim.first.is_count() && (noun.is_some() || !is_measured) {
            if noun.is_some() || own.part().after().all(|it| matches!(it.letter, SILENT | NAME)) {
                self.total(own, query, noun);
            }
        } else if !is_thing && !is_times && own.share().is_none() {
            self.measurement(own, &claim, query);
        }
    }

    /// "Its interval runs from 0.15 to 0.45."
    fn interval(&mut self, own: Spot<'r, 'a>, claim: &Claim, query: &Query<'a>) {
        let all = [Measure::Interval, Measure::MeanInterval, Measure::RateInterval];
        let mut found = all.map(|it| self.catalog.measured(query, &[], it));
        found.sort_by_key(Result::is_err);
        let [found, ..] = found;
        let is_range = matches!(claim.second, Some((Relation::To, _)));
        let reading = self.one_of(own, query, found);
        let reading = reading.unread_if(!is_range, "it does not give both ends of the interval");
        self.push(reading.unsure_if(is_range, "it may be worked out another way"));
    }

    fn measurement(&mut self, own: Spot<'r, 'a>, claim: &Claim, mut query: Query<'a>) {
        let (form, end) = (Form::of(own, &query), self.place_end(own, &mut query));
        let said = Quantity::sought(&query, form, claim.first.unit);
        let is_passed = said.is_empty() && own.back().labels.contains(&Label::Passed);
        let is_of_model = query.is_within(Facet::Model, Reach::Earlier);
        let is_score =
            said.is_empty() && !is_passed && is_of_model && !own.clause().holds(&[UNKNOWN]);
        let sought = if is_score || is_passed { &[Quantity::Score] } else { said };
        let mut found = self.values(&query, &[], sought, form);
        let says_relative = |it: Spot| it.has(Word::Relative) && !it.has(Word::Against);
        if own.is_percentage() && own.part().any(says_relative) {
            found = self.catalog.measured(&query, &[], Measure::Relative);
        }
        // A row of one case has no spread of its own, so its band is that case's.
        if claim.second.is_some()
            && found.as_ref().is_ok_and(|it| matches!(it[0].value, Value::Number(..)))
            && let Ok([case]) = self.values(&query, &[Facet::Case], sought, form).as_deref()
        {
            found = Ok(vec![*case]);
        }
        let mut reading = self.one_of(own, &query, found);
        let Some(&fact) = reading.candidates.first() else { return self.push(reading) };

        let is_difference = form == Form::Difference;
        // "It falls to 4.9 s" is no difference, and "68% of its accuracy" no score.
        let is_end = own.follows(&["to"]) && fact.measure == Measure::MeanDifference;
        let after = own.clause().after().find(|it| it.letter != SILENT);
        let is_part = own.is_percentage()
            && after.is_some_and(|it| it.letter == MEASURE && it.follows(&["of"]));
        let is_turned = own.is_measured_from(Mode::Placebo)
            || (is_difference && own.is_reversed())
            || (is_difference
                && own.next().letter == SILENT
                && own.next().has_any(&[Word::Beats, Word::LosesTo]))
            || self.negation(own).is_some();
        let is_absolute = fact.measure != Measure::Relative;
        let is_relative = is_difference && is_absolute && own.is_percentage();
        let subject = |it| {
            let names = self.scene.query(it).keeping(|it| it.facet.is_subject());
            Vec::from_iter(names.clues.into_iter().map(|it| it.said))
        };
        let is_fellow = |it: &Spot| {
            it.at != own.at && it.is_in(claim.first.unit) && it.list.1.min(own.list.1) > 1
        };
        let is_listed = own.other_end().is_none()
            && own.part().find(is_fellow).is_some_and(|other| subject(other) == subject(own));
        let is_assumed = fact.subject.arm.is_some()
            && !query.names(Facet::Arm)
            && own.lead_in().holds(&[UNKNOWN])
            && query.get(Facet::Skill).is_some_and(|it| it.is_tied);
        let is_of_all = query.is_within(Facet::Model, Reach::Part) && fact.subject.models.len() > 2;
        let is_of_each = claim.bound.is_some() && own.clause().has(Word::Every);
        let is_unmeasured = sought == [Quantity::Rank] && !query.names(Facet::Metric);
        reading.is_size = claim.first.sign.is_empty() && own.part().has(Word::Change);
        let is_backwards = is_backwards(own, fact) == Some(true);
        reading.seems_false = is_backwards;
        reading.is_plain = is_plain(own, &query, sought, fact);
        let reading = reading
            .unread_if(is_listed, "it does not say which of its list is which")
            .unread_if(is_turned, "it may be negated, or measured the other way")
            .unread_if(is_assumed, "it does not say with the skill or without")
            .unread_if(is_of_all, "the report has this only for all its models")
            .unread_if(is_backwards, "its numbers go the other way")
            .unread_if((is_end && form == Form::Level) || is_part, UNMEASURED)
            .unread_if(is_of_each, "it is said of each of several")
            .doubted(not_a_mean(own, &query, form, fact))
            .unsure_if(is_relative, "it may be a relative change")
            .unsure_if(is_unmeasured, UNMEASURED);
        self.push(reading.doubted(end));
        self.take(own.direction().filter(|it| it.letter != VERDICT));
    }

    /// The one of some facts that a number is, or their mean or median if it says so.
    fn one_of(&mut self, own: Spot, query: &Query, found: Selection<'a>) -> Reading<'a> {
        let is_median = own.part().has(Word::Median);
        let is_gathered = (is_median || own.part().has(Word::Average))
            && (query.names(Facet::Skill) || !own.sentence().names(Facet::Skill));
        let meanings = match &found {
            Ok(all) if is_gathered && all.len() > 1 && all_alike(all, |it| it.measure) => {
                let function = if is_median { Function::Median } else { Function::Mean };
                Ok(vec![Expr::call(function, [self.catalog.operand(all)])])
            }
            Ok(all) if !is_median && all_alike(all, |it| &it.value) => {
                let is_spread = own.prev().is(&["±"]) || own.part().before().has(Word::Spread);
                let is_one = own.claim().is_some_and(|it| it.second.is_none());
                let spread = all[0].part(Part::Sd).filter(|_| is_spread && is_one);
                Ok(vec![key(spread.as_ref().unwrap_or(all[0]))])
            }
            Ok(_) => Err(Doubt::slight("its words fit several facts")),
            Err(doubt) => Err(doubt.clone()),
        };
        Reading { candidates: found.unwrap_or_default(), ..Reading::amount(own, meanings) }
    }

    /// Gives each end of "from 0.76 to 0.87" its arm or its side, unless its own words do.
    fn place_end(&mut self, own: Spot<'r, 'a>, query: &mut Query<'a>) -> Option<Doubt> {
        let (other, end) = (own.other_end()?, usize::from(!own.is_start()));
        let is_placed = |facet| {
            let is_headed = own.list.1 > 1 && self.scene.around(own).said(facet).len() > 1;
            let is_other = other.part().after().names(facet) || (facet, end) == (Facet::Arm, 0);
            is_headed || (own.part().after().names(facet) && is_other)
        };
        let facets = [Facet::Arm, Facet::Model, Facet::Run, Facet::Group, Facet::Report];
        if facets.into_iter().any(is_placed) {
            return None;
        }
        let headline = |it: &Owner| self.facts.reports.get(&*it.report)?.headline();
        let headlines = Vec::from_iter(self.catalog.owners(query).iter().filter_map(headline));
        let is_change = headlines.iter().any(|it| it.plan.reading == Compared::Change);
        let arm = headlines.first().and_then(|it| it.paired()?.arms.get(end));
        let models = query.within(Facet::Model, Reach::Header).map_or(&[][..], |it| &it.said);
        if models.len() < 2 && headlines.iter().any(|it| it.board().is_some()) {
            return Some(Doubt::firm("it does not say whose each end is"));
        }
        let is_of_skill =
            !query.names(Facet::Arm) && (query.has(Word::Lifts) || !query.has(Word::Lift));
        let is_of_arms = if is_change {
            is_of_skill && models.len() == 1 && query.has(Word::Lifts)
        } else {
            is_of_skill || models.len() < 2
        };
        let (said, is_open) = match (arm, models) {
            (Some(arm), [] | [_]) if !is_change => (Said::NamedArm(arm.as_str().into()), false),
            _ if is_of_arms => (Said::Arm([Mode::Baseline, Mode::WithSkill][end]), false),
            (_, [_, _]) => (models[end].clone(), false),
            _ => (Said::Side([Side::Old, Side::New][end]), is_of_skill && models.len() == 1),
        };
        query.set(said, Reach::Part);
        is_open.then(|| Doubt::slight("it may go from one arm to the other"))
    }
}
