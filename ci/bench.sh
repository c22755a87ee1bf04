#!/usr/bin/env bash
# Sets up, builds, runs the default suites, prints the table, and writes the result and its report under out/.
# usage: bench.sh [serial|openmp|cuda|hip] [OPTION...]      options go to `sparsemark run`
set -euo pipefail
source "$(dirname "$0")/common.sh"

preset=openmp
if [[ ${1:--} != -* ]]; then
  preset=$1
  shift
fi
"$root/ci/setup.sh" "$preset" --no-tests
cmake --build "$root/build/$preset" --target sparsemark >&2

bin=$root/build/$preset/bin
out=$root/out/$preset-$(date +%Y%m%d-%H%M%S)
status=0
"$bin/sparsemark" run --out "$out/result.json" "$@" || status=$?
if [[ -f $out/result.json ]]; then
  "$bin/sparsemark-report" html "$out/result.json" --out "$out" >/dev/null
  say "the result, the report (index.html) and its plots are in $out"
fi
exit $status
