//! What a card says to do, in order: mend the state, get the apply through, make the lasting fix.

use super::card::{Setting, by_confidence};
use super::groups::Group;
use super::versions;
use super::writer::Writer;
use crate::advice::pin::{Pin, PinStatus};
use crate::causes::cause::{Cause, Confidence};
use crate::diagnosis::findings::Finding;
use crate::model::{Command, Text, text};
use crate::report::document::{Block, Tone};
use crate::report::words::standing::ResourceState;
use crate::report::words::{self, standing};

/// The advice in a line or two, to stand under the verdict.
pub fn in_short(out: &mut Writer, group: &Group, setting: Setting) {
    let Some(cause) = group.members[0].causes.first() else {
        return;
    };
    let lasting_remedy = cause
        .remedies
        .get(usize::from(position_of_retry(group) == Some(0)));
    let pin = group.pin.filter(|pin| !is_a_last_resort(group, pin));
    let mut lead = Text::from(by_confidence(cause, "", "If so: "));
    if a_retry_gets_through(group) {
        let now = if needs_repair(group) {
            "Now: read \"Where things stand\" below. Then plan and apply again."
        } else {
            "Now: plan and apply again."
        };
        if !setting.has_summary {
            out.more(|out| out.paragraph(Tone::Advice, now));
        }
        lead = by_confidence(cause, "Lasting fix: ", "Lasting fix, if so: ").into();
    }
    match (pin, lasting_remedy) {
        (Some(pin), _)
            if (pin.step.is_some() && !pin.is_optional)
                || pin.status == PinStatus::NotKnown
                || lasting_remedy.is_none() =>
        {
            out.paragraph(Tone::Advice, text!("{}{}", lead, &pin.advice))
        }
        (pin, Some(remedy)) => {
            // A short report has the remedy itself a few lines down.
            out.more(|out| {
                out.paragraph(
                    Tone::Advice,
                    text!("{}{}", lead, remedy.text.first_sentence()),
                )
            });
            if let Some(pin) = pin {
                out.say(text!(
                    "{}{}",
                    by_confidence(cause, "", "If so: "),
                    &pin.advice
                ));
            }
        }
        _ => {}
    }
}

pub fn write(out: &mut Writer, group: &Group, setting: Setting) {
    where_things_stand(out, group);
    let Some(cause) = group.members[0].causes.first() else {
        out.links(group.members[0].finding.iter().flat_map(|it| &it.runbooks));
        return;
    };
    let mut heading = by_confidence(cause, "The fix", "What to try");
    if a_retry_gets_through(group) {
        let when = if setting.state_comes_first || needs_repair(group) {
            "Once the state is safe,"
        } else {
            "First:"
        };
        let outlook = by_confidence(
            cause,
            "a retry is likely to get through",
            "if this guess is right, a retry gets through",
        );
        out.heading(3, text!("{} {}", when, outlook));
        if let Some(position) = position_of_retry(group) {
            out.remedy(&cause.remedies[position], &group.unit.tool);
        }
        heading = by_confidence(cause, "Then the lasting fix", "Then what to try");
    }
    let fix = out.inner(|out| fix(out, group, cause, setting.repeats_pin));
    out.section(3, Some(heading.into()), fix);
    if let Some(request) = &cause.settle {
        out.more(|out| {
            out.heading(3, "What would make this certain");
            out.remedy(request, &group.unit.tool);
        });
    }
}

/// With no record, trying other releases comes last. For a crash and its like it is the best step.
fn is_a_last_resort(group: &Group, pin: &Pin) -> bool {
    let first = group.members[0];
    let is_mostly_a_regression = first
        .finding
        .is_some_and(|it| it.kind.is_known_by_message())
        && first.causes[0].confidence > Confidence::Possible;
    pin.status == PinStatus::NotKnown && !is_mostly_a_regression
}

fn a_retry_gets_through(group: &Group) -> bool {
    group.members[0]
        .finding
        .is_some_and(Finding::a_retry_passes)
}

fn needs_repair(group: &Group) -> bool {
    group.members[0]
        .finding
        .is_some_and(|it| ResourceState::of(it.aftermath).needs_repair())
}

/// Among the first cause's remedies, where a retry gets through.
fn position_of_retry(group: &Group) -> Option<usize> {
    let mut remedies = group.members[0].causes.first()?.remedies.iter();
    let position = remedies.position(|it| it.command == Some(Command::Apply));
    position.filter(|_| a_retry_gets_through(group))
}

fn where_things_stand(out: &mut Writer, group: &Group) {
    let Some(finding) = group.members[0].finding else {
        return;
    };
    out.heading(3, "Where things stand");
    let findings = group.members.iter().filter_map(|member| member.finding);
    let commands: Vec<Command> = findings
        .filter_map(|finding| standing::step(finding).command)
        .collect();
    let write = |out: &mut Writer| {
        out.remedy_with_commands(&standing::step(finding), &commands, &group.unit.tool)
    };
    if ResourceState::of(finding.aftermath).is_urgent() {
        out.push(Block::Urgent(out.inner(write)));
    } else {
        write(out);
    }
    out.links(&finding.import_docs);
    if let Some(harm) = standing::harm(finding) {
        out.push(Block::Urgent(out.inner(|out| out.say(harm))));
    }
    out.more(|out| out.evidence(&standing::evidence(finding)));
    if let Some(cause) = finding
        .causes
        .first()
        .filter(|_| !a_retry_gets_through(group))
    {
        out.say(words::retry(cause));
    }
}

fn fix(out: &mut Writer, group: &Group, cause: &Cause, repeats_pin: bool) {
    let tool = &group.unit.tool;
    // A change to the configuration comes before a downgrade, or an upgrade that it does not need.
    let comes_last = |pin: &&Pin| {
        is_a_last_resort(group, pin)
            || pin.is_optional
            || pin.step.as_ref().is_some_and(|it| it.is_hold)
    };
    match group.pin.filter(|pin| !comes_last(pin)) {
        Some(pin) if repeats_pin && pin.block.is_some() => {
            out.say("The version advice above covers this too.")
        }
        Some(pin) => versions::write(out, pin, tool),
        None => {}
    }
    // Beside a release that is enough by itself, the remedies are only other ways.
    let has_a_fixed_release = group.pin.is_some_and(|pin| {
        pin.status == PinStatus::Upgrade
            && !comes_last(&pin)
            && !pin.step.as_ref().is_some_and(|it| it.waits_for_a_module)
    });
    let in_a_short_report = if has_a_fixed_release { 1 } else { 2 };
    let (retry, mut written) = (position_of_retry(group), 0);
    for (index, remedy) in cause.remedies.iter().enumerate() {
        if retry == Some(index) {
            continue;
        }
        // Members have remedies of the same wording, so they are in the same order.
        let commands = group
            .members
            .iter()
            .filter_map(|member| member.causes[0].remedies[index].command.as_ref());
        let write = |out: &mut Writer| out.remedy_with_commands(remedy, commands, tool);
        if written >= in_a_short_report {
            out.more(write);
        } else {
            write(out);
        }
        written += 1;
    }
    match group.pin.filter(comes_last) {
        Some(pin) if pin.is_optional => out.more(|out| {
            out.folded("To upgrade all the same", |out| {
                versions::write(out, pin, tool)
            })
        }),
        Some(pin) => {
            out.say(&pin.advice);
            versions::write(out, pin, tool);
        }
        None => {}
    }
    match group.members[0].finding {
        Some(finding) => out.links(&finding.runbooks),
        None => out.links(cause.links.iter().filter(|link| link.is_runbook)),
    }
}
