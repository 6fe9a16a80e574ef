//! What a diver wants: a map of prospects, the best route across it, and the choice among goals.

pub mod choice;
pub mod costs;
pub mod goal;
pub mod outing;
pub mod prospects;
pub mod route;
