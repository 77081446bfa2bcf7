"""Labels each step of the transcribed clips with its phone, by Viterbi training on the first stage's vectors."""

import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np
import torch
import torch.nn.functional as F
from clips import STEP, Clips
from model import DELAY, Encoder, named_outputs
from sources import TRANSCRIBED, UNTRANSCRIBED
from transcripts import phones_of

from front_end import encoder_input, mel_filters, power_spectra

PIECE_STEPS, LEAD_STEPS = 2000, 60
ROUNDS = 8
# A phone has two states, and passing through only one of them costs this much likeness.
SKIP_COST = 0.3
FEWEST_OCCURRENCES = 30
# The recordings that fit their transcripts worst stay unlabelled.
DOUBTED_SHARE = 0.08


@torch.inference_mode()
def first_stage_vectors(encoder: Encoder, clips: Clips) -> np.ndarray:
    """A unit vector for each step."""
    steps, filters, pieces = np.pad(clips.samples.reshape(-1, STEP), ((LEAD_STEPS, DELAY), (0, 0))), mel_filters(), []
    for first in range(0, len(clips.speech), PIECE_STEPS):
        x = torch.from_numpy(steps[first : first + LEAD_STEPS + PIECE_STEPS + DELAY].ravel()) / 32768
        inputs = encoder_input(power_spectra(x) @ filters)
        with torch.autocast("cpu", torch.bfloat16):
            outputs = encoder(inputs[None])[0, LEAD_STEPS + DELAY :]
        pieces.append(F.normalize(named_outputs(outputs)["sound"], dim=-1).half())
    return torch.cat(pieces).numpy()


@numba.njit(fastmath=True)
def viterbi(likeness: np.ndarray) -> np.ndarray:
    """The state of each step, from the first state to the last."""
    steps, states = likeness.shape
    best, moves = np.full(states, -1e9), np.zeros((steps, states), np.int8)
    best[0] = 0
    for step in range(1, steps):
        for state in range(states - 1, -1, -1):
            for move in range(1, min(state, 2) + 1):
                if best[state - move] - SKIP_COST * (move - 1) > best[state]:
                    best[state], moves[step, state] = best[state - move] - SKIP_COST * (move - 1), move
            best[state] += likeness[step, state]
    path = np.full(steps, states - 1)
    for step in range(steps - 1, 0, -1):
        path[step - 1] = path[step] - moves[step, path[step]]
    return path


@dataclass
class Recording:
    source: str
    steps: np.ndarray  # those that are speech
    vectors: np.ndarray
    phones: list[str]


def recordings(work: Path, name: str) -> list[Recording]:
    clips, vectors, found = Clips.load(work, name), np.load(work / f"{name}.vectors.npy"), []
    for file, first, count in zip(*np.unique(clips.files, return_index=True, return_counts=True), strict=True):
        start, end = clips.bounds[[first, first + count]]
        steps, phones = start + np.flatnonzero(clips.speech[start:end]), phones_of(work / file)
        if 0 < 2 * len(phones) <= len(steps):
            found.append(Recording(name, steps, vectors[steps], phones))
    return found


def align(heard: list[Recording], states: list[np.ndarray]) -> tuple[list[np.ndarray], np.ndarray]:
    """Each recording's path through its states, and how well it fits. All states begin equally long."""
    paths = [np.arange(len(r.steps)) * len(s) // len(r.steps) for r, s in zip(heard, states, strict=True)]
    fits = np.zeros(len(heard))
    for _ in range(ROUNDS):
        sums = torch.zeros(max(s.max() for s in states) + 1, heard[0].vectors.shape[1])
        for r, s, path in zip(heard, states, paths, strict=True):
            sums.index_add_(0, torch.from_numpy(s[path]), torch.from_numpy(r.vectors).float())
        means = F.normalize(sums, dim=-1)
        for at, (r, s) in enumerate(zip(heard, states, strict=True)):
            likeness = (torch.from_numpy(r.vectors).float() @ means[s].T).numpy()
            paths[at] = viterbi(likeness)
            fits[at] = likeness[np.arange(len(likeness)), paths[at]].mean()
        print(f"mean likeness {fits.mean():.3f}", flush=True)
    return paths, fits


def label(work: Path) -> None:
    """Writes for each source a row for each phone that is said: its number, its first step and its end."""
    heard = [recording for name in TRANSCRIBED for recording in recordings(work, name)]
    counts = Counter(phone for r in heard for phone in r.phones)
    numbers = {phone: at + 1 for at, phone in enumerate(p for p in sorted(counts) if counts[p] >= FEWEST_OCCURRENCES)}
    phones = [np.array([numbers.get(phone, 0) for phone in r.phones]) for r in heard]
    paths, fits = align(heard, [(2 * p[:, None] + [0, 1]).ravel() for p in phones])
    rows: dict[str, list[np.ndarray]] = {name: [] for name in TRANSCRIBED}
    for r, said, path, is_trusted in zip(heard, phones, paths, fits > np.quantile(fits, DOUBTED_SHARE), strict=True):
        first, end = (np.searchsorted(path // 2, np.arange(len(said)), side) for side in ("left", "right"))
        if is_trusted:
            rows[r.source].append(np.stack([said, r.steps[first], r.steps[end - 1] + 1], 1)[said > 0])
    for name, found in rows.items():
        table = np.concatenate(found)
        np.save(work / f"{name}.phones.npy", table[table[:, 1].argsort()])
        print(f"{name}: {len(table)} phones of {len(numbers)} kinds")


def main(work: Path) -> None:
    encoder = Encoder()
    encoder.load_state_dict(torch.load(work / "distilled.pt")["model"])
    for name in TRANSCRIBED | UNTRANSCRIBED:
        if not (work / f"{name}.vectors.npy").exists():
            np.save(work / f"{name}.vectors.npy", first_stage_vectors(encoder, Clips.load(work, name)))
    if not all((work / f"{name}.phones.npy").exists() for name in TRANSCRIBED):
        label(work)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
