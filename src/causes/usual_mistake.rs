//! One of the usual mistakes in `knowledge/mistakes/` fits. It is a cause of its own, or adds its
//! fix to the cause that it refines.
//!
//! # Example
//! ```text
//! triggers = { redeployment = timestamp() }
//! .triggers["redeployment"]: was cty.StringVal("2025-01-02T03:04:05Z"), but now …
//! ```
//!
//! # Known limits
//! From the error alone, a mistake is known by its marks, and what it needs of the configuration is
//! assumed. None is foreseen.

use super::candidate::{Candidate, Need};
use super::cause::{Assumption, Remedy};
use super::edits;
use super::links::Link;
use super::weigh::Sign;
use crate::analysis::subject::Subject;
use crate::analysis::{conditions, matching};
use crate::knowledge::mistake::{Fix, Mistake};
use crate::model::strings::hcl_name;
use crate::model::{Address, Command, Path, Retry, Step, Text, text};
use crate::read::notation::mismatch::Mismatch;

struct Found<'a> {
    mistake: &'a Mistake,
    mismatch: Option<&'a Mismatch>,
    /// Whether the inputs show one of its conditions to hold.
    is_shown: bool,
    assumed: Vec<Assumption>,
}

pub fn detect(subject: &Subject) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for mistake in subject.unit.knowledge.mistakes() {
        let Some(origin) = mistake.origin else {
            continue;
        };
        let Some(found) = find(subject, mistake) else {
            continue;
        };
        let about = found
            .mismatch
            .map_or_else(|| subject.resource(), |it| subject.attribute(&it.path));
        let title = Text::prose(&mistake.title);
        let verdict = text!("{}. That is what stopped {}.", &title, about);
        let mut candidate = Candidate::new(
            &mistake.id,
            title,
            Text::prose(&mistake.explanation),
            origin,
            verdict,
        )
        .sign(if found.is_shown {
            Sign::MistakeShown
        } else {
            Sign::MistakeFits
        })
        .evidence(subject.cite_error(found.mismatch, "The error looks like this mistake."))
        .settled_by(&[Need::Configuration, Need::Plan]);
        match mistake.retry {
            Some(Retry::Passes) => {
                candidate = candidate.apply_again(
                    subject,
                    "it usually passes the second time, but will come back.",
                )
            }
            retry => candidate.cause.retry = retry.unwrap_or(Retry::NotKnown),
        }
        candidate.cause.remedies.extend(remedies(subject, &found));
        candidate
            .cause
            .links
            .extend(Link::sources(&mistake.sources));
        candidate.cause.assumed = found.assumed;
        candidates.push(candidate);
    }
    candidates
}

/// Adds the fixes of the mistakes that refine this cause: a sure one right after the retry or an
/// exact fix, a hint last.
pub fn refine(candidate: &mut Candidate, subject: &Subject) {
    for mistake in subject.unit.knowledge.mistakes() {
        let refines_it = mistake
            .refines
            .iter()
            .any(|name| name == "*" || candidate.goes_by(name));
        if !refines_it
            || mistake.id == candidate.cause.id
            || knows_better(subject, candidate, mistake)
        {
            continue;
        }
        let Some(found) = find(subject, mistake) else {
            continue;
        };
        let steps = &mut candidate.cause.remedies;
        let is_narrow = mistake.pattern.resources != ["*"] || !mistake.natures.is_empty();
        let mut place = steps.len();
        if found.is_shown || is_narrow {
            let is_retry = |step: &Remedy| step.command == Some(Command::Apply);
            let first_is_exact = candidate.signs.contains(&Sign::InputsShowMechanism);
            place = usize::from(
                steps
                    .first()
                    .is_some_and(|first| first_is_exact || is_retry(first)),
            );
        }
        steps.splice(place..place, remedies(subject, &found));
        candidate.other_names.push(mistake.id.clone());
        candidate
            .cause
            .links
            .extend(Link::sources(&mistake.sources));
    }
}

/// Whether the cause is a record with a workaround for just one part of the mistake's attribute.
fn knows_better(subject: &Subject, candidate: &Candidate, mistake: &Mistake) -> bool {
    let Some(record) = candidate.cause.record_in(subject.unit.knowledge) else {
        return false;
    };
    let is_a_part = |attribute: &String| {
        let mut wholes = mistake.pattern.attributes.iter();
        wholes.any(|whole| attribute.starts_with(&format!("{whole}.")))
    };
    record.workaround.is_some() && record.pattern.attributes.iter().any(is_a_part)
}

fn find<'a>(subject: &Subject<'a>, mistake: &'a Mistake) -> Option<Found<'a>> {
    let pattern = &mistake.pattern;
    let mut assumed = Vec::new();
    if !pattern.kinds.contains(&subject.kind) {
        return None;
    }
    if !pattern.covers_resource(subject.resource_type()) {
        // With no resource named, a telling attribute stands for it.
        if !subject.resource_type().is_empty() || pattern.attributes.is_empty() {
            return None;
        }
        assumed.push(Assumption::ResourceType(pattern.resources.clone()));
    }
    let fits = |mismatch: &&Mismatch| {
        let has_nature = || {
            subject
                .nature(mismatch)
                .is_some_and(|it| mistake.natures.contains(&it))
        };
        matching::signature(subject, pattern, mismatch) == Some(true)
            && (mistake.natures.is_empty() || has_nature())
    };
    let mismatch = subject.mismatches.iter().copied().find(fits);
    let needs_mismatch =
        !pattern.attributes.is_empty() || !pattern.shapes.is_empty() || !mistake.natures.is_empty();
    if needs_mismatch && mismatch.is_none() {
        return None;
    }
    let path = mismatch.map(|it| it.path.clone()).unwrap_or_default();
    let mut is_shown = false;
    for condition in &pattern.conditions {
        match conditions::holds(subject, condition, &path, mismatch) {
            Some(false) => return None,
            _ if condition.negated => {}
            Some(true) => is_shown = true,
            None => assumed.push(Assumption::Condition(condition.clone())),
        }
    }
    Some(Found {
        mistake,
        mismatch,
        is_shown,
        assumed,
    })
}

fn remedies(subject: &Subject, found: &Found) -> Vec<Remedy> {
    let remedy = |fix: &Fix| Remedy {
        text: Text::prose(&fix.text),
        hcl: fix
            .hcl
            .as_ref()
            .map(|hcl| fill_in(hcl, subject, found.mismatch)),
        command: fix.command.clone().map(Command::Other),
        edits: match (&fix.edit, found.mismatch) {
            (Some(edit), Some(mismatch)) => edits::of_fix(subject, &mismatch.path, edit),
            _ => Vec::new(),
        },
        is_a_guess: false,
    };
    found.mistake.fix.iter().map(remedy).collect()
}

/// `NAME` stands for the resource's name, and `FIELD` for the path below the top-level attribute, up
/// to its first map key: the kubernetes provider stops sending a value that is listed by its key.
fn fill_in(hcl: &str, subject: &Subject, mismatch: Option<&Mismatch>) -> Text {
    let name = hcl_name(subject.address.as_ref().map_or("", Address::name), "this");
    let steps = mismatch
        .and_then(|it| it.path.0.get(1..))
        .unwrap_or_default();
    let steps = steps.iter().take_while(|it| !matches!(it, Step::Key(_)));
    let field = Text::quoted_path(Path(steps.cloned().collect()));
    let mut text = Text::default();
    for (index, piece) in hcl.split("FIELD").enumerate() {
        if index > 0 {
            text.push(&field);
        }
        text.push(Text::prose(piece.replace("NAME", name)));
    }
    text
}
