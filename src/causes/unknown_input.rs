//! The provider planned an unknown input as if it were absent.
//!
//! # Example
//! ```text
//! policy = acme_policy.new.id
//! .policy: was null, but now cty.StringVal("p-1")
//! ```
//!
//! # Known limits
//! Without the plan or the files, the unknown input is inferred from the shape and cannot be named.

use super::Rule;
use super::candidate::{Candidate, Need};
use super::cause::Remedy;
use super::weigh::Sign;
use crate::analysis::evidence::Evidence;
use crate::analysis::subject::Subject;
use crate::analysis::trace::End;
use crate::model::{Command, Kind, Nature, Origin, Path, Retry, Shape, Text, Value, text};
use crate::read::notation::mismatch::{Form, Mismatch};

pub const RULE: Rule = Rule {
    id: "unknown-input-mishandled",
    title: "The provider mishandled a value that was not yet known",
    explanation: "An argument that depends on something the apply has yet to create is unknown at \
                  plan time, and must be planned as unknown. This provider planned it as null, \
                  empty or absent, which is a promise, and the real value then broke that promise.",
    detect,
    predict: None,
};

fn detect(subject: &Subject) -> Vec<Candidate> {
    let Some(mismatch) = find(subject) else {
        return Vec::new();
    };
    let path = &mismatch.path;
    if subject.is_inert(path) && mismatch.has_shape(Shape::FromEmpty) {
        return Vec::new();
    }
    let is_planned_as_known = subject
        .planned_value(path)
        .is_some_and(|value| !value.has_unknown());
    let sign = match (
        has_late_value(subject, path),
        was_missing(subject, mismatch),
    ) {
        (true, true) => Sign::InputsShowMechanism,
        (true, false) if is_planned_as_known => Sign::InputsShowMechanism,
        (false, true) if subject.configures(path) != Some(false) && !subject.is_read_only(path) => {
            Sign::ShapeIsTypical
        }
        _ => Sign::UsualForError,
    };
    let verdict = text!(
        "The {} planned a fixed value for {} while its input was still unknown.",
        subject.provider_name(),
        subject.attribute(path)
    );
    let shown = if was_missing(subject, mismatch) {
        "The plan had nothing there, and the apply has a value."
    } else {
        "It changed when more values became known during the apply."
    };
    let candidate = RULE
        .candidate(Origin::Provider, verdict)
        .sign(sign)
        .evidence(subject.cite_error(Some(mismatch), shown));
    vec![with_remedy(candidate, subject, path)]
}

fn find<'a>(subject: &Subject<'a>) -> Option<&'a Mismatch> {
    // Where the error hides the values, the plan can still show an unknown input planned as known.
    let has_unknown_input = |it: &Mismatch| {
        !it.path.is_root() && it.form != Form::NowUnknown && has_late_value(subject, &it.path)
    };
    let is_of_a_collection =
        |it: &Mismatch| it.has_any_shape(&[Shape::SetElement, Shape::BlockCount]);
    let kind = Kind::InconsistentFinalPlan;
    subject
        .mismatch(kind, |it| was_missing(subject, it))
        .or_else(|| subject.mismatch(kind, has_unknown_input))
        .or_else(|| subject.mismatch(kind, is_of_a_collection))
}

fn was_missing(subject: &Subject, mismatch: &Mismatch) -> bool {
    if subject.nature(mismatch) == Some(Nature::StandIn) {
        return true;
    }
    let had_no_blocks = mismatch.has_shape(Shape::BlockCount)
        && mismatch.planned.as_ref().is_some_and(Value::is_blank);
    had_no_blocks
        || mismatch.has_any_shape(&[
            Shape::FromNull,
            Shape::FromEmpty,
            Shape::ElementAppeared,
            Shape::Present,
        ])
}

/// Whether the inputs show something unknown at plan time that feeds the attribute.
pub fn has_late_value(subject: &Subject, path: &Path) -> bool {
    subject
        .trace(path)
        .reach
        .unknown_ends(subject.analysis)
        .next()
        .is_some()
}

/// Tags often hold the time, which no plan knows, and here no input shows where the late one is
/// from.
pub fn may_be_late_in_every_run(subject: &Subject, path: &Path) -> bool {
    subject.merged_from(path).is_some() && !has_late_value(subject, path)
}

/// The remedy for every cause that starts with an unknown input.
pub fn with_remedy(mut candidate: Candidate, subject: &Subject, path: &Path) -> Candidate {
    candidate = candidate.settled_by(&[Need::Plan, Need::Configuration, Need::Version]);
    let calls = &subject.trace(path).reach.calls;
    if may_be_late_in_every_run(subject, path) {
        let step = "Plan and apply again. That gets through if the late value came from another \
                    resource. It fails again if the value comes from `timestamp()` or `uuid()`.";
        candidate = candidate.remedy(
            subject
                .has_failed()
                .then(|| Remedy::run(step, Command::Apply)),
        );
    } else if !calls.iter().any(|end| end.call.is_impure()) {
        candidate = candidate.apply_again(subject, "the input is known now.");
    }
    if has_late_value(subject, path) {
        return explain_late_value(candidate, subject, path);
    }
    let argument = match subject.merged_from(path) {
        Some(argument) => Text::from(&Path::of(argument)),
        None if subject.is_read_only(path) => "the resource's arguments".into(),
        None => Text::from(&Path::of(path.first_name().unwrap_or_default())),
    };
    candidate.remedy(Remedy::say(text!(
        "To keep it from coming back, give {} only values that are known at plan time. Look for \
         `timestamp()`, and for attributes of resources that the run creates: apply those first, \
         with `-target`.",
        argument
    )).guessed())
}

/// Names the unknown input, if the inputs show one, and the way around it.
pub fn explain_late_value(mut candidate: Candidate, subject: &Subject, path: &Path) -> Candidate {
    let trace = subject.trace(path);
    let Some(end) = trace.reach.unknown_ends(subject.analysis).next() else {
        return candidate;
    };
    let shown = text!(
        "{} depends on {}, which is unknown at plan time.",
        subject.attribute(path),
        end.label()
    );
    candidate = candidate.evidence(subject.cite_expression(&trace, shown));
    if let (Some(change), Some(name)) = (subject.change, path.first_name()) {
        let attribute = Path::of(name);
        let shown = text!("The plan already has a value for {}.", &attribute);
        candidate = candidate.evidence(Evidence::of_change(shown, change, &attribute));
    }
    candidate.cause.route = subject.route(&trace, end, path);
    let End::Resource(supplier) = end else {
        let advice = text!(
            "{} is unknown in every plan, so trying again never helps. Pass the value in as a \
             variable, or keep it in a resource such as `time_static`.",
            end.label()
        );
        return candidate.retry(Retry::Fails).remedy(Remedy::say(advice));
    };
    if candidate.cause.retry == Retry::NotKnown {
        candidate.cause.retry = Retry::Passes;
    }
    if supplier.address.is_data() {
        return candidate;
    }
    let advice = "To avoid it on this version, first apply the resource that supplies the value:";
    candidate.remedy(Remedy::run(
        advice,
        Command::ApplyTargets(vec![supplier.address.clone()]),
    ))
}
