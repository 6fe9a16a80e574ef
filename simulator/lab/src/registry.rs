//! Looks up strategies by name.

use std::sync::Arc;

use isnork_snorkeler::{Fault, Strategy};
use isnork_text::{excerpt, hint};

use crate::Error;

/// A function that creates a strategy from its name. See [`Registry::with_loader`].
type Loader = dyn Fn(&str) -> Option<Result<Arc<dyn Strategy>, Fault>> + Send + Sync;

/// A list of strategies that can be looked up by name. The default registry holds the built-in
/// strategies, with the strongest first.
#[derive(Clone)]
pub struct Registry {
    strategies: Vec<Arc<dyn Strategy>>,
    loader: Arc<Loader>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            strategies: strategies::all(),
            loader: Arc::new(|_| None),
        }
    }
}

impl Registry {
    /// Adds a strategy, in place of any with the same name.
    pub fn add(&mut self, strategy: Arc<dyn Strategy>) {
        self.strategies
            .retain(|known| known.name() != strategy.name());
        self.strategies.push(strategy);
    }

    /// Sets the function with which [`Self::load`] creates a strategy from a name, such as one that
    /// holds a file's path. `loader` returns `None` for a kind of name that it does not handle.
    #[must_use]
    pub fn with_loader(
        self,
        loader: impl Fn(&str) -> Option<Result<Arc<dyn Strategy>, Fault>> + Send + Sync + 'static,
    ) -> Self {
        let loader = Arc::new(loader);
        Self { loader, ..self }
    }

    /// Returns the strategy with this name. If the registry has none, it first asks its loader to
    /// create the strategy, and adds the result.
    pub fn load(&mut self, name: &str) -> Result<&Arc<dyn Strategy>, Error> {
        if self.get(name).is_err()
            && let Some(loaded) = (self.loader)(name)
        {
            let name = name.to_owned();
            self.add(loaded.map_err(|fault| Error::Load { name, fault })?);
        }
        self.get(name)
    }

    /// Returns the strategy with this name. If there is none, the error suggests the most similar
    /// name.
    pub fn get(&self, name: &str) -> Result<&Arc<dyn Strategy>, Error> {
        let found = self.iter().find(|known| known.name() == name);
        found.ok_or_else(|| Error::UnknownStrategy {
            name: excerpt(name),
            hint: hint(name, "strategies", self.iter().map(|known| known.name())),
        })
    }

    /// Returns every strategy, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<dyn Strategy>> {
        self.strategies.iter()
    }
}
