//! The pin for a `schema-mismatch`: a release that has every name that the configuration writes.

use super::pin::{Pin, PinStatus};
use super::regressions::Regressions;
use super::solver::{Solver, add_release};
use super::{Diagnosed, block, caveats, needs, solved};
use crate::analysis::names::{self, Reason};
use crate::knowledge::history::Window;
use crate::model::{Command, Text, Version, text};

pub fn is_about_releases(diagnosed: &Diagnosed) -> bool {
    let first = names::rejected(diagnosed.subject).into_iter().next();
    first.is_some_and(|it| it.reason.is_about_releases())
}

pub fn fill(pin: &mut Pin, members: &[&Diagnosed]) {
    let (component, current) = (pin.component.clone(), pin.current.clone());
    let mut solver = Solver::new(&component, current.as_ref(), members);
    let (mut came, mut went) = (Vec::new(), Vec::new());
    for rejected in members.iter().flat_map(|it| names::rejected(it.subject)) {
        match rejected.reason {
            Reason::CameLater(window) => came.push(window),
            Reason::Went { window, .. } => went.push(window),
            _ => {}
        }
    }
    let floor = came.iter().max_by_key(|it| &it.after);
    let ceiling = went.iter().min_by_key(|it| &it.before);
    for window in came.iter().chain(&went) {
        add_release(&mut solver.releases, &window.before);
        add_release(&mut solver.releases, &window.after);
    }
    let regressions = Regressions::new(members[0].subject.analysis, &component, &solver.at_hand);
    let mut good = solver
        .releases
        .iter()
        .filter(|it| regressions.is_good(it, &[]))
        .map(|it| &it.version);
    let name = Text::component(&component);
    match (floor, ceiling) {
        (Some(floor), None) => {
            pin.fixed_in = Some(floor.after.clone());
            pin.upgrade_to = good.find(|it| **it >= floor.after).cloned();
        }
        (None, Some(ceiling)) => pin.hold_at = good.rfind(|it| still_has_it(it, ceiling)).cloned(),
        _ => {
            pin.status = PinStatus::Conflict;
            pin.advice = text!(
                "Some of these names need a newer release of {}, and others an older one. Rewrite the old ones.",
                name
            );
            return;
        }
    }
    let Some(target) = pin.advised().cloned() else {
        pin.advice = text!("We know of no sound release of {} that has it.", name);
        return;
    };
    let is_hold = pin.hold_at.is_some();
    let constraint = if is_hold {
        pin.status = PinStatus::Hold;
        pin.advice = text!(
            "Hold {} at {}, or change the code for the newer release.",
            name,
            &target
        );
        target.to_string()
    } else {
        pin.status = PinStatus::Upgrade;
        pin.advice = text!("Move to {} {} or later.", name, &target);
        block::upgrade_constraint(&solver, &target)
    };
    pin.block = Some(block::around(&solver, &constraint));
    pin.blocked_by = solver.blockers(&target);
    pin.needs = needs::unmet(&solver, &target);
    pin.command = Some(Command::InitUpgrade);
    pin.step = Some(solved::step(&solver, pin, &target, is_hold, constraint));
    pin.caveats = caveats::of_any_move(&solver, pin, &target);
    if let Some(ceiling) = ceiling {
        if target > ceiling.before {
            pin.caveats.push(text!(
                "We saw the name in {}, and take it to last through that major version.",
                &ceiling.before
            ));
        }
        pin.caveats.push("Go back only if no apply has run with the newer release. An older one may not read that state.".into());
    }
}

/// Providers take a name away only with a major version.
fn still_has_it(release: &Version, went: &Window) -> bool {
    *release <= went.before
        || (release.0.major == went.before.0.major && release.0.major < went.after.0.major)
}
