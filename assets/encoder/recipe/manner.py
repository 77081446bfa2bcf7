"""Says recorded speech again at another pitch, pace and effort, by pitch-synchronous overlap-add (PSOLA)."""

from dataclasses import dataclass

import numba
import numpy as np
from clips import RATE, STEP

UNVOICED_PERIOD = 80
HANN = np.hanning(1025).astype("float32")


@dataclass
class Manner:
    """How to say each step of a scene. The default is as recorded."""

    pitch: np.ndarray  # times the recorded pitch
    gain: np.ndarray
    tilt: float = 0.0  # of voiced sounds: above 0 as when calling, below as when murmuring
    breath: float = 0.0  # the share of voicing that becomes noise; 1 is a whisper
    altered: bool = False

    def say(self, samples: np.ndarray, pitch_hz: np.ndarray, places: np.ndarray, seed: int) -> np.ndarray:
        """`places` holds, for each step, the recorded step to begin at, with a fraction, or -1 for a pause."""
        periods = np.where(pitch_hz > 0, RATE / np.maximum(pitch_hz, 1), 0) * self.altered
        return _overlap_add(samples, places, periods, self.pitch, self.gain, self.tilt, self.breath, seed)


@numba.njit(fastmath=True)
def _add_grain(out: np.ndarray, at: int, samples: np.ndarray, mark: int, reach: int, gain: float, tilt: float) -> None:
    grain = samples[mark - reach - 1 : mark + reach].astype(np.float32)
    tilted = grain[1:] - np.float32(tilt) * grain[:-1]
    scale = gain / 32768 * (np.sqrt((grain**2).sum() / ((tilted**2).sum() + 1)) if tilt else 1.0)
    for k in range(max(0, reach - at), min(2 * reach, len(out) + reach - at)):
        out[at - reach + k] += tilted[k] * HANN[k * 512 // reach] * scale


@numba.njit(fastmath=True)
def _overlap_add(
    samples: np.ndarray,
    places: np.ndarray,
    periods: np.ndarray,
    pitch: np.ndarray,
    gain: np.ndarray,
    tilt: float,
    breath: float,
    seed: int,
) -> np.ndarray:
    np.random.seed(seed)  # noqa: NPY002 (numba's own generator)
    out, time = np.zeros(len(places) * STEP, np.float32), 0.0
    while time < len(out):
        at, step = int(time), int(time) // STEP
        period, following = periods[step], places[min(step + 1, len(places) - 1)]
        pace = following - places[step] if 0 < following - places[step] < 3 else 1.0
        mark = min(max(int(places[step] * STEP + pace * (at - step * STEP)), 1000), len(samples) - 1000)
        if places[step] < 0:
            time += UNVOICED_PERIOD
        elif period == 0:
            # Noise that is repeated at a fixed distance would get a pitch.
            jitter = np.random.randint(-40, 40) if pace != 1 else 0  # noqa: NPY002
            _add_grain(out, at, samples, mark + jitter, UNVOICED_PERIOD, gain[step], 0.0)
            time += UNVOICED_PERIOD
        else:
            reach = int(period)
            mark += int(np.argmax(samples[mark - reach // 2 : mark + reach // 2])) - reach // 2
            level = gain[step] / np.sqrt(pitch[step])
            _add_grain(out, at, samples, mark, reach, level * np.sqrt(1 - breath), tilt)
            # One period is about the vocal tract's response to a pulse, so at random times it is breath.
            for _ in range(6 if breath else 0):
                delay, size = np.random.randint(reach), np.random.randn()  # noqa: NPY002
                _add_grain(out, at + delay, samples, mark, reach // 2, level * size * np.sqrt(breath / 8), 0.95)
            time += period / pitch[step]
    return out


def wandering(rng: np.random.Generator, steps: int, points: int) -> np.ndarray:
    """A smooth random curve of about unit size."""
    return np.interp(np.linspace(0, points - 1, steps), np.arange(points), rng.normal(size=points))


def as_recorded(rng: np.random.Generator, steps: int) -> Manner:
    return Manner(np.ones(steps), np.exp(0.2 * wandering(rng, steps, 5)))


def in_another_mood(rng: np.random.Generator, voiced: np.ndarray) -> Manner:
    """From a murmur or a whisper to a shout, in which the pitch rises and the high harmonics grow."""
    steps, effort = len(voiced), rng.uniform(-0.6, 1)
    octaves = 0.6 * effort + rng.normal(0, 0.2) + rng.uniform(0, 0.22) * wandering(rng, steps, 10)
    gain = np.exp(0.3 * wandering(rng, steps, 12) + voiced * rng.normal(0.4 * effort, 0.3))
    breath = rng.choice([0, rng.uniform(0.1, 0.6), 1], p=[0.82, 0.11, 0.07])
    return Manner(2**octaves, gain, np.clip(effort + rng.normal(0, 0.4), -0.9, 0.92), breath, altered=True)


def sung(rng: np.random.Generator, pitch_hz: np.ndarray) -> Manner:
    """On the notes of a random tune, with vibrato."""
    steps = np.arange(len(pitch_hz))
    tune = np.cumsum(rng.choice([-4, -2, -1, 0, 1, 2, 4], len(steps)))[steps // rng.integers(10, 30)].clip(-7, 9)
    notes_hz = np.median(pitch_hz[pitch_hz > 0]) * 2 ** (rng.uniform(0, 0.7) + (tune + 0.3 * np.sin(0.7 * steps)) / 12)
    return Manner((notes_hz / np.maximum(pitch_hz, 1)).clip(0.5, 3), np.ones(len(steps)), 0.5, altered=True)
