#!/bin/bash
# Usage: calibrate.sh [TABLES]
# Makes the shipped calibrations again, from the runs in examples/runs and examples/training,
# and the k-Wave manual's
# tables (manual-*.csv) in the folder TABLES. Build before, and again after to embed them.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
tables=${1:-$root/../shared/data/kwave}

# A calibration records its tables' paths, so all are gathered under their bare names.
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$root"/examples/{runs,training}/*.csv "$tables"/manual-*-{omp,cuda}.csv "$folder"
cd "$folder"

# Usage: fit MACHINE ALGORITHM RUNS...
fit() {
    "$root/build/bin/archsim" fit "$@" -o "$root/algo/calibrations/$2-$1.xml"
}

fit salomon kwave-omp salomon-omp.csv manual-salomon-omp.csv -D fft_library=mkl
fit anselm kwave-omp manual-anselm-omp.csv -D fft_library=mkl
fit anselm kwave-cuda anselm-cuda.csv manual-anselm-cuda.csv
# On one GPU the local Fourier basis is the CUDA solver. The rows with more cores count the host's.
awk -F, 'NR == 1 || $8 == 1' anselm-cuda.csv >anselm-cuda-one-core.csv
fit anselm kwave-multigpu anselm-cuda-one-core.csv manual-anselm-cuda.csv
fit salomon kwave-mpi salomon-mpi.csv
fit dgx-a100 transformer selene.csv vtrain-many-nodes.csv mosaic-a100-*.csv
fit dgx-h100 transformer mosaic-h100.csv
