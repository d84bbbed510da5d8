//! Counts a script's work as it runs.
//!
//! Rhai counts operations, but one of them can copy megabytes. So the meter listens as a debugger does, which hears
//! of each expression before it is evaluated, and of each call's result.

use super::limits::{MOST_BYTES_MADE, MOST_OPERATIONS, MOST_VISITS, Overrun};
use super::size::{Link, Size};
use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::{ASTNode, Dynamic, Engine, EvalAltResult, EvalContext, Expr, FnCallExpr, Position, Stmt};
use std::cell::RefCell;
use std::collections::BTreeMap;

pub type Outcome<T> = Result<T, Box<EvalAltResult>>;

thread_local! {
    static METER: RefCell<Meter> = RefCell::default();
}

/// How the expression around a variable uses it, where that is not by copying all of it.
enum Use {
    /// `pods.len()`, `pod.spec = spec`.
    InPlace,
    /// `pod.metadata.name`.
    Part(Vec<Link>),
    Captured,
}

#[derive(Default)]
struct Meter {
    operations: u64,
    visits: u64,
    bytes_made: u64,
    /// The first limit that it passed. Some of Rhai's functions drop errors, so this ends every later operation too.
    overrun: Option<Overrun>,
    /// By the address of the variable's expression, which is heard of after the one around it.
    uses: BTreeMap<*const Expr, Use>,
    /// Rhai makes a closure by sharing the variables that it captures, and then currying them.
    is_making_closure: bool,
    captured: Vec<Dynamic>,
    /// A function that the script has curried copies its arguments at each call, and those copies are not heard of.
    has_curried: bool,
    largest_copy: u64,
    /// Whether nothing has been heard since the last operation.
    is_unheard: bool,
}

// Rhai marks this interface as deprecated only to say that it may change between releases.
#[allow(deprecated)]
pub fn attach(engine: &mut Engine) {
    engine.on_progress(|_| charge(Meter::count_operation).err().map(|_| Dynamic::UNIT));
    engine.register_debugger(
        |_, debugger| debugger,
        |context, event, node, _, position| {
            let heard = charge(|meter| meter.hear(event, node, &context));
            heard.map(|()| DebuggerCommand::StepInto).map_err(|_| terminated(position))
        },
    );
}

/// Pays for bytes that a function is about to make.
pub fn make(bytes: u64) -> Outcome<()> {
    charge(|meter| meter.pay(Size { bytes, visits: 0 }))
}

/// Goes through a value, to refuse one that nests too deep.
pub fn measure(value: &Dynamic) -> Outcome<Size> {
    charge(|meter| meter.visit(value))
}

pub fn stop<T>(overrun: Overrun) -> Outcome<T> {
    charge(|_| Err(overrun))
}

/// Ends a run, and returns the limit that it passed.
pub fn finish() -> Option<Overrun> {
    let mut meter = METER.take();
    // A closure that is kept in a variable that it captures would never be freed.
    for variable in &mut meter.captured {
        if let Some(mut value) = variable.write_lock::<Dynamic>() {
            *value = Dynamic::UNIT;
        }
    }
    meter.overrun
}

fn terminated(position: Position) -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(Dynamic::UNIT, position).into()
}

fn charge<T>(count: impl FnOnce(&mut Meter) -> Result<T, Overrun>) -> Outcome<T> {
    METER.with_borrow_mut(|meter| {
        let counted = meter.overrun.take().map_or_else(|| count(meter), Err);
        counted.map_err(|overrun| {
            meter.overrun = Some(overrun);
            terminated(Position::NONE)
        })
    })
}

/// The value of a variable, or of `this`.
fn named<'a>(expression: &Expr, context: &'a EvalContext) -> Option<&'a Dynamic> {
    match expression {
        Expr::Variable(variable, ..) => context.scope().get(&variable.1),
        Expr::ThisPtr(_) => context.this_ptr(),
        _ => None,
    }
}

/// How a chain such as `pod.spec.containers[0]` uses the variable that it starts with.
fn use_in(mut chain: &Expr) -> Use {
    let mut links = Vec::new();
    while let Expr::Dot(parts, ..) | Expr::Index(parts, ..) = chain {
        let next = match &parts.rhs {
            Expr::Dot(rest, ..) | Expr::Index(rest, ..) => &rest.lhs,
            last => last,
        };
        links.push(match (chain, next) {
            (Expr::Dot(..), Expr::Property(property, _)) => Link::Field(property.2.clone()),
            (Expr::Dot(..), _) => return Use::InPlace,
            _ => Link::Index,
        });
        // `pods[order[0]]` has a chain of its own inside the brackets.
        if matches!(chain, Expr::Index(_, flags, _) if flags.contains(rhai::ASTFlags::BREAK)) {
            break;
        }
        chain = &parts.rhs;
    }
    Use::Part(links)
}

