//! Share links. The fragment of an address is a list of URL parameters, of which one may hold a
//! scenario: `s` as base64url of its raw-deflated text, or `t` as the text itself. The other
//! parameters are the page's.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
pub use halfwheel_view::address::Fragment;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use crate::language;
use crate::language::{MAX_BYTES, Problem};

const PACKED: &str = "s";
const PLAIN: &str = "t";

/// Stray bits at the end are let through, so that inflating can tell that a link was cut short.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// The fragment, with its `#`, that opens this text.
pub fn encode(text: &str) -> String {
    Fragment::default().with(PACKED, &pack(text)).to_string()
}

/// A text as the value of a parameter.
pub fn pack(text: &str) -> String {
    BASE64.encode(compress_to_vec(text.as_bytes(), 9))
}

pub fn unpack_text(packed: &str) -> Result<String, Problem> {
    Ok(language::decode(&unpack(packed)?)?.into())
}

/// The text of the scenario in an address or a fragment.
pub fn decode(link: &str) -> Result<String, Problem> {
    text_in(&Fragment::parse(link))?.ok_or_else(|| Problem::new("problem.link-empty"))
}

/// The text of the scenario in a fragment, if there is one.
pub fn text_in(fragment: &Fragment) -> Result<Option<String>, Problem> {
    let bytes = match (fragment.get(PACKED), fragment.get(PLAIN)) {
        (Some(packed), _) => unpack(packed)?,
        (None, Some(plain)) => plain.into(),
        (None, None) => return Ok(None),
    };
    Ok(Some(language::decode(&bytes)?.into()))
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
