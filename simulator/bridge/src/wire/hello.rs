//! The two `hello` messages, which settle the version and the features, and declare the player's
//! parameters.

use super::{Flaw, MessageType, VERSION, parse, to_line, value_text};
use isnork_parameters::{Kind, Value};
use isnork_snorkeler::{Parameter, Rules, Space, Strategy};
use isnork_text::{excerpt, parse_integer};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// The one field that every `hello` has, on both sides and in every version of the protocol.
#[derive(Deserialize)]
struct Version {
    protocol: u32,
}

/// An optional part of the protocol, which a host offers and a player may choose to use.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Feature {
    /// One process plays all the snorkelers of a team.
    Team,
    /// An action may have `sleep_until`, to skip turns.
    Sleep,
    /// An action may have `meaning` and `marks`. A player need not ask for this feature.
    Thoughts,
    /// One `turns` message may stand for the `turn` messages of several teammates.
    Batch,
}

/// The JSON form of the host's `hello`.
#[derive(Serialize)]
struct HostHello {
    r#type: MessageType,
    protocol: u32,
    features: [Feature; 4],
}

/// The JSON form of a player's `hello`. `List` is a list of [`Parameter`]s when the message is
/// written, and a list of [`Declaration`]s when it is read.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PlayerHello<List> {
    r#type: MessageType,
    protocol: u32,
    #[serde(default)]
    name: String,
    #[serde(default)]
    description: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    features: Vec<Feature>,
    #[serde(default)]
    parameters: List,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    parameters_by_rules: BTreeMap<String, List>,
}

/// The value of the `kind` field of a parameter that a player declares in its `hello`.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum KindName {
    Real,
    LogReal,
    Integer,
    LogInteger,
    Boolean,
    Choice,
}

/// The JSON form of one parameter in a player's `hello`. The types of `default`, `low` and `high`
/// depend on `kind`, so they are checked after parsing.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declaration {
    name: String,
    kind: KindName,
    #[serde(default)]
    default: Json,
    #[serde(default)]
    low: Json,
    #[serde(default)]
    high: Json,
    #[serde(default)]
    labels: Vec<String>,
    #[serde(default)]
    unit: String,
    #[serde(default)]
    meaning: String,
    #[serde(default)]
    active_when: BTreeMap<String, Json>,
}

impl Declaration {
    fn to_parameter(&self) -> Result<Parameter, Flaw> {
        let kind = self.checked_kind()?;
        let default = self.checked_default(&kind)?;

        let mut parameter = Parameter::new(&self.name, kind, default);
        for (parent, values) in &self.active_when {
            // A single value may be given without a list around it.
            let values = match values {
                Json::Array(list) => list.as_slice(),
                single => std::slice::from_ref(single),
            };
            parameter = parameter.active_when(parent, values.iter().map(value_text));
        }
        Ok(parameter.unit(&self.unit).meaning(&self.meaning))
    }

    /// Returns the parameter's kind, with its bounds or labels.
    fn checked_kind(&self) -> Result<Kind, Flaw> {
        Ok(match self.kind {
            KindName::Real => Kind::Real {
                low: self.real(&self.low)?,
                high: self.real(&self.high)?,
            },
            KindName::LogReal => Kind::LogReal {
                low: self.real(&self.low)?,
                high: self.real(&self.high)?,
            },
            KindName::Integer => Kind::Integer {
                low: self.integer(&self.low)?,
                high: self.integer(&self.high)?,
            },
            KindName::LogInteger => Kind::LogInteger {
                low: self.integer(&self.low)?,
                high: self.integer(&self.high)?,
            },
            KindName::Boolean => Kind::Boolean,
            KindName::Choice => Kind::Choice {
                labels: self.labels.clone(),
            },
        })
    }

    /// Returns the parameter's declared default, after checking that its type fits `kind`. If no
    /// default was declared, returns the central value of `kind`.
    fn checked_default(&self, kind: &Kind) -> Result<Value, Flaw> {
        match (kind, &self.default) {
            (_, Json::Null) => Ok(kind.centre()),
            (Kind::Boolean, &Json::Bool(is_on)) => Ok(Value::Boolean(is_on)),
            (Kind::Boolean, _) => Err(self.needs("true or false as `default`")),
            (Kind::Choice { labels }, Json::String(label)) if labels.contains(label) => {
                Ok(Value::Choice(label.clone()))
            }
            (Kind::Choice { .. }, _) => Err(self.needs("`labels`, and one of them as `default`")),
            (_, number) if kind.is_whole() => self.integer(number).map(Value::Integer),
            (_, number) => self.real(number).map(Value::Real),
        }
    }

    fn real(&self, json: &Json) -> Result<f64, Flaw> {
        json.as_f64()
            .ok_or_else(|| self.needs("numbers as `low`, `high` and `default`"))
    }

    /// Reads a whole number, which may be written as `40.0`.
    fn integer(&self, json: &Json) -> Result<i64, Flaw> {
        parse_integer(&json.to_string())
            .ok_or_else(|| self.needs("whole numbers as `low`, `high` and `default`"))
    }

