//! The parameters of K nearest neighbours.

use super::params::Param::Null;
use super::params::{POSITIVE_OR_INFINITE, Params};
use super::{Model, Trained, weights};
use crate::learn::model::Report;
use crate::learn::neighbours::knn::Knn;
use crate::learn::neighbours::metric::Metric;
use crate::learn::problem::Problem;
use crate::text::Result;

pub async fn knn(mut params: Params, problem: Problem<'_>, is_classifier: bool) -> Result<Trained> {
    let of_power = match params.number("p", 2.0, POSITIVE_OR_INFINITE)? {
        1.0 => Metric::Manhattan,
        2.0 => Metric::Euclidean,
        f64::INFINITY => Metric::Chebyshev,
        power => Metric::Minkowski(power),
    };
    let metrics = [
        ("minkowski", of_power),
        ("euclidean", Metric::Euclidean),
        ("l2", Metric::Euclidean),
        ("manhattan", Metric::Manhattan),
        ("cityblock", Metric::Manhattan),
        ("l1", Metric::Manhattan),
        ("chebyshev", Metric::Chebyshev),
    ];
    let settings = Knn {
        is_classifier,
        neighbours: params.count("n_neighbors", Knn::CLASSIFIER.neighbours)?,
        metric: params.choice("metric", &metrics)?,
        weighs_by_distance: params.choice("weights", &[("uniform", false), ("distance", true)])?,
        uses_tree: params.choice(
            "algorithm",
            &[("auto", None), ("kd_tree", Some(true)), ("brute", Some(false))],
        )?,
        leaf_size: params.count("leaf_size", Knn::CLASSIFIER.leaf_size)?,
    };
    params.only(&[("metric_params", Null), ("n_jobs", Null)])?;
    params.finish()?;
    weights::refuse(&params, problem)?;
    Ok(Trained::new(Report::default().on(settings.fit(problem)?), Model::Neighbours))
}
