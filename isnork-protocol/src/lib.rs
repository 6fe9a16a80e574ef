//! The iSnork's letters, its history, and conventions that spell sightings.
