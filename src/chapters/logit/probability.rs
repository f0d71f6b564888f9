//! A straight line and a sigmoid through winners and losers, and Newton's steps toward the sigmoid.

use crate::chapters::kit::{Dataset, Goal, Needs, Preset, TRUTH, scatter};
use crate::chapters::runtime::{Control, Demo, Stage};
use crate::learn::linear::Line;
use crate::learn::linear::least_squares::LinearRegression;
use crate::learn::logit::logistic::{LogLoss, LogisticRegression};
use crate::learn::metrics::{accuracy, log_loss};
use crate::learn::model::{Fit, Predictor, Report};
use crate::learn::newton::Curvature;
use crate::learn::problem::Problem;
use crate::numeric::stats::sigmoid;
use crate::say;
use crate::scene::{
    Align, Axis, Glyph, Ink, Listing, Mark, Panel, Point, Scene, Ticks, zip_points,
};
use crate::simulate::stocks::Pattern;
use crate::text::{Result, Text};

const MOST_STEPS: usize = 40;

pub const DEMO: Demo = Demo {
    id: "logit/probability",
    method_file: "learn/logit/logistic.rs",
    needs: Needs {
        goal: Goal::TwoClasses,
        drawn: 1,
        presets: &[
            Preset::new("overlapping", &["quality"], Pattern::Linear(&[1.0]), 0.5).extremes(50),
            Preset::new("separated", &["quality"], Pattern::Linear(&[1.0]), 0.98).extremes(50),
        ],
        most_rows: 200_000,
        ..Needs::USUAL
    },
    controls: &[
        Control::steps(MOST_STEPS),
        Control::toggle("l2", false),
        Control::log("c", 0.1, [0.001, 1000.0]).when(|state| state.is_on("l2")),
        Control::toggle("straight_line", true).folded(),
        TRUTH,
    ],
    show: |stage| Box::pin(show(stage)),
    job: None,
};

/// Both fits, in the factors' own units.
struct Fits {
    straight: Line,
    /// The logit's score after each Newton step.
    steps: Vec<Line>,
}

async fn fit(data: &Dataset, c: f64) -> Result<Fit<Fits>> {
    let (rows, scaler) = (data.part(false), data.scaler());
    let problem = Problem::new(&rows.x, &rows.y)?;
    let settings = LogisticRegression {
        c,
        curvature: Curvature::Exact,
        tol: 1e-5,
        ..LogisticRegression::default()
    };
    let mut newton =
        settings.start(problem, LogLoss(problem.classes()?.signs(|class| class == 1))).await;
    let mut steps = vec![Line::flat(data.factors())];
    while !newton.converged && newton.steps < MOST_STEPS {
        newton.step().await;
        steps.push(newton.objective.lines(&newton.at)[0].unscaled(&scaler));
    }
    let mut report = Report::default();
    settings.account_for(&newton, &mut report);
    let straight = LinearRegression::default().fit(problem).await?;
    report.absorb(straight.report);
    Ok(report.on(Fits { straight: straight.model.line.unscaled(&scaler), steps }))
}

