//! Names as the newest-receipt rule spells them in addresses: `Heron 3.5` is `heron-3-5`.

use std::collections::{BTreeMap, HashSet};

use crate::text::{sha256, short};

const LONGEST: usize = 120;

fn slug(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-");
    slug.truncate(LONGEST);
    slug
}

/// A different slug for each name. Of names that would share one, it goes to the name that is
/// spelled so, or else to the first. The others have the start of their hash added.
pub fn slugs<'a>(mut names: Vec<&'a str>, reserved: &[&str]) -> BTreeMap<&'a str, String> {
    names.sort_by_cached_key(|name| slug(name) != *name);
    let mut taken: HashSet<String> = reserved.iter().map(|word| (*word).to_owned()).collect();
    let mut slugs = BTreeMap::new();
    for name in names {
        let mut own = slug(name);
        if own.is_empty() || !taken.insert(own.clone()) {
            own = format!("{own}-{}", short(&sha256(name))).trim_start_matches('-').to_owned();
        }
        slugs.insert(name, own);
    }
    slugs
}
