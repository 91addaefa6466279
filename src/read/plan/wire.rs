//! Plan JSON as Terraform writes it, in every format from 0.1. Large parts stay borrowed text,
//! and fields that are not named here are skipped without being built.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;

pub type Raw<'a> = Option<&'a RawValue>;

pub fn text(raw: Raw<'_>) -> &str {
    raw.map_or("", RawValue::get)
}

/// The members of an object, with their values unparsed. Empty for anything else.
pub fn fields(json: &str) -> BTreeMap<Key<'_>, &RawValue> {
    serde_json::from_str(json).unwrap_or_default()
}

/// It is copied only where it has an escape.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl Borrow<str> for Key<'_> {
    fn borrow(&self) -> &str {
        &self.0
    }
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Root<'a> {
    pub format_version: Option<String>,
    pub terraform_version: Option<String>,
    pub variables: Option<BTreeMap<String, Entry<'a>>>,
    pub planned_values: Option<IgnoredAny>,
    pub resource_changes: Option<Vec<Resource<'a>>>,
    pub resource_drift: Option<Vec<Resource<'a>>>,
    pub output_changes: Option<BTreeMap<String, Change<'a>>>,
    pub prior_state: Option<State<'a>>,
    pub configuration: Option<Configuration<'a>>,
    pub relevant_attributes: Raw<'a>,
    pub errored: Option<bool>,
    pub complete: Option<bool>,
    // Other JSON that Terraform writes, and people bring by mistake or for its versions.
    pub values: Option<IgnoredAny>,
    pub lineage: Option<IgnoredAny>,
    pub provider_schemas: Option<IgnoredAny>,
    pub provider_selections: Option<BTreeMap<String, String>>,
}

/// A variable's value, or an output in the state.
#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Entry<'a> {
    pub value: Raw<'a>,
    pub default: Raw<'a>,
    pub sensitive: bool,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Resource<'a> {
    #[serde(borrow)]
    pub address: Cow<'a, str>,
    #[serde(borrow)]
    pub provider_name: Cow<'a, str>,
    pub deposed: Raw<'a>,
    pub action_reason: Raw<'a>,
    pub change: Change<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Change<'a> {
    pub actions: Raw<'a>,
    pub before: Raw<'a>,
    pub after: Raw<'a>,
    /// In place of those two, where they are the same text and it was not scanned.
    #[serde(skip)]
    pub both_sides: Option<&'a str>,
    pub after_unknown: Raw<'a>,
    pub before_sensitive: Raw<'a>,
    pub after_sensitive: Raw<'a>,
    pub replace_paths: Raw<'a>,
}

impl<'a> Change<'a> {
    /// Before and after.
    pub fn sides(&self) -> [&'a str; 2] {
        [self.before, self.after].map(|side| self.both_sides.unwrap_or(text(side)))
    }

    /// A shortcut for compact JSON, which is how large plans come.
    pub fn is_no_op(&self) -> bool {
        text(self.actions) == r#"["no-op"]"#
    }
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct State<'a> {
    pub values: StateValues<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct StateValues<'a> {
    pub outputs: BTreeMap<String, Entry<'a>>,
    pub root_module: StateModule<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct StateModule<'a> {
    pub resources: Vec<StateResource<'a>>,
    pub child_modules: Vec<StateModule<'a>>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct StateResource<'a> {
    #[serde(borrow)]
    pub address: Cow<'a, str>,
    pub mode: Raw<'a>,
    #[serde(borrow, rename = "type")]
    pub resource_type: Cow<'a, str>,
    pub schema_version: Raw<'a>,
    pub values: Raw<'a>,
    pub sensitive_values: Raw<'a>,
    pub depends_on: Raw<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Configuration<'a> {
    pub provider_config: BTreeMap<String, ProviderConfig<'a>>,
    pub root_module: Module<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct ProviderConfig<'a> {
    pub name: String,
    pub full_name: Option<String>,
    pub alias: Option<String>,
    pub module_address: String,
    pub version_constraint: Option<String>,
    pub expressions: Raw<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Module<'a> {
    pub resources: Vec<&'a RawValue>,
    pub outputs: BTreeMap<String, &'a RawValue>,
    pub variables: BTreeMap<String, Entry<'a>>,
    pub module_calls: BTreeMap<String, ModuleBlock<'a>>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct ModuleBlock<'a> {
    pub source: Raw<'a>,
    pub version_constraint: Raw<'a>,
    pub expressions: Raw<'a>,
    pub count_expression: Raw<'a>,
    pub for_each_expression: Raw<'a>,
    pub depends_on: Raw<'a>,
    pub module: Module<'a>,
}
