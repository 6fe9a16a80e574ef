//! Tests of the CSV trace of a dive.

use creatures::{Board, Species};
use isnork_dive::Dive;
use isnork_files::Trace;
use isnork_snorkeler::{Action, Direction, Fault, Letter, Setting, Snorkeler, Team, View};

/// A snorkeler who always swims north, and presses `C` in minute 2.
struct Northward;

impl Snorkeler for Northward {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let letter = if view.minute() == 2 {
            Letter::from_char('C')
        } else {
            None
        };
        Ok(Action::new(Some(Direction::North)).pressing(letter))
    }
}

/// Returns a dive with one snorkeler and two creatures. The creatures belong to two species with
/// the same name, which needs both quoting and escaping in CSV.
fn dive() -> Dive {
    let twin = Species::new("=Eel, spotted", 5).moves(true);
    Dive::new(
        &Board::new([twin.clone(), twin]).unwrap(),
        Setting::new(9, 3.0, 1).unwrap(),
        4,
    )
}

#[test]
fn a_row_for_everyone_in_every_minute() {
    let dive = dive();
    let mut trace = Trace::new(&dive, Vec::new());
    dive.play_recorded(&Team::new(|_| Northward), &mut trace)
        .unwrap();
    let text = String::from_utf8(trace.finish().unwrap()).unwrap();
    let lines: Vec<_> = text.lines().collect();

    // After the header, each of the minutes from 0 to 480 has three rows.
    assert_eq!(lines.len(), 1 + 481 * 3);
    assert_eq!(
        lines[..2],
        ["minute,kind,id,species,x,y,letter", "0,snorkeler,0,,0,0,"]
    );
    assert_eq!(lines[7], "2,snorkeler,0,,0,1,C");
    let end = dive.ocean().path(1).last().unwrap();
    assert_eq!(
        lines[481 * 3],
        format!("480,creature,1,\"'=Eel, spotted\",{},{},", end.x, end.y)
    );
}

#[test]
fn a_full_disk_is_reported() {
    let dive = dive();
    let mut disk = [0; 100];
    let mut trace = Trace::new(&dive, &mut disk[..]);
    dive.play_recorded(&Team::new(|_| Northward), &mut trace)
        .unwrap();
    assert_eq!(
        trace.finish().unwrap_err().kind(),
        std::io::ErrorKind::WriteZero
    );
}
