//! The difference between two snapshots of a report, most important first.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::snapshot::Sealed;
use super::{Change, Snapshot};
use crate::fact::{Value, is_under};
use crate::number::{fixed, signed};
use crate::reading::Label;
use crate::text::{counted, short};

/// What a fact is about, in order of importance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Tally,
    Setting,
    Verdict,
    CaseVerdict,
    Other,
}

impl Topic {
    pub fn of(key: &str) -> Self {
        match key.split('/').collect::<Vec<_>>()[..] {
            [_, "tally", _] => Self::Tally,
            [_, name, "tally", _] if !matches!(name, "skill" | "scenario" | "column") => {
                Self::Tally
            }
            [_, "figure", _] => Self::Other,
            [_, "floor" | "rule"] | [_, _, "floor" | "rule"] => Self::Setting,
            [.., "case", _, "verdict"] => Self::CaseVerdict,
            [.., "verdict"] => Self::Verdict,
            _ => Self::Other,
        }
    }
}

/// A key as a reader would say it: "a-skill", or "peer › a-skill › run-2".
pub fn subject(key: &str) -> String {
    let structural =
        |part: &&str| matches!(*part, "tally" | "skill" | "scenario" | "case" | "verdict");
    key.split('/').skip(1).filter(|part| !structural(part)).collect::<Vec<_>>().join(" › ")
}

/// The keys and verdicts of a comparison's rows, or with `tallied` of what its tally counts.
pub fn verdicts<'a>(
    snapshot: &'a Snapshot,
    comparison: &str,
    tallied: bool,
) -> Vec<(&'a str, Label)> {
    let by_case =
        tallied && snapshot.methods.get(comparison).is_some_and(|method| method.unit == "cases");
    let topic = if by_case { Topic::CaseVerdict } else { Topic::Verdict };
    let facts = ["skill", "scenario"]
        .into_iter()
        .flat_map(|kind| snapshot.under(&format!("{comparison}/{kind}")));
    let labels = facts.filter_map(|(key, value)| {
        if let Value::Label(label) = value { Some((key.as_str(), *label)) } else { None }
    });
    labels.filter(|(key, _)| Topic::of(key) == topic && !key.contains("/control/case/")).collect()
}

#[derive(Debug, Serialize)]
pub struct Line {
    #[serde(flatten)]
    pub change: Change,
    pub subject: String,
}

/// One case in one version.
#[derive(Debug, PartialEq, Serialize)]
pub struct CaseState {
    pub verdict: Label,
    pub from: Option<Value>,
    pub to: Option<Value>,
    pub delta: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct CaseChange {
    pub key: String,
    pub subject: String,
    pub before: Option<CaseState>,
    pub after: Option<CaseState>,
}

/// A receipt or an evidence file that was replaced, added or removed.
#[derive(Debug, Serialize)]
pub struct Replacement {
    pub subject: String,
    pub before: Option<String>,
    pub after: Option<String>,
    pub differs: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Difference {
    pub tallies: Vec<Line>,
    pub settings: Vec<Line>,
    pub verdicts: Vec<Line>,
    pub cases: Vec<CaseChange>,
    pub receipts: Vec<Replacement>,
    #[serde(skip)]
    pub others: Vec<Change>,
    #[serde(skip)]
    changed: HashSet<String>,
}

/// One kind of change, as it is shown.
pub struct Section {
    pub title: &'static str,
    pub noun: &'static str,
    /// Each subject, with its before and after.
    pub lines: Vec<(String, [String; 2])>,
}

impl Difference {
    /// The sections that have a line, most important first.
    pub fn sections(&self) -> Vec<Section> {
        let facts = |lines: &[Line]| {
            lines.iter().map(|line| (line.subject.clone(), line.change.sides())).collect()
        };
        let cases = self.cases.iter().map(|case| {
            (
                case.subject.clone(),
                [&case.before, &case.after]
                    .map(|state| state.as_ref().map_or("absent".to_owned(), CaseState::words)),
            )
        });
        let receipts = self.receipts.iter().map(|receipt| {
            let [before, mut after] = [&receipt.before, &receipt.after]
                .map(|hash| hash.as_deref().map_or("absent", short).to_owned());
            if !receipt.differs.is_empty() {
                after += &format!(", which differs in {}", crate::text::listed(&receipt.differs));
            }
            (receipt.subject.clone(), [before, after])
        });
        let sections = [
            Section { title: "Tallies", noun: "tally", lines: facts(&self.tallies) },
            Section { title: "Rule", noun: "rule", lines: facts(&self.settings) },
            Section { title: "Verdicts", noun: "verdict", lines: facts(&self.verdicts) },
            Section { title: "Driving cases", noun: "case", lines: cases.collect() },
            Section { title: "Receipts and evidence", noun: "evidence", lines: receipts.collect() },
        ];
        sections.into_iter().filter(|section| !section.lines.is_empty()).collect()
    }

