#!/usr/bin/env bash
# Remakes ../encoder.safetensors from public data: make.sh WORK_FOLDER
# Needs git, apt-get, 15 GB of disk, 10 GB of memory and about two hours of one core with bfloat16.
set -euo pipefail
work=$(realpath "${1:?usage: make.sh WORK_FOLDER}")
cd "$(dirname "$0")"
python3 -m venv "$work/python"
"$work/python/bin/pip" install -r requirements.txt
for step in sources clips teacher targets train; do
    "$work/python/bin/python" "$step.py" "$work"
done
"$work/python/bin/python" export.py "$work/encoder.pt"
