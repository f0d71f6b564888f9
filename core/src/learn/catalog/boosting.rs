//! The parameters of the boosting family.

use super::params::Param::{Flag, Null, Number};
use super::params::{ANY, NON_NEGATIVE, OPEN_FRACTION, POSITIVE, Params, SHARE};
use super::trees::{as_cart, growth};
use super::{Model, Trained, fit};
use crate::ensure;
use crate::learn::ensemble::adaboost::{Boosting, Round};
use crate::learn::ensemble::forest::Forest;
use crate::learn::ensemble::gradient::{EarlyStopping, GradientBoosting};
use crate::learn::ensemble::xgboost::Xgboost;
use crate::learn::model::{Attribute, Report};
use crate::learn::problem::Problem;
use crate::learn::tree::cart::{Cart, Target};
use crate::learn::tree::criterion::Penalties;
use crate::learn::tree::exact::{ExactSearch, sort_columns};
use crate::learn::tree::histogram::MOST_BINS;
use crate::learn::validation::random_holdout;
use crate::numeric::random::{Random, Stream};
use crate::text::Result;

pub async fn adaboost(mut params: Params, problem: Problem<'_>) -> Result<Trained> {
    let is_stump = params.take_if("estimator", Null) || !params.has("estimator");
    let estimator = params.estimator_or("estimator", "DecisionTreeClassifier")?;
    let (rounds, seed) = (params.whole("n_estimators", 50, 1..=1_000_000)?, params.seed()?);
    let mut run = Boosting::new(problem, params.number("learning_rate", 1.0, POSITIVE)?)?;
    params.finish()?;
    let cart = if is_stump {
        Some(Cart::CLASSIFIER.with_depth(1))
    } else {
        as_cart(&estimator, problem, true)?
    };
    let (target, columns, mut report) =
        (Target::new(problem, true)?, sort_columns(problem.x).await, Report::default());
    let mut search = ExactSearch::new(&columns);
    search.random = Some(Random::new(seed, Stream::Model));
    while !run.is_over && run.model.rounds.len() < rounds {
        let model = if let Some(cart) = &cart {
            let grown = cart
                .grow(&mut search, &target.pairs(|row| run.weights[row]), target.labels.len())
                .await;
            Model::Forest(Forest::of_one(
                cart.prune(grown.tree),
                target.labels.clone(),
                problem.factors(),
            ))
        } else {
            let fit = fit(estimator.clone(), problem.weighted(Some(&run.weights))?)
                .await?
                .of_kind(true, estimator.model())?;
            report.absorb(fit.report);
            fit.model
        };
        run.add(model)?;
    }
    // scikit-learn has an entry for every round asked for, even if boosting ended early.
    let padded = |part: fn(&Round<Model>) -> f64, filler: f64| {
        Attribute::Vector(
            run.model
                .rounds
                .iter()
                .map(part)
                .chain(std::iter::repeat(filler))
                .take(rounds)
                .collect(),
        )
    };
    let (votes, errors) = (padded(|round| round.vote, 0.0), padded(|round| round.error, 1.0));
    Ok(Trained::new(report.on(run.model), Model::AdaBoost)
        .with("estimator_weights_", votes)
        .with("estimator_errors_", errors))
}

pub async fn gradient(
    mut params: Params,
    problem: Problem<'_>,
    is_classifier: bool,
) -> Result<Trained> {
    params.choice("loss", &[(if is_classifier { "log_loss" } else { "squared_error" }, ())])?;
    let (seed, share, tol) = (
        params.seed()?,
        params.number("validation_fraction", 0.1, OPEN_FRACTION)?,
        params.number("tol", 1e-4, NON_NEGATIVE)?,
    );
    let early_stopping = params.limit("n_iter_no_change", None, 1)?.map(|patience| {
        let strata = if is_classifier { problem.y.to_vec() } else { vec![0.0; problem.rows()] };
        EarlyStopping {
            rows: random_holdout(&strata, share, &mut Random::new(seed, Stream::Data)).test,
            patience,
            tol,
        }
    });
    ensure!(
        early_stopping.as_ref().is_none_or(|stopping| !stopping.rows.is_empty()),
        "error.no_validation_rows"
    );
    let settings = GradientBoosting {
        is_classifier,
        cart: growth(&mut params, problem, Some(3), false)?,
        rounds: params.count("n_estimators", 100)?,
        learning_rate: params.number("learning_rate", 0.1, NON_NEGATIVE)?,
        subsample: params.number("subsample", 1.0, SHARE)?,
        early_stopping,
        seed,
    };
    params.only(&[
        ("init", Null),
        ("alpha", Number(0.9)),
        ("verbose", Number(0.0)),
        ("warm_start", Flag(false)),
    ])?;
    params.finish()?;
    Ok(Trained::new(Report::default().on(settings.fit(problem).await?), Model::Boosted))
}

