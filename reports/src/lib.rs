//! Self-contained HTML pages: a frame that any game can fill.
//!
//! ```
//! use isnork_reports::Page;
//!
//! let html = Page::new("Match 7")
//!     .body(r#"<p id="winner"></p>"#)
//!     .data("match", &["</script><b>"])
//!     .script(r#"import { byId, readData } from "reports/page.js";
//!                byId("winner").textContent = readData("match")[0];"#)
//!     .render();
//! assert!(!html.contains("</script><b>"));
//! ```

mod page;

pub use page::Page;
