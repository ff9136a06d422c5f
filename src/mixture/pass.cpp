#include "mixture/pass.h"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

using kernels::Form;
using kernels::MomentSums;
using kernels::padded;

// exp(-37) is below the rounding of a row's largest responsibility.
constexpr double kUsualCutoff = -37;
constexpr double kLowestCutoff = -700;

Form form_of(const Mixture& mixture) {
  return is_diagonal(mixture[0].covariance) ? Form::diagonal : Form::full;
}

// A mixture laid out for the kernels.
class Packed {
 public:
  // The linear form is taken about `origin`.
  Packed(const Rows& rows, const Mixture& mixture, Form form,
         const arma::vec* origin = nullptr)
      : form_(form),
        d_(rows.d),
        k_(mixture.size()),
        factor_size_(form == Form::full ? d_ * d_ : d_),
        values_(k_ * (2 + d_ + padded(d_) + factor_size_)) {
    for (size_t c = 0; c < k_; ++c) pack(c, mixture[c], origin);
    if (rows.has_gaps) pack_precisions(mixture);
  }

  void set_centre(size_t c, const arma::vec& centre) {
    std::copy_n(centre.memptr(), d_, &values_[centres() + c * padded(d_)]);
  }
  const double* centre(size_t c) const {
    return &values_[centres() + c * padded(d_)];
  }

  kernels::Components view(double cutoff) const {
    const double* values = values_.data();
    return {form_,  k_,          values + means(),   values + factors(),
            values, values + k_, values + centres(), precisions_.data(),
            cutoff};
  }

  PassCost cost(size_t sum_size) const {
    const size_t per_component = form_ == Form::full ? d_ * (d_ + 3) : 4 * d_;
    return {static_cast<double>(k_ * (per_component + 24)), sum_size};
  }

 private:
  size_t means() const { return 2 * k_; }
  size_t centres() const { return means() + k_ * d_; }
  size_t factors() const { return centres() + k_ * padded(d_); }

  void pack(size_t c, const Component& component, const arma::vec* origin) {
    const Precision& precision = component.precision;
    double* mean = &values_[means() + c * d_];
    double* factor = &values_[factors() + c * factor_size_];
    double twice_log_norm =
        -static_cast<double>(d_) * kLog2Pi - precision.log_det_covariance();
    if (form_ == Form::linear) {
      const arma::vec slope = precision.times(component.mean - *origin);
      twice_log_norm -= precision.distance(component.mean, *origin);
      std::copy_n(origin->memptr(), d_, mean);
      std::copy_n(slope.memptr(), d_, factor);
    } else {
      const arma::mat& source =
          form_ == Form::full ? precision.root() : precision.matrix();
      std::copy_n(component.mean.memptr(), d_, mean);
      std::copy_n(source.memptr(), factor_size_, factor);
    }
    values_[c] = twice_log_norm / 2;
    values_[k_ + c] = component.log_weight;
    set_centre(c, component.mean);
  }

  void pack_precisions(const Mixture& mixture) {
    const size_t width = padded(k_);
    precisions_.resize(factor_size_ * width);
    for (size_t e = 0; e < factor_size_; ++e) {
      const bool on_diagonal = form_ != Form::full || e % (d_ + 1) == 0;
      for (size_t c = 0; c < width; ++c) {
        precisions_[e * width + c] =
            c < k_ ? mixture[c].precision.matrix()[e] : (on_diagonal ? 1 : 0);
      }
    }
  }

  Form form_;
  size_t d_;
  size_t k_;
  size_t factor_size_;
  std::vector<double> values_;  // log norms, log weights, then as named above
  std::vector<double> precisions_;
};

Score read_score(const std::vector<double>& sums) {
  return {sums[MomentSums::log_likelihood], sums[MomentSums::log_certainty]};
}

// Moves a record's moments from about `centre` to about their own mean.
void read_moments(const double* record, MomentSums layout, const double* centre,
                  bool grouped, Moments& moments) {
  const size_t d = layout.d;
  moments.count = record[MomentSums::count];
  moments.units = grouped ? record[MomentSums::units] : moments.count;
  const double* first = record + MomentSums::first;
  const double* second = record + layout.second();
  moments.mean.set_size(d);
  moments.scatter.set_size(d, layout.form == Form::full ? d : 1);
  for (size_t a = 0; a < d; ++a) {
    const double shift = moments.count > 0 ? first[a] / moments.count : 0;
    moments.mean[a] = centre[a] + shift;
    if (layout.form == Form::linear) moments.scatter[a] = 0;
    if (layout.form == Form::diagonal) {
      moments.scatter[a] = second[a] - shift * first[a];
    }
    for (size_t b = 0; layout.form == Form::full && b <= a; ++b) {
      moments.scatter.at(a, b) = moments.scatter.at(b, a) =
          second[a * padded(d) + b] - shift * first[b];
    }
  }
}

