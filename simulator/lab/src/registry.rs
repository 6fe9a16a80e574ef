//! Looks up strategies by name.

use std::sync::Arc;

use isnork_snorkeler::{Fault, Strategy};
use isnork_text::{excerpt, hint};

use crate::{Error, PlayerKind};

/// A function that creates a strategy from its name. See [`Registry::with_loader`].
type Loader = dyn Fn(&str) -> Option<Result<Arc<dyn Strategy>, Fault>> + Send + Sync;

/// A list of strategies that can be looked up by name. The default registry holds the built-in
/// strategies, with the strongest first.
#[derive(Clone)]
pub struct Registry {
    strategies: Vec<Arc<dyn Strategy>>,
    loader: Option<Arc<Loader>>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            strategies: strategies::all(),
            loader: None,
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
        Self {
            loader: Some(Arc::new(loader)),
            ..self
        }
    }

    /// Returns the strategy with this name. If the registry has none, it first asks its loader to
    /// create the strategy, and adds the result.
    pub fn load(&mut self, name: &str) -> Result<&Arc<dyn Strategy>, Error> {
        if self.get(name).is_err()
            && let Some(loader) = &self.loader
            && let Some(loaded) = loader(name)
        {
            let name = name.to_owned();
            self.add(loaded.map_err(|fault| Error::Load { name, fault })?);
        }
        self.get(name)
    }

    /// Returns the strategy with this name. If there is none, the error suggests the most similar
    /// name.
    pub fn get(&self, name: &str) -> Result<&Arc<dyn Strategy>, Error> {
        if let Some(found) = self.iter().find(|known| known.name() == name) {
            return Ok(found);
        }
        self.check_kind(name)?;
        Err(Error::UnknownStrategy {
            name: excerpt(name),
            hint: hint(name, "strategies", self.iter().map(|known| known.name())),
        })
    }

    /// Fails if `name` is that of a Python class, and this registry has no loader. Nothing is
    /// loaded, so the check is safe for a player that is not trusted.
    pub fn check_kind(&self, name: &str) -> Result<(), Error> {
        match PlayerKind::of(name) {
            PlayerKind::Loaded {
                loader: "python",
                source,
            } if self.loader.is_none() => Err(Error::NeedsPythonPackage {
                class: excerpt(source),
            }),
            _ => Ok(()),
        }
    }

    /// Returns every strategy, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<dyn Strategy>> {
        self.strategies.iter()
    }
}
