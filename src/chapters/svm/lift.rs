//! Points that no line can part rise into a third dimension, where a plane can.

use super::{TWO_FACTORS, solver};
use crate::chapters::kit::{DATASET, Dataset, Goal, Needs, Preset, plane, scatter};
use crate::chapters::runtime::{Control, Demo, Stage};
use crate::learn::linear::Line;
use crate::learn::metrics::accuracy;
use crate::learn::model::{Fit, Predictor};
use crate::learn::problem::Problem;
use crate::learn::svm::kernel::Kernel;
use crate::learn::svm::svc::Svc;
use crate::numeric::stats::sorted_by;
use crate::numeric::vector::{dot, largest_magnitude};
use crate::numeric::{Matrix, matrix_by_row, row};
use crate::say;
use crate::scene::{Action, Align, Axis, Field, Ink, Knob, Mark, Panel, Point, Scene, Target};
use crate::simulate::stocks::Pattern;
use crate::text::{Result, Text};

const STEPS: usize = 40;

pub const DEMO: Demo = Demo {
    id: "svm/lift",
    method_file: "learn/svm/kernel.rs",
    needs: Needs {
        goal: Goal::TwoClasses,
        drawn: 2,
        presets: &[
            Preset::new("rings", TWO_FACTORS, Pattern::Ring, 0.98).stocks(180).extremes(50),
            Preset::new("xor", TWO_FACTORS, Pattern::Cross, 0.98).stocks(220).extremes(50),
        ],
        takes_tables: false,
        ..Needs::USUAL
    },
    controls: &[
        Control::steps(STEPS),
        Control::number("turn", 30.0, [-180.0, 180.0]),
        Control::number("tilt", 10.0, [0.0, 90.0]),
    ],
    show: |stage| Box::pin(show(stage)),
    job: None,
};

type Point3 = [f64; 3];

/// The third coordinate, made of the first two.
#[derive(Clone, Copy)]
struct Lift {
    is_product: bool,
    /// From 0, flat on the floor, to 1.
    share: f64,
}

impl Lift {
    fn raise(self, [x, y]: Point) -> Point3 {
        [x, y, self.share * if self.is_product { x * y } else { x * x + y * y }]
    }

    fn rows(self, points: &[Point]) -> Matrix {
        matrix_by_row(points.len(), 3, |index, out| out.copy_from_slice(&self.raise(points[index])))
    }
}

/// The cutting plane, and its accuracy.
async fn fit(data: &Dataset, points: &[Point], lift: Lift) -> Result<Fit<(Line, f64)>> {
    let x = lift.rows(points);
    let fit = Svc::new(1.0, solver(Kernel::Linear)).fit(Problem::new(&x, &data.rows.y)?).await?;
    Ok(fit.map(|model| {
        (
            Line {
                coefficients: row(&model.normals(), 0).to_vec(),
                intercept: model.intercepts()[0],
            },
            accuracy(&data.rows.y, &model.predict(&x)),
        )
    }))
}

async fn show(stage: Stage) -> Result<Scene> {
    let data = stage.data().await?;
    let points: Vec<Point> = (0..data.rows.count()).map(|row| data.point(row)).collect();
    let lift = Lift {
        is_product: stage.choice(DATASET) == "xor",
        share: stage.step() as f64 / STEPS as f64,
    };
    let flat = stage.keep("flat", &[], fit(&data, &points, Lift { share: 0.0, ..lift })).await?;
    let lifted = stage.keep("lifted", &["step"], fit(&data, &points, lift)).await?;
    let (cut, lifted_accuracy) = &lifted.model;

    let mut above = scatter::panel(&data, say!("panel.from_above"));
    plane::make_true_to_scale(&mut above, &data, 1.15);
    let score = Field::new(cut.predict(&lift.rows(&Field::nodes(&above))));
    plane::add_regions(&mut above, &data, &plane::opposed(score), &plane::MARGIN_LEVELS[..3]);
    scatter::add_editable_points(&mut above, &data);

    let mut scene = data.scene();
    scene.panels = vec![space_panel(&stage, &data, &points, lift, cut), above];
    scene.alerts = lifted.report.warnings.clone();
    scene.read_out("flat_accuracy", Text::Percent(flat.model.1));
    scene.read_out("lifted_accuracy", Text::Percent(*lifted_accuracy));
    Ok(scene)
}

/// An orthographic view of the box that holds the lifted points.
struct Camera {
    /// The box's lowest and highest corner.
    corners: [Point3; 2],
    turn: f64,
    tilt: f64,
}

impl Camera {
    /// The screen's right, its up, and the direction toward the reader.
    fn directions(&self) -> [Point3; 3] {
        let ((sin, cos), (rise, level)) = (self.turn.sin_cos(), self.tilt.sin_cos());
        [[cos, -sin, 0.0], [sin * rise, cos * rise, level], [-sin * level, -cos * level, rise]]
    }

    fn half_size(&self, axis: usize) -> f64 {
        0.5 * (self.corners[1][axis] - self.corners[0][axis]) * if axis == 2 { 1.2 } else { 1.0 }
    }

