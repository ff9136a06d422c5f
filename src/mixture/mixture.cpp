#include "mixture/mixture.h"

#include <cmath>

namespace mixwell {
namespace {

template <class Block>
arma::vec join_centres(const std::vector<Shared<Block>>& blocks) {
  arma::vec centre;
  for (const auto& block : blocks) {
    centre = arma::join_cols(centre, block->centre());
  }
  return centre;
}

}  // namespace

ComponentStatistics ComponentStatistics::scaled(double share) const {
  ComponentStatistics result{share * count, share * units, {}};
  for (const auto& block : blocks)
    result.blocks.push_back(block->scaled(share));
  return result;
}

arma::vec ComponentStatistics::centre() const { return join_centres(blocks); }

size_t ComponentStatistics::size() const {
  size_t sum = 0;
  for (const auto& block : blocks) sum += block->size();
  return sum;
}

ComponentStatistics pool(const ComponentStatistics& a,
                         const ComponentStatistics& b) {
  ComponentStatistics both{a.count + b.count, a.units + b.units, {}};
  for (size_t block = 0; block < a.blocks.size(); ++block) {
    both.blocks.push_back(a.blocks[block]->pooled(*b.blocks[block]));
  }
  return both;
}

void Component::set_proportion(double share) {
  proportion = share;
  log_weight = std::log(share);
}

arma::vec Component::centre() const { return join_centres(blocks); }

Component Component::moved_to(const double* centre) const {
  Component moved = *this;
  for (auto& block : moved.blocks) {
    block = block->moved_to(centre);
    centre += block->dimension();
  }
  return moved;
}

double Component::deviance_at(const Component& other) const {
  double sum = 0;
  for (size_t b = 0; b < blocks.size(); ++b) {
    sum += blocks[b]->deviance_at(*other.blocks[b]);
  }
  return sum;
}

double expected_log_likelihood(const Component& component,
                               const ComponentStatistics& statistics) {
  double sum = statistics.units * component.log_weight;
  for (size_t b = 0; b < component.blocks.size(); ++b) {
    sum += component.blocks[b]->log_likelihood(*statistics.blocks[b]);
  }
  return sum;
}

double expected_log_likelihood(const Mixture& mixture,
                               const Statistics& statistics) {
  double sum = 0;
  for (size_t c = 0; c < mixture.size(); ++c) {
    sum += expected_log_likelihood(mixture[c], statistics[c]);
  }
  return sum;
}

}  // namespace mixwell
