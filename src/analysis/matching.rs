//! Compares a subject with the records of known bugs.

use super::subject::Subject;
use super::{conditions, crash};
use crate::knowledge::format::{Basis, Condition, Pattern, Range, Record, Role};
use crate::knowledge::record::Exposure;
use crate::model::component::{git_ref_version, kind_of, known_module};
use crate::model::{
    ComponentKind, Constraint, Dialect, ModuleCall, Path, Program, Shape, Span, Value, Version,
};
use crate::read::config::expr::Expr;
use crate::read::notation::mismatch::{Form, Mismatch};
use crate::read::notation::template::{Crash, Template};
use crate::read::plan::change::Change;
use crate::read::version_fact::VersionSource;

pub struct Match<'a> {
    pub record: &'a Record,
    /// The component under the name that the reader uses.
    pub component: String,
    pub version: Option<(Version, Span)>,
    /// `None` when the version is not known.
    pub exposure: Option<Exposure>,
    pub mismatch: Option<&'a Mismatch>,
    /// The planned change that the conditions were tested on.
    pub change: Option<&'a Change>,
    /// The error shows all that the record asks of it.
    pub signature_seen: bool,
    pub met: Vec<&'a Condition>,
    pub assumed: Vec<&'a Condition>,
}

/// The records with this role that cover the resource's type, each with its component's name in
/// this unit.
pub fn candidates<'a>(subject: &Subject<'a>, role: Role) -> Vec<(&'a Record, String)> {
    candidates_where(subject, |pattern| pattern.role == role)
}

/// Of the records on its own failures, those that can foresee one.
pub fn predicting<'a>(subject: &Subject<'a>) -> Vec<(&'a Record, String)> {
    candidates_where(subject, |it| it.role == Role::Failing && it.predicts)
}

fn candidates_where<'a>(
    subject: &Subject<'a>,
    is_wanted: impl Fn(&Pattern) -> bool,
) -> Vec<(&'a Record, String)> {
    let provider = subject.provider.as_deref().unwrap_or_default();
    let filed_as = std::cell::LazyCell::new(|| subject.unit.knowledge.canonical(provider));
    let mut candidates = Vec::new();
    for &record in subject.analysis.records_for(subject.resource_type()).iter() {
        if !is_wanted(&record.pattern) {
            continue;
        }
        let name = match kind_of(&record.component) {
            ComponentKind::Core if record.component == subject.unit.versions.core => {
                &record.component
            }
            ComponentKind::Module => &record.component,
            ComponentKind::Provider if record.component == *filed_as => provider,
            _ => continue,
        };
        candidates.push((record, name.to_owned()));
    }
    candidates
}

/// The records that the failing resource's own errors fit, fixed ones included.
pub fn failing<'a>(subject: &Subject<'a>) -> Vec<Match<'a>> {
    let mut matches = Vec::new();
    for (record, component) in candidates(subject, Role::Failing)
        .into_iter()
        .chain(regressions_of_any_type(subject))
        .chain(known_by_message_alone(subject))
    {
        if !record.pattern.kinds.contains(&subject.kind) {
            continue;
        }
        let Some((mismatch, signature_seen)) = best_mismatch(subject, record) else {
            continue;
        };
        let path = mismatch.map(|it| it.path.clone()).unwrap_or_default();
        if let Some(found) = Match::new(subject, record, component, &path, mismatch) {
            matches.push(Match {
                signature_seen,
                ..found
            });
        }
    }
    matches
}

/// The earliest bug that the errors look just like, and that came after the release in use.
pub fn later_bug<'a>(
    subject: &Subject<'a>,
    component: &str,
    in_use: &Version,
) -> Option<(&'a Record, &'a Version)> {
    let mut later = Vec::new();
    for (record, name) in candidates(subject, Role::Failing) {
        let pattern = &record.pattern;
        let is_narrow =
            !pattern.hint && !pattern.attributes.is_empty() && !pattern.shapes.is_empty();
        if name == component
            && is_narrow
            && pattern.kinds.contains(&subject.kind)
            && record.exposure(in_use) == Exposure::Before
            && let Some((Some(mismatch), true)) = best_mismatch(subject, record)
            && pattern.conditions.iter().all(|it| {
                conditions::holds(subject, it, &mismatch.path, Some(mismatch)) != Some(false)
            })
        {
            later.extend(
                record
                    .range_for(Some(in_use))
                    .introduced
                    .as_ref()
                    .map(|it| (record, it)),
            );
        }
    }
    later.into_iter().min_by_key(|(_, introduced)| *introduced)
}

/// Where the paste names no resource, the release in use may still have a regression that fits.
fn regressions_of_any_type<'a>(subject: &Subject<'a>) -> Vec<(&'a Record, String)> {
    let knowledge = subject.unit.knowledge;
    let Some(provider) = &subject.provider else {
        return Vec::new();
    };
    if !subject.resource_type().is_empty() || subject.mismatches.is_empty() {
        return Vec::new();
    }
    let Some(version) = subject.unit.versions.of(provider) else {
        return Vec::new();
    };
    let filed_as = knowledge.canonical(provider);
    let is_regression_in_use = |record: &&Record| {
        record.pattern.role == Role::Failing
            && !record.pattern.covers_resource("")
            && record.is_regression_in(version)
    };
    knowledge
        .records_of(filed_as)
        .filter(is_regression_in_use)
        .map(|record| (record, provider.clone()))
        .collect()
}

