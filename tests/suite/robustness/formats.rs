//! One word, saved in every way that people save sound.

use warpword::audio::wav_bytes;

use crate::command_line::Home;
use crate::speech::{silence, take};

/// Each file's name, and the options with which ffmpeg makes it.
pub const READABLE: [(&str, &str); 35] = [
    ("u8.wav", "-c:a pcm_u8"),
    ("s16.WAV", "-c:a pcm_s16le -metadata title=odd -write_bext 1"),
    ("s24.wav", "-c:a pcm_s24le"),
    ("s32.wav", "-c:a pcm_s32le"),
    ("f32.wav", "-c:a pcm_f32le"),
    ("f64.wav", "-c:a pcm_f64le"),
    ("alaw.wav", "-c:a pcm_alaw -ar 8000"),
    ("mulaw.wav", "-c:a pcm_mulaw -ar 8000"),
    ("ima.wav", "-c:a adpcm_ima_wav"),
    ("ms.wav", "-c:a adpcm_ms -ac 2"),
    ("11k.wav", "-ar 11025"),
    ("44k.wav", "-ar 44100 -ac 2"),
    ("192k.wav", "-ar 192000 -c:a pcm_s24le"),
    ("surround.wav", "-ac 6"),
    ("left.wav", "-af pan=stereo|c0=c0"),
    ("right.wav", "-af pan=stereo|c1=c0"),
    ("opposite.wav", "-af pan=stereo|c0=c0|c1=-1*c0"),
    ("offset.wav", "-af volume=0.5,dcshift=0.4"),
    ("offset-48k.wav", "-af volume=0.5,dcshift=-0.4 -ar 48000"),
    ("plain.flac", ""),
    ("96k.flac", "-ar 96000 -sample_fmt s32 -ac 2"),
    ("44k.mp3", "-ar 44100 -ac 2"),
    ("bare.mp3", "-write_xing 0 -id3v2_version 0"),
    ("vorbis.ogg", "-c:a libvorbis -ar 44100"),
    ("plain.aiff", ""),
    ("s24.aiff", "-c:a pcm_s24be -ar 48000 -ac 2"),
    ("phone.m4a", "-c:a aac -ar 44100"),
    ("fast-start.m4a", "-c:a aac -ar 48000 -ac 2 -movflags +faststart"),
    ("lossless.m4a", "-c:a alac"),
    ("note.opus", "-c:a libopus"),
    ("browser.webm", "-c:a libopus -ar 48000 -ac 2"),
    ("film.mkv", "-c:a flac"),
    ("phone.mov", "-c:a aac -ar 44100"),
    ("flac-named.wav", "-f flac"),
    ("no-ending", "-f wav"),
];

const UNREADABLE: [(&str, &str); 3] = [("rf64.wav", "-rf64 always"), ("old.wma", ""), ("sun.au", "")];

fn spoken() -> Vec<u8> {
    wav_bytes(&[silence(300), take("left", 1), silence(300)].concat())
}

/// Saves "left" in each form, and gives the files' names as arguments.
pub fn encode(home: &Home, forms: &[(&str, &str)]) -> String {
    home.write("spoken.wav", spoken());
    let outputs = forms.iter().flat_map(|(name, options)| options.split_whitespace().chain([*name]));
    let mut ffmpeg = home.command("ffmpeg");
    let made = ffmpeg.args(["-nostdin", "-y", "-i", "spoken.wav"]).args(outputs).output().expect("ffmpeg");
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    forms.iter().map(|form| form.0).collect::<Vec<_>>().join(" ")
}

fn assert_recognized(home: &Home, files: &str) {
    let lines = home.ok(&format!("recognize --json {files}")).lines();
    assert_eq!(lines.len(), files.split(' ').count());
    lines.iter().for_each(|line| assert_eq!(line["word"], "left", "{line}"));
}

#[test]
fn the_word_is_recognized_in_every_format() {
    let home = Home::with_words();
    assert_recognized(&home, &encode(&home, &READABLE));
}

#[test]
fn takes_in_every_format_teach_the_word() {
    let home = Home::new();
    home.ok(&format!("add left {}", encode(&home, &READABLE)));
    let line = home.ok("eval --json").lines().remove(0);
    assert_eq!(line["accuracy"], 1.0, "{line}");
}

