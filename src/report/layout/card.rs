//! One cause and the resources that share it: the verdict, what to do, and why.

use super::groups::{Group, Member};
use super::steps;
use super::writer::Writer;

use crate::causes::cause::{Assumption, Cause, Confidence};
use crate::causes::links::Link;
use crate::diagnosis::findings::{Difference, Finding};
use crate::model::{Kind, Text, text};
use crate::report::diff::Diff;
use crate::report::document::{Badge, Block, Card, Tone};
use crate::report::pen::Pen;
use crate::report::words::{self, meanings, standing};

/// Further differences are folded away.
const DIFFERENCES_OPEN: usize = 2;

/// What stands above a card.
#[derive(Clone, Copy)]
pub struct Setting {
    /// An earlier card shows its version advice in full.
    pub repeats_pin: bool,
    pub has_summary: bool,
    /// The run left the state unsaved or locked, so no apply is the first step.
    pub state_comes_first: bool,
}

pub fn of(group: &Group, setting: Setting, pen: &Pen) -> Card {
    let out = Writer::new(pen);
    Card {
        verdict: out.inner(|out| verdict(out, group, setting)),
        what_to_do: out.inner(|out| steps::write(out, group, setting)),
        why: out.inner(|out| why(out, group)),
    }
}

fn verdict(out: &mut Writer, group: &Group, setting: Setting) {
    let first = group.members[0];
    match first.causes.first() {
        Some(cause) if first.is_accepted => {
            out.heading(2, text!("Accepted risk: {}", words::verdict(cause)))
        }
        Some(cause) => out.heading(2, words::verdict(cause)),
        None => out.heading(
            2,
            "The paste shows too little of the error to name a cause.",
        ),
    }
    badges(out, group);
    if first.causes.is_empty() {
        out.paragraph(
            Tone::Advice,
            "Paste the whole error, with the paragraph that names the resource and the attribute, \
             and add the saved plan if you have it.",
        );
    }
    if let Some(finding) = first.finding.filter(|_| !setting.has_summary)
        && let Some(damage) = standing::damage(finding)
    {
        let words = text!("{} {}", standing::name(finding), damage);
        out.more(|out| out.push(Block::Urgent(out.inner(|out| out.say(words)))));
    }
    steps::in_short(out, group, setting);
    if group.members.len() > 1 {
        out.folded(
            text!(
                "{} have this problem",
                Text::count(group.members.len(), "resource")
            ),
            |out| {
                out.list(Tone::Plain, group.members.iter().map(member));
                out.aside("The text is about the first of them. The commands are for all.");
            },
        );
    }
}

pub fn by_confidence(cause: &Cause, sure: &'static str, guess: &'static str) -> &'static str {
    if cause.confidence == Confidence::Possible {
        guess
    } else {
        sure
    }
}

fn member(member: &Member) -> Text {
    let mut text = member
        .address
        .map_or("a resource that the paste does not name".into(), Text::from);
    if let Some(culprit) = member
        .causes
        .first()
        .and_then(|cause| cause.culprit.as_ref())
    {
        text.push(text!(", because of {}", culprit));
    }
    text
}

fn badges(out: &mut Writer, group: &Group) {
    let first = group.members[0];
    let mut badges = Vec::new();
    let mut labels = Vec::new();
    if let Some(cause) = first.causes.first() {
        badges.push(Badge::Confidence(cause.confidence));
        labels.push(text!(
            "fault: {}{}",
            by_confidence(cause, "", "perhaps "),
            words::origin(cause.origin)
        ));
    }
    if let Some(name) = &group.unit.name {
        labels.push(text!("unit: {}", Text::name(name)));
    }
    if first.finding.is_none() {
        labels.push("before the apply".into());
    }
    if group.members.len() > 1 {
        labels.push(Text::count(group.members.len(), "resource"));
    }
    badges.extend(
        labels
            .into_iter()
            .map(|label| Badge::Plain(out.pen.line(label))),
    );
    out.push(Block::Badges(badges));
}

