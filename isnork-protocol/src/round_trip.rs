//! Checks that a convention can read its own words, for the tests of whoever writes one.

use std::f64::consts::FRAC_1_SQRT_2;
use std::fmt;

use ocean_core::{Cell, Direction, Grid, Sight};

use crate::{Convention, Figures, Reading, Report, Word};

/// A word names a whole cell, which may lie this far from the exact point that it stands for.
const ROUNDING_ERROR: f64 = FRAC_1_SQRT_2;
/// Beyond about this many ids, or cells in one direction, only evenly spaced ones are tried.
const MOST_TRIED: u32 = 50;

/// The first fault that [`check_round_trip`] found in a convention.
///
/// Its `Debug` form is its message, so that `unwrap` and `?` in a test show a readable sentence.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct RoundTripError {
    /// The report that did not come back, and its word. It is `None` if the fault is that the
    /// convention has no word for any report.
    pub sent: Option<(Report, Word)>,
    problem: String,
}

impl fmt::Display for RoundTripError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.sent {
            Some((report, word)) => write!(
                f,
                "the sighting of {} is spelled \"{word}\", but {}",
                describe(report),
                self.problem
            ),
            None => f.write_str(&self.problem),
        }
    }
}

impl fmt::Debug for RoundTripError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for RoundTripError {}

/// Checks that a listener understands what a speaker says. A convention that fails this check
/// causes no error in a dive. Its team just scores less.
///
/// The check spells sightings of every species, with each cell in sight, each heading and each id.
/// It tries a sample of them if there are very many. The convention may decline to spell a
/// sighting. Every word that it does spell must meet these conditions:
///
/// - Each shorter start of the word reads as [`Reading::Unfinished`].
/// - The whole word reads as a report of the same species.
/// - The report has the same id or none, and a heading within 45° of the true one or none.
/// - The cell that the report names is within [`Convention::position_error`] of the creature, give
///   or take the rounding to a whole cell.
///
/// ```
/// use isnork_protocol::{Codebook, Figures, check_round_trip};
/// use ocean_core::{Grid, Sight};
///
/// let species = [Figures::new(5, 20), Figures::new(500, 2).moves(true)];
/// let (sight, grid) = (Sight::new(5.0)?, Grid::new(30)?);
/// check_round_trip(&Codebook::new(&species, sight), &species, sight, grid)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Returns the first sighting whose word breaks a condition. It is an error too if the board has
/// creatures that pay, and the convention spells none of them.
pub fn check_round_trip<C: Convention + ?Sized>(
    convention: &C,
    species: &[Figures],
    sight: Sight,
    grid: Grid,
) -> Result<(), RoundTripError> {
    let offsets = offsets_in_sight(sight, grid);
    let mut has_words = false;
    for (index, figures) in species.iter().enumerate() {
        for report in sightings(index, figures, &offsets) {
            let Some(word) = convention.spell(&report) else {
                continue;
            };
            has_words = true;
            read_back(convention, &report, &word).map_err(|problem| RoundTripError {
                sent: Some((report, word)),
                problem,
            })?;
        }
    }

    let pays = |figures: &Figures| figures.happiness > 0 && figures.max_count > 0;
    if !has_words && species.iter().any(pays) {
        return Err(RoundTripError {
            sent: None,
            problem: "the convention has no word for any sighting".to_owned(),
        });
    }
    Ok(())
}

/// Returns the numbers from 0 to `last`, or an evenly spaced sample that includes both ends.
fn up_to(last: u32) -> impl Iterator<Item = u32> {
    let step = last.div_ceil(MOST_TRIED).max(1);
    (0..last).step_by(step as usize).chain([last])
}

/// Returns the offsets at which a snorkeler can see a creature, the nearest first.
fn offsets_in_sight(sight: Sight, grid: Grid) -> Vec<Cell> {
    let mut coordinates = Vec::new();
    for distance in up_to(sight.whole_cells().min(2 * grid.d())) {
        coordinates.extend([distance as i32, -(distance as i32)]);
    }
    coordinates.dedup();

    let mut offsets = Vec::new();
    for &x in &coordinates {
        offsets.extend(coordinates.iter().map(|&y| Cell::new(x, y)));
    }
    offsets.retain(|&offset| sight.reaches(Cell::BOAT, offset));
    offsets.sort_by_key(|offset| offset.distance_squared(Cell::BOAT));
    offsets
}

