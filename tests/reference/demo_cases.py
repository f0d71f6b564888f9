"""What an analyst would compute from the shipped samples, to set beside the figures."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from cases import Json
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import KFold, TimeSeriesSplit
from sklearn.preprocessing import scale
from sklearn.svm import SVC

SAMPLES = Path(__file__).parents[2] / "samples"


def demos() -> Iterator[Json]:
    longley = pd.read_csv(SAMPLES / "longley.csv")
    ols = sm.OLS(longley.TOTEMP, sm.add_constant(longley.drop(columns="TOTEMP"))).fit()
    readouts = {"r2": ols.rsquared, "mse": ols.ssr / ols.nobs, "intercept": ols.params.iloc[0]}
    yield {"link": "regression/least-squares?dataset=longley", "readouts": readouts, "table": np.c_[ols.params, ols.bse, ols.tvalues].tolist(), "tolerance": 1e-8}

    grunfeld = pd.read_csv(SAMPLES / "grunfeld.csv")
    x, y = scale(grunfeld[["value", "capital"]]), scale(grunfeld.invest)
    for penalty, model in (("lasso", Lasso(0.2, tol=1e-12)), ("ridge", Ridge(0.2 * len(y)))):
        error = np.mean((y - model.fit(x, y).predict(x)) ** 2) * grunfeld.invest.var(ddof=0)
        yield {"link": f"regression/penalties?dataset=grunfeld&alpha=0.2&penalty={penalty}", "readouts": {"train_mse": error}, "tolerance": 1e-8}

    penguins = pd.read_csv(SAMPLES / "penguins.csv").dropna(subset=["bill_length_mm"])
    is_gentoo = penguins.species == "Gentoo"
    logit = sm.Logit(is_gentoo, sm.add_constant(penguins.bill_length_mm)).fit(disp=False, tol=1e-12)
    readouts = {"intercept": logit.params.iloc[0], "slope": logit.params.iloc[1], "log_loss": -logit.llf / logit.nobs}
    yield {"link": "logit/probability?dataset=penguins", "readouts": readouts, "tolerance": 1e-8}

    x = scale(penguins[["bill_length_mm", "bill_depth_mm"]])
    svc = SVC(kernel="linear", C=1, tol=1e-8).fit(x, is_gentoo)
    readouts = {"margin_width": 2 / np.linalg.norm(svc.coef_), "support_vectors": len(svc.support_), "train_accuracy": svc.score(x, is_gentoo)}
    yield {"link": "svm/margin?dataset=penguins&c=1", "readouts": readouts, "tolerance": 1e-4}


def folds() -> Json:
    def listed(splitter: KFold | TimeSeriesSplit) -> list[Json]:
        return [{"train": train.tolist(), "test": test.tolist()} for train, test in splitter.split(np.zeros(23))]

    return {"k_fold": listed(KFold(5)), "forward": listed(TimeSeriesSplit(5))}
