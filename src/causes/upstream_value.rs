//! Another resource changed a value that it had planned as known.

use super::draft::{Draft, Need};
use super::{Rule, known_bug};
use crate::case::matching::{self, Match};
use crate::case::{Case, cite};
use crate::input::syntax::leaf::{Form, Leaf};
use crate::input::syntax::path::Path;
use crate::input::syntax::value::Value;
use crate::knowledge::format::{Basis, Kind, Origin, Role, Shape};
use crate::knowledge::record::Exposure;
use crate::report::model::{Confidence, Evidence, Footing, Step};
use crate::text::{code, shell_word};
use crate::trace::Trace;
use crate::trace::fit::{Fit, Sides};
use crate::trace::suspects::{Link, Search, SightingKind, Suspect};

pub const RULE: Rule = Rule {
    id: "upstream-value-changed",
    title: "A value upstream changed although its plan had kept it",
    explanation: "A resource that is about to change should plan its computed attributes as unknown. When its provider \
        keeps the old value instead, Terraform forgives that resource, and the first one that reads the value fails in \
        its place. The provider named in the error did nothing wrong.",
    check,
};

/// The weight of evidence from which a suspect is the best explanation.
const LIKELY_WEIGHT: i32 = 5;

/// A suspect, written up.
pub struct Accusation {
    pub weight: i32,
    pub draft: Draft,
    /// A record says that this plan is bound to fail, and the references bear it out.
    pub is_foreseen: bool,
}

fn check(case: &Case) -> Vec<Draft> {
    if case.kind != Kind::InconsistentFinalPlan {
        return Vec::new();
    }
    let values: Vec<&Leaf> = case.leaves.iter().copied().filter(|leaf| !leaf.path.is_root()).collect();
    let mut accused: Vec<Accusation> = values.iter().flat_map(|leaf| accuse(case, &leaf.path, Some(leaf))).collect();
    if values.is_empty() {
        accused = accuse(case, &Path::default(), None);
    }
    accused.sort_by_key(|accusation| -accusation.weight);
    let mut distinct: Vec<Accusation> = Vec::new();
    for accusation in accused.into_iter().filter(|it| it.weight > 0) {
        if distinct.len() < 3
            && distinct.iter().all(|known| known.draft.cause.culprit != accusation.draft.cause.culprit)
        {
            distinct.push(accusation);
        }
    }
    // With two equally good suspects, neither is established.
    let is_tie = matches!(distinct.as_slice(), [a, b, ..] if a.weight == b.weight);
    let mut drafts: Vec<Draft> = distinct.into_iter().map(|accusation| accusation.draft).collect();
    for (index, draft) in drafts.iter_mut().enumerate() {
        if index > 0 || is_tie {
            draft.cause.confidence = Confidence::Possible;
        }
    }
    if drafts.is_empty() { values.iter().find_map(|leaf| unnamed(case, leaf)).into_iter().collect() } else { drafts }
}

/// Everything upstream of one attribute that could change it. `leaf` is `None` before the apply.
pub fn accuse(case: &Case, path: &Path, leaf: Option<&Leaf>) -> Vec<Accusation> {
    let Some(victim) = &case.address else { return Vec::new() };
    let trace = case.trace(path);
    let shows_values = leaf.filter(|leaf| leaf.form == Form::Changed || leaf.has_shape(Shape::SetElement));
    let planned =
        shows_values.and_then(|leaf| leaf.planned.as_ref()).or_else(|| case.planned(path).filter(|_| !path.is_root()));
    let search = Search {
        stack: case.stack,
        victim,
        unit: case.errors.first().and_then(|error| error.unit.as_deref()),
        trace: &trace,
        sides: Sides::new(planned, shows_values.filter(|leaf| !leaf.cut).and_then(|leaf| leaf.actual.as_ref())),
        look_further: trace.has_gap || (!path.is_root() && case.configures(path).is_none()),
    };
    let suspects = search.run();
    let mut weighed: Vec<(i32, &Suspect, Option<Match>)> = suspects
        .iter()
        .take_while(|_| case.stack.step())
        .map(|suspect| {
            let record = record_for(case, suspect);
            (suspect.weight(case.stack, victim) + if record.is_some() { 3 } else { 0 }, suspect, record)
        })
        .collect();
    weighed.sort_by_key(|(weight, ..)| -weight);
    weighed
        .iter()
        .take(4)
        .map(|(weight, suspect, record)| write_up(case, (path, leaf), &trace, suspect, record.as_ref(), *weight))
        .collect()
}

