use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::TempDir;
use warpword::internal::Trim;
use warpword::{Error, Features, Recognizer, Recording, Vocabulary};

use crate::speech::{silence, take, teach};

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A copy, since using a vocabulary writes its cache.
pub fn copy_of_fixture(name: &str) -> TempDir {
    let (fixture, copy) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name), TempDir::new().unwrap());
    fs::create_dir(copy.path().join("takes")).unwrap();
    for path in files(&fixture.join("takes")).into_iter().chain([fixture.join("vocabulary.json")]) {
        fs::copy(&path, copy.path().join(path.strip_prefix(&fixture).unwrap())).unwrap();
    }
    copy
}

fn recording(number: u32) -> Recording {
    Recording::new(&take("go", number)).unwrap()
}

fn counts(folder: &Path) -> Vec<(String, usize)> {
    Vocabulary::open(folder)
        .unwrap()
        .words()
        .iter()
        .map(|word| (word.label.clone(), word.takes.len()))
        .collect()
}

#[test]
fn a_take_is_saved_whole_and_leaves_the_others_alone() {
    let folder = TempDir::new().unwrap();
    let mut vocabulary = teach(folder.path(), &["up"]);
    let stamps = |paths: &[PathBuf]| {
        paths.iter().map(|path| path.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>()
    };
    let old = files(&folder.path().join("takes"));
    let before = stamps(&old);
    assert!(vocabulary.add("go", recording(1)).unwrap());
    assert!(!vocabulary.add("go", recording(1)).unwrap(), "the same recording again");
    assert_eq!(stamps(&old), before);
    let reopened = Vocabulary::open(folder.path()).unwrap();
    let (saved, original) = (reopened.samples(reopened.word("go").unwrap().takes[0]).unwrap(), take("go", 1));
    assert_eq!(saved.len(), original.len());
    assert!(saved.iter().zip(original).all(|(saved, original)| (saved - original).abs() < 2e-5));
}

#[test]
fn any_label_is_kept_and_none_becomes_a_path() {
    let parent = TempDir::new().unwrap();
    let folder = parent.path().join("v");
    let mut vocabulary = Vocabulary::open_or_new(&folder).unwrap();
    let labels = ["../../x", "CON", "con", "=1+1", "-rf", "開く 🙂", "caf\u{e9}"];
    labels.iter().for_each(|label| assert!(vocabulary.add(label, recording(0)).unwrap()));
    vocabulary.add(" cafe\u{301} ", recording(1)).unwrap();
    assert_eq!(
        counts(&folder),
        labels.map(|label| (label.to_owned(), if label == "caf\u{e9}" { 2 } else { 1 }))
    );
    assert_eq!(files(parent.path()), std::slice::from_ref(&folder));
    assert!(files(&folder.join("takes")).iter().all(|path| path.file_name().unwrap().len() == 36));
    for label in ["", " ", "a\nb", "\u{1b}[2J", &"x".repeat(201)] {
        assert!(vocabulary.add(label, recording(0)).is_err(), "{label:?}");
    }
}

#[test]
fn silence_and_overlong_recordings_are_no_takes() {
    assert!(matches!(Recording::new(&silence(1000)), Err(Error::NothingSaid { .. })));
    assert!(matches!(Recording::new(&vec![0.1; 61 * 16_000]), Err(Error::TooLong { .. })));
}

#[test]
fn renaming_never_merges_and_deleting_can_be_undone() {
    let folder = TempDir::new().unwrap();
    let mut vocabulary = teach(folder.path(), &["up", "go"]);
    assert!(matches!(vocabulary.rename("up", "go"), Err(Error::WordExists(_))));
    vocabulary.rename("up", "auf").unwrap();
    let before = vocabulary.words().to_vec();
    vocabulary.remove_word("auf").unwrap();
    assert_eq!(
        (counts(folder.path()), files(&folder.path().join("takes")).len()),
        (vec![("go".into(), 3)], 3)
    );
    vocabulary.undo().unwrap();
    assert_eq!(Vocabulary::open(folder.path()).unwrap().words(), before);
    assert!(before[0].takes.iter().all(|&take| vocabulary.samples(take).is_ok()));
}

#[test]
fn a_restored_take_follows_its_renamed_word() {
    let folder = TempDir::new().unwrap();
    let mut vocabulary = teach(folder.path(), &["up"]);
    let take = vocabulary.words()[0].takes[1];
    vocabulary.remove_take(take).unwrap();
    vocabulary.rename("up", "auf").unwrap();
    vocabulary.undo().unwrap();
    assert_eq!(counts(folder.path()), [("auf".into(), 3)]);
}

#[test]
fn a_cached_template_does_not_hide_a_missing_recording() {
    let folder = TempDir::new().unwrap();
    let vocabulary = teach(folder.path(), &["up"]);
    assert!(Recognizer::new(vocabulary.clone(), Features::Learned).unusable_takes().is_empty());
    fs::remove_file(&files(&folder.path().join("takes"))[0]).unwrap();
    assert!(matches!(
        Recognizer::new(vocabulary, Features::Learned).unusable_takes(),
        [(_, Error::Io { .. })]
    ));
}

#[test]
fn writers_at_the_same_time_lose_nothing() {
    let folder = TempDir::new().unwrap();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let mut vocabulary = Vocabulary::open_or_new(folder.path()).unwrap();
            scope.spawn(move || {
                (0..5)
                    .for_each(|number| assert!(vocabulary.add("go", recording(5 * writer + number)).unwrap()))
            });
        }
    });
    assert_eq!(counts(folder.path()), [("go".into(), 20)]);
}

