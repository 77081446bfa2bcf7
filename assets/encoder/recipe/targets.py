"""Reduces the teacher's vectors to the directions that tell sounds apart."""

import sys
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from clips import LONGEST_STEPS, Clips
from model import SOUND
from sources import SPEECH

CLIPS_A_SOURCE, STEPS_A_CLIP = 900, 15
# A sentence this long has met most sounds, so its mean tells of the voice and the microphone.
SENTENCE_STEPS = 100
# How hard to suppress what tells only who speaks, or how far into the clip a step is.
VOICE_SUPPRESSION, PLACE_SUPPRESSION = 1, 8
# Weaker directions are raised this share of the way to equal variance.
WHITENING = 0.5


def covariance(x: torch.Tensor) -> torch.Tensor:
    return torch.cov(x.T)


def strongest(matrix: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    values, vectors = torch.linalg.eigh(matrix.double())
    return values.flip(0)[:count].float(), vectors.flip(1)[:, :count].float()


def sample(work: Path, name: str) -> tuple[torch.Tensor, torch.Tensor, list[torch.Tensor]]:
    """Some spoken steps, their places in their clips, and the means of some sentences."""
    rng, clips = np.random.default_rng(0), Clips.load(work, name)
    heard = np.load(work / f"{name}.teacher.npy", mmap_mode="r")
    steps, places, means = [], [], []
    for clip in rng.permutation(len(clips.bounds) - 1)[:CLIPS_A_SOURCE]:
        first, last = clips.bounds[clip : clip + 2]
        spoken = np.flatnonzero(clips.speech[first:last])
        if len(spoken) > SENTENCE_STEPS:
            means.append(torch.from_numpy(heard[first + spoken]).float().mean(0))
        if len(spoken):
            places.append(rng.choice(spoken, STEPS_A_CLIP))
            steps.append(heard[first + places[-1]])
    return torch.from_numpy(np.concatenate(steps)).float(), torch.from_numpy(np.concatenate(places)), means


def fit(work: Path, names: list[str]) -> tuple[torch.Tensor, torch.Tensor]:
    """The mean, and the principal directions once the nuisances are suppressed."""
    sources, source_places, means = zip(*(sample(work, name) for name in names), strict=True)
    steps, centred = torch.cat(sources), torch.cat([s - s.mean(0) for s in sources])
    places, width = torch.cat(source_places) // 4, steps.shape[1]
    by_place = torch.zeros(LONGEST_STEPS, width).index_reduce(0, places, centred, "mean", include_self=False)
    total = covariance(steps)
    voices = covariance(torch.stack([m for source in means for m in source])) + total - covariance(centred)
    nuisance = VOICE_SUPPRESSION * voices + PLACE_SUPPRESSION * covariance(by_place[places])
    values, vectors = strongest(nuisance + torch.eye(width), width)
    suppress = vectors / values.sqrt()
    values, vectors = strongest(suppress.T @ total @ suppress, SOUND)
    return steps.mean(0), suppress @ vectors / values ** (WHITENING / 2)


def main(work: Path, names: list[str]) -> None:
    mean, projection = fit(work, names)
    for name in names:
        heard = torch.from_numpy(np.load(work / f"{name}.teacher.npy"))
        targets = [F.normalize((part.float() - mean) @ projection, dim=-1).half() for part in heard.split(20000)]
        np.save(work / f"{name}.targets.npy", torch.cat(targets).numpy())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(SPEECH))
