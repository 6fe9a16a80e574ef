//! Who gives the orders.

mod hunter;
mod random;

use std::str::FromStr;

use isnork_parameters::{Space, Values};

use crate::{Error, Order, Role, View, seed::Stream};

/// Whoever sits at one station. A closure from a view to an order is one.
pub trait Operator {
    /// The order for this turn, asked for as the station's phase begins. A missing or illegal one
    /// becomes [`View::default_order`]. Nobody is asked aboard a wreck, nor TORPEDO while its
    /// torpedo runs.
    fn order(&mut self, view: &View) -> Option<Order>;

    /// Called whenever the display may have changed.
    fn watch(&mut self, _view: &View) {}
}

impl<F: FnMut(&View) -> Option<Order>> Operator for F {
    fn order(&mut self, view: &View) -> Option<Order> {
        self(view)
    }
}

/// A built-in crew with its parameters. Its three operators share nothing.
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
    /// The crew that tracks where enemies may be, leads its shots and dodges.
    pub fn hunter() -> Self {
        Self {
            kind: Kind::Hunter,
            values: hunter::space().defaults(),
        }
    }

    /// The crew that takes a random legal action every turn.
    pub fn random() -> Self {
        Self {
            kind: Kind::Random,
            values: Space::empty().defaults(),
        }
    }

    /// The name by which it is parsed.
    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Hunter => "hunter",
            Kind::Random => "random",
        }
    }

    /// Its parameters.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// Takes every value in `values`. Each must be for one of its parameters, and within bounds.
    pub fn with_values(mut self, values: &Values) -> Result<Self, isnork_parameters::Error> {
        for (parameter, value) in values.iter() {
            self.values.set(&parameter.name, &value.to_string())?;
        }
        Ok(self)
    }

    /// The operator of one station, in the match with this seed.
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
