//! Sound for the tests, made from the starter vocabulary's synthetic voices.

use std::path::Path;

use tempfile::TempDir;
use warpword::internal::{Resampler, samples_from_ms};
use warpword::{Features, Recognizer, Recording, Vocabulary};

/// The word in one of the starter's voices.
pub fn said(word: &str, voice: usize) -> Vec<f32> {
    let starter = Vocabulary::starter();
    starter.samples(starter.word(word).unwrap().takes[voice]).unwrap()
}

pub fn resampled(samples: &[f32], from_hz: u32, to_hz: u32) -> Vec<f32> {
    let (mut resampler, mut output) = (Resampler::new(from_hz, to_hz).unwrap(), Vec::new());
    resampler.push(samples.iter().copied(), &mut output);
    resampler.finish(&mut output);
    output
}

/// One speaker's takes of some words run together: each take is a little higher and quicker.
/// Takes 0, 2 and 4 teach, and those between them test.
pub fn take(words: &str, number: u32) -> Vec<f32> {
    let trimmed = |word| {
        let samples = said(word, 0);
        let loud = |sample: &f32| sample.abs() > 0.02;
        samples[samples.iter().position(loud).unwrap()..samples.iter().rposition(loud).unwrap()].to_vec()
    };
    resampled(&words.split(' ').flat_map(trimmed).collect::<Vec<_>>(), 15_000 + 500 * number, 16_000)
}

pub fn silence(ms: usize) -> Vec<f32> {
    vec![0.0; samples_from_ms(ms)]
}

pub fn with_hiss(samples: &[f32], amplitude: f32) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(3);
    samples.iter().map(|sample| sample + amplitude * (2.0 * rng.f32() - 1.0)).collect()
}

pub fn teach(folder: &Path, words: &[&str]) -> Vocabulary {
    let mut vocabulary = Vocabulary::open_or_new(folder).unwrap();
    for word in words {
        for number in [0, 2, 4] {
            vocabulary.add(word, Recording::new(&take(word, number)).unwrap()).unwrap();
        }
    }
    vocabulary
}

pub fn recognizer_of(words: &[&str], features: Features) -> (Recognizer, TempDir) {
    let folder = TempDir::new().unwrap();
    (Recognizer::new(teach(folder.path(), words), features), folder)
}
