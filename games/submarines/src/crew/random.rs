//! The crew `random`, which gives random legal orders.

use rand_chacha::ChaCha8Rng;

use crate::{Order, View, seed::pick};

/// Returns a random legal order.
///
/// The action is drawn first, and then the side of a turn or the target of a shot. Firing is
/// therefore no more likely than idling, however many targets there are.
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
