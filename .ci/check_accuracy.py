"""Reads a benchmark's figures on standard input, and fails if any has got worse: check_accuracy.py BENCHMARK"""

import json
import sys

# The figures of the current release, with room for a few trials that rounding on another processor may flip.
CEILINGS: dict[str, dict[str, float]] = {
    "score": {
        "one-take": 1.8,
        "three-takes": 0.7,
        "other-voices": 3.7,
        "noisy-room": 9.3,
        "unknown-words": 4.0,
        "default-missed": 5.6,
        "default-accepted": 1.8,
        "live": 11.5,
        "delay-ms": 280,
    },
    "everyday": {
        "quiet": 10,
        "noise": 27,
        "across-room": 32,
        "over-talk": 46,
        "over-music": 20,
        "brisk": 24,
        "taught-in-noise": 22,
        "other-mood": 69,
        "phrases": 9,
        "near-misses": 3,
        "inside-talk": 9,
        "wrong-words": 0.5,
        "delay-ms": 290,
    },
    "false-triggers": {"false-triggers": 0.25},
}

figures, ceilings = json.load(sys.stdin), CEILINGS[sys.argv[1]]
for name, ceiling in ceilings.items():
    print(f"{name:18}{figures[name]['mean']:7.1f}  (at most {ceiling})")
worse = [name for name, ceiling in ceilings.items() if figures[name]["mean"] > ceiling]
sys.exit(f"accuracy has fallen: {', '.join(worse)}" if worse else 0)
