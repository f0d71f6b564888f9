//! Support vector machines: the widest margin between classes, or the flattest tube around a target.

mod cache;
pub mod kernel;
pub mod linear;
pub mod smo;
pub mod svc;
pub mod svr;
