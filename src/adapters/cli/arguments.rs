//! From a tool's schema to its subcommand, and from what was typed to its arguments.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Command, builder::PossibleValuesParser};
use serde_json::{Map, Value};

use super::input;
use crate::{
    domain::{error::Result, schema},
    ports::ToolInfo,
};

/// Not always needed, but so seldom left out that they go by position too.
const ALSO_BY_POSITION: [(&str, &str); 4] = [
    ("render_template", "payload"),
    ("set_sleep", "start_h"),
    ("set_sleep", "end_h"),
    ("upsert_screen_area", "rect"),
];

fn dashed(name: &str) -> String {
    name.replace('_', "-")
}

fn properties(tool: &ToolInfo) -> impl Iterator<Item = (&String, &Value)> {
    tool.schema["properties"].as_object().into_iter().flatten()
}

fn by_position(tool: &ToolInfo) -> Vec<&str> {
    let is_positional = |name: &&str| {
        ALSO_BY_POSITION.contains(&(tool.name, name))
            || schema::required(&tool.schema).any(|required| required == *name)
    };
    properties(tool)
        .map(|(name, _)| name.as_str())
        .filter(is_positional)
        .collect()
}

fn position_id(name: &str) -> String {
    name.to_uppercase()
}

fn negation_id(name: &str) -> String {
    format!("no-{}", dashed(name))
}

pub fn subcommand(tool: &ToolInfo) -> Command {
    let command = Command::new(dashed(tool.name)).about(tool.title);
    let command = if tool.name.contains('_') {
        command.alias(tool.name)
    } else {
        command
    };
    let positions = by_position(tool);
    let required: Vec<_> = schema::required(&tool.schema).collect();
    let mut command = command
        .allow_missing_positional(tool.name == "upsert_screen_area")
        .long_about(tool.description)
        .after_help(format!("Example:\n  {}", example(tool)));
    for &name in &positions {
        let arg = argument(position_id(name), name, &tool.schema["properties"][name])
            .conflicts_with(name.to_owned());
        command = command.arg(arg.required(required.contains(&name)));
    }
    for (name, property) in properties(tool) {
        let mut flag = argument(name.clone(), name, property)
            .long(dashed(name))
            .hide(positions.contains(&name.as_str()));
        if name.contains('_') {
            flag = flag.alias(name.clone());
        }
        if property["type"] == "boolean" {
            flag = flag
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true")
                .value_name("BOOL");
            let negation = Arg::new(negation_id(name))
                .long(negation_id(name))
                .action(ArgAction::SetTrue);
            command = command.arg(negation.conflicts_with(name.clone()).hide(true));
        }
        command = command.arg(flag);
    }
    command
}

fn argument(id: String, name: &str, property: &Value) -> Arg {
    let mut help: Vec<String> = property["description"]
        .as_str()
        .map(Into::into)
        .into_iter()
        .collect();
    match property["type"].as_str() {
        Some("object" | "array") => help.push("JSON, a file of it, or - for stdin".into()),
        Some("integer" | "number") if !property["maximum"].is_null() => {
            help.push(format!("Takes {}", schema::takes(property)))
        }
        _ if name == "content" => help.push("@FILE reads a file, and - stdin".into()),
        _ if input::reads_stdin(name) => help.push("- reads stdin".into()),
        _ => {}
    }
    let mut help = help.join(". ");
    if !property["default"].is_null() && property["default"] != false {
        help += &format!(" [default: {}]", plain(&property["default"]));
    }
    let arg = Arg::new(id)
        .value_name(position_id(name))
        .help(help.trim().to_owned())
        .allow_negative_numbers(true);
    match property["enum"].as_array() {
        Some(choices) => arg
            .value_parser(PossibleValuesParser::new(choices.iter().map(plain)))
            .ignore_case(true),
        // An offset such as -05:00 is no flag, and nor is a list in Markdown.
        None => arg.allow_hyphen_values(
            name == "tz" || (name == "content" && property["type"] != "object"),
        ),
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn example(tool: &ToolInfo) -> String {
    let mut arguments: Map<String, Value> = serde_json::from_str(tool.example).unwrap_or_default();
    let word = |value: &Value| match plain(value) {
        text if text.contains([' ', '"', '[']) => format!("'{text}'"),
        text => text,
    };
    let mut words = vec!["ppclock".to_owned(), dashed(tool.name)];
    words.extend(
        by_position(tool)
            .into_iter()
            .filter_map(|name| arguments.shift_remove(name))
            .map(|value| word(&value)),
    );
    words.extend(
        arguments
            .iter()
            .map(|(name, value)| format!("--{} {}", dashed(name), word(value))),
    );
    words.join(" ")
}

/// Makes `--show false` into `--show=false`, so that a bare `--mono` never takes the word
/// after it.
pub fn join_booleans(words: impl Iterator<Item = OsString>, tools: &[ToolInfo]) -> Vec<OsString> {
    let is_boolean = |word: &OsString| {
        let name = word
            .to_str()
            .and_then(|word| word.strip_prefix("--"))
            .map(|name| name.replace('-', "_"));
        name.is_some_and(|name| {
            tools
                .iter()
                .any(|tool| tool.schema["properties"][&name]["type"] == "boolean")
        })
    };
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        match joined.last_mut() {
            Some(flag)
                if (word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false"))
                    && is_boolean(flag) =>
            {
                flag.extend([OsString::from("="), word]);
            }
            _ => joined.push(word),
        }
    }
    joined
}

/// Numbers and booleans stay strings, which the core reads by the schema.
pub fn read_arguments(tool: &ToolInfo, matches: &ArgMatches) -> Result<Value> {
    let mut arguments = Map::new();
    for (name, property) in properties(tool) {
        let typed = |id: &str| matches.try_get_one::<String>(id).ok().flatten();
        let negated = matches
            .try_get_one::<bool>(&negation_id(name))
            .ok()
            .flatten()
            == Some(&true);
        let value = match (
            typed(name).or(typed(&position_id(name))),
            property["type"].as_str(),
        ) {
            (None, _) if negated => false.into(),
            (None, _) => continue,
            (Some(text), Some("object" | "array")) => input::json(name, text)?,
            (Some(text), Some("boolean")) if text == "on" || text == "off" => (text == "on").into(),
            (Some(text), _) => input::text(name, text)?.into(),
        };
        arguments.insert(name.clone(), value);
    }
    Ok(arguments.into())
}
