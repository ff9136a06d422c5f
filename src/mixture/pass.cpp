#include "mixture/pass.h"

#include <algorithm>
#include <cmath>

#include "mixture/packed.h"

namespace mixwell {
namespace {

using kernels::Form;
using kernels::MomentSums;
using kernels::padded;

// exp(-37) is below the rounding of a row's largest responsibility.
constexpr double kUsualCutoff = -37;
constexpr double kLowestCutoff = -700;
constexpr double kOnlyTheLargest = -1e-300;

Form form_of(const Mixture& mixture) {
  return is_diagonal(mixture[0].covariance) ? Form::diagonal : Form::full;
}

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
  if (needs.pooled && !rows.has_gaps && rows.pieces == nullptr)
    total_ = of_all_rows();
}

Summary Pass::operator()(const Mixture& mixture) const {
  if (!suits_linear_form(mixture)) {
    return summarise(rows_, mixture, form_of(mixture), kUsualCutoff);
  }
  Summary summary = summarise(rows_, mixture, Form::linear, kUsualCutoff);
  restore_shared_terms(mixture[0].precision, summary);
  return summary;
}

Summary Pass::summarise(const Rows& rows, const Mixture& mixture, Form form,
                        double cutoff) const {
  const size_t k = mixture.size();
  const MomentSums layout{form, rows.d};
  Packed packed(rows, mixture, form, cutoff, total_ ? &total_->mean : nullptr);
  Summary summary{{}, Statistics(k)};

  // The first try nearly always stands. A second takes the moments about a mean
  // that has leapt, or counts the faintest responsibilities too.
  for (size_t tries = 0; tries < 2; ++tries) {
    const Sums sums = packed.sum_moments(rows, workers_);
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
      if (needs_.faint && cutoff == kUsualCutoff && moments.count < 1e-4) {
        packed.set_cutoff(kLowestCutoff);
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
  // The guesses fill in missing entries. In a column that is seldom observed,
  // EM would take thousands of steps to forget a poor one.
  if (rows_.has_gaps) {
    const LabelMoments own = label_moments(rows_, labels, k, columns_.mean);
    for (size_t c = 0; c < k; ++c) {
      arma::vec variance = own.variances.col(c);
      const arma::uvec unknown = arma::find(variance <= 0);
      variance(unknown) = arma::square(columns_.spread(unknown));
      guesses[c] = guess(own.means.col(c), clip(variance, columns_.floor));
    }
  }
  return summarise(labelled, guesses, form_of(guesses), kOnlyTheLargest)
      .statistics;
}

Statistics Pass::of_nearest(const arma::mat& centres,
                            const arma::vec& variance) const {
  Mixture cells(centres.n_cols,
                make_component(1, {}, in_form(variance, needs_.diagonal)));
  for (size_t c = 0; c < cells.size(); ++c) cells[c].mean = centres.col(c);
  Rows plain = rows_.unsupervised();
  plain.pieces = rows_.pieces;
  return summarise(plain, cells, form_of(cells), kOnlyTheLargest).statistics;
}

Moments Pass::of_all_rows() const {
  return total_ ? *total_ : of_labels(nullptr, 1)[0];
}

Score explain(const Rows& rows, const Mixture& mixture,
              const kernels::Explanation& out, Workers& workers) {
  const Packed packed(
      rows, mixture, form_of(mixture),
      out.probabilities != nullptr ? kLowestCutoff : kUsualCutoff);
  const kernels::Components components = packed.view();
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
