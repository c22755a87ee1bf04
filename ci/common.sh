# shellcheck shell=bash
# Sourced by the scripts beside it: where things live, and how to install a missing package.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# cmake/Cache.cmake derives the same folder.
cache=${SPARSEMARK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sparsemark}
venv=$cache/venv
export root cache venv

say() { echo "sparsemark: $*" >&2; }

die() {
  say "$*"
  exit 2
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || has sudo || die "there is no sudo here; ask an administrator to install: ${missing[*]}"
  say "installing with apt: ${missing[*]}"
  # One unreachable third-party source fails the update, yet leaves the lists that matter usable.
  as_root apt-get update -qq >&2 || say "apt-get update reported errors; trying the install anyway"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
