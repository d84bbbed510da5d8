//! Data without a schema: the tree that holds it, the formats that spell it, and the queries that read and compare it.

mod formats;
mod memo;
mod order;
mod queries;
pub mod text;
pub mod tree;

pub use formats::{base64, json, quantity, yaml};
pub(crate) use memo::Memo;
#[doc(hidden)]
pub use order::least;
pub use order::sorted;
pub use queries::{diff, fuel, jsonpath, patch};
pub use text::Text;
pub use tree::{NULL, Value, position_of};
