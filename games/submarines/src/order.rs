//! The orders that an operator can give, and the rules that decide which orders are legal.

use std::fmt;

use crate::{Cell, Pose, Role, View};

/// The action that an operator tells a station to take in one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Do nothing. Any station can take this order.
    Idle,
    /// Move one cell ahead. This order is for CONN.
    Move,
    /// Turn 60° anticlockwise. This order is for CONN.
    Left,
    /// Turn 60° clockwise. This order is for CONN.
    Right,
    /// Ping every cell within 3 steps. This order is for SONAR.
    Omni,
    /// Ping the 6 cells straight ahead. This order is for SONAR.
    Directed,
    /// Fire a torpedo at this cell, which must be straight ahead. This order is for TORPEDO.
    Fire(Cell),
}

/// The reason why a station refuses an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// The order was given to this station, but only another station can carry it out.
    #[error("that order is not for {0}")]
    WrongStation(Role),
    /// The station took the same action in the previous turn. Turning left and turning right count
    /// as the same action.
    #[error("the same action cannot be taken two turns running")]
    Repeated,
    /// The move would leave the board.
    #[error("the edge of the board is ahead")]
    OffBoard,
    /// The target is not straight ahead.
    #[error("the target must be a cell straight ahead")]
    NotAhead,
    /// The submarine's previous torpedo has not detonated yet.
    #[error("the last torpedo is still running")]
    TorpedoRunning,
}

impl Order {
    /// Returns the submarine's pose after CONN carries out this order, or the reason why the order
    /// is illegal. `last` is CONN's order in the previous turn.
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
    /// Checks whether `order` is legal as the station's next order, and returns the reason if it is
    /// not.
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

    /// Returns every order that is legal as the station's next order.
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

    /// Returns the order that the station carries out when its operator's order is missing or
    /// illegal. That is [`Order::Idle`], or [`Order::Omni`] if SONAR may not idle again.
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
