//! The methods: one folder a family, one file a method. Nothing here knows about figures.

pub mod catalog;
pub mod curve;
pub mod ensemble;
pub mod linear;
pub mod logit;
pub mod metrics;
pub mod model;
pub mod neighbours;
pub mod newton;
pub mod one_vs_rest;
pub mod problem;
pub mod scaler;
pub mod svm;
pub mod tree;
pub mod validation;
