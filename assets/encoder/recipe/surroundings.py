"""Synthetic rooms, microphones and noises for the training scenes."""

import numpy as np
from clips import RATE
from scipy import fft

NOISE_LENGTH = 5 * RATE
ROOM_LENGTH = 10000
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
    telephone = rng.random() < 0.05
    if telephone:
        gain /= 1 + (rng.uniform(220, 380) / (hz + 1)) ** 20
    elif rng.random() < 0.3:
        gain /= 1 + (rng.uniform(50, 350) / (hz + 1)) ** rng.choice([2, 4, 8])
    if telephone or rng.random() < 0.27:
        cutoff = rng.uniform(3300, 4000) if rng.random() < 0.65 else rng.uniform(4000, 7500)
        gain *= 1 / (1 + (hz / cutoff) ** rng.uniform(20, 120)) + 10 ** rng.uniform(-9, -4)
    return gain


def room(rng: Random) -> np.ndarray:
    """An impulse response: the direct sound, early echoes, and a tail whose highs die first."""
    seconds = np.arange(ROOM_LENGTH) / RATE
    decay = np.exp(rng.uniform(np.log(0.15), np.log(1.0)))
    echoes = rng.normal(size=ROOM_LENGTH)
    density = np.minimum(1, 0.02 + (seconds / rng.uniform(0.01, 0.08)) ** 2)
    echoes *= (rng.random(ROOM_LENGTH) < density) / np.sqrt(density) * (seconds > rng.uniform(0.001, 0.01))
    lows = fft.irfft(fft.rfft(echoes) / (1 + (fft.rfftfreq(ROOM_LENGTH, 1 / RATE) / 1500) ** 2))
    tail = lows * 10 ** (-3 * seconds / decay) + (echoes - lows) * 10 ** (-3 * seconds / decay / rng.uniform(0.5, 1))
    response = tail / np.linalg.norm(tail)
    response[0] = 10 ** (rng.uniform(-12, 12) / 20)
    return (response / np.linalg.norm(response)).astype("float32")


def wandering(rng: Random, depth_db: float, points: int | np.integer) -> np.ndarray:
    levels = rng.normal(0, depth_db, points)
    return 10 ** (np.interp(np.linspace(0, points - 1, NOISE_LENGTH), np.arange(points), levels) / 20)


def hiss(rng: Random) -> np.ndarray:
    swell = wandering(rng, rng.choice([0, 0, 1, 4]), rng.integers(3, 40))
    return coloured(rng, rng.normal(size=NOISE_LENGTH), 5, rng.uniform(-0.2, 1.2)) * swell


def hum(rng: Random) -> np.ndarray:
    phase = 2 * np.pi * rng.choice([50, 60, rng.uniform(30, 400)]) * np.arange(NOISE_LENGTH) / RATE
    tones = np.sum([np.sin(k * phase + k * k) * rng.random() ** 3 for k in range(1, rng.integers(3, 18))], 0)
    noise = hiss(rng)
    return tones / tones.std() + noise / noise.std() * rng.uniform(0.1, 1.5)


def clatter(rng: Random) -> np.ndarray:
    """Clicks, keys, thumps, crockery and plucked notes: bursts that ring and die away."""
    x = np.zeros(NOISE_LENGTH + ROOM_LENGTH)
    seconds = np.arange(ROOM_LENGTH) / RATE
    ring, kind = np.exp(rng.uniform(np.log(0.002), np.log(0.15))), rng.integers(3)
    for _ in range(rng.integers(3, 25)):
        if kind == 0:
            burst = coloured(rng, rng.normal(size=ROOM_LENGTH), 7, rng.uniform(0, 1.5))
        else:
            partials = rng.uniform(300, 7000, 5) if kind == 1 else rng.uniform(80, 1200) * np.arange(1, 6)
            burst = rng.random(5) ** 2 @ np.sin(2 * np.pi * partials[:, None] * seconds)
        start = rng.integers(NOISE_LENGTH)
        x[start : start + ROOM_LENGTH] += burst / burst.std() * np.exp(-seconds / ring) * rng.lognormal(0, 0.8)
    return x[:NOISE_LENGTH]


def rustle(rng: Random) -> np.ndarray:
    """Water, paper, wind and wheels: a few noises that each come and go quickly."""
    x = np.zeros(NOISE_LENGTH)
    for _ in range(rng.integers(1, 5)):
        flutter = wandering(rng, rng.uniform(2, 9), rng.integers(60, 700))
        layer = coloured(rng, rng.normal(size=NOISE_LENGTH), 8, rng.uniform(-0.4, 1)) * flutter * wandering(rng, 8, 15)
        x += layer / layer.std()
    return x


def echoing(rng: Random, x: np.ndarray) -> np.ndarray:
    return fft.irfft(fft.rfft(x) * fft.rfft(room(rng), len(x)))


def crowd(rng: Random, speech: np.ndarray) -> np.ndarray:
    """Several people talking further off."""
    starts = rng.integers(len(speech) - NOISE_LENGTH, size=rng.integers(4, 16))
    voices = np.sum([speech[s : s + NOISE_LENGTH] * rng.uniform(0.3, 1) for s in starts], 0)
    return coloured(rng, echoing(rng, voices), 3)


def everyday(rng: Random, recordings: np.ndarray) -> np.ndarray:
    """A real sound at another speed and colour."""
    x = recordings[rng.integers(len(recordings))]
    places = np.arange(NOISE_LENGTH) * rng.uniform(0.6, 1.4) % (len(x) - 1)
    return coloured(rng, np.interp(places, np.arange(len(x)), x), 4)


def noise_bank(rng: Random, recordings: np.ndarray, speech: np.ndarray) -> np.ndarray:
    """Noises of unit power."""
    noises = [hiss(rng) for _ in range(550)] + [hum(rng) for _ in range(100)] + [rustle(rng) for _ in range(350)]
    noises += [clatter(rng) for _ in range(150)] + [echoing(rng, clatter(rng)) for _ in range(200)]
    noises += [crowd(rng, speech) for _ in range(450)] + [everyday(rng, recordings) for _ in range(700)]
    return np.stack([(x / (x.std() + 1e-9)).astype("float32") for x in noises])
