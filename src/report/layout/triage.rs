//! The first screen: what is down, how many problems there are, and the first thing to do.

use super::groups::{self, Group};
use super::overview::{self, in_unit};
use super::writer::Writer;
use crate::causes::cause::Remedy;
use crate::diagnosis::Diagnosis;
use crate::diagnosis::findings::Finding;
use crate::diagnosis::inputs::{Severity, UndiagnosedError};
use crate::knowledge::behaviour::StateError;
use crate::model::{Command, Text, Tool, text};
use crate::report::document::{Block, Tone};
use crate::report::words;
use crate::report::words::standing::{self, ResourceState};
use std::collections::HashSet;

/// The cards name the rest.
const DAMAGE_NAMED: usize = 5;

const HANDLED: &str = "Plan Doctor handles errors that start with \"Provider produced\" or \"Provider returned\", provider crashes, stale plans, unknown `count` and `for_each`, and errors that come from a provider's version.";

/// A lone card's own verdict says it all.
pub fn is_needed(diagnosis: &Diagnosis, groups: &[Group]) -> bool {
    let has_failed = diagnosis.findings().next().is_some();
    let is_lone_card = has_failed && groups.len() == 1 && diagnosis.units.len() == 1;
    !is_lone_card || state_comes_first(diagnosis)
}

/// Terraform could not save, lock or unlock the state.
pub fn state_comes_first(diagnosis: &Diagnosis) -> bool {
    diagnosis
        .other_errors
        .iter()
        .any(|it| it.of_state.is_some())
}

pub fn summary(out: &mut Writer, diagnosis: &Diagnosis, groups: &[Group]) {
    let mut state_errors: Vec<(&UndiagnosedError, &(usize, StateError))> = diagnosis
        .other_errors
        .iter()
        .filter_map(|it| Some((it, it.of_state.as_ref()?)))
        .collect();
    state_errors.sort_by_key(|(_, (rank, _))| *rank);
    let has_failed = diagnosis.findings().next().is_some();
    let summary = out.inner(|out| {
        let is_clear = !has_failed && diagnosis.is_complete() && diagnosis.risks().next().is_none();
        match words::explanations::headline(diagnosis).filter(|_| !has_failed) {
            Some(replacements) if is_clear => {
                out.heading(1, replacements);
                out.say(headline(diagnosis, groups));
            }
            replacements => {
                out.heading(1, headline(diagnosis, groups));
                replacements.into_iter().for_each(|it| out.say(it));
            }
        }
        let mut damage = damage(diagnosis);
        let mut seen = HashSet::new();
        for (other, (rank, error)) in &state_errors {
            if seen.insert((&other.unit, rank)) {
                let place = other
                    .unit
                    .as_deref()
                    .map(|it| text!("{}: ", Text::name(it)));
                damage.push(text!(
                    "{}{}",
                    place.unwrap_or_default(),
                    Text::prose(&error.meaning)
                ));
            }
        }
        if !damage.is_empty() {
            out.push(Block::Urgent(
                out.inner(|out| out.list(Tone::Plain, damage)),
            ));
        }
        match state_errors.first() {
            Some((other, (_, error))) => mend_the_state(out, diagnosis, other, error),
            // The table gives each unit its own next command.
            None if diagnosis.units.len() > 1 => {}
            None => first_step(out, groups),
        }
        if !has_failed {
            beside_the_check(out, diagnosis);
        }
    });
    out.push(Block::Summary(summary));
}

fn headline(diagnosis: &Diagnosis, groups: &[Group]) -> Text {
    let failed = diagnosis.findings().count();
    let expected = diagnosis.risks().filter(|risk| risk.is_expected()).count();
    let will_fail = text!(
        "{} {} expected to fail at apply.",
        Text::count(expected, "resource"),
        if expected == 1 { "is" } else { "are" }
    );
    if failed == 0 {
        return if expected > 0 {
            will_fail
        } else {
            nothing_expected(diagnosis)
        };
    }
    let mut headline = text!(
        "{}, from {}.",
        Text::count(failed, "failure"),
        Text::count(groups::problems(groups), "problem")
    );
    if expected > 0 {
        headline.push(text!(" {}", will_fail));
    }
    headline
}

fn nothing_expected(diagnosis: &Diagnosis) -> Text {
    let plans = diagnosis
        .units
        .iter()
        .filter(|unit| unit.coverage.is_some())
        .count();
    let has_warnings = diagnosis.units.iter().any(|unit| !unit.warnings.is_empty());
    let may_fail = diagnosis.risks().count();
    match diagnosis.worst_problem() {
        _ if plans == 0 && !diagnosis.other_errors.is_empty() => "This is not an error that Plan Doctor diagnoses.".into(),
        Some(Severity::Unreadable) => "Some input could not be read, so a problem may be missed.".into(),
        Some(Severity::Incomplete) => "Not all of this could be checked, so a problem may be missed.".into(),
        _ if may_fail > 0 => text!("{} may fail at apply.", Text::count(may_fail, "resource")),
        _ if plans == 0 && has_warnings => "No error was given, but a release that you use has a known fault.".into(),
        _ if plans == 1 => "Nothing in this plan is expected to fail in a way that Plan Doctor knows.".into(),
        _ if plans > 1 => text!("Nothing in these {} plans is expected to fail in a way that Plan Doctor knows.", plans),
        _ => "No error was found. Add the log of the failed apply, or a plan to check before an apply.".into(),
    }
}

