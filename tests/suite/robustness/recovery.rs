//! Slips and damage that a vocabulary survives.

use std::fs;

use serde_json::{Value, json};

use super::{unzipped, zipped};
use crate::command_line::Home;

const MANIFEST: &str = "v/vocabulary.json";

fn home_with_vocabulary() -> Home {
    let home = Home::with_words();
    home.ok("import --vocab v takes");
    home.ok("action --vocab v left --run touch done");
    home
}

fn everything(home: &Home) -> Vec<Value> {
    [home.ok("list --vocab v --json").lines(), home.ok("actions --vocab v --json").lines()].concat()
}

/// The contents of all files below a folder.
fn files_in(home: &Home, folder: &str) -> Vec<Vec<u8>> {
    let paths = home.shell(&format!("find {folder} -type f")).stdout;
    paths.lines().map(|path| home.read(path)).collect()
}

fn remove(home: &Home, path: &str) {
    assert_eq!(home.shell(&format!("rm -r {path}")).status, 0);
}

#[test]
fn a_manifest_that_is_damaged_in_any_way_is_recovered_whole_and_kept() {
    let (home, mut rng) = (home_with_vocabulary(), fastrand::Rng::with_seed(10));
    let (before, intact) = (everything(&home), home.read(MANIFEST));
    let edited = String::from_utf8_lossy(&intact).replace("left", "links").into_bytes();
    let cut_short = (0..4).map(|_| intact[..rng.usize(..intact.len())].to_vec());
    for damaged in [edited, vec![0; 4096], Vec::new()].into_iter().chain(cut_short) {
        home.write(MANIFEST, &damaged);
        assert!(home.ok("list --vocab v").stderr.contains("Recovered 2 words with 6 takes"));
        assert_eq!((everything(&home), home.ok("list --vocab v").stderr), (before.clone(), String::new()));
        assert!(files_in(&home, "v").contains(&damaged));
    }
    remove(&home, MANIFEST);
    assert_eq!(home.ok("import --vocab copy --json v").lines()[0]["added"], 6);
    assert!(home.ok("add --vocab v 7 7.wav").stderr.contains("it is missing"));
    assert_eq!(home.ok("list --vocab v --json").lines()[0], json!({"word": "7", "takes": 4}));
}

#[test]
fn without_a_copy_what_can_be_read_is_saved_and_the_rest_is_grouped_by_sound() {
    let home = home_with_vocabulary();
    let intact = String::from_utf8(home.read(MANIFEST)).unwrap();
    remove(&home, "v/backup");
    home.write(MANIFEST, &intact[..intact.find("\"left\"").unwrap()]);
    let ran = home.ok("list --vocab v --json");
    assert!(ran.stderr.contains("The names of 1 word are lost"), "{}", ran.stderr);
    assert_eq!(
        ran.lines(),
        [json!({"word": "7", "takes": 3}), json!({"word": "recovered 1", "takes": 3, "off": true})]
    );
}

#[test]
fn recordings_that_a_sync_conflict_leaves_unnamed_go_back_to_their_words() {
    let home = home_with_vocabulary();
    let older = home.read(MANIFEST);
    home.ok("add --vocab v 7 7.wav");
    home.ok("add --vocab v links left.wav");
    home.write(MANIFEST, older);
    home.ok("rename --vocab v 7 seven");
    assert!(home.ok("list --vocab v").stderr.contains("no word names 2 recordings"));
    assert_eq!(home.ok("recover --vocab v --json").lines(), [json!({"recovered": 2, "unknown_words": 0})]);
    let listed = home.ok("list --vocab v --json").lines();
    assert_eq!(
        [&listed[0], &listed[2]],
        [&json!({"word": "seven", "takes": 4}), &json!({"word": "links", "takes": 1})]
    );
}

#[test]
fn each_removal_says_what_went_and_is_undone_in_turn_with_its_approval() {
    let (home, mut states) = (home_with_vocabulary(), Vec::new());
    for (arguments, said) in [
        ("remove left --take 2", "Removed take 2 of “left”"),
        ("action left --keys f5", "press f5"),
        ("remove left --take 1", "within 30 days"),
        ("remove left --take 1", "with it the word and its action (press f5)"),
        ("remove 7", "Removed “7” with its 3 takes"),
    ] {
        states.push((everything(&home), home.read(MANIFEST)));
        assert!(home.ok(&format!("--vocab v {arguments}")).stdout.contains(said), "{arguments}");
    }
    for state in states.into_iter().rev() {
        home.ok("undo --vocab v");
        assert_eq!((everything(&home), home.read(MANIFEST)), state);
    }
    home.fails("undo --vocab v", 1, "nothing to undo");
    assert_eq!(home.ok("recognize --vocab v left.wav 7.wav").stderr, "");
}

