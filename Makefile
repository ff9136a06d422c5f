# docs/development.md describes the targets. All that they write is in build/.

# The compiler settings: plain for R's own, or a file's name in tools/makevars.
FLAVOUR = plain

# Compiled packages do not carry over from one version of R to another.
BUILD := build/R-$(shell Rscript -e 'cat(format(getRversion()))')
export JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export MIXWELL_BUILD := $(CURDIR)/$(BUILD)/$(FLAVOUR)
export MIXWELL_LIBRARY := $(CURDIR)/$(BUILD)/library
export R_LIBS := $(MIXWELL_BUILD)/library:$(MIXWELL_LIBRARY):$(R_LIBS)

NEED = Rscript tools/dependencies.R
MAKEVARS = $(if $(filter-out plain,$(FLAVOUR)), \
  R_MAKEVARS_USER="$(CURDIR)/tools/makevars/$(FLAVOUR)")

# R runs a make of its own, which must not inherit this one's variables.
MAKEOVERRIDES =
MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: demo test install testable reports bench docs lint lint-r lint-format \
  lint-tidy lint-warnings check sanitize emulate coverage cross clean

demo: install
	Rscript tools/demo.R build/demo.png

test: testable
	Rscript tools/test.R '$(FILTER)'

install:
	$(NEED) --imports
	$(MAKEVARS) sh tools/install.sh

testable: install
	$(NEED) --tests

reports: install
	$(NEED) --vignettes
	Rscript tools/reports.R build/reports

bench: install
	Rscript bench/run.R $(ARGS)

docs:
	$(NEED) --imports roxygen2
	Rscript -e 'invisible(Rcpp::compileAttributes())'
	Rscript -e 'roxygen2::roxygenise(load_code = "source")'

lint: lint-format lint-r lint-warnings lint-tidy

lint-r: install
	$(NEED) lintr
	Rscript tools/lint.R

lint-format:
	find src \( -name '*.h' -o -name '*.cpp' \) ! -name RcppExports.cpp \
	  -exec clang-format --dry-run --Werror {} +

lint-warnings:
	$(MAKE) install FLAVOUR=strict

lint-tidy:
	$(NEED) --imports
	sh tools/clang-tidy.sh

check:
	$(NEED) --imports --tests knitr rmarkdown
	$(MAKEVARS) sh tools/check.sh

sanitize:
	$(MAKE) testable FLAVOUR=sanitize
	R_LIBS="$(CURDIR)/$(BUILD)/sanitize/library:$$R_LIBS" \
	  sh tools/sanitize.sh '$(FILTER)'

emulate: testable
	sh tools/emulate.sh '$(FILTER)'

coverage:
	$(NEED) --imports --tests covr
	Rscript tools/coverage.R build/coverage.csv

cross:
	sh tools/cross.sh

clean:
	rm -rf build
