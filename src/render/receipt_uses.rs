//! Which reports use each receipt and each skill.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::fact::Facts;
use crate::receipt::Receipt;
use crate::report::{Comparison, PairedRow, Report, Row};

#[derive(Clone, Copy)]
pub struct ReceiptUse<'a> {
    pub report: &'a Report,
    /// None if the receipt is only shown.
    pub row: Option<(&'a Comparison, UsedIn<'a>)>,
}

#[derive(Clone, Copy)]
pub enum UsedIn<'a> {
    Row(&'a Row),
    Paired(&'a PairedRow),
}

#[derive(Default)]
pub struct SkillUses<'a> {
    /// Newest first.
    pub rows: Vec<ReceiptUse<'a>>,
    pub receipts: usize,
    /// For each model, its receipts in the latest report that has the pair.
    pub latest: BTreeMap<&'a str, (&'a Report, Vec<&'a Arc<Receipt>>)>,
}

#[derive(Default)]
pub struct ReceiptUses<'a> {
    pub by_receipt: HashMap<&'a str, Vec<ReceiptUse<'a>>>,
    pub skills: BTreeMap<&'a str, SkillUses<'a>>,
}

impl<'a> ReceiptUses<'a> {
    pub fn of(facts: &'a Facts) -> Self {
        let mut usages = Self::default();
        for original in facts.archive.originals() {
            usages.skills.entry(&original.receipt.skill).or_default().receipts += 1;
        }
        let mut reports: Vec<&Report> = facts.reports.values().collect();
        reports.sort_by_key(|report| std::cmp::Reverse((report.date, &report.id)));
        for report in reports {
            for comparison in report.comparisons() {
                let paired = comparison.paired_rows().iter().map(UsedIn::Paired);
                for row in comparison.every_row().map(UsedIn::Row).chain(paired) {
                    usages.add_row(report, comparison, row);
                }
            }
            for entry in report.untallied().flat_map(|column| &column.entries) {
                let uses = usages.by_receipt.entry(&entry.receipt.hash).or_default();
                if !uses.iter().any(|usage| usage.report.id == report.id) {
                    uses.push(ReceiptUse { report, row: None });
                }
            }
        }
        usages
    }

    fn add_row(&mut self, report: &'a Report, comparison: &'a Comparison, row: UsedIn<'a>) {
        let (id, entries) = match row {
            UsedIn::Row(row) => (&row.id, row.entries.as_slice()),
            UsedIn::Paired(row) => (&row.id, row.entry.as_slice()),
        };
        let usage = ReceiptUse { report, row: Some((comparison, row)) };
        let skill = self.skills.entry(&id.skill).or_default();
        skill.rows.push(usage);
        for (place, entry) in entries.iter().enumerate() {
            let receipt = &entry.receipt;
            self.by_receipt.entry(&receipt.hash).or_default().push(usage);
            // Where one model is on both sides, the earlier side is no longer the state of things.
            let superseded =
                entries[place + 1..].iter().any(|later| later.receipt.model == receipt.model);
            if !superseded {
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
}
