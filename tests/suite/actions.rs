//! Actions from the command line, and made-up input as another X program receives it.

#![cfg(unix)]

use serde_json::json;
use warpword::audio::wav_bytes;

use crate::command_line::Home;
use crate::speech::{silence, take};

fn exists(home: &Home, name: &str) -> bool {
    (0..100).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        home.0.path().join(name).exists()
    })
}

fn actions_of(home: &Home, arguments: &str) -> Vec<serde_json::Value> {
    home.ok(arguments).lines().iter().map(|line| line["action"].clone()).collect()
}

#[test]
fn a_program_gets_a_list_of_arguments_and_a_file_sets_nothing_off_unless_asked() {
    let home = Home::with_words();
    home.ok("action left --run touch a;b $HOME");
    assert_eq!(actions_of(&home, "listen --json --input left.wav"), [json!(null)]);
    let ran = actions_of(&home, "listen --json --actions --input left.wav");
    assert_eq!(ran, [json!({"run": ["touch", "a;b", "$HOME"]})]);
    assert!(exists(&home, "a;b") && exists(&home, "$HOME"));
    home.ok("actions off");
    assert_eq!(actions_of(&home, "listen --json --actions --input left.wav"), [json!(null)]);
}

#[test]
fn a_program_that_has_not_ended_holds_up_no_other_word() {
    let home = Home::with_words();
    home.write(
        "wait.sh",
        "exec >/dev/null 2>&1; for _ in $(seq 600); do [ -e done ] && exec touch ended; sleep 0.1; done",
    );
    home.ok("action left --run sh wait.sh");
    home.ok("action 7 --run touch done");
    home.write("both.wav", wav_bytes(&[take("left", 1), silence(2000), take("7", 1)].concat()));
    home.ok("listen --actions --input both.wav");
    assert!(exists(&home, "ended"));
}

#[test]
fn actions_in_an_exported_vocabulary_stay_off_until_they_are_approved() {
    let home = Home::with_words();
    home.ok("action left --run touch trace");
    home.ok("export shared.warpword");
    assert!(home.ok("import --vocab theirs shared.warpword").stderr.contains("not approved"));
    let listen = "listen --vocab theirs --json --actions --input left.wav";
    assert_eq!(actions_of(&home, listen), [json!(null)]);
    home.ok("action --vocab theirs left --approve");
    assert_eq!(actions_of(&home, listen), [json!({"run": ["touch", "trace"]})]);
}

#[test]
fn the_attention_word_must_come_first() {
    let home = Home::with_words();
    home.ok("action 7 --attention");
    let said = [take("left", 1), take("7", 1), take("left", 1)].join(&silence(2000)[..]);
    home.write("said.wav", wav_bytes(&said));
    let lines = home.ok("listen --json --actions --input said.wav").lines();
    assert_eq!(
        Vec::from_iter(lines.iter().map(|line| line["word"].as_str())),
        [None, Some("7"), Some("left")]
    );
    assert_eq!(lines[0]["reason"], "no-attention");
}

#[test]
fn an_attention_word_that_is_off_or_not_approved_lets_nothing_through() {
    let home = Home::with_words();
    home.ok("action 7 --attention");
    home.ok("export words.warpword");
    home.ok("import --vocab theirs words.warpword");
    home.ok("switch 7 off");
    home.write("said.wav", wav_bytes(&[take("7", 1), take("left", 1)].join(&silence(2000)[..])));
    for options in ["", "--vocab theirs"] {
        home.ok(&format!("action {options} left --run touch done"));
        let last = home.ok(&format!("listen {options} --json --actions --input said.wav")).lines().remove(1);
        assert_eq!((&last["reason"], &last["action"]), (&json!("no-attention"), &json!(null)));
    }
}

#[test]
fn a_pause_outlasts_the_program_until_a_word_or_a_command_ends_it() {
    let home = Home::with_words();
    home.ok("action 7 --pause");
    let reason = |word: &str| {
        home.ok(&format!("listen --json --actions --input {word}.wav")).lines()[0]["reason"].clone()
    };
    assert_eq!(
        json!(["7", "left", "7", "left", "7", "left"].map(reason)),
        json!([null, "paused", null, null, null, "paused"])
    );
    home.ok("actions on");
    assert_eq!(reason("left"), json!(null));
}

#[cfg(feature = "keys")]
#[test]
fn a_desktop_that_takes_no_key_presses_is_named() {
    let home = Home::with_words();
    home.ok("action left --keys ctrl+t");
    let mut listen = home.command(env!("CARGO_BIN_EXE_warpword"));
    listen.args(["listen", "--actions", "--input", "left.wav"]).env("WAYLAND_DISPLAY", "absent");
    let complaint = String::from_utf8(listen.output().unwrap().stderr).unwrap();
    assert!(complaint.contains("cannot press ctrl+t: this desktop is Wayland"), "{complaint}");
}

#[cfg(all(feature = "gui", target_os = "linux"))]
#[test]
fn keys_text_clicks_and_scrolling_reach_another_program_even_from_a_hidden_window() {
    let script = r#"
        stdbuf -oL xev -geometry 300x300+0+0 -event keyboard -event button >events &
        target=$(timeout 60 xdotool search --sync --onlyvisible --name 'Event Tester')
        aim() { xdotool windowfocus --sync "$target" mousemove 100 100; }
        receives() { await grep -q "$1" events; }
        try() { "$WARPWORD" action left "${@:2}"; "$WARPWORD" listen --actions --input left-1.wav; receives "$1"; }
        aim
        try 'state 0x5, .*, T)' --keys ctrl+shift+t
        try 'eacute' --type 'café'
        try 'button 3' --click right
        try 'button 5' --scroll 2

        "$WARPWORD" action left --keys f5
        "$WARPWORD" &
        window=$(timeout 60 xdotool search --sync --onlyvisible --name '^warpword$')
        listening() { xdotool getwindowname "$window" | grep -q listening; }
        start() { listening || { xdotool windowfocus --sync "$window" key ctrl+l sleep 1; listening; }; }
        await start
        xdotool windowunmap --sync "$window"
        aim
        paplay left-3.wav
        receives 'F5'
    "#;
    crate::live::run(&Home::with_words(), &[], &["xvfb-run", "--auto-servernum"], script);
}
