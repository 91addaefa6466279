//! Whether going back to the release before a bug can work, and what it costs.

use super::faults::Fault;
use super::solver::Solver;
use crate::knowledge::history::Schema;
use crate::knowledge::record::{Exposure, glob_matches};
use crate::model::component::kind_of;
use crate::model::{ComponentKind, Kind, Program, Text, Version, text};

/// Why there is no hold, although some release is known to be from before the bug.
pub enum Refusal {
    AcrossAMajorVersion,
    /// The last release known to have the bug, which is older than the reader's.
    PastLastSeen(Version),
    /// `is_certain` unless the schema changed between two releases that were read, or we know
    /// only that most types did.
    NewerState {
        resource_type: String,
        is_certain: bool,
    },
    /// A module that is not the reader's own shuts it out.
    Blocked,
    /// The title of a fault that the releases just after it have, and whose start is not known.
    MayHaveFault(Text),
    /// The releases before the bug have other faults, too far back to hold. This is
    /// the last of them, with the title of its fault.
    OtherFault(Version, Text),
    /// The release before the bug is far off, but the reader came from one that works, and the
    /// state is still as that one wrote it.
    OwnReleaseIsBetter,
}

pub fn refusal(solver: &Solver, hold: &Version) -> Option<Refusal> {
    let obstacle = obstacle(solver, hold)?;
    // A run that cannot upgrade the state does not save it either.
    let state_is_untouched = solver
        .members
        .iter()
        .all(|it| it.subject.kind == Kind::StateUpgradeFailed);
    if !state_is_untouched {
        return Some(obstacle);
    }
    match obstacle {
        Refusal::NewerState { .. } => None,
        Refusal::Blocked => Some(obstacle),
        _ => Some(Refusal::OwnReleaseIsBetter),
    }
}

/// The release in use or, where that is not known, the first that has all the bugs.
fn release_left<'s>(solver: &'s Solver) -> Option<&'s Version> {
    let ranges = solver.records.iter().map(|it| it.range_for(solver.current));
    solver.current.or(ranges.filter_map(|it| it.start()).max())
}

fn obstacle(solver: &Solver, hold: &Version) -> Option<Refusal> {
    let from = release_left(solver)?;
    let is_core = kind_of(solver.component) == ComponentKind::Core;
    if from.0.major != hold.0.major
        || (is_core && from.0.major == 0 && from.0.minor != hold.0.minor)
    {
        return Some(fault_just_before(solver, from).unwrap_or(Refusal::AcrossAMajorVersion));
    }
    for record in &solver.records {
        if record.exposure(from) == Exposure::Unproven
            && let Some(last) = record.range_for(Some(from)).last_known()
        {
            return Some(Refusal::PastLastSeen(last.clone()));
        }
    }
    if solver.waits_for_a_module(hold) {
        return Some(Refusal::Blocked);
    }
    if let Some(fault) = fault_without_a_start(solver, hold) {
        let far_back = Refusal::MayHaveFault(fault.record.title());
        return Some(fault_just_before(solver, from).unwrap_or(far_back));
    }
    raised_schema(solver, from, hold).or_else(|| newer_state(solver, from, hold))
}

/// What rules out the release that the reader would go back to, within their major version.
fn fault_just_before(solver: &Solver, from: &Version) -> Option<Refusal> {
    let start = solver.first_broken()?;
    let before = solver.versions().filter(|it| *it < start).last()?;
    if before.0.major != from.0.major {
        return None;
    }
    let fault = solver.fault_in(before, before.0.major)?;
    Some(Refusal::OtherFault(before.clone(), fault.record.title()))
}

/// A fault that the hold steps over, although no release is known to be from before it.
fn fault_without_a_start<'s, 'a>(
    solver: &'s Solver<'_, 'a>,
    hold: &Version,
) -> Option<&'s Fault<'a>> {
    let next = solver.versions().find(|it| *it > hold)?;
    if solver.records.iter().any(|it| it.exposure(next).is_open()) {
        return None;
    }
    let mut faults = solver.faults_in(next, next.0.major);
    faults.find(|it| it.record.exposure(hold).is_open())
}

fn raised_schema(solver: &Solver, from: &Version, hold: &Version) -> Option<Refusal> {
    let component = solver.unit.knowledge.component(solver.component)?;
    for raise in &component.schema_raises {
        if raise.release <= *hold || *from < raise.release {
            continue;
        }
        for resource_type in solver.at_hand.keys() {
            if let Some(glob) = raise
                .resources
                .iter()
                .find(|it| glob_matches(it, resource_type))
            {
                return Some(Refusal::NewerState {
                    resource_type: resource_type.clone(),
                    is_certain: glob == resource_type,
                });
            }
        }
    }
    None
}

