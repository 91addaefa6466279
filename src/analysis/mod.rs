//! Questions about one unit: what feeds an attribute, what could have changed it, which records
//! fit, and what became of the resource. It names no cause.

pub mod aftermath;
pub mod clash;
pub mod conditions;
pub mod crash;
pub mod deferral;
pub mod evidence;
pub mod files;
pub mod fit;
pub mod inside;
pub mod matching;
pub mod names;
pub mod placeholder;
mod plan_quote;
mod pool;
pub mod provisioners;

pub mod subject;
pub mod supply;
pub mod suspects;
pub mod trace;
mod walk;

use crate::knowledge::format::Record;
use crate::model::{Address, ModuleCall, Path, Value, Version, module_prefix};
use crate::read::log::events::{Event, Operation};
use crate::unit::Unit;
use files::within_module;
use pool::Pool;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use supply::{Purpose, RelevantAttributes, Suppliers};
use trace::Reach;
use walk::Origins;

/// A unit, and the answers that many of its resources share.
pub struct Analysis<'a> {
    pub unit: &'a Unit<'a>,
    reaches: RefCell<HashMap<Origins, Rc<Reach<'a>>>>,
    pools: RefCell<HashMap<(Suppliers, Purpose), Rc<Pool<'a>>>>,
    unknown_attributes: RefCell<HashMap<(Address, Path), bool>>,
    relevant_attributes: OnceCell<RelevantAttributes>,
    has_supplier_with_record: OnceCell<bool>,
    updates_by_word: OnceCell<HashMap<&'a str, Vec<&'a Event>>>,
    records_by_type: RefCell<HashMap<String, Rc<[&'a Record]>>>,
    allowed_releases: RefCell<HashMap<String, Rc<[&'a Version]>>>,
    /// By module, and in each by the file's path.
    file_writers: RefCell<HashMap<String, HashMap<&'a str, &'a str>>>,
    steps_left: Cell<usize>,
    was_cut: Cell<bool>,
}

/// How many references may be followed, for a unit and for each of its changes and errors.
/// Resources with the same references share one trace, and a real one follows tens. The bound keeps
/// a configuration in which everything reaches everything from taking hours.
const STEPS_FOR_A_UNIT: usize = 1_000_000;
const STEPS_FOR_A_RESOURCE: usize = 1_000;

const MOST_UPDATES_FOR_A_WORD: usize = 16;

impl<'a> Analysis<'a> {
    pub fn new(unit: &'a Unit<'a>) -> Self {
        let resources = unit.changes.all.len() + unit.errors.len();
        Self {
            unit,
            reaches: RefCell::default(),
            pools: RefCell::default(),
            unknown_attributes: RefCell::default(),
            relevant_attributes: OnceCell::new(),
            has_supplier_with_record: OnceCell::new(),
            updates_by_word: OnceCell::new(),
            records_by_type: RefCell::default(),
            allowed_releases: RefCell::default(),
            file_writers: RefCell::default(),
            steps_left: Cell::new(
                STEPS_FOR_A_RESOURCE
                    .saturating_mul(resources)
                    .saturating_add(STEPS_FOR_A_UNIT),
            ),
            was_cut: Cell::new(false),
        }
    }

    /// Takes one step of a search; false once there are none left.
    fn step(&self) -> bool {
        match self.steps_left.get() {
            0 => {
                self.was_cut.set(true);
                false
            }
            left => {
                self.steps_left.set(left - 1);
                true
            }
        }
    }

    /// Whether some reference was not followed, so that a cause or a risk may be missing.
    pub fn search_was_cut(&self) -> bool {
        self.was_cut.get()
    }

    /// Whether any instance has the attribute unknown at plan time. `None` when only a plan could
    /// tell.
    pub fn is_unknown(&self, pattern: &Address, attribute: &Path) -> Option<bool> {
        if self.unit.plan.is_none() {
            return if pattern.is_data() { Some(false) } else { None };
        }
        let mut known = self.unknown_attributes.borrow_mut();
        let answer = known
            .entry((pattern.clone(), attribute.clone()))
            .or_insert_with(|| {
                let instances = self.unit.changes.matching(pattern);
                instances
                    .iter()
                    .any(|it| it.after().at(&attribute.0).is_some_and(Value::has_unknown))
            });
        Some(*answer)
    }

    /// The resource of a module that is written to make the file at this path.
    pub fn file_writer(&self, scope: &[ModuleCall], path: &str) -> Option<&'a str> {
        let mut known = self.file_writers.borrow_mut();
        let by_path = known.entry(module_prefix(scope, false)).or_insert_with(|| {
            let writers = &self.unit.knowledge.providers().file_writers;
            let mut by_path = HashMap::new();
            for (local, body) in self.unit.modules.at(scope).named("") {
                if let Some(writer) = local.rsplit('.').nth(1).and_then(|kind| writers.get(kind))
                    && let Some(path) = body.expr().text_of(&writer.path)
                {
                    by_path.entry(within_module(path)).or_insert(local);
                }
            }
            by_path
        });
        by_path.get(within_module(path)).copied()
    }

    /// The finished updates whose id ends in this word.
    fn updates_by_word(&self, word: &str) -> &[&'a Event] {
        let index = self.updates_by_word.get_or_init(|| {
            let mut index: HashMap<&str, Vec<&Event>> = HashMap::new();
            for event in self.unit.all_events() {
                if event.complete
                    && event.operation == Operation::Update
                    && let Some((_, last)) =
                        event.id.as_deref().and_then(|id| fit::words(id).last())
                {
                    index.entry(last).or_default().push(event);
                }
            }
            // A word that many ids end in singles out none of them.
            index.retain(|_, events| events.len() <= MOST_UPDATES_FOR_A_WORD);
            index
        });
        index.get(word).map_or(&[], Vec::as_slice)
    }

    /// The records that cover a resource type, of any component.
    pub fn records_for(&self, resource_type: &str) -> Rc<[&'a Record]> {
        if let Some(known) = self.records_by_type.borrow().get(resource_type) {
            return known.clone();
        }
        let covering: Rc<[&Record]> = self.unit.knowledge.records_for(resource_type).collect();
        self.records_by_type
            .borrow_mut()
            .insert(resource_type.to_owned(), covering.clone());
        covering
    }

    /// The known releases that every constraint admits; none when there is no constraint.
    pub fn allowed_releases(&self, component: &str) -> Rc<[&'a Version]> {
        let mut known = self.allowed_releases.borrow_mut();
        let allowed = known.entry(component.to_owned()).or_insert_with(|| {
            let bounds = self.unit.versions.bounds(component);
            let constraints: Vec<_> = bounds.filter(|bound| bound.constraint.is_some()).collect();
            if constraints.is_empty() {
                return Rc::default();
            }
            let releases = self
                .unit
                .knowledge
                .releases(component)
                .iter()
                .map(|it| &it.version);
            releases
                .filter(|version| constraints.iter().all(|it| it.admits(version)))
                .collect()
        });
        allowed.clone()
    }
}
