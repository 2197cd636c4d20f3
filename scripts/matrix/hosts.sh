# shellcheck shell=bash disable=SC2154
# The legs that build tests/platform/ for another compiler, processor or set of macros.

# The longest come first, so that the short ones fill the processors at the end.
legs+=(gcc gcc-avx2 aarch64 clang-libc++ wasm mixed-flags fast-math traps macros no-simd ms-compatibility eigen bullet)
legs+=(plain-vectors)
# include-cost times a compile, so it needs the machine to itself. The others take long to install or to build.
slow_legs+=(gcc-newest clang-14 mingw armv7 x86 glm-settings qt macos clang-cl emscripten suite-newest include-cost)

# For the builds whose subject is not the inlined code. It takes a third off their time.
quick=-DTHWACK_NO_FORCED_INLINE

# compile PROGRAM COMPILER FLAGS...: glm and json come from a folder of their own, which cross compilers can use too.
compile() {
    mkdir -p libraries
    ln -sfn "${glm:-/usr}/include/glm" libraries/glm
    ln -sfn /usr/include/nlohmann libraries/nlohmann
    "$2" -std=c++20 "${warnings[@]}" -fno-exceptions -fno-rtti -ffp-contract=off -isystem libraries \
        -I"$root/include" -I"$root/tests" "${@:3}" "$root/tests/platform/$1.cpp" -o "${output:-program.exe}"
}

# passes PROGRAM COMPILER FLAGS...: builds it and runs it, under `runner` if that is set.
passes() {
    compile "$@"
    "${runner[@]}" "./${output:-program.exe}"
}

# A whole platform: the hashes with the optimiser on, and the scene reader.
same_everywhere() {
    passes same_bits "$@" -O2
    passes same_scene "$@" $quick
}

# Runs AVX2 programs under qemu on a processor that has none.
allow_avx2() { has_avx2 || runner=(qemu-x86_64 -cpu max); }

newest_gcc() { echo "$(gcc_prefix)/bin/x86_64-conda-linux-gnu-g++"; }

leg_gcc() { same_everywhere g++-12; }
leg_gcc-newest() { glm=$(glm_prefix) same_everywhere "$(newest_gcc)" -std=c++23; }
leg_clang-14() { same_everywhere clang++-14; }
leg_clang-libc++() { glm=$(glm_prefix) same_everywhere clang++-19 -stdlib=libc++ -std=c++23; }
leg_no-simd() { passes same_bits g++-12 -DTHWACK_NO_SIMD $quick; }

leg_gcc-avx2() {
    allow_avx2
    passes same_bits g++-12 -std=c++23 -O3 -mavx2 -mfma
    objdump -d program.exe >listing
    if grep -E 'vfn?m(add|sub)' listing; then die "the compiler fused these"; fi
}

leg_mingw() {
    export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    unset DISPLAY WAYLAND_DISPLAY
    runner=(wine)
    same_everywhere x86_64-w64-mingw32-g++-posix -static -Wa,-mbig-obj -include windows.h
    wineserver --wait
}

leg_aarch64() {
    runner=(qemu-aarch64)
    same_everywhere aarch64-linux-gnu-g++ -static
}

# deterministic_flags CMAKE_ARGS...: what thwack::deterministic gives a game that is built for another processor.
deterministic_flags() {
    rm -rf flags
    cmake -S "$root/tests/consumers/flags" -B flags -DTHWACK_FOLDER="$root" -DCMAKE_SYSTEM_NAME=Linux \
        -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "$@"
    mapfile -t flags <flags/flags.txt
}

leg_armv7() {
    runner=(qemu-arm)
    deterministic_flags -DCMAKE_SYSTEM_PROCESSOR=armv7-a -DCMAKE_CXX_COMPILER=clang++-19 \
        -DCMAKE_CXX_COMPILER_TARGET=arm-linux-gnueabihf
    passes same_bits clang++-19 --target=arm-linux-gnueabihf -march=armv7-a -mfpu=neon -static -O2 "${flags[@]}"
}

leg_x86() {
    runner=(qemu-i386)
    deterministic_flags -DCMAKE_SYSTEM_PROCESSOR=i686 -DCMAKE_CXX_COMPILER=i686-linux-gnu-g++
    passes same_bits i686-linux-gnu-g++ -static $quick "${flags[@]}"
}

leg_wasm() {
    runner=(node --no-warnings --experimental-wasi-unstable-preview1 "$root/scripts/matrix/run_wasi.mjs")
    same_everywhere clang++-19 --target=wasm32-wasi
    # With the stack of 64 KiB first in memory, an overflow traps.
    passes nested_queries clang++-19 --target=wasm32-wasi -O2 -Wl,--stack-first
}