    /// Returns an error which says that this parameter needs `what`.
    fn needs(&self, what: &str) -> Flaw {
        let name = excerpt(&self.name);
        Flaw::invalid(format_args!("parameter `{name}` needs {what}"))
    }
}

/// Checks the parameter declarations from a player's `hello`, and converts them into a parameter
/// space.
fn space_of(declarations: &[Declaration]) -> Result<Space, Flaw> {
    let parameters = declarations
        .iter()
        .map(Declaration::to_parameter)
        .collect::<Result<Vec<_>, _>>()?;
    Space::new(parameters).map_err(Flaw::invalid)
}

/// The contents of a player's `hello` message, after they have been checked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Greeting {
    /// The player's description of itself, on one line.
    pub(crate) description: String,
    /// Whether the player uses the feature `team`, so that one process can play several snorkelers.
    pub(crate) plays_team: bool,
    /// Whether the player uses the feature `batch`, so that it understands a `turns` message.
    pub(crate) takes_batches: bool,
    /// The parameters under any rule set that has no entry in `parameters_by_rules`.
    parameters: Space,
    parameters_by_rules: BTreeMap<Rules, Space>,
}

impl Greeting {
    /// Parses and checks a player's `hello` message.
    pub(crate) fn read(line: &[u8]) -> Result<Self, Flaw> {
        MessageType::Hello.expect_in(line)?;

        // The version is checked first, since another version may have fields that are unknown here.
        let Version { protocol } = parse(line)?;
        if protocol != VERSION {
            return Err(Flaw::invalid(format_args!(
                "it speaks protocol {protocol}, and this host only {VERSION}"
            )));
        }

        let hello: PlayerHello<Vec<Declaration>> = parse(line)?;
        let parameters = space_of(&hello.parameters)?;
        let mut parameters_by_rules = BTreeMap::new();
        for (name, declarations) in &hello.parameters_by_rules {
            let rules = name.parse().map_err(Flaw::invalid)?;
            parameters_by_rules.insert(rules, space_of(declarations)?);
        }

        Ok(Self {
            parameters,
            parameters_by_rules,
            plays_team: hello.features.contains(&Feature::Team),
            takes_batches: hello.features.contains(&Feature::Batch),
            description: hello.description.replace(char::is_control, " "),
        })
    }

    /// Returns the parameters that the player has under `rules`.
    pub(crate) fn parameters(&self, rules: Rules) -> &Space {
        self.parameters_by_rules
            .get(&rules)
            .unwrap_or(&self.parameters)
    }
}

/// Returns the line of the host's `hello` message.
pub(crate) fn write_hello() -> Vec<u8> {
    to_line(&HostHello {
        r#type: MessageType::Hello,
        protocol: VERSION,
        features: [
            Feature::Team,
            Feature::Sleep,
            Feature::Thoughts,
            Feature::Batch,
        ],
    })
}

/// Returns whether the host's `hello` on `line` offers the feature `thoughts`.
pub(crate) fn offers_thoughts(line: &[u8]) -> bool {
    /// The features are not parsed as [`Feature`]s, because a newer host may offer unknown ones.
    #[derive(Deserialize)]
    struct Offer {
        features: Vec<Json>,
    }

    parse::<Offer>(line).is_ok_and(|offer| offer.features.contains(&"thoughts".into()))
}

/// Checks the host's `hello` on `line`, and returns the line of the answer for `strategy`.
///
/// The answer always names protocol [`VERSION`], even if the host offered a newer version. Such a
/// host must then fall back to the older version.
pub(crate) fn answer_hello(line: &[u8], strategy: &dyn Strategy) -> Result<Vec<u8>, Flaw> {
    if parse::<Version>(line)?.protocol == 0 {
        return Err(Flaw::invalid("`protocol` is 0, but versions start at 1"));
    }

    let parameters = parameters_to_declare(strategy, Rules::default());
    let mut parameters_by_rules = BTreeMap::new();
    for &rules in Rules::ALL {
        let under_rules = parameters_to_declare(strategy, rules);
        if under_rules != parameters {
            parameters_by_rules.insert(rules.to_string(), under_rules);
        }
    }

    Ok(to_line(&PlayerHello {
        r#type: MessageType::Hello,
        protocol: VERSION,
        name: strategy.name().to_owned(),
        description: strategy.description().to_owned(),
        features: Vec::new(),
        parameters,
        parameters_by_rules,
    }))
}

/// Returns the strategy's parameters for its `hello` message, with `is_minor` (tune only if named)
/// cleared on each. The protocol has no field for that flag, and hosts refuse unknown fields.
fn parameters_to_declare(strategy: &dyn Strategy, rules: Rules) -> Vec<Parameter> {
    let mut parameters = strategy.parameters(rules).parameters().to_vec();
    for parameter in &mut parameters {
        parameter.is_minor = false;
    }
    parameters
}