/// Those for other resource types than the error's, where it names none, or may name the wrong one.
fn known_by_message_alone<'a>(subject: &Subject<'a>) -> Vec<(&'a Record, String)> {
    let Some(provider) = &subject.provider else {
        return Vec::new();
    };
    let filed_as = subject.unit.knowledge.canonical(provider);
    let is_other_type = |record: &&Record| {
        record.component == filed_as && !record.pattern.covers_resource(subject.resource_type())
    };
    let records = by_message(subject).into_iter().filter(is_other_type);
    records.map(|record| (record, provider.clone())).collect()
}

/// The records of any provider whose message the error has, where it does not show its resource type.
pub fn by_message<'a>(subject: &Subject<'a>) -> Vec<&'a Record> {
    if !subject.kind.is_known_by_message() {
        return Vec::new();
    }
    // A crash fails other resources than its own, so only its trace can show the type.
    let shows_type = match (subject.template(), &subject.provider) {
        (Some(Template::Crash(trace)), Some(provider)) => {
            crash::type_in_trace(subject.unit, provider, trace).is_some()
        }
        _ => !subject.resource_type().is_empty(),
    };
    let fits = |record: &&Record| {
        let pattern = &record.pattern;
        pattern.message.is_some()
            && pattern.kinds.contains(&subject.kind)
            && (!shows_type || pattern.covers_resource(subject.resource_type()))
            && message_seen(subject, pattern) == Some(true)
    };
    subject.unit.knowledge.records().filter(fits).collect()
}

/// Whether the error's text shows that it is this bug. `None` when it shows that it is not.
fn message_seen(subject: &Subject, pattern: &Pattern) -> Option<bool> {
    let Some(expression) = &pattern.message else {
        return Some(false);
    };
    let knowledge = subject.unit.knowledge;
    if subject
        .errors
        .iter()
        .any(|it| knowledge.expression_matches(expression, &it.detail.message))
    {
        return Some(true);
    }
    match subject.template()? {
        Template::Crash(trace) if trace.functions.is_empty() => Some(false),
        _ => None,
    }
}

/// The mismatch that shows most of the record's signature, and whether that is all of it.
fn best_mismatch<'a>(
    subject: &Subject<'a>,
    record: &Record,
) -> Option<(Option<&'a Mismatch>, bool)> {
    if subject.kind.is_known_by_message() {
        return Some((None, message_seen(subject, &record.pattern)?));
    }
    if subject.mismatches.is_empty() {
        let is_whole = subject.errors.iter().any(|error| !error.is_cut_short());
        let asks_nothing = record.pattern.attributes.is_empty() && record.pattern.shapes.is_empty();
        return Some((None, is_whole && asks_nothing));
    }
    let compared = subject
        .mismatches
        .iter()
        .filter_map(|&it| Some((Some(it), signature(subject, &record.pattern, it)?)));
    compared.min_by_key(|(_, seen)| !seen)
}

/// Whether the mismatch shows the pattern's signature in full. `None` when it contradicts it.
pub fn signature(subject: &Subject, pattern: &Pattern, mismatch: &Mismatch) -> Option<bool> {
    if !pattern.covers_attribute(&mismatch.path.dotted()) {
        return None;
    }
    let hides_values = mismatch.form == Form::Unread || mismatch.has_shape(Shape::Sensitive);
    let stops_before_values =
        mismatch.cut && mismatch.form == Form::Changed && mismatch.planned.is_none();
    let mut seen = pattern.shapes.is_empty() || mismatch.has_any_shape(&pattern.shapes);
    if !(seen || hides_values || stops_before_values) {
        return None;
    }
    for (expression, side) in [
        (&pattern.planned, &mismatch.planned),
        (&pattern.actual, &mismatch.actual),
    ] {
        let Some(expression) = expression else {
            continue;
        };
        match side {
            Some(value) if value_matches(subject, expression, value) => {}
            _ if hides_values || mismatch.cut => seen = false,
            _ => return None,
        }
    }
    Some(seen)
}

pub fn value_matches(subject: &Subject, expression: &str, value: &Value) -> bool {
    let mut texts = value.leaves().into_iter().filter_map(Value::scalar);
    texts.any(|text| subject.unit.knowledge.expression_matches(expression, text))
}

