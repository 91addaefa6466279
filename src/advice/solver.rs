//! Finds the lowest release that clears a set of records, and the last one before them all.

use super::faults::{AtHand, Fault};
use super::hold::{self, Refusal};
use super::pin::{Blocker, PinStatus};
use super::{Diagnosed, faults};
use crate::analysis::matching::module_call;
use crate::causes::cause::{Assumption, Confidence};
use crate::knowledge::format::{Record, Release, Role};
use crate::knowledge::record::Exposure;
use crate::model::{Address, Kind, ModuleCall, Version};
use crate::read::config::expr::Expr;
use crate::unit::Unit;
use crate::unit::versions::Setter;
use std::collections::HashSet;

pub struct Solver<'s, 'a> {
    pub unit: &'a Unit<'a>,
    pub component: &'s str,
    pub current: Option<&'s Version>,
    /// At least one.
    pub members: &'s [&'s Diagnosed<'s, 'a>],
    /// The records of the first causes.
    pub records: Vec<&'a Record>,
    pub rivals: Vec<Rival<'s>>,
    pub faults: Vec<Fault<'a>>,
    pub releases: Vec<Release>,
    pub at_hand: AtHand,
    failing_types: HashSet<&'s str>,
}

/// A record that fits as well as a first cause's, on other assumptions.
pub struct Rival<'s> {
    pub record: &'s Record,
    pub assumed: &'s [Assumption],
}

pub struct Solution<'s> {
    pub status: PinStatus,
    pub fixed_in: Option<&'s Version>,
    pub upgrade: Option<&'s Version>,
    pub hold: Option<&'s Version>,
    /// The release before the bug, where going back to it cannot work.
    pub refused_hold: Option<(&'s Version, Refusal)>,
    /// The upgrade, or else the hold; but the hold while a module shuts the upgrade out.
    pub target: Option<&'s Version>,
}

/// A fault that spans no more releases than this is stepped over even when it may not apply.
const SHORT_FAULT: usize = 6;

