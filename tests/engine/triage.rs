//! The first screen: what is down, how many problems there are, and what to do first.

use crate::command::{folder_with, run};
use crate::support::*;

fn text(files: &[(&str, &str)]) -> String {
    let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    let output = run(folder_with(files).path(), &names, "").output;
    output.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn case(path: &str) -> String {
    String::from_utf8(case_file(path)).unwrap()
}

fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in its place in {text}"))
            .1;
    }
}

fn destroyed_database() -> String {
    let error = final_plan(
        "acme_database.main",
        ".policy: was null, but now cty.StringVal(\"p\")",
    );
    format!("acme_database.main: Destruction complete after 4m\n{error}")
}

#[test]
fn the_damage_comes_before_the_errors_that_came_first() {
    let noise = |n| {
        result(
            &format!("acme_queue.q[{n}]"),
            &changed(".name", "Web", "web"),
        )
    };
    let log = (0..20).map(noise).collect::<String>() + &destroyed_database();
    assert_in_order(
        &text(&[("job.log", &log)]),
        &[
            "21 failures, from 2 problems.",
            "acme_database.main is down",
            "First:",
            "acme_database.main",
            "acme_queue.q[0]",
        ],
    );
}

#[test]
fn a_state_that_was_not_saved_comes_before_any_apply() {
    let log = destroyed_database()
        + "\nError: Error releasing the state lock\n\nError: Failed to persist state to backend\n";
    let output = text(&[("job.log", &log)]);
    assert_in_order(
        &output,
        &[
            "could not save the state",
            "may still be locked",
            "First: Do not apply again",
            "terraform state push errored.tfstate",
            "terraform apply",
        ],
    );
    assert_eq!(output.matches("First:").count(), 1);
}

#[test]
fn a_retry_that_gets_through_comes_before_the_lasting_fix() {
    let output = text(&[("job.log", &ecs_error())]);
    assert_in_order(
        &output,
        &[
            "a retry is likely to get through",
            "terraform apply",
            "lasting fix",
            "terraform init",
        ],
    );
}

#[test]
fn no_retry_is_promised_where_a_tag_may_be_the_time() {
    let report = diagnose(&[&case("lab-default-tags-timestamp-ssm-aws3.74.1/apply.txt")]);
    assert!(!mentions(&report, "likely to get through"));
    assert!(mentions(
        &report,
        "It fails again if the value comes from `timestamp()`"
    ));
}

#[test]
fn one_finding_fits_one_screen_and_the_rest_is_behind_verbose() {
    for files in [
        &["ecs.txt", "ecs.json"][..],
        &["culprit.txt", "culprit.json"],
        &["lambda-hash.txt"],
        &["vpc-tags.txt", "vpc-tags.json"],
        &["docker-image.txt"],
    ] {
        let short = run(&repository("static/examples"), files, "").output;
        assert!(
            short.lines().count() <= 42 && !short.contains("Evidence"),
            "{short}"
        );
        let verbose = run(
            &repository("static/examples"),
            &[files, &["--verbose"]].concat(),
            "",
        )
        .output;
        assert_in_order(
            &verbose,
            &["What Terraform compared", "Evidence", "Sources"],
        );
    }
}

#[test]
fn an_all_clear_says_beside_it_what_was_not_checked() {
    let output = text(&[(
        "plan.json",
        &case("lab-file-rewritten-during-apply-tf1.5.7/plan.json"),
    )]);
    assert!(output.starts_with("Nothing in this plan is expected to fail in a way that Plan Doctor knows. - Not checked: locals, function calls"), "{output}");
    assert!(output.contains("Add the saved plan or the configuration folder."));
}

#[test]
fn an_unrelated_error_says_what_is_handled_and_hides_no_verdict() {
    let log = "Error: creating S3 Bucket: AccessDenied\n";
    assert_in_order(
        &text(&[("job.log", log)]),
        &[
            "This is not an error that Plan Doctor diagnoses.",
            "handles errors that start with",
            "line 1 of job.log",
        ],
    );
    let plan = case("lab-control-healthy-plain/plan.json");
    assert_in_order(
        &text(&[("job.log", log), ("plan.json", &plan)]),
        &[
            "Nothing in this plan is expected to fail",
            "an error of another kind",
        ],
    );
}

#[test]
fn a_plan_without_its_start_is_never_called_a_state_file() {
    let compact = file(repository("static/examples/culprit.json"));
    let pretty =
        serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(&compact).unwrap())
            .unwrap();
    for plan in [compact, pretty] {
        for cut in [1, 30, plan.len() / 10, plan.len() / 3] {
            let why = refusal("plan.json", &plan.as_bytes()[cut..]);
            assert!(why.contains("start cut off"), "{cut}: {why}");
        }
    }
}

#[test]
fn the_summary_says_that_a_retry_fails_where_the_cards_do() {
    let error = |address| result(address, &changed(".name", "Web", "web"));
    let other = final_plan("acme_thing.c", ".x: was null, but now cty.StringVal(\"p\")");
    let log = "acme_thing.a: Modifying...\n".to_owned() + &error("acme_thing.a") + &other;
    let text = text(&[("apply.txt", &log)]);
    assert!(text.contains("will fail the same way"), "{text}");
    assert!(text.contains("without them will fail again"), "{text}");
}

#[test]
fn many_warnings_are_counted_and_not_all_shown() {
    let text = text(&[(
        "v.txt",
        "+ provider registry.terraform.io/hashicorp/helm v3.0.0",
    )]);
    assert_eq!(text.matches("Warning:").count(), 8);
    assert!(text.contains("in all."), "{text}");
}
