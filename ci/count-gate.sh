#!/usr/bin/env bash
# Counts each kernel's instructions and simulated cache misses under callgrind, in the checkout and in a base commit built
# by the same compiler. Nothing is timed, so a busy machine gives the same answer. See docs/regressions.md.
# usage: count-gate.sh [BASE_REF]
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$root"

# Where this branch left main. On main itself, the state before the latest change to the kernels.
default_base() {
  local fork
  fork=$(git merge-base HEAD origin/main 2>/dev/null || git rev-parse HEAD)
  if [[ $fork != $(git rev-parse HEAD) || -n $(git status --porcelain kernels) ]]; then
    echo "$fork"
  else
    echo "$(git log -1 --format=%H -- kernels)^"
  fi
}

# Leaves a source tree's counts in its build/counts/dumps.
# usage: count SOURCE [CMAKE_OPTION...]
count() {
  local build=$1/build/counts arch=""
  # Valgrind knows neither AVX-512 nor SVE.
  case $(uname -m) in
    x86_64) if grep -qw avx2 /proc/cpuinfo; then arch=x86-64-v3; else arch=x86-64; fi ;;
    aarch64) arch=armv8-a ;;
  esac
  cmake -S "$1" --preset openmp -B "$build" --fresh --log-level=WARNING -DSPARSEMARK_CPU_ARCH=$arch -DCMAKE_CXX_FLAGS= \
    -DCMAKE_DISABLE_FIND_PACKAGE_{KokkosKernels,MKL,PETSc}=ON "${@:2}" >&2
  cmake --build "$build" --target counted_kernels >&2
  rm -rf "$build/dumps"
  mkdir "$build/dumps"
  # The caches are fixed. The environment is emptied, and the path is the same, because their lengths move the stack.
  env -i -C "$build" OMP_NUM_THREADS=1 OMP_PROC_BIND=false "$(command -v valgrind)" --quiet --tool=callgrind \
    --instr-atstart=no --cache-sim=yes --I1=32768,8,64 --D1=32768,8,64 --LL=524288,16,64 \
    --callgrind-out-file=dumps/callgrind.out bin/counted_kernels >"$build/dumps/moved.tsv"
}

[[ $# -le 1 && ${1:-} != -* ]] || die "usage: ci/count-gate.sh [BASE_REF]"
named=${1:-$(default_base)}
base=$(git rev-parse --quiet --verify "$named^{commit}") ||
  die "'$named' names no commit here; a shallow clone must fetch it first"

install_packages valgrind
ci/setup.sh openmp
count "$root"
old=$root/build/counts/base
rm -rf "$old"
mkdir "$old"
git archive "$base" | tar -x -C "$old"
count "$old" "-DKokkos_ROOT=$(kokkos_of build/counts)"

say "comparing with $(git log -1 --format='%h (%s)' "$base")"
git log --format='%(trailers:key=Count-rise,valueonly,unfold)' "$base..HEAD" |
  "$venv/bin/python" ci/checks/counts.py "$old/build/counts/dumps" build/counts/dumps
