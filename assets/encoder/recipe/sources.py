"""The public recordings that the encoder learns from. MODEL_CARD.md credits them."""

import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

REPOSITORIES = {
    "zhangrui0712/Voice-Age": "c13f844098b754edb9c60b8deb1aa586bc461d8a",
    "resemble-ai/Resemblyzer": "15d828edebe06bc72b9cabc8ef8ca5ab2cb457ce",
    "jimbozhang/speechocean762": "613968e3b0b789fc33936fb5eba1973176ba7d11",
    "cmusphinx/an4": "b567d132f43304e70a2b2eca6077f22255311812",
    "Picovoice/wake-word-benchmark": "84919190fb1891bf0936dcb577d9268e467f876f",
    "rhasspy/dataset-voice-kerstin": "f73127135cf80d6ef52aef6af58c49774f4fd625",
    "rhasspy/dataset-voice-kathleen": "c51cb971036a127359b43c621f26ca5081eab13e",
    "gcompris/GCompris-voices": "c0e8a743b7b4633af06b8dc15bc2b397e456dd6f",
    "hugolpz/audio-cmn": "ff9ed3d0c631195bd2c06f39450f3264c7124040",
    "AI-Lab-Makerere/Data4Good": "2f2d2aeed8792f40a0a37c619687c54c9298f15b",
    "karolpiczak/ESC-10": "553c8f1743b9dba6b282e1323c3ca8fa76923448",
}
DEBIAN_PACKAGES = ["klettres-data", "ktuberling-data"]


@dataclass(frozen=True)
class Source:
    pattern: str
    most_files: int | None = None  # keeps a few voices from outweighing the rest
    weight: float = 1.0  # how often an hour of it is drawn in training
    share_alike: bool = False

    def files(self, downloads: Path) -> list[Path]:
        found = sorted(downloads.glob(self.pattern))
        random.Random(0).shuffle(found)
        return found[: self.most_files]


SPEECH = {
    "librispeech-many": Source("Resemblyzer/audio_data/librispeech_train-clean-100/*.flac", weight=2),
    "an4": Source("an4/wav/an4_clstk/*/*.wav", weight=2),
    "wake-words": Source("wake-word-benchmark/audio/*/*"),
    "klettres": Source("klettres-data/**/*.ogg", weight=1.5, share_alike=True),
    "ktuberling": Source("ktuberling-data/usr/share/ktuberling/sounds/??/*.*", weight=1.5, share_alike=True),
    "mandarin-syllables": Source("audio-cmn/64k/syllabs/*.mp3", share_alike=True),
    "mandarin-words": Source("audio-cmn/64k/hsk/*.mp3", 4500, share_alike=True),
    "gcompris": Source("GCompris-voices/*/*/*.ogg", weight=1.3, share_alike=True),
    "speechocean": Source("speechocean762/WAVE/*/*.WAV"),
    "librispeech": Source("Voice-Age/LibriSpeech/train-clean-5/*/*/*.flac", 1000, weight=0.8),
    "luganda": Source("Data4Good/*/audio/*.mp3", 1300),
    "kerstin": Source("dataset-voice-kerstin/verified/*.flac", 350),
    "kathleen": Source("dataset-voice-kathleen/data/*.wav", 200),
}
# Folds 4 and 5 belong to the benchmark.
NOISE = Source("ESC-10/*/[123]-*.ogg")


def download(downloads: Path) -> None:
    downloads.mkdir(parents=True, exist_ok=True)
    for repository, commit in REPOSITORIES.items():
        folder = downloads / repository.split("/")[1]
        if not folder.exists():
            subprocess.run(["git", "clone", "-n", f"https://github.com/{repository}", folder], check=True)
            subprocess.run(["git", "-C", folder, "checkout", commit], check=True)
    for package in DEBIAN_PACKAGES:
        if not (downloads / package).exists():
            subprocess.run(["apt-get", "download", package], cwd=downloads, check=True)
            subprocess.run(["dpkg", "-x", next(downloads.glob(f"{package}_*.deb")), downloads / package], check=True)


if __name__ == "__main__":
    download(Path(sys.argv[1]) / "downloads")
