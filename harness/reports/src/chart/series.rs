//! The colours and markers that tell a chart's data series apart.

use maud::{Markup, html};

use super::svg::{Position, percent};

/// The number of series colours in the page's theme, which are named `--c0` to `--c15`.
const COLORS: usize = 16;

/// The SVG paths of the markers: a circle, a square, a triangle, a diamond and an inverted
/// triangle. Series differ in shape as well as colour, for the sake of colour-blind readers.
const MARKERS: [&str; 5] = [
    "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "M-4-4H4V4H-4Z",
    "M0-5.5L5.5 4H-5.5Z",
    "M0-5.5L5.5 0L0 5.5L-5.5 0Z",
    "M0 5.5L5.5-4H-5.5Z",
];

/// How a marker is painted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fill {
    Solid,
    /// Only the outline is painted, which shows that the figure is off the scale.
    Hollow,
}

/// The colour and the marker of one data series, chosen by the series' index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Series(pub(crate) usize);

impl Series {
    /// The grey, hollow style of a figure that may be only noise.
    pub(crate) const FAINT: Self = Self(usize::MAX);

    /// Returns an inline style that sets the CSS variable `--color` to the series' colour.
    pub(crate) fn style(self) -> String {
        if self == Self::FAINT {
            "--color:var(--muted)".into()
        } else {
            format!("--color:var(--c{})", self.0 % COLORS)
        }
    }

    /// Renders the series' marker followed by `text`, as in a legend.
    pub(crate) fn label(self, text: &str) -> Markup {
        let centre = Position { x: 50.0, y: 50.0 };
        html! {
            span.label style=(self.style()) {
                svg aria-hidden="true" { (self.marker(centre, Fill::Solid)) }
                (text)
            }
        }
    }

    /// Renders a small square in the series' colour, as the key to a stacked bar.
    pub(crate) fn swatch(self) -> Markup {
        html! { span.swatch style=(self.style()) {} }
    }

    /// Renders the series' marker. The marker of [`Self::FAINT`] is always hollow.
    pub(super) fn marker(self, at: Position, fill: Fill) -> Markup {
        let is_hollow = fill == Fill::Hollow || self == Self::FAINT;
        html! {
            svg x=(percent(at.x)) y=(percent(at.y)) overflow="visible" {
                path.marker.hollow[is_hollow] d=(MARKERS[self.0 % MARKERS.len()]) {}
            }
        }
    }
}
