name: Nightly campaign
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v7
      - run: ci/campaign.sh shard campaign-out "$SHARD" "$SHARDS" "$GITHUB_RUN_ID" --time 1h
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: campaign-out/shard-${{ matrix.shard }}

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: campaign-out
      - run: ci/campaign.sh merge campaign-out
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: campaign-out/merged

  libfuzzer:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        target: [fuzz-pair, fuzz-upstream, fuzz-directives, fuzz-known-issues, fuzz-bundle, fuzz-findings]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      # Each night starts from the last night's corpus, failures or not.
      - uses: actions/cache/restore@v6
        with:
          path: libfuzzer-out/corpus
          key: corpus-${{ matrix.target }}-${{ github.run_id }}
          restore-keys: corpus-${{ matrix.target }}-
      - run: ci/libfuzzer.sh 1800 libfuzzer-out "$TARGET"
      - if: always()
        uses: actions/cache/save@v6
        with:
          path: libfuzzer-out/corpus
          key: corpus-${{ matrix.target }}-${{ github.run_id }}
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: artifacts-${{ matrix.target }}
          path: libfuzzer-out/artifacts
