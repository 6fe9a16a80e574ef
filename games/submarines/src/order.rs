//! What an operator may tell a station to do.

use std::fmt;

use crate::{Cell, Pose, Role, View};

/// One turn's action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Any station: do nothing.
    Idle,
    /// CONN: go one cell ahead.
    Move,
    /// CONN: turn 60° anticlockwise.
    Left,
    /// CONN: turn 60° clockwise.
    Right,
    /// SONAR: ping all round.
    Omni,
    /// SONAR: ping ahead.
    Directed,
    /// TORPEDO: fire at this cell, which is straight ahead.
    Fire(Cell),
}

/// Why a station will not take an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// The order is another station's.
    #[error("that order is not for {0}")]
    WrongStation(Role),
    /// The action was taken last turn. Left and right are one action.
    #[error("the same action cannot be taken two turns running")]
    Repeated,
    /// The move would leave the board.
    #[error("the edge of the board is ahead")]
    OffBoard,
    /// The target is not straight ahead.
    #[error("the target must be a cell straight ahead")]
    NotAhead,
    /// The last torpedo has not detonated.
    #[error("the last torpedo is still running")]
    TorpedoRunning,
}

impl Order {
    /// The pose after CONN takes this order, given its order of the turn before.
    pub(crate) fn steer(self, pose: Pose, last: Option<Self>) -> Result<Pose, Illegal> {
        match (self, last) {
            (Self::Move, Some(Self::Move))
            | (Self::Left | Self::Right, Some(Self::Left | Self::Right)) => Err(Illegal::Repeated),
            (Self::Idle, _) => Ok(pose),
            (Self::Move, _) => Ok(Pose {
                cell: pose.ahead().next().ok_or(Illegal::OffBoard)?,
                ..pose
            }),
            (Self::Left, _) => Ok(Pose {
                heading: pose.heading.left(),
                ..pose
            }),
            (Self::Right, _) => Ok(Pose {
                heading: pose.heading.right(),
                ..pose
            }),
            _ => Err(Illegal::WrongStation(Role::Conn)),
        }
    }
}

impl View {
    /// Whether the station would take `order` as its next.
    pub fn check(&self, order: Order) -> Result<(), Illegal> {
        match (self.role, order) {
            (Role::Conn, _) => order.steer(self.pose, self.last_order).map(|_| ()),
            (Role::Sonar, Order::Idle) if self.rules.sonar_may_rest() => Ok(()),
            (Role::Sonar, _) if self.last_order == Some(order) => Err(Illegal::Repeated),
            (Role::Sonar, Order::Idle | Order::Omni | Order::Directed)
            | (Role::Torpedo, Order::Idle) => Ok(()),
            (Role::Torpedo, Order::Fire(_)) if self.torpedo.is_some() => {
                Err(Illegal::TorpedoRunning)
            }
            (Role::Torpedo, Order::Fire(target))
                if self.pose.ahead().any(|cell| cell == target) =>
            {
                Ok(())
            }
            (Role::Torpedo, Order::Fire(_)) => Err(Illegal::NotAhead),
            _ => Err(Illegal::WrongStation(self.role)),
        }
    }

    /// Every order that the station would take as its next.
    pub fn legal_orders(&self) -> Vec<Order> {
        let plain = [
            Order::Idle,
            Order::Move,
            Order::Left,
            Order::Right,
            Order::Omni,
            Order::Directed,
        ];
        let orders = plain.into_iter().chain(self.pose.ahead().map(Order::Fire));
        orders.filter(|&order| self.check(order).is_ok()).collect()
    }

    /// What a missing or illegal order becomes.
    pub fn default_order(&self) -> Order {
        if self.check(Order::Idle).is_ok() {
            Order::Idle
        } else {
            Order::Omni
        }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Idle => f.write_str("idle"),
            Self::Move => f.write_str("move"),
            Self::Left => f.write_str("left"),
            Self::Right => f.write_str("right"),
            Self::Omni => f.write_str("omni"),
            Self::Directed => f.write_str("directed"),
            Self::Fire(target) => write!(f, "fire {target}"),
        }
    }
}
