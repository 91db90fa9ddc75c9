# A tag such as v0.1.0 builds each platform's binary, runs the corpus with it, and attaches the
# archives, the npm packages and the crate to a draft release. Nothing goes to a registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/copyback${{ matrix.platform == 'win32-x64' && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v5
      - name: Install a C compiler for musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          cargo +stable build --release --locked --target "$TARGET"
      - name: Run the corpus with the binary
        run: |
          "$BINARY" corpus run corpus
          "$BINARY" corpus run rules
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: ${{ env.BINARY }}
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: target/binaries
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: |
          chmod +x target/binaries/linux-x64/copyback
          test "$(target/binaries/linux-x64/copyback --version)" = "copyback ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          mkdir target/dist
          binaries=()
          for binary in target/binaries/*/*; do
            platform=$(basename "$(dirname "$binary")")
            binaries+=("$platform=$binary")
            chmod +x "$binary"
            tar -czf "target/dist/copyback-$platform.tar.gz" LICENSE -C "${binary%/*}" "${binary##*/}"
          done
          node npm/pack.mjs target/dist "${binaries[@]}"
          rustup toolchain install stable --profile minimal
          cargo +stable package --locked
          cp target/package/*.crate target/dist
          cd target/dist
          sha256sum copyback* > SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/dist
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes target/dist/*
