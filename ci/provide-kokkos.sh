#!/usr/bin/env bash
# Gets a Kokkos from the distribution, for a user who has none, and prints where it came from and then its prefix.
# It installs a package only under ci/setup.sh, which sets SPARSEMARK_MAY_INSTALL.
# usage: provide-kokkos.sh serial|openmp|cuda|hip [GPU_ARCH]      CXX names the host compiler
set -euo pipefail
source "$(dirname "$0")/common.sh"
shopt -s nullglob

backend=$1

has_backend() { grep -qsi "(Kokkos_DEVICES .*$backend" /dev/null "$1"/lib*/{,*/}cmake/Kokkos/KokkosConfig*.cmake; }

has_kernels() { [[ -n $(echo "$1"/lib*/{,*/}cmake/KokkosKernels/*Config.cmake) ]]; }

take() {
  printf '%s\n' "$@"
  exit
}

# Unpacks a package and its own library into the cache, and prints their prefix. That takes no root.
unpack() {
  local package=$1 version folder library
  has apt-get && [[ $backend =~ serial|openmp ]] && version=$(candidate "$package") && [[ -n $version ]] || return
  folder=$cache/$package-${version//[^0-9A-Za-z.]/-}
  if [[ ! -f $folder/complete ]]; then
    library=$(LC_ALL=C apt-cache depends "$package" | awk '$1 == "Depends:" && $2 ~ /kokkos/ { print $2 }')
    mkdir -p "$folder"
    (cd "$folder" && apt-get -qq -o "APT::Sandbox::User=$(id -un)" download "$package" "$library" >&2) || return
    for file in "$folder"/*.deb; do dpkg-deb --extract "$file" "$folder" && rm "$file" || return; done
    touch "$folder/complete"
  fi
  echo "$folder/usr"
}

# Debian's CMake files give the headers' installed place, and name empty archives that its package leaves out.
relocate() {
  local archive
  sed -i "s|\"/usr/include|\"$1/include|" "$1"/lib/*/cmake/Kokkos/KokkosTargets.cmake
  sed -n 's/.*IMPORTED_LOCATION.*_IMPORT_PREFIX}\(.*\.a\)"$/\1/p' "$1"/lib/*/cmake/Kokkos/KokkosTargets-*.cmake |
    while read -r archive; do [[ -f $1$archive ]] || ar rc "$1$archive"; done
}

if [[ -n ${SPARSEMARK_MAY_INSTALL:-} ]] && ! has_kernels /usr && offered=$(unpack libtrilinos-kokkos-dev) &&
  has_backend "$offered"; then
  install_optional "the distribution's Kokkos" libtrilinos-kokkos{,-kernels}-dev lib{blas,lapack}-dev
fi
if has_backend /usr && has_kernels /usr; then take "the distribution's package" /usr; fi

if "$root/ci/kokkos-source.sh" >/dev/null; then
  prefix=$("$root/ci/build-kokkos.sh" "$@")
  take "built from the distribution's source" "$prefix"
fi

# That costs only a peer.
bare="the distribution's package, without Kokkos Kernels"
if prefix=$(unpack libkokkos-dev) && has_backend "$prefix"; then
  relocate "$prefix"
  take "$bare" "$prefix"
fi
if has_backend /usr; then take "$bare" /usr; fi
die "the distribution has no Kokkos for $backend; install Kokkos 3.4 or later and name it in Kokkos_ROOT"
