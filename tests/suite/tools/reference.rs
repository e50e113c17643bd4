//! `docs/tools.md`, which is written from the table of tools.

use std::{fmt::Write, fs};

use ppclock::{
    app::{self, Surface},
    domain::schema,
    ports::ToolInfo,
};
use serde_json::Value;

const INTRODUCTION: &str = "# Tool reference

`UPDATE_DOCS=1 cargo test` writes this page. [Using the tools](usage.md) explains results, errors and
slots, and `ppclock TOOL --help` has an example. Unless it says otherwise, an argument is an optional
string. `--tools core` lists only the tools marked Core.

## Shared arguments

";

/// An argument that this many tools describe alike is described once.
const SHARED_BY: usize = 3;

#[derive(PartialEq)]
struct Argument {
    name: String,
    /// Its item in a Markdown list.
    line: String,
}

fn arguments(tool: &ToolInfo) -> Vec<Argument> {
    let describe = |(name, property): (&String, &Value)| {
        let default = &property["default"];
        let mut notes = Vec::new();
        if schema::required(&tool.schema).any(|required| required == name) {
            notes.push("required".to_owned());
        }
        let plain_string = property["type"] == "string" && property["enum"].is_null();
        if !plain_string && !default.is_boolean() {
            notes.push(schema::takes(property));
        }
        if !default.is_null() {
            notes.push(format!("default `{default}`"));
        }
        let mut line = format!("- `{name}`");
        if !notes.is_empty() {
            write!(line, " ({})", notes.join("; ")).unwrap();
        }
        if let Some(meaning) = property["description"].as_str() {
            write!(line, ": {meaning}").unwrap();
        }
        Argument {
            name: name.clone(),
            line: line + "\n",
        }
    };
    let properties = tool.schema["properties"].as_object().unwrap();
    properties.iter().map(describe).collect()
}

/// No two have the same name, since a tool refers to them by name alone.
fn shared_arguments(all: &[Argument]) -> Vec<&Argument> {
    let mut shared: Vec<&Argument> = Vec::new();
    for argument in all {
        let uses = all.iter().filter(|other| *other == argument).count();
        if uses >= SHARED_BY && shared.iter().all(|other| other.name != argument.name) {
            shared.push(argument);
        }
    }
    shared
}

fn section(tool: &ToolInfo, core: bool, shared: &[&Argument]) -> String {
    let marks = [
        (core, " Core."),
        (tool.annotations.read_only, " Read-only."),
        (tool.annotations.destructive, " Destructive."),
    ];
    let marks: String = marks
        .into_iter()
        .filter_map(|(is, mark)| is.then_some(mark))
        .collect();
    let mut text = format!("\n## `{}`\n\n{}{marks}\n", tool.name, tool.description);

    let (common, own): (Vec<_>, Vec<_>) = arguments(tool)
        .into_iter()
        .partition(|argument| shared.contains(&argument));
    let mut list: String = own.into_iter().map(|argument| argument.line).collect();
    if !common.is_empty() {
        let names: Vec<_> = common.iter().map(|it| format!("`{}`", it.name)).collect();
        writeln!(list, "- Shared: {}", names.join(", ")).unwrap();
    }
    if !list.is_empty() {
        write!(text, "\n{list}").unwrap();
    }
    text
}

#[test]
fn the_tool_reference_is_current() {
    let tools = app::tools(Surface::All { max_wait: None });
    let core = app::tools(Surface::Core { max_wait: None });
    let all: Vec<_> = tools.iter().flat_map(arguments).collect();
    let shared = shared_arguments(&all);

    let mut text = String::from(INTRODUCTION);
    text.extend(shared.iter().map(|argument| argument.line.as_str()));
    for tool in &tools {
        let is_core = core.iter().any(|core| core.name == tool.name);
        text += &section(tool, is_core, &shared);
    }

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tools.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &text).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == text,
        "run UPDATE_DOCS=1 cargo test"
    );
}
