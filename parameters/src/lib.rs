//! Named, bounded, documented parameters and their files.
