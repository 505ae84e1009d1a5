# Copy this to .github/workflows/wavecheck.yml. It builds once, runs each driver in four shards, then merges
# the shards and holds them to the driver's baseline.
name: wavecheck

on: [push, pull_request]

permissions:
  contents: read

# A baseline holds for one driver version, so every job runs in the same pinned system.
jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ci/packages.sh install build
      - run: make -j"$(nproc)" install PREFIX="$PWD/installed"
      # An artifact loses file modes; a tar file keeps them.
      - run: tar -cf installed.tar installed
      - uses: actions/upload-artifact@v4
        with:
          name: installed
          path: installed.tar

  shard:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        driver: [lavapipe, swiftshader]
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: installed
      - run: tar -xf installed.tar && ci/packages.sh install build gate
      # Status 1 means failures, which the gate job judges. Anything above it is a broken run.
      - run: >
          ci/driver.sh ${{ matrix.driver }} installed/bin/wavecheck run --shard ${{ matrix.shard }}/4 --out out
          || test $? = 1
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.driver }}-${{ matrix.shard }}
          path: out/results.json

  gate:
    needs: shard
    # A skipped job counts as passed, so this one also runs after a broken shard, and finds it missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        include:
          - {driver: lavapipe, baseline: results/lavapipe-22.3/baseline.json}
          - {driver: swiftshader, baseline: results/swiftshader/baseline.json}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: installed
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-${{ matrix.driver }}-*
          path: shards
      - run: tar -xf installed.tar && ci/packages.sh install build
      - run: installed/bin/wavecheck report shards/* --baseline ${{ matrix.baseline }} --out out
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-${{ matrix.driver }}
          path: out
