name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests build the last release from the history.
          fetch-depth: 0
      - run: sudo env "PATH=$PATH" .ci/run

  packages:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: scripts/test-packages

  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/release
      - run: scripts/test test/project/release.test.ts
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release

  binary:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-x64-musl, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: windows-x64.exe, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    env:
      TOLLGATE_TEST_BINARY: ${{ github.workspace }}/dist/release/tollgate-${{ matrix.platform }}
    steps:
      # A script with CRLF line ends does not run.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist/release
      - run: chmod +x "$TOLLGATE_TEST_BINARY"
      - if: runner.os == 'macOS'
        run: codesign --verify --strict --verbose "$TOLLGATE_TEST_BINARY"
      - if: ${{ !endsWith(matrix.platform, 'musl') }}
        run: scripts/test-binary "$TOLLGATE_TEST_BINARY"
      - if: endsWith(matrix.platform, 'musl')
        run: >-
          docker run --rm -v "$PWD:$PWD" -w "$PWD" alpine:3
          sh -c "apk add -q git libstdc++ && scripts/test-binary $TOLLGATE_TEST_BINARY"
      - if: runner.os == 'macOS'
        run: scripts/test test/gate/gate.test.ts test/project/release.test.ts