#[test]
fn a_change_repairs_a_damaged_manifest_and_never_overwrites_a_newer_one() {
    let folder = TempDir::new().unwrap();
    let (mut opened_before, path) = (teach(folder.path(), &["up"]), folder.path().join("vocabulary.json"));
    let intact = fs::read_to_string(&path).unwrap();
    fs::write(&path, format!("\u{feff}{}", intact.replace('\n', "\r\n"))).unwrap();
    assert_eq!(Vocabulary::open(folder.path()).unwrap().take_recovery_note(), None);

    fs::write(&path, intact.replace("\"up\"", "\"uq\"")).unwrap();
    opened_before.add("go", recording(0)).unwrap();
    assert!(opened_before.take_recovery_note().unwrap().contains("checksum"));
    assert_eq!(counts(folder.path()), [("up".into(), 3), ("go".into(), 1)]);

    fs::write(&path, r#"{"format": 2}"#).unwrap();
    assert!(matches!(Vocabulary::open(folder.path()), Err(Error::NewerVocabulary { .. })));
    assert!(opened_before.add("go", recording(1)).is_err() && opened_before.remove_word("up").is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), r#"{"format": 2}"#);
}

#[test]
fn a_vocabulary_in_memory_is_taught_recognized_and_exported() {
    let (mut vocabulary, folder) = (Vocabulary::in_memory(), TempDir::new().unwrap());
    (0..3).for_each(|number| assert!(vocabulary.add("go", recording(2 * number)).unwrap()));
    assert_eq!(
        Recognizer::new(vocabulary.clone(), Features::Learned).recognize(&take("go", 1)).word(),
        Some("go")
    );
    let (file, mut copy) = (folder.path().join("go.warpword"), Vocabulary::in_memory());
    vocabulary.export(&file, &Default::default()).unwrap();
    assert_eq!(copy.import(&file, &Default::default()).unwrap().added, 3);
}

#[test]
fn recordings_that_an_older_manifest_does_not_name_are_kept() {
    let folder = TempDir::new().unwrap();
    let (mut vocabulary, path) = (teach(folder.path(), &["up"]), folder.path().join("vocabulary.json"));
    let older = fs::read(&path).unwrap();
    vocabulary.add("go", recording(0)).unwrap();
    fs::write(&path, older).unwrap();
    vocabulary.rename("up", "auf").unwrap();
    assert_eq!(files(&folder.path().join("takes")).len(), 4);
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let (folder, mut rng) = (TempDir::new().unwrap(), fastrand::Rng::with_seed(8));
    let vocabulary = teach(folder.path(), &["up"]);
    let fresh = Recognizer::new(vocabulary.clone(), Features::Learned);
    let path = files(&folder.path().join("cache/learned")).remove(0);
    let sound = fs::read(&path).unwrap();
    for round in 0..20 {
        let (mut bytes, at) = (sound.clone(), rng.usize(..if round < 10 { 40 } else { sound.len() }));
        if rng.bool() {
            bytes.truncate(at)
        } else {
            bytes[at] ^= 1 << rng.u8(..8)
        }
        fs::write(&path, bytes).unwrap();
        assert_eq!(Recognizer::new(vocabulary.clone(), Features::Learned).templates(), fresh.templates());
        assert_eq!(fs::read(&path).unwrap(), sound);
    }
}

#[test]
fn a_damaged_recording_costs_only_its_take() {
    let folder = TempDir::new().unwrap();
    let vocabulary = teach(folder.path(), &["up"]);
    fs::write(&files(&folder.path().join("takes"))[0], "junk").unwrap();
    let recognizer = Recognizer::new(vocabulary, Features::Learned);
    assert!(matches!(recognizer.unusable_takes(), [(_, Error::DamagedAudio { .. })]));
    assert_eq!(recognizer.recognize(&take("up", 1)).word(), Some("up"));
}

#[cfg(unix)]
#[test]
fn recordings_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let parent = TempDir::new().unwrap();
    let folder = parent.path().join("v");
    teach(&folder, &["up"]);
    for path in [files(&folder.join("takes")).remove(0), folder] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}