/// The worst first.
fn damage(diagnosis: &Diagnosis) -> Vec<Text> {
    let mut damaged = Vec::new();
    for unit in &diagnosis.units {
        let name = unit.name.as_deref().filter(|_| diagnosis.units.len() > 1);
        for finding in &unit.findings {
            let state = ResourceState::of(finding.aftermath);
            if let Some(words) = standing::damage(finding) {
                damaged.push((
                    state.urgency(),
                    text!("{}{} {}", standing::name(finding), in_unit(name), words),
                ));
            }
        }
    }
    damaged.sort_by_key(|(urgency, _)| std::cmp::Reverse(*urgency));
    let more = damaged.len().saturating_sub(DAMAGE_NAMED);
    let mut lines: Vec<Text> = damaged
        .into_iter()
        .take(DAMAGE_NAMED)
        .map(|(_, line)| line)
        .collect();
    if more > 0 {
        lines.push(text!(
            "The state of {} needs care too.",
            Text::count(more, "more resource")
        ));
    }
    lines
}

fn mend_the_state(
    out: &mut Writer,
    diagnosis: &Diagnosis,
    other: &UndiagnosedError,
    error: &StateError,
) {
    let unit = diagnosis.units.iter().find(|unit| unit.name == other.unit);
    let tool = unit
        .or(diagnosis
            .units
            .first()
            .filter(|_| diagnosis.units.len() == 1))
        .map_or_else(Tool::default, |unit| unit.tool.clone());
    out.paragraph(Tone::Advice, text!("First: {}", Text::prose(&error.step)));
    out.commands(&error.command.clone().map(Command::Other), &tool);
}

/// An apply touches every resource, so it is advised only when it harms none.
fn first_step(out: &mut Writer, groups: &[Group]) {
    let failures = || {
        groups
            .iter()
            .flat_map(|group| &group.members)
            .filter_map(|member| member.finding)
    };
    let Some(worst) = failures().next() else {
        return;
    };
    let needs_mending = failures().find(|it| ResourceState::of(it.aftermath).needs_repair());
    let is_down = ResourceState::of(worst.aftermath) == ResourceState::Destroyed;
    let step = match (&worst.address, needs_mending) {
        _ if needs_mending.is_none() && failures().all(Finding::a_retry_passes) => Remedy::run(
            "plan and apply again. That is likely to get through. Then make the lasting fixes below.",
            Command::Apply,
        ),
        (Some(address), _) if is_down && worst.a_retry_passes() => Remedy::run(
            text!(
                "bring {} back. A new apply of it alone is likely to get through. Read its plan before you say yes.",
                address
            ),
            Command::ApplyTargets(vec![address.clone()]),
        ),
        _ if is_down => Remedy::say(text!(
            "make the fix for {}, which comes first below, and apply.",
            standing::name(worst)
        )),
        (_, Some(finding)) => {
            let step = standing::step(finding);
            Remedy {
                text: text!("check the state. {}", step.text),
                ..step
            }
        }
        _ if failures().any(Finding::a_retry_fails) => {
            Remedy::say("make the fixes below. Another apply without them will fail again.")
        }
        _ => Remedy::say(
            "make the fixes below. Another apply without them is not known to get through.",
        ),
    };
    out.paragraph(Tone::Advice, text!("First: {}", step.text));
    out.commands(&step.command, &groups[0].unit.tool);
}

/// What qualifies a verdict that names no failure.
fn beside_the_check(out: &mut Writer, diagnosis: &Diagnosis) {
    if let Some(other) = diagnosis
        .other_errors
        .iter()
        .find(|it| it.of_state.is_none())
    {
        if diagnosis.units.iter().any(|unit| unit.coverage.is_some()) {
            out.say("The log has an error of another kind, which Plan Doctor does not diagnose.");
        }
        out.say(HANDLED);
        out.say(text!(
            "For yours, read what Terraform wrote under line {} of {}, and search for the error's first line.",
            other.error.source.line,
            Text::name(&other.error.source.input)
        ));
    }
    if overview::summary_has_the_gaps(diagnosis) {
        let gaps = diagnosis.units[0]
            .coverage
            .iter()
            .flat_map(|coverage| &coverage.gaps);
        out.list(
            Tone::Plain,
            gaps.map(|gap| text!("Not checked: {}", words::gap(gap))),
        );
    }
}
