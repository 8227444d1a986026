#!/usr/bin/env bash
# Runs the linters on all code. It needs the build that ci/test.sh makes.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

install_packages clang-format-22 clang-tidy-22 shellcheck python3-venv
venv=$build/ruff-0.14.0
if [[ ! -x $venv/bin/ruff ]]; then
  say "Installing: ruff, into $venv"
  /usr/bin/python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet ruff==0.14.0
fi

cd "$root"
folders=(campaign cmake compiler core generators oracles targets tests tools)

say "clang-format"
find "${folders[@]}" \( -name '*.cpp' -o -name '*.h' \) -print0 |
  xargs -0 clang-format-22 --dry-run --Werror

say "shellcheck"
shellcheck -x .ci/run ci/*.sh

say "ruff"
"$venv/bin/ruff" check --no-cache --config 'builtins = ["config", "lit_config"]' tests
"$venv/bin/ruff" format --no-cache --check tests

say "clang-tidy"
find "${folders[@]}" -name '*.cpp' -print0 |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p "$build" --quiet
