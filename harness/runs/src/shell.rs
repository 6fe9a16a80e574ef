//! Quotes the arguments of commands that are printed for people to run.

use std::borrow::Cow;

/// Quotes `word`, where needed, so that the system's shell reads it as one literal argument. That
/// shell is cmd.exe on Windows, and a POSIX shell elsewhere.
///
/// ```
/// # #[cfg(unix)]
/// assert_eq!(isnork_runs::shell_quote("it's $5"), r"'it'\''s $5'");
/// ```
pub fn shell_quote(word: &str) -> Cow<'_, str> {
    if cfg!(windows) {
        for_cmd(word)
    } else {
        for_posix(word)
    }
}

/// Returns whether `word` needs no quotes, because it has only letters, digits and the shell's
/// `safe_punctuation`.
fn is_plain(word: &str, safe_punctuation: &str) -> bool {
    let is_safe =
        |character: char| character.is_ascii_alphanumeric() || safe_punctuation.contains(character);
    !word.is_empty() && word.chars().all(is_safe)
}

/// Quotes `word` for a POSIX shell. The crates that do this either leave `{a,b}` open to brace
/// expansion, or needlessly quote every `NAME=VALUE`.
fn for_posix(word: &str) -> Cow<'_, str> {
    if is_plain(word, "_-+=:,./@%") {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

/// Quotes `word` for cmd.exe.
fn for_cmd(word: &str) -> Cow<'_, str> {
    if is_plain(word, r"_-+=:,./@\") {
        return word.into();
    }
    // cmd.exe expands `%NAME%` even inside quotes, and obeys the escape character `^` only outside
    // them. So each `%` is escaped between two quoted pieces.
    let pieces: Vec<String> = word.split('%').map(in_double_quotes).collect();
    pieces.join("^%").into()
}

/// Puts `text` in double quotes, as a Windows program expects them in its command line.
fn in_double_quotes(text: &str) -> String {
    let mut quoted = String::new();
    // Quoting each part by itself doubles the quotes between the parts, which escapes them.
    for part in text.split('"') {
        // A program halves the backslashes that stand before a quote, so they are written twice.
        let trailing_backslashes = &part[part.trim_end_matches('\\').len()..];
        quoted += &format!("\"{part}{trailing_backslashes}\"");
    }
    quoted
}

#[test]
fn words_are_quoted_for_cmd() {
    for (word, quoted) in [
        (r"boards\reef.csv", r"boards\reef.csv"),
        ("exec:python3 it's.py", r#""exec:python3 it's.py""#),
        (r#"exec:"a b" & c"#, r#""exec:""a b"" & c""#),
        (r"my run\", r#""my run\\""#),
        ("%PATH%", r#"""^%"PATH"^%"""#),
        ("", r#""""#),
    ] {
        assert_eq!(for_cmd(word), quoted);
    }
}
