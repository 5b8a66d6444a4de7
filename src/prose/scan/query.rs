//! The slots that say which fact is meant, and the words that fill them.

use super::cue::*;
use super::{Facet, Said, Spot, Unit};
use crate::fact::Name;

/// How far from a claim the words of a clue are, nearest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Part,
    Clause,
    Sentence,
    /// A row's or a column's header, a caption, or the line that leads into a list.
    Header,
    Earlier,
    Heading,
    /// The report whose page it is, or the only one around.
    Page,
}

/// All that the nearest words to fill a slot say.
#[derive(Debug, Clone)]
pub struct Clue {
    pub facet: Facet,
    /// In the order in which they stand. Never empty.
    pub said: Vec<Said>,
    /// The first, as it was written.
    pub words: Name,
    pub reach: Reach,
    /// Whether a word such as "on" or "for" ties it to the claim.
    pub is_tied: bool,
    /// Whether it stands in a clause that may be about something else.
    pub is_loose: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Query {
    /// At most one of each facet.
    pub clues: Vec<Clue>,
    /// The facets that its facts range over, whatever its clues say of those.
    pub open: Vec<Facet>,
}

impl Query {
    pub fn get(&self, facet: Facet) -> Option<&Clue> {
        self.clues.iter().find(|clue| clue.facet == facet)
    }

    /// The clue of a facet, if it is no further off than `reach`.
    pub fn within(&self, facet: Facet, reach: Reach) -> Option<&Clue> {
        self.get(facet).filter(|clue| clue.reach <= reach)
    }

    pub fn names(&self, facet: Facet) -> bool {
        self.get(facet).is_some()
    }

    pub fn reach(&self, facet: Facet) -> Option<Reach> {
        self.get(facet).map(|clue| clue.reach)
    }

    pub fn is_within(&self, facet: Facet, reach: Reach) -> bool {
        self.within(facet, reach).is_some()
    }

    pub fn said(&self, facet: Facet) -> &[Said] {
        self.get(facet).map_or(&[], |clue| &clue.said)
    }

    pub fn has(&self, word: Word) -> bool {
        Facet::of_word(word).is_some_and(|facet| self.said(facet).contains(&Said::Word(word)))
    }

    /// Makes `said` all that its slot says.
    pub fn set(&mut self, said: Said, reach: Reach) -> &mut Clue {
        let (facet, said, (words, is_tied, is_loose)) =
            (said.facet(), vec![said], Default::default());
        self.clues.retain(|clue| clue.facet != facet);
        self.clues.push_mut(Clue { facet, said, words, reach, is_tied, is_loose })
    }

    /// The same, with its empty slots filled from another.
    pub fn above(mut self, outer: &Self) -> Self {
        self.fill_from(outer);
        self
    }

    pub fn with(self, said: Said) -> Self {
        self.with_all(vec![said], Reach::Part)
    }

    /// The same, with some names of one facet in its slot, if there are any.
    pub fn with_all(mut self, all: Vec<Said>, reach: Reach) -> Self {
        if let Some(first) = all.first().cloned() {
            self.set(first, reach).said = all;
        }
        self
    }

    pub fn over(&self, facets: impl IntoIterator<Item = Facet>) -> Self {
        Self { clues: self.clues.clone(), open: Vec::from_iter(facets) }
    }

    pub fn without(&self, facet: Facet) -> Self {
        self.keeping(|clue| clue.facet != facet)
    }

    pub fn keeping(&self, wanted: impl Fn(&Clue) -> bool) -> Self {
        let clues = self.clues.iter().filter(|it| wanted(it)).cloned().collect();
        Self { clues, open: self.open.clone() }
    }

    /// The clues that say whose figure it is, within some reach.
    pub fn subjects(&self, reach: Reach) -> impl Iterator<Item = &Clue> {
        self.clues.iter().filter(move |it| it.facet.is_subject() && it.reach <= reach)
    }

    /// The noun that a header gives.
    pub fn noun(&self) -> Option<Word> {
        let clue = self.get(Facet::Noun).filter(|it| it.reach == Reach::Header)?;
        if let Said::Word(noun) = clue.said[0] { Some(noun) } else { None }
    }

