"""The phones that a recording should hold, by its transcript and a text-to-speech program's rules."""

import re
from functools import cache
from pathlib import Path

from phonemizer.backend import EspeakBackend
from phonemizer.separator import Separator
from pypinyin import Style, lazy_pinyin
from pypinyin.contrib.tone_convert import to_finals_tone3, to_initials
from sources import common_voice_row

# Common Voice's names for the languages whose spelling eSpeak NG reads well, where they are not its own.
ESPEAK_NAMES = {"en": "en-us", "fr": "fr-fr", "ga-IE": "ga", "pa-IN": "pa", "sv-SE": "sv"}
ESPEAK_LANGUAGES = "as ca cs cv cy de el eo es et eu fi hi hu ia id it ka ky lt lv mt nl or pl pt ro ru sl ta tr tt vi"
VOICES = ESPEAK_NAMES | {language: language for language in ESPEAK_LANGUAGES.split()}


@cache
def espeak(voice: str) -> EspeakBackend:
    return EspeakBackend(voice, language_switch="remove-flags")


def from_pinyin(syllables: list[str]) -> list[str]:
    """Initials, and finals with their tones."""
    parts = [(to_initials(s), to_finals_tone3(s, neutral_tone_with_five=True)) for s in syllables]
    return [f"cmn:{part}" for pair in parts for part in pair if part]


def from_text(text: str, language: str) -> list[str]:
    if language in ("zh-CN", "zh-TW"):
        return from_pinyin(lazy_pinyin(text, Style.TONE3, "ignore", neutral_tone_with_five=True, tone_sandhi=True))
    if language not in VOICES:
        return []
    return espeak(VOICES[language]).phonemize([text], Separator(phone=" ", word="|"))[0].replace("|", " ").split()


@cache
def lines_by_name(table: Path, pattern: str) -> dict[str, str]:
    return {line["name"]: line["text"] for line in re.finditer(pattern, table.read_text(encoding="utf-8"))}


def phones_of(path: Path) -> list[str]:
    """Empty where they are not known."""
    if path.stem.startswith("common_voice"):
        row = common_voice_row(path)
        return from_text(row["sentence"], row["locale"]) if row else []
    if "LibriSpeech" in path.parts:
        lines = lines_by_name(next(path.parent.glob("*.trans.txt")), r"(?P<name>\S+) (?P<text>.*)")
        return from_text(lines[path.stem].lower(), "en")
    if "an4_clstk" in path.parts:
        table = path.parents[3] / "etc/an4_train.transcription"
        words = lines_by_name(table, r"<s> (?P<text>.*) </s> \((?P<name>.*)\)").get(path.stem, "").lower().split()
        return [phone for word in words for phone in from_text(word, "en")]
    if "speechocean762" in path.parts:
        parts = [lines_by_name(table, r"(?P<name>\S+)\t(?P<text>.*)") for table in path.parents[2].glob("t*/text")]
        return from_text("".join(lines.get(path.stem, "") for lines in parts).lower(), "en")
    if "wake-word-benchmark" in path.parts:
        return from_text(path.parent.name, "en")
    name = path.stem.removeprefix("cmn-")
    if "_" in name:
        return []
    return from_pinyin([name]) if "syllabs" in path.parts else from_text(name, "zh-CN")
