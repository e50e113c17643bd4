//! The bounds that minijinja's fuel does not set.
//!
//! Fuel pays for a list's own slots, not for what they hold. `[x, x]` forty times over costs
//! little, and then fills the memory when it is printed, or the stack when it is dropped. So a
//! template runs with an extra filter after each step that can make a list, which charges for
//! the whole of it.

use minijinja::{
    Environment, Error, ErrorKind, State, Template, Value,
    machinery::{self, Instruction, Instructions, Token},
    value::ValueKind,
};

use super::spelling::{invalid, is_list};
use crate::domain::limits::JSON_DEPTH;

/// The compiler recurses once for each `+`, `|` or `elif` of a chain.
const TOKENS_IN_A_TAG: usize = 200;
const BRANCHES: usize = 50;

const CHARGE: &str = "charge";
/// The filter that turns each side of `~` into text.
pub const SPELL: &str = "spell";

/// Whether a template is safe to compile. Its syntax is left to the compiler.
pub fn check_chains(text: &str) -> Result<(), String> {
    let (mut length, mut branches) = (0, 0);
    for (token, _) in machinery::tokenize(text, false, Default::default()).map_while(Result::ok) {
        match token {
            Token::VariableStart | Token::BlockStart => length = 0,
            Token::VariableEnd | Token::BlockEnd => {}
            Token::Ident("elif") => branches += 1,
            _ => length += 1,
        }
        if length > TOKENS_IN_A_TAG {
            return Err(format!(
                "has a tag past the limit of {TOKENS_IN_A_TAG} words and signs"
            ));
        }
        if branches > BRANCHES {
            return Err(format!("has more than the limit of {BRANCHES} elifs"));
        }
    }
    Ok(())
}

pub fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_recursion_limit(50);
    environment.add_filter(CHARGE, charge);
    // A namespace can be made to hold itself.
    environment.remove_global("namespace");
    environment.remove_global("debug");
    environment
}

/// The instructions of a template, with the filters put in.
pub fn instructions<'a>(template: &Template<'a, 'a>) -> Instructions<'a> {
    use Instruction::*;
    let own = &machinery::get_compiled_template(template).instructions;
    let filter = |name| ApplyFilter(name, Some(1), u8::MAX);
    let (mut all, mut places) = (Instructions::new(own.name(), own.source()), Vec::new());
    let mut next = 0;
    for (index, step) in (0..).map_while(|index| Some((index, own.get(index)?.clone()))) {
        places.push(next);
        let steps = match step {
            StringConcat => vec![filter(SPELL), Swap, filter(SPELL), Swap, step],
            Eq | Ne | Gt | Gte | Lt | Lte | In | CompareAndPreserve(_) => {
                vec![filter(CHARGE), step]
            }
            Slice | Add | Mul | BuildMap(_) | BuildList(_) | BuildTuple(_) | ApplyFilter(..)
            | CallFunction(..) | CallMethod(..) | CallObject(_) => vec![step, filter(CHARGE)],
            _ => vec![step],
        };
        for step in steps {
            next = 1 + match own.get_span(index) {
                Some(span) => all.add_with_span(step, span),
                None => all.add_with_line(step, own.get_line(index).unwrap_or(1) as u16),
            };
        }
    }
    for index in 0..next {
        if let Some(
            Iterate(to)
            | Jump(to)
            | JumpIfFalse(to)
            | JumpIfFalseOrPop(to)
            | JumpIfTrueOrPop(to)
            | BuildMacro(_, to, _),
        ) = all.get_mut(index)
        {
            *to = places.get(*to as usize).copied().unwrap_or(next);
        }
    }
    all
}

/// Uses up fuel for all that a value holds. A lazy list becomes a plain one, so that none pile up.
fn charge(state: &State, value: Value) -> Result<Value, Error> {
    const BYTES_A_UNIT: u64 = 64;
    let paid_for = state
        .fuel_levels()
        .map_or(0, |(_, left)| left * BYTES_A_UNIT);
    let mut left = paid_for;
    weigh(&value, 0, &mut left)?;
    state.consume_fuel((paid_for - left) / BYTES_A_UNIT)?;
    match is_list(&value) && !value.is_tuple() {
        true => value
            .try_iter()?
            .checked()
            .collect::<Result<Vec<_>, _>>()
            .map(Value::from),
        false => Ok(value),
    }
}

fn weigh(value: &Value, depth: usize, left: &mut u64) -> Result<(), Error> {
    if depth > JSON_DEPTH {
        return Err(invalid(format!(
            "a list is nested deeper than the limit of {JSON_DEPTH}"
        )));
    }
    let bytes = 16 + value.as_str().map_or(0, str::len) as u64;
    *left = left.checked_sub(bytes).ok_or(ErrorKind::OutOfFuel)?;
    let is_map = value.kind() == ValueKind::Map;
    if is_map || is_list(value) {
        for item in value.try_iter().into_iter().flatten() {
            weigh(&item, depth + 1, left)?;
            if is_map {
                weigh(&value.get_item(&item)?, depth + 1, left)?;
            }
        }
    }
    Ok(())
}
