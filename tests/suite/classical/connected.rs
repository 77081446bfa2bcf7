use std::collections::BTreeMap;

use fastrand::Rng;
use tempfile::TempDir;
use warpword::internal::{
    AlignmentPicture, Grammar, Hypothesis, Lattice, Span, phrase_list, seconds_from_samples, words_of,
};
use warpword::{Listener, Matcher, Method, Recognizer, Rejection};

use crate::speech::{silence, take, teach, with_hiss};

/// For each of a few frames, some spans of three words that end with it, with random costs.
fn random_endings(rng: &mut Rng) -> Vec<Vec<Span>> {
    let ending_at = |end: usize, rng: &mut Rng| {
        let span = |_| Span {
            word: rng.usize(..3),
            frames: rng.usize(end.saturating_sub(3)..end)..end,
            cost: rng.f32() - 0.8,
        };
        (0..4).map(span).collect()
    };
    (1..rng.usize(2..8)).map(|end| ending_at(end, rng)).collect()
}

/// Every string that the spans make, with its least cost.
fn all_strings(endings: &[Vec<Span>]) -> BTreeMap<Vec<usize>, f64> {
    let Some((last, earlier)) = endings.split_last() else { return BTreeMap::from([(Vec::new(), 0.0)]) };
    let mut strings = all_strings(earlier);
    for span in last {
        for (before, cost) in all_strings(&endings[..span.frames.start]) {
            let least = strings.entry([before, vec![span.word]].concat()).or_insert(f64::INFINITY);
            *least = least.min(cost + f64::from(span.cost));
        }
    }
    strings
}

fn numbers_of(string: &Hypothesis) -> Vec<usize> {
    string.spans.iter().map(|span| span.word).collect()
}

#[test]
fn the_lattice_gives_the_allowed_strings_in_order_of_cost() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let endings = random_endings(&mut rng);
        let mut all = Vec::from_iter(all_strings(&endings));
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        let some = Vec::from_iter(all.iter().filter(|_| rng.u8(..4) == 0).take(30).cloned());
        let tree = Grammar::tree(some.iter().map(|(words, _)| words.clone()));
        for (grammar, allowed) in [(Grammar::Any, all), (tree, some)] {
            let found = Vec::from_iter(Lattice::new(&grammar, &endings).best_strings().take(8));
            assert_eq!(found.len(), allowed.len().min(8));
            for (string, (words, cost)) in found.iter().zip(allowed) {
                assert!(numbers_of(string) == words && (string.cost - cost).abs() < 1e-9);
                assert!(string.spans.array_windows().all(|[a, b]| a.frames.end <= b.frames.start));
            }
        }
    }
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
