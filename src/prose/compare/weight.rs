//! How much it counts that a clue is not true of a cited fact: an error, a warning or nothing.

use super::objection::Weight;
use crate::fact::{Fact, Facts, Measure};
use crate::prose::resolve::{Clue, Fit, Scope, Statement, Tie, fit};
use crate::prose::scan::{Cursor, Facet, Said};
use crate::receipt::Mode;
use crate::term::Word;

/// A citation, and what is needed to weigh the clues against it.
pub struct Weigher<'s, 'p, 'a> {
    pub statement: &'s Statement<'p, 'a>,
    pub fact: &'s Fact,
    pub facts: &'s Facts,
    /// The facts that the rest of its sentence cites.
    pub beside: Vec<&'s Fact>,
}

impl Weigher<'_, '_, '_> {
    pub fn fit(&self, clue: &Clue) -> Fit {
        fit(&clue.said, self.fact, self.facts)
    }

    pub fn weight(&self, clue: &Clue) -> Weight {
        let all = self.statement.address.all(clue.facet());
        let fitting: Vec<&Clue> = all.filter(|other| self.fit(other) == Fit::Yes).collect();
        if self.is_explained(clue, &fitting) {
            return Weight::Slight;
        }
        // Whether the fact's own skill, model or the like is named too.
        let own: Vec<_> =
            fitting.iter().filter(|it| matches!(it.tie, Tie::Firm | Tie::Loose)).collect();
        match (clue.scope, clue.tie) {
            (Scope::Paragraph, Tie::Firm) if fitting.is_empty() && self.goes_on_with(clue) => {
                Weight::Suggested
            }
            (Scope::Heading, Tie::Firm) if own.is_empty() && clue.facet().is_subject() => {
                Weight::Suggested
            }
            (Scope::Paragraph | Scope::Heading | Scope::Neighbour, _) => Weight::Slight,
            (_, Tie::Firm) => self.of_firm(clue, own.iter().any(|it| it.scope.is_in_sentence())),
            _ if own.is_empty() && self.is_telling(clue) => Weight::Suggested,
            _ => Weight::Slight,
        }
    }

    fn of_firm(&self, clue: &Clue, sentence_names_own: bool) -> Weight {
        let (statement, facet) = (self.statement, clue.facet());
        // "Does alpha match [0.2]?" and "alpha would need [0.2]" do not say that it is alpha's.
        let is_question = statement.tokens.is(statement.sentence.tokens.end - 1, &["?"]);
        let is_supposed = is_question || statement.clause.words.has(Word::Supposing);
        if is_supposed
            && clue.scope == Scope::Clause
            && matches!(facet, Facet::Skill | Facet::Model)
        {
            return Weight::Suggested;
        }
        // Today's "older model" may have been a report's new one.
        if matches!(clue.said, Said::Side(_)) && clue.scope != Scope::Header {
            return Weight::Suggested;
        }
        if self.is_attached(clue) || self.is_in_own_clause(clue) {
            Weight::Plain
        } else if matches!(facet, Facet::Stage | Facet::Text) {
            Weight::Slight
        } else if sentence_names_own {
            Weight::Suggested
        } else {
            Weight::Plain
        }
    }

    /// Whether a loosely tied clue is worth a warning. Arms and versions are mentioned in passing too often.
    fn is_telling(&self, clue: &Clue) -> bool {
        match clue.facet() {
            Facet::Version => false,
            facet if facet == Facet::Arm || !facet.is_subject() => self.is_in_own_clause(clue),
            _ => true,
        }
    }

    /// Whether the sentence has no subject of its own, and so goes on with that of the one before.
    fn goes_on_with(&self, clue: &Clue) -> bool {
        let (statement, start) = (self.statement, self.statement.sentence.tokens.start);
        let is_bare = statement.passage.unknown_in(start..statement.figure.span.start) == 0;
        matches!(clue.facet(), Facet::Skill | Facet::Model | Facet::Run)
            && (is_bare || statement.tokens.is(start, &["it", "its"]))
    }

    fn is_attached(&self, clue: &Clue) -> bool {
        clue.tie == Tie::Firm
            && (matches!(clue.scope, Scope::Phrase | Scope::Header) || self.is_dealt(clue))
    }

    fn is_in_own_clause(&self, clue: &Clue) -> bool {
        clue.tokens.as_ref().is_some_and(|it| self.statement.clause.tokens.contains(&it.start))
    }

    /// Whether there is a reading on which a clue and the citation are both right.
    fn is_explained(&self, clue: &Clue, fitting: &[&Clue]) -> bool {
        // "Unlike alpha, which adds 0.1, bravo…".
        let is_of_aside = |other: &&Clue| {
            other.tie == Tie::Aside && other.is_direct && other.rank <= clue.rank + 1
        };
        fitting.iter().any(is_of_aside)
            || self.is_of_a_price(clue)
            || self.is_start(clue)
            || self.is_anothers(clue)
            || (!self.is_attached(clue) && self.could_be_unnamed(clue, fitting))
    }

    /// A price is for 1,000 calls too, so "per 1,000 calls" is wrong only if nothing calls it a price.
    fn is_of_a_price(&self, clue: &Clue) -> bool {
        let says_price =
            |it: &Clue| it.is(Word::PerLiftStep) || it.words.to_lowercase().starts_with("price");
        self.fact.measure == Measure::Price
            && clue.is(Word::PerThousand)
            && self.statement.address.clues.iter().any(says_price)
    }

    /// Whether a clue is there for another citation of the sentence.
    fn is_anothers(&self, clue: &Clue) -> bool {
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
            self.is_in_own_clause(own)
                && own.tie == Tie::Firm
                && self.fit(own) == Fit::Yes
                && fit(&own.said, other, self.facts) == Fit::No
        };
        let is_listed_tally = setting.series.1 > 1 && self.fact.counted_label().is_some();
        let is_parallel = is_listed_tally || address.clues.iter().any(tells_them_apart);
        !self.is_in_own_clause(clue)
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
}
