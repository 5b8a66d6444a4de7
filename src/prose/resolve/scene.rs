//! What the words around a term say, from its own part out to what stands around its block.

use crate::prose::scan::cue::*;
use crate::prose::scan::{Claim, Facet, Passage, Query, Reach, Said, Side, Spot, Style};
use crate::receipt::Mode;

/// What a term's sentence and those before it leave for the next: their names, and its first report.
pub(super) fn left_by(own: Spot, before: &Query) -> Query {
    let mentioned = OWNING & before.names(Facet::Report);
    let report = own.sentence().first(Facet::Report & !ASIDE & !mentioned);
    let lasting = !ASIDE & (!Facet::Report | like(|it| it.list.0 > 0) | report);
    let query = Query::of(own.sentence().each(lasting), Reach::Earlier);
    let names_skill = query.names(Facet::Skill);
    query.above(&before.keeping(|clue| !(names_skill && clue.facet == Facet::Case)))
}

/// Whether a term in another part of its sentence says something of a claim.
fn lends(own: Spot, other: Spot) -> bool {
    let claiming = like(|it| it.part().has(NUMBER | VERDICT | QUANTIFIER));
    // "…, with the skill", "…, going by lift".
    let bare = !(claiming | amid(UNKNOWN) | RELATIVE);
    let (is_later, is_inner) = (other.at > own.at, other.depth > own.depth);
    let other_end = || own.other_end().filter(|it| it.part == other.part);
    match other.facet() {
        // "Report 2, which followed Report 1, has…", "alpha, which ran beside bravo, improved".
        Some(facet @ (Facet::Report | Facet::Skill))
            if !is_later && other.is(RELATIVE) && other.lead_in().has(facet) =>
        {
            false
        }
        Some(Facet::Report | Facet::Version | Facet::Comparison) => true,
        // "Though its score fell, alpha is mixed."
        Some(Facet::Skill) if is_later && !is_inner && own.is(amid("its")) => true,
        Some(Facet::Arm) if is_later => other.is(bare),
        Some(Facet::Arm) => other.is(!claiming) || other_end().has(after(other)),
        Some(facet) if (is_later || is_inner) && other.is(claiming) => {
            (facet != Facet::Case || other_end().is_some())
                && !is_inner
                && other.is(TIED & !amid(QUANTIFIER))
        }
        Some(_) => true,
        None => !is_later || other.is((MEASURE & TIED & bare) | Word::PerCall | Word::PerThousand),
    }
}

impl Passage<'_> {
    /// Notes what stands around it, and so around each of its sentences.
    pub fn place(&mut self, context: Query) {
        let mut around = vec![(0, context)];
        for first in self.sentences().filter(|it| it.sentence.end < self.terms.len()) {
            around.push((first.sentence.end, left_by(first, &around[around.len() - 1].1)));
        }
        self.setting.around = around;
    }
}

