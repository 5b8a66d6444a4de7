//! Whether the names around a citation are those of the fact that it cites.
//!
//! If a sentence names a skill, a model or the like, the fact's must be the one that is attached to
//! the figure, or else among those named. If it names none, the nearest mention around it counts.

use std::fmt::Display;

use super::counted::Counted;
use super::pass::{Pass, Work};
use crate::diagnostic::Code;
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Facts, Key, Measure};
use crate::prose::resolve::{
    Clue, Family, Fit, Query, Reach, comparison_of, part_of, report_of, side_of,
};
use crate::prose::scan::class::*;
use crate::prose::scan::{Claim, Facet, Said, Side, Spot};
use crate::reading::Label;
use crate::receipt::Mode;
use crate::term::Word;
use crate::text::segment;

/// Something that a figure's words say, and that is not true of its fact.
pub struct Objection {
    pub code: Code,
    pub message: String,
    pub help: Option<String>,
}

impl Objection {
    pub fn new(said: &str, fact: &Fact, verb: &str, truth: impl Display) -> Self {
        let message = format!("the text says “{said}”, but {} {verb} {truth}", fact.key);
        Self { code: Code::SubjectMismatch, message, help: None }
    }

    fn doubtful(self) -> Self {
        Self {
            code: Code::DoubtfulSubject,
            message: self.message.replacen("says", "suggests", 1),
            ..self
        }
    }

    /// Adds the fact that the words select, if that is another.
    pub fn or_meant(self, meant: Option<Fact>, cited: &Fact) -> Self {
        let meant = meant.filter(|it| it.key != cited.key);
        let help = meant.map(|it| format!("the words select {}, which is {}", it.key, it.value));
        Self { help, ..self }
    }
}

/// A figure with the words around it, and a fact that it cites or could cite.
#[derive(Clone, Copy)]
pub struct Citing<'c, 'a> {
    pub work: &'c Work<'c, 'a>,
    pub own: Spot<'c, 'a>,
    pub query: &'c Query<'a>,
    pub counted: &'c Counted<'c, 'a>,
    pub fact: &'c Fact,
    pub claim: Option<&'c Claim>,
}

/// Each of these asks about one of the names around the figure.
impl<'c, 'a> Citing<'c, 'a> {
    /// Where the name stands, if that is in the sentence.
    fn name(&self, clue: &Clue) -> Option<Spot<'c, 'a>> {
        self.own.sentence().find(|it| it.said.as_ref() == clue.said.first())
    }

    /// Whether it is the subject of a verb whose object the figure is: "Report 7 could not repeat the…".
    fn is_apart(&self, clue: &Clue) -> bool {
        let is_verb = |it: Spot| {
            matches!(it.letter, UNKNOWN | NEGATION)
                || it.has_any(&[Word::Contrast, Word::Beats, Word::LosesTo])
        };
        let (own, Some(name)) = (self.own, self.name(clue)) else { return false };
        let is_definite = own.sentence().before().any(|it| it.is_near(own, 4) && it.is(&["the"]));
        let mut between =
            (name.at.min(own.at) + 1..name.at.max(own.at)).map(|at| own.passage.at(at));
        is_definite && !clue.is_tied && clue.facet != Facet::Skill && between.any(is_verb)
    }

    /// Whether it belongs to another figure of the sentence: "on Heron 3, [0.76] became [0.87]".
    fn is_anothers(&self, clue: &Clue, facts: &Facts) -> bool {
        let Self { own, fact, .. } = *self;
        let cited = |it: Spot| self.work.cited[it.at].as_ref();
        let is_sibling = |it: &Fact| {
            (it.measure, &it.subject.skill) == (fact.measure, &fact.subject.skill)
                && clue.fits(it, facts)
        };
        let is_attached = clue.reach == Reach::Part
            && own.list.1 <= 1
            && self.name(clue).is_some_and(|it| it.at > own.at);
        let is_alone = own.sentence().filter(|it| it.names(clue.facet)).count() <= 1;
        is_alone && !is_attached && own.sentence().filter_map(cited).any(is_sibling)
    }

    /// Whether the words give the figure to something that has no name here: "up from", "its predecessor".
    fn is_left(&self, clue: &Clue) -> bool {
        let own = self.own;
        let points_away = own.sentence().any(|it| it.has(Word::Elsewhere) && it.said.is_none());
        let is_far = match clue.reach {
            Reach::Part | Reach::Clause => clue.facet == Facet::Model && !clue.is_tied,
            reach => reach != Reach::Header,
        };
        let is_end = clue.reach > Reach::Part
            || clue.said[0] == Said::Side(Side::New)
            || self.name(clue).is_some_and(|it| it.at < own.at);
        (points_away && is_far)
            || (self.work.scene.around(own).has(Word::Elsewhere)
                && clue.reach >= Reach::Header
                && clue.facet != Facet::Skill)
            || (own.follows(&["from"]) && is_end && matches!(clue.facet, Facet::Model | Facet::Arm))
    }

