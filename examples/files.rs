//! Says which word each file holds: `cargo run --release --example files VOCABULARY_FOLDER FILE...`.

use warpword::{Error, Features, Recognizer, Result, Vocabulary, audio};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder =
        arguments.next().ok_or(Error::Invalid("name a vocabulary's folder, then some files".into()))?;
    let recognizer = Recognizer::new(Vocabulary::open(folder)?, Features::default());
    for file in arguments {
        let recognition = recognizer.recognize(&audio::read(&file)?);
        match (recognition.word(), &recognition.rejection) {
            (Some(word), _) => println!("{file}: {word} ({} %)", recognition.percent()),
            (None, reason) => reason.iter().for_each(|reason| println!("{file}: rejected: {reason}")),
        }
    }
    Ok(())
}
