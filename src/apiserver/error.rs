//! The API server's refusals, in its own words.

use super::Rule;
use crate::api::{Key, Kind};
use crate::schema::Shape;
use crate::value::Value;
use crate::value::text::join;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    NotFound,
    AlreadyExists,
    Conflict,
    Invalid,
    BadRequest,
    Forbidden,
    TooManyRequests,
    MethodNotAllowed,
    UnsupportedMediaType,
    Unknown,
    /// Not from the API server: an operator's script failed.
    Script,
    /// Not from the API server: an operator tried to give an object a second controller.
    AlreadyOwned,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ApiError {
    pub reason: Reason,
    pub message: String,
    /// The object that it is about.
    pub key: Option<Key>,
    pub causes: Vec<Cause>,
}

/// What is wrong with one field.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub path: String,
    pub message: String,
    pub fault: Fault,
    pub rule: Rule,
    /// What was sent. Null if the field is absent or unknown.
    pub value: Value,
}

impl Cause {
    pub(crate) fn broken(path: &str, rule: Rule, value: &Value, message: String) -> Cause {
        Cause { path: path.into(), message, fault: Fault::BrokenRule, rule, value: value.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    UnknownField,
    WrongType(Shape),
    BrokenRule,
}

impl ApiError {
    pub fn new(reason: Reason, message: String) -> ApiError {
        ApiError { reason, message, key: None, causes: Vec::new() }
    }

    fn about(key: &Key, reason: Reason, message: String) -> ApiError {
        ApiError { key: Some(key.clone()), ..ApiError::new(reason, message) }
    }

    pub fn not_found(key: &Key) -> ApiError {
        ApiError::about(key, Reason::NotFound, format!("{} not found", named(key)))
    }

    /// For a path that the server does not serve.
    pub fn no_such_path() -> ApiError {
        ApiError::new(Reason::NotFound, "the server could not find the requested resource".into())
    }

    pub fn already_exists(key: &Key, is_deleting: bool) -> ApiError {
        let prefix = if is_deleting { "object is being deleted: " } else { "" };
        ApiError::about(key, Reason::AlreadyExists, format!("{prefix}{} already exists", named(key)))
    }

    pub fn conflict(key: &Key) -> ApiError {
        let why = "the object has been modified; please apply your changes to the latest version and try again";
        ApiError::about(key, Reason::Conflict, format!("Operation cannot be fulfilled on {}: {why}", named(key)))
    }

    pub fn forbidden(key: &Key, why: &str) -> ApiError {
        ApiError::about(key, Reason::Forbidden, format!("{} is forbidden: {why}", named(key)))
    }

    /// `most` is such as `5,000 nodes`.
    pub(crate) fn over_limit(key: &Key, most: &str) -> ApiError {
        ApiError::forbidden(key, &format!("kubestep simulates at most {most}")).for_limit()
    }

    /// Marks it as the refusal of one of kubestep's limits.
    pub(crate) fn for_limit(mut self) -> ApiError {
        self.causes.push(Cause::broken("", Rule::WithinLimits, &Value::Null, self.message.clone()));
        self
    }

    pub(crate) fn is_limit(&self) -> bool {
        self.causes.iter().any(|cause| cause.rule == Rule::WithinLimits)
    }

    pub fn invalid(key: &Key, causes: Vec<Cause>) -> ApiError {
        let all = join(causes.iter().map(ToString::to_string), ", ");
        let all = if causes.len() > 1 { format!("[{all}]") } else { all };
        let message = format!("{} \"{}\" is invalid: {all}", key.kind.qualify(key.kind.name()), key.name);
        ApiError { causes, ..ApiError::about(key, Reason::Invalid, message) }
    }

    pub fn undecodable(kind: Kind, spelled: &str, why: &str, causes: Vec<Cause>) -> ApiError {
        let message =
            format!("{spelled} in version \"{}\" cannot be handled as a {}: {why}", kind.version(), kind.name());
        ApiError { causes, ..ApiError::new(Reason::BadRequest, message) }
    }

    pub fn is_not_found(&self) -> bool {
        self.reason == Reason::NotFound
    }

    pub fn status_code(&self) -> i64 {
        match self.reason {
            Reason::BadRequest => 400,
            Reason::Forbidden => 403,
            Reason::NotFound => 404,
            Reason::MethodNotAllowed => 405,
            Reason::AlreadyExists | Reason::Conflict => 409,
            Reason::UnsupportedMediaType => 415,
            Reason::Invalid => 422,
            Reason::TooManyRequests => 429,
            Reason::Unknown | Reason::Script | Reason::AlreadyOwned => 500,
        }
    }
}

fn named(key: &Key) -> String {
    if key.name.is_empty() { key.kind.resource() } else { format!("{} \"{}\"", key.kind.resource(), key.name) }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.message)
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ApiError {}
