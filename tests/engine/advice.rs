//! The solver: which release, and what stands in the way.

use crate::support::*;
use serde_json::{Value, json};

fn tags(address: &str) -> String {
    final_plan(address, ".tags_all: new element \"k\" has appeared")
}

fn requires(constraint: &str) -> String {
    format!(
        "terraform {{\n required_providers {{\n cloud = {{\n source = \"hashicorp/aws\"\n version \
         = \"{constraint}\"\n }}\n }}\n}}\n"
    )
}

fn pin(texts: &[&str]) -> Value {
    diagnose(texts)["pins"][0].clone()
}

fn versions(pin: &Value) -> [&str; 4] {
    ["status", "fixed_in", "upgrade_to", "hold_at"].map(|key| pin[key].as_str().unwrap_or("-"))
}

fn constraint(pin: &Value) -> &str {
    pin["block"]
        .as_str()
        .unwrap()
        .split("version = \"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap()
}

#[test]
fn nearby_faults_are_stepped_over() {
    let pin = pin(&[&ecs_error(), &aws("5.59.0")]);
    assert_eq!(versions(&pin), ["upgrade", "5.60.0", "5.63.0", "5.58.0"]);
    assert_eq!(pin["exclude"], json!(["5.59.0", "5.61.0", "5.62.0"]));
    assert_eq!(
        strings(&pin["strip"], "state"),
        ["works", "broken", "fixed", "other-fault", "fixed"]
    );
    for words in ["dockerLabels", "5.60.0 has the fix too", "Go back only if"] {
        assert!(mentions(&pin["caveats"], words), "{words}");
    }
}

#[test]
fn a_fault_counts_only_for_the_resources_at_hand() {
    let with_rule = pin(&[
        &ecs_error(),
        &aws("5.59.0"),
        "resource \"aws_security_group_rule\" \"a\" {}",
    ]);
    assert_eq!(with_rule["upgrade_to"], "5.73.0");
}

#[test]
fn with_no_version_it_says_what_it_assumed() {
    let pin = pin(&[&ecs_error()]);
    assert_eq!(
        (versions(&pin), &pin["current"]),
        (["upgrade", "5.60.0", "5.63.0", "5.58.0"], &json!(null))
    );
    assert!(mentions(&pin["caveats"][0], "we assume"));
}

#[test]
fn two_bugs_that_pull_apart_are_cleared_together() {
    let no_default_tags = "provider \"aws\" {}";
    let tagged = ["aws_vpc.a", "aws_ssm_parameter.b"].map(|it| retag(it, json!({"k": "v"})));
    let pin = pin(&[
        &tags("aws_vpc.a"),
        &tags("aws_ssm_parameter.b"),
        no_default_tags,
        &plan(&tagged, &[]),
    ]);
    assert_eq!(versions(&pin), ["upgrade", "3.39.0", "3.39.0", "3.32.0"]);
    assert!(mentions(&pin["caveats"], "another bug: 3.38.0"), "{pin:#}");
}

#[test]
fn the_first_tags_of_a_resource_need_a_later_fix() {
    for (before, fix) in [(json!({"k": "v"}), "3.39.0"), (json!(null), "5.0.0")] {
        let address = "aws_ssm_parameter.a";
        let plan = plan(&[retag(address, before)], &[]);
        let pin = pin(&[&tags(address), &aws("3.38.0"), &plan]);
        assert_eq!([&pin["fixed_in"], &pin["hold_at"]], [fix, "3.37.0"]);
    }
}

#[test]
fn default_tags_change_the_answer() {
    let (error, version) = (tags("aws_ssm_parameter.b"), aws("3.38.0"));
    let unknown = pin(&[&error, &version]);
    assert_eq!(
        versions(&unknown),
        ["upgrade", "3.39.0", "3.39.0", "3.37.0"]
    );
    assert!(mentions(
        &unknown["caveats"],
        "`default_tags`, the fix is 5.0.0: go to 5.23.0"
    ));
    let known = pin(&[
        &error,
        &version,
        "provider \"aws\" {\n default_tags {\n tags = {}\n }\n}",
    ]);
    assert_eq!(versions(&known), ["upgrade", "5.0.0", "5.23.0", "3.37.0"]);
    assert!(mentions(&known["caveats"], "major upgrade"));
}

#[test]
fn someone_past_the_fix_is_told_so() {
    let report = diagnose(&[&ecs_error(), &aws("5.70.0")]);
    assert_eq!(
        versions(&report["pins"][0]),
        ["past-the-fix", "5.60.0", "-", "-"]
    );
    assert!(mentions(&report["pins"][0]["advice"], "not that bug"));
    assert_eq!(report["findings"][0]["causes"][0]["record"], json!(null));
}

#[test]
fn a_release_before_the_bug_or_a_constraint_rules_it_out() {
    for other in [aws("5.58.0"), requires("~> 4.0")] {
        assert_eq!(
            versions(&pin(&[&ecs_error(), &other])),
            ["not-known", "-", "-", "-"]
        );
    }
}

#[test]
fn a_release_beyond_our_knowledge_is_not_called_safe() {
    assert!(mentions(
        &pin(&[&ecs_error(), &aws("99.0.0")])["caveats"],
        "nothing is known of it"
    ));
}

#[test]
fn the_block_keeps_the_readers_other_bounds() {
    for (own, expected) in [
        (
            "~> 5",
            ">= 5.63.0, ~> 5, != 5.65.0, != 5.66.0, != 5.67.0, != 5.71.0, != 5.90.0",
        ),
        (">= 5.0, < 5.65, != 5.63.0", ">= 5.63.1, < 5.65, != 5.63.0"),
        (
            "5.59.0",
            ">= 5.63.0, < 6.0.0, != 5.65.0, != 5.66.0, != 5.67.0, != 5.71.0, != 5.90.0",
        ),
    ] {
        let pin = pin(&[&ecs_error(), &aws("5.59.0"), &requires(own)]);
        assert_eq!(constraint(&pin), expected);
        assert!(mentions(&pin["block"], "cloud = {"));
    }
}

#[test]
fn the_module_that_blocks_the_move_is_named() {
    let report = diagnose_named(&[
        ("apply.txt", &(ecs_error() + &aws("5.59.0"))),
        ("main.tf", "module \"old\" {\n source = \"./old\"\n}\n"),
        ("old/versions.tf", &requires("~> 5.59.0")),
    ]);
    let pin = &report["pins"][0];
    assert_eq!(
        pin["blocked_by"],
        json!([{ "module": "module.old", "constraint": "~> 5.59.0", "source": { "input": "old/versions.tf", "line": 5 } }])
    );
    assert!(mentions(&pin["caveats"], "`module.old` requires"));
}

#[test]
fn old_terraform_gets_its_steps() {
    let pin = pin(&[
        &final_plan("acme_thing.a", ".rule: block count changed from 1 to 3"),
        "Terraform v0.12.31",
    ]);
    assert_eq!(
        (&pin["component"], constraint(&pin)),
        (
            &json!("terraform"),
            ">= 1.0.3, != 1.1.0, != 1.1.1, != 1.3.6, != 1.3.7, != 1.3.8, != 1.5.0, != 1.10.0, != 1.10.1"
        )
    );
    assert!(mentions(&pin["caveats"], "Go through 0.13.7 and 0.14.11"));
}

#[test]
fn opentofu_users_get_their_own_command() {
    assert_eq!(
        pin(&[&ecs_error(), "OpenTofu v1.7.3"])["commands"],
        json!(["tofu init -upgrade"])
    );
}

#[test]
fn a_module_is_advised_on_only_when_it_is_in_use() {
    let error = final_plan(
        "module.api.aws_lambda_function.this[0]",
        &changed(
            ".source_code_hash",
            &format!("{}=", "A".repeat(43)),
            &format!("{}=", "B".repeat(43)),
        ),
    );
    assert_eq!(
        versions(&pin(&[&error])),
        ["no-version-helps", "-", "-", "-"]
    );
    let pin = pin(&[
        &error,
        "module \"api\" {\n source = \"terraform-aws-modules/lambda/aws\"\n version = \"7.20.1\"\n\
         }\n",
    ]);
    assert_eq!(
        (&pin["component"], &pin["current"], &pin["fixed_in"]),
        (
            &json!("terraform-aws-modules/lambda/aws"),
            &json!("7.20.1"),
            &json!("8.5.1")
        )
    );
}

fn shuffle_on(release: &str) -> String {
    let difference = ".result_count: was cty.NumberIntVal(0), but now cty.NumberIntVal(2)";
    result("random_shuffle.a", difference)
        + "+ provider registry.terraform.io/hashicorp/random v"
        + release
}

#[test]
fn a_hold_is_offered_only_where_the_older_release_can_read_the_state() {
    let with_state = |resource_type: &str, schema_version: u8| {
        let mut plan = plan_json(
            &[change("random_shuffle.a", &["create"], json!({}))],
            json!({}),
        );
        let stored = json!({ "address": format!("{resource_type}.b"), "mode": "managed", "type": resource_type, "schema_version": schema_version });
        plan["prior_state"] = json!({ "values": { "root_module": { "resources": [stored] } } });
        plan["configuration"] = Value::Null;
        pin(&[&shuffle_on("3.4.3"), &plan.to_string()])
    };
    assert_eq!(with_state("random_id", 0)["hold_at"], "3.3.2");
    let refused = with_state("random_password", 3);
    assert!(refused["hold_at"].is_null() && mentions(&refused["caveats"], "`random_password`"));
}

#[test]
fn a_resource_type_that_is_declared_and_never_created_moves_nobody_further() {
    let target = |others: &[Value]| {
        let mut changes = vec![change(
            "aws_ecs_task_definition.a",
            &["create"],
            json!({ "after": { "container_definitions": "" } }),
        )];
        changes.extend_from_slice(others);
        let resources =
            ["aws_ecs_task_definition.a", "aws_security_group_rule.b"].map(|it| declared(it, &[]));
        pin(&[&ecs_error(), &aws("5.59.0"), &plan(&changes, &resources)])["upgrade_to"].clone()
    };
    assert_eq!(target(&[]), "5.63.0");
    assert_eq!(
        target(&[change(
            "aws_security_group_rule.b[0]",
            &["no-op"],
            json!({})
        )]),
        "5.73.0"
    );
}

#[test]
fn with_no_version_the_strip_shows_all_that_the_advice_clears() {
    let pin = pin(&[&tags("aws_ssm_parameter.b")]);
    let strip = pin["strip"].as_array().unwrap();
    let holding_4_67 = strip.iter().find(|it| it["to"] == "4.67.0").unwrap();
    assert_eq!(
        (&pin["upgrade_to"], &holding_4_67["state"]),
        (&json!("5.23.0"), &json!("broken"))
    );
}

#[test]
fn only_a_report_makes_a_release_one_that_the_bug_was_seen_on() {
    let pack = |key: &str| {
        let mut pack: Value =
            serde_json::from_str(&file(repository("tests/team-pack-format-1.json"))).unwrap();
        pack["records"][0]["affected"] = json!([{ key: "1.0.0", "fixed": "1.2.0" }]);
        let folder = crate::command::folder_with(&[("pack.json", &pack.to_string())]);
        crate::command::run(
            folder.path(),
            &["catalogue", "--records", "pack.json", "widget"],
            "",
        )
        .output
    };
    assert!(pack("first_seen").contains("Seen on 1.0.0"));
    assert!(pack("present_from").contains("Already there in 1.0.0"));
}

#[test]
fn no_hold_crosses_a_raised_schema_that_only_the_component_lists() {
    let error = result(
        "cloudflare_api_token.a",
        &changed(".policies[0].permission_groups[0].id", "a", "b"),
    )
    .replace("hashicorp/cloudflare", "cloudflare/cloudflare");
    let version = "+ provider registry.terraform.io/cloudflare/cloudflare v5.19.0";
    let pin = pin(&[version, &error]);
    assert!(pin["upgrade_to"].is_string() && pin["hold_at"].is_null());
    assert!(mentions(&pin["caveats"], "read the state"), "{pin:#}");
}

#[test]
fn a_failed_state_upgrade_leaves_the_way_back_open() {
    let error = "Error: Unable to Upgrade Resource State\n\n  with helm_release.a,\n\nTerraform was \
                 expecting an implementation for version 0 upgrade.\n";
    let version = "+ provider registry.terraform.io/hashicorp/helm v3.1.1";
    let pin = pin(&[version, error]);
    assert!(mentions(&pin["advice"], "Go back"), "{pin:#}");
    assert!(!mentions(&pin["caveats"], "Do not go back"), "{pin:#}");
}

#[test]
fn a_move_before_1_0_warns_of_breaking_changes() {
    let error = result(
        "elasticstack_fleet_output.a",
        ".ca_trusted_fingerprint: was null, but now cty.StringVal(\"\")",
    )
    .replace("hashicorp/elasticstack", "elastic/elasticstack");
    let pin = pin(&[
        "+ provider registry.terraform.io/elastic/elasticstack v0.12.2",
        &error,
    ]);
    assert!(mentions(&pin["caveats"], "Before 1.0"));
}

#[test]
fn no_hold_lies_behind_a_fault_whose_start_is_not_known() {
    let error = "After the apply operation, the provider still indicated an unknown value for \
                 aws_savingsplans_savings_plan.a.purchase_time. All values";
    let pin = pin(&[&aws("6.62.0"), error]);
    assert_eq!(versions(&pin), ["not-known", "-", "-", "-"]);
    assert!(mentions(
        &pin["caveats"],
        "6.61.0 is from before the bug, but"
    ));
}

#[test]
fn a_culprit_known_only_by_its_type_is_kept_from_other_faults() {
    let arn = |revision: u8| format!("arn:aws:batch:us-east-1:1:job-definition/a:{revision}");
    let error = final_plan("acme_app.reader", &changed(".x", &arn(1), &arn(2)));
    let pin = pin(&[&error, &aws("5.44.0")]);
    assert_eq!(versions(&pin)[1..3], ["5.47.0", "5.73.0"]);
}

#[test]
fn a_warning_that_goes_further_than_the_advice_says_so() {
    let crash = "Error: Plugin did not respond\n\n  with aws_vpc.a,\n\nStack trace from the \
                 terraform-provider-aws_v5.0.0 plugin:\n\npanic: value is null \
                 tags.KeyValueTags.ResolveDuplicates\n";
    let report = diagnose(&[crash]);
    assert_eq!(report["pins"][0]["upgrade_to"], "5.0.1");
    assert!(mentions(&report["warnings"], "To be rid of that too"));
}

#[test]
fn a_refused_hold_names_the_release_just_before_the_bug() {
    let error = "Error: Missing Resource Identity After Read\n\n  with azapi_resource.a,\n";
    let pin = pin(&[error, "+ provider registry.terraform.io/azure/azapi v2.8.0"]);
    assert!(
        mentions(&pin["caveats"], "2.7.0 is from before the bug"),
        "{pin:#}"
    );
}
