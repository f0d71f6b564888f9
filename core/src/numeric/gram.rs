//! The Gram matrix AᵀA, which is where least squares, the lasso and Newton's method spend their time.
//!
//! A general matrix product would compute both triangles and need A in memory. Here the caller
//! writes A's rows (centred, weighted) into a small block, and only one triangle is computed.

use wide::f64x2;

use super::Matrix;
use super::slices::{Work, breathe};

const BLOCK_ROWS: usize = 128;
const TILE: usize = 4;

/// AᵀA for a matrix of this shape, whose rows `fill` writes on request.
pub fn gram<'a>(
    height: usize,
    width: usize,
    fill: &'a dyn Fn(usize, &mut [f64]),
) -> Work<'a, Matrix> {
    Box::pin(async move {
        let strip_count = width.div_ceil(TILE);
        let mut row = vec![0.0; strip_count * TILE];
        let mut strips = vec![Vec::with_capacity(BLOCK_ROWS); strip_count];
        let mut tiles = vec![[[0.0; TILE]; TILE]; strip_count * (strip_count + 1) / 2];
        for start in (0..height).step_by(BLOCK_ROWS) {
            strips.iter_mut().for_each(Vec::clear);
            for index in start..height.min(start + BLOCK_ROWS) {
                fill(index, &mut row[..width]);
                for (strip, four) in strips.iter_mut().zip(row.as_chunks::<TILE>().0) {
                    strip.push(*four);
                }
            }
            add_block(&strips, &mut tiles);
            breathe().await;
        }
        Matrix::from_shape_fn((width, width), |(i, j)| {
            let (i, j) = (i.max(j), i.min(j));
            let (down, across) = (i / TILE, j / TILE);
            tiles[down * (down + 1) / 2 + across][i % TILE][j % TILE]
        })
    })
}

#[inline(never)]
fn add_block(strips: &[Vec<[f64; TILE]>], tiles: &mut [[[f64; TILE]; TILE]]) {
    let pairs = (0..strips.len()).flat_map(|down| (0..=down).map(move |across| (down, across)));
    for ((down, across), tile) in pairs.zip(tiles) {
        let mut sums = [[f64x2::ZERO; 2]; TILE];
        for (a, b) in strips[down].iter().zip(&strips[across]) {
            let (left, right) = (f64x2::new([b[0], b[1]]), f64x2::new([b[2], b[3]]));
            for (sum, &a) in sums.iter_mut().zip(a) {
                sum[0] += left * a;
                sum[1] += right * a;
            }
        }
        for (totals, sum) in tile.iter_mut().zip(sums) {
            let sum = sum.map(f64x2::to_array);
            totals.iter_mut().zip(sum.as_flattened()).for_each(|(total, sum)| *total += sum);
        }
    }
}
