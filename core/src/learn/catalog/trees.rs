//! The parameters of single trees, forests and bagging.

use super::params::Param::{Flag, Null, Number};
use super::params::{NON_NEGATIVE, Param, Params, UP_TO_HALF};
use super::{Model, Trained, fit, weights};
use crate::learn::ensemble::bagging::Bagging;
use crate::learn::ensemble::bootstrap::Draw;
use crate::learn::ensemble::forest::{Forest, ForestPlan, OutOfBag};
use crate::learn::model::{Attribute, Report};
use crate::learn::problem::Problem;
use crate::learn::tree::Tree;
use crate::learn::tree::cart::{Cart, Target};
use crate::learn::tree::criterion::Impurity;
use crate::learn::tree::grower::Limits;
use crate::numeric::cells;
use crate::text::Result;
use crate::{ensure, say};

/// The limits on a tree's growth, which every ensemble of CART trees takes too.
pub fn growth(
    params: &mut Params,
    problem: Problem,
    default_depth: Option<usize>,
    tries_root: bool,
) -> Result<Cart> {
    let (rows, factors) = (problem.rows() as f64, problem.factors() as f64);
    let root = (factors.sqrt() as usize).max(1);
    let tried = match params.clone().take("max_features") {
        None if tries_root => Some(root),
        Some(Param::Word(_)) => Some(params.choice(
            "max_features",
            &[("sqrt", root), ("log2", (factors.log2() as usize).max(1))],
        )?),
        _ => params.portion("max_features", factors, f64::floor)?,
    };
    let min_leaf_rows = if params.take_if("min_samples_leaf", Number(1.0)) {
        None
    } else {
        params.portion("min_samples_leaf", rows, f64::ceil)?
    };
    let limits = Limits {
        max_depth: params.limit("max_depth", default_depth, 1)?,
        max_leaves: params.limit("max_leaf_nodes", None, 2)?,
        min_rows_to_split: params.portion("min_samples_split", rows, f64::ceil)?.unwrap_or(2),
        min_leaf_rows: min_leaf_rows.unwrap_or(1),
        min_leaf_weight: params.number("min_weight_fraction_leaf", 0.0, UP_TO_HALF)?,
        min_gain: params.number("min_impurity_decrease", 0.0, NON_NEGATIVE)?,
    };
    Ok(Cart {
        impurity: None,
        limits,
        tried,
        ccp_alpha: params.number("ccp_alpha", 0.0, NON_NEGATIVE)?,
    })
}

fn cart(
    params: &mut Params,
    problem: Problem,
    is_classifier: bool,
    tries_root: bool,
) -> Result<Cart> {
    let of_classes = [
        ("gini", Some(Impurity::Gini)),
        ("entropy", Some(Impurity::Entropy)),
        ("log_loss", Some(Impurity::Entropy)),
    ];
    let impurity = params.choice(
        "criterion",
        if is_classifier { &of_classes } else { &[("squared_error", None)] },
    )?;
    params.only(&[("monotonic_cst", Null)])?;
    Ok(Cart { impurity, ..growth(params, problem, None, tries_root)? })
}

/// A nested estimator as a tree that can share its ensemble's sorted columns, if it is one.
pub fn as_cart(estimator: &Params, problem: Problem, is_classifier: bool) -> Result<Option<Cart>> {
    let name = if is_classifier { "DecisionTreeClassifier" } else { "DecisionTreeRegressor" };
    if estimator.model() != name || estimator.has("class_weight") {
        return Ok(None);
    }
    let mut params = estimator.clone();
    let cart = cart(&mut params, problem, is_classifier, false)?;
    params.seed()?; // As in scikit-learn, the ensemble seeds its members.
    params.only(&[("splitter", "best".into())])?;
    params.finish()?;
    Ok(Some(cart))
}

fn class_weights(
    params: &mut Params,
    problem: Problem,
    is_classifier: bool,
) -> Result<Option<Vec<f64>>> {
    if is_classifier {
        weights::by_row(params, problem, weights::Balance::Counts)
    } else {
        Ok(problem.weights.map(<[f64]>::to_vec))
    }
}

pub async fn tree(
    mut params: Params,
    problem: Problem<'_>,
    is_classifier: bool,
) -> Result<Trained> {
    let (cart, seed) = (cart(&mut params, problem, is_classifier, false)?, params.seed()?);
    let weights = class_weights(&mut params, problem, is_classifier)?;
    params.only(&[("splitter", "best".into())])?;
    params.finish()?;
    let (tree, labels) = cart.fit(problem.weighted(weights.as_deref())?, seed).await?;
    let structure = structure(&tree);
    Ok(Trained::new(
        Report::default().on(Forest::of_one(tree, labels, problem.factors())),
        Model::Forest,
    )
    .with("tree_", structure))
}

