#!/usr/bin/env bash
# Unpacks Kokkos and Kokkos Kernels from the distribution's Trilinos source package into the cache, and prints the folder.
set -euo pipefail
source "$(dirname "$0")/common.sh"

source_dir=$cache/kokkos-source

# The repository that offers Trilinos, as a deb-src line. A private list leaves the system's apt set-up untouched.
source_line() {
  apt-cache madison libtrilinos-kokkos-dev |
    awk -F' *[|] *' 'NR == 1 { split($3, at, " "); sub("/", " ", at[2]); print "deb-src", at[1], at[2] }'
}

download() {
  local work=$1
  [[ -n $(source_line) ]] || ! can_install || update_lists
  source_line >"$work/sources.list"
  [[ -s $work/sources.list ]] || die "apt offers no Trilinos"
  mkdir -p "$work/lists/partial" "$work/none"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/none" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" source --download-only trilinos)
}

if [[ ! -d $source_dir ]]; then
  has apt-get || die "there is no apt to bring Kokkos's source"
  say "downloading the Trilinos source package (up to 200 MB) for its Kokkos, into $cache"
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/download.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  download "$work" >&2
  mkdir "$work/source"
  tar -xf "$work"/trilinos_*.orig.tar.* -C "$work/source" --strip-components=2 --wildcards --no-wildcards-match-slash \
    '*/packages/kokkos' '*/packages/kokkos-kernels'
  mv -T "$work/source" "$source_dir"
fi
echo "$source_dir"
