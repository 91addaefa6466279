//! One cause, usual mistake or known bug, as the catalogue shows it.

use super::answer::Standing;
use crate::causes::Rule;
use crate::causes::links::Link;
use crate::knowledge::Knowledge;
use crate::knowledge::format::{Pattern, Record, Role};
use crate::knowledge::mistake::Mistake;
use crate::model::{Command, Text, Tool, text};
use crate::report::document::{Block, Document, Language, Line};
use crate::report::layout::writer::Writer;

pub struct Entry {
    pub id: String,
    /// `None` for a cause that works for any provider.
    pub component: Option<String>,
    pub title: Line,
    /// How the releases in the question stand to this bug, and that in words.
    pub standing: Option<(Standing, String)>,
    pub body: Document,
}

pub fn of_rule(out: &Writer, knowledge: &Knowledge, rule: &Rule) -> Entry {
    let body = out.inner(|out| {
        out.say(rule.explanation);
        out.links(&Link::runbooks(knowledge, &[rule.id]));
    });
    Entry {
        id: rule.id.to_owned(),
        component: None,
        title: out.pen.line(rule.title),
        standing: None,
        body,
    }
}

pub fn of_mistake(out: &Writer, knowledge: &Knowledge, mistake: &Mistake) -> Entry {
    let body = out.inner(|out| {
        out.say(Text::prose(&mistake.explanation));
        fixes(out, mistake);
        let mut links = Link::runbooks(knowledge, &[&mistake.id]);
        links.extend(Link::sources(&mistake.sources));
        out.links(&links);
    });
    Entry {
        id: mistake.id.clone(),
        component: None,
        title: out.pen.line(Text::prose(&mistake.title)),
        standing: None,
        body,
    }
}

pub fn fixes(out: &mut Writer, mistake: &Mistake) {
    for fix in &mistake.fix {
        out.say(Text::prose(&fix.text));
        if let Some(hcl) = &fix.hcl {
            out.push(Block::Code(Language::Hcl, hcl.clone()));
        }
        out.commands(&fix.command.clone().map(Command::Other), &Tool::default());
    }
}

pub fn of_record(
    out: &Writer,
    knowledge: &Knowledge,
    record: &Record,
    standing: Option<(Standing, String)>,
) -> Entry {
    let body = out.inner(|out| {
        out.say(Text::prose(&record.explanation));
        out.say(text!(
            "{} {}",
            what_it_affects(&record.pattern),
            record.story()
        ));
        if let Some(leftover) = record.leftover_alone() {
            out.say(leftover);
        }
        if let Some(workaround) = &record.workaround {
            out.say(Text::prose(workaround));
        }
        let mut links = Link::runbooks(knowledge, &[&record.id]);
        links.extend(Link::sources(&record.sources));
        out.links(&links);
    });
    Entry {
        id: record.id.clone(),
        component: Some(record.component.clone()),
        title: out.pen.line(record.title()),
        standing,
        body,
    }
}

pub fn what_it_affects(pattern: &Pattern) -> Text {
    let role = match pattern.role {
        Role::Failing | Role::Hazard => "Affects",
        Role::Upstream => "Breaks the readers of",
    };
    let resource = |name: &String| {
        if name == "*" {
            "any resource".into()
        } else {
            Text::name(name)
        }
    };
    let mut text = text!(
        "{} {}",
        role,
        Text::list(pattern.resources.iter().map(resource))
    );
    let attributes: Vec<Text> = pattern
        .attributes
        .iter()
        .filter(|name| *name != ".")
        .map(|name| Text::name(name))
        .collect();
    if !attributes.is_empty() {
        text.push(text!(", in {}", Text::list(attributes)));
    }
    text.push(".");
    text
}
