#!/usr/bin/env bash
# Builds BASE_REF and the checkout as it stands, and times one against the other. See docs/regressions.md.
# usage: perf-gate.sh BASE_REF [serial|openmp|cuda|hip] [OPTION...]      options go to `sparsemark-report gate`
set -euo pipefail
source "$(dirname "$0")/common.sh"

[[ ${1:--} != -* ]] || die "usage: ci/perf-gate.sh BASE_REF [serial|openmp|cuda|hip] [OPTION...]"
commit=$(git -C "$root" rev-parse --quiet --verify "$1^{commit}") ||
  die "'$1' names no commit here; a shallow clone must fetch it first"
shift
preset=openmp
if [[ ${1:--} != -* ]]; then
  preset=$1
  shift
fi
"$root/ci/setup.sh" "$preset"

work=$(mktemp -d)
trap 'git -C "$root" worktree remove --force "$work/source"; rm -rf "$work"' EXIT
git -C "$root" worktree add --quiet --detach "$work/source" "$commit"

# Both get the same Kokkos and options, without the peers, which the gate does not time. The programs' paths are equally long
# because a path's length moves the stack.
build() {
  local source=$1 side=$2 folder=$1/build/gate-$preset
  cmake -S "$source" --preset "$preset" -B "$folder" --fresh --log-level=WARNING -DSPARSEMARK_BUILD_TESTS=OFF \
    -DCMAKE_DISABLE_FIND_PACKAGE_{KokkosKernels,MKL,hipsparse}=ON "-DKokkos_ROOT=$(kokkos_of "$root/build/$preset")" >&2 &&
    cmake --build "$folder" --target sparsemark >&2 &&
    install -D "$folder/bin/sparsemark" "$work/$side/sparsemark"
}
build "$work/source" old || die "the base, $commit, does not build"
build "$root" new || die "the checkout does not build"

"$root/ci/gate-cases.sh" "$work/old/sparsemark" "$work/new/sparsemark" "$@"
