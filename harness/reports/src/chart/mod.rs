//! Inline SVG charts. They take their colours from the theme, and their width from the page.

mod bars;
mod curve;
mod heat_map;
mod plot;
mod scale;

pub(crate) use bars::{axis, interval_bar, stacked_bar};
pub(crate) use curve::{Curve, Reading};
pub(crate) use heat_map::{Cell, HeatMap, Side};
pub(crate) use plot::{Plot, Point, sparkline};
pub(crate) use scale::Scale;

use maud::{Markup, html};

const COLORS: usize = 16;

/// Markers differ in shape as well, so that colour is never the only cue.
const MARKERS: [&str; 5] = [
    "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "M-4-4H4V4H-4Z",
    "M0-5.5L5.5 4H-5.5Z",
    "M0-5.5L5.5 0L0 5.5L-5.5 0Z",
    "M0 5.5L5.5-4H-5.5Z",
];

/// The look of one series: a colour and a marker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Series(pub(crate) usize);

impl Series {
    /// For a figure that may be only noise.
    pub(crate) const FAINT: Self = Self(usize::MAX);

    /// Sets `--color`.
    pub(crate) fn style(self) -> String {
        if self == Self::FAINT {
            "--color:var(--muted)".into()
        } else {
            format!("--color:var(--c{})", self.0 % COLORS)
        }
    }

    /// Its marker, and then `text`.
    pub(crate) fn label(self, text: &str) -> Markup {
        html! { span.label style=(self.style()) { svg aria-hidden="true" { (self.marker(50.0, 50.0, false)) } (text) } }
    }

    /// It is hollow for noise, and for a figure that is off the scale.
    fn marker(self, x: f64, y: f64, hollow: bool) -> Markup {
        let hollow = hollow || self == Self::FAINT;
        html! { svg x=(percent(x)) y=(percent(y)) overflow="visible" { path.marker.hollow[hollow] d=(MARKERS[self.0 % MARKERS.len()]) {} } }
    }
}

fn percent(position: f64) -> String {
    format!("{position:.2}%")
}

/// In pixels: room for the longest of a chart's labels, in a wide font.
fn widest(labels: impl Iterator<Item = impl AsRef<str>>) -> usize {
    let characters = labels.map(|label| label.as_ref().chars().count());
    8 * characters.max().unwrap_or(0)
}
