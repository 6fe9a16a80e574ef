//! Checks the engine against recorded dives, against a plain reference engine, and against the
//! properties that the rules promise.

mod allocation;
mod conformance;
mod properties;
mod reference;
