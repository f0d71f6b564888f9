//! `class_weight`, folded into the rows' own weights.

use super::params::{Param, Params};
use crate::learn::problem::Problem;
use crate::say;
use crate::text::Result;

/// What `"balanced"` evens out. scikit-learn's models differ in this.
#[derive(Clone, Copy, PartialEq)]
pub enum Balance {
    Counts,
    Weights,
}

/// Each row's weight times its class's.
pub fn by_row(params: &mut Params, problem: Problem, balance: Balance) -> Result<Option<Vec<f64>>> {
    let Some(of_class) = by_class(params, problem, balance)? else {
        return Ok(problem.weights.map(<[f64]>::to_vec));
    };
    Ok(Some(
        problem
            .classes()?
            .of_row
            .iter()
            .enumerate()
            .map(|(row, &class)| problem.weight(row) * of_class[class])
            .collect(),
    ))
}

/// Each class's weight. `"balanced"` gives every class the same total.
pub fn by_class(
    params: &mut Params,
    problem: Problem,
    balance: Balance,
) -> Result<Option<Vec<f64>>> {
    let given = match params.take("class_weight") {
        None | Some(Param::Null) => return Ok(None),
        Some(given) => given,
    };
    let classes = problem.classes()?;
    let wrong = || params.wrong("class_weight", say!("expected.class_weight"));
    let mut of_class = vec![1.0; classes.count()];
    match given {
        Param::Word(word) if word == "balanced" => {
            let totals = if balance == Balance::Weights {
                classes.weights
            } else {
                Problem::with_gaps(problem.x, problem.y)?.classes()?.weights
            };
            let share = totals.iter().sum::<f64>() / totals.len() as f64;
            of_class = totals.iter().map(|weight| share / weight).collect();
        }
        Param::Object(by_label) => {
            for (label, weight) in by_label {
                let class = classes.labels.iter().position(|&known| label.parse() == Ok(known));
                let (Some(class), Param::Number(weight)) = (class, weight) else {
                    return Err(wrong());
                };
                of_class[class] = weight;
            }
        }
        _ => return Err(wrong()),
    }
    if of_class.iter().all(|weight| weight.is_finite() && *weight > 0.0) {
        Ok(Some(of_class))
    } else {
        Err(wrong())
    }
}

/// For a model that cannot weigh its rows.
pub fn refuse(params: &Params, problem: Problem) -> Result<()> {
    let (model, names) = (params.model(), "sample_weight");
    crate::ensure!(
        problem.weights.is_none(),
        "error.parameter_unknown",
        model = model,
        names = names
    );
    Ok(())
}
