//! Boards, suites and traces, through the public interface.

mod class;
mod hostile;
mod refused;
mod round_trip;
mod suites;
mod traces;
mod typed;
