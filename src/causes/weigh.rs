//! From evidence to confidence and order. Every weight is here, and nothing else sets a confidence.
//! After changing one, run the accuracy test: `cargo test accuracy`.

use super::candidate::Candidate;
use super::cause::{Cause, Confidence};
use crate::analysis::supply::Purpose;
use crate::model::{Origin, Retry};
use std::cmp::Reverse;

/// One thing that the inputs show, for or against a cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    // What a general cause rests on. It has one of these.
    NotRuledOut,
    UsualForError,
    SchemaLeans,
    ShapeAllows,
    OnlyProviderWasChecked,
    OthersRuledOut,
    ValueCountsUp,
    ShapeIsTypical,
    MistakeFits,
    ValueNamesSupplier,
    InputsShowMechanism,
    MistakeShown,
    FileWriterRuns,
    TerraformSaysSo,

    // A record of the failing resource.
    RecordCoversResource,
    SignatureFits,
    SignatureSinglesOut,
    VersionAffected,
    VersionInRegression,

    // A suspect upstream.
    ReferenceNamesAttribute,
    ReferenceNamesResource,
    ResourceIsHashed,
    ListedAsRelevant,
    NoReference,
    ValueExplains,
    ValuePresent,
    ValueAbsent,
    ChangeLogged,
    NewValueArrived,
    ShortValueFollows,
    WasUpdated,
    RanBeforeFailure,
    MissingFromLog,
    AttributeComputed,
    AttributeConfigured,
    AttributeIsIdentity,
    SameInstanceKey,
    IdInValue,
    RecordKnowsSupplier,

    // These weigh nothing. They decide what may be called confirmed, or foreseen.
    ReproducedOnThisVersion,
    ConditionsShown,
    AlwaysFails,
    FaultyValuePlanned,
    NoPlan,
    KindOfErrorAssumed,
}

/// From this weight a cause is `likely`.
const LIKELY: i32 = 50;
/// Below this a suspect is not named.
const WORTH_NAMING: i32 = 10;
/// Below this a cause is only shown when there is no likely one.
const WORTH_A_SECOND_PLACE: i32 = 20;
/// A supplier that no reference names is foreseen only from this weight: its value is in the
/// reader, the plan lists it as relevant, and a record knows it.
const FORESEEN_WITHOUT_REFERENCE: i32 = 80;

impl Sign {
    fn weight(self) -> i32 {
        match self {
            // Nothing speaks for it.
            Self::NotRuledOut => 10,
            Self::UsualForError => 20,
            // Who sets the attribute points this way in about two reports of three.
            Self::SchemaLeans => 25,
            // Other causes give the same shape.
            Self::ShapeAllows => 30,
            // The likely ones lie close together, below any traced suspect that the values bear
            // out. Each says more of this very error than the one before.
            Self::OnlyProviderWasChecked => LIKELY,
            Self::OthersRuledOut | Self::ValueCountsUp => 52,
            Self::ShapeIsTypical => 54,
            Self::MistakeFits => 55,
            Self::ValueNamesSupplier => 56,
            Self::InputsShowMechanism => 57,
            Self::MistakeShown => 58,
            // A writer is also a suspect, and this says more of it.
            Self::FileWriterRuns => 100,
            Self::TerraformSaysSo => 100,

            // A version alone leaves a record possible. Its signature alone puts it above a typical
            // shape, and the two together above all but a suspect whose value is the one that
            // changed.
            Self::RecordCoversResource => 10,
            Self::SignatureFits => 9,
            Self::SignatureSinglesOut => 46,
            Self::VersionAffected => 35,
            // Few releases are in a regression's range, so being on one is no chance.
            Self::VersionInRegression => 10,

            // A computed attribute of an updated resource that feeds the failing one is just
            // likely.
            Self::ReferenceNamesAttribute => 37,
            Self::WasUpdated | Self::AttributeComputed => 10,
            Self::ReferenceNamesResource | Self::ListedAsRelevant | Self::SameInstanceKey => 10,
            // It tells instances apart, and no more: a value may hold the ids of all that feed it.
            Self::IdInValue => 5,
            // Any unplanned change in it changes the digest, so an updated one is likely.
            Self::ResourceIsHashed => 40,
            Self::NoReference => -10,
            // Seeing the value is worth more than any reference.
            Self::ValueExplains | Self::ChangeLogged => 40,
            Self::NewValueArrived => 30,
            Self::ValuePresent => 20,
            // It may be there hashed or encoded, so this counts for little.
            Self::ValueAbsent => -10,
            // Two short values can change alike by chance, so this counts only for a change in this
            // run.
            Self::RanBeforeFailure | Self::ShortValueFollows => 10,
            // The log may be only a tail.
            Self::MissingFromLog => -20,
            // A provider must keep what the configuration sets, and seldom renames an object.
            Self::AttributeConfigured | Self::AttributeIsIdentity => -30,
            Self::RecordKnowsSupplier => 30,

            Self::ReproducedOnThisVersion
            | Self::ConditionsShown
            | Self::AlwaysFails
            | Self::FaultyValuePlanned
            | Self::NoPlan
            | Self::KindOfErrorAssumed => 0,
        }
    }
}

