//! Version advice for one unit: for each component, the releases that clear its faults together.

mod block;
mod caveats;
mod conflict;
mod edits;
mod faults;
mod hold;
mod names;
pub mod needs;
pub mod pin;
pub mod regressions;
mod solved;
mod solver;
pub mod strip;
pub mod upgrades;
pub mod warnings;

use crate::analysis::matching::{later_bug, version_in_use};
use crate::analysis::subject::Subject;
use crate::causes::cause::{Cause, Confidence, FixedBug};
use crate::knowledge::record::Exposure;

use crate::model::{Kind, Origin, Text, Version, text};
use pin::{Pin, PinStatus};
use regressions::Regressions;
use solver::Solver;
use std::collections::BTreeMap;

/// A finding or a risk that may call for advice.
pub struct Diagnosed<'s, 'a> {
    pub id: &'s str,
    pub subject: &'s Subject<'a>,
    pub cause: &'s Cause,
    pub other_causes: &'s [Cause],
    pub fixed_bugs: &'s [FixedBug],
}

/// What releases can do for a finding. Findings share advice only where this is the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect<'s> {
    /// Some release is known to be without the bug.
    Avoidable,
    /// Some release has the names that the configuration writes.
    OtherSchema,
    /// Its record knows of no such release.
    InEveryRelease,
    /// No record fits, but this one would on an earlier release.
    PastTheFix(&'s str),
    /// It looks like this record, whose bug came after the release in use.
    BeforeTheBug(&'s str),
    NotTheCode(Origin),
    NoRecord,
}

pub fn advise<'s, 'a: 's>(all: &[Diagnosed<'s, 'a>]) -> Vec<Pin> {
    let mut pins = Vec::new();
    let mut groups: BTreeMap<(Prospect, &str, Option<Version>), Vec<&Diagnosed>> = BTreeMap::new();
    for diagnosed in all {
        let Some(component) = diagnosed.cause.component.as_deref() else {
            continue;
        };
        if diagnosed.subject.kind == Kind::VersionConflict {
            pins.extend(conflict::pin(diagnosed, component));
            continue;
        }
        // Two calls of one module can be on two versions.
        let current = version_in_use(diagnosed.subject, component).map(|(version, _)| version);
        if let Some(prospect) = prospect(diagnosed, component, current.as_ref()) {
            groups
                .entry((prospect, component, current))
                .or_default()
                .push(diagnosed);
        }
    }
    for ((prospect, component, current), members) in groups {
        pins.push(pin(prospect, component, current, &members));
    }
    pins
}

/// `None` for errors about the state or the lock file, which are no matter of bugs and releases.
fn prospect<'s, 'a: 's>(
    diagnosed: &Diagnosed<'s, 'a>,
    component: &str,
    current: Option<&Version>,
) -> Option<Prospect<'s>> {
    let (subject, cause) = (diagnosed.subject, diagnosed.cause);
    match subject.kind {
        Kind::SchemaMismatch if names::is_about_releases(diagnosed) => {
            return Some(Prospect::OtherSchema);
        }
        Kind::SchemaMismatch | Kind::UnknownInstances | Kind::MissingFile
            if cause.record.is_none() =>
        {
            return None;
        }
        _ => {}
    }
    let record = cause.record_in(subject.unit.knowledge);
    if let Some(current) = current
        && cause.origin == Origin::Provider
        && diagnosed.fixed_bugs.is_empty()
        && record.is_none_or(|it| {
            it.exposure(current) != Exposure::Broken && cause.confidence == Confidence::Possible
        })
        && subject.has_failed()
        && let Some((later, _)) = later_bug(subject, component, current)
    {
        return Some(Prospect::BeforeTheBug(&later.id));
    }
    if let Some(record) = record {
        return Some(if record.range_for(current).has_an_end() {
            Prospect::Avoidable
        } else {
            Prospect::InEveryRelease
        });
    }
    let names_nothing = subject.address.is_none() && !subject.kind.is_known_by_message();
    if names_nothing || subject.kind == Kind::NewerProviderState {
        return None;
    }
    let is_elsewhere = matches!(cause.origin, Origin::Environment | Origin::Configuration);
    if is_elsewhere && cause.confidence > Confidence::Possible {
        return Some(Prospect::NotTheCode(cause.origin));
    }
    Some(
        match diagnosed
            .fixed_bugs
            .iter()
            .find(|fixed| fixed.component == component)
        {
            Some(fixed) => Prospect::PastTheFix(&fixed.record),
            None => Prospect::NoRecord,
        },
    )
}

