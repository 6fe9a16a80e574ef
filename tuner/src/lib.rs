//! A parameter tuner for noisy seeded simulations.