// Whether the mean lies so far from the centre that the scatter has lost
// digits.
bool lost_digits(const Moments& moments, const double* centre,
                 const arma::vec& floor) {
  constexpr double kFarthest = 1e6;  // squared, in standard deviations
  if (moments.count < 0.5) return false;
  const size_t step = is_diagonal(moments.scatter) ? 1 : floor.n_elem + 1;
  for (size_t j = 0; j < floor.n_elem; ++j) {
    const double shift = moments.mean[j] - centre[j];
    const double variance = moments.scatter[j * step] / moments.count;
    if (shift * shift > kFarthest * std::max(variance, floor[j])) return true;
  }
  return false;
}

}  // namespace

Pass::Pass(const Rows& rows, const Columns& columns, Needs needs,
           Workers& workers)
    : rows_(rows), columns_(columns), needs_(needs), workers_(workers) {
  if (needs.pooled && !rows.has_gaps) total_ = of_all_rows();
}

Summary Pass::operator()(const Mixture& mixture) const {
  if (!suits_linear_form(mixture)) {
    return summarise(rows_, mixture, form_of(mixture));
  }
  Summary summary = summarise(rows_, mixture, Form::linear);
  restore_shared_terms(mixture[0].precision, summary);
  return summary;
}

Summary Pass::summarise(const Rows& rows, const Mixture& mixture,
                        Form form) const {
  const size_t k = mixture.size();
  const MomentSums layout{form, rows.d};
  Packed packed(rows, mixture, form, total_ ? &total_->mean : nullptr);
  Summary summary{{}, Statistics(k)};
  double cutoff = kUsualCutoff;

  // The first try nearly always stands. A second takes the moments about a mean
  // that has leapt, or counts the faintest responsibilities too.
  for (size_t tries = 0; tries < 2; ++tries) {
    const kernels::Components components = packed.view(cutoff);
    const std::vector<double> sums =
        sum_blocks(rows, packed.cost(layout.record(k)), workers_,
                   [&](const Rows& block, size_t, double* block_sums) {
                     kernels::active().summarise(block, components, block_sums);
                   });
    summary.score = read_score(sums);
    bool stands = true;
    for (size_t c = 0; c < k; ++c) {
      Moments& moments = summary.statistics[c];
      read_moments(&sums[layout.record(c)], layout, packed.centre(c),
                   rows.groups != nullptr, moments);
      if (form != Form::linear &&
          lost_digits(moments, packed.centre(c), columns_.floor)) {
        packed.set_centre(c, moments.mean);
        stands = false;
      }
      if (needs_.faint && moments.count < 1e-4) {
        cutoff = kLowestCutoff;
        stands = false;
      }
    }
    if (stands) break;
  }
  return summary;
}

// With one covariance for all, the quadratic term of a row's log density is the
// same for every component, and its sum over rows follows from the total
// scatter. That subtracts large numbers if the components are very far apart.
bool Pass::suits_linear_form(const Mixture& mixture) const {
  constexpr double kFarthest = 1e4;  // squared, in standard deviations
  return total_ &&
         std::all_of(mixture.begin(), mixture.end(), [&](const Component& c) {
           return c.precision.distance(c.mean, total_->mean) < kFarthest;
         });
}

void Pass::restore_shared_terms(const Precision& precision,
                                Summary& summary) const {
  summary.score.log_likelihood -= precision.trace_with(total_->scatter) / 2;
  arma::mat within = total_->scatter;
  for (const Moments& moments : summary.statistics) {
    add_outer(within, -moments.count, moments.mean - total_->mean);
  }
  for (Moments& moments : summary.statistics) {
    moments.scatter = moments.count / total_->count * within;
  }
}

Statistics Pass::of_labels(const int* labels, size_t k) const {
  Rows labelled = rows_.unsupervised();
  labelled.labels = labels;
  const auto guess = [&](const arma::vec& mean, const arma::vec& variance) {
    return make_component(1, mean, in_form(variance, needs_.diagonal));
  };
  Mixture guesses(k, guess(columns_.mean, columns_.variance));
  Statistics statistics =
      summarise(labelled, guesses, form_of(guesses)).statistics;

  // Gaps are filled from the guesses, so let those learn from their own rows.
  for (size_t round = 0; rows_.has_gaps && round < 3; ++round) {
    for (size_t c = 0; c < k; ++c) {
      const Moments& moments = statistics[c];
      if (moments.count == 0) continue;
      guesses[c] = guess(
          moments.mean,
          clip(diagonal_of(moments.scatter) / moments.count, columns_.floor));
    }
    statistics = summarise(labelled, guesses, form_of(guesses)).statistics;
  }
  return statistics;
}

Moments Pass::of_all_rows() const {
  return total_ ? *total_ : of_labels(nullptr, 1)[0];
}

Score explain(const Rows& rows, const Mixture& mixture,
              const kernels::Explanation& out, Workers& workers) {
  const Packed packed(rows, mixture, form_of(mixture));
  const kernels::Components components =
      packed.view(out.probabilities != nullptr ? kLowestCutoff : kUsualCutoff);
  const auto task = [&](const Rows& block, size_t first, double* sums) {
    const kernels::Explanation part{advanced(out.labels, first),
                                    advanced(out.log_densities, first),
                                    advanced(out.probabilities, first),
                                    advanced(out.imputed, first), rows.n};
    kernels::active().explain(block, components, part, sums);
  };
  return read_score(
      sum_blocks(rows, packed.cost(MomentSums::header_size), workers, task));
}

}  // namespace mixwell
