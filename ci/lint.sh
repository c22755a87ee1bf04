#!/usr/bin/env bash
# Checks the format and runs the linters, on tests too. Needs the openmp, cuda and hip presets configured.
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$root"

# The versions are fixed because each release formats and warns a little differently.
install_packages clang-format-14 clang-tidy-14 libomp-14-dev shellcheck valgrind
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-14 --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR

# Debian has no actionlint, so it comes from conda-forge.
actionlint=$cache/actionlint-1.7.12
if [[ ! -d $actionlint ]] && has micromamba; then
  micromamba create --quiet --yes --prefix "$actionlint" --channel conda-forge "actionlint=${actionlint##*-}"
fi
if [[ -d $actionlint ]]; then "$actionlint/bin/actionlint"; else skip "actionlint: installing it takes micromamba"; fi

"$venv/bin/python" ci/checks/structure.py
"$venv/bin/ruff" check
"$venv/bin/ruff" format --check
"$venv/bin/mypy" --config-file plots/pyproject.toml plots/sparsemark_report docs/tools
"$venv/bin/mypy" --strict ci/*/*.py
"$venv/bin/python" ci/checks/tidy.py "$cache/tidy" build/openmp build/cuda build/hip
