//! Who judged a run.

use crate::text::distinct;

#[derive(Debug)]
pub struct Judge {
    /// Every id that the receipt gives its judge, as written, with commas between them.
    pub model: Option<String>,
    pub samples: Option<usize>,
    pub template: Option<String>,
    pub temperature: Option<f64>,
}

impl Judge {
    /// What two judges are compared by: `wren-1-20260112` and `wren-1` are one judge.
    pub fn identity(&self) -> Option<String> {
        Some(distinct(self.model.as_deref()?.split(", ").map(undated)).join(", "))
    }
}

/// A model's id without a trailing `-YYYYMMDD`.
pub fn undated(model: &str) -> &str {
    match model.rsplit_once('-') {
        Some((name, date)) if date.len() == 8 && date.bytes().all(|b| b.is_ascii_digit()) => name,
        _ => model,
    }
}
