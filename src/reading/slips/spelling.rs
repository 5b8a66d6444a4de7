//! A name that is another one, mistyped.

use std::collections::{HashMap, HashSet};

use super::{NameSlip, Names, Observation, Role};
use crate::reading::names::appearance;

/// How many names that only one arm has are held against every other name.
const MOST_SUSPECTS: usize = 20;

/// The records that have one name in one role.
struct Uses<'a> {
    name: &'a str,
    first: usize,
    /// The other names of each.
    slots: HashSet<Names<'a>>,
    arms: HashSet<Option<&'a str>>,
}

/// The names of one role, in their order. Cases are told apart within a skill and model only.
fn uses<'a>(all: &[Observation<'a>], role: Role) -> Vec<Vec<Uses<'a>>> {
    let (mut scopes, mut places) = (HashMap::new(), HashMap::new());
    let mut found: Vec<Vec<Uses>> = Vec::new();
    for (at, each) in all.iter().enumerate() {
        let Some(name) = each.name(role) else { continue };
        let scope = if role == Role::Case {
            [each.name(Role::Skill), each.name(Role::Model)]
        } else {
            [None; 2]
        };
        let scope = *scopes.entry(scope).or_insert_with(|| {
            found.push(Vec::new());
            found.len() - 1
        });
        let names = &mut found[scope];
        let place = *places.entry((scope, name)).or_insert_with(|| {
            names.push(Uses { name, first: at, slots: HashSet::new(), arms: HashSet::new() });
            names.len() - 1
        });
        names[place].slots.insert(each.without(&[role]));
        names[place].arms.insert(each.name(Role::Arm));
    }
    found
}

/// The words of a name as they look. `With_Skill` is `with skill`, and `07` or `7.0` is `7`.
fn words(name: &str) -> Vec<String> {
    let whole = name.strip_suffix(".0").unwrap_or(name);
    if whole.bytes().all(|byte| byte.is_ascii_digit()) {
        return vec![whole.trim_start_matches('0').to_owned()];
    }
    let mut words: Vec<String> = name
        .split(|c: char| c.is_whitespace() || c == '-' || c == '_')
        .map(|word| appearance(word).collect())
        .collect();
    // What stands before the first word may be a minus sign.
    words.dedup_by(|word, _| word.is_empty());
    words
}

/// Whether two names differ by one slip of the hand, in one word that is long enough to tell.
fn is_one_slip_apart(a: &[String], b: &[String]) -> bool {
    let mut differing = a.iter().zip(b).filter(|(a, b)| a != b);
    let is_word = |word: &str| word.len() >= 4 && word.chars().all(char::is_alphabetic);
    a.len() == b.len()
        && differing
            .next()
            .is_some_and(|(a, b)| is_word(a) && is_word(b) && strsim::osa_distance(a, b) == 1)
        && differing.next().is_none()
}

/// A name that looks like another or, where only one arm has it, is one letter from another whose
/// gaps it would fill. `is_meant` says that a name is surely as it should be.
pub fn misspelt_name<'a>(
    all: &[Observation<'a>],
    is_meant: impl Fn(Role, &str) -> bool,
) -> Option<NameSlip<'a>> {
    for role in [Role::Arm, Role::Skill, Role::Model, Role::Case] {
        let mut suspects = 0;
        for mut names in uses(all, role) {
            // Of two spellings, the one that comes later here is taken for the slip.
            names.sort_by_key(|uses| {
                (!is_meant(role, uses.name), std::cmp::Reverse(uses.slots.len()))
            });
            let spelled: Vec<_> = names.iter().map(|uses| words(uses.name)).collect();
            let mut firsts = HashMap::new();
            for (place, own) in names.iter().enumerate() {
                let first = *firsts.entry(&spelled[place]).or_insert(place);
                if is_meant(role, own.name) {
                    continue;
                }
                let slip = |meant: &Uses<'a>| NameSlip {
                    at: own.first,
                    role,
                    name: own.name,
                    meant: Some(meant.name),
                };
                // Two names that each have the same runs are two things, as `a1` and `A1` may be.
                let is_its_own = own.slots.len() > 1 && own.slots == names[first].slots;
                if first != place && !is_its_own {
                    return Some(slip(&names[first]));
                }
                if role == Role::Arm || own.arms.len() > 1 || suspects == MOST_SUSPECTS {
                    continue;
                }
                suspects += 1;
                let mut earlier = names[..place].iter().zip(&spelled);
                let near = earlier.find(|(other, words)| {
                    is_one_slip_apart(words, &spelled[place]) && own.slots.is_disjoint(&other.slots)
                });
                if let Some((other, _)) = near {
                    return Some(slip(other));
                }
            }
        }
    }
    None
}

/// An arm that is not compared, and whose few runs are just those that a compared arm lacks.
pub fn stray_arm<'a>(
    all: &[Observation<'a>],
    compared: [&'a str; 2],
    is_meant: impl Fn(Role, &str) -> bool,
) -> Option<NameSlip<'a>> {
    let mut runs: HashMap<(Names, &str), usize> = HashMap::new();
    for each in all {
        *runs.entry((each.without(&[Role::Arm, Role::Run]), each.name(Role::Arm)?)).or_default() +=
            1;
    }
    let count = |mut slot: Names<'a>, arm| {
        slot[Role::Run as usize] = None;
        runs.get(&(slot, arm)).copied().unwrap_or(0)
    };
    let arms = uses(all, Role::Arm).pop()?;
    let [from, to] = compared.map(|name| arms.iter().find(|arm| arm.name == name));
    let (from, to) = (from?, to?);
    let others =
        arms.iter().filter(|arm| !compared.contains(&arm.name) && !is_meant(Role::Arm, arm.name));
    for own in others {
        for (meant, partner) in [(from, to), (to, from)] {
            let fills_a_gap = |slot: &Names<'a>| {
                !meant.slots.contains(slot)
                    && count(*slot, own.name) + count(*slot, meant.name)
                        <= count(*slot, partner.name)
            };
            if own.slots.len() * 2 <= meant.slots.len() + 1 && own.slots.iter().all(fills_a_gap) {
                return Some(NameSlip {
                    at: own.first,
                    role: Role::Arm,
                    name: own.name,
                    meant: Some(meant.name),
                });
            }
        }
    }
    None
}
