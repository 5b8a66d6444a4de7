//! The names that a project knows: its models, skills, cases, reports and receipts.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::boundary::{ends_at, word_length};
use super::said::Said;
use super::spelled;
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{Facts, Name};
use crate::project::Config;
use crate::receipt::Mode;
use crate::source::Source;

/// Standards whose numbers any technical text may have.
const COMMON: [&str; 9] = [
    "UTF-8", "UTF-16", "SHA-1", "SHA-256", "SHA-512", "Apache-2.0", "ISO 8601", "x86-64",
    "Windows-1252",
];

/// The most letter runs and digit runs in a name.
const LONGEST: usize = 24;

/// Words that cannot start or end a part of a skill's name.
const SMALL_WORDS: [&str; 8] = ["a", "an", "and", "the", "of", "for", "to", "in"];

/// The longest part of a skill's name that is looked for, in words.
pub(super) const LONGEST_PART: usize = 5;

pub struct Names<'a> {
    facts: &'a Facts,
    /// Models, aliases and configured names, which may be spelled with other separators, by [`fold`].
    loose: HashMap<String, Option<Said>>,
    /// Skills and cases, in lower case.
    literal: HashMap<String, Said>,
    /// Cases and arms whose names are ordinary words, and so are taken for names only in code.
    in_code: HashMap<String, Said>,
    /// The first run of every name, so that most words are dismissed with one look-up.
    starts: HashSet<String>,
    /// The first run of every name with a number in it.
    numbered: HashSet<String>,
    /// The skills that have some words in their name: "code review".
    skills_by_part: HashMap<String, Vec<Name>>,
    /// The models that have a word in their name: "heron".
    families: HashMap<String, Vec<Name>>,
    reports: BTreeSet<&'a str>,
    /// Without such an arm, "the placebo" could be the author's word for the baseline.
    pub has_placebo: bool,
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

/// Some words as a key of `skills_by_part`. A plural is the same as its singular.
fn part_key<S: AsRef<str>>(words: &[S]) -> String {
    let stems =
        words.iter().map(|word| word.as_ref().to_lowercase().trim_end_matches('s').to_owned());
    stems.collect::<Vec<_>>().join(" ")
}

fn is_word(run: &str) -> bool {
    !is_number(run) && spelled::at(run, 0, run).is_none()
}

/// One way to write a model's id.
struct ModelName {
    id: Name,
    runs: Vec<String>,
    /// Whether it leaves off nothing at the end but a date.
    is_whole: bool,
}

/// The names in an archive and its reports.
#[derive(Default)]
struct Known<'a> {
    models: BTreeSet<&'a str>,
    /// With the scenarios of trials.
    skills: BTreeSet<&'a str>,
    cases: HashSet<&'a str>,
    /// Of paired comparisons.
    arms: BTreeSet<&'a str>,
    has_placebo: bool,
}

impl<'a> Known<'a> {
    fn of(facts: &'a Facts) -> Self {
        let mut known = Self::default();
        for receipt in facts.archive.originals().map(|original| &original.receipt) {
            known.models.insert(&receipt.model);
            known.models.extend(receipt.judge.model.as_deref());
            known.skills.insert(&receipt.skill);
            known.has_placebo |= receipt.has_arm(Mode::Placebo);
            known.cases.extend(receipt.cases.iter().map(|case| case.id.as_str()));
        }
        let columns = facts.reports.values().flat_map(|report| &report.columns);
        let scenarios = columns.flat_map(|column| column.scenarios());
        known.skills.extend(scenarios.map(|scenario| scenario.name.as_str()));
        let comparisons = facts.reports.values().flat_map(|report| report.comparisons());
        for row in comparisons.flat_map(|comparison| comparison.every_row()) {
            known.models.extend(row.models());
            if let Some(own) = row.paired() {
                known.skills.insert(&row.id.name);
                known.arms.extend(own.arms.iter().map(|arm| &*arm.name));
            }
        }
        known
    }

    fn said(&self, name: &str) -> Option<Said> {
        if self.skills.contains(name) {
            Some(Said::Skill([name.into()].into()))
        } else if self.models.contains(name) {
            Some(Said::Model([name.into()].into()))
        } else {
            self.cases.contains(name).then(|| Said::Case(Some(name.into())))
        }
    }
}

