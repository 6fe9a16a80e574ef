//! Draws a station's display as text. It uses only the station's [`View`], so it cannot reveal
//! anything that the operator may not know.

use std::collections::BTreeMap;

use crate::{Cell, Event, Order, Pose, Report, Role, Torpedo, View};

/// The symbol of the person's own submarine for each heading.
const ARROWS: [&str; 6] = ["→", "↘", "↙", "←", "↖", "↗"];

/// The explanation of the board's symbols.
pub const LEGEND: &str = "The arrow is our submarine, + marks the cells straight ahead, and * is our torpedo's target. \
A number is where that submarine was last seen, and x is a submarine that we sank. \
Cells are (q,r): q grows to the east, and r to the south-east.";

/// The latest report about each enemy, by the enemy's number.
type Sightings<'a> = BTreeMap<u8, &'a Report>;

/// Returns the display: a title, the board, and a line about each known enemy and the running
/// torpedo.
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

    // Reports are in order of time, so a later report replaces an earlier one.
    let mut sightings = Sightings::new();
    for report in view.reports() {
        if report.submarine != view.submarine() {
            sightings.insert(report.submarine, report);
        }
    }

    let mut lines = vec![String::new(), title];
    for r in -Cell::RADIUS..=Cell::RADIUS {
        lines.push(row(view, &sightings, r));
    }
    for report in sightings.values() {
        lines.push(describe_sighting(pose, report));
    }
    if let Some(Torpedo { target, due, .. }) = view.torpedo() {
        lines.push(format!("Our torpedo reaches {target} in turn {due}."));
    }
    lines.join("\n")
}

/// Says where an enemy was last seen, and how far that is from our own `pose`.
fn describe_sighting(pose: Pose, report: &Report) -> String {
    let Report {
        submarine,
        cell,
        turn,
        event,
    } = *report;
    let verb = if event == Event::Hit { "sank" } else { "was" };
    let distance = pose.cell.distance(cell);
    let direction = if pose.ahead().any(|ahead| ahead == cell) {
        "straight ahead"
    } else {
        "away"
    };
    format!("Submarine {submarine} {verb} at {cell} in turn {turn}: {distance} {direction}.")
}

/// Draws the row of the board whose cells have the coordinate `r`. The row is labelled with the
/// coordinates of its leftmost cell.
fn row(view: &View, sightings: &Sightings, r: i8) -> String {
    let cells: Vec<Cell> = Cell::all().filter(|cell| cell.r() == r).collect();
    let symbols: Vec<String> = cells
        .iter()
        .map(|&cell| symbol(view, sightings, cell))
        .collect();
    // A cell is four characters wide. Each row is indented by half a cell more than its neighbour
    // nearer the middle, which gives the board its hexagonal shape.
    let width = 9 + 2 * usize::from(r.unsigned_abs());
    format!("{:>width$}  {}", cells[0].to_string(), symbols.join("   "))
}

/// Returns the symbol of one cell, as [`LEGEND`] explains it.
fn symbol(view: &View, sightings: &Sightings, cell: Cell) -> String {
    let pose = view.pose();
    if cell == pose.cell {
        return ARROWS[pose.heading.index()].into();
    }
    if view.torpedo().is_some_and(|torpedo| torpedo.target == cell) {
        return "*".into();
    }

    let latest = sightings
        .values()
        .filter(|report| report.cell == cell)
        .max_by_key(|report| report.turn);
    match latest {
        Some(report) if report.event == Event::Hit => "x".into(),
        Some(report) => report.submarine.to_string(),
        None if pose.ahead().any(|ahead| ahead == cell) => "+".into(),
        None => ".".into(),
    }
}

/// Lists the station's legal orders, in the words in which they are typed.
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

/// Returns one line that explains a station's orders and its main rule.
pub fn duties(role: Role) -> &'static str {
    match role {
        Role::Conn => {
            "CONN: move (one cell ahead), left, right or idle. You cannot move twice in a row, or turn twice in a row."
        }
        Role::Sonar => {
            "SONAR: omni (3 cells all round), directed (6 ahead) or idle. You cannot give the same order twice in a row."
        }
        Role::Torpedo => {
            "TORPEDO: fire N (cells ahead), fire Q,R or idle. A torpedo lands two turns later."
        }
    }
}
