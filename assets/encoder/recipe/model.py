"""The encoder: a stack of causal, gated convolution blocks over pairs of frames."""

import torch
import torch.nn.functional as F
from torch import nn

from front_end import INPUTS

WIDTH, HIDDEN, TAPS = 224, 256, 5
DILATIONS = [1, 1, 1, 1, 2, 2, 3, 4]
# Each of the first blocks looks one step ahead, so the output is this many steps late.
DELAY = 4
SOUND, PITCH, GAINS, SPEAKER = 64, 3, 32, 24
OUTPUTS = {
    "sound": SOUND,  # which speech sound this is
    "pitch": PITCH,
    "speech": 1,  # is the voice in front speaking?
    "speech_ahead": 1,  # the same for the newest step heard
    "foreground": 1,  # does a voice or another sound stand out from what has been going on?
    "gains": GAINS,  # for each pair of bands, the share of the power that belongs to the foreground
    "speaker": SPEAKER,  # whose voice it is
    "behind": 2,  # is there talk behind the voice? Is there music?
}


class Block(nn.Module):
    def __init__(self, dilation: int, look_ahead: bool) -> None:
        super().__init__()
        self.dilation, self.look_ahead = dilation, look_ahead
        self.taps = nn.Parameter(torch.randn(TAPS, WIDTH) / TAPS**0.5)  # the newest step first
        self.expand = nn.Linear(WIDTH, 2 * HIDDEN)
        self.project = nn.Linear(HIDDEN, WIDTH)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        reach, steps = (TAPS - 1) * self.dilation, x.shape[1]
        past = F.pad(x, (0, 0, reach, 0))
        aged = [past[:, reach - age * self.dilation :][:, :steps] for age in range(TAPS)]
        mixed = sum((earlier * tap for earlier, tap in zip(aged[1:], self.taps[1:], strict=True)), x * self.taps[0])
        gate, value = self.expand(F.rms_norm(mixed, (WIDTH,), eps=1e-5)).chunk(2, -1)
        return (aged[1] if self.look_ahead else x) + self.project(gate.relu() * value)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.input = nn.Linear(2 * INPUTS, WIDTH)
        self.blocks = nn.Sequential(*(Block(d, i < DELAY) for i, d in enumerate(DILATIONS)))
        self.output = nn.Linear(WIDTH, sum(OUTPUTS.values()))

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        """(batch, 2 * steps, INPUTS) to (batch, steps, outputs)."""
        x = self.input(frames.reshape(len(frames), -1, 2 * INPUTS)).float()
        return self.output(F.rms_norm(self.blocks(x), (WIDTH,), eps=1e-5)).float()


def named_outputs(outputs: torch.Tensor) -> dict[str, torch.Tensor]:
    return dict(zip(OUTPUTS, outputs.split(list(OUTPUTS.values()), -1), strict=True))