impl<'s, 'a> Solver<'s, 'a> {
    pub fn new(
        component: &'s str,
        current: Option<&'s Version>,
        members: &'s [&'s Diagnosed<'s, 'a>],
    ) -> Self {
        let unit = members[0].subject.unit;
        let mut seen = HashSet::new();
        let mut records = Vec::new();
        for member in members {
            if seen.insert(&member.cause.record) {
                records.extend(member.cause.record_in(unit.knowledge));
            }
        }
        let mut rivals = Vec::new();
        for cause in members.iter().flat_map(|member| member.other_causes) {
            let counts = cause.confidence > Confidence::Possible
                && cause.component.as_deref() == Some(component);
            if counts
                && seen.insert(&cause.record)
                && let Some(record) = cause.record_in(unit.knowledge)
            {
                rivals.push(Rival {
                    record,
                    assumed: &cause.assumed,
                });
            }
        }
        let failing = members
            .iter()
            .flat_map(|member| member.subject.address.iter().chain(&member.cause.culprit));
        let unnamed = unnamed_culprits(unit, members);
        let at_hand = faults::resources_at_hand(unit, failing.chain(&unnamed));
        let mut faults = faults::nearby(component, members, &at_hand);
        faults.retain(|fault| records.iter().all(|record| record.id != fault.record.id));

        // A team's record may name releases that no list has.
        let mut releases = unit.knowledge.releases(component).to_vec();
        for range in records.iter().flat_map(|record| &record.affected) {
            if let Some(fixed) = &range.fixed {
                add_release(&mut releases, fixed);
            }
        }
        let failing_types = members
            .iter()
            .map(|member| member.subject.resource_type())
            .collect();
        Self {
            unit,
            component,
            current,
            members,
            records,
            rivals,
            faults,
            releases,
            at_hand,
            failing_types,
        }
    }

    pub fn solve(&self) -> Solution<'_> {
        let fixed_in = self
            .records
            .iter()
            .filter_map(|record| self.fix_of(record))
            .max();
        let upgrade = match fixed_in {
            Some(_) => self.lowest_clearing(&self.records_to_clear()),
            None => None,
        };
        let before = self.last_before_all();
        let refused_hold =
            before.and_then(|release| Some((release, hold::refusal(self, release)?)));
        let hold = before.filter(|_| refused_hold.is_none());
        let is_open_regression = |record: &&Record| {
            self.fix_of(record).is_none() && record.range_for(self.current).introduced.is_some()
        };
        let upgrade_lands_in_a_bug = self.records.iter().any(is_open_regression);
        let (status, upgrade) = match (upgrade, hold) {
            (Some(_), None) if upgrade_lands_in_a_bug => (PinStatus::Conflict, None),
            (Some(_), _) if !upgrade_lands_in_a_bug => (PinStatus::Upgrade, upgrade),
            (_, Some(_)) => (PinStatus::Hold, None),
            _ if fixed_in.is_none() && before.is_none() => (PinStatus::NoVersionHelps, None),
            _ => (PinStatus::NotKnown, None),
        };
        let target = match upgrade {
            Some(blocked) if self.waits_for_a_module(blocked) => hold.or(upgrade),
            _ => upgrade.or(hold),
        };
        Solution {
            status,
            fixed_in,
            upgrade,
            hold,
            refused_hold,
            target,
        }
    }

    /// A rival that takes nothing on trust must be cleared too, and so must any when the version is
    /// not known.
    pub fn records_to_clear(&self) -> Vec<&Record> {
        let assumes_nothing = self.members[0].cause.assumed.is_empty();
        let mut records: Vec<&Record> = self.records.clone();
        for rival in &self.rivals {
            if self.current.is_none() || (rival.assumed.is_empty() && assumes_nothing) {
                records.push(rival.record);
            }
        }
        records.retain(|record| self.fix_of(record).is_some());
        records
    }

    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.releases.iter().map(|release| &release.version)
    }

    /// The `module` block that calls the component, with its path.
    pub fn module_call(&self) -> Option<(&'s [ModuleCall], &'a Expr)> {
        let mut subjects = self.members.iter().map(|member| member.subject);
        subjects.find_map(|subject| module_call(subject, self.component))
    }

    pub fn fix_of<'r>(&self, record: &'r Record) -> Option<&'r Version> {
        record.range_for(self.current).fixed.as_ref()
    }

    /// The lowest sound release with every fix; one that the constraints allow, if there is one.
    pub fn lowest_clearing(&self, records: &[&Record]) -> Option<&Version> {
        let clears = |version: &Version| {
            // A bug that came back has good releases before its last fix too.
            let has_the_fix = |record: &&Record| {
                Some(version) >= self.fix_of(record) && record.exposure(version) == Exposure::Fixed
            };
            self.current.is_none_or(|current| version > current) && records.iter().all(has_the_fix)
        };
        let has_fault = |release: &Release| {
            self.fault_in(&release.version, release.version.0.major)
                .is_some()
        };
        let mut lowest = None;
        for (index, release) in self.releases.iter().enumerate() {
            // A lone good release just before a fault is no place to stop: `>=` would land in the
            // fault. The constraint shuts the next major version out.
            let next = self.releases.get(index + 1);
            let next = next.filter(|it| it.version.0.major == release.version.0.major);
            let is_sound = clears(&release.version)
                && !release.withdrawn
                && !has_fault(release)
                && !next.is_some_and(has_fault);
            if is_sound && self.blockers(&release.version).is_empty() {
                return Some(&release.version);
            }
            if is_sound {
                lowest.get_or_insert(&release.version);
            }
        }
        lowest
    }

    /// `None` unless every bug has a known start.
    pub fn first_broken(&self) -> Option<&Version> {
        let mut starts = Vec::new();
        for record in &self.records {
            starts.push(record.range_for(self.current).introduced.as_ref()?);
        }
        starts.into_iter().min()
    }

    /// Only a bug with a known start has a release before it that is known to work.
    fn last_before_all(&self) -> Option<&Version> {
        let start = self.first_broken()?;
        let is_sound = |release: &&Release| {
            let version = &release.version;
            let has_a_bug = self
                .records
                .iter()
                .any(|record| record.exposure(version).is_open());
            version < start
                && !release.withdrawn
                && !has_a_bug
                && self.fault_in(version, version.0.major).is_none()
        };
        let last = &self.releases.iter().rfind(is_sound)?.version;
        // It must also be from before the bugs that the failure may be instead.
        Some(last).filter(|_| {
            self.records_to_clear()
                .iter()
                .all(|record| !record.exposure(last).is_open())
        })
    }

    /// The other fault that rules a release out, for a move within or into this major version.
    pub fn fault_in(&self, version: &Version, major: u64) -> Option<&Fault<'a>> {
        self.faults_in(version, major).next()
    }

    pub fn faults_in(&self, version: &Version, major: u64) -> impl Iterator<Item = &Fault<'a>> {
        self.faults.iter().filter(move |fault| {
            let range = fault.record.range_for(Some(version));
            let Some(fixed) = &range.fixed else {
                return false;
            };
            if !self.is_new(fault, version) {
                return false;
            }
            let is_regression = range.introduced.is_some();
            let spanned = self
                .versions()
                .filter(|it| Some(*it) >= range.start() && *it < fixed);
            (fault.applies && (is_regression || fixed.0.major == major))
                || spanned.count() <= SHORT_FAULT
        })
    }

    /// Whether moving to the release would bring the fault in. One that the reader lives with
    /// already is no reason.
    pub fn is_new(&self, fault: &Fault, version: &Version) -> bool {
        let record = fault.record;
        if record.exposure(version) != Exposure::Broken {
            return false;
        }
        let is_no_worse =
            |current: &Version| version < current && record.exposure(current) == Exposure::Broken;
        if self.current.is_some_and(is_no_worse) {
            return false;
        }
        let has_it_now = self
            .current
            .is_some_and(|current| record.exposure(current).is_open());
        // The reader's state is past an upgrade that did not fail on it.
        if has_it_now && record.pattern.kinds == [Kind::StateUpgradeFailed] {
            return false;
        }
        let is_regression = record.range_for(Some(version)).introduced.is_some();
        record.pattern.role == Role::Hazard
            || !has_it_now
            || (self.hits_a_failing_type(record) && is_regression)
    }

    pub fn hits_a_failing_type(&self, record: &Record) -> bool {
        let mut named = record.pattern.resources.iter();
        named.any(|it| self.failing_types.contains(it.as_str()))
    }

    /// Whether the move passes the start of a regression that no known release has fixed.
    pub fn may_be_new(&self, fault: &Fault, version: &Version) -> bool {
        let record = fault.record;
        record.pattern.role == Role::Hazard
            && record.exposure(version) == Exposure::Unproven
            && self
                .current
                .is_none_or(|current| !record.exposure(current).is_open())
    }

    /// The first later release of the same major version that brings a regression with no fix. `init`
    /// takes the newest release allowed, and would land in it.
    pub fn next_unfixed(&self, target: &Version) -> Option<(&'a Version, &Fault<'a>)> {
        let mut ahead = Vec::new();
        for fault in self.faults.iter().filter(|it| it.applies) {
            let range = fault.record.range_for(None);
            if let (Some(start), None) = (&range.introduced, &range.fixed)
                && start > target
                && start.0.major == target.0.major
            {
                ahead.push((start, fault));
            }
        }
        ahead.into_iter().min_by_key(|(start, _)| *start)
    }

    fn is_broken(&self, version: &Version) -> bool {
        self.records
            .iter()
            .any(|record| match record.exposure(version) {
                Exposure::Broken => true,
                // The reader's own failure shows it.
                Exposure::Unproven => self.current == Some(version),
                Exposure::Before | Exposure::Fixed => false,
            })
    }

    /// The releases to avoid between the hold, or the one in use, and the upgrade.
    pub fn excluded(&self, solution: &Solution) -> Vec<Version> {
        let Some(end) = solution.upgrade else {
            return Vec::new();
        };
        let start = solution.hold.or(self.current).or(solution.fixed_in);
        let mut excluded = Vec::new();
        for Release {
            version, withdrawn, ..
        } in &self.releases
        {
            let is_between = Some(version) >= start && version < end;
            if is_between
                && (*withdrawn
                    || self.is_broken(version)
                    || self.fault_in(version, end.0.major).is_some())
            {
                excluded.push(version.clone());
            }
        }
        excluded
    }

    /// Whether a constraint that the reader cannot edit shuts the release out.
    pub fn waits_for_a_module(&self, release: &Version) -> bool {
        let has_files = self.unit.modules.has_files();
        let mut blocking = self
            .unit
            .versions
            .bounds(self.component)
            .filter(|it| !it.admits(release));
        blocking.any(|bound| match bound.setter {
            Setter::Root => false,
            Setter::Module(_) => self
                .unit
                .files
                .edit(bound.requirement.extent.as_ref())
                .is_none(),
            // With no files, it is most likely the root module's own.
            Setter::NotAtHand => has_files,
        })
    }

    pub fn blockers(&self, target: &Version) -> Vec<Blocker> {
        let mut blockers = Vec::new();
        for bound in self.unit.versions.bounds(self.component) {
            if !bound.admits(target)
                && let Some(constraint) = &bound.constraint
            {
                blockers.push(Blocker {
                    setter: bound.setter.clone(),
                    constraint: constraint.to_string(),
                    source: bound.requirement.source.clone(),
                });
            }
        }
        blockers
    }
}

/// Stand-ins for the culprits of which the error shows only the type.
fn unnamed_culprits(unit: &Unit, members: &[&Diagnosed]) -> Vec<Address> {
    let mut culprits = Vec::new();
    for member in members.iter().filter(|it| it.cause.culprit.is_none()) {
        if let Some(record) = member.cause.record_in(unit.knowledge)
            && record.pattern.role == Role::Upstream
            && let [only] = &record.pattern.resources[..]
            && !only.contains('*')
        {
            culprits.push(Address::new(&[], &format!("{only}.NAME"), None));
        }
    }
    culprits
}

/// Keeps the list in order, and adds nothing that it has.
pub fn add_release(releases: &mut Vec<Release>, version: &Version) {
    if let Err(at) = releases.binary_search_by(|release| release.version.cmp(version)) {
        releases.insert(
            at,
            Release {
                version: version.clone(),
                date: String::new(),
                withdrawn: false,
            },
        );
    }
}
