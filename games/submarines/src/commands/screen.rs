//! A station's display as text. It is made from the station's view and nothing else.

use std::collections::BTreeMap;

use crate::{Cell, Event, Order, Report, Role, View};

const ARROWS: [&str; 6] = ["→", "↘", "↙", "←", "↖", "↗"];

pub const LEGEND: &str = "The arrow is us, + is straight ahead, * is our torpedo's target, and a number is where that \
submarine was last known to be. Cells are (q,r): q grows to the east, and r to the south-east.";

pub fn draw(view: &View) -> String {
    let pose = view.pose();
    let title = format!(
        "Turn {}, submarine {} {}: at {}, heading {}",
        view.turn(),
        view.submarine(),
        view.role(),
        pose.cell,
        pose.heading
    );
    let of_others = view
        .reports()
        .iter()
        .filter(|report| report.submarine != view.submarine());
    let latest: BTreeMap<u8, &Report> =
        of_others.map(|report| (report.submarine, report)).collect();

    let mut lines = vec![String::new(), title];
    lines.extend((-Cell::RADIUS..=Cell::RADIUS).map(|r| row(view, &latest, r)));
    for report in latest.values() {
        let ahead = if pose.ahead().any(|cell| cell == report.cell) {
            "straight ahead"
        } else {
            "away"
        };
        let (submarine, cell, turn, distance) = (
            report.submarine,
            report.cell,
            report.turn,
            pose.cell.distance(report.cell),
        );
        let state = if report.event == Event::Hit {
            "sank"
        } else {
            "was"
        };
        lines.push(format!(
            "Submarine {submarine} {state} at {cell} in turn {turn}: {distance} {ahead}."
        ));
    }
    lines.extend(view.torpedo().map(|torpedo| {
        format!(
            "Our torpedo reaches {} in turn {}.",
            torpedo.target, torpedo.due
        )
    }));
    lines.join("\n")
}

fn row(view: &View, latest: &BTreeMap<u8, &Report>, r: i8) -> String {
    let pose = view.pose();
    let symbol = |cell: Cell| match latest
        .values()
        .filter(|report| report.cell == cell)
        .max_by_key(|report| report.turn)
    {
        _ if cell == pose.cell => ARROWS[usize::from(pose.heading.number())].into(),
        _ if view.torpedo().is_some_and(|torpedo| torpedo.target == cell) => "*".into(),
        Some(report) if report.event == Event::Hit => "x".into(),
        Some(report) => report.submarine.to_string(),
        None if pose.ahead().any(|ahead| ahead == cell) => "+".into(),
        None => ".".into(),
    };
    let cells: Vec<Cell> = Cell::all().filter(|cell| cell.r() == r).collect();
    let symbols: Vec<String> = cells.iter().copied().map(symbol).collect();
    let width = 9 + 2 * usize::from(r.unsigned_abs());
    format!("{:>width$}  {}", cells[0].to_string(), symbols.join("   "))
}

/// The legal orders, in the words in which they are typed.
pub fn choices(view: &View) -> String {
    let (shots, plain): (Vec<Order>, Vec<Order>) = view
        .legal_orders()
        .into_iter()
        .partition(|order| matches!(order, Order::Fire(_)));
    let mut words: Vec<String> = plain.iter().map(Order::to_string).collect();
    match shots.len() {
        0 => {}
        1 => words.push("fire 1".into()),
        most => words.push(format!("fire 1 to fire {most}")),
    }
    words.join(", ")
}

pub fn duties(role: Role) -> &'static str {
    match role {
        Role::Conn => {
            "CONN: move (one cell ahead), left, right or idle. No move or turn twice running."
        }
        Role::Sonar => {
            "SONAR: omni (3 cells all round), directed (6 ahead) or idle. Nothing twice running."
        }
        Role::Torpedo => {
            "TORPEDO: fire N (cells ahead), fire Q,R or idle. A torpedo lands two turns later."
        }
    }
}
