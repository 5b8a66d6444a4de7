//! Recomputes tokens, cost and latency from each call's usage and the receipt's own prices.

use super::Mode;
use super::node::{Checked, Node};
use super::rows::Row;
use super::verify::Schema;
use crate::diagnostic::{Code, Diagnostic};
use crate::json::Json;
use crate::number::{self, r6, round};

#[derive(Debug, Clone, Copy)]
pub struct Usage {
    input: Option<f64>,
    output: Option<f64>,
    wall_ms: Option<f64>,
}

impl Usage {
    pub(super) fn read(node: &Node) -> Checked<Option<Self>> {
        if node.is_null() {
            return Ok(None);
        }
        Ok(Some(Self {
            input: node.get("input_tokens").amount()?,
            output: node.get("output_tokens").amount()?,
            wall_ms: node.get("wall_ms").amount()?,
        }))
    }

    fn cost(self, price: Option<Price>) -> Option<f64> {
        let price = price?;
        Some(r6(self.input? / 1e6 * price.input + self.output? / 1e6 * price.output))
    }
}

/// US dollars per million tokens.
#[derive(Clone, Copy)]
struct Price {
    input: f64,
    output: f64,
}

fn price(run: &Node, model: Option<&str>) -> Checked<Option<Price>> {
    let Some(model) = model else { return Ok(None) };
    let snapshot = run.get("pricing_snapshot");
    let models = snapshot.get("models");
    let entry = models.get(model);
    let prices = entry.get("input_per_mtok").amount()?.zip(entry.get("output_per_mtok").amount()?);
    Ok(prices.map(|(input, output)| Price { input, output }))
}

/// One arm's calls, on average.
#[derive(Debug)]
pub struct Calls {
    pub count: usize,
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub cost: Option<f64>,
    pub median_ms: Option<f64>,
    quartiles_ms: Option<(f64, f64)>,
}

impl Calls {
    fn of(rows: &[Row], mode: Mode, price: Option<Price>) -> Self {
        let rows = rows.iter().filter(|row| row.mode == Some(mode));
        let calls: Vec<Usage> = rows.flat_map(|row| row.calls.iter().copied()).collect();
        let each = |field: &dyn Fn(&Usage) -> Option<f64>| {
            calls.iter().filter_map(field).collect::<Vec<_>>()
        };
        let walls = number::sorted(each(&|call| call.wall_ms));
        let median = |walls: &[f64]| number::median(walls).map(|median| round(median, 2));
        let half = walls.len() / 2;
        let quartiles = median(&walls[..half]).zip(median(&walls[walls.len() - half..]));
        Self {
            count: calls.len(),
            input_tokens: number::average(&each(&|call| call.input)).map(|n| round(n, 2)),
            output_tokens: number::average(&each(&|call| call.output)).map(|n| round(n, 2)),
            cost: number::mean(&each(&|call| call.cost(price))),
            median_ms: median(&walls),
            quartiles_ms: quartiles.filter(|_| walls.len() >= 4),
        }
    }

    /// Checks a stored arm, and says whether it was sealed empty in spite of these calls.
    fn check(&self, stored: &Node) -> Checked<bool> {
        let figures = [
            ("mean_input_tokens", self.input_tokens),
            ("mean_output_tokens", self.output_tokens),
            ("mean_cost_usd_per_call", self.cost),
            ("median_wall_ms", self.median_ms),
            ("wall_ms_p25", self.quartiles_ms.map(|(low, _)| low)),
            ("wall_ms_p75", self.quartiles_ms.map(|(_, high)| high)),
            ("wall_ms_iqr", self.quartiles_ms.map(|(low, high)| round(high - low, 2))),
        ];
        stored.object()?;
        let count = stored.get("call_count");
        let no_calls = count.is_null() || count.json.as_f64() == Some(0.0);
        if no_calls && figures.iter().all(|(name, _)| stored.json.get(name).is_null()) {
            return Ok(self.count > 0);
        }
        count.counts(self.count)?;
        figures.iter().try_for_each(|(name, value)| stored.get(name).is(*value)).map(|()| false)
    }
}

/// Differences are with-skill minus baseline. The judge's cost enters none of them.
#[derive(Debug)]
pub struct Economics {
    pub with_skill: Calls,
    pub baseline: Calls,
    pub generation_cost: Option<f64>,
    /// Over every measured draw.
    pub judge_cost: Option<f64>,
    /// What the receipt stores, where that counts only each row's last draw and so is less.
    pub partial_judge_cost: Option<f64>,
}

