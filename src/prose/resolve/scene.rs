//! A passage in its place, and what the words around each of its terms say.

use std::cell::OnceCell;

use super::query::{Query, Reach};
use crate::prose::scan::class::*;
use crate::prose::scan::{Claim, Facet, Passage, Said, Side, Spot, Style};
use crate::receipt::Mode;
use crate::term::Word;

pub struct Scene<'p, 'a> {
    pub passage: &'p Passage<'a>,
    /// For each sentence, the place of its first term, and what stands around it.
    around: Vec<(usize, Query<'a>)>,
    /// Each term's, once it is asked for.
    queries: Vec<OnceCell<Query<'a>>>,
    /// The names of the items of the list that it leads into.
    pub members: Vec<Said>,
}

/// What a term's sentence and those before it leave for the next: their names, and its first report.
pub(super) fn after<'a>(own: Spot<'_, 'a>, before: &Query<'a>) -> Query<'a> {
    let is_mentioned = |it: &Spot| it.is_owner() && before.names(Facet::Report);
    let report =
        own.sentence().find(|it| it.names(Facet::Report) && !it.is_aside && !is_mentioned(it));
    let is_listed = |it: &Spot| it.list.0 > 0 || report.is_some_and(|report| report.at == it.at);
    let lasting =
        own.sentence().filter(|it| !it.is_aside && (!it.names(Facet::Report) || is_listed(it)));
    let mut query = Query::of(lasting, Reach::Earlier);
    let names_skill = query.names(Facet::Skill);
    query.under(&before.keeping(|clue| !(names_skill && clue.facet == Facet::Case)));
    query
}

/// Whether a term in another part of its sentence says something of a claim.
fn lends(own: Spot, other: Spot) -> bool {
    let has_claim = || other.part().holds(&[NUMBER, VERDICT, QUANTIFIER]);
    // "…, with the skill", "…, going by lift".
    let is_bare = || !has_claim() && !other.clause().holds(&[UNKNOWN]) && !other.is_relative();
    let (is_later, is_inner) = (other.at > own.at, other.depth > own.depth);
    let is_passed = |facet| !is_later && other.is_relative() && other.lead_in().names(facet);
    match other.facet() {
        // "Report 2, which followed Report 1, has…", "alpha, which ran beside bravo, improved".
        Some(facet @ (Facet::Report | Facet::Skill)) if is_passed(facet) => false,
        Some(Facet::Report | Facet::Version | Facet::Comparison) => true,
        // "Though its score fell, alpha is mixed."
        Some(Facet::Skill) if is_later && !is_inner && own.clause().says(&["its"]) => true,
        Some(Facet::Arm) if is_later => is_bare(),
        Some(Facet::Arm) => {
            !has_claim()
                || own.other_end().is_some_and(|it| it.part == other.part && it.at > other.at)
        }
        Some(facet) if (is_later || is_inner) && has_claim() => {
            let is_end = own.other_end().is_some_and(|it| it.part == other.part);
            (facet != Facet::Case || is_end)
                && other.is_tied()
                && !is_inner
                && !other.clause().holds(&[QUANTIFIER])
        }
        Some(_) => true,
        None if other.letter == MEASURE && other.is_tied() && is_bare() => true,
        None => !is_later || other.has_any(&[Word::PerCall, Word::PerThousand]),
    }
}

impl<'p, 'a> Scene<'p, 'a> {
    pub fn new(passage: &'p Passage<'a>, context: Query<'a>) -> Self {
        let mut around = vec![(0, context)];
        while let [.., (start, before)] = &around[..]
            && let end @ 1.. = passage.at(*start).sentence.end
            && end < passage.terms.len()
        {
            around.push((end, after(passage.at(*start), before)));
        }
        let queries = vec![OnceCell::new(); passage.terms.len()];
        Self { passage, around, queries, members: Vec::new() }
    }

