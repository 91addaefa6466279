//! The page of each cause, usual mistake and record, and the lists of them.

use super::html::{self, Page};
use super::{example, releases};
use crate::causes::Rule;
use crate::causes::links::Link;
use crate::diagnosis::Diagnosis;
use crate::knowledge::Knowledge;
use crate::knowledge::format::{Component, Example, Record, Role};
use crate::knowledge::mistake::Mistake;
use crate::model::component::{display_name, kind_of};
use crate::model::{ComponentKind, Kind, Text, Tool, text};
use crate::read::read;
use crate::report::catalogue::entry;
use crate::report::document::{Block, Document, Language, Tone};
use crate::report::layout::writer::Writer;

pub struct Pages<'p> {
    pub knowledge: &'p Knowledge,
    pub out: Writer<'p>,
}

/// For an example that any provider could give.
const ANY_PROVIDER: &str = "example/example";

impl Pages<'_> {
    fn plain(&self, text: impl Into<Text>) -> String {
        self.out.pen.sentence(text).replace('`', "")
    }

    fn page(&self, folder: String, title: Text, description: Text, body: &Document) -> Page {
        let heading = self.out.inner(|out| out.heading(1, &title));
        Page {
            folder,
            title: self.plain(title),
            description: self.plain(description),
            body: html::document(&heading) + &html::document(body),
        }
    }

    /// The advice is what the example really gets.
    pub fn of_rule(&self, rule: &Rule, example: &Example) -> Page {
        let kind = example.kind.expect("the example of a cause names its kind");
        let prefix = example.resource.split('_').next().unwrap_or_default();
        let provider = self
            .knowledge
            .component(prefix)
            .map_or(ANY_PROVIDER, |it| &it.name);
        let error = example::error(kind, example, provider);
        let mut inputs = vec![read("apply.txt", error.as_bytes())];
        inputs.extend(
            example
                .configuration
                .iter()
                .map(|hcl| read("main.tf", hcl.as_bytes())),
        );
        let diagnosis = Diagnosis::of(&inputs, self.knowledge);
        let mut causes = diagnosis.findings().flat_map(|finding| &finding.causes);
        let cause = causes
            .find(|it| it.id == rule.id)
            .unwrap_or_else(|| panic!("the example of {} gets another cause", rule.id));
        let body = self.out.inner(|out| {
            out.say(rule.explanation);
            show_example(out, &error, example.configuration.as_deref());
            out.say(&cause.verdict);
            out.heading(2, "The fix");
            for pin in diagnosis
                .units
                .iter()
                .flat_map(|unit| &unit.pins)
                .filter(|it| it.step.is_some())
            {
                out.paragraph(Tone::Advice, &pin.advice);
            }
            for remedy in &cause.remedies {
                out.remedy(remedy, &Tool::default());
            }
            into_the_diagnosis(out, rule.id);
        });
        let title = text!(
            "{}: {}",
            Text::prose(example::summary(kind, example)),
            rule.title
        );
        self.page(
            format!("known/{}/", rule.id),
            title,
            rule.explanation.into(),
            &body,
        )
    }

    pub fn of_mistake(&self, mistake: &Mistake, example: &Example) -> Page {
        let kind = mistake.pattern.kinds[0];
        let body = self.out.inner(|out| {
            out.say(Text::prose(&mistake.explanation));
            show_example(out, &example::error(kind, example, ANY_PROVIDER), None);
            out.heading(2, "The fix");
            entry::fixes(out, mistake);
            out.heading(2, "Sources");
            out.links(&Vec::from_iter(Link::sources(&mistake.sources)));
            into_the_diagnosis(out, &mistake.id);
        });
        let title = text!(
            "{}: {}",
            Text::prose(example::summary(kind, example)),
            Text::prose(&mistake.title)
        );
        self.page(
            format!("known/{}/", mistake.id),
            title,
            Text::prose(&mistake.explanation),
            &body,
        )
    }

    pub fn of_record(&self, record: &Record, example: Option<&Example>) -> Page {
        let (story, name) = (
            releases::of(record, self.knowledge),
            Text::component(&record.component),
        );
        let kind = record
            .pattern
            .kinds
            .first()
            .copied()
            .unwrap_or(Kind::InconsistentFinalPlan);
        let provider = if kind_of(&record.component) == ComponentKind::Provider {
            &record.component
        } else {
            ANY_PROVIDER
        };
        let body = self.out.inner(|out| {
            if example.is_some() {
                out.say(text!("{}.", record.title()));
            }
            out.paragraph(Tone::Advice, &story.advice);
            out.push(Block::Strip(story.strip.clone()));
            out.aside(record.story());
            match example {
                Some(example) if record.pattern.role == Role::Upstream => {
                    out.heading(2, "An example");
                    out.say(text!(
                        "The error names a resource that reads this value of {}:",
                        Text::name(&example.resource)
                    ));
                    out.push(Block::Code(Language::Text, example.detail.clone()));
                }
                Some(example) => show_example(out, &example::error(kind, example, provider), None),
                None => {}
            }
            out.heading(2, "Why it happens");
            out.say(text!(
                "{} {}",
                Text::prose(&record.explanation),
                entry::what_it_affects(&record.pattern)
            ));
            if let Some(leftover) = record.leftover_alone() {
                out.heading(2, "What the failed run leaves");
                out.say(leftover);
            }
            if let Some(workaround) = &record.workaround {
                out.heading(2, "A workaround");
                out.say(Text::prose(workaround));
                if let Some(snippet) = &record.snippet {
                    out.push(Block::Code(Language::Hcl, snippet.replace("NAME", "main")));
                }
            }
            out.heading(2, "Sources");
            out.links(&Vec::from_iter(Link::sources(&record.sources)));
            into_the_diagnosis(out, &record.id);
            let all = format!("All known bugs of {}", display_name(&record.component));
            out.links([&Link::new(
                all,
                format!("../../{}index.html", folder_of(&record.component)),
            )]);
        });
        let title = match example {
            Some(example) => {
                let attribute = example
                    .detail
                    .strip_prefix('.')
                    .and_then(|it| it.split([':', '[', '.']).next());
                let place = attribute.map_or(example.resource.clone(), |it| {
                    format!("{}.{it}", example.resource)
                });
                let release = record
                    .range_for(None)
                    .start()
                    .map(|it| text!(" {}", it))
                    .unwrap_or_default();
                text!(
                    "{}: {} ({}{})",
                    Text::prose(example::summary(kind, example)),
                    Text::name(&place),
                    name,
                    release
                )
            }
            None => text!(
                "{} {}: {}",
                name,
                record.affected[0]
                    .start()
                    .map(Text::from)
                    .unwrap_or_default(),
                record.title()
            ),
        };
        self.page(
            format!("known/{}/", record.id),
            title,
            text!("{}. {}", record.title(), &story.advice),
            &body,
        )
    }

    pub fn of_component(&self, component: &Component, records: &[&Record]) -> Page {
        let folder = folder_of(&component.name);
        let root = "../".repeat(folder.matches('/').count());
        let name = Text::component(&component.name);
        let read_to = Text::prose(component.read_to.clone().unwrap_or_default());
        let lead = text!(
            "{} of {}, read up to {}.",
            Text::count(records.len(), "known fault"),
            &name,
            read_to
        );
        let body = self.out.inner(|out| {
            out.say(text!(
                "{} A release that is not listed is not known to be safe.",
                &lead
            ));
            let withdrawn = self.knowledge.withdrawn(&component.name);
            out.list(
                Tone::Plain,
                withdrawn.map(|it| text!("{} was withdrawn.", it)),
            );
            let mut newest_first = records.to_vec();
            newest_first.sort_by_key(|it| std::cmp::Reverse(it.range_for(None).start()));
            let link = |record: &&Record| {
                let words = text!("{}. {}", record.title(), record.version_story());
                (
                    out.pen.line(words),
                    format!("{root}known/{}/index.html", record.id),
                )
            };
            let links = newest_first.iter().map(link).collect();
            out.push(Block::Links(links));
        });
        self.page(
            folder,
            text!(
                "Known bugs and bad releases of {}",
                Text::in_full(&component.name)
            ),
            lead,
            &body,
        )
    }

    pub fn index(&self, components: &[Page], causes: &[Page]) -> Page {
        let link = |page: &Page| Link::new(&page.title, format!("../{}index.html", page.folder));
        let body = self.out.inner(|out| {
            out.heading(2, "By provider");
            out.links(&Vec::from_iter(components.iter().map(link)));
            out.heading(2, "Causes and usual mistakes, on any version");
            out.links(&Vec::from_iter(causes.iter().map(link)));
        });
        let description = "Why a Terraform apply fails, and which provider version to move to.";
        self.page(
            "known/".to_owned(),
            "Terraform errors: causes and known bugs".into(),
            description.into(),
            &body,
        )
    }
}

fn folder_of(component: &str) -> String {
    format!("providers/{component}/")
}

fn show_example(out: &mut Writer, error: &str, configuration: Option<&str>) {
    out.heading(2, "An example");
    if let Some(hcl) = configuration {
        out.push(Block::Code(Language::Hcl, hcl.to_owned()));
    }
    out.push(Block::Code(Language::Text, error.to_owned()));
}

fn into_the_diagnosis(out: &mut Writer, id: &str) {
    out.heading(2, "Is this your error?");
    out.say("Other causes give the same words. Plan Doctor tells them apart from your log and your plan, in your browser.");
    out.links([
        &Link::new("Diagnose your own error", "../../index.html#diagnose"),
        &Link::new(
            "Find this entry in the app",
            format!("../../index.html#catalogue/{id}"),
        ),
    ]);
}
