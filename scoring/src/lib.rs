//! Happiness, penalties and the ceiling of an iSnork dive.