pub async fn xgboost(
    mut params: Params,
    problem: Problem<'_>,
    is_classifier: bool,
) -> Result<Trained> {
    // In XGBoost, null means the default.
    params.drop_nulls();
    let (default, classes) =
        (Xgboost::default(), if is_classifier { problem.classes()?.count() } else { 0 });
    let objective = match classes {
        0 => "reg:squarederror",
        2 => "binary:logistic",
        _ => "multi:softprob",
    };
    params.choice("objective", &[(objective, ())])?;
    let is_binned =
        params.choice("tree_method", &[("hist", true), ("auto", true), ("exact", false)])?;
    let mut share = |name: &str| {
        if is_binned || name == "colsample_bytree" {
            params.number(name, 1.0, SHARE)
        } else {
            Ok(1.0)
        }
    };
    let mut settings = Xgboost {
        is_classifier,
        column_shares: [
            share("colsample_bytree")?,
            share("colsample_bylevel")?,
            share("colsample_bynode")?,
        ],
        rounds: params.count("n_estimators", default.rounds)?,
        learning_rate: params.number("learning_rate", default.learning_rate, NON_NEGATIVE)?,
        max_depth: Some(params.whole("max_depth", 6, 0..=u32::MAX)?).filter(|&depth| depth > 0),
        penalties: Penalties {
            l1: params.number("reg_alpha", 0.0, NON_NEGATIVE)?,
            l2: params.number("reg_lambda", 1.0, NON_NEGATIVE)?,
        },
        gamma: params.number("gamma", default.gamma, NON_NEGATIVE)?,
        min_child_weight: params.number(
            "min_child_weight",
            default.min_child_weight,
            NON_NEGATIVE,
        )?,
        subsample: params.number("subsample", default.subsample, SHARE)?,
        max_bins: is_binned
            .then(|| params.whole("max_bin", MOST_BINS, 2..=MOST_BINS as u32))
            .transpose()?,
        base_score: params
            .has("base_score")
            .then(|| {
                params.number("base_score", 0.5, if classes == 2 { OPEN_FRACTION } else { ANY })
            })
            .transpose()?,
        seed: params.seed()?,
    };
    let positive_weight =
        if classes == 2 { params.number("scale_pos_weight", 1.0, POSITIVE)? } else { 1.0 };
    let [_, positive] = crate::numeric::stats::extent(problem.y.iter().copied());
    let weights: Vec<f64> = (0..problem.rows())
        .map(|row| {
            problem.weight(row) * if problem.y[row] == positive { positive_weight } else { 1.0 }
        })
        .collect();
    if positive_weight != 1.0 && settings.base_score.is_none() {
        // XGBoost then starts one Newton step from even odds, rather than at the mean.
        let lean: f64 = weights
            .iter()
            .zip(problem.y)
            .map(|(weight, &y)| if y == positive { *weight } else { -weight })
            .sum();
        settings.base_score =
            Some(crate::numeric::stats::sigmoid(2.0 * lean / weights.iter().sum::<f64>()));
    }
    params.only(&[
        ("booster", "gbtree".into()),
        ("grow_policy", "depthwise".into()),
        ("importance_type", "gain".into()),
    ])?;
    params.only(&[
        ("n_jobs", Number(1.0)),
        ("max_leaves", Number(0.0)),
        ("max_delta_step", Number(0.0)),
        ("verbosity", Number(0.0)),
    ])?;
    params.finish()?;
    Ok(Trained::new(
        Report::default().on(settings.fit(problem.weighted(Some(&weights))?).await?),
        Model::Xgboost,
    ))
}
