//! Tests of boards, suites and traces, through the crate's public API.

mod class;
mod hostile;
mod refused;
mod round_trip;
mod suites;
mod traces;
mod typed;
