//! The names that a project knows: its models, skills, cases, reports and receipts.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::said::{Said, Side};
use super::spelled;
use super::split::{ends_at, word_length};
use crate::diagnostic::{Code, Diagnostic};
use crate::fact::{Facts, Name};
use crate::project::Config;
use crate::project::spec::ReportType;
use crate::prose::vocabulary::words;
use crate::reading::{Harness, Metric, Role};
use crate::receipt::{Archive, Mode};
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

/// In a name's words, any noun such as "configuration".
pub(super) const NOUN: &str = "#";

#[derive(Default)]
pub struct Names<'a> {
    archive: Option<&'a Archive>,
    /// Models, aliases and configured names, which may be spelled with other separators, by [`fold`].
    loose: HashMap<String, Option<Said>>,
    /// Skills, cases and the like, in lower case.
    literal: HashMap<String, Said>,
    /// Cases and arms whose names are ordinary words, and so are taken for names only in code.
    in_code: HashMap<String, Said>,
    /// The first run of every name, so that most words are dismissed with one look-up, and the
    /// lengths of the literal ones that start so.
    starts: HashMap<String, BTreeSet<usize>>,
    /// What some ordinary words may name: an arm, a group, a metric, or the skills that have them in
    /// their names. The start of a longer name is here too.
    by_words: HashMap<String, Option<Said>>,
    /// The models that have a word in their name: "heron".
    families: HashMap<String, Vec<Name>>,
    reports: BTreeSet<&'a str>,
    /// The arms that others are measured from, and that are themselves measured from none.
    pub(super) first_arms: HashSet<&'a str>,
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
        let is_end = |c: char| if digits { !c.is_ascii_digit() } else { !c.is_alphabetic() };
        let length = rest.find(is_end).unwrap_or(rest.len());
        // "Model 5 5 improved" is not about Model 5.5.
        let is_apart = separator == Some(' ') && !rest[length..].starts_with(char::is_alphabetic);
        if length == 0 || (after_digit && digits && is_apart) {
            return None;
        }
        end = text.len() - rest.len() + length;
        Some((&rest[..length], end))
    };
    std::iter::from_fn(next).take(LONGEST)
}

fn fold(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric());
    words.flat_map(runs).map(|(run, _)| run.to_lowercase()).collect()
}

fn is_number(run: &str) -> bool {
    run.starts_with(|c: char| c.is_ascii_digit())
}

/// A name agrees with the whole of an id, or with its end from a word on: "Model 5" with
/// `vendor-model-5`.
pub fn is_same_name(written: &str, id: &str) -> bool {
    let version = written.strip_prefix('v').filter(|rest| is_number(rest));
    let (said, mut fact) =
        (Vec::from_iter(words(version.unwrap_or(written))), Vec::from_iter(words(id)));
    fact.pop_if(|last| last.len() == 8 && last.starts_with("20") && said.last() != Some(last));
    let from_a_word = said.first().is_some_and(|word| word.starts_with(char::is_alphabetic));
    said == fact || (from_a_word && fact.ends_with(&said))
}

/// A word in lower case, without its ending: "plans" and "planning" are both "plan".
fn stem(word: &str) -> String {
    let word = lower(word);
    let bare = |ending| word.strip_suffix(ending).filter(|it| it.len() > 2);
    ["ning", "ing", "ly"].into_iter().find_map(bare).unwrap_or(word.trim_end_matches('s')).into()
}

/// Some words as a key of `by_words`.
fn part_key<S: AsRef<str>>(words: &[S]) -> String {
    Vec::from_iter(words.iter().map(|it| stem(it.as_ref()))).join(" ")
}

/// Most words are in lower case already.
fn lower(text: &str) -> Cow<'_, str> {
    let is_lower = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lower { text.into() } else { text.to_lowercase().into() }
}

fn is_word(run: &str) -> bool {
    !is_number(run) && spelled::at(run, 0, run).is_none()
}

