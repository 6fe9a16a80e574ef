//! Tests of the crate through its public API.

mod cases;
mod declarations;
mod files;
