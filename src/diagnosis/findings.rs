//! From a unit's errors to findings: one for each resource and kind of error.

use crate::analysis::aftermath::Aftermath;
use crate::analysis::subject::Subject;
use crate::analysis::{Analysis, aftermath, crash};
use crate::causes;
use crate::causes::cause::{Cause, Confidence, FixedBug, Remedy};
use crate::causes::links::Link;
use crate::model::{Address, FileLine, Kind, Nature, Path, Retry, Span, Value, text};
use crate::read::log::errors::Diagnostic;
use crate::read::notation::mismatch::{Form, Mismatch};
use crate::read::notation::template::Template;
use std::collections::{HashMap, HashSet};

#[derive(Clone)]
pub struct Finding {
    pub id: String,
    pub kind: Kind,
    pub address: Option<Address>,
    /// As the error names it.
    pub provider: Option<String>,
    /// Whether we know that provider to be in the public registry.
    pub has_public_provider: bool,
    pub attributes: Vec<Path>,
    pub source: Span,
    pub template: Template,
    pub aftermath: Aftermath,
    /// The line of a log that shows the aftermath.
    pub aftermath_source: Option<Span>,
    /// A value that was planned, and that the apply's result lacks.
    pub lost: Option<(Path, Value)>,
    pub import_docs: Option<Link>,
    pub lacks_import: bool,
    /// From the likely cause's record, in place of the usual step.
    pub leftover: Option<String>,
    pub differences: Vec<Difference>,
    pub differences_left_out: usize,
    /// Errors that only follow from a changed action, and are not among the differences.
    pub follow_on_errors: usize,
    /// Best first.
    pub causes: Vec<Cause>,
    pub fixed_bugs: Vec<FixedBug>,
    /// The team's, for any of the causes or for every error.
    pub runbooks: Vec<Link>,
    #[cfg_attr(
        target_arch = "wasm32",
        expect(dead_code, reason = "only SARIF names it")
    )]
    pub declared_at: Option<FileLine>,
}

#[derive(Clone)]
pub struct Difference {
    pub mismatch: Mismatch,
    pub nature: Option<Nature>,
}

/// More than anyone compares by eye. The rest are counted.
const DIFFERENCES_SHOWN: usize = 12;

impl Finding {
    pub fn a_retry_passes(&self) -> bool {
        self.causes
            .first()
            .is_some_and(|cause| cause.retry == Retry::Passes)
    }

    pub fn a_retry_fails(&self) -> bool {
        self.causes
            .first()
            .is_some_and(|cause| cause.retry == Retry::Fails)
    }

    pub fn of(id: String, subject: &Subject) -> Self {
        let first = subject.errors[0];
        let (mut causes, fixed_bugs) = causes::detect(subject);
        let (aftermath, event) = aftermath::of(subject);
        let leftover =
            leftover(subject, &mut causes).filter(|_| aftermath != Aftermath::AppliedLater);
        let mut seen = HashSet::new();
        let paths = subject
            .errors
            .iter()
            .filter_map(|error| Some(&error.detail.mismatch.as_ref()?.path));
        let differences: Vec<Difference> = subject
            .mismatches
            .iter()
            .take(DIFFERENCES_SHOWN)
            .map(|&it| Difference {
                mismatch: it.clone(),
                nature: subject.nature(it),
            })
            .collect();
        Self {
            id,
            kind: subject.kind,
            address: subject.address.clone(),
            provider: named_provider(subject),
            attributes: paths
                .filter(|path| !path.is_root() && seen.insert(*path))
                .cloned()
                .collect(),
            has_public_provider: subject.public_provider().is_some(),
            source: first.source.clone(),
            template: first.detail.template.clone(),
            aftermath,
            aftermath_source: event.map(|event| event.source.clone()),
            lost: lost_value(subject),
            import_docs: match aftermath {
                Aftermath::CreatedButNotSaved | Aftermath::PerhapsNotSaved
                    if !subject.lacks_import() && leftover.is_none() =>
                {
                    Link::import_docs(subject)
                }
                _ => None,
            },
            lacks_import: subject.lacks_import(),
            leftover,
            differences_left_out: subject.mismatches.len() + subject.unexamined - differences.len(),
            differences,
            follow_on_errors: subject.follow_on_errors,
            runbooks: runbooks(subject, &causes),
            declared_at: subject.declared_at(),
            causes,
            fixed_bugs,
        }
    }
}

