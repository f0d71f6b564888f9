//! A value sampled on a grid that covers a whole panel, and the contours through it.

use serde::{Deserialize, Serialize};

use super::{Panel, Point};

const COLUMNS: usize = 65;
const ROWS: usize = 49;
/// The grid is ringed by one more node on each side, below every level, so that all contours close.
const RINGED_COLUMNS: usize = COLUMNS + 2;
const RINGED_ROWS: usize = ROWS + 2;
const NO_EDGE: usize = usize::MAX;

/// One value for each of [`Field::nodes`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field(pub Vec<f32>);

/// A corner of a contour, as shares of the panel's width and height.
pub struct Vertex {
    pub at: Point,
    /// It follows the panel's edge, not the level.
    pub is_on_border: bool,
}

impl Field {
    /// Where a field over this panel is sampled.
    pub fn nodes(panel: &Panel) -> Vec<Point> {
        let node = |index: usize| {
            let [x, y] = share(index % COLUMNS + 1, index / COLUMNS + 1);
            [panel.x.value_at(x), panel.y.value_at(y)]
        };
        (0..COLUMNS * ROWS).map(node).collect()
    }

    pub fn new(values: impl IntoIterator<Item = f64>) -> Self {
        Self(values.into_iter().map(|value| value.clamp(-1e30, 1e30) as f32).collect())
    }

    pub fn sample(panel: &Panel, value: impl Fn(Point) -> f64) -> Self {
        Self::new(Self::nodes(panel).into_iter().map(value))
    }

    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self::new(self.0.iter().map(|&value| change(value.into())))
    }

    /// The outlines of where the field is above the level, by marching squares.
    /// Each keeps the higher side on its left, so holes wind the other way.
    pub fn outlines(&self, level: f64) -> Vec<Vec<Vertex>> {
        let mut heights = vec![f64::NEG_INFINITY; RINGED_COLUMNS * RINGED_ROWS];
        for (row, values) in self.0.chunks(COLUMNS).enumerate() {
            let ringed = &mut heights[(row + 1) * RINGED_COLUMNS + 1..];
            ringed
                .iter_mut()
                .zip(values)
                .for_each(|(height, &value)| *height = f64::from(value) - level);
        }
        // Edge 2n runs right from node n, and edge 2n + 1 runs up from it.
        let mut next = vec![NO_EDGE; 2 * heights.len()];
        for node in (0..RINGED_ROWS - 1)
            .flat_map(|row| row * RINGED_COLUMNS..(row + 1) * RINGED_COLUMNS - 1)
        {
            let corners = [node, node + 1, node + 1 + RINGED_COLUMNS, node + RINGED_COLUMNS];
            let is_high = corners.map(|corner| heights[corner] > 0.0);
            if is_high == [is_high[0]; 4] {
                continue;
            }
            let edges = [2 * node, 2 * corners[1] + 1, 2 * corners[3], 2 * node + 1];
            let is_centre_high = corners.iter().map(|&corner| heights[corner]).sum::<f64>() > 0.0;
            for side in (0..4).filter(|&side| is_high[side] && !is_high[(side + 1) % 4]) {
                // At a saddle, the centre decides which of the two crossings is the partner.
                let turns = if is_centre_high { [1, 2, 3] } else { [3, 2, 1] };
                let exit = turns
                    .into_iter()
                    .map(|turn| (side + turn) % 4)
                    .find(|&exit| !is_high[exit] && is_high[(exit + 1) % 4]);
                next[edges[side]] = exit.map_or(NO_EDGE, |exit| edges[exit]);
            }
        }
        let mut outlines = Vec::new();
        for start in 0..next.len() {
            let (mut outline, mut edge) = (Vec::new(), start);
            while next[edge] != NO_EDGE {
                outline.push(crossing(&heights, edge));
                edge = std::mem::replace(&mut next[edge], NO_EDGE);
            }
            outlines.extend((!outline.is_empty()).then_some(outline));
        }
        outlines
    }
}

fn share(ringed_column: usize, ringed_row: usize) -> Point {
    let along =
        |ringed: usize, count: usize| (ringed.clamp(1, count) - 1) as f64 / (count - 1) as f64;
    [along(ringed_column, COLUMNS), along(ringed_row, ROWS)]
}

fn crossing(heights: &[f64], edge: usize) -> Vertex {
    let ends = [edge / 2, edge / 2 + if edge.is_multiple_of(2) { 1 } else { RINGED_COLUMNS }];
    let [from, to] = ends.map(|node| share(node % RINGED_COLUMNS, node / RINGED_COLUMNS));
    let [first, second] = ends.map(|node| heights[node]);
    let along = if (first - second).is_finite() { first / (first - second) } else { 0.0 };
    Vertex {
        at: [0, 1].map(|axis| from[axis] + along * (to[axis] - from[axis])),
        is_on_border: from == to,
    }
}
