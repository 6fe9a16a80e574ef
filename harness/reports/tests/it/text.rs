//! Extracts the visible text of a report, so that tests can check what a reader sees.

/// Returns the HTML inside the page's `<main>` element.
pub(crate) fn main_of(page: &str) -> &str {
    let (_, rest) = page.split_once("<main>").unwrap();
    let (main, _) = rest.split_once("</main>").unwrap();
    main
}

/// Returns the HTML of the section that has this `id`.
#[track_caller]
pub(crate) fn section<'a>(html: &'a str, id: &str) -> &'a str {
    let Some(start) = html.find(&format!(r#"id="{id}""#)) else {
        panic!("the page has no section {id}");
    };
    let (section, _) = html[start..].split_once("</section>").unwrap();
    section
}

/// Removes the tags from some HTML, and puts a single space between all its words.
pub(crate) fn without_tags(html: &str) -> String {
    let texts = html
        .split('<')
        .filter_map(|piece| Some(piece.split_once('>')?.1));
    let words: Vec<_> = texts.flat_map(str::split_whitespace).collect();
    words.join(" ")
}

/// Asserts that the text of the section with this `id` contains `expected`.
#[track_caller]
pub(crate) fn assert_section_says(html: &str, id: &str, expected: &str) {
    let text = without_tags(section(html, id));
    assert!(text.contains(expected), "{expected:?} is not in {text:?}");
}

/// Asserts that the text of the page's `<main>` element contains `expected`.
#[track_caller]
pub(crate) fn assert_says(page: &str, expected: &str) {
    let text = without_tags(main_of(page));
    assert!(text.contains(expected), "{expected:?} is not in {text:?}");
}
