#!/usr/bin/env bash
# Proves the Linux builds in a minimal Debian that has no Python, no PortAudio, no fonts and no network.
# Run it as root after build.py. It needs debootstrap, iproute2, xvfb and xdotool on this machine.
#
#   sudo packaging/prove.sh [single] [offline]      both by default
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
minimal=$checkout/build/minimal-debian
suite=${DEBIAN_SUITE:-bookworm}
user_id=4242
user_home=/home/tester
folder="$user_home/我的 程序"

make_minimal_debian() {
  [[ -e $minimal/.ready ]] && return
  rm -rf "$minimal"
  debootstrap --variant=minbase "$suite" "$minimal" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} >/dev/null
  chroot "$minimal" useradd --uid $user_id --create-home tester
  touch "$minimal/.ready"
}

# Runs in mount, network and process namespaces of its own, so nothing that it mounts or starts outlives it.
prove() {
  local build=$1 root=$2 checks=(--window --other-account)
  cp -a "$minimal/." "$root"
  if find "$root" -name 'libportaudio*' -o -name 'libasound*' -o -path '*/bin/python*' | grep .; then
    echo "The root is not minimal." >&2
    exit 1
  fi
  mkdir "$root$folder"
  if [[ $build == single ]]; then
    checks+=(--splash --install)
    cp -a "$checkout/dist/hwamei" "$checkout/dist/hwamei-offline/models" "$root$folder"
  else
    cp -a "$checkout/dist/hwamei-offline/." "$root$folder"
  fi
  chown -R $user_id:$user_id "$root$user_home"
  mount -t proc proc "$root/proc"
  ip link set lo up

  # The program reaches the display through its abstract socket, which belongs to this network namespace.
  mkfifo "$root/display"
  Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -nolisten unix -noreset 3>"$root/display" 2>/dev/null &
  read -r display <"$root/display"
  export DISPLAY=:$display

  local inside=(chroot "--userspec=$user_id:$user_id" "$root" env -i "--chdir=$folder" "HOME=$user_home"
    PATH=/usr/bin:/bin LANG=C.UTF-8 HWAMEI_HOME=home)
  cd "$root$folder"
  python3 "$checkout/packaging/smoke.py" "${checks[@]}" -- "${inside[@]}" "DISPLAY=$DISPLAY" ./hwamei

  echo "With no display: the notices and the menu entry"
  "${inside[@]}" ./hwamei --notices >notices.txt 2>errors.txt
  grep -q libportaudio2 notices.txt
  diff /dev/null errors.txt
  local entry=$root$user_home/.local/share/applications/hwamei.desktop
  "${inside[@]}" ./hwamei menu add
  grep -qF "Exec=\"$folder/hwamei\"" "$entry"
  "${inside[@]}" ./hwamei menu remove
  [[ ! -e $entry ]]
  "${inside[@]}" ./hwamei voices | grep -F 小雨
  echo "Proved: $build"
}

if [[ ${1:-} == --in-namespaces ]]; then
  prove "$2" "$3"
  exit
fi

for program in debootstrap ip Xvfb xdotool python3; do
  command -v $program >/dev/null || { echo "Run: apt-get install debootstrap iproute2 xvfb xdotool" >&2; exit 1; }
done
[[ $EUID == 0 ]] || { echo "Run this as root." >&2; exit 1; }
[[ -d $checkout/dist/hwamei-offline ]] || { echo "Run packaging/build.py first." >&2; exit 1; }
(($#)) || set -- single offline

make_minimal_debian
roots=$(mktemp -d "$checkout/build/proof.XXXXXX")
trap 'rm -rf --one-file-system "$roots"' EXIT
for build in "$@"; do
  [[ $build == single || $build == offline ]] || { echo "Unknown build: $build" >&2; exit 1; }
  unshare --mount --net --pid --fork --kill-child "$0" --in-namespaces "$build" "$roots/$build"
done
