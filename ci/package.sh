#!/usr/bin/env bash
# Packs the openmp build and the report, installs both elsewhere, and runs the first walkthrough and the examples there.
set -euo pipefail
source "$(dirname "$0")/common.sh"

work=$root/build/package
rm -rf "$work"
mkdir -p "$work/prefix"
cd "$work"
cpack --config "$root/build/openmp/CPackConfig.cmake" -B "$work" >/dev/null
tar -xf sparsemark-*.tar.gz -C prefix --strip-components=1
leaks=$(grep -rlF "$root" prefix/lib*/cmake prefix/include || true)
[[ -z $leaks ]] || die "the package names the checkout in $leaks"

cp -r "$root/plots" source # pip leaves build files beside what it builds.
"$venv/bin/pip" wheel --quiet --no-deps ./source
"$venv/bin/pip" install --quiet --no-deps --target python sparsemark_report-*.whl
report() { PYTHONPATH=$work/python python/bin/sparsemark-report "$@"; }
read -r _ version _ < <(prefix/bin/sparsemark --version)
[[ $(report --version) == "sparsemark-report $version" ]] || die "the report's version is not the program's, $version"

# The sources as they stand, committed to a repository of their own.
git init --quiet repository
cp -r "$root/plots" repository
git -C repository add .
git -C repository -c user.name=sparsemark -c user.email= commit --quiet --message=plots
"$venv/bin/pip" install --quiet --no-deps --target from-git "git+file://$work/repository#subdirectory=plots"

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp -r prefix python from-git "$outside"
for installed in python from-git; do
  mkdir "$outside/$installed.out"
  (cd "$outside/$installed.out" && PATH=$outside/$installed/bin:$outside/prefix/bin:$PATH PYTHONPATH=$outside/$installed \
    python3 "$root/ci/checks/walkthrough.py" "$root/docs/walkthroughs.md" 1)
done

for example in library own-kernel; do
  cmake -S "prefix/share/doc/sparsemark/examples/$example" -B $example -G Ninja --log-level=WARNING \
    -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_CXX_FLAGS=-O1 -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
  CCACHE_BASEDIR=$work cmake --build $example
done
grep -q -- -march= library/build.ninja || die "the library example was compiled without SIMD"
OMP_PROC_BIND=false library/solve_any
OMP_PROC_BIND=false library/solve_poisson | tee library.txt
grep -q '^CrsMatrix: converged' library.txt || die "the library example did not reach Kokkos Kernels"

run=(own-kernel/my_sparsemark run spmv cg solve --matrix "stencil:points=5,n=100,shift=0.01" --variant mine)
"${run[@]}" --repetitions 3 --out mine.json >/dev/null
report table mine.json --format csv >mine.csv
for kernel in spmv cg solve; do grep -q ",$kernel,.*mine" mine.csv || die "the example's $kernel has no row"; done
report html mine.json --out report >/dev/null
[[ -n $(find report -name '*roofline*') ]] || die "the example got no roofline"