    /// Whether it makes the figure a narrower fact: "within alpha", "on that case".
    fn narrows(&self, clue: &Clue, facts: &Facts) -> bool {
        let Self { own, fact, .. } = *self;
        let rows = comparison_of(fact, facts).map_or(&[][..], |it| &it.rows);
        let is_count = fact.counted_label().is_some()
            && rows.windows(2).any(|it| it[0].id.name != it[1].id.name);
        let has_it = own.prev().has(Word::Linking) && own.prev().prev().names(clue.facet);
        let is_said = clue.reach == Reach::Header
            || (clue.facet, clue.reach) == (Facet::Group, Reach::Heading)
            || has_it
            || (clue.is_tied && !clue.is_loose && clue.reach < Reach::Header);
        is_said
            && !Expr::is_one(&fact.key)
            && (clue.facet == Facet::Case
                || (clue.facet == Facet::Group && fact.measure == Measure::Mean)
                || (is_count && clue.facet == Facet::Skill))
    }

    /// A word that would make a named figure its twin, if it stood in its name.
    fn twin(&self, facts: &Facts) -> Option<Spot<'c, 'a>> {
        let Self { own, fact, .. } = *self;
        let ((_, name), twins) =
            (fact.key.split_once("/figure/")?, &report_of(fact, facts)?.figures);
        let is_said = |part| own.sentence().any(|it| it.text().to_lowercase().contains(part));
        let swaps = |word: &str| {
            let is_twin = |new: String| twins.iter().any(|it| it.name == new);
            name.split('-').any(|part| is_twin(name.replace(part, word)) && !is_said(part))
        };
        let mut words = own.sentence().filter(|it| matches!(it.letter, UNKNOWN | NAME));
        words.find(|it| it.text().to_lowercase().split([' ', '-']).any(swaps))
    }

    /// A word that is no name, and yet gives a lone figure to another fact: "the earlier text",
    /// "Without the plugin, …", "[6] cases did better".
    fn hint(&self, facts: &Facts) -> Option<Spot<'c, 'a>> {
        let Self { own, fact, .. } = *self;
        let is_other = |it: &Spot| match it.letter {
            _ if it.said.is_some() => false,
            COMPARATIVE if it.is_of_merit() && !it.clause().holds(&[NEGATION, THAN]) => {
                let other = if it.has(Word::Better) { Label::Regressed } else { Label::Improved };
                fact.counted_label() == Some(other) && !own.sentence().holds(&[VERDICT])
            }
            _ if it.at > own.at => false,
            _ if it.is(&["without"]) && it.at == own.sentence.start => {
                fact.subject.arm == Some(Mode::WithSkill)
            }
            _ => {
                it.is(&["earlier", "old", "previous", "original"])
                    && it.prev().has(Word::Definite)
                    && side_of(fact, facts) == Some(Side::New)
            }
        };
        let is_sole = own.sentence().filter(|it| it.is_number()).count() == 1;
        is_sole.then(|| own.sentence().find(is_other))?
    }

    fn conflicts(&self, clue: &Clue, facts: &Facts) -> bool {
        let Self { own, fact, .. } = *self;
        let is_own = |it: &Said| it.facet() == clue.facet && it.fits(fact, facts);
        let is_wrong = match (clue.fit(fact, facts), clue.facet) {
            (Fit::Yes, _) => false,
            (Fit::Silent, _) => self.narrows(clue, facts),
            (_, Facet::Model) => fact.measure != Measure::Judge,
            (_, Facet::Report) => !self.is_apart(clue),
            (_, Facet::Skill | Facet::Run) => true,
            (_, Facet::Case) if clue.said != [Said::Case(None)] => true,
            _ => clue.reach < Reach::Earlier,
        };
        let is_placed = clue.reach == Reach::Part
            || clue.said.len() > 1
            || self.name(clue).is_some_and(|it| it.list.1 > 1);
        let is_named = || !is_placed && own.sentence().any(|it| it.said.iter().any(is_own));
        let is_excused = || is_named() || self.is_anothers(clue, facts) || self.is_left(clue);
        is_wrong && clue.reach != Reach::Page && !is_excused()
    }
}

impl<'a> Pass<'a> {
    /// The weightiest thing that the words around a figure say against a fact.
    pub(super) fn objection(&mut self, citing: &Citing<'_, 'a>) -> Option<Objection> {
        let (count, subject) = (self.other_count(citing), self.other_subject(citing));
        let measure = self.other_measure(citing).or_else(|| self.other_way(citing));
        let facts = &self.ledger.facts;
        let hint = citing.twin(facts).or_else(|| citing.hint(facts)).map(|word| {
            Objection::new(word.text(), citing.fact, "is about", citing.fact.subject.words())
                .doubtful()
        });
        let all = [count, subject, measure, hint].into_iter().flatten();
        all.min_by_key(|it| it.code == Code::DoubtfulSubject)
    }

