"""What the reference scripts share: the data sets, and how a fitted model is recorded."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import all_estimators
from xgboost import XGBClassifier, XGBRegressor

Json = dict[str, Any]
ESTIMATORS = dict(all_estimators()) | {"XGBClassifier": XGBClassifier, "XGBRegressor": XGBRegressor}
METHODS = {"predict": "predict", "predictProba": "predict_proba", "decisionFunction": "decision_function"}
QUERY_ROWS = 12


@dataclass
class Data:
    x: np.ndarray
    y: np.ndarray
    queries: np.ndarray


def draw(seed: int, rows: int, factors: int, classes: int = 0) -> Data:
    """Correlated factors and a noisy, nonlinear target, or that target cut into unequal classes."""
    random = np.random.default_rng(seed)
    total = rows + QUERY_ROWS
    x = (0.5 * random.normal(size=(total, 1)) + random.normal(size=(total, factors)) + 0.3).round(3)
    y = (np.tanh(2 * x[:, 0]) - 0.6 * x[:, 1] + 0.4 * x[:, 0] * x[:, -1] + 0.6 * random.normal(size=total)).round(3)
    if classes:
        cuts = np.quantile(y, (np.arange(1, classes) / classes) ** 1.3)
        y = 3.0 * np.digitize(y, cuts) - 1
    return Data(x[:rows], y[:rows], x[rows:])


def with_gaps(rows: Data, is_classes: bool) -> Data:
    """Coarse values with gaps: in the first factor where the target is low, and in the second at random."""
    x, queries = rows.x.round(1), rows.queries.copy()
    luck = np.random.default_rng(13).uniform(size=(2, len(x)))
    x[(rows.y <= np.median(rows.y)) & (luck[0] < 0.3), 0] = np.nan
    x[luck[1] < 0.15, 1] = np.nan
    queries[0:3, 0] = queries[2:5, 1] = queries[5:7, -1] = np.nan
    return Data(x, np.unique(rows.y, return_inverse=True)[1].astype(float) if is_classes else rows.y, queries)


def make_data() -> dict[str, Data]:
    data = {
        "tall": draw(1, 150, 6),
        "wide": draw(2, 15, 40),
        "two": draw(3, 150, 4, classes=2),
        "three": draw(4, 150, 4, classes=3),
        "four": draw(5, 120, 3, classes=4),
        "wide_two": draw(6, 20, 30, classes=2),
        "long_two": draw(7, 2500, 2, classes=2),
        "long": draw(9, 500, 5),
        "long_pair": draw(10, 500, 4, classes=2),
        "long_three": draw(11, 500, 4, classes=3),
        "broad": draw(12, 200, 14),
    }
    long = data["long"]
    data["tied"] = Data(long.x.round(1), long.y, long.queries)
    for name, source in (("gaps", "long"), ("gaps_two", "long_pair"), ("gaps_three", "long_three")):
        data[name] = with_gaps(data[source], is_classes=source != "long")
    tall = data["tall"]

    def changed(change: Any) -> Data:
        return Data(change(tall.x), tall.y, change(tall.queries))

    data["twins"] = changed(lambda x: np.c_[x, 2 * x[:, 0], np.ones(len(x))])
    data["market_cap"] = changed(lambda x: x[:, :3] * [0.01, 1e10, 1] + [0.05, 5e10, 0])
    data["one_factor"] = changed(lambda x: x[:, :1])
    horizon = np.arange(1.0, 41.0)[:, None] / 10
    decay = (0.8 * np.exp(-0.7 * horizon[:, 0]) + 0.03 * np.random.default_rng(8).normal(size=40)).round(3)
    data["decay"] = Data(horizon, decay, horizon[:QUERY_ROWS] + 0.05)
    return data


DATA = make_data()


def weights(data: str) -> list[float]:
    return [0.5 + (row % 4) for row in range(len(DATA[data].y))]


def build(model: str, params: Json) -> Any:
    params = {name: value for name, value in params.items() if name != "sample_weight"}
    if "estimator" in params:
        params["estimator"] = build(params["estimator"]["name"], params["estimator"].get("params", {}))
    if isinstance(params.get("class_weight"), dict):
        params["class_weight"] = {int(label): weight for label, weight in params["class_weight"].items()}
    return ESTIMATORS[model](**{name: np.inf if value == "Infinity" else value for name, value in params.items()})


def record(model: str, params: Json, data: str, tolerance: float, attributes: Json, outputs: Json) -> Json:
    def plain(values: Json) -> Json:
        return {name: np.asarray(value, dtype=float).tolist() for name, value in values.items()}

    return {"model": model, "params": params, "data": data, "tolerance": tolerance, "attributes": plain(attributes), "outputs": plain(outputs)}


def case(model: str, params: Json, data: str, tolerance: float, attributes: str, theirs: Json | None = None) -> Json:
    """Fits scikit-learn with `params`, and with `theirs` on top where it needs more to reach the same answer."""
    rows = DATA[data]
    extra = {"sample_weight": np.array(params["sample_weight"])} if "sample_weight" in params else {}
    fitted = build(model, params | (theirs or {})).fit(rows.x, rows.y, **extra)
    outputs = {ours: getattr(fitted, name)(rows.queries) for ours, name in METHODS.items() if hasattr(fitted, name)}
    return record(model, params, data, tolerance, {name: getattr(fitted, name) for name in attributes.split()}, outputs)
