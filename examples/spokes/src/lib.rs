//! A strategy in a crate of its own.

use std::f64::consts::TAU;

use isnork::prelude::*;

/// Swims a wheel: out along a spoke, round part of the rim, and home in time.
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
    radius: f64,
    margin: u32,
    angle: f64,
}

impl Snorkeler for Swimmer {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let (x, y) = (
            self.radius * self.angle.cos(),
            self.radius * self.angle.sin(),
        );
        let goal = self.setting.grid().clamp(Cell::new(x as i32, y as i32));
        if view.cell() == goal {
            self.angle += TAU / 16.0;
        }
        // A step out and back takes at most 2 × 3 minutes.
        let has_time =
            view.cell().minutes_to(Cell::BOAT) + 2 * 3 + self.margin < view.minutes_left();
        Ok(Action::new(view.cell().direction_to(if has_time {
            goal
        } else {
            Cell::BOAT
        })))
    }
}
