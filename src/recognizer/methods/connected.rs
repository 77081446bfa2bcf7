//! Recognizes an utterance as a string of the vocabulary's words.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::word_model::{self, WordModel};
use super::{Matcher, Method, Reranker, phrases};
use crate::algorithms::connected::{Grammar, Hypothesis, Search, Span, Unit};
use crate::algorithms::dtw::Alignment;
use crate::front_end::{frames_from_ms, seconds_from_frames};
use crate::recognizer::classifier::{Classifier, Ranked, WordClassifier};
use crate::recognizer::recognition::Aligner;
use crate::recognizer::scorer::{Ranking, SKIP_COST};
use crate::recognizer::utterance::Utterance;
use crate::recognizer::{Candidate, Evidence, Recognition, Reference, Rejection, TimedWord};
use crate::{Error, Frames};

/// Bounds the work, and the size of the picture.
const LONGEST_STRING_FRAMES: usize = frames_from_ms(30_000);
const STRINGS_RANKED: usize = 10;
/// In natural logarithms of probability. A frame that fits badly loses about 20.
const BEAM: f64 = 600.0;
const WORD_PENALTY: f64 = 5.0;
/// How much of a string's distance comes from its words heard alone.
const ALONE_SHARE: f32 = 0.5;
/// Words cut from a string fit their takes worse, and rivals may move the cuts to their own gain. With
/// these added log odds and this power, nine in ten right strings pass, and one in four wrong ones.
const CUTTING_ALLOWANCE: f64 = 1.0;
const LEAD_POWER: f32 = 2.0;
const SHORTEST_WORD_FRAMES: f32 = 20.0;

/// One word of a string.
#[derive(Clone, Debug)]
struct Part {
    word: String,
    model: Arc<WordModel>,
    /// Counted from the start of the utterance.
    frames: Range<usize>,
}

/// Each with its word's number.
type Models = Vec<(usize, Arc<WordModel>)>;

pub struct ConnectedWords {
    words: Arc<WordClassifier>,
    reranker: Option<Box<dyn Reranker>>,
    matcher: Matcher,
    /// For each word, learned when it is first needed.
    learned: Vec<OnceLock<Option<Arc<WordModel>>>>,
    grammar: Grammar,
    unusable_phrases: Vec<Error>,
}

impl ConnectedWords {
    pub(super) fn new(
        method: &Method,
        classifier: Arc<WordClassifier>,
        reranker: Option<Box<dyn Reranker>>,
    ) -> Self {
        let words = &classifier.lexicon.words;
        let labels: Vec<&str> = words.iter().map(|word| word.label.as_str()).collect();
        let (grammar, unusable_phrases) = match method.phrases.is_empty() {
            true => (Grammar::any_of(words.len()), Vec::new()),
            false => phrases::grammar_of(&method.phrases, &labels),
        };
        Self {
            matcher: method.matcher,
            learned: vec![OnceLock::new(); words.len()],
            grammar,
            unusable_phrases,
            words: classifier,
            reranker,
        }
    }

    /// Those of the takes that the utterance may hold, or of their words.
    fn models_for(&self, utterance: &Utterance) -> Models {
        let (words, scorer) = (&self.words.lexicon.words, &self.words.scorer);
        let takes =
            scorer.takes_within(&utterance.series).into_iter().map(|take| (scorer.word_of(take), take));
        let mut takes: Vec<_> =
            takes.filter(|&(word, _)| words[word].standing_rejection().is_none()).collect();
        takes.sort_unstable();
        takes.dedup_by(|a, b| self.matcher == Matcher::Hmm && a.0 == b.0);
        let model = |&(word, take): &(usize, usize)| match self.matcher {
            Matcher::Dtw => Some((word, Arc::new(WordModel::of_take(&scorer.templates()[take])))),
            Matcher::Hmm => {
                let learn = || WordModel::learned_from(&scorer.sample_without(word, None)).map(Arc::new);
                Some((word, self.learned[word].get_or_init(learn).clone()?))
            }
        };
        takes.par_iter().filter_map(model).collect()
    }

    fn best(models: &Models, grammar: &Grammar, seen: &Frames) -> Vec<Hypothesis> {
        let units: Vec<Unit> =
            models.iter().map(|(word, model)| Unit { word: *word, chain: &model.chain }).collect();
        let pauses: Vec<f64> = seen.rows().map(word_model::pause_score).collect();
        let scores = |unit: usize, frames| models[unit].1.scores(&seen.slice(frames));
        let search = Search { grammar, units: &units, beam: BEAM, word_penalty: WORD_PENALTY };
        search.run(&pauses, scores).best_strings().take(STRINGS_RANKED).collect()
    }
}

