use std::f64::consts::TAU;

use warpword::Features;
use warpword::internal::{self, FrontEnd};

use crate::speech::{said, with_hiss};

/// Half a second of a rising, swelling buzz, as the fixtures' recipes make it.
fn glide() -> Vec<f32> {
    let sample = |seconds: f64| {
        let phase = TAU * (110.0 * seconds + 80.0 * seconds * seconds);
        0.2 * (TAU * seconds).sin() * (1..=40).map(f64::from).map(|k| (k * phase).sin() / k).sum::<f64>()
    };
    (0..8000).map(|at| sample(f64::from(at) / 16_000.0) as f32).collect()
}

fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance), "{found:?}\n{expected:?}");
}

#[test]
fn mfccs_agree_with_librosa() {
    let expected: Vec<Vec<f32>> = serde_json::from_str(include_str!("../fixtures/mfcc.json")).unwrap();
    let found = warpword::audio::mfcc(&glide()).slice(0..48);
    assert_eq!(found.rows().step_by(6).count(), expected.len());
    found.rows().step_by(6).zip(&expected).for_each(|(found, expected)| assert_close(found, expected, 0.005));
}

#[test]
fn the_encoder_gives_what_the_trained_model_gave() {
    let expected: Vec<Vec<f32>> = serde_json::from_str(include_str!("../fixtures/encoder.json")).unwrap();
    let frames = FrontEnd::frames_of(Features::Learned, &glide());
    let probability = |logit: &f32| 1.0 / (1.0 + (-logit).exp());
    assert_eq!(expected.len(), 6);
    for (frame, outputs) in frames.iter().step_by(8).zip(&expected) {
        let found = frame.encoded;
        assert_close(&found.sound.map(|value| value * 8.0), &outputs[..64], 0.01);
        assert_close(&found.pitch, &outputs[64..66], 0.01);
        assert_close(&[found.speech], &[probability(&(outputs[66] - 1.5))], 0.005);
        assert_close(&found.gains, &outputs[68..].iter().map(probability).collect::<Vec<_>>(), 0.005);
    }
}

#[test]
fn a_stream_cut_anywhere_gives_the_frames_of_the_whole() {
    let (samples, mut rng) = (with_hiss(&said("7", 1), 0.003), fastrand::Rng::with_seed(4));
    for features in [Features::Learned, Features::Mfcc] {
        let whole = FrontEnd::frames_of(features, &samples);
        assert_eq!(whole.len(), samples.len() / 160);
        for longest in [2, 200, 5000] {
            let (mut front_end, mut frames, mut fed) = (FrontEnd::new(features), Vec::new(), 0);
            while fed < samples.len() {
                let end = samples.len().min(fed + rng.usize(..=longest));
                frames.extend(front_end.push(&samples[fed..end]));
                fed = end;
                assert!(frames.is_empty() || features.samples_needed(frames.len()) <= fed);
                assert!(features.samples_needed(frames.len() + 1) > fed);
            }
            frames.extend(front_end.finish());
            assert!(frames == whole, "{features}, in pieces of up to {longest}");
        }
    }
}

#[test]
fn vectors_depend_on_neither_gain_nor_offset() {
    let samples = with_hiss(&said("yes", 0), 0.002);
    let vectors = |samples: &[f32]| {
        internal::series(Features::Learned, &FrontEnd::frames_of(Features::Learned, samples)).frames
    };
    let (plain, changed) =
        (vectors(&samples), vectors(&samples.iter().map(|sample| 0.1 * sample + 0.001).collect::<Vec<_>>()));
    for frame in 10..plain.len() - 10 {
        assert_close(&changed[frame], &plain[frame], 0.03);
    }
}
