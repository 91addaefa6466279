//! Facts into units. A unit is one root module: its plan, modules, versions, events and errors.
//! Nothing above this folder sees two units at once, so none can borrow from another.

mod changes;
mod claims;
mod files;
pub mod folder;
pub mod folders;
pub mod modules;
mod names;
mod run;
pub mod split;
pub mod versions;
pub mod workspace;

use crate::knowledge::Knowledge;
use crate::model::component::provider_name;
use crate::model::{Address, FileLine, Program, Terragrunt, Tool, Version};
use crate::read::log::Log;
use crate::read::log::errors::Diagnostic;
use crate::read::log::events::Event;
use crate::read::log::warnings::Warning;
use crate::read::plan::Plan;
use crate::read::version_fact::VersionSource;
use changes::Changes;

use files::OwnFiles;
use modules::Modules;
use std::collections::HashMap;
use versions::Versions;
use workspace::{UnitInputs, Workspace};

pub struct Unit<'a> {
    pub knowledge: &'a Knowledge,
    pub tool: Tool,
    pub plan: Option<&'a Plan>,
    pub changes: Changes<'a>,
    pub modules: Modules<'a>,
    pub files: OwnFiles<'a>,
    /// The module calls, or Terragrunt's source, whose files are not at hand.
    pub unread_modules: Vec<String>,
    pub versions: Versions<'a>,
    pub errors: &'a [&'a Diagnostic],
    pub logs: &'a [&'a Log],
    events: HashMap<&'a str, Vec<&'a Event>>,
    applied_by_resource: HashMap<&'a str, Vec<&'a Address>>,
    warnings: HashMap<&'a str, Vec<&'a Warning>>,
    /// The release that ran, or failing that the last one that words its errors as this run does.
    core_release: Option<Version>,
}

impl<'a> Unit<'a> {
    pub fn new(
        inputs: &'a UnitInputs<'a>,
        workspace: &'a Workspace<'a>,
        knowledge: &'a Knowledge,
    ) -> Self {
        let run = &inputs.run;
        let modules_for = |program| Modules::new(workspace.sources(inputs, program), run.full_plan);
        let program = program(inputs, &modules_for(Program::OpenTofu));
        let modules = modules_for(program);
        let mut unread_modules = modules.unread();
        if inputs
            .terragrunt
            .as_ref()
            .is_some_and(|unit| unit.source.is_some())
            && !modules.has_files()
        {
            unread_modules.push("terraform.source".to_owned());
        }
        let mut versions = Versions::new(&inputs.versions, program, &modules, knowledge);
        if !modules.has_files() || !unread_modules.is_empty() {
            versions.add_locked_constraints(&inputs.locked_constraints);
        }
        let terraform = knowledge.terraform();
        let mut core_release = versions.of(versions.core).cloned();
        if core_release.is_none() && run.errors.iter().any(|error| error.detail.from_0_12) {
            core_release = Some(terraform.last_with_old_wording.clone());
        }
        let predates = |feature: &Version| core_release.as_ref().is_some_and(|it| it < feature);
        let mut terragrunt = run.logs.iter().find_map(|log| log.terragrunt);
        let mut folder = terragrunt.and(run.label).map(str::to_owned);
        if let Some(unit) = &inputs.terragrunt {
            terragrunt = terragrunt.or(Some(Terragrunt::Current));
            folder = folder.or(Some(unit.folder.clone()).filter(|path| !path.is_empty()));
        }
        let tool = Tool {
            program,
            terragrunt,
            folder,
            lacks_replace_option: predates(&terraform.replace_option),
            lacks_refresh_only: predates(&terraform.refresh_only),
        };
        let mut events: HashMap<&str, Vec<&Event>> = HashMap::new();
        let mut warnings: HashMap<&str, Vec<&Warning>> = HashMap::new();
        let mut applied_by_resource: HashMap<&str, Vec<&Address>> = HashMap::new();
        for log in &run.logs {
            for event in &log.events {
                if event.is_applied() {
                    applied_by_resource
                        .entry(&event.address.local)
                        .or_default()
                        .push(&event.address);
                }
                events
                    .entry(event.address.as_str())
                    .or_default()
                    .push(event);
            }
            for warning in &log.warnings {
                warnings.entry(&warning.address).or_default().push(warning);
            }
        }
        Self {
            knowledge,
            tool,
            plan: run.plan(),
            changes: run
                .plan()
                .map(|plan| Changes::new(&plan.changes))
                .unwrap_or_default(),
            modules,
            files: workspace.own_files(inputs),
            unread_modules,
            versions,
            errors: &run.errors,
            logs: &run.logs,
            events,
            applied_by_resource,
            warnings,
            core_release,
        }
    }

