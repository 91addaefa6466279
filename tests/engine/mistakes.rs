//! Every usual mistake fits its own example, and none fits where the inputs speak against it.

use crate::support::*;
use serde_json::Value;

fn example(mistake: &Value) -> String {
    let (resource, detail) = (
        &mistake["example"]["resource"],
        &mistake["example"]["detail"],
    );
    let (address, detail) = (
        format!("{}.a", resource.as_str().unwrap()),
        detail.as_str().unwrap(),
    );
    match mistake["match"]["kinds"][0].as_str().unwrap() {
        "inconsistent-final-plan" => final_plan(&address, detail),
        "inconsistent-result" => result(&address, detail),
        _ => detail.to_owned(),
    }
}

#[test]
fn each_example_gets_the_fix_among_its_first_four_steps() {
    for path in entries("knowledge/mistakes") {
        let mistake: Value = toml::from_str(&file(&path)).unwrap();
        let cause = first_cause(&[&example(&mistake)]);
        let steps = strings(&cause["remedy"], "text");
        let place = steps
            .iter()
            .position(|text| mistake["fix"][0]["text"] == *text);
        assert!(
            place.is_some_and(|it| it < 4),
            "{}: {cause:#}",
            path.display()
        );
        assert!(mentions(
            &cause["links"],
            mistake["sources"][0]["url"].as_str().unwrap()
        ));
        if mistake["origin"].is_string() {
            assert_eq!(
                (&cause["id"], &cause["origin"]),
                (&mistake["id"], &mistake["origin"])
            );
        }
    }
}

#[test]
fn the_files_can_rule_a_mistake_out() {
    let times = changed(
        ".triggers[\"a\"]",
        "2025-01-02T03:04:05Z",
        "2025-01-02T09:00:00Z",
    );
    let digests = changed(".triggers[\"a\"]", &"a1".repeat(20), &"b2".repeat(20));
    for (resource_type, difference, value, id) in [
        (
            "aws_ecs_service",
            &times,
            "timestamp()",
            "timestamp-in-trigger",
        ),
        (
            "aws_ecs_service",
            &times,
            "acme_doc.d.updated",
            "upstream-value-changed",
        ),
        (
            "aws_api_gateway_deployment",
            &digests,
            "filesha1(\"api.tf\")",
            "file-changed",
        ),
    ] {
        let config =
            format!("resource \"{resource_type}\" \"a\" {{\n triggers = {{ a = {value} }}\n}}\n");
        let error = final_plan(&format!("{resource_type}.a"), difference);
        assert_eq!(first_cause(&[&error, &config])["id"], id, "{value}");
    }
}

#[test]
fn a_plan_shows_whether_a_read_was_put_off() {
    let error = final_plan(
        "acme_thing.a",
        ".policy: was null, but now cty.StringVal(\"p\")",
    );
    let advice = |changes: &[Value]| {
        let reader = declared("acme_thing.a", &[("policy", &["data.acme_policy.p.id"])]);
        strings(
            &first_cause(&[&error, &plan(changes, &[reader])])["remedy"],
            "text",
        )
    };
    let read = change(
        "data.acme_policy.p",
        &["read"],
        serde_json::json!({ "after": {}, "after_unknown": { "id": true } }),
    );
    assert!(advice(&[read])[1].contains("remove `depends_on`"));
    assert!(!advice(&[]).concat().contains("depends_on"));
}

#[test]
fn computed_fields_names_a_map_and_not_one_of_its_keys() {
    let difference = changed(".object.spec.containers[0].limits[\"cpu\"]", "0.5", "500m");
    let cause = first_cause(&[&result("kubernetes_manifest.a", &difference)]);
    assert!(
        mentions(&cause, "spec.containers[0].limits\\\"]"),
        "{cause:#}"
    );
}

#[test]
fn a_record_on_one_field_keeps_the_general_fix_out() {
    let difference = ".object.stringData: was cty.MapVal(map[string]cty.Value{\"a\":cty.StringVal(\"b\")}), but now null";
    let cause = first_cause(&[&result("kubernetes_manifest.a", difference)]);
    assert_eq!(cause["record"], "kubernetes-manifest-string-data");
    assert!(!mentions(&cause, "List the field"), "{cause:#}");
}
