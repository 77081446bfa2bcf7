//! Teaches two words and recognizes them, without touching a file: `cargo run --release --example in_memory`.

use warpword::{Features, Recognizer, Recording, Result, Vocabulary};

fn main() -> Result<()> {
    // Your program would have samples of its own. These are the starter vocabulary's synthetic voices.
    let starter = Vocabulary::starter();
    let said = |word, voice: usize| starter.samples(starter.word(word)?.takes[voice]);

    let mut vocabulary = Vocabulary::in_memory();
    for word in ["left", "right"] {
        for voice in 0..3 {
            vocabulary.add(word, Recording::new(&said(word, voice)?)?)?;
        }
    }

    let recognizer = Recognizer::new(vocabulary, Features::default());
    for word in ["left", "right", "7"] {
        let recognition = recognizer.recognize(&said(word, 3)?);
        println!(
            "said {word}: heard {:?}, with a confidence of {:.2}",
            recognition.word(),
            recognition.confidence
        );
    }
    Ok(())
}
