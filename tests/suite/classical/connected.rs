use std::ops::Range;

use fastrand::Rng;
use tempfile::TempDir;
use warpword::hmm::{Chain, Table};
use warpword::internal::{
    AlignmentPicture, Grammar, Hypothesis, Search, Unit, phrase_list, seconds_from_samples, words_of,
};
use warpword::{Listener, Matcher, Method, Recognizer, Rejection};

use crate::speech::{silence, take, teach, with_hiss};

const WORD_PENALTY: f64 = 0.5;

/// Three words of two states each, with random scores.
struct Puzzle {
    pauses: Vec<f64>,
    scores: Vec<Table>,
}

impl Puzzle {
    fn new(rng: &mut Rng) -> Self {
        let (frames, mut score) = (rng.usize(2..9), || -4.0 * rng.f64());
        let scores = (0..3).map(|_| (0..frames).map(|_| vec![score(), score()]).collect()).collect();
        Self { scores, pauses: (0..frames).map(|_| score() - 2.0).collect() }
    }

    fn search(&self, grammar: &Grammar, beam: f64) -> Vec<Hypothesis> {
        let chain = Chain::left_to_right(2, &[0.5, 0.5]);
        let units: Vec<Unit> = (0..3).map(|word| Unit { word, chain: &chain }).collect();
        let search = Search { grammar, units: &units, beam, word_penalty: WORD_PENALTY };
        search
            .run(&self.pauses, |unit, frames| self.scores[unit][frames].to_vec())
            .best_strings()
            .take(8)
            .collect()
    }

    fn word_score(&self, word: usize, frames: Range<usize>) -> f64 {
        let moving_on_at = |second: usize| {
            let emitted: f64 =
                frames.clone().map(|at| self.scores[word][at][usize::from(at >= second)]).sum();
            emitted + (second - frames.start) as f64 * 0.5_f64.ln() - WORD_PENALTY
        };
        frames.clone().skip(1).map(moving_on_at).fold(f64::NEG_INFINITY, f64::max)
    }

    /// Tries every timing of these words from a frame on.
    fn string_score(&self, words: &[usize], start: usize) -> f64 {
        let Some((&word, rest)) = words.split_first() else { return self.pauses[start..].iter().sum() };
        let Some(pause) = self.pauses.get(start) else { return f64::NEG_INFINITY };
        let ends = (start + 1..=self.pauses.len())
            .map(|end| self.word_score(word, start..end) + self.string_score(rest, end));
        ends.fold(pause + self.string_score(words, start + 1), f64::max)
    }
}

fn numbers_of(string: &Hypothesis) -> Vec<usize> {
    string.spans.iter().map(|span| span.word).collect()
}

#[test]
fn the_search_finds_the_best_allowed_string_and_ranks_others_behind_it() {
    let digits = |length: u32, number: usize| (0..length).map(|at| number / 3_usize.pow(at) % 3).collect();
    let all: Vec<Vec<usize>> = (1..=4)
        .flat_map(|length| (0..3_usize.pow(length)).map(move |number| digits(length, number)))
        .collect();
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let some: Vec<Vec<usize>> =
            all.iter().filter(|string| **string == [0] || rng.u8(..4) == 0).cloned().collect();
        let puzzle = Puzzle::new(&mut rng);
        for (grammar, allowed) in [(Grammar::any_of(3), &all), (Grammar::tree(some.clone()), &some)] {
            let found = puzzle.search(&grammar, f64::INFINITY);
            let best = allowed.iter().map(|string| puzzle.string_score(string, 0)).fold(f64::MIN, f64::max);
            assert!((found[0].score - best).abs() < 1e-9 && found.is_sorted_by(|a, b| a.score >= b.score));
            for (rank, string) in found.iter().enumerate() {
                let words = numbers_of(string);
                assert!(
                    allowed.contains(&words) && found[..rank].iter().all(|other| numbers_of(other) != words)
                );
                let spoken =
                    string.spans.iter().map(|span| puzzle.word_score(span.word, span.frames.clone()));
                let is_pause = |at: &usize| string.spans.iter().all(|span| !span.frames.contains(at));
                let paused = (0..puzzle.pauses.len()).filter(is_pause).map(|at| puzzle.pauses[at]);
                assert!((spoken.chain(paused).sum::<f64>() - string.score).abs() < 1e-9);
            }
        }
    }
}

#[test]
fn the_beam_drops_a_word_that_begins_badly() {
    let word = |first: f64, second: f64| vec![vec![first; 2], vec![second; 2]];
    let puzzle =
        Puzzle { pauses: vec![-50.0; 2], scores: vec![word(-10.0, 0.0), word(0.0, -20.0), word(-40.0, 0.0)] };
    let best = |beam| numbers_of(&puzzle.search(&Grammar::any_of(3), beam)[0]);
    assert_eq!([best(15.0), best(5.0)], [[0], [1]]);
}

