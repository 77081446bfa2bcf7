"""A causal depthwise convolution followed by RMS normalization, as one compiled loop.

PyTorch's own operators take a third of a training step for this on a CPU.
"""

from typing import Any

import numba
import numpy as np
import torch


@numba.njit(fastmath=True)
def _forward(x: np.ndarray, taps: np.ndarray, dilation: int) -> tuple[np.ndarray, np.ndarray]:
    batch, steps, width = x.shape
    y, scales = np.empty_like(x), np.empty((batch, steps), np.float32)
    for b in range(batch):
        for t in range(steps):
            row = y[b, t]
            row[:] = 0
            for age in range(min(len(taps), t // dilation + 1)):
                past, tap = x[b, t - age * dilation], taps[age]
                for c in range(width):
                    row[c] += past[c] * tap[c]
            power = np.float32(0)
            for c in range(width):
                power += row[c] * row[c]
            scale = scales[b, t] = np.float32((power / width + 1e-5) ** -0.5)
            for c in range(width):
                row[c] *= scale
    return y, scales


@numba.njit(fastmath=True)
def _backward(
    dy: np.ndarray, x: np.ndarray, taps: np.ndarray, y: np.ndarray, scales: np.ndarray, dilation: int
) -> tuple[np.ndarray, np.ndarray]:
    batch, steps, width = x.shape
    dx, dtaps, dmixed = np.empty_like(x), np.zeros_like(taps), np.empty(width, np.float32)
    for b in range(batch):
        for t in range(steps):
            row, drow, scale, along = y[b, t], dy[b, t], scales[b, t], np.float32(0)
            for c in range(width):
                along += row[c] * drow[c]
            along /= np.float32(width)
            for c in range(width):
                dmixed[c] = (drow[c] - row[c] * along) * scale
            dx[b, t] = 0
            for age in range(min(len(taps), t // dilation + 1)):
                past, dpast, tap, dtap = x[b, t - age * dilation], dx[b, t - age * dilation], taps[age], dtaps[age]
                for c in range(width):
                    dpast[c] += dmixed[c] * tap[c]
                for c in range(width):
                    dtap[c] += dmixed[c] * past[c]
    return dx, dtaps


class Mix(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: torch.Tensor, taps: torch.Tensor, dilation: int) -> torch.Tensor:
        inputs = x.detach().numpy(), taps.detach().numpy()
        y, scales = _forward(*inputs, dilation)
        ctx.kept = (*inputs, y, scales, dilation)
        return torch.from_numpy(y)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, None]:
        dx, dtaps = _backward(gradients[0].contiguous().numpy(), *ctx.kept)
        return torch.from_numpy(dx), torch.from_numpy(dtaps), None
