//! Standard, padded Base64, as Secrets use it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub fn encode(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

/// Skips line breaks, as Go does. The error is the offset of the first bad byte.
pub fn decode(text: &str) -> Result<Vec<u8>, usize> {
    let joined = text.replace(['\n', '\r'], "");
    STANDARD.decode(&joined).map_err(|error| match error {
        base64::DecodeError::InvalidByte(offset, _) => offset,
        _ => joined.len() / 4 * 4,
    })
}
