//! [`Region`], which says what part of the parameter space a run searches.

use isnork_parameters::{Kind, Parameter, Space};

use crate::Error;

/// Which parameters a run searches, and between what bounds.
///
/// By default, every parameter is searched between its declared bounds, except for the
/// [minor](Parameter::minor) ones. A minor parameter is searched only if it is named in
/// [`only`](Self::only) or [`bounds`](Self::bounds). Names and bounds are checked when the run
/// starts.
///
/// ```
/// let region = tuner::Region::all().fix("talk").bounds("danger_radius", 2, 4.5);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Region {
    only: Vec<String>,
    fixed: Vec<String>,
    bounds: Vec<NamedBounds>,
    from_centre: bool,
}

/// The bounds that were given for one parameter. They stay text until the parameter's type is
/// known.
#[derive(Clone, Debug)]
struct NamedBounds {
    name: String,
    low: String,
    high: String,
}

impl Region {
    /// Returns the default region, which has every parameter that is not minor, between its
    /// declared bounds.
    pub fn all() -> Self {
        Self::default()
    }

    /// Searches only this parameter, and keeps the others at their start values. Call it once for
    /// each parameter to search.
    pub fn only(mut self, name: impl Into<String>) -> Self {
        self.only.push(name.into());
        self
    }

    /// Keeps this parameter at its start value.
    pub fn fix(mut self, name: impl Into<String>) -> Self {
        self.fixed.push(name.into());
        self
    }

    /// Searches a numeric parameter only from `low` to `high`, which must lie within its declared
    /// bounds. A start value outside the new bounds moves to the nearer of them.
    pub fn bounds(
        mut self,
        name: impl Into<String>,
        low: impl ToString,
        high: impl ToString,
    ) -> Self {
        self.bounds.push(NamedBounds {
            name: name.into(),
            low: low.to_string(),
            high: high.to_string(),
        });
        self
    }

    /// Makes each searched numeric parameter start at the centre of its bounds. Switches and
    /// choices have no centre, and keep their start values.
    pub fn start_at_centre(self) -> Self {
        Self {
            from_centre: true,
            ..self
        }
    }

    pub(crate) fn starts_at_centre(&self) -> bool {
        self.from_centre
    }

    /// Returns the range in which each parameter of `space` is searched, or `None` for a fixed
    /// parameter. Fails if a name or a bound is wrong, or if the settings contradict each other.
    pub(crate) fn ranges(&self, space: &Space) -> Result<Vec<Option<Kind>>, Error> {
        let only = find_all(space, &self.only)?;
        let fixed = find_all(space, &self.fixed)?;
        let narrowed = self.narrowed_ranges(space)?;

        let mut ranges = Vec::new();
        for parameter in space.parameters() {
            let narrowed_range = narrowed
                .iter()
                .find(|(narrowed, _)| *narrowed == parameter)
                .map(|(_, range)| range);
            let is_in_only = only.contains(&parameter);
            let is_chosen = if only.is_empty() {
                !parameter.is_minor || narrowed_range.is_some()
            } else {
                is_in_only
            };

            if is_chosen && !fixed.contains(&parameter) {
                ranges.push(Some(narrowed_range.unwrap_or(&parameter.kind).clone()));
            } else if is_in_only || narrowed_range.is_some() {
                return Err(Error::Settings(format!(
                    "`{}` is to be both searched and left as it is; choose one",
                    parameter.name
                )));
            } else {
                ranges.push(None);
            }
        }
        Ok(ranges)
    }

    /// Returns each parameter that was given bounds, with the range between those bounds.
    fn narrowed_ranges<'s>(&self, space: &'s Space) -> Result<Vec<(&'s Parameter, Kind)>, Error> {
        let mut narrowed: Vec<(&Parameter, Kind)> = Vec::new();
        for NamedBounds { name, low, high } in &self.bounds {
            let parameter = space.find(name)?;
            if narrowed.iter().any(|(earlier, _)| *earlier == parameter) {
                return Err(Error::Settings(format!(
                    "the bounds of `{name}` are given twice"
                )));
            }
            narrowed.push((parameter, parse_range(parameter, low, high)?));
        }
        Ok(narrowed)
    }
}

/// Returns the parameters with these names. Fails if `space` lacks any of them.
fn find_all<'s>(space: &'s Space, names: &[String]) -> Result<Vec<&'s Parameter>, Error> {
    names.iter().map(|name| Ok(space.find(name)?)).collect()
}

/// Parses two bounds of a numeric parameter, and returns the range between them.
fn parse_range(parameter: &Parameter, low: &str, high: &str) -> Result<Kind, Error> {
    let name = &parameter.name;
    if matches!(parameter.kind, Kind::Boolean | Kind::Choice { .. }) {
        return Err(Error::Settings(format!(
            "`{name}` is not a number, so it has no bounds to narrow"
        )));
    }
    let low_value = parameter.parse(low)?;
    let high_value = parameter.parse(high)?;
    let range = parameter.kind.between(&low_value, &high_value);
    range.ok_or_else(|| {
        Error::Settings(format!(
            "the bounds of `{name}` are upside down; write {high}..{low}"
        ))
    })
}
