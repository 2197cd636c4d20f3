#!/usr/bin/env bash
# ./run matrix [--list | legs]: builds and runs thwack on other hosts, and through every way in. Needs Debian 12 on
# x86-64. Each leg runs in a temporary folder, and leaves its log in build/matrix/.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

legs=() slow_legs=() runner=()
# shellcheck source=scripts/matrix/hosts.sh
source "$root/scripts/matrix/hosts.sh"
# shellcheck source=scripts/matrix/ways_in.sh
source "$root/scripts/matrix/ways_in.sh"

# Prints the Debian packages of a leg, and installs its conda-forge ones.
prepare() {
    case $1 in
    gcc-avx2 | fast-math | mixed-flags) has_avx2 || echo qemu-user ;;
    gcc-newest) { gcc_prefix && glm_prefix; } >/dev/null ;;
    suite-newest) { gcc_prefix && glm_prefix && catch2_prefix && entt_prefix && json_prefix; } >/dev/null ;;
    clang-14) echo clang-14 ;;
    clang-libc++ | ms-compatibility) echo libc++-19-dev libc++abi-19-dev && glm_prefix >/dev/null ;;
    glm-settings) glm_prefix >/dev/null ;;
    mingw) echo g++-mingw-w64-x86-64-posix wine wine64 ;;
    macros) echo g++-mingw-w64-x86-64-posix libx11-dev ;;
    aarch64) echo g++-aarch64-linux-gnu qemu-user ;;
    armv7) echo g++-arm-linux-gnueabihf qemu-user ;;
    x86) echo g++-i686-linux-gnu qemu-user ;;
    qt) echo qtbase5-dev pkgconf ;;
    eigen) echo libeigen3-dev ;;
    bullet) echo libbullet-dev ;;
    wasm) echo lld-19 wasi-libc lib{c++,c++abi,clang-rt}-19-dev-wasm32 && { have node || echo nodejs; } ;;
    emscripten) emscripten_prefix >/dev/null ;;
    macos) zig_prefix >/dev/null ;;
    clang-cl) { clang_prefix 20 && clang_prefix 21; } >/dev/null ;;
    fetch) echo git ;;
    install) echo pkgconf ;;
    entt) entt_prefix >/dev/null ;;
    conan) conan_prefix >/dev/null ;;
    vcpkg) echo zip && vcpkg_prefix >/dev/null ;;
    esac
}

# A leg runs in a subshell whose status is read afterwards: inside an `if`, bash would ignore its failing commands.
run_leg() {
    local log=$root/build/matrix/$1.log folder status
    folder=$(mktemp -d)
    set +e
    (
        set -ex
        cd "$folder"
        time "leg_$1"
    ) >"$log" 2>&1
    status=$?
    rm -rf "$folder"
    ((status == 0)) || grep -v '^+' "$log" | tail -n 40 >&2
    printf '%-18s %s in %d s\n' "$1" "$( ((status == 0)) && echo passed || echo FAILED)" "$SECONDS"
    ((status == 0))
}

case ${1:-} in
--list) printf '%s\n' "${legs[@]}" "${slow_legs[@]/%/ (only when named)}" ;;
--leg) run_leg "$2" ;;
*)
    (($#)) || set -- "${legs[@]}"
    packages=(g++-12 clang-19 python3)
    for leg; do
        declare -F "leg_$leg" >/dev/null || die "no leg is called '$leg': see ./run matrix --list"
        wanted=$(prepare "$leg")
        read -ra wanted <<<"${wanted//$'\n'/ }"
        packages+=("${wanted[@]}")
    done
    need_build_tools
    need_packages "${packages[@]}"
    mkdir -p "$root/build/matrix"
    printf '%s\n' "$@" | xargs -n 1 -P "$jobs" bash "${BASH_SOURCE[0]}" --leg || die "see the logs in build/matrix/"
    echo "matrix: $# passed, 0 failed"
    ;;
esac