    /// What some words say of whose a figure is, if the cited fact is not theirs.
    pub(super) fn other_subject(&mut self, citing: &Citing<'_, 'a>) -> Option<Objection> {
        let Citing { own, query, fact, .. } = *citing;
        let is_subject = |it: &&Clue| {
            it.facet.is_subject() && (it.facet != Facet::Version || self.differs_in(it, fact))
        };
        let names = query.clues.iter().filter(is_subject);
        let conflicts = names.filter(|it| citing.conflicts(it, &self.ledger.facts));
        let clue = conflicts.min_by_key(|it| (it.reach, it.is_loose))?;
        let mut objection = Objection::new(clue.words, fact, "is about", fact.subject.words());
        let is_tally = fact.counted_label().is_some() && own.part().holds(&[VERDICT]);
        if clue.reach > Reach::Header || clue.is_loose || citing.is_apart(clue) {
            objection = objection.doubtful();
        } else if clue.facet == Facet::Report && is_tally {
            objection.code = Code::FigureMismatch;
        }
        Some(objection.or_meant(self.selected(citing, Family::Only(fact.measure)), fact))
    }

    /// Whether a fact has another value in the version that a clue names.
    fn differs_in(&self, clue: &Clue, fact: &Fact) -> bool {
        let key = match &clue.said[..] {
            [Said::Version(Some(version))] => Key::parse(&fact.key).in_version(version),
            [_] => Key::parse(&fact.key).current(),
            _ => return false,
        };
        self.ledger.get(&key).is_ok_and(|it| it.fact.value != fact.value)
    }

    /// The fact that some words select, where they leave the rest as it is cited.
    pub(super) fn selected(&mut self, citing: &Citing<'_, 'a>, family: Family) -> Option<Fact> {
        let (facts, fact, of) = (&self.ledger.facts, citing.fact, &citing.fact.subject);
        let mut query = citing.query.keeping(|it| {
            it.reach <= Reach::Header || (it.reach < Reach::Page && it.rules_out(fact, facts))
        });
        let own = [
            of.report.clone().map(Said::Report),
            part_of(fact, Facet::Skill).map(|it| Said::Skill([it.into()].into())),
            part_of(fact, Facet::Model).map(|it| Said::Model([it.into()].into())),
            of.case.clone().map(|it| Said::Case(Some(it))),
            of.run.map(Said::Run),
            of.arm.map(Said::Arm),
        ];
        for said in own.into_iter().flatten() {
            if !query.names(said.facet()) {
                query.set(said, Reach::Earlier);
            }
        }
        let details = || Facet::DETAILS.iter().filter_map(|it| query.get(*it));
        let fits = |it: &Fact| details().all(|clue| !clue.rules_out(it, facts));
        Some(self.catalog.select(&query, &[], family, fits).ok()?[0].clone())
    }

    /// For a test, a sentence that names only other skills or models, or the other end of a rank.
    pub(super) fn other_names(&self, own: Spot, fact: &Fact) -> Option<Objection> {
        let is_in =
            |name: &str| fact.key.split(['/', ',', '(', ')']).any(|part| part == segment(name));
        let is_named = |it: Spot| match &it.said {
            Some(Said::Skill(names) | Said::Model(names)) => names.iter().any(|it| is_in(it)),
            _ => false,
        };
        let read = self.ledger.read_by(&fact.key);
        let other = [Facet::Skill, Facet::Model].into_iter().find_map(|facet| {
            let named =
                || own.sentence().filter(|it| it.names(facet) && !it.back().has(Word::Judging));
            let other = named().next().filter(|_| !named().any(is_named))?;
            let name = read.iter().find_map(|it| part_of(it, facet).filter(|it| is_in(it)))?;
            Some(Objection::new(other.text(), fact, "is about", name))
        });
        let way = match fact.key.parse() {
            Ok(Expr::Call(Function::Top, _)) => 1.0,
            Ok(Expr::Call(Function::Bottom, _)) => -1.0,
            _ => return other,
        };
        let is_plain = |it: &Spot| it.is_of_merit() || it.has_any(&[Word::Cost, Word::Latency]);
        let is_turned = own.clause().holds(&[DIRECTION, VERDICT, NEGATION]);
        let is_other_way = |it: &Spot| read.first().and_then(|fact| it.way_for(fact)) == Some(-way);
        let mut cited = own.clause().filter(|it| it.letter == SUPERLATIVE && it.link.is_some());
        let word = cited.find(is_plain).filter(|it| !is_turned && is_other_way(it));
        other.or(word.map(|it| Objection::new(it.text(), fact, "is", "of the other end")))
    }
}
