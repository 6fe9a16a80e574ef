//! Deciding what a diver should do next.
//!
//! 1. [`costs`] puts a price on time and on the general risk of being in the water.
//! 2. [`prospects`] turns her beliefs into a map of the happiness that each block promises.
//! 3. [`route`] finds the path across that map with the most happiness per minute.
//! 4. [`choice`] compares the route with the other kinds of [`goal`], including an [`outing`] from
//!    the boat, and picks the best.

pub mod choice;
pub mod costs;
pub mod goal;
pub mod outing;
pub mod prospects;
pub mod route;
