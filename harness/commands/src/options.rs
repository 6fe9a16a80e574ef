//! Options that a run's folder stores, so that a resumed run need not repeat them.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// The names of the options that the user gave, as opposed to those that have their default value.
/// An option's name is that of its field.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct GivenOptions(BTreeSet<String>);

impl GivenOptions {
    /// Returns whether the user gave the option with this name.
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}

impl FromIterator<String> for GivenOptions {
    fn from_iter<I: IntoIterator<Item = String>>(names: I) -> Self {
        Self(names.into_iter().collect())
    }
}

/// A struct of options that can take from a stored run the values that the user did not give.
///
/// Implement it with [`impl_merge!`](crate::impl_merge). A field that is added to a released struct
/// needs `#[serde(default)]`, since older folders lack it.
pub trait Merge {
    /// Copies from `stored` the value of each option that is not among those `given` by the user.
    fn merge(&mut self, stored: Self, given: &GivenOptions);
}

/// Implements [`Merge`] for a struct of options.
///
/// `values` lists the plain fields, and `groups` the fields that are structs of options themselves.
/// The code does not compile unless every field is listed.
///
/// ```
/// use isnork_commands::{Merge, impl_merge};
///
/// struct Dice {
///     count: u32,
///     sides: u32,
/// }
/// impl_merge!(Dice { values: [count, sides] });
///
/// let mut typed = Dice { count: 2, sides: 6 };
/// let given = ["count".to_owned()].into_iter().collect();
/// typed.merge(Dice { count: 1, sides: 20 }, &given);
/// assert_eq!((typed.count, typed.sides), (2, 20));
/// ```
#[macro_export]
macro_rules! impl_merge {
    ($options:ty { values: [$($value:ident),* $(,)?] $(, groups: [$($group:ident),* $(,)?])? $(,)? }) => {
        impl $crate::Merge for $options {
            fn merge(&mut self, stored: Self, given: &$crate::GivenOptions) {
                let Self { $($value,)* $($($group,)*)? } = stored;
                $(
                    if !given.contains(stringify!($value)) {
                        self.$value = $value;
                    }
                )*
                $($( $crate::Merge::merge(&mut self.$group, $group, given); )*)?
            }
        }
    };
}

/// An object-safe view of a struct of options that a run's folder stores. It is implemented for
/// every serialisable type that implements [`Merge`].
pub trait Options {
    /// Returns the options in the form in which a folder stores them.
    fn to_json(&self) -> serde_json::Result<Json>;

    /// Parses the `stored` options, and copies from them each option that the user has not `given`.
    fn resume(&mut self, stored: &Json, given: &GivenOptions) -> serde_json::Result<()>;
}

impl<T: Merge + Serialize + DeserializeOwned> Options for T {
    fn to_json(&self) -> serde_json::Result<Json> {
        serde_json::to_value(self)
    }

    fn resume(&mut self, stored: &Json, given: &GivenOptions) -> serde_json::Result<()> {
        // A run stores no options if they cannot be written as JSON, such as a path that is not UTF-8.
        if !stored.is_null() {
            self.merge(T::deserialize(stored)?, given);
        }
        Ok(())
    }
}