fn weight(signs: &[Sign]) -> i32 {
    signs.iter().map(|sign| sign.weight()).sum()
}

/// Greater is better.
pub fn strength(signs: &[Sign], purpose: Purpose) -> (Confidence, i32) {
    (confidence(signs, purpose), weight(signs))
}

/// Gives each candidate its confidence, and returns those worth showing, best first.
pub fn rank(mut candidates: Vec<Candidate>, purpose: Purpose) -> Vec<Candidate> {
    for candidate in &mut candidates {
        candidate.cause.confidence = confidence(&candidate.signs, purpose);
    }
    // Before the apply, each reason is enough by itself. After it, they are rivals.
    if purpose == Purpose::Diagnosis {
        leave_one_culprit(&mut candidates);
    }
    candidates.sort_by_key(|it| Reverse((it.cause.confidence, weight(&it.signs))));
    if purpose == Purpose::Diagnosis {
        promote_record(&mut candidates);
        fold_into_record(&mut candidates);
        rank_the_others(&mut candidates);
    }
    candidates
}

fn confidence(signs: &[Sign], purpose: Purpose) -> Confidence {
    match purpose {
        Purpose::Prediction if is_foreseen(signs) => Confidence::Likely,
        Purpose::Prediction => Confidence::Possible,
        Purpose::Diagnosis if signs.contains(&Sign::KindOfErrorAssumed) => Confidence::Possible,
        Purpose::Diagnosis if is_proven(signs) => Confidence::Confirmed,
        Purpose::Diagnosis if weight(signs) >= LIKELY => Confidence::Likely,
        Purpose::Diagnosis => Confidence::Possible,
    }
}

/// Each row is enough to call a cause confirmed.
const PROOFS: [&[Sign]; 7] = {
    use Sign::*;
    [
        &[TerraformSaysSo],
        &[
            SignatureSinglesOut,
            ReproducedOnThisVersion,
            ConditionsShown,
        ],
        &[
            ReferenceNamesAttribute,
            ValueExplains,
            ReproducedOnThisVersion,
            ConditionsShown,
        ],
        &[ChangeLogged, ValueExplains, NewValueArrived],
        &[ChangeLogged, RanBeforeFailure, ShortValueFollows],
        &[ChangeLogged, ReferenceNamesAttribute, ValueExplains],
        &[ChangeLogged, ReferenceNamesAttribute, ValuePresent],
    ]
};

/// With [`Sign::AlwaysFails`], each row is enough to expect a failure.
const FORECASTS: [&[Sign]; 5] = {
    use Sign::*;
    [
        &[InputsShowMechanism],
        &[FileWriterRuns],
        &[ConditionsShown, VersionAffected],
        &[ConditionsShown, FaultyValuePlanned],
        &[ConditionsShown, ReferenceNamesAttribute],
    ]
};

fn has_all(signs: &[Sign], wanted: &[Sign]) -> bool {
    wanted.iter().all(|sign| signs.contains(sign))
}

fn is_proven(signs: &[Sign]) -> bool {
    PROOFS.iter().any(|proof| has_all(signs, proof))
}

