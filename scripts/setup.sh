# shellcheck shell=bash
# Sourced by the other scripts. All that it prints goes to stderr.
# A Mac has bash 3.2, in which an empty array counts as unset.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_packages=(g++ cmake ninja-build pkg-config libboost-dev rapidjson-dev libtomlplusplus-dev libpoco-dev
  libsimdjson-dev libsqlite3-dev libssl-dev libsystemd-dev libyaml-dev libzstd-dev ca-certificates)
cores=$(getconf _NPROCESSORS_ONLN)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Homebrew's name for a Debian package. Nothing if macOS or Xcode's tools have it, or a Mac needs none.
formula_for() {
  case $1 in
    cmake | catch2) echo "$1" ;;
    ninja-build) echo ninja ;;
    pkg-config) echo pkgconf ;;
    libboost-dev) echo boost ;;
    rapidjson-dev) echo rapidjson ;;
    libtomlplusplus-dev) echo tomlplusplus ;;
    libpoco-dev) echo poco ;;
    libsimdjson-dev) echo simdjson ;;
    libssl-dev) echo openssl@3 ;;
    libyaml-dev) echo libyaml ;;
    libzstd-dev) echo zstd ;;
  esac
}

need_formulae() {
  if ! command -v brew >/dev/null; then
    echo "This needs Homebrew. Install it from https://brew.sh, and run this again." >&2
    return 2
  fi
  local package formula installed missing=()
  installed=$(brew list --formula -1)
  for package in "$@"; do
    formula=$(formula_for "$package")
    [[ -z $formula ]] || grep -qxF "$formula" <<<"$installed" || missing+=("$formula")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing formulae: ${missing[*]}" >&2
  brew install "${missing[@]}" >&2
}

need_debian_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Installs what is missing of these Debian packages, or of their counterparts on a Mac.
need_packages() {
  if [[ $(uname -s) == Darwin ]]; then
    need_formulae "$@"
  elif command -v apt-get >/dev/null; then
    need_debian_packages "$@"
  else
    echo "There is no apt-get here, so make sure yourself that you have: $*" >&2
  fi
}

# need_from_conda FOLDER PACKAGE...   For what Debian lacks. Fails if there is no micromamba.
need_from_conda() {
  [[ -d $1/conda-meta ]] && return
  command -v micromamba >/dev/null &&
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
}

need_test_packages() {
  local catch2=(catch2)
  # Version 3 is in another package.
  if apt-cache show libcatch2-dev >/dev/null 2>&1; then catch2+=(libcatch2-dev); fi
  need_packages "${build_packages[@]}" "${catch2[@]}" git make file dpkg-dev openssl procps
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
  # Unlike -G, the variable leaves a folder that is configured already as it is.
  CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$1" --log-level=WARNING "${@:2}" >/dev/null
}

# build FOLDER [CMAKE_BUILD_OPTION...]
build() {
  cmake --build "$1" --parallel "$cores" "${@:2}" >&2
}
