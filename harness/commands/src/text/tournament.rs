//! A tournament's results in words.

use isnork_reports::figures::{Unit, count, few_differ, identical, number, rank, rank_interval};
use isnork_reports::remarks;
use isnork_tournament::{Goal, Losses, Place, Standings};

use super::{change, failures, left_out, suite_line, table};

pub(super) fn warnings(standings: &Standings) -> Vec<String> {
    let about = &standings.description;
    let mut warnings = left_out(about, &standings.left_out);
    for entry in &standings.entries {
        let label = &entry.candidate.label;
        warnings.extend(failures(about, label, entry.failure_count, &entry.failures));
        if entry.failure_groups.len() > 1 {
            warnings.push(format!(
                "`{label}` failed in several ways; report.html has each"
            ));
        }
    }
    warnings.extend(remarks::on_audits(standings));
    warnings.extend(
        remarks::on_decider(standings).map(|it| format!("{it} Consider --rank-by mean-rank.")),
    );
    warnings
}

pub(super) fn paragraphs(standings: &Standings) -> Vec<String> {
    let mut parts = vec![heading(standings), ranking(standings)];
    parts.extend(remarks::on_non_starters(standings));
    parts.extend(remarks::on_floor(standings));
    if standings.entries.len() > 1 && standings.has_several_scenarios() {
        parts.push(other_measures(standings));
    }
    parts.extend(largest_losses(standings));
    parts.extend(
        remarks::on_failures(standings)
            .map(|it| format!("{it} --failed-as changes that, also in `report`.")),
    );
    parts.extend(remarks::on_cut_offs(standings));
    parts.extend(remarks::on_secret(standings));
    parts
}

fn largest_losses(standings: &Standings) -> Option<String> {
    const MOST_ENTRIES: usize = 40;
    let (about, unit) = (
        &standings.description,
        Unit::of(&standings.description.terms),
    );
    let mut rows = vec![["strategy", "loses", "most by"].map(str::to_owned).to_vec()];
    for entry in standings.entries.iter().take(MOST_ENTRIES) {
        let mut label = entry.candidate.label.clone();
        for loss in entry.losses.by_item.iter().take(Losses::SHOWN) {
            let mut phrase = loss.phrase(about);
            if standings.has_several_scenarios() {
                phrase += &format!(", above all on {}", about.scenarios[loss.scenario].label);
            }
            rows.push(vec![
                std::mem::take(&mut label),
                unit.level(loss.share),
                phrase,
            ]);
        }
    }
    (rows.len() > 1).then(|| table("<><", &rows))
}

fn other_measures(standings: &Standings) -> String {
    let unit = Unit::of(&standings.description.terms);
    let heading = [
        "",
        "strategy",
        "mean rank",
        "interval",
        "interquartile mean",
        "95% interval",
    ];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    for (place, entry) in (1..).zip(&standings.entries) {
        let mut row = vec![u64::to_string(&place), entry.candidate.label.clone()];
        row.extend(
            entry
                .mean_rank
                .map(|it| [rank(it.mean), rank_interval(it)])
                .unwrap_or_default(),
        );
        let middle = entry.interquartile_mean;
        row.extend(
            middle
                .map(|it| [unit.level(it.mean), unit.level_interval(it)])
                .unwrap_or_default(),
        );
        rows.push(row);
    }
    table("><><><", &rows)
}

fn ranking(standings: &Standings) -> String {
    let about = &standings.description;
    let entries = &standings.entries;
    let unit = Unit::of(&about.terms);
    let mean_value = format!("{} a {}", about.terms.value, about.terms.trial);
    let measure = remarks::counted_measure(standings);
    let heading = [
        "",
        "strategy",
        &measure,
        "95% interval",
        &mean_value,
        "lead over the next",
        "",
    ];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    for (place, entry) in entries.iter().enumerate() {
        let lead = standings.lead_over_next(place);
        let failures = (entry.failure_count > 0).then(|| {
            format!(
                "failed in {}",
                count(entry.failure_count, &about.terms.trial)
            )
        });
        let identical = lead.and_then(|it| identical(it, &about.terms));
        let noise = lead.filter(|lead| !lead.excludes_zero()).map(|lead| {
            let why = few_differ(lead).map(|few| format!(": {few}"));
            format!("the lead may be noise{}", why.unwrap_or_default())
        });
        let Place {
            best_rank,
            worst_rank,
            ..
        } = entry.place;
        let is_tied_below = worst_rank > entry.place.rank;
        let noise = identical.or(noise).or_else(|| {
            is_tied_below.then(|| format!("within noise of ranks {best_rank} to {worst_rank}"))
        });
        let share = standings.counted_share(entry);
        let ties = share
            .and_then(few_differ)
            .map(|few| format!("{few} from the rest"));
        let note = if entry.has_started {
            failures.or(noise).or(ties).unwrap_or_default()
        } else {
            "did not start".to_owned()
        };
        let has_value = entry.counted > 0;
        rows.push(vec![
            (place + 1).to_string(),
            entry.candidate.label.clone(),
            share.map_or("none".to_owned(), |share| unit.level(share.mean)),
            share
                .map(|share| unit.level_interval(share))
                .unwrap_or_default(),
            if has_value {
                number(entry.mean_value)
            } else {
                String::new()
            },
            lead.map(|lead| change(unit, lead)).unwrap_or_default(),
            note,
        ]);
    }
    if standings.floor().is_none() {
        return table("><><>><", &rows);
    }
    let plain = entries
        .iter()
        .map(|it| it.share.map_or(String::new(), |it| unit.level(it.mean)));
    for (row, cell) in rows
        .iter_mut()
        .zip([about.terms.measure.clone()].into_iter().chain(plain))
    {
        row.insert(4, cell);
    }
    table("><><>>><", &rows)
}

/// What was played.
pub(super) fn heading(standings: &Standings) -> String {
    let about = &standings.description;
    format!(
        "{}{} on {}{}{}",
        if standings.finished {
            ""
        } else {
            "Unfinished: "
        },
        count(standings.seeds, "seed"),
        suite_line(about),
        if about.goal == Goal::Lower {
            "; lower is better"
        } else {
            ""
        },
        remarks::order(standings).map_or(String::new(), |it| format!("; in order of {it}")),
    )
}
