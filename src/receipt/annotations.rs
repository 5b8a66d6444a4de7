//! What a project says about its receipts that they cannot say themselves.

use std::collections::{BTreeMap, BTreeSet};

use super::HASH_PREFIX;
use super::verified::Receipt;

#[derive(Debug, Default)]
pub struct Annotations {
    /// The start of a skill text's hash, and the name to give that skill.
    pub names: Vec<(String, String)>,
    /// The start of a receipt's hash, and why it is withdrawn.
    pub withdrawn: Vec<(String, String)>,
}

fn find(entries: &[(String, String)], hash: &str) -> Option<String> {
    entries.iter().find(|(start, _)| hash.starts_with(start)).map(|(_, text)| text.clone())
}

impl Annotations {
    pub(super) fn apply(&self, receipt: &mut Receipt) {
        if let Some(name) = receipt.skill_hash.as_ref().and_then(|hash| find(&self.names, hash)) {
            receipt.recorded_skill = Some(std::mem::replace(&mut receipt.skill, name));
        }
        receipt.withdrawn = find(&self.withdrawn, &receipt.hash);
    }
}

/// A context file is known by its text, since nearly all are called `CLAUDE.md` or `AGENTS.md`. So
/// where one name has several texts, each that the project has not named gets the start of its hash.
pub(super) fn tell_context_files_apart<'a>(receipts: impl Iterator<Item = &'a mut Receipt>) {
    let mut by_name: BTreeMap<String, Vec<&mut Receipt>> = BTreeMap::new();
    for receipt in receipts.filter(|receipt| receipt.unit.as_deref() == Some("context_file")) {
        by_name.entry(receipt.skill.clone()).or_default().push(receipt);
    }
    for (name, receipts) in by_name {
        let texts: BTreeSet<String> =
            receipts.iter().filter_map(|receipt| receipt.skill_hash.clone()).collect();
        if texts.len() < 2 {
            continue;
        }
        let start = |hash: &str, digits: usize| hash.get(..digits).unwrap_or(hash).to_owned();
        let is_enough = |&digits: &usize| {
            texts.iter().map(|hash| start(hash, digits)).collect::<BTreeSet<_>>().len()
                == texts.len()
        };
        let digits = (HASH_PREFIX..64).find(is_enough).unwrap_or(64);
        for receipt in receipts {
            if let (Some(hash), None) = (&receipt.skill_hash, &receipt.recorded_skill) {
                receipt.skill = format!("{name}-{}", start(hash, digits));
                receipt.recorded_skill = Some(name.clone());
            }
        }
    }
}