    /// What stands around a term's sentence.
    pub fn around(&self, own: Spot) -> &Query<'a> {
        &self.around[self.around.partition_point(|(start, _)| *start <= own.at) - 1].1
    }

    pub fn query(&self, own: Spot<'_, 'a>) -> Query<'a> {
        self.queries[own.at].get_or_init(|| self.query_without(own, |_| false)).clone()
    }

    /// The query of a term, as if some others were not there.
    pub fn query_without(&self, own: Spot<'_, 'a>, skip: impl Fn(Spot) -> bool) -> Query<'a> {
        // "Short of alpha's 0.3" is alpha's.
        let is_own = |it: &Spot| !skip(*it) && (!it.is_aside || (it.at < own.at && it.is_owner()));
        let mut query = Query::of(own.part().filter(is_own), Reach::Part);
        // Of two reports beside a claim, the one that is tied to it counts.
        let is_tied = |it: &Spot| it.names(Facet::Report) && it.list.1 <= 1 && it.is_tied();
        query.over(own.part().after().filter(is_own).find(is_tied), Reach::Part);
        // A clause that starts with "which" is about the name before it, and so is one in brackets.
        let (opening, before) = (own.opening(), own.opening().prev());
        let name = if before.letter == SILENT { before.prev() } else { before };
        if name.letter == NAME && (opening.is(&["("]) || (own.is_relative() && name.list.1 <= 1)) {
            query.fill([name], Reach::Clause);
        }
        // Then each other part: those of its clause, those before it, those after it, nearest first.
        let firsts = own.sentence().filter(|it| it.part.start == it.at && it.part != own.part);
        let mut parts = Vec::from_iter(firsts);
        parts.sort_by_key(|it| (it.clause != own.clause, it.at > own.at, it.at.abs_diff(own.at)));
        for first in parts {
            let reach = if first.clause == own.clause { Reach::Clause } else { Reach::Sentence };
            let lent = first.part().filter(|it| !skip(*it) && !it.is_aside && lends(own, *it));
            query.fill(lent, reach);
        }
        if let Some((word, arm)) = arm_by_name(own).filter(|_| !query.names(Facet::Arm)) {
            query.set(Said::Arm(arm), Reach::Clause).words = word;
        }
        // "After the upgrade" is the new side of a score, but says nothing of a move.
        let is_level = own.is_size() && own.other_end().is_none() && query.names(Facet::Measure);
        let is_open = is_level && !query.names(Facet::Model) && !query.names(Facet::Change);
        if let Some(word) = own.sentence().find(|it| is_open && it.text().ends_with("upgrade")) {
            let says = |start| word.clause().any(|it| it.text().to_lowercase().starts_with(start));
            let side =
                [("before", Side::Old), ("after", Side::New)].into_iter().find(|it| says(it.0));
            side.into_iter()
                .for_each(|it| query.set(Said::Side(it.1), Reach::Clause).words = word.text());
        }
        let is_rival =
            |it: &Spot| it.is_aside && it.names(Facet::Model) && !it.back().has(Word::Judging);
        let rival = own.sentence().find(is_rival);
        if let Some(Said::Model(names)) = rival.and_then(|it| it.said.clone()) {
            let clue = query.set(Said::Rival(names), Reach::Sentence);
            (clue.words, clue.is_loose) = (rival.map_or("", Spot::text), true);
        }
        // In "alpha beat bravo (0.9 vs 0.8)", the second figure is the other's.
        let is_second = own.list == (1, 2) && own.prev().has(Word::Against) && own.depth > 0;
        if is_second && !own.clause().holds(&[NAME]) {
            let is_other = |it: &Spot| it.is_aside && !it.names(Facet::Report);
            query.over(own.sentence().before().rfind(is_other), Reach::Part);
        }
        // A case that is further off than the skill is some other skill's.
        let is_lost =
            query.names(Facet::Skill) && !self.around(own).is_within(Facet::Case, Reach::Header);
        let has_case = query.names(Facet::Case);
        query.under(self.around(own));
        query.clues.retain(|it| it.facet != Facet::Case || has_case || !is_lost);
        query.respectively(own.list);
        query
    }

    /// A term's numbers, in the unit that its header gives if they have none.
    pub fn in_unit(&self, own: Spot, mut claim: Claim) -> Claim {
        if let [Said::Unit(unit)] = self.around(own).said(Facet::Unit) {
            claim.assume(*unit);
        }
        claim
    }

    /// Whether a term is the count of a tally as tallies are usually written: "3 improved, 2 mixed".
    pub fn is_tally(&self, own: Spot) -> bool {
        let next = own.part().after().find(|it| it.letter != SILENT).unwrap_or(own);
        let is_verdict =
            next.letter == VERDICT && !(next.way().is_some() && next.next().is(&["to", "by"]));
        let is_of_skill = self.around(own).is_within(Facet::Skill, Reach::Header);
        let is_digits = own.claim().is_some_and(|it| it.first.style == Style::Digits);
        own.is_number() && own.is_count() && is_digits && is_verdict && !is_of_skill
    }
}

/// "Without api-docs" names the baseline, and "with api-docs" the other arm.
fn arm_by_name<'a>(own: Spot<'_, 'a>) -> Option<(&'a str, Mode)> {
    let is_own =
        |it: &Spot| it.part == own.part || (it.at < own.at && !it.clause().holds(&[NUMBER]));
    own.sentence().rev().filter(|it| it.names(Facet::Skill) && is_own(it)).find_map(|it| {
        if it.follows(&["without"]) {
            return Some((it.back().text(), Mode::Baseline));
        }
        let after = if it.next().has(Word::Linking) { it.next().next() } else { it.next() };
        let switches = ["switched on", "turned on", "turning on", "switching on"];
        let is_switch = |it: &Spot| switches.contains(&&*it.text().to_lowercase());
        let before =
            [it.back(), it.prev()].into_iter().find(|it| it.is(&["with"]) || is_switch(it));
        let on = before.or(Some(after).filter(is_switch))?;
        (!own.is_reversed()).then(|| (on.text(), Mode::WithSkill))
    })
}