/// scikit-learn's `tree_`: the nodes depth first, left before right, with −1 and −2 where a leaf has nothing.
fn structure(tree: &Tree) -> Attribute {
    let (mut order, mut stack, mut places) = (Vec::new(), vec![0], vec![0.0; tree.nodes.len()]);
    while let Some(node) = stack.pop() {
        places[node] = order.len() as f64;
        order.push(node);
        stack.extend(
            tree.nodes[node].children().into_iter().flat_map(|[left, right]| [right, left]),
        );
    }
    let of_nodes = |part: &dyn Fn(usize) -> f64| {
        Attribute::Vector(order.iter().map(|&node| part(node)).collect())
    };
    let of_splits = |at_leaf: f64, part: &dyn Fn(usize, [usize; 2]) -> f64| {
        of_nodes(&|node| {
            tree.nodes[node].children().map_or(at_leaf, |children| part(node, children))
        })
    };
    let values = crate::numeric::matrix_by_row(order.len(), tree.outputs(), |at, out| {
        out.copy_from_slice(tree.value(order[at]))
    });
    Attribute::Object(vec![
        ("node_count", Attribute::Number(order.len() as f64)),
        ("max_depth", Attribute::Number(tree.depth() as f64)),
        ("n_leaves", Attribute::Number(tree.leaves() as f64)),
        ("children_left", of_splits(-1.0, &|_, [left, _]| places[left])),
        ("children_right", of_splits(-1.0, &|_, [_, right]| places[right])),
        ("feature", of_splits(-2.0, &|node, _| tree.nodes[node].question.factor.into())),
        ("threshold", of_splits(-2.0, &|node, _| tree.nodes[node].question.threshold)),
        ("impurity", of_nodes(&|node| tree.records[node].impurity)),
        ("n_node_samples", of_nodes(&|node| tree.records[node].rows.into())),
        ("weighted_n_node_samples", of_nodes(&|node| tree.records[node].weight)),
        ("value", Attribute::Matrix(values)),
    ])
}

/// What forests and bagging have in common.
struct Sampling {
    members: usize,
    rows: Draw,
    wants_score: bool,
    seed: u32,
}

fn sampling(params: &mut Params, problem: Problem, default_members: usize) -> Result<Sampling> {
    let (with_replacement, wants_score) =
        (params.flag("bootstrap", true)?, params.flag("oob_score", false)?);
    ensure!(
        with_replacement || !wants_score,
        "error.parameter_conflict",
        first = "oob_score",
        second = "bootstrap"
    );
    let whole = if with_replacement { problem.total_weight() } else { problem.rows() as f64 };
    let count = params.portion("max_samples", whole, f64::floor)?.unwrap_or(problem.rows());
    ensure!(
        with_replacement || count <= problem.rows(),
        "error.parameter_conflict",
        first = "max_samples",
        second = "bootstrap"
    );
    params.only(&[("n_jobs", Null), ("verbose", Number(0.0)), ("warm_start", Flag(false))])?;
    Ok(Sampling {
        members: params.count("n_estimators", default_members)?,
        rows: Draw { count, with_replacement },
        wants_score,
        seed: params.seed()?,
    })
}

pub async fn forest(
    mut params: Params,
    problem: Problem<'_>,
    is_classifier: bool,
) -> Result<Trained> {
    let cart = cart(&mut params, problem, is_classifier, is_classifier)?;
    let weights = class_weights(&mut params, problem, is_classifier)?;
    let problem = problem.weighted(weights.as_deref())?;
    let sampling = sampling(&mut params, problem, 100)?;
    params.finish()?;
    grow_forest(cart, &sampling, Draw::distinct(problem.factors()), problem).await
}

async fn grow_forest(
    cart: Cart,
    sampling: &Sampling,
    factors: Draw,
    problem: Problem<'_>,
) -> Result<Trained> {
    let labels = Target::new(problem, cart.impurity.is_some())?.labels;
    let mut out_of_bag =
        sampling.wants_score.then(|| OutOfBag::new(problem.rows(), labels.len().max(1)));
    let mut forest = Forest::new(labels.clone(), problem.factors());
    let plan = ForestPlan { cart, rows: sampling.rows, factors, seed: sampling.seed };
    plan.grow(problem, 0..sampling.members, &mut |member| {
        out_of_bag.iter_mut().for_each(|out_of_bag| out_of_bag.add_member(problem.x, &member));
        forest.add(member.tree);
    })
    .await?;
    Ok(with_score(
        Trained::new(Report::default().on(forest), Model::Forest),
        out_of_bag,
        &labels,
        problem,
    ))
}

pub async fn bagging(
    mut params: Params,
    problem: Problem<'_>,
    is_classifier: bool,
) -> Result<Trained> {
    let estimator = params.estimator_or(
        "estimator",
        if is_classifier { "DecisionTreeClassifier" } else { "DecisionTreeRegressor" },
    )?;
    let sampling = sampling(&mut params, problem, 10)?;
    let count = params
        .portion("max_features", problem.factors() as f64, f64::floor)?
        .unwrap_or(problem.factors());
    let factors = Draw { count, with_replacement: params.flag("bootstrap_features", false)? };
    params.finish()?;
    if let Some(cart) = as_cart(&estimator, problem, is_classifier)? {
        return grow_forest(cart, &sampling, factors, problem).await;
    }
    let labels = Target::new(problem, is_classifier)?.labels;
    let mut out_of_bag =
        sampling.wants_score.then(|| OutOfBag::new(problem.rows(), labels.len().max(1)));
    let bagging =
        Bagging { members: sampling.members, rows: sampling.rows, factors, seed: sampling.seed };
    let fit_one = async |sample: Problem<'_>| {
        fit(estimator.clone(), sample).await?.of_kind(is_classifier, estimator.model())
    };
    let fit = bagging.fit(problem, labels.clone(), out_of_bag.as_mut(), fit_one).await?;
    Ok(with_score(Trained::new(fit, Model::Bagged), out_of_bag, &labels, problem))
}

fn with_score(
    mut trained: Trained,
    out_of_bag: Option<OutOfBag>,
    labels: &[f64],
    problem: Problem,
) -> Trained {
    let Some(out_of_bag) = out_of_bag else { return trained };
    let ((score, judged), averages) = (out_of_bag.score(labels, problem.y), out_of_bag.averages());
    if judged < problem.rows() {
        trained.fit.report.warn(say!("warning.always_in_bag", count = problem.rows() - judged));
    }
    let trained = trained.with("oob_score_", Attribute::Number(score));
    match labels {
        [] => trained.with("oob_prediction_", Attribute::Vector(cells(&averages).to_vec())),
        _ => trained.with("oob_decision_function_", Attribute::Matrix(averages)),
    }
}
