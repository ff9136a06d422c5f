# docs/ holds written pages, so the site goes elsewhere.
destination: build/site

template:
  bootstrap: 5

reference:
- title: Fit a model
  contents:
  - has_concept("fitting functions")
  - mixwell_fit
  - fit_control
  - vb_prior
  - gaussian_mixture
  - matches("^shards")
- title: Choose a model
  contents:
  - select_k
  - random_splits
  - print.mixwell_selection
- title: Use a fit
  contents:
  - matches("^(summary|predict|logLik|simulate)[.]")
  - covariances
  - impute
- title: Assess a clustering
  contents:
  - compare_clusters
  - sample_clusters
- title: Plots and reports
  contents:
  - has_concept("plots")
  - matches("report")
- title: Other packages
  contents:
  - has_concept("ecosystem")
- title: The machine
  contents:
  - instruction_set
