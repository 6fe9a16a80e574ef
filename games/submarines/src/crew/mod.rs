//! The [`Operator`] trait for anything that gives orders at a station, and the built-in crews.

mod hunter;
mod random;

use std::str::FromStr;

use isnork_parameters::{Space, Values};

use crate::{Error, Order, Role, View, seed::Stream};

/// The person or program that gives the orders at one station.
///
/// Any closure of the type `FnMut(&View) -> Option<Order>` is an operator.
pub trait Operator {
    /// Returns the station's order for this turn. It is called as the station's phase begins. A
    /// missing or illegal order is replaced by [`View::default_order`].
    ///
    /// It is not called once the station knows that its submarine has sunk. At the TORPEDO station,
    /// it is also not called while a torpedo is running.
    fn order(&mut self, view: &View) -> Option<Order>;

    /// Shows the operator the station's display whenever the display may have changed. The default
    /// implementation does nothing.
    fn watch(&mut self, _view: &View) {}
}

impl<F: FnMut(&View) -> Option<Order>> Operator for F {
    fn order(&mut self, view: &View) -> Option<Order> {
        self(view)
    }
}

/// A built-in computer crew, with the values of its parameters.
///
/// A crew provides an [`Operator`] for each of a submarine's three stations. The operators share no
/// state, so each knows only what its own station displays.
#[derive(Clone, Debug, PartialEq)]
pub struct Crew {
    kind: Kind,
    values: Values,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Hunter,
    Random,
}

impl Crew {
    /// Returns the crew `hunter`, with its default parameters. It estimates where the enemies are,
    /// aims at where they will be, and dodges their torpedoes.
    pub fn hunter() -> Self {
        Self {
            kind: Kind::Hunter,
            values: hunter::space().defaults(),
        }
    }

    /// Returns the crew `random`, which takes a random legal action every turn.
    pub fn random() -> Self {
        Self {
            kind: Kind::Random,
            values: Space::empty().defaults(),
        }
    }

    /// Returns the crew's name, `hunter` or `random`. Parsing the name gives a crew of the same kind.
    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Hunter => "hunter",
            Kind::Random => "random",
        }
    }

    /// Returns the values of the crew's parameters. The random crew has no parameters.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// Sets the crew's parameters to `values`. Returns an error if a value is for a parameter that
    /// the crew does not have, or is out of bounds.
    pub fn with_values(mut self, values: &Values) -> Result<Self, isnork_parameters::Error> {
        for (parameter, value) in values.iter() {
            self.values.set(&parameter.name, &value.to_string())?;
        }
        Ok(self)
    }

    /// Creates the crew's operator for one station. Its random choices are determined by the
    /// match's `seed`, the submarine and the role.
    pub fn operator(&self, seed: u64, submarine: u8, role: Role) -> Box<dyn Operator> {
        let mut random = Stream::Operator(submarine, role).of(seed);
        match self.kind {
            Kind::Hunter => Box::new(hunter::Hunter::new(&self.values, random)),
            Kind::Random => Box::new(move |view: &View| random::order(view, &mut random)),
        }
    }
}

impl FromStr for Crew {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = [Self::hunter(), Self::random()]
            .into_iter()
            .find(|crew| crew.name().eq_ignore_ascii_case(name.trim()));
        named.ok_or_else(|| Error::UnknownCrew(name.into()))
    }
}
