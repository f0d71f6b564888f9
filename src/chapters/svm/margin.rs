//! The widest street between two classes, the points that hold it up, and what intruders pay.

use super::{C_RANGE, TWO_FACTORS, solver};
use crate::chapters::kit::{Dataset, Goal, Needs, Preset, TRUTH, plane, scatter};
use crate::chapters::runtime::{Control, Demo, Stage};
use crate::learn::linear::Line;
use crate::learn::model::{Fit, Predictor};
use crate::learn::problem::Problem;
use crate::learn::svm::kernel::Kernel;
use crate::learn::svm::smo::Smo;
use crate::learn::svm::svc::{SupportVectorClassifier, Svc};
use crate::numeric::row;
use crate::numeric::vector::dot;
use crate::say;
use crate::scene::{Align, Axis, Field, Ink, Mark, Panel, Point, Scene};
use crate::simulate::stocks::Pattern;
use crate::text::Result;

/// A point this close to the margin is on it, as far as the solver can tell.
const ON_MARGIN: f64 = 1e-4;

pub const DEMO: Demo = Demo {
    id: "svm/margin",
    method_file: "learn/svm/svc.rs",
    needs: Needs {
        goal: Goal::TwoClasses,
        drawn: 2,
        presets: &[
            Preset::new("overlapping", TWO_FACTORS, Pattern::Linear(&[0.8, 0.6]), 0.6)
                .stocks(600)
                .extremes(25),
            Preset::new("separated", TWO_FACTORS, Pattern::Linear(&[0.8, 0.6]), 0.95).extremes(25),
        ],
        most_rows: 1000,
        ..Needs::USUAL
    },
    controls: &[Control::log("c", 0.3, C_RANGE), TRUTH],
    show: |stage| Box::pin(show(stage)),
    job: None,
};

async fn fit(data: &Dataset, c: f64) -> Result<Fit<SupportVectorClassifier>> {
    let rows = data.part(false);
    // Tight, so that moving a point that is not a support vector visibly changes nothing.
    Svc::new(c, Smo { tol: 1e-6, ..solver(Kernel::Linear) })
        .fit(Problem::new(&rows.x, &rows.y)?)
        .await
}

async fn show(stage: Stage) -> Result<Scene> {
    let data = stage.data().await?;
    let fit = stage.keep("fit", &["c"], fit(&data, stage.number("c"))).await?;
    let model = &fit.model;
    let line =
        Line { coefficients: row(&model.normals(), 0).to_vec(), intercept: model.intercepts()[0] };
    let signs: Vec<f64> = data.rows.y.iter().map(|class| 2.0 * class - 1.0).collect();
    let margins: Vec<f64> = line
        .predict(&data.part(false).x)
        .iter()
        .zip(&signs)
        .map(|(score, sign)| score * sign)
        .collect();
    let slack: Vec<f64> = margins
        .iter()
        .map(|margin| if 1.0 - margin > ON_MARGIN { 1.0 - margin } else { 0.0 })
        .collect();
    let squared_length = dot(&line.coefficients, &line.coefficients);

    let mut street = scatter::panel(&data, say!("panel.margin"));
    street.weight = 1.35;
    plane::make_true_to_scale(&mut street, &data, 1.6);
    let score = Field::new(line.predict(&plane::grid(&street, &data)));
    street.add(
        Mark::contours(score.clone(), &[-1.0, 1.0], Ink::Text)
            .dashed()
            .opacity(0.7)
            .legend(say!("legend.margin")),
    );
    for (lead, class) in plane::opposed(score.clone()).into_iter().zip(&data.about.classes) {
        street.add(Mark::shade(lead, &[1.0], class.ink).opacity(0.11));
    }
    street.add(Mark::contours(score, &[0.0], Ink::Text).width(1.8).legend(say!("legend.boundary")));
    if data.undrawn_factors() == 0 {
        // The shortest way back to the point's own side of the street.
        let way_back = |row: usize| {
            let along = signs[row] * slack[row] / squared_length;
            let shift =
                data.about.drawn.map(|j| along * line.coefficients[j] * data.scaler().0[j].unit);
            [data.point(row), [data.point(row)[0] + shift[0], data.point(row)[1] + shift[1]]]
        };
        let intruders = (0..slack.len()).filter(|&row| slack[row] > 0.0);
        street.add(
            Mark::segments(intruders.map(way_back).collect(), Ink::Series(3))
                .width(1.5)
                .legend(say!("legend.slack")),
        );
    }
    plane::add_true_boundary(&mut street, &data, &stage);
    street.add(scatter::rings(
        model.support.iter().map(|&row| data.point(row)),
        say!("legend.support_vectors"),
    ));
    scatter::add_editable_points(&mut street, &data);

    let mut scene = data.sliced_scene();
    scene.panels = vec![street, hinge_panel(&data, &margins, &slack)];
    scene.alerts = fit.report.warnings.clone();
    scene.read_out("margin_width", 2.0 / squared_length.sqrt());
    scene.read_out("support_vectors", model.support.len());
    scene.read_out("slack", slack.iter().sum::<f64>());
    plane::read_out_accuracy(&mut scene, &data, model, &stage);
    scene.read_out_quietly("w_across", line.coefficients[data.about.drawn[0]]);
    scene.read_out_quietly("w_up", line.coefficients[data.about.drawn[1]]);
    scene.read_out_quietly("intercept", line.intercept);
    Ok(scene)
}

fn hinge_panel(data: &Dataset, margins: &[f64], slack: &[f64]) -> Panel {
    let across =
        Axis::around(say!("axis.signed_score"), margins.iter().copied().chain([-1.5, 3.0]));
    let up = Axis::around(say!("axis.slack"), [0.0, 1.0 - across.min]);
    let mut panel = Panel::new(say!("panel.hinge"), across, up);
    panel.add(
        Mark::rectangle([[panel.x.min, panel.y.min], [0.0, panel.y.max]], Ink::Muted).opacity(0.08),
    );
    panel.add(panel.upright(0.0, Ink::Text).width(1.4));
    panel.add(panel.upright(1.0, Ink::Text).dashed().opacity(0.7));
    let hinge: Vec<Point> = vec![[panel.x.min, 1.0 - panel.x.min], [1.0, 0.0], [panel.x.max, 0.0]];
    panel.add(Mark::line(hinge, Ink::Series(3)).width(1.8));
    scatter::add_points(&mut panel, data, &|row| [margins[row], slack[row]]);
    panel.add(Mark::label([panel.x.min, 0.0], say!("label.wrong_side"), Align::Left, Ink::Muted));
    panel.add(Mark::label(
        [panel.x.max, 0.12 * panel.y.max],
        say!("label.free"),
        Align::Right,
        Ink::Muted,
    ));
    panel
}
