//! The Java sources that take the place of the course's simulator.

use super::compiler::Source;

macro_rules! written {
    ($package:literal: $($name:ident),*) => {
        [$(($package, stringify!($name), include_str!(concat!("java/", stringify!($name), ".java")).to_owned())),*]
    };
}

pub(super) fn sources() -> Vec<Source> {
    let own = written!("isnork.sim": GameConfig, GameObject, Host, HostedClasses,
        HostedConstants, HostedDive, HostedFields, HostedJson, HostedRefusals, HostedRewriter,
        HostedSources, HostedValues, Observation, Player, SeaLifePrototype, iSnorkMessage);
    let log4j = written!("org.apache.log4j": Level, Logger);
    // Players import these, and never use them.
    let stand_ins = [
        ("isnork.sim", "SeaLife", ""),
        ("isnork.sim", "GameController", ""),
        ("isnork.sim", "GameEngine", ""),
        (
            "com.sun.xml.internal.bind.v2.runtime.unmarshaller",
            "XsiNilLoader",
            "public static class Array {}",
        ),
    ];
    let stand_ins = stand_ins.map(|(package, name, body)| {
        let text = format!("package {package}; public class {name} {{ {body} }}");
        (package, name, text)
    });
    let all = own.into_iter().chain(log4j).chain(stand_ins);
    Vec::from_iter(all.map(|(package, name, text)| Source {
        class: format!("{package}.{name}"),
        origin: name.into(),
        text,
    }))
}
