//! Where the failing resource stands now, and the command that mends the state where one is needed.

use crate::analysis::aftermath::Aftermath;
use crate::analysis::evidence::Evidence;
use crate::causes::cause::Remedy;
use crate::diagnosis::findings::Finding;
use crate::model::{Command, Text, text};
use serde::Serialize;

/// The released, coarser form of an [`Aftermath`].
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ResourceState {
    Untouched,
    Destroyed,
    Deposed,
    Changed,
    Tainted,
    MissingFromState,
    NotKnown,
}

impl ResourceState {
    pub fn of(aftermath: Aftermath) -> Self {
        use Aftermath::*;
        match aftermath {
            RunNotStarted | NothingApplied | NotSent | NotCreated => Self::Untouched,
            Destroyed => Self::Destroyed,
            Deposed => Self::Deposed,
            Updated | UpdatedButNotSaved | AppliedLater => Self::Changed,
            Tainted | TaintedAndOldDeposed => Self::Tainted,
            Forgotten | CreatedButNotSaved | ReplacementNotSaved => Self::MissingFromState,
            NotSentPerhapsReplaced
            | RunStoppedPartWay
            | PerhapsForgotten
            | DestroyNotConfirmed
            | PerhapsTainted
            | PerhapsNotSaved
            | CutOff
            | Unfinished
            | NotShown => Self::NotKnown,
        }
    }

    /// Higher is worse, and 0 needs no care.
    pub fn urgency(self) -> u8 {
        match self {
            Self::Destroyed => 4,
            Self::MissingFromState => 3,
            Self::Tainted => 2,
            Self::Deposed => 1,
            Self::Untouched | Self::Changed | Self::NotKnown => 0,
        }
    }

    /// An apply alone brings a destroyed resource back. These it could harm.
    pub fn needs_repair(self) -> bool {
        self.is_urgent() && self != Self::Destroyed
    }

    pub fn is_urgent(self) -> bool {
        self.urgency() > 0
    }
}

const UNTAINT: &str = "The next apply would destroy and recreate it. If the object works, keep it:";

pub fn name(finding: &Finding) -> Text {
    finding
        .address
        .as_ref()
        .map_or("the resource".into(), Text::from)
}

/// In a few words, to follow the resource's name.
pub fn damage(finding: &Finding) -> Option<&'static str> {
    match ResourceState::of(finding.aftermath) {
        ResourceState::MissingFromState if finding.leftover.is_some() => {
            Some("is not in the state. Read where things stand before you apply.")
        }
        ResourceState::Destroyed => Some("is down: it was destroyed, and not created again."),
        ResourceState::MissingFromState => Some("probably exists, but is not in the state."),
        ResourceState::Tainted => Some("is tainted: the next apply would destroy it."),
        ResourceState::Deposed => Some("is deposed: the next apply will replace it."),
        ResourceState::Untouched | ResourceState::Changed | ResourceState::NotKnown => None,
    }
}

pub fn step(finding: &Finding) -> Remedy {
    let usual = usual_step(finding);
    match &finding.leftover {
        None => usual,
        Some(words) if !words.ends_with(':') => Remedy::say(Text::prose(words)),
        // They lead up to a command, and there is nothing to repair.
        Some(_) if usual.command.is_none() => usual,
        Some(words) => Remedy {
            text: Text::prose(words),
            ..usual
        },
    }
}

