//! Times builds in turns, so that a change in the machine's speed falls on all of them alike.

use std::time::{Duration, Instant};

/// How long to measure.
#[derive(Clone, Copy)]
pub struct Rounds {
    pub count: usize,
    /// A build is called often enough in each round to fill this time.
    pub turn: Duration,
}

impl Rounds {
    /// Each build is a list of copies of one function, which are used in rotation.
    /// `call(copy, times)` must call the copy that many times.
    pub fn time<F: Copy>(self, builds: &[Vec<F>], mut call: impl FnMut(F, usize)) -> Vec<Times> {
        let mut clock = |copy, calls| {
            let start = Instant::now();
            call(copy, calls);
            start.elapsed()
        };
        let mut calls = vec![1; builds.len()];
        for (copies, calls) in builds.iter().zip(&mut calls) {
            // A first call pays for page faults.
            for &copy in copies {
                clock(copy, 1);
            }
            while clock(copies[0], *calls) < self.turn {
                *calls *= 2;
            }
        }

        let mut times = vec![Times(Vec::new()); builds.len()];
        for round in 0..self.count {
            // The order rotates too, so that no build is always first.
            for build in (0..builds.len()).map(|place| (place + round) % builds.len()) {
                let copy = builds[build][round % builds[build].len()];
                let seconds = clock(copy, calls[build]).as_secs_f64();
                times[build].0.push(seconds * 1e9 / calls[build] as f64);
            }
        }
        times
    }
}

/// One build's nanoseconds a call, in each round.
#[derive(Clone)]
pub struct Times(Vec<f64>);

impl Times {
    pub fn median(&self) -> f64 {
        sorted(self.0.clone())[self.0.len() / 2]
    }

    /// How many times faster this build is than `other`, compared round by round.
    pub fn speedup_over(&self, other: &Self) -> Ratio {
        let ratios = sorted(other.0.iter().zip(&self.0).map(|(other, own)| other / own).collect());
        let middle = ratios.len() / 2;
        // The rank of the true median is binomial, with a standard deviation of sqrt(n) / 2.
        let reach =
            ((0.98 * (ratios.len() as f64).sqrt()).ceil() as usize).min((ratios.len() - 1) / 2);
        let median = ratios[middle];
        let error = (ratios[middle + reach] - median).max(median - ratios[middle - reach]);
        Ratio { median, noise: error / median }
    }
}

/// A measured speed-up.
pub struct Ratio {
    pub median: f64,
    /// The reach of the median's 95% confidence interval, as a fraction of the median.
    pub noise: f64,
}

pub fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> f64 {
    let logarithms = Vec::from_iter(ratios.into_iter().map(f64::ln));
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}

fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    values
}
