#!/usr/bin/env bash
# Sets up, builds and runs every test. Those on public data need SPARSEMARK_TEST_DATA; see docs/building.md.
# usage: test.sh [serial|openmp|cuda|hip|sanitize] [OPTION...]      options go to ctest
set -euo pipefail
source "$(dirname "$0")/common.sh"

preset=${1:-openmp}
"$root/ci/setup.sh" "$preset"
[[ -z ${SPARSEMARK_TEST_DATA:-} ]] || SPARSEMARK_TEST_DATA=$(realpath "$SPARSEMARK_TEST_DATA")
cd "$root"
cmake --build --preset "$preset"
reports=$root/build/$preset/reports # tests/CMakeLists.txt sends pytest's there too.
rm -rf "$reports"
mkdir -p "$reports/gtest"
GTEST_OUTPUT=xml:$reports/gtest/ ctest --preset "$preset" --output-junit "$reports/ctest.xml" "${@:2}"
