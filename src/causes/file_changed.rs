//! A file differs between the plan and the apply.
//!
//! # Example
//! ```text
//! source_code_hash = filebase64sha256("build/app.zip")
//! .source_code_hash: was cty.StringVal("q1Zp…="), but now cty.StringVal("8fKw…=")
//! ```
//!
//! # Known limits
//! No plan shows it coming, because the file changes after the plan is made. Without the files, it
//! rests on the look of the values and the name of the attribute.

use super::Rule;
use super::candidate::{Candidate, Need};
use super::cause::Remedy;
use super::weigh::Sign;
use crate::analysis::evidence::Evidence;
use crate::analysis::inside::digest::is_digest;
use crate::analysis::subject::Subject;
use crate::analysis::trace::End;
use crate::analysis::{files, suspects};
use crate::model::strings::holds_word;
use crate::model::{Command, Kind, Nature, Origin, Path, Retry, Text, text};
use crate::read::config::expr::Call;
use crate::read::notation::mismatch::{Form, Mismatch};
use crate::read::notation::template::Template;

pub const RULE: Rule = Rule {
    id: "file-changed",
    title: "A file changed between plan and apply",
    explanation: "Functions such as `file` and `filebase64sha256` read the disk once for the plan \
                  and again for the apply. When the two run in separate CI jobs or checkouts and \
                  each builds the file again, its bytes differ: a zip holds the time that it was \
                  made. No provider version helps.",
    detect,
    predict: None,
};

fn detect(subject: &Subject) -> Vec<Candidate> {
    match subject.template() {
        Some(Template::FunctionResult { function }) if Call::reads_file(function) => {
            if subject
                .mismatches
                .iter()
                .any(|it| subject.nature(it) == Some(Nature::Marks))
            {
                return Vec::new();
            }
            let mut shown = text!(
                "{} returned one thing for the plan and another for the apply, and its result \
                 depends only on the disk.",
                Text::name(function)
            );
            if function == "templatefile" {
                shown.push(" That holds unless the template calls `timestamp()` or `uuid()`.");
            }
            let printed = subject
                .errors
                .iter()
                .find_map(|error| error.detail.file.as_deref());
            let file = printed.map_or("a file that it reads".into(), named);
            let found = candidate(subject, file).sign(Sign::InputsShowMechanism);
            vec![found.evidence(subject.cite_error(None, shown))]
        }
        _ if subject.kind == Kind::InconsistentFinalPlan => {
            let mut mismatches = subject.mismatches.iter().filter(|it| !it.path.is_root());
            mismatches
                .find_map(|it| by_call(subject, it).or_else(|| by_values(subject, it)))
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The files show a function that reads the disk.
fn by_call(subject: &Subject, mismatch: &Mismatch) -> Option<Candidate> {
    let path = &mismatch.path;
    let trace = subject.trace(path);
    let end = trace
        .reach
        .calls
        .iter()
        .find(|end| Call::reads_file(&end.call.name))?;
    let keeps_shape = matches!(
        mismatch.form,
        Form::Changed | Form::Sensitive | Form::PlannedElementUnmatched | Form::Unread
    );
    let is_digest = subject.nature(mismatch) == Some(Nature::Digest);
    // A template takes other values too, so it is as likely a carrier as a cause.
    // A digest inside a rendered template is more often another resource's, handed in.
    let is_digest =
        is_digest && (trace.reach.resources.is_empty() || end.call.name != "templatefile");
    let is_only_supplier = keeps_shape
        && (trace.reach.resources.is_empty() || suspects::all_are_cleared(subject, mismatch));
    let shown = text!(
        "{} is computed with {}, which reads a file.",
        subject.attribute(path),
        Text::name(&end.call.name)
    );
    let mut paths: Vec<&str> = Vec::new();
    for end in trace
        .reach
        .calls
        .iter()
        .filter(|end| Call::reads_file(&end.call.name))
    {
        paths.extend(files::path_read_by(subject.unit, end).filter(|path| !paths.contains(path)));
    }
    let reads = trace
        .reach
        .calls
        .iter()
        .filter(|end| Call::reads_file(&end.call.name))
        .count();
    let file = match paths[..] {
        [only] if reads == 1 => named(only),
        [_, _, ..] if paths.len() == reads => Text::join(paths.into_iter().map(named), " or "),
        _ => uploaded(subject, path),
    };
    let mut found = candidate(subject, file)
        .sign(if is_only_supplier || is_digest {
            Sign::InputsShowMechanism
        } else {
            Sign::NotRuledOut
        })
        .evidence(Evidence::new(shown, trace.source()))
        .evidence(subject.cite_error(
            Some(mismatch),
            "Its value changed between the plan and the apply.",
        ));
    found.cause.route = subject.route(&trace, End::Call(end), path);
    Some(found)
}

/// The plan drops function calls, so only files can show that there is none.
fn by_values(subject: &Subject, mismatch: &Mismatch) -> Option<Candidate> {
    let (old, new) = mismatch.scalars()?;
    let path = &mismatch.path;
    let is_the_providers = subject.is_read_only(path) || subject.configures(path) == Some(false);
    if old.is_empty() || new.is_empty() || is_the_providers || subject.trace(path).is_whole() {
        return None;
    }
    let name = path.last_word().to_ascii_lowercase();
    let content_words = &subject.unit.knowledge.providers().content_words;
    let (sign, shown) = match subject.nature(mismatch) {
        Some(Nature::Digest) if subject.holds_file_digest(path) => (
            Sign::ShapeIsTypical,
            "Both values are digests, and the attribute is one that holds a file's.",
        ),
        // An image's digest, or one inside a larger value, comes from another resource.
        Some(Nature::Digest) if is_digest(old) => (
            Sign::UsualForError,
            "Both values are digests, which may be of a file or a folder.",
        ),
        None if subject
            .unit
            .knowledge
            .providers()
            .file_digests
            .contains(&name) =>
        {
            (
                Sign::ShapeAllows,
                "The attribute is one that holds a file's digest.",
            )
        }
        None if content_words.iter().any(|word| holds_word(&name, word)) => (
            Sign::ShapeAllows,
            "The attribute is one that usually holds a file's contents.",
        ),
        _ => return None,
    };
    let found = candidate(subject, uploaded(subject, path)).sign(sign);
    Some(found.evidence(subject.cite_error(Some(mismatch), shown)))
}

fn named(path: &str) -> Text {
    text!("the file {}", Text::name(files::within_module(path)))
}

/// A digest is of the file that the resource uploads.
fn uploaded(subject: &Subject, attribute: &Path) -> Text {
    let digests = &subject.unit.knowledge.providers().file_digests;
    match files::planned_path(subject) {
        Some(path) if digests.contains(&attribute.dotted()) => {
            text!("the file {}", Text::quote(path))
        }
        _ => text!("the file behind {}", attribute),
    }
}

fn candidate(subject: &Subject, file: Text) -> Candidate {
    let verdict = match &subject.address {
        Some(address) => text!(
            "{} failed because {} changed between plan and apply.",
            address,
            file
        ),
        None => "A file that the configuration reads changed between plan and apply.".into(),
    };
    RULE.candidate(Origin::Environment, verdict)
        .retry(Retry::Passes)
        .remedy(Remedy::say(
            "Build the file once, before the plan, and hand that same file to the apply job \
             together with the saved plan.",
        ))
        .remedy(Remedy::run(
            "To get through now, plan and apply in one job, with no build in between:",
            Command::Apply,
        ))
        .settled_by(&[Need::Configuration, Need::Plan])
}
