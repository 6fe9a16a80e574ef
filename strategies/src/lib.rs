//! The built-in iSnork players.
