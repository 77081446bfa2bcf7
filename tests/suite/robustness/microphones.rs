//! The real program, with a virtual microphone that fails.

use crate::command_line::Home;

const HELPERS: &str = r#"
    listen() { "$WARPWORD" listen --starter --json "$@" >heard 2>log & listener=$!; }
    last_said() { tail -n 1 log | grep -q "$1"; }
    listens() { await last_said "listening to"; }
    ticks() { awk '{ print $14 + $15 }' /proc/$listener/stat; }
    # Says so, and then uses under half a core.
    waits() {
        await last_said "waiting for the microphone"
        local before=$(ticks); sleep 2; [ $(($(ticks) - before)) -lt "$(getconf CLK_TCK)" ]
    }
    hears_only_what_comes_now() {
        listens; sleep 1; paplay 7-2.wav
        await grep -q '"word":"7","confidence"' heard
        [ "$(wc -l <heard)" = 1 ]
    }
"#;

fn run(script: &str) {
    let show_logs = r#"set -E; trap 'echo "failed: $BASH_COMMAND"; cat log heard' ERR; exec >&2"#;
    crate::live::run(&Home::new(), &[], &[], &format!("{HELPERS}\n{show_logs}\n{script}"));
}

#[test]
fn a_missing_microphone_is_waited_for_without_piling_up_connections() {
    run(r#"
        pactl unload-module module-null-sink
        listen; waits
        waits; [ "$(pactl list short clients | wc -l)" -le 2 ]
        pactl load-module module-null-sink sink_name=mic_in norewinds=1
        paplay left-2.wav
        last_said "waiting for the microphone"
        pactl load-module module-remap-source master=mic_in.monitor source_name=mic
        pactl set-default-source mic
        hears_only_what_comes_now
    "#);
}

#[test]
fn a_microphone_that_is_named_by_id_is_waited_for_and_no_other_stands_in() {
    run(r#"
        "$WARPWORD" listen --device usb 2>log || [ $? = 1 ]
        last_said "there is no microphone"
        listen --device pulseaudio:usb; waits
        plug() { pactl load-module module-remap-source master=mic_in.monitor source_name=usb; }
        usb=$(plug); listens
        pactl unload-module $usb; waits
        paplay left-2.wav
        plug
        hears_only_what_comes_now
    "#);
}

#[test]
fn listening_outlives_the_sound_server() {
    run(r#"
        listen; listens
        kill -KILL $VMIC_PID
        waits
        "$VMIC_SERVER" &
        hears_only_what_comes_now
    "#);
}

#[test]
fn listening_begins_when_a_frozen_server_thaws_and_nothing_hangs_meanwhile() {
    run(r#"
        kill -STOP $VMIC_PID
        listen; waits
        timeout 25 "$WARPWORD" devices || [ $? = 1 ]
        kill -CONT $VMIC_PID
        hears_only_what_comes_now
        kill -STOP $VMIC_PID
        waits
        kill -TERM $listener; wait $listener
    "#);
}

#[test]
fn a_suspended_source_is_waited_for() {
    run(r#"
        listen; listens
        pactl suspend-source mic 1
        waits
        pactl suspend-source mic 0
        hears_only_what_comes_now
    "#);
}

#[test]
fn what_was_said_while_the_program_was_suspended_is_not_reported() {
    run(r#"
        listen; listens
        kill -STOP $listener
        paplay left-2.wav; sleep 2
        kill -CONT $listener
        await grep -q "waiting for the microphone" log
        hears_only_what_comes_now
    "#);
}

#[test]
fn ctrl_c_and_a_closed_pipe_end_listening_cleanly() {
    run(r#"
        listen; listens
        kill -INT $listener; wait $listener
        rm log
        set -o pipefail
        (timeout 60 "$WARPWORD" listen --starter --json 2>log | head -n 1 >heard) & pipeline=$!
        hears_only_what_comes_now
        wait $pipeline
        last_said "listening to"
    "#);
}

#[test]
fn recording_waits_for_a_lost_microphone_and_gives_up_on_one_that_never_opens() {
    run(r#"
        "$WARPWORD" add --takes 2 left >heard 2>log & listener=$!
        listens; paplay left-1.wav; await grep -q "take 1" heard
        pactl suspend-source mic 1; waits; pactl suspend-source mic 0
        listens; paplay left-2.wav; wait $listener
        pactl unload-module $VMIC_MODULE
        "$WARPWORD" add left 2>log || [ $? = 1 ]
        last_said "no microphone could be opened"
        "$WARPWORD" list | grep -q "2 takes"
    "#);
}

#[test]
fn sound_that_a_source_drops_is_told_and_its_take_is_not_saved() {
    run(r#"
        pactl load-module module-pipe-source source_name=gaps file="$PWD/pipe" format=s16le rate=16000 channels=1
        pactl set-default-source gaps
        "$WARPWORD" add --takes 1 left >heard 2>log & listener=$!
        # A tenth of a second at a time, by the clock. The blocks that are named are left out.
        speak() {
            rm -f block*; { head -c 64000 /dev/zero; tail -c +45 $1; head -c 64000 /dev/zero; } | split -d -b 3200 - block
            for block in block*; do
                due=$((due + 100000)); left=$((due - ${EPOCHREALTIME/[.,]/}))
                [ $left -lt 0 ] || sleep "$(printf '0.%06d' $left)"
                [[ " ${*:2} " = *" $block "* ]] || cat $block >&3
            done
        }
        await pactl list short source-outputs; exec 3>pipe; due=${EPOCHREALTIME/[.,]/}
        speak left-1.wav block24 block25 block26
        grep -q "ms of the microphone's sound were lost" log; [ ! -s heard ]
        speak left-2.wav
        wait $listener
    "#);
}

#[test]
fn ctrl_c_spares_the_programs_that_words_have_started() {
    run(r#"
        "$WARPWORD" add 7 7-0.wav 7-4.wav
        "$WARPWORD" action 7 --run sh -c 'touch began; until [ -e ended ]; do sleep 0.1; done; touch outlived'
        set -m; "$WARPWORD" listen >heard 2>log & listener=$!
        listens; paplay 7-2.wav; await test -e began
        kill -INT -- -$listener; wait $listener
        touch ended; await test -e outlived
    "#);
}

/// ALSA's file plugin stands in for a sound card, and ffmpeg keeps its time.
#[test]
fn alsa_is_heard_without_a_sound_server() {
    run(r#"
        kill -KILL $VMIC_PID; unset PULSE_SERVER XDG_RUNTIME_DIR
        mkfifo card
        exec 3<>card  # so that the writer outlives a reopening of the device
        cat >"$ALSA_CONFIG_PATH" <<END
            pcm.!default { type plug; slave { pcm card; rate 48000; channels 1; format S16_LE } }
            pcm.card { type file; slave.pcm { type null }; file /dev/null; infile "$PWD/card"; format raw }
END
        ffmpeg -nostdin -v quiet -i 7-2.wav -af apad=pad_dur=2 -ar 48000 padded.wav
        ffmpeg -nostdin -v quiet -y -re -stream_loop -1 -i padded.wav -f s16le card &
        listen
        await grep -q '"word":"7","confidence"' heard
    "#);
}
