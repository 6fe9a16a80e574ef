//! Builds `rankings.csv` and `pairs.csv`.

use isnork_runs::setting_cell;

use crate::table::{Row, estimate_cells, measure_headings, text_cell, to_csv};
use crate::{Description, Error, Place, Standing, Standings};

/// Returns the file name and the contents of `rankings.csv` and of `pairs.csv`.
pub(crate) fn tables(standings: &Standings) -> Result<[(&'static str, Vec<u8>); 2], Error> {
    Ok([
        ("rankings.csv", to_csv(rankings(standings))?),
        ("pairs.csv", to_csv(pairs(standings))?),
    ])
}

/// Returns the rows of `rankings.csv`: the overall ranking, and then the ranking in each part.
fn rankings(standings: &Standings) -> Vec<Row> {
    let about = &standings.description;
    let mut rows = vec![rankings_header(about)];

    let suite = part_cells(about, "overall", "all", &standings.all_scenarios());
    rows.extend(ranking_rows(standings, &suite, |entry| entry.place));
    for (index, part) in standings.parts.iter().enumerate() {
        let cells = part_cells(about, part.scope.name(about), &part.name, &part.scenarios);
        rows.extend(ranking_rows(standings, &cells, |entry| entry.places[index]));
    }
    rows
}

fn rankings_header(about: &Description) -> Row {
    let settings = &about.scenarios[0].settings;
    let mut header = vec!["scope".to_owned(), "name".to_owned()];
    header.extend(settings.iter().map(|(name, _)| name.clone()));
    header.extend(["rank", "strategy", "tied", "best_rank", "worst_rank"].map(str::to_owned));
    header.extend(measure_headings(about));
    header.extend(["failures", "started"].map(str::to_owned));
    header
}

/// Returns the cells that say which part of the suite a row is about. A setting's cell is empty
/// unless all the part's scenarios agree on its value.
fn part_cells(about: &Description, scope: &str, name: &str, scenarios: &[usize]) -> Row {
    let mut cells = vec![scope.to_owned(), setting_cell(name)];
    for column in 0..about.scenarios[0].settings.len() {
        let setting_of = |scenario: usize| about.scenarios[scenario].settings.get(column);
        let first = setting_of(scenarios[0]);
        let all_agree = scenarios.iter().all(|&other| setting_of(other) == first);
        cells.push(match first {
            Some((_, value)) if all_agree => setting_cell(value),
            _ => String::new(),
        });
    }
    cells
}

/// Returns a row for each entry in one ranking, with the best first. Each starts with `part_cells`.
fn ranking_rows(
    standings: &Standings,
    part_cells: &[String],
    place_of: impl Fn(&Standing) -> Place,
) -> Vec<Row> {
    let mut entries: Vec<&Standing> = standings.entries.iter().collect();
    entries.sort_by_key(|entry| place_of(entry).rank);

    let mut rows = Vec::new();
    for entry in entries {
        let place = place_of(entry);
        let mut row = part_cells.to_vec();
        row.extend([
            place.rank.to_string(),
            text_cell(&entry.candidate.label),
            place.is_tied().to_string(),
            place.best_rank.to_string(),
            place.worst_rank.to_string(),
        ]);
        row.extend(estimate_cells(place.share));
        row.push(place.failures.to_string());
        row.push(entry.has_started.to_string());
        rows.push(row);
    }
    rows
}

/// Returns the rows of `pairs.csv`, which has each entry's wins, draws and losses against each
/// other entry.
fn pairs(standings: &Standings) -> Vec<Row> {
    let mut header = vec!["strategy".to_owned(), "against".to_owned()];
    for unit in [&standings.description.terms.trial, "scenario"] {
        header.extend(["won", "level", "lost"].map(|result| format!("{unit}s_{result}")));
    }

    let mut rows = vec![header];
    for (a, entry) in standings.entries.iter().enumerate() {
        for (b, rival) in standings.entries.iter().enumerate() {
            if a == b {
                continue;
            }
            let mut row = vec![
                text_cell(&entry.candidate.label),
                text_cell(&rival.candidate.label),
            ];
            let in_dives = standings.dives_against(a, b);
            let in_scenarios = standings.scenarios_against(a, b);
            for duel in [in_dives, in_scenarios] {
                row.extend([duel.won, duel.level, duel.lost].map(|count| count.to_string()));
            }
            rows.push(row);
        }
    }
    rows
}
