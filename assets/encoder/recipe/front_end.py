"""The encoder's input. The twin of src/features; tests/suite/front_end.rs pins the two together."""

from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from clips import RATE

WINDOW, HOP, BANDS = 640, 160, 64
LOW_HZ, HIGH_HZ = 40.0, 7600.0
PRE_EMPHASIS = 0.97
POWER_FLOOR = 1e-9
SHAPE_FLOOR = 1e-4  # of the frame's mean band power
PEAK_FRAMES = 80
INPUTS = BANDS + 2
HAMMING = torch.hamming_window(WINDOW)


def mel_filters(warp: Callable[[np.ndarray], np.ndarray] = np.asarray) -> torch.Tensor:
    """Triangles on HTK's mel scale, as (bins, bands). `warp` moves their corners."""
    mels = np.linspace(np.log1p(LOW_HZ / 700), np.log1p(HIGH_HZ / 700), BANDS + 2)
    corners = warp(700 * np.expm1(mels))
    hz = np.fft.rfftfreq(WINDOW, 1 / RATE)[:, None]
    rising = (hz - corners[:-2]) / (corners[1:-1] - corners[:-2])
    falling = (corners[2:] - hz) / (corners[2:] - corners[1:-1])
    return torch.tensor(np.minimum(rising, falling).clip(0), dtype=torch.float32)


def power_spectra(x: torch.Tensor, hop: int = HOP) -> torch.Tensor:
    """Frame `i` is centred on the middle of hop `i`, with silence beyond the ends."""
    x = F.pad(x, ((WINDOW - hop) // 2 + 1, (WINDOW - hop + 1) // 2))
    spectra = torch.fft.rfft((x[1:] - PRE_EMPHASIS * x[:-1]).unfold(0, WINDOW, hop) * HAMMING)
    squares = torch.view_as_real(spectra).square()
    return squares[..., 0] + squares[..., 1]


def encoder_input(mel: torch.Tensor) -> torch.Tensor:
    """Each frame's shape, its level below the recent peak and the level's change: none depends on gain."""
    mel = mel + POWER_FLOOR
    power = mel.mean(-1, keepdim=True)
    shape = (mel / power + SHAPE_FLOOR).log() / 3 + 1
    level = power.log().transpose(1, 2)
    past = F.pad(level, (PEAK_FRAMES - 1, 0), mode="replicate")
    below_peak = (level - F.max_pool1d(past, PEAK_FRAMES, 1)).clamp(min=-12) / 3 + 1
    change = (level - past[..., PEAK_FRAMES - 2 : -1]).clamp(-3, 3)
    return torch.cat([shape, below_peak.transpose(1, 2), change.transpose(1, 2)], -1)
