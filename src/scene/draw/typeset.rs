//! Measuring, shortening and wrapping text.
//!
//! Widths are estimated rather than measured, so that a canvas, an SVG and a test all agree on the
//! layout. The estimates are generous enough for the common system fonts.

use super::{Artist, Rect, Shape};
use crate::scene::{Align, Ink, Point};
use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f64,
    pub is_bold: bool,
}

impl Font {
    pub const HEADLINE: Self = Self { size: 18.0, is_bold: true };
    pub const TITLE: Self = Self { size: 13.0, is_bold: true };
    pub const LABEL: Self = Self { size: 12.0, is_bold: false };
    pub const TICK: Self = Self { size: 11.0, is_bold: false };
    pub const SMALL: Self = Self { size: 10.0, is_bold: false };

    pub fn width(self, text: &str) -> f64 {
        let ems = |c: char| match c {
            'i' | 'j' | 'l' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' | ' ' | 'I' => 0.28,
            'f' | 't' | 'r' | '(' | ')' | '-' | '/' | '·' => 0.36,
            'm' | 'w' | 'M' | 'W' | '%' => 0.88,
            'A'..='Z' => 0.69,
            '\u{2026}' | '\u{2190}'..='\u{21ff}' | '\u{2e80}'.. => 1.0,
            _ => 0.57,
        };
        self.size * text.chars().map(ems).sum::<f64>() * if self.is_bold { 1.06 } else { 1.0 }
    }

    /// Cuts text that is too long, and marks the cut.
    pub fn shorten(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.into();
        }
        let mut left = room - self.width("…");
        let fitting = text.chars().take_while(|c| {
            left -= self.width(c.encode_utf8(&mut [0; 4]));
            left >= 0.0
        });
        fitting.chain(['…']).collect()
    }

    /// Breaks after spaces and after Chinese characters.
    fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines = vec![String::new()];
        for word in text.split_inclusive(|c: char| c == ' ' || c >= '\u{2e80}') {
            match lines.last_mut() {
                Some(line)
                    if self.width(line) + self.width(word) <= room - self.size
                        || word.starts_with(['，', '。', '；', '）']) =>
                {
                    *line += word
                }
                _ => lines.push(self.shorten(word, room)),
            }
        }
        lines
    }
}

/// The room that a line of text takes.
pub fn text_box(text: &str, [x, y]: Point, font: Font, align: Align) -> Rect {
    let width = font.width(text);
    let left = match align {
        Align::Left => x,
        Align::Centre => x - width / 2.0,
        Align::Right => x - width,
    };
    Rect { left, top: y - font.size / 2.0 - 1.0, width, height: font.size + 2.0 }
}

impl Artist<'_> {
    pub(super) fn words(&mut self, text: String, at: Point, font: Font, align: Align, ink: Ink) {
        // Control characters are not allowed in SVG.
        let text =
            text.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " ");
        self.shapes.push(Shape::Words {
            at,
            text,
            font,
            align,
            colour: self.look.palette.colour(ink, 1.0),
        });
    }

    pub(super) fn words_within(
        &mut self,
        text: &Text,
        at: Point,
        room: f64,
        font: Font,
        align: Align,
        ink: Ink,
    ) {
        self.words(font.shorten(&self.look.words.say(text), room), at, font, align, ink);
    }

    /// Sets text across the full width from `top` down, and returns where it ends.
    pub(super) fn paragraph(&mut self, text: &Text, mut top: f64, font: Font, ink: Ink) -> f64 {
        for line in font.wrap(&self.look.words.say(text), self.look.width) {
            self.words(line, [0.0, top + 0.75 * font.size], font, Align::Left, ink);
            top += 1.5 * font.size;
        }
        top
    }
}