/// A stretch of an utterance, cut out and heard as a word on its own.
struct Alone {
    ranking: Ranking,
    ranked: Ranked,
}

/// By the stretch's frames. One in which no speech is heard is missing.
type Stretches = HashMap<Range<usize>, Alone>;

impl Classifier for ConnectedWords {
    fn unusable_phrases(&self) -> &[Error] {
        &self.unusable_phrases
    }

    fn classify(&self, mut utterance: Utterance, prior: f64, _: Option<usize>) -> Recognition {
        let words = &self.words.lexicon.words;
        if utterance.frames.len() > LONGEST_STRING_FRAMES {
            return Recognition::without_candidates(Rejection::TooLong);
        }
        utterance.series = self.words.scorer.query(utterance.series);
        let models = self.models_for(&utterance);
        if models.is_empty() {
            return Recognition::without_candidates(Rejection::NoWords);
        }
        let seen = word_model::observations(&utterance.series);
        let found = Self::best(&models, &self.grammar, &seen);
        let stretches = self.hear_alone(&found, &utterance);
        let scored = |string| (string, self.string_candidate(&models, string, &utterance, &stretches));
        let mut ranked: Vec<(&Hypothesis, Candidate)> = found.iter().map(scored).collect();
        ranked.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        let Some(spans) = ranked.first().map(|(best, _)| &best.spans) else {
            return Recognition::without_candidates(Rejection::NoPath);
        };
        let candidates: Vec<Candidate> = ranked.into_iter().map(|(_, candidate)| candidate).collect();

        let ranking = |span: &Span| stretches.get(&span.frames).map(|alone| &alone.ranking);
        let of_words: Option<Vec<Evidence>> =
            spans.iter().map(|span| self.words.evidence(ranking(span)?, span.word)).collect();
        // The runner-up differs in about one word, so its lag is set against one word's share of the cost.
        let lag = candidates.get(1).map_or(1.0, |rival| rival.distance / candidates[0].distance - 1.0);
        let lead = (1.0 + lag * spans.len() as f32).powf(LEAD_POWER);
        // A phrase can swallow a repeated word by stretching, while a free search seldom invents one.
        let more_was_said = || {
            let free = Self::best(&models, &Grammar::any_of(words.len()), &seen);
            free.first().is_some_and(|free| free.spans.len() > spans.len())
        };
        let is_whole = !leaves_out_a_word(spans, &utterance.series.weights)
            && (self.grammar == Grammar::any_of(words.len()) || !more_was_said());
        let evidence = of_words.filter(|_| is_whole);
        let evidence = evidence.and_then(|words| Evidence::of_string(&words, lead));
        let (confidence, rejection) = evidence.map_or((0.0, Some(Rejection::Unlike)), |evidence| {
            let probabilities = evidence.probabilities(self.words.features, prior + CUTTING_ALLOWANCE);
            let refusal = |span| words[ranking(span)?.scores[0].word].standing_rejection();
            let doubt =
                |span: &Span| probabilities.doubt(words[span.word].sensitivity, &utterance, &candidates);
            (
                probabilities.confidence(),
                spans.iter().find_map(refusal).or_else(|| spans.iter().find_map(doubt)),
            )
        });
        let seconds = |frame: usize| seconds_from_frames(utterance.frames.start + frame);
        let timed = |Span { word, frames, .. }: &Span| TimedWord {
            word: words[*word].label.clone(),
            start: seconds(frames.start),
            end: seconds(frames.end),
        };
        Recognition {
            confidence,
            rejection,
            evidence,
            words: spans.iter().map(timed).collect(),
            whole_distance: candidates[0].distance,
            beginning_distance: None,
            utterance: Some(Arc::new(utterance)),
            candidates,
        }
    }
}

impl ConnectedWords {
    /// The takes were said alone, and what the front end makes of a sound depends on its neighbours.
    fn hear_alone(&self, strings: &[Hypothesis], utterance: &Utterance) -> Stretches {
        let spans = strings.iter().flat_map(|string| &string.spans);
        let stretches: HashSet<Range<usize>> = spans.map(|span| span.frames.clone()).collect();
        let hear = |frames: Range<usize>| {
            let ranking = self.words.rank(utterance.part(frames.clone(), self.words.features)?, None)?;
            let ranked = match &self.reranker {
                Some(reranker) => reranker.rerank(&self.words, &ranking),
                None => self.words.candidates(&ranking),
            };
            Some((frames, Alone { ranked, ranking }))
        };
        stretches.into_par_iter().filter_map(hear).collect()
    }

