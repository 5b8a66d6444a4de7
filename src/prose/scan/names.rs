//! The names that a project knows: its models, skills, cases, reports and receipts.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{ends_at, word_length, words};
use crate::fact::Facts;
use crate::project::Config;

/// Standards whose numbers any technical text may have.
const COMMON: [&str; 9] = [
    "UTF-8", "UTF-16", "SHA-1", "SHA-256", "SHA-512", "Apache-2.0", "ISO 8601", "x86-64",
    "Windows-1252",
];

/// The most letter runs and digit runs in a name.
const LONGEST: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Model,
    Skill,
    Other,
}

pub struct Names<'a> {
    facts: &'a Facts,
    /// Models and configured names, which may be spelled with other separators, by [`fold`].
    loose: HashMap<String, NameKind>,
    /// Skills and cases, in lower case.
    literal: HashMap<String, NameKind>,
    /// The first run of every name, so that most words are dismissed with one look-up.
    starts: HashSet<String>,
    reports: BTreeSet<&'a str>,
}

/// The runs of letters or of digits at the start of `text`, each with the offset of its end, for
/// as long as at most one separator stands between them.
fn runs(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut end = 0;
    let next = move || {
        let after_digit = text[..end].ends_with(|c: char| c.is_ascii_digit());
        let separator = text[end..].chars().next().filter(|c| end > 0 && "-._/: @".contains(*c));
        let rest = &text[end + usize::from(separator.is_some())..];
        let digits = rest.starts_with(|c: char| c.is_ascii_digit());
        let length = rest
            .find(|c: char| if digits { !c.is_ascii_digit() } else { !c.is_alphabetic() })
            .unwrap_or(rest.len());
        // "Model 5 5 improved" is not about Model 5.5.
        if length == 0 || (after_digit && digits && separator == Some(' ')) {
            return None;
        }
        end = text.len() - rest.len() + length;
        Some((&rest[..length], end))
    };
    std::iter::from_fn(next).take(LONGEST)
}

fn fold(name: &str) -> Vec<String> {
    let runs = name
        .split(|c: char| !c.is_alphanumeric())
        .flat_map(|word| runs(word).map(|(run, _)| run.to_lowercase()));
    runs.collect()
}

fn is_number(run: &str) -> bool {
    run.starts_with(|c: char| c.is_ascii_digit())
}

/// A name agrees with the whole of an id, or with its end from a word on: "Model 5" with
/// `vendor-model-5`.
pub fn is_same_name(written: &str, id: &str) -> bool {
    let words = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    let (said, mut fact) = (
        words(
            written
                .strip_prefix('v')
                .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
                .unwrap_or(written),
        ),
        words(id),
    );
    fact.pop_if(|last| last.len() == 8 && last.starts_with("20") && said.last() != Some(last));
    let from_a_word = said.first().is_some_and(|word| word.starts_with(char::is_alphabetic));
    said == fact || (from_a_word && fact.ends_with(&said))
}

impl<'a> Names<'a> {
    pub fn new(facts: &'a Facts, config: &Config) -> Self {
        let reports = facts.reports.keys().chain(&facts.faulty).map(String::as_str).collect();
        let mut names = Self {
            facts,
            loose: HashMap::new(),
            literal: HashMap::new(),
            starts: HashSet::new(),
            reports,
        };
        let (mut models, mut literal) = (HashSet::new(), HashSet::new());
        for receipt in facts.archive.originals().map(|original| &original.receipt) {
            models.extend([&receipt.model].into_iter().chain(&receipt.judge.model));
            literal.insert((&receipt.skill, true));
            literal.extend(receipt.cases.iter().map(|case| (&case.id, false)));
        }
        let scenarios = facts
            .reports
            .values()
            .flat_map(|report| &report.columns)
            .flat_map(|column| &column.scenarios);
        literal.extend(scenarios.map(|scenario| (&scenario.name, true)));
        for (name, is_skill) in literal {
            // A case called "3" or "two" must not hide that number everywhere.
            let has_word =
                fold(name).iter().any(|run| !is_number(run) && words::at(run, 0, run).is_none());
            let has_number =
                fold(name).iter().any(|run| is_number(run) || words::at(run, 0, run).is_some());
            if has_word && (is_skill || has_number) {
                names.starts.extend(fold(name).into_iter().next());
                let kind = names.literal.entry(name.to_lowercase()).or_insert(NameKind::Other);
                *kind = if is_skill { NameKind::Skill } else { *kind };
            }
        }
        for name in COMMON.into_iter().chain(config.names.iter().map(String::as_str)) {
            names.add_loose(&fold(name), NameKind::Other);
        }
        models.into_iter().chain(&config.judge).for_each(|model| names.add_model(model));
        names
    }

    fn add_loose(&mut self, runs: &[String], kind: NameKind) {
        if runs.iter().any(|run| !is_number(run)) {
            self.starts.extend(runs.first().cloned());
            self.loose.insert(runs.join("-"), kind);
        }
    }

    /// A model goes by any part of its id that starts with a word and has its whole version,
    /// with or without a date at the end.
    fn add_model(&mut self, id: &str) {
        let mut runs = fold(id);
        runs.truncate(LONGEST);
        let is_date = |run: &String| is_number(run) && run.len() >= 4;
        let version = runs.iter().position(|run| is_number(run)).unwrap_or(runs.len());
        let shortest = version
            + runs[version..].iter().take_while(|run| is_number(run) && !is_date(run)).count();
        for start in 0..version {
            (shortest.max(start + 2)..=runs.len())
                .for_each(|end| self.add_loose(&runs[start..end], NameKind::Model));
        }
        self.add_loose(&runs, NameKind::Model);
    }

    /// The longest name that `text` starts with, and its length.
    pub(super) fn at(&self, text: &str) -> Option<(NameKind, usize)> {
        runs(text).next().filter(|(first, _)| self.starts.contains(&first.to_lowercase()))?;
        let mut folded = String::new();
        let found = runs(text).filter_map(|(run, end)| {
            folded = if folded.is_empty() {
                run.to_lowercase()
            } else {
                format!("{folded}-{}", run.to_lowercase())
            };
            let kind = self.literal.get(&text[..end].to_lowercase()).or(self.loose.get(&folded))?;
            (ends_at(text, end) && end >= word_length(text)).then_some((*kind, end))
        });
        found.last()
    }

    pub(super) fn exactly(&self, text: &str) -> Option<NameKind> {
        self.at(text).filter(|(_, length)| *length == text.len()).map(|(kind, _)| kind)
    }

    pub(super) fn is_hash(&self, run: &str) -> bool {
        let hex = (7..=64).contains(&run.len()) && run.bytes().all(|byte| byte.is_ascii_hexdigit());
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        hex && digits > 0
            && (digits < run.len()
                || (digits >= 8 && self.facts.archive.with_prefix(run).next().is_some()))
    }

    pub fn starts_a_name(&self, word: &str) -> bool {
        self.starts.contains(&word.to_lowercase())
    }

    pub fn is_report(&self, id: &str) -> bool {
        self.reports.contains(id)
    }

    /// The report that "Report 1" means, whose id may have zeros in front.
    pub(super) fn numbered_report(&self, number: &str) -> Option<&'a str> {
        let digits = number.trim_start_matches('0');
        self.reports.get(number).copied().or_else(|| {
            (0..=6).find_map(|width| self.reports.get(&*format!("{digits:0>width$}")).copied())
        })
    }

    pub fn reports(&self) -> impl Iterator<Item = &'a str> {
        self.reports.iter().copied()
    }
}
