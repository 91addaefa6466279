//! What a question asks, and which entries it is about. A word that no entry has is ignored, and
//! the answer says so.

use crate::causes::{RULES, Rule};
use crate::knowledge::Knowledge;
use crate::knowledge::format::{Citation, Component, Record};
use crate::knowledge::mistake::Mistake;
use crate::knowledge::record::glob_matches;
use crate::model::component::short_name;
use crate::model::strings::head;
use crate::model::{ComponentKind, Kind, Text, Version, text};
use crate::read::notation::template;

/// No question is longer, and a pasted log would be slow to search for.
const QUERY_BYTES: usize = 300;

const FILLER: &str = "a about an any are broken bug bugs can changed do does error errors fine for from go good has \
    have i in is issue issues it known me module move my of ok okay on problem problems provider regression regressions release \
    resource resources safe should stable that the there this to update upgrade use using v version versions vs we what \
    when which with work works wrong";

const OTHER_NAMES: [(&str, &str); 5] = [
    ("tofu", "opentofu"),
    ("tf", "terraform"),
    ("azure", "azurerm"),
    ("gcp", "google"),
    ("k8s", "kubernetes"),
];

#[derive(Default)]
pub struct Query<'k> {
    /// The whole query is this id.
    id: Option<String>,
    /// It has the form of an id, and no entry has it.
    dead_id: Option<String>,
    kind: Option<Kind>,
    pub component: Option<&'k Component>,
    /// At most two.
    pub versions: Vec<Version>,
    /// Of issues and pull requests.
    numbers: Vec<String>,
    resource_types: Vec<String>,
    /// "ecs tasks and lambda" has two.
    topics: Vec<Vec<String>>,
    ignored: Vec<String>,
}

pub struct Selection<'k> {
    pub rules: Vec<&'static Rule>,
    pub mistakes: Vec<&'k Mistake>,
    pub records: Vec<&'k Record>,
    /// Whether some word chose among the component's records.
    pub is_narrowed: bool,
    pub notes: Vec<Text>,
}

/// What a search sees of an entry.
struct Searched<'k> {
    id: &'k str,
    /// In lower case.
    words: String,
    sources: &'k [Citation],
    resources: &'k [String],
}

impl<'k> Query<'k> {
    pub fn parse(knowledge: &'k Knowledge, text: &str) -> Self {
        let text = head(text, QUERY_BYTES).trim();
        let mut query = Self::default();
        let is_a_cause = RULES.iter().any(|rule| rule.id == text)
            || knowledge.mistakes().iter().any(|it| it.id == text);
        if is_a_cause || knowledge.record(text).is_some() {
            query.id = Some(text.to_owned());
            return query;
        }
        let mut text = text.to_lowercase();
        if let Some((summary, kind)) = template::headline_within(&text) {
            text = text.replace(&summary.to_lowercase(), " ");
            query.kind = Some(kind);
        } else if text.matches('-').count() > 1
            && text.chars().all(|c| c.is_alphanumeric() || c == '-')
        {
            query.dead_id = Some(text.clone());
            text = text.replace('-', " ");
        }
        let text = text.replace(',', " and ").replace(['=', '>', '→'], " ");
        let words: Vec<&str> = text
            .split_whitespace()
            .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
            .collect();
        query.component = main_component(knowledge, &words);
        query.topics.push(Vec::new());
        let mut is_of_the_core = false;
        for word in words {
            let named = component_named(knowledge, word);
            if let Some(named) = named {
                is_of_the_core = named.kind == ComponentKind::Core
                    && query.component.is_some_and(|it| it.name != named.name);
            }
            let is_the_subject = named
                .zip(query.component)
                .is_some_and(|(a, b)| a.name == b.name);
            if !is_the_subject && named.is_none_or(|it| it.kind != ComponentKind::Core) {
                query.add(word, is_of_the_core);
            }
        }
        query
    }

    /// `is_of_the_core` when it follows "terraform" in a question about a provider.
    fn add(&mut self, word: &str, is_of_the_core: bool) {
        let version = Version::parse(word).filter(|_| word.contains('.'));
        let number = word
            .rsplit('/')
            .next()
            .filter(|it| it.len() > 2 && it.bytes().all(|c| c.is_ascii_digit()));
        if let Some(version) = version {
            if self.versions.len() < 2 && !(is_of_the_core && version.0.major <= 1) {
                self.versions.push(version);
            } else {
                self.ignored.push(word.to_owned());
            }
        } else if let Some(number) = number {
            self.numbers.push(number.to_owned());
        } else if word == "and" || word == "or" {
            self.topics.push(Vec::new());
        } else if self.is_a_resource_type(word) {
            self.resource_types
                .push(word.split('.').next().unwrap_or(word).to_owned());
        } else if !word.is_empty() && !FILLER.split(' ').any(|filler| filler == word) {
            let last = self.topics.len() - 1;
            self.topics[last].push(word.to_owned());
        }
    }