# Every program runs on the default stack. Linked unoptimised, it traps as soon as it overflows that.
leg_emscripten() {
    PATH=$(emscripten_prefix)/bin:$PATH
    runner=(node)
    local output=program.js
    passes same_bits em++ -O0
    passes nested_queries em++ -O0
    output=optimised.o compile nested_queries em++ -O2 -c
    em++ optimised.o -o $output
    node $output
}

# Zig brings Apple's C headers and libc++. Nothing here can run the result.
leg_macos() {
    export ZIG_GLOBAL_CACHE_DIR=$PWD/zig ZIG_LOCAL_CACHE_DIR=$PWD/zig
    local program
    PATH=$(zig_prefix)/bin:$PATH
    for program in same_bits same_scene; do
        output=$program.o compile $program zig_macos $quick -O0 -g0 -fno-sanitize=all -c
    done
}
zig_macos() { zig c++ -target aarch64-macos.11.0 "$@"; }

# The flags of thwack::deterministic give no warning, and undo a game's /fp:fast. MSVC's library is not to be had here.
leg_clang-cl() {
    local version compiler model
    for version in 20 21; do
        compiler=$PWD/clang-cl-$version # Clang takes its dialect from its name.
        ln -s "$(clang_prefix $version)/bin/clang-$version" "$compiler"
        deterministic_flags -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_CXX_COMPILER_WORKS=ON
        for model in "" /fp:precise /fp:fast; do
            "$compiler" /c /W4 /WX /O2 /arch:AVX2 $model "${flags[@]}" -- "$root/tests/consumers/flags/multiply_add.cpp"
            objdump -d multiply_add.obj >listing
            grep vmulss listing
        done
    done
}

leg_glm-settings() {
    local version
    for version in /usr "$(glm_prefix)"; do
        glm=$version passes same_bits clang++-19 $quick -DGLM_FORCE_{QUAT_DATA_WXYZ,XYZW_ONLY,EXPLICIT_CTOR}
        glm=$version passes same_bits clang++-19 $quick -DGLM_FORCE_{QUAT_DATA_XYZW,INTRINSICS,DEFAULT_ALIGNED_GENTYPES}
    done
}

leg_macros() {
    passes same_bits clang++-19 $quick -include platform/host_macros.hpp
    compile same_scene x86_64-w64-mingw32-g++-posix -include platform/host_macros.hpp -fsyntax-only
    compile same_scene g++-12 -include platform/host_macros.hpp -fsyntax-only
}

# shellcheck disable=SC2046 # lists of flags
leg_qt() { passes hosts/qt clang++-19 -fPIC $(pkg-config --cflags --libs Qt5Gui | sed 's/-I/-isystem /g'); }
leg_eigen() { passes hosts/eigen g++-12 -isystem /usr/include/eigen3; }
leg_bullet() { passes hosts/bullet clang++-19 -isystem /usr/include/bullet; }
leg_plain-vectors() { passes hosts/plain clang++-19; }

# The nearest thing to MSVC here: its dialect, though not its library.
leg_ms-compatibility() {
    local program
    for program in same_bits same_scene; do
        compile $program clang++-19 -stdlib=libc++ -fms-compatibility -fms-compatibility-version=19.38 \
            -fgnuc-version=4.2.1 -Wmicrosoft -fsyntax-only
    done
}

leg_fast-math() {
    allow_avx2
    passes fast_math g++-12 -O2 -mavx2 -mfma -ffast-math -ffp-contract=fast
    passes fast_math clang++-19 -O2 -mavx2 -mfma -ffast-math -ffp-contract=fast
}

# Unoptimised, so that no operation is dropped. The AVX2 form is in mixed-flags, which needs the same program.
leg_traps() {
    passes every_call clang++-19 $quick
    passes every_call clang++-19 $quick -DFLOAT_ONLY -DTHWACK_NO_SIMD
}

# Unoptimised, so that every inline function is left for the linker to choose.
leg_mixed-flags() {
    output=narrow.o compile mixed_flags g++-12 -c
    output=wide.o compile mixed_flags g++-12 -c -DWIDE -mavx2 -mfma
    g++-12 wide.o narrow.o -o program.exe
    allow_avx2
    "${runner[@]}" ./program.exe

    passes every_call clang++-19 -DFLOAT_ONLY -mavx2 -mfma
    python3 "$root/scripts/matrix/shared_code.py" program.exe
}

leg_include-cost() { python3 "$root/scripts/include_cost.py" g++-12 clang++-19; }

leg_suite-newest() {
    CXX=$(newest_gcc) cmake -S "$root" -B out -DCMAKE_CXX_STANDARD=23 -DCMAKE_CXX_FLAGS=-O1 -DTHWACK_WERROR=ON \
        -DCMAKE_PREFIX_PATH="$(glm_prefix);$(catch2_prefix);$(entt_prefix);$(json_prefix)"
    cmake --build out --parallel "$jobs"
    ctest --test-dir out --output-on-failure --parallel "$jobs"
}
