//! Share links. The fragment of an address is a list of URL parameters, of which one may hold a
//! scenario: `s` as base64url of its raw-deflated text, or `t` as the text itself. The other
//! parameters are the page's.

use std::fmt;

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use crate::language;
use crate::language::{MAX_BYTES, Problem};

const PACKED: &str = "s";
const PLAIN: &str = "t";

/// Stray bits at the end are let through, so that inflating can tell that a link was cut short.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// The parameters after the `#`. It prints with the `#`, or as nothing if it has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fragment {
    parameters: Vec<(String, String)>,
}

impl Fragment {
    /// Parses a whole address, or a fragment with or without its `#`.
    pub fn parse(link: &str) -> Self {
        let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim();
        Self { parameters: form_urlencoded::parse(fragment.as_bytes()).into_owned().collect() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn with(self, name: &str, value: &str) -> Self {
        let mut fragment = self.without(name);
        fragment.parameters.push((name.into(), value.into()));
        fragment
    }

    pub fn without(mut self, name: &str) -> Self {
        self.parameters.retain(|(known, _)| known != name);
        self
    }

    /// Puts the text of a scenario first, in place of any that was there.
    pub fn with_text(self, text: &str) -> Self {
        let mut fragment = self.without(PACKED).without(PLAIN);
        fragment
            .parameters
            .insert(0, (PACKED.into(), BASE64.encode(compress_to_vec(text.as_bytes(), 9))));
        fragment
    }

    /// The text of the scenario in this fragment, if there is one.
    pub fn text(&self) -> Result<Option<String>, Problem> {
        let bytes = match (self.get(PACKED), self.get(PLAIN)) {
            (Some(packed), _) => unpack(packed)?,
            (None, Some(plain)) => plain.into(),
            (None, None) => return Ok(None),
        };
        Ok(Some(language::decode(&bytes)?.into()))
    }
}

impl fmt::Display for Fragment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.parameters.is_empty() {
            return Ok(());
        }
        let mut serializer = form_urlencoded::Serializer::new(String::new());
        write!(formatter, "#{}", serializer.extend_pairs(&self.parameters).finish())
    }
}

/// The fragment, with its `#`, that opens this text.
pub fn encode(text: &str) -> String {
    Fragment::default().with_text(text).to_string()
}

/// The text of the scenario in an address or a fragment.
pub fn decode(link: &str) -> Result<String, Problem> {
    Fragment::parse(link).text()?.ok_or_else(|| Problem::new("problem.link-empty"))
}

fn unpack(packed: &str) -> Result<Vec<u8>, Problem> {
    // A deflate stream marks its own end, so the punctuation that a chat leaves after a link does
    // no harm.
    let length = packed
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
        .count();
    let whole_bytes = &packed[..length - usize::from(length % 4 == 1)];
    let deflated = BASE64.decode(whole_bytes).map_err(|_| Problem::new("problem.link-damaged"))?;
    decompress_to_vec_with_limit(&deflated, MAX_BYTES + 1).map_err(|error| {
        Problem::new(match error.status {
            TINFLStatus::HasMoreOutput => "problem.too-large",
            TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => {
                "problem.link-truncated"
            }
            _ => "problem.link-damaged",
        })
    })
}
