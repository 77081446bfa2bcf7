use std::sync::Arc;

use warpword::internal::{Evaluation, Outcome, Recorder};
use warpword::{Detection, Features, Listener, Recognizer, Recording, Rejection, Vocabulary, audio};

use crate::speech::{recognizer_of, said, silence, take, with_hiss};

const BOTH: [Features; 2] = [Features::Learned, Features::Mfcc];

pub fn listen(recognizer: impl Into<Arc<Recognizer>>, samples: &[f32], piece: usize) -> Vec<Detection> {
    let mut listener = Listener::new(recognizer);
    let mut heard: Vec<Detection> = samples.chunks(piece).flat_map(|piece| listener.push(piece)).collect();
    heard.extend(listener.finish());
    heard
}

fn words(heard: &[Detection]) -> Vec<Option<&str>> {
    heard.iter().map(|heard| heard.recognition.word()).collect()
}

pub fn in_a_quiet_room(parts: &[Vec<f32>]) -> Vec<f32> {
    with_hiss(&[silence(1000), parts.concat(), silence(2000)].concat(), 0.001)
}

#[test]
fn taught_words_are_accepted_from_the_first_sample_and_others_rejected() {
    for features in BOTH {
        let (recognizer, _folder) = recognizer_of(&["left", "7", "stop"], features);
        for word in ["left", "7", "stop"] {
            assert_eq!(recognizer.recognize(&take(word, 1)).word(), Some(word), "{features}");
        }
        let unknown = recognizer.recognize(&take("3", 1));
        assert_eq!((unknown.rejection, unknown.candidates.len()), (Some(Rejection::Unlike), 3), "{features}");
    }
}

#[test]
fn one_word_with_one_take_is_enough() {
    let folder = tempfile::tempdir().unwrap();
    let mut vocabulary = Vocabulary::open_or_new(folder.path()).unwrap();
    vocabulary.add("0", Recording::new(&take("0", 0)).unwrap()).unwrap();
    let recognizer = Recognizer::new(vocabulary, Features::Learned);
    assert_eq!(recognizer.recognize(&take("0", 3)).word(), Some("0"));
    for other in ["1", "5", "6", "yes", "stop"] {
        assert_eq!(recognizer.recognize(&take(other, 3)).word(), None, "{other}");
    }
}

#[test]
fn nothing_and_nonsense_are_rejected_with_finite_numbers() {
    let click = [silence(300), vec![0.9; 8], silence(300)].concat();
    let clips = [
        vec![],
        silence(10),
        silence(2000),
        with_hiss(&silence(2000), 0.1),
        take("left", 1)[2000..2160].to_vec(),
        click,
    ];
    for features in BOTH {
        let (recognizer, _folder) = recognizer_of(&["left"], features);
        for clip in clips.iter().chain(&[f32::NAN, f32::INFINITY, 1e30, 1.0].map(|value| vec![value; 8000])) {
            let recognition = recognizer.recognize(clip);
            assert_eq!(recognition.word(), None);
            assert!((0.0..0.6).contains(&recognition.confidence));
            assert!(recognition.candidates.iter().all(|candidate| candidate.distance.is_finite()));
        }
    }
}

#[test]
fn loudness_does_not_matter() {
    let (recognizer, _folder) = recognizer_of(&["left", "right"], Features::Learned);
    for gain in [0.006, 12.0] {
        let rounded = |sample: &f32| ((sample * gain).clamp(-1.0, 1.0) * 32768.0).round() / 32768.0;
        let samples: Vec<f32> = take("right", 1).iter().map(rounded).collect();
        assert_eq!(recognizer.recognize(&samples).word(), Some("right"), "gain {gain}");
    }
}

#[test]
fn the_alignment_shown_is_the_one_scored() {
    let (recognizer, _folder) = recognizer_of(&["left", "right", "up"], Features::Learned);
    let recognition = recognizer.recognize(&take("left", 3));
    assert_eq!(recognition.candidates.len(), 3);
    for candidate in &recognition.candidates {
        assert!((recognition.alignment(candidate).unwrap().distance - candidate.take_distance).abs() < 1e-4);
    }
}

