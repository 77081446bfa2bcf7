"""Training examples: a voice in front, in some manner and room, with noise, talk or music behind it."""

from dataclasses import dataclass, fields
from pathlib import Path

import manner
import numpy as np
import surroundings
import torch
from clips import BACKGROUND_SAMPLES, RATE, STEP
from recordings import Corpus, background_banks
from scipy import fft
from sources import Source

from front_end import HOP, WINDOW, encoder_input, mel_filters, power_spectra

STEPS = 128
LENGTH = STEPS * STEP
FFT_LENGTH = LENGTH + surroundings.ROOM_LENGTH
# What was heard before a scene sets the levels that the input compares with. Every fourth frame is enough.
EARLIER_SAMPLES, EARLIER_HOP = BACKGROUND_SAMPLES - LENGTH, 4 * HOP
SCENES_KEPT = 4000
# Each kind of background: its share of the scenes, and how many decibels it lies below the voice.
BACKGROUNDS = {
    "hiss": (0.22, 22, 65),
    "noise": (0.33, 1, 24),
    "talk": (0.26, 6, 26),
    "song": (0.09, 6, 25),
    "music": (0.07, 4, 25),
    "tones": (0.03, 0, 20),
}


@dataclass
class Scene:
    """Most fields have a row for each step. A batch has the same, stacked."""

    inputs: torch.Tensor
    heard: torch.Tensor  # the power in pairs of bands
    clean: torch.Tensor  # the same for the foreground alone, without the room
    sound: torch.Tensor  # the teacher's vector
    pitch: torch.Tensor
    speech: torch.Tensor
    speech_is_known: torch.Tensor
    foreground: torch.Tensor
    piece: torch.Tensor  # counts the clips that are said
    speaker: torch.Tensor  # 0 where unknown
    disguise: torch.Tensor  # how the pitch and the vocal tract were changed
    dry: torch.Tensor  # the samples of the foreground alone, without the room
    filters: torch.Tensor  # their number; one for the whole scene
    behind: torch.Tensor  # whether there is talk, and whether there is music

    @staticmethod
    def stacked(scenes: list["Scene"]) -> "Scene":
        return Scene(*(torch.stack([getattr(scene, field.name) for scene in scenes]) for field in fields(Scene)))


@dataclass
class Script:
    """What the voice in front says. The arrays have a number for each step."""

    places: np.ndarray  # in the corpus, with a fraction, or -1 for a pause
    pieces: np.ndarray
    speakers: np.ndarray
    altered: bool  # whether it is said in another manner


def voice_filters(rng: np.random.Generator) -> tuple[torch.Tensor, float, float]:
    """Mel filters that hear another voice through some microphone, and the logarithms of the
    factors by which they raise the pitch and the formants."""
    tract, pitch = rng.uniform(-0.17, 0.17), rng.normal(0, 0.05)
    stretch = np.exp([tract + pitch, *(tract + rng.normal(0, [0.04, 0.025, 0.025])), 0])
    knots = np.array([250, 700, 1800, 4000, 7600])
    filters = mel_filters(lambda hz: np.interp(hz, [0, *knots], [0, *(knots * stretch)]))
    microphone = torch.tensor(surroundings.microphone(rng, fft.rfftfreq(WINDOW, 1 / RATE))[:, None]).float()
    return filters * microphone, -tract - pitch, -tract


def pitch_targets(pitch_hz: np.ndarray) -> np.ndarray:
    """The pitch's slope, its height above the last few voiced steps, and its height as such; 0 where unvoiced."""
    voiced, height = pitch_hz > 0, np.log2(np.maximum(pitch_hz, 1) / 170)
    change = np.diff(height, prepend=0)
    steady = voiced & (np.abs(change) < 0.2)  # a larger jump is the tracker's octave error
    slope = np.convolve(change * steady, [0.15, 0.35, 0.35, 0.15], "full")[2:-1]
    recent = 0.9 ** np.arange(25)
    mean = np.convolve(height * voiced, recent)[:STEPS] / (np.convolve(voiced, recent)[:STEPS] + 1e-9)
    return np.tanh(np.stack([slope * 25, (height - mean) * 4, height * 0.7], 1)) * voiced[:, None]


