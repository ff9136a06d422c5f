#!/bin/sh
# Compiles the kernels, and the threads that run them, for other platforms.
# Needs Debian's g++-aarch64-linux-gnu and g++-mingw-w64-x86-64-posix.
set -eu

mkdir -p build/cross
for compiler in aarch64-linux-gnu-g++ x86_64-w64-mingw32-g++-posix; do
  for file in src/kernels/*.cpp src/core/workers.cpp; do
    $compiler -std=gnu++17 -O2 -fopenmp -Wall -Wextra -Werror -Isrc -c "$file" \
      -o "build/cross/$compiler-$(basename "$file" .cpp).o"
  done
  echo "Compiled with $compiler"
done
