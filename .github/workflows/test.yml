name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      # The runners have no glm, json or Catch2, so CMake fetches the pinned ones.
      - run: cmake --preset test -DCMAKE_BUILD_TYPE=Release
      - run: cmake --build --preset test --config Release --parallel 3
      - run: ctest --preset test --build-config Release --parallel 3
