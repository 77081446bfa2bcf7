//! Seeded damage to every kind of file that is read. Checksums are made right again, so that the damage
//! reaches what lies behind them. `FUZZ_ROUNDS` asks for a longer run.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};
use tempfile::TempDir;
use warpword::audio::AudioReader;
use warpword::internal::{parse_series, word_list};
use warpword::{Features, Progress, Recognizer, Vocabulary};
use zip::CompressionMethod;

use super::formats::{READABLE, encode};
use super::{manifest_of, unzipped, zipped};
use crate::command_line::Home;
use crate::speech::{take, teach};
use crate::storage::copy_of_fixture;

/// Runs a reader, which tells whether it accepted its input. Both outcomes must occur.
fn fuzz(rounds_a_unit: u64, mut read: impl FnMut(&mut Rng) -> bool) {
    let rounds = rounds_a_unit * std::env::var("FUZZ_ROUNDS").map_or(100, |text| text.parse().unwrap());
    let attempt = |&seed: &u64| {
        let attempt = std::panic::AssertUnwindSafe(|| read(&mut Rng::with_seed(seed)));
        std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("with seed {seed}"))
    };
    let accepted = (0..rounds).filter(attempt).count() as u64;
    assert!(0 < accepted && accepted < rounds, "{accepted} of {rounds} were accepted");
}

fn damaged(sound: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..rng.usize(1..4) {
        let length = bytes.len();
        // Headers and directories lie at the ends.
        let reach = rng.usize(..=rng.clone().choice([64, 600, length]).unwrap().min(length));
        let at = if rng.u8(..4) == 0 { length - reach } else { reach };
        let span = at..length.min(at + rng.choice([1, 2, 4, 8]).unwrap());
        match rng.u8(..10) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
            3..6 => bytes[span].fill(rng.choice([0, 0x7f, 0x80, 0xff]).unwrap()),
            _ => rng.fill(&mut bytes[span]),
        }
    }
    bytes
}

fn damage_json(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() && rng.u8(..5) == 0 => items.push(items[0].clone()),
        Value::Array(items) if !items.is_empty() && rng.u8(..8) > 0 => {
            damage_json(rng.choice(items).unwrap(), rng)
        }
        Value::Object(fields) => {
            let key = if rng.bool() {
                ["words", "takes"].into_iter().find(|key| fields.contains_key(*key))
            } else {
                None
            };
            let key = key.map(String::from).or_else(|| rng.choice(fields.keys()).cloned()).unwrap();
            damage_json(&mut fields[&key], rng);
        }
        Value::Array(items) => items.clear(),
        Value::Bool(truth) => *truth ^= true,
        Value::Number(_) => {
            *value = rng
                .choice(json!([0, 1, 9, -1, 0.01, 1.0, u32::MAX, 1e300]).as_array().unwrap())
                .unwrap()
                .clone()
        }
        _ => {
            *value = json!(rng.choice([
                Some(""),
                Some("no"),
                Some("\u{1b}[2J"),
                Some("../x"),
                Some("e\u{301}"),
                None
            ]))
        }
    }
}

fn damaged_manifest(sound: &[u8], rng: &mut Rng) -> Vec<u8> {
    if rng.u8(..4) == 0 {
        return damaged(sound, rng);
    }
    let mut contents = serde_json::from_slice::<Value>(sound).unwrap()["contents"].take();
    (0..rng.usize(1..3)).for_each(|_| damage_json(&mut contents, rng));
    manifest_of(contents)
}

fn with_checksum(mut template: Vec<u8>) -> Vec<u8> {
    template.extend(crc32fast::hash(&template).to_le_bytes());
    template
}

fn assert_usable(vocabulary: Vocabulary, spoken: &[f32]) {
    for word in vocabulary.words() {
        assert_eq!(warpword::internal::checked_label(&word.label).unwrap(), word.label);
        assert!(!word.takes.is_empty() && vocabulary.word(&word.label).unwrap() == word);
    }
    let recognition = Recognizer::new(vocabulary, Features::Learned).recognize(spoken);
    assert!((0.0..=1.0).contains(&recognition.confidence), "{}", recognition.confidence);
    assert!(recognition.candidates.iter().all(|candidate| !candidate.distance.is_nan()));
}

#[test]
fn a_manifest_is_accepted_or_recovered_and_then_usable() {
    let (folder, spoken) = (copy_of_fixture("format-1-full"), take("up", 1));
    let path = folder.path().join("vocabulary.json");
    let sound = fs::read(&path).unwrap();
    fuzz(3, |rng| {
        fs::write(&path, damaged_manifest(&sound, rng)).unwrap();
        if rng.u8(..4) == 0 {
            fs::remove_dir_all(folder.path().join("backup")).ok();
        }
        // One of a newer format is refused.
        let Ok(mut vocabulary) = Vocabulary::open(folder.path()) else { return false };
        let was_accepted = vocabulary.take_recovery_note().is_none();
        assert!(was_accepted || vocabulary.take_count() >= 10);
        assert_usable(vocabulary, &spoken);
        was_accepted
    });
}