/// The length of the date that some text starts with, after a model whose id has none.
fn date_after(rest: &str, said: Option<&Said>) -> usize {
    let is_undated =
        matches!(said, Some(Said::Model(ids)) if !ids.iter().any(|it| it.contains("-20")));
    let length = rest.find(|c: char| c != '-' && !c.is_ascii_digit()).unwrap_or(rest.len());
    if is_undated && rest.starts_with("-20") && matches!(length, 9 | 11) { length } else { 0 }
}

/// The names in an archive and its reports.
#[derive(Default)]
struct Known<'a> {
    models: BTreeSet<&'a str>,
    /// With the scenarios of trials.
    skills: BTreeSet<&'a str>,
    cases: HashSet<&'a str>,
    /// The arms, groups, metrics and comparisons, by each name that they have.
    others: Vec<(&'a str, Said)>,
    /// The arms of each paired comparison, from and to.
    pairs: Vec<&'a [String; 2]>,
}

impl<'a> Known<'a> {
    fn of(facts: &'a Facts) -> Self {
        let mut known = Self::default();
        for receipt in facts.archive.originals().map(|original| &original.receipt) {
            known.models.insert(&receipt.model);
            known.models.extend(receipt.judge.model.as_deref());
            known.skills.insert(&receipt.skill);
            known.cases.extend(receipt.cases.iter().map(|case| case.id.as_str()));
        }
        let columns = facts.reports.values().flat_map(|report| &report.columns);
        for report in facts.reports.values().filter(|it| it.kind == ReportType::RevisionDrift) {
            let sides = report.columns.iter().zip([Side::Old, Side::New]);
            known.others.extend(
                sides.filter_map(|(it, side)| Some((it.title.as_deref()?, Said::Side(side)))),
            );
        }
        let scores = columns.clone().filter_map(|column| column.scores());
        let groups = scores.flat_map(|scores| scores.observations.names(Role::Group));
        known.others.extend(groups.map(|it| (&**it, Said::Group(it.clone()))));
        let scenarios = columns.flat_map(|column| column.scenarios());
        known.skills.extend(scenarios.map(|scenario| scenario.name.as_str()));
        for comparison in facts.reports.values().flat_map(|report| report.comparisons()) {
            let name = &comparison.plan.name;
            if !comparison.is_headline && comparison.plan.metric == 0 {
                known.others.push((name, Said::Comparison(name.as_str().into())));
            }
            let (board, paired) = (comparison.board(), comparison.paired());
            if let Some(board) = board {
                known.cases.extend(board.cases.keys().filter(|_| !board.is_stated).map(|it| &**it));
            }
            known.pairs.extend(paired.map(|it| &it.arms));
            let further = paired.filter(|_| comparison.plan.metric > 0).map(|it| &it.metric);
            for metric in board.into_iter().flat_map(|it| &it.metrics).chain(further) {
                let prefixes = ["percent_cases_", "percent_", "pct_"];
                let short = prefixes.iter().find_map(|it| metric.name.strip_prefix(it));
                let names = [&*metric.name, &metric.title].into_iter().chain(short);
                known.others.extend(names.map(|it| (it, Said::Metric(metric.name.clone()))));
            }
            for row in comparison.every_row() {
                known.models.extend(row.models());
                let Some(own) = row.paired() else { continue };
                known.skills.insert(&row.id.name);
                known.cases.extend(own.pairing.cases.iter().map(|case| &*case.id));
                for name in own.arms.iter().map(|arm| &arm.name) {
                    let said = Mode::meant_by(name).map_or(Said::NamedArm(name.clone()), Said::Arm);
                    known.others.push((name, said));
                }
            }
        }
        known.others.extend(Harness::ALL.iter().map(|it| (it.name(), Said::Harness(*it))));
        known.others.sort_by_key(|(name, _)| *name);
        known.others.dedup();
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
    let is_faulty = facts.archive.has_faults() || !facts.faulty.is_empty();
    if is_faulty || (config.aliases.is_empty() && config.titles.is_empty()) {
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
            archive: Some(&facts.archive),
            reports: facts.reports.keys().chain(&facts.faulty).map(String::as_str).collect(),
            first_arms: known.pairs.iter().map(|[from, _]| from.as_str()).collect(),
            has_placebo: facts.archive.originals().any(|it| it.receipt.has_arm(Mode::Placebo)),
            ..Self::default()
        };
        known.pairs.iter().for_each(|[_, to]| _ = names.first_arms.remove(to.as_str()));
        known.models.extend(config.judge.as_deref());
        let is_own = |name: &str| known.said(name).is_none() && name != Metric::FIRST;
        for (name, said) in known.others.iter().filter(|(name, _)| is_own(name)) {
            names.add_other(name, said.clone());
        }
        for case in &known.cases {
            names.add_other(case, Said::Case(Some((*case).into())));
        }
        names.add_skills(&known.skills);
        for name in COMMON.into_iter().chain(config.names.iter().map(String::as_str)) {
            names.add_loose(&fold(name), None);
        }
        names.add_models(&known.models);
        let aliases = config
            .aliases
            .iter()
            .flat_map(|(name, all)| all.get_ref().iter().map(move |it| (name, it)));
        for (name, alias) in
            aliases.chain(config.titles.iter().map(|(name, it)| (name, it.get_ref())))
        {
            names.add_loose(&fold(alias), known.said(name));
        }
        names
    }

