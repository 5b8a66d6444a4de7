//! Recomputes `economics.judge_overhead`.
//!
//! Older receipts add up only the last judging of each row. Those that have
//! `judged_draws_counted` add up every answer that was sent to the judge, even if it was then lost.

use super::format::Format;
use super::node::{Checked, Node};
use super::row::Row;
use super::usage::price;
use crate::number::r6;
use crate::receipt::economics::Call;

#[derive(Default)]
pub struct Judgings {
    /// One for each answer whose judging has a token count.
    pub every: Vec<Call>,
    /// One for each row that has a `judge_usage`.
    pub last: Vec<Call>,
    /// The answers that were surely sent to the judge, and those that may have been.
    sent: usize,
    perhaps_sent: usize,
    /// The rows with a judging that has a cost.
    costed_rows: usize,
}

impl Judgings {
    pub fn read(run: &Node, rows: &[Row]) -> Checked<Self> {
        let mut all = Self::default();
        for row in rows {
            // A lost row names no judge.
            let judge = row.judge.or(run.json.get("judge").get("model_id").as_str());
            let price = price(run, judge)?;
            let before = all.every.len();
            let counted =
                row.answers.judgings.iter().flatten().filter(|usage| usage.tokens.is_some());
            all.every.extend(counted.map(|usage| row.call(*usage, price)));
            all.last.extend(row.last_judging.map(|usage| row.call(usage, price)));
            all.sent += row.answers.judgings.len();
            all.perhaps_sent += row.answers.perhaps_judged;
            all.costed_rows += usize::from(price.is_some() && all.every.len() > before);
        }
        Ok(all)
    }

    /// Checks the stored overhead. Gives its total if that covers only a part of the judging.
    pub fn check(&self, overhead: &Node, format: Format) -> Checked<Option<f64>> {
        overhead.object()?;
        if !overhead.get("judged_draws_counted").is_null() {
            self.check_every_draw(overhead)?;
            return Ok(None);
        }
        overhead.get("case_rows_measured").counts(self.last.len())?;
        let unknown = self.sent - self.every.len();
        overhead
            .get("judged_draws_missing_usage")
            .is_within(unknown, unknown + self.perhaps_sent)?;
        let (stored, whole) = (overhead.get("total_cost_usd"), Call::total(&self.every));
        // The sum may have changed before the count was added, somewhere after 0.7.
        if stored.is_null() || (format.at_least(8) && stored.json.as_f64() == whole) {
            return Ok(None);
        }
        let partial = Call::total(&self.last);
        check_total(&stored, partial)?;
        Ok(if partial < whole { partial } else { None })
    }

    fn check_every_draw(&self, overhead: &Node) -> Checked {
        let costs: Vec<f64> = self.every.iter().filter_map(Call::cost).collect();
        overhead.get("case_rows_measured").counts(self.costed_rows)?;
        overhead.get("judged_draws_counted").counts(costs.len())?;
        // The format leaves open whether a usage without a price is a missing one.
        let missing = overhead.get("judged_draws_missing_usage");
        missing
            .is_within(self.sent - self.every.len(), self.sent + self.perhaps_sent - costs.len())?;
        let total = (!costs.is_empty()).then(|| r6(costs.iter().sum()));
        check_total(&overhead.get("total_cost_usd"), total)
    }
}

/// A total of nothing may be stored as 0.
fn check_total(stored: &Node, total: Option<f64>) -> Checked {
    if total.is_none() && stored.json.as_f64() == Some(0.0) { Ok(()) } else { stored.is(total) }
}
