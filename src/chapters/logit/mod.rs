pub mod multiclass;
pub mod probability;
