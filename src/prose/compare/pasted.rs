//! Whether a key was pasted: cited twice in a file, for different things.

use rust_decimal::Decimal;

use crate::prose::extract::Role;
use crate::prose::findings::Edit;
use crate::prose::resolve::Scene;
use crate::prose::scan::{Claim, Spot, Unit};

/// How many terms on each side of a citation are kept, to tell it from another of its key.
const AROUND: usize = 12;

/// One citation of a key, and what `--fix` would do to it.
pub struct Quotation {
    claim: Option<Claim>,
    /// The words around it.
    words: String,
    /// The number of the table, the list or the sentence that it is in.
    group: (usize, usize),
    pub edits: Option<Vec<Edit>>,
}

impl Quotation {
    /// `group` is the number of its table, list or paragraph.
    pub fn new(
        scene: &Scene,
        own: Spot,
        claim: Option<Claim>,
        group: usize,
        edits: Option<Vec<Edit>>,
    ) -> Self {
        let around = own.sentence().filter(|it| it.is_near(own, AROUND) && it.link.is_none());
        let words = around
            .map(Spot::text)
            .chain(scene.around(own).clues.iter().map(|it| it.words))
            .collect();
        let is_running = !matches!(own.passage.block.role, Role::Cell(_) | Role::Item(_));
        Self {
            claim,
            words,
            group: (group, if is_running { own.sentence.start } else { 0 }),
            edits,
        }
    }
}

/// Whether the citations of one key look as if it was pasted: they have different numbers among
/// different words, or stand in one table, list or sentence. To rewrite them alike would hide that.
pub fn stand_for_different_things(quotations: &[Quotation]) -> bool {
    let differ = |a: &Quotation, b: &Quotation| {
        let (Some((x, unit)), Some((y, other))) = (number(a), number(b)) else { return false };
        let half = Decimal::new(5, x.scale().min(y.scale()) + 1);
        a.words != b.words && unit == other && (x - y).abs() > half
    };
    let mut pairs = quotations.windows(2);
    pairs.any(|pair| pair[0].group == pair[1].group || differ(&pair[0], &pair[1]))
}

/// A citation's number and its unit, if it is given as exact.
fn number(quotation: &Quotation) -> Option<(Decimal, (Unit, u32))> {
    let claim =
        quotation.claim.as_ref().filter(|it| it.bound.is_none() && !it.all && !it.spread)?;
    Some((claim.first.magnitude.ok()?, (claim.first.unit, claim.first.scale)))
}
