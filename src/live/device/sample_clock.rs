//! Notices sound that a device or a server has dropped without saying so.
//!
//! Sound that is only late catches up with the clock in a burst. Sound that is lost never does.

use std::time::{Duration, Instant};

/// Beyond a block's own length, sound may lag by this many seconds.
const TOLERATED_LAG: f64 = 0.06;
/// A lag that lasts this long is a loss. Shorter than the pause that ends a take, so that no take is saved first.
const CATCHING_UP: f64 = 0.4;
/// A device's clock may run this much slower than the computer's.
const DRIFT: f64 = 0.005;
/// A stream's latency settles within its first second.
const SETTLING: f64 = 1.0;

#[derive(Default)]
pub struct SampleClock {
    began: Option<Instant>,
    /// Seconds of sound so far.
    received: f64,
    /// By how many seconds a punctual block follows the clock.
    usual_lag: f64,
    late: Option<Lateness>,
}

struct Lateness {
    since_elapsed: f64,
    since_received: f64,
    least_excess: f64,
}

impl SampleClock {
    /// Takes note of a block, and gives how much has turned out to be missing.
    pub fn missing_before(&mut self, block: Duration, now: Instant) -> Option<Duration> {
        let (block, elapsed) = (block.as_secs_f64(), (now - *self.began.get_or_insert(now)).as_secs_f64());
        self.received += block;
        let lag = elapsed - self.received;
        self.usual_lag = if self.received < SETTLING { lag } else { lag.min(self.usual_lag + DRIFT * block) };
        let excess = lag - self.usual_lag;
        if excess < TOLERATED_LAG + block {
            self.late = None;
            return None;
        }
        let late = Lateness { since_elapsed: elapsed, since_received: self.received, least_excess: excess };
        let late = self.late.get_or_insert(late);
        late.least_excess = late.least_excess.min(excess);
        let lasted = (elapsed - late.since_elapsed).min(self.received - late.since_received);
        let missing = self.late.take_if(|_| lasted >= CATCHING_UP)?.least_excess;
        self.usual_lag += missing;
        Some(Duration::from_secs_f64(missing))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The losses that are found in blocks which arrive at these milliseconds.
    fn losses_ms(block_ms: u64, arrivals_ms: impl Iterator<Item = u64>) -> Vec<u128> {
        let (mut clock, began) = (SampleClock::default(), Instant::now());
        let note =
            |ms| clock.missing_before(Duration::from_millis(block_ms), began + Duration::from_millis(ms));
        arrivals_ms.filter_map(note).map(|missing| missing.as_millis()).collect()
    }

    #[test]
    fn jitter_stalls_and_drift_are_no_loss() {
        let mut rng = fastrand::Rng::with_seed(2);
        for block_ms in [5, 20, 170, 200] {
            let mut last = 0;
            let arrival = |number: u64| {
                let due = number * block_ms * 1002 / 1000;
                let delay = if last <= due && rng.u8(..100) == 0 { rng.u64(..1200) } else { rng.u64(..40) };
                last = last.max(due + delay);
                last
            };
            assert_eq!(losses_ms(block_ms, (0..20_000).map(arrival)), []);
        }
    }

    #[test]
    fn blocks_that_never_come_are_counted_once() {
        let found =
            losses_ms(20, (0..500).filter(|number| !(200..210).contains(number)).map(|number| 20 * number));
        assert!(matches!(found[..], [190..=200]), "{found:?}");
    }
}
