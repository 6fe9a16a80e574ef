//! The released doc examples, which must still run, and a link to every released public item,
//! which must still resolve.
//!
#![doc = include_str!("../examples.md")]
#![doc = include_str!("../names.md")]
#![deny(rustdoc::broken_intra_doc_links)]
