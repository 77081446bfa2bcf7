//! Recognizes an utterance as a string of the vocabulary's words.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::word_string::{Part, WordString};
use super::{Method, Reranker, phrases};
use crate::Error;
use crate::algorithms::connected::{Grammar, Hypothesis, Lattice, Span};
use crate::algorithms::dtw::Background;
use crate::front_end::{frames_from_ms, seconds_from_frames};
use crate::recognizer::classifier::{Classifier, Ranked, WordClassifier};
use crate::recognizer::scorer::{Ranking, SKIP_COST};
use crate::recognizer::utterance::Utterance;
use crate::recognizer::{Candidate, Evidence, Recognition, Rejection, TimedWord};

/// Bounds the work, and the size of the picture.
const LONGEST_STRING_FRAMES: usize = frames_from_ms(30_000);
const STRINGS_RANKED: usize = 10;
const ENDINGS_A_FRAME: usize = 32;
/// All the speech is meant to be words, so leaving it out costs as much as a bad match.
const BACKGROUND: Background = Background { cost: SKIP_COST, take_allowance: 0.5, take_penalty: 2.0 };
/// Rivals may move the cuts between words to their own gain, so a small lead counts for more.
const LEAD_POWER: f32 = 2.0;
const SHORTEST_WORD_FRAMES: f32 = 20.0;

pub struct ConnectedWords {
    words: Arc<WordClassifier>,
    reranker: Option<Box<dyn Reranker>>,
    grammar: Grammar,
    unusable_phrases: Vec<Error>,
}

/// A stretch of an utterance, ranked as a word on its own.
struct Alone {
    ranking: Ranking,
    ranked: Ranked,
}

/// By the stretch's frames. One in which no speech is heard is missing.
type Stretches = HashMap<Range<usize>, Alone>;

impl ConnectedWords {
    pub(super) fn new(
        method: &Method,
        words: Arc<WordClassifier>,
        reranker: Option<Box<dyn Reranker>>,
    ) -> Self {
        let labels: Vec<&str> = words.lexicon.words.iter().map(|word| word.label.as_str()).collect();
        let (grammar, unusable_phrases) = match method.phrases.is_empty() {
            true => (Grammar::Any, Vec::new()),
            false => phrases::grammar_of(&method.phrases, &labels),
        };
        Self { words, reranker, grammar, unusable_phrases }
    }

    fn hear_alone(&self, strings: &[Hypothesis], utterance: &Utterance) -> Stretches {
        let spans = strings.iter().flat_map(|string| &string.spans);
        let stretches: HashSet<Range<usize>> = spans.map(|span| span.frames.clone()).collect();
        let hear = |frames: Range<usize>| {
            let ranking = self.words.scorer.score(utterance.part(frames.clone())?, None)?;
            let ranked = match &self.reranker {
                Some(reranker) => reranker.rerank(&self.words, &ranking),
                None => self.words.candidates(&ranking),
            };
            Some((frames, Alone { ranked, ranking }))
        };
        stretches.into_par_iter().filter_map(hear).collect()
    }

    /// Its cost is counted as one-pass DTW counts it, and scaled to be its words' distance where they
    /// are as long as their takes.
    fn candidate(string: &Hypothesis, weights: &[f32], stretches: &Stretches) -> Option<Candidate> {
        let part = |span: &Span| {
            let (_, word) =
                stretches.get(&span.frames)?.ranked.iter().find(|(word, _)| *word == span.word)?;
            Some(Part { candidate: word.clone(), frames: span.frames.clone() })
        };
        let parts: Vec<Part> = string.spans.iter().map(part).collect::<Option<_>>()?;
        // The takes' side is counted by DTW, since another matcher's distances have another scale.
        let of_takes = |span: &Span| {
            let Ranking { scores, .. } = &stretches[&span.frames].ranking;
            Some(scores.iter().find(|score| score.word == span.word)?.distance - BACKGROUND.take_allowance)
        };
        let taken = string
            .spans
            .iter()
            .zip(&parts)
            .map(|(span, part)| Some(of_takes(span)? * part.candidate.template.speech_frames()));
        let taken = taken.sum::<Option<f32>>()?;
        let mean = |distance: fn(&Candidate) -> f32| {
            let heard = |part: &Part| {
                (distance(&part.candidate) - SKIP_COST) * weights[part.frames.clone()].iter().sum::<f32>()
            };
            let each_frame = (parts.iter().map(heard).sum::<f32>() + taken) / weights.iter().sum::<f32>();
            ((each_frame + SKIP_COST + BACKGROUND.take_allowance) / 2.0).max(0.01)
        };
        let (distance, take_distance) = (mean(|word| word.distance), mean(|word| word.take_distance));
        Some(Candidate {
            word: Vec::from_iter(parts.iter().map(|part| part.candidate.word.as_str())).join(" "),
            distance,
            template: parts[0].candidate.template.clone(),
            take_distance,
            aligner: Arc::new(WordString { parts, distance: take_distance }),
        })
    }
}

