//! Recomputes a row's `generation` block: each answer that was drawn, and their statistics.

use super::node::{Checked, Node};
use super::usage::{Usage, used};
use crate::json::Json;
use crate::number::{self, r6};
use crate::receipt::band::{Band, Spread};
use crate::receipt::case::Draw;

/// The answers of one row.
#[derive(Default)]
pub struct Answers {
    pub measured: Vec<Draw>,
    pub lost: usize,
    pub fake_tool_calls: usize,
    pub variance_ratio: Option<f64>,
    /// The call that gave each measured answer.
    pub calls: Vec<Usage>,
    /// The judge calls for each answer that was sent to the judge, measured or lost.
    pub judgings: Vec<Option<Usage>>,
    /// Lost answers that may have been sent to the judge. A call that timed out leaves no sign of
    /// itself but a `reason`, whose wording differs from one runner to the next.
    pub perhaps_judged: usize,
}

impl Answers {
    /// Reads and checks the draws of `row`. Where tests are `executed`, they give each its score.
    pub fn read(row: &Node, executed: bool) -> Checked<Self> {
        let generation = row.get("generation");
        let draws = generation.get("draws");
        let measured = Vec::with_capacity(draws.json.items().len());
        let mut answers = Self { measured, ..Self::default() };
        let (mut judge_sds, mut truncated, mut last) = (Vec::new(), 0, &Json::Null);
        for (index, draw) in draws.items()?.enumerate() {
            draw.get("draw_index").counts(index)?;
            truncated += usize::from(is_truncated(draw.json));
            if draw.json.get("capture_outcome").as_str() == Some("fake_tool_call") {
                answers.fake_tool_calls += 1;
            }
            match draw.json.get("status").as_str() {
                Some("measured") => {
                    judge_sds.push(answers.add_measured(&draw, executed)?);
                    last = draw.json;
                }
                Some("unmeasured") => answers.add_lost(&draw)?,
                _ => return Err(draw.get("status").expected("measured or unmeasured")),
            }
        }
        generation.get("n_truncated").counts(truncated)?;
        answers.check_statistics(&generation, number::mean(&judge_sds).unwrap_or(0.0))?;
        check_copies(row, last)?;
        Ok(answers)
    }

    /// The band over the measured answers.
    pub fn band(&self) -> Option<Band> {
        let means: Vec<f64> = self.measured.iter().map(|draw| draw.mean).collect();
        Band::over(&means, Spread::Draws)
    }

    /// Gives the spread of the draw's samples.
    fn add_measured(&mut self, draw: &Node, executed: bool) -> Checked<f64> {
        let list = draw.get("samples");
        let samples = list.scores()?;
        let mean = match samples[..] {
            // The share of the tests that passed, which is not rounded.
            [passed] if executed => passed,
            _ if executed => return Err(list.expected("one score, since tests gave it")),
            _ => number::mean(&samples).unwrap_or_default(),
        };
        let sd = number::sd(&samples);
        draw.get("mean").is(mean)?;
        draw.get("stddev").is(sd)?;
        self.measured.push(Draw { samples, mean, used: used(draw.json) });
        self.calls.extend(Usage::read(&draw.get("usage"))?);
        self.judgings.push(Usage::read(&draw.get("judge_usage"))?);
        Ok(sd)
    }

    fn add_lost(&mut self, draw: &Node) -> Checked {
        if !draw.json.get("samples").items().is_empty() {
            return Err(draw.invalid("is marked as lost, but has samples"));
        }
        draw.get("mean").is(None)?;
        draw.get("stddev").is(None)?;
        self.lost += 1;
        if draw.json.get("generation_hash").is_null() || is_truncated(draw.json) {
            return Ok(());
        }
        if judge_left_a_sign(draw.json) {
            self.judgings.push(Usage::read(&draw.get("judge_usage"))?);
        } else if draw.json.get("capture_outcome").as_str() != Some("fake_tool_call") {
            self.perhaps_judged += 1;
        }
        Ok(())
    }

    fn check_statistics(&mut self, generation: &Node, judge_sd: f64) -> Checked {
        let band = self.band();
        let sd = band.map_or(0.0, |band| band.sd);
        self.variance_ratio = (judge_sd != 0.0).then(|| r6(sd / judge_sd));
        let unavailable = match self.variance_ratio {
            Some(_) => None,
            None if self.measured.is_empty() => Some("no_measured_draws"),
            None if self.measured.iter().all(|draw| draw.samples.len() == 1) => {
                Some("single_judge_sample")
            }
            None => Some("judge_sd_zero"),
        };
        generation.get("n_drawn").counts(self.measured.len() + self.lost)?;
        generation.get("n_measured").counts(self.measured.len())?;
        generation.get("n_unmeasured").counts(self.lost)?;
        generation.get("mean").is(band.map(|band| band.mean))?;
        generation.get("sd").is(sd)?;
        generation.get("judge_sd_mean").is(judge_sd)?;
        generation.get("variance_ratio").is(self.variance_ratio)?;
        generation.get("variance_ratio_unavailable").says(unavailable)
    }
}

fn is_truncated(draw: &Json) -> bool {
    draw.get("truncated").as_bool() == Some(true)
}

fn judge_left_a_sign(draw: &Json) -> bool {
    !draw.get("judge_sample_hashes").items().is_empty() || !draw.get("judge_usage").is_null()
}

fn check_copies(row: &Node, last_measured: &Json) -> Checked {
    for field in ["samples", "generation_hash", "judge_sample_hashes", "judge_usage"] {
        let copy = row.get(field);
        if !matches!(copy.json, Json::Array(items) if items.is_empty()) {
            let note = "this field is a copy from the row's last measured draw";
            copy.agrees(last_measured.get(field)).map_err(|error| error.note(note))?;
        }
    }
    Ok(())
}
