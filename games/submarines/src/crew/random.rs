//! The random crew.

use rand_chacha::ChaCha8Rng;

use crate::{Order, View, seed::pick};

/// Draws a legal action, then its side or target, so that each action is as likely as another.
pub(super) fn order(view: &View, random: &mut ChaCha8Rng) -> Option<Order> {
    let orders = view.legal_orders();
    let same_action = |first: &Order, second: &Order| {
        matches!(
            (first, second),
            (Order::Left, Order::Right) | (Order::Fire(_), Order::Fire(_))
        )
    };
    let actions: Vec<&[Order]> = orders.chunk_by(same_action).collect();
    let variants = pick(&actions, random)?;
    pick(variants, random)
}
