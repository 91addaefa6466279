//! The upstream values that could have changed one attribute, and how each stands to it.

use super::Analysis;
use super::fit::{Fit, Sides, is_distinctive};
use super::pool::Pool;
use super::subject::Subject;
use super::supply::{Purpose, Sighting, SightingKind, Suppliers, Supply};
use super::trace::{Reach, ReachedPools};
use crate::model::{Address, Path, Shape, Step};
use crate::read::log::events::Event;
use crate::read::notation::mismatch::{Form, Mismatch};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub struct Suspect<'a> {
    pub supply: Rc<Supply<'a>>,
    pub connection: Connection,
    pub fit: Fit,
    /// The value that fits is one that two resources would hardly hold by chance.
    pub is_distinctive: bool,
    /// The log line in which its value changes, where that bears on this attribute.
    pub sighting: Option<Sighting<'a>>,
    /// Its new value is the one that turned up in the failing attribute.
    pub is_delivered: bool,
    /// It has an instance key that the reader has, or that a reference on the way names.
    pub is_namesake: bool,
    /// Its id stands in the failing value, as in `/app/release:2`.
    pub is_named: bool,
    /// What changed is a digest of its value.
    pub is_hashed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Connection {
    /// References lead to it, at this position of the trace's resources.
    Traced { end: usize, names_attribute: bool },
    /// The plan lists it as feeding some change, or the state as a dependency of the reader.
    Bridged,
    /// Only its value ties it to the failure.
    ByValue,
}

/// `mismatch` is `None` before the apply, and where the error names no attribute.
pub fn find<'a>(
    subject: &Subject<'a>,
    path: &Path,
    mismatch: Option<&Mismatch>,
    purpose: Purpose,
) -> Vec<Suspect<'a>> {
    let Some(reader) = &subject.address else {
        return Vec::new();
    };
    let pools = pools(subject, path, purpose);
    if pools.is_empty() {
        return Vec::new();
    }
    let sides = sides(subject, path, mismatch);
    let mut keys = subject.trace(path).reach.keys.clone();
    keys.extend(reader.keys().cloned());
    let mut suspects = Vec::new();
    for (connection, pool) in pools {
        for supply in pool.candidates(&keys, &sides) {
            if !subject.analysis.step() {
                break;
            }
            if *supply.address != *reader {
                suspects.push(Suspect::new(supply, connection, &keys, &sides));
            }
        }
    }
    trust_a_rare_word(&mut suspects);
    suspects.retain(Suspect::is_supported);
    suspects
}

/// Whether the files and the plan show every resource that feeds the attribute, and none of them
/// can have changed it.
pub fn all_are_cleared(subject: &Subject, mismatch: &Mismatch) -> bool {
    let trace = subject.trace(&mismatch.path);
    let names_attributes = trace
        .reach
        .resources
        .iter()
        .all(|end| !end.attribute.is_root());
    subject.unit.has_full_plan()
        && trace.is_whole()
        && names_attributes
        && find(subject, &mismatch.path, Some(mismatch), Purpose::Diagnosis).is_empty()
}

/// The one resource that a log shows updated whose id stands in the failing value.
pub fn only_one_named<'a>(subject: &Subject<'a>, mismatch: &Mismatch) -> Option<&'a Event> {
    let sides = sides(subject, &mismatch.path, Some(mismatch));
    let is_named = |id: &str| is_distinctive(id) && sides.fit_text(id) == Fit::Unchanged;
    let updates = sides
        .words()
        .flat_map(|word| subject.analysis.updates_by_word(word));
    let named: HashMap<&Address, &Event> = updates
        .filter(|event| event.id.as_deref().is_some_and(is_named))
        .map(|event| (&event.address, *event))
        .collect();
    let mut named = named.into_values();
    match (named.next(), named.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}

/// A word as short as `blue` is no chance when only one resource of the run holds it.
fn trust_a_rare_word(suspects: &mut [Suspect]) {
    let mut explaining = suspects
        .iter_mut()
        .filter(|suspect| suspect.fit == Fit::Explains);
    if let (Some(only), None) = (explaining.next(), explaining.next()) {
        let is_a_word = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count() >= 4;
        only.is_distinctive |= only
            .supply
            .promised
            .is_some_and(|value| value.texts().any(is_a_word));
    }
}

fn pools<'a>(
    subject: &Subject<'a>,
    path: &Path,
    purpose: Purpose,
) -> Vec<(Connection, Rc<Pool<'a>>)> {
    let analysis = subject.analysis;
    let trace = subject.trace(path);
    let mut pools = Vec::new();
    for (end, pool) in reached_pools(analysis, &trace.reach, purpose).iter() {
        let names_attribute = !trace.reach.resources[*end].attribute.is_root();
        pools.push((
            Connection::Traced {
                end: *end,
                names_attribute,
            },
            pool.clone(),
        ));
    }
    // The references may not be all there is: the plan drops locals and `dynamic` blocks.
    if trace.reach.has_gap || (!path.is_root() && subject.configures(path).is_none()) {
        pools.extend(untraced_pools(subject, purpose));
    }
    pools
}

/// Whether any resource comes into question for the attribute.
pub fn has_pools(subject: &Subject, path: &Path, purpose: Purpose) -> bool {
    !pools(subject, path, purpose).is_empty()
}

