//! The first exchange: the version, and the player's parameters.

use super::{Flaw, Type, VERSION, line_of, parse};
use isnork_parameters::{Kind, Value};
use isnork_snorkeler::{Parameter, Rules, Space, Strategy};
use isnork_text::{excerpt, parse_integer};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// The part of a `hello` that both sides and every version share.
#[derive(Deserialize)]
struct Version {
    protocol: u32,
}

/// What a host offers, and a player may take up.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Feature {
    Team,
    Sleep,
}

#[derive(Serialize)]
struct HostHello {
    r#type: Type,
    protocol: u32,
    features: [Feature; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PlayerHello<List> {
    r#type: Type,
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
    fn parameter(&self) -> Result<Parameter, Flaw> {
        let Self {
            name,
            default,
            low,
            high,
            ..
        } = self;
        let needs =
            |what| Flaw::invalid(format_args!("parameter `{}` needs {what}", excerpt(name)));
        let real = |json: &Json| {
            json.as_f64()
                .ok_or_else(|| needs("numbers as `low`, `high` and `default`"))
        };
        let whole = |json: &Json| {
            parse_integer(&json.to_string())
                .ok_or_else(|| needs("whole numbers as `low`, `high` and `default`"))
        };
        let kind = match self.kind {
            KindName::Real => Kind::Real {
                low: real(low)?,
                high: real(high)?,
            },
            KindName::LogReal => Kind::LogReal {
                low: real(low)?,
                high: real(high)?,
            },
            KindName::Integer => Kind::Integer {
                low: whole(low)?,
                high: whole(high)?,
            },
            KindName::LogInteger => Kind::LogInteger {
                low: whole(low)?,
                high: whole(high)?,
            },
            KindName::Boolean => Kind::Boolean,
            KindName::Choice => Kind::Choice {
                labels: self.labels.clone(),
            },
        };
        let default = match (&kind, default) {
            (_, Json::Null) => kind.centre(),
            (Kind::Boolean, &Json::Bool(is_on)) => Value::Boolean(is_on),
            (Kind::Boolean, _) => return Err(needs("true or false as `default`")),
            (Kind::Choice { labels }, Json::String(label)) if labels.contains(label) => {
                Value::Choice(label.clone())
            }
            (Kind::Choice { .. }, _) => {
                return Err(needs("`labels`, and one of them as `default`"));
            }
            _ if kind.is_whole() => Value::Integer(whole(default)?),
            _ => Value::Real(real(default)?),
        };
        let mut parameter = Parameter::new(name, kind, default);
        for (parent, values) in &self.active_when {
            let values = values
                .as_array()
                .map_or(std::slice::from_ref(values), |it| it);
            let text = |it: &Json| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
            parameter = parameter.active_when(parent, values.iter().map(text));
        }
        Ok(parameter.unit(&self.unit).meaning(&self.meaning))
    }
}

fn space_of(declarations: &[Declaration]) -> Result<Space, Flaw> {
    let parameters = declarations
        .iter()
        .map(Declaration::parameter)
        .collect::<Result<Vec<_>, _>>()?;
    Space::new(parameters).map_err(Flaw::invalid)
}

/// What a player says of itself.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Greeting {
    pub(crate) description: String,
    /// Whether one process can play several snorkelers.
    pub(crate) plays_team: bool,
    parameters: Space,
    parameters_by_rules: BTreeMap<Rules, Space>,
}

impl Greeting {
    /// Reads a player's `hello`.
    pub(crate) fn read(line: &[u8]) -> Result<Self, Flaw> {
        Type::Hello.expect_in(line)?;
        let Version { protocol } = parse(line)?;
        if protocol != VERSION {
            return Err(Flaw::invalid(format_args!(
                "it speaks protocol {protocol}, and this host only {VERSION}"
            )));
        }
        let hello: PlayerHello<Vec<Declaration>> = parse(line)?;
        let by_rules = (hello.parameters_by_rules.iter()).map(|(rules, declarations)| {
            Ok((
                rules.parse().map_err(Flaw::invalid)?,
                space_of(declarations)?,
            ))
        });
        Ok(Self {
            parameters: space_of(&hello.parameters)?,
            parameters_by_rules: by_rules.collect::<Result<_, Flaw>>()?,
            plays_team: hello.features.contains(&Feature::Team),
            description: hello.description.replace(char::is_control, " "),
        })
    }

    pub(crate) fn parameters(&self, rules: Rules) -> &Space {
        self.parameters_by_rules
            .get(&rules)
            .unwrap_or(&self.parameters)
    }
}

/// The host's `hello`.
pub(crate) fn write_hello() -> Vec<u8> {
    line_of(&HostHello {
        r#type: Type::Hello,
        protocol: VERSION,
        features: [Feature::Team, Feature::Sleep],
    })
}

/// Reads the host's `hello`, and gives the player's. A newer host falls back to our version.
pub(crate) fn answer_hello(line: &[u8], strategy: &dyn Strategy) -> Result<Vec<u8>, Flaw> {
    if parse::<Version>(line)?.protocol == 0 {
        return Err(Flaw::invalid("`protocol` is 0, but versions start at 1"));
    }
    // The protocol has no word for a minor parameter, and released hosts refuse unknown ones.
    let declared = |rules| {
        let mut parameters = strategy.parameters(rules).parameters().to_vec();
        parameters.iter_mut().for_each(|it| it.is_minor = false);
        parameters
    };
    let parameters = declared(Rules::default());
    let by_rules = Rules::ALL
        .iter()
        .map(|&rules| (rules.to_string(), declared(rules)));
    Ok(line_of(&PlayerHello {
        r#type: Type::Hello,
        protocol: VERSION,
        name: strategy.name().to_owned(),
        description: strategy.description().to_owned(),
        features: Vec::new(),
        parameters_by_rules: by_rules.filter(|(_, space)| *space != parameters).collect(),
        parameters,
    }))
}
