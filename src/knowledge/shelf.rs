//! The built-in records, a shelf for each component. A shelf is parsed when it is first asked: a
//! diagnosis needs few of them.

use super::format::Record;
use std::sync::OnceLock;

const LABELS: &[Label] = include!(concat!(env!("OUT_DIR"), "/records.rs"));

#[derive(Debug)]
pub struct Shelf {
    label: &'static Label,
    records: OnceLock<Vec<Record>>,
}

/// As the build script writes it.
#[derive(Debug)]
struct Label {
    component: &'static str,
    /// Every id on the shelf starts with one of these.
    id_starts: &'static [&'static str],
    /// So does every resource type that its records cover.
    type_starts: &'static [&'static str],
    json: &'static str,
}

impl Shelf {
    pub fn all() -> Vec<Self> {
        let shelf = |label| Self {
            label,
            records: OnceLock::new(),
        };
        LABELS.iter().map(shelf).collect()
    }

    pub fn records(&self) -> &[Record] {
        self.records.get_or_init(|| {
            serde_json::from_str(self.label.json).expect("the build script wrote these")
        })
    }

    pub fn is_of(&self, component: &str) -> bool {
        self.label.component == component
    }

    pub fn may_hold(&self, id: &str) -> bool {
        self.label.id_starts.iter().any(|it| id.starts_with(it))
    }

    pub fn may_cover(&self, resource_type: &str) -> bool {
        let mut starts = self.label.type_starts.iter();
        starts.any(|it| resource_type.starts_with(it))
    }
}
