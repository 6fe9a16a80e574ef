//! The page frame, and the small pieces of markup that several kinds of report use.

use isnork_page::Page;
use isnork_tournament::{Description, Estimate, Goal, Standings};
use maud::{Markup, html};

use crate::figures::{MISSING, Unit, count};

/// Returns an empty report page. Its header shows the number of scenarios, and the settings that
/// are the same in all of them.
pub(crate) fn frame(title: String, about: &Description) -> Page {
    let mut page = Page::new(title)
        .style(include_str!("../assets/report.css"))
        .script(include_str!("../assets/report.js"))
        .fact(count(about.scenarios.len() as u64, "scenario"));
    for (name, value) in about.common_settings() {
        page = page.fact(format!("{name} = {value}"));
    }
    page
}

/// Describes the seeds that were played, for a page's header. Secret seeds are only counted.
pub(crate) fn seeds(standings: &Standings) -> String {
    if standings.secret.is_some() {
        count(standings.seeds, "secret seed")
    } else {
        let seeds = count(standings.seeds, "seed");
        format!("{seeds}, starting at {}", standings.first_seed)
    }
}

/// Renders a report's footer. It lists what the results depend on besides the scenarios, such as
/// the version of the rules, and names the folder in which the page's commands work.
pub(crate) fn footer(about: &Description) -> Markup {
    let facts: Vec<_> = about
        .facts
        .iter()
        .map(|(name, value)| format!("{name}: {value}"))
        .collect();
    html! {
        @if !facts.is_empty() {
            p.note { "Played with " (facts.join("; ")) "." }
        }
        @if let Some(directory) = &about.directory {
            p.note { "Run the commands on this page in " code { (directory) } "." }
        }
    }
}

/// Returns a sentence that says whether higher or lower results are better.
pub(crate) fn which_is_better(about: &Description) -> &'static str {
    match about.goal {
        Goal::Raise => "Higher is better.",
        Goal::Lower => "Lower is better.",
    }
}

/// Renders a value of the game's measure in bold, followed by its confidence interval.
pub(crate) fn level(unit: Unit, estimate: Option<Estimate>) -> Markup {
    html! {
        @if let Some(estimate) = estimate {
            strong { (unit.level(estimate.mean)) }
            small { (unit.level_interval(estimate)) }
        } @else {
            strong { (MISSING) }
        }
    }
}

/// Renders a command or other text with a Copy button. Empty text renders nothing.
pub(crate) fn copyable(text: &str) -> Markup {
    html! {
        @if !text.is_empty() {
            div.command {
                code {
                    @for word in text.split_inclusive(' ') {
                        // The span stops the browser from breaking a line after an option's dashes.
                        @if word.starts_with('-') && !word.contains('\n') {
                            span { (word) }
                        } @else {
                            (word)
                        }
                    }
                }
                button type="button" { "Copy" }
            }
        }
    }
}
