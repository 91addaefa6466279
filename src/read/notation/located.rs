//! The errors that name their resource in a heading, and not in their detail: those that a provider
//! words itself, and those about the configuration.

use super::cursor::Cursor;
use super::detail::Detail;
use super::location::{Location, TopLevelBlock};
use super::mismatch::{Form, Mismatch};
use super::template::{IdentityFault, NameForm, StateFault, Template, UnsupportedName};
use crate::model::component::provider_name;
use crate::model::strings::{hcl_name, head};
use crate::model::{Action, Address, Kind, Path};

/// The plugin framework's own check, which comes before Terraform can say "was present, but now
/// absent".
const NOTHING_CREATED: &str = "Missing Resource State After Create";

/// A summary alone is not enough for all of them: `parse` decides.
pub const SUMMARIES: [(&str, Kind); 23] = [
    ("Plugin did not respond", Kind::ProviderCrash),
    ("Request cancelled", Kind::ProviderCrash),
    ("Plugin error", Kind::ProviderCrash),
    ("rpc error: code = Unavailable", Kind::ProviderCrash),
    ("rpc error: code = Canceled", Kind::ProviderCrash),
    ("The terraform-provider-", Kind::ProviderCrash),
    ("Unexpected Identity Change", Kind::InvalidIdentity),
    ("Missing Resource Identity", Kind::InvalidIdentity),
    (NOTHING_CREATED, Kind::InconsistentResult),
    (
        "Unable to Read Previously Saved State",
        Kind::StateUpgradeFailed,
    ),
    ("Unable to Upgrade Resource State", Kind::StateUpgradeFailed),
    (
        "Failed to decode resource from state",
        Kind::StateUpgradeFailed,
    ),
    (
        "Invalid resource instance data in state",
        Kind::StateUpgradeFailed,
    ),
    ("Invalid resource state upgrade", Kind::StateUpgradeFailed),
    ("Failed to unmarshal prior state", Kind::StateUpgradeFailed),
    // All that the legacy SDK says when a stored value has another type than the schema.
    ("missing expected [", Kind::StateUpgradeFailed),
    ("missing expected {", Kind::StateUpgradeFailed),
    ("Unsupported argument", Kind::SchemaMismatch),
    ("Unsupported block type", Kind::SchemaMismatch),
    ("Invalid resource type", Kind::SchemaMismatch),
    ("Invalid data source", Kind::SchemaMismatch),
    ("Invalid for_each argument", Kind::UnknownInstances),
    ("Invalid count argument", Kind::UnknownInstances),
];

/// Any file may be missing. These are the ones that a plan writes for the apply.
pub const ARCHIVE_ENDINGS: [&str; 4] = [".zip", ".jar", ".tgz", ".tar.gz"];

pub fn summary(text: &str) -> Option<Kind> {
    let mut summaries = SUMMARIES.into_iter();
    let found = summaries.find(|(words, _)| Cursor::new(head(text, 128)).eat(words));
    found.map(|(_, kind)| kind)
}

/// `text` is one unwrapped error from its summary on, or a detail whose summary was lost.
pub fn parse(text: &str) -> Option<Detail> {
    let heading = Heading::of(text);
    let block = heading.location.as_ref().map(|it| &it.block);
    let mut provider = heading.provider.clone();
    let mut mismatch = None;
    let template = if says(text, NOTHING_CREATED) {
        mismatch = Some(Mismatch::new(Path::default(), Form::NowAbsent));
        Template::ResultValue
    } else if let Some(fault) = identity_fault(text) {
        Template::InvalidIdentity(fault)
    } else if let Some(fault) = state_fault(text) {
        Template::StateUpgrade(fault)
    } else if let Some(name) = unsupported_name(text) {
        // A `variable`, `backend` or `terraform` block has no provider's schema.
        if block == Some(&TopLevelBlock::Other) {
            return None;
        }
        provider = provider.or_else(|| lacking_provider(text));
        Template::UnsupportedName(name)
    } else if let Some(argument) = unknown_repetition(text) {
        Template::UnknownInstances(argument)
    } else {
        Template::MissingFile(missing_archive(text)?)
    };
    Some(Detail {
        address: heading.address.or_else(|| undecoded_resource(text)),
        provider,
        mismatch,
        location: heading.location,
        message: text.replace('\n', " "),
        ..Detail::new(template)
    })
}

/// What the lines between the summary and the detail say.
pub struct Heading {
    pub address: Option<Address>,
    pub provider: Option<String>,
    pub location: Option<Location>,
}

impl Heading {
    pub fn of(text: &str) -> Self {
        let location = Location::find(text);
        let named = || {
            let starts = text.match_indices("with ");
            starts.filter_map(|(at, with)| instance_name(&text[at + with.len()..]))
        };
        let mut heading = Self {
            address: named()
                .filter_map(Address::parse)
                .find(|it| it.resource_type().contains('_')),
            provider: named()
                .find(|it| it.contains("provider["))
                .and_then(provider_name),
            location,
        };
        match heading.location.as_ref().map(|it| &it.block) {
            Some(TopLevelBlock::Resource(declared)) if heading.address.is_none() => {
                heading.address = Some(declared.clone());
            }
            Some(TopLevelBlock::Provider(name)) if heading.provider.is_none() => {
                heading.provider = provider_name(name);
            }
            _ => {}
        }
        heading
    }
}

