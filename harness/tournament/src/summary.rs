//! Builds `summary.csv`, which has one row for each entry, with the best first.

use isnork_runs::setting_cell;

use crate::table::{
    Row, estimate_cells, estimate_headings, measure_headings, number_cell, text_cell, to_csv,
};
use crate::{Description, Error, Standing, Standings};

/// Returns the contents of `summary.csv`.
pub(crate) fn table(standings: &Standings) -> Result<Vec<u8>, Error> {
    let about = &standings.description;
    let common_settings: Row = about
        .common_settings()
        .map(|(_, value)| setting_cell(value))
        .collect();

    let mut rows = vec![header(about)];
    for position in 0..standings.entries.len() {
        rows.push(row(standings, position, &common_settings));
    }
    to_csv(rows)
}

fn header(about: &Description) -> Row {
    let dive = &about.terms.trial;
    let mut header = vec!["rank".to_owned(), "strategy".to_owned()];
    header.extend(measure_headings(about));
    header.extend(estimate_headings("behind_first"));
    header.push(format!("{dive}s"));
    header.push("failures".to_owned());
    for name in [&about.terms.value].into_iter().chain(&about.columns) {
        header.push(format!("{name}_per_{dive}"));
    }
    header.extend(about.common_settings().map(|(name, _)| name.clone()));
    header.extend(estimate_headings("mean_rank"));
    header.extend(estimate_headings("interquartile_mean"));
    header.push("identical_to".to_owned());
    if about.floor.is_some() {
        header.extend(estimate_headings("floored_share"));
    }
    header.push("started".to_owned());
    header
}

/// Returns the row of the entry at this position in [`Standings::entries`].
fn row(standings: &Standings, position: usize, common_settings: &[String]) -> Row {
    let entry = &standings.entries[position];
    let rank = position + 1;
    let mut row = vec![rank.to_string(), text_cell(&entry.candidate.label)];
    row.extend(estimate_cells(entry.share));
    row.extend(estimate_cells(standings.lead(0, position)));
    row.push(entry.dives.to_string());
    row.push(entry.failure_count.to_string());
    for &mean in [&entry.mean_value].into_iter().chain(&entry.column_means) {
        if entry.counted > 0 {
            row.push(number_cell(mean));
        } else {
            row.push(String::new());
        }
    }
    row.extend_from_slice(common_settings);
    row.extend(estimate_cells(entry.mean_rank));
    row.extend(estimate_cells(entry.interquartile_mean));
    row.push(match identical_entry_above(standings, position) {
        Some(identical) => text_cell(&identical.candidate.label),
        None => String::new(),
    });
    if standings.description.floor.is_some() {
        row.extend(estimate_cells(entry.floored_share));
    }
    row.push(entry.has_started.to_string());
    row
}

/// Returns the nearest entry above this position that had the same result in every dive.
fn identical_entry_above(standings: &Standings, position: usize) -> Option<&Standing> {
    let share_at = |position: usize| standings.entries[position].share.map(|share| share.mean);
    let is_identical = |above: usize| {
        let lead = standings.lead(above, position);
        lead.is_some_and(|lead| lead.identical_on.is_some())
    };
    // Entries with equal shares sort next to each other, so the search ends at a different share.
    let above = (0..position)
        .rev()
        .take_while(|&above| share_at(above) == share_at(position))
        .find(|&above| is_identical(above))?;
    Some(&standings.entries[above])
}
