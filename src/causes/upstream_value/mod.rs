//! Another resource changed a value that it had planned as known.
//!
//! # Example
//! ```text
//! description = "config rev-${aws_ssm_parameter.config.version}"
//! .description: was cty.StringVal("config rev-1"), but now cty.StringVal("config rev-2")
//! ```
//!
//! # Known limits
//! Plan JSON drops locals, so without the files a path through one is bridged by values and
//! dependencies. It is foreseen only where a record says that the supplier always does this.

mod evidence;
mod unnamed;

use super::candidate::{Candidate, Need};
use super::cause::Remedy;
use super::weigh::Sign;
use super::{Rule, known_bug, weigh};
use crate::analysis::fit::Fit;
use crate::analysis::matching::Match;
use crate::analysis::subject::Subject;
use crate::analysis::supply::Purpose;
use crate::analysis::suspects;
use crate::analysis::suspects::{Connection, Suspect};
use crate::analysis::trace::End;
use crate::model::{Address, Command, Kind, Nature, Origin, Path, Text, text};
use crate::read::notation::mismatch::Mismatch;
use std::cmp::Reverse;
use std::collections::HashSet;

pub const RULE: Rule = Rule {
    id: "upstream-value-changed",
    title: "Another resource changed a value that its plan did not show",
    explanation: "A resource that is about to change should plan its computed attributes as \
                  unknown. When its provider keeps the old value instead, Terraform lets that \
                  pass, and the first one that reads the value fails in its place. The \
                  provider named in the error did nothing wrong.",
    detect,
    predict: Some(predict),
};

/// The best suspect, and its two nearest rivals.
const SUSPECTS_NAMED: usize = 3;

/// A suspect, and the attribute that it is suspected of having changed.
pub struct Lead<'a> {
    pub path: Path,
    pub mismatch: Option<&'a Mismatch>,
    pub suspect: Suspect<'a>,
    signs: Vec<Sign>,
}

fn detect(subject: &Subject) -> Vec<Candidate> {
    if subject.kind != Kind::InconsistentFinalPlan {
        return Vec::new();
    }
    let of_attributes: Vec<&Mismatch> = subject
        .mismatches
        .iter()
        .copied()
        .filter(|it| !it.path.is_root())
        .collect();
    let mut found = Vec::new();
    for &mismatch in &of_attributes {
        found.extend(leads(
            subject,
            &mismatch.path,
            Some(mismatch),
            Purpose::Diagnosis,
        ));
    }
    if of_attributes.is_empty() {
        found = leads(subject, &Path::default(), None, Purpose::Diagnosis);
    }
    found.retain(|lead| weigh::is_worth_naming(&lead.signs, Purpose::Diagnosis));
    if found.is_empty() {
        return of_attributes
            .iter()
            .find_map(|it| unnamed::candidate(subject, it))
            .into_iter()
            .collect();
    }
    candidates(subject, found, Purpose::Diagnosis)
}

fn predict(subject: &Subject) -> Vec<Candidate> {
    if !subject.analysis.has_supplier_with_record() {
        return Vec::new();
    }
    // Most resources have no suspect, and their planned values are then never parsed.
    let paths = if suspects::untraced_pools(subject, Purpose::Prediction).is_empty() {
        subject.arguments_read_again()
    } else {
        subject.attributes_read_again()
    };
    let mut found = Vec::new();
    for path in &paths {
        if suspects::has_pools(subject, path, Purpose::Prediction) && subject.promises(path) {
            found.extend(leads(subject, path, None, Purpose::Prediction));
        }
    }
    found.retain(|lead| weigh::is_worth_naming(&lead.signs, Purpose::Prediction));
    candidates(subject, found, Purpose::Prediction)
}

fn leads<'a>(
    subject: &Subject<'a>,
    path: &Path,
    mismatch: Option<&'a Mismatch>,
    purpose: Purpose,
) -> Vec<Lead<'a>> {
    let suspects = suspects::find(subject, path, mismatch, purpose).into_iter();
    suspects
        .map(|suspect| Lead {
            path: path.clone(),
            mismatch,
            signs: signs(subject, mismatch, &suspect),
            suspect,
        })
        .collect()
}

/// The best lead on each of the best suspects.
fn candidates(subject: &Subject, mut leads: Vec<Lead>, purpose: Purpose) -> Vec<Candidate> {
    leads.sort_by_cached_key(|lead| Reverse(weigh::strength(&lead.signs, purpose)));
    let mut named = HashSet::new();
    leads.retain(|lead| named.insert(lead.suspect.supply.address.clone()));
    leads
        .iter()
        .take(SUSPECTS_NAMED)
        .map(|lead| candidate(subject, lead))
        .collect()
}

