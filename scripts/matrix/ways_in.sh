# shellcheck shell=bash disable=SC2154
# The legs that add thwack to the small game in tests/consumers/. Each works on copies, outside the checkout.

legs+=(entt fetch subdirectory single-header install cpack copy)
slow_legs+=(conan vcpkg)

copy_sources() {
    mkdir thwack
    cp -R "$root"/{CMakeLists.txt,LICENSE,cmake,conanfile.py,include,ports} thwack
    cp -R "$root/tests/consumers" game
    # json is installed here, so a game that must do without it gets one that cannot be compiled.
    mkdir -p no_json/nlohmann
    echo '#error "this game has no nlohmann/json"' | tee no_json/nlohmann/json{,_fwd}.hpp >/dev/null
    export CXXFLAGS=$quick
    no_json=(-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON "-DCMAKE_CXX_FLAGS=$quick -I$PWD/no_json")
}

# compile_game SOURCE FLAGS...
compile_game() {
    g++ -std=c++20 "${warnings[@]}" "game/$1" "${@:2}" -o program
    ./program
}

# cmake_game FOLDER CMAKE_ARGS...
cmake_game() {
    rm -rf out
    cmake -S "game/$1" -B out "${@:2}"
    cmake --build out --parallel 1
    out/game
    [[ $* != *WITH_EDITOR* ]] || out/editor
}

leg_copy() {
    copy_sources
    mkdir vendor
    mv thwack/include/thwack vendor
    compile_game game.cpp -Ivendor -Ino_json
}

leg_subdirectory() {
    copy_sources
    cmake_game source -DTHWACK_FOLDER="$PWD/thwack" "${no_json[@]}"
    cmake_game source -DTHWACK_FOLDER="$PWD/thwack" "${no_json[@]}" -DGLM_TARGET=glm
    cmake_game source -DTHWACK_FOLDER="$PWD/thwack" "${no_json[@]}" -DGLM_TARGET=glm::glm -DGLM_LAST=ON
}

leg_fetch() {
    copy_sources
    git -C thwack init -qb main
    git -C thwack add .
    git -C thwack -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm snapshot
    cmake_game source -DTHWACK_URL="file://$PWD/thwack" -DGLM_TARGET=glm::glm-header-only -DWITH_EDITOR=ON
}

leg_install() {
    copy_sources
    cmake -S thwack -B staging -DBUILD_TESTING=OFF
    cmake --install staging --prefix "$PWD/first"
    mv first moved
    rm -rf thwack staging
    cmake_game package -DCMAKE_PREFIX_PATH="$PWD/moved" "${no_json[@]}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    grep -q -- -ffp-contract=off out/compile_commands.json

    local flags
    flags=$(PKG_CONFIG_PATH=$PWD/moved/share/pkgconfig pkg-config --cflags "thwack = $(thwack_version)")
    # shellcheck disable=SC2086 # a list of flags
    compile_game game.cpp $flags -Ino_json
}

leg_cpack() {
    copy_sources
    cmake -S thwack -B staging -DBUILD_TESTING=OFF
    cmake --build staging --target package
    tar -xf staging/thwack-*.tar.gz
    rm -rf thwack staging
    cmake_game package -DCMAKE_PREFIX_PATH="$(echo "$PWD"/thwack-*)"
}

leg_single-header() {
    copy_sources
    mkdir -p single/thwack
    python3 "$root/scripts/single_header.py" >single/thwack/thwack.hpp
    python3 "$root/scripts/single_header.py" --scene >single/thwack/scene.hpp
    compile_game game.cpp -Isingle -Ino_json
    g++ -std=c++20 -fsyntax-only -Isingle -DTHWACK_NO_SIMD game/editor.cpp
}

leg_conan() {
    copy_sources
    local conan request
    conan=$(conan_prefix)/bin/conan
    export CONAN_HOME=$PWD/conan_home
    "$conan" profile detect
    "$conan" create game/conan/stand_in.py --no-remote --name glm --version 0.9.9.8
    "$conan" create game/conan/stand_in.py --no-remote --name nlohmann_json --version 3.11.2
    "$conan" create thwack --no-remote -s compiler.cppstd=20
    for request in 0.1.0 0.2.0 '[~0.1]' '[^0.2]'; do
        if "$conan" graph info --requires "thwack/$request" --no-remote -s compiler.cppstd=20 2>refusal; then
            die "a request for $request was met"
        fi
        grep "thwack/.*not resolved" refusal
    done
    "$conan" install game/conan --no-remote -s compiler.cppstd=20 -s build_type=Debug --output-folder generated
    cmake_game package --toolchain "$PWD/generated/conan_toolchain.cmake" -DCMAKE_BUILD_TYPE=Debug -DWITH_EDITOR=ON
}

leg_vcpkg() {
    copy_sources
    local port prefix
    prefix=$(vcpkg_prefix)
    mkdir -p vcpkg/downloads
    cp -R "$prefix"/share/vcpkg/{.vcpkg-root,LICENSE.txt,scripts,triplets} vcpkg
    ln -s "$prefix/bin/vcpkg" "$prefix/share/vcpkg/ports" vcpkg
    export VCPKG_ROOT=$PWD/vcpkg VCPKG_DISABLE_METRICS=1 VCPKG_FORCE_SYSTEM_BINARIES=1 VCPKG_BINARY_SOURCES=clear
    for port in glm nlohmann-json; do
        mkdir -p stand_ins/$port
        cp game/vcpkg/stand_in.cmake stand_ins/$port/portfile.cmake
        echo "{\"name\": \"$port\", \"version\": \"0\"}" >stand_ins/$port/vcpkg.json
    done
    cmake_game package --toolchain "$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake" -DWITH_EDITOR=ON \
        -DVCPKG_MANIFEST_DIR="$PWD/game/vcpkg" -DVCPKG_OVERLAY_PORTS="$PWD/thwack/ports;$PWD/stand_ins" \
        -DVCPKG_INSTALL_OPTIONS="--no-downloads;--enforce-port-checks"
    ls out/vcpkg_installed/vcpkg/info/thwack_"$(thwack_version)"_*
}

leg_entt() {
    local source
    for source in "$root"/examples/engines/entt*.cpp; do
        g++ -std=c++20 "${warnings[@]}" -I"$root/include" -isystem "$(entt_prefix)/include" "$source" -o program
        ./program
    done
}