#[test]
fn a_stream_gives_one_timely_event_for_each_word_however_it_is_cut() {
    let stream = in_a_quiet_room(&[take("left", 1), silence(800), take("3", 1), silence(2000), take("7", 3)]);
    for features in BOTH {
        let (recognizer, _folder) = recognizer_of(&["left", "7"], features);
        let recognizer = Arc::new(recognizer);
        let whole = listen(recognizer.clone(), &stream, usize::MAX);
        assert_eq!(words(&whole), [Some("left"), None, Some("7")], "{features}");
        let end = 1.0 + warpword::internal::seconds_from_samples(take("left", 1).len());
        assert!((whole[0].start - 1.0).abs() < 0.1 && (end..end + 0.4).contains(&whole[0].at), "{features}");
        let summary = |heard: &[Detection]| {
            heard.iter().map(|h| (h.start, h.end, h.at, h.recognition.confidence)).collect::<Vec<_>>()
        };
        assert_eq!(summary(&listen(recognizer, &stream, 137)), summary(&whole));
    }
}

#[test]
fn a_long_stream_keeps_its_times() {
    let (recognizer, _folder) = recognizer_of(&["left"], Features::Learned);
    let mut cycle = in_a_quiet_room(&[take("left", 1)]);
    cycle.truncate(3 * 16_000);
    let heard = listen(recognizer, &cycle.repeat(40), 4000);
    assert_eq!(words(&heard), [Some("left"); 40]);
    assert!((heard[39].start - heard[1].start - 114.0).abs() < 1e-6);
}

#[test]
fn a_file_gives_its_best_utterance() {
    let (recognizer, _folder) = recognizer_of(&["left", "7"], Features::Learned);
    let file = in_a_quiet_room(&[take("3", 1), silence(900), take("7", 1), silence(900), take("4", 1)]);
    assert_eq!(recognizer.recognize(&file).word(), Some("7"));
}

#[test]
fn clicks_beside_a_word_do_no_harm() {
    let (recognizer, _folder) = recognizer_of(&["left", "7"], Features::Learned);
    let click = vec![0.8, -0.8, 0.5, -0.5];
    let stream = in_a_quiet_room(&[click.clone(), silence(120), take("7", 1), silence(120), click]);
    assert_eq!(words(&listen(recognizer, &stream, 320)), [Some("7")]);
}

#[test]
fn a_second_of_pause_inside_a_word_is_waited_out() {
    let (recognizer, _folder) = recognizer_of(&["go left", "7"], Features::Learned);
    let stream = in_a_quiet_room(&[take("go", 1), silence(1000), take("left", 1)]);
    assert_eq!(words(&listen(recognizer, &stream, 320)), [Some("go left")]);
}

#[test]
fn a_word_and_phrases_that_begin_with_it_live_together() {
    let (recognizer, _folder) = recognizer_of(&["right", "right on", "right off"], Features::Learned);
    let stream = in_a_quiet_room(&[
        take("right off", 1),
        silence(1600),
        take("right", 1),
        silence(1600),
        take("right", 3),
        silence(500),
        take("on", 3),
    ]);
    assert_eq!(
        words(&listen(recognizer, &stream, 320)),
        [Some("right off"), Some("right"), Some("right on")]
    );
}

#[test]
fn a_word_inside_running_speech_does_not_fire() {
    let (recognizer, _folder) = recognizer_of(&["left"], Features::Learned);
    let stream = in_a_quiet_room(&[take("1 2 go left 5 6", 1), silence(3000), take("left", 1)]);
    let heard = listen(recognizer, &stream, 320);
    assert_eq!(words(&heard), [None, Some("left")]);
    assert_eq!(heard[0].recognition.rejection, Some(Rejection::TooLong));
}

#[test]
fn two_words_that_sound_the_same_are_a_reason_to_reject() {
    let (recognizer, folder) = recognizer_of(&["right"], Features::Learned);
    let mut vocabulary = Vocabulary::open(folder.path()).unwrap();
    for number in [0, 2, 4] {
        vocabulary.add("write", Recording::new(&take("right", number)).unwrap()).unwrap();
    }
    let rejection = recognizer.updated(vocabulary).recognize(&take("right", 1)).rejection;
    assert_eq!(rejection, Some(Rejection::Between("right".into(), "write".into())));
}

#[test]
fn sensitivity_and_ignored_sounds_decide_what_is_accepted() {
    let (recognizer, folder) = recognizer_of(&["no", "7"], Features::Learned);
    let mut vocabulary = Vocabulary::open(folder.path()).unwrap();
    let hear = |vocabulary: &Vocabulary| recognizer.updated(vocabulary.clone()).recognize(&said("9", 3));
    assert_eq!(hear(&vocabulary).word(), None);
    vocabulary.set_sensitivity(1.0.try_into().unwrap()).unwrap();
    let nearest = hear(&vocabulary).word().unwrap().to_owned();
    vocabulary.set_word_sensitivity(&nearest, Some(0.5.try_into().unwrap())).unwrap();
    assert_eq!(hear(&vocabulary).word(), None);
    vocabulary.add_take("nine", true, Recording::new(&said("9", 1)).unwrap()).unwrap();
    assert_eq!(hear(&vocabulary).rejection, Some(Rejection::Ignored("nine".into())));
}

