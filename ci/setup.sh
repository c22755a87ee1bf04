#!/usr/bin/env bash
# Installs what a preset needs and lacks, saying so, and configures it. cmake/Kokkos.cmake chooses the Kokkos.
# usage: setup.sh [serial|openmp|cuda|hip|sanitize] [--no-tests]      --no-tests leaves out what only the tests need
set -euo pipefail
source "$(dirname "$0")/common.sh"

preset=${1:-openmp}
[[ $preset =~ ^(serial|openmp|cuda|hip|sanitize)$ ]] ||
  die "unknown preset '$preset'; the presets are serial, openmp, cuda, hip and sanitize"
[[ ${2:---no-tests} == --no-tests ]] || die "usage: ci/setup.sh [PRESET] [--no-tests]"
tests=true
[[ -z ${2:-} ]] || tests=false
mkl_version=2025.3.1
oldest_cmake=3.25

# Whether a program is missing or the distribution's. Otherwise it is a site's own, which comes first.
distributions() { [[ $(command -v "$1") =~ ^$|^(/usr)?/bin/ ]]; }

install_rocm() {
  install_packages hipcc libamdhip64-dev
  # Its name may end in hipcc's version of LLVM.
  install_packages "$(dpkg-query -W -f '${Depends}, ${Recommends}, rocm-device-libs' hipcc |
    grep -oE 'rocm-device-libs(-[0-9]+)?' | sed -n 1p)"
  install_optional "the hipSPARSE peer" libhipsparse-dev
}

install_system_packages() {
  install_packages g++ ninja-build pkg-config python3-venv ca-certificates libbenchmark-dev libcli11-dev libfmt-dev \
    nlohmann-json3-dev libhwloc-dev
  has cmake || install_packages cmake
  install_optional "a compiler cache" ccache
  install_optional "study files" libtomlplusplus-dev
  install_optional "compressed and .npz files" libarchive-dev
  install_optional ".mat files" libmatio-dev zlib1g-dev
  install_optional "downloads" libcurl4-openssl-dev libssl-dev
  if distributions mpicxx; then
    install_optional "MPI" libopenmpi-dev openmpi-bin
    [[ ! $preset =~ serial|openmp || -n ${PETSC_DIR:-} ]] || install_optional "the PETSc peer" petsc-dev
  fi
  if [[ $preset == hip ]] && distributions hipcc; then install_rocm; fi
  if $tests; then
    install_packages libgtest-dev
    install_optional "the test of Google Benchmark's compare.py" libbenchmark-tools
    # Where Chromium is a snap, apt offers nothing under this name.
    has chromium || [[ -z $(candidate chromium) ]] || install_optional "the tests in a browser" chromium
  fi
}

# The Python environment holds the report's dependencies and the test tools, but not the report itself, which runs
# from the checkout.
install_python_packages() {
  local extra="" wanted python=python3
  wanted=$(sha256sum <"$root/plots/pyproject.toml")
  ! $tests || extra="[dev]"
  [[ ! -f $venv/installed || $(<"$venv/installed") != "$extra$wanted" && $(<"$venv/installed") != "[dev]$wanted" ]] ||
    return 0
  say "installing the report's Python packages into $venv"
  ! has apt-get || python=/usr/bin/python3
  [[ -x $venv/bin/pip ]] || $python -m venv --clear "$venv"
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  cp -r "$root/plots/." "$copy" # pip leaves build files beside what it installs.
  "$venv/bin/pip" install --quiet "$copy$extra" >&2
  "$venv/bin/pip" uninstall --quiet --yes sparsemark-report >&2
  echo "$extra$wanted" >"$venv/installed"
}

install_cmake_if_old() {
  local version=0
  ! has cmake || version=$(cmake --version | sed -n 's/^cmake version //p')
  printf '%s\n' $oldest_cmake "$version" | sort --check=quiet --version-sort && return
  say "installing CMake into $cache/cmake, since there is none of version $oldest_cmake or later"
  "$venv/bin/pip" install --quiet "cmake>=$oldest_cmake" >&2
  mkdir -p "$cache/cmake/bin"
  ln -sf "$venv"/bin/{cmake,ctest,cpack} "$cache/cmake/bin"
  hash -r
}

# Without its dependencies, which would bring a second OpenMP runtime and a second hwloc.
install_mkl() {
  [[ $(uname -m) == x86_64 && -z ${MKLROOT:-} && ! -d $venv/lib/cmake/mkl ]] || return 0
  say "installing Intel's MKL, a peer, into $venv"
  "$venv/bin/pip" install --quiet --no-deps {mkl,mkl-include,mkl-devel}==$mkl_version >&2 ||
    say "MKL could not be installed; going on without it"
}

[[ $preset != cuda ]] || has nvcc || die "the cuda preset needs the CUDA toolkit, with nvcc on PATH"
if has apt-get; then
  install_system_packages
else
  say "there is no apt here, so the dependencies in docs/building.md must be installed by other means"
  for program in ninja pkg-config python3; do has $program || die "$program is missing"; done
fi
install_python_packages
install_cmake_if_old
[[ ! $preset =~ serial|openmp ]] || install_mkl

SPARSEMARK_MAY_INSTALL=1 cmake -S "$root" --preset "$preset" >&2
