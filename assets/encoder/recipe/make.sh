#!/usr/bin/env bash
# Remakes ../encoder.safetensors from public data: make.sh WORK_FOLDER
# Needs git, apt-get, g++, espeak-ng, 25 GB of disk, 12 GB of memory and about three hours of one core with bfloat16.
# Each step keeps its results in the folder, so a run that was stopped goes on where it was.
set -euo pipefail
mkdir -p "${1:?usage: make.sh WORK_FOLDER}"
work=$(realpath "$1")
cd "$(dirname "$0")"
python3 -m venv "$work/python"
"$work/python/bin/pip" install --quiet -r requirements.txt
# Without these, glibc gives each step's buffers back to the kernel, and the next step waits for them.
export MALLOC_TOP_PAD_=1000000000 MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000
run() { "$work/python/bin/python" "$1.py" "$work" "${@:2}"; }
run sources
run clips
run teacher
run targets
run train distilled
run alignment
run train refined
run export