/// The record of the suspect's own bug. Its conditions are about the suspect, not about the failing resource.
fn record_for<'a>(case: &Case<'_, 'a>, suspect: &Suspect) -> Option<Match<'a>> {
    let records = case.stack.records_for(suspect.address.resource_type());
    records.iter().any(|record| record.pattern.role == Role::Upstream).then_some(())?;
    let culprit = Case::new(case.stack, case.secrets, case.kind, Some(suspect.address.clone()), Vec::new());
    let dotted = suspect.attribute.dotted();
    let is_unplanned = |record: &crate::knowledge::format::Record| {
        let kept = |name: &String| culprit.planned(&Path::parse(name)).is_some_and(|value| *value != Value::Unknown);
        let is_seen_in_id = matches!(suspect.sighting.map(|it| it.kind), Some(SightingKind::NewId { .. }));
        if dotted.is_empty() {
            record.pattern.attributes.iter().any(kept)
        } else {
            is_seen_in_id || record.pattern.covers_attribute(&dotted)
        }
    };
    let covering =
        matching::candidates(&culprit, Role::Upstream).into_iter().filter(|(record, _)| is_unplanned(record));
    let matches =
        covering.filter_map(|(record, component)| Match::new(&culprit, record, component, &suspect.attribute, None));
    let unfixed = matches.filter(|found| found.exposure != Some(Exposure::Fixed));
    unfixed
        .rev()
        .max_by_key(|it| (it.assumed.is_empty(), it.exposure == Some(Exposure::Broken), it.record.pattern.predicts))
}

fn write_up(
    case: &Case,
    (path, leaf): (&Path, Option<&Leaf>),
    trace: &Trace,
    suspect: &Suspect,
    record: Option<&Match>,
    weight: i32,
) -> Accusation {
    let is_exact = matches!(suspect.link, Link::Traced { exact: true, .. });
    let is_seen = suspect
        .sighting
        .is_some_and(|it| (it.delivered && suspect.fit == Fit::Explains) || (is_exact && suspect.fit >= Fit::Present));
    let is_certain_record = record.is_some_and(|it| {
        it.record.basis == Basis::Reproduced && it.exposure == Some(Exposure::Broken) && it.assumed.is_empty()
    });
    let confidence =
        if !case.errors.is_empty() && (is_seen || (is_certain_record && is_exact && suspect.fit == Fit::Explains)) {
            Confidence::Confirmed
        } else if weight >= LIKELY_WEIGHT {
            Confidence::Likely
        } else {
            Confidence::Possible
        };
    let footing = match (suspect.fit, suspect.sighting) {
        (Fit::Explains, _) | (_, Some(_)) => Footing::Shown,
        _ if confidence == Confidence::Possible && suspect.fit != Fit::Present => Footing::Usual,
        _ => Footing::Traced,
    };
    let culprit = code(suspect.address.as_str());
    let what = if suspect.attribute.is_root() {
        "a value".to_owned()
    } else {
        format!("its {}", code(suspect.attribute.bare()))
    };
    let verdict = if case.errors.is_empty() {
        format!("{culprit} is set to change {what} although the plan keeps it, and {} reads it.", case.attribute(path))
    } else {
        format!(
            "The culprit is {culprit}: it changed {what} during the apply although the plan had kept it, and {} reads it.",
            case.attribute(path)
        )
    };
    let mut draft = RULE.draft(Origin::UpstreamResource, confidence, verdict).footing(footing);
    draft = draft.evidence(evidence(case, path, leaf, trace, suspect)).settled_by(&[
        Need::Plan,
        Need::TraceLog,
        Need::Configuration,
    ]);
    draft = if case.errors.is_empty() {
        draft
    } else {
        draft.apply_again(case, "the value upstream has settled now, until that resource next changes.")
    };
    draft = draft.step(Step::run(
        format!("Whenever {culprit} changes, apply it on its own first. Or read an argument that you set on it in place of {what}."),
        format!("{} apply -target={}", case.command(), shell_word(suspect.address.as_str())),
    ));
    draft.cause.culprit = Some(suspect.address.to_string());
    draft.cause.component = case.stack.provider_of(Some(&suspect.address), None);
    let hops = match suspect.link {
        Link::Traced { end, .. } => trace.labels(end),
        _ => vec!["…".to_owned()],
    };
    let victim = case.address.as_ref().map(|address| format!("{address}{path}"));
    draft.cause.path =
        std::iter::once(format!("{}{}", suspect.address, suspect.attribute)).chain(hops).chain(victim).collect();

    let is_linked = is_exact
        || (suspect.fit >= Fit::Present && !matches!(suspect.link, Link::ByValue) && weight >= LIKELY_WEIGHT + 3);
    let is_foreseen = is_linked && record.is_some_and(|it| it.record.pattern.predicts && it.assumed.is_empty());
    if let Some(found) = record {
        draft = with_record(draft, case, found);
    }
    Accusation { weight, draft, is_foreseen }
}

