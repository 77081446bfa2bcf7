//! Files as people have them, limits, crashes and failing devices.

#[cfg(all(feature = "device", target_os = "linux"))]
mod capture;
#[cfg(unix)]
mod crashes;
mod exchange;
mod formats;
mod fuzzing;
mod interruptions;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod long_run;
#[cfg(all(feature = "device", target_os = "linux"))]
mod microphones;
#[cfg(unix)]
mod recovery;
mod series;

use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// A manifest of these contents, with the checksum that `docs/vocabulary.md` describes.
fn manifest_of(mut contents: Value) -> Vec<u8> {
    contents.sort_all_objects();
    let checksum = crc32fast::hash(contents.to_string().as_bytes());
    json!({"format": 1, "checksum": checksum, "contents": contents}).to_string().into()
}

type Entries = Vec<(String, Vec<u8>)>;

fn zipped(entries: &Entries, method: CompressionMethod) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn unzipped(archive: &[u8]) -> Entries {
    let mut zip = ZipArchive::new(Cursor::new(archive)).unwrap();
    let read = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.enclosed_name().unwrap().to_str().unwrap().replace('\\', "/"), bytes)
    };
    (0..ZipArchive::new(Cursor::new(archive)).unwrap().len()).map(read).collect()
}
