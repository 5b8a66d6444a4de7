//! One figure with all the words that bear on it.

use super::address::Address;
use super::clue::{Context, Scope, Tie};
use crate::prose::extract::Role;
use crate::prose::scan::{
    Claim, Clause, Facet, Form, Passage, Said, Sentence, Setting, Tokens, Unit, Written,
};
use crate::reading::Label;
use crate::term::Word;

pub struct Statement<'p, 'a> {
    pub passage: &'p Passage<'a>,
    pub tokens: &'p Tokens<'a>,
    pub figure: &'p Written<'a>,
    pub setting: &'p Setting,
    pub clause: &'p Clause,
    pub sentence: &'p Sentence,
    pub context: &'p Context<'a>,
    pub address: Address<'a>,
}

impl<'p, 'a> Statement<'p, 'a> {
    /// The statement of one of a passage's figures.
    pub fn new(passage: &'p Passage<'a>, index: usize, context: &'p Context<'a>) -> Self {
        let (figure, setting) = (&passage.figures[index], &passage.settings[index]);
        let clause = &passage.clauses[setting.clause];
        Self {
            passage,
            tokens: &passage.tokens,
            figure,
            setting,
            clause,
            sentence: &passage.sentences[clause.sentence],
            context,
            address: Address::of(passage, index, context),
        }
    }

    pub fn is_in_cell(&self) -> bool {
        matches!(self.passage.block.role, Role::Cell(_))
    }

    /// Whether words that the checker does not understand could make it another comparison's figure.
    pub fn may_be_quoting(&self) -> bool {
        self.context.points_away
            || (!self.is_in_cell() && self.passage.unknown_in(self.sentence.tokens.clone()) > 0)
    }

    /// Whether the sentence itself, a header or a lead-in names a report.
    pub fn names_its_report(&self) -> bool {
        self.address.all(Facet::Report).any(|clue| !clue.scope.is_far() && clue.tie != Tie::Aside)
    }

    /// The verdict that the figure counts or is: its own, or else its header's.
    pub fn labels(&self) -> Option<&[Label]> {
        if let Some(label) = self.figure.counted.label {
            return Some(label.phrase.labels);
        }
        let counts = matches!(self.figure.form, Form::Member)
            || self
                .figure
                .claim()
                .is_some_and(|claim| claim.first.is_count() || claim.first.unit == Unit::Percent);
        match self.address.nearest(Facet::Label, |clue| clue.tie == Tie::Firm)[..] {
            [only] if counts => match &only.said {
                Said::Label(labels) => Some(labels),
                _ => None,
            },
            _ => None,
        }
    }

    /// The noun that a count is in: its own, or else its header's.
    pub fn noun(&self) -> Option<Word> {
        let in_header = || {
            let clues = self
                .address
                .nearest(Facet::Noun, |clue| clue.scope == Scope::Header && clue.tie == Tie::Firm);
            if let Said::Word(noun) = clues.last()?.said { Some(noun) } else { None }
        };
        self.figure.counted.noun.map(|(_, noun)| noun).or_else(in_header)
    }

    /// A claim with the unit that its header gives to a number that has none: "Latency (s)".
    pub fn with_header_unit(&self, mut claim: Claim) -> Claim {
        let clues = self
            .address
            .nearest(Facet::Unit, |clue| clue.scope == Scope::Header && clue.tie == Tie::Firm);
        if let [only] = clues[..]
            && let Said::Unit(unit) = only.said
            && claim.total().is_none()
        {
            let second = claim.second.as_mut().map(|(_, second)| second);
            for numeral in [&mut claim.first].into_iter().chain(second) {
                if numeral.unit == Unit::None {
                    numeral.unit = unit;
                }
            }
        }
        claim
    }

    /// Whether a percentage is written with a sign that could as well mean a share of the baseline.
    pub fn is_bare_percentage(&self, claim: &Claim) -> bool {
        let last = claim.tokens.end - 1;
        let says_points = (last + 1..last + 4)
            .any(|at| self.tokens.is(at, &["pp", "point", "points", "pts"]))
            || self.tokens.text_of(last).ends_with("pp")
            || self.address.all(Facet::Unit).any(|clue| !clue.words.eq("%"));
        claim.first.unit == Unit::Percent && !says_points
    }
}
