"""Decodes each source into short clips, with where they hold speech and at what pitch."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
import soxr
from scipy.ndimage import binary_closing, binary_opening
from sources import NOISE, SPEECH

RATE = 16000
STEP = 320  # samples in one step of the teacher and of the encoder
MARGIN_STEPS = 8
LONGEST_STEPS = 300


@dataclass
class Clips:
    """Clips laid end to end. Clip `i` is steps `bounds[i]` to `bounds[i + 1]`."""

    samples: np.ndarray  # int16
    speech: np.ndarray  # bool, a step
    pitch_hz: np.ndarray  # a step; 0 where unvoiced
    bounds: np.ndarray

    @staticmethod
    def load(work: Path, name: str) -> "Clips":
        return Clips(**np.load(work / f"{name}.clips.npz"))


def decode(path: Path) -> np.ndarray:
    x, rate = soundfile.read(path, dtype="float32", always_2d=True)
    mono = soxr.resample(x.mean(1), rate, RATE)
    mono = mono[: len(mono) // STEP * STEP] - mono.mean()
    return mono * (0.7 / (np.abs(mono).max() + 1e-9))


def speech_steps(x: np.ndarray) -> np.ndarray:
    """Steps well above the recording's own floor. The closure of a stop counts as speech."""
    emphasized = x - 0.8 * np.roll(x, 1)
    level = 10 * np.log10((emphasized.reshape(-1, STEP) ** 2).mean(1) + 1e-10)
    peak, floor = level.max(), np.percentile(level, 8)
    loud = level > np.clip(floor + 9, peak - 33, peak - 18)
    loud = binary_opening(np.pad(loud, 8), np.ones(2))
    return binary_opening(binary_closing(loud, np.ones(7)), np.ones(5))[8:-8]


def pieces(x: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    speech = speech_steps(x)
    spoken = np.flatnonzero(speech)
    if len(spoken) < 6:
        return
    first, last = max(0, spoken[0] - MARGIN_STEPS), min(len(speech), spoken[-1] + 1 + MARGIN_STEPS)
    x, speech = x[first * STEP : last * STEP], speech[first:last]
    track = parselmouth.Sound(soxr.resample(x, RATE, 4000), 4000).to_pitch(STEP / RATE, 65, 550)
    nearest = np.round(((np.arange(len(speech)) + 0.5) * STEP / RATE - track.x1) / track.dx).astype(int)
    pitch = track.selected_array["frequency"][nearest.clip(0, track.nx - 1)] * speech
    for steps in np.array_split(np.arange(len(speech)), -(-len(speech) // LONGEST_STEPS)):
        yield x.reshape(-1, STEP)[steps].ravel(), speech[steps], pitch[steps]


def prepare(work: Path, name: str) -> None:
    found: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    for path in SPEECH[name].files(work / "downloads"):
        try:
            x = decode(path)
        except soundfile.LibsndfileError as error:
            print(error, file=sys.stderr)
            continue
        if len(x) >= 8 * STEP:
            found += pieces(x)
    samples, speech, pitch = (np.concatenate(column) for column in zip(*found, strict=True))
    bounds = np.cumsum([0] + [len(piece[1]) for piece in found])
    samples = (samples * 32767).astype("int16")
    np.savez(
        work / f"{name}.clips.npz", samples=samples, speech=speech, pitch_hz=pitch.astype("float32"), bounds=bounds
    )
    print(f"{name}: {len(found)} clips, {len(samples) / RATE / 3600:.2f} h, {speech.mean():.0%} speech", flush=True)


def main(work: Path) -> None:
    for name in SPEECH:
        if not (work / f"{name}.clips.npz").exists():
            prepare(work, name)
    noises = [np.resize(decode(path), 5 * RATE) for path in NOISE.files(work / "downloads")]
    np.save(work / "noise.npy", np.stack(noises))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
