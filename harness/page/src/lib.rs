//! The frame round every page: header, themes, embedded data and scripts.
//!
//! ```
//! let html = isnork_page::Page::new("Match 7")
//!     .body(r#"<p id="winner"></p>"#)
//!     .data("winner", &"</script><b>")
//!     .script(r#"import { byId, readData } from "reports/page.js";
//!                byId("winner").textContent = readData("winner");"#)
//!     .render();
//! assert!(!html.contains("</script><b>"));
//! ```

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::Write;

/// The browser itself refuses any request that would leave the file. Browser drivers need `eval`.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; style-src 'unsafe-inline'; img-src data:";

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'%3E\
    %3Crect width='32' height='32' rx='8' fill='%230072b2'/%3E%3Cpath d='M5 17q5.5-9 11 0t11 0' \
    fill='none' stroke='white' stroke-width='3' stroke-linecap='round'/%3E%3C/svg%3E";

/// One HTML file that opens from disk, with a header and a light and a dark theme.
///
/// Markup, styles and scripts are `&'static str`, so what users typed can only enter through
/// [`Page::new`], [`Page::fact`] and [`Page::data`], which keep it text.
///
/// Scripts are ES modules. They can import `reports/page.js` (data, elements, colours, canvases,
/// notices, tooltips), `reports/details.js` (a canvas's details by mouse, finger and keyboard) and,
/// after [`Page::playback`], `reports/playback.js` (the controls of a replay, and its address).
/// An element with a `data-tip` needs no script to show it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Page {
    title: String,
    facts: Vec<String>,
    body: String,
    styles: Vec<&'static str>,
    data: Vec<(&'static str, String)>,
    modules: BTreeMap<&'static str, String>,
    scripts: Vec<&'static str>,
}

impl Page {
    /// An empty page with this text as its title and heading.
    pub fn new(title: impl Into<String>) -> Self {
        let page = Self {
            title: title.into(),
            facts: Vec::new(),
            body: String::new(),
            styles: vec![include_str!("../assets/page.css")],
            data: Vec::new(),
            modules: BTreeMap::new(),
            scripts: vec![r#"import "reports/details.js"; import "reports/edges.js";"#],
        };
        page.module("reports/page.js", include_str!("../assets/page.js"))
            .module("reports/details.js", include_str!("../assets/details.js"))
            .module("reports/edges.js", include_str!("../assets/edges.js"))
    }

    /// Adds a few words beside the heading, such as `seed 7`.
    pub fn fact(mut self, text: impl Into<String>) -> Self {
        self.facts.push(text.into());
        self
    }

    /// Appends markup to the page's `<main>`.
    pub fn body(mut self, markup: &'static str) -> Self {
        self.body.push_str(markup);
        self
    }

    /// Appends markup whose text was escaped as it was built.
    pub fn markup(mut self, markup: Markup) -> Self {
        self.body.push_str(&markup.into_string());
        self
    }

    /// Adds a style sheet.
    pub fn style(mut self, css: &'static str) -> Self {
        self.styles.push(css);
        self
    }

    /// Embeds `value` as JSON, for `readData(name)` in a script.
    ///
    /// # Panics
    ///
    /// If JSON cannot express the value's type, as with a map whose keys are tuples.
    pub fn data(mut self, name: &'static str, value: &impl Serialize) -> Self {
        let json = serde_json::to_string(value).expect("page data has a JSON form");
        self.data.push((name, inert(&json)));
        self
    }

    /// Adds a module that scripts can import as `name`.
    pub fn module(mut self, name: &'static str, source: &'static str) -> Self {
        self.modules.insert(name, module_url(name, source));
        self
    }

    /// Adds `reports/playback.js` and its styles.
    pub fn playback(self) -> Self {
        self.module("reports/playback.js", include_str!("../assets/playback.js"))
            .module("reports/address.js", include_str!("../assets/address.js"))
            .style(include_str!("../assets/playback.css"))
    }

    /// Adds a module that runs once the page is parsed.
    pub fn script(mut self, source: &'static str) -> Self {
        self.scripts.push(source);
        self
    }

    /// The whole file.
    pub fn render(&self) -> String {
        let imports = serde_json::json!({ "imports": self.modules }).to_string();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    link rel="icon" href=(ICON);
                    @for css in &self.styles { style { (PreEscaped(css)) } }
                }
                body {
                    header.masthead {
                        h1 { (self.title) }
                        ul.facts { @for fact in &self.facts { li { (fact) } } }
                        button #theme type="button" aria-label="Switch between light and dark" { "◐" }
                    }
                    main { (PreEscaped(&self.body)) }
                    @for (name, json) in &self.data {
                        script type="application/json" id={ "data-" (name) } { (PreEscaped(json)) }
                    }
                    script type="importmap" { (PreEscaped(inert(&imports))) }
                    @for source in &self.scripts {
                        script type="module" { (PreEscaped(source.replace("</script", r"<\/script"))) }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }
}

/// The same JSON with no `<`, so that nothing in it can end its element or open a comment.
fn inert(json: &str) -> String {
    json.replace('<', r"\u003c")
}

/// A page on disk may not import other files, but it may import a `data:` address.
fn module_url(name: &str, source: &str) -> String {
    let mut url = String::from("data:text/javascript;charset=utf-8,");
    let lines = source.lines().flat_map(|line| line.bytes().chain(*b"\n"));
    for byte in lines.chain(*b"//# sourceURL=").chain(name.bytes()) {
        if matches!(byte, b' '..=b'~') && !matches!(byte, b'%' | b'#' | b'?' | b'<') {
            url.push(byte.into());
        } else {
            write!(url, "%{byte:02X}").expect("a String takes any text");
        }
    }
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "</script><b><!--";

    #[test]
    fn text_and_data_never_become_markup() {
        let html = Page::new(HOSTILE)
            .fact(HOSTILE)
            .data("name", &HOSTILE)
            .render();
        assert!(!html.contains("<b>") && !html.contains("<!--"));
        let json = html
            .split(r#"id="data-name">"#)
            .nth(1)
            .unwrap()
            .split("</script>")
            .next()
            .unwrap();
        assert_eq!(serde_json::from_str::<String>(json).unwrap(), HOSTILE);
    }

    #[test]
    fn a_module_address_keeps_what_a_url_would_lose() {
        assert_eq!(
            module_url("m.js", "a % b; // #é\r\nc"),
            "data:text/javascript;charset=utf-8,a %25 b; // %23%C3%A9%0Ac%0A//%23 sourceURL=m.js"
        );
    }
}
