#!/usr/bin/env bash
# The slow checks of portability, which .ci/run leaves out. CONTRIBUTING.md says what each leg shows.
# Most take Debian, and root or sudo.
# usage: compat.sh [debian12|debian13|sid|gcc13|clang|5.2|4.5|arm|gpus|nodes]...      all by default
set -euo pipefail
source "$(dirname "$0")/common.sh"
source "$root/ci/compat/roots.sh"

libraries=(libbenchmark-dev libcli11-dev libfmt-dev nlohmann-json3-dev libhwloc-dev libgtest-dev)
# Nothing is timed here, and -O1 takes half as long to compile.
quick=(-G Ninja --log-level=WARNING "-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG")

readme_commands() {
  bare_root "$1"
  inside ci/bench.sh
  inside ci/test.sh
}

# usage: kernel_tests SUITE LEG PRESET COMPILER PACKAGE...
kernel_tests() {
  local build=build/$2 preset=$3 compiler=$4
  used_root "$1"
  install_inside g++ cmake ninja-build pkg-config ccache python3 "${libraries[@]}" "${@:5}"
  # The distribution's libraries need its own C++ runtime, which is newer than an older compiler's.
  inside env SPARSEMARK_MAY_INSTALL=1 cmake -B "$build" "${quick[@]}" -DSPARSEMARK_BACKEND="$preset" \
    -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_CXX_FLAGS="${strict:-}" -DCMAKE_CXX_STANDARD_LIBRARIES=-l:libstdc++.so.6
  inside cmake --build "$build" --target test_kernels
  inside env OMP_PROC_BIND=false "$build/bin/test_kernels" --gtest_brief=1
}

# The same and `selftest`, on a Kokkos that is new enough to deprecate things.
on_current_kokkos() {
  strict="-Werror=deprecated -Werror=deprecated-declarations" kernel_tests sid "$@"
  inside cmake --build "build/$1" --target sparsemark
  inside "build/$1/bin/sparsemark" selftest
}

# The kernels' tests for aarch64 under qemu: without vector code, with NEON, and with SVE as wide as a Graviton 3's and
# an A64FX's. The whole program is compiled and linked once.
emulated_arm() {
  used_root trixie
  inside dpkg --add-architecture arm64
  install_inside g++-aarch64-linux-gnu qemu-user cmake ninja-build pkg-config ccache python3 libcli11-dev \
    nlohmann-json3-dev lib{benchmark,fmt,hwloc,gtest}-dev:arm64 libgomp1:arm64
  local name arch bits
  while read -r name arch bits; do
    inside env PKG_CONFIG_LIBDIR=/usr/lib/aarch64-linux-gnu/pkgconfig cmake -B "build/$name" "${quick[@]}" \
      -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
      -DCMAKE_DISABLE_FIND_PACKAGE_{MPI,MKL,LibArchive,CURL,tomlplusplus}=ON -DSPARSEMARK_CPU_ARCH="$arch" \
      -DCMAKE_CXX_FLAGS="${bits:+-msve-vector-bits=$bits}" </dev/null
    inside cmake --build "build/$name" --target test_kernels </dev/null
    inside env OMP_PROC_BIND=false OMP_WAIT_POLICY=passive \
      qemu-aarch64 -cpu "max,sve-default-vector-length=$((${bits:-128} / 8))" "build/$name/bin/test_kernels" \
      --gtest_brief=1 </dev/null
  done <<<"sve256 armv8.2-a+sve 256
    neon armv8-a
    scalar armv8-a+nosimd
    sve512 armv8.2-a+sve 512"
  inside cmake --build build/neon --target sparsemark
}

every_gpu() {
  "$root/ci/setup.sh" cuda
  "$venv/bin/python" "$root/ci/compat/gpu_targets.py" "$root/build/cuda"
  SPARSEMARK_GPU_ARCH=gfx90a "$root/ci/gpu-build.sh" hip
}

two_nodes() {
  "$root/ci/setup.sh" openmp
  install_packages iproute2
  cmake --build "$root/build/openmp" --target sparsemark
  as_root unshare --net --mount "$root/ci/compat/two-nodes.sh" "$root/build/openmp/bin/sparsemark"
}

(($#)) || set -- debian12 debian13 sid gcc13 clang 5.2 4.5 arm gpus nodes
for leg; do
  case $leg in
    debian12) readme_commands bookworm ;;
    debian13) readme_commands trixie ;;
    sid) readme_commands sid ;;
    gcc13) kernel_tests trixie gcc13 openmp g++-13 g++-13 ;;
    clang) kernel_tests sid clang openmp clang++ clang libomp-dev ;;
    5.2) on_current_kokkos 5.2 openmp g++ ;;
    4.5) on_current_kokkos 4.5 serial g++ ;;
    arm) emulated_arm ;;
    gpus) every_gpu ;;
    nodes) two_nodes ;;
    *) die "unknown leg '$leg'; see the top of $0" ;;
  esac
  say "the $leg leg passed"
done