    fn is_a_resource_type(&self, word: &str) -> bool {
        let prefix = word.split_once('_').map(|(prefix, _)| prefix);
        self.component
            .is_some_and(|it| prefix == Some(short_name(&it.name)))
    }

    pub fn version_without_component(&self) -> Option<Text> {
        let version = self.versions.first()?;
        Some(text!(
            "Say whose version {} is, as in `aws {}`.",
            version,
            version
        ))
    }

    pub fn select(&self, knowledge: &'k Knowledge) -> Selection<'k> {
        let is_general = self.versions.is_empty() || self.component.is_none();
        let mut rules = if is_general && self.component.is_none() {
            RULES.to_vec()
        } else {
            Vec::new()
        };
        let mut mistakes: Vec<&Mistake> = knowledge
            .mistakes()
            .iter()
            .filter(|it| is_general && self.may_concern(it))
            .collect();
        let mut records: Vec<&Record> = match self.component {
            Some(component) => knowledge.records_of(&component.name).collect(),
            None => knowledge.records().collect(),
        };
        records.retain(|it| {
            self.kind
                .is_none_or(|kind| it.pattern.kinds.contains(&kind))
        });

        let searched: Vec<Searched> = (rules.iter().map(|it| Searched::rule(it)))
            .chain(mistakes.iter().map(|it| Searched::mistake(it)))
            .chain(records.iter().map(|it| Searched::record(it, is_general)))
            .collect();
        let mut ignored = self.ignored.clone();
        let chosen = self.choose(knowledge, &searched, &mut ignored);
        if let Some(chosen) = &chosen {
            rules.retain(|it| chosen.contains(&it.id));
            mistakes.retain(|it| chosen.contains(&it.id.as_str()));
            // A fault of the whole provider concerns every resource that is asked about.
            records.retain(|it| {
                chosen.contains(&it.id.as_str()) || (!is_general && it.pattern.is_provider_wide())
            });
        }
        Selection {
            rules,
            mistakes,
            records,
            is_narrowed: chosen.is_some(),
            notes: self.notes(&ignored),
        }
    }

    fn may_concern(&self, mistake: &Mistake) -> bool {
        let pattern = &mistake.pattern;
        let names = |component: &Component| {
            pattern
                .resources
                .iter()
                .any(|it| it.starts_with(short_name(&component.name)))
        };
        self.kind.is_none_or(|kind| pattern.kinds.contains(&kind))
            && self.component.is_none_or(names)
    }

    /// The ids of the entries that any part of the question asks for. `None` when no part does.
    fn choose<'s>(
        &self,
        knowledge: &Knowledge,
        searched: &[Searched<'s>],
        ignored: &mut Vec<String>,
    ) -> Option<Vec<&'s str>> {
        let those = |test: &dyn Fn(&Searched) -> bool| -> Vec<&'s str> {
            searched
                .iter()
                .filter(|it| test(it))
                .map(|it| it.id)
                .collect()
        };
        if let Some(id) = &self.id {
            return Some(those(&|it| it.id == id));
        }
        let mut parts = Vec::new();
        for name in &self.resource_types {
            let is_whole = searched.iter().any(|it| it.resources.contains(name))
                || knowledge.attributes().covers(name, false);
            parts.push(those(&|it| it.is_about(name, is_whole)));
        }
        for number in &self.numbers {
            let citing = those(&|it| it.cites(number));
            if citing.is_empty() {
                ignored.push(number.clone());
            } else {
                parts.push(citing);
            }
        }
        for topic in &self.topics {
            let is_known = |word: &&String| searched.iter().any(|it| it.has(word));
            let (known, unknown): (Vec<&String>, Vec<&String>) = topic.iter().partition(is_known);
            ignored.extend(unknown.into_iter().cloned());
            let count = |it: &Searched| known.iter().filter(|word| it.has(word)).count();
            if let Some(most @ 1..) = searched.iter().map(count).max() {
                parts.push(those(&|it| count(it) == most));
            }
        }
        if parts.is_empty() {
            None
        } else {
            Some(parts.concat())
        }
    }

    fn notes(&self, ignored: &[String]) -> Vec<Text> {
        let mut notes = Vec::new();
        if let Some(id) = &self.dead_id {
            notes.push(text!(
                "No entry has the id {}. These are the nearest.",
                Text::quote(id)
            ));
        } else if !ignored.is_empty() {
            notes.push(text!(
                "Ignored, because no entry matches: {}.",
                Text::list(ignored.iter().map(|it| Text::quote(it)))
            ));
        }
        if self.kind.is_some() {
            notes.push(
                "That error has many causes. To find yours, diagnose the whole error.".into(),
            );
        }
        notes
    }
}

