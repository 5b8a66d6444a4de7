//! All that a text says about one figure, nearest first.

use super::clue::{Clue, Tie};
use crate::prose::scan::Facet;

pub struct Address<'a> {
    pub clues: Vec<Clue<'a>>,
    /// The first token of the list that the figure is in: of "3 improved" for "3 improved, 2 mixed".
    pub list_start: usize,
    /// Whether the figure is what something else is set against: "up from 0.7".
    pub is_set_against: bool,
    /// A figure's place among those that a list of names is dealt out to, and their number.
    pub(super) turn: Option<(usize, usize)>,
}

impl<'a> Address<'a> {
    pub fn all(&self, facet: Facet) -> impl Iterator<Item = &Clue<'a>> {
        self.clues.iter().filter(move |clue| clue.facet() == facet)
    }

    /// The nearest clues of a facet among those that are `wanted`. Of a list that goes
    /// "respectively", only this figure's own.
    pub fn nearest(&self, facet: Facet, wanted: impl Fn(&Clue) -> bool) -> Vec<&Clue<'a>> {
        let mut clues: Vec<_> =
            self.all(facet).filter(|clue| clue.tie != Tie::Aside && wanted(clue)).collect();
        let rank = clues.first().map(|first| first.rank);
        clues.retain(|clue| Some(clue.rank) == rank);
        if let Some((place, figures)) = self.turn {
            clues.retain(|clue| clue.list.1 != figures || clue.list.0 == place);
        }
        clues
    }

    /// Whether a clue is one of several names that the figure could each be about.
    pub fn is_one_of_several(&self, clue: &Clue) -> bool {
        clue.is_listed() && self.turn.is_none_or(|(_, figures)| figures != clue.list.1)
    }
}
