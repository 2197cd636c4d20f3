# shellcheck shell=bash
# What ./run and the scripts beside this file share: installing what is missing, and building a preset.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${THWACK_JOBS:-$(getconf _NPROCESSORS_ONLN)}

say() { printf 'thwack: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }
has_avx2() { grep -qsw avx2 /proc/cpuinfo && grep -qsw fma /proc/cpuinfo; }

# one_at_a_time LOCK COMMAND...: steps that run side by side take turns to install.
one_at_a_time() {
    mkdir -p "$root/build/locks"
    (
        if have flock; then flock 3; fi
        "${@:2}" 3>&-
    ) 3>"$root/build/locks/$1"
}

# Installs those of the Debian packages that are missing. Fails where there is no apt, or no right to use it.
apt_install() {
    have apt-get || return 1
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        have sudo || return 1
        as_root=(sudo "${as_root[@]}")
    fi
    say "installing with apt: ${missing[*]}"
    one_at_a_time apt "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    one_at_a_time apt "${as_root[@]}" apt-get install -qqy --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Packages that only apt can bring. Elsewhere the user may have them already, so the build gets its chance.
need_packages() { apt_install "$@" || say "cannot use apt here; this needs your system's equivalent of: $*"; }

# Libraries that CMake fetches if apt cannot.
need_libraries() { apt_install "$@" || say "cannot use apt here; CMake will fetch any of these that is missing: $*"; }

# need_tool COMMAND [PACKAGE]
need_tool() {
    have "$1" && return
    if ! apt_install "${2:-$1}" && have brew; then
        say "installing with Homebrew: ${2:-$1}"
        brew install "${2:-$1}" >&2
    fi
    have "$1" || die "$1 is missing, and cannot be installed from here. Install it and run this again."
}

need_build_tools() {
    [[ -n ${CXX:-} ]] || need_tool c++ g++
    need_tool cmake
    if have ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; else need_tool make; fi
    need_libraries libglm-dev nlohmann-json3-dev
}

need_clang() { need_packages clang-19 libclang-rt-19-dev; }
need_peers() { need_packages libbenchmark-dev libembree-dev libbullet-dev libfcl-dev; }

# configure PRESET [CMAKE ARGS]. Warnings are errors when THWACK_WERROR is ON.
configure() {
    need_build_tools
    (cd "$root" && cmake --preset "$@" ${THWACK_WERROR:+"-DTHWACK_WERROR=$THWACK_WERROR"}) >&2
}

# build PRESET [TARGET]
build() {
    configure "$1"
    (cd "$root" && cmake --build --preset "$1" --parallel "$jobs" ${2:+--target "$2"}) >&2
}

# run_ctest PRESET [CTEST ARGS]
run_ctest() { (cd "$root" && ctest --parallel "$jobs" --preset "$@"); }

# build_and_test PRESET [CTEST ARGS]
build_and_test() {
    build "$1"
    run_ctest "$@"
}

# conda_install PREFIX PACKAGES...
conda_install() {
    [[ ! -e $1/.complete ]] || return 0
    have micromamba || die "$2 comes from conda-forge: install micromamba and run this again"
    say "installing with micromamba: $2"
    rm -rf "$1"
    micromamba create -qy -p "$1" --override-channels -c conda-forge "${@:2}" </dev/null >&2 && touch "$1/.complete"
}

# conda_prefix NAME=VERSION [MORE]: installs conda-forge packages in a prefix of their own, and prints the prefix.
conda_prefix() {
    local prefix=$root/build/conda/${1/=/-}
    [[ -e $prefix/.complete ]] || one_at_a_time conda conda_install "$prefix" "$@" || return
    echo "$prefix"
}

catch2_prefix() { conda_prefix catch2=3; }
clang_prefix() { conda_prefix "clang-$1"; }
clang_tidy_prefix() { conda_prefix clang-tools=22.1 clang-22; } # The second has the compiler's own headers.
conan_prefix() { conda_prefix conan=2; }
emscripten_prefix() { conda_prefix emscripten=4.0; }
entt_prefix() { conda_prefix entt=3.16; }
gcc_prefix() { conda_prefix gxx_linux-64=16; }
glm_prefix() { conda_prefix glm=1.0; }
json_prefix() { conda_prefix nlohmann_json=3; }
vcpkg_prefix() { conda_prefix vcpkg=2023.04; }
zig_prefix() { conda_prefix zig=0.15; }

thwack_version() { sed -n 's/^set(PROJECT_VERSION \(.*\))$/\1/p' "$root/CMakeLists.txt"; }

# shellcheck disable=SC2034 # for the scripts that source this one
warnings=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast -Wdouble-promotion -Werror)