/// The resources that come into question where references do not show the way.
pub fn untraced_pools<'a>(
    subject: &Subject<'a>,
    purpose: Purpose,
) -> Vec<(Connection, Rc<Pool<'a>>)> {
    let (analysis, mut pools) = (subject.analysis, Vec::new());
    let mut add = |connection, suppliers| {
        let pool = analysis.pool(suppliers, purpose);
        if !pool.is_empty() {
            pools.push((connection, pool));
        }
    };
    match subject.recorded_dependencies() {
        Some(declarations) => {
            for declaration in declarations {
                add(
                    Connection::Bridged,
                    Suppliers::Dependency(declaration.clone()),
                );
            }
        }
        None if analysis.relevant_attributes().is_empty() => {
            add(Connection::ByValue, Suppliers::Updated)
        }
        None => add(Connection::Bridged, Suppliers::Relevant),
    }
    add(Connection::ByValue, Suppliers::Sighted);
    pools
}

fn reached_pools<'a>(
    analysis: &'a Analysis<'a>,
    reach: &Reach<'a>,
    purpose: Purpose,
) -> ReachedPools<'a> {
    if let Some(known) = reach.pools.borrow().get(&purpose) {
        return known.clone();
    }
    let mut pools = Vec::new();
    for (position, end) in reach.resources.iter().enumerate() {
        if purpose == Purpose::Prediction && !analysis.has_upstream_record(&end.address) {
            continue;
        }
        let pool = analysis.pool(
            Suppliers::Referenced(end.address.clone(), end.attribute.clone()),
            purpose,
        );
        if !pool.is_empty() {
            pools.push((position, pool));
        }
    }
    let pools: ReachedPools = pools.into();
    reach.pools.borrow_mut().insert(purpose, pools.clone());
    pools
}

/// From the error where it prints them, else the planned side from the plan.
fn sides(subject: &Subject, path: &Path, mismatch: Option<&Mismatch>) -> Sides {
    let printed = mismatch.filter(|it| it.form == Form::Changed || it.has_shape(Shape::SetElement));
    let mut planned = printed.and_then(|it| it.planned.as_ref());
    if planned.is_none() && !path.is_root() {
        planned = subject.planned_value(path);
    }
    let actual = printed
        .filter(|it| !it.cut)
        .and_then(|it| it.actual.as_ref());
    Sides::new(planned, actual)
}

impl<'a> Suspect<'a> {
    fn new(
        supply: Rc<Supply<'a>>,
        connection: Connection,
        keys: &HashSet<Step>,
        sides: &Sides,
    ) -> Self {
        let mut sighting = supply.sighting;
        let (mut fit, mut distinctive) = match (supply.promised, sighting.and_then(|it| it.old)) {
            (Some(promised), _) => sides.fit(promised),
            (None, Some(old)) => (sides.fit_text(old), is_distinctive(old)),
            (None, None) => (Fit::Untested, false),
        };
        let hashed = supply
            .hashable()
            .filter(|value| sides.lost_digest_of(value));
        if let Some(value) = hashed {
            (fit, distinctive) = (Fit::Explains, value.scalar().is_none_or(is_distinctive));
        }
        // With no plan, only the failing value can show that another attribute holds the id.
        let is_new_id = matches!(
            sighting,
            Some(Sighting {
                kind: SightingKind::NewId { .. },
                ..
            })
        );
        let may_not_hold_id =
            supply.promised.is_none() && supply.attribute.first_name() != Some("id");
        if is_new_id && may_not_hold_id && fit != Fit::Explains {
            (sighting, fit) = (None, Fit::Untested);
        }
        let delivered = sighting
            .and_then(|it| it.new)
            .filter(|new| sides.gained(new));
        distinctive = (distinctive && fit >= Fit::Present) || delivered.is_some_and(is_distinctive);
        let is_namesake = supply
            .address
            .keys()
            .last()
            .is_some_and(|key| keys.contains(key));
        let id = supply
            .change
            .and_then(|change| change.before().field("id")?.scalar());
        let is_named =
            id.is_some_and(|id| is_distinctive(id) && sides.fit_text(id) == Fit::Unchanged);
        Self {
            is_named,
            supply,
            connection,
            fit,
            is_distinctive: distinctive,
            sighting,
            is_delivered: delivered.is_some(),
            is_namesake,
            is_hashed: hashed.is_some(),
        }
    }

    /// The less that the references say, the more the values must.
    fn is_supported(&self) -> bool {
        let is_tied_by_value =
            self.fit >= Fit::Present || (self.fit == Fit::Untested && self.is_delivered);
        let is_sighted = self.sighting.is_some();
        match self.connection {
            _ if self.fit == Fit::Unchanged => false,
            Connection::Traced {
                names_attribute: true,
                ..
            } => true,
            Connection::Traced { .. } => {
                is_tied_by_value || is_sighted || self.supply.attribute.is_root()
            }
            Connection::Bridged => is_tied_by_value || is_sighted,
            // That two numbers both went from 1 to 2 shows nothing. That this run changed one of
            // them unplanned is a lead.
            Connection::ByValue => {
                let is_of_this_run = self.supply.traits.was_applied != Some(false);
                let has_new_id = matches!(
                    self.sighting,
                    Some(Sighting {
                        kind: SightingKind::NewId { .. },
                        ..
                    })
                );
                // An id hardly ever changes in an update, so that is a lead even where the error
                // shows no value.
                (has_new_id && self.fit == Fit::Untested)
                    || (is_tied_by_value && (self.is_distinctive || (is_sighted && is_of_this_run)))
            }
        }
    }
}
