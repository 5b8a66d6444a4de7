//! How the stages say how far they are, without printing.

/// Hears of a stage with its number of steps, and then of each step.
pub trait Listener: Send + Sync {
    fn start(&self, stage: &'static str, steps: usize);
    fn step(&self);
}

#[derive(Default)]
pub struct Progress(pub Option<Box<dyn Listener>>);

impl Progress {
    pub fn start(&self, stage: &'static str, steps: usize) {
        if let Some(listener) = &self.0 {
            listener.start(stage, steps);
        }
    }

    pub fn step(&self) {
        if let Some(listener) = &self.0 {
            listener.step();
        }
    }
}