    fn string_candidate(
        &self,
        models: &Models,
        string: &Hypothesis,
        utterance: &Utterance,
        stretches: &Stretches,
    ) -> Candidate {
        let part = |span: &Span| Part {
            word: self.words.lexicon.words[span.word].label.clone(),
            model: models[span.unit].1.clone(),
            frames: span.frames.clone(),
        };
        let parts: Vec<Part> = string.spans.iter().map(part).collect();
        let explained = |span: &Span| {
            let (_, word) =
                stretches.get(&span.frames)?.ranked.iter().find(|(word, _)| *word == span.word)?;
            Some(
                (SKIP_COST - word.distance)
                    * utterance.series.weights[span.frames.clone()].iter().sum::<f32>(),
            )
        };
        let speech_frames = utterance.series.total_weight();
        let as_words = SKIP_COST - string.spans.iter().filter_map(explained).sum::<f32>() / speech_frames;
        let as_string = word_model::cost_from_score(string.score) / speech_frames;
        Candidate {
            word: parts.iter().map(|part| part.word.as_str()).collect::<Vec<_>>().join(" "),
            distance: as_string + ALONE_SHARE * (as_words - as_string),
            template: parts[0].model.template.clone(),
            take_distance: as_string,
            aligner: Arc::new(WordString { parts, distance: as_string }),
        }
    }
}

/// The search takes speech that fits no word for a pause, and a string that lacks it is wrong.
fn leaves_out_a_word(spans: &[Span], weights: &[f32]) -> bool {
    let starts = [0].into_iter().chain(spans.iter().map(|span| span.frames.end));
    let ends = spans.iter().map(|span| span.frames.start).chain([weights.len()]);
    starts.zip(ends).any(|(start, end)| weights[start..end].iter().sum::<f32>() >= SHORTEST_WORD_FRAMES)
}

#[derive(Debug)]
struct WordString {
    parts: Vec<Part>,
    distance: f32,
}

impl Aligner for WordString {
    fn align(&self, utterance: &Utterance) -> Option<Alignment> {
        align(&self.parts, utterance, self.distance)
    }

    fn references(&self) -> Vec<Reference> {
        self.parts.iter().map(|part| part.model.reference()).collect()
    }

    fn words(&self) -> Vec<(String, Range<usize>)> {
        self.parts.iter().map(|part| (part.word.clone(), part.frames.clone())).collect()
    }
}

/// One alignment of the whole utterance with the parts' models end to end. Its path leaves out
/// the pauses between the words.
fn align(parts: &[Part], utterance: &Utterance, distance: f32) -> Option<Alignment> {
    let (seen, states) =
        (word_model::observations(&utterance.series), parts.iter().map(|part| part.model.means.len()).sum());
    Alignment::check_size(seen.len(), states).ok()?;
    let mut costs = Frames::filled(seen.len(), states, 0.0);
    let mut accumulated = Frames::filled(seen.len(), states, f32::INFINITY);
    let (mut path, mut first_state, mut frames_done, mut spent) = (Vec::new(), 0, 0, 0.0);
    for Part { model, frames, .. } in parts {
        let columns = first_state..first_state + model.means.len();
        for (row, own) in costs.rows_mut().zip(word_model::costs_from_scores(&model.scores(&seen)).rows()) {
            row[columns.clone()].copy_from_slice(own);
        }
        spent += word_model::cost_from_score(
            (frames_done..frames.start).map(|at| word_model::pause_score(&seen[at])).sum(),
        );
        let own = model.trellis(&seen.slice(frames.clone()), 1.0)?;
        for (at, own) in frames.clone().zip(own.accumulated.rows()) {
            accumulated[at][columns.clone()]
                .iter_mut()
                .zip(own)
                .for_each(|(cell, cost)| *cell = spent + cost);
        }
        path.extend(own.path.iter().map(|&[i, j]| [frames.start + i, first_state + j]));
        spent += own.total_cost + word_model::cost_from_score(-WORD_PENALTY);
        (first_state, frames_done) = (columns.end, frames.end);
    }
    let total_cost = distance * utterance.series.total_weight();
    Some(Alignment { costs, accumulated, path, total_cost, distance, choices: Default::default() })
}
