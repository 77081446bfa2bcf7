"""Synthetic rooms, microphones and background sounds for the training scenes."""

from collections.abc import Sequence

import numpy as np
from clips import BACKGROUND_SAMPLES, RATE
from scipy import fft

ROOM_LENGTH = 8192
Random = np.random.Generator


def equalizer(rng: Random, hz: np.ndarray, depth_db: float) -> np.ndarray:
    """A smooth random gain, in decibels, at each frequency."""
    place = np.log1p(hz / 300) / np.log1p(8000 / 300)
    points = rng.integers(3, 12)
    bumps = np.interp(place, np.linspace(0, 1, points), rng.normal(0, depth_db, points))
    return bumps + (place - 0.5) * rng.normal(0, 2 * depth_db)


def coloured(rng: Random, x: np.ndarray, depth_db: float, tilt: float = 0) -> np.ndarray:
    hz = fft.rfftfreq(len(x), 1 / RATE)
    return fft.irfft(fft.rfft(x) * 10 ** (equalizer(rng, hz, depth_db) / 20) / (1 + hz / 80) ** tilt, len(x))


def microphone(rng: Random, hz: np.ndarray) -> np.ndarray:
    """Power gain at each frequency; some are as narrow as a telephone."""
    gain = 10 ** (equalizer(rng, hz, rng.uniform(0, 5)) / 10)
    telephone = rng.random() < 0.08
    if telephone:
        gain /= 1 + (rng.uniform(220, 380) / (hz + 1)) ** 20
    elif rng.random() < 0.3:
        gain /= 1 + (rng.uniform(50, 350) / (hz + 1)) ** rng.choice([2, 4, 8])
    if telephone or rng.random() < 0.27:
        cutoff = rng.uniform(3300, 4000) if rng.random() < 0.65 else rng.uniform(4000, 7500)
        gain *= 1 / (1 + (hz / cutoff) ** rng.uniform(20, 120)) + 10 ** rng.uniform(-9, -4)
    return gain


def room(rng: Random) -> np.ndarray:
    """An impulse response: the direct sound, early echoes, and a coloured tail whose highs die first."""
    seconds = np.arange(ROOM_LENGTH) / RATE
    decay = np.exp(rng.uniform(np.log(0.18), np.log(1.0)))
    echoes = rng.normal(size=ROOM_LENGTH)
    density = np.minimum(1, 0.02 + (seconds / rng.uniform(0.01, 0.08)) ** 2)
    echoes *= (rng.random(ROOM_LENGTH) < density) / np.sqrt(density) * (seconds > rng.uniform(0.001, 0.01))
    corner_hz = rng.uniform(300, 2500)
    lows = fft.irfft(fft.rfft(echoes) / (1 + (fft.rfftfreq(ROOM_LENGTH, 1 / RATE) / corner_hz) ** 2))
    tail = lows * 10 ** (-3 * seconds / decay) + (echoes - lows) * 10 ** (-3 * seconds / decay / rng.uniform(0.5, 1))
    tail = np.concatenate([[0], tail[1:] + rng.uniform(-0.3, 0.9) * tail[:-1]])
    response = tail / np.linalg.norm(tail)
    response[0] = 10 ** (rng.uniform(-14, 10) / 20)
    return (response / np.linalg.norm(response)).astype("float32")


def wandering(rng: Random, depth_db: float, points: int | np.integer) -> np.ndarray:
    levels = rng.normal(0, depth_db, points)
    return 10 ** (np.interp(np.linspace(0, points - 1, BACKGROUND_SAMPLES), np.arange(points), levels) / 20)


def hiss(rng: Random) -> np.ndarray:
    swell = wandering(rng, rng.choice([0, 0, 1, 4]), rng.integers(3, 40))
    return coloured(rng, rng.normal(size=BACKGROUND_SAMPLES), 5, rng.uniform(-0.2, 1.2)) * swell


def hum(rng: Random) -> np.ndarray:
    phase = 2 * np.pi * rng.choice([50, 60, rng.uniform(30, 400)]) * np.arange(BACKGROUND_SAMPLES) / RATE
    tones = np.sum([np.sin(k * phase + k * k) * rng.random() ** 3 for k in range(1, rng.integers(3, 18))], 0)
    noise = hiss(rng)
    return tones / tones.std() + noise / noise.std() * rng.uniform(0.1, 1.5)


def clatter(rng: Random) -> np.ndarray:
    """Clicks, keys, thumps, crockery and plucked notes: bursts that ring and die away."""
    x = np.zeros(BACKGROUND_SAMPLES + ROOM_LENGTH)
    seconds = np.arange(ROOM_LENGTH) / RATE
    ring, kind = np.exp(rng.uniform(np.log(0.002), np.log(0.15))), rng.integers(3)
    for _ in range(rng.integers(3, 25)):
        if kind == 0:
            burst = coloured(rng, rng.normal(size=ROOM_LENGTH), 7, rng.uniform(0, 1.5))
        else:
            partials = rng.uniform(300, 7000, 5) if kind == 1 else rng.uniform(80, 1200) * np.arange(1, 6)
            burst = rng.random(5) ** 2 @ np.sin(2 * np.pi * partials[:, None] * seconds)
        start = rng.integers(BACKGROUND_SAMPLES)
        x[start : start + ROOM_LENGTH] += burst / burst.std() * np.exp(-seconds / ring) * rng.lognormal(0, 0.8)
    return x[:BACKGROUND_SAMPLES]


