"""Teaches the encoder to give, from a noisy scene, what the teacher heard in the clean clips."""

import argparse
import time
from pathlib import Path

import torch
import torch.nn.functional as F
from model import DELAY, GAINS, PITCH, SOUND, Encoder
from scenes import Batch, Scenes
from sources import SPEECH

from front_end import encoder_input

BATCH = 32
WARM_UP_STEPS = 100
SPECTRAL_FLOOR = 0.01
CONTRASTED_STEPS, TEMPERATURE = 768, 0.1
LOSS_WEIGHTS = [0.5, 0.3, 0.3, 0.2, 0.05, 0.1, 0.12]  # in the order of `losses`


def enhancement_loss(gains: torch.Tensor, batch: Batch, weight: torch.Tensor) -> torch.Tensor:
    """How far the heard spectrum, with the gains applied, is from the voice's own, above the MFCCs' floor."""
    heard, voice = (F.avg_pool2d(bands, 2)[:, :-DELAY] for bands in (batch.heard, batch.voice))
    spoken = batch.speech[:, :-DELAY, None]
    level = (voice * spoken).mean(-1, keepdim=True).sum(1, keepdim=True) / (spoken.sum(1, keepdim=True) + 1e-3)
    floor = SPECTRAL_FLOOR * level + 1e-4 * heard.mean((1, 2), keepdim=True) + 1e-9
    error = ((heard * gains.sigmoid() + floor) / (voice + floor)).log()
    return (F.smooth_l1_loss(error, torch.zeros_like(error), reduction="none").mean(-1) * weight).sum()


def contrast_loss(heard: torch.Tensor, sound: torch.Tensor) -> torch.Tensor:
    """Each step should resemble the batch's other steps just as the teacher's vector for it does."""
    chosen = torch.randperm(len(sound))[:CONTRASTED_STEPS]
    heard, sound = F.normalize(heard[chosen], dim=-1), sound[chosen]
    return F.cross_entropy(heard @ sound.T / TEMPERATURE, (sound @ sound.T / TEMPERATURE).softmax(-1))


def losses(output: torch.Tensor, batch: Batch) -> torch.Tensor:
    heard, pitch, speech, _, gains = output[:, DELAY:].split([SOUND, PITCH, 1, 1, GAINS], -1)
    spoken, sound = batch.speech[:, :-DELAY], batch.sound[:, :-DELAY]
    weight = spoken / spoken.sum()
    likeness = F.cosine_similarity(heard, sound, dim=-1)
    return torch.stack(
        [
            ((1 - likeness) * weight).sum(),
            # The vector's length learns to tell how far its direction can be trusted.
            ((heard.norm(dim=-1) / SOUND**0.5 - likeness.detach()).square() * weight).sum(),
            ((pitch - batch.pitch[:, :-DELAY]).square().mean(-1) * weight).sum(),
            F.binary_cross_entropy_with_logits(speech[..., 0], spoken),
            F.binary_cross_entropy_with_logits(output[..., SOUND + PITCH + 1], batch.speech),
            enhancement_loss(gains, batch, weight + 0.2 / weight.numel()),
            contrast_loss(heard[spoken > 0], sound[spoken > 0]),
        ]
    )


def train(scenes: Scenes, model: Encoder, done: int, steps: int, rate: float, checkpoint: Path) -> None:
    matrices = [p for name, p in model.blocks.named_parameters() if name.endswith("weight")]
    others = [p for p in model.parameters() if all(p is not m for m in matrices)]
    optimizers = [
        torch.optim.Muon(matrices, lr=rate, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
    ]
    weights, recent, began = torch.tensor(LOSS_WEIGHTS), torch.zeros(len(LOSS_WEIGHTS)), time.time()

    for step in range(done + 1, steps + 1):
        batch = scenes.batch(BATCH)
        frames = encoder_input(batch.heard)
        with torch.autocast("cpu", torch.bfloat16):
            output = model(frames)
        parts = losses(output, batch)
        (parts @ weights).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = rate * min(
                (step - done) / WARM_UP_STEPS, 1, 0.02 + (1 - step / steps) / 0.7
            )
            optimizer.step()
            optimizer.zero_grad()
        recent += parts.detach()
        if step % 250 == 0 or step == steps:
            print(step, f"{time.time() - began:.0f} s", (recent / 250).numpy().round(4), flush=True)
            recent.zero_()
            torch.save(model.state_dict(), checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=26000)
    parser.add_argument("--resume-at", type=int, default=0, metavar="STEP", help="go on from the last checkpoint")
    parser.add_argument("--rate", type=float, default=3e-3)
    parser.add_argument("--name", default="encoder")
    parser.add_argument("--permissive-only", action="store_true", help="leave out GPL and share-alike recordings")
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    names = [name for name, source in SPEECH.items() if not (args.permissive_only and source.share_alike)]
    model, checkpoint = Encoder(), args.work / f"{args.name}.pt"
    if args.resume_at:
        model.load_state_dict(torch.load(checkpoint))
    train(Scenes(args.work, names, args.resume_at), model, args.resume_at, args.steps, args.rate, checkpoint)


if __name__ == "__main__":
    main()
