//! The records for other programs: `advisories.json`, and a preset for Renovate. `docs/feed.md` is
//! their contract.

use crate::advice::regressions::Regressions;
use crate::knowledge::Knowledge;
use crate::knowledge::format::{Component, Record};
use crate::model::{ComponentKind, Version};
use crate::report::words::releases::all_versions_but;
use serde_json::{Value, json};

pub fn advisories(knowledge: &Knowledge) -> String {
    let component = |component: &Component| {
        json!({
            "name": component.name,
            "kind": component.kind,
            "aliases": component.aliases,
            "repository": component.repository,
            "read_to": component.read_to,
            "known_through": knowledge.releases(&component.name).last().map(|it| &it.version),
            "withdrawn": knowledge.withdrawn(&component.name).collect::<Vec<_>>(),
            "regressed": regressed(component, knowledge),
        })
    };
    let feed = json!({
        "schema": 1,
        "components": knowledge.components().map(component).collect::<Vec<_>>(),
        "advisories": knowledge.records().map(advisory).collect::<Vec<_>>(),
    });
    format!("{feed:#}\n")
}

fn advisory(record: &Record) -> Value {
    let ranges = record.affected.iter().map(|range| {
        json!({ "introduced": range.introduced, "known_from": range.start(), "last_seen": range.last_seen, "fixed": range.fixed })
    });
    let pattern = &record.pattern;
    json!({
        "id": record.id,
        "component": record.component,
        "title": record.title,
        "explanation": record.explanation,
        "workaround": record.workaround,
        "leftover": record.leftover,
        "requires_change": record.requires_change,
        "fix_leaves": record.fix_leaves,
        "hold_breaks": record.hold_breaks,
        "role": pattern.role,
        "kinds": pattern.kinds,
        "resources": pattern.resources,
        "except": pattern.except,
        "attributes": pattern.attributes,
        "affected": ranges.collect::<Vec<_>>(),
        "basis": record.basis,
        "sources": record.sources,
        "page": format!("known/{}/", record.id),
    })
}

/// Only where a fix followed within a few releases. Skipping a long run would stop all upgrades.
fn regressed<'k>(component: &Component, knowledge: &'k Knowledge) -> Vec<&'k Version> {
    let releases = knowledge.releases(&component.name);
    let records: Vec<&Record> = knowledge.records_of(&component.name).collect();
    let regressions = Regressions::among(releases, &records, false);
    let is_regressed = |version: &&Version| {
        let mut brought = regressions.brought_by(version);
        brought.any(|it| regressions.is_short(it.record.range_for(Some(version))))
    };
    releases
        .iter()
        .map(|it| &it.version)
        .filter(is_regressed)
        .collect()
}

pub fn renovate_preset(knowledge: &Knowledge) -> String {
    let mut rules = Vec::new();
    for component in knowledge
        .components()
        .filter(|it| it.kind == ComponentKind::Provider)
    {
        let mut skipped = regressed(component, knowledge);
        skipped.extend(knowledge.withdrawn(&component.name));
        skipped.sort();
        skipped.dedup();
        if !skipped.is_empty() {
            rules.push(json!({
                "matchDatasources": ["terraform-provider"],
                "matchPackageNames": std::iter::once(&component.name).chain(&component.aliases).collect::<Vec<_>>(),
                "allowedVersions": all_versions_but(skipped),
            }));
        }
    }
    let preset = json!({
        "description": "Skips the Terraform provider releases that were withdrawn, or brought a regression that a later release fixed.",
        "packageRules": rules,
    });
    format!("{preset:#}\n")
}
