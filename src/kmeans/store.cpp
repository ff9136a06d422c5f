#include "kmeans/store.h"

namespace mixwell {

void RowStore::by_cluster(const kernels::Transfers& transfers, Workers& workers,
                          const std::function<AddRow()>& make_adder) {
  constexpr size_t kWorthSharing = 200;
  const size_t tasks =
      transfers.count < kWorthSharing ? 1 : 2 * workers.threads();
  workers.for_each(tasks, true, [&](size_t task) {
    const AddRow add = make_adder();
    const auto add_own = [&](size_t t, int label, double weight) {
      const auto c = static_cast<size_t>(label);
      if (c % tasks == task) add(transfers.rows[t], c, weight);
    };
    for (size_t t = 0; t < transfers.count; ++t) {
      add_own(t, transfers.to[t], transfers.weight(t));
      if (transfers.from == nullptr) continue;
      add_own(t, transfers.from[t], -transfers.weight(t));
    }
  });
}

}  // namespace mixwell