async fn show(stage: Stage) -> Result<Scene> {
    let data = stage.data().await?;
    let c = if stage.is_on("l2") { stage.number("c") } else { f64::INFINITY };
    let fit = stage.keep("fit", &["l2", "c"], fit(&data, c)).await?;
    let Fits { straight, steps } = &fit.model;
    let step = stage.step().min(steps.len() - 1);
    let (line, drawn) = (&steps[step], data.about.drawn[0]);

    let mut scene = data.sliced_scene();
    scene.panels =
        vec![curve_panel(&stage, &data, straight, &steps[..=step]), step_panel(steps, step, drawn)];
    scene.last_step = Some(steps.len() - 1);
    scene.alerts = fit.report.warnings.clone();
    let scores = line.predict(&data.rows.x);
    let of_true_class: Vec<f64> = scores
        .iter()
        .zip(&data.rows.y)
        .map(|(score, y)| sigmoid((2.0 * y - 1.0) * score))
        .collect();
    let predicted: Vec<f64> = scores.iter().map(|&score| f64::from(score > 0.0)).collect();
    scene.read_out("slope", line.coefficients[drawn]);
    scene.read_out("intercept", line.intercept);
    scene.read_out("log_loss", log_loss(&of_true_class));
    scene.read_out("train_accuracy", Text::Percent(accuracy(&data.rows.y, &predicted)));
    scene.read_out(
        "impossible",
        straight.predict(&data.rows.x).iter().filter(|value| !(0.0..=1.0).contains(*value)).count(),
    );
    scene.read_out_quietly("odds_ratio", line.coefficients[drawn].exp());
    let names =
        [say!("table.intercept")].into_iter().chain(data.about.factor_names.iter().cloned());
    let values = [&line.intercept].into_iter().chain(&line.coefficients);
    scene.tables.push(Listing {
        title: say!("table.coefficients"),
        is_folded: data.factors() == 1,
        headings: vec![say!("table.factor"), say!("table.coefficient")],
        rows: names.zip(values).map(|(name, &value)| vec![name, Text::Precise(value)]).collect(),
    });
    Ok(scene)
}

fn curve_panel(stage: &Stage, data: &Dataset, straight: &Line, steps: &[Line]) -> Panel {
    let mut panel = scatter::panel(data, say!("panel.probability"));
    panel.weight = 1.9;
    panel.y =
        Axis::new(say!("axis.probability_of", class = &data.about.classes[1].name), [-0.3, 1.3]);
    let (across, rows) = (panel.across(), scatter::rows_across(&panel, data));
    let curve = |line: &Line| -> Vec<Point> {
        zip_points(&across, &line.predict(&rows).into_iter().map(sigmoid).collect::<Vec<_>>())
    };
    for (edge, limit) in [(0.0, panel.y.min), (1.0, panel.y.max)] {
        panel.add(
            Mark::rectangle([[panel.x.min, edge], [panel.x.max, limit]], Ink::Muted).opacity(0.09),
        );
    }
    panel.add(Mark::label([panel.x.min, 1.2], say!("label.above_one"), Align::Left, Ink::Muted));
    panel.add(Mark::label([panel.x.max, -0.2], say!("label.below_zero"), Align::Right, Ink::Muted));
    if let [earlier @ .., now] = steps {
        for line in earlier {
            panel.add(
                Mark::line(curve(line), Ink::Series(4))
                    .width(1.0)
                    .opacity(0.3)
                    .legend(say!("legend.earlier_steps")),
            );
        }
        if stage.is_on("straight_line") {
            panel.add(
                Mark::line(zip_points(&across, &straight.predict(&rows)), Ink::Muted)
                    .width(1.8)
                    .legend(say!("legend.straight_line")),
            );
        }
        scatter::add_true_curve(&mut panel, data, stage);
        panel.add(Mark::line(curve(now), Ink::Series(4)).width(2.8).legend(say!("legend.logit")));
    }
    scatter::add_editable_points(&mut panel, data);
    panel
}

fn step_panel(steps: &[Line], step: usize, drawn: usize) -> Panel {
    let slopes: Vec<Point> = steps
        .iter()
        .enumerate()
        .map(|(step, line)| [step as f64, line.coefficients[drawn]])
        .collect();
    let across = Axis::around(say!("axis.newton_step"), [0.0, (steps.len() - 1).max(6) as f64])
        .with(Ticks::Whole);
    let mut panel = Panel::new(
        say!("panel.newton"),
        across,
        Axis::around(say!("readout.slope"), slopes.iter().map(|point| point[1])),
    );
    panel.add(Mark::line(slopes[..=step].to_vec(), Ink::Series(4)).width(1.5));
    panel.add(
        Mark::points(slopes[..=step].to_vec(), Glyph::Circle, Ink::Series(4))
            .size(3.0)
            .data(say!("readout.slope")),
    );
    panel.add(Mark::points(vec![slopes[step]], Glyph::Ring, Ink::Series(4)).size(6.5));
    panel
}
