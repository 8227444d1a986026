name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The Slurm test makes namespaces.
      options: --privileged
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: apt-get update && apt-get install -y bzip2 ca-certificates
      - uses: mamba-org/setup-micromamba@v2
      - run: ci/test.sh
      - name: Gate a compiler against itself
        uses: ./
        with:
          baseline: build/compilers/mlir-19
          candidate: build/compilers/mlir-19
          time: 20s
