#!/usr/bin/env bash
# Runs a command with a private sound server whose microphone hears its speaker, as `smoke.py --sound` needs.
#
#   packaging/loopback.sh COMMAND [ARGUMENTS]
set -euo pipefail
folder=$(mktemp -d)
HOME=$folder XDG_RUNTIME_DIR=$folder XDG_CONFIG_HOME=$folder DBUS_SESSION_BUS_ADDRESS=unix:path=$folder/no-bus \
  pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes \
  --load='module-null-sink sink_name=room rate=48000 norewinds=1' \
  --load='module-remap-source source_name=microphone master=room.monitor' \
  --load="module-native-protocol-unix socket=$folder/socket auth-anonymous=1" >"$folder/log" 2>&1 &
server=$!
trap 'kill $server; wait $server || true; rm -rf "$folder"' EXIT
until [[ -S $folder/socket ]]; do
  kill -0 $server || { cat "$folder/log" >&2; exit 1; }
  sleep 0.1
done
PULSE_SERVER=unix:$folder/socket "$@"
