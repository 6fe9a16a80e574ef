//! Tests of the crate through its public API.

mod round_trips;
