//! The engine against recorded dives, a plain reference engine, and the rules' promises.

mod allocation;
mod conformance;
mod properties;
mod reference;
