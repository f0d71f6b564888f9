//! e^x for x ≤ 0, which is where the Gaussian kernel spends most of its time.
//!
//! With x = n·ln 2 + r, e^x is 2ⁿ times a short series in r. Leaving out the general function's
//! checks for overflow and NaN makes it faster, at the same accuracy.

use std::f64::consts::LOG2_E;

use wide::{bytemuck, f64x8, u64x8};

/// e^x is then about the smallest number with full precision.
const LOWEST: f64 = -708.0;
/// Adding this leaves a small number rounded, and biased as an exponent is, in the lowest bits.
const ROUNDER: f64 = (3u64 << 51) as f64 + 1023.0;
/// ln 2 in two parts. The first is short enough that n times it is exact.
const LN_2: [f64; 2] = [0.693_145_751_953_125, 1.428_606_820_309_417_3e-6];
const INVERSE_FACTORIALS: [f64; 13] = {
    let (mut terms, mut power) = ([1.0; 13], 1);
    while power < terms.len() {
        terms[power] = terms[power - 1] / power as f64;
        power += 1;
    }
    terms
};

#[inline(always)]
pub fn decay(x: f64x8) -> f64x8 {
    let x = x.fast_max(f64x8::splat(LOWEST));
    let shifted = x * LOG2_E + ROUNDER;
    let n = shifted - ROUNDER;
    let r = x - n * LN_2[0] - n * LN_2[1];
    let series = INVERSE_FACTORIALS[..12]
        .iter()
        .rfold(f64x8::splat(INVERSE_FACTORIALS[12]), |sum, &term| sum * r + term);
    series * bytemuck::cast::<u64x8, f64x8>(bytemuck::cast::<f64x8, u64x8>(shifted) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_as_accurate_as_the_standard_function() {
        for x in crate::numeric::spaced(LOWEST, 0.0, 100_001) {
            let ours = decay(f64x8::splat(x)).to_array()[0];
            assert!((ours / x.exp() - 1.0).abs() < 4.0 * f64::EPSILON, "e^{x}");
        }
        assert_eq!(decay(f64x8::ZERO), f64x8::ONE);
        assert!(decay(f64x8::splat(f64::NEG_INFINITY)).to_array()[0] < 1e-300);
    }
}
