#!/usr/bin/env bash
# package.sh BUILD: makes the .deb of a build, unpacks it under a temporary root, and uses it as its user would.
set -euo pipefail
command -v dpkg-deb >/dev/null || exit 77
build=$(realpath "$1")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect TEXT COMMAND...: the command succeeds, and prints TEXT among other things.
expect() {
  local text=$1 output
  shift
  output=$("$@") && [[ $output == *"$text"* ]] && return
  printf 'expected "%s" from: %s\n%s\n' "$text" "$*" "$output" >&2
  exit 1
}

cpack --config "$build/CPackConfig.cmake" -B "$scratch"
deb=$(echo weft_*.deb)
expect libtbb12 dpkg-deb --field "$deb" Depends
expect libz3-4 dpkg-deb --field "$deb" Depends
expect libcgraph6 dpkg-deb --field "$deb" Depends
expect libtbb-dev dpkg-deb --field "$deb" Suggests
dpkg-deb --extract "$deb" 'a root'
usr="$scratch/a root/usr"
data=$usr/share/weft
mkdir links
ln -s "$usr/bin/weft" links
PATH=$scratch/links:$PATH

# The program, with the package's data and not the checkout's.
expect "weft $(dpkg-deb --field "$deb" Version)" weft --version
expect "verified  a root/usr/share/weft/models/coherence/mesi.weft" weft check mesi --engine native
expect 'No error found.' weft check "$data/examples/murphi/lock.m" --style murphi
mv "$data/machines/r10000.machine" "$data/machines/packaged.machine"
expect cycles weft pipeline "$data/examples/pipeline/load_use.s" --machine packaged
expect "$data/examples/starter.weft" weft new lock
expect '2 passed, 0 failed' weft test lock.weft

expect --max-memory env MANWIDTH=100 man -M "$usr/share/man" weft
warnings=$(zcat "$usr/share/man/man1/weft.1.gz" | groff -man -ww -z 2>&1)
[[ -z $warnings ]] || { echo "$warnings" >&2 && exit 1; }

in_bash() {
  # shellcheck source=packaging/weft.bash
  source "$usr/share/bash-completion/completions/weft"
  COMP_LINE=$1 COMP_POINT=${#1} _weft weft "${1##*[ =]}"
  echo "${COMPREPLY[*]}"
}
expect lock.weft in_bash 'weft check loc'
expect 'default barge' in_bash 'weft check -D CLIENTS=2 lock.weft --variant '
expect native in_bash 'weft check --engine=n'
# shellcheck disable=SC2016
expect 'barge' zsh -fc '_describe() { print ${(P)2} }; words=(weft check lock.weft --variant b); CURRENT=5
  fpath=($1); autoload _weft; _weft' zsh "$usr/share/zsh/vendor-completions"
# shellcheck disable=SC2016
expect 'barge' env HOME="$scratch" fish --no-config -c 'source $argv[1]; complete -C "weft check lock.weft --variant b"' \
  "$usr/share/fish/vendor_completions.d/weft.fish"

# The libraries.
cmake -S "$data/examples/embed" -B embed -G Ninja -DCMAKE_PREFIX_PATH="$usr"
expect "weft_DIR:PATH=$usr/" cat embed/CMakeCache.txt
cmake --build embed
expect 'test-and-set: verified, 4 states' embed/spin_lock
expect 'test, then set: two threads hold the lock after 4 steps' embed/spin_lock
