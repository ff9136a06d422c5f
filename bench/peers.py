"""scikit-learn's side of the benchmarks. Prints one line of numbers."""

import sys
import time
import warnings

import numpy as np

task, intel, path, n, d, *options = sys.argv[1:]
if intel == "1":
    import sklearnex

    sklearnex.patch_sklearn(verbose=False)

import sklearn
from sklearn.cluster import KMeans
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture

warnings.simplefilter("ignore")
if task == "version":
    print(sklearn.__version__)
    sys.exit()

rows = np.fromfile(path).reshape(-1, int(d))
x, centres = rows[: int(n)], rows[int(n) :]


def timed(model) -> float:
    start = time.perf_counter()
    model.fit(x)
    return time.perf_counter() - start


def least_seconds(model) -> float:
    times = [timed(model)]
    while sum(times) < 0.5 or (len(times) < 3 and sum(times) < 3):
        times.append(timed(model))
    return min(times)


def mixture(kind: str, covariance: str, iterations: int):
    k, d = centres.shape
    shared = dict(
        n_components=k,
        covariance_type=covariance,
        max_iter=iterations,
        tol=0,
        init_params="random_from_data",
        random_state=1,
    )
    if kind == "vb":
        return BayesianGaussianMixture(
            weight_concentration_prior_type="dirichlet_distribution", **shared
        )
    precisions = {
        "full": np.tile(np.eye(d), (k, 1, 1)),
        "tied": np.eye(d),
        "diag": np.ones((k, d)),
        "spherical": np.ones(k),
    }
    return GaussianMixture(
        weights_init=np.full(k, 1 / k),
        means_init=centres,
        precisions_init=precisions[covariance],
        **shared,
    )


def over_seeds(make, value, seeds: str) -> None:
    timed(make(0))
    models = [make(seed) for seed in range(int(seeds))]
    times = [timed(model) for model in models]
    print(np.median(times), np.mean([value(model) for model in models]))


if task == "pass":
    kind, covariance, few, many = options
    times = [least_seconds(mixture(kind, covariance, int(i))) for i in (few, many)]
    print((times[1] - times[0]) / (int(many) - int(few)))
elif task == "lloyd":
    model = KMeans(len(centres), init=centres, n_init=1, tol=0, max_iter=10000)
    print(least_seconds(model), model.inertia_)
elif task == "kmeans":
    k, seeds = options
    over_seeds(
        lambda seed: KMeans(int(k), n_init=10, random_state=seed),
        lambda model: model.inertia_,
        seeds,
    )
elif task == "vb":
    k, seeds = options
    over_seeds(
        lambda seed: BayesianGaussianMixture(n_components=int(k), random_state=seed),
        lambda model: len(np.unique(model.predict(x))),
        seeds,
    )
