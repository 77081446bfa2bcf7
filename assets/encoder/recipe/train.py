"""Teaches the encoder to give, from a noisy scene, what the teacher heard in the clean clips.

A run that was stopped goes on from its last checkpoint.
"""

import argparse
import time
from pathlib import Path

import torch
from losses import WEIGHTS, Losses
from model import Encoder
from scenes import Scenes
from sources import SPEECH

BATCH = 32
WARM_UP_STEPS = 100
SAVE_EVERY = 250
DECAYING_SHARE = 0.7


def train(work: Path, checkpoint: Path, steps: int, rate: float) -> None:
    saved = torch.load(checkpoint) if checkpoint.exists() else {"step": 0}
    scenes = Scenes(work, list(SPEECH), seed=saved["step"])
    model, losses = Encoder(), Losses(int(scenes.corpus.speakers.max()) + 1)
    matrices = [p for name, p in model.blocks.named_parameters() if name.endswith("weight")]
    others = [p for p in [*model.parameters(), *losses.parameters()] if all(p is not m for m in matrices)]
    muon = torch.optim.Muon(matrices, lr=rate, weight_decay=0.03, adjust_lr_fn="match_rms_adamw")
    adam = torch.optim.AdamW(others, lr=rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    parts: dict[str, torch.nn.Module | torch.optim.Optimizer] = dict(model=model, losses=losses, muon=muon, adam=adam)
    for name in parts.keys() & saved.keys():
        parts[name].load_state_dict(saved[name])
    compiled = torch.compile(model)
    weights, recent, began = torch.tensor(list(WEIGHTS.values())), torch.zeros(len(WEIGHTS)), time.time()

    print("step, seconds,", ", ".join(WEIGHTS))
    for step in range(saved["step"] + 1, steps + 1):
        batch = scenes.batch(BATCH)
        with torch.autocast("cpu", torch.bfloat16):
            outputs = compiled(batch.inputs)
        values = losses(outputs, batch)
        (values @ weights).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, error_if_nonfinite=True)
        for optimizer in (muon, adam):
            schedule = min(step / WARM_UP_STEPS, 1, 0.02 + (1 - step / steps) / DECAYING_SHARE)
            optimizer.param_groups[0]["lr"] = rate * schedule
            optimizer.step()
            optimizer.zero_grad()
        recent += values.detach()
        if step % SAVE_EVERY == 0 or step == steps:
            print(step, round(time.time() - began), *(f"{value:.4f}" for value in recent / SAVE_EVERY), flush=True)
            recent.zero_()
            torch.save({"step": step} | {name: part.state_dict() for name, part in parts.items()}, checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=30000)
    parser.add_argument("--rate", type=float, default=3e-3)
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    train(args.work, args.work / "encoder.pt", args.steps, args.rate)


if __name__ == "__main__":
    main()
