//! Which reports use each receipt and each skill, and which amendments replaced a receipt.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::NaiveDate;
use foldhash::{HashMap, HashSet};

use super::address::{Link, row_url};
use crate::project::spec::Reading;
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
    /// For each model, its receipts in the latest report that has the pair.
    pub latest: BTreeMap<&'a str, (&'a Report, Vec<&'a Arc<Receipt>>)>,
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

    /// Least for the oldest report and, within that, for a comparison that reads the lift.
    pub fn seniority(&self) -> (NaiveDate, &'a str, bool) {
        let reads_lift = self.row.is_some_and(|(of, _)| of.plan.reading == Reading::Lift);
        (self.report.date, &self.report.id, !reads_lift)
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
        usages.add_receipts(ledger.facts.archive.originals().map(|it| &it.receipt).collect());
        for history in ledger.histories.values() {
            usages.add_replacements(history);
        }
        usages
    }

    pub fn of_receipt(&self, receipt: &Receipt) -> &[ReceiptUse<'a>] {
        self.by_receipt.get(receipt.hash.as_str()).map_or(&[], Vec::as_slice)
    }

    /// Where the report that a receipt was measured for reads it.
    pub fn first_reading(&self, receipt: &Receipt) -> Option<ReceiptUse<'a>> {
        let read = self.of_receipt(receipt).iter().filter(|usage| usage.row.is_some());
        read.copied().min_by_key(ReceiptUse::seniority)
    }

    pub fn replacements(&self, receipt: &Receipt) -> &[Replacement<'a>] {
        self.replaced.get(receipt.hash.as_str()).map_or(&[], Vec::as_slice)
    }

    /// Whether no answer may rest on a receipt: no report compares it, and it was replaced, or is
    /// only shown, or is in a format that does not say whether a model answered.
    pub fn is_set_aside(&self, receipt: &Receipt) -> bool {
        let uses = self.of_receipt(receipt);
        uses.iter().all(|usage| usage.row.is_none())
            && (!uses.is_empty()
                || !self.replacements(receipt).is_empty()
                || receipt.is_older_format())
    }

    /// A model's place in [`Self::models`].
    pub fn age_of(&self, model: &str) -> usize {
        self.ages.get(model).copied().unwrap_or(usize::MAX)
    }

    fn add_report(&mut self, report: &'a Report) {
        for comparison in report.comparisons() {
            for row in comparison.every_row().filter(|row| row.id.kind == RowKind::Skill) {
                self.add_row(report, comparison, row);
            }
        }
        for entry in report.untallied().flat_map(|column| column.entries()) {
            let uses = self.by_receipt.entry(&entry.receipt.hash).or_default();
            if !uses.iter().any(|usage| usage.report.id == report.id) {
                uses.push(ReceiptUse { report, row: None, run: entry.run, is_last_side: true });
            }
        }
    }

    fn add_row(&mut self, report: &'a Report, comparison: &'a Comparison, row: &'a Row) {
        let (id, entries) = (&row.id, row.entries());
        let usage =
            ReceiptUse { report, row: Some((comparison, row)), run: id.run, is_last_side: true };
        let skill = self.skills.entry(&id.name).or_default();
        skill.rows.push(usage);
        for (place, Entry { receipt, run, .. }) in entries.iter().enumerate() {
            let is_last_side =
                entries[place + 1..].iter().all(|later| later.receipt.model != receipt.model);
            let own = ReceiptUse { run: *run, is_last_side, ..usage };
            self.by_receipt.entry(&receipt.hash).or_default().push(own);
            if is_last_side {
                let (latest, receipts) =
                    skill.latest.entry(&receipt.model).or_insert((report, Vec::new()));
                if latest.id == report.id
                    && !receipts.iter().any(|known| known.hash == receipt.hash)
                {
                    receipts.push(receipt);
                }
            }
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
            let first = self.first_reading(receipt);
            let day = first.map_or(receipt.date, |usage| Some(usage.report.date));
            (self.age_of(&receipt.model), Reverse(day), first.and_then(|usage| usage.run))
        });
        for receipt in receipts {
            self.skills.entry(&receipt.skill).or_default().receipts.push(receipt);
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