/// Returns the sightings to try for the species with this index.
fn sightings<'a>(
    species: usize,
    figures: &Figures,
    offsets: &'a [Cell],
) -> impl Iterator<Item = Report> + use<'a> {
    let mut headings = vec![None];
    if figures.moves {
        headings.extend(Direction::ALL.map(Some));
    }
    let ids: Vec<u32> = match figures.max_count.checked_sub(1) {
        Some(last) => up_to(last).collect(),
        None => Vec::new(),
    };
    ids.into_iter().flat_map(move |id| {
        headings.clone().into_iter().flat_map(move |heading| {
            let report = Report::of(species).id(id).heading(heading);
            offsets.iter().map(move |&offset| report.offset(offset))
        })
    })
}

/// Reads `word` as a listener would. The error says how the result differs from the `sent` report.
fn read_back<C: Convention + ?Sized>(
    convention: &C,
    sent: &Report,
    word: &Word,
) -> Result<(), String> {
    let Some((_, earlier_letters)) = word.letters().split_last() else {
        return Err("a word needs at least one letter".to_owned());
    };
    let mut start = Word::default();
    for &letter in earlier_letters {
        start.push(letter);
        match convention.read(&start) {
            Reading::Unfinished => {}
            Reading::Report(_) => {
                return Err(format!(
                    "its start \"{start}\" is a word already, so a listener stops there"
                ));
            }
            Reading::Nonsense => {
                return Err(format!(
                    "its start \"{start}\" reads as `Nonsense`, and must read as `Unfinished`"
                ));
            }
        }
    }

    let heard = match convention.read(word) {
        Reading::Report(heard) => heard,
        other => return Err(format!("that word reads as `{other:?}`")),
    };
    let has_other_id = heard.id.is_some() && heard.id != sent.id;
    if heard.species != sent.species || has_other_id || !is_similar(heard.heading, sent.heading) {
        return Err(format!("that word reads as {}", describe(&heard)));
    }

    // With the boat halfway between them, both the sender and the creature are in the ocean.
    let offset = sent.offset.unwrap_or_default();
    let sender = Cell::new(-offset.x / 2, -offset.y / 2);
    let (named, creature) = (convention.locate(&heard, sender), sender + offset);
    let miss_x = f64::from(named.x) - f64::from(creature.x);
    let miss_y = f64::from(named.y) - f64::from(creature.y);
    let miss = (miss_x * miss_x + miss_y * miss_y).sqrt();
    let allowed = convention.position_error();
    if miss <= allowed + ROUNDING_ERROR {
        Ok(())
    } else {
        Err(format!(
            "that word reads as {}, which is {miss:.1} cells off, and `position_error` allows {allowed:.1}",
            describe(&heard)
        ))
    }
}

/// Returns whether the `heard` heading is the `sent` one, dropped or rounded to a neighbour.
fn is_similar(heard: Option<Direction>, sent: Option<Direction>) -> bool {
    match (heard, sent) {
        (None, _) => true,
        (Some(_), None) => false,
        (Some(heard), Some(sent)) => {
            let turns = heard.index().abs_diff(sent.index());
            turns <= 1 || turns == Direction::ALL.len() - 1
        }
    }
}

/// Describes a report, as in `species 1 (id 0, offset (3, -2), heading North)`.
fn describe(report: &Report) -> String {
    let mut details = Vec::new();
    if let Some(id) = report.id {
        details.push(format!("id {id}"));
    }
    match report.offset {
        Some(Cell { x, y }) => details.push(format!("offset ({x}, {y})")),
        None => details.push("no offset".to_owned()),
    }
    if let Some(heading) = report.heading {
        details.push(format!("heading {heading:?}"));
    }
    format!("species {} ({})", report.species, details.join(", "))
}
