//! The object was not there when the provider read it back.
//!
//! # Example
//! ```text
//! produced an unexpected new value: Root object was present, but now absent
//! ```
//!
//! # Known limits
//! The error cannot tell a service that lags from a provider that looks in the wrong place, so both
//! are named.

use super::Rule;
use super::candidate::{Candidate, Need};
use super::cause::Remedy;
use super::weigh::Sign;
use crate::analysis::aftermath;
use crate::analysis::aftermath::Aftermath;
use crate::analysis::subject::Subject;
use crate::model::{Command, Kind, Origin, text};
use crate::read::notation::mismatch::{Form, Mismatch};

pub const RULE: Rule = Rule {
    id: "missing-when-read-back",
    title: "The object was missing when read back",
    explanation: "After a create or an update, the provider reads the object again. It found \
                  nothing and reported the object gone. Either the service lags behind its own \
                  writes and the provider does not wait, or the provider looks under the wrong \
                  name or without the right to see it.",
    detect,
    predict: None,
};

fn detect(subject: &Subject) -> Vec<Candidate> {
    let is_gone = |it: &Mismatch| it.form == Form::NowAbsent && it.path.is_root();
    let Some(mismatch) = subject.mismatch(Kind::InconsistentResult, is_gone) else {
        return Vec::new();
    };
    let shown = subject.cite_error(
        Some(mismatch),
        "The whole object is absent, not one of its attributes.",
    );
    let verdict = text!(
        "The {} wrote {}, did not find it when reading it back, and gave up.",
        subject.provider_name(),
        subject.resource()
    );
    let mut gave_up = RULE
        .candidate(Origin::Provider, verdict)
        .sign(Sign::ShapeIsTypical)
        .evidence(shown.clone());
    // Terraform refuses to import to an address that still holds the old object.
    if matches!(
        aftermath::of(subject).0,
        Aftermath::CreatedButNotSaved | Aftermath::PerhapsNotSaved
    ) && !subject.lacks_import()
    {
        gave_up = gave_up
            .remedy(Remedy::say("Import the object if it exists, then apply again.").guessed());
    }
    let gave_up = gave_up
        .remedy(Remedy::say(
            "If it fails every time, check that the credentials may read what they create, and \
             that the service does not change the name's case or spelling.",
        ))
        .settled_by(&[Need::Version]);
    let verdict = text!(
        "The service had not caught up with its own write when {} was read back.",
        subject.resource()
    );
    let lagged = RULE
        .candidate(Origin::Environment, verdict)
        .sign(Sign::ShapeAllows)
        .evidence(shown)
        .remedy(Remedy::run(
            "If it fails only now and then, fewer requests at once often help:",
            Command::ApplyOneAtATime,
        ));
    vec![gave_up, lagged]
}
