name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    # .ci/run relies on Debian 12's linters and SUNDIALS.
    container: debian:12
    timeout-minutes: 120
    steps:
      # Before the checkout, which without git would leave no repository for the linters to list.
      - name: Install the system's tools
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends bzip2 ca-certificates cmake g++ git make
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
        env:
          DEBIAN_FRONTEND: noninteractive

      - uses: actions/checkout@v4

      # nvcc without conda's own compilers, which cannot build against Debian's SUNDIALS and MPI.
      - name: Install micromamba and CUDA
        id: cuda
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: cuda
          create-args: cuda-nvcc-impl=13.0 cuda-cudart-dev cuda-cccl cuda-nvtx-dev cuda-version=13.0
          init-shell: none

      - run: .ci/run
        env:
          CUDACXX: ${{ steps.cuda.outputs.environment-path }}/bin/nvcc