fn is_foreseen(signs: &[Sign]) -> bool {
    let is_tied_by_value = has_all(signs, &[Sign::ConditionsShown, Sign::ValuePresent])
        && !signs.contains(&Sign::NoReference)
        && weight(signs) >= FORESEEN_WITHOUT_REFERENCE;
    let is_shown = is_tied_by_value || FORECASTS.iter().any(|row| has_all(signs, row));
    is_shown && signs.contains(&Sign::AlwaysFails) && !signs.contains(&Sign::NoPlan)
}

/// Whether there is enough against a suspect to name it.
pub fn is_worth_naming(signs: &[Sign], purpose: Purpose) -> bool {
    match purpose {
        Purpose::Diagnosis => weight(signs) >= WORTH_NAMING,
        Purpose::Prediction => weight(signs) >= LIKELY || is_foreseen(signs),
    }
}

/// Only the heaviest suspect can be more than possible, and with two equally heavy, neither is.
fn leave_one_culprit(candidates: &mut [Candidate]) {
    let is_suspect = |it: &&mut Candidate| {
        it.cause.origin == Origin::UpstreamResource && it.cause.culprit.is_some()
    };
    let mut suspects: Vec<&mut Candidate> = candidates.iter_mut().filter(is_suspect).collect();
    suspects.sort_by_key(|it| Reverse(weight(&it.signs)));
    let is_tie = matches!(&suspects[..], [a, b, ..] if weight(&a.signs) == weight(&b.signs));
    for suspect in suspects.into_iter().skip(usize::from(!is_tie)) {
        suspect.cause.confidence = Confidence::Possible;
    }
}

/// A general cause gives way to an equally confident record with its origin, which also knows the
/// versions.
fn promote_record(candidates: &mut [Candidate]) {
    let Some(first) = candidates.first().map(|candidate| &candidate.cause) else {
        return;
    };
    if first.culprit.is_some() || first.confidence == Confidence::Possible {
        return;
    }
    let sharpens = |it: &Cause| {
        it.record.is_some() && it.origin == first.origin && it.confidence == first.confidence
    };
    if let Some(position) = candidates
        .iter()
        .position(|candidate| sharpens(&candidate.cause))
    {
        candidates[..=position].rotate_right(1);
    }
}

/// A record that comes first tells the same story as the general causes with its origin, only more
/// exactly. It takes over their remedy where it has none.
fn fold_into_record(candidates: &mut Vec<Candidate>) {
    let origin = match candidates.first() {
        Some(first) if first.cause.record.is_some() => first.cause.origin,
        _ => return,
    };
    let is_general = |it: &mut Candidate| {
        it.cause.origin == origin && it.cause.record.is_none() && it.cause.culprit.is_none()
    };
    let general: Vec<Cause> = candidates
        .extract_if(1.., is_general)
        .map(|it| it.cause)
        .collect();
    candidates[0]
        .other_names
        .extend(general.iter().map(|cause| cause.id.clone()));
    let Some(best) = general
        .into_iter()
        .find(|it| it.confidence > Confidence::Possible)
    else {
        return;
    };
    let is_stated = candidates[0].is_retry_stated;
    let first = &mut candidates[0].cause;
    if (is_stated || first.retry != Retry::NotKnown) && first.retry != best.retry {
        return;
    }
    first.retry = best.retry;
    if first.remedies.is_empty() {
        first.remedies = best.remedies;
    }
}

/// "Likely" means the best explanation, so one that blames something else cannot be likely too.
fn rank_the_others(candidates: &mut Vec<Candidate>) {
    if candidates.is_empty() {
        return;
    }
    let mut others = candidates.split_off(1);
    let first = &candidates[0].cause;
    if first.confidence > Confidence::Possible {
        let is_specific = first.record.is_some() || first.culprit.is_some();
        others.retain(|other| {
            let adds_nothing = weight(&other.signs) < WORTH_A_SECOND_PLACE
                || other.signs == [Sign::OnlyProviderWasChecked];
            !adds_nothing || (other.cause.record.is_some() && !is_specific)
        });
    }
    for other in &mut others {
        let ceiling = if other.cause.origin == first.origin {
            Confidence::Likely
        } else {
            Confidence::Possible
        };
        other.cause.confidence = other.cause.confidence.min(ceiling);
    }
    others.sort_by_key(|other| Reverse(other.cause.confidence));
    candidates.extend(others);
}
