# docs/regressions.md says what each job does, and how to turn on the GPU runner.
name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  SPARSEMARK_CACHE: /tmp/sparsemark
  CCACHE_DIR: /tmp/sparsemark/ccache
  SPARSEMARK_CPU_ARCH: x86-64-v3 # Runners differ, and share the compiler's cache.

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install what the checkout needs
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The count gate builds the base commit too.
      - uses: ./.github/actions/prepare
      - run: ci/test.sh
      - run: ci/count-gate.sh

  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install what the checkout needs
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # The pull request's merge commit, and its first parent, the base.
      - uses: ./.github/actions/prepare
      - run: ci/perf-gate.sh HEAD^1 --markdown "$GITHUB_STEP_SUMMARY" --junit out/gate.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gate
          path: out/gate.xml

  history:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    concurrency: history
    permissions:
      contents: write
    steps:
      - name: Install what the checkout needs
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/prepare
      - run: ci/record-history.sh >> "$GITHUB_STEP_SUMMARY"
      - run: git push origin performance-history
      - uses: actions/upload-artifact@v4
        with:
          name: history
          path: out/history

  gpu:
    # Not for a fork's pull request. A fork can edit this file, so also require approval for its runs.
    if: vars.SPARSEMARK_GPU_RUNNER == 'true' && (github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - run: ci/test.sh cuda
      - run: ci/perf-gate.sh HEAD^1 cuda --markdown "$GITHUB_STEP_SUMMARY"
