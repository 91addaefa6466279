//! Parses plan JSON as Terraform writes it without scanning what only repeats something else: about
//! three quarters of a large plan. Each jump goes to the key that Terraform writes next.

use super::compact::{Member, list, object};
use super::wire::{Change, Resource, Root, State, StateModule, StateResource, StateValues};
use crate::model::MAX_NESTING;
use crate::model::strings::head;
use memchr::arch::all::is_equal;
use memchr::memmem::{self, Finder};
use serde::de::IgnoredAny;
use std::sync::LazyLock;

const RESOURCE_START: &str = "{\"address\":";
const LONGEST_MASKS_SKIPPED: usize = 4096;

/// The document and its length. `None` whenever anything is unusual, and the caller then parses
/// all of it.
pub fn parse(json: &str) -> Option<(Root<'_>, usize)> {
    if !json.starts_with("{\"format_version\"") {
        return None;
    }
    let mut rest = json;
    let (mut planned_values, mut resource_changes, mut prior_state) = (None, None, None);
    let root = object(&mut rest, |key, rest| {
        match key {
            "planned_values" => planned_values = Some(skip_planned_values(rest)?),
            "resource_changes" => resource_changes = Some(list(rest, resource)?),
            "prior_state" => prior_state = Some(state(rest)?),
            _ => return Some(Member::Left),
        }
        Some(Member::Taken)
    })?;
    // Had a jump landed inside some value, the object that just closed would be followed by more JSON.
    if rest.trim_start().starts_with([',', '}', ']']) {
        return None;
    }
    let root = Root {
        planned_values,
        resource_changes,
        prior_state,
        ..root
    };
    Some((root, json.len() - rest.len()))
}

/// They repeat the changes.
fn skip_planned_values(rest: &mut &str) -> Option<IgnoredAny> {
    const BEFORE_THE_CHANGES: &str = "},\"resource_";
    let starts_list = |at: &usize| {
        ["drift\":[", "changes\":["]
            .iter()
            .any(|key| rest[at + BEFORE_THE_CHANGES.len()..].starts_with(key))
    };
    let end = memmem::find_iter(rest.as_bytes(), BEFORE_THE_CHANGES).find(starts_list)?;
    // The changes may be those of the next plan in the same file.
    if memmem::find(&rest.as_bytes()[..end], b"\"format_version\"").is_some() {
        return None;
    }
    *rest = &rest[end + "}".len()..];
    Some(IgnoredAny)
}

fn resource<'a>(rest: &mut &'a str) -> Option<Resource<'a>> {
    let mut no_op = None;
    let mut resource: Resource = object(rest, |key, rest| {
        if key != "change" || !rest.starts_with(r#"{"actions":["no-op"],"before":"#) {
            return Some(Member::Left);
        }
        no_op = Some(no_op_change(rest)?);
        Some(Member::Taken)
    })?;
    if let Some(change) = no_op {
        resource.change = change;
    }
    Some(resource)
}

fn no_op_change<'a>(rest: &mut &'a str) -> Option<Change<'a>> {
    let mut both_sides = None;
    let change = object(rest, |key, rest| {
        match key {
            "before" => both_sides = Some(take_equal_sides(rest)?),
            "before_sensitive" if skip_first_of_equal_masks(rest).is_some() => {}
            _ => return Some(Member::Left),
        }
        Some(Member::Taken)
    })?;
    Some(Change {
        both_sides,
        ..change
    })
}

/// Moves past `before` and `after` if they are the same text.
fn take_equal_sides<'a>(rest: &mut &'a str) -> Option<&'a str> {
    static AFTER: LazyLock<Finder> = LazyLock::new(|| Finder::new(",\"after\":"));
    let (before, following) = written_twice(rest, &AFTER)?;
    if !following.starts_with(",\"after_unknown\":") {
        return None;
    }
    *rest = following;
    Some(before)
}

/// Of a resource that stays as it is, only `after_sensitive` is read.
fn skip_first_of_equal_masks(rest: &mut &str) -> Option<()> {
    static AFTER: LazyLock<Finder> = LazyLock::new(|| Finder::new(",\"after_sensitive\":"));
    // With no such key, each search would run to the end of the plan.
    let (mask, _) = written_twice(head(rest, LONGEST_MASKS_SKIPPED), &AFTER)?;
    *rest = &rest[mask.len()..];
    Some(())
}

/// The text up to the key, where the key is followed by the same text again, and what comes then.
fn written_twice<'a>(text: &'a str, key: &Finder) -> Option<(&'a str, &'a str)> {
    let (first, following) = text.split_at(key.find(text.as_bytes())?);
    let (second, following) = following[key.needle().len()..].split_at_checked(first.len())?;
    // In WebAssembly, `==` compares one byte at a time.
    is_equal(first.as_bytes(), second.as_bytes()).then_some((first, following))
}

fn state<'a>(rest: &mut &'a str) -> Option<State<'a>> {
    let mut values = StateValues::default();
    object::<IgnoredAny>(rest, |key, rest| {
        if key != "values" {
            return Some(Member::Left);
        }
        values = state_values(rest)?;
        Some(Member::Taken)
    })?;
    Some(State { values })
}

fn state_values<'a>(rest: &mut &'a str) -> Option<StateValues<'a>> {
    let mut root_module = StateModule::default();
    let values = object(rest, |key, rest| {
        if key != "root_module" {
            return Some(Member::Left);
        }
        root_module = state_module(rest, 0)?;
        Some(Member::Taken)
    })?;
    Some(StateValues {
        root_module,
        ..values
    })
}

