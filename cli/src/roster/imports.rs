//! Follows the references between a submission's files, in any language.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// A Python module or a Java class, as far as [`Imports`] needs to know it.
pub(super) trait Unit {
    fn file(&self) -> &Path;
    /// The names by which other code refers to this unit.
    fn defined_names(&self) -> &[String];
    /// The names in this unit that may refer to other units.
    fn used_names(&self) -> BTreeSet<&str>;
}

/// Tells which units each unit uses. A unit is identified by its index.
pub(super) struct Imports<'a, U> {
    units: &'a [U],
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a, U: Unit> Imports<'a, U> {
    pub fn new(units: &'a [U]) -> Self {
        let mut by_name = HashMap::<&str, Vec<usize>>::new();
        for (index, unit) in units.iter().enumerate() {
            for name in unit.defined_names() {
                by_name.entry(name).or_default().push(index);
            }
        }
        Self { units, by_name }
    }

    /// Returns `start`, followed by all the units that it uses, directly or through other units.
    pub fn closure(&self, start: usize) -> Vec<usize> {
        let mut found = vec![start];
        let mut next = 0;
        while let Some(&user) = found.get(next) {
            for name in self.units[user].used_names() {
                if let Some(used) = self.resolve(name, user)
                    && !found.contains(&used)
                {
                    found.push(used);
                }
            }
            next += 1;
        }
        found
    }

    /// Returns the unit that `user` means by `name`. Submissions often hold old copies of a file, so
    /// the copy that is nearest in the tree of folders is taken.
    pub fn resolve(&self, name: &str, user: usize) -> Option<usize> {
        let own_path = self.units[user].file();
        let copies = self.by_name.get(name)?.iter().copied();
        copies.min_by_key(|&copy| {
            let path = self.units[copy].file();
            let shared = path.iter().zip(own_path).take_while(|(a, b)| a == b);
            (Reverse(shared.count()), path.iter().count())
        })
    }
}
