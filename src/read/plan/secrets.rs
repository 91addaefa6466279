//! Gathers the values that a plan marks sensitive. The plan holds them in clear text.

use super::wire::{self, Raw};
use crate::model::Value;
use memchr::memmem::Finder;
use serde_json::value::RawValue;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::LazyLock;

#[derive(Default)]
pub struct Collector {
    pub found: Vec<String>,
    /// Resources of one type mostly have the same mask.
    masks: HashMap<String, Rc<Value>>,
}

impl Collector {
    pub fn all_of(&mut self, value: Raw) {
        self.walk(wire::text(value), &Value::Bool(true));
    }

    /// Of its changes, drift, outputs and variables.
    pub fn of_plan(&mut self, root: &wire::Root) {
        let resources = root
            .resource_changes
            .iter()
            .chain(&root.resource_drift)
            .flatten();
        for resource in resources {
            self.of_change(&resource.change);
        }
        for output in root.output_changes.iter().flat_map(BTreeMap::values) {
            self.of_change(output);
        }
        let Some(configuration) = &root.configuration else {
            return;
        };
        for (name, variable) in root.variables.iter().flatten() {
            if configuration
                .root_module
                .variables
                .get(name)
                .is_some_and(|it| it.sensitive)
            {
                self.all_of(variable.value);
            }
        }
    }

    fn of_change(&mut self, change: &wire::Change) {
        let [before, after] = change.sides();
        self.masked(after, change.after_sensitive);
        if !change.is_no_op() {
            self.masked(before, change.before_sensitive);
        }
    }

    /// Only the parts under a `true` are parsed: most of a resource is not sensitive.
    pub fn masked(&mut self, value: &str, mask: Raw) {
        let mask = wire::text(mask);
        if !value.is_empty() && has_true(mask) {
            let parse = || {
                Rc::new(marked_parts(
                    serde_json::from_str(mask).unwrap_or(Value::Bool(true)),
                ))
            };
            let mask = self
                .masks
                .entry(mask.to_owned())
                .or_insert_with(parse)
                .clone();
            self.walk(value, &mask);
        }
    }

    fn walk(&mut self, value: &str, mask: &Value) {
        match mask {
            Value::Bool(true) => {
                let value: Value = serde_json::from_str(value).unwrap_or_default();
                self.found.extend(value.texts().map(str::to_owned));
            }
            Value::Null => {}
            Value::Map(masks) => {
                let fields = wire::fields(value);
                let marked = masks.iter().filter(|(_, mask)| **mask != Value::Null);
                marked.for_each(|(name, mask)| {
                    self.walk(wire::text(fields.get(name.as_str()).copied()), mask)
                });
            }
            _ => {
                let items: Vec<&RawValue> = serde_json::from_str(value).unwrap_or_default();
                items
                    .into_iter()
                    .zip(mask.items())
                    .for_each(|(item, mask)| self.walk(item.get(), mask));
            }
        }
    }

    /// Constants passed to a module's sensitive variables carry no mask of their own.
    pub fn sensitive_arguments(&mut self, call: &wire::ModuleBlock) {
        let mut sensitive = call
            .module
            .variables
            .iter()
            .filter(|(_, variable)| variable.sensitive)
            .peekable();
        if sensitive.peek().is_some() {
            let arguments: Value =
                serde_json::from_str(wire::text(call.expressions)).unwrap_or_default();
            let constants =
                sensitive.filter_map(|(name, _)| arguments.field(name)?.field("constant_value"));
            self.found
                .extend(constants.flat_map(Value::texts).map(str::to_owned));
        }
    }
}

/// Whether a mask's JSON text can mark anything.
pub fn has_true(mask: &str) -> bool {
    static TRUE: LazyLock<Finder> = LazyLock::new(|| Finder::new("true"));
    TRUE.find(mask.as_bytes()).is_some()
}

/// The mask with null wherever nothing below is marked.
fn marked_parts(mask: Value) -> Value {
    match mask {
        _ if !mask.marks_anything() => Value::Null,
        Value::List(masks) => Value::List(masks.into_iter().map(marked_parts).collect()),
        Value::Map(masks) => Value::Map(
            masks
                .into_iter()
                .map(|(name, mask)| (name, marked_parts(mask)))
                .collect(),
        ),
        mark => mark,
    }
}
