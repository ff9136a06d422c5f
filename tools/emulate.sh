#!/bin/sh
# Runs tests on an emulated CPU without AVX, where a wide instruction that has
# leaked out of its kernel would crash. Needs qemu-user, on x86-64 Linux.
set -eu

# OpenBLAS must pick its kernels for the emulated CPU.
unset OPENBLAS_CORETYPE
# qemu crashes when cli cancels its timer thread at exit.
export CLI_NO_THREAD=1
emulate() {
  R CMD qemu-x86_64 -cpu Nehalem "$(R RHOME)/bin/exec/R" --no-echo \
    --no-restore "$@"
}
echo 'stopifnot(mixwell::instruction_sets() == "baseline")' | emulate
emulate --file=tools/test.R --args "${1:-kernels}"