/// "terraform aws provider" is about aws, and "aws lambda" is not about the lambda module.
fn main_component<'k>(knowledge: &'k Knowledge, words: &[&str]) -> Option<&'k Component> {
    let by_type = words
        .iter()
        .filter_map(|word| Some(word.split_once('_')?.0));
    let named: Vec<&Component> = words
        .iter()
        .copied()
        .chain(by_type)
        .filter_map(|word| component_named(knowledge, word))
        .collect();
    let of_kind = |kind| named.iter().copied().find(|it| it.kind == kind);
    let has_a_version = words
        .iter()
        .any(|word| word.contains('.') && Version::parse(word).is_some());
    let module = of_kind(ComponentKind::Module);
    module
        .filter(|_| words.contains(&"module"))
        .or(of_kind(ComponentKind::Provider))
        .or(module.filter(|_| has_a_version))
        .or(of_kind(ComponentKind::Core).filter(|_| has_a_version || words.len() == 1))
}

fn component_named<'k>(knowledge: &'k Knowledge, word: &str) -> Option<&'k Component> {
    let word = word.strip_prefix("terraform-provider-").unwrap_or(word);
    let other = OTHER_NAMES.iter().find(|(other, _)| *other == word);
    let name = other.map_or(word, |(_, name)| name);
    let named = knowledge
        .components()
        .filter(|it| short_name(&it.name) == name || it.name == name);
    named.min_by_key(|it| it.kind == ComponentKind::Module)
}

impl<'k> Searched<'k> {
    fn rule(rule: &Rule) -> Self {
        Self {
            id: rule.id,
            words: [rule.id, rule.title, rule.explanation]
                .join(" ")
                .to_lowercase(),
            sources: &[],
            resources: &[],
        }
    }

    fn mistake(mistake: &'k Mistake) -> Self {
        let resources = &mistake.pattern.resources;
        let words = [
            &*mistake.id,
            &mistake.title,
            &mistake.explanation,
            &resources.join(" "),
        ]
        .join(" ");
        Self {
            id: &mistake.id,
            words: words.to_lowercase(),
            sources: &mistake.sources,
            resources,
        }
    }

    /// A verdict on a release must not rest on a word that an explanation happens to use.
    fn record(record: &'k Record, with_explanation: bool) -> Self {
        let pattern = &record.pattern;
        let explanation = if with_explanation {
            &record.explanation
        } else {
            ""
        };
        let words = [
            &record.id,
            &record.component,
            &record.title,
            explanation,
            &pattern.resources.join(" "),
            &pattern.attributes.join(" "),
        ]
        .join(" ");
        Self {
            id: &record.id,
            words: words.to_lowercase(),
            sources: &record.sources,
            resources: &pattern.resources,
        }
    }

    /// "ecs" is found in `aws_ecs_service`, and not in "specs". A plural finds its singular.
    fn has(&self, word: &str) -> bool {
        let singular = word.strip_suffix("ies").or(word.strip_suffix('s'));
        let stem = singular.filter(|it| it.len() > 3).unwrap_or(word);
        self.words
            .match_indices(stem)
            .any(|(at, _)| !self.words[..at].ends_with(char::is_alphanumeric))
    }

    /// A name that is no whole type may be the start of one that is still being typed.
    fn is_about(&self, resource_type: &str, is_whole: bool) -> bool {
        self.resources.iter().any(|glob| {
            (!is_whole && glob.starts_with(resource_type))
                || (glob != "*" && glob_matches(glob, resource_type))
        })
    }

    fn cites(&self, number: &str) -> bool {
        let is_it = |text: &str| {
            text.split(|c: char| !c.is_ascii_digit())
                .any(|digits| digits == number)
        };
        self.sources
            .iter()
            .any(|source| is_it(&source.url) || is_it(&source.shows))
    }
}
