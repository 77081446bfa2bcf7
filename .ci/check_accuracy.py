"""Reads the benchmark's quick figures on standard input, and fails if any has got worse."""

import json
import sys

# The figures of the current release, with room for a few trials that rounding on another processor may flip.
CEILINGS = {
    "one-take": 1.8,
    "three-takes": 0.7,
    "other-voices": 3.7,
    "noisy-room": 9.3,
    "unknown-words": 4.0,
    "default-missed": 5.6,
    "default-accepted": 1.8,
    "live": 11.5,
    "delay-ms": 280,
}

figures = json.load(sys.stdin)
for name, ceiling in CEILINGS.items():
    print(f"{name:18}{figures[name]['mean']:7.1f}  (at most {ceiling})")
worse = [name for name, ceiling in CEILINGS.items() if figures[name]["mean"] > ceiling]
sys.exit(f"accuracy has fallen: {', '.join(worse)}" if worse else 0)
