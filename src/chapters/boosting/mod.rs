pub mod adaboost;
pub mod gradient;
pub mod xgboost;

use super::kit::Dataset;
use super::kit::curves::Curve;
use crate::learn::ensemble::boosted::Boosted;
use crate::learn::validation::Part;
use crate::numeric::Matrix;
use crate::say;
use crate::scene::{Axis, Ink, Point, Ticks, zip_points};
use crate::text::Text;

/// A tree's steps need a finer sweep than a smooth curve does.
const SWEEP: usize = 400;

fn rounds_axis(rounds: usize) -> Axis {
    Axis::new(say!("axis.round"), [0.0, 1.02 * rounds as f64]).with(Ticks::Whole)
}

fn loss_name(data: &Dataset) -> Text {
    say!(if data.has_classes() { "readout.log_loss" } else { "axis.mse" })
}

/// The loss on these rows at the start and after each round.
fn losses(model: &Boosted, rows: &Part) -> Vec<f64> {
    let mut losses = Vec::new();
    model.scores(&rows.x, model.rounds(), &mut |scores| {
        losses.push(model.loss(scores, &rows.y, None))
    });
    losses
}

fn loss_curve(name: &str, ink: Ink, losses: &[f64]) -> Curve {
    Curve::by_step(say!(name), ink, 0, losses.iter().copied())
}

/// Values of the drawn factor from edge to edge, and their rows.
fn sweep(data: &Dataset) -> (Vec<f64>, Matrix) {
    let axis = data.factor_axis(data.about.drawn[0]);
    let across: Vec<f64> = crate::numeric::spaced(axis.min, axis.max, SWEEP).collect();
    let rows = data.slice(&across.iter().map(|&x| [x, 0.0]).collect::<Vec<_>>());
    (across, rows)
}

/// What the model expects along the drawn factor after this many rounds.
fn staircase(model: &Boosted, data: &Dataset, rounds: usize) -> Vec<Point> {
    let (across, rows) = sweep(data);
    zip_points(
        &across,
        &model.expectations(&model.scores(&rows, rounds, &mut |_| ())).column(0).to_vec(),
    )
}