    fn add_literal(&mut self, name: &str, said: Said) {
        // A case called "3" or "two" must not hide that number everywhere.
        let runs = fold(name);
        if runs.iter().any(|run| is_word(run)) {
            self.starts.entry(runs[0].clone()).or_default().insert(name.len());
            self.literal.insert(name.to_lowercase(), said);
        }
    }

    /// A name such as `rules` is an ordinary word too, so the words around it decide.
    fn add_other(&mut self, name: &str, said: Said) {
        let words = fold(name);
        let is_plain = !name.contains(['-', '_']) && words.iter().all(|run| is_word(run));
        if is_plain || matches!(said, Said::Comparison(_) | Said::Harness(_) | Said::Metric(_)) {
            self.in_code.insert(name.to_lowercase(), said.clone());
            *self.entry(&words) = Some(said);
        } else {
            self.add_literal(name, said);
        }
    }

    fn entry(&mut self, words: &[String]) -> &mut Option<Said> {
        for length in 1..words.len() {
            self.by_words.entry(part_key(&words[..length])).or_default();
        }
        self.by_words.entry(part_key(words)).or_default()
    }

    /// A skill goes by a run of its name's words, or any two. Where several have them, those that start so.
    fn add_skills(&mut self, skills: &BTreeSet<&str>) {
        let mut parts: HashMap<Vec<String>, [Vec<Name>; 2]> = HashMap::default();
        for name in skills {
            self.add_literal(name, Said::Skill([(*name).into()].into()));
            let words = fold(name);
            // "Docs" is short for a long first word, and "setup B" is `config-b`.
            let short = words.first().filter(|it| it.len() > 8).and_then(|it| it.get(..3));
            let last = words.last().filter(|it| it.len() == 1 && words.len() > 1);
            let mut add = |part, is_start: bool| {
                parts.entry(part).or_default()[usize::from(is_start)].push((*name).into());
            };
            short.into_iter().for_each(|it| add(vec![it.to_owned()], false));
            last.into_iter().for_each(|it| add(vec![NOUN.to_owned(), it.clone()], false));
            let is_small = |word: &String| SMALL_WORDS.contains(&word.as_str());
            for length in 1..=words.len().min(LONGEST_PART) {
                for (start, part) in words.windows(length).enumerate() {
                    let is_ragged = is_small(&part[0]) || is_small(&part[length - 1]);
                    if length == words.len() || !is_ragged {
                        add(part.to_vec(), start == 0 && length > 1);
                    }
                }
            }
            let large = || words.iter().take(LONGEST_PART).filter(|it| !is_small(it));
            let pairs = large().flat_map(|a| large().map(move |b| vec![a.clone(), b.clone()]));
            pairs.for_each(|pair| add(pair, false));
        }
        let mut parts = Vec::from_iter(parts);
        parts.sort();
        for (part, [within, starting]) in parts {
            let mut names = if starting.is_empty() { within } else { starting };
            names.dedup();
            self.entry(&part).get_or_insert(Said::Skill(names.into()));
        }
    }

