use std::sync::Arc;

use isnork_parameters::text::{excerpt, hint};
use isnork_snorkeler::Strategy;

use crate::Error;

/// Strategies by name. By default, the built-in ones, the strongest first.
#[derive(Clone)]
pub struct Registry(Vec<Arc<dyn Strategy>>);

impl Default for Registry {
    fn default() -> Self {
        Self(strategies::all())
    }
}

impl Registry {
    /// Adds a strategy, in place of any with the same name.
    pub fn add(&mut self, strategy: Arc<dyn Strategy>) {
        self.0.retain(|known| known.name() != strategy.name());
        self.0.push(strategy);
    }

    /// The strategy of this name. The error suggests the nearest name.
    pub fn get(&self, name: &str) -> Result<&Arc<dyn Strategy>, Error> {
        let found = self.iter().find(|known| known.name() == name);
        found.ok_or_else(|| Error::UnknownStrategy {
            name: excerpt(name),
            hint: hint(name, "strategies", self.iter().map(|known| known.name())),
        })
    }

    /// Every strategy, in the order of adding.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<dyn Strategy>> {
        self.0.iter()
    }
}