class Scenes:
    kinds = BACKGROUNDS

    def __init__(self, work: Path, sources: dict[str, Source], targets: str, seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.corpus = Corpus(work, sources)
        self.targets = torch.from_numpy(np.concatenate([np.load(work / f"{name}.{targets}.npy") for name in sources]))
        self.backgrounds = background_banks(rng, work, self.corpus)
        self.mouth_sounds = [surroundings.mouth_sound(rng).astype("float32") for _ in range(1500)]
        self.rooms = [torch.fft.rfft(torch.from_numpy(surroundings.room(rng)), FFT_LENGTH) for _ in range(2500)]
        self.filters = [voice_filters(rng) for _ in range(4000)]
        self.used_once: list[Scene] = []

    def piece(self, clip: int, pace: np.ndarray) -> np.ndarray:
        """The places in one clip, or in a word's length of it, that are said at each step."""
        rng, (first, last) = self.rng, self.corpus.bounds[clip : clip + 2]
        spoken = np.flatnonzero(self.corpus.speech[first:last])
        if len(spoken) and rng.random() < 0.5:  # trimmed hard, or run together with its neighbours
            first, last = first + spoken[0], first + spoken[-1] + 1
        length = rng.integers(20, 70) if rng.random() < 0.5 else STEPS
        if last - first > max(length, 70):
            first = rng.choice([first, last - length, rng.integers(first, last - length)], p=[0.25, 0.25, 0.5])
            last = first + length
        places = first + np.cumsum(pace) - pace[0]
        places = places[places < last]
        if rng.random() < 0.06:  # a halt inside the word
            return np.insert(places, len(places) // 2, np.full(rng.integers(8, 45), -1))
        return places

    def script(self) -> Script:
        altered = self.rng.random() < 0.6
        rng, places, pieces, speakers = self.rng, np.full(STEPS, -1.0), np.zeros(STEPS, int), np.zeros(STEPS, int)
        usual_pause = rng.choice([2, 8, 22])
        usual_pace = rng.lognormal(0, 0.2) if rng.random() < 0.7 else 2 ** rng.uniform(-1, 1)
        at = 0 if rng.random() < 0.3 else int(rng.integers(45))
        while at < STEPS - 18:
            clip, pace = self.corpus.draw(rng), usual_pace * np.exp(0.2 * manner.wandering(rng, STEPS, 16))
            piece = self.piece(clip, pace.clip(0.35, 2.5) if altered else np.ones(STEPS))[: STEPS - at]
            places[at : at + len(piece)], speakers[at:] = piece, self.corpus.speakers[clip]
            pieces[at:] += 1
            at += len(piece) + int(rng.exponential(usual_pause))
        return Script(places, pieces, speakers, altered)

    def add_mouth_sounds(self, x: np.ndarray, level: float) -> np.ndarray:
        """Gives the steps in which they are heard."""
        at = self.rng.integers(LENGTH // 2)
        while len(sound := self.mouth_sounds[self.rng.integers(len(self.mouth_sounds))]) + at < LENGTH:
            x[at : at + len(sound)] = sound * (level * self.rng.uniform(2, 6) / np.abs(sound).max())
            at += len(sound) + self.rng.integers(RATE // 4, RATE)
        power = (x.reshape(STEPS, STEP) ** 2).mean(1)
        return power > power.max() / 300

    def background(self, kind: str, level: float) -> np.ndarray:
        _, nearest_db, furthest_db = self.kinds[kind]
        rng, bank = self.rng, self.backgrounds[kind]
        gain = np.float32(level * 10 ** (-rng.uniform(nearest_db, furthest_db) / 20))
        x = np.roll(bank[rng.integers(len(bank))], rng.choice([0, int(rng.integers(BACKGROUND_SAMPLES))])) * gain
        if kind != "hiss" and rng.random() < 0.5:
            bank = self.backgrounds["noise"]
            x += bank[rng.integers(len(bank))] * (gain * np.float32(10 ** (-rng.uniform(3, 30) / 20)))
        return x

    def recorded(self, x: np.ndarray, pauses: np.ndarray, gain: np.float32) -> np.ndarray:
        """What an overdriven input, 16 bits or a noise gate leave of the sound."""
        rng = self.rng
        if rng.random() < 0.12 and x.any():
            limit = np.float32(np.abs(x).max() * 10 ** rng.uniform(-1.2, -0.2))
            x = x.clip(-limit, limit)
        x = np.round(x * (gain * 32768)) / 32768 if rng.random() < 0.5 else x * gain
        if rng.random() < 0.1:
            x.reshape(STEPS, STEP)[pauses] = 0
        return x

    def scene(self, given: Script | None = None) -> Scene:
        rng, corpus, script = self.rng, self.corpus, given or self.script()
        kind = rng.choice(list(self.kinds), p=[share for share, _, _ in self.kinds.values()])
        is_wordless = not given and rng.random() < (0.5 if kind == "tones" else 0.06)
        places = np.full(STEPS, -1.0) if is_wordless else script.places
        said = places >= 0
        steps = np.where(said, np.minimum(places + 0.25, len(corpus.speech) - 1), 0).astype(int)
        speech, pitch_hz = corpus.speech[steps] & said, corpus.pitch_hz[steps] * said
        how = manner.in_another_mood(rng, pitch_hz > 0) if script.altered else manner.as_recorded(rng, STEPS)
        x = clean = how.say(corpus.samples, pitch_hz, places, int(rng.integers(2**31)))
        level = float(np.sqrt(np.dot(x, x) / STEP / speech.sum())) if speech.any() else 0.1
        foreground = self.add_mouth_sounds(x, level) if is_wordless and kind in ("hiss", "noise") else speech
        if rng.random() < 0.42:
            room = self.rooms[rng.integers(len(self.rooms))]
            x = torch.fft.irfft(torch.fft.rfft(torch.from_numpy(x), FFT_LENGTH) * room)[:LENGTH].numpy()
            level *= float(x.std() / (clean.std() + 1e-9)) or 1
        behind, gain = self.background(kind, level), np.float32(10 ** rng.uniform(-2.3, 0.1))
        x = self.recorded(x + behind[EARLIER_SAMPLES:], ~(said | foreground) & (kind != "tones"), gain)

        filters, pitch_shift, tract_shift = self.filters[number := rng.integers(len(self.filters))]
        heard = power_spectra(torch.from_numpy(x)) @ filters
        clean_bands = power_spectra(torch.from_numpy(clean * gain), STEP) @ filters
        past = rng.random()
        if past < 0.3:  # the stream or the file begins here
            earlier = heard[:0]
        elif past < 0.42:  # the speaker has been at it for a while
            earlier = heard.flip(0)
        else:
            spectra = power_spectra(torch.from_numpy(behind[:EARLIER_SAMPLES] * gain), EARLIER_HOP)
            earlier = (spectra @ filters).repeat_interleave(EARLIER_HOP // HOP, 0)

        pitch_hz = pitch_hz * how.pitch * np.exp(pitch_shift) * (how.breath < 1)
        # Until a louder voice has been heard, the one behind could be the one that counts.
        is_known = np.maximum.accumulate(speech) | (kind not in ("talk", "song"))
        disguise = np.stack([np.log(how.pitch) + pitch_shift, np.full(STEPS, tract_shift)], 1)
        return Scene(
            inputs=encoder_input(torch.cat([earlier, heard]), len(earlier)),
            heard=heard.view(STEPS, 2, -1, 2).mean((1, 3)),
            clean=clean_bands.view(STEPS, -1, 2).mean(2),
            sound=self.targets[torch.from_numpy(steps)].float(),
            pitch=torch.from_numpy(pitch_targets(pitch_hz)).float(),
            speech=torch.from_numpy(speech).float(),
            speech_is_known=torch.from_numpy(is_known).float(),
            foreground=torch.from_numpy(foreground).float(),
            piece=torch.from_numpy(script.pieces),
            speaker=torch.from_numpy(script.speakers * (how.breath < 1)),
            disguise=torch.from_numpy(disguise).float(),
            dry=torch.from_numpy(clean / level).view(STEPS, STEP),
            filters=torch.tensor(number),
            behind=torch.tensor([kind == "talk", kind in ("song", "music")]).float().expand(STEPS, 2),
        )

    def batch(self, size: int) -> Scene:
        """Making a scene takes half as long as learning from it, so each is used again a while later."""
        repeats = size // 2 if len(self.used_once) >= SCENES_KEPT else 0
        scenes = [self.scene() for _ in range(size - repeats)]
        self.used_once += scenes
        scenes += [self.used_once.pop(self.rng.integers(SCENES_KEPT // 2)) for _ in range(repeats)]
        return Scene.stacked(scenes)
