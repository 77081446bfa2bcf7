use tempfile::TempDir;
use warpword::dtw::{Distance, StepPattern, Window};
use warpword::internal::AlignmentPicture;
use warpword::{Features, Matcher, Method, Recognizer, Recording, Rejection, Vocabulary};

use crate::speech::{take, teach};

const WORDS: [&str; 3] = ["left", "stop", "7"];

fn hmm() -> Method {
    Method { matcher: Matcher::Hmm, ..Method::default() }
}

#[test]
fn every_method_hears_taught_words_and_pictures_what_it_scored() {
    let folder = TempDir::new().unwrap();
    let vocabulary = teach(folder.path(), &WORDS);
    let mut methods = vec![hmm(), Method { features: Features::Mfcc, ..hmm() }];
    methods.extend(StepPattern::ALL.map(|step| Method { step, ..Method::default() }));
    methods.extend(Distance::ALL.map(|distance| Method { distance, ..Method::default() }));
    methods.extend(Window::ALL.map(|window| Method { window, band_frames: Some(15), ..Method::default() }));
    for method in methods {
        let recognizer = Recognizer::new(vocabulary.clone(), method.clone());
        for (word, number) in WORDS.into_iter().zip([1, 3, 1]) {
            let recognition = recognizer.recognize(&take(word, number));
            assert_eq!(recognition.word(), Some(word), "{method:?}");
            for candidate in &recognition.candidates {
                let picture = AlignmentPicture::of_candidate(&recognition, candidate).unwrap();
                let (costs, distance) = (&picture.alignment.costs, picture.alignment.distance);
                assert!((distance - candidate.take_distance).abs() < 1e-3, "{method:?}");
                assert_eq!(
                    [costs.len(), costs.width()],
                    [picture.a, picture.b].map(|side| side.series.frames.len())
                );
            }
        }
        assert_eq!(recognizer.recognize(&take("yes", 1)).word(), None, "{method:?}");
    }
}

#[test]
fn a_model_of_one_take_hears_its_word_along_a_path_from_left_to_right() {
    let folder = TempDir::new().unwrap();
    let mut vocabulary = Vocabulary::open_or_new(folder.path()).unwrap();
    for word in WORDS {
        vocabulary.add(word, Recording::new(&take(word, 0)).unwrap()).unwrap();
    }
    let recognizer = Recognizer::new(vocabulary, hmm());
    for word in WORDS {
        let recognition = recognizer.recognize(&take(word, 3));
        let picture = AlignmentPicture::of_candidate(&recognition, &recognition.candidates[0]).unwrap();
        assert_eq!((recognition.candidates[0].word.as_str(), picture.b.unit().0), (word, "states"));
        let path = &picture.alignment.path;
        assert!(path.len() == picture.a.series.frames.len() && path.is_sorted_by_key(|cell| cell[1]));
    }
}

#[test]
fn a_take_under_test_is_left_out_of_its_model() {
    let folder = TempDir::new().unwrap();
    let vocabulary = teach(folder.path(), &WORDS);
    let recognizer = Recognizer::new(vocabulary.clone(), hmm());
    let first = vocabulary.words()[0].takes[0];
    let left_out = recognizer.recognize_take(first).unwrap().unwrap();
    let included = recognizer.recognize(&vocabulary.samples(first).unwrap());
    assert!(left_out.candidates[0].distance > 1.2 * included.candidates[0].distance);
}

#[test]
fn a_rule_that_allows_no_path_says_so() {
    let folder = TempDir::new().unwrap();
    let method = Method { step: "symmetricP2".parse().unwrap(), ..Method::default() };
    let recognizer = Recognizer::new(teach(folder.path(), &["left stop 7 right"]), method);
    assert_eq!(recognizer.recognize(&take("up", 1)).rejection, Some(Rejection::NoPath));
}

#[test]
fn a_method_is_saved_and_read_back() {
    let method = Method {
        step: "half-weight".parse().unwrap(),
        connected: true,
        phrases: vec!["1 2".into()],
        ..hmm()
    };
    assert_eq!(serde_json::from_str::<Method>(&serde_json::to_string(&method).unwrap()).unwrap(), method);
    assert_eq!(serde_json::from_str::<Method>(r#"{"features": "Mfcc"}"#).unwrap(), Features::Mfcc.into());
}
