//! Every record matches an example of its own error, and its advice lands on a sound release.

use crate::support::*;
use semver::Version;
use serde_json::{Value, json};
use std::collections::HashSet;

pub struct Record {
    pub fields: Value,
    /// With whether each was withdrawn.
    releases: Vec<(Version, bool)>,
}

pub fn records() -> Vec<Record> {
    let mut records = Vec::new();
    for folder in entries("knowledge")
        .into_iter()
        .filter(|path| path.join("component.toml").exists())
    {
        let release = |line: &str| {
            (
                Version::parse(line.split('\t').next().unwrap()).unwrap(),
                line.ends_with("withdrawn"),
            )
        };
        let releases: Vec<_> = file(folder.join("releases.tsv"))
            .lines()
            .map(release)
            .collect();
        for path in entries(&folder).into_iter().filter(|path| {
            path.extension().is_some_and(|it| it == "toml") && !path.ends_with("component.toml")
        }) {
            records.push(Record {
                fields: toml::from_str(&file(path)).unwrap(),
                releases: releases.clone(),
            });
        }
    }
    records
}

fn version(range: &Value, key: &str) -> Option<Version> {
    range[key]
        .as_str()
        .map(|text| Version::parse(text).unwrap())
}

impl Record {
    pub fn text(&self, pointer: &str) -> &str {
        self.fields
            .pointer(pointer)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    /// Whether the release is in a range with a known start.
    pub fn is_broken(&self, release: &Version) -> bool {
        self.fields["affected"]
            .as_array()
            .unwrap()
            .iter()
            .any(|range| {
                let start = ["introduced", "present_from", "first_seen"]
                    .iter()
                    .find_map(|key| version(range, key));
                let is_before_end = version(range, "fixed").map_or_else(
                    || version(range, "last_seen").is_none_or(|last| *release <= last),
                    |fixed| *release < fixed,
                );
                start.is_some_and(|start| start <= *release) && is_before_end
            })
    }

    /// For each range, a release on which the bug is there.
    fn failing_releases(&self) -> Vec<Version> {
        let before = |fixed: Version| {
            self.releases
                .iter()
                .rev()
                .find(|(release, _)| *release < fixed)
                .map(|it| it.0.clone())
        };
        let named = |range| {
            ["last_seen", "first_seen", "present_from", "introduced"]
                .iter()
                .find_map(|key| version(range, key))
        };
        let ranges = self.fields["affected"].as_array().unwrap().iter();
        ranges
            .map(|range| {
                named(range)
                    .or_else(|| before(version(range, "fixed")?))
                    .unwrap_or_else(|| self.releases.last().unwrap().0.clone())
            })
            .collect()
    }

    /// The example as Terraform would print it, with the least that the record's conditions need.
    fn inputs(&self, release: &Version) -> Vec<String> {
        let (component, resource, detail) = (
            self.text("/component"),
            self.text("/example/resource"),
            self.text("/example/detail"),
        );
        let is_provider = component.matches('/').count() == 1;
        let provider = format!(
            "registry.terraform.io/{}",
            if is_provider {
                component
            } else {
                "hashicorp/other"
            }
        );
        let (address, mut extra) = (format!("module.m.{resource}.a"), String::new());
        let rest = if detail.starts_with('.') {
            detail.to_owned()
        } else {
            format!(": {detail}")
        };
        let error = match (self.text("/match/role"), self.text("/match/kinds/0")) {
            ("upstream", _) => {
                let (path, difference) = detail.split_once(':').unwrap();
                let conditions = self.fields["match"]["conditions"]
                    .as_array()
                    .into_iter()
                    .flatten();
                let trigger = conditions
                    .filter_map(|it| it.as_str()?.strip_prefix("changes:")?.split(',').next())
                    .next();
                let mut culprit = update(
                    &format!("{resource}.a"),
                    trigger.unwrap_or("other"),
                    json!({}),
                );
                culprit["provider_name"] = json!(provider);
                if let Some(planned) = difference
                    .strip_prefix(" was cty.StringVal(\"")
                    .and_then(|it| it.split('"').next())
                {
                    let (name, value) = match path[1..].split_once("[0].") {
                        Some((block, inner)) => (block, json!([{ inner: planned }])),
                        None => (&path[1..], json!(planned)),
                    };
                    if mentions(&self.fields["match"]["conditions"], "!was-empty:") {
                        culprit["change"]["before"][name] = value.clone();
                    }
                    culprit["change"]["after"][name] = value;
                }
                if self.fields["match"]["conditions"][0] == "action:create,replace" {
                    culprit["change"]["actions"] = json!(["create"]);
                }
                extra = plan(
                    &[culprit],
                    &[declared(
                        "acme_app.reader",
                        &[("x", &[&format!("{resource}.a{path}")])],
                    )],
                );
                final_plan("acme_app.reader", &format!(".x:{difference}"))
            }
            (_, "inconsistent-final-plan") => final_plan_detail(&address, &provider, detail),
            (_, "inconsistent-result") => format!(
                "When applying changes to {address}, provider \"{provider}\" produced an \
                 unexpected new value: {detail}."
            ),
            (_, "invalid-plan") => {
                format!("Provider \"{provider}\" planned an invalid value for {address}{rest}.")
            }
            (_, "invalid-object") => {
                format!(
                    "Provider \"{provider}\" planned an invalid value for {address} during \
                     refresh: {detail}."
                )
            }
            (_, "provider-crash") => {
                let name = provider.rsplit('/').next().unwrap();
                format!(
                    "Error: Plugin did not respond\n\n  with {address},\n\nStack trace from the \
                     terraform-provider-{name}_v{release} plugin:\n\n{detail}\n"
                )
            }
            (_, "invalid-identity") => format!("Error: {detail}\n\n  with {address},\n"),
            (_, "state-upgrade-failed") => format!(
                "Error: Unable to Upgrade Resource State\n\n  with {address},\n\n{detail}\n"
            ),
            (_, "invalid-result-object") => format!(
                "After the apply operation, the provider still indicated an unknown value for \
                 {address}{detail}. All values"
            ),
            _ => format!(
                "Error: Error in function call\n  with {address},\nCall to function \"{detail}\" \
                 failed: function returned an inconsistent result."
            ),
        };
        let (conditions, attribute) = (
            self.fields["match"]["conditions"].to_string(),
            detail.split([':', '.', '[']).nth(1).unwrap_or("x"),
        );
        let function = if conditions.contains("calls:issensitive") {
            "issensitive"
        } else {
            "tomap"
        };
        if function == "issensitive" || (conditions.contains("\"ignores:") && !is_provider) {
            extra = format!(
                "resource \"{resource}\" \"a\" {{\n {attribute} = {function}(var.a)\n lifecycle \
                 {{\n ignore_changes = [{attribute}]\n }}\n}}\n"
            );
        }
        if conditions.contains("\"default-tags") && extra.is_empty() {
            extra =
                "provider \"aws\" {\n default_tags {\n tags = { a = \"b\" }\n }\n}\n".to_owned();
        }
        if conditions.contains("\"was-empty:tags") {
            extra = plan(&[retag(&address, json!({}))], &[]);
        }
        let version = match component {
            "terraform" => format!("Terraform v{release}"),
            "opentofu" => format!("OpenTofu v{release}"),
            _ if is_provider => format!("+ provider {provider} v{release}"),
            _ => format!("Downloading {component} {release} for m..."),
        };
        [error, version, extra]
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect()
    }
}

#[test]
fn every_record_comes_first_for_its_example_and_advises_a_sound_release() {
    let records = records();
    let mut misses = Vec::new();
    for record in records
        .iter()
        .filter(|record| record.text("/match/role") != "hazard")
    {
        let id = record.text("/id");
        for release in record.failing_releases() {
            let report = diagnose(
                &record
                    .inputs(&release)
                    .iter()
                    .map(String::as_str)
                    .collect::<Vec<_>>(),
            );
            let causes = report["findings"][0]["causes"]
                .as_array()
                .cloned()
                .unwrap_or_default();
            // No source ties a hint to this error, so other causes may come before it.
            let is_hint = record.fields["match"]["hint"] == true;
            let place = causes.iter().position(|cause| cause["record"] == id);
            let has_a_rival = causes
                .first()
                .is_some_and(|cause| cause["record"].is_string());
            if place != Some(0) && !(is_hint && (place.is_some() || has_a_rival)) {
                misses.push(format!(
                    "{id} on {release} got {:?}",
                    strings(&json!(causes), "record")
                ));
            }
            let first = records.iter().find(|it| {
                causes
                    .first()
                    .is_some_and(|cause| cause["record"] == it.fields["id"])
            });
            let pins = report["pins"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|pin| pin["component"] == record.fields["component"]);
            for advised in pins
                .flat_map(|pin| [version(pin, "upgrade_to"), version(pin, "hold_at")])
                .flatten()
            {
                assert!(
                    record.releases.contains(&(advised.clone(), false)),
                    "{id}: {advised} is withdrawn or does not exist"
                );
                let resource = record.text("/example/resource");
                let is_hazard = |other: &&Record| {
                    other.text("/match/role") == "hazard"
                        && other.fields["match"]["attributes"].is_null()
                        && other.fields["component"] == record.fields["component"]
                };
                let mut same_major = record.releases.iter().map(|it| &it.0);
                let last_of_its_major = same_major.rfind(|it| it.major == advised.major).unwrap();
                // One that the reader has already counts only where an upgrade could have cleared it.
                let is_avoidable = |other: &&Record| {
                    !other.is_broken(&release)
                        || (advised > release && !other.is_broken(last_of_its_major))
                };
                let hits = |other: &&Record| {
                    other.fields["match"]["resources"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .map(|it| it.as_str().unwrap())
                        .any(|it| {
                            it.strip_suffix('*')
                                .map_or(it == resource, |start| resource.starts_with(start))
                        })
                };
                // One that may not apply, or that its major version never fixes, is told to the
                // reader instead.
                let is_told = |other: &&Record| {
                    let may_stay = !other.fields["match"]["conditions"].is_null()
                        || other.fields["affected"].as_array().unwrap().last().unwrap()["fixed"]
                            .is_null()
                        || other.is_broken(last_of_its_major);
                    let title = json!(other.text("/title")).to_string();
                    let is_counted = mentions(&report["pins"], "more known faults");
                    may_stay && (is_counted || mentions(&report["pins"], title.trim_matches('"')))
                };
                for broken in records
                    .iter()
                    .filter(is_hazard)
                    .filter(is_avoidable)
                    .filter(hits)
                    .filter(|other| !is_told(other))
                    .chain(first)
                {
                    if broken.is_broken(&advised) {
                        misses.push(format!("{id}: {advised} has {}", broken.text("/id")));
                    }
                }
            }
        }
    }
    assert_eq!(misses, [""; 0]);
}

#[test]
fn the_strip_always_agrees_with_the_headline() {
    for record in records()
        .iter()
        .filter(|record| record.text("/match/role") != "hazard")
    {
        for release in record.failing_releases() {
            let inputs = record.inputs(&release);
            let all: Vec<&str> = inputs.iter().map(String::as_str).collect();
            let without_version = [&all[..1], &all[2..]].concat();
            for report in [diagnose(&all), diagnose(&without_version)] {
                for pin in report["pins"].as_array().unwrap() {
                    assert!(strip_agrees(pin), "{}: {pin:#}", record.text("/id"));
                }
            }
        }
    }
}

fn strip_agrees(pin: &Value) -> bool {
    let strip = pin["strip"].as_array().unwrap();
    let state_of = |release: Version| {
        let holds_it = |it: &&Value| {
            (version(it, "from").unwrap()..=version(it, "to").unwrap()).contains(&release)
        };
        strip
            .iter()
            .find(holds_it)
            .map_or("missing", |it| it["state"].as_str().unwrap())
    };
    let [current, fixed, upgrade, hold] =
        ["current", "fixed_in", "upgrade_to", "hold_at"].map(|key| version(pin, key));
    let recommended = strip
        .iter()
        .find(|it| it["recommended"] == true)
        .and_then(|it| version(it, "from"));
    recommended == upgrade.clone().or(hold.clone())
        && (upgrade.is_none() || (hold < upgrade && fixed <= upgrade))
        && upgrade.is_none_or(|it| state_of(it) == "fixed")
        && hold.is_none_or(|it| ["works", "fixed"].contains(&state_of(it)))
        && current.is_none_or(|it| !["works", "fixed"].contains(&state_of(it)))
}

#[test]
fn no_record_that_fails_again_says_to_apply_again() {
    let records = records();
    let fails_again =
        |it: &&Record| it.text("/retry") == "fails" && it.text("/match/role") == "upstream";
    assert!(records.iter().any(|it| fails_again(&it)));
    for record in records.iter().filter(fails_again) {
        let inputs = record.inputs(&record.failing_releases()[0]);
        let cause = first_cause(&inputs.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(
            !mentions(&cause["remedy"], "Plan and apply again"),
            "{cause:#}"
        );
    }
}

#[test]
fn no_record_is_a_cause_on_its_fixed_release() {
    for record in records()
        .iter()
        .filter(|record| record.text("/match/role") != "hazard")
    {
        for fixed in record.fields["affected"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|range| version(range, "fixed"))
        {
            let report = diagnose(
                &record
                    .inputs(&fixed)
                    .iter()
                    .map(String::as_str)
                    .collect::<Vec<_>>(),
            );
            assert!(
                !strings(&report["findings"][0]["causes"], "record")
                    .contains(&record.text("/id").to_owned()),
                "{}",
                record.text("/id")
            );
        }
    }
}

#[test]
fn every_snippet_parses() {
    let snippets: Vec<String> = records()
        .iter()
        .map(|record| record.text("/snippet").to_owned())
        .filter(|it| !it.is_empty())
        .collect();
    assert!(!snippets.is_empty());
    snippets
        .iter()
        .for_each(|hcl| assert!(hcl_edit::parser::parse_body(hcl).is_ok(), "{hcl}"));
}

#[test]
fn the_counts_in_the_readme_are_true() {
    let records = records();
    let bugs: Vec<&Record> = records
        .iter()
        .filter(|record| record.text("/match/role") != "hazard")
        .collect();
    let providers: HashSet<&str> = bugs
        .iter()
        .map(|record| record.text("/component"))
        .filter(|name| name.matches('/').count() == 1)
        .collect();
    let claim = format!("{} known bugs in {} providers", bugs.len(), providers.len());
    assert!(
        file(repository("README.md")).contains(&claim),
        "the README should say: {claim}"
    );
}
