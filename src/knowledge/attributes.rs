//! What each attribute of a resource type is, from the providers' own schemas. `scripts/attributes`
//! writes the tables, and each is unpacked when it is first asked.

use super::packed::{Packed, PackedTables};
use crate::model::Path;

const TABLES: &[Packed] = include!(concat!(env!("OUT_DIR"), "/attributes.rs"));

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub set_by: SetBy,

    /// The path ends at a nested block, not in one.
    pub is_block: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetBy {
    Configuration,
    /// It is read-only.
    Provider,
    Either,
}

#[derive(Debug)]
pub struct Attributes(PackedTables);

impl Attributes {
    pub fn new() -> Self {
        Self(PackedTables::new(TABLES, with_parents))
    }

    /// Of the longest start of the path that the table has. `None` says nothing: the provider may
    /// be one that we lack, or the attribute newer than the table.
    pub fn get(&self, resource_type: &str, path: &Path) -> Option<Attribute> {
        let dotted = path.dotted();
        let mut nearest: Option<(&str, &str)> = None;

        for (listed, flags) in self.entries(resource_type) {
            if dotted
                .strip_prefix(listed)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            {
                nearest = nearest.max(Some((listed, flags)));
            }
        }
        let (listed, flags) = nearest?;
        let is_whole_path = listed == dotted;
        if flags.contains('b') && !is_whole_path {
            return None;
        }
        let set_by = match (flags.contains('o'), flags.contains('c')) {
            // The legacy SDK calls every `id` optional.
            _ if dotted == "id" => SetBy::Provider,
            (true, true) => SetBy::Either,
            (true, false) => SetBy::Configuration,
            (false, _) => SetBy::Provider,
        };
        Some(Attribute {
            set_by,
            is_block: flags.contains('b'),
        })
    }

    /// Whether the tables can tell what is sensitive in it. They list no data sources, so for one
    /// of those this says only that its provider is known.
    pub fn covers(&self, resource_type: &str, is_data: bool) -> bool {
        self.0
            .of_resource_type(resource_type)
            .is_some_and(|table| is_data || table.row(resource_type).is_some())
    }

    /// The dotted paths that the schema marks sensitive.
    pub fn sensitive(&self, resource_type: &str) -> Vec<&str> {
        let entries = self
            .entries(resource_type)
            .filter(|(_, flags)| flags.contains('s'));
        entries.map(|(path, _)| path).collect()
    }

    /// The dotted paths that a configuration can write, each with whether it is a nested block.
    pub fn settable(&self, resource_type: &str) -> impl Iterator<Item = (&str, bool)> {
        let entries = self
            .entries(resource_type)
            .filter(|(_, flags)| flags.contains('o'));
        entries.map(|(path, flags)| (path, flags.contains('b')))
    }

    /// The one resource type of a provider that has all of these top-level attributes.
    pub fn only_type_with(&self, provider: &str, names: &[&str]) -> Option<&str> {
        let has_all = |resource_type: &&str| {
            names.iter().all(|name| {
                self.entries(resource_type)
                    .any(|(listed, _)| listed == *name)
            })
        };
        let mut types = self.0.of_provider(provider)?.keys().filter(has_all);
        match (types.next(), types.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    /// A row is `path=flags`, with spaces between.
    fn entries(&self, resource_type: &str) -> impl Iterator<Item = (&str, &str)> {
        let table = self.0.of_resource_type(resource_type);
        let row = table.and_then(|table| table.row(resource_type));
        row.unwrap_or_default()
            .split(' ')
            .filter_map(|entry| entry.split_once('='))
    }
}

/// The build writes a dot for each name that a path shares with the one before it.
fn with_parents(row: &str) -> String {
    let (mut entries, mut names) = (Vec::new(), Vec::new());
    for shortened in row.split(' ') {
        let entry = shortened.trim_start_matches('.');
        if let Some((own, flags)) = entry.split_once('=') {
            names.truncate(shortened.len() - entry.len());
            names.extend(own.split('.'));
            entries.push(format!("{}={flags}", names.join(".")));
        }
    }
    entries.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_comes_back_as_it_was_written() {
        let attributes = Attributes::new();
        for packed in TABLES {
            let table = attributes.0.of_provider(packed.provider).unwrap();
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/knowledge/attributes");
            let text =
                std::fs::read_to_string(format!("{folder}/{}.tsv", packed.provider)).unwrap();
            for (resource_type, row) in text.lines().filter_map(|it| it.split_once('\t')) {
                assert_eq!(table.row(resource_type), Some(row));
            }
        }
    }

    #[test]
    fn the_tables_say_who_sets_an_attribute() {
        let attributes = Attributes::new();
        for (resource_type, path, set_by) in [
            ("local_file", "content", Some(SetBy::Configuration)),
            ("local_file", "id", Some(SetBy::Provider)),
            (
                "helm_release",
                "metadata[0].revision",
                Some(SetBy::Provider),
            ),
            ("helm_release", "version", Some(SetBy::Either)),
            (
                "null_resource",
                "triggers[\"a.b\"]",
                Some(SetBy::Configuration),
            ),
            ("helm_release", "set.newer_than_the_table", None),
            ("acme_thing", "name", None),
        ] {
            let found = attributes.get(resource_type, &Path::parse(path));
            assert_eq!(found.map(|it| it.set_by), set_by, "{resource_type}.{path}");
        }
    }
}
