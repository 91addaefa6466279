//! Tables that the build has sorted and gzipped, one for each provider. Each is in parts, and a part
//! is unpacked when it is first asked: a diagnosis needs few rows.

use flate2::read::GzDecoder;
use std::io::Read;
use std::ops::Range;
use std::sync::OnceLock;

/// As the build script writes it.
#[derive(Debug)]
pub struct Packed {
    /// Its short name.
    pub provider: &'static str,
    pub heading: &'static str,
    /// Each with the first cell of its first row.
    pub parts: &'static [(&'static str, &'static [u8])],
}

#[derive(Debug)]
pub struct PackedTables(Vec<Table>);

#[derive(Debug)]
pub struct Table {
    packed: &'static Packed,
    unpacked: Vec<OnceLock<Part>>,
    /// Gives a row back what the build left out of it.
    restore: fn(&str) -> String,
}

#[derive(Debug)]
struct Part {
    text: String,
    rows: Vec<Row>,
}

#[derive(Debug)]
struct Row {
    first_cell: Range<usize>,
    rest: Range<usize>,
    restored: OnceLock<String>,
}

impl PackedTables {
    pub fn new(tables: &'static [Packed], restore: fn(&str) -> String) -> Self {
        let table = |packed: &'static Packed| Table {
            packed,
            unpacked: packed.parts.iter().map(|_| OnceLock::new()).collect(),
            restore,
        };
        Self(tables.iter().map(table).collect())
    }

    pub fn of_provider(&self, provider: &str) -> Option<&Table> {
        let provider = provider.strip_suffix("-beta").unwrap_or(provider);
        self.0.iter().find(|it| it.packed.provider == provider)
    }

    pub fn of_resource_type(&self, resource_type: &str) -> Option<&Table> {
        self.of_provider(resource_type.split('_').next()?)
    }
}

impl Table {
    pub fn heading(&self) -> &str {
        self.packed.heading
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        (0..self.unpacked.len()).flat_map(|index| {
            let part = self.part(index);
            part.rows.iter().map(|it| &part.text[it.first_cell.clone()])
        })
    }

    /// The rest of the line that has this first cell.
    pub fn row(&self, wanted: &str) -> Option<&str> {
        let parts = self.packed.parts;
        let after = parts.partition_point(|(first_key, _)| *first_key <= wanted);
        let Part { text, rows } = self.part(after.checked_sub(1)?);
        let found = rows.binary_search_by_key(&wanted, |it| &text[it.first_cell.clone()]);
        let Row { rest, restored, .. } = &rows[found.ok()?];
        Some(restored.get_or_init(|| (self.restore)(&text[rest.clone()])))
    }

    fn part(&self, index: usize) -> &Part {
        self.unpacked[index].get_or_init(|| Part::unpack(self.packed.parts[index].1))
    }
}

impl Part {
    fn unpack(gzipped: &[u8]) -> Self {
        let mut text = String::new();
        GzDecoder::new(gzipped)
            .read_to_string(&mut text)
            .expect("the build script packed this table");
        let (mut rows, mut start) = (Vec::new(), 0);
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            if let Some(tab) = text[start..end].find('\t') {
                rows.push(Row {
                    first_cell: start..start + tab,
                    rest: start + tab + 1..end,
                    restored: OnceLock::new(),
                });
            }
            start = end + 1;
        }
        Self { text, rows }
    }
}
