//! What a report has as a whole: how many cases or draws, and which judge.

use super::predicate::Predicate;
use super::{Reader, Reading, key};
use crate::fact::expression::Expr;
use crate::fact::{Fact, Measure, Value};
use crate::prose::resolve::Quantity;
use crate::prose::resolve::{Doubt, Family, Fit, Query, Reach, fit, prefer};
use crate::prose::scan::Kind;
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Said, Share, Spot, is_same_name};
use crate::term::Word;
use crate::text::segment;

impl<'r, 'a> Reader<'r, 'a> {
    /// The one fact of a measure that the report of a claim has.
    pub(super) fn of_report(
        &mut self,
        own: Spot<'r, 'a>,
        measure: Measure,
    ) -> Result<&'a Fact, Doubt> {
        let query =
            self.scene.query(own).keeping(|it| matches!(it.facet, Facet::Report | Facet::Version));
        Ok(self.catalog.select(&query, &[], Family::Only(measure), |_| true)?[0])
    }

    /// "Judged by Heron 3", "dated July 28", and a name beside a report that does not have it.
    pub(super) fn of_whole(&mut self, own: Spot<'r, 'a>) {
        let is_judge = || {
            own.back().has(Word::Judging)
                || (own.follows(&["by", "is", "was"]) && own.clause().before().has(Word::Judging))
        };
        let is = |fact: &Fact, other: Option<&str>| {
            vec![Expr::Is(
                Box::new(key(fact)),
                vec![other.map_or_else(|| fact.value.to_string(), str::to_owned)],
            )]
        };
        match (&own.said, own.passage.tokens.kind(own.tokens.start)) {
            (Some(Said::Model(names)), _) if is_judge() => {
                let meaning = self.of_report(own, Measure::Judge).map(|judge| {
                    let name = judge.value.to_string();
                    let is_own =
                        names.iter().any(|it| is_same_name(it, &name) || is_same_name(&name, it));
                    is(judge, (!is_own).then_some(&names[0]))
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
                self.push(
                    Reading::test(own, meaning)
                        .doubted(Some(Doubt::slight("it may be some other day"))),
                );
            }
            (Some(Said::Skill(_) | Said::Model(_)), _)
                if !own.is_aside && own.sentence().names(Facet::Report) =>
            {
                let query = self.scene.query(own).keeping(|it| {
                    it.facet == Facet::Report && it.reach < Reach::Header && it.said.len() == 1
                });
                let is_known = query.names(Facet::Report) && !own.sentence().holds(&[NEGATION]);
                let query = Query::of([own], Reach::Part).above(&query);
                if is_known
                    && self
                        .catalog
                        .select(&query, &[], Family::Values(Quantity::Score), |_| true)
                        .is_err_and(|it| !it.is_firm)
                {
                    self.push(Reading::test(
                        own,
                        Err(Doubt::firm("its report has no scores of that")),
                    ));
                }
            }
            _ => {}
        }
    }

    /// A count with no predicate beside it: a total, or a cell under a verdict.
    pub(super) fn total(&mut self, own: Spot<'r, 'a>, said: Query<'a>, word: Option<Spot>) {
        let noun = word.and_then(|it| it.noun()).or(said.noun());
        let query = self.of_count(own, said.clone(), noun);
        if let ([Said::Label(labels)], false) =
            (said.said(Facet::Label), own.clause().holds(&[UNKNOWN]))
        {
            let counts = self.count(own, &Predicate::Verdict(labels.clone()), &query, noun, None);
            return self.push(Reading::amount(own, counts));
        }
        // The 3 of "Heron³" counts nothing.
        if word.is_none() && own.prev().is_measured() {
            return;
        }
        let is_figure = |it: &&crate::prose::scan::Claim| {
            it.first.is_figure() || own.prev().is(&["only", "just"])
        };
        let (Some(noun), Some(claim)) =
            (noun, own.claim().filter(is_figure).filter(|it| it.total().is_none()))
        else {
            return;
        };
        let is_each = own
            .clause()
            .any(|it| (it.has(Word::Every) && it.at != own.at) || it.is(&["per", "apiece"]));
        let is_of_suite = noun == Word::Samples
            || (noun == Word::Cases
                && (is_each
                    || query
                        .get(Facet::Skill)
                        .is_some_and(|it| it.reach != Reach::Sentence || it.is_tied)));
        let found = self.whole(query, noun, is_of_suite);

        // Fewer than the whole may be only some of them, unless the words say that it is all.
        let is_more = matches!(found, Ok(&Fact { value: Value::Count { n, .. }, .. }) if claim.first.magnitude.is_ok_and(|it| it > n.into()));
        let is_last = own.clause().after().all(|it| {
            matches!(it.letter, SILENT | NAME) || word.is_some_and(|word| word.at == it.at)
        });
        let is_plain = is_last && !own.clause().before().holds(&[DIRECTION]);
        let is_all = own.back().has(Word::Covers)
            || own.passage.tokens.is_after(own.tokens.start, Word::Covers)
            || (own.share() == Some(Share::All) && !own.text().starts_with("each of"))
            || (!matches!(noun, Word::Skills | Word::Models | Word::Rows)
                && said.is_within(Facet::Report, Reach::Clause));
        let is_known = !own.clause().holds(&[UNKNOWN]) || (is_all && own.prev().is(&["the"]));
        let is_whole = word.is_none() || (is_plain && is_all) || (is_more && is_known);
        // "Five skills took a beating" is not true for there being five.
        let is_bare = |it: Spot| {
            matches!(it.letter, SILENT | NAME) && !it.has_any(&[Word::Definite, Word::Owner])
        };
        let is_subject = !is_all
            && (own.clause().before().all(is_bare)
                || word.is_some_and(|it| it.next().is(&["that", "which"])))
            && (!is_last
                || own.clause().after().any(|it| it.has_any(&[Word::Change, Word::Beats])))
            && matches!(noun, Word::Skills | Word::Models | Word::Rows | Word::Cases);
        let doubt = Doubt::firm_if(is_each && !is_of_suite, "it may be a count for each of them")
            .or(Doubt::firm_if(is_subject, "what it says of them is not understood"))
            .or(Doubt::slight_if(
                !is_whole || noun == Word::Runs,
                "it may count only some of them",
            ));
        self.push(Reading::amount(own, found.map(|fact| vec![key(fact)])).doubted(doubt));
    }

    /// How many of some things a report has, or each of its suites has.
    fn whole(
        &mut self,
        query: Query<'a>,
        noun: Word,
        is_of_suite: bool,
    ) -> Result<&'a Fact, Doubt> {
        let query = query.keeping(|it| match it.facet {
            Facet::Model => it.reach <= Reach::Header,
            facet => {
                facet != Facet::Skill
                    || !(is_of_suite || matches!(noun, Word::Models | Word::Cases))
            }
        });
        let all = &self.catalog.ledger.facts;
        let counts = |fact: &Fact| {
            let is_each = matches!(fact.measure, Measure::SuiteCases | Measure::JudgeSamples);
            is_each == is_of_suite && fit(&Said::Word(noun), fact, all) == Fit::Yes
        };
        // Only a case keeps the draws of each arm.
        let mut found = if noun == Word::Draws && query.names(Facet::Arm) {
            self.catalog.select(
                &query,
                &[Facet::Case],
                Family::Only(Measure::MeasuredDraws),
                |_| true,
            )?
        } else {
            self.catalog.select(&query, &[], Family::Totals, counts)?
        };
        prefer(&mut found, |it| {
            it.measure != Measure::Rows && (it.measure != Measure::Cases || noun == Word::Cases)
        });
        let is_one = found.iter().all(|it| it.value == found[0].value);
        is_one.then_some(found[0]).ok_or_else(|| Doubt::slight("its words fit several counts"))
    }
}
