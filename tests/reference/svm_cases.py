"""Reference values for the support vector machines."""

from collections.abc import Iterator

from cases import Json, case, weights

CONVEX = 1e-4
DUAL = "support_ n_support_ dual_coef_ intercept_"
KERNELS: list[Json] = [
    {},
    {"kernel": "linear"},
    {"kernel": "poly", "degree": 2, "coef0": 1.0, "gamma": "auto"},
    {"kernel": "sigmoid", "gamma": 0.02},
    {"C": 20.0, "gamma": 0.7},
]


def kernel_machines() -> Iterator[Json]:
    tight = {"tol": 1e-8}
    for kernel in KERNELS:
        learnt = DUAL + (" coef_" if kernel.get("kernel") == "linear" else "")
        for data in ("two", "three"):
            yield case("SVC", tight | kernel, data, CONVEX, f"{learnt} classes_")
        yield case("SVR", tight | kernel, "tall", CONVEX, learnt)
    for extra in ({"decision_function_shape": "ovo"}, {"break_ties": True}, {"class_weight": "balanced"}, {"shrinking": False}):
        yield case("SVC", tight | extra, "four", CONVEX, DUAL)
    yield case("SVC", tight | {"sample_weight": weights("two")}, "two", CONVEX, DUAL)
    yield case("SVC", tight | {"class_weight": "balanced", "sample_weight": weights("two")}, "two", CONVEX, DUAL)
    yield case("SVC", tight | {"cache_size": 0.1}, "long_two", CONVEX, "intercept_")
    yield case("SVR", tight | {"epsilon": 0.5, "sample_weight": weights("tall")}, "tall", CONVEX, DUAL)
    yield case("SVR", tight | {"epsilon": 0.0}, "tall", CONVEX, "intercept_")
    yield case("OneVsRestClassifier", {"estimator": {"name": "SVC", "params": tight}}, "three", CONVEX, "classes_")

    # At the default, loose tolerance, the digits agree only if the solver takes LIBSVM's own steps.
    for data in ("two", "three"):
        yield case("SVC", {}, data, 1e-8, f"{DUAL} n_iter_")
    yield case("SVR", {}, "tall", 1e-8, f"{DUAL} n_iter_")


def linear_machines() -> Iterator[Json]:
    tight = {"tol": 1e-9, "max_iter": 1_000_000}
    for data in ("two", "three", "wide_two"):
        for extra in ({}, {"loss": "hinge"}, {"dual": True, "C": 0.1}):
            yield case("LinearSVC", tight | extra, data, CONVEX, "coef_ intercept_ classes_", {"random_state": 0})
    for extra in ({"fit_intercept": False}, {"intercept_scaling": 5.0}, {"class_weight": "balanced"}, {"sample_weight": weights("two")}):
        yield case("LinearSVC", tight | extra, "two", CONVEX, "coef_")
    for data in ("two", "three"):
        yield case("LinearSVC", tight | {"class_weight": {"2": 3.0}}, data, CONVEX, "coef_ intercept_")
    squared = {"loss": "squared_epsilon_insensitive", "epsilon": 0.2}
    for extra in ({}, {"epsilon": 0.3, "C": 0.5}, squared, squared | {"dual": True}, {"sample_weight": weights("tall")}):
        yield case("LinearSVR", tight | extra, "tall", CONVEX, "coef_ intercept_", {"random_state": 0})