/// The fixture was written by the first release, and is never made again.
#[test]
fn format_1_still_opens_whole() {
    let folder = copy_of_fixture("format-1");
    let vocabulary = Vocabulary::open(folder.path()).unwrap();
    let words: Vec<_> = (vocabulary.words().iter())
        .map(|word| (word.label.as_str(), word.takes.len(), word.ignored, word.sensitivity.map(f64::from)))
        .collect();
    assert_eq!(words, [("上", 2, false, Some(0.8)), ("no", 1, true, None)]);
    assert_eq!(f64::from(vocabulary.sensitivity()), 0.35);
    assert!(
        vocabulary.words().iter().flat_map(|word| &word.takes).all(|&take| vocabulary.samples(take).is_ok())
    );
}

/// Like `format-1`, with every optional field and every kind of action.
#[test]
fn format_1_keeps_its_optional_fields_through_a_change() {
    let folder = copy_of_fixture("format-1-full");
    Vocabulary::open(folder.path()).unwrap().rename("1", "hey").unwrap();
    let vocabulary = Vocabulary::open(folder.path()).unwrap();
    assert_eq!((vocabulary.name(), vocabulary.actions_are_on()), (Some("Büro"), false));
    assert_eq!(vocabulary.plan(), ["up", "später"]);
    assert_eq!(vocabulary.word("up").unwrap().takes[1].trim, Some(Trim { start_ms: 50, end_ms: 450 }));
    assert!(vocabulary.word("down").unwrap().off && vocabulary.word("no").unwrap().ignored);
    let actions: Vec<_> =
        vocabulary.words().iter().flat_map(|word| &word.binding).map(|bound| &bound.action).collect();
    assert_eq!(
        json!(actions),
        json!([{"keys": "ctrl+shift+t"}, {"scroll": -3}, {"click": "double"}, {"type": "héllo"},
            {"run": ["notify-send", "go"]}, "pause", "resume", "attention"])
    );
    assert_eq!(Recognizer::new(vocabulary, Features::Learned).templates().len(), 10);
}
