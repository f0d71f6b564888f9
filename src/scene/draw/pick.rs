//! Finds what is under the pointer.

use super::{Frame, Look, Rect, layout};
use crate::say;
use crate::scene::geometry::distance;
use crate::scene::{Panel, Point, Reach, Scene, Target};
use crate::text::Text;

/// A target where it stands on screen.
pub struct Spot<'a> {
    pub target: &'a Target,
    pub panel: &'a Panel,
    pub frame: Frame,
    pub at: Point,
    pub area: Option<Rect>,
}

/// Each panel's frame.
pub fn frames(scene: &Scene, look: Look) -> Vec<Frame> {
    layout::arrange(scene, look, 0.0).0.into_iter().map(|cell| cell.frame).collect()
}

/// Every target, panel after panel. A target is known by its position here.
pub fn spots<'a>(scene: &'a Scene, look: Look) -> Vec<Spot<'a>> {
    let mut spots = Vec::new();
    for (panel, frame) in scene.panels.iter().zip(frames(scene, look)) {
        for target in &panel.targets {
            let area = match target.reach {
                Reach::Area([from, to]) => {
                    Some(Rect::between(frame.to_screen(from), frame.to_screen(to)))
                }
                _ => None,
            };
            spots.push(Spot {
                target,
                panel,
                at: frame.to_screen(target.at),
                frame: frame.clone(),
                area,
            });
        }
    }
    spots
}

/// The nearest handle within `radius`, else the nearest point, else the smallest area around the pointer.
pub fn nearest(spots: &[Spot], pointer: Point, radius: f64) -> Option<usize> {
    let rank = |spot: &Spot| {
        let away = distance(spot.at, pointer);
        match (spot.area, spot.target.reach) {
            (Some(area), _) => {
                area.contains(pointer).then_some(3.0 * radius + area.width * area.height)
            }
            (None, _) if away > radius || !spot.frame.rect.contains(spot.at) => None,
            (None, Reach::Handle) => Some(away),
            (None, _) => Some(radius + away),
        }
    };
    let ranked = spots.iter().enumerate().filter_map(|(index, spot)| Some((index, rank(spot)?)));
    ranked.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

impl Spot<'_> {
    /// The lines of its tooltip.
    pub fn tip(&self) -> Vec<Text> {
        let mut lines = vec![self.target.tip.clone()];
        if self.target.reach == Reach::Point {
            let coordinates = [&self.panel.x, &self.panel.y].into_iter().zip(self.target.at);
            lines.extend(
                coordinates
                    .map(|(axis, value)| say!("export.pair", name = &axis.label, value = value)),
            );
        }
        lines
    }
}
