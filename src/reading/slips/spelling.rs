//! A name that is another one, mistyped.

use foldhash::{HashMap, HashSet};

use super::NameSlip;
use crate::reading::names::appearance;
use crate::reading::{Dimensions, Observations, Role};

/// How many names that only one arm or model has are held against every other name.
const MOST_SUSPECTS: usize = 20;

/// The observations that have one name in one role.
struct Uses<'a> {
    name: &'a str,
    places: Vec<usize>,
}

impl Uses<'_> {
    /// The other names of each.
    fn slots(&self, all: &Observations, role: Role) -> HashSet<Dimensions> {
        self.places.iter().map(|&at| all.all[at].names.without(&[role])).collect()
    }

    /// Whether all have one arm, or where there are no arms one model.
    fn is_one_sided(&self, all: &Observations) -> bool {
        let side = |at: usize| {
            let names = all.all[at].names;
            names.get(Role::Arm).or(names.get(Role::Model))
        };
        self.places.iter().all(|&at| side(at) == side(self.places[0]))
    }
}

/// The names of one role, in their order. Cases are told apart only among those that are compared.
fn uses(all: &Observations, role: Role) -> Vec<Vec<Uses<'_>>> {
    let scope = |names: Dimensions| {
        let model = names.get(Role::Arm).and(names.get(Role::Model));
        (role == Role::Case).then(|| [names.get(Role::Skill), model])
    };
    let named = (0..all.all.len()).filter(|&at| all.all[at].names.get(role).is_some());
    let scopes = all.grouped(named, |each| scope(each.names)).into_iter().map(|places| {
        let by_name = all.grouped(places, |each| each.names.get(role)).into_iter();
        by_name
            .filter_map(|places| Some(Uses { name: all.name(places[0], role)?, places }))
            .collect()
    });
    scopes.collect()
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
pub fn misspelt_name(
    all: &Observations,
    is_meant: impl Fn(Role, &str) -> bool,
) -> Option<NameSlip<'_>> {
    for role in [Role::Arm, Role::Skill, Role::Model, Role::Group, Role::Case, Role::Run] {
        let mut suspects = 0;
        for mut names in uses(all, role) {
            // Of two spellings, the one that comes later here is taken for the slip.
            names.sort_by_key(|uses| {
                (!is_meant(role, uses.name), std::cmp::Reverse(uses.places.len()))
            });
            let spelled: Vec<_> = names.iter().map(|uses| words(uses.name)).collect();
            let mut firsts = HashMap::default();
            for (place, own) in names.iter().enumerate() {
                let first = *firsts.entry(&spelled[place]).or_insert(place);
                if is_meant(role, own.name) {
                    continue;
                }
                let slots = |uses: &Uses| uses.slots(all, role);
                let slip = |meant| NameSlip {
                    at: own.places[0],
                    role,
                    name: own.name,
                    meant: Some(meant),
                };
                // Two names that each have the same runs are two things, as `a1` and `A1` may be.
                if first != place && (own.places.len() == 1 || slots(own) != slots(&names[first])) {
                    return Some(slip(names[first].name));
                }
                let may_be_new = matches!(role, Role::Arm | Role::Run) || !own.is_one_sided(all);
                if may_be_new || suspects == MOST_SUSPECTS {
                    continue;
                }
                suspects += 1;
                let mut earlier = names[..place].iter().zip(&spelled);
                let near = earlier.find(|(other, words)| {
                    is_one_slip_apart(words, &spelled[place])
                        && slots(own).is_disjoint(&slots(other))
                });
                if let Some((other, _)) = near {
                    return Some(slip(other.name));
                }
            }
        }
    }
    None
}

/// An arm that is not compared, and whose few runs are just those that a compared arm lacks.
pub fn stray_arm<'a>(
    all: &'a Observations,
    compared: [&str; 2],
    is_meant: impl Fn(Role, &str) -> bool,
) -> Option<NameSlip<'a>> {
    let arms = uses(all, Role::Arm).pop()?;
    let [from, to] = compared.map(|name| arms.iter().find(|arm| arm.name == name));
    let (from, to) = (from?, to?);
    let others =
        arms.iter().filter(|arm| !compared.contains(&arm.name) && !is_meant(Role::Arm, arm.name));
    // How many runs an arm has of each case.
    let runs = |arm: &Uses| {
        let mut runs: HashMap<Dimensions, usize> = HashMap::default();
        for &at in &arm.places {
            *runs.entry(all.all[at].names.without(&[Role::Arm, Role::Run])).or_default() += 1;
        }
        runs
    };
    let sides = [(from, to), (to, from)]
        .map(|(meant, partner)| (meant, meant.slots(all, Role::Arm), runs(meant), runs(partner)));
    for own in others {
        let (slots, of_own) = (own.slots(all, Role::Arm), runs(own));
        for (meant, taken, of_meant, of_partner) in &sides {
            let fills_a_gap = |slot: &Dimensions| {
                let count = |runs: &HashMap<_, usize>| {
                    runs.get(&slot.without(&[Role::Run])).copied().unwrap_or(0)
                };
                !taken.contains(slot) && count(&of_own) + count(of_meant) <= count(of_partner)
            };
            if slots.len() * 2 <= taken.len() + 1 && slots.iter().all(fills_a_gap) {
                let (at, name, meant) = (own.places[0], own.name, Some(meant.name));
                return Some(NameSlip { at, role: Role::Arm, name, meant });
            }
        }
    }
    None
}
