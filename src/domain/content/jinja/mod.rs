//! Jinja templates, filled with data that stays text.

mod bounds;
mod spelling;

use std::{cell::Cell, collections::BTreeMap};

use minijinja::{
    AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value as Jinja,
    machinery::{self, Instruction},
    value::ValueKind,
};
use serde_json::Value;

use self::spelling::{invalid, is_list, spell, take};
use super::Bindings;
use crate::domain::{
    error::{Error, Result, quote},
    limits::PAYLOAD_TEXT_BYTES,
    render::templates::markdown,
};

/// For all the templates of a page. A unit is one instruction or 64 bytes of memory.
const FUEL: u64 = 500_000;

/// What a template's output is read as.
#[derive(Clone, Copy)]
pub enum Markup {
    None,
    Markdown,
}

pub struct Filler {
    plain: Environment<'static>,
    markdown: Environment<'static>,
    context: Jinja,
    /// The bytes that it may still give.
    room: Cell<usize>,
}

pub fn is_template(text: &str) -> bool {
    ["{{", "{%", "{#"].iter().any(|mark| text.contains(mark))
}

/// The variables that a template reads, each as the path of its fields.
pub fn variables(text: &str) -> Vec<Vec<String>> {
    let environment = Environment::new();
    let template = environment.template_from_str(text);
    let names = template.map(|template| template.undeclared_variables(true));
    let path = |name: String| name.split('.').map(String::from).collect();
    names.into_iter().flatten().map(path).collect()
}

/// Checks the syntax, and that each variable is one of `data`.
pub fn check(text: &str, data: &Bindings, path: &str) -> Result<()> {
    bounds::check_chains(text).map_err(|problem| Error::invalid(path, problem))?;
    let environment = bounds::environment();
    let template = environment.template_from_str(text);
    let template = template.map_err(|error| problem(&error, text, path))?;
    let is_global = |name: &str| environment.globals().any(|(global, _)| global == name);
    let used = template.undeclared_variables(false).into_iter();
    match used
        .filter(|name| !data.contains_key(name) && !is_global(name))
        .min()
    {
        Some(name) if name == "namespace" => Err(Error::invalid(
            path,
            "uses namespace, which is not offered; use filters such as sum, select and max",
        )),
        Some(name) => {
            let known = data
                .keys()
                .map(String::as_str)
                .collect::<Vec<_>>()
                .join(", ");
            Err(Error::invalid(
                path,
                format!("uses {}, but data names only {known}", quote(&name)),
            ))
        }
        None => Ok(()),
    }
}

fn problem(error: &minijinja::Error, text: &str, path: &str) -> Error {
    let line = error
        .line()
        .and_then(|line| text.lines().nth(line.saturating_sub(1)));
    let part = error.range().and_then(|range| text.get(range)).or(line);
    let place = part
        .map(|part| format!(" at {}", quote(part.trim())))
        .unwrap_or_default();
    let detail: String = error
        .detail()
        .unwrap_or_default()
        .chars()
        .take(200)
        .collect();
    let problem = match error.kind() {
        ErrorKind::OutOfFuel => {
            format!("the template does too much work: a page's limit is {FUEL} steps")
        }
        ErrorKind::UndefinedError => {
            format!("the data has no such field{place}; read_source shows what it has")
        }
        kind if detail.is_empty() => format!("{kind}{place}"),
        kind => format!("{kind}{place}: {detail}"),
    };
    Error::invalid(path, problem)
}

fn environment(fuel: u64, escape: fn(&str) -> String) -> Environment<'static> {
    let mut environment = bounds::environment();
    environment.set_fuel(Some(fuel));

    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    // What a block has captured is marked safe, so that it is not escaped twice. Nothing
    // else may mark a value so.
    for name in ["safe", "escape", "e"] {
        environment.add_filter(name, |value: Jinja| value);
    }
    environment.add_filter(bounds::SPELL, |value: Jinja| match value.kind() {
        ValueKind::String | ValueKind::Undefined => Ok(value),
        _ => spell(&value, &Cell::new(PAYLOAD_TEXT_BYTES), 0).map(Jinja::from),
    });
    environment.set_formatter(move |out, _, value| {
        let text = spell(value, &Cell::new(PAYLOAD_TEXT_BYTES), 0)?;
        Ok(out.write_str(&if value.is_safe() { text } else { escape(&text) })?)
    });
    environment
}

