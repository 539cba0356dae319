# Sourced by run, run-tests, bench/run and .ci/run, with $root set to the top of the checkout.

build_packages=(build-essential cmake ninja-build libboost-dev libcli11-dev libfmt-dev libgraphviz-dev libopenmpi-dev
  libpugixml-dev libtbb-dev libxxhash-dev libz3-dev libzstd-dev llvm-19-dev nlohmann-json3-dev openmpi-bin pkgconf
  robin-map-dev zlib1g-dev file)

sanitizer_packages=(clang-22 libclang-rt-22-dev lld-22 llvm-22)
sanitizer_options=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DWEFT_SANITIZE=ON -DWEFT_TESTS=ON)

# require PACKAGE...: on Debian, installs those that are missing. Elsewhere it leaves the finding to CMake.
require() {
  required=("$@")
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"; } >&2 </dev/null; then
    echo "Could not install these packages; install them and try again: ${missing[*]}" >&2
    exit 4
  fi
}

# build TARGET [CMAKE_OPTION]...: writes to standard error only, and nothing if the target is up to date.
# It builds in $build_folder, if that is set.
build() {
  local target=$1 folder=${build_folder:-$root/build} log
  shift
  mkdir -p "$folder"
  # Two commands at once must not both configure, or both build.
  if (($#)) || [[ ! -f $folder/build.ninja ]]; then
    if ! log=$(flock "$folder" cmake -S "$root" -B "$folder" -G Ninja "$@" 2>&1); then
      echo "$log" >&2
      echo "weft needs your system's equivalents of these Debian packages: ${required[*]}" >&2
      exit 4
    fi
  fi
  flock "$folder" ninja -C "$folder" -j "$(nproc)" "$target" |
    sed -u '/^ninja: \(Entering\|no work\)/d' >&2 || exit 4
}
