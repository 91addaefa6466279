//! A plan's changes, indexed by every way in which a reference can name them.

use crate::model::component::provider_name;
use crate::model::{Action, Address, ModuleCall, module_prefix};
use crate::read::plan::change::Change;
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Changes<'a> {
    pub all: &'a [Change],
    resource_types: BTreeSet<&'a str>,
    defers_a_read: bool,
    /// By the plan's spelling.
    provider_names: HashMap<&'a str, Option<String>>,
    by_address: HashMap<&'a str, &'a Change>,
    /// Each change under its address with the last key dropped, the last two, and so on.
    by_pattern: HashMap<String, Vec<&'a Change>>,
    /// By the path of each module around it, without keys.
    largest_in_module: OnceCell<HashMap<String, &'a Change>>,
}

impl<'a> Changes<'a> {
    pub fn new(all: &'a [Change]) -> Self {
        let mut changes = Self {
            all,
            ..Self::default()
        };
        for change in all {
            changes.defers_a_read |= change.address.is_data();
            changes
                .resource_types
                .insert(change.address.resource_type());
            let name = changes.provider_names.entry(&change.provider);
            name.or_insert_with(|| provider_name(&change.provider));
            changes.by_address.insert(change.address.as_str(), change);
            let mut pattern = change.address.without_last_key();
            while let Some(wider) = pattern {
                pattern = wider.without_last_key();
                changes
                    .by_pattern
                    .entry(wider.text)
                    .or_default()
                    .push(change);
            }
        }
        changes
    }

    pub fn of(&self, address: &Address) -> Option<&'a Change> {
        self.by_address.get(address.as_str()).copied()
    }

    pub fn provider_of(&self, address: &Address) -> Option<String> {
        self.provider_names[self.of(address)?.provider.as_str()].clone()
    }

    /// A change to a managed resource in the module or below it: an update only if all are.
    pub fn largest_in(&self, module: &[ModuleCall]) -> Option<&'a Change> {
        let by_module = self.largest_in_module.get_or_init(|| {
            let mut by_module: HashMap<String, &Change> = HashMap::new();
            for change in self.all.iter().filter(|it| !it.address.is_data()) {
                for depth in 1..=change.address.modules.len() {
                    let prefix = module_prefix(&change.address.modules[..depth], false);
                    let largest = by_module.entry(prefix).or_insert(change);
                    if largest.action == Action::Update {
                        *largest = change;
                    }
                }
            }
            by_module
        });
        by_module.get(&module_prefix(module, false)).copied()
    }

    pub fn defers_a_read(&self) -> bool {
        self.defers_a_read
    }

    pub fn resource_types(&self) -> impl Iterator<Item = &'a str> {
        self.resource_types.iter().copied()
    }

    /// The changes that a reference may mean. A missing key stands for any.
    pub fn matching(&self, pattern: &Address) -> Vec<&'a Change> {
        if let Some(only) = self.of(pattern) {
            return vec![only];
        }
        if let Some(instances) = self.by_pattern.get(pattern.as_str()) {
            return instances.clone();
        }
        // The index has no entry for a key that follows a missing one: `module.a.aws_vpc.b[0]`.
        let Some(first_open) = pattern.modules.iter().position(|call| call.key.is_none()) else {
            return Vec::new();
        };
        let mut modules = pattern.modules.clone();
        for call in &mut modules[first_open..] {
            call.key = None;
        }
        let wider = Address::new(&modules, &pattern.local, None);
        let instances = self
            .by_pattern
            .get(wider.as_str())
            .into_iter()
            .flatten()
            .copied();
        instances
            .filter(|change| change.address.is_instance_of(pattern))
            .collect()
    }
}
