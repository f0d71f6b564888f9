//! Clipping and dashing, which plotters' backends leave to their caller.

use super::Point;
use super::draw::Rect;

const DASH: f64 = 5.0;
const GAP: f64 = 4.0;

pub fn closed(mut outline: Vec<Point>) -> Vec<Point> {
    outline.extend(outline.first().copied());
    outline
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn between(a: Point, b: Point, share: f64) -> Point {
    [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])]
}

/// For each side of the rectangle, how far inside it a point lies.
fn depths(rect: &Rect, [x, y]: Point) -> [f64; 4] {
    [x - rect.left, rect.right() - x, y - rect.top, rect.bottom() - y].map(|depth| depth + 0.01)
}

/// The pieces of a path that lie inside the rectangle. It also breaks at a point that is not finite.
pub fn clip_path(path: &[Point], rect: &Rect) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut is_joined = false;
    for pair in path.windows(2) {
        let (mut enter, mut leave): (f64, f64) = (0.0, 1.0);
        for (from, to) in depths(rect, pair[0]).into_iter().zip(depths(rect, pair[1])) {
            match (from < 0.0, to < 0.0) {
                _ if !(from - to).is_finite() => leave = -1.0,
                (true, true) => leave = -1.0,
                (true, false) => enter = enter.max(from / (from - to)),
                (false, true) => leave = leave.min(from / (from - to)),
                (false, false) => {}
            }
        }
        if enter <= leave {
            // Far-off ends lose digits, so the cut is pinned to the rectangle.
            let cut = |share| between(pair[0], pair[1], share);
            let [start, end] = [cut(enter), cut(leave)]
                .map(|[x, y]| [x.clamp(rect.left, rect.right()), y.clamp(rect.top, rect.bottom())]);
            match pieces.last_mut() {
                Some(piece) if is_joined => piece.push(end),
                _ => pieces.push(vec![start, end]),
            }
        }
        is_joined = enter <= leave && leave == 1.0;
    }
    pieces
}

/// The part of a polygon inside the rectangle, after Sutherland and Hodgman.
pub fn clip_outline(mut outline: Vec<Point>, rect: &Rect) -> Vec<Point> {
    outline.retain(|point| point.iter().all(|coordinate| coordinate.is_finite()));
    (0..4).fold(outline, |outline, side| clip_by(&outline, &|point| depths(rect, point)[side]))
}

/// The part of a polygon where `depth`, which must be linear, is zero or more.
pub fn clip_by(outline: &[Point], depth: &dyn Fn(Point) -> f64) -> Vec<Point> {
    let mut kept = Vec::new();
    for (&start, &end) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (from, to) = (depth(start), depth(end));
        kept.extend((from >= 0.0).then_some(start));
        kept.extend(
            ((from >= 0.0) != (to >= 0.0)).then(|| between(start, end, from / (from - to))),
        );
    }
    kept
}

pub fn dashes(path: &[Point]) -> Vec<Vec<Point>> {
    let mut dashes = Vec::new();
    let (mut dash, mut is_down, mut left) = (path[..1].to_vec(), true, DASH);
    for pair in path.windows(2) {
        let (length, mut done) = (distance(pair[0], pair[1]), 0.0);
        while length - done > left {
            done += left;
            let turn = between(pair[0], pair[1], done / length);
            dash.push(turn);
            let finished = std::mem::replace(&mut dash, vec![turn]);
            dashes.extend(is_down.then_some(finished));
            (is_down, left) = (!is_down, if is_down { GAP } else { DASH });
        }
        left -= length - done;
        dash.push(pair[1]);
    }
    dashes.extend(is_down.then_some(dash));
    dashes
}