fn with_record(mut draft: Draft, case: &Case, found: &Match) -> Draft {
    draft.cause.title.clone_from(&found.record.title);
    draft.cause.explanation = format!(
        "{} Terraform forgives that, and the resource that reads the value fails in its place.",
        found.record.explanation
    );
    known_bug::with_record(draft, case, found)
}

fn evidence(case: &Case, path: &Path, leaf: Option<&Leaf>, trace: &Trace, suspect: &Suspect) -> Vec<Evidence> {
    let (culprit, supplied) =
        (code(suspect.address.as_str()), code(format!("{}{}", suspect.address, suspect.attribute)));
    let mut evidence = Vec::new();
    match suspect.sighting.map(|sighting| sighting.kind) {
        Some(SightingKind::Warning(warning, seen)) => {
            let change = seen.sides().map(|(old, new)| format!(" from {} to {}", case.show(old), case.show(new)));
            evidence.push(cite(
                format!("Terraform logged that {supplied} changed{}, and tolerated it.", change.unwrap_or_default()),
                Some(&warning.source),
            ));
        }
        Some(SightingKind::NewId { started, finished }) => {
            evidence.push(cite(format!("The update of {culprit} began with one id"), Some(&started.source)));
            evidence.push(cite("and ended with another.", Some(&finished.source)));
        }
        None => evidence.extend(
            case.stack
                .applied(&suspect.address)
                .map(|it| cite(format!("{culprit} was applied just before the failure."), Some(&it.source))),
        ),
    }
    if let Some(change) = suspect.change {
        let kept = change.after().at(&suspect.attribute.0).filter(|_| !suspect.attribute.is_root());
        let promise =
            kept.map(|value| format!(", yet takes {} to be {}", code(suspect.attribute.bare()), case.show(value)));
        evidence.push(case.cite_plan(
            change,
            &suspect.attribute,
            format!("The plan is to {} {culprit}{}.", change.action.verb(), promise.unwrap_or_default()),
        ));
    }
    let plan = case.change.map(|change| &change.source);
    evidence.push(match suspect.link {
        Link::Traced { .. } => {
            cite(format!("{} is computed from {supplied}.", case.attribute(path)), trace.source().or(plan))
        }
        Link::Bridged => {
            cite(format!("The plan leaves out locals and `dynamic` blocks, but lists {culprit} as a dependency."), plan)
        }
        Link::ByValue => {
            cite(format!("No input shows a reference to {culprit}; only its value ties it to the failure."), None)
        }
    });
    let fit = match suspect.fit {
        Fit::Explains => "That old value is exactly the part of the failing attribute that changed.",
        Fit::Present => "That old value is in the failing attribute as it was planned.",
        _ => return evidence,
    };
    evidence.push(if leaf.is_some() { case.cite_error(leaf, fit) } else { cite(fit, plan) });
    evidence
}

