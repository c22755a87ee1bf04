#!/usr/bin/env bash
# Measures one machine's reference results and studies into out/reference. After an interruption, it goes on from there.
# It needs the SuiteSparse matrices and the meshes of SPARSEMARK_TEST_DATA, and an idle machine. See docs/performance.md.
# usage: [SPARSEMARK_PARTS=REGEX] reference.sh BIN_FOLDER NAME [OPTION...]      options go to the run of the default suites
set -euo pipefail
source "$(dirname "$0")/common.sh"

(($# >= 2)) || die "usage: ci/reference.sh BIN_FOLDER NAME [OPTION...]"
[[ -x $1/sparsemark ]] || die "there is no sparsemark in $1"
PATH=$(realpath "$1"):$PATH
name=$2

# A result records its command, so the paths in that are kept relative.
mkdir -p "$root/out/reference"
ln -sfn "$root/studies" "$root/out/reference/studies"
for folder in suitesparse suitesparse-more meshes; do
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
stiffness=(--matrix suitesparse/bcsstk14.mtx.gz --matrix suitesparse/bcsstk18.mtx.gz)
definite=()
for matrix in 1138_bus bcsstk{13,14,16,17,18} bcsstm25 Chem97ZtZ crystm03 G2_circuit gridgena Journals nos7 s3rmt3m3 Trefethen_2000; do
  definite+=(--matrix suitesparse*/"$matrix".mtx.*)
done
gpu=''
[[ ! $(sparsemark list variants) =~ cusparse|hipsparse ]] || gpu=1
# Large enough to leave the caches.
if [[ $gpu ]] || (($(nproc) >= 8)); then
  plane=4500 cube=240 dense_cube=155
else
  plane=2000 cube=140 dense_cube=90
fi

wanted() { [[ $1 =~ ${SPARSEMARK_PARTS:-.} ]]; }

# usage: [ranks=N [cores=EACH]] measure PART OPTION...
measure() {
  wanted "${1:-main}" || return 0
  local file=$name${1:+-$1}.json
  ${ranks:+mpirun --oversubscribe --bind-to core:overload-allowed ${cores:+--map-by "slot:PE=$cores"} -n "$ranks"} \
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
  --variant 'tuned|alg|mkl' --repetitions 3 --no-ceilings
measure tiled spmv --matrix set:irregular "${tiled[@]}" --variant 'csr|sliced|packed|swept|tuned|mkl' --repetitions 3
measure interleaved spmv "${interleaved[@]}" --variant 'vector|packed|tuned|alg|mkl' --repetitions 3 --no-ceilings
measure vectors spmm --matrix set:regular --variant 'tuned|cusparse|mkl' --repetitions 3
measure tiled-vectors spmm --vectors 8 "${tiled[@]}" --variant 'tuned|cusparse|mkl' --repetitions 3 --no-ceilings
measure transpose spmv --transpose --matrix set:regular "${tiled[@]}" --variant 'tuned|cusparse|mkl' --repetitions 3 \
  --no-ceilings
measure solve solve "${stiffness[@]}" --kernel '^cg(-jacobi)?-solve$' \
  --variant 'tuned|alg1|graph$|graph-sell|mkl' --repetitions 3 --no-ceilings
measure time-to-solution solve --matrix "set:solves${gpu:+-large}" --kernel time-to-solution --variant 'tuned|^cg-jacobi|hypre|petsc|amgx' \
  --repetitions 3 --no-ceilings --energy best
measure definite solve "${definite[@]}" --kernel time-to-solution --variant '^(tuned|cg-jacobi)$' --no-ceilings

measure study-mesh mesh --matrix mesh:cells=5e6 --reorder rcm
if [[ $gpu ]]; then
  measure study-mdual mesh --matrix meshes/mdual.graph.gz --no-ceilings
  ! wanted study-residency || sparsemark convert banded:n=1000000,width=3 banded-1000000.mtx --overwrite
  measure study-residency --config studies/residency.toml "${stiffness[@]}" --matrix banded-1000000.mtx --repetitions 3
  measure study-dense --config studies/dense.toml
  measure study-pool coschedule "${definite[@]}" --shuffles 3 --no-ceilings
  measure study-coschedule coschedule --shuffles 5 --no-ceilings
  one_pool=(coschedule --no-ceilings --pools 16 --shuffles 3 --variant 'sequential|random|aware')
  measure study-coschedule-6-streams "${one_pool[@]}" --streams 6
  measure study-coschedule-no-priorities "${one_pool[@]}" --priorities off
  ranks=2 measure study-dense-2-ranks dense --threads 1 --precision float --gemm 1001x515x777 --shares 0,1 \
    --variant 'overl|one-|even|weigh|given' --repetitions 3 --no-ceilings
  ranks=2 measure study-2-ranks distributed --matrix stencil:points=7,n=100,shift=0.001 --matrix circuit:n=2e5 \
    --matrix fem:nodes=20000 --matrix banded:n=1 --scaling strong --repetitions 3 --no-ceilings
else
  measure study-schedule --config studies/schedule.toml "${stiffness[@]}" --matrix banded:n=3e6,width=3 \
    --matrix rmat:scale=20,degree=20 --repetitions 5
  measure study-one-process cg --matrix set:regular-large --kernel '^cg$' --variant tuned --no-ceilings
  on_ranks=(distributed --matrix set:regular-large --ranks all --scaling strong --no-ceilings)
  ranks=$(nproc) measure study-all-ranks "${on_ranks[@]}"
  (($(nproc) < 8)) || ranks=4 cores=$(($(nproc) / 4)) measure study-4-ranks "${on_ranks[@]}" --kernel '^cg$' --variant '^tuned'
  ranks=2 measure study-scaling distributed --no-ceilings
  GLIBC_TUNABLES=glibc.malloc.hugetlb=1 ranks=2 measure study-petsc distributed --matrix set:regular \
    --matrix fem:nodes=150000,shift=0.001 --matrix stencil:points=5,n=64 --ranks all --profile full --repetitions 5 --no-ceilings
  ranks=8 measure study-memory distributed --matrix stencil:points=7,n=100 --matrix fem:nodes=50000 --matrix circuit:n=1e6 \
    --matrix rmat:scale=18 --scaling strong --variant '^tuned' --repetitions 1 --no-ceilings
fi
say "the results are in $PWD; results/ takes the .json.gz files, and results/studies/ those of the studies"