/// An error for each entry of `[aliases]` or `[titles]` that is for a name which the archive does not have.
pub fn check_aliases(facts: &Facts, config: &Config, source: &Source) -> Vec<Diagnostic> {
    if (config.aliases.is_empty() && config.titles.is_empty())
        || facts.archive.has_faults()
        || !facts.faulty.is_empty()
    {
        return Vec::new();
    }
    let known = Known::of(facts);
    let aliases = config.aliases.iter().map(|(name, aliases)| (name, aliases.span()));
    let entries = aliases.chain(config.titles.iter().map(|(name, title)| (name, title.span())));
    let errors = entries.filter(|(name, _)| known.said(name).is_none()).map(|(name, span)| {
        let message = format!("no skill, model, case or scenario is called `{name}`");
        let all = known.skills.iter().chain(&known.models).chain(&known.cases).copied();
        source.error(Code::InvalidConfig, span, message).suggest(name, all)
    });
    errors.collect()
}

impl<'a> Names<'a> {
    pub fn new(facts: &'a Facts, config: &'a Config) -> Self {
        let mut known = Known::of(facts);
        let mut names = Self {
            facts,
            loose: HashMap::new(),
            literal: HashMap::new(),
            in_code: HashMap::new(),
            starts: HashSet::new(),
            numbered: HashSet::new(),
            skills_by_part: HashMap::new(),
            families: HashMap::new(),
            reports: facts.reports.keys().chain(&facts.faulty).map(String::as_str).collect(),
            has_placebo: known.has_placebo,
        };
        known.models.extend(config.judge.as_deref());
        for arm in known.arms.iter().filter(|arm| known.said(arm).is_none()) {
            names.add_arm(arm);
        }
        for case in &known.cases {
            names.add_case(case);
        }
        for skill in &known.skills {
            names.add_skill(skill);
        }
        for name in COMMON.into_iter().chain(config.names.iter().map(String::as_str)) {
            names.add_loose(&fold(name), None);
        }
        // "Heron 3" is the start of `heron-3-max` too, but it is `heron-3` where there is one.
        let (whole, partial): (Vec<_>, Vec<_>) = known
            .models
            .iter()
            .flat_map(|id| names.model_names(id))
            .partition(|name| name.is_whole);
        let taken: HashSet<_> = whole.iter().map(|name| name.runs.clone()).collect();
        for name in
            whole.into_iter().chain(partial.into_iter().filter(|it| !taken.contains(&it.runs)))
        {
            names.add_loose(&name.runs, Some(Said::Model([name.id].into())));
        }
        for (name, aliases) in &config.aliases {
            for alias in aliases.get_ref() {
                names.add_loose(&fold(alias), known.said(name));
            }
        }
        for (name, title) in &config.titles {
            names.add_loose(&fold(title.get_ref()), known.said(name));
        }
        names
    }

    fn add_start(&mut self, runs: &[String]) {
        self.starts.extend(runs.first().cloned());
        if !runs.iter().all(|run| is_word(run)) {
            self.numbered.extend(runs.first().cloned());
        }
    }

    fn add_literal(&mut self, name: &str, said: Said) {
        // A case called "3" or "two" must not hide that number everywhere.
        let runs = fold(name);
        if runs.iter().any(|run| is_word(run)) {
            self.add_start(&runs);
            self.literal.insert(name.to_lowercase(), said);
        }
    }

    /// An arm such as `rules` is an ordinary word, and a name only in code.
    fn add_arm(&mut self, name: &str) {
        let said = Mode::meant_by(name).map_or_else(|| Said::NamedArm(name.into()), Said::Arm);
        if name.contains(['-', '_']) {
            self.add_literal(name, said);
        } else {
            self.in_code.insert(name.to_lowercase(), said);
        }
    }

    fn add_case(&mut self, id: &str) {
        let said = Said::Case(Some(id.into()));
        if id.contains(['-', '_']) || !fold(id).iter().all(|run| is_word(run)) {
            self.add_literal(id, said);
        } else {
            self.in_code.insert(id.to_lowercase(), said);
        }
    }