/// A value changed and no input shows where it comes from.
fn unnamed(case: &Case, leaf: &Leaf) -> Option<Draft> {
    let is_value = match leaf.form {
        Form::Changed => {
            leaf.planned.iter().chain(&leaf.actual).all(|side| !side.is_blank() || matches!(side, Value::Bool(_)))
        }
        Form::PlannedElementUnmatched => leaf.planned.as_ref().is_none_or(|element| !element.has_unknown()),
        form => matches!(form, Form::Sensitive | Form::ElementVanished),
    };
    let trace = case.trace(&leaf.path);
    let has_no_supplier = trace.declared
        && !trace.has_gap
        && case.configures(&leaf.path).is_some()
        && trace.ends.iter().all(|end| !end.is_resource());
    if !is_value || has_no_supplier {
        return None;
    }
    let is_step = leaf.scalars().is_some_and(|(old, new)| differ_by_a_number(old, new));
    let footing = if leaf.form == Form::Changed { Footing::Usual } else { Footing::Hint };
    let verdict = format!(
        "{} reads a value that another resource changed during the apply; the inputs do not show which one.",
        case.attribute(&leaf.path)
    );
    let shown = match leaf.sides() {
        Some((old, new)) if is_step => {
            format!("It went from {} to {}, as a version or a revision does.", case.show(old), case.show(new))
        }
        _ => "The value was known at plan time, and was another by the time that this resource was applied.".to_owned(),
    };
    let draft = RULE
        .draft(Origin::UpstreamResource, if is_step { Confidence::Likely } else { Confidence::Possible }, verdict)
        .footing(footing)
        .seen(case, Some(leaf), shown)
        .apply_again(case, "a value upstream has settled by now.")
        .step(Step::say(format!("Follow the expression of {} back to a resource that this run updated. Its provider is the one to upgrade or report to.", code(leaf.path.bare()))))
        .settled_by(&[Need::Plan, Need::TraceLog, Need::Configuration]);
    Some(match recognised_by_value(case, leaf) {
        Some(found) => {
            let mut draft = with_record(draft, case, &found).footing(Footing::AssumedRecord);
            draft.cause.confidence = Confidence::Likely;
            draft.cause.verdict = format!(
                "{} reads a value that an {} upstream changed during the apply.",
                case.attribute(&leaf.path),
                code(&found.record.pattern.resources[0])
            );
            draft
        }
        None => draft,
    })
}

/// Some values, such as an ARN, tell which type of resource they come from.
fn recognised_by_value<'a>(case: &Case<'_, 'a>, leaf: &Leaf) -> Option<Match<'a>> {
    let (planned, nobody) = (leaf.planned.as_ref()?, Case::new(case.stack, case.secrets, case.kind, None, Vec::new()));
    let upstream = case.stack.knowledge.records().iter().filter(|record| record.pattern.role == Role::Upstream);
    upstream
        .filter(|record| record.pattern.planned.as_ref().is_some_and(|it| matching::value_matches(case, it, planned)))
        .filter(|record| {
            record
                .pattern
                .actual
                .as_ref()
                .is_none_or(|it| leaf.actual.iter().all(|value| matching::value_matches(case, it, value)))
        })
        .filter_map(|record| Match::new(&nobody, record, record.component.clone(), &Path::default(), None))
        .find(|found| found.exposure != Some(Exposure::Fixed))
}

fn differ_by_a_number(old: &str, new: &str) -> bool {
    let words = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let numbers = |text: &'_ str| {
        text.split(|c: char| !c.is_ascii_digit())
            .map(|it| it.parse::<u128>().ok())
            .filter(Option::is_some)
            .collect::<Vec<_>>()
    };
    let changed: Vec<_> = numbers(old).into_iter().zip(numbers(new)).filter(|(a, b)| a != b).collect();
    words(old) == words(new) && !changed.is_empty() && changed.iter().all(|(a, b)| a < b)
}
