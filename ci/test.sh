#!/usr/bin/env bash
# Installs what is missing, builds with warnings as errors, and runs all tests
# and linters.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

install_packages llvm-22-tools libgtest-dev libgmock-dev librapidcheck-dev python3 \
  libclang-rt-22-dev jq procps slurm-wlm munge iproute2 dpkg-dev file git chromium \
  spirv-tools vulkan-validationlayers mlir-19-tools python3-pip
install_vulkan
install_ptxas
# Downloads go on beside the build. What they need of apt is installed above.
{
  "$root/ci/compilers.sh" >/dev/null
  fetch_model minilm-layer || say "warning: MiniLM could not be downloaded, so its test is skipped"
} &
downloads=$!
build_project all -DFORALL_BUILD_TESTS=ON -DFORALL_BUILD_FUZZERS=ON -DFORALL_WERROR=ON
wait "$downloads"
"$root/ci/package.sh" --tarball >/dev/null
"$root/ci/lint.sh"
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error
FORALL_SEED=1 FORALL_BIN=$build/bin "$root/ci/libfuzzer.sh" 5 "$build/libfuzzer"
"$root/ci/coverage.sh"
