//! The clues that are not true of a cited fact, and how much each counts.

use super::objection::{Objection, Weight};
use crate::diagnostic::Code;
use crate::fact::{Fact, Facts, List, Measure, Value};
use crate::prose::resolve::{Clue, Fit, Quantity, Scope, Statement, Tie, fit, noun_of_list};
use crate::prose::scan::{Claim, Cursor, Facet, Said};
use crate::receipt::Mode;
use crate::term::Word;

/// Something that the words say, and that the fact is not.
pub struct Conflict {
    pub said: Said,
    pub objection: Objection,
    /// What the words say that it measures, if that is the conflict.
    pub quantity: Option<Quantity>,
    /// Whether the fact is of the whole, and the words only name a part of it.
    pub is_narrower: bool,
}

/// A citation, and what is needed to weigh the clues against it.
pub struct Weigher<'s, 'p, 'a> {
    pub statement: &'s Statement<'p, 'a>,
    pub fact: &'s Fact,
    pub facts: &'s Facts,
    /// The facts that the rest of its sentence cites.
    pub beside: Vec<&'s Fact>,
}

impl Weigher<'_, '_, '_> {
    fn fit(&self, clue: &Clue) -> Fit {
        fit(&clue.said, self.fact, self.facts)
    }

    fn conflict_with(&self, said: Said, words: &str, weight: Weight) -> Conflict {
        let (fact, subject) = (self.fact, self.fact.subject.words());
        let verb = if weight == Weight::Plain { "says" } else { "suggests" };
        let is = match said.facet() {
            facet if facet.is_subject() && !subject.is_empty() => format!("is about {subject}"),
            Facet::Label => {
                format!("counts “{}”", fact.counted_label().map_or("", |label| label.words()))
            }
            _ => format!("is {}", fact.about()),
        };
        let objection =
            Objection::new(weight, format!("the text {verb} “{words}”, but {} {is}", fact.key));
        Conflict { said, objection, quantity: None, is_narrower: false }
    }

    /// The conflict, if the nearest clues of a facet all name something else.
    pub fn conflict(&self, facet: Facet) -> Option<Conflict> {
        let (statement, address) = (self.statement, &self.statement.address);
        // The text of a link to a name is that name, and is checked as such.
        let is_name = matches!(self.fact.value, Value::Text(_)) && facet != Facet::Report;
        if is_name || (facet == Facet::Label && statement.figure.counted.label.is_some()) {
            return None;
        }
        let clues = address.nearest(facet, |clue| {
            clue.tie != Tie::Taken && (facet != Facet::Label || clue.scope == Scope::Header)
        });
        let clue = *clues.iter().find(|clue| clue.tie == Tie::Firm).or(clues.first())?;
        if !clues.iter().all(|clue| self.fit(clue) == Fit::No) {
            return self.narrower(&clues);
        }
        let mut conflict = self.conflict_with(clue.said.clone(), clue.words, self.weight(clue));
        // "Report 8 has [3 improved](fig:7/tally/improved)" is a wrong tally.
        let figure = &statement.figure.tokens;
        let is_said_first = clue.tokens.as_ref().is_some_and(|tokens| tokens.start < figure.end);
        let is_tally = matches!(self.fact.measure, Measure::Verdicts { list: List::Tally, .. });
        let is_in_link = clue.tokens.as_ref().is_some_and(|tokens| figure.contains(&tokens.start));
        if facet == Facet::Report && (is_in_link || (is_tally && is_said_first && clue.is_direct)) {
            conflict.objection.code = Code::FigureMismatch;
        }
        Some(conflict)
    }

    /// "Within alpha, 9 cases regressed" is not the whole report's count.
    fn narrower(&self, clues: &[&Clue]) -> Option<Conflict> {
        let [clue] = clues else { return None };
        let is_part = matches!(clue.said, Said::Skill(_) | Said::Case(Some(_)));
        let is_said_of = clue.tie == Tie::Firm
            && clue.is_direct
            && !clue.is_listed()
            && self.fit(clue) == Fit::Silent;
        let is_past_a_skill = clue.scope == Scope::Clause
            && clue.facet() == Facet::Case
            && clue.tokens.as_ref().is_some_and(|name| {
                self.statement
                    .passage
                    .mentions_in(name.end..name.end + 1)
                    .iter()
                    .any(|it| it.facet() == Facet::Skill)
            });
        let is_second = is_past_a_skill
            || self.statement.tokens.is_after(self.statement.figure.span.start, Word::Owner);
        let conflict = Conflict {
            is_narrower: true,
            ..self.conflict_with(clue.said.clone(), clue.words, self.weight(clue))
        };
        (is_part && is_said_of && !is_second).then_some(conflict)
    }

    /// How much it counts that a clue does not fit.
    fn weight(&self, clue: &Clue) -> Weight {
        let (statement, facet) = (self.statement, clue.facet());
        let fitting: Vec<&Clue> =
            statement.address.all(facet).filter(|other| self.fit(other) == Fit::Yes).collect();
        let is_attached = clue.tie == Tie::Firm
            && (matches!(clue.scope, Scope::Phrase | Scope::Header) || self.is_dealt(clue));
        let is_in_own_clause =
            clue.tokens.as_ref().is_some_and(|it| statement.clause.tokens.contains(&it.start));
        // "Unlike alpha, which adds 0.1, bravo…".
        let is_of_aside = fitting
            .iter()
            .any(|other| other.tie == Tie::Aside && other.is_direct && other.rank <= clue.rank + 1);
        // A price is for 1,000 calls too, so the words are wrong only if they call it something else.
        let is_price =
            self.fact.measure == Measure::Price
                && clue.is(Word::PerThousand)
                && statement.address.clues.iter().any(|it| {
                    it.is(Word::PerLiftStep) || it.words.to_lowercase().starts_with("price")
                });
        if is_price
            || is_of_aside
            || self.is_start(clue)
            || self.is_anothers(clue, is_in_own_clause)
            || (!is_attached && self.could_be_unnamed(clue, &fitting))
        {
            return Weight::Slight;
        }
        let is_named_too =
            fitting.iter().any(|other| other.tie == Tie::Firm || other.tie == Tie::Loose);
        let is_named_here = fitting.iter().any(|other| {
            other.scope.is_in_sentence() && matches!(other.tie, Tie::Firm | Tie::Loose)
        });
        // "Does alpha match [0.2]?" and "alpha would need [0.2]" do not say that it is alpha's.
        let is_question = statement.tokens.is(statement.sentence.tokens.end - 1, &["?"]);
        let is_supposed = is_question || statement.clause.words.has(Word::Supposing);
        let opens_with_it = statement.tokens.is(statement.sentence.tokens.start, &["it", "its"]);
        match (clue.tie, clue.scope) {
            (Tie::Firm, Scope::Paragraph)
                if matches!(facet, Facet::Skill | Facet::Model | Facet::Run)
                    && fitting.is_empty()
                    && (opens_with_it
                        || statement.passage.unknown_in(
                            statement.sentence.tokens.start..statement.figure.span.start,
                        ) == 0) =>
            {
                Weight::Suggested
            }
            (Tie::Firm, Scope::Clause)
                if is_supposed && matches!(facet, Facet::Skill | Facet::Model) =>
            {
                Weight::Suggested
            }
            (_, Scope::Paragraph | Scope::Neighbour) => Weight::Slight,
            (Tie::Firm, Scope::Heading) if facet.is_subject() && !is_named_too => Weight::Suggested,
            (_, Scope::Heading) => Weight::Slight,
            _ if matches!(facet, Facet::Stage | Facet::Text)
                && !is_attached
                && !is_in_own_clause =>
            {
                Weight::Slight
            }
            (Tie::Firm, _) if matches!(clue.said, Said::Side(_)) && clue.scope != Scope::Header => {
                Weight::Suggested
            }
            (Tie::Firm, _) if is_attached || is_in_own_clause || !is_named_here => Weight::Plain,
            (Tie::Firm, _) => Weight::Suggested,
            _ if is_named_too
                || facet == Facet::Version
                || (!is_in_own_clause && (facet == Facet::Arm || !facet.is_subject())) =>
            {
                Weight::Slight
            }
            _ => Weight::Suggested,
        }
    }

    /// Whether a clue is there for another citation of the sentence.
    fn is_anothers(&self, clue: &Clue, is_in_own_clause: bool) -> bool {
        let (statement, setting, address) =
            (self.statement, self.statement.setting, &self.statement.address);
        let is_its = |other: &&&Fact| {
            other.key != self.fact.key && fit(&clue.said, other, self.facts) == Fit::Yes
        };
        let Some(other) = self.beside.iter().find(is_its).filter(|_| !self.is_dealt(clue)) else {
            return false;
        };
        if setting.pair.is_some() || (setting.series.1 > 1 && clue.facet() != Facet::Report) {
            // In "from 0.5 to 0.6 on Heron 3" and "beat alpha (0.6 vs 0.5)" the name is the pair's,
            // but not in "from 0.5 on Heron 2 to…".
            let start = statement.figure.span.start;
            let is_last = match setting.pair {
                Some((_, other)) => statement.passage.figures[other].span.start < start,
                None => setting.series.0 + 1 == setting.series.1,
            };
            let is_alone = address.all(clue.facet()).all(|other| other.tie != Tie::Taken);
            let is_shared = match &clue.tokens {
                Some(name) if name.start > start => is_last && is_alone,
                _ => statement.tokens.follows(start, "("),
            };
            return clue.scope != Scope::Phrase || is_shared;
        }
        // "On Heron 3, alpha adds 0.1 and bravo 0.2" says the same of both.
        let tells_them_apart = |own: &Clue| {
            let is_in_clause =
                own.tokens.as_ref().is_some_and(|it| statement.clause.tokens.contains(&it.start));
            is_in_clause
                && own.tie == Tie::Firm
                && self.fit(own) == Fit::Yes
                && fit(&own.said, other, self.facts) == Fit::No
        };
        let is_listed_tally = setting.series.1 > 1 && self.fact.counted_label().is_some();
        let is_parallel = is_listed_tally || address.clues.iter().any(tells_them_apart);
        !is_in_own_clause
            && clue.scope != Scope::Phrase
            && !(clue.tie == Tie::Firm && clue.facet().is_subject() && is_parallel)
    }

    /// Whether a clue is this figure's own out of a list that goes "respectively".
    fn is_dealt(&self, clue: &Clue) -> bool {
        clue.is_listed() && !self.statement.address.is_one_of_several(clue)
    }

    /// Whether the words make a clue where the figure starts from: "raises the baseline to 0.9".
    fn is_start(&self, clue: &Clue) -> bool {
        let (tokens, wording) = (self.statement.tokens, &self.statement.passage.wording);
        let Some(name) = clue.tokens.as_ref().filter(|_| clue.said == Said::Arm(Mode::Baseline))
        else {
            return false;
        };
        let mut before = Cursor::new(tokens, name.start);
        before.back(&[Word::Determiner]);
        let verb = before.at.wrapping_sub(1);
        let is_object = tokens.word(verb).is_some()
            && (!wording.is_known(verb) || wording.words(verb).has_any(&Word::CHANGES));
        is_object && tokens.follows(self.statement.figure.span.start, "to")
    }

    /// Whether the figure may be about something that the sentence does not name: "its successor".
    fn could_be_unnamed(&self, clue: &Clue, fitting: &[&Clue]) -> bool {
        let (statement, wording) = (self.statement, &self.statement.passage.wording);
        let (clause, figure) = (&statement.clause.tokens, statement.figure.span.start);
        let since = match &clue.tokens {
            Some(tokens) if clue.scope.is_in_sentence() => tokens.end.min(clause.start),
            _ => statement.sentence.tokens.start,
        };
        let around = since.max(figure.saturating_sub(40))..clause.end.min(figure + 40);
        let points_away = around.clone().any(|at| statement.passage.points_away_at(at));
        let has_pronoun = (around.start..figure).any(|at| wording.means(at, Word::Pronoun));
        clue.facet().is_subject()
            && (points_away || (has_pronoun && fitting.iter().any(|other| other.tie != Tie::Aside)))
    }

    /// "9 skills" for a count of cases.
    pub fn noun(&self) -> Option<Conflict> {
        let (statement, &Value::Count { n, .. }) = (self.statement, &self.fact.value) else {
            return None;
        };
        let listed = || noun_of_list(statement).filter(|_| self.fact.counted_label().is_some());
        let said = Said::Word(statement.noun().or_else(listed)?);
        let words = match statement.figure.counted.noun {
            Some((at, _)) if statement.tokens.is_plural(at) || n == 1 => {
                statement.tokens.text_of(at)
            }
            Some(_) => return None,
            None => statement.address.all(Facet::Noun).find(|clue| clue.said == said)?.words,
        };
        // In a header, a singular is what the column is for: "Case", "With skill".
        let is_counted = words.ends_with('s') || statement.figure.counted.noun.is_some();
        (is_counted && fit(&said, self.fact, self.facts) == Fit::No)
            .then(|| self.conflict_with(said, words, Weight::Plain))
    }

    /// "A lift of 0.87" for a score.
    pub fn quantity(&self, claim: &Claim) -> Option<Conflict> {
        let (statement, passage) = (self.statement, self.statement.passage);
        let (own, said) = (Quantity::of(self.fact.measure)?.0, statement.quantity(claim)?);
        if self.fact.part.is_some()
            || claim.spread
            || claim.bound.is_some()
            || matches!(own, Quantity::Other(_))
        {
            return None;
        }
        let (head, figure) = (statement.head(false), &statement.figure.span);
        let is_next_to = |clue: &&Clue| match &clue.tokens {
            Some(tokens) => {
                passage.unknown_in(tokens.end..figure.start) == 0
                    && statement.passage.clause_at(tokens.start).tokens == statement.clause.tokens
            }
            None => matches!(clue.scope, Scope::Header | Scope::Lead),
        };
        let speaks_of_lift =
            statement.address.clues.iter().any(|clue| clue.is(Word::Lift) || clue.is(Word::Lifts));
        let has_by = statement.tokens.follows(figure.start, "by");
        let words = match (said, own) {
            (Quantity::Lift, Quantity::Score | Quantity::Change) => {
                head.filter(is_next_to)
                    .filter(|it| it.is(Word::Lift) && (!has_by || own == Quantity::Score))?
                    .words
            }
            (Quantity::LiftChange, Quantity::Score | Quantity::Change) => {
                head.filter(is_next_to)?.words
            }
            (Quantity::Change, Quantity::Score) => {
                statement.direction().filter(|it| has_by || it.at.is_none())?.written
            }
            (Quantity::Score, Quantity::Lift | Quantity::Change)
                if !speaks_of_lift && !statement.tokens.has(figure.end, Word::Contrast) =>
            {
                let is_level = |clue: &&Clue| {
                    clue.scope == Scope::Header
                        || (clue.scope == Scope::Phrase
                            && clue.tokens.as_ref().is_some_and(|it| it.start < figure.start))
                };
                let arm = statement
                    .address
                    .all(Facet::Arm)
                    .filter(|clue| clue.tie == Tie::Firm)
                    .find(is_level);
                head.filter(is_next_to)
                    .filter(|it| it.words.to_lowercase().starts_with("scor"))
                    .or(arm)?
                    .words
            }
            _ => return None,
        };
        Some(Conflict {
            quantity: Some(said),
            ..self.conflict_with(Said::Word(Word::Score), words, Weight::Plain)
        })
    }
}
