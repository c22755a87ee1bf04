# shellcheck shell=bash
# Sourced by the other scripts: where things live, and how to install a missing package.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# cmake/Cache.cmake derives the same folder.
cache=${SPARSEMARK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sparsemark}
venv=$cache/venv
export root cache venv
# Set-up puts a CMake here when the system's is too old.
PATH=$cache/cmake/bin:$PATH

say() { echo "sparsemark: $*" >&2; }

die() {
  say "$*"
  exit 2
}

# For a check that cannot be made here. Under .ci/run, that is a failure.
skip() {
  [[ -z ${SPARSEMARK_NO_SKIPS:-} ]] || die "could not check $*"
  say "SKIPPED $*"
}

has() { command -v "$1" >/dev/null; }

# The Kokkos that a build folder was configured with.
kokkos_of() { sed -n 's/^SPARSEMARK_KOKKOS_DIR:INTERNAL=//p' "$1/CMakeCache.txt"; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_install() { ((EUID == 0)) || has sudo; }

installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# The version of a package that apt would install, or nothing.
candidate() { LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([^(].*\)/\1/p'; }

update_lists() {
  [[ -z ${lists_updated:-} ]] || return 0
  lists_updated=1
  # One unreachable third-party source fails the update, yet leaves the lists that matter usable.
  as_root apt-get update -qq >&2 || say "apt-get update reported errors; trying the install anyway"
}

apt_install() {
  say "installing with apt: $*"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove "$@" >/dev/null
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=()
  for package; do installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  can_install || die "there is no sudo here; ask an administrator to install: ${missing[*]}"
  update_lists
  apt_install "${missing[@]}"
}

# The same for the packages behind one feature, which is all that is lost if they cannot be had.
# usage: install_optional FEATURE PACKAGE...
install_optional() {
  local package missing=()
  for package in "${@:2}"; do installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  if can_install; then
    update_lists
    apt_install "${missing[@]}" && return
  fi
  say "going on without $1: could not install ${missing[*]}"
}
