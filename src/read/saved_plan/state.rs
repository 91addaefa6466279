//! The state inside a saved plan. The attributes of its objects stay borrowed text.

use super::changes::block_address;
use super::marks;
use crate::model::{Step, Value};
use crate::read::plan::wire::{self, Entry, Raw};
use crate::read::plan::{SchemaVersions, StoredObject};
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

const FORMAT: u32 = 4;

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct State<'a> {
    version: u32,
    outputs: BTreeMap<String, Entry<'a>>,
    resources: Vec<Resource<'a>>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Resource<'a> {
    #[serde(borrow)]
    module: Cow<'a, str>,
    #[serde(borrow)]
    mode: Cow<'a, str>,
    #[serde(borrow, rename = "type")]
    resource_type: Cow<'a, str>,
    #[serde(borrow)]
    name: Cow<'a, str>,
    instances: Vec<Instance<'a>>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Instance<'a> {
    index_key: Value,
    deposed: Raw<'a>,
    schema_version: u64,
    attributes: Raw<'a>,
    sensitive_attributes: Raw<'a>,
    dependencies: Raw<'a>,
}

impl<'a> State<'a> {
    pub fn parse(json: &'a [u8]) -> Option<Self> {
        let state: Self = serde_json::from_str(str::from_utf8(json).ok()?).ok()?;
        if state.version != FORMAT {
            return None;
        }
        Some(state)
    }

    /// The JSON list of each current object's dependencies, by its address.
    pub fn dependencies(&self) -> HashMap<String, &'a str> {
        let mut by_address = HashMap::new();
        for (resource, instance) in self.instances() {
            if let (None, Some(list)) = (instance.deposed, instance.dependencies) {
                let mut address = block_address(
                    &resource.module,
                    resource.is_data(),
                    &resource.resource_type,
                    &resource.name,
                );
                address.extend(marks::key_step(&instance.index_key).map(|key| key.to_string()));
                by_address.insert(address, list.get());
            }
        }
        by_address
    }

    pub fn schema_versions(&self) -> SchemaVersions {
        let mut versions = SchemaVersions::default();
        for (resource, instance) in self.instances().filter(|(it, _)| !it.is_data()) {
            versions.note(&resource.resource_type, instance.schema_version);
        }
        versions
    }

    /// Of its outputs and its objects. Data sources that were read are in no change.
    pub fn secrets(&self) -> Vec<String> {
        let mut found = Vec::new();
        for output in self.outputs.values().filter(|output| output.sensitive) {
            marks::add_all(&parse(output.value), &mut found);
        }
        for (_, instance) in self.instances() {
            let paths = parse(instance.sensitive_attributes);
            if paths.items().is_empty() {
                continue;
            }
            let attributes = wire::fields(wire::text(instance.attributes));
            for path in paths.items() {
                let steps: Vec<Step> = path.items().iter().map_while(step).collect();
                match steps.split_first() {
                    Some((Step::Name(name), rest)) => {
                        let attribute = attributes.get(name.as_str()).copied();
                        marks::add_at(&parse(attribute), rest, &mut found);
                    }
                    _ => marks::add_all(&parse(instance.attributes), &mut found),
                }
            }
        }
        found
    }

    pub fn objects(&self) -> Vec<StoredObject> {
        let object = |(resource, instance): (&Resource, &Instance)| {
            let attributes = wire::text(instance.attributes);
            StoredObject::new(&resource.resource_type, resource.is_data(), attributes)
        };
        self.instances().map(object).collect()
    }

    fn instances(&self) -> impl Iterator<Item = (&Resource<'a>, &Instance<'a>)> {
        self.resources
            .iter()
            .flat_map(|resource| resource.instances.iter().map(move |it| (resource, it)))
    }
}

impl Resource<'_> {
    fn is_data(&self) -> bool {
        self.mode == "data"
    }
}

fn parse(json: Raw) -> Value {
    serde_json::from_str(wire::text(json)).unwrap_or_default()
}

/// `{"type": "get_attr", "value": "a"}` or `{"type": "index", "value": {"value": 0}}`.
fn step(step: &Value) -> Option<Step> {
    match step.field("value")? {
        Value::String(name) => Some(Step::Name(name.clone())),
        typed => marks::key_step(typed.field("value")?),
    }
}
