//! Models of a class's probability, through the logistic function.

pub mod cumulative;
pub mod logistic;
pub mod ordered;
