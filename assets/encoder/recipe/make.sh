#!/usr/bin/env bash
# Remakes ../encoder.safetensors from public data: make.sh WORK_FOLDER
# Needs git, apt-get, g++, 25 GB of disk, 10 GB of memory and about two hours of one core with bfloat16.
# Each step keeps its results in the folder, so a run that was stopped goes on where it was.
set -euo pipefail
mkdir -p "${1:?usage: make.sh WORK_FOLDER}"
work=$(realpath "$1")
cd "$(dirname "$0")"
python3 -m venv "$work/python"
"$work/python/bin/pip" install --quiet -r requirements.txt
# Without these, glibc gives each step's buffers back to the kernel, and the next step waits for them.
export MALLOC_TOP_PAD_=1000000000 MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000
for step in sources clips teacher targets train export; do
    "$work/python/bin/python" "$step.py" "$work"
done
