//! The parameters of the regression and logit families.

use super::params::Param::{self, Flag, Null, Number};
use super::params::{ANY, FRACTION, NON_NEGATIVE, POSITIVE, POSITIVE_OR_INFINITE, Params};
use super::{Model, Trained, weights};
use crate::learn::curve::gauss_newton::Linearised;
use crate::learn::curve::{Curve, CurveProblem};
use crate::learn::linear::elastic_net::ElasticNet;
use crate::learn::linear::least_squares::LinearRegression;
use crate::learn::linear::ridge::Ridge;
use crate::learn::linear::sgd::{Loss, Schedule, SgdRegressor};
use crate::learn::logit::cumulative::CumulativeLogit;
use crate::learn::logit::logistic::LogisticRegression;
use crate::learn::logit::ordered::OrderedLogit;
use crate::learn::model::Attribute;
use crate::learn::newton::Curvature;
use crate::learn::problem::Problem;
use crate::numeric::cells;
use crate::text::Result;
use crate::{ensure, say};

/// An exact Hessian with more rows than this would not fit in memory.
const MOST_EXACT_PARAMETERS: usize = 4000;

pub async fn least_squares(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let settings = LinearRegression {
        fit_intercept: params.flag("fit_intercept", true)?,
        tol: params.number("tol", 0.0, NON_NEGATIVE)?,
    };
    params.only(&[("copy_X", Flag(true)), ("n_jobs", Null), ("positive", Flag(false))])?;
    params.finish()?;
    let fit = settings.fit(problem).await?;
    let rank = Attribute::Number(fit.model.rank as f64);
    Ok(Trained::new(fit, |solution| Model::Line(solution.line)).with("rank_", rank))
}

pub async fn ridge(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let settings = Ridge {
        alpha: params.number("alpha", 1.0, NON_NEGATIVE)?,
        fit_intercept: params.flag("fit_intercept", true)?,
    };
    params.choice("solver", &[("auto", ()), ("cholesky", ())])?;
    params.only(&[
        ("copy_X", Flag(true)),
        ("max_iter", Null),
        ("tol", Number(1e-4)),
        ("positive", Flag(false)),
        ("random_state", Null),
    ])?;
    params.finish()?;
    Ok(Trained::new(settings.fit(problem).await?, Model::Line))
}

pub async fn elastic_net(
    mut params: Params,
    problem: Problem<'_>,
    is_lasso: bool,
) -> Result<Trained> {
    let default = ElasticNet::default();
    let settings = ElasticNet {
        alpha: params.number("alpha", default.alpha, NON_NEGATIVE)?,
        l1_ratio: if is_lasso {
            1.0
        } else {
            params.number("l1_ratio", default.l1_ratio, FRACTION)?
        },
        fit_intercept: params.flag("fit_intercept", default.fit_intercept)?,
        positive: params.flag("positive", default.positive)?,
        max_iter: params.count("max_iter", default.max_iter)?,
        tol: params.number("tol", default.tol, NON_NEGATIVE)?,
    };
    params.seed()?; // Cyclic descent draws nothing, so every seed gives the same fit.
    params.only(&[
        ("copy_X", Flag(true)),
        ("precompute", Flag(false)),
        ("warm_start", Flag(false)),
        ("selection", "cyclic".into()),
    ])?;
    params.finish()?;
    Ok(Trained::new(settings.fit(problem).await, Model::Line).with_iteration_count())
}

