//! A report's facts and evidence at one moment.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::Citations;
use super::meaning::Meaning;
use crate::fact::{Facts, Subject, Value, is_under};
use crate::project::spec::Reading;
use crate::reading::Arms;
use crate::receipt::Receipt;
use crate::report::{Report, RowId};
use crate::text::{distinct, segment, short};

/// How a comparison was read.
#[derive(Debug, Clone, PartialEq)]
pub struct Method {
    pub name: String,
    pub reading: String,
    pub unit: String,
    pub rule: String,
    pub floor: String,
    pub columns: Vec<String>,
    /// The two arms of a lift, unless they are the baseline and the skill.
    pub arms: Option<Arms>,
}

/// A receipt, with enough about it to say what differs in one that replaces it.
#[derive(Debug, Clone, PartialEq)]
pub struct Sealed {
    pub hash: String,
    pub traits: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    pub facts: BTreeMap<String, Value>,
    /// By the same keys. A record in format 1 or 2 has none.
    pub meanings: HashMap<String, Meaning>,
    /// By the comparison's key.
    pub methods: BTreeMap<String, Method>,
    /// By column and row.
    pub receipts: BTreeMap<(String, String), Sealed>,
    /// The hash of each other file, by its path.
    pub evidence: BTreeMap<String, String>,
    /// What the report's text cites from elsewhere. A record in format 1 does not say.
    pub cited: Option<Citations>,
}

/// A fact that is not what it was.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Change {
    pub key: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

impl Sealed {
    fn of(receipt: &Receipt) -> Self {
        let rubrics: BTreeSet<_> =
            receipt.cases.iter().filter_map(|case| case.rubric.as_deref().map(short)).collect();
        let traits = [
            ("judge", receipt.judge.model.clone()),
            ("model", Some(receipt.model.clone())),
            ("rubrics", Some(Vec::from_iter(rubrics).join(","))),
            ("runner", receipt.runner.clone()),
            ("skill-text", receipt.skill_hash.as_deref().map(|hash| short(hash).to_owned())),
            ("suite", receipt.suite_hash.as_deref().map(|hash| short(hash).to_owned())),
        ];
        let traits = traits.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        Self { hash: receipt.hash.clone(), traits: traits.collect() }
    }
}

impl Snapshot {
    pub fn of(report: &Report, facts: &Facts) -> Self {
        let facts = facts.under(&report.id);
        let meanings = facts.iter().map(|fact| (fact.key.clone(), Meaning::of(fact))).collect();
        let facts = facts.into_iter().map(|fact| (fact.key, fact.value)).collect();
        Self { facts, meanings, ..Self::without_facts(report) }
    }

    /// Only what a report reads, and how.
    pub fn without_facts(report: &Report) -> Self {
        let methods = report.comparisons().map(|comparison| {
            let plan = &comparison.plan;
            let (rule, floor) = match plan.reading {
                Reading::Paired | Reading::Ranking => {
                    (plan.interval_method().to_string(), String::new())
                }
                _ => (plan.rule.kind.to_string(), plan.rule.floor.to_string()),
            };
            let method = Method {
                name: plan.name.clone(),
                reading: plan.reading.to_string(),
                unit: plan.unit.to_string(),
                rule,
                floor,
                arms: (plan.arms != Arms::LIFT).then_some(plan.arms),
                columns: comparison.column_names.iter().map(|name| name.to_string()).collect(),
            };
            (comparison.key.clone(), method)
        });
        let receipts = report.columns.iter().flat_map(|column| {
            column.entries().iter().map(|entry| {
                (
                    (column.name.to_string(), RowId::of(entry, true).key()),
                    Sealed::of(&entry.receipt),
                )
            })
        });
        Self {
            methods: methods.collect(),
            receipts: receipts.collect(),
            evidence: report.evidence.clone(),
            ..Self::default()
        }
    }

    /// The method of the comparison that a key is in.
    pub fn method_of(&self, key: &str) -> Option<&Method> {
        self.methods.iter().rfind(|(start, _)| is_under(key, start)).map(|(_, method)| method)
    }

    /// The hash and the title of each receipt behind a fact.
    pub fn receipts_behind(&self, subject: &Subject) -> Vec<(String, String)> {
        let own = self.receipts.iter().filter_map(|((column, row), sealed)| {
            let mut segments = row.split('/').skip(1);
            let (skill, spelled, run) = (segments.next()?, segments.next()?, segments.next());
            let model = sealed.traits.get("model").map_or(spelled, String::as_str);
            let is_own =
                subject.skill.as_deref().is_none_or(|own| own == skill || segment(own) == skill)
                    && subject.models.iter().any(|own| **own == *model)
                    && subject.column.as_deref().is_none_or(|own| own == column)
                    && run.zip(subject.run).is_none_or(|(run, own)| run == format!("run-{own}"));
            is_own.then(|| (skill, sealed.hash.clone(), format!("{skill} on {model}")))
        });
        let mut own = distinct(own);
        own.sort_by_key(|(skill, ..)| *skill);
        own.into_iter().map(|(_, hash, title)| (hash, title)).collect()
    }

    /// The facts at or below a key.
    pub fn under<'a>(
        &'a self,
        prefix: &str,
    ) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
        // `0` is the character after `/`.
        self.facts
            .get_key_value(prefix)
            .into_iter()
            .chain(self.facts.range(format!("{prefix}/")..format!("{prefix}0")))
    }

    /// Every fact that differs in `after`, is gone from it or is new in it.
    pub fn changes(&self, after: &Self) -> Vec<Change> {
        let keys: BTreeSet<&String> = self.facts.keys().chain(after.facts.keys()).collect();
        let change = |key: &String| {
            let (before, after) = (self.facts.get(key), after.facts.get(key));
            (before != after).then(|| Change {
                key: key.clone(),
                before: before.cloned(),
                after: after.cloned(),
            })
        };
        keys.into_iter().filter_map(change).collect()
    }

    /// Whether the same receipts and files stand behind both. A moved file is the same file.
    pub fn same_evidence(&self, other: &Self) -> bool {
        fn hashes(snapshot: &Snapshot) -> Vec<&String> {
            let mut hashes: Vec<_> = snapshot
                .receipts
                .values()
                .map(|sealed| &sealed.hash)
                .chain(snapshot.evidence.values())
                .collect();
            hashes.sort();
            hashes
        }
        hashes(self) == hashes(other)
    }
}

impl Change {
    /// "7/tally/mixed: 3 → 2".
    pub fn with_key(&self) -> String {
        let [before, after] = self.sides();
        format!("{}: {before} → {after}", self.key)
    }

    /// Before and after, with a total that both share left out.
    pub fn sides(&self) -> [String; 2] {
        let sides = [&self.before, &self.after];
        let show = |how: fn(&Value) -> String| {
            sides.map(|side| side.as_ref().map_or("absent".to_owned(), how))
        };
        match (sides, show(Value::rounded)) {
            ([Some(Value::Count { n: a, of: x }), Some(Value::Count { n: b, of: y })], _)
                if x == y =>
            {
                [a.to_string(), b.to_string()]
            }
            (_, [before, after]) if before == after => show(Value::to_string),
            (_, rounded) => rounded,
        }
    }
}
