# shellcheck shell=bash disable=SC2154
# Sourced by compat.sh: Debian roots, kept in the cache. They take root or sudo.

# Runs a command in the copy of the checkout that is in $debian. The mounts end with the command.
inside() {
  local compiled=${CCACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/ccache} passed=() name
  mkdir -p "$compiled"
  [[ -z ${SPARSEMARK_TEST_DATA:-} ]] || passed+=(SPARSEMARK_TEST_DATA=/data)
  for name in CMAKE_BUILD_PARALLEL_LEVEL CTEST_PARALLEL_LEVEL PIP_INDEX_URL {http,https,no}_proxy; do
    [[ -z ${!name:-} ]] || passed+=("$name=${!name}")
  done
  # shellcheck disable=SC2016
  as_root unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; mount --rbind /sys "$0/sys"
    mkdir -p "$0/ccache" "$0/data"; mount --bind "$1" "$0/ccache"; [ -z "$2" ] || mount --bind -o ro "$2" "$0/data"
    shift 2; exec chroot "$0" env -i -C /src "$@"' "$debian" "$compiled" "${SPARSEMARK_TEST_DATA:-}" \
    HOME=/root PATH=/usr/sbin:/usr/bin CCACHE_DIR=/ccache PIP_CERT=/etc/host-certificates.crt "${passed[@]}" "$@"
}

# Sets $debian to a root of that suite which holds only Debian's base system and a copy of the checkout.
bare_root() {
  local suite=$1 pristine=$cache/roots/$1-base mirror
  debian=$cache/roots/$suite
  if [[ ! -f $pristine/complete ]]; then
    install_packages debootstrap
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || die "apt names no Debian mirror here"
    say "making a Debian $suite root in $pristine"
    as_root rm -rf --one-file-system "$pristine"
    as_root mkdir -p "$pristine"
    as_root unshare --mount debootstrap --variant=minbase "$suite" "$pristine" "$mirror" >/dev/null
    # A caching mirror may hold an index past its date. Its signature is still checked.
    echo 'Acquire::Check-Valid-Until "false";' | as_root tee "$pristine/etc/apt/apt.conf.d/stale-mirror" >/dev/null
    echo force-unsafe-io | as_root tee "$pristine/etc/dpkg/dpkg.cfg.d/no-sync" >/dev/null
    as_root touch "$pristine/complete"
  fi
  as_root rm -rf --one-file-system "$debian"
  as_root cp -a "$pristine" "$debian"
  as_root cp /etc/hosts /etc/resolv.conf "$debian/etc"
  as_root cp /etc/ssl/certs/ca-certificates.crt "$debian/etc/host-certificates.crt"
  copy_checkout
}

# The same, but it keeps what an earlier leg installed and built.
used_root() {
  debian=$cache/roots/$1
  if [[ -d $debian/src ]]; then copy_checkout; else bare_root "$1"; fi
}

copy_checkout() {
  as_root mkdir -p "$debian/src"
  as_root find "$debian/src" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
  tar -C "$root" --exclude={./.git,./build,./out,'./.*_cache',__pycache__} -c . |
    as_root tar -C "$debian/src" -x
}

install_inside() { inside bash -ec 'source ci/common.sh; install_packages "$@"' - "$@"; }
