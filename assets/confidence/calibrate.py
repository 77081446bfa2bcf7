"""Fits the model that turns evidence into a confidence, or reports how the built-in one does.

    PYTHONPATH=assets/encoder/recipe python assets/confidence/calibrate.py PROGRAM WORK_FOLDER [--fit]

WORK_FOLDER is that of the encoder's recipe. Build the program again after --fit. Which stretches of a
stream are reported depends a little on the weights, so fit twice.
"""

import argparse
import json
import subprocess
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from scipy.optimize import minimize
from scipy.special import expit

ENCODER = Path(__file__).parents[1] / "encoder/encoder.safetensors"
# The evidence that each factor of the confidence is a logistic regression on.
FACTORS = {
    "alike": ["field", "spread", "worst_stretch", "worst_by_length", "clarity", "shortness", "company"],
    "alone": ["talk_before", "talk_after", "recent_talk", "talk_behind"],
    "not_the_rival": ["lead"],
}
RIDGE = 1e-5
FOLDS = 4
# A word that is accepted where none was meant for the program counts as this many other errors.
FALSE_TRIGGER_WEIGHT = 5
# Likewise for a wrong word in quiet, where a missed one can simply be said again.
QUIET_WEIGHT = 2
QUIET_KINDS = ("quiet", "clips", "one take", "one or two words", "other voices", "taught in noise")
# About this share of the recordings is cut off, or is not the word that its name says.
MISLABELLED = 0.01
# A word with nothing around it is taken to be said on its own, although the first word of some talk looks the same.
ALONE_BIAS = 4.5
Weights = dict[str, np.ndarray]


@dataclass
class Stream:
    speaker: int
    kind: str
    hours: float
    said: list[tuple[str | None, float, float]]
    lines: list[dict]

    def said_at(self, line: dict) -> int | None:
        """Which of the things that were said the line overlaps most."""
        overlaps = [min(line["end"], end) - max(line["start"], start) for _, start, end in self.said]
        return int(np.argmax(overlaps)) if max(overlaps, default=0) > 0 else None

    def is_right(self, line: dict) -> bool:
        said = self.said_at(line)
        return said is not None and self.said[said][0] == line["candidates"][0]["word"]


def listen(command: list[str], vocabulary: Path) -> list[Stream]:
    streams = []
    with tempfile.TemporaryDirectory() as folder:
        program = [*command, "--json", "--vocab", f"{folder}/vocabulary"]
        subprocess.run([*program, "import", "--whole", vocabulary / "takes"], check=True, capture_output=True)
        for path in sorted(vocabulary.glob("*.wav")):
            options = ["--connected"] if path.stem == "connected" else []
            printed = subprocess.run(
                [*program, "listen", *options, "--input", path], check=True, capture_output=True
            ).stdout
            lines = [line for line in map(json.loads, printed.splitlines()) if line["evidence"]]
            said, hours = json.loads(path.with_suffix(".json").read_text()), soundfile.info(path).duration / 3600
            speaker, kind = int(vocabulary.parent.name.split()[0]), path.stem.rstrip(" 0123456789")
            streams.append(Stream(speaker, kind, hours, said, lines))
    return streams


