//! The legend, gathered from the marks that ask to be in it.

use super::{Artist, Font, Rect};
use crate::scene::{Align, Form, Glyph, Ink, Mark, Point, Scene};

const SWATCH: f64 = 18.0;
const LINE_HEIGHT: f64 = 19.0;

impl Artist<'_> {
    /// Flows the entries across the width from `top` down, and returns where they end.
    pub(super) fn legend(&mut self, scene: &Scene, top: f64) -> f64 {
        let mut seen = Vec::new();
        let (mut x, mut y) = (0.0, top + LINE_HEIGHT / 2.0);
        for mark in scene.panels.iter().flat_map(|panel| &panel.marks).filter(|mark| mark.in_legend)
        {
            if seen.contains(&&mark.name) {
                continue;
            }
            seen.push(&mark.name);
            let name = Font::LABEL
                .shorten(&self.look.words.say(&mark.name), self.look.width - SWATCH - 6.0);
            let width = SWATCH + 5.0 + Font::LABEL.width(&name);
            if x + width > self.look.width {
                (x, y) = (0.0, y + LINE_HEIGHT);
            }
            self.swatch(mark, [x + SWATCH / 2.0, y]);
            self.words(name, [x + SWATCH + 5.0, y], Font::LABEL, Align::Left, Ink::Text);
            x += width + 14.0;
        }
        if seen.is_empty() { top } else { y + LINE_HEIGHT / 2.0 }
    }

    pub(super) fn swatch(&mut self, mark: &Mark, [x, y]: Point) {
        let room = Rect::between([x - SWATCH / 2.0, y - 6.0], [x + SWATCH / 2.0, y + 6.0]);
        match mark.form {
            Form::Points { glyph, .. } => self.point(
                &mark.clone().opacity(mark.opacity.max(0.45)).size(if glyph == Glyph::Ring {
                    5.5
                } else {
                    3.8
                }),
                [x, y],
            ),
            Form::Squares(_) => self.square(mark, [[x + 6.0, y + 6.0], [x + 6.0, y - 6.0]], &room),
            Form::Area(_) | Form::Shade { .. } => {
                self.fill(&mark.clone().opacity(mark.opacity.max(0.2)), room.corners())
            }
            _ => self.stroke(mark, &[[room.left, y], [room.right(), y]], &room),
        }
    }
}
