//! The slots that say which fact is meant, and the words that fill them.

use crate::fact::{Fact, Facts};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Said, Spot, Unit};
use crate::term::Word;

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
pub struct Clue<'a> {
    pub facet: Facet,
    /// In the order in which they stand. Never empty.
    pub said: Vec<Said>,
    /// The first, as it was written.
    pub words: &'a str,
    pub reach: Reach,
    /// Whether a word such as "on" or "for" ties it to the claim.
    pub is_tied: bool,
    /// Whether it stands in a clause that may be about something else.
    pub is_loose: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Query<'a> {
    /// At most one of each facet.
    pub clues: Vec<Clue<'a>>,
}

impl<'p, 'a: 'p> Query<'a> {
    pub fn get(&self, facet: Facet) -> Option<&Clue<'a>> {
        self.clues.iter().find(|clue| clue.facet == facet)
    }

    /// The clue of a facet, if it is no further off than `reach`.
    pub fn within(&self, facet: Facet, reach: Reach) -> Option<&Clue<'a>> {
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

    pub fn remove(&mut self, facet: Facet) {
        self.clues.retain(|clue| clue.facet != facet);
    }

    /// Makes `said` all that its slot says.
    pub fn set(&mut self, said: Said, reach: Reach) -> &mut Clue<'a> {
        let (facet, said) = (said.facet(), vec![said]);
        self.remove(facet);
        self.clues.push_mut(Clue { facet, said, words: "", reach, is_tied: false, is_loose: false })
    }

    /// The same, with its empty slots filled from another.
    pub fn above(mut self, outer: &Self) -> Self {
        self.under(outer);
        self
    }

    pub fn with(mut self, said: Said) -> Self {
        self.set(said, Reach::Part);
        self
    }

    pub fn keeping(&self, wanted: impl Fn(&Clue) -> bool) -> Self {
        Self { clues: self.clues.iter().filter(|it| wanted(it)).cloned().collect() }
    }

    /// Whether a name within some reach is not a fact's.
    pub fn rules_out(&self, reach: Reach, fact: &Fact, facts: &Facts) -> bool {
        let mut names = self.clues.iter().filter(|it| it.facet.is_subject() && it.reach <= reach);
        names.any(|it| it.rules_out(fact, facts))
    }

    /// The noun that a header gives.
    pub fn noun(&self) -> Option<Word> {
        let clue = self.get(Facet::Noun).filter(|it| it.reach == Reach::Header)?;
        if let Said::Word(noun) = clue.said[0] { Some(noun) } else { None }
    }

    pub fn of(terms: impl IntoIterator<Item = Spot<'p, 'a>>, reach: Reach) -> Self {
        let mut query = Self::default();
        query.fill(terms, reach);
        query
    }

    /// Fills the slots that are still empty from some terms.
    pub fn fill(&mut self, terms: impl IntoIterator<Item = Spot<'p, 'a>>, reach: Reach) {
        let filled = self.clues.len();
        for term in terms.into_iter().filter(|it| reach == Reach::Header || may_say(*it)) {
            for said in says(term, reach) {
                match self.clues.iter().position(|clue| clue.facet == said.facet()) {
                    Some(place) if place < filled || self.clues[place].said.contains(&said) => {}
                    Some(place) => self.clues[place].said.push(said),
                    None => {
                        let clue = self.set(said, reach);
                        (clue.words, clue.is_tied) = (term.text(), term.is_tied());
                        clue.is_loose = reach == Reach::Sentence
                            && term.clause().holds(&[UNKNOWN, NUMBER, VERDICT]);
                    }
                }
            }
        }
    }

    /// Puts what some terms say in place of what their slots had.
    pub fn over(&mut self, terms: impl IntoIterator<Item = Spot<'p, 'a>>, reach: Reach) {
        let new = Self::of(terms, reach);
        self.clues.retain(|clue| !new.names(clue.facet));
        self.clues.extend(new.clues);
    }

    /// Fills the slots that are still empty from words that are further off. Any report that is
    /// only around could be the one.
    pub fn under(&mut self, outer: &Self) {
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
    pub fn respectively(&mut self, (place, length): (usize, usize)) {
        for clue in self.clues.iter_mut().filter(|clue| length > 1 && clue.said.len() == length) {
            if clue.facet.is_subject() {
                clue.said = vec![clue.said.swap_remove(place)];
            }
        }
    }
}

/// Whether a term outside a header could say anything, as most cannot.
fn may_say(term: Spot) -> bool {
    term.said.is_some() || !term.words.is_empty()
}

/// What a term says. Only a header says a verdict, a unit or a doubt for a figure that it is not
/// beside, and an earlier sentence leaves only names.
fn says(term: Spot, reach: Reach) -> impl Iterator<Item = Said> {
    let is_header = reach == Reach::Header;
    let is_said = move |word: &&Word| match Facet::of_word(**word) {
        _ if reach == Reach::Earlier => false,
        Some(Facet::Doubt) if **word == Word::Elsewhere && reach == Reach::Heading => {
            term.tokens.len() > 1
        }
        Some(Facet::Doubt) if reach < Reach::Header || term.said.is_some() => false,
        Some(Facet::Doubt) => {
            !term.has_any(&[Word::Old, Word::New]) && !term.is(&["last", "final", "next"])
        }
        Some(Facet::Noun) => term.letter == NOUN && !term.prev().is_measured(),
        facet => facet.is_some(),
    };
    let lasts = |said: &Said| {
        reach != Reach::Earlier || !matches!(said.facet(), Facet::Arm | Facet::Version)
    };
    let label = (is_header && term.letter == VERDICT).then(|| Said::Label(term.labels.clone()));
    let is_unit = is_header && (term.depth > 0 || term.is(&["%"]) || term.prev().is(&["in", ","]));
    let unit = is_unit
        .then(|| if term.is(&["$"]) { Some(Unit::Dollars) } else { Unit::named(term.text()) });
    let (name, words) = (term.said.clone().filter(lasts), term.term().words.iter().filter(is_said));
    name.into_iter()
        .chain(words.map(|it| Said::Word(*it)))
        .chain(label)
        .chain(unit.flatten().map(Said::Unit))
}
