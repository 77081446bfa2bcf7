"""The second stage's examples: runs of phones, each said several times, beside runs that differ in one phone."""

from dataclasses import dataclass
from pathlib import Path

import manner
import numpy as np
import torch
import torch.nn.functional as F
from model import DELAY, Encoder, named_outputs
from scenes import BACKGROUNDS, LENGTH, STEPS, Scene, Scenes, Script
from sources import TRANSCRIBED, UNTRANSCRIBED

from front_end import encoder_input, power_spectra

RUN_PHONES = (2, 3, 4, 5, 6)
RUN_STEPS = range(11, 45)
TAKES = 3
# A take includes this much of a pause beside it, as the program's utterances do.
MARGIN_STEPS = 3
PLAIN_SHARE = 0.4
FAINT_HISS = 0.004
# How much the clip as it was recorded counts in a target, beside the same voice in the scene's manner.
AS_RECORDED = 0.6
# Weaker directions of the first stage's vectors are raised this share of the way to equal variance.
WHITENING = 0.5
BATCHES_KEPT = 120


class Runs:
    """Finds the runs of some number of phones that are the same, or the same but for one."""

    def __init__(self, phones: np.ndarray, length: int) -> None:
        windows = np.lib.stride_tricks.sliding_window_view(phones, length, 0)
        said, first, end = windows.transpose(1, 0, 2)
        is_unbroken = (first[:, 1:] == end[:, :-1]).all(1)
        usable = is_unbroken & np.isin(end[:, -1] - first[:, 0], RUN_STEPS)
        self.spans = np.stack([first[usable, 0], end[usable, -1]], 1)
        digits = said[usable] * (said.max() + 1) ** np.arange(length)
        self.kinds = digits.sum(1)
        self.keys = [self.kinds, *(self.kinds - digits.T)]
        self.orders = [np.argsort(keys) for keys in self.keys]
        self.sorted = [keys[order] for keys, order in zip(self.keys, self.orders, strict=True)]

    def alike(self, run: int, key: int) -> np.ndarray:
        """Key 0 gives the same phones, and key `k` the same but for the `k`th."""
        return self.orders[key][slice(*np.searchsorted(self.sorted[key], self.keys[key][run] + np.arange(2)))]

    def minimal_pair(self, rng: np.random.Generator, step: int) -> list[tuple[int, np.ndarray]]:
        """The kinds and spans of some takes of the run at this step and of one nearly like it, if there are enough."""
        run = min(int(np.searchsorted(self.spans[:, 0], step)), len(self.spans) - 1)
        if abs(self.spans[run, 0] - step) > RUN_STEPS[0]:
            return []
        near = self.alike(run, int(rng.integers(1, len(self.keys))))
        near = near[self.kinds[near] != self.kinds[run]]
        sets = [self.alike(one, 0) for one in [run, *rng.choice(near, min(1, len(near)))]]
        if len(sets) < 2 or min(map(len, sets)) < 2:
            return []
        takes = np.concatenate([np.resize(rng.choice(runs, min(TAKES, len(runs)), False), TAKES) for runs in sets])
        return list(zip(self.kinds[takes], self.spans[takes], strict=True))


@dataclass
class Batch:
    scenes: Scene
    takes: np.ndarray  # a row for each: its kind, its scene, its first step and its end