#[test]
fn a_recording_is_really_gone_when_that_is_asked_for_or_after_thirty_days() {
    let recordings =
        |home: &Home| files_in(home, "v").iter().filter(|file| file.starts_with(b"RIFF")).count();
    let home = home_with_vocabulary();
    home.ok("remove --vocab v left --take 1");
    home.ok("remove --vocab v 7 --take 1");
    assert_eq!(recordings(&home), 6);
    home.ok("remove --vocab v left --forever");
    assert_eq!((recordings(&home), files_in(&home, "v/cache").len()), (3, 2));
    assert_eq!(home.ok("purge --vocab v --json").lines(), [json!({"erased": 1})]);
    home.ok("remove --vocab v 7 --take 1");
    home.shell("mv v/removed/* v/removed/$((($(date +%s) - 31 * 24 * 3600) * 1000))");
    home.fails("undo --vocab v", 1, "nothing to undo");
    assert_eq!(recordings(&home), 1);
}

#[test]
fn an_export_replaces_no_file_with_less_or_with_something_else_unasked() {
    let home = home_with_vocabulary();
    home.ok("export --vocab v whole.warpword");
    home.ok("add --vocab other left left.wav");
    home.ok("export --vocab other other.warpword");
    let own = [unzipped(&home.read("whole.warpword")), vec![("notes.txt".into(), b"mine".into())]].concat();
    home.write("own.zip", zipped(&own, zip::CompressionMethod::Stored));
    fs::remove_file(fs::read_dir(home.0.path().join("v/takes")).unwrap().next().unwrap().unwrap().path())
        .unwrap();
    for (file, cause) in
        [("whole.warpword", "1 take"), ("other.warpword", "1 take"), ("own.zip", "no exported")]
    {
        let before = home.read(file);
        assert!(home.fails(&format!("export --vocab v {file}"), 1, cause).stderr.contains("--force"));
        assert_eq!(home.read(file), before);
    }
    home.ok("export --vocab other --force own.zip");
    assert_eq!(unzipped(&home.read("own.zip")).len(), 2);
}

#[test]
fn a_plot_replaces_only_a_plot() {
    let home = Home::new();
    ["a.csv", "b.csv", "c.csv", "photo.png"].iter().for_each(|name| home.write(name, "1\n2\n"));
    home.fails("align --force --plot ./a.csv a.csv b.csv", 1, "it is an input");
    for file in ["c.csv", "photo.png"] {
        home.fails(&format!("align --plot {file} a.csv b.csv"), 1, "not replaced");
        assert_eq!([home.read(file), home.read("a.csv")], [b"1\n2\n"; 2]);
        home.ok(&format!("align --force --plot {file} a.csv b.csv"));
    }
    for file in ["c.csv", "photo.png", "new.svg", "new.svg"] {
        home.ok(&format!("align --plot {file} a.csv b.csv"));
    }
}

#[test]
fn the_starter_words_are_marked_and_stand_in_only_for_a_newcomer() {
    let (newcomer, home) = (Home::new(), home_with_vocabulary());
    newcomer.write("7.wav", home.read("7.wav"));
    for arguments in ["recognize --json 7.wav", "listen --json --input 7.wav"] {
        assert_eq!(newcomer.ok(arguments).lines()[0]["starter"], true);
        assert_eq!(home.ok(arguments).lines()[0].get("starter"), None);
    }
    for options in ["", "--vocab v"] {
        ["left", "7"].iter().for_each(|word| drop(home.ok(&format!("remove {word} {options}"))));
        assert_eq!(
            home.ok(&format!("listen --json --input 7.wav {options}")).lines()[0]["reason"],
            "no-words"
        );
    }
    assert!(home.ok("add --vocab mistyped 7 7.wav").stderr.contains("a new one is made"));
}

#[cfg(unix)]
#[test]
fn a_folder_that_goes_away_under_a_listener_is_named_and_nothing_stands_in() {
    let home = Home::with_words();
    let sound = "pause() { sleep 1; head -c 64000 /dev/zero; }; word() { tail -c +45 7.wav; head -c 64000 /dev/zero; }";
    let speaker = "word; until [ -s heard ]; do pause; done; mv .local gone; pause; pause; word";
    let ran = home.shell(&format!(
        "{sound}; ({speaker}) | \"$WARPWORD\" listen --json --input - --rate 16000 >heard; cat heard"
    ));
    assert_eq!(Vec::from_iter(ran.lines().iter().map(|line| line["word"].as_str())), [Some("7"), None]);
    assert!(ran.stderr.contains("there is no vocabulary here"), "{}", ran.stderr);
}