fn pin(
    prospect: Prospect,
    component: &str,
    current: Option<Version>,
    members: &[&Diagnosed],
) -> Pin {
    let unit = members[0].subject.unit;
    let name = Text::component(component);
    let mut pin = Pin {
        component: component.to_owned(),
        serves: members.iter().map(|member| member.id.to_owned()).collect(),
        current: current.clone(),
        newest_known: unit.knowledge.releases(component).last().cloned(),
        ..Pin::default()
    };
    match prospect {
        Prospect::Avoidable | Prospect::InEveryRelease => {
            solved::fill(&mut pin, &Solver::new(component, current.as_ref(), members));
        }
        Prospect::OtherSchema => names::fill(&mut pin, members),
        Prospect::PastTheFix(record) => {
            if let Some(fixed) = members[0]
                .fixed_bugs
                .iter()
                .find(|fixed| fixed.record == record)
            {
                pin.status = PinStatus::PastTheFix;
                pin.fixed_in = Some(fixed.fixed_in.clone());
                pin.is_partial = !fixed.is_ruled_out();
                pin.advice = fixed.describe();
                pin.past_the_fix_of = Some(fixed.record.clone());
            }
        }
        Prospect::NotTheCode(Origin::Configuration) => {
            pin.status = PinStatus::NoVersionHelps;
            pin.advice = text!(
                "No version of the {} provider helps: the fix is in the configuration.",
                name
            );
        }
        Prospect::NotTheCode(_) => {
            pin.status = PinStatus::NoVersionHelps;
            pin.advice = text!(
                "No version of the {} provider helps: the fault is not in its code.",
                name
            );
        }
        Prospect::BeforeTheBug(_) => pin.advice = before_the_bug(&pin, members[0].subject),
        Prospect::NoRecord => fill_without_a_record(&mut pin, members),
    }
    if let (Some(current), Some(newest)) = (&current, &pin.newest_known)
        && *current > newest.version
    {
        pin.caveats.push(text!(
            "{} is newer than {}, the last release that Plan Doctor knows, so nothing is known of \
             it.",
            current,
            &newest.version
        ));
    }
    pin
}

fn fill_without_a_record(pin: &mut Pin, members: &[&Diagnosed]) {
    let related = related_fix(pin, members[0]);
    let is_known_by_message = members
        .iter()
        .all(|it| it.subject.kind.is_known_by_message());
    // A fix that may be related is a better lead than the releases around.
    let nearby = if related.is_none() && is_known_by_message {
        neighbours(pin, members[0].subject)
    } else {
        None
    };
    pin.advice = nearby.unwrap_or_else(|| without_a_record(pin));
    pin.caveats.extend(related);
}

/// A record that is only among the other causes is no ground for advice, but worth a try.
fn related_fix(pin: &Pin, diagnosed: &Diagnosed) -> Option<Text> {
    let mut causes = diagnosed.other_causes.iter();
    let cause =
        causes.find(|it| it.record.is_some() && it.component.as_ref() == Some(&pin.component))?;
    let record = cause.record_in(diagnosed.subject.unit.knowledge)?;
    Some(text!(
        "One fix may be related, though nothing ties it to your error: {} fixed \"{}\".",
        record.range_for(pin.current.as_ref()).fixed.as_ref()?,
        record.title()
    ))
}

fn before_the_bug(pin: &Pin, subject: &Subject) -> Text {
    let later = pin
        .current
        .as_ref()
        .and_then(|it| later_bug(subject, &pin.component, it));
    let (Some(current), Some((record, introduced))) = (&pin.current, later) else {
        return without_a_record(pin);
    };
    text!(
        "This looks like \"{}\", which came with {} {}. Your inputs say {}, which is earlier. Which release really ran? Look at the `init` output of the job that failed. If it was {}, this is another bug.",
        record.title(),
        Text::component(&pin.component),
        introduced,
        current,
        current
    )
}

fn without_a_record(pin: &Pin) -> Text {
    let name = Text::component(&pin.component);
    let mut advice = text!("We have no record for {} that clearly fits. ", &name);
    if let Some(current) = pin
        .current
        .as_ref()
        .filter(|current| !current.0.pre.is_empty())
    {
        advice.push(text!(
            "{} is a pre-release, so first try a final release. ",
            current
        ));
    }
    advice.push("If it began with an upgrade, go back to the last release that worked.");
    match pin.newest_known.as_ref().map(|release| &release.version) {
        Some(newest) if pin.current.as_ref().is_none_or(|current| current < newest) => {
            advice.push(text!(
                " Otherwise try the newest, which is {} as far as we know.",
                newest
            ));
        }
        _ => advice.push(" Otherwise see whether there is a newer one."),
    }
    advice
}

/// A crash and its like mostly come with one release, and go with one of the next.
fn neighbours(pin: &Pin, subject: &Subject) -> Option<Text> {
    let current = pin.current.as_ref()?;
    let at_hand = faults::resources_at_hand(subject.unit, subject.address.iter());
    let regressions = Regressions::new(subject.analysis, &pin.component, &at_hand);
    let offered = regressions.releases.iter();
    let offered = offered.filter(|it| regressions.is_good(it, &[]));
    let offered: Vec<&Version> = offered.map(|it| &it.version).collect();
    let later = &offered[offered.partition_point(|it| *it <= current)..];
    let last_patch = later.iter().rfind(|it| it.series() == current.series());
    let next = last_patch.or(later.first())?;
    let mut advice = text!(
        "We have no record for {} that clearly fits. Try {}",
        Text::component(&pin.component),
        *next
    );
    if let Some(newest) = later
        .iter()
        .rfind(|it| it.0.major == next.0.major)
        .filter(|it| *it != next)
    {
        advice.push(text!(", and then {}", *newest));
    }
    advice.push(". If it began with an upgrade, go back to the last release that worked");
    if let Some(before) = offered
        .iter()
        .rfind(|it| it.series() < current.series() && it.0.major == current.0.major)
    {
        advice.push(text!(", perhaps {}", *before));
    }
    advice.push(".");
    Some(advice)
}
