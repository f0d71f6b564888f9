//! Many models made into one: side by side and averaged, or one after another and summed.

pub mod adaboost;
pub mod bagging;
pub mod boosted;
pub mod bootstrap;
pub mod buckets;
pub mod forest;
pub mod gradient;
pub mod xgboost;

use crate::ensure;
use crate::text::Result;

/// With its copy in bytes, a larger model would not fit in WebAssembly's memory.
const MOST_BYTES: usize = 800 << 20;

/// Refuses a model as soon as its first trees show that it will not fit.
fn check_size(first: &super::tree::Tree, trees: usize) -> Result<()> {
    let bytes = size_of_val(&first.nodes[..]) + size_of_val(&first.values[..]);
    ensure!(bytes.saturating_mul(trees) <= MOST_BYTES, "error.model_size", most = MOST_BYTES >> 20);
    Ok(())
}
