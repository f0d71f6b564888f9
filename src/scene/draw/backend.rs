//! Hands a picture to a plotters backend.
//!
//! Backends take whole-number coordinates, which would make curves jagged. So they are given
//! eighths of a pixel, and the canvas or SVG is scaled down to match.

use plotters::style::{Color, RGBAColor};
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontFamily,
    FontStyle,
};
use plotters_svg::SVGBackend;

use super::{Colour, Font, Picture, Shape};
use crate::scene::{Align, Point};

pub const UNITS_PER_PIXEL: f64 = 8.0;
const FONTS: &str = "-apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, 'Liberation Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif";
/// plotters-svg divides every font size by this.
const SVG_FONT_SHRINKAGE: f64 = 1.24;

pub fn render<B: DrawingBackend>(
    picture: &Picture,
    backend: &mut B,
    font_scale: f64,
) -> Result<(), DrawingErrorKind<B::ErrorType>> {
    let length = |pixels: f64| (pixels * UNITS_PER_PIXEL).round() as u32;
    for shape in &picture.shapes {
        match shape {
            Shape::Stroke { path, colour, width } => backend
                .draw_path(path.iter().map(units), &rgba(*colour).stroke_width(length(*width)))?,
            Shape::Fill { outline, colour } => {
                backend.fill_polygon(outline.iter().map(units), &rgba(*colour).filled())?
            }
            Shape::Circle { centre, radius, colour, stroke } => {
                let style = rgba(*colour).stroke_width(length(stroke.unwrap_or(0.0)));
                backend.draw_circle(units(centre), length(*radius), &style, stroke.is_none())?;
            }
            Shape::Words { at, text, font, align, colour } => {
                let font = Font { size: font.size * UNITS_PER_PIXEL * font_scale, ..*font };
                backend.draw_text(
                    text,
                    &Lettering { font, align: *align, colour: *colour },
                    units(at),
                )?;
            }
        }
    }
    backend.present()
}

pub fn svg(picture: &Picture) -> String {
    let (width, height) = units(&[picture.width, picture.height]);
    let mut drawn = String::new();
    render(
        picture,
        &mut SVGBackend::with_string(&mut drawn, (width as u32, height as u32)),
        SVG_FONT_SHRINKAGE,
    )
    .expect("writing to memory cannot fail");
    let in_pixels = format!(
        r#"width="{}" height="{}" stroke-linejoin="round" stroke-linecap="round""#,
        picture.width, picture.height
    );
    drawn.replacen(&format!(r#"width="{width}" height="{height}""#), &in_pixels, 1)
}

fn units(&[x, y]: &Point) -> BackendCoord {
    ((x * UNITS_PER_PIXEL).round() as i32, (y * UNITS_PER_PIXEL).round() as i32)
}

fn rgba(colour: Colour) -> RGBAColor {
    let [_, red, green, blue] = colour.rgb.to_be_bytes();
    RGBAColor(red, green, blue, colour.alpha)
}

/// Our own text style, because plotters' measures text by adding to the host page.
struct Lettering {
    font: Font,
    align: Align,
    colour: Colour,
}

impl BackendTextStyle for Lettering {
    type FontError = std::convert::Infallible;

    fn color(&self) -> BackendColor {
        rgba(self.colour).to_backend_color()
    }

    fn size(&self) -> f64 {
        self.font.size
    }

    fn style(&self) -> FontStyle {
        if self.font.is_bold { FontStyle::Bold } else { FontStyle::Normal }
    }

    fn anchor(&self) -> Pos {
        let across = match self.align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        Pos::new(across, VPos::Center)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name(FONTS)
    }

    fn layout_box(&self, text: &str) -> Result<(BackendCoord, BackendCoord), Self::FontError> {
        Ok(((0, 0), (self.font.width(text) as i32, self.font.size as i32)))
    }

    /// Only a bitmap backend would ask for the letters' pixels, and there is none.
    fn draw<E, Pixel: FnMut(i32, i32, BackendColor) -> Result<(), E>>(
        &self,
        _: &str,
        _: BackendCoord,
        _: Pixel,
    ) -> Result<Result<(), E>, Self::FontError> {
        Ok(Ok(()))
    }
}
