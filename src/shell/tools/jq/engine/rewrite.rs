//! Changes a parsed filter so that it pays for the values that it builds, and assigns as jq does.
//!
//! jaq's own assignments refuse a path that does not exist yet, and its deletions reorder an object's keys.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::ops::Math;
use jaq_core::path::Part;

type Filter<'a> = Term<&'a str>;

/// Functions that may return more than they were given, or a whole number as a float.
const BUILDERS: &str = "add combinations exp exp10 exp2 explode fabs flatten fromjson gsub implode log log10 log2 map \
    map_values match pow range setpath split splits sqrt sub to_entries tojson tostring transpose trunc walk with_entries";

fn piped<'a>(term: Filter<'a>, function: &'a str) -> Filter<'a> {
    Term::BinOp(Box::new(term), BinaryOp::Pipe(None), Box::new(Term::Call(function, Vec::new())))
}

pub fn users_term(term: &mut Filter) {
    each_child(term, users_term);
    *term = match std::mem::take(term) {
        Term::BinOp(left, BinaryOp::Math(sign), right) => arithmetic(*left, sign, *right),
        Term::BinOp(left, BinaryOp::Assign, right) => Term::Call("_assign", vec![*left, piped(*right, "!whole")]),
        Term::BinOp(left, BinaryOp::Update, right) => Term::Call("_modify", vec![*left, *right]),
        Term::BinOp(left, BinaryOp::UpdateMath(sign), right) => {
            update(*left, arithmetic(Term::Id, sign, Term::Var("$!")), *right)
        }
        Term::BinOp(left, BinaryOp::UpdateAlt, right) => {
            update(*left, Term::BinOp(Box::new(Term::Id), BinaryOp::Alt, Box::new(Term::Var("$!"))), *right)
        }
        Term::Call(name, arguments) if name.starts_with('@') || BUILDERS.split_whitespace().any(|it| it == name) => {
            piped(Term::Call(name, arguments), "!whole")
        }
        Term::Str(format, parts) if parts.iter().any(|part| matches!(part, StrPart::Term(_))) => {
            piped(Term::Str(format, parts), "!whole")
        }
        built @ (Term::Arr(Some(_)) | Term::Obj(_)) => piped(built, "!whole"),
        other => other,
    };
}

fn arithmetic<'a>(left: Filter<'a>, sign: Math, right: Filter<'a>) -> Filter<'a> {
    let result = match sign {
        Math::Mul => Term::Call("!multiply", vec![left, right]),
        Math::Div => Term::Call("!divide", vec![left, right]),
        sign => Term::BinOp(Box::new(left), BinaryOp::Math(sign), Box::new(right)),
    };
    piped(result, "!shallow")
}

/// `operand as $! | place |= change`.
fn update<'a>(place: Filter<'a>, change: Filter<'a>, operand: Filter<'a>) -> Filter<'a> {
    let modified = Term::Call("_modify", vec![place, change]);
    Term::BinOp(Box::new(piped(operand, "!whole")), BinaryOp::Pipe(Some(Pattern::Var("$!"))), Box::new(modified))
}

/// The library sums in loops, for which paying each time would be quadratic, so its sums only have a largest size.
pub fn library_term(term: &mut Filter) {
    each_child(term, library_term);
    if matches!(term, Term::BinOp(_, BinaryOp::Math(Math::Add), _)) {
        *term = piped(std::mem::take(term), "!bounded");
    }
}

fn each_child(term: &mut Filter, visit: fn(&mut Filter)) {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) | Term::Arr(None) => {}
        Term::Str(_, parts) => parts.iter_mut().for_each(|part| {
            if let StrPart::Term(inner) = part {
                visit(inner);
            }
        }),
        Term::Arr(Some(inner)) | Term::Neg(inner) | Term::Label(_, inner) => visit(inner),
        Term::Obj(entries) => {
            for (key, value) in entries {
                value.iter_mut().chain([key]).for_each(visit);
            }
        }
        Term::BinOp(left, operator, right) => {
            if let BinaryOp::Pipe(Some(pattern)) = operator {
                each_key(pattern, visit);
            }
            visit(left);
            visit(right);
        }
        Term::Fold(_, source, pattern, arguments) => {
            each_key(pattern, visit);
            arguments.iter_mut().chain([&mut **source]).for_each(visit);
        }
        Term::TryCatch(body, handler) => handler.iter_mut().chain([body]).for_each(|inner| visit(inner)),
        Term::IfThenElse(branches, otherwise) => {
            let parts = branches.iter_mut().flat_map(|(condition, body)| [condition, body]);
            parts.chain(otherwise.as_deref_mut()).for_each(visit);
        }
        Term::Def(definitions, rest) => {
            definitions.iter_mut().map(|it| &mut it.body).chain([&mut **rest]).for_each(visit)
        }
        Term::Call(_, arguments) => arguments.iter_mut().for_each(visit),
        Term::Path(start, path) => {
            visit(start);
            for (part, _) in &mut path.0 {
                match part {
                    Part::Index(index) => visit(index),
                    Part::Range(from, to) => from.iter_mut().chain(to).for_each(visit),
                }
            }
        }
    }
}

fn each_key(pattern: &mut Pattern<&str>, visit: fn(&mut Filter)) {
    match pattern {
        Pattern::Var(_) => {}
        Pattern::Arr(items) => items.iter_mut().for_each(|item| each_key(item, visit)),
        Pattern::Obj(entries) => entries.iter_mut().for_each(|(key, inner)| {
            visit(key);
            each_key(inner, visit);
        }),
    }
}
