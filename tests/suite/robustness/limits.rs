//! What is too large, or lies about its size, is refused by a program that has 1 GB of memory.

use std::fs::File;

use serde_json::json;
use uuid::Uuid;
use warpword::audio::wav_bytes;
use warpword::internal::{MOST_TAKES, MOST_WORDS};
use zip::CompressionMethod::{Deflated, Stored};

use super::{Entries, manifest_of, unzipped, zipped};
use crate::command_line::{Home, Ran};
use crate::speech::take;

fn within_a_gigabyte(home: &Home, arguments: &str) -> Ran {
    // Each thread reserves addresses, which this limit counts as memory.
    home.shell(&format!("ulimit -v 1048576; RAYON_NUM_THREADS=2 exec \"$WARPWORD\" {arguments}"))
}

fn assert_refused(home: &Home, arguments: &str, message: &str) {
    let ran = within_a_gigabyte(home, arguments);
    assert!(ran.status == 1 && ran.stderr.contains(message), "{arguments}: {} {}", ran.status, ran.stderr);
}

/// Fills the file up with zeros that take no room on the disk.
fn lengthen(home: &Home, name: &str, bytes: u64) {
    File::options().write(true).open(home.0.path().join(name)).unwrap().set_len(bytes).unwrap();
}

fn write_long_wav(home: &Home, name: &str, seconds: u32) {
    let (mut wav, bytes) = (wav_bytes(&take("left", 1)), 32_000 * seconds);
    wav[4..8].copy_from_slice(&(bytes + 36).to_le_bytes());
    wav[40..44].copy_from_slice(&bytes.to_le_bytes());
    home.write(name, wav);
    lengthen(home, name, u64::from(bytes) + 44);
}

#[test]
fn overlong_sound_is_refused() {
    let home = Home::with_words();
    write_long_wav(&home, "minute.wav", 61);
    write_long_wav(&home, "day.wav", 24 * 3600);
    assert_refused(&home, "add left minute.wav", "minute.wav is longer than the limit of 60 seconds");
    assert_refused(&home, "align minute.wav minute.wav", "limit");
    for command in ["add left", "recognize", "align 7.wav"] {
        assert_refused(&home, &format!("{command} day.wav"), "limit");
    }
    assert_refused(&home, "recognize --rate 16000 - </dev/zero", "limit of 30 minutes");
}

#[test]
fn overlong_series_are_refused() {
    let home = Home::new();
    home.write("long.txt", "1\n".repeat(100_000));
    home.write("huge.txt", "1\n".repeat(20 << 20));
    assert_refused(&home, "align long.txt long.txt", "limit");
    assert_refused(&home, "align huge.txt long.txt", "limit");
}

#[test]
fn the_longest_series_is_aligned() {
    let home = Home::new();
    home.write("long.txt", "1\n".repeat(15_000_000));
    home.write("short.txt", "1\n2\n");
    for files in ["long.txt short.txt", "short.txt long.txt"] {
        let ran = within_a_gigabyte(&home, &format!("align {files}"));
        assert!(ran.stdout.starts_with("Distance 1 "), "{files}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_chunk_that_lies_about_its_size_is_refused() {
    let (home, wav) = (Home::with_words(), wav_bytes(&take("left", 1)));
    let lie = b"RIFF\xff\xff\xff\xffWAVELIST\xf0\xff\xff\xffINFOINAM\x00\xff\xff\xff";
    home.write("lie.wav", [lie, &wav[12..]].concat());
    assert_refused(&home, "recognize lie.wav", "lie.wav");
}

#[test]
fn huge_files_in_a_vocabulary_are_not_read() {
    let home = Home::with_words();
    home.ok("import --vocab v takes");
    let first = |folder: &str| {
        let entry = std::fs::read_dir(home.0.path().join(folder)).unwrap().next().unwrap().unwrap();
        format!("{folder}/{}", entry.file_name().display())
    };
    [first("v/cache/learned"), first("v/takes")].iter().for_each(|name| lengthen(&home, name, 3 << 30));
    assert_refused(&home, "recognize --vocab v missing.wav", "larger than the limit");
    lengthen(&home, "v/vocabulary.json", 3 << 30);
    assert_refused(&home, "list --vocab v", "larger than the limit");
}

#[test]
fn a_full_vocabulary_takes_no_more_but_can_be_made_smaller() {
    let home = Home::with_words();
    for (words, takes, things) in [(MOST_WORDS, 1, "words"), (2, MOST_TAKES / 2, "takes")] {
        let word = |number: usize| {
            let takes: Vec<_> = (0..takes).map(|_| json!({"id": Uuid::new_v4(), "checksum": 0})).collect();
            json!({"label": number.to_string(), "ignored": false, "sensitivity": null, "takes": takes})
        };
        let manifest = |words| {
            manifest_of(json!({"sensitivity": 0.5, "words": (0..words).map(word).collect::<Vec<_>>()}))
        };
        home.write("v/vocabulary.json", manifest(words));
        let message = format!("{things} are more than the limit");
        assert_refused(&home, "add --vocab v left left.wav", &message);
        home.write("v/vocabulary.json", manifest(words + 2));
        assert_refused(&home, "import v", &message);
        home.ok("remove --vocab v 0");
    }
}

#[test]
fn an_archive_that_lies_or_reaches_outside_itself_is_refused() {
    let home = Home::with_words();
    home.ok("export sound.warpword");
    let entries = unzipped(&home.read("sound.warpword"));
    let with =
        |name: &str, bytes: Vec<u8>| -> Entries { [vec![(name.into(), bytes)], entries.clone()].concat() };
    let stating = |bytes: u32| {
        let mut archive = zipped(&entries, Deflated);
        // The manifest comes last, and its size lies 24 bytes into its line of the directory.
        let at = archive.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap() + 24;
        archive[at..at + 4].copy_from_slice(&bytes.to_le_bytes());
        archive
    };
    for (archive, message) in [
        (zipped(&with("../../outside", Vec::new()), Stored), "a path outside itself"),
        (zipped(&with("bomb", vec![0; 32 << 20]), Deflated), "times its size"),
        (stating(0xf000_0000), "times its size"),
        (stating(10), "vocabulary.json"),
        (stating(50_000), "vocabulary.json"),
    ] {
        home.write("bad.warpword", archive);
        assert_refused(&home, "import --vocab a/b/v bad.warpword", message);
        assert!(!home.0.path().join("a").exists());
    }
}
