//! A team's own records. `tests/team-records` and its pack are format 1 as released: add to them,
//! never change them.

use crate::command::{folder_with, run};
use crate::support::*;
use serde_json::Value;

pub fn widget_error() -> String {
    final_plan_detail(
        "widgets_widget.a",
        "example.com/acme/widgets",
        ".colour: was null, but now cty.StringVal(\"red\")",
    )
}

pub fn widget_hazard(introduced: &str, fixed: Option<&str>) -> String {
    let fixed = fixed
        .map(|it| format!("fixed = \"{it}\""))
        .unwrap_or_default();
    format!(
        r#"id = "acme/widget-lost"
component = "acme/widgets"
title = "A widget is lost"
explanation = "It is dropped from the state."
basis = "thread"
sources = [{{ url = "https://tickets.example.com/2", shows = "The loss" }}]
match = {{ role = "hazard", resources = ["widgets_widget"] }}
[[affected]]
introduced = "{introduced}"
{fixed}"#
    )
}

/// With one or two records. An empty version is none.
pub fn widget_report(records: &[&str], version: &str) -> Value {
    widget_report_beside(&[], records, version)
}

pub fn widget_report_beside(others: &[(&str, &str)], records: &[&str], version: &str) -> Value {
    let mut files = vec![("pack.toml", PACK)];
    files.extend(others);
    files.extend(
        ["a.toml", "b.toml"]
            .into_iter()
            .zip(records.iter().copied()),
    );
    let input = format!(
        "+ provider example.com/acme/widgets v{version}\n{}",
        widget_error()
    );
    with_team(&files, &input).0
}

#[test]
fn format_1_gives_advice_as_a_folder_and_as_a_pack() {
    for records in ["team-records", "team-pack-format-1.json"] {
        let run = run(
            &repository("tests"),
            &[
                "--format",
                "json",
                "--records",
                records,
                "-",
                "../static/examples/ecs.txt",
            ],
            &widget_error(),
        );
        let report: Value = serde_json::from_str(&run.output).unwrap();
        assert_eq!(
            report["findings"][1]["causes"][0]["record"],
            "acme/widget-colour"
        );
        assert_eq!(strings(&report["pins"], "upgrade_to"), ["5.63.0", "1.5.0"]);
        assert_eq!(
            report["findings"][0]["causes"][0]["links"][0]["url"],
            "https://wiki.example.com/ecs"
        );
    }
}

#[test]
fn a_bad_record_is_refused_by_name() {
    let good = file(repository("tests/team-records/widget-colour.toml"));
    for (from, to, complaint) in [
        (
            "acme/widget-colour",
            "widget-colour",
            "must start with \"acme/\"",
        ),
        (
            "https://tickets",
            "javascript:alert(1)//",
            "not an http or https link",
        ),
        (
            "fixed = \"1.5.0\"",
            "fixed = \"1.3.0\"",
            "versions must run",
        ),
        ("shapes =", "shape =", "unknown field"),
        (
            "shapes = [\"from-null\"]",
            "planned = '('",
            "regular expression",
        ),
    ] {
        let folder = folder_with(&[
            ("pack.toml", "format = 1\nprefix = \"acme\""),
            ("bad.toml", &good.replace(from, to)),
        ]);
        let run = run(folder.path(), &["pack", "."], "");
        assert!(
            run.code == 2 && run.errors.contains("bad.toml") && run.errors.contains(complaint),
            "{}",
            run.errors
        );
    }
}

