//! Whether the names around a citation are those of the fact that it cites.
//!
//! If a sentence names a skill, a model or the like, the fact's must be the one that is attached to
//! the figure, or else among those named. If it names none, the nearest mention around it counts.

use std::fmt::Display;

use super::binding::Binding;
use crate::diagnostic::Code;
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Key, Measure};
use crate::prose::resolve::{Family, Fit, all_alike, comparison_of, part_of, report_of, side_of};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Clue, Facet, Reach, Said, Side, Spot};
use crate::reading::Label;
use crate::receipt::Mode;
use crate::text::segment;

/// Something that a figure's words say, and that is not true of its fact.
pub struct Objection {
    pub code: Code,
    pub message: String,
    /// The other fact that the words select.
    pub meant: Option<Fact>,
}

impl Objection {
    fn doubtful(self) -> Self {
        let message = self.message.replacen("says", "suggests", 1);
        Self { code: Code::DoubtfulSubject, message, ..self }
    }
}

impl<'c> Binding<'c, '_> {
    /// The weightiest thing that the words say against the fact.
    pub fn objection(&self) -> Option<Objection> {
        if self.is_aside {
            return None;
        } else if self.fact.measure == Measure::Test {
            return self.other_names().or_else(|| self.other_subject());
        }
        let measure = self.other_measure().or_else(|| self.other_way());
        let hint =
            self.twin().or_else(|| self.hint()).map(|it| self.misnamed(it.text()).doubtful());
        let all = [self.other_count(), self.other_subject(), measure, hint];
        all.into_iter().flatten().min_by_key(|it| it.code == Code::DoubtfulSubject)
    }

    pub fn object(&self, said: &str, verb: &str, truth: impl Display) -> Objection {
        let message = format!("the text says “{said}”, but {} {verb} {truth}", self.fact.key);
        Objection { code: Code::SubjectMismatch, message, meant: None }
    }

    fn misnamed(&self, said: &str) -> Objection {
        self.object(said, "is about", self.fact.subject.words())
    }

    /// What the words say of whose a figure is, if the fact is not theirs.
    fn other_subject(&self) -> Option<Objection> {
        let names = self.own.query().subjects(Reach::Heading).filter(|it| self.conflicts(it));
        let clue = names.min_by_key(|it| (it.reach, it.is_loose))?;
        let meant = self.selected(Family::Only(self.fact.measure));
        let objection = Objection { meant, ..self.misnamed(&clue.words) };
        let is_tally = self.fact.counted_label().is_some() && self.own.part().has(VERDICT);
        Some(if clue.reach > Reach::Header || clue.is_loose || self.is_apart(clue) {
            objection.doubtful()
        } else if clue.facet == Facet::Report && is_tally {
            Objection { code: Code::FigureMismatch, ..objection }
        } else {
            objection
        })
    }

    fn conflicts(&self, clue: &Clue) -> bool {
        let is_wrong = match (clue.fit(&self.fact, self.facts), clue.facet) {
            (Fit::Yes, _) => false,
            (Fit::Silent, _) => self.narrows(clue),
            (_, Facet::Version) => clue.reach < Reach::Earlier && self.differs_in(clue),
            (_, Facet::Model) => self.fact.measure != Measure::Judge,
            (_, Facet::Report) => !self.is_apart(clue),
            (_, Facet::Skill | Facet::Run) => true,
            (_, Facet::Case) if clue.said != [Said::Case(None)] => true,
            _ => clue.reach < Reach::Earlier,
        };
        let is_placed =
            || clue.reach == Reach::Part || clue.said.len() > 1 || self.name(clue).has(LISTED);
        let its =
            clue.facet & like(|it| it.said.iter().any(|said| said.fits(&self.fact, self.facts)));
        is_wrong
            && (is_placed() || !self.own.sentence().has(its))
            && !self.is_anothers(clue)
            && !self.is_left(clue)
    }

    /// Where a name stands, if that is in the sentence.
    fn name(&self, clue: &Clue) -> Option<Spot<'c>> {
        self.own.sentence().find(|it| it.said.as_ref() == clue.said.first())
    }

    /// Whether it is the subject of a verb whose object the figure is: "Report 7 could not repeat the…".
    fn is_apart(&self, clue: &Clue) -> bool {
        let (own, verb) = (self.own, UNKNOWN | NEGATION | Word::Contrast | Word::WINS);
        let between = |name| (after(name) & before(own)) | (after(own) & before(name));
        !clue.is_tied
            && clue.facet != Facet::Skill
            && own.sentence().before().has(near(own, 4) & "the")
            && self.name(clue).is_some_and(|name| own.sentence().has(between(name) & verb))
    }

    /// Whether it belongs to another figure of the sentence: "on Heron 3, [0.76] became [0.87]".
    fn is_anothers(&self, clue: &Clue) -> bool {
        let Self { own, ref fact, .. } = *self;
        let is_sibling = |it: &Fact| {
            (it.measure, &it.subject.skill) == (fact.measure, &fact.subject.skill)
                && clue.fits(it, self.facts)
        };
        let is_attached =
            clue.reach == Reach::Part && own.is(!LISTED) && self.name(clue).has(after(own));
        own.sentence().each(clue.facet).count() <= 1
            && !is_attached
            && own.sentence().filter_map(Spot::cited).any(is_sibling)
    }

    /// Whether the words give the figure to something that has no name here: "up from", "its predecessor".
    fn is_left(&self, clue: &Clue) -> bool {
        let (own, &Clue { facet, reach, .. }) = (self.own, clue);
        let is_far = match reach {
            Reach::Part | Reach::Clause => facet == Facet::Model && !clue.is_tied,
            reach => reach != Reach::Header,
        };
        let is_end = reach > Reach::Part
            || clue.said[0] == Said::Side(Side::New)
            || self.name(clue).has(before(own));
        (is_far && own.sentence().has(Word::Elsewhere & !NAME))
            || (own.around().has(Word::Elsewhere)
                && reach >= Reach::Header
                && facet != Facet::Skill)
            || (own.follows("from") && is_end && matches!(facet, Facet::Model | Facet::Arm))
    }

    /// Whether it makes the figure a narrower fact: "within alpha", "on that case".
    fn narrows(&self, clue: &Clue) -> bool {
        let rows = comparison_of(&self.fact, self.facts).map_or(&[][..], |it| &it.rows);
        let has_narrower = || match clue.facet {
            Facet::Group => self.fact.measure == Measure::Mean,
            Facet::Skill => {
                self.fact.counted_label().is_some() && !all_alike(rows, |it| &it.id.name)
            }
            facet => facet == Facet::Case,
        };
        let is_said = clue.reach == Reach::Header
            || (clue.facet, clue.reach) == (Facet::Group, Reach::Heading)
            || self.own.is(prev(Word::Linking & prev(clue.facet)))
            || (clue.is_tied && !clue.is_loose && clue.reach < Reach::Header);
        is_said && has_narrower() && !Expr::is_formula(&self.fact.key)
    }

    /// Whether the fact has another value in the version that a clue names.
    fn differs_in(&self, clue: &Clue) -> bool {
        let key = match &clue.said[..] {
            [Said::Version(Some(version))] => Key::parse(&self.fact.key).in_version(version),
            [_] => Key::parse(&self.fact.key).current(),
            _ => return false,
        };
        self.catalog.ledger.get(&key).is_ok_and(|it| it.fact.value != self.fact.value)
    }

    /// A word that would make a named figure its twin, if it stood in its name.
    fn twin(&self) -> Option<Spot<'c>> {
        let Self { own, ref fact, facts, .. } = *self;
        let ((_, name), twins) =
            (fact.key.split_once("/figure/")?, &report_of(fact, facts)?.figures);
        let is_said = |part| own.sentence().any(|it| it.text().to_lowercase().contains(part));
        let swaps = |word: &str| {
            let is_twin = |new: String| twins.iter().any(|it| it.name == new);
            name.split('-').any(|part| is_twin(name.replace(part, word)) && !is_said(part))
        };
        own.sentence()
            .each(UNKNOWN | NAME)
            .find(|it| it.text().to_lowercase().split([' ', '-']).any(swaps))
    }

    /// A word that is no name, and yet gives a lone figure to another fact: "the earlier text",
    /// "Without the plugin, …", "[6] cases did better".
    fn hint(&self) -> Option<Spot<'c>> {
        let Self { own, ref fact, facts, .. } = *self;
        let counts = |label| fact.counted_label() == Some(label) && !own.sentence().has(VERDICT);
        let opposite =
            (Word::Better & counts(Label::Regressed)) | (!Word::Better & counts(Label::Improved));
        let other_way = COMPARATIVE & MERIT & opposite & !amid(NEGATION | THAN);
        let other_arm = OPENING & "without" & (fact.subject.arm == Some(Mode::WithSkill));
        let old = prev(Word::Definite) & ["earlier", "old", "previous", "original"];
        let other_side = before(own) & old & (side_of(fact, facts) == Some(Side::New));
        let is_sole = own.sentence().each(NUMBER).count() == 1;
        own.sentence().first(!NAME & is_sole & (other_way | other_arm | other_side))
    }

    /// The fact that the words select, where they leave the rest as it is cited.
    pub fn selected(&self, family: Family) -> Option<Fact> {
        let (facts, fact, of) = (self.facts, &self.fact, &self.fact.subject);
        let mut query = self.own.query().keeping(|it| {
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
        Some(self.catalog.select(&query, family, fits).ok()?[0].clone())
    }

    /// For a test, a sentence that names only other skills or models, or the other end of a rank.
    fn other_names(&self) -> Option<Objection> {
        let (own, key) = (self.own, &self.fact.key);
        let is_in = |name: &str| key.split(['/', ',', '(', ')']).any(|part| part == segment(name));
        let its = like(
            |it| matches!(&it.said, Some(Said::Skill(names) | Said::Model(names)) if names.iter().any(|it| is_in(it))),
        );
        let read = self.catalog.ledger.read_by(key);
        for facet in [Facet::Skill, Facet::Model] {
            let named = facet & !back(Word::Judging);
            if let (Some(other), false) =
                (own.sentence().first(named), own.sentence().has(named & its))
                && let Some(name) =
                    read.iter().find_map(|it| part_of(it, facet).filter(|it| is_in(it)))
            {
                return Some(self.object(other.text(), "is about", name));
            }
        }
        let way = match key.parse() {
            Ok(Expr::Call(Function::Top, _)) => 1.0,
            Ok(Expr::Call(Function::Bottom, _)) => -1.0,
            _ => return None,
        };
        let plain = (MERIT | Word::Cost | Word::Latency) & !amid(DIRECTION | VERDICT | NEGATION);
        let word = own.clause().first(SUPERLATIVE & IN_LINK & plain)?;
        (word.way_for(read.first()?)? == -way)
            .then(|| self.object(word.text(), "is", "of the other end"))
    }
}
