//! Tests of the crate through its public API.

mod faulty_conventions;
mod round_trips;