fn signs(subject: &Subject, mismatch: Option<&Mismatch>, suspect: &Suspect) -> Vec<Sign> {
    let traits = suspect.supply.traits;
    let record = suspect.supply.record.as_ref();
    let connection = suspect.connection;
    let names_attribute = matches!(
        connection,
        Connection::Traced {
            names_attribute: true,
            ..
        }
    );
    let has_no_reference = connection == Connection::ByValue;
    // Where nothing else ties the two together, a value that many resources hold is a coincidence.
    let value_counts = !has_no_reference || suspect.is_distinctive;
    let is_logged_with_failure = suspect.sighting.is_some()
        && subject
            .address
            .as_ref()
            .is_some_and(|reader| subject.unit.trace_log_shows_failure(reader));
    let is_of_this_run = traits.was_applied == Some(true) || is_logged_with_failure;
    let is_read_whole =
        matches!(connection, Connection::Traced { .. }) && suspect.supply.attribute.is_root();
    let digest_changed = mismatch.is_some_and(|it| subject.nature(it) == Some(Nature::Digest));
    let changed_alike = suspect.fit == Fit::Explains && suspect.is_delivered;
    let observed = [
        (Sign::ReferenceNamesAttribute, names_attribute),
        (
            Sign::ReferenceNamesResource,
            matches!(
                connection,
                Connection::Traced {
                    names_attribute: false,
                    ..
                }
            ),
        ),
        (
            Sign::ListedAsRelevant,
            traits.is_relevant && !names_attribute && !has_no_reference,
        ),
        (
            Sign::ResourceIsHashed,
            is_read_whole && digest_changed && traits.is_updated,
        ),
        (Sign::NoReference, has_no_reference),
        (
            Sign::ValueExplains,
            value_counts && suspect.fit == Fit::Explains,
        ),
        (
            Sign::ValuePresent,
            value_counts && suspect.fit == Fit::Present,
        ),
        (
            Sign::ValueAbsent,
            suspect.fit == Fit::Absent && !digest_changed,
        ),
        (Sign::ChangeLogged, suspect.sighting.is_some()),
        (Sign::NewValueArrived, value_counts && suspect.is_delivered),
        (
            Sign::ShortValueFollows,
            !value_counts && changed_alike && is_of_this_run,
        ),
        (Sign::WasUpdated, traits.is_updated),
        (Sign::RanBeforeFailure, has_no_reference && is_of_this_run),
        (Sign::MissingFromLog, traits.was_applied == Some(false)),
        (Sign::AttributeComputed, traits.is_configured == Some(false)),
        (
            Sign::AttributeConfigured,
            // A block that the configuration sets can hold a computed attribute, as a record shows.
            traits.is_configured == Some(true) && record.is_none(),
        ),
        (
            Sign::AttributeIsIdentity,
            traits.is_identity && suspect.fit != Fit::Explains,
        ),
        (Sign::SameInstanceKey, suspect.is_namesake),
        (
            Sign::IdInValue,
            suspect.is_named && suspect.fit == Fit::Explains,
        ),
        // A record says that a supplier can do this, not that this reader reads it.
        (Sign::RecordKnowsSupplier, value_counts && record.is_some()),
        (
            Sign::ReproducedOnThisVersion,
            record.is_some_and(Match::is_reproduced),
        ),
        (
            Sign::ConditionsShown,
            record.is_some_and(|it| it.assumed.is_empty()),
        ),
        (
            Sign::AlwaysFails,
            record.is_some_and(|it| it.record.pattern.predicts),
        ),
    ];
    observed
        .into_iter()
        .filter(|(_, holds)| *holds)
        .map(|(sign, _)| sign)
        .collect()
}

fn candidate(subject: &Subject, lead: &Lead) -> Candidate {
    let supply = &lead.suspect.supply;
    let culprit: &Address = &supply.address;
    let reader = subject.attribute(&lead.path);
    let what = if supply.attribute.is_root() {
        "a value".into()
    } else {
        text!("its {}", &supply.attribute)
    };
    let changed = text!(
        "changed {} during the apply, but the plan showed no such change. {} reads that value.",
        &what,
        &reader
    );
    let verdict = if subject.has_failed() {
        text!("The culprit is {}: it {}", culprit, &changed)
    } else {
        text!(
            "{} will change {} during the apply, but the plan shows no such change. {} reads that value.",
            culprit,
            &what,
            reader
        )
    };
    let advice = text!(
        "Until its provider has a fix, apply {} alone first each time that it changes. Or, if you \
         can, replace {} with a value that you set yourself.",
        culprit,
        what
    );
    let mut candidate = RULE
        .candidate(Origin::UpstreamResource, verdict)
        .apply_again(
            subject,
            "the new value is in the state now. The error can come back when that resource next changes.",
        )
        .remedy(Remedy::run(advice, Command::ApplyTargets(vec![culprit.clone()])))
        .settled_by(&[Need::Plan, Need::TraceLog, Need::Configuration]);
    if subject.has_failed() {
        candidate.cause.guess = Some(text!("{} {}", culprit, changed));
    }
    candidate.signs.clone_from(&lead.signs);
    candidate.cause.evidence = evidence::against(subject, lead);
    candidate.cause.culprit = Some(culprit.clone());
    candidate.cause.component = subject.unit.provider_of(Some(culprit), None);
    candidate.cause.route = route(subject, lead);
    candidate.at_fault = Some((culprit.resource_type().to_owned(), supply.attribute.clone()));
    match &supply.record {
        Some(found) => with_record(candidate, subject, found),
        None => candidate,
    }
}

fn route(subject: &Subject, lead: &Lead) -> Vec<Text> {
    let (supply, trace) = (&lead.suspect.supply, subject.trace(&lead.path));
    let mut route = vec![Text::reference(&supply.address, &supply.attribute)];
    route.extend(match lead.suspect.connection {
        Connection::Traced { end, .. } => trace
            .reach
            .hops_from(End::Resource(&trace.reach.resources[end])),
        Connection::Bridged | Connection::ByValue => trace.reach.hops_from_gap(),
    });
    route.extend(
        subject
            .address
            .as_ref()
            .map(|reader| Text::reference(reader, &lead.path)),
    );
    route
}

fn with_record(mut candidate: Candidate, subject: &Subject, found: &Match) -> Candidate {
    candidate.cause.title = found.record.title();
    candidate.cause.explanation = text!(
        "{} Terraform lets that pass, and the resource that reads the value fails instead.",
        Text::prose(&found.record.explanation)
    );
    known_bug::with_record(candidate, subject, found)
}