fn state_module<'a>(rest: &mut &'a str, depth: usize) -> Option<StateModule<'a>> {
    // Each module takes two levels of JSON.
    if 2 * depth > MAX_NESTING {
        return None;
    }
    let mut module = StateModule::default();
    object::<IgnoredAny>(rest, |key, rest| {
        match key {
            "resources" => module.resources = list(rest, state_resource)?,
            "child_modules" => {
                module.child_modules = list(rest, |rest| state_module(rest, depth + 1))?
            }
            _ => return Some(Member::Left),
        }
        Some(Member::Taken)
    })?;
    Some(module)
}

/// The values of a managed resource, and their mask, are in its change too.
fn state_resource<'a>(rest: &mut &'a str) -> Option<StateResource<'a>> {
    // The next one's start bounds the search for the end of the values.
    if !rest.starts_with(RESOURCE_START) {
        return None;
    }
    let mut is_managed = false;
    object(rest, |key, rest| {
        is_managed |= key == "mode" && rest.starts_with("\"managed\"");
        if key == "values" && is_managed && skip_state_values(rest).is_some() {
            Some(Member::Taken)
        } else {
            Some(Member::Left)
        }
    })
}

fn skip_state_values(rest: &mut &str) -> Option<()> {
    static NEXT_RESOURCE: LazyLock<Finder> = LazyLock::new(|| Finder::new(RESOURCE_START));
    static MASK: LazyLock<Finder> = LazyLock::new(|| Finder::new("},\"sensitive_values\":"));
    static DEPENDENCIES: LazyLock<Finder> = LazyLock::new(|| Finder::new(",\"depends_on\":["));
    // Old formats have no mask, and a later resource's must not be taken for this one's.
    let own = NEXT_RESOURCE.find(rest.as_bytes()).unwrap_or(rest.len());
    let mask = MASK.find(&rest.as_bytes()[..own])? + "}".len();
    let mask_length = DEPENDENCIES.find(&rest.as_bytes()[mask..own]);
    *rest = &rest[mask + mask_length.unwrap_or(0)..];
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::plan::locate;

    #[test]
    fn a_value_that_looks_like_a_plan_is_not_taken_for_it() {
        let plan = |values: &str| {
            format!(
                r#"{{"format_version":"1.2","planned_values":{{"a":{values}}},"resource_changes":[{{"address":"a_b.real"}}]}}"#
            )
        };
        let ordinary = plan("{}");
        let (root, length) = parse(&ordinary).unwrap();
        assert_eq!(
            (&*root.resource_changes.unwrap()[0].address, length),
            ("a_b.real", ordinary.len())
        );
        assert!(
            parse(&plan(
                r#"{"x":{},"resource_changes":[{"address":"a_b.fake"}]}"#
            ))
            .is_none()
        );
    }

    #[test]
    fn a_plan_with_no_changes_does_not_take_those_of_the_next() {
        let errored = r#"{"format_version":"1.2","planned_values":{},"errored":true}"#;
        let next = r#"{"format_version":"1.2","planned_values":{},"resource_changes":[]}"#;
        assert!(parse(&[errored, next].concat()).is_none());
    }

    #[test]
    fn an_unchanged_value_is_read_whatever_its_keys() {
        for value in [r#"{"a":1}"#, r#"{"a":1,"after":{"a":1},"after_unknown":2}"#] {
            let plan = format!(
                r#"{{"format_version":"1.2","resource_changes":[{{"change":{{"actions":["no-op"],"before":{value},"after":{value},"after_unknown":{{}}}}}}]}}"#
            );
            let changes = locate::parse(&plan).unwrap().0.resource_changes.unwrap();
            assert_eq!(changes[0].change.sides(), [value; 2]);
        }
    }

    #[test]
    fn the_mask_of_an_unchanged_value_is_kept() {
        let marked = r#"{"a":true}"#;
        for before in [marked, "{}", r#"{"x":{},"after_sensitive":{"x":{}}}"#] {
            let plan = format!(
                r#"{{"format_version":"1.2","resource_changes":[{{"change":{{"actions":["no-op"],"before":{{}},"after":{{}},"after_unknown":{{}},"before_sensitive":{before},"after_sensitive":{marked}}}}}]}}"#
            );
            let changes = locate::parse(&plan).unwrap().0.resource_changes.unwrap();
            assert_eq!(changes[0].change.after_sensitive.unwrap().get(), marked);
        }
    }

    #[test]
    fn a_jump_in_the_state_loses_no_resource() {
        let plan = |first: &str| {
            format!(
                r#"{{"format_version":"1.2","prior_state":{{"values":{{"root_module":{{"resources":[{{"address":"a_b.c","mode":"managed",{first}}},{{"address":"data.a_b.d","mode":"data","values":{{"e":1}},"sensitive_values":{{}}}}]}}}}}}}}"#
            )
        };
        for first in [
            r#""values":{}"#,
            r#""values":{},"sensitive_values":{}"#,
            r#""values":{},"sensitive_values":{},"depends_on":["a_b.e"]"#,
        ] {
            let plan = plan(first);
            let state = parse(&plan).unwrap().0.prior_state.unwrap();
            let data_source = &state.values.root_module.resources[1];
            assert_eq!(data_source.values.unwrap().get(), r#"{"e":1}"#);
        }
        for look_alike in [
            r#""values":{"a":{},"sensitive_values":1},"sensitive_values":{}"#,
            r#""values":{},"sensitive_values":{"a":true,"depends_on":[true]}"#,
            r#""values":{},"sensitive_values":{"a":[{"b":true,"depends_on":[true]}]}"#,
        ] {
            assert!(parse(&plan(look_alike)).is_none(), "{look_alike}");
        }
    }
}
