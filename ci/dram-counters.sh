#!/usr/bin/env bash
# Prints the bytes that one tuned product moves through an NVIDIA GPU's memory, for each matrix of the large regular set,
# as Nsight Compute counts them. docs/performance.md holds them against the moved bytes.
# usage: dram-counters.sh BIN_FOLDER
set -euo pipefail
source "$(dirname "$0")/common.sh"

(($# == 1)) || die "usage: ci/dram-counters.sh BIN_FOLDER"
[[ -x $1/sparsemark ]] || die "there is no sparsemark in $1"
has ncu || die "Nsight Compute's ncu is not on PATH"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

printf 'matrix\tbytes_read\tbytes_written\n'
for matrix in $("$1/sparsemark" list sets | awk '/^set:/ { set = $1; next } set == "set:regular-large"'); do
  # The first launches verify the product, and one of those reads y.
  ncu --clock-control none --metrics dram__bytes_read.sum,dram__bytes_write.sum --print-units base --csv \
    --kernel-name-base demangled --kernel-name regex:MultiplySlots --launch-skip 3 --launch-count 1 --log-file "$scratch/counts" \
    "$1/sparsemark" run spmv --matrix "$matrix" --variant '^tuned$' --no-ceilings --repetitions 1 \
    --overwrite --out "$scratch/result.json" >&2
  awk -F '"' -v matrix="$matrix" -v OFS='\t' '
    /dram__bytes_read/ { read = $(NF - 1) }
    /dram__bytes_write/ { written = $(NF - 1) }
    END { gsub(",", "", read); gsub(",", "", written); if (read == "") exit 1; print matrix, read, written }
  ' "$scratch/counts" || die "ncu counted nothing for $matrix: $(cat "$scratch/counts")"
done