#[test]
fn the_recorder_cuts_whole_takes_with_room_around_them() {
    let word = take("stop", 1);
    let stream = in_a_quiet_room(&[word.clone(), silence(1000), word.clone(), silence(300), take("left", 1)]);
    let mut recorder = Recorder::new(Features::Learned, Recorder::DEFAULT_PAUSE_MS);
    let takes = recorder.push(&stream);
    assert!(recorder.finish().is_empty());
    assert_eq!(takes.len(), 2);
    assert!(
        takes[0].len() > word.len() + 8000 && takes[1].len() > word.len() + take("left", 1).len() + 12_000
    );
    assert!(warpword::internal::peak(&takes[0][..3200]) < 0.002);
}

#[test]
fn the_recorder_parts_quick_repetitions_and_drops_a_word_that_is_cut_off() {
    let quick = [0, 2, 4].map(|number| [take("6", number), silence(400)].concat());
    let mut recorder = Recorder::new(Features::Learned, Recorder::DEFAULT_PAUSE_MS);
    assert_eq!(recorder.push(&in_a_quiet_room(&quick)).len(), 3);
    assert!(recorder.push(&take("0", 0)[..5000]).is_empty() && recorder.finish().is_empty());
}

#[test]
fn a_word_taught_with_a_long_pause_is_waited_for_that_long() {
    let halting = |number, ms| in_a_quiet_room(&[take("go", number), silence(ms), take("left", number)]);
    let folder = tempfile::tempdir().unwrap();
    let mut vocabulary = Vocabulary::open_or_new(folder.path()).unwrap();
    vocabulary.add("go left", Recording::new(&halting(0, 2500)).unwrap()).unwrap();
    let recognizer = Recognizer::new(vocabulary, Features::Learned);
    assert_eq!(recognizer.recognize(&take("go", 1)).word(), None);
    assert_eq!(words(&listen(recognizer, &halting(1, 2800), 320)), [Some("go left")]);
}

#[test]
fn leaving_one_out_finds_a_mislabelled_take() {
    let (recognizer, folder) = recognizer_of(&["left", "7"], Features::Learned);
    let mut vocabulary = Vocabulary::open(folder.path()).unwrap();
    vocabulary.add("left", Recording::new(&take("7", 1)).unwrap()).unwrap();
    let evaluation = Evaluation::leaving_one_out(&recognizer.updated(vocabulary), &Default::default());
    let wrong: Vec<_> =
        evaluation.trials.iter().filter(|trial| trial.label == "left" && trial.went_wrong()).collect();
    assert_eq!(
        (wrong.len(), wrong[0].name.as_str(), wrong[0].outcome()),
        (1, "take 4 of “left”", Outcome::Wrong)
    );
}

#[test]
fn the_starter_vocabulary_knows_the_demo_clips() {
    let recognizer = Recognizer::new(Vocabulary::starter(), Features::Learned);
    assert!(recognizer.unusable_takes().is_empty());
    for (file, word) in
        [("3-seven", Some("7")), ("2-left", Some("left")), ("1-zero", Some("0")), ("4-banana", None)]
    {
        let samples =
            audio::read(format!("{}/templates/demo/{file}.wav", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(recognizer.recognize(&samples).word(), word);
    }
}

#[test]
fn a_tone_is_no_starter_word() {
    let tone = audio::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/faults/tone.wav")).unwrap();
    assert_eq!(Recognizer::new(Vocabulary::starter(), Features::Learned).recognize(&tone).word(), None);
}

#[test]
fn a_long_take_can_be_recognized_and_leaves_the_length_limit_of_other_words_alone() {
    let speech = &["0 1 2 3 4 5 6 7 8 9 yes no up down on off stop go"; 3].join(" ");
    assert!(take(speech, 1).len() > 12 * 16_000);
    let (recognizer, folder) = recognizer_of(&["left"], Features::Learned);
    let mut vocabulary = Vocabulary::open(folder.path()).unwrap();
    vocabulary.add("long", Recording::new(&take(speech, 0)).unwrap()).unwrap();
    let recognizer = recognizer.updated(vocabulary);
    let stream = in_a_quiet_room(&[take(speech, 1), silence(4000), take("1 2 go left 5 6", 1)]);
    assert_eq!(words(&listen(recognizer, &stream, 320)), [Some("long"), None]);
}
