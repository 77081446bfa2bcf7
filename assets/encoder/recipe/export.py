"""Writes the weights that the program is built with, and the values that pin it to this model."""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from clips import RATE
from model import DELAY, Encoder
from safetensors.torch import save_file

from front_end import encoder_input, mel_filters, power_spectra

ROOT = Path(__file__).parents[3]


def glide() -> torch.Tensor:
    """Half a second of a rising, swelling buzz. tests/suite/front_end.rs makes the same."""
    seconds = np.arange(RATE // 2) / RATE
    phase = 2 * np.pi * (110 * seconds + 80 * seconds**2)
    buzz = np.sum([np.sin(k * phase) / k for k in range(1, 41)], 0)
    return torch.tensor(0.2 * np.sin(2 * np.pi * seconds) * buzz, dtype=torch.float32)


def main(checkpoint: Path) -> None:
    weights = {name: tensor.half() for name, tensor in torch.load(checkpoint).items()}
    save_file(weights, ROOT / "assets/encoder/encoder.safetensors")
    model = Encoder()
    model.load_state_dict(weights)
    with torch.no_grad():
        steps = model(encoder_input(power_spectra(glide())[None] @ mel_filters()))[0, DELAY::4]
    (ROOT / "tests/fixtures/encoder.json").write_text(json.dumps(steps.double().numpy().round(4).tolist()) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
