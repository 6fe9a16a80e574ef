//! Charts, drawn as inline SVG or as tables.
//!
//! A chart takes its colours from the page's theme. Its positions are percentages of its width and
//! height, so it can stretch to fit the page while its text keeps the same size.

mod bars;
mod curve;
mod heat_map;
mod plot;
mod scale;
mod series;
mod svg;

pub(crate) use bars::{Segment, axis, gain_bar, interval_bar, stacked_bar};
pub(crate) use curve::{Curve, Mark, Reading};
pub(crate) use heat_map::{Cell, HeatMap, Side};
pub(crate) use plot::{Line, Plot, Point, sparkline};
pub(crate) use scale::{Scale, Tick};
pub(crate) use series::Series;
