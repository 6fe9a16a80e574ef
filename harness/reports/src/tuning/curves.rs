//! Charts of how the game's measure depends on each parameter, and on pairs of parameters.

use maud::{Markup, html};
use tuner::{Estimate, Finding, Interaction, Tuning};

use super::lookup::{self, good_values, is_set_by_a_case};
use crate::chart::{Cell, Curve, HeatMap, Mark, Reading, Scale, Side};
use crate::figures::Unit;

/// If a run has more curves than this, the curves without a clear effect start collapsed.
const MOST_EXPANDED: usize = 9;

/// Renders a chart for each parameter that has a curve, the largest effect first.
pub(super) fn curves(tuning: &Tuning) -> Markup {
    let mut curves: Vec<_> = tuning
        .parameters
        .iter()
        .filter_map(|finding| Some((finding, lookup::curve(tuning, finding)?)))
        .collect();
    if curves.is_empty() {
        return Markup::default();
    }
    curves.sort_by(|(_, left), (_, right)| {
        let clear_effects_first = left.is_level().cmp(&right.is_level());
        clear_effects_first.then(right.depth().total_cmp(&left.depth()))
    });

    let expanded_count = if curves.len() > MOST_EXPANDED {
        curves.partition_point(|(_, curve)| !curve.is_level())
    } else {
        curves.len()
    };
    let (expanded, collapsed) = curves.split_at(expanded_count);

    // Every chart's scale spans at least the depth of a typical curve. On a finer scale, the noise
    // in a flat curve would look like a real effect.
    let typical_depth = expanded
        .get(expanded.len() / 2)
        .map_or(0.0, |(_, curve)| curve.depth());
    let charts = |curves: &[(&Finding, &tuner::Curve)]| {
        html! {
            div.multiples {
                @for (finding, curve) in curves { (chart(tuning, finding, curve, typical_depth)) }
            }
        }
    };

    let terms = &tuning.description.terms;
    html! {
        section.card #curves {
            h2 { "What each parameter does" }
            p {
                "Each chart varies one parameter, and keeps the others at the values to use. "
                "It shows the change in " (terms.measure) (Unit::of(terms).difference_clause())
                ", with a band for the 95% interval. Values in green are as good as the best."
                @if !tuning.best.cases().is_empty() {
                    " A chart gives its parameter the same value in every scenario. That can be "
                    "worse than a value for each scenario, so a whole curve may show a loss."
                }
                @if !tuning.held_out.is_empty() { " Held-out scenarios are not counted." }
            }
            (charts(expanded))
            @if !collapsed.is_empty() {
                details {
                    summary { "The " (collapsed.len()) " curves without a clear effect" }
                    (charts(collapsed))
                }
            }
        }
    }
}

/// Renders the chart of how the result changes with one parameter. The vertical scale extends at
/// least `least_depth` from 0 towards worse results, so that mere noise does not fill the chart.
fn chart(tuning: &Tuning, finding: &Finding, curve: &tuner::Curve, least_depth: f64) -> Markup {
    let about = &tuning.description;
    let mut marks = vec![Mark {
        name: "start",
        value: finding.start.clone(),
    }];
    if finding.tuned != finding.start && !is_set_by_a_case(tuning, finding) {
        marks.push(Mark {
            name: "tuned",
            value: finding.tuned.clone(),
        });
    }

    // With too few dives, every value counts as good, and a chart that is all green would suggest
    // that the parameter does not matter.
    let is_inconclusive = good_values(curve).is_inconclusive();
    let readings = curve.points.iter().map(|point| Reading {
        value: point.value.clone(),
        estimate: point.change,
        is_highlighted: point.is_as_good_as_best && !is_inconclusive,
        failures: String::new(),
    });

    let changes = curve.points.iter().map(|point| point.change);
    let least_loss = Estimate::new(-about.goal.sign() * least_depth, 0.0, 1.0);
    let chart = Curve {
        title: curve.parameter.clone(),
        note: note(tuning, finding, curve),
        parameter: &finding.parameter,
        readings: readings.collect(),
        marks,
        y: Scale::for_gains(Unit::of(&about.terms), changes.chain([least_loss])),
    };
    chart.render()
}

/// Returns the line of text that says what a curve shows.
fn note(tuning: &Tuning, finding: &Finding, curve: &tuner::Curve) -> String {
    let good_values = good_values(curve).describe();
    if is_set_by_a_case(tuning, finding) {
        format!("Tuned by case. Best single value: {good_values}.")
    } else if curve.is_flat {
        "Flat: any effect is small.".to_owned()
    } else if curve.is_level() {
        format!(
            "Too few {}s to tell which values are good.",
            tuning.description.terms.trial
        )
    } else {
        format!("As good as the best: {good_values}.")
    }
}

/// Renders a heat map for each pair of parameters that clearly interact. The map of any other pair
/// would show nothing that their two curves do not.
pub(super) fn interactions(tuning: &Tuning) -> Markup {
    let maps: Vec<_> = tuning
        .explanation
        .interactions
        .iter()
        .filter(|interaction| interaction.is_clear)
        .filter_map(|interaction| interaction_map(tuning, interaction))
        .collect();
    if maps.is_empty() {
        return Markup::default();
    }
    let terms = &tuning.description.terms;
    html! {
        section.card #interactions {
            h2 { "Parameters that interact" }
            p {
                "Each map varies two parameters together, and shows the change in "
                (terms.measure) (Unit::of(terms).difference_clause()) ". A stronger blue is better."
            }
            div.multiples style="--least:380px" { @for map in maps { (map) } }
        }
    }
}

/// Renders the heat map of one pair, or returns `None` if the run lacks one of its parameters.
fn interaction_map(tuning: &Tuning, interaction: &Interaction) -> Option<Markup> {
    let about = &tuning.description;
    let side = |index: usize| {
        let mut parameters = tuning.parameters.iter().map(|finding| &finding.parameter);
        let parameter = parameters.find(|known| known.name == interaction.parameters[index])?;
        Some(Side {
            parameter,
            values: &interaction.values[index],
        })
    };
    let changes = || interaction.changes.iter().flatten();
    let cells = changes().map(|&change| Cell {
        estimate: Some(change),
        ..Cell::default()
    });
    let scale = Scale::covering(Unit::of(&about.terms), changes().map(|change| change.mean));
    let note = "The effect of each depends on the value of the other.";

    let map = HeatMap {
        title: interaction.parameters.join(" and "),
        note: note.to_owned(),
        rows: side(0)?,
        columns: side(1)?,
        cells: cells.collect(),
        scale: scale.of_differences(),
        goal: about.goal,
    };
    Some(map.render())
}
