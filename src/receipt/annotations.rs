//! What a project says about its receipts that they cannot say themselves.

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
