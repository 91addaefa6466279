//! Which resource a provider was working on when it crashed. Every call that was under way fails
//! alike, so the errors alone do not say.

use crate::knowledge::format::Record;
use crate::model::component::short_name;
use crate::model::{Address, Kind};
use crate::read::notation::template::Crash;
use crate::unit::Unit;

/// The resource type that the innermost of the provider's files is named after, if any is.
pub fn type_in_trace(unit: &Unit, provider: &str, crash: &Crash) -> Option<String> {
    let prefix = short_name(provider).trim_end_matches("-beta");
    let exists = |name: &String| {
        in_flight(crash).any(|it| it.resource_type() == name)
            || unit.knowledge.attributes().covers(name, false)
            || unit
                .knowledge
                .records_for(name)
                .any(|it| it.pattern.names_resource(name))
    };
    crash
        .files
        .iter()
        .flat_map(|file| types_named_by(prefix, file))
        .find(exists)
}

/// Providers call the file `resource_NAME`, `NAME_resource`, `SERVICE/NAME` or `NAME/resource`.
fn types_named_by(prefix: &str, file: &str) -> Vec<String> {
    let mut parts = file.rsplit('/');
    let (stem, folder) = (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    );
    let mut name = stem
        .trim_end_matches("_resource")
        .trim_end_matches("_data_source");
    for start in ["resource_", "data_source_", "arm_", &format!("{prefix}_")] {
        name = name.strip_prefix(start).unwrap_or(name);
    }
    match name {
        "resource" | "data_source" | "migrations" => vec![format!("{prefix}_{folder}")],
        _ => vec![
            format!("{prefix}_{folder}_{name}"),
            format!("{prefix}_{name}"),
        ],
    }
}

pub fn in_flight(crash: &Crash) -> impl Iterator<Item = &Address> {
    crash
        .requests
        .iter()
        .filter_map(|request| request.address.as_ref())
}

/// The likeliest of those that the errors name. `None` when the trace points at none of them.
pub fn resource<'c>(unit: &Unit, provider: &str, crash: &'c Crash) -> Option<&'c Address> {
    if let Some(named) = type_in_trace(unit, provider, crash) {
        return in_flight(crash).find(|it| it.resource_type() == named);
    }
    let filed_as = unit.knowledge.canonical(provider);
    let crashes_here = |record: &&Record| {
        record.pattern.kinds.contains(&Kind::ProviderCrash)
            && unit
                .versions
                .of(provider)
                .is_some_and(|it| record.is_regression_in(it))
    };
    let regressions: Vec<&Record> = unit
        .knowledge
        .records_of(filed_as)
        .filter(crashes_here)
        .collect();
    let trace = crash.panic.iter().chain(crash.functions.first());
    let trace = trace.map(|line| line.to_lowercase()).collect::<String>();
    let likelihood = |address: &&Address| {
        let resource_type = address.resource_type();
        (
            regressions
                .iter()
                .any(|it| it.pattern.names_resource(resource_type)),
            resource_type
                .split('_')
                .skip(1)
                .filter(|word| trace.contains(word))
                .count(),
        )
    };
    // Of equals the first, which was not merely cancelled.
    in_flight(crash).min_by_key(|address| std::cmp::Reverse(likelihood(address)))
}
