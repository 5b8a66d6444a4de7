//! What a report has as a whole: how many cases or draws, and which judge.

use super::predicate::Says;
use super::{Reader, Reading, key};
use crate::fact::expression::Expr;
use crate::fact::{Fact, Measure, Name, Value};
use crate::prose::resolve::{Clue, Doubt, Family, Quantity, Query, Reach, all_alike, prefer};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Kind, Said, Share, Spot, is_same_name};
use crate::reading::Label;
use crate::term::Word;
use crate::text::segment;

/// The one fact that some words select, or why there is none.
type Selected<'a> = Result<&'a Fact, Doubt>;

impl<'r, 'a> Reader<'r, 'a> {
    /// The one fact of a measure that the report of a claim has.
    pub(super) fn of_report(&mut self, own: Spot<'r, 'a>, measure: Measure) -> Selected<'a> {
        let query =
            self.scene.query(own).keeping(|it| matches!(it.facet, Facet::Report | Facet::Version));
        Ok(self.catalog.measured(&query, &[], measure)?[0])
    }

    /// "Judged by Heron 3", "dated July 28", and a name beside a report that does not have it.
    pub(super) fn of_whole(&mut self, own: Spot<'r, 'a>) {
        let is_agent =
            || own.follows(&["by", "is", "was"]) && own.clause().before().has(Word::Judging);
        let is = |fact: &Fact, other: Option<&str>| {
            let value = other.map_or_else(|| fact.value.to_string(), str::to_owned);
            vec![Expr::Is(Box::new(key(fact)), vec![value])]
        };
        match (&own.said, own.passage.tokens.kind(own.tokens.start)) {
            (Some(Said::Model(names)), _) if own.back().has(Word::Judging) || is_agent() => {
                let meaning = self.of_report(own, Measure::Judge).map(|judge| {
                    let name = judge.value.to_string();
                    let is_own = |it: &Name| is_same_name(it, &name) || is_same_name(&name, it);
                    is(judge, (!names.iter().any(is_own)).then_some(&names[0]))
                });
                self.push(Reading::test(own, meaning));
            }
            (_, Some(Kind::Date(date)))
                if own.clause().names(Facet::Report)
                    && own.clause().says(&["dated", "published", "released"]) =>
            {
                let meaning = self.of_report(own, Measure::Date).map(|fact| {
                    let fits = |right| date.corrections(own.passage.tokens.text, right).is_empty();
                    let is_own = matches!(fact.value, Value::Date(right) if fits(right));
                    is(fact, (!is_own).then_some(&segment(own.text())))
                });
                self.push(Reading::test(own, meaning).unsure_if(true, "it may be some other day"));
            }
            (Some(Said::Skill(_) | Said::Model(_)), _) if self.is_absent(own) => {
                self.push(Reading::test(own, Err(Doubt::firm("its report has no scores of that"))));
            }
            _ => {}
        }
    }

    /// Whether a name stands beside one report, which has no scores of it.
    fn is_absent(&mut self, own: Spot<'r, 'a>) -> bool {
        if own.is_aside || !own.sentence().names(Facet::Report) || own.sentence().holds(&[NEGATION])
        {
            return false;
        }
        let is_beside =
            |it: &Clue| it.facet == Facet::Report && it.reach < Reach::Header && it.said.len() == 1;
        let query = Query::of([own], Reach::Part).above(&self.scene.query(own).keeping(is_beside));
        let scores = self.catalog.select(&query, &[], Family::Values(Quantity::Score), |_| true);
        query.names(Facet::Report) && scores.is_err_and(|it| !it.is_firm)
    }

    /// A count with no predicate beside it: a total, or a cell under a verdict.
    pub(super) fn total(&mut self, own: Spot<'r, 'a>, said: Query<'a>, word: Option<Spot>) {
        let noun = word.and_then(|it| it.noun()).or(said.noun());
        let query = self.of_count(own, &said, noun);
        // "5/6" on its own is how many passed.
        let mut is_pooled = || self.catalog.measured(&query, &[], Measure::Pooled).is_ok();
        let labels = match said.said(Facet::Label) {
            [Said::Label(labels)] => Some(&labels[..]),
            _ => (own.is_number() && own.total().is_some() && is_pooled())
                .then_some(&[Label::Passed][..]),
        };
        if let Some(labels) = labels.filter(|_| !own.clause().holds(&[UNKNOWN])) {
            let counts = self.count(Says::Verdict(labels).at(own), &query, noun, None);
            return self.push(Reading::amount(own, counts));
        }
        // The 3 of "Heron³" counts nothing.
        if word.is_none() && own.prev().is_measured() {
            return;
        }
        let (Some(noun), Some(claim)) = (noun, own.claim()) else { return };
        let is_share = own.share().is_some_and(|it| it != Share::All) || claim.total().is_some();
        if is_share || !(claim.first.is_figure() || own.prev().is(&["only", "just"])) {
            return;
        }
        let is_every = |it: Spot| it.has(Word::Every) && it.at != own.at;
        let is_each = own.clause().any(is_every) || own.clause().says(&["per", "apiece"]);
        let is_of_skill = query.get(Facet::Skill).is_some_and(|it| it.reach != Reach::Sentence);
        let is_of_suite =
            noun == Word::Samples || (noun == Word::Cases && (is_each || is_of_skill));
        let found = self.whole(query, noun, is_of_suite);

        // Fewer than the whole may be only some of them, unless the words say that it is all.
        let is_more = matches!(found, Ok(&Fact { value: Value::Count { n, .. }, .. }) if own.magnitude() > Some(n.into()));
        let is_last = own.clause().after().all(|it| {
            matches!(it.letter, SILENT | NAME) || word.is_some_and(|word| word.at == it.at)
        });
        let is_picked = matches!(noun, Word::Skills | Word::Models | Word::Rows)
            || (noun == Word::Cases && !own.prev().has(Word::Definite));
        let is_all = own.passage.tokens.is_after(own.tokens.start, Word::Covers)
            || own.share().is_some()
            || (!is_picked && said.is_within(Facet::Report, Reach::Clause));
        let is_known = !own.clause().holds(&[UNKNOWN]) || (is_all && own.prev().is(&["the"]));
        let is_whole = word.is_none() || (is_last && is_all) || (is_more && is_known);
        // "Five skills took a beating" is not true for there being five.
        let is_bare = |it: Spot| {
            matches!(it.letter, SILENT | NAME) && !it.has_any(&[Word::Definite, Word::Owner])
        };
        let is_restricted = word.is_some_and(|it| it.next().is(&["that", "which"]));
        let is_subject = !is_all
            && (own.clause().before().all(is_bare) || is_restricted)
            && (!is_last || own.clause().after().has_any(&[Word::Change, Word::Beats]))
            && matches!(noun, Word::Skills | Word::Models | Word::Rows | Word::Cases);
        let reading = Reading::amount(own, found.map(|fact| vec![key(fact)]))
            .unread_if(is_each && !is_of_suite, "it may be a count for each of them")
            .unread_if(is_subject, "what it says of them is not understood")
            .unsure_if(!is_whole || noun == Word::Runs, "it may count only some of them");
        self.push(reading);
    }

    /// How many of some things a report has, or each of its suites has.
    fn whole(&mut self, query: Query<'a>, noun: Word, is_of_suite: bool) -> Selected<'a> {
        let query = query.keeping(|it| match it.facet {
            Facet::Model => it.reach <= Reach::Header && noun != Word::Models,
            Facet::Skill => !is_of_suite && !matches!(noun, Word::Models | Word::Cases),
            _ => true,
        });
        let counts = |fact: &Fact| {
            let is_each = matches!(fact.measure, Measure::SuiteCases | Measure::JudgeSamples);
            is_each == is_of_suite && Said::Word(noun).fits(fact, self.facts)
        };
        // Only a case keeps the draws of each arm.
        let mut found = if noun == Word::Draws && query.names(Facet::Arm) {
            self.catalog.measured(&query, &[Facet::Case], Measure::MeasuredDraws)?
        } else {
            self.catalog.select(&query, &[], Family::Totals, counts)?
        };
        prefer(&mut found, |it| {
            it.measure != Measure::Rows && (it.measure != Measure::Cases || noun == Word::Cases)
        });
        let is_one = all_alike(&found, |it| &it.value);
        is_one.then_some(found[0]).ok_or_else(|| Doubt::slight("its words fit several counts"))
    }
}
