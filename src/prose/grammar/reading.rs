//! What one claim says, and the doubts about that.

use crate::fact::Fact;
use crate::fact::expression::Expr;
use crate::prose::resolve::Doubt;
use crate::prose::scan::{Spot, Unit};

/// What some words could mean, likeliest first, or why that cannot be told.
pub type Meanings = Result<Vec<Expr>, Doubt>;

/// How a reading's expression is held against the text.
#[derive(Clone, Copy)]
pub enum Check<'p> {
    /// This amount is its value.
    Amount(Spot<'p>),
    /// It is a test that holds of all that it selects.
    Holds,
    /// The same, but if it holds of only some, the words may have meant those.
    HoldsOfThoseMeant,
}

pub struct Reading<'p> {
    /// The term that it is reported at.
    pub own: Spot<'p>,
    pub check: Check<'p>,
    /// What the words could mean, likeliest first. It is false only if all of these are.
    pub meanings: Vec<Expr>,
    pub doubt: Option<Doubt>,
    /// The facts that its words fit, if they fit several.
    pub candidates: Vec<&'p Fact>,
    /// Whether its amount is a size, whose sign the words give or leave open.
    pub is_size: bool,
    /// Whether its sentence is so simple that a number which is right for another fact is wrong.
    pub is_plain: bool,
    /// Whether no meaning is the likeliest, so that it is true only if all are.
    pub is_open: bool,
    /// The unit of its amount, if that is not written.
    pub unit: Option<Unit>,
}

impl<'p> Reading<'p> {
    /// That a test holds, as the words at a term say.
    pub fn test(own: Spot<'p>, meanings: Meanings) -> Self {
        let (doubt, meanings) = (meanings.as_ref().err().cloned(), meanings.unwrap_or_default());
        let (candidates, is_size, is_open, unit) = Default::default();
        let (check, is_plain) = (Check::Holds, true);
        Self { own, check, meanings, doubt, candidates, is_size, is_plain, is_open, unit }
    }

    /// That the amount at a term is some value.
    pub fn amount(own: Spot<'p>, meanings: Meanings) -> Self {
        Self { check: Check::Amount(own), ..Self::test(own, meanings) }
    }

    pub fn is_read(&self) -> bool {
        !self.meanings.is_empty()
    }

    /// Leaves it unread, even if it would be true, where something `holds`.
    pub fn unread_if(self, holds: bool, why: &str) -> Self {
        self.doubted(holds.then(|| Doubt::firm(why)))
    }

    /// Keeps it from being called false, where something `holds`.
    pub fn unsure_if(self, holds: bool, why: &str) -> Self {
        self.doubted(holds.then(|| Doubt::slight(why)))
    }

    /// Adds a doubt, unless there is a weightier one.
    pub fn doubted(mut self, doubt: Option<Doubt>) -> Self {
        let is_firm = |doubt: &Option<Doubt>| doubt.as_ref().map(|doubt| doubt.is_firm);
        if is_firm(&doubt) > is_firm(&self.doubt) && self.is_read() {
            self.doubt = doubt;
        }
        self
    }
}
