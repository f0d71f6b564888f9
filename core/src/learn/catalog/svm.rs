//! The parameters of the support vector machines.

use super::params::Param::{Flag, Number};
use super::params::{ANY, NON_NEGATIVE, POSITIVE, Params};
use super::{Model, Trained, weights};
use crate::ensure;
use crate::learn::model::Attribute;
use crate::learn::problem::Problem;
use crate::learn::svm::kernel::{Kernel, scaled_gamma};
use crate::learn::svm::linear::LinearSvm;
use crate::learn::svm::smo::Smo;
use crate::learn::svm::svc::Svc;
use crate::learn::svm::svr::Svr;
use crate::text::Result;

/// WebAssembly has 4 GB in all, and the cache only affects speed.
const MOST_CACHE_MEGABYTES: f64 = 1500.0;

fn solver(params: &mut Params, problem: Problem) -> Result<Smo> {
    let gamma = if params.take_if("gamma", "scale".into()) || !params.has("gamma") {
        scaled_gamma(problem.x)
    } else if params.take_if("gamma", "auto".into()) {
        1.0 / problem.factors() as f64
    } else {
        params.number("gamma", 0.0, NON_NEGATIVE)?
    };
    let (coef0, degree) =
        (params.number("coef0", 0.0, ANY)?, params.whole("degree", 3, 0..=100)? as u32);
    let kernels = [
        ("rbf", Kernel::Gaussian { gamma }),
        ("linear", Kernel::Linear),
        ("poly", Kernel::Polynomial { gamma, coef0, degree }),
        ("sigmoid", Kernel::Sigmoid { gamma, coef0 }),
    ];
    let default = Smo::new(params.choice("kernel", &kernels)?);
    let is_unlimited = params.take_if("max_iter", Number(-1.0)) || !params.has("max_iter");
    params.only(&[("verbose", Flag(false))])?;
    Ok(Smo {
        tol: params.number("tol", default.tol, POSITIVE)?,
        shrinking: params.flag("shrinking", default.shrinking)?,
        cache_megabytes: params
            .number("cache_size", default.cache_megabytes, POSITIVE)?
            .min(MOST_CACHE_MEGABYTES),
        max_iter: if is_unlimited { None } else { Some(params.count("max_iter", 1)?) },
        ..default
    })
}

pub async fn svc(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let settings = Svc {
        c: params.number("C", 1.0, POSITIVE)?,
        solver: solver(&mut params, problem)?,
        decides_by_duel: params
            .choice("decision_function_shape", &[("ovr", false), ("ovo", true)])?,
        breaks_ties: params.flag("break_ties", false)?,
    };
    let conflict = settings.decides_by_duel && settings.breaks_ties;
    ensure!(
        !conflict,
        "error.parameter_conflict",
        first = "break_ties",
        second = "decision_function_shape"
    );
    let weights = weights::by_row(&mut params, problem, weights::Balance::Counts)?;
    params.seed()?; // SMO draws nothing, so every seed gives the same fit.
    params.finish()?;
    let fit = settings.fit(problem.weighted(weights.as_deref())?).await?;
    Ok(Trained::new(fit, Model::Svc).with_iteration_counts())
}

pub async fn svr(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let settings = Svr {
        c: params.number("C", 1.0, POSITIVE)?,
        epsilon: params.number("epsilon", 0.1, NON_NEGATIVE)?,
        solver: solver(&mut params, problem)?,
    };
    params.finish()?;
    Ok(Trained::new(settings.fit(problem).await?, Model::Svr).with_iteration_count())
}

fn linear_settings(
    params: &mut Params,
    problem: Problem,
    losses: &[(&str, bool)],
) -> Result<LinearSvm> {
    let is_squared = params.choice("loss", losses)?;
    params.take_if("dual", "auto".into());
    let by_dual = params.flag("dual", !is_squared || problem.rows() < problem.factors())?;
    ensure!(by_dual || is_squared, "error.parameter_conflict", first = "dual", second = "loss");
    params.only(&[("verbose", Number(0.0))])?;
    Ok(LinearSvm {
        c: params.number("C", 1.0, POSITIVE)?,
        is_squared,
        by_dual,
        intercept_scaling: params.number("intercept_scaling", 1.0, POSITIVE)?
            * f64::from(params.flag("fit_intercept", true)?),
        tol: params.number("tol", 1e-4, POSITIVE)?,
        max_iter: params.count("max_iter", 1000)?,
        seed: params.seed()?,
    })
}

pub async fn linear_svc(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let settings =
        linear_settings(&mut params, problem, &[("squared_hinge", true), ("hinge", false)])?;
    let weights = weights::by_class(&mut params, problem, weights::Balance::Weights)?;
    params.only(&[("penalty", "l2".into()), ("multi_class", "ovr".into())])?;
    params.finish()?;
    let fit = settings.classify(problem, weights.as_deref()).await?;
    Ok(Trained::new(fit, Model::LinearClassifier).with_iteration_count())
}

pub async fn linear_svr(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let losses = [("epsilon_insensitive", false), ("squared_epsilon_insensitive", true)];
    let settings = linear_settings(&mut params, problem, &losses)?;
    let epsilon = params.number("epsilon", 0.0, NON_NEGATIVE)?;
    params.finish()?;
    let fit = settings.regress(problem, epsilon).await;
    let intercept = Attribute::Vector(vec![fit.model.intercept]);
    Ok(Trained::new(fit, Model::Line).with("intercept_", intercept).with_iteration_count())
}