    /// The argument's line, or else its block's. For another's module, that of the reader's call.
    pub fn line_of(&self, block: &Address, argument: Option<&str>) -> Option<FileLine> {
        let body = self.modules.body(block);
        let argument = argument.and_then(|name| body?.child(name));
        let calls = (1..=block.modules.len())
            .rev()
            .filter_map(|depth| self.modules.call(&block.modules[..depth]));
        let mut outwards = argument.into_iter().chain(body).chain(calls);
        outwards.find_map(|it| self.files.line(it.extent.as_ref()))
    }

    pub fn has_full_plan(&self) -> bool {
        self.plan.is_some_and(|plan| !plan.is_printed)
    }

    pub fn core_release(&self) -> Option<&Version> {
        self.core_release.as_ref()
    }

    pub fn all_events(&self) -> impl Iterator<Item = &'a Event> + use<'a> {
        self.logs.iter().flat_map(|log| &log.events)
    }

    pub fn events(&self, address: &Address) -> &[&'a Event] {
        self.events.get(address.as_str()).map_or(&[], Vec::as_slice)
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// The line that says that the resource was created or updated.
    pub fn applied(&self, address: &Address) -> Option<&'a Event> {
        let mut events = self.events(address).iter().copied();
        events.find(|event| event.is_applied())
    }

    /// The instances that a reference may mean, of those that the logs show created or updated.
    pub fn applied_instances(&self, pattern: &Address) -> impl Iterator<Item = &'a Address> {
        let instances = self
            .applied_by_resource
            .get(pattern.local.as_str())
            .into_iter()
            .flatten();
        instances
            .copied()
            .filter(move |address| address.is_instance_of(pattern))
    }

    pub fn warnings(&self, address: &Address) -> &[&'a Warning] {
        self.warnings
            .get(address.as_str())
            .map_or(&[], Vec::as_slice)
    }

    /// Whether a `TF_LOG` shows this very resource fail, and so is of the same run.
    pub fn trace_log_shows_failure(&self, address: &Address) -> bool {
        self.logs
            .iter()
            .any(|log| log.failed_vertices.contains(address.as_str()))
    }

    pub fn has_trace_log(&self) -> bool {
        !self.warnings.is_empty()
    }

    /// The provider of a resource, as fully named as the inputs and our knowledge allow.
    pub fn provider_of(&self, address: Option<&Address>, printed: Option<&str>) -> Option<String> {
        let name = match printed {
            Some(name) => name.to_owned(),
            None => {
                let address = address?;
                let planned = self.changes.provider_of(address);
                planned.or_else(|| provider_name(address.resource_type().split('_').next()?))?
            }
        };
        if name.contains('/') {
            return Some(name);
        }
        let full_name = self.versions.full_name(&name);
        Some(
            full_name
                .unwrap_or_else(|| self.knowledge.canonical(&name))
                .to_owned(),
        )
    }
}

/// What ran outranks what the files suggest: a folder can hold files for both.
fn program(inputs: &UnitInputs, modules: &Modules) -> Program {
    let run = &inputs.run;
    let ran_tofu = inputs
        .versions
        .iter()
        .any(|fact| fact.component == "opentofu")
        || run.errors.iter().any(|error| error.detail.from_opentofu)
        || run.logs.iter().any(|log| log.ran_tofu);
    // OpenTofu's JSON calls its own version Terraform's.
    let ran_terraform = inputs.versions.iter().any(|fact| {
        fact.component == "terraform"
            && !matches!(fact.from, VersionSource::Plan | VersionSource::Reader)
    });
    let changes = run.full_plan.into_iter().flat_map(|plan| &plan.changes);
    let used_terraforms_registry = run.errors.iter().any(|error| error.detail.from_terraform)
        || changes
            .take(1)
            .any(|it| it.provider.starts_with("registry.terraform.io"));
    let root = modules.at(&[]);
    let has_tofu_files = root.has_tofu_files()
        || root
            .providers()
            .any(|(name, _)| name.starts_with("registry.opentofu.org"));
    if ran_tofu || (has_tofu_files && !ran_terraform && !used_terraforms_registry) {
        Program::OpenTofu
    } else {
        Program::Terraform
    }
}
