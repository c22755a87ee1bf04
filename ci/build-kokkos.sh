#!/usr/bin/env bash
# Builds the distribution's Kokkos and Kokkos Kernels for one backend into the cache, once, and prints where they are.
# usage: build-kokkos.sh serial|openmp|cuda|hip [GPU_ARCH]      CXX names the host compiler
set -euo pipefail
source "$(dirname "$0")/common.sh"

backend=$1
arch=${2:-}
compiler=${CXX:-c++}
source_dir=$("$root/ci/kokkos-source.sh")
# Such as 304 for 3.4.
version=$(awk -F'[ )]' '/^set\(Kokkos_VERSION_M(AJ|IN)OR / { v = 100 * v + $2 } END { print v }' "$source_dir/kokkos/CMakeLists.txt")
# Another compiler, or a change to this recipe, gets its own installation.
recipe=$({ cat "$0"; echo "$version"; "$compiler" -dumpfullversion -dumpversion; realpath "$(command -v "$compiler")"; } |
  sha256sum | cut -c1-8)
prefix=$cache/kokkos-$backend${arch:+-$arch}-$recipe

# Prints Kokkos's name for an NVIDIA architecture. One that is newer than Kokkos takes the place of its latest.
name_cuda_arch() {
  local name code
  read -r name code < <(sed -n 's/^check_cuda_arch(\([A-Z0-9]*\) *sm_\([0-9]*\)).*/\1 \2/Ip' cmake/kokkos_arch.cmake |
    awk -v wanted="${arch//[^0-9]/}" '$2 <= wanted' | sort -k2n | tail -n 1)
  sed -i "s/($name  *sm_$code)/($name $arch)/" cmake/kokkos_arch.cmake
  sed -i "s/^default_arch=.*/default_arch=\"$arch\"/" bin/nvcc_wrapper
  sed -i 's/case 9: return 4;/case 9: case 10: case 11: case 12: return 4;/' core/src/Cuda/Kokkos_Cuda_BlockSize_Deduction.hpp
  echo "$name"
}

name_hip_arch() {
  if ((version >= 402)); then
    grep -qw "AMD_${arch^^}" cmake/kokkos_arch.cmake || die "this Kokkos does not know $arch; name a newer one in Kokkos_ROOT"
    echo "AMD_${arch^^}"
  else
    [[ $arch == gfx9* ]] || die "this Kokkos runs only on 64-lane AMD GPUs (gfx9); for $arch name a newer one in Kokkos_ROOT"
    sed -i "s/VEGA908 gfx908/VEGA908 $arch/" cmake/kokkos_arch.cmake
    echo VEGA908
  fi
}

update_for_cuda() {
  local cuda=core/src/Cuda device='cudaMemLocation{cudaMemLocationTypeDevice, '
  if ((version < 400)); then
    # Its half type no longer compiles. Nothing here uses it, and Kokkos falls back on float.
    sed -i 's/^#if !(defined(KOKKOS_COMPILER_CLANG)/#if 0 \&\& !(defined(KOKKOS_COMPILER_CLANG)/' $cuda/Kokkos_Cuda_Half.hpp
    # It gives most of L1 to shared memory in every team kernel. Kokkos 4 leaves that split to the driver; so do we.
    sed -i 's/prefer_shmem ? cudaFuncCachePreferShared/prefer_shmem ? cudaFuncCachePreferNone/' $cuda/Kokkos_Cuda_KernelLaunch.hpp
  fi
  # CUDA 13 changed the arguments of three calls, and Kokkos 4.7 is the first to know.
  (($(nvcc --version | sed -n 's/.*release \([0-9]*\).*/\1/p') >= 13 && version < 407)) || return 0
  sed -i -e "s/\(cudaMemPrefetchAsync(ptr, bytes,\) space.cuda_device(),/\1 ${device}space.cuda_device()}, 0,/" \
    -e "s/\(cudaMemPrefetchAsync(devPtr, count,\) dstDevice,/\1 ${device}dstDevice}, 0,/" \
    -e "s/\(cudaMemAdvise(devPtr, count, advice,\) device)/\1 ${device}device})/" \
    -e 's/\(cudaGraphAddDependencies(graph, from, to,\)/\1 nullptr,/' \
    $cuda/Kokkos_CudaSpace.cpp $cuda/Kokkos_Cuda_Instance.hpp
  ((version >= 400)) || sed -i 's/&cuda_node, 1));/\&cuda_node, nullptr, 1));/' $cuda/Kokkos_Cuda_Graph_Impl.hpp
}

build() {
  local work=$1 options=(-DKokkos_ENABLE_SERIAL=ON) name
  cd "$work/kokkos"
  # GCC 13 and later no longer include this by way of other headers.
  ((version >= 400)) || sed -i '1i #include <cstdint>' core/src/impl/Kokkos_MemoryPool.cpp
  case $backend in
    serial) ;;
    openmp) options+=(-DKokkos_ENABLE_OPENMP=ON) ;;
    cuda)
      name=$(name_cuda_arch)
      update_for_cuda
      export NVCC_WRAPPER_DEFAULT_COMPILER=$compiler
      compiler=$work/kokkos/bin/nvcc_wrapper
      options+=(-DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON "-DKokkos_ARCH_$name=ON")
      ;;
    hip)
      name=$(name_hip_arch)
      export HCC_AMDGPU_TARGET=$arch
      compiler=$(command -v hipcc)
      options+=(-DKokkos_ENABLE_HIP=ON "-DKokkos_ARCH_$name=ON")
      ;;
  esac
  local common=(-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=$((version >= 407 ? 20 : 17))
    -DCMAKE_CXX_SCAN_FOR_MODULES=OFF -DCMAKE_POLICY_VERSION_MINIMUM=3.10 -DCMAKE_POSITION_INDEPENDENT_CODE=ON
    "-DCMAKE_CXX_COMPILER=$compiler" "-DCMAKE_INSTALL_PREFIX=$prefix")
  cmake -S "$work/kokkos" -B "$work/core" "${common[@]}" "${options[@]}"
  cmake --build "$work/core" --target install
  # Without instantiations Kokkos Kernels is header-only, so the peer compiles with our flags. Its vendor back ends
  # are off because those libraries are peers in their own right.
  cmake -S "$work/kokkos-kernels" -B "$work/kernels" "${common[@]}" "-DKokkos_ROOT=$prefix" \
    -DKokkosKernels_ADD_DEFAULT_ETI=OFF -DKokkosKernels_ENABLE_TPL_{CUBLAS,CUSPARSE,CUSOLVER}=OFF
  cmake --build "$work/kernels" --target install
  touch "$prefix/complete"
}

mkdir -p "$cache"
exec {lock}>"$cache/kokkos.lock"
flock "$lock"
if [[ ! -f $prefix/complete ]]; then
  say "building Kokkos and Kokkos Kernels for $backend${arch:+ ($arch)} into $prefix; this takes a minute or two, once"
  work=$(mktemp -d "$cache/build.XXXXXX")
  trap 'status=$?; ((status == 0)) || { tail -n 30 "$prefix.log"; say "the full log is $prefix.log"; } >&2; rm -rf "$work"' EXIT
  cp -r "$source_dir"/. "$work"
  (build "$work") >"$prefix.log" 2>&1
fi
echo "$prefix"
