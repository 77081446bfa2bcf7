"""Puts the program through many small vocabularies, and keeps the evidence behind each answer."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import surroundings
from clips import RATE
from scipy.signal import fftconvolve

TEACHING_TAKES = 3
Speaker = dict[str, list[Path]]


@dataclass
class Trial:
    kind: str
    corpus: str
    taught: bool
    right: bool
    confidence: float
    accepted: bool
    evidence: dict[str, float]


def speakers_of(corpus: Path) -> list[Speaker]:
    return [{w.name: sorted(w.iterdir()) for w in sorted(speaker.iterdir())} for speaker in sorted(corpus.iterdir())]


def recognize(command: list[str], takes: Speaker, files: list[Path]) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder:
        for word, paths in takes.items():
            Path(folder, "takes", word).mkdir(parents=True)
            for number, path in enumerate(paths):
                Path(folder, "takes", word, f"{number}{path.suffix}").symlink_to(path.resolve())
        program = [*command, "--json", "--vocab", f"{folder}/vocabulary"]
        subprocess.run([*program, "import", f"{folder}/takes"], check=True, capture_output=True)
        lines = subprocess.run([*program, "recognize", *files], check=True, capture_output=True).stdout
    return [json.loads(line) for line in lines.splitlines()]


def in_noise(rng: np.random.Generator, path: Path, talk: np.ndarray, out: Path) -> Path:
    """The recording over synthetic noise at 10 to 25 dB, sometimes in a synthetic room."""
    x = np.pad(soundfile.read(path)[0], RATE // 3)
    if rng.random() < 0.2:
        x = fftconvolve(x, surroundings.room(rng))[: len(x)]
    source = surroundings.crowd(rng, talk) if rng.random() < 0.25 else surroundings.hiss(rng)
    noise = np.resize(surroundings.rustle(rng) if rng.random() < 0.25 else source, len(x))
    power = (x[: len(x) // 160 * 160].reshape(-1, 160) ** 2).mean(1)
    x += noise / noise.std() * np.sqrt(power[power > power.max() / 100].mean()) * 10 ** (-rng.uniform(10, 25) / 20)
    soundfile.write(out, 0.5 * x / np.abs(x).max(), RATE)
    return out


def on_another_day(rng: np.random.Generator, path: Path, out: Path) -> Path:
    """The recording at another pace and pitch, through another microphone; takes of one sitting are too alike."""
    effects = (
        f"norm -15 tempo -s {2 ** rng.uniform(-0.8, 0.8)} pitch {rng.normal(0, 120)} highpass {rng.uniform(30, 350)}"
    )
    for hz in (500, 1200, 3000):
        effects += f" equalizer {min(6000, hz * rng.lognormal(0, 0.3))} 1q {rng.normal(0, 4)}"
    subprocess.run(["sox", "-R", "-V1", path, out, *effects.split()], check=True)
    return out


def only_noise(rng: np.random.Generator, talk: np.ndarray, out: Path) -> Path:
    """The noises most like speech."""
    x = surroundings.crowd(rng, talk) if rng.random() < 0.6 else surroundings.echoing(rng, surroundings.clatter(rng))
    soundfile.write(out, 0.5 * x[: 2 * RATE] / np.abs(x).max(), RATE)
    return out


def vocabularies(rng: np.random.Generator, speaker: Speaker, others: list[Speaker]) -> Iterator[tuple[str, Speaker]]:
    for count, name in [
        (1, "one word"),
        (3, "three words"),
        (len(speaker) // 2, "half the words"),
        (len(speaker) - 2, "most words"),
    ]:
        for takes in (1, TEACHING_TAKES):
            words = rng.choice(list(speaker), count, replace=False)
            yield f"{name}, {takes} takes", {str(word): speaker[word][:takes] for word in words}
    if len(others) >= TEACHING_TAKES:
        borrowed = {word: [s[word][0] for s in others if word in s][:TEACHING_TAKES] for word in list(speaker)[::2]}
        yield "other voices", {word: takes for word, takes in borrowed.items() if takes}


def phrases(rng: np.random.Generator, speaker: Speaker, folder: Path) -> Speaker:
    """Phrases joined from the speaker's words: "a b", then "a c" and "d b", which share half of it."""
    words = dict(zip("abcd", rng.choice(list(speaker), 4, replace=False), strict=True))
    joined: Speaker = {}
    for phrase in ["a b", "a c", "d b"]:
        for take in range(TEACHING_TAKES + 1):
            parts = [soundfile.read(speaker[words[letter]][take])[0] for letter in phrase.split()]
            loud = [np.flatnonzero(np.abs(x) > 0.08 * np.abs(x).max()) for x in parts]
            x = np.concatenate([x[max(0, at[0] - 320) : at[-1] + 320] for x, at in zip(parts, loud, strict=True)])
            joined.setdefault(phrase, []).append(folder / f"{phrase} {take}.wav")
            soundfile.write(joined[phrase][-1], x, RATE)
    return joined | {"a": speaker[words["a"]]}


def tests_of(speaker: Speaker) -> list[tuple[str, Path, str]]:
    return [(word, path, "") for word, paths in speaker.items() for path in paths[TEACHING_TAKES:]]


def run(command: list[str], kind: str, corpus: str, takes: Speaker, tests: list[tuple[str, Path, str]]) -> list[Trial]:
    answers = recognize(command, takes, [path for _, path, _ in tests])
    return [
        Trial(
            kind + condition,
            corpus,
            taught=word in takes,
            right=answer["candidates"][0]["word"] == word,
            confidence=answer["confidence"],
            accepted=answer["word"] is not None,
            evidence=answer["evidence"],
        )
        for (word, _, condition), answer in zip(tests, answers, strict=True)
        if answer["evidence"]
    ]


def gather(command: list[str], words: Path) -> list[Trial]:
    """`words` is laid out as <corpus>/<speaker>/<word>/<take>, at 16 kHz, with at least four takes a word."""
    rng, trials = np.random.default_rng(0), []
    talk = np.concatenate([soundfile.read(path)[0] for path in sorted(words.glob("*/*/*/*"))[::10]])
    for corpus in sorted(words.iterdir()):
        speakers = speakers_of(corpus)
        for index, speaker in enumerate(speakers):
            with tempfile.TemporaryDirectory() as folder:
                tests = tests_of(speaker)
                for number, (word, path, _) in enumerate(tests_of(speaker)):
                    tests.append((word, in_noise(rng, path, talk, Path(folder, f"noisy {number}.wav")), ", noisy"))
                    tests.append((word, on_another_day(rng, path, Path(folder, f"changed {number}.wav")), ", changed"))
                tests += [("", only_noise(rng, talk, Path(folder, f"noise {n}.wav")), ", noisy") for n in range(4)]
                for kind, takes in vocabularies(rng, speaker, speakers[index + 1 :] + speakers[:index]):
                    trials += run(command, kind, corpus.name, takes, tests)
                for count in (1, TEACHING_TAKES, TEACHING_TAKES):
                    joined = phrases(rng, speaker, Path(folder))
                    trials += run(command, "one phrase", corpus.name, {"a b": joined["a b"][:count]}, tests_of(joined))
    return trials
