//! Tests of the crate through its public API.

mod claims;
mod reports;
mod text;
mod tuning;
mod wording;
