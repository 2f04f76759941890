#!/usr/bin/env bash
# Runs Hwamei's Windows code under Wine, as a user with a Chinese name and code page 936. It needs Debian 12, uv and
# micromamba, and keeps about 4 GB in ~/.cache/hwamei-wine, or in $HWAMEI_WINE.
#
#   packaging/windows/prove.sh                    the tests, the build and its smoke test
#   packaging/windows/prove.sh short              only clones and speaks, from the source
#   packaging/windows/prove.sh tests [ARGUMENTS]  only the tests, with these arguments for pytest
#   packaging/windows/prove.sh build              only hwamei.exe, into source/dist there
#   packaging/windows/prove.sh smoke [FLAGS]      only its smoke test, with these flags for smoke.py
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
# Not in the checkout: Wine's folder has a link to /, which the wheel's builder would follow.
target=$(realpath -m "${HWAMEI_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/hwamei-wine}")
linux_models=${HWAMEI_MODELS:-${XDG_DATA_HOME:-$HOME/.local/share}/hwamei/models}
python=$target/python

install_models() {
  for model; do
    local source=()
    [[ ! -d $linux_models/$model ]] || source=(--from "Z:$linux_models/$model")
    "$python" -m hwamei models install "$model" "${source[@]}"
  done
}

run_smoke() {
  local folder="$target/prefix/drive_c/users/小雨/我的 文件" room=()
  rm -rf "$folder" && mkdir "$folder"
  [[ " $* " != *" --sound "* ]] || room=("$checkout/packaging/loopback.sh")
  (cd "$folder" && "${room[@]}" "$python" "Z:$checkout/packaging/smoke.py" "$@")
}

short() {
  install_models kokoro
  run_smoke --short -- "Z:$target/py/python.exe" -m hwamei
}

tests() {
  install_models kokoro whisper-base
  (($#)) || set -- --numprocesses=2 --dist=loadfile
  (cd "$checkout" && "$python" -m pytest -p no:cacheprovider "$@")
}

# From a copy, or it would replace the Linux build.
build() {
  rm -rf "$target/source" && mkdir "$target/source"
  git -C "$checkout" ls-files -z | tar -C "$checkout" --null -T - -c | tar -C "$target/source" -x
  WINEPATH="Z:$target/py/Library/bin;Z:$target/uv/bin" "$python" "Z:$target/source/packaging/build.py" --no-models
}

smoke() {
  install_models kokoro whisper-base
  (($#)) || set -- --window --sound --install
  run_smoke "$@" -- "Z:$target/source/dist/hwamei.exe"
}

all() {
  # In a process of their own, so that failed tests do not keep the build from being tried.
  local status=0
  "$BASH" "$0" --with-screen tests || status=$?
  build
  smoke
  return $status
}

if [[ ${1:-} == --with-screen ]]; then
  # Wine's desktop would otherwise start with some command, and hold the pipe to whose end smoke.py reads.
  read -r < <("$python" -uc 'import ctypes, time; print(ctypes.windll.user32.GetDesktopWindow()); time.sleep(1e6)')
  "${@:2}"
  exit
fi
(($#)) || set -- all
[[ $1 =~ ^(all|short|tests|build|smoke)$ ]] || { echo "Unknown step: $1" >&2; exit 2; }
"$BASH" "$checkout/packaging/windows/setup.sh" "$target" "$([[ $1 != short ]] || echo --small)"
# Windows programs need a pipe to write to, which Wine's services hold open until they are ended.
{
  trap 'WINEPREFIX=$target/prefix wineserver -k || true' EXIT
  xvfb-run --auto-servernum "$BASH" "$0" --with-screen "$@"
} </dev/null 2>&1 | cat