class MinimalPairs(Scenes):
    kinds = BACKGROUNDS | {"hiss": (0.16, 22, 65), "noise": (0.33, 1, 30), "talk": (0.32, 6, 25)}

    def __init__(self, work: Path, first_stage: Encoder, seed: int) -> None:
        super().__init__(work, TRANSCRIBED | UNTRANSCRIBED, "vectors", seed)
        self.first_stage = torch.compile(first_stage)
        spoken = self.targets[::50][self.corpus.speech[::50]].float()
        values, vectors = torch.linalg.eigh(spoken.T @ spoken)
        self.whitening = vectors / (values / values.mean()) ** (WHITENING / 2) @ vectors.T
        starts = zip(TRANSCRIBED, self.corpus.source_starts, strict=False)
        phones = np.concatenate([np.load(work / f"{name}.phones.npy") + [0, at, at] for name, at in starts])
        self.runs = [Runs(phones, length) for length in RUN_PHONES]
        self.unsaid: list[tuple[int, np.ndarray]] = []
        self.batches: list[Batch] = []

    def next_take(self) -> tuple[int, np.ndarray]:
        rng = self.rng
        while len(self.unsaid) < 2 * TAKES:
            clip = self.corpus.draw(rng)
            step = int(rng.integers(*self.corpus.bounds[clip : clip + 2]))
            self.unsaid += self.runs[rng.integers(len(self.runs))].minimal_pair(rng, step)
        return self.unsaid.pop(rng.integers(TAKES))

    def script_of_takes(self) -> tuple[Script, list[tuple[int, int, int]]]:
        """Also each take's kind, first step and end."""
        rng, takes = self.rng, []
        script = Script(np.full(STEPS, -1.0), np.zeros(STEPS, int), np.zeros(STEPS, int), rng.random() < 0.7)
        usual_pause, usual_pace = rng.choice([3, 8, 16]), rng.lognormal(-0.2, 0.27)
        at = 0 if rng.random() < 0.4 else int(rng.integers(25))
        while at < STEPS - RUN_STEPS[0] - DELAY:
            kind, (first, end) = take = self.next_take()
            pace = (usual_pace * np.exp(0.2 * manner.wandering(rng, STEPS, 16))).clip(0.35, 2.5)
            before, after = rng.integers(12, size=2) * (rng.random(2) < 0.6)
            places = max(0, first - before) + (np.cumsum(pace) - pace[0] if script.altered else np.arange(STEPS))
            places = places[places < end + after]
            start, stop = at + np.searchsorted(places, [first, end])
            if stop > STEPS - DELAY:
                self.unsaid.insert(0, take)
                break
            script.places[at : at + len(places)] = places[: STEPS - at]
            script.pieces[at:] += 1
            script.speakers[at:] = self.corpus.speakers[np.searchsorted(self.corpus.bounds, first, "right") - 1]
            takes.append((kind, start, stop))
            at += len(places) + int(rng.exponential(usual_pause))
        return script, takes

    def heard_clean(self, scenes: Scene) -> torch.Tensor:
        """What the first stage makes of each scene's voice alone, over a faint hiss."""
        hisses, inputs = self.backgrounds["hiss"], []
        for dry, number in zip(scenes.dry, scenes.filters, strict=True):
            x = dry.ravel() + FAINT_HISS * torch.from_numpy(hisses[self.rng.integers(len(hisses)), :LENGTH])
            inputs.append(encoder_input(power_spectra(x) @ self.filters[number][0]))
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
            sound = named_outputs(self.first_stage(torch.stack(inputs)))["sound"]
        return F.normalize(sound, dim=-1).roll(-DELAY, 1)

    def new_batch(self, size: int) -> Batch:
        scenes, takes = [self.scene() for _ in range(int(size * PLAIN_SHARE))], []
        while len(scenes) < size:
            script, said = self.script_of_takes()
            scenes.append(self.scene(script))
            is_pause = np.pad(scenes[-1].speech.numpy()[:-DELAY] == 0, MARGIN_STEPS)
            for kind, start, stop in said:
                before = is_pause[start : start + MARGIN_STEPS][::-1].cumprod().sum()
                after = is_pause[stop + MARGIN_STEPS :][:MARGIN_STEPS].cumprod().sum()
                takes.append((kind, len(scenes) - 1, start - before, stop + after))
        stacked = Scene.stacked(scenes)
        stacked.sound = F.normalize((self.heard_clean(stacked) + AS_RECORDED * stacked.sound) @ self.whitening, dim=-1)
        return Batch(stacked, np.array(takes))

    def next_batch(self, size: int) -> Batch:
        """Each is used again a while later."""
        if len(self.batches) > BATCHES_KEPT:
            return self.batches.pop(self.rng.integers(BATCHES_KEPT // 2))
        self.batches.append(self.new_batch(size))
        return self.batches[-1]
