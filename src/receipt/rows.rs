//! Recomputes one row from its samples and draws.

use super::economics::Usage;
use super::node::{Checked, Node};
use super::verify::Schema;
use super::{Arm, Band, Draw, Mode, Spread};
use crate::json::Json;
use crate::number::{self, r6};

pub struct Row<'a> {
    pub node: Node<'a>,
    pub id: String,
    /// Absent for a mode that a newer schema added.
    pub mode: Option<Mode>,
    pub arm: Arm,
    pub outcome: Option<&'a str>,
    pub judge: Option<&'a str>,
    /// The call that gave each measured answer.
    pub calls: Vec<Usage>,
    /// The judge calls for each measured answer.
    pub judgings: Vec<Option<Usage>>,
    /// The row's own `judge_usage`: its last answer's.
    pub last_judging: Option<Usage>,
}

impl<'a> Row<'a> {
    /// Reads a row, or gives its first fault: the rest would follow from that one.
    pub fn read(node: Node<'a>, schema: Schema, sampled: bool) -> Checked<Self> {
        let id = node.get("id").text()?;
        let mode = node.json.get("mode").as_str().and_then(Mode::from_name);
        if mode.is_none() && !schema.is_newer() {
            return Err(node.get("mode").expected("with_skill, baseline or placebo"));
        }
        let reason = node.get("reason").optional_text()?.unwrap_or_default();
        let mut row = Self {
            node,
            id,
            mode,
            arm: Arm { band: None, draws: Vec::new(), lost_draws: 0, variance_ratio: None, reason },
            outcome: node.json.get("outcome").as_str(),
            judge: node.json.get("judge").get("model_id").as_str(),
            calls: Vec::new(),
            judgings: Vec::new(),
            last_judging: Usage::read(&node.get("judge_usage"))?,
        };
        let lost = node.get("case_status").optional_str()?.is_some_and(|status| status != "ok");
        node.get("score").optional_score()?;
        node.get("mean").optional_score()?;
        let generation = node.get("generation");
        if !generation.is_null() {
            row.read_draws(&generation)?;
        } else if sampled && !lost {
            return Err(generation.expected("an object, since the receipt is generation-sampled"));
        } else if !lost || !node.json.get("samples").items().is_empty() {
            row.read_single_answer(schema)?;
        }
        match (lost, row.arm.band) {
            (true, Some(_)) => Err(node.invalid("is marked as lost, but has measured samples")),
            (false, None) => Err(node.invalid("has no measured draw, but is not marked as lost")),
            _ => row.check_summary().map(|()| row),
        }
    }

    fn read_single_answer(&mut self, schema: Schema) -> Checked {
        let node = self.node;
        let samples = node.get("samples");
        let (samples, spread) = if samples.is_null() && !schema.at_least(2) {
            (vec![node.get("score").score()?], Spread::None)
        } else {
            (scores(&samples)?, Spread::JudgeSamples)
        };
        self.arm.band = Band::over(&samples, spread);
        self.arm.draws.extend(self.arm.band.map(|band| Draw { samples, mean: band.mean }));
        self.calls.extend(Usage::read(&node.get("usage"))?);
        self.judgings.push(self.last_judging);
        Ok(())
    }

    fn read_draws(&mut self, generation: &Node) -> Checked {
        let draws = generation.get("draws");
        let (mut judge_sds, mut truncated, mut last) = (Vec::new(), 0, None);
        for (index, draw) in draws.items()?.enumerate() {
            draw.get("draw_index").counts(index)?;
            truncated += usize::from(draw.json.get("truncated").as_bool() == Some(true));
            let band = match draw.json.get("status").as_str() {
                Some("measured") => {
                    let samples = scores(&draw.get("samples"))?;
                    let band = Band::over(&samples, Spread::JudgeSamples);
                    self.arm.draws.extend(band.map(|band| Draw { samples, mean: band.mean }));
                    self.calls.extend(Usage::read(&draw.get("usage"))?);
                    self.judgings.push(Usage::read(&draw.get("judge_usage"))?);
                    last = Some(draw.json);
                    band
                }
                Some("unmeasured") if draw.json.get("samples").items().is_empty() => {
                    self.arm.lost_draws += 1;
                    None
                }
                Some("unmeasured") => {
                    return Err(draw.invalid("is marked as lost, but has samples"));
                }
                _ => return Err(draw.get("status").expected("measured or unmeasured")),
            };
            draw.get("mean").is(band.map(|band| band.mean))?;
            draw.get("stddev").is(band.map(|band| band.sd))?;
            judge_sds.extend(band.map(|band| band.sd));
        }

        let arm = &mut self.arm;
        let means: Vec<f64> = arm.draws.iter().map(|draw| draw.mean).collect();
        arm.band = Band::over(&means, Spread::Draws);
        let sd = number::sd(&means);
        let judge_sd = number::mean(&judge_sds).unwrap_or(0.0);
        arm.variance_ratio = (judge_sd != 0.0).then(|| r6(sd / judge_sd));
        let unavailable = match arm.variance_ratio {
            Some(_) => None,
            None if means.is_empty() => Some("no_measured_draws"),
            None if arm.draws.iter().all(|draw| draw.samples.len() == 1) => {
                Some("single_judge_sample")
            }
            None => Some("judge_sd_zero"),
        };
        generation.get("n_drawn").counts(means.len() + arm.lost_draws)?;
        generation.get("n_measured").counts(means.len())?;
        generation.get("n_unmeasured").counts(arm.lost_draws)?;
        generation.get("n_truncated").counts(truncated)?;
        generation.get("mean").is(number::mean(&means))?;
        generation.get("sd").is(sd)?;
        generation.get("judge_sd_mean").is(judge_sd)?;
        generation.get("variance_ratio").is(arm.variance_ratio)?;
        generation.get("variance_ratio_unavailable").says(unavailable)?;
        for copied in ["samples", "generation_hash", "judge_sample_hashes", "judge_usage"] {
            let copy = self.node.get(copied);
            if !matches!(copy.json, Json::Array(items) if items.is_empty()) {
                copy.agrees(last.map_or(&Json::Null, |draw| draw.get(copied))).map_err(
                    |error| error.note("this field is a copy from the row's last measured draw"),
                )?;
            }
        }
        Ok(())
    }

    fn check_summary(&mut self) -> Checked {
        let (node, band) = (self.node, self.arm.band);
        if band.is_some_and(|band| band.spread == Spread::None) {
            return node.get("mean").is(node.json.get("score").as_f64());
        }
        node.get("mean").is(band.map(|band| band.mean))?;
        node.get("score").is(band.map(|band| band.mean))?;
        node.get("stddev").is(band.map(|band| band.sd))?;
        if let Some((band, threshold)) = band.zip(node.get("threshold").optional_score()?) {
            self.outcome = Some(if band.low() <= threshold && threshold <= band.high() {
                "borderline"
            } else if band.mean >= threshold {
                "pass"
            } else {
                "fail"
            });
            node.get("outcome").says(self.outcome)?;
        }
        Ok(())
    }
}

fn scores(list: &Node) -> Checked<Vec<f64>> {
    let mut scores = Vec::with_capacity(list.json.items().len());
    for sample in list.items()? {
        scores.push(sample.score()?);
    }
    if scores.is_empty() { Err(list.invalid("is empty")) } else { Ok(scores) }
}
