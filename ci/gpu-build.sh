#!/usr/bin/env bash
# Compiles and links a GPU preset, with its peers, on a machine that cannot run it.
# usage: gpu-build.sh cuda|hip
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$root"

preset=$1
ci/setup.sh "$preset"
# The kernels' tests take nvcc minutes, and are built whenever they are run. For HIP, this is their only check.
targets=(sparsemark)
[[ $preset == cuda ]] || targets+=(test_kernels)
cmake --build --preset "$preset" --target "${targets[@]}"
variants=$("build/$preset/bin/sparsemark" list variants)
[[ $variants == *kokkos-kernels* && $variants =~ cusparse|hipsparse ]] || die "the $preset build lacks a peer"

# A weak symbol here means a lambda outside a static function, which crashes at run time: see kernels/launch/for_each.hpp.
symbols=$(nm "build/$preset"/operations/CMakeFiles/*_kokkos.dir/*/*.o)
shared=$(grep -E ' [VWu] .*__nv_hdl_wrapper_t.*sparsemark' <<<"$symbols" || true)
[[ -z $shared ]] || die "source files share nvcc lambdas: $(head -n 1 <<<"$shared" | c++filt)"

[[ $preset == cuda ]] || exit 0
if [[ $(nvcc --version) != *"release 13.0"* || ${SPARSEMARK_GPU_ARCH:-sm_90} != sm_90 ]]; then
  skip "the machine code's loads and atomics: they are known for nvcc 13.0 and sm_90 only"
  exit 0
fi
# A toolkit may lack the disassembler.
tools=$cache/cuobjdump-13.2.86
[[ -d $tools ]] || "$venv/bin/pip" install --quiet --no-deps --target "$tools" nvidia-cuda-{cuobjdump,nvdisasm}=="${tools##*-}"
listing=build/cuda/sparsemark.sass
PATH=$tools/nvidia/cu13/bin:$PATH cuobjdump --dump-sass build/cuda/bin/sparsemark >"$listing"
"$venv/bin/python" ci/checks/load_order.py <"$listing"

# Only the hash table of EncodeRows asks for a compare-and-swap of 8 bytes. Any other is an addition that became a loop.
loops=$(awk '/Function :/ { name = $3 } /ATOMG?\.E\.CAS\.64/ && name !~ /EncodeRows/ { print name; exit }' "$listing")
[[ -z $loops ]] || die "an atomic addition is a loop, which kernels/portability/atomics.hpp avoids: $(c++filt "$loops")"
