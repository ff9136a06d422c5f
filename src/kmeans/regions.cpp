#include "kmeans/regions.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "kmeans/breathing.h"
#include "kmeans/seeding.h"

namespace mixwell::kmeans {
namespace {

constexpr Breaths kRegionBreaths{/*deepest=*/3, /*shallowest=*/1,
                                 /*patience=*/10};

// The share of the error that a round of all regions should gain.
double worthwhile_gain(const Rows& rows) { return 10 * rough_gain(rows); }

struct Region {
  RowNumbers clusters;
  RowNumbers rows;
};

// Clusters the centres roughly, so that the borders differ at every draw.
std::vector<int> group_centres(const arma::mat& centres, size_t count,
                               Random& random, Workers& workers) {
  const arma::mat by_row = centres.t();
  const Rows points{by_row.memptr(), by_row.n_rows, by_row.n_cols,
                    by_row.n_rows};
  Run coarse("", random_points(points, count_distinct_rows(points, count),
                               centres.col(0), random, workers));
  Control brief;
  brief.max_iter = 2;
  lloyd(points, coarse, brief, workers);
  std::vector<int> groups(points.n);
  assign(points, coarse.centres, {groups.data()}, workers);
  return groups;
}

std::vector<Region> draw_regions(const arma::mat& centres,
                                 const std::vector<int>& labels, Random& random,
                                 Workers& workers) {
  std::vector<Region> regions(centres.n_cols / policy.region_centres);
  const std::vector<int> groups =
      group_centres(centres, regions.size(), random, workers);
  const auto region_of = [&](size_t c) -> Region& {
    return regions[static_cast<size_t>(groups[c])];
  };
  for (size_t c = 0; c < groups.size(); ++c) region_of(c).clusters.push_back(c);
  for (size_t i = 0; i < labels.size(); ++i) {
    region_of(static_cast<size_t>(labels[i])).rows.push_back(i);
  }
  return regions;
}

// Changes the region's own centres, and no others.
void improve_region(const Rows& rows, const Region& region, arma::mat& centres,
                    Control control, Random random, Workers& workers) {
  const auto clusters = arma::conv_to<arma::uvec>::from(region.clusters);
  if (clusters.n_elem < 2 || region.rows.size() <= clusters.n_elem) return;
  const RowCopy own(rows, region.rows);
  control.keep_path = false;
  try {
    Run local("", centres.cols(clusters));
    settle(own.view(), local, control, workers);
    centres.cols(clusters) =
        breathe(own.view(), local, kRegionBreaths, control, random, workers)
            .centres;
  } catch (const Degenerate&) {
    return;  // its rows were too few to fill its clusters
  }
}

arma::mat improve_regions(const Rows& rows, arma::mat centres,
                          const Control& control, Random& random,
                          Workers& workers) {
  std::vector<int> labels(rows.n);
  const auto reassign_rows = [&] {
    control.spend(pass_work(rows, centres.n_cols));
    return assign(rows, centres, {labels.data()}, workers).total_error();
  };
  const double first = reassign_rows();
  double mark = first;
  for (size_t idle = 0;
       idle < control.scaled(policy.idle_rounds) && control.work_left() > 0;) {
    const std::vector<Region> regions =
        draw_regions(centres, labels, random, workers);
    const Random streams = random.split();
    const double work_for_row =
        control.work_left() / static_cast<double>(rows.n);
    workers.for_each(regions.size(), true, [&](size_t r) {
      WorkBudget own(work_for_row * static_cast<double>(regions[r].rows.size()),
                     control.budget);
      improve_region(rows, regions[r], centres, control.with_budget(own),
                     streams.stream(r), workers);
    });
    const double error = reassign_rows();
    if (error >= first * (1 - rough_gain(rows))) break;
    if (error < mark * (1 - worthwhile_gain(rows))) {
      mark = error;
      idle = 0;
    } else {
      ++idle;
    }
  }
  return centres;
}

}  // namespace

bool has_regions(size_t k) { return k >= 3 * policy.region_centres; }

bool breathe_by_region(const Rows& rows, Run& best, const Control& control,
                       Random& random, Workers& workers) {
  const double goal = best.error() * (1 - worthwhile_gain(rows));
  try {
    Run trial("breathing",
              improve_regions(rows, best.centres, control, random, workers));
    settle(rows, trial, control, workers);
    if (trial.error() < best.error()) best = std::move(trial);
  } catch (const Degenerate&) {
    return false;  // incomplete rows could not fill every cluster
  }
  return best.error() < goal;
}

}  // namespace mixwell::kmeans