    pub fn between(before: &Snapshot, after: &Snapshot) -> Self {
        let mut difference = Self { receipts: replacements(before, after), ..Self::default() };
        let mut cases = BTreeSet::new();
        let mut changes = before.changes(after);
        // New facts about the same evidence, read the same way, come from a newer driftpress.
        if difference.receipts.is_empty() && before.methods == after.methods {
            changes.retain(|change| change.before.is_some() || change.key.contains("/figure/"));
        }
        for change in changes {
            difference.changed.insert(change.key.clone());
            let case = change.key.rsplit_once('/').map(|(parent, _)| parent);
            cases.extend(
                case.filter(|case| Topic::of(&format!("{case}/verdict")) == Topic::CaseVerdict)
                    .map(str::to_owned),
            );
            let lines = match Topic::of(&change.key) {
                Topic::Tally => &mut difference.tallies,
                Topic::Setting => &mut difference.settings,
                Topic::Verdict => &mut difference.verdicts,
                Topic::CaseVerdict | Topic::Other => {
                    difference.others.push(change);
                    continue;
                }
            };
            lines.push(Line { subject: subject(&change.key), change });
        }
        let label = |line: &Line| {
            line.change
                .key
                .rsplit_once('/')
                .map(|(tally, label)| (tally.len(), tally.to_owned(), Label::from_name(label)))
        };
        difference.tallies.sort_by_cached_key(label);
        for key in cases {
            let [before, after] = [before, after].map(|snapshot| CaseState::of(snapshot, &key));
            let verdicts = [&before, &after].map(|state| state.as_ref().map(|state| state.verdict));
            let drives =
                verdicts.iter().flatten().any(|verdict| Label::Separated.includes(*verdict));
            if drives || (verdicts[0] != verdicts[1] && !verdicts.contains(&None)) {
                difference.cases.push(CaseChange { subject: subject(&key), key, before, after });
            }
        }
        let listed: HashSet<&str> = difference.cases.iter().map(|case| case.key.as_str()).collect();
        difference.others.retain(|change| {
            !change.key.rsplit_once('/').is_some_and(|(parent, _)| listed.contains(parent))
        });
        difference
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.receipts.is_empty()
    }

    /// Whether the fact under `key`, or the one that it is a part of, has changed.
    pub fn touches(&self, key: &str) -> bool {
        let whole = ["/of", "/mean", "/sd", "/low", "/high", "/span", "/min", "/max"]
            .iter()
            .find_map(|part| key.strip_suffix(part));
        self.changed.contains(key) || whole.is_some_and(|whole| self.changed.contains(whole))
    }
}

impl CaseState {
    fn of(snapshot: &Snapshot, case: &str) -> Option<Self> {
        let get = |name: &str| snapshot.facts.get(&format!("{case}/{name}")).cloned();
        let Value::Label(verdict) = get("verdict")? else { return None };
        let (_, method) = snapshot.methods.iter().rfind(|(key, _)| is_under(case, key))?;
        let (from, to) = match (method.reading.as_str(), &method.columns[..]) {
            ("change", [from, to]) => (get(from), get(to)),
            _ => (get("baseline"), get("with-skill")),
        };
        Some(Self {
            verdict,
            from,
            to,
            delta: get("delta").and_then(|delta| Some(delta.scalar()?.1)),
        })
    }

    fn words(&self) -> String {
        let band = |band: &Option<Value>| match band {
            Some(Value::Band(_, mean, sd)) => format!("{} ± {}", fixed(*mean, 3), fixed(*sd, 3)),
            other => other.as_ref().map_or("lost".to_owned(), Value::rounded),
        };
        let delta = self.delta.map(|delta| format!(" ({})", signed(delta, 3))).unwrap_or_default();
        format!("{} to {}{delta}, {}", band(&self.from), band(&self.to), self.verdict.words())
    }
}

fn replacements(before: &Snapshot, after: &Snapshot) -> Vec<Replacement> {
    let replacement = |subject, hashes: [Option<&String>; 2], differs| {
        (hashes[0] != hashes[1]).then(|| Replacement {
            subject,
            before: hashes[0].cloned(),
            after: hashes[1].cloned(),
            differs,
        })
    };
    let places: BTreeSet<_> = before
        .receipts
        .keys()
        .chain(after.receipts.keys())
        .map(|(column, row)| (row, column))
        .collect();
    let receipts = places.into_iter().filter_map(|(row, column)| {
        let [old, new] =
            [before, after].map(|snapshot| snapshot.receipts.get(&(column.clone(), row.clone())));
        let differs = old.zip(new).map(|(old, new)| differing(old, new)).unwrap_or_default();
        replacement(
            format!("{} ({column})", subject(&format!("/{row}"))),
            [old, new].map(|sealed| sealed.map(|sealed| &sealed.hash)),
            differs,
        )
    });
    let paths: BTreeSet<_> = before
        .evidence
        .keys()
        .chain(after.evidence.keys())
        .filter(|_| !before.same_evidence(after))
        .collect();
    let files = paths.into_iter().filter_map(|path| {
        replacement(
            path.clone(),
            [before, after].map(|snapshot| snapshot.evidence.get(path)),
            Vec::new(),
        )
    });
    receipts.chain(files).collect()
}

fn differing(old: &Sealed, new: &Sealed) -> Vec<String> {
    let differs = old.traits.iter().filter_map(|(name, old)| {
        let new = new.traits.get(name).filter(|new| *new != old)?;
        Some(match name.as_str() {
            "rubrics" => {
                let kept: HashSet<_> = old.split(',').collect();
                counted(
                    new.split(',').filter(|rubric| !kept.contains(rubric)).count().max(1),
                    "rubric",
                )
            }
            "suite" | "skill-text" => name.replace('-', " "),
            _ => format!("{name} ({old} to {new})"),
        })
    });
    differs.collect()
}