/// Up to the comma that ends it. One inside a key does not.
fn instance_name(text: &str) -> Option<&str> {
    let text = head(text, 2048);
    let mut is_in_key = false;
    for (at, character) in text.char_indices() {
        match character {
            '"' => is_in_key = !is_in_key,
            ',' if !is_in_key => return Some(&text[..at]),
            ' ' | '\n' if !is_in_key => return None,
            _ => {}
        }
    }
    None
}

pub fn says(text: &str, phrase: &str) -> bool {
    Cursor::new(text).sees(phrase, usize::MAX)
}

fn after<'t>(text: &'t str, phrase: &str) -> Option<Cursor<'t>> {
    let mut cursor = Cursor::new(text);
    cursor.seek(phrase, usize::MAX)?;
    Some(cursor)
}

fn identity_fault(text: &str) -> Option<IdentityFault> {
    let is_missing = says(text, "Missing Resource Identity")
        || says(text, "unexpectedly returned no resource identity");
    let has_changed = says(text, "Unexpected Identity Change")
        || says(text, "unexpectedly returned a different identity");
    if !is_missing && !has_changed {
        return None;
    }
    let phrases = [
        ("Identity After Create", Action::Create),
        ("Identity After Update", Action::Update),
        ("Identity After Read", Action::Read),
        ("During the update", Action::Update),
        ("During the read", Action::Read),
        ("During the planning", Action::Read),
    ];
    let stored = ["Current Identity:", "Prior Identity:", "Planned Identity:"]
        .into_iter()
        .find_map(|label| after(text, label)?.seek("New Identity:", usize::MAX));
    let is_empty = |identity: &str| {
        let has_value = identity.contains("StringVal(") || identity.contains(">: \"");
        (identity.contains("NullVal") || identity.contains("<null>")) && !has_value
    };
    Some(IdentityFault {
        is_missing,
        during: phrases
            .into_iter()
            .find(|(phrase, _)| says(text, phrase))
            .map(|(_, action)| action),
        was_stored_empty: stored.is_some_and(is_empty),
    })
}

fn state_fault(text: &str) -> Option<StateFault> {
    if says(text, "was expecting an implementation for version") {
        Some(StateFault::NoUpgrader)
    } else if says(text, "could not be decoded from the state")
        || says(text, "Failed to decode resource from state")
    {
        Some(StateFault::NotDecoded)
    } else if summary(text) == Some(Kind::StateUpgradeFailed)
        || says(text, "error reading the saved resource state")
    {
        Some(StateFault::NotUpgraded)
    } else {
        None
    }
}

fn undecoded_resource(text: &str) -> Option<Address> {
    Address::parse(&after(text, "Error decoding")?.go_string()?.0)
}

fn unsupported_name(text: &str) -> Option<UnsupportedName> {
    let wordings = [
        ("An argument named", NameForm::Argument),
        ("Blocks of type", NameForm::Block),
        ("does not support resource type", NameForm::ResourceType),
        ("does not support data source", NameForm::DataSource),
    ];
    let (mut cursor, form) = wordings
        .into_iter()
        .find_map(|(words, form)| Some((after(text, words)?, form)))?;
    let name = identifier(&mut cursor)?;
    let rest = head(cursor.rest, 400);
    let other_forms = [
        "Did you mean to define",
        "Did you intend to use the data source",
        "Did you intend to use the managed resource",
    ];
    Some(UnsupportedName {
        name,
        form,
        suggestion: after(rest, "Did you mean").and_then(|mut it| identifier(&mut it)),
        has_other_form: other_forms.iter().any(|words| says(rest, words)),
    })
}

fn identifier(cursor: &mut Cursor) -> Option<String> {
    let (name, _) = cursor.go_string()?;
    Some(name).filter(|name| name.len() <= 128 && !hcl_name(name, "").is_empty())
}

fn lacking_provider(text: &str) -> Option<String> {
    let (before, _) = text.split_once("does not support")?;
    provider_name(before.rsplit_once("he provider ")?.1)
}

fn unknown_repetition(text: &str) -> Option<&'static str> {
    // The same summaries are for a value that is null, sensitive or of the wrong type.
    if !says(text, "cannot be determined until apply") {
        return None;
    }
    let wordings = [("The \"for_each\"", "for_each"), ("The \"count\"", "count")];
    let found = wordings.into_iter().find(|(words, _)| says(text, words));
    found.map(|(_, argument)| argument)
}

fn missing_archive(text: &str) -> Option<String> {
    let phrases = [
        "no such file or directory",
        "The system cannot find the",
        "no file exists at",
    ];
    if !phrases.iter().any(|phrase| says(text, phrase)) {
        return None;
    }
    let words = text.split(|c: char| c.is_whitespace() || "\"'`();,".contains(c));
    let mut paths = words.map(|word| word.trim_end_matches([':', '.']));
    // The quoted line of the configuration may name it too, with interpolations.
    let is_archive = |path: &&str| {
        ARCHIVE_ENDINGS.iter().any(|it| path.ends_with(it)) && !path.contains(['}', '='])
    };
    Some(paths.rfind(is_archive)?.replace('\\', "/"))
}
