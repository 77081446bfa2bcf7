"""The development recordings: people who each say some words several times. The encoder never hears them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from sources import clone

REPOSITORIES = {
    "Natavan-A/AudioMNIST_AZ": "dbb3577e7c2f311f06655f689f5898360361b8a0",
    "BachchuPaul/Bengali-Isolated-Spoken-Digit": "5c5a23d89e3648e9556486475cd840ab560a6957",
    "Nikunj1729/free-spoken-gujarati-digit-dataset": "1a80973c0d62db482d77af5ccb07784832a75c04",
    "jigneshjain25/Isolated-Word-Hindi-Speech-Recognition": "19c12ed1d62b00d84e0a7684b3fad29b057503e0",
    "fncvsig/glosowa-lacznosc": "b4145c61c5ee8f78dd809221c4487d83bd86ef7e",
    "huyenbui117/Isolated-word-recognition": "08af8e10b3f30b1eafc81550c942501590ca6570",
    "hungcaovu/Speech-Detection-with-an-Isolated-Word-Recognizer-using-HMM-and-GMM": (
        "4afca95a20c8cd74127855f56974ad8331b68b1f"
    ),
}
# For each language: its files, where a file's path names the speaker and the word, and how many speakers to keep.
CORPORA = {
    "azerbaijani": ("AudioMNIST_AZ/data/*/*.wav", r"data/(?P<speaker>\d+)/(?P<word>\d)_", 24),
    "bengali": (
        "Bengali-*/*/*.wav",
        r"Digit/(?P<word>\w+)/.*(?P<speaker>amrita|anirban|asish|debabrata|susmita|sonia|souvik|abhijit|bachchu|milan)",
        10,
    ),
    "gujarati": ("free-spoken-gujarati-*/*/*/*.wav", r"/(?P<speaker>r\ds\d)t\d+d(?P<word>\d)", 20),
    "hindi": ("Isolated-Word-Hindi-*/HMM/dictionary*/*/*.wav", r"HMM/(?P<word>dictionary\d?/\w+)/", 1),
    "hindi digits": ("Isolated-Word-Hindi-*/DTW/dictionary?/*/*.wav", r"(?P<speaker>dictionary\d)/(?P<word>\d+)/", 3),
    "polish": ("glosowa-lacznosc/data/*/*.wav", r"data/(?P<word>\w+)/", 1),
    "vietnamese": ("Isolated-word-recognition/data/*/*/*.wav", r"data/\w+/(?P<word>(?!sil)\w+)/", 1),
    "vietnamese names": (
        "Speech-Detection-*/Binary/*/Release/Data/Train/Audio/*/*.wav",
        r"Audio/(?P<word>(?!anh)\w+)/",
        1,
    ),
}
TEACHING_TAKES, TEST_TAKES, FEWEST_WORDS = 3, 2, 8


@dataclass
class Speaker:
    corpus: str
    words: dict[str, list[Path]]  # the first takes teach a word, and the rest test it


def natural_order(path: Path) -> list[str]:
    return [part.zfill(9) for part in re.split(r"(\d+)", str(path))]


def speakers(downloads: Path) -> list[Speaker]:
    clone(REPOSITORIES, downloads)
    found = []
    for corpus, (pattern, parts, most) in CORPORA.items():
        takes: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
        for path in sorted(downloads.glob(pattern), key=natural_order):
            if named := re.search(parts, str(path), re.IGNORECASE):
                takes[named.groupdict().get("speaker", "").lower()][named["word"]].append(path)
        # One test take was said straight after those that teach, and one as long after as can be.
        usable = [
            {w: p[: TEACHING_TAKES + 1] + p[-1:] for w, p in words.items() if len(p) >= TEACHING_TAKES + TEST_TAKES}
            for words in takes.values()
        ]
        found += [Speaker(corpus, words) for words in usable if len(words) >= FEWEST_WORDS][:most]
    return found
