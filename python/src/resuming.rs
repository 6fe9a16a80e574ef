//! Explains a resume that has failed for want of a Python object, which no run's folder can store.

use isnork::lab::{PlayerKind, Registry};
use isnork_runs::SavedRun;
use isnork_text::excerpt;

use crate::function::{self, Function};

/// Returns a message that names what the call must pass again in order to resume the `saved` run,
/// or `None` if it lacks nothing. The call has this `function` and the classes in `registry`.
pub fn missing_object(
    saved: &SavedRun,
    function: Option<&Function>,
    registry: &Registry,
) -> Option<String> {
    let setup = saved.run.setup.as_ref()?;
    let description = &saved.run.description;
    let missing = if setup.game == function::NAME {
        let mut facts = description.facts.iter();
        let (_, name) = facts.find(|(fact, _)| fact == function::NAME)?;
        let has_instances = !description.scenarios.first()?.settings.is_empty();
        let keywords = if has_instances {
            "objective=, space= and instances="
        } else {
            "objective= and space="
        };
        match function {
            None => format!("the function `{name}`; pass {keywords} again"),
            Some(function) if has_instances && !function.has_instances() => {
                "its instances; pass the same instances= again".to_owned()
            }
            Some(_) => return None,
        }
    } else if setup.game.is_empty() && setup.program == "isnork" && function.is_none() {
        // A script's run has a strategy's name too, which no registry knows.
        if description
            .facts
            .iter()
            .any(|(fact, _)| fact == "--objective")
        {
            return None;
        }
        let class = saved.run.candidates.iter().find(|candidate| {
            let name = &candidate.strategy;
            PlayerKind::of(name) == PlayerKind::Registered
                && registry.get(name).is_err()
                && candidate.problem.is_none()
        })?;
        format!(
            "the class `{}`; pass the run's strategies again, as you did when you started it",
            excerpt(&class.strategy)
        )
    } else {
        return None;
    };
    Some(format!(
        "cannot resume {}: a run's folder cannot store {missing}",
        saved.folder.display()
    ))
}
