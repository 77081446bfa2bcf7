//! The ring between a sound callback and its reader, which counts whatever is lost on the way.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use super::LONGEST_GAP;
use super::sample_clock::SampleClock;

/// Covers the reader being busy, as when it rebuilds templates.
const RING_SECONDS: usize = 10;

/// What has gone wrong with a stream. Shared by its threads.
#[derive(Default)]
pub struct Health {
    failure: OnceLock<String>,
    lost_microseconds: AtomicU64,
}

impl Health {
    pub fn fail(&self, cause: String) {
        self.failure.set(cause).ok();
    }

    pub fn failure(&self) -> Option<&String> {
        self.failure.get()
    }

    pub fn lose(&self, length: Duration) {
        self.lost_microseconds.fetch_add(length.as_micros().max(1) as u64, Ordering::AcqRel);
    }

    fn has_lost(&self) -> bool {
        self.lost_microseconds.load(Ordering::Acquire) > 0
    }
}

pub fn ring(samples_a_second: usize, health: Arc<Health>) -> (RingWriter, RingReader) {
    let (producer, consumer) = rtrb::RingBuffer::new(RING_SECONDS * samples_a_second);
    let clock = SampleClock::default();
    let writer = RingWriter { producer, samples_a_second, clock, last_block: None, health: health.clone() };
    (writer, RingReader { consumer, health })
}

pub struct RingWriter {
    producer: rtrb::Producer<f32>,
    samples_a_second: usize,
    clock: SampleClock,
    /// By the wall clock, which also runs while the computer sleeps.
    last_block: Option<SystemTime>,
    health: Arc<Health>,
}

impl RingWriter {
    pub fn health(&self) -> Arc<Health> {
        self.health.clone()
    }

    /// Never waits. After a loss nothing is written until the reader has learned of it, so that
    /// it knows where the gap lies.
    pub fn write(&mut self, block: impl ExactSizeIterator<Item = f32>) {
        let length = Duration::from_secs_f64(block.len() as f64 / self.samples_a_second as f64);
        if self.last_block.replace(SystemTime::now()).and_then(|last| last.elapsed().ok()) > Some(LONGEST_GAP)
        {
            // What the sound system has kept meanwhile is stale.
            self.health.fail("its sound was interrupted".into());
        }
        if let Some(missing) = self.clock.missing_before(length, Instant::now()) {
            self.health.lose(missing);
        }
        match self.producer.write_chunk_uninit(block.len()) {
            _ if self.health.failure().is_some() => {}
            Ok(room) if !self.health.has_lost() => drop(room.fill_from_iter(block)),
            _ => self.health.lose(length),
        }
    }
}

pub struct RingReader {
    consumer: rtrb::Consumer<f32>,
    pub health: Arc<Health>,
}

impl RingReader {
    /// Passes on what has arrived, and gives how much was lost after it.
    pub fn read(&mut self, mut take: impl FnMut(&[f32])) -> Option<Duration> {
        let has_lost = self.health.has_lost();
        let arrived = self.consumer.read_chunk(self.consumer.slots()).expect("that many have arrived");
        let (first, second) = arrived.as_slices();
        [first, second].into_iter().filter(|part| !part.is_empty()).for_each(&mut take);
        arrived.commit_all();
        has_lost.then(|| Duration::from_micros(self.health.lost_microseconds.swap(0, Ordering::AcqRel)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_is_either_read_in_order_or_counted_as_lost_at_its_place() {
        let ((mut writer, mut reader), mut rng) = (ring(100, Arc::default()), fastrand::Rng::with_seed(1));
        let (mut written, mut expected, mut losses) = (0, 0, 0);
        for _ in 0..200 {
            for _ in 0..rng.usize(0..30) {
                let count = rng.u32(1..100);
                writer.write((written..written + count).map(|number| number as f32));
                written += count;
            }
            let lost = reader.read(|samples| {
                assert!(samples.iter().zip(expected..).all(|(&sample, number)| sample == number as f32));
                expected += samples.len() as u32;
            });
            expected += (lost.unwrap_or_default().as_secs_f64() * 100.0).round() as u32;
            losses += usize::from(lost.is_some());
            assert_eq!(expected, written);
        }
        assert!(losses > 10);
    }
}
