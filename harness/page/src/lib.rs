//! Builds self-contained HTML pages, such as replays and reports.
//!
//! [`Page`] supplies what all pages share: the header, the themes, and the means to embed data and
//! scripts in the one file.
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

/// The page's Content Security Policy, which makes the browser block every network request. It
/// allows `eval` because the tools that drive browsers in tests need it.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; style-src 'unsafe-inline'; img-src data:";

/// The icon in the browser's tab, which is a white wave on a blue square.
const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'%3E\
    %3Crect width='32' height='32' rx='8' fill='%230072b2'/%3E%3Cpath d='M5 17q5.5-9 11 0t11 0' \
    fill='none' stroke='white' stroke-width='3' stroke-linecap='round'/%3E%3C/svg%3E";

/// A builder for one HTML file that opens from disk. The page has a header, and a light and a dark
/// theme.
///
/// Raw HTML, styles and scripts must be `&'static str`, which keeps the user's input out of them.
/// Input can enter the page only through [`Page::new`], [`Page::fact`], [`Page::markup`] and
/// [`Page::data`], where it is escaped.
///
/// Scripts are ES modules, and can import these shared modules:
///
/// - `reports/page.js` has helpers for embedded data, elements, colours, canvases, notices and
///   tooltips.
/// - `reports/details.js` shows tooltips on a canvas, for the mouse, touch and the keyboard.
/// - `reports/playback.js` has the controls of a replay, and keeps the replay's state in the page's
///   URL. It is available only after a call to [`Page::playback`].
///
/// An element with a `data-tip` attribute shows that text as a tooltip, without any further script.
#[derive(Clone, Debug)]
#[must_use]
pub struct Page {
    title: String,
    /// The labels beside the heading.
    facts: Vec<String>,
    /// The HTML inside `<main>`.
    body: String,
    styles: Vec<&'static str>,
    /// The name and the escaped JSON of each embedded value.
    data: Vec<(&'static str, String)>,
    /// The `data:` URL of each importable module, by name. This becomes the page's import map.
    modules: BTreeMap<&'static str, String>,
    /// The source of each script that runs when the page loads.
    scripts: Vec<&'static str>,
}

impl Page {
    /// Creates an empty page, with `title` as both its window title and its heading.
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

    /// Adds a short label beside the page's heading, such as `seed 7`.
    pub fn fact(mut self, text: impl Into<String>) -> Self {
        self.facts.push(text.into());
        self
    }

    /// Appends fixed HTML to the page's `<main>` element. The HTML is not escaped.
    pub fn body(mut self, markup: &'static str) -> Self {
        self.body.push_str(markup);
        self
    }

    /// Appends HTML from `maud::html!` to the page's `<main>` element. That macro escapes the text
    /// that it inserts, so the markup may include the user's text.
    pub fn markup(mut self, markup: Markup) -> Self {
        self.body.push_str(&markup.into_string());
        self
    }

    /// Adds a style sheet, which comes after the shared styles and can override them.
    pub fn style(mut self, css: &'static str) -> Self {
        self.styles.push(css);
        self
    }

    /// Embeds `value` in the page as JSON. A script gets the value by calling `readData(name)`.
    ///
    /// # Panics
    ///
    /// Panics if JSON cannot express the value's type, such as a map whose keys are tuples.
    pub fn data(mut self, name: &'static str, value: &impl Serialize) -> Self {
        let json = serde_json::to_string(value).expect("page data has a JSON form");
        self.data.push((name, escape_json(&json)));
        self
    }

    /// Adds a JavaScript module that scripts can import as `name`. It runs only if it is imported.
    pub fn module(mut self, name: &'static str, source: &'static str) -> Self {
        self.modules.insert(name, module_url(name, source));
        self
    }

    /// Adds the modules and styles for a replay's playback controls. Scripts can then import
    /// `reports/playback.js` and `reports/address.js`.
    pub fn playback(self) -> Self {
        self.module("reports/playback.js", include_str!("../assets/playback.js"))
            .module("reports/address.js", include_str!("../assets/address.js"))
            .style(include_str!("../assets/playback.css"))
    }

    /// Adds a script, which runs as an ES module once the browser has parsed the page.
    pub fn script(mut self, source: &'static str) -> Self {
        self.scripts.push(source);
        self
    }

    /// Returns the complete text of the HTML file.
    pub fn render(&self) -> String {
        let imports = serde_json::json!({ "imports": self.modules }).to_string();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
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
                    script type="importmap" { (PreEscaped(escape_json(&imports))) }
                    @for source in &self.scripts {
                        script type="module" { (PreEscaped(source.replace("</script", r"<\/script"))) }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }
}

/// Escapes every `<` in `json`, without changing the value that it represents. No string in the
/// JSON can then close the surrounding `<script>` element or open an HTML comment.
fn escape_json(json: &str) -> String {
    json.replace('<', r"\u003c")
}

/// Returns a `data:` URL that contains a module's source code. Browsers do not let a page that was
/// opened from disk import other files, but they do let it import such a URL.
fn module_url(name: &str, source: &str) -> String {
    // `lines` also drops the `\r` of a CRLF line end, so the URL is the same on every system.
    let mut code = String::new();
    for line in source.lines() {
        code += line;
        code += "\n";
    }
    // This comment makes the browser's debugger show the module's name in place of the long URL.
    code += &format!("//# sourceURL={name}");

    let mut url = String::from("data:text/javascript;charset=utf-8,");
    for byte in code.bytes() {
        let is_printable = matches!(byte, b' '..=b'~');
        let is_special = matches!(byte, b'%' | b'#' | b'?' | b'<');
        if is_printable && !is_special {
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

    /// Text that would break out of its element if it were not escaped.
    const HOSTILE: &str = "</script><b><!--";

    #[test]
    fn text_and_data_never_become_markup() {
        let html = Page::new(HOSTILE)
            .fact(HOSTILE)
            .data("name", &HOSTILE)
            .render();
        assert!(!html.contains("<b>") && !html.contains("<!--"));

        let (_, after_tag) = html.split_once(r#"id="data-name">"#).unwrap();
        let (json, _) = after_tag.split_once("</script>").unwrap();
        assert_eq!(serde_json::from_str::<String>(json).unwrap(), HOSTILE);
    }

    #[test]
    fn a_module_url_escapes_special_characters_and_normalises_line_ends() {
        assert_eq!(
            module_url("m.js", "a % b; // #é\r\nc"),
            "data:text/javascript;charset=utf-8,a %25 b; // %23%C3%A9%0Ac%0A//%23 sourceURL=m.js"
        );
    }
}
