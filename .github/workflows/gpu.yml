# Needs a self-hosted runner with the label `gpu` and an NVIDIA driver. It is
# not run for pull requests, whose code would then run on that machine.
name: GPU
on:
  schedule:
    - cron: "47 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  bundle:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v7
      - run: FORALL_SEED="$GITHUB_RUN_ID" ci/gpu.sh --prepare bundles
      # An artifact would lose the worker's permissions.
      - run: tar -cf bundles.tar bundles
      - uses: actions/upload-artifact@v7
        with:
          name: bundles
          path: bundles.tar

  run:
    needs: bundle
    runs-on: [self-hosted, gpu]
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: bundles
      - run: tar -xf bundles.tar && ci/gpu.sh bundles