impl<'a> Match<'a> {
    /// `None` when a condition fails, or when the version in use cannot have the bug yet.
    pub fn new(
        subject: &Subject<'a>,
        record: &'a Record,
        component: String,
        path: &Path,
        mismatch: Option<&'a Mismatch>,
    ) -> Option<Self> {
        let version = version_in_use(subject, &component);
        let exposure = match &version {
            Some((version, _)) => Some(record.exposure(version)),
            None => exposure_without_version(subject, record, &component),
        };
        if exposure == Some(Exposure::Before) {
            return None;
        }
        let (mut met, mut assumed) = (Vec::new(), Vec::new());
        for condition in &record.pattern.conditions {
            match conditions::holds(subject, condition, path, mismatch) {
                Some(true) => met.push(condition),
                Some(false) => return None,
                // Advice on a module is only for those whose inputs show that they use it.
                None if kind_of(&component) == ComponentKind::Module => return None,
                None => assumed.push(condition),
            }
        }
        let change = subject.change;
        Some(Self {
            record,
            component,
            version,
            exposure,
            mismatch,
            change,
            signature_seen: false,
            met,
            assumed,
        })
    }

    /// Whether the record singles this error out, or would fit a great many.
    pub fn is_narrow(&self, subject: &Subject) -> bool {
        let pattern = &self.record.pattern;
        let names_type = pattern.names_resource(subject.resource_type());
        let by_attribute =
            !pattern.attributes.is_empty() && (names_type || self.exposure.is_none());
        let by_values = pattern.planned.is_some() && pattern.actual.is_some();
        let by_shape = names_type && !pattern.shapes.is_empty();
        let by_condition = self.met.iter().any(|condition| !condition.negated);
        // A panic such as "nil pointer" is many bugs', so the type or the release must agree too.
        let names_function = |message: &String| match subject.template() {
            Some(Template::Crash(Crash {
                panic: Some(panic), ..
            })) => !subject.unit.knowledge.expression_matches(message, panic),
            _ => false,
        };
        let by_message = pattern.message.as_ref().is_some_and(|message| {
            names_type || self.exposure == Some(Exposure::Broken) || names_function(message)
        });
        self.signature_seen && (by_attribute || by_values || by_shape || by_condition || by_message)
    }

    /// Whether the lab reproduced the bug, and an input states a version that has it.
    pub fn is_reproduced(&self) -> bool {
        self.record.basis == Basis::Reproduced
            && self.version.is_some()
            && self.exposure == Some(Exposure::Broken)
    }

    /// The range of the record that speaks for the version in use.
    pub fn range(&self) -> &'a Range {
        self.record
            .range_for(self.version.as_ref().map(|(version, _)| version))
    }
}

pub fn version_in_use(subject: &Subject, component: &str) -> Option<(Version, Span)> {
    // Two calls of one module can be on two versions, so the call's own pin comes before `init`.
    let stated = subject.unit.versions.statements(component).next();
    if stated.is_none_or(|fact| fact.from != VersionSource::Reader)
        && let Some(pinned) = pinned_module_version(subject, component)
    {
        return Some(pinned);
    }
    stated.map(|fact| (fact.version.clone(), fact.source.clone()))
}

fn pinned_module_version(subject: &Subject, component: &str) -> Option<(Version, Span)> {
    let (path, call) = module_call(subject, component)?;
    if let Some(installed) = subject.unit.modules.installed(path)
        && let Some(version) = &installed.module.version
    {
        return Some((version.clone(), installed.source.clone()));
    }
    let (argument, version) = match call.child("version") {
        Some(argument) => {
            let constraint = Constraint::parse(argument.literal.as_deref()?, Dialect::Core)?;
            (argument, constraint.exact()?.clone())
        }
        None => (
            call.child("source")?,
            git_ref_version(call.text_of("source")?)?,
        ),
    };
    let source = argument
        .source
        .as_ref()
        .or(subject.unit.plan.map(|plan| &plan.source))?;
    // A git URL can hold a token.
    Some((
        version,
        Span {
            quote: String::new(),
            ..source.clone()
        },
    ))
}

/// The `module` block that calls this registry module on the way to the resource, with its path.
pub fn module_call<'s, 'a>(
    subject: &'s Subject<'a>,
    component: &str,
) -> Option<(&'s [ModuleCall], &'a Expr)> {
    if kind_of(component) != ComponentKind::Module {
        return None;
    }
    let path = &subject.address.as_ref()?.modules;
    for depth in 1..=path.len() {
        let Some(call) = subject.unit.modules.call(&path[..depth]) else {
            continue;
        };
        if call.text_of("source").and_then(known_module).as_deref() == Some(component) {
            return Some((&path[..depth], call));
        }
    }
    None
}

/// The wording of the error dates Terraform, and constraints can rule a range out.
fn exposure_without_version(
    subject: &Subject,
    record: &Record,
    component: &str,
) -> Option<Exposure> {
    if component == Program::Terraform.component() {
        if let Some(by_wording) = subject.unit.core_release() {
            return Some(record.exposure(by_wording));
        }
        let was_fixed_before_boxes =
            record.exposure(&subject.unit.knowledge.terraform().boxed_errors) == Exposure::Fixed;
        if was_fixed_before_boxes && subject.errors.iter().any(|error| error.boxed) {
            return Some(Exposure::Before);
        }
    }
    let allowed = subject.analysis.allowed_releases(component);
    if !allowed.is_empty()
        && allowed
            .iter()
            .all(|version| !record.exposure(version).is_open())
    {
        return Some(Exposure::Before);
    }
    None
}