    fn add_loose(&mut self, runs: &[String], said: Option<Said>) {
        if runs.iter().all(|run| is_number(run)) {
            return;
        }
        self.starts.entry(runs[0].clone()).or_default();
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
    fn add_models(&mut self, ids: &BTreeSet<&str>) {
        let is_date = |run: &String| is_number(run) && run.len() >= 4;
        // Without one of these, the name is that of a larger model.
        let is_smaller = |run: &String| ["mini", "nano", "micro", "lite"].contains(&run.as_str());
        // A whole name leaves off nothing at the end but a date.
        let (mut whole, mut partial) = (Vec::new(), Vec::new());
        for &id in ids {
            let mut runs = fold(id);
            runs.truncate(LONGEST);
            let version = runs.iter().position(|run| is_number(run)).unwrap_or(runs.len());
            let numbers = runs[version..].iter().take_while(|run| is_number(run) && !is_date(run));
            let shortest = version + numbers.count();
            whole.push((runs.clone(), id));
            for (start, family) in runs[..version].iter().enumerate() {
                let ends = shortest.max(start + 2)..=runs.len();
                for end in ends.filter(|end| !runs[*end..].iter().any(is_smaller)) {
                    let is_whole = runs.get(end).is_none_or(is_date);
                    let names = if is_whole { &mut whole } else { &mut partial };
                    names.push((runs[start..end].to_vec(), id));
                }
                self.families.entry(family.clone()).or_default().push(id.into());
            }
            // The marks of `o1 (high)` end its runs.
            if self::runs(id).last().is_some_and(|(_, end)| end < id.len()) {
                self.add_literal(id, Said::Model([id.into()].into()));
            }
        }
        // "Heron 3" is the start of `heron-3-max` too, but it is `heron-3` where there is one.
        let taken: HashSet<_> = whole.iter().map(|(runs, _)| runs).collect();
        partial.retain(|(runs, _)| !taken.contains(runs));
        for (runs, id) in whole.into_iter().chain(partial) {
            self.add_loose(&runs, Some(Said::Model([id.into()].into())));
        }
    }

    /// What the longest name that `text` starts with says, and its length.
    pub(super) fn at(&self, text: &str) -> Option<(Option<Said>, usize)> {
        let (lengths, mut folded) =
            (self.starts.get(&*lower(runs(text).next()?.0))?, String::new());
        let loose = runs(text).filter_map(|(run, end)| {
            folded.extend(["-", &lower(run)]);
            Some((self.loose.get(&folded[1..])?.clone(), end))
        });
        let literal = |&end: &usize| {
            let (name, rest) = text.split_at_checked(end)?;
            let goes_on =
                name.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic);
            if goes_on { None } else { Some((Some(self.literal.get(&*lower(name))?.clone()), end)) }
        };
        let all = loose.chain(lengths.iter().filter_map(literal));
        let all = all.map(|(said, end)| (end + date_after(&text[end..], said.as_ref()), said));
        let whole = all.filter(|(end, _)| ends_at(text, *end) && *end >= word_length(text));
        whole.max_by_key(|(end, _)| *end).map(|(end, said)| (said, end))
    }

    /// What some code says, if all of it is a name.
    pub(super) fn exactly(&self, text: &str) -> Option<Option<Said>> {
        match self.at(text) {
            Some((said, length)) if length == text.len() => Some(said),
            _ => self.in_code.get(&text.to_lowercase()).cloned().map(Some),
        }
    }

    /// What some ordinary words may name. None if no name even starts with them.
    pub(super) fn by_words(&self, words: &[&str]) -> Option<Option<Said>> {
        self.by_words.get(&part_key(words)).cloned()
    }

    /// The models of a family.
    pub(super) fn family(&self, word: &str) -> Option<Said> {
        Some(Said::Model(self.families.get(&word.to_lowercase())?.as_slice().into()))
    }

    pub(super) fn is_hash(&self, run: &str) -> bool {
        let hex = (7..=64).contains(&run.len()) && run.bytes().all(|byte| byte.is_ascii_hexdigit());
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        let is_known =
            || digits >= 8 && self.archive.is_some_and(|it| it.with_prefix(run).next().is_some());
        hex && digits > 0 && (digits < run.len() || is_known())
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
