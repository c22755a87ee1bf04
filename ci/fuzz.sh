#!/usr/bin/env bash
# Usage: ci/fuzz.sh [SECONDS]
# Fuzzes each parser under ASan and UBSan. With no argument it is a short run from a fixed seed, for CI. With SECONDS,
# each target runs that long from a new seed and keeps its corpus. A failing input is left in build/fuzz.
set -euo pipefail
source "$(dirname "$0")/common.sh"

[[ $# -le 1 && ${1:-1} =~ ^[1-9][0-9]*$ ]] || die "usage: ci/fuzz.sh [SECONDS]"
install_packages clang cmake libclang-rt-dev libfmt-dev libomp-dev ninja-build zlib1g-dev

build=$root/build/fuzz
cmake -S "$root/tests/fuzz" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++ --log-level=WARNING
cmake --build "$build"

for seeds in "$root"/tests/fuzz/seeds/*; do
  target=${seeds##*/}
  log=$build/$target.log
  if (($#)); then
    arguments=("-max_total_time=$1" "$build/corpus/$target")
    mkdir -p "$build/corpus/$target"
  else
    arguments=(-seed=1 -runs=30000 "$build/short")
    rm -rf "$build/short"
    mkdir "$build/short"
  fi
  if ! OMP_NUM_THREADS=1 "$build/fuzz_$target" -timeout=60 "-artifact_prefix=$build/$target-" "${arguments[@]}" \
    "$seeds" 2>"$log"; then
    tail -n 60 "$log" >&2
    exit 1
  fi
  say "fuzz $target: $(tail -n 1 "$log")"
done
