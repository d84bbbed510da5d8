//! Values as text, read and written as Kubernetes does.

pub mod base64;
pub mod json;
pub mod quantity;
pub mod yaml;
