//! Which variant of the format a receipt is written in.

use super::node::{Checked, Node};
use crate::diagnostic::{Code, Diagnostic};

/// A schema version, compared by component: 0.16 is later than 0.7.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
struct Schema(u32, u32);

const NEWEST: Schema = Schema(0, 17);

#[derive(Debug, Clone, Copy)]
pub struct Format {
    schema: Schema,
    /// Every measured row has a `generation` block, with several answers.
    pub has_draws: bool,
    /// Converted from another tool's results. A row's `samples` are then one score for each run.
    pub imported: bool,
    /// The source gave summary figures only.
    pub without_scores: bool,
}

impl Format {
    pub fn read(root: &Node, found: &mut Vec<Diagnostic>) -> Checked<Self> {
        let (json, version) = (root.json, root.get("schema_version"));
        let format = Self {
            schema: schema(&version)?,
            has_draws: json.get("generation_sampled").as_bool() == Some(true),
            imported: json.get("verification_level").as_str() == Some("DECLARED")
                && json.get("run").get("surface").as_str() == Some("external"),
            without_scores: !json.get("uncertainty_unavailable").is_null()
                || !json.get("source_figures").is_null(),
        };
        if format.is_newer() {
            let Schema(major, minor) = NEWEST;
            let message = format!(
                "schema {} is newer than {major}.{minor}, the newest that driftpress knows",
                version.text()?
            );
            let warning = Diagnostic::warning(Code::NewerSchema, message).at(version.location());
            let note = "the hash covers everything, but only known fields are recomputed";
            found.push(warning.note(note));
        }
        Ok(format)
    }

    /// Whether the schema is 0.`minor` or later.
    pub fn at_least(self, minor: u32) -> bool {
        self.schema >= Schema(0, minor)
    }

    pub fn is_newer(self) -> bool {
        self.schema > NEWEST
    }
}

fn schema(node: &Node) -> Checked<Schema> {
    let text = node.json.as_str().unwrap_or_default();
    let parts: Option<Vec<u32>> = text.split('.').map(|part| part.parse().ok()).collect();
    match parts.as_deref() {
        Some(&[major, minor, ..]) if (major, minor) != (0, 0) => Ok(Schema(major, minor)),
        _ => Err(node.expected("a version in quotes, such as \"0.6\"")),
    }
}
