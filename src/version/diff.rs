//! The difference between two snapshots of a report, most important first.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::keys::{in_words, key_of_case};
use super::meaning::Meaning;
use super::snapshot::Sealed;
use super::{Change, Snapshot};
use crate::fact::{Key, Measure, Subject, Topic, Value};
use crate::number::{fixed, signed};
use crate::reading::{Arms, Label};
use crate::text::{counted, segment, short};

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
    /// The named figures of a report that has nothing else.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Line>,
    /// The facts that the text cites from elsewhere.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cited: Vec<Line>,
    pub cases: Vec<CaseChange>,
    pub receipts: Vec<Replacement>,
    #[serde(skip)]
    pub others: Vec<Change>,
    #[serde(skip)]
    changed: HashSet<String>,
    #[serde(skip)]
    pub moved: Moved,
}

/// What prose may call the things whose facts changed.
#[derive(Debug, Default)]
pub struct Moved {
    /// Skills, cases, and the models of a leaderboard, as keys spell them.
    pub names: HashSet<String>,
    /// The verdicts that something gained or lost, or whose count changed.
    pub labels: BTreeSet<Label>,
}

impl Moved {
    fn add(&mut self, change: &Change, subject: &Subject, measure: Measure) {
        let model = subject.models.first().filter(|_| subject.metric.is_some());
        let names =
            [&subject.skill, &subject.scenario, &subject.case].into_iter().flatten().chain(model);
        self.names.extend(names.map(|name| segment(name).into_owned()));
        self.labels.extend(measure.counted_label());
        for value in [&change.before, &change.after].into_iter().flatten() {
            if let (Value::Label(label), Measure::Verdict) = (value, measure) {
                self.labels.insert(*label);
            }
        }
    }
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
            Section { title: "Figures", noun: "figure", lines: facts(&self.figures) },
            Section { title: "Cited from elsewhere", noun: "citation", lines: facts(&self.cited) },
            Section { title: "Driving cases", noun: "case", lines: cases.collect() },
            Section { title: "Receipts and evidence", noun: "evidence", lines: receipts.collect() },
        ];
        sections.into_iter().filter(|section| !section.lines.is_empty()).collect()
    }

    pub fn between(before: &Snapshot, after: &Snapshot) -> Self {
        let mut difference = Self { receipts: replacements(before, after), ..Self::default() };
        let same_evidence = difference.receipts.is_empty() && before.methods == after.methods;
        let meanings = [before, after].map(Snapshot::meanings);
        let (mut cases, mut tallies, mut others) = (BTreeSet::new(), Vec::new(), Vec::new());
        for change in before.changes(after) {
            let Meaning { subject, measure, .. } =
                meanings[usize::from(change.after.is_some())](&change.key);
            // New facts about the same evidence, read the same way, come from a newer driftpress.
            if same_evidence && change.before.is_none() && measure != Measure::Figure {
                continue;
            }
            difference.changed.insert(change.key.clone());
            difference.moved.add(&change, &subject, measure);
            let case = key_of_case(&change.key, &subject).map(str::to_owned);
            // A case's own line does not stand for what is known of its arms' draws.
            let case = case
                .filter(|_| !matches!(measure, Measure::MeasuredDraws | Measure::VarianceRatio));
            cases.extend(case.clone());
            let line = |change: Change| Line { subject: in_words(&change.key), change };
            match measure.topic(&subject) {
                Topic::Tally if subject.column.is_some() => others.push((case, change)),
                Topic::Tally => tallies.push((
                    (subject.comparison.clone(), subject.class.clone(), measure.counted_label()),
                    line(change),
                )),
                // A model that comes or goes is listed by its verdict.
                _ if measure == Measure::Title
                    && (change.before.is_none() || change.after.is_none()) =>
                {
                    others.push((case, change))
                }
                Topic::Setting => difference.settings.push(line(change)),
                Topic::Verdict => difference.verdicts.push(line(change)),
                Topic::Other if measure == Measure::Figure && after.methods.is_empty() => {
                    difference.figures.push(line(change))
                }
                Topic::CaseVerdict | Topic::Other => others.push((case, change)),
            }
        }
        tallies.sort_by(|a, b| a.0.cmp(&b.0));
        difference.tallies = tallies.into_iter().map(|(_, line)| line).collect();
        difference.cases =
            cases.into_iter().filter_map(|key| CaseChange::of(key, before, after)).collect();
        let listed: HashSet<&str> = difference.cases.iter().map(|case| case.key.as_str()).collect();
        others.retain(|(case, _)| case.as_deref().is_none_or(|case| !listed.contains(case)));
        difference.others = others.into_iter().map(|(_, change)| change).collect();
        match (&before.cited, &after.cited) {
            (Some(before), Some(after)) => difference.add_cited(before.changes(after)),
            // Format 1 did not hold them, so it cannot be said that none changed.
            (None, Some(after)) => difference.add_cited(after.unrecorded().changes(after)),
            (_, None) => {}
        }
        difference
    }

    fn add_cited(&mut self, changes: Vec<Change>) {
        // A chart of another report shows hundreds of facts.
        const LISTED: usize = 20;
        for change in changes {
            self.changed.insert(change.key.clone());
            if self.cited.len() < LISTED {
                self.cited.push(Line { subject: change.key.clone(), change });
            } else {
                self.others.push(change);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.receipts.is_empty()
    }

    /// Whether the fact under `key`, or the one that it is a part of, has changed.
    pub fn touches(&self, key: &str) -> bool {
        let whole = Key::whole_and_part(key).map(|(whole, _)| whole);
        self.changed.contains(key) || whole.is_some_and(|whole| self.changed.contains(whole))
    }
}

impl CaseChange {
    /// A case is listed if it drives a verdict on either side, or if its own verdict changed.
    fn of(key: String, before: &Snapshot, after: &Snapshot) -> Option<Self> {
        let [before, after] = [before, after].map(|snapshot| CaseState::of(snapshot, &key));
        let verdicts = [&before, &after].map(|state| state.as_ref().map(|state| state.verdict));
        let drives = verdicts.iter().flatten().any(|verdict| Label::Separated.includes(*verdict));
        let changed = verdicts[0] != verdicts[1] && !verdicts.contains(&None);
        (drives || changed).then(|| Self { subject: in_words(&key), key, before, after })
    }
}

impl CaseState {
    fn of(snapshot: &Snapshot, case: &str) -> Option<Self> {
        let get = |name: &str| snapshot.facts.get(&format!("{case}/{name}")).cloned();
        let Value::Label(verdict) = get("verdict")? else { return None };
        let method = snapshot.method_of(case)?;
        let (from, to) = match (method.reading.as_str(), &method.columns[..]) {
            ("change", [from, to]) => (get(from), get(to)),
            _ => {
                let arms = method.arms.unwrap_or(Arms::LIFT);
                (get(arms.from.slug()), get(arms.to.slug()))
            }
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
            format!("{} ({column})", in_words(&format!("/{row}"))),
            [old, new].map(|sealed| sealed.map(|sealed| &sealed.hash)),
            differs,
        )
    });
    let mut paths = BTreeSet::new();
    if !before.same_evidence(after) {
        paths.extend(before.evidence.keys().chain(after.evidence.keys()));
    }
    let files = paths.into_iter().filter_map(|path| {
        let hashes = [before, after].map(|snapshot| snapshot.evidence.get(path));
        replacement(path.clone(), hashes, Vec::new())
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