/// The errors that a heading places give no namespace, or no provider at all.
fn named_provider(subject: &Subject) -> Option<String> {
    if subject.kind.is_known_by_message() || subject.kind == Kind::SchemaMismatch {
        return subject.provider.clone();
    }
    subject
        .errors
        .iter()
        .find_map(|error| error.detail.provider.clone())
}

fn runbooks(subject: &Subject, causes: &[Cause]) -> Vec<Link> {
    let of_causes = causes
        .iter()
        .flat_map(|cause| &cause.links)
        .filter(|it| it.is_runbook);
    let mut runbooks: Vec<Link> = of_causes
        .cloned()
        .chain(Link::runbooks(subject.unit.knowledge, &[]))
        .collect();
    let mut seen = HashSet::new();
    runbooks.retain(|it| seen.insert(it.url.clone()));
    runbooks
}

/// Where the first cause is only possible, the usual step stays, and this joins its remedies.
fn leftover(subject: &Subject, causes: &mut [Cause]) -> Option<String> {
    let first = causes.first_mut()?;
    let record = first.record_in(subject.unit.knowledge)?;
    if first.confidence > Confidence::Possible {
        return record.leftover.clone();
    }
    let advice = text!(
        "If it is this bug, the step above is not enough. {}",
        record.leftover_alone()?
    );
    first.remedies.insert(0, Remedy::say(advice));
    None
}

fn lost_value(subject: &Subject) -> Option<(Path, Value)> {
    if subject.template() != Some(&Template::ResultValue) {
        return None;
    }
    let is_lost = |it: &Mismatch| {
        let went_blank = it.sides().is_some_and(|(planned, actual)| {
            !planned.is_blank() && (*actual == Value::Null || actual.is_empty())
        });
        it.form == Form::Changed
            && went_blank
            && !subject.is_read_only(&it.path)
            && subject.configures(&it.path) != Some(false)
    };
    let mismatch = subject.mismatch(Kind::InconsistentResult, is_lost)?;
    Some((mismatch.path.clone(), mismatch.planned.clone()?))
}

/// In the order of the log. An error that is printed twice counts once.
pub fn failed_subjects<'a>(analysis: &'a Analysis<'a>) -> Vec<Subject<'a>> {
    let errors = analysis.unit.errors;
    let detailed: HashSet<Kind> = errors
        .iter()
        .filter(|error| !error.is_headline())
        .map(|error| error.kind())
        .collect();
    let mut groups: Vec<Vec<&Diagnostic>> = Vec::new();
    let mut positions = HashMap::new();
    let mut seen = HashSet::new();
    for &error in errors {
        let is_bare_repeat = error.is_headline() && detailed.contains(&error.kind());
        if is_bare_repeat || !seen.insert(error.identity()) {
            continue;
        }
        let position = *positions
            .entry((error.kind(), &error.detail.address, error.other_subject()))
            .or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(error);
    }
    groups
        .into_iter()
        .map(|errors| subject(analysis, errors))
        .collect()
}

fn subject<'a>(analysis: &'a Analysis<'a>, mut errors: Vec<&'a Diagnostic>) -> Subject<'a> {
    let kind = errors[0].kind();
    let mut address = errors[0].detail.address.clone();
    // A function's error names the block, without its module.
    if kind == Kind::InconsistentFunctionResult
        && let Some(located) = address
            .as_ref()
            .and_then(|it| analysis.unit.modules.locate(it))
    {
        address = Some(located);
    }
    let (unit, detail) = (analysis.unit, &errors[0].detail);
    // So does an error about the configuration.
    if let (Some(location), Some(named)) = (&detail.location, &address)
        && matches!(
            kind,
            Kind::SchemaMismatch | Kind::UnknownInstances | Kind::MissingFile
        )
        && named.modules.is_empty()
        && let Some(modules) = unit.modules.locate_in_file(&named.local, &location.file)
    {
        address = Some(Address::new(&modules, &named.local, named.key.clone()));
    }
    if let (Template::Crash(trace), Some(provider)) = (&detail.template, &detail.provider) {
        address = crash::resource(unit, provider, trace).cloned();
    }
    if errors.iter().any(|error| !error.is_cut_short()) {
        errors.retain(|error| error.detail.mismatch.is_some() || !error.is_cut_short());
    }
    Subject::new(analysis, kind, address, errors)
}
