#!/usr/bin/env bash
# Builds Kokkos and Kokkos Kernels for one backend into the cache, once, and prints where they are installed.
# CMake calls this when it finds no Kokkos with the backend it needs.
# usage: build-kokkos.sh serial|openmp|cuda|hip [GPU_ARCH]      CXX names the host compiler
set -euo pipefail
source "$(dirname "$0")/common.sh"

backend=$1
arch=${2:-}
compiler=${CXX:-c++}
# Another compiler, or a change to this recipe, gets its own installation.
recipe=$({ cat "$0"; "$compiler" -dumpfullversion -dumpversion; realpath "$(command -v "$compiler")"; } | sha256sum | cut -c1-8)
prefix=$cache/kokkos-$backend${arch:+-$arch}-$recipe

# Kokkos 3.4 predates CUDA 12 and every GPU after Ampere and gfx908.
update_for_cuda() {
  local cuda=core/src/Cuda
  sed -i "s/sm_35/$arch/" bin/nvcc_wrapper
  sed -i "s/AMPERE86  sm_86/AMPERE86 $arch/" cmake/kokkos_arch.cmake
  # Its half type no longer compiles. Nothing here uses it, and Kokkos falls back on float.
  sed -i 's/^#if !(defined(KOKKOS_COMPILER_CLANG)/#if 0 \&\& !(defined(KOKKOS_COMPILER_CLANG)/' $cuda/Kokkos_Cuda_Half.hpp
  # It gives most of L1 to shared memory in every team kernel. Kokkos 4 leaves that split to the driver; so do we.
  sed -i 's/prefer_shmem ? cudaFuncCachePreferShared/prefer_shmem ? cudaFuncCachePreferNone/' $cuda/Kokkos_Cuda_KernelLaunch.hpp
  if (($(nvcc --version | sed -n 's/.*release \([0-9]*\).*/\1/p') >= 13)); then
    sed -i 's/\(cudaMemPrefetchAsync(ptr, bytes,\) space.cuda_device(),/\1 cudaMemLocation{cudaMemLocationTypeDevice, space.cuda_device()}, 0,/' \
      core/src/Cuda/Kokkos_CudaSpace.cpp
    sed -i 's/&cuda_node, 1));/\&cuda_node, nullptr, 1));/' $cuda/Kokkos_Cuda_Graph_Impl.hpp
  fi
}

build() {
  local work=$1 options=(-DKokkos_ENABLE_SERIAL=ON)
  cd "$work/kokkos"
  case $backend in
    serial) ;;
    openmp) options+=(-DKokkos_ENABLE_OPENMP=ON) ;;
    cuda)
      update_for_cuda
      export NVCC_WRAPPER_DEFAULT_COMPILER=$compiler
      compiler=$work/kokkos/bin/nvcc_wrapper
      options+=(-DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON -DKokkos_ARCH_AMPERE86=ON)
      ;;
    hip)
      sed -i "s/VEGA908 gfx908/VEGA908 $arch/" cmake/kokkos_arch.cmake
      export HCC_AMDGPU_TARGET=$arch
      compiler=$(command -v hipcc)
      options+=(-DKokkos_ENABLE_HIP=ON -DKokkos_ARCH_VEGA908=ON)
      ;;
  esac
  local common=(-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 -DCMAKE_POLICY_VERSION_MINIMUM=3.10
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON "-DCMAKE_CXX_COMPILER=$compiler" "-DCMAKE_INSTALL_PREFIX=$prefix")
  cmake -S "$work/kokkos" -B "$work/core" "${common[@]}" "${options[@]}"
  cmake --build "$work/core" --target install
  # Without instantiations Kokkos Kernels is header-only, so the peer compiles with our flags. Its vendor back ends
  # are off because those libraries are peers in their own right.
  cmake -S "$work/kokkos-kernels" -B "$work/kernels" "${common[@]}" "-DKokkos_ROOT=$prefix" \
    -DKokkosKernels_ADD_DEFAULT_ETI=OFF -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF
  cmake --build "$work/kernels" --target install
  touch "$prefix/complete"
}

if [[ $backend == hip && $arch != gfx9* ]]; then
  die "Kokkos 3.4 runs only on 64-lane AMD GPUs (gfx9); for $arch install Kokkos 4 or later and name it in Kokkos_ROOT"
fi

mkdir -p "$cache"
exec {lock}>"$cache/kokkos.lock"
flock "$lock"
if [[ ! -f $prefix/complete ]]; then
  source_dir=$("$root/ci/kokkos-source.sh")
  say "building Kokkos and Kokkos Kernels for $backend${arch:+ ($arch)} into $prefix; this takes a minute or two, once"
  work=$(mktemp -d "$cache/build.XXXXXX")
  trap 'status=$?; ((status == 0)) || { tail -n 30 "$prefix.log"; say "the full log is $prefix.log"; } >&2; rm -rf "$work"' EXIT
  cp -r "$source_dir"/. "$work"
  (build "$work") >"$prefix.log" 2>&1
fi
echo "$prefix"
