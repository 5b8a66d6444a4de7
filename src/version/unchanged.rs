//! Whether a published fact still rests on what it rested on, so that today's working is its own.

use super::Snapshot;
use crate::fact::{Evidence, Fact, Facts, Key, Working, is_under};

/// Today's working of a fact that `then` published, if neither its value nor anything behind it
/// has changed.
pub fn working(fact: &Fact, then: &Snapshot, facts: &Facts) -> Option<Working> {
    let key = Key::parse(&fact.key).current();
    let today = facts.get(&key).ok().filter(|today| today.value == fact.value)?;
    let now = Snapshot::without_facts(facts.reports.get(fact.subject.report.as_deref()?)?);
    let working = facts.working(&today);

    let (mut reads_files, mut is_same) = (false, then.method_of(&key) == now.method_of(&key));
    for evidence in working.all_evidence() {
        is_same &= match evidence {
            Evidence::Receipt { hash, .. } => then.receipts.values().any(|old| old.hash == *hash),
            Evidence::File { path } => {
                reads_files = true;
                then.evidence.get(path).is_some_and(|old| now.evidence.get(path) == Some(old))
            }
        };
    }
    // A working names neither a file that has gone, nor every receipt that it took a number from.
    if reads_files {
        is_same &= then.evidence.keys().all(|path| now.evidence.contains_key(path));
    } else {
        is_same &= receipts(fact, then) == receipts(fact, &now);
    }
    is_same.then_some(working)
}

/// The place and the hash of each receipt of a fact's skill, or of all if it is about no one skill.
fn receipts<'s>(fact: &Fact, snapshot: &'s Snapshot) -> Vec<(&'s (String, String), &'s str)> {
    let rows = fact
        .subject
        .skill
        .as_ref()
        .map_or(String::new(), |skill| format!("skill/{}", crate::text::segment(skill)));
    let own = snapshot.receipts.iter().filter(|((_, row), _)| is_under(row, &rows));
    own.map(|(place, sealed)| (place, sealed.hash.as_str())).collect()
}
