"""scikit-learn and FAISS on wide data. Prints the seconds and the error.

Dense rows are given in single precision, which is the fastest for both. Errors
are measured afterwards, in double precision.
"""

import sys
import time
import warnings

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin_min

warnings.simplefilter("ignore")
task, path, n, d, k, seeds = sys.argv[1:3] + [int(a) for a in sys.argv[3:]]

values = np.fromfile(path)
if task == "sparse":
    rows, columns, entries = values.reshape(3, -1)
    places = rows.astype(np.int32), columns.astype(np.int32)
    exact = sparse.csr_matrix((entries, places), shape=(n, d))
else:
    exact = values.reshape(-1, d)[:n]
    start = values.reshape(-1, d)[n:].astype(np.float32)
x = exact.astype(np.float32)


def scikit(seed: int, **options) -> np.ndarray:
    return KMeans(k, random_state=seed, **options).fit(x).cluster_centers_


def with_faiss(seed: int, start: np.ndarray | None = None, **options) -> np.ndarray:
    import faiss

    model = faiss.Kmeans(d, k, seed=seed, min_points_per_centroid=1, **options)
    model.train(x, init_centroids=start)
    # Its users need labels too, as the others give them.
    model.index.search(x, 1)
    return model.centroids


fit = {
    "scikit": scikit,
    "sparse": scikit,
    "faiss": with_faiss,
    "scikit-lloyd": lambda seed: scikit(seed, init=start, tol=0, max_iter=10),
    "faiss-lloyd": lambda seed: with_faiss(
        seed, start, niter=10, max_points_per_centroid=n
    ),
}[task]

if "faiss" in task:
    import faiss  # noqa: F401  (loading it is not part of a fit)
KMeans(2).fit(x[:1000])
times, errors = [], []
for seed in range(1, seeds + 1):
    begin = time.perf_counter()
    centres = fit(seed)
    times.append(time.perf_counter() - begin)
    distances = pairwise_distances_argmin_min(exact, centres.astype(np.float64))[1]
    errors.append(np.sum(distances**2))
print(min(times) if "lloyd" in task else np.median(times), np.mean(errors))
