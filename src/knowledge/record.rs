//! Questions that a record answers about itself: which resources, attributes and releases it
//! covers.

use super::format::{Basis, Condition, Pattern, Range, Record, Test};
use crate::model::{Text, Version, text};

/// How a release stands to a record's evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    /// Inside the range that sources show to be broken.
    Broken,
    /// Not fixed, but outside what any source reports.
    Unproven,
    /// Older than the release that brought the bug.
    Before,
    Fixed,
}

impl Exposure {
    /// Whether the release may have the bug.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Broken | Self::Unproven)
    }
}

impl Record {
    /// The range that speaks for a release: the first that has not ended by then, else the last.
    pub fn range_for(&self, version: Option<&Version>) -> &Range {
        let last = &self.affected[self.affected.len() - 1];
        let Some(version) = version else { return last };
        self.affected
            .iter()
            .find(|range| range.fixed.as_ref().is_none_or(|fixed| version < fixed))
            .unwrap_or(last)
    }

    pub fn exposure(&self, version: &Version) -> Exposure {
        let range = self.range_for(Some(version));
        if range.fixed.as_ref().is_some_and(|fixed| version >= fixed) {
            return Exposure::Fixed;
        }
        if range
            .introduced
            .as_ref()
            .is_some_and(|introduced| version < introduced)
        {
            let fixed_earlier = self
                .affected
                .iter()
                .any(|it| it.fixed.as_ref().is_some_and(|fixed| version >= fixed));
            return if fixed_earlier {
                Exposure::Fixed
            } else {
                Exposure::Before
            };
        }
        // The fix was carried back to an earlier major version, whose later releases keep it.
        let is_backported = |earlier: &Range| {
            earlier
                .fixed
                .as_ref()
                .is_some_and(|fixed| fixed <= version && fixed.0.major == version.0.major)
        };
        if range
            .start()
            .is_some_and(|start| start.0.major > version.0.major)
            && self.affected.iter().any(is_backported)
        {
            return Exposure::Fixed;
        }
        let end = range.last_known();
        let started = range.start().is_some_and(|start| version >= start);
        if started && (range.fixed.is_some() || end.is_some_and(|end| version <= end)) {
            Exposure::Broken
        } else {
            Exposure::Unproven
        }
    }

    pub fn has_a_release_without_it(&self) -> bool {
        self.affected.iter().any(Range::has_an_end)
    }

    /// Whether a move from the one release to the other brings it in.
    pub fn comes_between(&self, from: &Version, to: &Version) -> bool {
        self.exposure(to) == Exposure::Broken && !self.exposure(from).is_open()
    }

    /// Whether the range that speaks for this release ends in a fix.
    pub fn has_a_fix_for(&self, version: &Version) -> bool {
        self.range_for(Some(version)).fixed.is_some()
    }

    pub fn is_regression_in(&self, version: &Version) -> bool {
        self.exposure(version) == Exposure::Broken
            && self.range_for(Some(version)).introduced.is_some()
    }

    /// Its ranges and how we know them, in a few sentences.
    pub fn story(&self) -> Text {
        let mut story = text!(
            "{} This is {}.",
            self.version_story(),
            self.basis.how_we_know()
        );
        if let Some(limit) = self.limit_of_fix() {
            story.push(text!(" {}", limit));
        }
        if let Some(limit) = &self.hold_breaks {
            story.push(text!(
                " The release before the bug is not for everyone. {}",
                Text::prose(limit)
            ));
        }
        story
    }

    /// `None` where the fix is whole.
    pub fn limit_of_fix(&self) -> Option<Text> {
        let leaves = self.fix_leaves.as_ref()?;
        Some(text!("The fix is partial. {}", Text::prose(leaves)))
    }

    /// For where no command follows it.
    pub fn leftover_alone(&self) -> Option<Text> {
        let words = self.leftover.as_ref()?.trim_end_matches([':', '.']);
        Some(text!("{}.", Text::prose(words)))
    }

    pub fn version_story(&self) -> Text {
        Text::join(
            self.affected.iter().map(|range| Text::prose(range.story())),
            " ",
        )
    }

    pub fn title(&self) -> Text {
        // A team may have ended its title with a full stop.
        Text::prose(self.title.trim_end_matches('.'))
    }
}

impl Range {
    /// Whether a release before or after it is known to work.
    pub fn has_an_end(&self) -> bool {
        self.fixed.is_some() || self.introduced.is_some()
    }

    /// The earliest release known to be broken.
    pub fn start(&self) -> Option<&Version> {
        self.introduced
            .as_ref()
            .or(self.present_from.as_ref())
            .or(self.first_seen.as_ref())
            .or(self.last_seen.as_ref())
    }

    /// The latest release known to be broken, where no fix ends the range.
    pub fn last_known(&self) -> Option<&Version> {
        self.last_seen
            .as_ref()
            .or(self.first_seen.as_ref())
            .or(self.start())
    }