impl Classifier for ConnectedWords {
    fn unusable_phrases(&self) -> &[Error] {
        &self.unusable_phrases
    }

    fn classify(&self, mut utterance: Utterance, _: Option<usize>) -> Recognition {
        let (words, scorer) = (&self.words.lexicon.words, &self.words.scorer);
        if utterance.frames.len() > LONGEST_STRING_FRAMES {
            return Recognition::without_candidates(Rejection::TooLong);
        } else if scorer.templates().is_empty() {
            return Recognition::without_candidates(Rejection::NoWords);
        }
        let endings = scorer.spot(&utterance.series, BACKGROUND, ENDINGS_A_FRAME);
        let best = |grammar, count| {
            let lattice = Lattice::new(grammar, &endings);
            Vec::from_iter(lattice.best_strings().filter(|string| !string.spans.is_empty()).take(count))
        };
        let found = best(&self.grammar, STRINGS_RANKED);
        let stretches = self.hear_alone(&found, &utterance);
        let scored = |string| Some((string, Self::candidate(string, &utterance.series.weights, &stretches)?));
        let mut ranked: Vec<(&Hypothesis, Candidate)> = found.iter().filter_map(scored).collect();
        ranked.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        let Some(spans) = ranked.first().map(|(best, _)| &best.spans) else {
            return Recognition::without_candidates(Rejection::NoPath);
        };
        let candidates: Vec<Candidate> = ranked.into_iter().map(|(_, candidate)| candidate).collect();

        let of_word = |span: &Span| Some(self.words.evidence(&stretches[&span.frames].ranking, span.word)?.0);
        // The runner-up differs in about one word, so its lag is set against one word's share of the cost.
        let lag = candidates.get(1).map_or(1.0, |rival| rival.distance / candidates[0].distance - 1.0);
        let lead = (1.0 + lag * spans.len() as f32).powf(LEAD_POWER);
        // A phrase can swallow a repeated word by stretching, while a free search seldom invents one.
        let more_was_said = || best(&Grammar::Any, 1).iter().any(|free| free.spans.len() > spans.len());
        let is_whole = !leaves_out_a_word(spans, &utterance.series.weights)
            && (self.grammar == Grammar::Any || !more_was_said());
        let of_words = spans.iter().map(of_word).collect::<Option<Vec<_>>>().filter(|_| is_whole);
        let evidence = of_words.and_then(|words| Evidence::of_string(&words, lead, self.words.features));
        let standing = spans.iter().find_map(|span| words[span.word].standing_rejection());
        let seconds = |frame: usize| seconds_from_frames(utterance.frames.start + frame);
        let timed = |Span { word, frames, .. }: &Span| TimedWord {
            word: words[*word].label.clone(),
            start: seconds(frames.start),
            end: seconds(frames.end),
        };
        let timed_words = spans.iter().map(timed).collect();
        utterance.series = scorer.query(utterance.series);
        Recognition {
            evidence,
            words: timed_words,
            sensitivity: spans.iter().map(|span| words[span.word].sensitivity).min().unwrap_or_default(),
            rejection: if evidence.is_some() { standing } else { Some(Rejection::Unlike) },
            utterance: Some(Arc::new(utterance)),
            candidates,
            ..Recognition::without_candidates(Rejection::Unlike)
        }
        .decided(evidence.unwrap_or_default().context)
    }
}

/// The search takes speech that fits no word for background, and a string that lacks it is wrong.
fn leaves_out_a_word(spans: &[Span], weights: &[f32]) -> bool {
    let starts = [0].into_iter().chain(spans.iter().map(|span| span.frames.end));
    let ends = spans.iter().map(|span| span.frames.start).chain([weights.len()]);
    starts.zip(ends).any(|(start, end)| weights[start..end].iter().sum::<f32>() >= SHORTEST_WORD_FRAMES)
}
