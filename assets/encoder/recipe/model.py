"""The encoder: a stack of causal convolution blocks over pairs of frames."""

import torch
import torch.nn.functional as F
from mixing import Mix
from torch import nn

from front_end import INPUTS

WIDTH, HIDDEN, TAPS = 192, 320, 5
DILATIONS = [1, 1, 1, 1, 2, 2, 3, 3]
# Each of the first blocks looks one step ahead, so the output is this many steps late.
DELAY = 4
SOUND, PITCH, GAINS = 64, 2, 32
# After the sound and the pitch: is this step speech, is the newest step heard so far, and for
# each pair of bands, what share of its power is the voice's own?
OUTPUTS = SOUND + PITCH + 2 + GAINS


class Block(nn.Module):
    def __init__(self, dilation: int, look_ahead: bool) -> None:
        super().__init__()
        self.dilation, self.look_ahead = dilation, look_ahead
        self.taps = nn.Parameter(torch.randn(TAPS, WIDTH) / TAPS**0.5)  # the newest step first
        self.expand = nn.Linear(WIDTH, HIDDEN)
        self.project = nn.Linear(HIDDEN, WIDTH)
        self.project.weight.data *= 0.5

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        change = self.project(self.expand(Mix.apply(x, self.taps, self.dilation)).relu_())
        return (F.pad(x, (0, 0, 1, -1)) if self.look_ahead else x) + change


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.input = nn.Linear(2 * INPUTS, WIDTH)
        self.blocks = nn.Sequential(*(Block(d, i < DELAY) for i, d in enumerate(DILATIONS)))
        self.output = nn.Linear(WIDTH, OUTPUTS)

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        """(batch, 2 * steps, INPUTS) to (batch, steps, OUTPUTS)."""
        x = self.input(frames.reshape(len(frames), -1, 2 * INPUTS)).float()
        return self.output(F.rms_norm(self.blocks(x), (WIDTH,), eps=1e-5)).float()
