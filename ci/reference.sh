#!/usr/bin/env bash
# Measures one machine's reference results into out/reference. After an interruption, it goes on from where it was.
# It needs the SuiteSparse matrices of SPARSEMARK_TEST_DATA, and an idle machine. See docs/performance.md.
# usage: [SPARSEMARK_PARTS=REGEX] reference.sh BIN_FOLDER NAME [OPTION...]      options go to the run of the default suites
set -euo pipefail
source "$(dirname "$0")/common.sh"

(($# >= 2)) || die "usage: ci/reference.sh BIN_FOLDER NAME [OPTION...]"
[[ -x $1/sparsemark ]] || die "there is no sparsemark in $1"
PATH=$(realpath "$1"):$PATH
name=$2

# A result records its command, so the paths in that are kept relative.
mkdir -p "$root/out/reference"
for folder in suitesparse suitesparse-more; do
  [[ -d ${SPARSEMARK_TEST_DATA:-}/$folder ]] || die "SPARSEMARK_TEST_DATA must name a folder that holds $folder/"
  ln -sfn "$(realpath "$SPARSEMARK_TEST_DATA/$folder")" "$root/out/reference/$folder"
done
cd "$root/out/reference"

real=()
tiled=()
interleaved=()
for file in suitesparse/*.mtx.* suitesparse-more/*.mtx.*; do
  [[ $file != */mhd1280b.* ]] || continue # complex
  real+=(--matrix "$file")
  [[ $file == suitesparse/* ]] || continue
  tiled+=(--matrix "tile:of=$file,entries=20e6")
  interleaved+=(--matrix "tile:of=$file,entries=20e6,layout=interleaved")
done
definite=()
for matrix in 1138_bus bcsstk{13,14,16,17,18} bcsstm25 Chem97ZtZ crystm03 G2_circuit gridgena Journals nos7 s3rmt3m3 Trefethen_2000; do
  definite+=(--matrix suitesparse*/"$matrix".mtx.*)
done
if [[ $(sparsemark list variants) =~ cusparse|hipsparse ]]; then
  large=-large plane=4500 cube=240 dense_cube=155
else
  large='' plane=2000 cube=140 dense_cube=90
fi

measure() {
  [[ ${1:-main} =~ ${SPARSEMARK_PARTS:-.} ]] || return 0
  local file=$name${1:+-$1}.json
  sparsemark run "${@:2}" --resume --out "$file"
  gzip --best --no-name --keep --force "$file"
}
# Energy takes a second a case on a GPU, so only two parts have it.
export SPARSEMARK_ENERGY=none
measure "" ceilings spmv vector cg "${@:3}"
measure core --energy best --variant 'tuned|^cg-jacobi|alg1|mkl$'
measure real spmv "${real[@]}" --processes 2 --repetitions 3
measure stencils spmv --matrix "stencil:points=5,n=$plane" --matrix "stencil:points=7,n=$cube" \
  --matrix "stencil:points=27,n=$dense_cube" --matrix "poisson:dim=2,n=$plane" --matrix "poisson:dim=3,n=$cube" \
  --variant 'tuned|alg|mkl' --no-ceilings
measure tiled spmv --matrix set:irregular "${tiled[@]}" --variant 'csr|sliced|packed|swept|tuned|mkl' --processes 2
measure interleaved spmv "${interleaved[@]}" --variant 'vector|packed|tuned|alg|mkl' --repetitions 3 --no-ceilings
measure vectors spmm --matrix set:regular --variant 'tuned|cusparse|mkl' --repetitions 3 --no-ceilings
measure tiled-vectors spmm --vectors 8 "${tiled[@]}" --variant 'tuned|cusparse|mkl' --repetitions 3 --no-ceilings
measure transpose spmv --transpose --matrix set:regular "${tiled[@]}" --variant 'tuned|alg|mkl' --no-ceilings
measure solve solve --matrix suitesparse/bcsstk14.mtx.gz --matrix suitesparse/bcsstk18.mtx.gz --kernel '^cg(-jacobi)?-solve$' \
  --variant 'tuned|alg1|graph$|graph-sell|mkl' --repetitions 3 --no-ceilings
measure time-to-solution solve --matrix "set:solves$large" --kernel time-to-solution --variant 'tuned|^cg-jacobi|hypre|petsc|amgx' \
  --repetitions 3 --no-ceilings --energy best
measure definite solve "${definite[@]}" --kernel time-to-solution --variant '^(tuned|cg-jacobi)$' --no-ceilings
[[ -z $large ]] || measure pool coschedule "${definite[@]}" --shuffles 3 --no-ceilings
say "the results are in $PWD; results/ takes the .json.gz files"