/// The sources' data, by the names that templates know them by.
pub type Context = BTreeMap<String, Jinja>;

impl Filler {
    /// For `count` templates, which share the fuel.
    pub fn new(context: Context, count: usize) -> Self {
        let fuel = FUEL / count.max(1) as u64;
        Self {
            plain: environment(fuel, str::to_owned),
            markdown: environment(fuel, markdown::escape),
            context: context.into(),
            room: Cell::new(PAYLOAD_TEXT_BYTES),
        }
    }

    pub fn text(&self, template: &str, markup: Markup, path: &str) -> Result<String> {
        let text = self.run(template, markup, false).map(|(text, _)| text);
        let text = text.and_then(|text| take(&self.room, text.len()).map(|()| text));
        text.map_err(|error| problem(&error, template, path))
    }

    /// As `text`, but a lone `{{ … }}` keeps its kind if it is a number, a flag or a list.
    pub fn value(&self, template: &str, path: &str) -> Result<Value> {
        let has_kind =
            |value: &Jinja| value.is_number() || is_list(value) || value.kind() == ValueKind::Bool;
        match self.run(template.trim(), Markup::None, true) {
            Ok((_, Some(value))) if has_kind(&value) => self
                .json(&value, 0)
                .map_err(|error| problem(&error, template, path)),
            _ => self.text(template, Markup::None, path).map(Value::String),
        }
    }

    /// The template's output or, if `as_value` and it is a lone `{{ … }}`, what it would print.
    fn run(
        &self,
        text: &str,
        markup: Markup,
        as_value: bool,
    ) -> Result<(String, Option<Jinja>), minijinja::Error> {
        let environment = match markup {
            Markup::None => &self.plain,
            Markup::Markdown => &self.markdown,
        };
        let template = environment.template_from_str(text)?;
        let mut steps = bounds::instructions(&template);
        if as_value {
            let is_lone =
                text.starts_with("{{") && text.ends_with("}}") && text.matches("{{").count() == 1;
            let count = (0..).map_while(|index| steps.get(index)).count() as u32;
            match steps.get_mut(count.saturating_sub(1)) {
                // What is not printed stays on the stack, and is the result.
                Some(last @ Instruction::Emit) if is_lone => *last = Instruction::EmitRaw(""),
                _ => return Ok((String::new(), None)),
            }
        }
        let (mut output, blocks) = (String::new(), Default::default());
        let mut out = machinery::make_string_output(&mut output);
        let escape = AutoEscape::Custom("text".into());
        let (value, _) = machinery::eval(
            environment,
            &steps,
            self.context.clone(),
            &blocks,
            &mut out,
            escape,
        )?;
        Ok((output, value))
    }

    fn json(&self, value: &Jinja, depth: usize) -> Result<Value, minijinja::Error> {
        take(&self.room, 1)?;
        Ok(match value.kind() {
            ValueKind::None | ValueKind::Undefined => Value::Null,
            ValueKind::Bool => value.is_true().into(),
            // A list of lists is a table's rows.
            _ if is_list(value) && depth < 2 => {
                let items = value.try_iter()?.checked();
                items
                    .map(|item| self.json(&item?, depth + 1))
                    .collect::<Result<_, _>>()?
            }
            ValueKind::Number => {
                let text = spell(value, &self.room, 0)?;
                text.parse().map_or(Value::String(text), Value::Number)
            }
            ValueKind::String => spell(value, &self.room, 0)?.into(),
            _ => {
                return Err(invalid(
                    "a list may hold texts and numbers, not objects; pick one field with \
                     |map(attribute='name')",
                ));
            }
        })
    }
}
