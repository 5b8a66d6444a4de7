//! A number that is the value of a fact: "alpha adds 0.13", "it went from 0.76 to 0.87".

use super::{Reader, Reading, key};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Measure, Part, Value};
use crate::project::spec::Reading as Compared;
use crate::prose::resolve::{Doubt, Family, Form, Owner, Quantity, Selection, all_alike, prefer};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Facet, Query, Reach, Relation, Said, Side, Spot, Unit};
use crate::reading::Label;
use crate::receipt::Mode;

const UNMEASURED: &str = "it does not say what is measured";

/// Whether a sentence is so simple that a number which is right for another fact is wrong.
fn is_plain(own: Spot, query: &Query, sought: &[Quantity], fact: &Fact) -> bool {
    let other =
        (NUMBER & !own & !LISTED & own.is(!LISTED)) | (UNKNOWN & beside(own) & near(own, 4));
    let is_open = match query.names(Facet::Arm) {
        true => query.has(Word::Lifts),
        false => Quantity::of(fact) == Some(Quantity::Score) && fact.subject.arm.is_some(),
    };
    let is_one = sought.len() == 1 || own.direction().is_some();
    is_one && !is_open && !own.is_reversed() && !own.sentence().has(other)
}

/// Why a number may not be the mean over cases that its unit selects: it is a list price,
/// a timeout, or a difference.
fn not_a_mean(own: Spot, query: &Query, form: Form, fact: &Fact) -> Option<Doubt> {
    let is_score = Quantity::of(fact) == Some(Quantity::Score);
    let is_named =
        [Facet::Measure, Facet::Metric].iter().any(|it| query.is_within(*it, Reach::Heading));
    let is_other = query.has(Word::ListPrice) || (!is_named && own.is(amid(UNKNOWN)));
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

impl<'p> Reader<'p, '_> {
    /// The facts of the first of some quantities that a query fits.
    pub(super) fn values(&self, query: &Query, sought: &[Quantity], form: Form) -> Selection<'p> {
        let (all, details) = (self.facts, Facet::DETAILS.map(|it| query.get(it)));
        // Of several models, "the median score" is that of their means.
        let is_of_one =
            query.open.is_empty() && (query.names(Facet::Model) || query.names(Facet::Arm));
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
                found = self.catalog.select(query, Family::Values(*quantity), is_wanted);
            }
        }
        let mut found = found?;
        prefer(&mut found, |it| it.measure == Measure::Lift && query.names(Facet::Measure));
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

    pub(super) fn value(&mut self, own: Spot<'p>) {
        let Some(claim) = own.claim().map(|it| own.in_unit(it)) else { return };
        let (query, is_times) = (own.query(), claim.first.unit == Unit::Times);
        let is_judged =
            is_times && !query.has(Word::Cost) && own.is(amid(Word::Judging | "judged"));
        let (is_n, is_floor) = (own.follows(Word::Samples), own.next().is(Word::Floor));
        if is_judged || is_n || is_floor {
            let measure = if is_floor { Measure::Floor } else { Measure::JudgeSamples };
            let reading =
                Reading::amount(own, self.of_report(own, measure).map(|it| vec![key(it)]));
            return self.push(reading.unsure_if(is_n, "n may count something else"));
        }
        let is_bracketed = claim.second.is_some() && own.prev().is("[");
        let lead = if own.other_end().is_some() { own.sentence() } else { own.part() };
        if is_bracketed || lead.before().has(Word::Interval) {
            return self.interval(own, matches!(claim.second, Some((Relation::To, _))));
        }
        let noun = own.part().after().first(!(NAME | Word::Filler | "-")).first(NOUN);
        let is_measured = query.names(Facet::Metric)
            || [Word::Tokens, Word::DrawsNeeded, Word::Rank].iter().any(|it| query.has(*it));
        if claim.first.is_count() && (noun.is_some() || !is_measured) {
            if noun.is_some() || !own.part().after().has(!(SILENT | NAME)) {
                self.total(own, noun);
            }
        } else if !is_times && own.is(NUMBER & !(next(UNKNOWN | NUMBER) & claim.first.is_count())) {
            self.measurement(own, &claim);
        }
    }

    /// "Its interval runs from 0.15 to 0.45."
    fn interval(&mut self, own: Spot<'p>, is_range: bool) {
        let of = |measure| self.catalog.measured(own.query(), measure);
        let others = [Measure::MeanInterval, Measure::RateInterval];
        let found = of(Measure::Interval)
            .or_else(|why| others.into_iter().find_map(|it| of(it).ok()).ok_or(why));
        let reading = self.one_of(own, found).unsure_if(true, "it may be worked out another way");
        self.push(reading.unread_if(!is_range, "it does not give both ends of the interval"));
    }

    fn measurement(&mut self, own: Spot<'p>, claim: &Claim) {
        let (form, mut query) = (Form::of(own, own.query()), own.query().clone());
        let end = self.place_end(own, &mut query);
        let is_of_model = query.is_within(Facet::Model, Reach::Earlier) && !own.is(amid(UNKNOWN));
        let sought = match Quantity::sought(&query, form, claim.first.unit) {
            [] if is_of_model || own.follows(Label::Passed) => &[Quantity::Score],
            sought => sought,
        };
        let says_relative = own.is(PERCENTAGE) && own.part().has(Word::Relative & !Word::Against);
        let mut found = if says_relative {
            self.catalog.measured(&query, Measure::Relative)
        } else {
            self.values(&query, sought, form)
        };
        // A row of one case has no spread of its own, so its band is that case's.
        if claim.second.is_some()
            && found.as_ref().is_ok_and(|it| matches!(it[0].value, Value::Number(..)))
            && let Ok([case]) = self.values(&query.over([Facet::Case]), sought, form).as_deref()
        {
            found = Ok(vec![*case]);
        }
        let mut reading = self.one_of(own, found);
        let Some(&fact) = reading.candidates.first() else { return self.push(reading) };

        let is_difference = form == Form::Difference;
        // "It falls to 4.9 s" is no difference, and "68% of its accuracy" no score.
        let is_end =
            own.follows("to") && fact.measure == Measure::MeanDifference && form == Form::Level;
        let is_part =
            own.is(PERCENTAGE) && own.clause().after().first(!SILENT).has(MEASURE & back("of"));
        let is_turned = own.is_measured_from(Mode::Placebo)
            || (is_difference && (own.is_reversed() || own.next().is(SILENT & Word::WINS)));
        let is_relative = is_difference && fact.measure != Measure::Relative && own.is(PERCENTAGE);
        let subject = |it: Spot<'p>| it.query().subjects(Reach::Page).map(|it| &it.said);
        let fellow = own.part().first(LISTED & claim.first.unit & !own & own.is(LISTED));
        let is_listed =
            own.other_end().is_none() && fellow.is_some_and(|it| subject(it).eq(subject(own)));
        let is_assumed = fact.subject.arm.is_some()
            && !query.names(Facet::Arm)
            && own.lead_in().has(UNKNOWN)
            && query.get(Facet::Skill).is_some_and(|it| it.is_tied);
        let is_of_all = query.is_within(Facet::Model, Reach::Part) && fact.subject.models.len() > 2;

        reading.is_size = claim.first.sign.is_empty() && own.part().has(Word::Change);
        reading.is_plain = is_plain(own, &query, sought, fact);
        let reading = reading
            .unread_if(is_listed, "it does not say which of its list is which")
            .unread_if(is_turned, "it may be measured the other way")
            .unread_if(is_assumed, "it does not say with the skill or without")
            .unread_if(is_of_all, "the report has this only for all its models")
            .unread_if(own.is_backwards(fact), "its numbers go the other way")
            .unread_if(is_end || is_part, UNMEASURED)
            .unread_if(own.is(BOUNDED & amid(Word::Every)), "it is said of each of several")
            .doubted(not_a_mean(own, &query, form, fact))
            .unsure_if(is_relative, "it may be a relative change")
            .unsure_if(sought == [Quantity::Rank] && !query.names(Facet::Metric), UNMEASURED);
        self.push(reading.doubted(end));
        own.direction().each(!VERDICT).for_each(Spot::take);
    }

    /// The one of some facts that a number is, or their mean or median if it says so.
    fn one_of(&self, own: Spot<'p>, found: Selection<'p>) -> Reading<'p> {
        let is_median = own.part().has(Word::Median);
        let is_gathered = (is_median || own.part().has(Word::Average))
            && (own.query().names(Facet::Skill) || !own.sentence().has(Facet::Skill));
        let is_spread = (own.prev().is("±") || own.part().before().has(Word::Spread))
            && own.claim().is_some_and(|it| it.second.is_none());
        let meanings = match &found {
            Ok(all) if is_gathered && all.len() > 1 && all_alike(all, |it| it.measure) => {
                let function = if is_median { Function::Median } else { Function::Mean };
                Ok(vec![Expr::call(function, [self.catalog.operand(all)])])
            }
            Ok(all) if is_median || !all_alike(all, |it| &it.value) => {
                Err(Doubt::slight("its words fit several facts"))
            }
            Ok(all) if is_spread && let Some(spread) = all[0].part(Part::Sd) => {
                Ok(vec![key(&spread)])
            }
            Ok(all) => Ok(vec![key(all[0])]),
            Err(doubt) => Err(doubt.clone()),
        };
        Reading { candidates: found.unwrap_or_default(), ..Reading::amount(own, meanings) }
    }

    /// Gives each end of "from 0.76 to 0.87" its arm or its side, unless its own words do.
    fn place_end(&self, own: Spot, query: &mut Query) -> Option<Doubt> {
        let (other, end) = (own.other_end()?, usize::from(!own.is_start()));
        let is_placed = |facet| {
            let is_other = other.part().after().has(facet) || (facet, end) == (Facet::Arm, 0);
            (own.is(LISTED) && own.around().said(facet).len() > 1)
                || (own.part().after().has(facet) && is_other)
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
