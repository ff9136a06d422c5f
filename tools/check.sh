#!/bin/sh
# Builds the tarball and runs R CMD check --as-cran in $MIXWELL_BUILD/check.
# Any finding fails it, except that a suggested package is not installed.
set -eu

root=$PWD
folder=$MIXWELL_BUILD/check
rm -rf "$folder"
mkdir -p "$folder/mixwell"
# R CMD build would copy all of build/ before it read .Rbuildignore.
tar -c -f - --exclude=./build --exclude=./.git -C "$root" . |
  tar -x -f - -C "$folder/mixwell"
cd "$folder"

# The check runs as on CRAN, but asks nothing of the network.
unset MIXWELL_DATA NOT_CRAN
export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
export _R_CHECK_FORCE_SUGGESTS_=false
# R would ask CRAN whether the suggested packages that are absent are orphans.
mkdir -p cran/web/packages
Rscript -e 'saveRDS(cbind(Package = "", Maintainer = "", MD5sum = ""),
  "cran/web/packages/packages.rds")'
export R_CRAN_WEB="file://$folder/cran"
# These come from tools/makevars/strict or Debian's R, not from the package.
# They go in a file because Debian's Renviron.site overrides the environment.
export R_CHECK_ENVIRON="$folder/Renviron"
echo "_R_CHECK_COMPILATION_FLAGS_KNOWN_='-Werror -Wno-cast-function-type \
-Wformat -Werror=format-security -Wdate-time'" >"$R_CHECK_ENVIRON"
# Debugging symbols would count against the limit on a package's size.
export _R_SHLIB_STRIP_=true R_STRIP_SHARED_LIB="strip -S"
export MAKEFLAGS="-j$JOBS"

R CMD build mixwell
R CMD check --as-cran --no-manual mixwell_*.tar.gz
Rscript -e '
  found <- tools::check_packages_in_dir_details(".")
  expected <- found$Status %in% c("OK", "INFO", "Note_to_CRAN_maintainers") |
    grepl("^Packages? suggested but not available[^*]*$", found$Output)
  if (!all(expected)) {
    print(found[!expected, ])
    quit(status = 1)
  }'
