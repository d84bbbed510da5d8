//! jq, on jaq. It uses nothing else of the crate and trades only strings, so that the page can load it as a module of
//! its own. It reaches nothing of the machine that it runs on.

mod limits;
mod natives;
mod options;
mod rewrite;

use jaq_core::data::HasLut;
use jaq_core::load::parse::{Def, Term};
use jaq_core::load::{self, Arena, File, Lexer, Loader, Parser};
use jaq_core::{Compiler, Ctx, DataT, Filter, Lut, Vars, compile::Undefined};
use jaq_json::Val;
use jaq_json::write::Pp;
use jaq_std::input::{HasInputs, Inputs, RcIter};
use options::Options;
use std::cell::RefCell;

const MISUSED: i32 = 2;
const UNCOMPILED: i32 = 3;
const FAILED: i32 = 5;
const MAIN: &str = "_main";

struct Request<'a> {
    arguments: &'a [String],
    /// Paths and texts in turn, of every argument that names a file.
    files: &'a [String],
    /// Names and values in turn.
    environment: &'a [String],
    input: &'a str,
    /// In seconds since 1970.
    now: f64,
}

/// Returns the exit status, the output, the errors, and `"read"` if it has read its standard input.
///
/// Past a limit it unwinds, or traps where nothing unwinds: jaq has no other way out of a running filter.
pub fn run(arguments: &[String], files: &[String], environment: &[String], input: &str, now: f64) -> Vec<String> {
    let request = &Request { arguments, files, environment, input, now };
    let (mut output, errors) = (Vec::new(), RefCell::default());
    let options = Options::parse(request).map_err(|why| (MISUSED, why));
    let reads_input = options.as_ref().is_ok_and(Options::reads_input);
    let outcome = options.and_then(|options| evaluate(&options, request, &mut output, &errors));
    let (status, last_words) =
        outcome.map_or_else(|(status, why)| (status, format!("jq: {why}\n")), |status| (status, String::new()));
    let errors = [errors.into_inner(), last_words].concat();
    vec![
        status.to_string(),
        String::from_utf8_lossy(&output).into(),
        errors,
        if reads_input { "read" } else { "" }.into(),
    ]
}

struct Json;

#[derive(Clone)]
struct Surroundings<'a> {
    lut: &'a Lut<Json>,
    inputs: Inputs<'a, Val>,
    errors: &'a RefCell<String>,
    now: f64,
}

impl DataT for Json {
    type V<'a> = Val;
    type Data<'a> = Surroundings<'a>;
}

impl<'a> HasLut<'a, Json> for Surroundings<'a> {
    /// jaq asks for it once for each term that it evaluates.
    fn lut(&self) -> &'a Lut<Json> {
        limits::step();
        self.lut
    }
}

impl<'a> HasInputs<'a, Val> for Surroundings<'a> {
    fn inputs(&self) -> Inputs<'a, Val> {
        self.inputs
    }
}

fn parse(program: &str) -> Result<Term<&str>, String> {
    let unexpected = |expected: &str, found: &str| {
        let found = found.split_whitespace().next().map_or("end of file".into(), |word| format!("'{word}'"));
        format!("syntax error, unexpected {found}, expecting {expected}")
    };
    let tokens = Lexer::new(program).lex().map_err(|errors| unexpected(errors[0].0.as_str(), errors[0].1))?;
    if tokens.is_empty() {
        return Ok(Term::Id);
    }
    let parsed = Parser::new(&tokens).parse(|parser| parser.term());
    parsed.map_err(|errors| unexpected(errors[0].0.as_str(), errors[0].1.map_or("", |token| token.0)))
}

fn compile(program: &str, variables: &[(String, Val)]) -> Result<Filter<Json>, String> {
    let mut main = Def { name: MAIN, args: Vec::new(), body: parse(program)? };
    rewrite::users_term(&mut main.body);
    let own = load::parse(include_str!("prelude.jq"), |parser| parser.defs()).unwrap_or_default();
    let mut library: Vec<Def<&str>> =
        jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).chain(own).collect();
    library.retain(|definition| !natives::REPLACED_DEFINITIONS.contains(&definition.name));
    library.iter_mut().for_each(|definition| rewrite::library_term(&mut definition.body));
    library.push(main);
    let arena = Arena::default();
    let modules = Loader::new(library).load(&arena, File { code: MAIN, path: () }).map_err(|_| "syntax error")?;
    let compiler = Compiler::default().with_funs(natives::all());
    let compiled = compiler.with_global_vars(variables.iter().map(|(name, _)| name.as_str())).compile(modules);
    compiled.map_err(|errors| match errors[0].1[0] {
        (name, Undefined::Filter(arity)) => format!("{name}/{arity} is not defined"),
        (name, _) => format!("{name} is not defined"),
    })
}

/// Returns the exit status.
fn evaluate(
    options: &Options,
    request: &Request,
    output: &mut Vec<u8>,
    errors: &RefCell<String>,
) -> Result<i32, (i32, String)> {
    let Options { program, variables, .. } = options;
    limits::start(options.texts(request).map(str::len).sum(), program.len());
    let filter = compile(program, variables)
        .map_err(|why| (UNCOMPILED, format!("error: {why} at <top-level>, line 1:\n{program}\njq: 1 compile error")))?;
    let (inputs, nothing) = (RcIter::new(options.inputs(request)), RcIter::new([Ok(Val::Null)].into_iter()));
    let (inputs, nothing): (Inputs<Val>, Inputs<Val>) = (&inputs, &nothing);
    let surroundings = Surroundings { lut: &filter.lut, inputs, errors, now: request.now };
    let context = Ctx::<Json>::new(surroundings, Vars::new(variables.iter().map(|(_, value)| value.clone())));
    let (mut status, mut last_is_true) = (0, None);
    for input in if options.has('n') { nothing } else { inputs } {
        let input = input.map_err(|why| (FAILED, format!("parse error: {why}")))?;
        for result in filter.id.run((context.clone(), input)) {
            match result.map_err(|exception| exception.get_err()) {
                Ok(value) => {
                    last_is_true = Some(!matches!(value, Val::Null | Val::Bool(false)));
                    print(options, &value, output);
                }
                Err(Ok(error)) => {
                    errors.borrow_mut().push_str(&format!(
                        "jq: error (at {}){}\n",
                        options.place(request),
                        reason(error.into_val())
                    ));
                    status = FAILED;
                    break;
                }
                Err(Err(exception)) => return Ok(exception.get_halt().map_or(FAILED, |status| (status as u8).into())),
            }
        }
    }
    Ok(match last_is_true {
        None if status == 0 && options.has('e') => 4,
        Some(false) if status == 0 && options.has('e') => 1,
        _ => status,
    })
}

fn reason(error: Val) -> String {
    match &error {
        Val::TStr(text) => match &*String::from_utf8_lossy(text) {
            "cannot use null as iterable (array or object)" => ": Cannot iterate over null (null)".into(),
            text => format!(": {text:.300}"),
        },
        other => format!(" (not a string): {other}"),
    }
}

fn print(options: &Options, value: &Val, output: &mut Vec<u8>) {
    limits::weigh_whole(value);
    match value {
        Val::TStr(text) if options.has('r') || options.has('j') => output.extend_from_slice(text),
        value => {
            let indent = Some(options.indent.clone()).filter(|indent| !indent.is_empty());
            let style = Pp { sep_space: indent.is_some(), indent, sort_keys: options.has('S'), ..Pp::default() };
            _ = jaq_json::write::write(output, &style, 0, value);
        }
    }
    output.extend((!options.has('j')).then_some(b'\n'));
    limits::check_size(output.len());
}
