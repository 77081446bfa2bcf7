//! The real program, hearing a virtual microphone through cpal.

use warpword::audio::wav_bytes;

use crate::command_line::Home;
use crate::speech::{silence, take};

const SHELL_HELPERS: &str = r#"
set -eu
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
await() { for _ in $(seq 300); do "$@" && return; sleep 0.1; done; echo "gave up on: $*" >&2; return 1; }
"#;

/// Runs a bash script inside `wrapper`, with `$WARPWORD` and `<word>-<take>.wav` at hand.
pub fn run(home: &Home, settings: &[(&str, &str)], wrapper: &[&str], script: &str) {
    for word in ["left", "7"] {
        for number in 0..5 {
            home.write(
                &format!("{word}-{number}.wav"),
                wav_bytes(&[silence(200), take(word, number), silence(200)].concat()),
            );
        }
    }
    let mut command = home.command(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/virtual-mic.sh"));
    command.envs(settings.iter().copied()).env("WARPWORD", env!("CARGO_BIN_EXE_warpword"));
    let output =
        command.args(wrapper).args(["bash", "-c", &format!("{SHELL_HELPERS}{script}")]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[cfg(feature = "gui")]
#[test]
fn words_recorded_in_the_window_are_recognized_and_survive_a_restart() {
    let home = Home::new();
    let script = r#"
        titled() { [ "$(xdotool getwindowname "$window")" = "$1" ]; }
        press_for() { titled "$2" || { xdotool key "$1"; sleep 1; titled "$2"; }; }
        open() {
            "$WARPWORD" & program=$!
            window=$(timeout 60 xdotool search --sync --onlyvisible --name '^warpword')
            xdotool windowfocus --sync "$window"
            await press_for ctrl+l "warpword: listening"
        }
        open
        xdotool key ctrl+1 sleep 1
        for word in left 7; do
            xdotool type "$word"; xdotool key Return
            for take in 1 2 3; do
                await titled "warpword: recording $word, take $take of 3"
                paplay "$word-$((2 * take - 2)).wav"
            done
            await titled "warpword: listening"
            sleep 1
        done
        paplay 7-1.wav
        await titled "warpword: heard 7"
        kill -KILL $program; wait $program || true

        open
        sleep 1
        paplay left-3.wav
        await titled "warpword: heard left"

        streams() { [ "$(pactl list source-outputs | grep -c 'application.name = "warpword"')" = "$1" ]; }
        streams 1
        xdotool key ctrl+l
        await streams 0
    "#;
    run(&home, &[], &["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x800x24"], script);
    assert_eq!(
        home.ok("list --json").lines(),
        [serde_json::json!({"word": "left", "takes": 3}), serde_json::json!({"word": "7", "takes": 3})]
    );
}

#[test]
fn the_command_line_records_and_listens_in_any_format_on_either_channel() {
    let script = r#"
        "$WARPWORD" devices | grep -q VirtualMic
        "$WARPWORD" add --device virtualmic --takes 2 left >saved 2>log & recording=$!
        await grep -q listening log
        for take in 1 2; do paplay left-$take.wav; await grep -q "take $take" saved; done
        wait $recording
        "$WARPWORD" listen --json >heard 2>log2 &
        await grep -q listening log2
        paplay $CHANNEL left-3.wav
        await grep -q '"word":"left","confidence"' heard
    "#;
    for (rate, channels, format, channel) in [
        ("8000", "1", "s16le", ""),
        ("44100", "2", "float32le", "--channel-map=front-right --no-remix"),
        ("96000", "2", "s32le", ""),
    ] {
        let settings =
            [("VMIC_RATE", rate), ("VMIC_CHANNELS", channels), ("VMIC_FORMAT", format), ("CHANNEL", channel)];
        run(&Home::new(), &settings, &[], script);
    }
}

#[test]
fn listening_says_when_the_microphone_is_lost_and_goes_on_when_it_is_back() {
    let script = r#"
        "$WARPWORD" listen --starter --json >heard 2>log &
        await grep -q listening log
        kill -STOP $VMIC_PID
        await grep -q "waiting for the microphone" log
        kill -CONT $VMIC_PID
        listening_again() { tail -n 1 log | grep -q listening; }
        await listening_again
        paplay 7-2.wav
        await grep -q '"word":"7","confidence"' heard
    "#;
    run(&Home::new(), &[], &[], script);
}

#[test]
fn an_unplugged_microphone_is_never_replaced_by_the_loudspeaker() {
    let script = r#"
        "$WARPWORD" listen --starter --json >heard 2>log &
        await grep -q listening log
        pactl unload-module $VMIC_MODULE
        await grep -q "waiting for the microphone" log
        sleep 1.5
        paplay left-2.wav
        pactl load-module module-remap-source master=mic_in.monitor source_name=mic
        pactl set-default-source mic
        listening_again() { tail -n 1 log | grep -q listening; }
        await listening_again
        paplay 7-2.wav
        await grep -q '"word":"7","confidence"' heard
        [ "$(wc -l <heard)" = 1 ]
    "#;
    run(&Home::new(), &[], &[], script);
}
