//! What a badge says of a receipt, such as "passing on heron-3".
//!
//! That is the receipt's own verdict, with two exceptions in which a report's reading is given and
//! the report is named: a receipt in an older format has no verdict of its own, and a report that
//! controls with a placebo does not ask what the receipt's own verdict answers.

use std::sync::Arc;

use super::Color;
use crate::project::spec;
use crate::reading::{Arms, Label, OwnReason, OwnVerdict};
use crate::receipt::{Mode, Receipt, Shortcoming, undated};
use crate::render::answer::ReadRun;
use crate::render::receipt_uses::ReceiptUse;
use crate::report::{Comparison, Row};
use crate::text::{counted, distinct};
use crate::version::Ledger;

fn word_and_color(verdict: Label) -> (&'static str, Color) {
    use Label::*;
    match verdict {
        Passed => ("passing", Color::GREEN),
        Improved | Above => (verdict.words(), Color::GREEN),
        Regressed | Below => (verdict.words(), Color::RED),
        Mixed => (verdict.words(), Color::ORANGE),
        // Without a direction, these two take no side.
        More | Less | NotEnoughDraws => (verdict.words(), Color::BLUE),
        Inconclusive => (verdict.words(), Color::YELLOW),
        NoSeparation => ("no separation", Color::GREY),
        _ => (verdict.words(), Color::GREY),
    }
}

pub struct Reading {
    /// The verdict alone: "passing".
    word: String,
    /// What follows it: "on heron-3".
    scope: String,
    /// Those two, or something that says more.
    pub message: String,
    pub color: Color,
}

fn on_model(receipt: &Receipt) -> String {
    format!("on {}", undated(&receipt.model))
}

impl Reading {
    /// `uses` are the receipt's places in reports, the latest first.
    pub fn of<'a>(
        receipt: &Arc<Receipt>,
        uses: impl Iterator<Item = &'a ReceiptUse<'a>> + Clone,
        ledger: &Ledger,
    ) -> Self {
        if receipt.withdrawn.is_none()
            && let Some(usage) = use_to_quote(receipt, uses.clone())
            && let Some((comparison, row)) = usage.row
        {
            return Self::of_report(receipt, usage, comparison, row, ledger);
        }
        let reason = OwnVerdict::of(receipt).reason;
        if receipt.is_older_format()
            && reason == OwnReason::NotMeasured(vec![Shortcoming::NoModelAttested])
        {
            return Self::new("in an older format".to_owned(), on_model(receipt), Color::GREY);
        }
        let mut own = Self::of_own(receipt, &reason, Arms::LIFT);
        let mut doubted = uses.map(|usage| (usage.report, doubts(usage, ledger)));
        if let Some((report, doubts)) = doubted.find(|(_, doubts)| !doubts.is_empty())
            && receipt.withdrawn.is_none()
        {
            let remark = format!(" (Report {}{doubts})", report.id);
            own.scope += &remark;
            own.message += &remark;
        }
        own
    }

    fn new(word: String, scope: String, color: Color) -> Self {
        Self { message: format!("{word} {scope}"), word, scope, color }
    }

    fn of_verdict(verdict: Label, arms: Arms, scope: String) -> Self {
        let (word, color) = word_and_color(verdict);
        let against = match verdict {
            _ if !arms.has(Mode::Placebo) => String::new(),
            _ if arms != Arms::PLACEBO => format!(", {},", arms.words()),
            Label::Above | Label::Below | Label::Withdrawn => String::new(),
            Label::NoSeparation => " from the placebo".to_owned(),
            _ => " against the placebo".to_owned(),
        };
        Self::new(format!("{word}{against}"), scope, color)
    }

    /// The verdict that the receipt has when its `arms` are read by the rule for one receipt.
    pub fn of_own(receipt: &Receipt, reason: &OwnReason, arms: Arms) -> Self {
        let verdict = match (reason.label(), arms) {
            (Label::Passed, Arms::PLACEBO) => Label::Above,
            (Label::Regressed, Arms::PLACEBO) => Label::Below,
            (verdict, _) => verdict,
        };
        let plain = Self::of_verdict(verdict, arms, on_model(receipt));
        let (word, model) = (&plain.word, undated(&receipt.model));
        let message = match reason {
            OwnReason::Withdrawn(why) => format!("{word}: {why}"),
            OwnReason::FakeToolCalls(calls) => format!(
                "{word}: {model} faked a tool call in {} of {} {} draws",
                calls.count,
                calls.draws,
                calls.mode.slug()
            ),
            _ if reason.needs_more_cases() && arms == Arms::LIFT => {
                format!("more cases needed on {model}")
            }
            _ if reason.lost_draws() > 0 => {
                format!("{} ({} lost)", plain.message, counted(reason.lost_draws(), "draw"))
            }
            _ => return plain,
        };
        Self { message, ..plain }
    }

    /// A row of scores, which has no receipt.
    pub fn of_scores(usage: &ReceiptUse, ledger: &Ledger) -> Option<Self> {
        let (comparison, row) = usage.row?;
        let [from, to] =
            comparison.paired()?.arms.each_ref().map(|arm| usage.report.arm_title(comparison, arm));
        let model = row
            .id
            .model
            .as_ref()
            .map(|model| format!(" on {}", undated(model)))
            .unwrap_or_default();
        let scope = format!(
            "({to} against {from}{model}, Report {}{})",
            usage.report.id,
            doubts(usage, ledger)
        );
        Some(Self::of_paired(comparison, row, scope))
    }

    fn of_paired(comparison: &Comparison, row: &Row, scope: String) -> Self {
        let arms = comparison.plan.arms;
        let Self { word, scope, color, .. } = Self::of_verdict(row.verdict, arms, scope);
        let measure = comparison.paired().map_or("", |paired| &paired.metric.title);
        let reversed = arms.from == Mode::WithSkill && arms.to == Mode::Baseline;
        let color = match comparison.better().and_then(|better| better.is_gain(row.verdict)) {
            Some(is_gain) if !reversed => {
                if is_gain {
                    Color::GREEN
                } else {
                    Color::RED
                }
            }
            _ => color,
        };
        let which = if reversed { " without the skill" } else { "" };
        Self::new(format!("{measure}{which}: {word}"), scope, color)
    }

    fn of_report(
        receipt: &Arc<Receipt>,
        usage: ReceiptUse,
        comparison: &Comparison,
        row: &Row,
        ledger: &Ledger,
    ) -> Self {
        // A report of changes never says whether the skill helped, and only lends its rule.
        let mut source = match comparison.plan.reading {
            spec::Reading::Change => format!("by the rule of Report {}", usage.report.id),
            _ => format!("Report {}", usage.report.id),
        };
        source += &doubts(&usage, ledger);
        let (arms, scope) = (comparison.plan.arms, format!("{} ({source})", on_model(receipt)));
        match comparison.paired() {
            Some(_) => Self::of_paired(comparison, row, scope),
            None if arms != Arms::LIFT => Self::of_verdict(row.verdict, arms, scope),
            // The row's verdict may be about a move or a price. A badge says whether the skill
            // helped this model, in the words of the skill's page.
            None => {
                let run = ReadRun::of(receipt, Some(usage));
                let (_, color) = word_and_color(run.help.nearest_verdict());
                Self::new(run.words(), format!("({}, {source})", undated(&receipt.model)), color)
            }
        }
    }
}

