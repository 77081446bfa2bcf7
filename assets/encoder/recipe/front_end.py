"""The encoder's input. The twin of src/front_end; tests/suite/front_end.rs pins the two together."""

from collections.abc import Callable

import numba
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
MEMORY_FRAMES = 240
PEAK_DECAY = 0.005  # of the natural logarithm of the power, a frame: 2 dB a second
GROUPS = 16
INPUTS = BANDS + 4 + GROUPS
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


@numba.njit(fastmath=True)
def levels_against_the_past(levels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each frame's level against the last frame, the recent peak, a slowly falling peak and the usual
    peak; and the level of each group of bands against its running mean."""
    inputs = np.empty((len(levels), 4 + GROUPS), np.float32)
    falling_peak, usual_peak, usual_groups = levels[0], 0.0, np.zeros(GROUPS)
    for at, level in enumerate(levels):
        peak, rate = levels[max(0, at + 1 - PEAK_FRAMES) : at + 1].max(), 1 / min(at + 1, MEMORY_FRAMES)
        falling_peak = max(level, falling_peak - PEAK_DECAY)
        usual_peak += rate * (peak - usual_peak)
        inputs[at, 0] = min(max(level - levels[max(0, at - 1)], -3), 3)
        inputs[at, 1] = max(level - peak, -12) / 3 + 1
        inputs[at, 2] = max(level - falling_peak, -12) / 3 + 1
        inputs[at, 3] = min(max(level - usual_peak, -9), 9) / 3
        for group in range(GROUPS):
            usual_groups[group] += rate * (groups[at, group] - usual_groups[group])
            inputs[at, 4 + group] = min(max(groups[at, group] - usual_groups[group], -9), 9) / 3
    return inputs


def encoder_input(mel: torch.Tensor, earlier_frames: int = 0) -> torch.Tensor:
    """From (frames, BANDS) to (frames, INPUTS), none of which depends on gain. The earlier frames
    count only as the past of the rest."""
    mel = mel + POWER_FLOOR
    groups = mel.view(len(mel), GROUPS, -1).mean(-1)
    power = groups.mean(-1, keepdim=True)
    levels = torch.from_numpy(levels_against_the_past(power[:, 0].log().numpy(), groups.log().numpy()))
    shape = (mel[earlier_frames:] / power[earlier_frames:] + SHAPE_FLOOR).log() / 3 + 1
    return torch.cat([shape, levels[earlier_frames:]], -1)