    pub fn of<'p>(terms: impl IntoIterator<Item = Spot<'p>>, reach: Reach) -> Self {
        let mut query = Self::default();
        query.fill(terms, reach);
        query
    }

    /// Fills the slots that are still empty from some terms.
    pub fn fill<'p>(&mut self, terms: impl IntoIterator<Item = Spot<'p>>, reach: Reach) {
        let filled = self.clues.len();
        let telling = like(|it| !it.words.is_empty()) | NAME | (reach == Reach::Header);
        for term in terms.each(telling) {
            for said in says(term, reach) {
                match self.clues.iter().position(|clue| clue.facet == said.facet()) {
                    Some(place) if place < filled || self.clues[place].said.contains(&said) => {}
                    Some(place) => self.clues[place].said.push(said),
                    None => {
                        let clue = self.set(said, reach);
                        (clue.words, clue.is_tied) = (term.text().into(), term.is(TIED));
                        clue.is_loose = reach == Reach::Sentence
                            && term.clause().has(UNKNOWN | NUMBER | VERDICT);
                    }
                }
            }
        }
    }

    /// Puts what some terms say in place of what their slots had.
    pub fn replace<'p>(&mut self, terms: impl IntoIterator<Item = Spot<'p>>, reach: Reach) {
        let new = Self::of(terms, reach);
        self.clues.retain(|clue| !new.names(clue.facet));
        self.clues.extend(new.clues);
    }

    /// Fills the slots that are still empty from words that are further off. Any report that is
    /// only around could be the one.
    pub fn fill_from(&mut self, outer: &Self) {
        for clue in &outer.clues {
            match self.clues.iter_mut().find(|own| own.facet == clue.facet) {
                None => self.clues.push(clue.clone()),
                Some(own) if own.facet == Facet::Report && own.reach > Reach::Header => {
                    let room = 4usize.saturating_sub(own.said.len());
                    let new = clue.said.iter().filter(|said| !own.said.contains(said));
                    own.said.extend(Vec::from_iter(new.take(room).cloned()));
                }
                Some(_) => {}
            }
        }
    }

    /// Of each list as long as that of the figures, keeps the member in the figure's place.
    pub fn respectively(mut self, (place, length): (usize, usize)) -> Self {
        let names = self.clues.iter_mut().filter(|clue| length > 1 && clue.facet.is_subject());
        for clue in names.filter(|clue| clue.said.len() == length) {
            clue.said = vec![clue.said.swap_remove(place)];
        }
        self
    }
}

/// What a term says. Only a header says a verdict, a unit or a doubt for a figure that it is not
/// beside, and an earlier sentence leaves only names.
fn says(term: Spot, reach: Reach) -> impl Iterator<Item = Said> {
    let side = NAME | Word::Old | Word::New | ["last", "final", "next"];
    let is_said = move |word: &&Word| match Facet::of_word(**word) {
        _ if reach == Reach::Earlier => false,
        _ if (**word, reach) == (Word::Elsewhere, Reach::Heading) => term.tokens.len() > 1,
        Some(Facet::Doubt) => reach >= Reach::Header && !term.is(side),
        Some(Facet::Noun) => term.is(NOUN & !prev(SUBJECT)),
        facet => facet.is_some(),
    };
    let is_lost = reach == Reach::Earlier && term.is(Facet::Arm | Facet::Version);
    let unit = || if term.is("$") { Some(Unit::Dollars) } else { Unit::named(term.text()) };
    let own = match &term.said {
        Some(said) if !is_lost => Some(said.clone()),
        _ if reach != Reach::Header => None,
        _ if term.is(VERDICT) => Some(Said::Label(term.labels.clone())),
        _ if term.depth > 0 || term.is(prev(["in", ","]) | "%") => unit().map(Said::Unit),
        _ => None,
    };
    own.into_iter().chain(term.term().words.iter().filter(is_said).map(|it| Said::Word(*it)))
}
