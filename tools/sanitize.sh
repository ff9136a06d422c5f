#!/bin/sh
# Runs the tests on a sanitised build. The first fault ends the run.
set -eu

# R itself is not sanitised, so the runtime has to be loaded ahead of it, and
# with it the C++ library, whose exceptions it intercepts.
library() { $(R CMD config CXX17) -print-file-name="$1"; }
LD_PRELOAD="$(library libasan.so) $(library libstdc++.so)"
export LD_PRELOAD
# R frees little at exit, so a report of leaks would be all its own.
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
export UBSAN_OPTIONS=print_stacktrace=1
Rscript tools/test.R "$@"
