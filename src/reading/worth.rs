//! What a skill's lift is worth, set against its cost, its length and its spread.

use super::label::Label;
use crate::number::{r6, round};
use crate::receipt::Receipt;

/// The lift that a price is quoted for.
pub const PRICED_LIFT: f64 = 0.01;

fn cost_per_1k(receipt: &Receipt) -> Option<f64> {
    receipt.economics.as_ref()?.cost_per_1k()
}

/// What each 0.01 of lift adds to the cost of 1,000 calls. Only a priced cell has a price.
pub fn price(receipt: &Receipt, verdict: Label) -> Option<f64> {
    let price = r6(cost_per_1k(receipt)? * PRICED_LIFT / receipt.lift()?.delta);
    (verdict == Label::Priced && price > 0.0).then_some(price)
}

/// What the skill saves on 1,000 calls. Only a cell whose verdict is "saving" has one.
pub fn saving(receipt: &Receipt, verdict: Label) -> Option<f64> {
    let cost = cost_per_1k(receipt)?;
    (verdict == Label::Saving).then_some(cost.abs())
}

/// How many times its own length the skill adds to a call's input.
pub fn input_multiple(receipt: &Receipt) -> Option<f64> {
    let (added, length) = (receipt.economics.as_ref()?.input_delta()?, receipt.skill_tokens?);
    (length > 0).then(|| added / length as f64)
}

pub fn lift_per_1k_tokens(receipt: &Receipt) -> Option<f64> {
    let (lift, length) = (receipt.lift()?.delta, receipt.skill_tokens?);
    (length > 0).then(|| round(lift / (length as f64 / 1000.0), 4))
}

/// Whether the lift is larger than its comparison band.
pub fn is_outside_band(receipt: &Receipt) -> bool {
    receipt.lift().is_some_and(|lift| lift.band.is_some_and(|band| lift.delta.abs() > band))
}
