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

  # Bun makes machine code only for the platform that it runs on.
  build:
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
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TOLLGATE_TEST_BINARY: ${{ github.workspace }}/dist/release/tollgate-${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - if: ${{ !endsWith(matrix.platform, 'musl') }}
        run: |
          scripts/release --native "$PLATFORM"
          scripts/test-binary "$TOLLGATE_TEST_BINARY"
      - if: endsWith(matrix.platform, 'musl')
        run: |
          docker run --rm -v "$PWD:$PWD" -w "$PWD" alpine:3 sh -ec "
            apk add -q git gcc npm libstdc++
            scripts/release --native $PLATFORM
            scripts/test-binary $TOLLGATE_TEST_BINARY"
      - if: runner.os == 'macOS'
        run: |
          codesign --verify --strict --verbose "$TOLLGATE_TEST_BINARY"
          scripts/test
      - if: runner.os == 'Linux' && !endsWith(matrix.platform, 'musl')
        run: scripts/test ./test/shim ./test/gate ./test/project/release.test.ts
      - uses: actions/upload-artifact@v4
        with:
          name: tollgate-${{ matrix.platform }}
          path: dist/release/tollgate-*

  build-windows:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/release windows-x64
      - uses: actions/upload-artifact@v4
        with:
          name: tollgate-windows-x64
          path: dist/release/tollgate-*

  windows:
    needs: build-windows
    runs-on: windows-2025
    steps:
      # A script with CRLF line ends does not run.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: tollgate-windows-x64
      - run: scripts/test-binary tollgate-windows-x64.exe
