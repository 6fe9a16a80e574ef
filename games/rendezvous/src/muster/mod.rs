//! Our own player.
//!
//! It opens with a plan that counts on the others being its like: a common line on a sparse
//! board, a relay on a crowded one. Between those densities, and once a plan is disproved or
//! overdue, it roams in long diagonals and meets whoever is worth meeting.

mod approach;
mod line;
mod relay;
mod roam;

pub type Muster = (
    line::GatherOnLine,
    relay::Relay,
    approach::Approach,
    roam::Roam,
);
