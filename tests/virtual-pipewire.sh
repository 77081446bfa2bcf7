#!/usr/bin/env bash
# Like virtual-mic.sh, with PipeWire as the sound server and no cookie file:
#
#   virtual-pipewire.sh QUANTUM COMMAND [ARG...]
#
# Debian packages: pipewire pipewire-pulse wireplumber dbus-daemon pulseaudio-utils
set -euo pipefail
[ -n "${VMIC_HAS_BUS:-}" ] || VMIC_HAS_BUS=1 exec dbus-run-session -- "$0" "$@"
quantum=$1
shift

dir=$(mktemp -d /tmp/vpipewire.XXXXXX) # not $TMPDIR: a socket path holds 107 bytes at most
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$dir"' EXIT
export XDG_RUNTIME_DIR=$dir XDG_CONFIG_HOME=$dir XDG_STATE_HOME=$dir PULSE_SERVER=unix:$dir/pulse/native
unset PULSE_COOKIE DISPLAY
await() { for _ in $(seq 200); do "$@" >/dev/null 2>&1 && return; sleep 0.1; done; cat "$dir/log" >&2; exit 125; }

pipewire >>"$dir/log" 2>&1 &
await test -S "$dir/pipewire-0"
wireplumber >>"$dir/log" 2>&1 &
pipewire-pulse >>"$dir/log" 2>&1 &
await pactl info
await pw-metadata -n settings 0 clock.force-quantum "$quantum"
await pactl load-module module-null-sink sink_name=mic_in rate=48000 channels=1 channel_map=mono
await pactl load-module module-remap-source master=mic_in.monitor source_name=mic channels=1 channel_map=mono
await pactl set-default-sink mic_in
await pactl set-default-source mic
is_default() { [ "$(pactl get-default-source)" = mic ]; }
await is_default

"$@"
