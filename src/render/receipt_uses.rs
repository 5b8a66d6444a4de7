//! Which reports use each receipt and each skill, and which amendments replaced a receipt.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::NaiveDate;
use foldhash::{HashMap, HashSet};

use super::address::{Link, row_url};
use crate::reading::Question;
use crate::receipt::Receipt;
use crate::report::{Comparison, Entry, Report, Row, RowKind};
use crate::version::{History, Ledger, Record};

#[derive(Clone, Copy)]
pub struct ReceiptUse<'a> {
    pub report: &'a Report,
    /// None if the receipt is only shown.
    pub row: Option<(&'a Comparison, &'a Row)>,
    /// The receipt's own run. A receipt that was run once may stand beside each run of another.
    pub run: Option<u32>,
    /// False for the earlier side, where one model is on both.
    pub is_last_side: bool,
}

/// An amendment that took a receipt out of its report.
pub struct Replacement<'a> {
    pub record: &'a Record,
    /// The hash of the receipt that stands in its place, if one does.
    pub by: Option<&'a str>,
}

#[derive(Default)]
pub struct SkillUses<'a> {
    /// Newest first.
    pub rows: Vec<ReceiptUse<'a>>,
    /// By model, the newest model first, and then the newest receipt first.
    pub receipts: Vec<&'a Arc<Receipt>>,
    /// The receipts that answers rest on, in the sets that are read together. By model, the newest
    /// model first, and then the set that gives the model's answer first.
    pub batches: Vec<Vec<&'a Arc<Receipt>>>,
}

#[derive(Default)]
pub struct ReceiptUses<'a> {
    /// Newest report first.
    pub by_receipt: HashMap<&'a str, Vec<ReceiptUse<'a>>>,
    pub skills: BTreeMap<&'a str, SkillUses<'a>>,
    /// Every receipt, skill by skill.
    pub receipts: Vec<&'a Arc<Receipt>>,
    /// Newest first.
    pub models: Vec<&'a str>,
    ages: HashMap<&'a str, usize>,
    replaced: HashMap<&'a str, Vec<Replacement<'a>>>,
    readings: HashMap<&'a str, ReceiptUse<'a>>,
    /// Each receipt's place among its skill's batches.
    batch_places: HashMap<&'a str, usize>,
    /// Each model's rows on leaderboards, newest first.
    pub ranked: BTreeMap<&'a str, Vec<ReceiptUse<'a>>>,
}

/// What the runs that are counted together share. The greatest gives the answer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Batch<'a> {
    stands: bool,
    is_reported: bool,
    date: Option<NaiveDate>,
    /// The report's id or, in no report, the hash of the skill's text.
    source: Option<&'a str>,
    /// False for the earlier side, where a report has one model on both.
    is_last_side: bool,
}

impl<'a> SkillUses<'a> {
    /// The batches of each model. The first of them gives the model's answer.
    pub fn by_model(&self) -> impl Iterator<Item = &[Vec<&'a Arc<Receipt>>]> {
        self.batches.chunk_by(|a, b| a[0].model == b[0].model)
    }
}

impl<'a> ReceiptUse<'a> {
    /// To the row, or to the report if the receipt is in none.
    pub fn link(&self) -> Link {
        let whole = Link::to_report(self.report);
        match self.row {
            Some((comparison, row)) => {
                Link { url: row_url(self.report, comparison, &row.id), ..whole }
            }
            None => whole,
        }
    }

    pub fn asks_about_help(&self) -> bool {
        self.row.is_some_and(|(comparison, _)| comparison.question() == Question::Help)
    }

    /// Why its row is in no tally.
    pub fn uncounted(&self) -> Option<&'a str> {
        self.row?.1.uncounted.as_deref()
    }
}