impl Meter {
    fn count_operation(&mut self) -> Result<(), Overrun> {
        self.operations += 1;
        // The call of an empty function is an operation that the debugger does not hear of.
        if std::mem::replace(&mut self.is_unheard, true) {
            self.pay_for_curried()?;
        }
        if self.operations > MOST_OPERATIONS { Err(Overrun::Operations) } else { Ok(()) }
    }

    fn hear(&mut self, event: DebuggerEvent, node: ASTNode, context: &EvalContext) -> Result<(), Overrun> {
        self.is_unheard = false;
        match (event, node) {
            (DebuggerEvent::FunctionExitWithValue(result), _) => self.end_call(result),
            (DebuggerEvent::FunctionExitWithError(_), _) => self.end_call(&Dynamic::UNIT),
            (_, ASTNode::Stmt(statement)) => self.statement(statement, context),
            (_, ASTNode::Expr(expression)) => self.expression(expression, context),
            _ => Ok(()),
        }
    }

    fn pay(&mut self, size: Size) -> Result<(), Overrun> {
        self.visits += size.visits;
        self.bytes_made = self.bytes_made.saturating_add(size.bytes);
        self.largest_copy = self.largest_copy.max(size.bytes);
        if self.bytes_made > MOST_BYTES_MADE {
            return Err(Overrun::BytesMade);
        }
        if self.visits > MOST_VISITS { Err(Overrun::Visits) } else { Ok(()) }
    }

    fn visit(&mut self, value: &Dynamic) -> Result<Size, Overrun> {
        let size = Size::of(value)?;
        self.pay(Size { bytes: 0, ..size }).map(|()| size)
    }

    fn copy(&mut self, value: &Dynamic) -> Result<(), Overrun> {
        self.pay(Size::of(value)?)
    }

    fn end_call(&mut self, result: &Dynamic) -> Result<(), Overrun> {
        self.pay_for_curried()?;
        self.copy(result)
    }

    fn pay_for_curried(&mut self) -> Result<(), Overrun> {
        if self.has_curried { self.pay(Size { bytes: self.largest_copy, visits: 0 }) } else { Ok(()) }
    }

    fn statement(&mut self, statement: &Stmt, context: &EvalContext) -> Result<(), Overrun> {
        match statement {
            Stmt::Share(_) => self.is_making_closure = true,
            Stmt::FnCall(call, _) => self.call(call),
            Stmt::Assignment(assignment) => match &assignment.1.lhs {
                Expr::Dot(chain, ..) | Expr::Index(chain, ..) => _ = self.uses.insert(&chain.lhs, Use::InPlace),
                variable if assignment.0.is_op_assignment() => {
                    _ = named(variable, context).map(|value| self.visit(value)).transpose()?
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, call: &FnCallExpr) {
        if std::mem::take(&mut self.is_making_closure) {
            self.uses.extend(call.args.iter().map(|variable| (std::ptr::from_ref(variable), Use::Captured)));
        } else {
            self.has_curried |= call.name == "curry";
        }
    }

    fn expression(&mut self, expression: &Expr, context: &EvalContext) -> Result<(), Overrun> {
        match expression {
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => self.call(call),
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => {
                self.uses.entry(&chain.lhs).or_insert_with(|| use_in(expression));
                // A literal in brackets is not heard of, and can become a key.
                if let Expr::StringConstant(key, _) = &chain.rhs {
                    return self.pay(Size::of_text(key.len()));
                }
            }
            Expr::Property(property, _) => return self.pay(Size::of_text(property.2.len())),
            Expr::Variable(..) | Expr::ThisPtr(_) => {
                return named(expression, context).map_or(Ok(()), |value| self.read(expression, value));
            }
            // The parts of a literal are not always heard of one by one.
            _ if expression.is_constant() => return self.copy(&expression.get_literal_value(None).unwrap_or_default()),
            Expr::Map(map, _) => return self.copy(&map.1.clone().into()),
            _ => {}
        }
        Ok(())
    }

    fn read(&mut self, variable: &Expr, value: &Dynamic) -> Result<(), Overrun> {
        match self.uses.get(&std::ptr::from_ref(variable)) {
            None => self.copy(value),
            Some(Use::Part(links)) => self.pay(Size::of_part(value, links)?),
            Some(Use::InPlace) => self.visit(value).map(drop),
            Some(Use::Captured) => {
                self.captured.push(value.clone());
                self.visit(value).map(drop)
            }
        }
    }
}
