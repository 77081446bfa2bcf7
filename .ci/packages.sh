# Sourced by the scripts that build and test.

BUILD_PACKAGES=(build-essential cmake pkg-config libasound2-dev)
WINDOW_LIBRARIES=(libgl1 libegl1 libgl1-mesa-dri libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
    libfontconfig1)
FONT_PACKAGES=(fonts-noto-core fonts-wqy-microhei)
WINDOW_PACKAGES=("${WINDOW_LIBRARIES[@]}" "${FONT_PACKAGES[@]}")
TEST_PACKAGES=(pulseaudio pulseaudio-utils pipewire pipewire-pulse wireplumber dbus-daemon libasound2-plugins xvfb
    xauth xdotool x11-utils ffmpeg)

# Installs whichever of the Debian packages are missing, and says so. Does nothing without apt.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}
