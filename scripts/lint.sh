#!/usr/bin/env bash
# ./run lint [checks]: everything that can be checked without running thwack.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root"

in_parallel() { xargs -r -d '\n' -n 1 -P "$jobs" "$@"; }

check_format() {
    need_tool clang-format-19
    find include tests examples -name '*.[ch]pp' -exec clang-format-19 --dry-run --Werror {} +
}

check_docs() {
    need_tool python3
    python3 scripts/check_docs.py
}

check_scripts() {
    need_tool shellcheck
    find run .ci/run scripts tests \( -name run -o -name '*.sh' \) -exec shellcheck --external-sources {} +
    need_tool python3
    python3 scripts/mutate.py --list >/dev/null # Fails if it names code that has moved.
    local actionlint
    actionlint=$(conda_prefix actionlint=1.7)
    find .github/workflows -name '*.yml' -exec "$actionlint/bin/actionlint" {} +
}

# Each header compiles alone, and has no code that MSVC calls unreachable.
check_headers() {
    need_build_tools
    need_clang
    need_tool python3
    need_packages g++-aarch64-linux-gnu
    local flags=(-std=c++20 "${warnings[@]}" -fno-exceptions -fno-rtti -Iinclude)
    rm -rf build/headers
    mkdir -p build/headers
    python3 scripts/header_units.py build/headers
    printf '%s\n' build/headers/*.hpp | in_parallel g++ "${flags[@]}"

    flags+=(-fsyntax-only)
    find build/headers -name '*.cpp' ! -name '*_neon.*' | in_parallel g++ "${flags[@]}"
    g++ "${flags[@]}" -mavx2 build/headers/*_x86.cpp
    aarch64-linux-gnu-g++ "${flags[@]}" build/headers/*_neon.cpp
    # What a header lacks does not depend on the compiler, so Clang reads them all at once, for its own warnings.
    find build/headers -name '*.cpp' ! -name '*_simd_*' -exec grep -h '"thwack/' {} + | clang++-19 "${flags[@]}" -xc++ -
    python3 scripts/check_unreachable.py
    rm build/headers/*.gch
}

# What CMake builds is read as CMake compiles it, each folder of tests as one unit. The rest needs no special flags.
check_tidy() {
    need_clang
    need_peers
    need_packages catch2 libsdl2-dev libx11-dev python3
    local entt llvm
    # From version 22, clang-tidy skips the system headers, which halves its time.
    llvm=$(clang_tidy_prefix)
    entt=$(entt_prefix)
    configure lint -DEnTT_DIR="$(dirname "$(find "$entt" -name EnTTConfig.cmake)")"
    # A third of the time would go on the libraries' unused templates. thwack's own are read where the tests use them.
    # Google Benchmark uses __COUNTER__, which Clang 22 counts as an extension.
    local tidy=("$llvm/bin/clang-tidy" --quiet --extra-arg=-fdelayed-template-parsing
        --extra-arg=-Wno-delayed-template-parsing-in-cxx20 --extra-arg=-Wno-c2y-extensions)
    python3 scripts/list_units.py build/lint >build/lint/units
    # thwack's headers are read with each folder of tests, and with one AVX2 benchmark. The other programs skip them.
    local with_library='/unity_|/sight_bench' skip_library=--extra-arg=--system-header-prefix=thwack/
    grep -E "$with_library" build/lint/units | in_parallel "${tidy[@]}" -p build/lint
    grep -vE "$with_library" build/lint/units | in_parallel "${tidy[@]}" "$skip_library" -p build/lint
    find tests -name '*.cpp' | grep -E '^tests/(compile_errors|consumers|platform)/' | grep -vE '/(same_bits|hosts/)' |
        xargs -r -P "$jobs" -I {} "${tidy[@]}" "$skip_library" {} -- -std=c++20 -Iinclude -Itests -DCASE=0
}

(($#)) || set -- format docs scripts headers tidy
for check; do
    declare -F "check_$check" >/dev/null || die "no check is called '$check': try format, docs, scripts, headers or tidy"
    started=$SECONDS
    "check_$check"
    say "lint $check: clean, $((SECONDS - started)) s"
done
