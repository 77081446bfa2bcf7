"""Training examples: clean clips, put into a room and heard through a microphone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import surroundings
import torch
from clips import RATE, STEP, Clips
from scipy import fft
from sources import SPEECH

from front_end import HOP, WINDOW, mel_filters, power_spectra

STEPS = 128
LONGEST_HOP = 305
FFT_LENGTH = 65536


@dataclass
class Batch:
    heard: torch.Tensor  # band powers, a frame
    voice: torch.Tensor  # the same without room and noise
    sound: torch.Tensor  # the teacher's vector, a step
    pitch: torch.Tensor
    speech: torch.Tensor


def voice_filters(rng: np.random.Generator) -> torch.Tensor:
    """Mel filters that hear another vocal tract and pitch, through some microphone."""
    tract, pitch = rng.uniform(-0.17, 0.17), rng.normal(0, 0.05)
    stretch = np.exp([tract + pitch, *(tract + rng.normal(0, 0.025, 3)), 0])
    knots = np.array([250, 700, 1800, 4000, 7600])
    filters = mel_filters(lambda hz: np.interp(hz, [0, *knots], [0, *(knots * stretch)]))
    return filters * torch.tensor(surroundings.microphone(rng, fft.rfftfreq(WINDOW, 1 / RATE))[:, None]).float()


def pitch_targets(pitch_hz: np.ndarray) -> np.ndarray:
    """The slope of the pitch, and its height above the last few voiced steps; 0 where unvoiced."""
    voiced, height = pitch_hz > 0, np.log2(np.maximum(pitch_hz, 1))
    change = np.diff(height, prepend=0)
    steady = voiced & (np.abs(change) < 0.2)  # a larger jump is the tracker's octave error
    slope = np.convolve(change * steady, [0.15, 0.35, 0.35, 0.15], "full")[2:-1]
    recent = 0.9 ** np.arange(25)
    mean = np.convolve(height * voiced, recent)[:STEPS] / (np.convolve(voiced, recent)[:STEPS] + 1e-9)
    return np.tanh(np.stack([slope * 25, (height - mean) * 4], 1)) * voiced[:, None]


class Scenes:
    def __init__(self, work: Path, names: list[str], seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        sets = [Clips.load(work, name) for name in names]
        self.samples = np.concatenate([s.samples for s in sets]).reshape(-1, STEP)
        self.speech = np.concatenate([s.speech for s in sets])
        self.pitch_hz = np.concatenate([s.pitch_hz for s in sets])
        self.targets = torch.from_numpy(np.concatenate([np.load(work / f"{name}.targets.npy") for name in names]))
        lengths = [np.diff(s.bounds) for s in sets]
        self.bounds = np.cumsum(np.concatenate([[0], *lengths]))
        chances = np.cumsum(np.concatenate([n * SPEECH[name].weight for n, name in zip(lengths, names, strict=True)]))
        self.chances = chances / chances[-1]
        self.noises = surroundings.noise_bank(rng, np.load(work / "noise.npy"), self.samples.ravel())
        self.rooms = [fft.rfft(surroundings.room(rng), FFT_LENGTH) for _ in range(1500)]
        self.filters = [voice_filters(rng) for _ in range(4000)]

    def script(self, steps: int) -> np.ndarray:
        """The recorded step that plays at each step of a scene, or -1 for a pause."""
        rng, played = self.rng, np.full(steps, -1)
        usual_pause = 30 if rng.random() < 0.3 else 8
        at = 0 if rng.random() < 0.4 else int(rng.integers(2 * usual_pause + 10))
        while at < steps - 15:
            clip = np.searchsorted(self.chances, rng.random())
            first, last = self.bounds[clip], self.bounds[clip + 1]
            if rng.random() < 0.3:  # trimmed hard, as some files are
                spoken = np.flatnonzero(self.speech[first:last])
                first, last = (first + spoken[0], first + spoken[-1] + 1) if len(spoken) else (first, last)
            if at == 0:
                first += rng.integers(max(1, last - first - steps + 15))
            recorded = np.arange(first, last)
            if rng.random() < 0.08:  # a halt inside the word
                recorded = np.insert(recorded, len(recorded) // 2, np.full(rng.integers(8, 55), -1))
            played[at : at + len(recorded)] = recorded[: steps - at]
            at += len(recorded) + int(rng.exponential(usual_pause))
        return played if rng.random() > 0.03 else np.full(steps, -1)

    def noise(self, length: int) -> np.ndarray:
        start = self.rng.integers(surroundings.NOISE_LENGTH - length)
        return self.noises[self.rng.integers(len(self.noises)), start : start + length]

    def scene(self) -> tuple[torch.Tensor, torch.Tensor, np.ndarray]:
        """The band powers as heard, those of the voice alone, and the recorded step behind each step."""
        rng = self.rng
        # Another hop is another pace.
        pace = rng.lognormal(0, 0.17) if rng.random() < 0.8 else 2 ** rng.uniform(-0.9, 1)
        hop = min(LONGEST_HOP, int(HOP * pace))
        length = 2 * STEPS * hop
        played = self.script(-(-length // STEP))
        x = voice = (self.samples[played] * (played >= 0)[:, None]).ravel()[:length].astype("float32") / 32768
        speech = self.speech[played] & (played >= 0)
        level = float(np.sqrt(np.dot(x, x) / STEP / speech.sum())) if speech.any() else 0.1
        if rng.random() < 0.52 and length + surroundings.ROOM_LENGTH <= FFT_LENGTH:
            x = fft.irfft(fft.rfft(x, FFT_LENGTH) * self.rooms[rng.integers(len(self.rooms))])[:length]
        snr_db = rng.uniform(3, 22) if rng.random() < 0.62 else rng.uniform(22, 60)
        for _ in range(rng.choice([0, 1, 2], p=[0.08, 0.52, 0.4])):
            x = x + self.noise(length) * np.float32(level * 10 ** (-snr_db / 20))
            snr_db += rng.uniform(0, 12)
        if rng.random() < 0.12 and x.any():
            limit = np.float32(np.abs(x).max() * 10 ** rng.uniform(-1.3, -0.2))
            clipped = x.clip(-limit, limit)
            x = clipped * (x.std() / clipped.std())
        gain = np.float32(10 ** rng.uniform(-2.3, 0.1))
        x = x * gain
        if rng.random() < 0.5:
            x = np.round(x * 32768) / 32768
        if rng.random() < 0.2:  # a file that ends, or a microphone that mutes itself
            for pause in np.flatnonzero(played < 0):
                x[pause * STEP : (pause + 1) * STEP] = 0
        filters = self.filters[rng.integers(len(self.filters))]
        heard, alone = (power_spectra(torch.from_numpy(sound), hop) @ filters for sound in (x, voice * gain))
        return heard, alone, played[((np.arange(STEPS) + 0.5) * 2 * hop / STEP).astype(int)]

    def batch(self, size: int) -> Batch:
        heard, voice, scripts = zip(*(self.scene() for _ in range(size)), strict=True)
        played = np.stack(scripts)
        return Batch(
            heard=torch.stack(heard),
            voice=torch.stack(voice),
            sound=self.targets[torch.from_numpy(played)].float(),
            pitch=torch.from_numpy(np.stack([pitch_targets(self.pitch_hz[p] * (p >= 0)) for p in played])).float(),
            speech=torch.from_numpy(self.speech[played] & (played >= 0)).float(),
        )
