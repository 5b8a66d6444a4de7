//! The names that a site knows: what readers see a model called, and where a name leads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use foldhash::{HashMap, HashSet};
use memchr::memmem;

use super::address::Listing;
use super::receipt_uses::ReceiptUses;
use crate::analysis::Analysis;
use crate::receipt::undated;
use crate::text::{capitalized, printable};

pub struct Names {
    titles: HashMap<String, String>,
    /// The address of each skill.
    skills: HashMap<String, String>,
    reports: HashSet<String>,
    /// Finds the names that could not be ordinary words.
    finder: Option<AhoCorasick>,
    pub has_receipts: bool,
}

impl Names {
    pub fn of(analysis: &Analysis, usages: &ReceiptUses) -> Self {
        let rows = usages.skills.values().flat_map(|skill| &skill.rows);
        let scored = rows.filter_map(|usage| usage.row?.1.id.model.as_deref());
        let models = usages.models.iter().chain(usages.ranked.keys()).copied().chain(scored);
        let mut by_title: BTreeMap<String, HashSet<&str>> = BTreeMap::new();
        for model in models {
            by_title.entry(as_spoken(model)).or_default().insert(model);
        }
        let judges = usages.receipts.iter().filter_map(|receipt| receipt.judge.model.as_deref());
        let judges: HashSet<_> = judges.chain(analysis.project.config.judge.as_deref()).collect();
        let mut titles: HashMap<_, _> =
            judges.into_iter().map(|judge| (judge.to_owned(), as_spoken(judge))).collect();
        // Models that would be called alike keep their ids.
        for (title, ids) in &by_title {
            let own = |id: &str| if ids.len() == 1 { title.clone() } else { id.to_owned() };
            titles.extend(ids.iter().map(|id| ((*id).to_owned(), own(id))));
        }
        let chosen = analysis.project.config.titles.iter();
        titles
            .extend(chosen.map(|(name, title)| (name.clone(), printable(title.get_ref()).into())));
        let address = |skill: &&str| ((*skill).to_owned(), Listing::Skill(skill).address());
        let skills: HashMap<_, _> = usages.skills.keys().map(address).collect();
        let is_no_word = |name: &&String| {
            name.contains(char::is_alphabetic)
                && name.contains(|c: char| !c.is_alphabetic() && c != ' ')
        };
        let sought = titles.keys().chain(skills.keys()).filter(is_no_word);
        Self {
            finder: AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(sought)
                .ok(),
            reports: analysis.ledger.facts.reports.keys().cloned().collect(),
            has_receipts: !usages.receipts.is_empty(),
            titles,
            skills,
        }
    }

    /// What readers see a name as.
    pub fn title<'n>(&'n self, name: &'n str) -> &'n str {
        self.titles.get(name).map_or(name, String::as_str)
    }

    /// A text of driftpress's own, with titles in place of names.
    pub fn titled(&self, text: &str) -> String {
        let (mut out, mut copied) = (String::new(), 0);
        for name in self.find(text) {
            out.extend([&text[copied..name.start], self.title(&text[name.clone()])]);
            copied = name.end;
        }
        out + &text[copied..]
    }

    /// Where names stand in a text. One that is also a word counts only as the whole text.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let whole = text.trim();
        if self.titles.contains_key(whole) {
            let start = text.len() - text.trim_start().len();
            return Vec::from_iter(Some(start..start + whole.len()));
        }
        let found = self.finder.iter().flat_map(|finder| finder.find_iter(text));
        found.map(|found| found.range()).filter(|name| stands_alone(text, name)).collect()
    }

    pub fn address_of_skill(&self, name: &str) -> Option<&str> {
        self.skills.get(name).map(String::as_str)
    }

    /// The reports that a text names, as in "Report #7" or "Reports 7, 8 and 9", each with its id.
    pub fn reports_in<'t>(&self, text: &'t str) -> Vec<(Range<usize>, &'t str)> {
        let mut found = Vec::new();
        static WORD: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("Report"));
        for start in WORD.find_iter(text.as_bytes()) {
            let rest = &text[start + WORD.needle().len()..];
            let is_list = rest.starts_with('s');
            let mut rest = rest[usize::from(is_list)..].strip_prefix([' ', '\n', '\u{a0}']);
            while let Some(from) = rest {
                let named = from.trim_start_matches('#');
                let end = named.find(|c| !joins(c) && c != '.').unwrap_or(named.len());
                let id = named[..end].trim_end_matches('.');
                if !self.reports.contains(id) {
                    break;
                }
                let after = &named[id.len()..];
                let start = if is_list { text.len() - from.len() } else { start };
                found.push((start..text.len() - after.len(), id));
                let joints = [", and ", ", ", " and ", " or ", " to "].iter().filter(|_| is_list);
                rest = joints.into_iter().find_map(|joint| after.strip_prefix(joint));
            }
        }
        found
    }
}

fn joins(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '/' | '_' | '@')
}

/// Whether some words are no part of a longer name, as "lift" is of "lift-checker" and "lift.csv".
pub fn stands_alone(text: &str, words: &Range<usize>) -> bool {
    let (before, after) = (&text[..words.start], &text[words.end..]);
    !before.ends_with(|c| joins(c) || c == '.')
        && !after.strip_prefix('.').unwrap_or(after).starts_with(joins)
}

/// A model's id as people say it. Only an id of lower-case words and short numbers is changed.
fn as_spoken(model: &str) -> String {
    let id = undated(model);
    let is_plain = |word: &str| {
        let is_long_number = word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_digit());
        !word.is_empty()
            && !is_long_number
            && word.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '.'))
    };
    if !id.contains('-')
        || !id.contains(|c: char| c.is_ascii_digit())
        || !id.split('-').all(is_plain)
    {
        return model.to_owned();
    }
    let is_version = |word: &str| word.parse::<u8>().is_ok();
    let is_initials =
        |word: &str| word.chars().all(|c| c.is_ascii_lowercase() && !"aeiouy".contains(c));
    let (mut name, mut previous) = (String::new(), None);
    for word in id.split('-') {
        name += match previous {
            None => "",
            Some(previous) if is_version(previous) && is_version(word) => ".",
            Some(previous) if is_initials(previous) => "-",
            Some(_) => " ",
        };
        name += &if is_initials(word) { word.to_uppercase() } else { capitalized(word) };
        previous = Some(word);
    }
    name
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_model_is_called_as_people_say_it() {
        for (id, name) in [
            ("heron-3-5-20260101", "Heron 3.5"),
            ("claude-3-heron", "Claude 3 Heron"),
            ("xlm-5.6-dawn", "XLM-5.6 Dawn"),
            ("heron-3-70b", "Heron 3 70b"),
            ("heron-4-2026-08-06", "heron-4-2026-08-06"),
            ("no-rules", "no-rules"),
            ("lab/Heron_3", "lab/Heron_3"),
        ] {
            assert_eq!(super::as_spoken(id), name);
        }
    }
}