#[test]
fn phrases_are_cut_into_the_longest_labels() {
    assert_eq!(words_of(" turn on  light x", &["turn", "on", "turn on", "light"]), ["turn on", "light", "x"]);
    assert_eq!(phrase_list("\u{feff}1 2\r\n\n 3 \n").unwrap(), ["1 2", "3"]);
    assert!(phrase_list(&"1\n".repeat(10_001)).is_err() && phrase_list(&"1 ".repeat(101)).is_err());
}

fn recognizer(matcher: Matcher, phrases: &[&str]) -> (Recognizer, TempDir) {
    let (folder, phrases) = (TempDir::new().unwrap(), phrases.iter().map(|&phrase| phrase.into()).collect());
    let method = Method { matcher, connected: true, phrases, ..Method::default() };
    (Recognizer::new(teach(folder.path(), &["1", "4", "5", "7"]), method), folder)
}

#[test]
fn words_run_together_are_heard_with_their_times_and_pictured_in_turn() {
    for matcher in [Matcher::Dtw, Matcher::Hmm] {
        let (recognizer, _folder) = recognizer(matcher, &[]);
        let recognition = recognizer.recognize(&[silence(1000), take("7 7 1 5 4", 1), silence(300)].concat());
        assert_eq!(recognition.word(), Some("7 7 1 5 4"), "{matcher}");
        let (third, joint) = (&recognition.words[2], 1.0 + seconds_from_samples(take("7 7", 1).len()));
        assert!(third.word == "1" && (third.start - joint).abs() < 0.1, "{third:?} for {joint}");
        for candidate in &recognition.candidates {
            let picture = AlignmentPicture::of_candidate(&recognition, candidate).unwrap();
            assert!(picture.turns.iter().map(|turn| turn.word.as_str()).eq(candidate.word.split(' ')));
            assert_eq!(picture.turns.last().unwrap().frames_b.end, picture.b.series.frames.len());
            let in_a_turn = |[i, j]: &[usize; 2]| {
                picture.turns.iter().any(|turn| turn.frames_a.contains(i) && turn.frames_b.contains(j))
            };
            assert!(picture.alignment.path.is_sorted() && picture.alignment.path.iter().all(in_a_turn));
        }
        assert_eq!(recognizer.recognize(&take("left stop yes", 1)).word(), None, "{matcher}");
        assert_eq!(recognizer.recognize(&with_hiss(&silence(2000), 0.01)).words, []);
    }
}

#[test]
fn only_listed_phrases_are_heard() {
    let (recognizer, _folder) = recognizer(Matcher::Dtw, &["1 4 5", "1 4 7", "5", "1 8"]);
    assert_eq!(recognizer.recognize(&take("1 4 7", 1)).word(), Some("1 4 7"));
    for unlisted in ["1 4", "1 5 7", "5 5", "1 4 7 7"] {
        assert_eq!(recognizer.recognize(&take(unlisted, 1)).word(), None, "{unlisted}");
    }
    assert!(matches!(recognizer.unusable_phrases(), [cause] if cause.to_string().contains("no word “8”")));
}

#[test]
fn a_stream_is_cut_into_strings_at_long_pauses_whatever_its_pieces() {
    let (recognizer, _folder) = recognizer(Matcher::Dtw, &[]);
    let recognizer = std::sync::Arc::new(recognizer);
    let stream = [take("1 4", 1), silence(400), take("5", 3), silence(1500), take("7 1", 3)].concat();
    let listen = |piece: usize| {
        let mut listener = Listener::new(recognizer.clone());
        let mut heard: Vec<_> = stream.chunks(piece).flat_map(|piece| listener.push(piece)).collect();
        heard.extend(listener.finish());
        assert!(heard.iter().all(|heard| (heard.recognition.words[0].start - heard.start).abs() < 0.15));
        heard
            .into_iter()
            .map(|heard| (heard.recognition.word().map(str::to_owned), heard.recognition.words))
            .unzip()
    };
    let (whole, in_pieces): ((Vec<_>, Vec<_>), _) = (listen(stream.len()), listen(333));
    assert_eq!(whole.0, [Some("1 4 5".into()), Some("7 1".into())]);
    assert_eq!(whole, in_pieces);
}

#[test]
fn a_string_past_the_limit_is_refused() {
    let (recognizer, _folder) = recognizer(Matcher::Dtw, &[]);
    let long = [take("1", 1), silence(31_000), take("4", 1)].concat();
    assert_eq!(recognizer.recognize(&long).rejection, Some(Rejection::TooLong));
}
