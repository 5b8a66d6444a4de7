//! A way on for a citation that was written when its interval was the bootstrap's.

use super::{Facts, Group};
use crate::diagnostic::{Code, Diagnostic};
use crate::number::round;
use crate::reading::interval::bootstrap;
use crate::reading::paired::verdict_of;

impl Facts {
    /// Adds what the bootstrap gives to each error about the interval or the verdict of a paired row
    /// whose report names no method.
    pub fn point_to_the_bootstrap(&self, diagnostics: &mut [Diagnostic]) {
        for error in diagnostics {
            if matches!(error.code, Code::FigureMismatch | Code::UnknownFact)
                && let Some(help) = error.key.as_deref().and_then(|key| self.bootstrap_help(key))
            {
                *error = error.clone().help(help);
            }
        }
    }

    fn bootstrap_help(&self, key: &str) -> Option<String> {
        let whole = ["/min", "/max"].iter().find_map(|part| key.strip_suffix(part)).unwrap_or(key);
        let (row_key, last) = whole.rsplit_once('/')?;
        let (report, Group::Row(comparison, row), _) =
            self.locate(&format!("{row_key}/verdict"))?
        else {
            return None;
        };
        let pairing = &row.paired().filter(|_| comparison.plan.interval.is_none())?.pairing;
        let bootstrapped = || (pairing.cases.len() > 1).then(|| bootstrap(&pairing.differences()));
        let [low, high] = match last {
            "interval" => bootstrapped()?,
            "relative-interval" => {
                let [low, high] = bootstrapped()?;
                [pairing.relative(low)?, pairing.relative(high)?]
            }
            "verdict" => {
                let ends = bootstrapped()?;
                if verdict_of(ends) == pairing.verdict() {
                    return None;
                }
                ends
            }
            _ => return None,
        };
        Some(format!(
            "the default interval is Student's t; for the bootstrap's, {} to {}, set `interval = \"bootstrap\"` in Report {}",
            round(low, 6),
            round(high, 6),
            report.id
        ))
    }
}
