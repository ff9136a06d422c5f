#!/bin/sh
# Installs the package into $MIXWELL_BUILD/library. It compiles a copy of the
# sources, so that each flavour keeps its own objects between builds.
set -eu

copy=$MIXWELL_BUILD/mixwell
library=$MIXWELL_BUILD/library

# What the objects depend on besides the files that src/Makevars lists.
settings=$(
  for name in CXX17 CXX17FLAGS CPPFLAGS; do R CMD config $name; done
  cat "${R_MAKEVARS_USER:-/dev/null}"
  Rscript -e 'for (p in c("Rcpp", "RcppArmadillo")) print(packageVersion(p))'
)
if [ "$settings" != "$(cat "$MIXWELL_BUILD/settings" 2>/dev/null)" ]; then
  rm -rf "$copy"
fi
mkdir -p "$copy" "$library"
printf '%s\n' "$settings" >"$MIXWELL_BUILD/settings"

# tar keeps the files' times, which tell make what has changed.
find "$copy" -type f ! -name '*.o' -exec rm {} +
parts=$(ls -d DESCRIPTION LICENSE NAMESPACE NEWS.md R data inst man src \
  2>/dev/null || true)
tar -c -f - --exclude='*.o' --exclude='*.so' $parts | tar -x -f - -C "$copy"

echo "Building mixwell. A full build takes a few minutes."
log=$MIXWELL_BUILD/install.log
# A sanitised library cannot load without its runtime, hence --no-test-load.
if ! MAKEFLAGS=-j$JOBS R CMD INSTALL --no-test-load --library="$library" \
  "$copy" >"$log" 2>&1; then
  cat "$log"
  exit 1
fi
