//! Escapes text in CSV cells, so that a spreadsheet does not run the text as a formula.

use std::borrow::Cow;

/// Escapes text for a CSV cell. If a spreadsheet would run the text as a formula, it gets an
/// apostrophe in front. Other text is returned unchanged.
///
/// ```
/// use isnork_text::{protect_cell, unprotect_cell};
///
/// assert_eq!(protect_cell("=1+1"), "'=1+1");
/// for text in ["Clam", "'tis", "=1+1", "'=1+1", " @x", "\tx"] {
///     assert_eq!(unprotect_cell(&protect_cell(text)), text);
/// }
/// ```
pub fn protect_cell(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Returns the original text of a CSV cell, without the apostrophe that [`protect_cell`] added.
pub fn unprotect_cell(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(rest) if looks_like_formula(rest) => rest,
        _ => cell,
    }
}

/// Returns whether `text`, after any apostrophes, starts with a character that can begin a formula.
fn looks_like_formula(text: &str) -> bool {
    // Text such as `'=1` must gain a second apostrophe. Otherwise `unprotect_cell` would remove
    // the apostrophe that belongs to the text.
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}