pub async fn sgd(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let mixed = params.number("l1_ratio", 0.15, FRACTION)?;
    let losses = [
        ("squared_error", Loss::Squared),
        ("huber", Loss::Huber),
        ("epsilon_insensitive", Loss::EpsilonInsensitive),
        ("squared_epsilon_insensitive", Loss::SquaredEpsilonInsensitive),
    ];
    let schedules = [
        ("invscaling", Schedule::InverseScaling),
        ("constant", Schedule::Constant),
        ("optimal", Schedule::Optimal),
        ("adaptive", Schedule::Adaptive),
    ];
    let settings = SgdRegressor {
        loss: params.choice("loss", &losses)?,
        epsilon: params.number("epsilon", 0.1, NON_NEGATIVE)?,
        alpha: params.number("alpha", 1e-4, NON_NEGATIVE)?,
        is_penalised: !params.take_if("penalty", Null),
        l1_ratio: params.choice("penalty", &[("l2", 0.0), ("l1", 1.0), ("elasticnet", mixed)])?,
        fit_intercept: params.flag("fit_intercept", true)?,
        schedule: params.choice("learning_rate", &schedules)?,
        eta0: params.number("eta0", 0.01, POSITIVE)?,
        power_t: params.number("power_t", 0.25, ANY)?,
        max_iter: params.count("max_iter", 1000)?,
        tol: if params.take_if("tol", Null) {
            None
        } else {
            Some(params.number("tol", 1e-3, NON_NEGATIVE)?)
        },
        n_iter_no_change: params.count("n_iter_no_change", 5)?,
        shuffle: params.flag("shuffle", true)?,
        seed: params.seed()?,
    };
    params.only(&[
        ("early_stopping", Flag(false)),
        ("validation_fraction", Number(0.1)),
        ("average", Flag(false)),
    ])?;
    params.only(&[("warm_start", Flag(false)), ("verbose", Number(0.0))])?;
    params.finish()?;
    let fit = settings.fit(problem).await?;
    let intercept = Attribute::Vector(vec![fit.model.intercept]);
    Ok(Trained::new(fit, Model::Line).with("intercept_", intercept).with_iteration_count())
}

pub async fn curve(
    mut params: Params,
    problem: Problem<'_>,
    method: Linearised,
) -> Result<Trained> {
    let curve = params.choice(
        "curve",
        &[("tanh", Curve::Saturating), ("exp", Curve::Exponential), ("line", Curve::Line)],
    )?;
    let start = params.numbers("coef_init")?.unwrap_or(vec![1.0, 1.0]);
    let start =
        start.try_into().map_err(|_| params.wrong("coef_init", say!("expected.two_numbers")))?;
    let (tol, max_iter) =
        (params.number("tol", 1e-10, NON_NEGATIVE)?, params.count("max_iter", 200)?);
    params.finish()?;
    weights::refuse(&params, problem)?;
    ensure!(problem.factors() == 1, "error.width", have = problem.factors(), need = 1);
    let points = CurveProblem { curve, x: cells(problem.x), y: problem.y };
    Ok(Trained::new(method.fit(points, start, tol, max_iter).await?, Model::Curve)
        .with_iteration_count())
}

fn logit_settings(
    params: &mut Params,
    problem: Problem,
    default_c: f64,
) -> Result<LogisticRegression> {
    let default = LogisticRegression::default();
    let curvature = params.choice(
        "solver",
        &[("lbfgs", Curvature::Estimated), ("newton-cholesky", Curvature::Exact)],
    )?;
    if curvature == Curvature::Exact {
        let size = (problem.factors() + 1) * problem.classes()?.against_rest().len();
        ensure!(
            size <= MOST_EXACT_PARAMETERS,
            "error.hessian_size",
            have = size,
            most = MOST_EXACT_PARAMETERS
        );
    }
    Ok(LogisticRegression {
        c: params.number("C", default_c, POSITIVE_OR_INFINITE)?,
        curvature,
        tol: params.number("tol", default.tol, NON_NEGATIVE)?,
        max_iter: params.count("max_iter", default.max_iter)?,
        ..default
    })
}

pub async fn logistic(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let fit_intercept = params.flag("fit_intercept", true)?;
    let settings =
        LogisticRegression { fit_intercept, ..logit_settings(&mut params, problem, 1.0)? };
    let weights = weights::by_row(&mut params, problem, weights::Balance::Weights)?;
    params.seed()?; // Neither solver draws anything, so every seed gives the same fit.
    let settled: [(&str, Param); 3] =
        [("l1_ratio", Number(0.0)), ("dual", Flag(false)), ("intercept_scaling", Number(1.0))];
    params.only(&settled)?;
    params.only(&[("warm_start", Flag(false)), ("verbose", Number(0.0)), ("n_jobs", Null)])?;
    params.finish()?;
    let fit = settings.fit(problem.weighted(weights.as_deref())?).await?;
    Ok(Trained::new(fit, Model::LinearClassifier).with_iteration_counts())
}

pub async fn cumulative(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let settings = logit_settings(&mut params, problem, f64::INFINITY)?;
    params.finish()?;
    Ok(Trained::new(CumulativeLogit::fit(&settings, problem).await?, Model::Cumulative)
        .with_iteration_counts())
}

pub async fn ordered(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let settings = logit_settings(&mut params, problem, f64::INFINITY)?;
    params.finish()?;
    Ok(Trained::new(OrderedLogit::fit(&settings, problem).await?, Model::Ordered)
        .with_iteration_count())
}