#[test]
fn odd_chunks_and_the_lengths_that_pipes_state_do_no_harm() {
    let (home, wav) = (Home::with_words(), spoken());
    let odd_chunk = b"note\x03\0\0\0abc\0";
    let mut chunky = [&wav[..12], odd_chunk, &wav[12..36], odd_chunk, &wav[36..], odd_chunk].concat();
    let riff_length = chunky.len() as u32 - 8;
    chunky[4..8].copy_from_slice(&riff_length.to_le_bytes());
    home.write("chunky.wav", chunky);
    assert_recognized(&home, "chunky.wav");
    // As ffmpeg, sox and arecord write them.
    for length in [u32::MAX, 0x7fff_f000, 0x8000_0000] {
        let mut piped = wav.clone();
        piped[4..8].copy_from_slice(&length.saturating_add(36).to_le_bytes());
        piped[40..44].copy_from_slice(&length.to_le_bytes());
        assert_eq!(home.run("recognize --json -", &piped).lines()[0]["word"], "left");
        home.write("piped.wav", piped);
        assert_recognized(&home, "piped.wav");
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let (home, wav) = (Home::with_words(), spoken());
    let mut files = encode(&home, &UNREADABLE);
    let patched = |at: usize| [&wav[..at], &[0; 4], &wav[at + 4..]].concat();
    for (name, bytes) in [
        ("empty.wav", Vec::new()),
        ("text.wav", b"left".to_vec()),
        ("cut-short.wav", wav[..wav.len() / 2].to_vec()),
        ("no-rate.wav", patched(24)),
        ("no-length.wav", patched(40)),
        ("24-in-32.wav", [&wav[..32], &[4, 0, 24, 0], &wav[36..]].concat()),
    ] {
        home.write(name, bytes);
        files += &format!(" {name}");
    }
    let ran = home.run(&format!("recognize --json {files} takes 7.wav"), &[]);
    assert_eq!((ran.status, ran.lines().len()), (1, 1), "{}{}", ran.stdout, ran.stderr);
    for name in files.split(' ').chain(["takes"]) {
        assert!(ran.stderr.contains(&format!("warpword: {name}: ")), "{name} in {}", ran.stderr);
    }
    assert!(["riff", " wav: ", "probe"].iter().all(|jargon| !ran.stderr.contains(jargon)), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn voice_notes_are_read_and_the_cure_for_an_unreadable_file_works() {
    let home = Home::new();
    let fault = |name: &str| format!("{}/tests/fixtures/faults/{name}", env!("CARGO_MANIFEST_DIR"));
    let word_in =
        |file: &str| home.ok(&format!("recognize --starter --json {file}")).lines()[0]["word"].clone();
    for name in ["seven-voice-note.opus", "seven-browser.webm"] {
        assert_eq!(word_in(&fault(name)), "7");
    }
    for (name, cause) in [("seven-crashed-length-0.wav", "recorder crashes"), ("seven-rf64.wav", "RF64")] {
        let complaint = home.fails(&format!("recognize --starter {}", fault(name)), 1, cause).stderr;
        let cure = complaint.split('`').nth(1).unwrap().replace("FILE", &fault(name));
        assert_eq!(home.shell(&cure).status, 0, "{cure}");
        assert_eq!(word_in(cure.rsplit(' ').next().unwrap()), "7");
    }
}

#[cfg(unix)]
#[test]
fn a_bad_packet_ends_no_stream_but_spoils_a_take() {
    let home = Home::with_words();
    home.write(
        "twice.wav",
        wav_bytes(&[take("7", 1), silence(4000), take("left", 1), silence(500)].concat()),
    );
    home.shell("ffmpeg -i twice.wav -c:a aac twice.aac");
    let mut aac = home.read("twice.aac");
    let headers: Vec<usize> = (0..aac.len() - 3).filter(|&at| aac[at..at + 3] == aac[..3]).collect();
    aac[headers[headers.len() / 2] + 7..headers[headers.len() / 2 + 1]].fill(0x1f);
    home.write("twice.aac", aac);
    let ran = home.ok("listen --json --input twice.aac");
    assert_eq!(Vec::from_iter(ran.lines().iter().map(|line| &line["word"])), ["7", "left"]);
    assert!(ran.stderr.contains("damaged"), "{}", ran.stderr);
    home.fails("add left twice.aac", 1, "cannot be decoded");
}

#[cfg(unix)]
#[test]
fn no_file_name_can_command_the_terminal() {
    let (home, name) = (Home::with_words(), "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}vaw.exe");
    home.write(name, home.read("7.wav"));
    for options in ["", "--json"] {
        let ran = home.run(&format!("recognize {options} {name} missing{name}"), &[]);
        assert!(!(ran.stdout + &ran.stderr).contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']));
    }
    assert_eq!(home.ok(&format!("recognize --json {name}")).lines()[0]["file"], name);
}