    fn story(&self) -> String {
        let start = match (&self.introduced, &self.present_from, self.start()) {
            (Some(introduced), ..) => format!("Introduced in {introduced}"),
            (None, Some(present), _) => format!("Already there in {present}"),
            (None, None, Some(seen)) => format!("Seen on {seen}"),
            (None, None, None) => "Start not known".to_owned(),
        };
        match (
            &self.fixed,
            self.last_known().filter(|last| Some(*last) != self.start()),
        ) {
            (Some(fixed), _) => format!("{start}; fixed in {fixed}."),
            (None, Some(last)) => format!("{start}; still there in {last}; no fix known."),
            (None, None) => format!("{start}; no fix known."),
        }
    }
}

impl Pattern {
    pub fn covers_resource(&self, resource_type: &str) -> bool {
        let named = |globs: &[String]| globs.iter().any(|glob| glob_matches(glob, resource_type));
        named(&self.resources) && !named(&self.except)
    }

    /// `dotted` is empty for the whole object. A pattern with no attributes covers everything.
    pub fn covers_attribute(&self, dotted: &str) -> bool {
        let below = |inner: &str, outer: &str| {
            inner
                .strip_prefix(outer)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        // Terraform reports a change inside a set or a sensitive block at the container.
        self.attributes.is_empty()
            || self
                .attributes
                .iter()
                .any(|attribute| match attribute.as_str() {
                    "." => dotted.is_empty(),
                    attribute => {
                        below(dotted, attribute) || (!dotted.is_empty() && below(attribute, dotted))
                    }
                })
    }

    pub fn tests(&self, test: Test) -> bool {
        self.conditions
            .iter()
            .any(|condition| condition.test == test)
    }

    /// Whether it is about the whole provider, whatever the resources.
    pub fn is_provider_wide(&self) -> bool {
        self.attributes.is_empty()
            && self
                .resources
                .iter()
                .any(|it| it.ends_with('*') && it.matches('_').count() <= 1)
    }

    pub fn names_resource(&self, resource_type: &str) -> bool {
        self.resources
            .iter()
            .any(|resource| resource == resource_type)
    }
}

impl Test {
    /// Whether it can hold only of a plan that has something unknown in it.
    pub fn needs_unknown(self) -> bool {
        matches!(
            self,
            Self::Unknown | Self::PartlyUnknown | Self::SeveralUnknown | Self::DynamicBlock
        )
    }
}

impl Basis {
    fn how_we_know(self) -> &'static str {
        match self {
            Self::Reproduced => "reproduced with real Terraform and the real provider",
            Self::Changelog => "from the release notes or the fix itself",
            Self::Thread => "from a public report",
            Self::Inferred => "inferred from the source code",
        }
    }
}

pub fn glob_matches(glob: &str, text: &str) -> bool {
    match glob.split_once('*') {
        None => glob == text,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            rest.is_empty()
                || text
                    .char_indices()
                    .any(|(at, _)| glob_matches(rest, &text[at..]))
        }),
    }
}

impl Condition {
    /// As a clause: "the provider sets `default_tags`".
    pub fn describe(&self) -> Text {
        let quoted: Vec<String> = self
            .arguments
            .iter()
            .map(|name| format!("`{name}`"))
            .collect();
        let names = quoted.join(" or ");
        let is = if self.negated { "is not" } else { "is" };
        let verb = |plain: &str| {
            if self.negated {
                format!("does not {plain}")
            } else {
                format!("{plain}s")
            }
        };
        Text::prose(match self.test {
            Test::DefaultTags => format!("the provider {} `default_tags`", verb("set")),
            Test::DynamicBlock => {
                format!("the block {is} `dynamic` with a `for_each` that is unknown at plan time")
            }
            Test::Action => format!("the planned action {is} {}", self.arguments.join(" or ")),
            Test::Changes => format!("the plan {} {names}", verb("change")),
            Test::Sets => format!("the configuration {} {names}", verb("set")),
            Test::Unknown if self.negated => format!("{names} is planned as known"),
            Test::Unknown => format!("{names} is unknown at plan time"),
            Test::PartlyUnknown => format!(
                "{names} {} a value that is unknown at plan time",
                verb("hold")
            ),
            Test::SeveralUnknown => format!(
                "{names} {} two or more values that are unknown at plan time",
                verb("hold")
            ),
            Test::Empty => format!("{names} {is} planned as empty"),
            Test::WasEmpty => format!("{names} {is} empty before an update"),
            Test::Ignores => format!("`ignore_changes` {} {names}", verb("list")),
            Test::DeferredRead => format!(
                "the value {} from a data source that is read only during the apply",
                verb("come")
            ),
            Test::Calls => format!("the value {is} computed with {names}"),
            Test::Module => format!("the resource {is} inside the module {names}"),
        })
    }
}
