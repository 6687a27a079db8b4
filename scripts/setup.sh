# shellcheck shell=bash
# Sourced by the other scripts. All that it prints goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_packages=(g++ cmake ninja-build pkg-config libboost-dev rapidjson-dev libtomlplusplus-dev libpoco-dev
  libsimdjson-dev libsqlite3-dev libssl-dev libsystemd-dev libyaml-dev libzstd-dev ca-certificates)

# Installs the Debian or Ubuntu packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so make sure yourself that you have: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_test_packages() {
  local catch2=(catch2)
  # Version 3 is in another package.
  if apt-cache show libcatch2-dev >/dev/null 2>&1; then catch2+=(libcatch2-dev); fi
  need_packages "${build_packages[@]}" "${catch2[@]}" git make file dpkg-dev openssl
}

# The official SDKs and servers that some tests run against. Without npm those tests are skipped.
need_peers() {
  command -v npm >/dev/null || return 0
  local peers=$root/tests/peers
  [[ $peers/node_modules/.package-lock.json -nt $peers/package-lock.json ]] && return
  echo "Installing the npm peers for the tests" >&2
  (cd "$peers" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1 generator=()
  shift
  [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >/dev/null
}

# build FOLDER [CMAKE_BUILD_OPTION...]
build() {
  cmake --build "$1" --parallel "$(nproc)" "${@:2}" >&2
}
