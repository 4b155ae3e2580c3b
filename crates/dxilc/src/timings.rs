//! Where a compile's time goes.

use std::time::{Duration, Instant};

/// The time spent in each step, in the order of their first runs.
#[derive(Clone, Debug, Default)]
pub struct Timings {
    enabled: bool,
    steps: Vec<(&'static str, Duration)>,
}

impl Timings {
    pub(crate) fn new(enabled: bool) -> Self {
        Self { enabled, steps: Vec::new() }
    }

    /// Runs a step, and adds its time to those of the same name.
    pub(crate) fn time<T>(&mut self, name: &'static str, step: impl FnOnce() -> T) -> T {
        let start = self.enabled.then(Instant::now);
        let result = step();
        if let Some(start) = start {
            self.add(name, start.elapsed());
        }
        result
    }

    /// Runs several steps, each of which gives its name as it ends.
    pub(crate) fn time_each<T>(
        &mut self,
        steps: impl FnOnce(&mut dyn FnMut(&'static str)) -> T,
    ) -> T {
        let mut last = self.enabled.then(Instant::now);
        steps(&mut |name| {
            if let Some(start) = &mut last {
                self.add(name, std::mem::replace(start, Instant::now()).elapsed());
            }
        })
    }

    fn add(&mut self, name: &'static str, time: Duration) {
        match self.steps.iter_mut().find(|(step, _)| *step == name) {
            Some((_, total)) => *total += time,
            None => self.steps.push((name, time)),
        }
    }

    /// Each step's name and time; none unless
    /// [`Options::time_passes`](crate::Options::time_passes) is set.
    pub fn steps(&self) -> &[(&'static str, Duration)] {
        &self.steps
    }
}
