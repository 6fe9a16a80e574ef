//! The iSnork engine.