impl Economics {
    fn difference(&self, field: fn(&Calls) -> Option<f64>, places: u8) -> Option<f64> {
        Some(round(field(&self.with_skill)? - field(&self.baseline)?, places))
    }

    pub fn cost_per_call(&self) -> Option<f64> {
        self.difference(|calls| calls.cost, 6)
    }

    pub fn cost_per_1k(&self) -> Option<f64> {
        self.cost_per_call().map(|cost| round(cost * 1000.0, 4))
    }

    pub fn input_delta(&self) -> Option<f64> {
        self.difference(|calls| calls.input_tokens, 2)
    }

    pub fn output_delta(&self) -> Option<f64> {
        self.difference(|calls| calls.output_tokens, 2)
    }

    pub fn latency_delta(&self) -> Option<f64> {
        self.difference(|calls| calls.median_ms, 2)
    }

    /// Recomputes the economics and checks the stored ones. Nothing if no call has a usage.
    pub(super) fn verify(
        root: &Node,
        rows: &[Row],
        schema: Schema,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Option<Self>> {
        let (run, stored) = (root.get("run"), root.get("economics"));
        let model_price = price(&run, run.json.get("model_id").as_str())?;
        let (mut every_draw, mut last_draws) = (Vec::new(), Vec::new());
        for row in rows {
            let judge_price = price(&run, row.judge)?;
            every_draw.extend(row.judgings.iter().flatten().map(|usage| usage.cost(judge_price)));
            last_draws.extend(row.last_judging.map(|usage| usage.cost(judge_price)));
        }
        let calls: Vec<_> =
            rows.iter().flat_map(|row| &row.calls).map(|call| call.cost(model_price)).collect();
        let mut economics = Self {
            with_skill: Calls::of(rows, Mode::WithSkill, model_price),
            baseline: Calls::of(rows, Mode::Baseline, model_price),
            generation_cost: total(&calls),
            judge_cost: total(&every_draw),
            partial_judge_cost: None,
        };
        stored.object()?;
        if !stored.is_null() {
            if economics.check_arms(&stored, &run)? {
                let message =
                    "the economics were sealed empty, although the calls carry their usage";
                let warning = Diagnostic::warning(Code::EmptyField, message).at(stored.location());
                warnings.push(warning.note("costs are recomputed from the calls"));
            }
            let overhead = stored.get("judge_overhead");
            overhead.object()?;
            let answers: usize = rows.iter().map(|row| row.judgings.len()).sum();
            overhead.get("case_rows_measured").counts(last_draws.len())?;
            overhead.get("judged_draws_counted").counts(every_draw.len())?;
            overhead.get("judged_draws_missing_usage").counts(answers - every_draw.len())?;
            let sealed = overhead.get("total_cost_usd");
            // The rule changed somewhere after 0.7; the draw count is the sign that it has.
            let over_every_draw = !overhead.get("judged_draws_counted").is_null()
                || (schema.at_least(8) && sealed.json.as_f64() == economics.judge_cost);
            let expected = if over_every_draw { economics.judge_cost } else { total(&last_draws) };
            if expected.is_some() || sealed.json.as_f64() != Some(0.0) {
                sealed.is(expected)?;
            }
            economics.partial_judge_cost =
                expected.filter(|_| expected < economics.judge_cost && !sealed.is_null());
        }
        Ok((!calls.is_empty() || !every_draw.is_empty()).then_some(economics))
    }

    /// Checks the stored arms and differences, and says whether an arm was sealed empty.
    fn check_arms(&self, stored: &Node, run: &Node) -> Checked<bool> {
        let empty = self.with_skill.check(&stored.get("with_skill"))?
            | self.baseline.check(&stored.get("baseline"))?;
        stored.get("skill_incremental_cost_usd_per_call").is(self.cost_per_call())?;
        stored.get("skill_incremental_cost_usd_per_1k_calls").is(self.cost_per_1k())?;
        stored.get("output_tokens_delta").is(self.output_delta())?;
        stored.get("median_wall_ms_delta").is(self.latency_delta())?;
        stored.get("judge_excluded").agrees(&Json::Bool(true))?;
        let surface = run.json.get("surface").as_str();
        stored.get("surface").says(surface)?;
        match surface {
            Some("claude-cli" | "openai-cli") => stored.get("basis").says("metered-equivalent")?,
            Some("api" | "openai-api") => stored.get("basis").says("metered")?,
            _ => {}
        }
        Ok(empty)
    }
}

/// The sum, if there are costs and all of them are known.
fn total(costs: &[Option<f64>]) -> Option<f64> {
    costs.iter().copied().sum::<Option<f64>>().filter(|_| !costs.is_empty()).map(r6)
}