    fn project(&self, point: Point3) -> Point {
        let in_box = [0, 1, 2].map(|axis| {
            (point[axis] - 0.5 * (self.corners[0][axis] + self.corners[1][axis]))
                / self.half_size(axis)
        });
        [0, 1].map(|side| dot(&self.directions()[side], &in_box))
    }

    fn corner(&self, bits: usize) -> Point3 {
        [0, 1, 2].map(|axis| self.corners[bits >> axis & 1][axis])
    }

    fn edges(&self) -> impl Iterator<Item = [Point3; 2]> {
        let pairs = (0..8)
            .flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit)))
            .filter(|(from, to)| from != to);
        pairs.map(|(from, to)| [self.corner(from), self.corner(to)])
    }

    /// Where a plane passes through the box, on screen.
    fn section(&self, plane: &Line) -> Vec<Point> {
        let crossing =
            |[from, to]: [Point3; 2]| {
                let (before, after) = (plane.score(&from), plane.score(&to));
                ((before > 0.0) != (after > 0.0)).then(|| {
                    self.project([0, 1, 2].map(|axis| {
                        from[axis] + before / (before - after) * (to[axis] - from[axis])
                    }))
                })
            };
        let outline: Vec<Point> = self.edges().filter_map(crossing).collect();
        let centre = [0, 1].map(|side| {
            outline.iter().map(|point| point[side]).sum::<f64>() / outline.len() as f64
        });
        let angle = |point: &Point| (point[1] - centre[1]).atan2(point[0] - centre[0]);
        sorted_by(&outline, angle)
    }
}

fn space_panel(stage: &Stage, data: &Dataset, points: &[Point], lift: Lift, cut: &Line) -> Panel {
    let reach = largest_magnitude(data.about.ranges[..2].as_flattened());
    let heights: Vec<f64> =
        points.iter().map(|&point| Lift { share: 1.0, ..lift }.raise(point)[2]).collect();
    let top = largest_magnitude(&heights).max(1.0);
    let corners = [[-reach, -reach, if lift.is_product { -top } else { 0.0 }], [reach, reach, top]];
    let camera = Camera {
        corners,
        turn: stage.number("turn").to_radians(),
        tilt: stage.number("tilt").to_radians(),
    };

    let height =
        0.1 + (0..8).map(|bits| camera.project(camera.corner(bits))[1]).fold(1.1, f64::max);
    let mut panel = Panel::new(
        say!("panel.lifted"),
        Axis::hidden([-1.55 * height, 1.55 * height]),
        Axis::hidden([-height, height]),
    );
    (panel.weight, panel.aspect) = (1.35, Some(1.55));
    panel.y.label = say!(if lift.is_product { "axis.product" } else { "axis.radius" });
    panel.add(
        Mark::segments(
            camera.edges().map(|edge| edge.map(|end| camera.project(end))).collect(),
            Ink::Muted,
        )
        .opacity(0.3),
    );
    let floor = [[-reach, -reach], [reach, -reach], [reach, reach], [-reach, reach]]
        .map(|[x, y]| camera.project([x, y, 0.0]));
    panel.add(Mark::area(floor.to_vec(), Ink::Muted).opacity(0.07));

    // The points beyond the plane are drawn first, so that it tints them.
    let toward_reader: Point3 =
        [0, 1, 2].map(|axis| camera.directions()[2][axis] * camera.half_size(axis));
    let near_side = dot(&cut.coefficients, &toward_reader) > 0.0;
    let add_side = |panel: &mut Panel, side: bool| {
        for (index, class) in data.about.classes.iter().enumerate() {
            let members = (0..points.len())
                .filter(|&row| data.rows.y[row] as usize == index)
                .map(|row| lift.raise(points[row]));
            let members: Vec<Point3> =
                members.filter(|point| (cut.score(point) > 0.0) == side).collect();
            let stems = members
                .iter()
                .map(|&[x, y, z]| [camera.project([x, y, 0.0]), camera.project([x, y, z])]);
            panel.add(Mark::segments(stems.collect(), class.ink).opacity(0.22));
            panel.add(
                Mark::points(
                    members.into_iter().map(|point| camera.project(point)).collect(),
                    class.glyph,
                    class.ink,
                )
                .size(3.4),
            );
        }
    };
    add_side(&mut panel, !near_side);
    let mut section = camera.section(cut);
    panel
        .add(Mark::area(section.clone(), Ink::Series(4)).opacity(0.2).legend(say!("legend.plane")));
    section.extend(section.first().copied());
    panel.add(Mark::line(section, Ink::Series(4)).width(1.2));
    add_side(&mut panel, near_side);
    panel.add(Mark::label(
        [panel.x.max, panel.y.min],
        say!("label.drag_to_turn"),
        Align::Right,
        Ink::Muted,
    ));

    // The whole panel is a grip, whose position stands for the two angles.
    let (turn_unit, tilt_unit) = (panel.x.span() / 360.0, -panel.y.span() / 90.0);
    panel.targets.push(Target {
        at: [stage.number("turn") * turn_unit, panel.y.max + stage.number("tilt") * tilt_unit],
        action: Action::Turn([
            Knob::new("turn", 0.0, turn_unit),
            Knob::new("tilt", panel.y.max, tilt_unit),
        ]),
        ..Target::area([[panel.x.min, panel.y.min], [panel.x.max, panel.y.max]], Text::Empty)
    });
    panel
}
