#!/usr/bin/env bash
# Gates one sparsemark program against another on twelve short cases, on OMP_NUM_THREADS threads or else one.
# usage: gate-cases.sh BASE_PROGRAM NEW_PROGRAM [OPTION...]      options go to `sparsemark-report gate`
set -euo pipefail
source "$(dirname "$0")/common.sh"

(($# >= 2)) || die "usage: ci/gate-cases.sh BASE_PROGRAM NEW_PROGRAM [OPTION...]"

# Few cases a process keep the halves of a pair close in time. Each SpMV variant names its plan, so that a new choice
# by `tuned` cannot pass for a change in a kernel. On a CPU, the first of the vector suite's two shards is its short length.
runs=(
  "spmv --variant '^(csr-row|sliced)$' --matrix stencil:points=7,n=24,values=unsymmetric"
  "spmv --variant '^(csr-vector|csr-merge)$' --matrix rmat:scale=12,degree=16"
  "solve --variant '^tuned$' --matrix stencil:points=5,n=64,shift=0.001"
  "vector --variant '^tuned$' --shard 1/2"
)
options="--no-ceilings --repetitions 3 --out {out}"
commands=()
for run in "${runs[@]}"; do
  commands+=(--base "${1@Q} run $run $options" --new "${2@Q} run $run $options")
done

export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1} PYTHONPATH=$root/plots SPARSEMARK_ENERGY=none
exec "$venv/bin/python" -m sparsemark_report gate "${commands[@]}" --waivers "$root/ci/waivers.txt" "${@:3}"
