//! Real speech, which `tests/fixtures/human/README.md` credits.

use warpword::internal::{samples_from_ms, seconds_from_samples};
use warpword::{Features, Recognizer, Recording, Vocabulary, audio};

use crate::recognition::{in_a_quiet_room, listen};
use crate::speech::{silence, with_hiss};

fn said(name: &str) -> Vec<f32> {
    audio::read(format!("{}/tests/fixtures/human/{name}.flac", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The first and the second time that it was said.
fn fives() -> [Vec<f32>; 2] {
    let mut first = said("five-five");
    let second = first.split_off(samples_from_ms(780));
    [first, second]
}

fn recognizer() -> Recognizer {
    let ([five, _], mut vocabulary) = (fives(), Vocabulary::in_memory());
    vocabulary.add("five", Recording::new(&five).unwrap()).unwrap();
    for card in ["seven-of-clubs", "eight-of-spades"] {
        vocabulary.add(card, Recording::new(&said(card)).unwrap()).unwrap();
    }
    Recognizer::new(vocabulary, Features::Learned)
}

fn accepted(recognizer: Recognizer, stream: &[f32]) -> Vec<String> {
    listen(recognizer, stream, 320)
        .iter()
        .filter_map(|heard| Some(heard.recognition.word()?.into()))
        .collect()
}

#[test]
fn a_word_said_again_is_accepted_and_other_words_are_not() {
    let (recognizer, [_, five]) = (recognizer(), fives());
    assert_eq!(recognizer.recognize(&five).word(), Some("five"));
    for other in ["four", "go-forward-ten-meters"] {
        assert_eq!(recognizer.recognize(&said(other)).word(), None, "{other}");
    }
}

#[test]
fn a_word_said_twice_with_a_pause_is_heard_twice() {
    let [first, second] = fives();
    assert_eq!(accepted(recognizer(), &in_a_quiet_room(&[first, silence(1000), second])), ["five", "five"]);
}

#[test]
fn reading_aloud_sets_nothing_off() {
    assert_eq!(accepted(recognizer(), &said("reading")), [""; 0]);
    assert_eq!(
        accepted(Recognizer::new(Vocabulary::starter(), Features::Learned), &said("reading")),
        [""; 0]
    );
}

#[test]
fn a_word_is_heard_in_noise_and_at_its_own_time() {
    let [_, five] = fives();
    let stream = with_hiss(&[silence(3000), five.clone(), silence(2000)].concat(), 0.02);
    let [word] = &listen(recognizer(), &stream, 320)[..] else { panic!("not one utterance") };
    assert_eq!(word.recognition.word(), Some("five"));
    assert!(word.start > 2.8 && word.end < 3.1 + seconds_from_samples(five.len()));
}

#[test]
fn the_synthetic_starter_vocabulary_knows_a_human_voice() {
    let (starter, [five, _]) = (Recognizer::new(Vocabulary::starter(), Features::Learned), fives());
    assert_eq!(starter.recognize(&five).word(), Some("5"));
    assert_eq!(starter.recognize(&said("four")).word(), Some("4"));
}