    fn add_skill(&mut self, name: &str) {
        self.add_literal(name, Said::Skill([name.into()].into()));
        let words = fold(name);
        let is_small = |word: &String| SMALL_WORDS.contains(&word.as_str());
        for length in 1..=words.len().min(LONGEST_PART) {
            for part in words.windows(length) {
                if length == words.len() || !(is_small(&part[0]) || is_small(&part[length - 1])) {
                    self.skills_by_part.entry(part_key(part)).or_default().push(name.into());
                }
            }
        }
    }

    fn add_loose(&mut self, runs: &[String], said: Option<Said>) {
        if runs.iter().all(|run| is_number(run)) {
            return;
        }
        self.add_start(runs);
        let entry = self.loose.entry(runs.join("-")).or_default();
        *entry = match (entry.take(), said) {
            // "Heron 3" is any model of that name, whatever date its id ends with.
            (Some(Said::Model(some)), Some(Said::Model(more))) => {
                Some(Said::Model(some.iter().chain(more.iter()).cloned().collect()))
            }
            (before, said) => said.or(before),
        };
    }

    /// A model goes by any part of its id that starts with a word and has its whole version,
    /// with or without a date at the end. Each word before the version names its family.
    fn model_names(&mut self, id: &str) -> Vec<ModelName> {
        let mut runs = fold(id);
        runs.truncate(LONGEST);
        let is_date = |run: &String| is_number(run) && run.len() >= 4;
        let version = runs.iter().position(|run| is_number(run)).unwrap_or(runs.len());
        let shortest = version
            + runs[version..].iter().take_while(|run| is_number(run) && !is_date(run)).count();
        let name = |start: usize, end: usize| ModelName {
            id: id.into(),
            runs: runs[start..end].to_vec(),
            is_whole: runs.get(end).is_none_or(is_date),
        };
        let mut names = vec![name(0, runs.len())];
        for (start, family) in runs[..version].iter().enumerate() {
            names.extend((shortest.max(start + 2)..=runs.len()).map(|end| name(start, end)));
            self.families.entry(family.clone()).or_default().push(id.into());
        }
        names
    }

    /// What the longest name that `text` starts with says, and its length.
    pub(super) fn at(&self, text: &str) -> Option<(Option<Said>, usize)> {
        runs(text).next().filter(|(first, _)| self.starts.contains(&first.to_lowercase()))?;
        let (mut folded, mut found) = (String::new(), None);
        for (run, end) in runs(text) {
            if !folded.is_empty() {
                folded.push('-');
            }
            folded.push_str(&run.to_lowercase());
            let literal = self.literal.get(&text[..end].to_lowercase()).cloned();
            if let Some(said) = literal.map(Some).or_else(|| self.loose.get(&folded).cloned())
                && ends_at(text, end)
                && end >= word_length(text)
            {
                found = Some((said, end));
            }
        }
        found
    }

    /// What some code says, if all of it is a name.
    pub(super) fn exactly(&self, text: &str) -> Option<Option<Said>> {
        match self.at(text) {
            Some((said, length)) if length == text.len() => Some(said),
            _ => self.in_code.get(&text.to_lowercase()).cloned().map(Some),
        }
    }

    /// The skills that have these words in their names.
    pub(super) fn skills_with(&self, words: &[&str]) -> Option<Said> {
        Some(Said::Skill(self.skills_by_part.get(&part_key(words))?.as_slice().into()))
    }

    /// The models of a family.
    pub(super) fn family(&self, word: &str) -> Option<Said> {
        Some(Said::Model(self.families.get(&word.to_lowercase())?.as_slice().into()))
    }

    pub(super) fn is_comparison(&self, name: &str) -> bool {
        let mut others = self.facts.reports.values().flat_map(|report| report.others());
        others.any(|comparison| comparison.plan.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn is_hash(&self, run: &str) -> bool {
        let hex = (7..=64).contains(&run.len()) && run.bytes().all(|byte| byte.is_ascii_hexdigit());
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        hex && digits > 0
            && (digits < run.len()
                || (digits >= 8 && self.facts.archive.with_prefix(run).next().is_some()))
    }

    /// Whether a number after this word could be part of a name that the archive lacks.
    pub fn starts_a_numbered_name(&self, word: &str) -> bool {
        self.numbered.contains(&word.to_lowercase())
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
}
