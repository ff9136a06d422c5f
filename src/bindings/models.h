// From R's description of a model to the core's, through each block's family.
#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "bindings/convert.h"
#include "mixture/predictive.h"

namespace mixwell::bindings {

// A block of the data's columns.
struct DataBlock {
  size_t number;
  size_t first_column;
  Rows rows;
  Columns columns;
  Workers& workers;
  std::any cache;  // what its family keeps for all the models of a call
};

struct BoundFamily {
  Shared<Family> family;
  // What a fit says of the block, besides its distributions.
  std::function<Rcpp::List(const Estimate&)> describe;
};

// How one family crosses between R and the core.
struct FamilyBinding {
  BoundFamily (*for_em)(const Rcpp::List& settings, DataBlock& block);
  BoundFamily (*for_vb)(const Rcpp::List& settings, DataBlock& block);
  // Appends a block to each component.
  void (*read)(const Rcpp::List& block, Mixture& mixture);
  Rcpp::List (*write)(const Mixture& mixture, size_t block);
  // Moves `column` past the block.
  PredictiveTerm (*predictive)(const Rcpp::List& posterior, size_t& column);
};

extern const FamilyBinding kGaussianBinding;
const FamilyBinding& find_family(const std::string& name);

struct BoundModel {
  std::unique_ptr<Model> model;
  std::vector<BoundFamily> families;

  Rcpp::List write(const Fit& fit) const;
};

// Makes models for one set of data, and must outlive them. A `model` has
// `blocks`, each with its `family`, its number of columns `d`, and its
// settings.
class ModelReader {
 public:
  // The request gives the variance floor.
  ModelReader(const Source& source, const Rcpp::List& request,
              Workers& workers);

  // With `prefers_evidence`, and the known `proportions` if there are any.
  BoundModel read_em(const Rcpp::List& model);
  // With `alpha`.
  BoundModel read_vb(const Rcpp::List& model, size_t k);

 private:
  using Maker = decltype(&FamilyBinding::for_em);
  Families read_families(const Rcpp::List& model, Maker make,
                         BoundModel& bound);

  Rows rows_;
  Columns columns_;
  Workers& workers_;
  std::map<size_t, DataBlock> blocks_;  // the same in every model
};

}  // namespace mixwell::bindings