fn why(out: &mut Writer, group: &Group) {
    let first = group.members[0];
    if let Some(cause) = first.causes.first() {
        out.heading(3, by_confidence(cause, "The cause", "A possible cause"));
        out.say(&cause.explanation);
        out.more(|out| route(out, cause));
        if !cause.assumed.is_empty() {
            out.aside(assumptions(cause));
        }
    }
    // There the evidence names the lines to change.
    if first
        .finding
        .is_some_and(|it| it.kind == Kind::VersionConflict)
    {
        proof(out, group);
    } else {
        out.more(|out| proof(out, group));
    }
    if let (None, Some(cause)) = (first.finding, first.causes.first()) {
        let id = cause.record.as_ref().unwrap_or(&cause.id);
        out.aside(text!(
            "To let this risk pass in CI, give `--accept {}`.",
            Text::prose(id)
        ));
    }
}

fn proof(out: &mut Writer, group: &Group) {
    let first = group.members[0];
    if let Some(finding) = first.finding {
        let has_values = !finding.differences.is_empty();
        out.heading(
            3,
            if has_values {
                "What Terraform compared"
            } else {
                "What Terraform checked"
            },
        );
        comparison(out, finding);
    }
    let Some((cause, others)) = first.causes.split_first() else {
        return;
    };
    out.heading(3, "Evidence");
    out.evidence(&cause.evidence);
    let in_advice = group.pin.and_then(|pin| pin.past_the_fix_of.as_ref());
    let fixed_bugs = first
        .finding
        .into_iter()
        .flat_map(|finding| &finding.fixed_bugs);
    let not_said_yet = fixed_bugs.filter(|fixed| Some(&fixed.record) != in_advice);
    out.list(
        Tone::Plain,
        not_said_yet.map(|fixed| {
            if fixed.is_ruled_out() {
                text!("Ruled out: {}", fixed.describe())
            } else {
                fixed.describe()
            }
        }),
    );
    out.folded(Text::count(others.len(), "other possible cause"), |out| {
        for other in others {
            out.detail(words::verdict(other), |out| {
                out.say(&other.explanation);
                route(out, other);
                out.evidence(&other.evidence);
                if !other.assumed.is_empty() {
                    out.aside(assumptions(other));
                }
                for remedy in &other.remedies {
                    out.remedy(remedy, &group.unit.tool);
                }
            });
        }
    });
    out.heading(3, "Sources");
    sources(out, cause);
    let id = cause.record.as_ref().unwrap_or(&cause.id);
    if first.finding.is_some() && cause.record.is_some() {
        out.aside(text!("The record is `{}`.", Text::prose(id)));
    }
    out.push(Block::CatalogueEntry(id.clone()));
}

fn route(out: &mut Writer, cause: &Cause) {
    out.push(Block::Route(
        cause.route.iter().map(|hop| out.pen.plain(hop)).collect(),
    ));
}

fn assumptions(cause: &Cause) -> Text {
    text!(
        "This assumes that {}.",
        Text::list(cause.assumed.iter().map(Assumption::describe))
    )
}

fn sources(out: &mut Writer, cause: &Cause) {
    out.say(words::tracker(cause));
    let mut links: Vec<Link> = cause
        .links
        .iter()
        .filter(|link| !link.is_runbook)
        .cloned()
        .collect();
    links.extend(cause.tracker.as_ref().and_then(words::tracker_link));
    out.links(&links);
}

fn comparison(out: &mut Writer, finding: &Finding) {
    let write = |out: &mut Writer, differences: &[Difference]| {
        for difference in differences {
            let (mismatch, meaning) = (&difference.mismatch, meanings::of_difference(difference));
            out.say(if mismatch.path.is_root() {
                meaning
            } else {
                text!("{}: {}", &mismatch.path, meaning)
            });
            out.push(Block::Diff(Diff::of(mismatch, finding.kind, out.pen)));
        }
    };
    out.aside(meanings::compared(&finding.template));
    let (open, folded) = finding
        .differences
        .split_at(finding.differences.len().min(DIFFERENCES_OPEN));
    write(out, open);
    out.folded(Text::count(folded.len(), "more difference"), |out| {
        write(out, folded)
    });
    if finding.differences_left_out > 0 {
        out.aside(text!(
            "Not shown: {}.",
            Text::count(finding.differences_left_out, "further difference")
        ));
    }
    if finding.follow_on_errors > 0 {
        out.aside(text!(
            "{} only followed from the changed action.",
            Text::count(finding.follow_on_errors, "more error")
        ));
    }
}
