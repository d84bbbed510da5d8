//! Runs one function of a Rhai script. It knows nothing of Kubernetes and speaks JSON, so that the page can load it
//! as a module of its own. A script reaches the outside only through `host`.

use rhai::{AST, Dynamic, Engine, EvalAltResult, ImmutableString, Map, Scope};
use serde_json::{Value as Json, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Takes a function's name and its arguments, and answers `{"value": ...}` or `{"error": ...}`.
pub type Host = Rc<dyn Fn(&str, &str) -> String>;

const MOST_OPERATIONS: u64 = 300_000;
/// One operation can copy a large value, so counting them does not bound the time.
const MOST_SECONDS: f64 = 3.0;
const MOST_STRING_BYTES: usize = 1 << 20;
const MOST_ITEMS: usize = 50_000;
const MAX_DEPTH: usize = 100;
const HOST_FUNCTIONS: &str = "get find list create update patch delete update_status set_owner add_finalizer \
    remove_finalizer has_finalizer event log desired actual now hash requeue_after done";

thread_local! {
    static ENGINE: Engine = engine();
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
    static DEADLINE: Cell<f64> = const { Cell::new(0.0) };
static COMPILED: RefCell<Option<(String, Rc<AST>)>> = const { RefCell::new(None) };
}

type Outcome<T> = Result<T, Box<EvalAltResult>>;

fn real_seconds() -> f64 {
    #[cfg(target_arch = "wasm32")]
    return js_sys::Date::now() / 1000.0;
    #[cfg(not(target_arch = "wasm32"))]
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine
        .set_max_operations(MOST_OPERATIONS)
        .set_max_call_levels(16)
        .set_max_expr_depths(48, 48)
        .set_max_variables(200);
    engine.set_max_string_size(MOST_STRING_BYTES).set_max_array_size(MOST_ITEMS).set_max_map_size(MOST_ITEMS);
    engine.on_progress(|count| (count.is_multiple_of(64) && real_seconds() > DEADLINE.get()).then_some(Dynamic::UNIT));
    engine.disable_symbol("eval");
    // Rhai's own `sleep` would block in real time.
    let refuse_sleep = || Outcome::<()>::Err("a script cannot sleep: return requeue_after(seconds)".into());
    engine.register_fn("sleep", move |_: i64| refuse_sleep()).register_fn("sleep", move |_: f64| refuse_sleep());
    engine
        .on_print(|text| _ = call_host("log", &[text.into()]))
        .on_debug(|text, _, _| _ = call_host("log", &[text.into()]));
    for name in HOST_FUNCTIONS.split_whitespace() {
        engine.register_fn(name, move || call_host(name, &[]));
        engine.register_fn(name, move |a: Dynamic| call_host(name, &[a]));
        engine.register_fn(name, move |a: Dynamic, b: Dynamic| call_host(name, &[a, b]));
        engine.register_fn(name, move |a: Dynamic, b: Dynamic, c: Dynamic| call_host(name, &[a, b, c]));
    }
    // These are more exact than Rhai's own `get` and `log`, which would otherwise be chosen.
    engine.register_fn("get", |kind: &str, name: &str| call_host("get", &[kind.into(), name.into()]));
    engine.register_fn("log", |number: f64| call_host("log", &[number.into()]));
    engine.register_fn("replace", replace);
    engine.register_fn("replace", |text: &mut ImmutableString, from: char, to: &str| {
        replace(text, &from.to_string(), to)
    });
    engine
}

/// Rhai's own builds the result before it checks the size.
fn replace(text: &mut ImmutableString, from: &str, to: &str) -> Outcome<()> {
    if text.matches(from).count().saturating_mul(to.len()) > MOST_STRING_BYTES {
        return Err(EvalAltResult::ErrorDataTooLarge(String::new(), rhai::Position::NONE).into());
    }
    *text = text.replace(from, to).into();
    Ok(())
}

fn call_host(name: &str, arguments: &[Dynamic]) -> Outcome<Dynamic> {
    let arguments = arguments.iter().map(|argument| to_json(argument, 0)).collect::<Outcome<Json>>()?;
    let host = HOST.with_borrow(Clone::clone).ok_or("no host")?;
    let answer: Json = serde_json::from_str(&host(name, &arguments.to_string())).map_err(|why| why.to_string())?;
    match answer.get("error") {
        Some(error) => Err(EvalAltResult::ErrorRuntime(from_json(error), rhai::Position::NONE).into()),
        None => Ok(from_json(&answer["value"])),
    }
}

fn to_json(value: &Dynamic, depth: usize) -> Outcome<Json> {
    let value = value.flatten_clone();
    if depth > MAX_DEPTH {
        return Err(format!("a value nests more than {MAX_DEPTH} deep").into());
    }
    if let Ok(map) = value.as_map_ref() {
        return map.iter().map(|(key, each)| Ok((key.to_string(), to_json(each, depth + 1)?))).collect();
    }
    if let Ok(items) = value.as_array_ref() {
        return items.iter().map(|each| to_json(each, depth + 1)).collect();
    }
    let scalar =
        value.as_bool().map(Json::from).or(value.as_int().map(Json::from)).or(value.as_float().map(Json::from));
    Ok(if value.is_unit() { Json::Null } else { scalar.unwrap_or_else(|_| value.to_string().into()) })
}

fn from_json(json: &Json) -> Dynamic {
    match json {
        Json::Null => Dynamic::UNIT,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Dynamic::from)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Dynamic::from_array(items.iter().map(from_json).collect()),
        Json::Object(fields) => fields.iter().map(|(key, each)| (key.into(), from_json(each))).collect::<Map>().into(),
    }
}

