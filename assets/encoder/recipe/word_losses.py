"""What the second stage asks for: that DTW finds the same word near, and one that differs in a phone far."""

import numba
import numpy as np
import torch
import torch.nn.functional as F
from losses import WEIGHTS, Losses
from minimal_pairs import Batch
from model import DELAY, named_outputs

REFINING_WEIGHTS = WEIGHTS | {"sound": 0.4, "contrast": 0.06, "speaker": 0.012, "words": 0.15, "behind": 0.02}
WARP_COST, PRESENCE_POWER, LEAST_CHANGE = 0.06, 1.5, 0.02
# The odds that two takes are of one word fall by e for this much more distance.
DISTANCE_UNIT = 0.065


@numba.njit(fastmath=True)
def warping_paths(costs: np.ndarray, weights: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """For each pair of takes, a row for each time that a step is paid for: the pair's number, the step, its partner."""
    takes, longest = len(bounds) - 1, np.diff(bounds).max()
    rows, count, pair = np.empty(((takes - 1) * bounds[-1], 3), np.int64), 0, 0
    totals, moves = np.full((longest + 1, longest + 1), 1e9, np.float32), np.empty((longest, longest), np.int8)
    totals[0, 0] = 0
    for a in range(takes):
        for b in range(a + 1, takes):
            left, right = weights[bounds[a] : bounds[a + 1]], weights[bounds[b] : bounds[b + 1]]
            for i in range(len(left)):
                for j in range(len(right)):
                    cost = costs[bounds[a] + i, bounds[b] + j]
                    both = totals[i, j] + (left[i] + right[j]) * cost
                    down = totals[i, j + 1] + left[i] * (cost + WARP_COST)
                    across = totals[i + 1, j] + right[j] * (cost + WARP_COST)
                    totals[i + 1, j + 1] = best = min(both, down, across)
                    moves[i, j] = 0 if both <= best else 1 if down <= across else 2
            i, j = len(left) - 1, len(right) - 1
            while i >= 0 and j >= 0:
                move, step, partner = moves[i, j], bounds[a] + i, bounds[b] + j
                if move != 2:
                    rows[count], count, i = (pair, step, partner), count + 1, i - 1
                if move != 1:
                    rows[count], count, j = (pair, partner, step), count + 1, j - 1
            pair += 1
    return rows[:count]


def word_loss(sound: torch.Tensor, weights: torch.Tensor, takes: np.ndarray) -> torch.Tensor:
    """Any two takes of one kind should be nearer, by DTW, than any two of different kinds."""
    kinds, scenes, starts, ends = takes.T
    steps = np.concatenate([np.arange(start, end) for start, end in zip(starts, ends, strict=True)])
    chosen = np.repeat(scenes, ends - starts), steps
    vectors, weights = F.normalize(sound[chosen], dim=-1), weights[chosen]
    costs = 1 - vectors @ vectors.T
    paths = warping_paths(costs.detach().numpy(), weights.detach().numpy(), np.cumsum([0, *(ends - starts)]))
    pair, step, partner = torch.from_numpy(paths).T
    a, b = np.triu_indices(len(kinds), 1)
    paid = weights.index_select(0, step)
    spent = paid * costs.view(-1).index_select(0, step * len(costs) + partner)
    distances = torch.zeros(len(a)).index_add(0, pair, spent) / torch.zeros(len(a)).index_add(0, pair, paid)
    same, odds = torch.from_numpy(kinds[a] == kinds[b]), -distances / DISTANCE_UNIT
    return F.softplus(odds[~same].logsumexp(0) - np.log(len(kinds)) - odds[same]).mean()


def frame_weights(out: dict[str, torch.Tensor]) -> torch.Tensor:
    """As the program's, but higher where the sound changes, so that a long vowel does not outweigh a consonant."""
    sound, presence = F.normalize(out["sound"], dim=-1), (out["speech"].sigmoid() * out["foreground"].sigmoid())[..., 0]
    change = 1 - (sound * sound.roll(2, 1)).sum(-1)
    return presence**PRESENCE_POWER * out["sound"].norm(dim=-1) * (change + LEAST_CHANGE).sqrt() + 1e-3


def refining_losses(first_stage_losses: Losses, outputs: torch.Tensor, batch: Batch) -> dict[str, torch.Tensor]:
    out = named_outputs(outputs[:, DELAY:])
    return first_stage_losses(outputs, batch.scenes) | {
        "words": word_loss(out["sound"], frame_weights(out).detach(), batch.takes),
        "behind": F.binary_cross_entropy_with_logits(out["behind"], batch.scenes.behind[:, :-DELAY]),
    }