impl<'a> ReceiptUses<'a> {
    pub fn of(ledger: &'a Ledger) -> Self {
        let mut usages = Self::default();
        let mut reports: Vec<&Report> = ledger.facts.reports.values().collect();
        reports.sort_by_key(|report| Reverse((report.date, &report.id)));
        for report in reports {
            usages.add_report(report);
        }
        for history in ledger.histories.values() {
            usages.add_replacements(history);
        }
        usages.add_receipts(ledger.facts.archive.originals().map(|it| &it.receipt).collect());
        usages
    }

    pub fn of_receipt(&self, receipt: &Receipt) -> &[ReceiptUse<'a>] {
        self.by_receipt.get(receipt.hash.as_str()).map_or(&[], Vec::as_slice)
    }

    /// Where a receipt is read for whether the skill helped: in the latest report that asks that of
    /// it, or else in the first that compares it.
    pub fn reading(&self, receipt: &Receipt) -> Option<ReceiptUse<'a>> {
        self.readings.get(receipt.hash.as_str()).copied()
    }

    /// The runs that a receipt is read together with. None if no answer may rest on it.
    pub fn batch(&self, receipt: &Receipt) -> Option<&[&'a Arc<Receipt>]> {
        let place = self.batch_places.get(receipt.hash.as_str())?;
        Some(&self.skills[receipt.skill.as_str()].batches[*place])
    }

    /// For a skill without receipts, each model's row in the latest report that has one.
    pub fn latest_scores(&self, skill: &str) -> Vec<ReceiptUse<'a>> {
        let Some(uses) = self.skills.get(skill).filter(|uses| uses.receipts.is_empty()) else {
            return Vec::new();
        };
        let mut seen = HashSet::default();
        let is_first =
            |usage: &ReceiptUse<'a>| seen.insert(usage.row.map(|(_, row)| &row.id.model));
        uses.rows.iter().copied().filter(is_first).collect()
    }

    /// "run 2 of 3", for a receipt that is read together with others.
    pub fn place_among_runs(&self, receipt: &Receipt) -> Option<String> {
        let batch = self.batch(receipt).filter(|batch| batch.len() > 1)?;
        let place = || Some(batch.iter().position(|other| other.hash == receipt.hash)? + 1);
        Some(match self.reading(receipt).and_then(|usage| usage.run) {
            Some(run) if run as usize > batch.len() => format!("run {run}, one of {}", batch.len()),
            Some(run) => format!("run {run} of {}", batch.len()),
            None => format!("run {} of {}", place()?, batch.len()),
        })
    }

    pub fn replacements(&self, receipt: &Receipt) -> &[Replacement<'a>] {
        self.replaced.get(receipt.hash.as_str()).map_or(&[], Vec::as_slice)
    }

    /// Why no answer may rest on a receipt that no report compares.
    pub fn why_set_aside(&self, receipt: &Receipt) -> Option<&'static str> {
        if self.reading(receipt).is_some() {
            None
        } else if !self.replacements(receipt).is_empty() {
            Some("replaced")
        } else if !self.of_receipt(receipt).is_empty() {
            Some("shown, but not compared")
        } else {
            receipt.is_older_format().then_some("in an older format")
        }
    }

    /// A model's place in [`Self::models`].
    pub fn age_of(&self, model: &str) -> usize {
        self.ages.get(model).copied().unwrap_or(usize::MAX)
    }

    fn add_report(&mut self, report: &'a Report) {
        for comparison in report.comparisons() {
            for row in comparison.every_row() {
                let (place, run) = (Some((comparison, row)), row.id.run);
                let usage = ReceiptUse { report, row: place, run, is_last_side: true };
                match row.id.kind {
                    RowKind::Skill => self.add_row(usage, row),
                    RowKind::Model => self.ranked.entry(&row.id.name).or_default().push(usage),
                    RowKind::Case(_) | RowKind::Scenario => {}
                }
            }
        }
        for entry in report.untallied().flat_map(|column| column.entries()) {
            let uses = self.by_receipt.entry(&entry.receipt.hash).or_default();
            if !uses.iter().any(|usage| usage.report.id == report.id) {
                uses.push(ReceiptUse { report, row: None, run: entry.run, is_last_side: true });
            }
        }
    }

    fn add_row(&mut self, usage: ReceiptUse<'a>, row: &'a Row) {
        self.skills.entry(&row.id.name).or_default().rows.push(usage);
        let entries = row.entries();
        for (place, Entry { receipt, run, .. }) in entries.iter().enumerate() {
            let is_last_side =
                entries[place + 1..].iter().all(|later| later.receipt.model != receipt.model);
            let own = ReceiptUse { run: *run, is_last_side, ..usage };
            self.by_receipt.entry(&receipt.hash).or_default().push(own);
            // Reports come newest first.
            let known = self.readings.entry(&receipt.hash).or_insert(own);
            if !known.asks_about_help()
                && (own.asks_about_help() || known.report.id != own.report.id)
            {
                *known = own;
            }
        }
    }

    /// A receipt is as old as the first report that compared it, whichever reads it now.
    fn batch_of(&self, receipt: &'a Receipt) -> Batch<'a> {
        let (usage, uses) = (self.reading(receipt), self.of_receipt(receipt));
        let first = uses.iter().rfind(|usage| usage.row.is_some());
        Batch {
            stands: receipt.withdrawn.is_none(),
            is_reported: usage.is_some(),
            date: first.map_or(receipt.date, |first| Some(first.report.date)),
            source: usage.map_or(receipt.skill_hash.as_deref(), |usage| Some(&usage.report.id)),
            is_last_side: first.is_none_or(|first| first.is_last_side),
        }
    }

    /// A model is as old as its release or, where no receipt records that, as its first run.
    fn add_receipts(&mut self, mut receipts: Vec<&'a Arc<Receipt>>) {
        let mut born: HashMap<&str, Option<NaiveDate>> = HashMap::default();
        for receipt in &receipts {
            let known = born.entry(&receipt.model).or_default();
            *known = [*known, receipt.model_released, receipt.date].into_iter().flatten().min();
        }
        self.models = born.keys().copied().collect();
        self.models.sort_by_key(|model| Reverse((born[model], *model)));
        self.ages = self.models.iter().enumerate().map(|(age, model)| (*model, age)).collect();
        receipts.sort_by_cached_key(|receipt| {
            let run = self.reading(receipt).and_then(|usage| usage.run);
            (self.age_of(&receipt.model), Reverse(self.batch_of(receipt)), run, receipt.instant)
        });
        let mut latest = HashMap::default();
        for receipt in receipts {
            let (batch, stands) = (self.batch_of(receipt), self.why_set_aside(receipt).is_none());
            let skill = self.skills.entry(&receipt.skill).or_default();
            skill.receipts.push(receipt);
            if stands {
                let key = (&receipt.model, batch);
                if latest.get(&receipt.skill) != Some(&key) {
                    latest.insert(&receipt.skill, key);
                    skill.batches.push(Vec::new());
                }
                let place = skill.batches.len() - 1;
                skill.batches[place].push(receipt);
                self.batch_places.insert(&receipt.hash, place);
            }
        }
        self.receipts = self.skills.values().flat_map(|skill| &skill.receipts).copied().collect();
    }

    fn add_replacements(&mut self, history: &'a History) {
        let hashes = |record: &'a Record| -> HashSet<&'a str> {
            record.snapshot.receipts.values().map(|sealed| sealed.hash.as_str()).collect()
        };
        let mut accounted_for = history.last().map(hashes).unwrap_or_default();
        for [before, record] in history.records.array_windows().rev() {
            for (place, sealed) in &before.snapshot.receipts {
                if accounted_for.insert(&sealed.hash) {
                    let by = record.snapshot.receipts.get(place).map(|next| next.hash.as_str());
                    self.replaced.entry(&sealed.hash).or_default().push(Replacement { record, by });
                }
            }
        }
    }
}
