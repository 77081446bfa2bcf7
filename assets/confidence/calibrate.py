"""Fits the few numbers that turn evidence into a confidence, or reports how the built-in ones do.

    PYTHONPATH=assets/encoder/recipe python assets/confidence/calibrate.py PROGRAM WORDS [--fit]

WORDS is laid out as <corpus>/<speaker>/<word>/<take>. Build the program again after --fit.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from trials import Trial, gather

FACTORS = ["distance", "rival", "field", "spread", "clarity", "speech_frames", "take_speech_frames"]
RIDGE = 1e-5


def balance(trials: list[Trial]) -> np.ndarray:
    """In each kind of trial, taught and untaught words count the same."""
    sizes = Counter((t.kind, t.taught) for t in trials)
    weights = np.array([1 / sizes[t.kind, t.taught] for t in trials])
    return weights / weights.sum()


def fit(trials: list[Trial]) -> dict:
    logs = np.log([[t.evidence[name] for name in [*FACTORS, "lead"]] for t in trials])
    right, weights, mean = np.array([t.right for t in trials]), balance(trials), logs[:, :-1].mean(0)

    def loss(p: np.ndarray) -> float:
        confidence = expit(p[0] + (logs[:, :-1] - mean) @ p[1:-1]) * expit(p[-1] * logs[:, -1])
        return float(RIDGE * p[1:] @ p[1:] - weights @ np.log(np.where(right, confidence, 1 - confidence) + 1e-9))

    p = minimize(loss, np.array([0, -5, *[0] * (len(FACTORS) - 1), 10.0])).x
    powers = {name: round(power, 2) for name, power in zip([*FACTORS, "lead"], p[1:], strict=True)}
    return {"bias": round(p[0] - mean @ p[1:-1], 2), "powers": powers}


def report(trials: list[Trial]) -> None:
    print(f"{'':36}{'% missed':>10}{'% accepted':>12}")
    for kind in sorted({t.kind for t in trials}):
        missed = np.mean([not (t.right and t.accepted) for t in trials if t.kind == kind and t.taught])
        accepted = np.mean([t.accepted for t in trials if t.kind == kind and not t.taught])
        print(f"{kind:36}{100 * missed:10.1f}{100 * accepted:12.1f}")
    confidence, right = np.array([t.confidence for t in trials]), np.array([t.right for t in trials])
    weights = balance(trials)
    for low, high in [(0, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 0.85), (0.85, 0.95), (0.95, 1)]:
        near = (low <= confidence) & (confidence < high)
        print(f"confidence {low:.2f} to {high:.2f}: {np.average(right[near], weights=weights[near]):.1%} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("words", type=Path)
    parser.add_argument("--features", default="learned")
    parser.add_argument("--fit", action="store_true", help="write new numbers beside this file")
    args = parser.parse_args()
    trials = gather([args.program, "--features", args.features], args.words)
    if args.fit:
        Path(__file__).with_name(f"{args.features}.json").write_text(json.dumps(fit(trials), indent=2) + "\n")
    else:
        report(trials)


if __name__ == "__main__":
    main()
