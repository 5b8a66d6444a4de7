//! A number that is the value of a fact: "alpha adds 0.13", "it went from 0.76 to 0.87".

use super::{Meanings, Reader, Reading, key};
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Measure, Value};
use crate::project::spec::Reading as Compared;
use crate::prose::resolve::{Doubt, Family, Fit, Form, Quantity, Query, Reach, Selection, prefer};
use crate::prose::scan::class::*;
use crate::prose::scan::{Claim, Facet, Relation, Said, Side, Spot, Unit};
use crate::reading::Label;
use crate::receipt::Mode;
use crate::term::Word;

/// Whether a sentence is so simple that a number which is right for another fact is wrong.
fn is_plain(own: Spot, query: &Query, sought: &[Quantity], fact: &Fact) -> bool {
    let complicates = |it: Spot| {
        let is_other = it.is_number() && it.at != own.at && it.list.1.max(own.list.1) <= 1;
        is_other
            || it.is_aside
            || (it.letter == UNKNOWN && it.clause == own.clause && it.is_near(own, 4))
    };
    let is_headed =
        query.get(Facet::Arm).is_some_and(|it| it.reach == Reach::Header) && own.depth == 0;
    let is_one = (sought.len() == 1 && !(query.has(Word::Lifts) && query.has(Word::Score)))
        || (!query.names(Facet::Model) && query.is_within(Facet::Change, Reach::Sentence));
    let is_turned = own.other_end().is_some()
        || own.is_reversed()
        || (query.has(Word::Lifts) && query.names(Facet::Arm));
    let is_simple = is_one && !is_turned && !own.sentence().any(complicates);
    (is_headed && sought == [Quantity::Score])
        || sought == [Quantity::Rank]
        || (is_simple && !matches!(fact.measure, Measure::Difference(_)))
}

/// Whether "fell from 0.5 to 0.8" has a word against its numbers.
fn is_backwards(own: Spot, fact: &Fact) -> bool {
    let number = |it: Spot| {
        let first = &it.claim().filter(|it| it.first.sign.is_empty())?.first;
        Some((first.unit, first.magnitude.ok()?))
    };
    let goes = || {
        let start = own.other_end().filter(|_| !own.is_start() && !own.is_reversed())?;
        let ((unit, from), (own_unit, to)) = (number(start)?, number(own)?);
        let way = start.direction()?.way_for(fact)?;
        Some(unit == own_unit && from != to && (way > 0.0) != (to > from))
    };
    goes() == Some(true)
}

/// Why a number may not be the mean over cases that its unit selects: it is a list price,
/// a timeout, or a difference.
fn not_a_mean(own: Spot, query: &Query, form: Form, fact: &Fact) -> Option<Doubt> {
    if !matches!(fact.measure, Measure::Mean | Measure::ArmMean) {
        return None;
    }
    let is_score = Quantity::of(fact) == Some(Quantity::Score);
    let is_named =
        [Facet::Measure, Facet::Metric].iter().any(|it| query.is_within(*it, Reach::Heading));
    let is_other = !is_score && query.has(Word::ListPrice);
    Doubt::firm_if(form == Form::Difference && own.direction().is_some(), "it may be a difference")
        .or(Doubt::slight_if(is_other, "it may not be a mean over the cases"))
        .or(Doubt::slight_if(
            !is_score && !is_named && own.clause().holds(&[UNKNOWN]),
            "it does not say what is measured",
        ))
}

