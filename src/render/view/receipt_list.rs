//! A receipt as one line of a list.

use std::sync::Arc;

use serde::Serialize;

use super::answer::lift;
use super::{Link, Verdict, receipt_caveats, receipt_url};
use crate::fact::Kind;
use crate::reading::{Arms, Label, OwnVerdict, Question};
use crate::receipt::Receipt;
use crate::render::address::Listing;
use crate::render::answer::ReadRun;
use crate::render::receipt_uses::ReceiptUses;
use crate::version::Ledger;

#[derive(Serialize)]
pub struct ReceiptRow {
    pub url: String,
    pub hash: String,
    pub skill: String,
    pub model: String,
    pub run: Option<u32>,
    pub date: String,
    pub own: Verdict,
    /// Why it is withdrawn, if it is.
    pub withdrawn: Option<String>,
}

/// The same, where the list is not one report's.
#[derive(Serialize)]
pub struct ListedReceipt {
    #[serde(flatten)]
    pub row: ReceiptRow,
    /// Whether the skill helped, as its page says.
    pub verdict: Verdict,
    pub words: String,
    pub skill_url: String,
    pub lift: Option<String>,
    /// Whether an amendment put a caveat on its figures.
    pub caveat: bool,
    /// The reports that have it, oldest first.
    pub reports: Vec<Link>,
    /// The amendment that took it out of a report.
    pub replaced: Option<Link>,
}

impl ReceiptRow {
    pub fn of(receipt: &Arc<Receipt>, run: Option<u32>) -> Self {
        Self {
            run,
            url: receipt_url(&receipt.hash),
            hash: receipt.short_hash().to_owned(),
            skill: receipt.skill.clone(),
            model: receipt.model.clone(),
            date: receipt.date.map(|date| date.to_string()).unwrap_or_default(),
            own: own_verdict(receipt, OwnVerdict::of(receipt).label),
            withdrawn: receipt.withdrawn.clone(),
        }
    }
}

impl ListedReceipt {
    pub fn of(receipt: &Arc<Receipt>, usages: &ReceiptUses, ledger: &Ledger) -> Self {
        let uses = usages.of_receipt(receipt);
        let mut reports: Vec<_> = uses.iter().rev().map(|usage| usage.report).collect();
        reports.dedup_by_key(|report| &report.id);
        let (verdict, words) = match usages.why_set_aside(receipt) {
            Some(why) => (Label::NotMeasured.into(), why.to_owned()),
            None => {
                let run = ReadRun::of(receipt, usages.reading(receipt));
                (run.verdict(), run.words())
            }
        };
        Self {
            verdict,
            words,
            row: ReceiptRow::of(receipt, uses.iter().find_map(|usage| usage.run)),
            skill_url: Listing::Skill(&receipt.skill).address(),
            lift: lift(receipt, Arms::LIFT).map(|lift| Kind::Move.show(lift)),
            caveat: !receipt_caveats(receipt, ledger).is_empty(),
            reports: reports.into_iter().map(Link::to_report).collect(),
            replaced: usages.replacements(receipt).first().map(|it| Link::to_amendment(it.record)),
        }
    }
}

/// Whether a receipt's format is all that keeps it from a verdict of its own.
pub fn is_only_older(receipt: &Receipt) -> bool {
    receipt.is_older_format()
        && receipt.withdrawn.is_none()
        && receipt.run_shortcomings().is_empty()
}

/// One in an older format has no verdict of its own, which is no fault of its scores.
pub fn own_verdict(receipt: &Receipt, own: Label) -> Verdict {
    let verdict = Verdict::plain(own, Question::Help);
    if is_only_older(receipt) {
        Verdict { words: "in an older format", ..verdict }
    } else {
        verdict
    }
}