fn compile(engine: &Engine, source: &str) -> Outcome<Rc<AST>> {
    if let Some((_, ast)) = COMPILED.with_borrow(Clone::clone).filter(|(known, _)| known == source) {
        return Ok(ast);
    }
    let ast = Rc::new(engine.compile(source)?);
    COMPILED.set(Some((source.into(), ast.clone())));
    Ok(ast)
}

fn describe(mut error: EvalAltResult) -> Json {
    let mut line = error.position().line();
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
        (line, error) = (inner.position().line().or(line), *inner);
    }
    error.clear_position();
    let what = match error {
        EvalAltResult::ErrorRuntime(thrown, _) => to_json(&thrown, 0).unwrap_or_default(),
        EvalAltResult::ErrorTooManyOperations(_) | EvalAltResult::ErrorTerminated(..) => format!(
            "it ran for more than {MOST_OPERATIONS} operations or {MOST_SECONDS} seconds. Is there an endless loop?"
        )
        .into(),
        EvalAltResult::ErrorDataTooLarge(..) => format!("a value grew past 1 MiB of text or {MOST_ITEMS} items").into(),
        EvalAltResult::ErrorStackOverflow(_) => "its calls nest too deep. Is there an endless recursion?".into(),
        other => other.to_string().into(),
    };
    json!({"error": what, "line": line})
}

/// Calls `function` with the JSON list `arguments`. Answers `{"value": ...}` or `{"error": ..., "line": ...}`.
pub fn run(source: &str, function: &str, arguments: &str, host: Host) -> String {
    HOST.set(Some(host));
    DEADLINE.set(real_seconds() + MOST_SECONDS);
    let arguments: Vec<Dynamic> =
        serde_json::from_str::<Vec<Json>>(arguments).unwrap_or_default().iter().map(from_json).collect();
    let result = ENGINE.with(|engine| {
        to_json(&engine.call_fn(&mut Scope::new(), &*compile(engine, source)?, function, arguments)?, 0)
    });
    HOST.set(None);
    result.map_or_else(|error| describe(*error), |value| json!({"value": value})).to_string()
}
