"""Makes the vocabularies and the streams that the confidence is fitted on, once, as files."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import surroundings
from clips import RATE, decode
from recordings import Corpus, at_unit_power
from scipy.signal import fftconvolve
from sources import SPEECH
from speakers import TEACHING_TAKES, Speaker, speakers

Random = np.random.Generator
# A sound, and the word that it should be heard as, if any.
Said = tuple[np.ndarray, str | None]
MOST_SAID = 12
FEWEST_STREAMS_A_CORPUS = 3
UNMEANT_SECONDS = {"talk": 110, "song": 30, "noise": 30, "tones": 10}


def frame_powers(x: np.ndarray) -> np.ndarray:
    return (x[: len(x) // 160 * 160].reshape(-1, 160) ** 2).mean(1)


def span(x: np.ndarray, margin_s: float = 0) -> slice:
    """Where the sound is within 20 dB of its peak."""
    loud = np.flatnonzero(frame_powers(x) > frame_powers(x).max() / 100)
    return slice(max(0, 160 * loud[0] - int(margin_s * RATE)), 160 * (loud[-1] + 1) + int(margin_s * RATE))


def faded(x: np.ndarray) -> np.ndarray:
    return x * np.minimum(1, np.minimum(np.arange(len(x)), np.arange(len(x))[::-1]) / 160)


@cache
def word(path: Path) -> np.ndarray:
    """At unit power."""
    x = decode(path)
    powers = frame_powers(x)
    return x / np.sqrt(powers[powers > powers.max() / 100].mean())


def joined(rng: Random, paths: list[Path]) -> np.ndarray:
    return np.concatenate([faded(word(path)[span(word(path), rng.uniform(0.01, 0.05))]) for path in paths])


def save(path: Path, x: np.ndarray) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, 0.4 * x / np.abs(x).max(), RATE)


def on_another_day(rng: Random, x: np.ndarray) -> np.ndarray:
    """At another pace and pitch, through another microphone, and sometimes too loud for it."""
    effects = f"norm -15 tempo -s {2 ** rng.uniform(-0.8, 0.9)} pitch {rng.normal(50, 150)}"
    for hz in (500, 1200, 3000):
        effects += f" equalizer {min(6000, hz * rng.lognormal(0, 0.3))} 1q {rng.normal(0, 4)}"
    effects += rng.choice(["", " highpass 200", " sinc 300-3400", " norm 10"], p=[0.4, 0.2, 0.2, 0.2])
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder, "in.wav"), x)
        subprocess.run(["sox", "-R", "-V1", "in.wav", "out.wav", *effects.split()], check=True, cwd=folder)
        changed = soundfile.read(Path(folder, "out.wav"))[0]
    return at_unit_power(changed) * x.std()


class Backgrounds:
    def __init__(self, rng: Random, work: Path) -> None:
        self.rng, self.corpus = rng, Corpus(work, {name: source for name, source in SPEECH.items() if source.sentences})
        noises, music = np.load(work / "noise.npy"), np.load(work / "music.npy")
        self.pieces: dict[str, list[Callable[[], np.ndarray]]] = {
            "hiss": [lambda: surroundings.hiss(rng)],
            "noise": [
                lambda: surroundings.hiss(rng),
                lambda: surroundings.rustle(rng),
                lambda: surroundings.crowd(rng, self.corpus.samples),
                lambda: surroundings.everyday(rng, noises),
            ],
            "talk": [lambda: self.corpus.talk(rng)],
            "song": [lambda: at_unit_power(music[rng.integers(len(music))]) + at_unit_power(self.corpus.singing(rng))],
            "tones": [lambda: surroundings.tones(rng)],
        }

    def of(self, kind: str, length: int) -> np.ndarray:
        """At unit power. Noise stays the same throughout, as a fan's or a café's does."""
        make = self.pieces[kind][self.rng.integers(len(self.pieces[kind]))]
        x = np.resize(make(), length) if kind in ("hiss", "noise") else self.changing(kind, length)
        return at_unit_power(in_a_room(self.rng, x) if kind in ("talk", "song") else x)

    def changing(self, kind: str, length: int) -> np.ndarray:
        makers = self.rng.integers(len(self.pieces[kind]), size=length // (5 * RATE) + 1)
        return np.concatenate([at_unit_power(self.pieces[kind][maker]()) for maker in makers])[:length]


def in_a_room(rng: Random, x: np.ndarray) -> np.ndarray:
    return fftconvolve(x, surroundings.room(rng))[: len(x)]


class Writer:
    """Writes one speaker's vocabularies as folders of takes, and each stream with what is said in it."""

    def __init__(self, rng: Random, backgrounds: Backgrounds, folder: Path) -> None:
        self.rng, self.backgrounds, self.folder = rng, backgrounds, folder

    def teach(self, name: str, takes: dict[str, list[np.ndarray]]) -> None:
        for label, sounds in takes.items():
            for number, x in enumerate(sounds):
                save(self.folder / name / "takes" / label.replace("/", " ") / f"{number}.wav", x)

    def stream(
        self,
        vocabulary: str,
        kind: str,
        said: list[Said],
        behind: tuple[str, float, float] = ("hiss", 25, 45),
        pauses: tuple[float, float] = (1.2, 3.5),
        far: bool = False,
    ) -> None:
        rng, parts, truth, at = self.rng, [np.zeros(3 * RATE)], [], 3 * RATE
        for x, label in (said[index] for index in rng.permutation(len(said))):
            loud = span(x)
            truth.append([label and label.replace("/", " "), (at + loud.start) / RATE, (at + loud.stop) / RATE])
            pause = rng.uniform(*pauses) if rng.random() < 0.7 or pauses[1] > 1 else 2
            parts.append(np.pad(faded(x) * 10 ** rng.uniform(-0.15, 0.15), (0, int(pause * RATE))))
            at += len(parts[-1])
        x = np.concatenate([*parts, np.zeros(2 * RATE)])
        background = self.backgrounds.of(behind[0], len(x)) * 10 ** (-rng.uniform(*behind[1:]) / 20)
        self.write(vocabulary, kind, (in_a_room(rng, x) if far else x) + background, truth)

    def write(self, vocabulary: str, kind: str, x: np.ndarray, truth: list) -> None:
        save(self.folder / vocabulary / f"{kind}.wav", x)
        (self.folder / vocabulary / f"{kind}.json").write_text(json.dumps(truth))

    def disturbed(self, x: np.ndarray, kind: str) -> np.ndarray:
        x = np.pad(faded(x), int(self.rng.uniform(0.4, 1.2) * RATE))
        return x + self.backgrounds.of(kind, len(x)) * 10 ** (-self.rng.uniform(15, 25) / 20)


