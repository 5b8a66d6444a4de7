//! A mention as it bears on one figure.

use std::ops::Range;

use crate::fact::Name;
use crate::prose::scan::{Facet, Mention, Passage, Said, Stance, Unit};
use crate::term::Word;

/// The most mentions that are taken from one header, heading or clause.
pub const MOST_MENTIONS: usize = 24;

/// Where a mention stands, as seen from a figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// It touches the figure: "+0.1 *on Heron 3*".
    Phrase,
    /// In the figure's clause, or in one that only adds names to it: "*In Report 7*, …".
    Clause,
    /// In another clause.
    Sentence,
    /// In the header of the figure's row or column.
    Header,
    /// In the header of the column beside it, which says what a column "Δ" is a change of.
    Neighbour,
    /// In a caption, or in the line that leads into a list or a table.
    Lead,
    /// In an earlier sentence.
    Paragraph,
    Heading,
}

impl Scope {
    pub fn is_in_sentence(self) -> bool {
        matches!(self, Self::Phrase | Self::Clause | Self::Sentence)
    }

    pub fn is_far(self) -> bool {
        matches!(self, Self::Paragraph | Self::Heading)
    }
}

/// How surely a mention is about the figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    Firm,
    Loose,
    /// It belongs to another figure, though it may hold for this one too.
    Taken,
    /// It is what the figure is set against.
    Aside,
}

#[derive(Debug, Clone)]
pub struct Clue<'a> {
    pub said: Said,
    /// As it was written.
    pub words: &'a str,
    pub scope: Scope,
    /// Clues that are equally near have the same rank, and nearer ones a lower.
    pub rank: usize,
    pub tie: Tie,
    /// Its place in a list of its kind, and that list's length.
    pub list: (usize, usize),
    /// Its tokens, if it is in the figure's own block.
    pub tokens: Option<Range<usize>>,
    /// Whether the figure is said of it with nothing in between: "*alpha* has 2 improved".
    pub is_direct: bool,
}

impl<'a> Clue<'a> {
    pub fn new(said: Said, words: &'a str, scope: Scope, tie: Tie) -> Self {
        Self { said, words, scope, rank: 0, tie, list: (0, 1), tokens: None, is_direct: false }
    }

    /// `tie` is the firmest that the mention's place allows.
    pub fn of(mention: &Mention<'a>, scope: Scope, tie: Tie) -> Self {
        let tie = match (mention.stance, tie) {
            (Stance::Aside, _) => Tie::Aside,
            (Stance::Weak, Tie::Firm) => Tie::Loose,
            _ => tie,
        };
        Self { list: mention.list, ..Self::new(mention.said.clone(), mention.words, scope, tie) }
    }

    /// What some tokens of a header or a lead-in say of the figures below them.
    pub fn all_in(
        passage: &Passage<'a>,
        tokens: Range<usize>,
        scope: Scope,
        tie: Tie,
    ) -> Vec<Self> {
        let mentions = passage.mentions_in(tokens.clone()).iter().take(MOST_MENTIONS);
        let mut clues: Vec<Self> = mentions.map(|mention| Self::of(mention, scope, tie)).collect();
        for at in tokens.filter(|at| passage.wording.starts_at(*at)).take(MOST_MENTIONS) {
            let (end, words) = (passage.wording.end(at), passage.wording.words(at));
            let label = passage
                .tokens
                .label(at)
                .filter(|phrase| phrase.end == end && !passage.tokens.is_after(at, Word::Negation));
            let is_unit = end == at + 1 && !passage.tokens.is_possessive(at.wrapping_sub(1));
            let unit = match passage.tokens.text_of(at) {
                "$" => Some(Unit::Dollars),
                text => Unit::named(text).filter(|unit| is_unit && *unit != Unit::Times),
            };
            let change = Word::CHANGES.into_iter().rfind(|word| words.has(*word));
            let said = [
                label.map(|phrase| Said::Label(phrase.labels.to_vec())),
                unit.map(Said::Unit),
                change.map(Said::Word),
            ];
            let written = passage.words(at..end);
            clues.extend(
                said.into_iter().flatten().map(|said| Self::new(said, written, scope, tie)),
            );
        }
        clues
    }

    pub fn facet(&self) -> Facet {
        self.said.facet()
    }

    pub fn is_listed(&self) -> bool {
        self.list.1 > 1
    }

    pub fn is(&self, word: Word) -> bool {
        self.said == Said::Word(word)
    }
}

/// What stands around a block: its headers, its lead-in, its headings and its page.
#[derive(Debug, Clone, Default)]
pub struct Context<'a> {
    /// Nearest first.
    pub clues: Vec<Clue<'a>>,
    /// The reports that it could be about, where no clue says firmly which.
    pub reports: Vec<Name>,
    /// Whether it stands under words such as "What we expected".
    pub is_supposed: bool,
    /// Whether the words above it point to another report or comparison: "What we published before".
    pub points_away: bool,
    /// Whether a header or its lead-in has words that the checker does not know.
    pub is_unclear: bool,
    /// Whether its lead-in has any such word, though too few to make it unclear.
    pub has_unknown_lead: bool,
    /// Whether its column's header is a verdict's.
    pub is_verdict_column: bool,
    /// Whether it is a cell that only names its row, as the "2" under "Run" does.
    pub is_row_label: bool,
}

impl<'a> Context<'a> {
    /// Adds some clues that are further off than all so far, and as far as one another.
    pub fn add(&mut self, clues: impl IntoIterator<Item = Clue<'a>>) {
        let rank = self.clues.last().map_or(0, |last| last.rank + 1);
        self.clues.extend(clues.into_iter().map(|clue| Clue { rank, ..clue }));
    }

    /// Adds all of a context that stands around this one.
    pub fn surround(&mut self, outer: &Self) {
        for equals in outer.clues.chunk_by(|a, b| a.rank == b.rank) {
            self.add(equals.iter().cloned());
        }
        for id in &outer.reports {
            self.add_report(id);
        }
        self.is_supposed |= outer.is_supposed;
        self.is_unclear |= outer.is_unclear;
        self.points_away |= outer.points_away;
        self.has_unknown_lead |= outer.has_unknown_lead;
    }

    pub fn add_report(&mut self, id: &Name) {
        // Two already leave a figure unchecked, so there is no use in remembering many.
        if self.reports.len() < 4 && !self.reports.contains(id) {
            self.reports.push(id.clone());
        }
    }
}
