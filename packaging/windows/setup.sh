#!/usr/bin/env bash
# Makes a Windows Python with the locked Windows wheels under Debian 12's Wine 8, for a user with a Chinese name and
# code page 936. prove.sh runs this. It needs apt-get, micromamba and uv.
#
#   setup.sh TARGET            everything that the tests and the build need
#   setup.sh TARGET --small    only what the command line needs
#
# TARGET/python is then that Python, and TARGET/wine runs any Windows program. Give both a pipe or a terminal to write to.
# A part that is done is not done again. Every stand-in for something that Wine lacks is here, and none is in the app.
set -euo pipefail
mkdir -p "$1"
target=$(realpath "$1") size=${2:-} checkout=$(cd "$(dirname "$0")/../.." && pwd)
uv=$(PATH=$PATH:$checkout/.tools/bin command -v uv) || { echo "Install uv, or first run packaging/run.py." >&2; exit 1; }
py=$target/py system=$target/prefix/drive_c/windows/system32
cd "$target"

once() { [[ -e $1.done ]] || { "$1"; touch "$1.done"; }; }
windows_path() { echo "Z:${1//\//\\}"; }

install_wine() {
  local packages=(wine wine64 binutils-mingw-w64-x86-64 xvfb xauth pulseaudio fonts-dejavu-core fonts-wqy-microhei)
  local apt=(apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120)
  [[ $(dpkg-query -Wf '${db:Status-Abbrev}\n' "${packages[@]}" 2>/dev/null | grep -c ^ii) != "${#packages[@]}" ]] || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${packages[@]}" >/dev/null
}

fetch_python() {
  rm -rf "$py"
  micromamba create -qy -p "$py" --platform win-64 --override-channels -c conda-forge python=3.12 icu=78 >/dev/null
  rm -rf "${py:?}/lib"            # pip, laid out for Linux. To Wine the name clashes with Lib.
  rm "$py/DLLs/_wmi.pyd"          # platform.uname() would reach propsys.VariantToString, which Wine lacks.
  rm "$py/Library/bin/icuuc.dll"  # Its functions have numbered names, unlike those of Windows' own.
}

install_wheels() {
  local install=("$uv" pip install -q --python-platform x86_64-pc-windows-msvc --python-version 3.12 --no-deps) left_out=()
  [[ $size != --small ]] || left_out=(--no-default-groups --prune pyside6-addons --prune pyside6-essentials)
  "$uv" export -q --project "$checkout" --frozen --no-emit-project --no-hashes "${left_out[@]}" >requirements.txt
  # The one departure from the lock: the OpenBLAS of NumPy 2.5 crashes on AMD's Zen 4 and 5 when its kernel is pinned.
  [[ -z ${OPENBLAS_CORETYPE:-} ]] || sed -i 's/^numpy==2\.5[.0-9]*/numpy==2.4.6/' requirements.txt
  "${install[@]}" --target "$py/Lib/site-packages" -r requirements.txt --editable "$checkout"
  # A new file: uv's is a hard link, which its cache and the checkout's own environment share.
  windows_path "$checkout/app" >hwamei.pth
  mv hwamei.pth "$py"/Lib/site-packages/*hwamei.pth
  cp "$checkout/packaging/windows/sitecustomize.py" "$py/Lib"
  [[ $size == --small ]] || "${install[@]}" --target uv uv
}

write_launchers() {
  # Wine takes the code page from the locale's name, so any UTF-8 locale will do under a Chinese one.
  mkdir -p locales
  ln -sfn /usr/lib/locale/C.utf8 locales/zh_CN.UTF-8
  # No prompts for Mono or Gecko, no debugger that waits after a crash, and Microsoft's C runtime: Wine's lacks crealf.
  cat >wine <<END
#!/bin/sh
export WINEPREFIX='$target/prefix' WINEARCH=win64 WINEDEBUG=\${WINEDEBUG:--all}
export USER=小雨 LOCPATH='$target/locales' LC_ALL=zh_CN.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase,mscms,msvcp140,msvcp140_1,msvcp140_2,msvcp140_atomic_wait,vcruntime140,vcruntime140_1=n,b'
export WINEQT_QPA_FONTDIR='C:\\windows\\Fonts'
export PYTHONPYCACHEPREFIX='$(windows_path "$target/bytecode")' HWAMEI_MODELS='$(windows_path "$target/models")'
unset PYTHONPATH PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED PYTHONUTF8
exec wine "\$@"
END
  printf '#!/bin/sh\nexec "%s/wine" "%s/python.exe" "$@"\n' "$target" "$py" >python
  chmod +x wine python
}

stand_in() { # NAME ASSEMBLY EXPORTS
  echo "$2" | x86_64-w64-mingw32-as -o stub.o
  printf 'LIBRARY %s.dll\nEXPORTS\n%s\n' "$1" "$3" >stub.def
  rm -f "$system/$1.dll"
  x86_64-w64-mingw32-ld --shared -e 0 -o "$system/$1.dll" stub.o stub.def
}

make_windows() {
  rm -rf prefix
  { ./wine wineboot -i && ./wine winecfg -v win10; } >wineboot.log 2>&1 </dev/null
  WINEPREFIX=$target/prefix wineserver -w
  # Documents, Desktop and the like are links into the real home.
  find prefix/drive_c/users -maxdepth 2 -type l -exec sh -c 'rm "$1"; mkdir "$1"' - {} \;
  cp --remove-destination "$py/ucrtbase.dll" "$system"
  stand_in bcryptprimitives '' 'ProcessPrng = advapi32.SystemFunction036' # For what is written in Rust.
}

imports() { # FILE_OF_QT LIBRARY
  x86_64-w64-mingw32-objdump -p "$py/Lib/site-packages/PySide6/$1" |
    sed -n "/DLL Name: $2/,/^\$/p" | awk 'NR > 2 && NF { print $3 }'
}

stand_in_for_qt() {
  stand_in icuuc '' "$(imports Qt6Core.dll icuuc | sed 's/.*/& = icuuc78.&_78/')"
  cp "$py"/Library/bin/icu{uc,dt}78.dll "$system"
  # Without a screen, Qt takes only the files with this ending.
  ln -sf /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf "$system/../Fonts/latin.ttf"
  ln -sf /usr/share/fonts/truetype/wqy/wqy-microhei.ttc "$system/../Fonts/chinese.ttf"
  local colour_profiles # Each call fails.
  colour_profiles=$(imports plugins/platforms/qwindows.dll mscms)
  stand_in mscms "$(sed 's/.*/.globl &; &: xor %eax,%eax; ret/' <<<"$colour_profiles")" "$colour_profiles"
}

install_wine
once fetch_python
install_wheels
write_launchers
once make_windows
[[ $size == --small ]] || stand_in_for_qt