def write_speaker(writer: Writer, speaker: Speaker, others: list[Speaker]) -> None:
    rng, paths = writer.rng, speaker.words
    labels = [str(label) for label in rng.permutation(list(paths))]
    taught, untaught = labels[: 2 * len(labels) // 3], labels[2 * len(labels) // 3 :]
    takes = {label: [word(path) for path in paths[label][:TEACHING_TAKES]] for label in taught}

    def tests(known: list[str]) -> list[Said]:
        chosen = dict.fromkeys([*known[:2], *rng.permutation(labels)[:MOST_SAID]])
        return [(word(paths[w][rng.integers(-2, 0)]), str(w) if w in known else None) for w in chosen]

    writer.teach("own", takes)
    writer.stream("own", "quiet", tests(taught))
    for number, (x, label) in enumerate(tests(taught)):
        clip = x[span(x, 0.03)] if rng.random() < 0.3 else x
        writer.write("own", f"clips {number}", clip, [[label and label.replace("/", " "), 0, len(clip) / RATE]])
    writer.stream("own", "noise", tests(taught), ("noise", 4, 18))
    writer.stream("own", "across the room", tests(taught), ("noise", 12, 25), far=True)
    writer.stream("own", "over talk", tests(taught), ("talk", 8, 22))
    writer.stream("own", "over music", tests(taught), ("song", 8, 22))
    writer.stream("own", "another day", [(on_another_day(rng, x), label) for x, label in tests(taught)])
    quick = [(x[span(x, 0.05)], label) for x, label in tests(taught) + tests(taught) if label]
    writer.stream("own", "in quick succession", list(quick), pauses=(0, 0.15))
    sentences = [rng.permutation([label, *rng.choice(untaught, rng.integers(2, 5))]) for label in taught[:6]]
    writer.stream("own", "inside talk", [(joined(rng, [paths[w][-1] for w in words]), None) for words in sentences])
    strings = [list(rng.choice(taught, rng.integers(2, 7))) for _ in range(5)]
    strings[0][rng.integers(len(strings[0]))] = untaught[0]
    connected: list[Said] = [
        (joined(rng, [paths[w][rng.integers(-2, 0)] for w in words]), " ".join(words) if at else None)
        for at, words in enumerate(strings)
    ]
    writer.stream("own", "connected", connected)
    for kind, seconds in UNMEANT_SECONDS.items():
        x = writer.backgrounds.changing(kind, seconds * RATE)
        writer.write("own", f"only {kind}", in_a_room(rng, x) if rng.random() < 0.3 else x, [])

    behind = str(rng.choice(["noise", "talk", "song"]))
    writer.teach("disturbed", {label: [writer.disturbed(x, behind) for x in takes[label]] for label in taught})
    writer.stream("disturbed", "taught in noise", tests(taught))
    writer.teach("one take", {label: sounds[:1] for label, sounds in takes.items()})
    writer.stream("one take", "one take", tests(taught), ("noise", 18, 40))
    few = taught[: rng.integers(1, 3)]
    writer.teach("few", {label: takes[label][: rng.choice([1, TEACHING_TAKES])] for label in few})
    writer.stream("few", "one or two words", tests(few), ("noise", 18, 40))
    lenders = [other.words for other in others if set(taught) <= set(other.words)][:TEACHING_TAKES]
    if len(lenders) == TEACHING_TAKES:
        writer.teach("borrowed", {label: [word(words[label][0]) for words in lenders] for label in taught})
        writer.stream("borrowed", "other voices", tests(taught))

    def phrase(words: list[str], take: int) -> np.ndarray:
        return np.pad(joined(rng, [paths[w][take] for w in words]), RATE // 5)

    for vocabulary, phrases in [
        ("phrases", {"long": labels[:3], "short": labels[3:5]}),
        ("long phrases", {"long": labels[:5], "short": labels[:2:-1][:4]}),
    ]:
        writer.teach(vocabulary, {name: [phrase(ws, take) for take in range(3)] for name, ws in phrases.items()})
        right: list[Said] = [(phrase(words, take), name) for name, words in phrases.items() for take in (-2, -1)]
        near: list[Said] = [
            (phrase(words[:at] + instead + words[at + 1 :], -1), None)
            for words in phrases.values()
            for at in rng.permutation(len(words))[:3]
            for instead in ([], [next(label for label in labels[::-1] if label not in words)])
        ]
        writer.stream(vocabulary, "phrases", right + near, ("noise", 18, 40), pauses=(2, 3))


def write_all(work: Path, folder: Path) -> None:
    rng, everyone = np.random.default_rng(0), speakers(work / "downloads")
    backgrounds = Backgrounds(rng, work)
    for number, speaker in enumerate(everyone):
        others = [other for other in everyone[number + 1 :] + everyone[:number] if other.corpus == speaker.corpus]
        for turn in range(max(1, FEWEST_STREAMS_A_CORPUS - len(others))):
            write_speaker(Writer(rng, backgrounds, folder / f"{number:02} {speaker.corpus} {turn}"), speaker, others)
