//! What a record's optional fields, and the hazards beside it, do to the advice.

use crate::command::{folder_with, run};
use crate::support::*;
use crate::team::{
    PACK, component, widget_error, widget_hazard, widget_report, widget_report_beside,
};
use serde_json::Value;

#[test]
fn a_partial_fix_is_called_so_and_rules_nothing_out() {
    let whole = file(repository("tests/team-records/widget-colour.toml"));
    let partial = whole.replace(
        "basis",
        "fix_leaves = \"An update still fails.\"\nworkaround = \"Replace the widget.\"\nbasis",
    );

    let pin = &widget_report(&[&partial], "1.4.0")["pins"][0];
    assert_eq!(pin["upgrade_to"], "1.5.0");
    assert_eq!(pin["partial"], true);
    assert!(mentions(&pin["advice"], "only some cases"), "{pin:#}");
    assert!(mentions(&pin["caveats"][0], "An update still fails"));
    assert_eq!(
        widget_report(&[&whole], "1.4.0")["pins"][0]["partial"],
        false
    );

    let past = widget_report(&[&partial], "1.5.0");
    assert_eq!(past["findings"][0]["ruled_out"], serde_json::json!([]));
    for words in ["may still be", "An update still", "Replace the widget"] {
        assert!(mentions(&past["pins"][0]["advice"], words), "{past:#}");
    }
    assert!(mentions(
        &widget_report(&[&whole], "1.5.0")["pins"],
        "not that bug"
    ));
}

#[test]
fn a_fix_that_needs_a_change_too_rules_nothing_out() {
    let record = file(repository("tests/team-records/widget-colour.toml")).replace(
        "basis",
        "requires_change = true\nworkaround = \"Replace the widget.\"\nbasis",
    );
    let advice = &widget_report(&[&record], "1.5.0")["pins"][0]["advice"];
    assert!(mentions(advice, "may still be") && mentions(advice, "Replace the widget"));
}

/// The advice for 1.4.0, where the team lists its releases too.
fn widget_pin(records: &[&str]) -> Value {
    let widgets = component("acme/widgets");
    let listed = [
        ("widgets/component.toml", &*widgets),
        (
            "widgets/releases.tsv",
            "1.3.0
1.4.0
1.5.0
2.0.0
2.0.1
",
        ),
    ];
    widget_report_beside(&listed, records, "1.4.0")["pins"][0].clone()
}

#[test]
fn a_hold_says_who_cannot_take_it() {
    let bug = file(repository("tests/team-records/widget-colour.toml"));
    let limited = bug.replace("basis", "hold_breaks = \"It lacks `shade`.\"\nbasis");
    let pin = widget_pin(&[&limited]);
    assert!(mentions(&pin["advice"], "Not everyone can go back"));
    assert!(mentions(&pin["caveats"], "It lacks `shade`"), "{pin:#}");
    assert!(!mentions(&widget_pin(&[&bug]), "Not everyone"));
}

#[test]
fn the_last_release_of_a_major_version_is_not_skipped_for_a_fault_in_the_next() {
    let bug = file(repository("tests/team-records/widget-colour.toml"));
    let hazard = widget_hazard("2.0.0", Some("2.0.1"));
    assert_eq!(widget_pin(&[&bug, &hazard])["upgrade_to"], "1.5.0");
}

#[test]
fn a_record_can_replace_the_step_on_what_the_run_left() {
    let record = file(repository("tests/team-records/widget-colour.toml"))
        .replace("basis", "leftover = \"Delete its draft.\"\nbasis");
    let standing = |version| widget_report(&[&record], version)["findings"][0]["standing"].clone();
    assert_eq!(
        strings(&standing("1.4.0")["steps"], "text"),
        ["Delete its draft."]
    );
    assert!(!mentions(&standing("1.5.0"), "Delete its draft"));
}

#[test]
fn a_change_that_is_enough_by_itself_comes_before_the_upgrade() {
    let record = file(repository("tests/team-records/widget-colour.toml")).replace(
        "basis",
        "requires_change = true\nupgrade_is_optional = true\nworkaround = \"Name a colour.\"\nbasis",
    );
    let input = "+ provider example.com/acme/widgets v1.4.0\n".to_owned() + &widget_error();
    let folder = folder_with(&[("pack.toml", PACK), ("a.toml", &record)]);
    let text = run(folder.path(), &["--records", ".", "-"], &input).output;
    assert!(text.contains("You need no other release"), "{text}");
    assert!(
        text.contains("Name a colour.") && !text.contains(">= 1.5.0"),
        "{text}"
    );
}

#[test]
fn a_hold_names_a_regression_that_it_shares_with_the_release_in_use() {
    let bug = file(repository("tests/team-records/widget-colour.toml"));
    let hazard = widget_hazard("1.3.0", Some("1.5.0"));
    let pin = widget_pin(&[&bug, &hazard]);
    assert_eq!(pin["hold_at"], "1.3.0");
    assert!(mentions(&pin["caveats"], "1.3.0 has another known fault"));
}

#[test]
fn a_record_can_say_that_a_retry_varies() {
    let record = file(repository("tests/team-records/widget-colour.toml"));
    let retry = |record: &str| {
        widget_report(&[record], "1.4.0")["findings"][0]["causes"][0]["retry"].clone()
    };
    assert_ne!(retry(&record), "not-known");
    let varying = record.replace("basis", "retry = \"not-known\"\nbasis");
    assert_eq!(retry(&varying), "not-known");
}
