//! The engine of Alphaglass. `docs/architecture.md` explains how the parts fit together.

// Every future here runs on one thread, so no trait needs to promise `Send`.
#![allow(async_fn_in_trait)]

pub mod chapters;
pub mod learn;
pub mod numeric;
pub mod scene;
pub mod simulate;
pub mod table;
pub mod text;
#[cfg(target_arch = "wasm32")]
mod wasm;
