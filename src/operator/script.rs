//! Calling a function of a script, and why that can fail.

use crate::apiserver::{ApiError, Reason};
use crate::phrase::{Phrase, in_english};
use crate::value::{Value, json};
use crate::{map, say};
use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

/// History keeps the message of every failed step.
const LONGEST_FAULT: usize = 2000;

/// Takes a script, a function's name, its arguments and a way to call back. All values are JSON.
type Interpreter = fn(&str, &str, &str, Rc<dyn Fn(&str, &str) -> String>) -> String;

#[cfg(not(target_arch = "wasm32"))]
const BUILT_IN: Option<Interpreter> = Some(super::interpreter::run);
#[cfg(target_arch = "wasm32")]
const BUILT_IN: Option<Interpreter> = None;

thread_local! {
    static INTERPRETER: Cell<Option<Interpreter>> = const { Cell::new(BUILT_IN) };
}

/// For the page, once it has fetched the interpreter.
pub fn install(interpreter: Interpreter) {
    INTERPRETER.set(Some(interpreter));
}

pub fn is_loaded() -> bool {
    INTERPRETER.get().is_some()
}

/// Why a script failed.
#[derive(Debug)]
pub struct Fault {
    /// From 1; 0 if it is not known.
    pub line: usize,
    /// In English.
    pub message: String,
    pub(crate) why: Phrase,
}

impl Fault {
    pub(super) fn new(line: usize, why: Phrase) -> Fault {
        Fault { line, message: english(&why), why }
    }

    pub(crate) fn with_line(&self) -> Phrase {
        self.why.on_line(self.line)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&english(&self.with_line()))
    }
}

/// Why a script's call was not carried out.
pub(super) enum Refusal {
    Server(ApiError),
    Misuse(Phrase),
    /// The script cannot catch it.
    Limit(Phrase),
}

impl From<ApiError> for Refusal {
    fn from(error: ApiError) -> Refusal {
        Refusal::Server(error)
    }
}

impl Refusal {
    pub(super) fn reason(&self) -> String {
        format!("{:?}", if let Refusal::Server(error) = self { error.reason } else { Reason::Script })
    }

    fn why(&self) -> Phrase {
        match self {
            Refusal::Server(error) => quoted(&error.message),
            Refusal::Misuse(why) | Refusal::Limit(why) => why.clone(),
        }
    }

    fn is_limit(&self) -> bool {
        matches!(self, Refusal::Limit(_)) || matches!(self, Refusal::Server(error) if error.is_limit())
    }
}

/// A script could write what it is told into an object, so that must not depend on the language.
fn english(why: &Phrase) -> String {
    in_english(|| why.to_string())
}

/// The words of the API server, of Rhai or of the script itself.
fn quoted(message: &str) -> Phrase {
    say!("{message}", message = message.chars().take(LONGEST_FAULT).collect::<String>())
}

pub(super) fn call(
    source: &str,
    function: &str,
    arguments: &[Value],
    host: impl Fn(&str, &[Value]) -> Result<Value, Refusal> + 'static,
) -> Result<Value, Fault> {
    let interpret = INTERPRETER.get().ok_or_else(|| Fault::new(0, say!("the Rhai interpreter could not be loaded")))?;
    let last_refusal = Rc::new(Cell::new(None));
    let refused = last_refusal.clone();
    let host = move |name: &str, arguments: &str| {
        let answer = host(name, json::parse(arguments).unwrap_or_default().items()).map(|value| map! {"value": value});
        json::compact(&answer.unwrap_or_else(|refusal| {
            refused.set(Some(refusal.why()));
            let error = map! {"reason": refusal.reason(), "message": english(&refusal.why())};
            map! {"error": error, "isLimit": refusal.is_limit()}
        }))
    };
    let answer = interpret(source, function, &json::compact(&Value::list(arguments)), Rc::new(host));
    let answer = json::parse(&answer).unwrap_or_default();
    let why = match (answer.entry("limit"), answer.entry("error")) {
        (Some(limit), _) => overrun(limit.str(), answer.int_at("most")).or(last_refusal.take()),
        (_, Some(error)) => {
            let message = error.entry("message").unwrap_or(error).to_string();
            last_refusal.take().filter(|why| english(why) == message).or(Some(quoted(&message)))
        }
        _ => None,
    };
    why.map_or_else(|| Ok(answer.get("value").clone()), |why| Err(Fault::new(answer.int_at("line") as usize, why)))
}

/// For each limit in `interpreter/limits.rs` but the host's own. A module that runs out of memory is `trap`.
fn overrun(limit: &str, most: i64) -> Option<Phrase> {
    Some(match limit {
        "operations" => say!("it ran for more than {most} operations. Is there an endless loop?", most),
        "visits" => say!("it went through more than {most} items. Is a large value used in a loop?", most),
        "mebibytesMade" => say!("it made more than {most} MiB of values. Is a large one copied in a loop?", most),
        "valueSize" => say!("a value grew past 1 MiB of text or {most} items", most),
        "depth" => say!("a value nests more than {most} deep", most),
        "closureDepth" => {
            say!("closures hold one another more than {most} deep, which keeps too much memory in use", most)
        }
        "callLevels" => say!("its calls nest too deep. Is there an endless recursion?"),
        "source" => say!("the script is over kubestep's limit of {most} MiB", most),
        "trap" => say!("it used too much memory, or nested its values too deep"),
        _ => return None,
    })
}
