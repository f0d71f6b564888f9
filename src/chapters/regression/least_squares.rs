//! A line fitted by hand and then exactly, with its residuals drawn as squares.

use super::on_earnings_yield;
use crate::chapters::kit::{Dataset, Goal, Needs, Preset, TRUTH, scatter};
use crate::chapters::runtime::{Control, Demo, Stage, State};
use crate::learn::linear::Line;
use crate::learn::linear::least_squares::LinearRegression;
use crate::learn::metrics::{mean_squared_error, r_squared};
use crate::learn::model::{Fit, Predictor};
use crate::learn::problem::Problem;
use crate::numeric::vector::{difference, largest_magnitude};
use crate::say;
use crate::scene::{Axis, Form, Glyph, Ink, Knob, Listing, Mark, Panel, Scene};
use crate::simulate::stocks::{Noise, Pattern};
use crate::text::{Result, Text};

pub const DEMO: Demo = Demo {
    id: "regression/least-squares",
    method_file: "learn/linear/least_squares.rs",
    needs: Needs {
        goal: Goal::Number,
        drawn: 1,
        presets: &[
            on_earnings_yield("line", Pattern::Linear(&[1.0]), 0.5),
            on_earnings_yield("hump", Pattern::Hump, 0.7),
            on_earnings_yield("crashes", Pattern::Linear(&[1.0]), 0.5)
                .noise(Noise::Crashes)
                .stocks(150),
            Preset::new(
                "several",
                &["value", "quality", "size", "turnover"],
                Pattern::Linear(&[0.7, 0.5, -0.4, 0.0]),
                0.5,
            )
            .twins(0.4),
        ],
        ..Needs::USUAL
    },
    controls: &[
        Control::choice("line", &["exact", "hand"]),
        Control::whole("squares", 20, [0, 300]),
        Control::number(HANDLES[0].0, 0.6, [-6.0, 6.0]).folded().when(is_by_hand),
        Control::number(HANDLES[1].0, -0.2, [-6.0, 6.0]).folded().when(is_by_hand),
        TRUTH,
    ],
    show: |stage| Box::pin(show(stage)),
    job: None,
};

/// The hand-drawn line's two handles: each one's control, and how far across the panel it stands.
const HANDLES: [(&str, f64); 2] = [("hand_left", 0.15), ("hand_right", 0.85)];

fn is_by_hand(state: &State) -> bool {
    state.choice("line") == "hand"
}

struct Exact {
    line: Line,
    /// The intercept's, then each coefficient's.
    standard_errors: Option<Vec<f64>>,
}

async fn fit(data: &Dataset) -> Result<Fit<Exact>> {
    let problem = Problem::new(&data.rows.x, &data.rows.y)?;
    let fit = LinearRegression::default().fit(problem).await?;
    Ok(fit
        .report
        .on(Exact { standard_errors: fit.model.standard_errors(problem), line: fit.model.line }))
}

