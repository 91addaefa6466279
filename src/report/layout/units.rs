//! The table that opens a report on several units: how each stands, why, and what to run next.

use super::writer::{MOST_LISTED, Writer};
use crate::causes::cause::Cause;
use crate::diagnosis::findings::Finding;
use crate::diagnosis::inputs::Severity;
use crate::diagnosis::{Diagnosis, UnitDiagnosis};
use crate::model::{Command, Text, text};
use crate::report::document::{Block, Line, Table};
use crate::report::words::standing::{self, ResourceState};
use crate::report::words::{self, commands};

/// The worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum UnitState {
    Damaged,
    Failed,
    FailedOtherwise,
    ExpectedToFail,
    NotChecked,
    NothingFound,
}

pub fn table(out: &mut Writer, diagnosis: &Diagnosis) {
    if diagnosis.units.len() < 2 {
        return;
    }
    let mut units: Vec<(UnitState, &UnitDiagnosis)> = diagnosis
        .units
        .iter()
        .map(|unit| (state(unit, diagnosis), unit))
        .collect();
    units.sort_by_key(|(state, _)| *state);
    let rows = units
        .iter()
        .take(MOST_LISTED)
        .map(|(state, unit)| row(out, unit, *state))
        .collect();
    out.push(Block::Table(Table {
        headings: ["Unit", "State", "Cause", "Next command"]
            .map(str::to_owned)
            .into(),
        rows,
    }));
    if units.len() > MOST_LISTED {
        out.aside(text!(
            "The JSON report has {}.",
            Text::count(units.len() - MOST_LISTED, "more unit")
        ));
    }
}

fn state(unit: &UnitDiagnosis, diagnosis: &Diagnosis) -> UnitState {
    let mut problems = diagnosis
        .problems
        .iter()
        .filter(|problem| problem.unit == unit.name);
    if unit
        .findings
        .iter()
        .any(|it| ResourceState::of(it.aftermath).is_urgent())
    {
        UnitState::Damaged
    } else if !unit.findings.is_empty() {
        UnitState::Failed
    } else if diagnosis
        .other_errors
        .iter()
        .any(|error| error.unit == unit.name)
    {
        UnitState::FailedOtherwise
    } else if unit.risks.iter().any(|risk| risk.is_expected()) {
        UnitState::ExpectedToFail
    } else if problems.any(|problem| problem.severity > Severity::Note) {
        UnitState::NotChecked
    } else {
        UnitState::NothingFound
    }
}

fn row(out: &Writer, unit: &UnitDiagnosis, state: UnitState) -> Vec<Line> {
    let state = match state {
        UnitState::Damaged => "failed, needs repair",
        UnitState::Failed => "failed",
        UnitState::FailedOtherwise => "another error",
        UnitState::ExpectedToFail => "expected to fail",
        UnitState::NotChecked => "not fully checked",
        UnitState::NothingFound => "nothing found",
    };
    let failed = unit.findings.iter().filter_map(|it| it.causes.first());
    let expected = unit
        .risks
        .iter()
        .filter(|it| it.is_expected())
        .map(|it| &it.cause);
    let causes: Vec<&Cause> = failed.chain(expected).collect();
    let mut cause = Text::default();
    if let Some(first) = causes.first() {
        cause = words::title(first);
        if causes.iter().any(|other| other.id != first.id) {
            cause.push(", and more");
        }
    }
    let mut command = Line::default();
    if let Some(next) = next_command(unit, causes.first().copied()) {
        command.push(true, &commands::word(&next, &unit.tool, out.pen));
    }
    let name = Text::name(unit.name.as_deref().unwrap_or_default());
    vec![
        out.pen.line(name),
        out.pen.line(state),
        out.pen.line(cause),
        command,
    ]
}

/// What mends the state comes before what mends the cause.
fn next_command(unit: &UnitDiagnosis, cause: Option<&Cause>) -> Option<Command> {
    let mut urgent = unit
        .findings
        .iter()
        .filter(|it| ResourceState::of(it.aftermath).is_urgent());
    let is_told_in_words =
        |it: &Finding| it.leftover.is_some() && standing::step(it).command.is_none();
    if urgent.clone().any(is_told_in_words) {
        return None;
    }
    let remedies = cause.into_iter().flat_map(|cause| &cause.remedies);
    urgent
        .find_map(|finding| standing::step(finding).command)
        .or_else(|| {
            remedies
                .filter_map(|it| it.command.clone())
                .find(|it| *it == Command::Apply)
        })
        .or_else(|| unit.pins.iter().find_map(|pin| pin.command.clone()))
        .or_else(|| cause?.remedies.iter().find_map(|it| it.command.clone()))
}