impl<'r, 'a> Reader<'r, 'a> {
    /// The facts of the first of some quantities that a query fits.
    pub(super) fn values(
        &mut self,
        query: &Query<'a>,
        over: &[Facet],
        sought: &[Quantity],
        form: Form,
    ) -> Selection<'a> {
        let (all, details) = (&self.catalog.ledger.facts, Facet::DETAILS.map(|it| query.get(it)));
        // Of several models, "the median score" is that of their means.
        let is_of_one =
            over.is_empty() && [Facet::Model, Facet::Arm].iter().any(|it| query.names(*it));
        let statistic = query.within(Facet::Statistic, Reach::Header).filter(|it| {
            it.reach != Reach::Sentence
                && (is_of_one || !(query.has(Word::Median) || query.has(Word::Extreme)))
        });
        let is_wanted = |fact: &Fact| match fact.measure {
            _ if statistic.is_some_and(|it| it.fit(fact, all) == Fit::No) => false,
            Measure::Saving | Measure::SealedJudgeCost => false,
            Measure::Mean if query.has(Word::PerThousand) => false,
            Measure::Price if !query.has(Word::PerLiftStep) => false,
            Measure::JudgeCost | Measure::GenerationCost
                if !query.names(Facet::Stage) || query.names(Facet::Per) =>
            {
                false
            }
            _ => details.iter().flatten().all(|clue| clue.fit(fact, all) != Fit::No),
        };
        let mut found = Err(Doubt::slight("it does not say what is measured"));
        for quantity in sought {
            if found.as_ref().is_err_and(|doubt| !doubt.is_firm) {
                found = self.catalog.select(query, over, Family::Values(*quantity), is_wanted);
            }
        }
        let mut found = found?;
        prefer(&mut found, |it| {
            it.measure == Measure::Price
                || (it.measure == Measure::Lift && query.names(Facet::Measure))
        });
        prefer(&mut found, |it| matches!(it.measure, Measure::Difference(_)));
        prefer(&mut found, |it| details.iter().flatten().any(|clue| clue.fit(it, all) == Fit::Yes));
        prefer(&mut found, |it| Quantity::is_difference(it) == (form == Form::Difference));
        // A skill is as long on one model as on another.
        found.dedup_by(|a, b| {
            a.measure == Measure::SkillTokens
                && (&a.subject.skill, &a.value) == (&b.subject.skill, &b.value)
        });
        Ok(found)
    }

    /// The same for a claim with no number, which is as true per call as per thousand.
    pub(super) fn in_any_unit(
        &mut self,
        query: &Query<'a>,
        over: &[Facet],
        sought: &[Quantity],
        form: Form,
    ) -> Selection<'a> {
        let mut found = self.values(query, over, sought, form)?;
        prefer(&mut found, |it| it.measure == Measure::CostPer1k);
        let is_one = found.iter().all(|it| it.measure == found[0].measure);
        is_one.then_some(found).ok_or_else(|| Doubt::firm("it does not say which measure is meant"))
    }

    pub(super) fn value(&mut self, own: Spot<'r, 'a>) {
        let Some(claim) = own.claim().map(|it| self.scene.in_unit(own, it.clone())) else { return };
        let (query, is_times) = (self.scene.query(own), claim.first.unit == Unit::Times);
        let is_judged =
            is_times && own.clause().any(|it| it.has(Word::Judging) || it.is(&["judged"]));
        if is_judged || own.back().has(Word::Samples) || own.next().has(Word::Floor) {
            let measure =
                if own.next().has(Word::Floor) { Measure::Floor } else { Measure::JudgeSamples };
            let reading =
                Reading::amount(own, self.of_report(own, measure).map(|fact| vec![key(fact)]));
            return self.push(reading.doubted(Doubt::slight_if(
                own.back().has(Word::Samples),
                "n may count something else",
            )));
        }
        let is_bracketed = claim.second.is_some() && own.prev().is(&["["]);
        if is_bracketed || own.part().before().has(Word::Interval) {
            return self.interval(own, &claim, &query);
        }
        let mut rest = own
            .part()
            .after()
            .filter(|it| it.letter != NAME && !it.is(&["-"]) && !it.has(Word::Filler));
        // In "skill and model pairs", the last is the noun.
        let last = |first: Spot<'r, 'a>| {
            first
                .sentence()
                .after()
                .take(3)
                .take_while(|it| it.letter == NOUN || it.has(Word::Joiner))
                .find(|it| it.is_plural() && !first.is_plural())
        };
        let noun = rest.next().filter(|it| it.letter == NOUN).map(|it| last(it).unwrap_or(it));
        let is_measured =
            [Word::Tokens, Word::DrawsNeeded, Word::Rank].iter().any(|it| query.has(*it))
                || query.names(Facet::Metric);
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
        let mut found = all.map(|it| self.catalog.select(query, &[], Family::Only(it), |_| true));
        found.sort_by_key(Result::is_err);
        let [found, ..] = found;
        let mut reading =
            Reading::amount(own, found.clone().and_then(|it| self.one_of(own, query, &it)));
        reading.candidates = found.unwrap_or_default();
        self.push(reading.doubted(Some(match claim.second {
            Some((Relation::To, _)) => Doubt::slight("it may be worked out another way"),
            _ => Doubt::firm("it does not give both ends of the interval"),
        })));
    }

    fn measurement(&mut self, own: Spot<'r, 'a>, claim: &Claim, mut query: Query<'a>) {
        let (form, end) = (Form::of(own, &query), self.place_end(own, &mut query));
        let said = Quantity::sought(&query, form, claim.first.unit);
        let is_passed = said.is_empty() && own.back().labels.contains(&Label::Passed);
        let is_score = said.is_empty()
            && !is_passed
            && !own.clause().holds(&[UNKNOWN])
            && query.is_within(Facet::Model, Reach::Header);
        let sought = if is_score || is_passed { &[Quantity::Score] } else { said };
        let mut found = self.values(&query, &[], sought, form);
        if own.is_percentage()
            && own.part().any(|it| it.has(Word::Relative) && !it.has(Word::Against))
        {
            found = self.catalog.select(&query, &[], Family::Only(Measure::Relative), |_| true);
        }
        // A row of one case has no spread of its own, so its band is that case's.
        if claim.second.is_some()
            && found.as_ref().is_ok_and(|it| matches!(it[0].value, Value::Number(..)))
        {
            found = self
                .values(&query, &[Facet::Case], sought, form)
                .ok()
                .filter(|it| it.len() == 1)
                .map_or(found, Ok);
        }
        let mut reading =
            Reading::amount(own, found.clone().and_then(|found| self.one_of(own, &query, &found)));
        reading.candidates = found.unwrap_or_default();
        let Some(&fact) = reading.candidates.first() else { return self.push(reading) };

        let is_difference = form == Form::Difference;
        let is_turned = own.is_measured_from(Mode::Placebo)
            || (is_difference && own.is_reversed())
            || self.negation(own).is_some();
        let is_relative = is_difference
            && own.is_percentage()
            && Quantity::is_difference(fact)
            && fact.measure != Measure::Relative;
        let subject = |it| {
            Vec::from_iter(
                self.scene
                    .query(it)
                    .clues
                    .into_iter()
                    .filter(|it| it.facet.is_subject())
                    .map(|it| it.said),
            )
        };
        let other = own
            .part()
            .find(|it| it.at != own.at && it.is_number() && it.list.1.min(own.list.1) > 1);
        let is_listed =
            own.other_end().is_none() && other.is_some_and(|other| subject(other) == subject(own));
        let is_framed =
            own.sentence().before().any(|it| it.letter == UNKNOWN && it.clause != own.clause);
        let is_assumed = is_framed
            && fact.subject.arm.is_some()
            && !query.names(Facet::Arm)
            && query.get(Facet::Skill).is_some_and(|it| it.is_tied);
        let is_of_all = query.is_within(Facet::Model, Reach::Part) && fact.subject.models.len() > 2;
        let doubt = Doubt::firm_if(is_listed, "it does not say which of its list is which")
            .or(Doubt::firm_if(is_turned, "it may be negated, or measured the other way"))
            .or(Doubt::firm_if(is_assumed, "it does not say with the skill or without"))
            .or(Doubt::firm_if(is_of_all, "the report has this only for all its models"))
            .or(Doubt::firm_if(is_backwards(own, fact), "its numbers go the other way"))
            .or(Doubt::firm_if(
                claim.bound.is_some() && own.clause().before().has(Word::Every),
                "it is said of each of several",
            ))
            .or(not_a_mean(own, &query, form, fact))
            .or(Doubt::slight_if(is_relative, "it may be a relative change"))
            .or(Doubt::slight_if(
                is_score || (sought == [Quantity::Rank] && !query.names(Facet::Metric)),
                "it does not say what is measured",
            ));
        let is_fall = query
            .within(Facet::Change, Reach::Header)
            .is_some_and(|it| it.said == [Said::Word(Word::Down)]);
        reading.is_size = claim.first.sign.is_empty() && (own.part().has(Word::Change) || is_fall);
        reading.seems_false = is_backwards(own, fact);
        reading.is_plain = is_plain(own, &query, sought, fact);
        self.push(reading.doubted(doubt.or(end)));
        self.take(own.direction().filter(|it| it.letter != VERDICT));
    }

    /// The one of some facts that a number is, or their mean or median if it says so.
    fn one_of(&mut self, own: Spot, query: &Query, found: &[&Fact]) -> Meanings {
        let is_median = own.part().has(Word::Median);
        let is_of_all = found.len() > 1
            && found.iter().all(|it| it.measure == found[0].measure)
            && (query.names(Facet::Skill) || !own.sentence().names(Facet::Skill));
        if is_of_all && (is_median || own.part().has(Word::Average)) {
            let function = if is_median { Function::Median } else { Function::Mean };
            Ok(vec![Expr::call(function, [self.catalog.operand(found)])])
        } else if !is_median && found.iter().all(|it| it.value == found[0].value) {
            Ok(vec![key(found[0])])
        } else {
            Err(Doubt::slight("its words fit several facts"))
        }
    }

    /// Gives each end of "from 0.76 to 0.87" its arm or its side, unless its own words do.
    fn place_end(&mut self, own: Spot<'r, 'a>, query: &mut Query<'a>) -> Option<Doubt> {
        let (other, end) = (own.other_end()?, usize::from(!own.is_start()));
        let is_placed = |facet| {
            let is_headed = own.list.1 > 1
                && self.scene.around(own).said(facet).len() > 1
                && query.said(facet).len() == 1;
            is_headed
                || (own.part().after().names(facet)
                    && (other.part().after().names(facet) || (facet, end) == (Facet::Arm, 0)))
        };
        if [Facet::Arm, Facet::Model, Facet::Run, Facet::Group, Facet::Report]
            .into_iter()
            .any(is_placed)
        {
            return None;
        }
        let reports = &self.catalog.ledger.facts.reports;
        let headlines = Vec::from_iter(
            self.catalog
                .owners(query)
                .into_iter()
                .filter_map(|it| reports.get(&*it.report)?.headline()),
        );
        let is_change = headlines.iter().any(|it| it.plan.reading == Compared::Change);
        let arm = headlines
            .first()
            .and_then(|it| it.paired())
            .and_then(|it| it.arms.get(end))
            .map(|it| Said::NamedArm(it.as_str().into()));
        let models = query.within(Facet::Model, Reach::Header).map_or(&[][..], |it| &it.said);
        if models.len() < 2 && headlines.iter().any(|it| it.board().is_some()) {
            return Some(Doubt::firm("it does not say whose each end is"));
        }
        let is_of_skill =
            !query.names(Facet::Arm) && (query.has(Word::Lifts) || !query.has(Word::Lift));
        let is_of_arms = match models.len() {
            _ if !is_change => is_of_skill || models.len() < 2,
            count => is_of_skill && count == 1 && query.has(Word::Lifts),
        };
        let (said, is_open) = match models {
            _ if is_of_arms => (Said::Arm([Mode::Baseline, Mode::WithSkill][end]), false),
            [_, _] => (models[end].clone(), false),
            _ => (Said::Side([Side::Old, Side::New][end]), is_of_skill && models.len() == 1),
        };
        query.set(arm.filter(|_| !is_change && models.len() < 2).unwrap_or(said), Reach::Part);
        Doubt::slight_if(is_open, "it may go from one arm to the other")
    }
}
