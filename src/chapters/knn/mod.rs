pub mod dimensions;
pub mod neighbours;