def rustle(rng: Random) -> np.ndarray:
    """Water, paper, wind and wheels: a few noises that each come and go quickly."""
    x = np.zeros(BACKGROUND_SAMPLES)
    for _ in range(rng.integers(1, 5)):
        flutter = wandering(rng, rng.uniform(2, 9), rng.integers(60, 700))
        layer = (
            coloured(rng, rng.normal(size=BACKGROUND_SAMPLES), 8, rng.uniform(-0.4, 1))
            * flutter
            * wandering(rng, 8, 15)
        )
        x += layer / layer.std()
    return x


def echoing(rng: Random, x: np.ndarray) -> np.ndarray:
    return fft.irfft(fft.rfft(x) * fft.rfft(room(rng), len(x)))


def crowd(rng: Random, speech: np.ndarray) -> np.ndarray:
    """Several people talking further off."""
    starts = rng.integers(len(speech) - BACKGROUND_SAMPLES, size=rng.integers(4, 16))
    voices = np.sum([speech[s : s + BACKGROUND_SAMPLES] * rng.uniform(0.3, 1) for s in starts], 0)
    return coloured(rng, echoing(rng, voices), 3)


def everyday(rng: Random, recordings: np.ndarray) -> np.ndarray:
    """A real sound at another speed and colour."""
    x = recordings[rng.integers(len(recordings))]
    places = np.arange(BACKGROUND_SAMPLES) * rng.uniform(0.6, 1.4) % (len(x) - 1)
    return coloured(rng, np.interp(places, np.arange(len(x)), x), 4)


def tones(rng: Random) -> np.ndarray:
    """A test tone, a beeper, a siren or a ringing telephone."""
    seconds = np.arange(BACKGROUND_SAMPLES) / RATE
    note = (seconds / np.exp(rng.uniform(np.log(0.08), np.log(2)))).astype(int)
    semitones = rng.choice([0, 0, 4, 12]) * rng.uniform(-1, 1, note[-1] + 1)[note].round(1)
    semitones += rng.choice([0, 0, 0.3, 6]) * np.sin(2 * np.pi * rng.uniform(0.3, 8) * seconds)
    hz = np.exp(rng.uniform(np.log(110), np.log(3500))) * 2 ** (semitones / 12)
    phase, fall = 2 * np.pi * np.cumsum(hz) / RATE, rng.uniform(0.5, 2)
    timbres: list[Sequence[float]] = [[1], [1], [1, rng.uniform(1.05, 2)], range(1, 12), range(1, 12, 2)]
    partials = timbres[rng.integers(5)]
    x = np.sum([np.sin(k * phase) * (k * hz < RATE / 2) / k**fall for k in partials], 0)
    since = seconds - seconds[np.searchsorted(note, note)]
    sounding = (rng.random(note[-1] + 1) < rng.uniform(0.4, 1.2))[note] & (since <= since.max() * rng.uniform(0.4, 1.3))
    return x * sounding * np.exp(-since * rng.choice([0, 0, rng.uniform(2, 15)]))


def from_a_loudspeaker(rng: Random, x: np.ndarray) -> np.ndarray:
    x = coloured(rng, x, 2)
    return echoing(rng, x) if rng.random() < 0.85 else x


def mouth_sound(rng: Random) -> np.ndarray:
    """A pop, a click or clap, a hiss or puff, a hum or a whistle."""
    kind = rng.integers(5)
    seconds = np.arange(int(RATE * (0.15 if kind < 2 else rng.uniform(0.15, 1.2)))) / RATE
    noise = coloured(rng, rng.normal(size=len(seconds)), 7, rng.uniform(-1, 1))[: len(seconds) // 2 * 2]
    seconds = seconds[: len(noise)]
    low_hz, high_hz = [(120, 1500), (800, 4000), (1, 2), (90, 280), (700, 3000)][kind]
    hz = np.exp(rng.uniform(np.log(low_hz), np.log(high_hz)) + rng.normal(0, 0.2) * seconds / seconds[-1])
    phase = 2 * np.pi * np.cumsum(hz * (1 + 0.01 * noise / noise.std())) / RATE
    tone = np.sum([np.sin(k * phase) * rng.uniform(0.3, 1) / k**2.2 for k in range(1, 12 if kind == 3 else 2)], 0)
    x = tone / tone.std() + noise / noise.std() * [0.3, 3, 1000, 0.01, 0.05][kind] * rng.lognormal(0, 0.7)
    held = np.sin(np.pi * seconds / seconds[-1]).clip(0) ** rng.uniform(0.2, 1)
    return x * (np.exp(-seconds / rng.uniform(0.003, 0.03)) if kind < 2 else held)
