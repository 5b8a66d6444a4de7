//! What a report has as a whole: how many cases or draws, and which judge.

use super::count::query_of_count;
use super::predicate::Says;
use super::{Reader, Reading, equal, key};
use crate::fact::{Fact, Measure, Name, Value};
use crate::prose::resolve::{Doubt, Family, Quantity, all_alike, prefer};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Clue, Facet, Kind, Query, Reach, Said, Share, Spot, is_same_name};
use crate::reading::Label;
use crate::text::segment;

/// The one fact that some words select, or why there is none.
type Selected<'p> = Result<&'p Fact, Doubt>;

impl<'p> Reader<'p, '_> {
    /// The one fact of a measure that the report of a claim has.
    pub(super) fn of_report(&self, own: Spot, measure: Measure) -> Selected<'p> {
        let query = own.query().keeping(|it| matches!(it.facet, Facet::Report | Facet::Version));
        Ok(self.catalog.measured(&query, measure)?[0])
    }

    /// "Judged by Heron 3", "dated July 28", and a name beside a report that does not have it.
    pub(super) fn of_whole(&mut self, own: Spot<'p>) {
        let judge = back(Word::Judging)
            | (back(["by", "is", "was"]) & like(|it| it.clause().before().has(Word::Judging)));
        let is = |fact: &Fact, is_own: bool, written: &str| {
            vec![equal(key(fact), [if is_own { fact.value.to_string() } else { written.into() }])]
        };
        let reading = match (&own.said, own.token().kind()) {
            (Some(Said::Model(names)), _) if own.is(judge) => {
                let meaning = self.of_report(own, Measure::Judge).map(|judge| {
                    let name = judge.value.to_string();
                    let is_own = |it: &Name| is_same_name(it, &name) || is_same_name(&name, it);
                    is(judge, names.iter().any(is_own), &names[0])
                });
                Reading::test(own, meaning)
            }
            (_, Some(Kind::Date(date)))
                if own.is(amid(Facet::Report) & amid(["dated", "published", "released"])) =>
            {
                let meaning = self.of_report(own, Measure::Date).map(|fact| {
                    let fits = |right| date.corrections(own.passage.tokens.text, right).is_empty();
                    let is_own = matches!(fact.value, Value::Date(it) if fits(it));
                    is(fact, is_own, &segment(own.text()))
                });
                Reading::test(own, meaning).unsure_if(true, "it may be some other day")
            }
            (Some(Said::Skill(_) | Said::Model(_)), _) if self.is_absent(own) => {
                Reading::test(own, Err(Doubt::firm("its report has no scores of that")))
            }
            _ => return,
        };
        self.push(reading);
    }

    /// Whether a name stands beside one report, which has no scores of it.
    fn is_absent(&self, own: Spot) -> bool {
        if own.is_aside || !own.sentence().has(Facet::Report) || own.sentence().has(NEGATION) {
            return false;
        }
        let is_beside =
            |it: &Clue| it.facet == Facet::Report && it.reach < Reach::Header && it.said.len() == 1;
        let query = Query::of([own], Reach::Part).above(&own.query().keeping(is_beside));
        let scores = || self.catalog.select(&query, Family::Values(Quantity::Score), |_| true);
        query.names(Facet::Report) && scores().is_err_and(|it| !it.is_firm)
    }

    /// A count with no predicate beside it: a total, or a cell under a verdict.
    pub(super) fn total(&mut self, own: Spot<'p>, word: Option<Spot>) {
        let (said, has_unknown) = (own.query(), own.clause().has(UNKNOWN));
        let noun = word.and_then(|it| it.noun()).or(said.noun());
        let query = query_of_count(own, said, noun);
        // "5/6" on its own is how many passed.
        let is_pooled = || self.catalog.measured(&query, Measure::Pooled).is_ok();
        let labels = match said.said(Facet::Label) {
            _ if has_unknown => None,
            [Said::Label(labels)] => Some(&labels[..]),
            _ => (own.is(NUMBER) && own.total().is_some() && is_pooled())
                .then_some(&[Label::Passed][..]),
        };
        if let Some(labels) = labels {
            return self.push(Reading::amount(
                own,
                self.count(Says::Verdict(labels).at(own), &query, noun),
            ));
        }
        let (Some(noun), Some(claim)) = (noun, own.claim()) else { return };
        let is_share = own.is(QUANTIFIER & !Share::All) || claim.total().is_some();
        // The 3 of "Heron³" counts nothing.
        let is_mark = word.is_none() && own.prev().is(SUBJECT);
        if is_share || is_mark || !(claim.first.is_figure() || own.prev().is(["only", "just"])) {
            return;
        }
        let is_each = own.clause().has((Word::Every & !own) | ["per", "apiece"]);
        let is_of_skill = query.get(Facet::Skill).is_some_and(|it| it.reach != Reach::Sentence);
        let is_of_suite =
            noun == Word::Samples || (noun == Word::Cases && (is_each || is_of_skill));
        let found = self.whole(&query, noun, is_of_suite);

        // Fewer than the whole may be only some of them, unless the words say that it is all.
        let is_more = matches!(found, Ok(&Fact { value: Value::Count { n, .. }, .. }) if own.magnitude() > Some(n.into()));
        let is_last = !own.clause().after().has(!(SILENT | NAME | word));
        let is_named = matches!(noun, Word::Skills | Word::Models | Word::Rows | Word::Cases);
        let is_picked = is_named && !(noun == Word::Cases && own.prev().is(Word::Definite));
        let is_all = own.is(QUANTIFIER | behind(Word::Covers))
            || (!is_picked && said.is_within(Facet::Report, Reach::Clause));
        let is_known = !has_unknown || (is_all && own.prev().is("the"));
        let is_whole = word.is_none() || (is_last && is_all) || (is_more && is_known);
        // "Five skills took a beating" is not true for there being five.
        let is_bare = !own.clause().before().has(!(SILENT | NAME) | Word::Definite | Word::Owner);
        let is_subject = is_named
            && !is_all
            && (is_bare || word.has(next(["that", "which"])))
            && (!is_last || own.clause().after().has(Word::Change | Word::Beats));
        let reading = Reading::amount(own, found.map(|fact| vec![key(fact)]))
            .unread_if(is_each && !is_of_suite, "it may be a count for each of them")
            .unread_if(is_subject, "what it says of them is not understood")
            .unsure_if(!is_whole || noun == Word::Runs, "it may count only some of them");
        self.push(reading);
    }

    /// How many of some things a report has, or each of its suites has.
    fn whole(&self, query: &Query, noun: Word, is_of_suite: bool) -> Selected<'p> {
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
            self.catalog.measured(&query.over([Facet::Case]), Measure::MeasuredDraws)?
        } else {
            self.catalog.select(&query, Family::Totals, counts)?
        };
        prefer(&mut found, |it| {
            it.measure != Measure::Rows && (it.measure != Measure::Cases || noun == Word::Cases)
        });
        let is_one = all_alike(&found, |it| &it.value);
        is_one.then_some(found[0]).ok_or_else(|| Doubt::slight("its words fit several counts"))
    }
}
