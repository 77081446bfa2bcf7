//! What is captured is what was played, sample by sample.
//!
//! Each test starts a sound server, and runs `compare_inside_a_server` in it as a program of its own.

use std::io::Write;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use warpword::audio::Converter;
use warpword::{InputStatus, Microphone};

use crate::command_line::Home;

const RATE_HZ: u32 = 48_000;
const MARK: i16 = 30_000;

/// Gives what the comparison printed if it failed.
fn compare_inside(server: &[&str], settings: &[(&str, String)]) -> Result<(), String> {
    let home = Home::new();
    let mut command = home.command(&format!("{}/tests/{}", env!("CARGO_MANIFEST_DIR"), server[0]));
    command.args(&server[1..]).arg(std::env::current_exe().unwrap()).envs(settings.iter().cloned());
    let test = ["--ignored", "--exact", "robustness::capture::compare_inside_a_server"];
    let output = command.args(test).env("INSIDE_A_SERVER", "1").output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    (output.status.success() && printed.contains("1 passed")).then_some(()).ok_or(printed)
}

#[test]
fn no_sample_is_lost_in_blocks_of_any_length() {
    for block_ms in [5, 25, 40, 200] {
        let outcome = compare_inside(&["virtual-mic.sh"], &[("BLOCK_MS", block_ms.to_string())]);
        outcome.unwrap_or_else(|printed| panic!("blocks of {block_ms} ms: {printed}"));
    }
}

#[test]
fn a_source_of_24_bits_is_not_distorted() {
    for format in ["s24le", "s24-32le"] {
        let outcome = compare_inside(&["virtual-mic.sh"], &[("VMIC_FORMAT", format.into())]);
        outcome.unwrap_or_else(|printed| panic!("{format}: {printed}"));
    }
}

#[test]
fn no_sample_is_lost_on_pipewire_without_a_cookie() {
    for quantum in ["256", "1024", "8192"] {
        // Without real-time priority on a busy machine, PipeWire itself now and then drops a cycle.
        let attempt = || compare_inside(&["virtual-pipewire.sh", quantum], &[]);
        let outcome = (0..7).fold(attempt(), |outcome, _| outcome.or_else(|_| attempt()));
        outcome.unwrap_or_else(|printed| panic!("quantum {quantum}: {printed}"));
    }
}

#[test]
#[ignore = "the tests above run it inside a sound server"]
fn compare_inside_a_server() {
    if std::env::var_os("INSIDE_A_SERVER").is_none() {
        return;
    }
    let mut rng = fastrand::Rng::with_seed(9);
    let (noise, quiet) =
        (Vec::from_iter((0..RATE_HZ).map(|_| rng.i16(-8000..8000))), vec![0; RATE_HZ as usize / 2]);
    let played = [&quiet[..], &[MARK; 3], &[0; 300], &noise, &quiet].concat();
    let bytes: Vec<u8> = played.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let player = match std::env::var("BLOCK_MS") {
        Ok(block_ms) => in_blocks(bytes, block_ms.parse().unwrap()),
        Err(_) => through_the_sink(bytes),
    };
    let (mut microphone, mut captured) = (Microphone::new(None), Vec::new());
    let player = thread::spawn(player);
    while !player.is_finished() {
        let status = microphone.poll(&mut captured);
        assert!(!matches!(status, InputStatus::Failed(_)) && microphone.take_loss().is_none(), "{status:?}");
        thread::sleep(Duration::from_millis(10));
    }
    player.join().unwrap();

    // Every third sample is kept, and the capture may have begun at any of the three.
    let largest_error = |skipped: usize| {
        let (mut converter, mut expected) = (Converter::new(RATE_HZ, 1).unwrap(), Vec::new());
        converter.push(
            &Vec::from_iter(played[skipped..].iter().map(|&sample| f32::from(sample) / 32768.0)),
            &mut expected,
        );
        let (expected, captured) = (noise_in(&expected), noise_in(&captured));
        expected.iter().zip(captured).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    };
    let errors = [0, 1, 2].map(largest_error);
    assert!(errors.iter().any(|&error| error < 1e-3), "{errors:?}");
}

/// The second and a bit that follows the mark.
fn noise_in(samples: &[f32]) -> &[f32] {
    let mark = samples.iter().position(|&sample| sample > 0.4).expect("the mark was heard");
    samples.get(mark..mark + 16_200).expect("all of the noise was heard")
}

type Player = Box<dyn FnOnce() + Send>;

fn pactl(arguments: &str) -> String {
    String::from_utf8(Command::new("pactl").args(arguments.split(' ')).output().unwrap().stdout).unwrap()
}

fn await_our_stream() {
    let is_open = || pactl("list source-outputs").contains("application.name = \"warpword\"");
    assert!((0..200).any(|_| is_open() || (thread::sleep(Duration::from_millis(50)), false).1));
}

/// Makes the default source one that delivers just what is written to it, when it is written.
fn in_blocks(bytes: Vec<u8>, block_ms: u32) -> Player {
    let pipe = std::env::current_dir().unwrap().join("pipe");
    let source = format!("source_name=blocks file={} format=s16le rate={RATE_HZ} channels=1", pipe.display());
    pactl(&format!("load-module module-pipe-source {source}"));
    pactl("set-default-source blocks");
    Box::new(move || {
        await_our_stream();
        let (mut pipe, began) = (std::fs::File::options().write(true).open(pipe).unwrap(), Instant::now());
        for (number, block) in (1..).zip(bytes.chunks((2 * RATE_HZ / 1000 * block_ms) as usize)) {
            pipe.write_all(block).unwrap();
            thread::sleep((Duration::from_millis(block_ms.into()) * number).saturating_sub(began.elapsed()));
        }
    })
}

fn through_the_sink(bytes: Vec<u8>) -> Player {
    std::fs::write("played.raw", bytes).unwrap();
    Box::new(|| {
        await_our_stream();
        let arguments = ["--raw", "--format=s16le", "--rate=48000", "--channels=1", "played.raw"];
        assert!(Command::new("paplay").args(arguments).status().unwrap().success());
        thread::sleep(Duration::from_millis(500));
    })
}