/// A provider refuses a state whose schema version is above its own, and has no way to take it back.
fn newer_state(solver: &Solver, from: &Version, hold: &Version) -> Option<Refusal> {
    let history = solver.unit.knowledge.history();
    let in_state = solver.unit.plan.map(|plan| &plan.schema_versions.0);
    let stored_types = in_state.into_iter().flat_map(|it| it.keys());
    let mut doubt = None;
    for resource_type in stored_types.chain(solver.at_hand.keys()) {
        let around = |release| history.schema_around(solver.component, resource_type, release);
        let (Some([at_least, at_most]), Some([written, _])) = (around(hold), around(from)) else {
            continue;
        };
        let stated = in_state
            .and_then(|it| it.get(resource_type))
            .copied()
            .map(Schema::Version);
        let Some(stored) = stated.max(written) else {
            continue;
        };
        let refusal = |is_certain| Refusal::NewerState {
            resource_type: resource_type.clone(),
            is_certain,
        };
        if at_most.is_some_and(|it| it < stored) {
            return Some(refusal(true));
        }
        if matches!(at_least, Some(Schema::Version(_))) && at_least < Some(stored) {
            doubt.get_or_insert_with(|| refusal(false));
        }
    }
    doubt
}

/// What the reader should know before going back, most important first.
pub fn costs(solver: &Solver, hold: &Version) -> Vec<Text> {
    let mut costs = Vec::new();
    for limit in solver
        .records
        .iter()
        .filter_map(|it| it.hold_breaks.as_ref())
    {
        costs.push(text!(
            "Not everyone can hold at {}. {}",
            hold,
            Text::prose(limit)
        ));
    }
    if kind_of(solver.component) != ComponentKind::Provider {
        return costs;
    }
    let stays = |fault: &&Fault| {
        fault.record.is_regression_in(hold) && solver.hits_a_failing_type(fault.record)
    };
    if let Some(fault) = solver.faults.iter().find(stays) {
        costs.push(text!(
            "{} has another known fault: \"{}\".",
            hold,
            fault.record.title()
        ));
    }
    let mut undone = text!("{} lacks the settings and fixes that came after it", hold);
    if let Some(fault) = fault_that_comes_back(solver, hold) {
        undone.push(text!(", such as the fix for \"{}\"", fault.record.title()));
    }
    undone.push(
        ". Go back only if your configuration has run on it, and read the plan before you apply.",
    );
    costs.push(undone);
    costs.extend(unchecked_state(solver, hold));
    costs
}

/// One that the reader's release is rid of; on the failing resource, if there is such a one.
fn fault_that_comes_back<'s, 'a>(
    solver: &'s Solver<'_, 'a>,
    hold: &Version,
) -> Option<&'s Fault<'a>> {
    let from = release_left(solver)?;
    let faults = solver.faults.iter().filter(|fault| {
        fault.record.exposure(hold).is_open() && fault.record.exposure(from) == Exposure::Fixed
    });
    faults.min_by_key(|fault| !solver.hits_a_failing_type(fault.record))
}

/// Without a provider's schemas, we know of a raised one only where it bears on a record. Of
/// resource identities, which an older release may lack, we know nothing.
fn unchecked_state(solver: &Solver, hold: &Version) -> Option<Text> {
    let (knowledge, versions) = (solver.unit.knowledge, &solver.unit.versions);
    let first = &knowledge.terraform().resource_identities;
    let date_of = |component, version| knowledge.release(component, version).map(|it| &it.date);
    let in_use = date_of(solver.component, solver.current.unwrap_or(hold));
    let may_have_identities = versions.of(versions.core).is_none_or(|core| core >= first)
        && in_use.is_none_or(|date| Some(date) >= date_of(Program::Terraform.component(), first));
    if knowledge.history().last_read(solver.component).is_some() && !may_have_identities {
        return None;
    }
    Some("If that plan says \"managed by newer provider version\" or \"failed to decode identity\", the older release cannot read your state. Then you cannot go back.".into())
}

impl Refusal {
    pub fn describe(&self, hold: &Version) -> Text {
        let why = match self {
            Self::OwnReleaseIsBetter => {
                return "This run saved no state, so you can go back to the release and the configuration that you had before.".into();
            }
            Self::OtherFault(before, title) => {
                return text!(
                    "{} is from before the bug, but has another known fault: \"{}\". Go back only if it has worked for you.",
                    before,
                    title
                );
            }
            Self::AcrossAMajorVersion => {
                "It is another major version, and may not read your state or your configuration."
                    .into()
            }
            Self::PastLastSeen(last) => text!(
                "The bug was last seen on {}, so yours may be another one.",
                last
            ),
            Self::NewerState {
                resource_type,
                is_certain: true,
            } => text!(
                "It cannot read the state that your release writes for {}.",
                Text::name(resource_type)
            ),
            Self::NewerState { resource_type, .. } => text!(
                "It may not read the state that your release writes for {}.",
                Text::name(resource_type)
            ),
            Self::MayHaveFault(title) => text!("It may have another fault: \"{}\".", title),
            Self::Blocked => "One of your modules does not allow it.".into(),
        };
        text!(
            "Do not go back to {}, the nearest older release with no known fault. {}",
            hold,
            why
        )
    }
}
