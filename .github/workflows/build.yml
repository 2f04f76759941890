name: Test, build and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  HWAMEI_MODELS: ${{ github.workspace }}/build/models

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/cache@v5
        with:
          path: build/models
          key: models-${{ runner.os }}-${{ hashFiles('models/catalogue/*.toml') }}
      - name: Lint, test and check the wheel
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test and check the wheel
        if: runner.os != 'Linux'
        run: |
          python packaging/run.py --test
          python packaging/check_wheel.py

  # The app marks these engines as untried and checks them on the user's machine, so a release does not wait for this.
  engines:
    if: github.event_name != 'pull_request'
    strategy:
      fail-fast: false
      matrix:
        engine: [lux, pocket, supertonic]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Speak on the real weights
        run: python packaging/run.py --test -m real_weights -k ${{ matrix.engine }}

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build runs on systems as new as the one that made it, so that one is the oldest that Qt allows.
          - system: ubuntu-24.04
            image: ubuntu:22.04
          - system: windows-2025
          - system: macos-15
    runs-on: ${{ matrix.system }}
    container:
      image: ${{ matrix.image }}
      options: --privileged # prove.sh makes namespaces.
    timeout-minutes: 60
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - name: Install what the Linux build and its checks need
        if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install -y ca-certificates debootstrap debian-archive-keyring git iproute2 libsqlite3-0 tk xdotool xvfb
          echo LANG=C.UTF-8 >>"$GITHUB_ENV"
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/cache@v5
        with:
          path: build/models
          key: models-${{ runner.os }}-${{ hashFiles('models/catalogue/*.toml') }}
      - name: Build
        run: python packaging/build.py

      - name: Smoke-test the single file
        run: |
          mkdir "$RUNNER_TEMP/语音 single" && cd "$RUNNER_TEMP/语音 single"
          smoke=(python "$GITHUB_WORKSPACE/packaging/smoke.py" --window --splash)
          [[ $RUNNER_OS == macOS ]] || smoke+=(--install)
          smoke+=(-- "$GITHUB_WORKSPACE/dist/hwamei")
          if [[ $RUNNER_OS == Linux ]]; then xvfb-run "${smoke[@]}"; else "${smoke[@]}"; fi

      - name: Run the windowed build with no standard output
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Set-Location $env:RUNNER_TEMP
          $program = "$env:GITHUB_WORKSPACE/dist/hwamei-folder/hwamei.exe"
          $say = Start-Process $program -ArgumentList 'say Hello -o hello.mp3' -Wait -PassThru
          if ($say.ExitCode -ne 0 -or (Get-Item hello.mp3).Length -lt 3000) { throw 'It did not speak.' }
          $server = Start-Process $program -ArgumentList 'serve --port 8971' -PassThru
          try {
            curl.exe --fail --retry 60 --retry-delay 1 --retry-connrefused http://127.0.0.1:8971/v1/models
            if ($LASTEXITCODE -ne 0) { throw 'The server did not answer.' }
          } finally {
            Stop-Process -Id $server.Id
          }

      - name: Check the app's microphone permission, and smoke-test it
        if: runner.os == 'macOS'
        run: |
          app=$PWD/dist/Hwamei.app
          plutil -extract NSMicrophoneUsageDescription raw "$app/Contents/Info.plist"
          codesign --verify --deep "$app"
          codesign --display --entitlements - "$app" | grep com.apple.security.device.audio-input
          mkdir "$RUNNER_TEMP/语音 app" && cd "$RUNNER_TEMP/语音 app"
          python "$GITHUB_WORKSPACE/packaging/smoke.py" --quick --window -- "$app/Contents/MacOS/hwamei"

      - name: Prove a release in a minimal Debian
        if: runner.os == 'Linux' && (github.ref_type == 'tag' || github.event_name == 'workflow_dispatch')
        run: packaging/prove.sh

      # An artifact keeps neither links nor the right to execute, so only Windows' single file goes bare.
      - name: Pack
        run: |
          mkdir packed && cd dist
          for product in [Hh]wamei*; do
            packed=../packed/${product%.exe}-$RUNNER_OS-$RUNNER_ARCH
            case $RUNNER_OS/$product in
              Windows/*.exe) cp "$product" "$packed.exe" ;;
              Windows/*) 7z a -bd "$packed.zip" "$product" ;;
              *) tar -czf "$packed.tar.gz" "$product" THIRD-PARTY-NOTICES.txt ;;
            esac
          done
      - uses: actions/upload-artifact@v7
        with:
          name: hwamei-${{ runner.os }}
          path: packed
          compression-level: 0
          retention-days: 14

  release:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: packed
          merge-multiple: true
      - name: Publish the builds, their checksums and the changelog's section
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          python3 packaging/release_notes.py "$GITHUB_REF_NAME" >notes.md
          (cd packed && sha256sum -- [Hh]wamei* >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" packed/* --verify-tag --title "Hwamei ${GITHUB_REF_NAME#v}" --notes-file notes.md
