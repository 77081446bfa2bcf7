//! A vocabulary so large that only the takes with the nearest sketches are matched.

use std::fs;

use tempfile::TempDir;
use warpword::audio::wav_bytes;
use warpword::dtw::{Distance, align};
use warpword::internal::{Import, RULE, labelled_files};
use warpword::{Features, Progress, Recognizer, Vocabulary};

use crate::speech::{resampled, said};

#[test]
fn sketches_find_the_take_that_matching_them_all_finds_and_hide_no_damage() {
    let (folder, starter) = (TempDir::new().unwrap(), Vocabulary::starter());
    let version =
        |word: &str, voice: usize, number: u32| resampled(&said(word, voice), 15_000 + 500 * number, 16_000);
    for (word, voice) in starter.labels().flat_map(|word| (0..9).map(move |voice| (word, voice))) {
        let takes = folder.path().join(format!("takes/{word} {voice}"));
        fs::create_dir_all(&takes).unwrap();
        for number in [0, 2, 4] {
            fs::write(takes.join(format!("{number}.wav")), wav_bytes(&version(word, voice, number))).unwrap();
        }
    }
    let mut vocabulary = Vocabulary::open_or_new(folder.path().join("vocabulary")).unwrap();
    let files = labelled_files(&folder.path().join("takes")).unwrap().files;
    assert_eq!(Import::default().files(&mut vocabulary, &files, &Progress::default()).unwrap().added, 540);
    let (fresh, cached) = [0, 1].map(|_| Recognizer::new(vocabulary.clone(), Features::Learned)).into();

    let mut rng = fastrand::Rng::with_seed(6);
    for word in starter.labels() {
        let voice = rng.usize(0..9);
        let [heard, again] =
            [&fresh, &cached].map(|recognizer: &Recognizer| recognizer.recognize(&version(word, voice, 1)));
        let (best, query) = (heard.best().unwrap(), &heard.utterance.as_ref().unwrap().series);
        assert_eq!((&best.word, heard.confidence), (&format!("{word} {voice}"), again.confidence));
        let distances =
            fresh.templates().iter().map(|take| align(query, &take.series(), Distance::UnitCosine, &RULE));
        let least = distances.map(|found| found.unwrap().unwrap().distance).fold(f32::INFINITY, f32::min);
        assert!((best.take_distance - least).abs() < 1e-4 && heard.candidates.len() < 100);
    }

    let take = vocabulary.words()[0].takes[0];
    fs::write(folder.path().join(format!("vocabulary/takes/{}.wav", take.id.simple())), "damaged").unwrap();
    let unusable = Recognizer::new(vocabulary, Features::Learned);
    assert_eq!(Vec::from_iter(unusable.unusable_takes().iter().map(|(take, _)| *take)), [take]);
}
