# The CPU job runs everywhere. The GPU job needs a self-hosted runner labelled `gpu`, and the
# repository variable HAS_GPU_RUNNER set to true. docs/machines.md says how to keep that runner safe.
name: Tests

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  cpu:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # This image forbids the user namespaces that bubblewrap needs, until it is told otherwise.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit-cpu
          path: build/junit.xml

  gpu:
    # Only someone with write access can push or start a run by hand. A pull request may be anyone's.
    if: ${{ vars.HAS_GPU_RUNNER == 'true' && github.event_name != 'pull_request' }}
    runs-on: [self-hosted, gpu]
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The tests run every kernel under its four tools, and would only skip that without it.
      - run: compute-sanitizer --version
      - run: make test REQUIRE_GPU=1
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit-gpu
          path: build/junit.xml
