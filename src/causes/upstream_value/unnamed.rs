//! A value changed, and no input shows where it comes from.

use super::{RULE, with_record};
use crate::analysis::evidence::Evidence;
use crate::analysis::matching::Match;
use crate::analysis::subject::Subject;
use crate::analysis::{matching, suspects};
use crate::causes::candidate::{Candidate, Need};
use crate::causes::cause::Remedy;
use crate::causes::weigh::Sign;
use crate::knowledge::attributes::SetBy;
use crate::knowledge::format::{Record, Role};
use crate::knowledge::record::Exposure;
use crate::model::{Nature, Origin, Path, Shape, Step, Text, Value, text};
use crate::read::notation::mismatch::{Form, Mismatch};

pub fn candidate(subject: &Subject, mismatch: &Mismatch) -> Option<Candidate> {
    let path = &mismatch.path;
    let trace = subject.trace(path);
    let is_fully_traced =
        trace.is_declared && !trace.reach.has_gap && subject.configures(path).is_some();
    let has_no_supplier = subject.is_read_only(path)
        || (is_fully_traced && trace.reach.resources.is_empty())
        || suspects::all_are_cleared(subject, mismatch);
    let was_filled_in = subject.is_inert(path) && mismatch.has_shape(Shape::FromEmpty);
    if !(is_a_changed_value(mismatch) || was_filled_in)
        || has_no_supplier
        || subject.nature(mismatch) == Some(Nature::StandIn)
    {
        return None;
    }
    let (sign, shown) = grounds(subject, mismatch);
    let by_value = recognised_by_value(subject, mismatch);
    let sign = if by_value.is_some() {
        Sign::ValueNamesSupplier
    } else {
        sign
    };
    let record = by_value.or_else(|| recognised_by_block(subject, mismatch));
    let verdict = match &record {
        Some(found) => text!(
            "{} reads a value that an `{}` upstream changed during the apply.",
            subject.attribute(path),
            Text::prose(&found.record.pattern.resources[0])
        ),
        None => text!(
            "{} reads a value that another resource changed during the apply; the inputs do not \
             show which one.",
            subject.attribute(path)
        ),
    };
    let advice = text!(
        "Follow the expression of {} back to a resource that this run updated. Its provider is \
         the one to upgrade or report to.",
        path
    );
    let candidate = RULE
        .candidate(Origin::UpstreamResource, verdict)
        .evidence(subject.cite_error(Some(mismatch), shown))
        .apply_again(subject, "the new value is in the state now.")
        .remedy(Remedy::say(advice).guessed())
        .settled_by(&[Need::Plan, Need::TraceLog, Need::Configuration]);
    let candidate = if mismatch.has_shape(Shape::SetElement) {
        candidate.situation("set-element")
    } else {
        with_named_supplier(candidate, subject, mismatch)
    };
    Some(match record {
        Some(found) => with_record(candidate, subject, &found).sign(sign),
        None => candidate.sign(sign),
    })
}

/// A counter often stands beside the id of the resource that it counts: `/app/release:2`.
fn with_named_supplier(
    mut candidate: Candidate,
    subject: &Subject,
    mismatch: &Mismatch,
) -> Candidate {
    if subject.nature(mismatch) != Some(Nature::Counter) {
        return candidate;
    }
    let Some(update) = suspects::only_one_named(subject, mismatch) else {
        return candidate;
    };
    candidate.cause.verdict = text!(
        "{} reads a number that another resource raised during the apply, probably {}.",
        subject.attribute(&mismatch.path),
        &update.address
    );
    candidate.cause.culprit = Some(update.address.clone());
    candidate.evidence(Evidence::new(
        text!(
            "This run updated {}, and its id is in the value.",
            &update.address
        ),
        Some(&update.source),
    ))
}

