//! Seeded trials in parallel, with paired statistics.
