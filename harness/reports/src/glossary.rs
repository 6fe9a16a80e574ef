//! Definitions of the terms on a page, for a reader who is new to the game or to statistics.

use isnork_tournament::Description;
use maud::{Markup, html};

use crate::figures::{Unit, heading};
use crate::remarks;

/// A word or a label, and the sentences that define it.
pub(crate) struct Definition {
    term: Markup,
    meaning: String,
}

impl Definition {
    /// Defines a term in ordinary words, such as `Seed`.
    pub(crate) fn new(term: &str, meaning: impl Into<String>) -> Self {
        Self {
            term: html! { (term) },
            meaning: meaning.into(),
        }
    }

    /// Defines a name that users type, such as the feature `n`.
    pub(crate) fn of_name(name: &str, meaning: &str) -> Self {
        Self {
            term: html! { code { (name) } },
            meaning: meaning.to_owned(),
        }
    }
}

/// Renders the definitions as a list. An empty list renders nothing.
pub(crate) fn list(definitions: &[Definition]) -> Markup {
    html! {
        @if !definitions.is_empty() {
            dl.definitions {
                @for definition in definitions {
                    dt { (definition.term) }
                    dd { (definition.meaning) }
                }
            }
        }
    }
}

/// Renders the game's definitions of a table's columns. `names` are the game's names for the
/// columns, such as `never_found`. A name that the game does not define is left out.
pub(crate) fn columns<'a>(about: &Description, names: impl Iterator<Item = &'a String>) -> Markup {
    let definitions: Vec<_> = names
        .filter_map(|name| Some(Definition::new(&heading(name), about.meanings.get(name)?)))
        .collect();
    list(&definitions)
}

/// Renders what the game's measure means, followed by a collapsed glossary. The glossary has the
/// terms that all reports use, and then `own_terms`, which belong to one kind of report.
pub(crate) fn for_report(about: &Description, own_terms: Vec<Definition>) -> Markup {
    let mut definitions = common_terms(about);
    definitions.extend(own_terms);
    html! {
        @if let Some(measure) = remarks::on_measure(about) {
            p.note { (measure) }
        }
        details.glossary {
            summary { "What the terms on this page mean" }
            (list(&definitions))
        }
    }
}

fn common_terms(about: &Description) -> Vec<Definition> {
    let trial = &about.terms.trial;
    let mut definitions = vec![Definition::new(
        "Scenario",
        "One combination of settings. The list of all the scenarios in a run is its suite.",
    )];

    // The names of the settings appear in the page's header and in the scenarios' labels.
    if let Some(scenario) = about.scenarios.first() {
        for (name, _) in &scenario.settings {
            if let Some(meaning) = about.feature_meanings.get(name) {
                definitions.push(Definition::of_name(name, meaning));
            }
        }
    }

    definitions.extend([
        Definition::new(
            "Seed",
            format!(
                "The number that decides the luck of one {trial}. Comparisons use the same seeds \
                 on both sides, so that most of the luck cancels out."
            ),
        ),
        Definition::new(
            "95% interval",
            "The range in which the figure would probably lie if endless seeds were played. More \
             seeds make the range narrower.",
        ),
        Definition::new(
            "Noise",
            "A difference that luck alone could explain, because its interval includes 0.",
        ),
    ]);
    if Unit::of(&about.terms) == Unit::Percent {
        definitions.push(Definition::new(
            "Percentage points (pp)",
            "The difference between two percentages. From 40% to 50% is 10 percentage points.",
        ));
    }
    definitions
}
