//! Prints the words that the default microphone hears: `cargo run --release --example microphone [VOCABULARY_FOLDER]`.
//!
//! With no folder it listens for the starter vocabulary.

use std::sync::Arc;
use std::time::Duration;

use warpword::{Features, InputStatus, Listener, Microphone, Recognizer, Result, Vocabulary};

fn main() -> Result<()> {
    let vocabulary = std::env::args().nth(1).map_or_else(|| Ok(Vocabulary::starter()), Vocabulary::open)?;
    let recognizer = Arc::new(Recognizer::new(vocabulary, Features::default()));
    let (mut microphone, mut listener) = (Microphone::new(None), Listener::new(recognizer.clone()));
    let mut last_status = InputStatus::Opening;
    loop {
        let mut samples = Vec::new();
        let status = microphone.poll(&mut samples);
        for word in listener.push(&samples).iter().flat_map(|detection| detection.accepted_words()) {
            println!("{}", word.word);
        }
        if status != last_status {
            eprintln!("{status:?}");
        }
        // What was heard before a gap must not be joined to what comes after it.
        if microphone.take_loss().is_some() || status != last_status {
            (listener, last_status) = (Listener::new(recognizer.clone()), status);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}