fn grounds(subject: &Subject, mismatch: &Mismatch) -> (Sign, &'static str) {
    // A null in a set element is more often the provider's own doing: the legacy SDK turns it into
    // a blank.
    let is_shown_whole = mismatch
        .planned
        .as_ref()
        .is_some_and(|it| !it.holds(&Value::Null));
    let is_passed_through = mismatch.form != Form::PlannedElementUnmatched
        && subject.nature(mismatch) != Some(Nature::Additions)
        && subject.set_by(&mismatch.path) == Some(SetBy::Configuration);
    if subject.nature(mismatch) == Some(Nature::Counter) {
        (
            Sign::ValueCountsUp,
            "A number in it rose, as a version or a revision does.",
        )
    } else if is_passed_through {
        (
            Sign::SchemaLeans,
            "Only the configuration sets this attribute, so what changed is something that it \
             reads.",
        )
    } else {
        let is_usual = mismatch.form == Form::Changed || is_shown_whole;
        let shown = "The value was known at plan time, and was another by the time that this \
                     resource was applied.";
        (
            if is_usual {
                Sign::UsualForError
            } else {
                Sign::NotRuledOut
            },
            shown,
        )
    }
}

/// One real value in place of another, as against one that came or went.
fn is_a_changed_value(mismatch: &Mismatch) -> bool {
    match mismatch.form {
        Form::Changed => {
            let mut sides = mismatch.planned.iter().chain(&mismatch.actual);
            sides.all(|side| !side.is_blank() || matches!(side, Value::Bool(_)))
        }
        Form::PlannedElementUnmatched => {
            mismatch.planned.as_ref().is_none_or(|it| !it.has_unknown())
        }
        form => matches!(form, Form::Sensitive | Form::ElementVanished),
    }
}

/// A block is often named after the resource that fills it: `launch_template.version`.
fn recognised_by_block<'a>(subject: &Subject<'a>, mismatch: &Mismatch) -> Option<Match<'a>> {
    let (provider, _) = subject.resource_type().split_once('_')?;
    let names: Vec<&str> = mismatch.path.0.iter().filter_map(Step::name).collect();
    let (field, blocks) = names.split_last()?;
    let supplies_it = |record: &Record| {
        let pattern = &record.pattern;
        blocks
            .iter()
            .any(|block| pattern.names_resource(&format!("{provider}_{block}")))
            && pattern
                .attributes
                .iter()
                .any(|attribute| attribute.ends_with(field))
    };
    best_upstream_record(subject, supplies_it)
}

/// Some values, such as an ARN, tell which type of resource they come from.
fn recognised_by_value<'a>(subject: &Subject<'a>, mismatch: &Mismatch) -> Option<Match<'a>> {
    let planned = mismatch.planned.as_ref()?;
    let has_its_values = |record: &Record| {
        let actual_fits = match (&record.pattern.actual, &mismatch.actual) {
            (Some(expression), Some(actual)) => {
                matching::value_matches(subject, expression, actual)
            }
            _ => true,
        };
        let expression = record.pattern.planned.as_ref();
        actual_fits && expression.is_some_and(|it| matching::value_matches(subject, it, planned))
    };
    best_upstream_record(subject, has_its_values)
}

fn best_upstream_record<'a>(
    subject: &Subject<'a>,
    fits: impl Fn(&Record) -> bool,
) -> Option<Match<'a>> {
    let unnamed = Subject::new(subject.analysis, subject.kind, None, Vec::new());
    let mut matches = Vec::new();
    for record in subject.unit.knowledge.records() {
        if record.pattern.role == Role::Upstream && fits(record) {
            matches.extend(Match::new(
                &unnamed,
                record,
                record.component.clone(),
                &Path::default(),
                None,
            ));
        }
    }
    matches.retain(|found| found.exposure != Some(Exposure::Fixed));
    matches.into_iter().min_by_key(|found| {
        (
            found.exposure != Some(Exposure::Broken),
            found.assumed.len(),
        )
    })
}
