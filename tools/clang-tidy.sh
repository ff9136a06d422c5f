#!/bin/sh
# Runs clang-tidy on the given files, or on all of src but the generated one.
# Headers are checked through the files that include them.
set -eu

headers() { Rscript -e "cat($1)"; }
r=$(headers 'R.home("include")')
rcpp=$(headers 'system.file("include", package = "Rcpp")')
armadillo=$(headers 'system.file("include", package = "RcppArmadillo")')

find "${@:-src}" -name '*.cpp' ! -name RcppExports.cpp |
  xargs -P "${JOBS:-2}" -I {} clang-tidy --quiet {} -- \
    -std=c++17 -fopenmp -DNDEBUG -Wall -Wextra -fno-caret-diagnostics -Isrc \
    -isystem "$r" -isystem "$rcpp" -isystem "$armadillo"