#[test]
fn a_pack_of_a_later_format_is_refused_as_such() {
    let refusal = plan_doctor::Knowledge::builtin()
        .add_pack(r#"{"format": 2, "something": "new"}"#)
        .unwrap_err();
    assert_eq!(refusal, "this release reads format 1, not 2");
}

#[test]
fn bugs_that_no_release_clears_together_are_a_conflict() {
    let fixed_later = file(repository("tests/team-records/widget-colour.toml"))
        .replace("introduced", "first_seen");
    let never_fixed = fixed_later
        .replace("colour", "size")
        .replace("first_seen", "introduced")
        .replace("fixed = \"1.5.0\"", "")
        .replace("basis", "workaround = \"None.\"\nbasis");
    let folder = folder_with(&[
        ("pack.toml", "format = 1\nprefix = \"acme\""),
        ("a.toml", &fixed_later),
        ("b.toml", &never_fixed),
    ]);
    let errors = format!(
        "{}\n{}",
        widget_error(),
        widget_error()
            .replace("colour", "size")
            .replace("widget.a", "widget.b")
    );
    let report: Value = serde_json::from_str(
        &run(
            folder.path(),
            &["--format", "json", "--records", "."],
            &errors,
        )
        .output,
    )
    .unwrap();
    assert_eq!(
        (
            &report["pins"][0]["status"],
            &report["pins"][0]["upgrade_to"]
        ),
        (&"conflict".into(), &Value::Null)
    );
}

#[test]
fn for_a_bug_that_came_back_the_release_to_move_to_is_not_the_one_to_hold_at() {
    let record = file(repository("tests/team-records/widget-colour.toml")).replace(
        "fixed = \"1.5.0\"",
        "fixed = \"1.5.0\"\n[[affected]]\nintroduced = \"1.6.0\"\nfixed = \"1.7.0\"",
    );
    let assumed = &widget_report(&[&record], "")["pins"][0];
    assert_eq!(
        [&assumed["upgrade_to"], &assumed["hold_at"]],
        ["1.7.0", "1.5.0"]
    );
    let known = &widget_report(&[&record], "1.4.0")["pins"][0];
    assert!(known["upgrade_to"] == "1.5.0" && known["hold_at"].is_null());
    assert_eq!(known["strip"][0]["yours"], true);
}

#[test]
fn a_regression_with_no_fix_is_told_on_the_way_and_is_a_ceiling_beyond() {
    let bug = file(repository("tests/team-records/widget-colour.toml"));
    let pin_with_hazard_from = |start: &str| {
        let hazard = widget_hazard(start, None);
        widget_report(&[&bug, &hazard], "1.4.0")["pins"][0].clone()
    };
    let may_have_it = |pin: &Value| mentions(&pin["caveats"], "1.5.0 may have another known fault");
    assert!(may_have_it(&pin_with_hazard_from("1.4.5")));
    assert!(!may_have_it(&pin_with_hazard_from("1.3.0")));

    let beyond = pin_with_hazard_from("1.7.0");
    assert_eq!(beyond["constraint"], ">= 1.5.0, < 1.7.0");
    assert!(mentions(&beyond["caveats"], "Stay below 1.7.0"));
}

pub const PACK: &str = "format = 1\nprefix = \"acme\"\n";

fn with_team(files: &[(&str, &str)], input: &str) -> (Value, String) {
    let folder = folder_with(files);
    let run = run(
        folder.path(),
        &["--format", "json", "--records", ".", "-"],
        input,
    );
    (
        serde_json::from_str(&run.output).unwrap_or_else(|_| panic!("{}", run.errors)),
        run.errors,
    )
}

fn runbook(id: &str) -> String {
    format!(
        "{PACK}\n[[runbooks]]\nfor = \"{id}\"\ntitle = \"Ours\"\nurl = \"https://wiki.example.com/ours\"\n"
    )
}

pub fn component(name: &str) -> String {
    format!(
        "name = \"{name}\"\nkind = \"provider\"\nrepository = \"https://example.com/a\"\nreleases_from = \"tags\"\n"
    )
}

#[test]
fn a_runbook_shows_beside_a_record_and_with_no_cause() {
    let bare = "Error: Provider produced inconsistent final plan".to_owned();
    for (id, input) in [
        ("unknown-input-mishandled", ecs_error() + &aws("5.59.0")),
        ("*", bare),
    ] {
        let folder = folder_with(&[("pack.toml", &runbook(id))]);
        assert!(
            run(folder.path(), &["--records", ".", "-"], &input)
                .output
                .contains("Runbook: Ours"),
            "{id}"
        );
    }
}

#[test]
fn a_release_list_adds_to_ours() {
    let files = [
        ("pack.toml", PACK),
        (".mise.toml", "[tools]\nterraform = \"1.9\"\n"),
        ("aws/component.toml", &component("HashiCorp/aws")),
        (
            "aws/releases.tsv",
            "5.63.0\t\tWithdrawn\n99.0.0\t2027-01-02\n\n",
        ),
    ];
    let (report, warnings) = with_team(&files, &(ecs_error() + &aws("5.59.0")));
    let pin = &report["pins"][0];
    assert_eq!(
        [&pin["hold_at"], &pin["upgrade_to"], &pin["known_through"]],
        ["5.58.0", "5.63.1", "99.0.0"]
    );
    assert_eq!(warnings, "");
}

#[test]
fn a_record_is_read_as_it_was_meant() {
    let good = file(repository("tests/team-records/widget-colour.toml"));
    let newest_first = "[[affected]]\nintroduced = \"2.0.0\"\nfixed = \"2.1.0\"\n\n[[affected]]";
    for (from, to) in [
        ("\"acme/widgets\"", "\"Example.com/Acme/Widgets\""),
        ("[\"colour\"]", "[\".colour\"]"),
        ("[[affected]]", newest_first),
    ] {
        assert!(good.contains(from), "{from}");
        let input = widget_error() + "\n+ provider example.com/acme/widgets v1.4.0\n";
        let (report, _) = with_team(
            &[("pack.toml", PACK), ("a.toml", &good.replace(from, to))],
            &input,
        );
        assert_eq!(report["pins"][0]["upgrade_to"], "1.5.0", "{to}");
    }
}

#[test]
fn a_doubt_is_a_warning_with_its_file_and_line() {
    let record = file(repository("tests/team-records/widget-colour.toml"));
    let line = 1 + record
        .lines()
        .position(|it| it.contains("\"1.5.0\""))
        .unwrap();
    let files = [
        ("pack.toml", &*runbook("no-such-cause")),
        ("colour.toml", &record),
        ("widgets/component.toml", &component("acme/widgets")),
        ("widgets/releases.tsv", "1.3.0\n1.4.0\t\tyanked\n"),
    ];
    let (report, warnings) = with_team(&files, &widget_error());
    for expected in [
        "pack.toml:5: no cause",
        &format!("colour.toml:{line}: 1.5.0 is not in"),
        "releases.tsv:2: \"yanked\"",
    ] {
        assert!(
            warnings.contains(expected),
            "{expected} is not in {warnings}"
        );
    }
    assert_eq!(report["pins"][0]["upgrade_to"], "1.5.0");
}

#[test]
fn a_page_keeps_its_other_packs() {
    let page = "<script type=\"application/json\" id=\"team-pack\"></script>";
    let folder = folder_with(&[
        ("page.html", page),
        ("a/pack.toml", PACK),
        ("b/pack.toml", &PACK.replace("acme", "data")),
    ]);
    let said = ["a", "b", "a"]
        .map(|pack| run(folder.path(), &["pack", pack, "--into", "page.html"], "").output);
    assert_eq!(
        said[1],
        "Wrote the pack \"data\" in page.html. The page now holds: acme, data.\n"
    );
    assert_eq!(
        said[2],
        "Replaced the pack \"acme\" in page.html. The page now holds: data, acme.\n"
    );
}
