//! Dive, compare and tune iSnork strategies from Rust.
