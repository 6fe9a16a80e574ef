//! `rankings.csv` and `pairs.csv`.

use isnork_runs::setting_cell;
use isnork_text::protect_cell;

use crate::standings::{cells, to_csv, with_interval};
use crate::{Error, Place, Standing, Standings};

/// The files' names and contents.
pub(crate) fn tables(standings: &Standings) -> Result<[(&'static str, Vec<u8>); 2], Error> {
    Ok([
        ("rankings.csv", to_csv(rankings(standings))?),
        ("pairs.csv", to_csv(pairs(standings))?),
    ])
}

fn rankings(standings: &Standings) -> Vec<Vec<String>> {
    let about = &standings.description;
    let names = || {
        about.scenarios[0]
            .settings
            .iter()
            .map(|(name, _)| name.as_str())
    };
    let leading = ["scope", "name"].into_iter().chain(names());
    let mut header = Vec::from_iter(
        leading
            .chain(["rank", "strategy", "tied", "best_rank", "worst_rank"])
            .map(str::to_owned),
    );
    header.extend(with_interval(&about.terms.measure.replace(' ', "_")));
    header.extend(["failures", "started"].map(str::to_owned));

    let mut rows = vec![header];
    let mut add =
        |scope: &str, name: &str, scenarios: &[usize], place_of: &dyn Fn(&Standing) -> Place| {
            let mut leading = vec![scope.to_owned(), setting_cell(name)];
            // A setting has a value only where the scenarios agree on it.
            leading.extend((0..names().count()).map(|setting| {
                let value = |&scenario: &usize| about.scenarios[scenario].settings.get(setting);
                let first = value(&scenarios[0])
                    .filter(|&first| scenarios.iter().all(|it| value(it) == Some(first)));
                first.map_or_else(String::new, |(_, value)| setting_cell(value))
            }));
            let mut entries = Vec::from_iter(standings.entries.iter().map(|it| (place_of(it), it)));
            entries.sort_by_key(|(place, _)| place.rank);
            for (place, entry) in entries {
                let mut row = leading.clone();
                row.extend([
                    place.rank.to_string(),
                    protect_cell(&entry.candidate.label).into(),
                    place.is_tied().to_string(),
                    place.best_rank.to_string(),
                    place.worst_rank.to_string(),
                ]);
                row.extend(cells(place.share));
                row.push(place.failures.to_string());
                row.push(entry.has_started.to_string());
                rows.push(row);
            }
        };
    add("overall", "all", &standings.all_scenarios(), &|entry| {
        entry.place
    });
    for (index, part) in standings.parts.iter().enumerate() {
        add(
            part.scope.name(about),
            &part.name,
            &part.scenarios,
            &|entry| entry.places[index],
        );
    }
    rows
}

fn pairs(standings: &Standings) -> Vec<Vec<String>> {
    let mut header = vec!["strategy".to_owned(), "against".to_owned()];
    for unit in [&standings.description.terms.trial, "scenario"] {
        header.extend(["won", "level", "lost"].map(|result| format!("{unit}s_{result}")));
    }
    let mut rows = vec![header];
    let places = 0..standings.entries.len();
    for (a, b) in places
        .clone()
        .flat_map(|a| places.clone().map(move |b| (a, b)))
        .filter(|(a, b)| a != b)
    {
        let mut row = Vec::from(
            [a, b].map(|it| protect_cell(&standings.entries[it].candidate.label).into_owned()),
        );
        for duel in [
            standings.dives_against(a, b),
            standings.scenarios_against(a, b),
        ] {
            row.extend([duel.won, duel.level, duel.lost].map(|count| count.to_string()));
        }
        rows.push(row);
    }
    rows
}
