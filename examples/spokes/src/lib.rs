//! A small iSnork strategy in a crate of its own. `docs/tutorial.md` explains it step by step.

use std::f64::consts::TAU;

use isnork::prelude::*;

/// A strategy whose routes form a wheel. Each snorkeler swims out along her own spoke, follows the
/// rim, and returns to the boat in time.
pub struct Spokes;

impl Strategy for Spokes {
    fn name(&self) -> &str {
        "spokes"
    }

    fn parameters(&self, _: Rules) -> Space {
        let rim = Parameter::real("rim", 0.1..=1.2, 0.3)
            .unit("× d")
            .meaning("Radius of the wheel");
        let margin = Parameter::integer("return_margin", 0..=200, 100).unit("minutes");
        Space::new([rim, margin]).expect("each default is within its bounds")
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let setting = *briefing.setting();
        let radius = values.real("rim") * f64::from(setting.d());
        let margin = values.integer("return_margin") as u32;
        Team::new(move |seat| {
            let angle = TAU * seat.index() as f64 / setting.n() as f64;
            Swimmer {
                setting,
                radius,
                margin,
                angle,
            }
        })
    }
}

struct Swimmer {
    setting: Setting,
    /// The radius of her circle around the boat, in cells.
    radius: f64,
    /// How many minutes early she aims to be back at the boat.
    margin: u32,
    /// The direction from the boat to her next waypoint on the circle, in radians.
    angle: f64,
}

impl Snorkeler for Swimmer {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let here = view.cell();
        let x = self.radius * self.angle.cos();
        let y = self.radius * self.angle.sin();
        let waypoint = self.setting.grid().clamp(Cell::new(x as i32, y as i32));
        if here == waypoint {
            self.angle += TAU / 16.0;
        }

        // One more step away from the boat, and the step back, take at most 2 × 3 minutes.
        let has_time = here.minutes_to(Cell::BOAT) + 2 * 3 + self.margin < view.minutes_left();
        let goal = if has_time { waypoint } else { Cell::BOAT };
        Ok(Action::new(here.direction_to(goal)))
    }
}
