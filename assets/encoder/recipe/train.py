"""Trains the encoder in two stages. A run that was stopped goes on from its last checkpoint.

In the stage `distilled` it learns to give, from a noisy scene, what the teacher heard in the clean clips. In the stage
`refined` it learns to give what it heard itself in the clean voice, and to tell minimal pairs apart by DTW.
"""

import argparse
import copy
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from losses import WEIGHTS, Losses
from minimal_pairs import MinimalPairs
from model import SOUND, Encoder
from scenes import Scenes
from sources import SPEECH
from word_losses import REFINING_WEIGHTS, refining_losses

BATCH = 32
WARM_UP_STEPS = 100
SAVE_EVERY = 250
DECAYING_SHARE = 0.7

Network = Callable[[torch.Tensor], torch.Tensor]


@dataclass
class Stage:
    steps: int
    rate: float
    weights: dict[str, float]
    losses: torch.nn.Module
    losses_of_a_batch: Callable[[Network], dict[str, torch.Tensor]]


def distilled(work: Path, _: Encoder, seed: int) -> Stage:
    scenes = Scenes(work, SPEECH, "targets", seed)
    losses = Losses(int(scenes.corpus.speakers.max()) + 1)

    def losses_of_a_batch(network: Network) -> dict[str, torch.Tensor]:
        batch = scenes.batch(BATCH)
        return losses(network(batch.inputs), batch)

    return Stage(30000, 3e-3, WEIGHTS, losses, losses_of_a_batch)


def refined(work: Path, model: Encoder, seed: int) -> Stage:
    model.load_state_dict(torch.load(work / "distilled.pt")["model"])
    pairs = MinimalPairs(work, copy.deepcopy(model), seed)
    losses = Losses(int(pairs.corpus.speakers.max()) + 1)
    for sound in (model.output.weight.data[:SOUND], model.output.bias.data[:SOUND]):
        sound.copy_(pairs.whitening @ sound)

    def losses_of_a_batch(network: Network) -> dict[str, torch.Tensor]:
        batch = pairs.next_batch(BATCH)
        return refining_losses(losses, network(batch.scenes.inputs), batch)

    return Stage(4000, 8e-4, REFINING_WEIGHTS, losses, losses_of_a_batch)


def train(model: Encoder, stage: Stage, saved: dict, checkpoint: Path) -> None:
    matrices = [p for name, p in model.blocks.named_parameters() if name.endswith("weight")]
    others = [p for p in [*model.parameters(), *stage.losses.parameters()] if all(p is not m for m in matrices)]
    muon = torch.optim.Muon(matrices, weight_decay=0.03, adjust_lr_fn="match_rms_adamw")
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    parts: dict[str, torch.nn.Module | torch.optim.Optimizer] = dict(
        model=model, losses=stage.losses, muon=muon, adam=adam
    )
    for name in parts.keys() & saved.keys():
        parts[name].load_state_dict(saved[name])
    network = torch.autocast("cpu", torch.bfloat16)(torch.compile(model))
    weights, recent, began = torch.tensor(list(stage.weights.values())), torch.zeros(len(stage.weights)), time.time()

    print("step, seconds,", ", ".join(stage.weights))
    for step in range(saved["step"] + 1, stage.steps + 1):
        losses = stage.losses_of_a_batch(network)
        values = torch.stack([losses[name] for name in stage.weights])
        (values @ weights).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, error_if_nonfinite=True)
        for optimizer in (muon, adam):
            schedule = min(step / WARM_UP_STEPS, 1, 0.02 + (1 - step / stage.steps) / DECAYING_SHARE)
            optimizer.param_groups[0]["lr"] = stage.rate * schedule
            optimizer.step()
            optimizer.zero_grad()
        recent += values.detach()
        if step % SAVE_EVERY == 0 or step == stage.steps:
            print(step, round(time.time() - began), *(f"{value:.4f}" for value in recent / SAVE_EVERY), flush=True)
            recent.zero_()
            torch.save({"step": step} | {name: part.state_dict() for name, part in parts.items()}, checkpoint)


def main() -> None:
    stages = {"distilled": distilled, "refined": refined}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("stage", choices=stages)
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    checkpoint, model = args.work / f"{args.stage}.pt", Encoder()
    saved = torch.load(checkpoint) if checkpoint.exists() else {"step": 0}
    train(model, stages[args.stage](args.work, model, saved["step"]), saved, checkpoint)


if __name__ == "__main__":
    main()
