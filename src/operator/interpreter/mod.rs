//! Runs one function of a Rhai script. It knows nothing of Kubernetes and speaks JSON, so that the page can load it
//! as a module of its own. A script reaches the outside only through `host`.

mod library;
mod limits;
mod meter;
mod size;

use limits::{
    MOST_CALL_LEVELS, MOST_EXPRESSION_DEPTH, MOST_ITEMS, MOST_SOURCE_BYTES, MOST_STRING_BYTES, MOST_VARIABLES, Overrun,
};
use meter::Outcome;
use rhai::{AST, Dynamic, Engine, EvalAltResult, Map, Scope};
use serde_json::{Value as Json, json};
use std::cell::RefCell;
use std::rc::Rc;

/// Takes a function's name and its arguments, and answers `{"value": ...}` or `{"error": ...}`. An error with
/// `"isLimit": true` ends the script.
pub type Host = Rc<dyn Fn(&str, &str) -> String>;

/// A value for the host is copied several times on its way: as JSON, as text and as an object.
const COPIES_FOR_HOST: u64 = 8;
const HOST_FUNCTIONS: &str = "get find list create update patch delete update_status set_owner add_finalizer \
    remove_finalizer has_finalizer event log desired actual now hash requeue_after done";

thread_local! {
    static ENGINE: Engine = engine();
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
    static COMPILED: RefCell<Option<(String, Rc<AST>)>> = const { RefCell::new(None) };
}

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.set_max_call_levels(MOST_CALL_LEVELS).set_max_variables(MOST_VARIABLES);
    engine.set_max_expr_depths(MOST_EXPRESSION_DEPTH, MOST_EXPRESSION_DEPTH);
    engine.set_max_string_size(MOST_STRING_BYTES).set_max_array_size(MOST_ITEMS).set_max_map_size(MOST_ITEMS);
    engine.disable_symbol("eval");
    meter::attach(&mut engine);
    library::register(&mut engine);
    engine
        .on_print(|text| _ = call_host("log", &[text.into()]))
        .on_debug(|text, _, _| _ = call_host("log", &[text.into()]));
    for name in HOST_FUNCTIONS.split_whitespace() {
        engine.register_fn(name, move || call_host(name, &[]));
        engine.register_fn(name, move |a: Dynamic| call_host(name, &[a]));
        engine.register_fn(name, move |a: Dynamic, b: Dynamic| call_host(name, &[a, b]));
        engine.register_fn(name, move |a: Dynamic, b: Dynamic, c: Dynamic| call_host(name, &[a, b, c]));
    }
    // These are more exact than Rhai's own `get`, `log` and `sleep`, which would otherwise be chosen.
    engine.register_fn("get", |kind: &str, name: &str| call_host("get", &[kind.into(), name.into()]));
    engine.register_fn("log", |number: f64| call_host("log", &[number.into()]));
    engine.register_fn("sleep", |_: i64| call_host("sleep", &[]));
    engine.register_fn("sleep", |_: f64| call_host("sleep", &[]));
    engine
}

fn call_host(name: &str, arguments: &[Dynamic]) -> Outcome<Dynamic> {
    let arguments = arguments.iter().map(export).collect::<Outcome<Json>>()?;
    let host = HOST.with_borrow(Clone::clone).ok_or("no host")?;
    let answer: Json = serde_json::from_str(&host(name, &arguments.to_string())).map_err(|why| why.to_string())?;
    if answer["isLimit"] == true {
        return meter::stop(Overrun::Host);
    }
    match answer.get("error") {
        Some(error) => Err(EvalAltResult::ErrorRuntime(from_json(error), rhai::Position::NONE).into()),
        None => Ok(from_json(&answer["value"])),
    }
}

fn export(value: &Dynamic) -> Outcome<Json> {
    meter::make(meter::measure(value)?.bytes * COPIES_FOR_HOST)?;
    Ok(to_json(value))
}

fn to_json(value: &Dynamic) -> Json {
    if let Ok(map) = value.as_map_ref() {
        return map.iter().map(|(key, each)| (key.to_string(), to_json(each))).collect();
    }
    if let Ok(items) = value.as_array_ref() {
        return items.iter().map(to_json).collect();
    }
    let scalar =
        value.as_bool().map(Json::from).or(value.as_int().map(Json::from)).or(value.as_float().map(Json::from));
    if value.is_unit() { Json::Null } else { scalar.unwrap_or_else(|_| value.to_string().into()) }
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
    if source.len() > MOST_SOURCE_BYTES {
        return meter::stop(Overrun::Source);
    }
    let ast = Rc::new(engine.compile(source)?);
    COMPILED.set(Some((source.into(), ast.clone())));
    Ok(ast)
}

/// The line that it failed on, and why: what was thrown, or one of the limits that Rhai itself keeps.
fn describe(mut error: EvalAltResult) -> (Option<usize>, Result<Json, Overrun>) {
    let mut line = error.position().line();
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
        line = inner.position().line().or(line);
        error = *inner;
    }
    error.clear_position();
    let why = match error {
        EvalAltResult::ErrorRuntime(thrown, _) => Ok(export(&thrown).unwrap_or_default()),
        EvalAltResult::ErrorDataTooLarge(..) => Err(Overrun::ValueSize),
        EvalAltResult::ErrorStackOverflow(_) => Err(Overrun::CallLevels),
        other => Ok(other.to_string().into()),
    };
    (line, why)
}

fn evaluate(engine: &Engine, source: &str, function: &str, arguments: &str) -> Outcome<Json> {
    let ast = compile(engine, source)?;
    if function.is_empty() {
        return Ok(ast.iter_functions().map(|each| format!("{}/{}", each.name, each.params.len())).collect());
    }
    let arguments: Vec<Dynamic> =
        serde_json::from_str::<Vec<Json>>(arguments).unwrap_or_default().iter().map(from_json).collect();
    export(&engine.call_fn(&mut Scope::new(), &ast, function, arguments)?)
}

/// Calls `function` with the JSON list `arguments`. Answers `{"value": ...}`, `{"error": ..., "line": ...}` or
/// `{"limit": ..., "most": ..., "line": ...}`. With no `function`, the value lists those of the script, as `setup/0`.
pub fn run(source: &str, function: &str, arguments: &str, host: Host) -> String {
    HOST.set(Some(host));
    let result = ENGINE.with(|engine| evaluate(engine, source, function, arguments)).map_err(|error| describe(*error));
    HOST.set(None);
    let line = result.as_ref().err().and_then(|(line, _)| *line);
    let answer = match (meter::finish(), result) {
        (Some(overrun), _) | (None, Err((_, Err(overrun)))) => {
            let (limit, most) = overrun.limit();
            json!({"limit": limit, "most": most, "line": line})
        }
        (None, Err((_, Ok(why)))) => json!({"error": why, "line": line}),
        (None, Ok(value)) => json!({"value": value}),
    };
    answer.to_string()
}