/// ", not counted" and ", with a caveat", where they hold of a receipt's row.
fn doubts(usage: &ReceiptUse, ledger: &Ledger) -> String {
    let mut doubts = String::new();
    if usage.uncounted().is_some() {
        doubts += ", not counted";
    }
    if let Some((comparison, row)) = usage.row
        && !ledger.caveats_under(&comparison.row_key(row)).is_empty()
    {
        doubts += ", with a caveat";
    }
    doubts
}

/// The use whose reading a badge gives in place of the receipt's own verdict, if there is one.
fn use_to_quote<'a>(
    receipt: &Receipt,
    uses: impl Iterator<Item = &'a ReceiptUse<'a>>,
) -> Option<ReceiptUse<'a>> {
    let reads = |usage: &ReceiptUse, mode| usage.row.is_some_and(|(of, _)| of.plan.arms.has(mode));
    let mut of_skill = uses.copied().filter(|usage| reads(usage, Mode::WithSkill));
    if !receipt.is_older_format() {
        return of_skill.find(|usage| reads(usage, Mode::Placebo));
    }
    of_skill.min_by_key(ReceiptUse::seniority)
}

/// The message and colour for the readings of repeated runs, one of which is `receipt`.
pub fn together(readings: &[Reading], receipt: &Receipt) -> (String, Color) {
    let scope = match distinct(readings.iter().map(|reading| &reading.scope))[..] {
        [shared] => shared.clone(),
        _ => on_model(receipt),
    };
    let words = distinct(readings.iter().map(|reading| &reading.word));
    if let ([word], [first, ..]) = (&words[..], readings) {
        // Runs that have one verdict for different reasons get only its word.
        let alike = readings.iter().all(|reading| reading.message == first.message);
        let message = if alike { first.message.clone() } else { format!("{word} {scope}") };
        return (message, first.color);
    }
    let count = |word: &&String| {
        format!("{} {word}", readings.iter().filter(|reading| reading.word == **word).count())
    };
    let counts: Vec<_> = words.iter().map(count).collect();
    (format!("runs disagree {scope}: {}", counts.join(", ")), Color::ORANGE)
}