async fn show(stage: Stage) -> Result<Scene> {
    let data = stage.data().await?;
    let exact = stage.keep("fit", &[], fit(&data)).await?;
    let (y, drawn) = (&data.rows.y, data.about.drawn[0]);
    let (x, exact_fitted) = (data.factor(drawn), exact.model.line.predict(&data.rows.x));
    let slope = exact.model.line.coefficients[drawn];
    let height_at_zero = exact.model.line.predict(&data.slice(&[[0.0; 2]]))[0];
    let from_undrawn = height_at_zero - exact.model.line.intercept;

    // With several factors, each point is shifted by what the undrawn ones explain of it.
    // Its distance from the line is then still its true residual.
    let is_adjusted = data.undrawn_factors() > 0;
    let shift = |row: usize| {
        if is_adjusted { exact_fitted[row] - height_at_zero - slope * x[row] } else { 0.0 }
    };
    let mut panel = scatter::panel(&data, say!("panel.fit"));
    panel.weight = 1.6;
    if is_adjusted {
        panel.y = Axis::around(
            say!("axis.adjusted", target = &data.about.target_name),
            (0..y.len()).map(|row| y[row] - shift(row)),
        );
    }

    let scale = data.target_scale();
    let handles = HANDLES
        .map(|(control, share)| [panel.x.value_at(share), scale.undo(stage.number(control))]);
    let hand_slope = (handles[1][1] - handles[0][1]) / (handles[1][0] - handles[0][0]);
    let (name, ink, height_at_zero, slope) = if is_by_hand(&stage) {
        ("legend.hand_line", Ink::Series(1), handles[0][1] - hand_slope * handles[0][0], hand_slope)
    } else {
        ("legend.least_squares", Ink::Series(0), height_at_zero, slope)
    };
    let height = |x: f64| height_at_zero + slope * x;
    let fitted: Vec<f64> = (0..y.len()).map(|row| height(x[row]) + shift(row)).collect();

    let count = stage.whole("squares").min(y.len());
    let squared = (0..count)
        .map(|rank| rank * y.len() / count)
        .map(|row| [[x[row], height(x[row])], [x[row], y[row] - shift(row)]]);
    let squared: Vec<_> = squared.collect();
    let faintness = (0.6 / (count as f64).sqrt()).clamp(0.03, 0.11);
    panel.add(
        Mark::new(Form::Squares(squared.clone()), ink)
            .opacity(faintness)
            .legend(say!("legend.squares", count = count)),
    );
    if is_adjusted {
        scatter::add_points(&mut panel, &data, &|row| [x[row], y[row] - shift(row)]);
    } else {
        scatter::add_editable_points(&mut panel, &data);
    }
    panel.add(
        Mark::points(squared.iter().map(|side| side[1]).collect(), Glyph::Circle, ink).size(3.6),
    );
    panel.add(Mark::segments(squared, ink).width(1.3).opacity(0.8));
    scatter::add_true_curve(&mut panel, &data, &stage);
    panel.add(Mark::line(panel.curve(height), ink).width(2.5).legend(say!(name)));
    for ((control, _), at) in HANDLES.into_iter().zip(handles).filter(|_| is_by_hand(&stage)) {
        panel.add_handle(
            at,
            ink,
            [None, Knob::new(control, scale.centre, scale.unit)],
            say!("tip.hand_line"),
        );
    }

    let mut scene = data.scene();
    scene.panels = vec![panel, residual_panel(&data, &fitted, ink)];
    scene.alerts = exact.report.warnings.clone();
    scene.notices.extend(is_adjusted.then(|| say!("notice.adjusted", factors = data.factors())));
    scene.read_out("slope", slope);
    scene.read_out(
        "intercept",
        if is_by_hand(&stage) { height_at_zero - from_undrawn } else { exact.model.line.intercept },
    );
    scene.read_out("mse", mean_squared_error(y, &fitted));
    if is_by_hand(&stage) {
        scene.read_out("least_mse", mean_squared_error(y, &exact_fitted));
    }
    scene.read_out_quietly("height", height_at_zero);
    scene.read_out("r2", r_squared(y, &fitted));
    scene.tables.push(coefficients(&data, &exact.model));
    Ok(scene)
}

fn residual_panel(data: &Dataset, fitted: &[f64], ink: Ink) -> Panel {
    let residuals = difference(&data.rows.y, fitted);
    let reach = largest_magnitude(&residuals).max(1e-6 * data.target_scale().unit);
    // One factor is a steadier axis than the fitted value, which collapses when the line is flat.
    let (across, values) = match data.undrawn_factors() {
        0 => (data.factor_axis(0), data.factor(0)),
        _ => (Axis::around(say!("axis.fitted"), fitted.iter().copied()), fitted.to_vec()),
    };
    let mut panel = Panel::new(
        say!("panel.residuals"),
        across,
        Axis::around(say!("axis.residual"), [-reach, reach]),
    );
    scatter::add_points(&mut panel, data, &|row| [values[row], residuals[row]]);
    panel.add(panel.level(0.0, ink).width(2.0));
    panel
}

fn coefficients(data: &Dataset, exact: &Exact) -> Listing {
    let names =
        [say!("table.intercept")].into_iter().chain(data.about.factor_names.iter().cloned());
    let values = [&exact.line.intercept].into_iter().chain(&exact.line.coefficients);
    let row = |(index, (name, &value)): (usize, (Text, &f64))| {
        let error = exact.standard_errors.as_ref().map_or(f64::NAN, |errors| errors[index]);
        vec![name, Text::Precise(value), Text::Precise(error), (value / error).into()]
    };
    Listing {
        title: say!("table.coefficients"),
        is_folded: data.factors() == 1,
        headings: vec![
            say!("table.factor"),
            say!("table.coefficient"),
            say!("table.standard_error"),
            say!("table.t"),
        ],
        rows: names.zip(values).enumerate().map(row).collect(),
    }
}
