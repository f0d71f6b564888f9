pub mod kernels;
pub mod lift;
pub mod margin;
pub mod tube;

use crate::learn::svm::kernel::Kernel;
use crate::learn::svm::smo::Smo;

const C_RANGE: [f64; 2] = [0.01, 1000.0];
const GAMMA_RANGE: [f64; 2] = [0.01, 100.0];
const TWO_FACTORS: &[&str] = &["value", "momentum"];

/// scikit-learn's solver, but with a limit: some corners of the settings would take minutes.
fn solver(kernel: Kernel) -> Smo {
    Smo { max_iter: Some(200_000), ..Smo::new(kernel) }
}
