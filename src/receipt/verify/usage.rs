//! What one call used, and what a model's tokens cost.

use super::node::{Checked, Node};
use crate::json::Json;
use crate::receipt::case::Used;
use crate::receipt::economics::Price;

#[derive(Debug, Clone, Copy)]
pub struct Usage {
    /// In and out. Where only one count is stored, the other is 0.
    pub tokens: Option<(f64, f64)>,
    pub wall_ms: Option<f64>,
}

impl Usage {
    pub fn read(node: &Node) -> Checked<Option<Self>> {
        if node.is_null() {
            return Ok(None);
        }
        let counts = (node.get("input_tokens").amount()?, node.get("output_tokens").amount()?);
        let tokens = match counts {
            (None, None) => None,
            (input, output) => Some((input.unwrap_or(0.0), output.unwrap_or(0.0))),
        };
        Ok(Some(Self { tokens, wall_ms: node.get("wall_ms").amount()? }))
    }
}

/// A model's price in the run's own snapshot.
pub fn price(run: &Node, model: Option<&str>) -> Checked<Option<Price>> {
    let Some(model) = model else { return Ok(None) };
    let snapshot = run.get("pricing_snapshot");
    let models = snapshot.get("models");
    let entry = models.get(model);
    let prices = entry.get("input_per_mtok").amount()?.zip(entry.get("output_per_mtok").amount()?);
    Ok(prices.map(|(input, output)| Price { input, output }))
}

/// What one answer took, from its draw or from a row that is one answer.
pub fn used(answer: &Json) -> Used {
    let usage = answer.get("usage");
    Used {
        input_tokens: usage.get("input_tokens").as_f64(),
        output_tokens: usage.get("output_tokens").as_f64(),
        wall_ms: usage.get("wall_ms").as_f64(),
        tool_calls: answer.get("delivery").get("tool_calls").as_f64(),
    }
}
