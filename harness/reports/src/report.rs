//! The parts that both reports have.

use crate::Page;
use crate::figures::count;
use isnork_tournament::{Description, Failure, Goal};
use maud::{Markup, html};

/// The frame of a report, with the settings that all scenarios share beside its heading.
pub(crate) fn frame(title: String, about: &Description) -> Page {
    let page = Page::new(title)
        .style(include_str!("../assets/report.css"))
        .script(include_str!("../assets/report.js"))
        .fact(count(about.scenarios.len() as u64, "scenario"));
    (about.common_settings()).fold(page, |page, (name, value)| {
        page.fact(format!("{name} = {value}"))
    })
}

/// The rest of what the results depend on.
pub(crate) fn conditions(about: &Description) -> Markup {
    let facts: Vec<_> = about
        .facts
        .iter()
        .map(|(name, value)| format!("{name}: {value}"))
        .collect();
    html! {
        @if !facts.is_empty() { p.note { "Played with " (facts.join("; ")) "." } }
        @if let Some(directory) = &about.directory { p.note { "Run the commands on this page in " code { (directory) } "." } }
    }
}

pub(crate) fn which_is_better(about: &Description) -> &'static str {
    match about.goal {
        Goal::Raise => "Higher is better.",
        Goal::Lower => "Lower is better.",
    }
}

/// Text to copy.
pub(crate) fn command(text: &str) -> Markup {
    html! { @if !text.is_empty() {
        div.command {
            code {
                @for word in text.split_inclusive(' ') {
                    // A line would otherwise break after an option's dashes.
                    @if word.starts_with('-') && !word.contains('\n') { span { (word) } } @else { (word) }
                }
            }
            button type="button" { "Copy" }
        }
    } }
}

/// The first failure, and folded under it the others that were kept, out of `total`.
pub(crate) fn failures(about: &Description, total: u64, kept: &[Failure]) -> Markup {
    let describe = |failure: &Failure| {
        html! {
            div.failure {
                (about.scenarios[failure.scenario].label) ", seed " (failure.seed)
                pre { (failure.message) }
                (command(&failure.command))
            }
        }
    };
    html! {
        p.note { (count(total, &about.terms.trial)) " failed." }
        @if let [first, rest @ ..] = kept {
            (describe(first))
            @if !rest.is_empty() {
                details { summary { "The next " (rest.len()) } @for failure in rest { (describe(failure)) } }
            }
        }
    }
}
