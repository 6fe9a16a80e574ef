use isnork_parameters::{Kind, Parameter, Space};

use crate::Error;

/// Which parameters are searched, and between what bounds. By default, all but the
/// [minor](Parameter::minor) ones, in full. Those are searched if they are named or given bounds.
///
/// ```
/// let region = tuner::Region::all().fix("talk").bounds("danger_radius", 2, 4.5);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Region {
    only: Vec<String>,
    fixed: Vec<String>,
    bounds: Vec<(String, String, String)>,
    from_centre: bool,
}

impl Region {
    /// Every parameter that is not minor, between its declared bounds.
    pub fn all() -> Self {
        Self::default()
    }

    /// Searches this parameter and any others named in the same way, and fixes the rest.
    pub fn only(mut self, name: impl Into<String>) -> Self {
        self.only.push(name.into());
        self
    }

    /// Keeps this parameter at its start value.
    pub fn fix(mut self, name: impl Into<String>) -> Self {
        self.fixed.push(name.into());
        self
    }

    /// Narrows a number's bounds. A start value outside them moves to the nearer one.
    pub fn bounds(
        mut self,
        name: impl Into<String>,
        low: impl ToString,
        high: impl ToString,
    ) -> Self {
        self.bounds
            .push((name.into(), low.to_string(), high.to_string()));
        self
    }

    /// Starts each searched number at the centre of its bounds. Switches and choices have no
    /// centre, and keep their start values.
    pub fn start_at_centre(self) -> Self {
        Self {
            from_centre: true,
            ..self
        }
    }

    pub(crate) fn starts_at_centre(&self) -> bool {
        self.from_centre
    }

    /// What each parameter of `space` may be, or nothing if it is fixed.
    pub(crate) fn ranges(&self, space: &Space) -> Result<Vec<Option<Kind>>, Error> {
        let declared = |names: &[String]| -> Result<Vec<&Parameter>, Error> {
            names.iter().map(|name| Ok(space.find(name)?)).collect()
        };
        let (only, fixed) = (declared(&self.only)?, declared(&self.fixed)?);
        let mut narrowed: Vec<(&Parameter, Kind)> = Vec::new();
        for (name, low, high) in &self.bounds {
            let parameter = space.find(name)?;
            if narrowed.iter().any(|(earlier, _)| *earlier == parameter) {
                return Err(Error::Settings(format!(
                    "the bounds of `{name}` are given twice"
                )));
            }
            narrowed.push((parameter, narrow(parameter, low, high)?));
        }
        let range = |parameter: &Parameter| {
            let narrow = narrowed.iter().find(|(narrowed, _)| *narrowed == parameter);
            let is_usual = only.is_empty() && (!parameter.is_minor || narrow.is_some());
            let is_chosen = is_usual || only.contains(&parameter);
            match (is_chosen && !fixed.contains(&parameter), narrow) {
                (true, _) => Ok(Some(
                    narrow.map_or(&parameter.kind, |(_, kind)| kind).clone(),
                )),
                (false, None) if !only.contains(&parameter) => Ok(None),
                (false, _) => Err(Error::Settings(format!(
                    "`{}` is to be both searched and left as it is; choose one",
                    parameter.name
                ))),
            }
        };
        space.parameters().iter().map(range).collect()
    }
}

fn narrow(parameter: &Parameter, low: &str, high: &str) -> Result<Kind, Error> {
    let name = &parameter.name;
    if matches!(parameter.kind, Kind::Boolean | Kind::Choice { .. }) {
        return Err(Error::Settings(format!(
            "`{name}` is not a number, so it has no bounds to narrow"
        )));
    }
    let narrowed = (parameter.kind).between(&parameter.parse(low)?, &parameter.parse(high)?);
    narrowed.ok_or_else(|| {
        Error::Settings(format!(
            "the bounds of `{name}` are upside down; write {high}..{low}"
        ))
    })
}
