//! Seeded scores.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

use crate::Arm;
use crate::statistics::round;

/// How far one judge sample can fall from its answer's worth.
const JUDGE_REACH: f64 = 0.025;

pub struct Noise(ChaCha8Rng);

impl Noise {
    /// The same name gives the same numbers, whatever else is generated.
    pub fn new(name: &str) -> Self {
        Self(ChaCha8Rng::from_seed(Sha256::digest(name).into()))
    }

    /// Most often near `centre`, and never more than `reach` from it.
    pub fn around(&mut self, centre: f64, reach: f64) -> f64 {
        centre + reach * (self.0.random::<f64>() - self.0.random::<f64>())
    }

    /// Anywhere from 0 to 1.
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    pub fn samples(&mut self, worth: f64, count: usize) -> Vec<f64> {
        (0..count).map(|_| round(self.around(worth, JUDGE_REACH).clamp(0.0, 1.0), 2)).collect()
    }

    /// One answer, judged five times.
    pub fn judged(&mut self, worth: f64) -> Arm {
        Arm(vec![self.samples(worth, 5)])
    }

    /// Several answers that vary by up to `reach`, each judged three times.
    pub fn drawn(&mut self, worth: f64, reach: f64, draws: usize) -> Arm {
        let draw = |_| {
            let worth = self.around(worth, reach);
            self.samples(worth, 3)
        };
        Arm((0..draws).map(draw).collect())
    }
}
