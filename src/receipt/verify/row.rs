//! Recomputes one row of `results.cases`: one case under one mode.

use super::draws::Answers;
use super::format::Format;
use super::node::{Checked, Node};
use super::usage::{Usage, used};
use crate::number::r6;
use crate::receipt::band::{Band, Spread};
use crate::receipt::case::{Arm, Draw, Used};
use crate::receipt::economics::{Call, Price};
use crate::receipt::mode::Mode;

pub struct Row<'a> {
    pub node: Node<'a>,
    /// Absent for a mode that a newer schema added.
    pub mode: Option<Mode>,
    pub answers: Answers,
    /// Absent when the row was lost.
    pub band: Option<Band>,
    pub outcome: Option<&'a str>,
    pub judge: Option<&'a str>,
    pub rubric: Option<&'a str>,
    /// The row's own `judge_usage`: its last measured answer's.
    pub last_judging: Option<Usage>,
    /// Whether `band` is the stored one, which the rounded samples only come close to.
    pub band_is_declared: bool,
    reason: String,
}

impl<'a> Row<'a> {
    /// Reads a row, or gives its first fault: the rest would follow from that one.
    pub fn read(node: Node<'a>, format: Format) -> Checked<Self> {
        node.get("id").text()?;
        let mode = node.json.get("mode").as_str().and_then(Mode::from_name);
        if mode.is_none() && !format.is_newer() {
            return Err(node.get("mode").expected("with_skill, baseline or placebo"));
        }
        node.get("score").optional_score()?;
        node.get("mean").optional_score()?;
        let mut row = Self {
            node,
            mode,
            answers: Answers::default(),
            band: None,
            outcome: node.json.get("outcome").as_str(),
            judge: node.json.get("judge").get("model_id").as_str(),
            rubric: node.json.get("judge").get("rubric_hash").as_str(),
            last_judging: Usage::read(&node.get("judge_usage"))?,
            band_is_declared: false,
            reason: node.get("reason").optional_text()?.unwrap_or_default(),
        };
        row.read_scores(format)?;
        row.check_summary()?;
        Ok(row)
    }

    /// Whether its scores come from running tests, and not from a judge.
    pub fn is_executed(&self) -> bool {
        matches!(self.node.json.get("score_basis").as_str(), Some("hidden-tests" | "end-state"))
    }

    pub fn call(&self, usage: Usage, price: Option<Price>) -> Call {
        let (input_tokens, output_tokens) = usage.tokens.unzip();
        Call { mode: self.mode, input_tokens, output_tokens, wall_ms: usage.wall_ms, price }
    }

    pub fn into_arm(self) -> Arm {
        Arm {
            is_executed: self.is_executed(),
            band: self.band,
            band_is_declared: self.band_is_declared,
            draws: self.answers.measured,
            lost_draws: self.answers.lost,
            variance_ratio: self.answers.variance_ratio,
            reason: self.reason,
        }
    }

    fn read_scores(&mut self, format: Format) -> Checked {
        let node = self.node;
        let generation = node.get("generation");
        let lost = node.get("case_status").optional_str()?.is_some_and(|status| status != "ok");
        let has_samples = !node.json.get("samples").items().is_empty();
        if !generation.is_null() {
            self.answers = Answers::read(&node, self.is_executed())?;
            self.band = self.answers.band();
        } else if !has_samples && (lost || format.without_scores) {
            return Ok(());
        } else if format.has_draws && !lost {
            return Err(generation.expected("an object, since the receipt is generation-sampled"));
        } else if format.imported {
            self.read_imported_runs()?;
        } else {
            self.read_single_answer(format)?;
        }
        match (lost, self.band) {
            (true, Some(_)) => Err(node.invalid("is marked as lost, but has measured samples")),
            (false, None) => Err(node.invalid("has no measured draw, but is not marked as lost")),
            _ => Ok(()),
        }
    }

    /// Up to schema 0.4 a row is one answer, and in 0.1 it has a `score` in place of samples.
    fn read_single_answer(&mut self, format: Format) -> Checked {
        let node = self.node;
        let samples = node.get("samples");
        let (samples, spread) = if samples.is_null() && !format.at_least(2) {
            (vec![node.get("score").score()?], Spread::None)
        } else {
            (samples.scores()?, Spread::JudgeSamples)
        };
        self.band = Band::over(&samples, spread);
        if let Some(band) = self.band {
            self.answers.measured = vec![Draw { samples, mean: band.mean, used: used(node.json) }];
        }
        self.answers.calls.extend(Usage::read(&node.get("usage"))?);
        self.answers.judgings.push(self.last_judging);
        Ok(())
    }

    /// An importer works out the band first and rounds the samples afterwards, so its figures may
    /// be one unit in the sixth place from ours.
    fn read_imported_runs(&mut self) -> Checked {
        let node = self.node;
        let runs = node.get("samples").scores()?;
        self.answers.measured = runs
            .into_iter()
            .map(|score| Draw { samples: vec![score], mean: score, used: Used::default() })
            .collect();
        self.answers.calls.extend(Usage::read(&node.get("usage"))?);
        self.answers.judgings.push(self.last_judging);
        let stored_if_close = |field: &str, ours: f64| match node.json.get(field).as_f64() {
            Some(stored) if stored == r6(ours + 1e-6) || stored == r6(ours - 1e-6) => stored,
            _ => ours,
        };
        let recomputed = self.answers.band();
        self.band = recomputed.map(|band| Band {
            mean: stored_if_close("mean", band.mean),
            sd: stored_if_close("stddev", band.sd).abs(),
            ..band
        });
        self.band_is_declared = self.band != recomputed;
        Ok(())
    }

    fn check_summary(&mut self) -> Checked {
        let (node, band) = (self.node, self.band);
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
