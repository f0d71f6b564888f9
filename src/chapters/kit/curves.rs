//! Errors and losses against rounds or complexity, each curve labelled where it ends.

use crate::scene::{Align, Axis, Glyph, Ink, Mark, Panel, Point};
use crate::text::Text;

pub struct Curve {
    pub name: Text,
    pub ink: Ink,
    pub points: Vec<Point>,
}

impl Curve {
    /// One value a step, from step `first` on.
    pub fn by_step(
        name: Text,
        ink: Ink,
        first: usize,
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self {
            name,
            ink,
            points: (first..)
                .zip(values)
                .map(|(step, value)| [step as f64, value])
                .filter(|point| point[1].is_finite())
                .collect(),
        }
    }
}

/// Draws the curves as far as `up_to`. The axes are set by all of them, so they hold still during a run.
pub fn panel(title: Text, across: Axis, up: Text, curves: &[Curve], up_to: f64) -> Panel {
    let heights = curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]);
    let mut panel = Panel::new(title, across, Axis::around(up, heights));
    let mut labels = Vec::new();
    for curve in curves {
        let shown: Vec<Point> =
            curve.points.iter().copied().filter(|point| point[0] <= up_to).collect();
        let Some(&[x, y]) = shown.last() else { continue };
        panel.add(Mark::line(shown, curve.ink).width(1.8).data(curve.name.clone()));
        panel.add(Mark::points(vec![[x, y]], Glyph::Circle, curve.ink).size(2.8));
        labels.push(Mark::label(
            [x, y + 0.06 * panel.y.span()],
            curve.name.clone(),
            Align::Right,
            curve.ink,
        ));
    }
    panel.marks.extend(labels);
    panel
}
