//! Muster, the default strategy. It was designed for this project, and is not from the report.
//!
//! Muster opens with a plan that assumes that the other Friends play Muster too. On a sparse board
//! they gather on one line, and on a crowded board they relay pieces without stopping.
//!
//! At densities in between, and after a plan has failed or run out of time, a Friend roams in long
//! diagonals and approaches any neighbour with enough pieces to exchange.

mod approach;
mod line;
mod relay;
mod roam;

/// The default strategy, `muster`, as a tuple of tactics. In each round, the first tactic that
/// proposes a move decides the Friend's move.
pub type Muster = (
    line::GatherOnLine,
    relay::Relay,
    approach::Approach,
    roam::Roam,
);
