//! Getting words into a vocabulary and out of it.

use serde_json::json;
use warpword::audio::wav_bytes;
use zip::CompressionMethod;

use super::{unzipped, zipped};
use crate::command_line::Home;
use crate::speech::{silence, take};

#[test]
fn an_export_carries_everything_but_approvals() {
    let (home, other) = (Home::with_words(), Home::new());
    for arguments in [
        "add --ignore hm 7.wav",
        "switch 7 off",
        "sensitivity 0.3",
        "sensitivity --word left 0.7",
        "action left --run touch done",
        "export words.warpword",
    ] {
        home.ok(arguments);
    }
    other.write("words.warpword", home.read("words.warpword"));
    other.write("left.wav", home.read("left.wav"));
    assert!(other.ok("import words.warpword").stderr.contains("1 action not approved"));
    for arguments in ["list --json", "sensitivity", "recognize --json left.wav"] {
        assert_eq!(other.ok(arguments).stdout, home.ok(arguments).stdout);
    }
    let action = other.ok("actions --json").lines().remove(0);
    assert_eq!((&action["action"], &action["approved"]), (&json!({"run": ["touch", "done"]}), &json!(false)));
    let again = other.ok("import --json words.warpword").lines();
    assert_eq!(again, [json!({"added": 0, "repeated": 7, "refused": 0})]);
}

#[test]
fn an_export_may_be_packed_again_or_unpacked() {
    let home = Home::with_words();
    home.ok("export words.warpword");
    let entries = unzipped(&home.read("words.warpword"));
    home.write("packed.zip", zipped(&entries, CompressionMethod::Deflated));
    entries.iter().for_each(|(name, bytes)| home.write(&format!("unpacked/{name}"), bytes));
    for source in ["packed.zip", "unpacked"] {
        home.ok(&format!("import --vocab from-{source} {source}"));
        assert_eq!(home.ok(&format!("list --vocab from-{source}")).stdout, home.ok("list").stdout);
    }
}

#[test]
fn an_export_replaces_only_an_export() {
    let home = Home::with_words();
    let recording = home.read("7.wav");
    home.fails("export 7.wav", 1, "not replaced");
    assert_eq!(home.read("7.wav"), recording);
    home.ok("export words.zip");
    home.ok("remove 7");
    home.ok("export words.zip");
    assert_eq!(unzipped(&home.read("words.zip")).len(), 3 + 1);
    home.fails("import 7.wav", 1, "not an exported vocabulary");
}

#[test]
fn a_damaged_recording_is_named_costs_one_take_and_can_be_added_again() {
    let home = Home::with_words();
    home.ok("import --vocab v takes");
    let path = std::fs::read_dir(home.0.path().join("v/takes")).unwrap().next().unwrap().unwrap().path();
    let (mut wav, name) = (std::fs::read(&path).unwrap(), path.file_name().unwrap().to_str().unwrap());
    wav[1000] ^= 1;
    std::fs::write(&path, wav).unwrap();
    let ran = home.ok("recognize --vocab v --json left.wav 7.wav");
    assert!(ran.stderr.contains(name), "its template is cached: {}", ran.stderr);
    assert_eq!(ran.lines().iter().map(|line| &line["word"]).collect::<Vec<_>>(), ["left", "7"]);
    assert_eq!(home.fails("export --vocab v --json v.warpword", 1, name).lines(), [json!({"exported": 5})]);
    assert_eq!(home.ok("import --vocab v --json takes").lines()[0]["added"], 1);
}

#[test]
fn a_file_of_repetitions_is_cut_into_takes_unless_it_is_to_stay_whole() {
    let home = Home::new();
    let repetitions: Vec<f32> =
        (0..3).flat_map(|number| [silence(900), take("left", number)].concat()).collect();
    home.write("t/left/thrice.wav", wav_bytes(&repetitions));
    std::fs::create_dir(home.0.path().join("t/empty")).unwrap();
    for (vocabulary, options, takes) in [("cut", "", 3), ("whole", "--whole", 1)] {
        home.ok(&format!("import --vocab {vocabulary} {options} t"));
        let listed = home.ok(&format!("list --vocab {vocabulary} --json")).lines();
        assert_eq!(listed, [json!({"word": "left", "takes": takes})]);
    }
}

#[test]
fn any_label_goes_through_every_command() {
    let home = Home::with_words();
    home.ok("remove left");
    let mut old = "7";
    for label in ["-rf", "=1+1", "../a/b", "..", "CON", "con", "🙂", "caf\u{e9}"] {
        home.ok(&format!("rename -- {old} {label}"));
        home.ok(&format!("add -- {label} takes/7/0.wav"));
        home.ok("export words.warpword");
        home.ok("import words.warpword");
        assert_eq!(home.ok("list --json").lines(), [json!({"word": label, "takes": 3})]);
        assert_eq!(home.ok("recognize --json 7.wav").lines()[0]["word"], label);
        old = label;
    }
    home.write("mac/cafe\u{301}/1.wav", home.read("7.wav"));
    home.ok("import mac");
    assert_eq!(home.ok("list --json").lines(), [json!({"word": "caf\u{e9}", "takes": 4})]);
}

#[cfg(unix)]
#[test]
fn every_recording_in_a_folder_is_taken_or_named() {
    let home = Home::with_words();
    let copy = |from: &str, to: &str| home.write(to, home.read(&format!("takes/{from}.wav")));
    copy("left/0", "t/left/monday/0.wav");
    copy("left/2", "t/left/0.wav.old");
    copy("7/0", "t/stray.wav");
    home.write("t/left/notes.txt", "");
    home.shell("ffmpeg -f lavfi -i color=s=16x16 -i left.wav -t 1 -c:v mpeg4 t/left/film.mp4");
    for command in ["import --vocab v", "eval"] {
        let notes = home.ok(&format!("{command} t")).stderr;
        assert!(
            notes.contains("stray.wav: skipped")
                && notes.contains("0.wav.old: skipped")
                && !notes.contains("notes.txt")
        );
    }
    assert_eq!(home.ok("list --vocab v --json").lines(), [json!({"word": "left", "takes": 2})]);

    for (from, to) in
        [("left/0", "turn left_01"), ("left/2", "turn left (2)"), ("7/0", "7_01"), ("7/2", "7-2")]
    {
        copy(from, &format!("flat/{to}.wav"));
    }
    home.ok("import --vocab flat.vocabulary flat");
    let listed = home.ok("list --vocab flat.vocabulary --json").lines();
    assert_eq!(listed, [json!({"word": "7", "takes": 2}), json!({"word": "turn left", "takes": 2})]);
}