class Trials:
    """Every line that the streams gave: its evidence, and whether its nearest word was meant."""

    def __init__(self, streams: list[Stream]) -> None:
        pairs = [(s, line) for s in streams for line in s.lines if line["reason"] != "too-long"]
        self.logs = {
            factor: np.log([[np.e, *(line["evidence"][name] for name in names)] for _, line in pairs])
            for factor, names in FACTORS.items()
        }
        self.right = np.array([s.is_right(line) for s, line in pairs])
        self.is_stray = np.array([s.said_at(line) is None or s.kind == "inside talk" for s, line in pairs])
        is_quiet = np.array([s.kind in QUIET_KINDS for s, _ in pairs])
        self.costs = np.select([self.is_stray, is_quiet & ~self.right], [FALSE_TRIGGER_WEIGHT, QUIET_WEIGHT], 1)
        self.speakers = np.array([s.speaker for s, _ in pairs])

    def confidence(self, weights: Weights) -> np.ndarray:
        return np.prod([expit(self.logs[factor] @ weights[factor]) for factor in FACTORS], 0)

    def losses(self, confidence: np.ndarray) -> np.ndarray:
        doubt = MISLABELLED * ~self.is_stray + 1e-9
        likelihood = doubt + (1 - 2 * doubt) * np.where(self.right, confidence, 1 - confidence)
        return -np.log(likelihood) * self.costs

    def fit(self, chosen: np.ndarray) -> Weights:
        """For each factor, the bias and then a weight for each piece of evidence."""
        ends = np.cumsum([logs.shape[1] for logs in self.logs.values()])
        start = np.concatenate(
            [[-3, 5], np.zeros(ends[0] - 2), [ALONE_BIAS, -3, -3], np.zeros(ends[1] - ends[0] - 3), [0, 7]]
        )
        is_weight = ~np.isin(np.arange(ends[-1]), [0, *ends])

        def split(p: np.ndarray) -> Weights:
            return dict(zip(FACTORS, np.split(p, ends[:-1]), strict=True))

        def loss(p: np.ndarray) -> float:
            return float(RIDGE * (p**2) @ is_weight + self.losses(self.confidence(split(p)))[chosen].mean())

        # Only the first factor's bias is free. The last one's is 0, since a tie between two words is even odds.
        bounds = [(value, value) if at in ends else (None, None) for at, value in enumerate(start)]
        return split(minimize(loss, start, method="SLSQP", bounds=bounds, tol=1e-10, options={"maxiter": 500}).x)

    def confidence_of_unseen_speakers(self) -> np.ndarray:
        folds = [self.speakers % FOLDS == fold for fold in range(FOLDS)]
        return np.select(folds, [self.confidence(self.fit(~fold)) for fold in folds])


def named(weights: Weights) -> dict:
    return {f: dict(zip(["bias", *names], weights[f].round(2).tolist(), strict=True)) for f, names in FACTORS.items()}


def report(streams: list[Stream]) -> None:
    print(f"{'':24}{'% missed':>10}{'% not nearest':>15}{'% of others accepted':>22}{'false triggers an hour':>24}")
    for kind in sorted({s.kind for s in streams}):
        group = [s for s in streams if s.kind == kind]
        taught = [label is not None for s in group for label, _, _ in s.said]
        heard = [[line for line in s.lines if s.said_at(line) == at] for s in group for at in range(len(s.said))]
        right = [
            [line for line in s.lines if s.said_at(line) == at and s.is_right(line)]
            for s in group
            for at in range(len(s.said))
        ]
        accepted = [sum(line["word"] is not None for line in lines) for lines in heard]
        missed = [n != 1 or not any(line["word"] for line in lines) for n, lines in zip(accepted, right, strict=True)]
        stray = sum(line["word"] is not None and s.said_at(line) is None for s in group for line in s.lines)
        shares: list[tuple[list[bool], list[bool]]] = [
            (missed, taught),
            ([not lines for lines in right], taught),
            ([n > 0 for n in accepted], [not known for known in taught]),
        ]
        cells = [f"{100 * np.mean(np.array(flags)[among]):.1f}" if any(among) else "" for flags, among in shares]
        print(f"{kind:24}{cells[0]:>10}{cells[1]:>15}{cells[2]:>22}{stray / sum(s.hours for s in group):24.1f}")


def report_calibration(trials: Trials) -> None:
    confidence = trials.confidence_of_unseen_speakers()
    for low, high in [(0, 0.2), (0.2, 0.6), (0.6, 0.85), (0.85, 0.95), (0.95, 1)]:
        near = (low <= confidence) & (confidence < high)
        right = trials.right[near].mean()
        print(f"confidence {low:.2f} to {high:.2f}, on speakers left out of the fit: {right:.1%} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("work", type=Path)
    parser.add_argument("--features", default="learned")
    parser.add_argument("--fit", action="store_true", help="write new weights beside this file")
    args = parser.parse_args()
    folder = args.work / "streams"
    if not folder.exists():
        from streams import write_all  # slow to import

        write_all(args.work, args.work / "unfinished streams")
        (args.work / "unfinished streams").rename(folder)
    with ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda path: listen([args.program, "--features", args.features], path), folder.glob("*/*"))
    streams = [stream for some in found for stream in some]
    report(streams)
    trials = Trials(streams)
    report_calibration(trials)
    if args.fit:
        stamp = zlib.crc32(ENCODER.read_bytes()) if args.features == "learned" else None
        fitted = {"encoder": stamp} | named(trials.fit(np.full(len(trials.right), True)))
        Path(__file__).with_name(f"{args.features}.json").write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
