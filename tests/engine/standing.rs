//! What is said of the failed resource follows what Terraform does at that step.

use crate::support::*;
use serde_json::{Value, json};

const A: &str = "acme_thing.a";

fn standing(texts: &[&str]) -> Value {
    diagnose(texts)["findings"][0]["standing"].clone()
}

#[test]
fn the_planned_action_and_the_error_decide_the_state() {
    let not_sent = final_plan(A, &changed(".x", "a", "b"));
    let other_value = result(A, &changed(".x", "a", "b"));
    let absent = result(A, "Root object was present, but now absent");
    for (actions, error, state, command) in [
        (&["update"][..], &not_sent, "untouched", None),
        (&["create"], &not_sent, "untouched", None),
        (&["delete", "create"], &not_sent, "destroyed", None),
        (&["create", "delete"], &not_sent, "deposed", Some("plan")),
        (&["forget", "create"], &not_sent, "missing-from-state", None),
        (&["update"], &other_value, "changed", None),
        (&["create"], &other_value, "tainted", Some("untaint")),
        (
            &["delete", "create"],
            &other_value,
            "tainted",
            Some("untaint"),
        ),
        (&["update"], &absent, "changed", None),
        (&["create"], &absent, "missing-from-state", Some("import")),
        // The old object is back at the address, so an import would be refused.
        (&["create", "delete"], &absent, "missing-from-state", None),
    ] {
        let found = standing(&[error, &plan(&[change(A, actions, json!({}))], &[])]);
        let subcommand = found["steps"][0]["command"]
            .as_str()
            .and_then(|it| it.split(' ').nth(1));
        assert_eq!(
            (found["state"].as_str(), subcommand),
            (Some(state), command),
            "{actions:?} {error}"
        );
    }
}

#[test]
fn the_log_stands_in_for_the_plan() {
    let address = r#"acme_thing.a["it's"]"#;
    let absent = result(address, "Root resource was present, but now absent");
    let other = result(address, &changed(".x", "a", "b"));
    let not_sent = final_plan(address, &changed(".x", "a", "b"));
    let import = r#"terraform import 'acme_thing.a["it'\''s"]' THE_OBJECTS_ID"#;
    let untaint = r#"terraform untaint 'acme_thing.a["it'\''s"]'"#;
    for (event, error, state, command) in [
        ("Creating...", &absent, "missing-from-state", Some(import)),
        ("Creating...", &other, "tainted", Some(untaint)),
        ("Modifying... [id=1]", &other, "changed", None),
        (
            "Destruction complete after 1s",
            &not_sent,
            "destroyed",
            None,
        ),
    ] {
        let found = standing(&[&format!("{address}: {event}\n{error}")]);
        assert_eq!(
            (
                found["state"].as_str(),
                found["steps"][0]["command"].as_str()
            ),
            (Some(state), command)
        );
    }
}

#[test]
fn a_log_may_be_only_a_tail() {
    let not_sent = final_plan(A, &changed(".x", "a", "b"));
    for log in [format!("a_b.c: Creating...\n{not_sent}"), not_sent] {
        assert_eq!(standing(&[&log])["state"], "not-known");
    }
}

#[test]
fn a_later_run_in_the_same_log_is_noticed() {
    let log = final_plan(A, &changed(".x", "a", "b"))
        + &format!("{A}: Modifications complete after 1s\n");
    assert!(mentions(&standing(&[&log])["steps"], "a later run applied"));
}

#[test]
fn resources_that_share_a_card_each_get_their_command() {
    let absent = |address| {
        format!(
            "{address}: Creating...\n{}",
            result(address, "Root object was present, but now absent")
        )
    };
    let markdown = report(&[(
        "apply.txt",
        (absent(A) + &absent("acme_thing.b")).as_bytes(),
    )])
    .to_markdown();
    assert_eq!(markdown.matches("### The fix").count(), 1);
    assert!(markdown.contains("import acme_thing.a THE_OBJECTS_ID\nterraform import acme_thing.b"));
}

#[test]
fn resources_with_other_remedies_do_not_share_one() {
    let log =
        result(A, &changed(".x", "A", "a")) + &result("acme_thing.b", &changed(".x", "a ", "a"));
    let markdown = report(&[("apply.txt", log.as_bytes())]).to_markdown();
    assert_eq!(markdown.matches("### The fix").count(), 2);
}

#[test]
fn a_type_with_no_import_is_not_sent_to_import() {
    let markdown = |address| {
        let error = result(address, "Root object was present, but now absent");
        report(&[("apply.txt", error.as_bytes())]).to_markdown()
    };
    assert!(markdown("google_bigquery_dataset.a").contains("terraform import"));
    let without = markdown("google_bigquery_dataset_access.a");
    assert!(without.contains("cannot be imported"), "{without}");
    assert!(!without.contains("terraform import") && !without.contains("#import"));
}

#[test]
fn the_frameworks_words_for_a_lost_object_are_read_as_terraforms() {
    let error = format!(
        "Error: Missing Resource State After Create\n\n  with {A},\n  on main.tf line 1, in \
         resource \"acme_thing\" \"a\":\n\nThe Terraform Provider unexpectedly returned no resource \
         state after having no errors in the resource creation.\n"
    );
    let ours = diagnose(&[&error]);
    let terraforms = diagnose(&[&result(A, "Root object was present, but now absent")]);
    for field in ["kind", "address", "standing"] {
        assert_eq!(ours["findings"][0][field], terraforms["findings"][0][field]);
    }
    assert_eq!(
        strings(&ours["findings"][0]["causes"], "id"),
        strings(&terraforms["findings"][0]["causes"], "id")
    );
}

#[test]
fn a_crash_after_a_create_began_may_have_left_an_object() {
    let crash = format!("Error: Request cancelled\n\n  with {A},\n\n")
        + &stack_trace("acme", "1.0.0", ("thing.create", "thing"));
    let warns = |log: &str| mentions(&standing(&[log])["steps"], "middle of the apply");
    assert!(warns(&format!("{A}: Creating...\n{crash}")));
    assert!(!warns(&crash));
}

#[test]
fn a_records_own_words_can_lead_up_to_the_usual_command() {
    let difference = ".result_count: was cty.NumberIntVal(0), but now cty.NumberIntVal(2)";
    let version = "+ provider registry.terraform.io/hashicorp/random v3.6.0";
    let steps = &standing(&[&result("random_shuffle.a", difference), version])["steps"];
    for words in ["shuffles again", "terraform untaint random_shuffle.a"] {
        assert!(mentions(steps, words), "{steps:#}");
    }
}
