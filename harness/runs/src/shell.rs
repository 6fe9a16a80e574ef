use std::borrow::Cow;

/// Quotes `word`, where needed, so that the system's shell reads it as one literal argument: a
/// POSIX shell, or on Windows cmd.exe.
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

fn is_plain(word: &str, marks: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

/// Quoting crates leave `{a,b}` open to expansion, or quote every `NAME=VALUE`.
fn for_posix(word: &str) -> Cow<'_, str> {
    if is_plain(word, "_-+=:,./@%") {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

fn for_cmd(word: &str) -> Cow<'_, str> {
    if is_plain(word, r"_-+=:,./@\") {
        return word.into();
    }
    // A program halves the backslashes before a quote.
    let closed = |part: &str| format!("{part}{}\"", &part[part.trim_end_matches('\\').len()..]);
    // cmd.exe expands `%NAME%` even in quotes, and obeys `^` only outside them.
    let quoted = |piece: &str| {
        format!(
            "\"{}",
            Vec::from_iter(piece.split('"').map(closed)).join("\"")
        )
    };
    Vec::from_iter(word.split('%').map(quoted))
        .join("^%")
        .into()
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
