// Rows that are kept one after another, for K-means on many columns.
//
// A pass over R's own columns measures every distance in full. A store finds
// nearest centres more cheaply, and can visit a single row quickly.
#pragma once

#include <functional>
#include <memory>

#include "kmeans/statistics.h"

namespace mixwell {
namespace kmeans {

struct Query {
  const arma::mat& centres;
  // Whether labels must be those of double precision. Otherwise a near tie may
  // go either way, which is enough for a search.
  bool is_exact = false;
  // Rivals are wanted within this multiple of the nearest squared distance.
  double reach = 1;
  // If set, these k numbers of at most 1 multiply the squared distances.
  const double* factors = nullptr;
};

struct Nearest {
  int label;
  int rival;        // the next nearest centre, or -1 if that is out of reach
  double distance;  // squared
  double second;    // the same for the rival
  double error;     // the most by which the root of `distance` can be wrong
  double others;    // every other centre is at least this far
};

// Gets each row's number and result, on any thread.
using Found = std::function<void(size_t, const Nearest&)>;

// The clusters' means, as single rows move between them.
class Means {
 public:
  virtual ~Means() = default;
  // A hint that this row will be visited soon.
  virtual void expect(size_t /*place*/) const {}
  // Chooses the row that the next two functions are about.
  virtual void visit(size_t place) = 0;
  virtual double squared_distance(size_t c) const = 0;
  // Adds share * (row - mean) to the mean.
  virtual void move_towards(size_t c, double share) = 0;
  virtual arma::mat values() = 0;
};

}  // namespace kmeans

class RowStore {
 public:
  virtual ~RowStore() = default;

  // Writes a row's d entries.
  virtual void read(size_t place, double* row) const = 0;
  virtual void find_nearest(const Rows& rows, const kmeans::Query& query,
                            Workers& workers,
                            const kmeans::Found& found) const = 0;
  // Changes the residuals and errors about the centres. Unless `is_exact`, the
  // rows may be rounded, as they are for Means.
  virtual void add_residuals(const kernels::Transfers& transfers,
                             const arma::mat& centres, bool is_exact,
                             kmeans::ClusterStatistics& statistics,
                             Workers& workers) const = 0;
  virtual std::unique_ptr<kmeans::Means> follow(arma::mat means) const = 0;

  // The work of a pass of n rows against k centres, and of visiting one row.
  virtual double pass_work(size_t n, size_t k) const = 0;
  virtual double visit_work() const = 0;

 protected:
  // Calls add(place, cluster, signed weight) for both ends of each transfer.
  // One thread has all the calls for a cluster, in order.
  using AddRow = std::function<void(size_t, size_t, double)>;
  static void by_cluster(const kernels::Transfers& transfers, Workers& workers,
                         const std::function<AddRow()>& make_adder);
};

}  // namespace mixwell
