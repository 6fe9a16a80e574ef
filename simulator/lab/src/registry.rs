use std::sync::Arc;

use isnork_snorkeler::{Fault, Strategy};
use isnork_text::{excerpt, hint};

use crate::Error;

type Loader = dyn Fn(&str) -> Option<Result<Arc<dyn Strategy>, Fault>> + Send + Sync;

/// Strategies by name. By default, the built-in ones, the strongest first.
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

    /// Sets how [`Self::load`] makes a strategy from its name, such as that of a file.
    /// `loader` gives `None` for a name that is not of its kind.
    #[must_use]
    pub fn with_loader(
        self,
        loader: impl Fn(&str) -> Option<Result<Arc<dyn Strategy>, Fault>> + Send + Sync + 'static,
    ) -> Self {
        let loader = Arc::new(loader);
        Self { loader, ..self }
    }

    /// Like [`Self::get`], but first adds the loader's strategy if it has none of this name.
    pub fn load(&mut self, name: &str) -> Result<&Arc<dyn Strategy>, Error> {
        if self.get(name).is_err()
            && let Some(loaded) = (self.loader)(name)
        {
            let name = name.to_owned();
            self.add(loaded.map_err(|fault| Error::Load { name, fault })?);
        }
        self.get(name)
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
        self.strategies.iter()
    }
}
