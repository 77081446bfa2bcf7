"""All the clean speech, and banks of background sound made from it and from the other recordings."""

from collections.abc import Callable
from pathlib import Path

import manner
import numpy as np
import surroundings
from clips import BACKGROUND_SAMPLES, STEP, Clips
from sources import Source

BACKGROUND_STEPS = BACKGROUND_SAMPLES // STEP


class Corpus:
    """The sources laid end to end. Clip `i` is steps `bounds[i]` to `bounds[i + 1]`."""

    def __init__(self, work: Path, sources: dict[str, Source]) -> None:
        sets = [Clips.load(work, name) for name in sources]
        self.samples = np.concatenate([s.samples for s in sets])
        self.speech = np.concatenate([s.speech for s in sets])
        self.pitch_hz = np.concatenate([s.pitch_hz for s in sets])
        lengths = [np.diff(s.bounds) for s in sets]
        self.bounds = np.cumsum(np.concatenate([[0], *lengths]))
        self.source_starts = np.cumsum([0] + [len(s.speech) for s in sets])[:-1]
        weights = np.concatenate([n * s.weight for n, s in zip(lengths, sources.values(), strict=True)])
        self.cumulative_weights = np.cumsum(weights) / weights.sum()
        is_sentence = [np.full(len(n), s.sentences) for n, s in zip(lengths, sources.values(), strict=True)]
        self.sentences = np.flatnonzero(np.concatenate(is_sentence))
        # Speaker 0 is the empty name, of those who are not known.
        self.speakers = np.unique(np.concatenate([s.speakers for s in sets]), return_inverse=True)[1]

    def draw(self, rng: np.random.Generator) -> int:
        return int(np.searchsorted(self.cumulative_weights, rng.random()))

    def sentence_steps(self, rng: np.random.Generator) -> np.ndarray:
        """The steps of a few sentences in a row, enough for a background."""
        clips = rng.choice(self.sentences, 12)
        steps = np.concatenate([np.arange(self.bounds[clip], self.bounds[clip + 1]) for clip in clips])
        return np.resize(steps[rng.integers(100) :], BACKGROUND_STEPS)

    def talk(self, rng: np.random.Generator) -> np.ndarray:
        return self.samples.reshape(-1, STEP)[self.sentence_steps(rng)].ravel().astype("float32")

    def singing(self, rng: np.random.Generator) -> np.ndarray:
        steps = self.sentence_steps(rng)
        pace = np.where(self.pitch_hz[steps] > 0, rng.uniform(0.25, 0.7), 1)
        clock = np.interp(np.arange(BACKGROUND_STEPS), np.cumsum(1 / pace), np.arange(BACKGROUND_STEPS))
        places = steps[clock.astype(int)] + clock % 1
        pitch_hz = self.pitch_hz[places.astype(int)]
        if not pitch_hz.any():
            return self.singing(rng)
        return manner.sung(rng, pitch_hz).say(self.samples, pitch_hz, places, 0)


def at_unit_power(x: np.ndarray) -> np.ndarray:
    return x / (x.std() + 1e-9)


def background_banks(rng: np.random.Generator, work: Path, corpus: Corpus) -> dict[str, np.ndarray]:
    """Five-second sounds of unit power, by kind."""
    noises, music = np.load(work / "noise.npy"), np.load(work / "music.npy")

    def song() -> np.ndarray:
        band = at_unit_power(surroundings.everyday(rng, music))
        return band + at_unit_power(corpus.singing(rng)) * 10 ** (rng.uniform(-6, 8) / 20)

    def programme() -> np.ndarray:
        under = at_unit_power(surroundings.everyday(rng, music)) * rng.choice([0, 0, 0, 0.3])
        return at_unit_power(corpus.talk(rng)) + under

    makers: dict[str, list[tuple[int, Callable[[], np.ndarray]]]] = {
        "noise": [
            (450, lambda: surroundings.hiss(rng)),
            (80, lambda: surroundings.hum(rng)),
            (250, lambda: surroundings.rustle(rng)),
            (100, lambda: surroundings.clatter(rng)),
            (150, lambda: surroundings.echoing(rng, surroundings.clatter(rng))),
            (450, lambda: surroundings.crowd(rng, corpus.samples)),
            (1100, lambda: surroundings.everyday(rng, noises)),
        ],
        "hiss": [(200, lambda: surroundings.hiss(rng))],
        "tones": [
            (300, lambda: surroundings.tones(rng)),
            (150, lambda: surroundings.echoing(rng, surroundings.tones(rng))),
        ],
        "music": [(900, lambda: surroundings.from_a_loudspeaker(rng, surroundings.everyday(rng, music)))],
        "song": [(900, lambda: surroundings.from_a_loudspeaker(rng, song()))],
        "talk": [(3000, lambda: surroundings.from_a_loudspeaker(rng, programme()))],
    }
    return {
        kind: np.stack([at_unit_power(make()).astype("float32") for count, make in parts for _ in range(count)])
        for kind, parts in makers.items()
    }