fn usual_step(finding: &Finding) -> Remedy {
    let it = name(finding);
    let untaint = Command::Untaint(finding.address.clone());
    match finding.aftermath {
        Aftermath::RunNotStarted => Remedy::say("Terraform stopped before it changed anything."),
        Aftermath::NothingApplied => Remedy::say(text!("Nothing was applied to {}.", it)),
        Aftermath::NotSent => Remedy::say(text!("Terraform did not change {}.", it)),
        Aftermath::NotCreated => Remedy::say(text!("Terraform did not create {}.", it)),
        Aftermath::NotSentPerhapsReplaced => Remedy::say(text!(
            "The change to {} was not sent. If it was being replaced, the old object may be \
             destroyed or deposed already: look above the error for \"Destruction complete\", or \
             add the plan.",
            it
        )),
        Aftermath::RunStoppedPartWay => Remedy::say(
            "The apply stopped part of the way through. What it had finished is in the state.",
        ),
        Aftermath::Destroyed if finding.aftermath_source.is_some() => Remedy::say(text!(
            "The old {} is already destroyed and its replacement was not created. It is down \
             until an apply gets through.",
            it
        )),
        Aftermath::Destroyed => Remedy::say(text!(
            "The plan replaces {} and destroys first, and Terraform does that before the step \
             that failed. So the old object is already destroyed, and the new one was not \
             created. It is down until an apply gets through.",
            it
        )),
        Aftermath::Deposed => Remedy::run(
            text!(
                "The old {} still exists, but the state now holds it as deposed, and its \
                 replacement was not created. The next apply will create a new one and destroy \
                 the old, even if you undo your change. Read that plan first:",
                it
            ),
            Command::Plan,
        ),
        Aftermath::Forgotten => Remedy::say(text!(
            "The old {} still exists, but is out of the state, and its replacement was not \
             created.",
            it
        )),
        Aftermath::PerhapsForgotten => Remedy::run(
            text!(
                "The old {} still exists, and its replacement was not created. It may be deposed \
                 or out of the state; a plan shows which:",
                it
            ),
            Command::Plan,
        ),
        Aftermath::DestroyNotConfirmed => Remedy::say(text!(
            "The destroy was sent, but {} is still in the state. Check whether the real object is \
             gone.",
            it
        )),
        Aftermath::Updated => Remedy::say(text!(
            "The update of {} went through, and the state holds what the provider returned.",
            it
        )),
        Aftermath::UpdatedButNotSaved => Remedy::say(text!(
            "The update of {} was sent, but the state keeps the old values.",
            it
        )),
        Aftermath::Tainted => Remedy::run(
            text!(
                "Terraform created {}, and marked it tainted. {}",
                it,
                UNTAINT
            ),
            untaint,
        ),
        Aftermath::TaintedAndOldDeposed => Remedy::run(
            text!(
                "The old object still exists, as deposed. Terraform created the new {}, and \
                 marked it tainted. {}",
                it,
                UNTAINT
            ),
            untaint,
        ),
        Aftermath::CreatedButNotSaved => import(
            finding,
            text!(
                "Terraform probably created {}, but it is not in the state.",
                it
            ),
        ),
        Aftermath::ReplacementNotSaved => Remedy::say(text!(
            "The replacement for {} was probably created, but is not in the state, which keeps \
             the old object. Look for the new one in the service, and delete it there before you \
             apply again.",
            it
        )),
        Aftermath::PerhapsTainted => Remedy::run(
            text!(
                "The change was made and saved. If it was a create, {} is marked tainted. {}",
                it,
                UNTAINT
            ),
            untaint,
        ),
        Aftermath::PerhapsNotSaved => import(
            finding,
            text!(
                "If this was a create, {} probably exists but is not in the state.",
                it
            ),
        ),
        Aftermath::CutOff => Remedy::run(
            "The provider stopped in the middle of the apply. What it was creating may exist, and not be in the state. Read a new plan, and import any such object before you apply:",
            Command::Plan,
        ),
        Aftermath::Unfinished => Remedy::run(
            text!(
                "Some of the change to {} may have been made. A new plan shows what is left:",
                it
            ),
            Command::Plan,
        ),
        Aftermath::NotShown => Remedy::say("The paste does not say whether the change was sent."),
        Aftermath::AppliedLater => Remedy::say(text!(
            "Further down, the log shows that a later run applied {}.",
            it
        )),
    }
}

fn import(finding: &Finding, mut words: Text) -> Remedy {
    words.push(
        " Look for it in the service. If it exists, the next apply will try to create it again.",
    );
    if finding.lacks_import {
        words.push(" This type cannot be imported. If that apply fails on the leftover, remove the leftover in the service.");
        return Remedy::say(words);
    }
    words.push(" So import it under its id, if its type has an import:");
    Remedy::run(words, Command::Import(finding.address.clone()))
}

pub fn evidence(finding: &Finding) -> Option<Evidence> {
    let shown = match finding.aftermath {
        Aftermath::AppliedLater => "The log shows it applied.",
        _ => "The log shows the old object destroyed.",
    };
    Some(Evidence::new(
        shown,
        Some(finding.aftermath_source.as_ref()?),
    ))
}

pub fn harm(finding: &Finding) -> Option<Text> {
    let (path, planned) = finding.lost.as_ref()?;
    Some(text!(
        "What came back has no {}, which was to be {}. Check the real object: the apply may have \
         left it without that setting.",
        path,
        planned
    ))
}
