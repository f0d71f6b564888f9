//! Made-up data whose truth is known.

pub mod stocks;
