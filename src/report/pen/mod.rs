//! The one way from a [`Text`] to words. The reader's parts are masked here, and only then clipped,
//! so that a field added later is masked without anyone remembering to.

pub mod public;
mod values;

use super::document::Line;
use super::mask::secrets::Secrets;
use super::mask::stand_ins::{Showing, StandIns};
use crate::knowledge::masking::MASKING;
use crate::model::strings::{clip, escaped_where, is_invisible};
use crate::model::{Address, Inline, Path, Step, Text, Value};
use public::Public;
use std::cell::RefCell;
use values::Notation;

pub struct Pen<'r> {
    secrets: &'r Secrets,
    /// For what is passed on.
    stand_ins: Option<&'r RefCell<StandIns>>,
    /// For what is posted in public.
    public: Option<Public>,
}

/// How much of a value or a quote is shown in a sentence, and how much where it stands alone.
const BYTES_IN_A_SENTENCE: usize = 200;
const BYTES_ALONE: usize = 1200;

impl<'r> Pen<'r> {
    pub fn new(secrets: &'r Secrets, stand_ins: Option<&'r RefCell<StandIns>>) -> Self {
        Self {
            secrets,
            stand_ins,
            public: None,
        }
    }

    /// The same pen, leaving the reader's own names out too. One that hides nothing stays so.
    pub fn in_public(&self, public: Public) -> Self {
        Self {
            public: self.stand_ins.and(Some(public)),
            ..*self
        }
    }

    /// Whether it writes what is passed on.
    pub fn hides_values(&self) -> bool {
        self.stand_ins.is_some()
    }

    pub fn line(&self, text: impl Into<Text>) -> Line {
        let text = text.into();
        let mut line = Line::default();
        // A pair of backticks may stand around an argument.
        let mut is_code = false;
        for inline in &text.0 {
            let Inline::Prose(words) = inline else {
                line.push(true, &self.inline(inline, &text, BYTES_IN_A_SENTENCE));
                continue;
            };
            for (index, run) in words.split('`').enumerate() {
                is_code ^= index > 0;
                line.push(is_code, &run.replace('\n', " "));
            }
        }
        line
    }

    /// With backticks around code, as the JSON report has its sentences.
    pub fn sentence(&self, text: impl Into<Text>) -> String {
        self.line(text).with_backticks()
    }

    /// For text that is all code: a quote, a hop of a route, HCL.
    pub fn plain(&self, text: &Text) -> String {
        text.0
            .iter()
            .map(|inline| self.inline(inline, text, BYTES_ALONE))
            .collect()
    }

    /// The stand-in for a quote that is hidden as a whole.
    pub fn stand_in_for(&self, quote: &Text) -> Option<String> {
        let [Inline::Quote(words)] = &quote.0[..] else {
            return None;
        };
        match self.showing(&self.secrets.mask(words), false) {
            Showing::Hidden(stand_in) => Some(stand_in),
            Showing::Shown(_) => None,
        }
    }

    fn inline(&self, inline: &Inline, within: &Text, limit: usize) -> String {
        match inline {
            Inline::Prose(words) => words.to_string(),
            Inline::Address(address, attribute) => self.address(address) + &self.path(attribute),
            Inline::Path(path) => self.bare_path(path),
            Inline::QuotedPath(path) => Value::String(self.bare_path(path)).to_hcl(),
            Inline::Name(name) => self.name(name),
            Inline::Quote(words) => self.string(words, false, |text| clip(&readers(text), limit)),
            Inline::Summary(words) => self.summary(words),
            Inline::Value(value) => self.value(value, self.is_under_secret_name(within), limit),
            Inline::Json(value) => self.in_notation(Notation::Json, value, false, limit),
            Inline::Literal(value) => self.literal(value, self.is_under_secret_name(within)),
        }
    }

    /// Terraform refuses a sensitive value as an instance key, so a key that equals a secret does
    /// so by chance. An escape in a key means the same to Terraform, so commands still work.
    pub fn address(&self, address: &Address) -> String {
        match &self.public {
            Some(public) => public.address(address),
            None => readers(address.as_str()),
        }
    }

    /// Names come from the provider's schema. Keys are the reader's.
    pub fn path(&self, path: &Path) -> String {
        let step = |step: &Step| match step {
            Step::Key(key) => format!("[\"{}\"]", self.key(key)),
            Step::Other(words) => format!("[{}]", self.key(words)),
            Step::Name(name) if self.public.is_some() => format!(".{}", self.key(name)),
            Step::Name(_) | Step::Index(_) => readers(&step.to_string()),
        };
        path.0.iter().map(step).collect()
    }

    fn bare_path(&self, path: &Path) -> String {
        self.path(path).trim_start_matches('.').to_owned()
    }

    pub fn name(&self, name: &str) -> String {
        match self.public {
            Some(_) => "…".to_owned(),
            None => clip(&readers(name), BYTES_ALONE),
        }
    }

    /// Its first plain words say which error it is. What follows may be anything.
    fn summary(&self, summary: &str) -> String {
        let summary = self.secrets.mask(summary);
        let mut plain = 0;
        for word in summary
            .split_inclusive(' ')
            .take_while(|word| MASKING.word.fits(word.trim_end()))
        {
            plain += word.len();
            if word.trim_end().ends_with(':') || MASKING.secret_name.fits(word) {
                break;
            }
        }
        let (start, rest) = summary.split_at(plain);
        format!("{start}{}", self.string(rest, false, readers))
    }

    /// A value with no attribute named beside it could be of any.
    fn is_under_secret_name(&self, text: &Text) -> bool {
        let mut paths = text
            .0
            .iter()
            .filter_map(|inline| match inline {
                Inline::Path(path) | Inline::Address(_, path) if !path.is_root() => Some(path),
                _ => None,
            })
            .peekable();
        paths.peek().is_none() || paths.any(|path| self.suggests_a_secret(&path.to_string()))
    }
}

/// Also escapes the characters that mark a value in the preview.
fn readers(text: &str) -> String {
    escaped_where(text, |c| {
        is_invisible(c) || ('\u{fdd0}'..='\u{fdef}').contains(&c)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_text_cannot_leave_its_code_span() {
        let secrets = Secrets::default();
        let sentence = crate::model::text!("`a` is {}.", Text::quote("b`[x](y)\n\x1b"));
        assert_eq!(
            Pen::new(&secrets, None).sentence(sentence),
            "`a` is `b'[x](y)\\n\\u001b`."
        );
    }
}