impl<'p> Spot<'p> {
    /// What stands around its sentence.
    pub fn around(self) -> &'p Query {
        static NOTHING: Query = Query { clues: Vec::new(), open: Vec::new() };
        let all = &self.passage.setting.around;
        all[..all.partition_point(|(start, _)| *start <= self.at)]
            .last()
            .map_or(&NOTHING, |it| &it.1)
    }

    pub fn query(self) -> &'p Query {
        self.term().query.get_or_init(|| self.query_without(false).respectively(self.list))
    }

    /// Its query, as if some terms were not there.
    pub fn query_without(self, skipped: impl Cue) -> Query {
        // "Short of alpha's 0.3" is alpha's.
        let own = Not(skipped) & (!ASIDE | (before(self) & OWNING));
        let mut query = Query::of(self.part().each(own), Reach::Part);
        // Of two reports beside a claim, the one that is tied to it counts.
        query.replace(self.part().after().first(Facet::Report & own & !LISTED & TIED), Reach::Part);
        // A clause that starts with "which" is about the name before it, and so is one in brackets.
        let last = self.opening().prev();
        let name = if last.is(SILENT) { last.prev() } else { last };
        if name.is(NAME) && self.is(led_by("(") | (RELATIVE & name.is(!LISTED))) {
            query.fill([name], Reach::Clause);
        }
        // Then each other part: those of its clause, those before it, those after it, nearest first.
        let first = like(|it| it.part.start == it.at);
        let mut parts = Vec::from_iter(self.sentence().each(first & !in_part(self)));
        parts.sort_by_key(|it| (it.clause != self.clause, it.at > self.at, it.distance(self)));
        for first in parts {
            let reach = if first.is(beside(self)) { Reach::Clause } else { Reach::Sentence };
            query
                .fill(first.part().each(Not(skipped) & !ASIDE & like(|it| lends(self, it))), reach);
        }
        for (word, said, reach) in
            self.arm(&query).into_iter().chain(self.side(&query)).chain(self.rival())
        {
            let clue = query.set(said, reach);
            (clue.words, clue.is_loose) = (word.text().into(), reach == Reach::Sentence);
        }
        // In "alpha beat bravo (0.9 vs 0.8)", the second figure is the other's.
        if self.list == (1, 2) && self.depth > 0 && self.is(prev(Word::Against) & !amid(NAME)) {
            query
                .replace(self.sentence().before().rev().first(ASIDE & !Facet::Report), Reach::Part);
        }
        // A case that is further off than the skill is some other skill's.
        let is_lost = query.names(Facet::Skill)
            && !query.names(Facet::Case)
            && !self.around().is_within(Facet::Case, Reach::Header);
        query.fill_from(self.around());
        query.clues.retain(|it| it.facet != Facet::Case || !is_lost);
        query
    }

    /// "Without api-docs" names the baseline, and "with api-docs" the other arm.
    fn arm(self, query: &Query) -> Option<(Self, Said, Reach)> {
        let own = Facet::Skill
            & !query.names(Facet::Arm)
            & (in_part(self) | (before(self) & !amid(NUMBER)));
        let switch = ["switched on", "turned on", "turning on", "switching on"];
        let (word, mode) = self.sentence().rev().each(own).find_map(|it| {
            if it.follows("without") {
                return Some((it.back(), Mode::Baseline));
            }
            let after = if it.next().is(Word::Linking) { it.next().next() } else { it.next() };
            let on = [it.back(), it.prev()].first(Or("with", switch));
            let on = on.or(after.is(switch).then_some(after))?;
            (!self.is_reversed()).then_some((on, Mode::WithSkill))
        })?;
        Some((word, Said::Arm(mode), Reach::Clause))
    }

    /// "After the upgrade" is the new side of a score, but says nothing of a move.
    fn side(self, query: &Query) -> Option<(Self, Said, Reach)> {
        let is_level = self.is(SIZE) && self.other_end().is_none() && query.names(Facet::Measure);
        let is_open = is_level && !query.names(Facet::Model) && !query.names(Facet::Change);
        let word = self.sentence().first(And(is_open, ending("upgrade")))?;
        let sides = [("before", Side::Old), ("after", Side::New)];
        let (_, side) = sides.into_iter().find(|(when, _)| word.clause().has(starting(*when)))?;
        Some((word, Said::Side(side), Reach::Clause))
    }

    fn rival(self) -> Option<(Self, Said, Reach)> {
        let rival = self.sentence().first(ASIDE & Facet::Model & !back(Word::Judging))?;
        let Some(Said::Model(names)) = &rival.said else { return None };
        Some((rival, Said::Rival(names.clone()), Reach::Sentence))
    }

    /// Its numbers, in the unit that its header gives if they have none.
    pub fn in_unit(self, claim: &Claim) -> Claim {
        let mut claim = claim.clone();
        if let [Said::Unit(unit)] = self.around().said(Facet::Unit) {
            claim.assume(*unit);
        }
        claim
    }

    /// Whether it is the count of a tally as tallies are usually written: "3 improved, 2 mixed".
    pub fn is_tally(self) -> bool {
        self.is(NUMBER & COUNT)
            && self.claim().is_some_and(|it| it.first.style == Style::Digits)
            && self.part().after().first(!SILENT).has(VERDICT & !(WAY & next(["to", "by"])))
            && !self.around().is_within(Facet::Skill, Reach::Header)
    }
}
