//! The `isnork` command.

fn main() {}