#[test]
fn a_cached_template_is_made_again_or_usable() {
    let (folder, spoken) = (TempDir::new().unwrap(), take("up", 1));
    let vocabulary = teach(folder.path(), &["up"]);
    Recognizer::new(vocabulary.clone(), Features::Learned);
    let path =
        folder.path().join("cache/learned").join(vocabulary.words()[0].takes[0].id.simple().to_string());
    let sound = fs::read(&path).unwrap();
    fuzz(2, |rng| {
        let bytes = with_checksum(damaged(&sound[..sound.len() - 4], rng));
        fs::write(&path, &bytes).unwrap();
        assert_usable(vocabulary.clone(), &spoken);
        fs::read(&path).unwrap() == bytes
    });
}

#[test]
fn a_cached_template_of_the_wrong_width_or_weight_is_made_again() {
    let folder = TempDir::new().unwrap();
    let vocabulary = teach(folder.path(), &["up"]);
    let name = vocabulary.words()[0].takes[0].id.simple().to_string();
    let [(path, sound), (_, narrow)] = [Features::Learned, Features::Mfcc].map(|features| {
        Recognizer::new(vocabulary.clone(), features);
        let path = folder.path().join(format!("cache/{features}/{name}"));
        (path.clone(), fs::read(path).unwrap())
    });
    // The front end's stamp ends at byte 8, and the weights begin at byte 41.
    let narrow = [&sound[..8], &narrow[8..]].concat();
    let heavy = [&sound[..41], &f32::INFINITY.to_le_bytes(), &sound[45..]].concat();
    for bytes in [narrow, heavy] {
        fs::write(&path, with_checksum(bytes[..bytes.len() - 4].to_vec())).unwrap();
        Recognizer::new(vocabulary.clone(), Features::Learned);
        assert!(fs::read(&path).unwrap() == sound);
    }
}

#[test]
fn an_export_is_refused_or_imported_as_a_sound_vocabulary() {
    let folder = copy_of_fixture("format-1-full");
    let (path, progress) = (folder.path().join("words.warpword"), Progress::default());
    Vocabulary::open(folder.path()).unwrap().export(&path, &progress).unwrap();
    let sound = unzipped(&fs::read(&path).unwrap());
    fuzz(1, |rng| {
        let (mut entries, method) =
            (sound.clone(), [CompressionMethod::Stored, CompressionMethod::Deflated][rng.usize(..2)]);
        let archive = match rng.choice(&mut entries).unwrap() {
            _ if rng.bool() => damaged(&zipped(&entries, method), rng),
            (name, bytes) => {
                *bytes =
                    if name.ends_with("json") { damaged_manifest(bytes, rng) } else { damaged(bytes, rng) };
                zipped(&entries, method)
            }
        };
        fs::write(&path, archive).unwrap();
        let target = TempDir::new().unwrap();
        let imported = Vocabulary::open_or_new(target.path()).unwrap().import(&path, &progress);
        let vocabulary = Vocabulary::open_or_new(target.path()).unwrap();
        assert_eq!(vocabulary.take_count(), imported.as_ref().map_or(0, |imported| imported.added));
        assert!(
            vocabulary
                .words()
                .iter()
                .flat_map(|word| &word.takes)
                .all(|&take| vocabulary.samples(take).is_ok())
        );
        imported.is_ok()
    });
}

fn scraps(rng: &mut Rng) -> String {
    let scraps = "1|2.5|-3|1e29|1e99|NaN|inf|x|word|\u{301}|é|#|\"|,|;|\t| |\n|\n|\r\n|\u{feff}|\0";
    let scraps: Vec<&str> = scraps.split('|').collect();
    (0..rng.usize(..14)).map(|_| *rng.choice(&scraps).unwrap()).collect()
}

#[test]
fn a_series_is_refused_or_finite() {
    fuzz(200, |rng| {
        let Ok(table) = parse_series(&scraps(rng)) else { return false };
        assert!(!table.frames.is_empty() && table.frames.as_flat().iter().all(|value| value.is_finite()));
        true
    });
}

#[test]
fn a_word_list_is_refused_or_holds_labels() {
    fuzz(200, |rng| {
        let Ok(labels) = word_list(&scraps(rng)) else { return false };
        labels.iter().for_each(|word| assert_eq!(&warpword::internal::checked_label(word).unwrap(), word));
        true
    });
}

#[test]
fn sound_is_refused_or_finite() {
    let home = Home::new();
    let files: Vec<Vec<u8>> = encode(&home, &READABLE).split(' ').map(|name| home.read(name)).collect();
    fuzz(10, |rng| {
        let bytes = damaged(rng.choice(&files).unwrap(), rng);
        let samples = AudioReader::from_bytes(Path::new("fuzz"), bytes).and_then(AudioReader::read_all);
        samples.map(|samples| assert!(samples.iter().all(|sample| sample.is_finite()))).is_ok()
    });
}
