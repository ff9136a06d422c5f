#include "kmeans/lloyd.h"

namespace mixwell::kmeans {

void Run::record(double error, const Control& control) {
  history.objective.push_back(error);
  if (control.keep_path) path.push_back(centres);
  if (control.report && control.report(history)) history.converged = true;
}

void Run::renumber(const arma::uvec& order) {
  weights = weights(order).eval();
  initial = initial.cols(order).eval();
  centres = centres.cols(order).eval();
  for (arma::mat& step : path) step = step.cols(order).eval();
}

std::optional<FinalAssignment> lloyd(const Source& source, Run& run,
                                     const Control& control, Workers& workers) {
  History& history = run.history;
  const auto partition = Partition::of(source, run.centres, workers);
  const ClusterStatistics& statistics = partition->statistics();
  const double work = pass_work(source.rows(), run.centres.n_cols);
  control.spend(work);
  history.rows = source.size();
  history.converged = false;
  if (history.objective.empty()) run.record(statistics.total_error(), control);
  partition->refill_empty_clusters();

  while (!history.converged && history.iterations() < control.max_iter) {
    const double before = run.error();
    history.converged = !partition->iterate();
    run.record(statistics.total_error(), control);
    control.spend(work / 4);  // most rows are skipped
    const double least_gain = control.gain_share * before;
    if (least_gain > 0 && before - run.error() < least_gain) break;
  }
  run.weights = statistics.weights();
  return partition->release();
}

}  // namespace mixwell::kmeans
