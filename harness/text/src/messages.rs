//! Builds the parts of error messages that quote the user's input or suggest a correction.

/// A known name is suggested only if its Jaro–Winkler similarity to the given name is above this
/// threshold. The similarity runs from 0, for nothing in common, to 1, for equal names.
const SIMILARITY_THRESHOLD: f64 = 0.8;

/// The most characters of the user's input that a message quotes.
const MAX_EXCERPT_CHARS: usize = 60;

/// Returns the advice that ends an error message about the unknown name `given`.
///
/// If one of the `known` names is similar, the advice suggests that name. Otherwise it lists all
/// the known names, and uses the noun `plural` to say what they are.
///
/// ```
/// use isnork_text::hint;
///
/// assert_eq!(hint("whael", "boards", ["reef", "whale"]), "did you mean `whale`?");
/// assert_eq!(hint("x", "boards", ["reef", "whale"]), "the boards are reef, whale");
/// ```
pub fn hint<'a>(given: &str, plural: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match did_you_mean(given, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("the {plural} are {}", known.join(", ")),
    }
}

/// Returns a whole error message about the unknown name `given`, ending with a [`hint`].
///
/// `what` is a singular noun for the kind of thing that was looked up.
///
/// ```
/// assert_eq!(
///     isnork_text::unknown("board", "whael", &["reef", "whale"]),
///     "there is no board `whael`; did you mean `whale`?"
/// );
/// ```
pub fn unknown(what: &str, given: &str, known: &[&str]) -> String {
    let hint = hint(given, &format!("{what}s"), known.iter().copied());
    format!("there is no {what} `{}`; {hint}", excerpt(given))
}

/// Returns the known name that is most similar to `given`, or `None` if no name is similar enough
/// for `given` to be a misspelling.
pub fn did_you_mean<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = excerpt(given).to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&given, &name.to_lowercase()), name))
        .filter(|(similarity, _)| *similarity > SIMILARITY_THRESHOLD)
        .max_by(|(left, _), (right, _)| left.total_cmp(right))
        .map(|(_, name)| name)
}

/// Makes the user's text safe to quote in a message.
///
/// Control characters become spaces. Text of more than 60 characters is shortened, and ends in `…`.
pub fn excerpt(text: &str) -> String {
    let mut printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut excerpt: String = printable.by_ref().take(MAX_EXCERPT_CHARS).collect();
    if printable.next().is_some() {
        excerpt.push('…');
    }
    excerpt
}
