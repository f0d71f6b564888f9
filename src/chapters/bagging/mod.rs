pub mod bootstrap;
pub mod forest;
