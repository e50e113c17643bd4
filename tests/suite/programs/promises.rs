//! All that version 0.2.0 offered is still there.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Command, Stdio},
};

use ppclock::ports::Toolbox;
use serde_json::Value;

use super::Home;
use crate::rig::Rig;

const SERVER: &str = env!("CARGO_BIN_EXE_ppclock-mcp");

/// For each line of this kind: what it is about, the names that it promises, and what follows `<-`.
fn promises(kind: &str) -> Vec<(&'static str, Vec<&'static str>, &'static str)> {
    let parse = |line: &'static str| {
        let (names, rest) = line.split_once(" <- ").unwrap_or((line, ""));
        let mut names = names.strip_prefix(kind)?.split_whitespace();
        Some((names.next()?, names.collect(), rest))
    };
    let lines = include_str!("../../data/promises-0.2.0.txt").lines();
    let all: Vec<_> = lines.filter_map(parse).collect();
    assert!(!all.is_empty());
    all
}

#[tokio::test]
async fn every_tool_takes_the_arguments_that_it_took() {
    let rig = Rig::new();
    for (name, arguments, _) in promises("arguments") {
        let tool = rig.app.tools().iter().find(|tool| tool.name == name);
        let properties = &tool.expect(name).schema["properties"];
        for argument in arguments {
            assert!(properties.get(argument).is_some(), "{name} {argument}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn every_call_gives_the_fields_that_it_gave() {
    let (rig, mut run_id) = (Rig::new(), Value::Null);
    for (tool, fields, arguments) in promises("result") {
        let mut arguments: Value = serde_json::from_str(arguments).unwrap();
        if let Some(id) = arguments.get_mut("run_id") {
            *id = run_id;
        }
        let data = rig.ok(tool, arguments).await;
        for field in fields {
            assert!(data.get(field).is_some(), "{tool} lacks {field}: {data}");
        }
        run_id = data["run_id"].clone();
    }
}

#[test]
fn both_programs_have_the_flags_that_they_had() {
    for (program, flags, _) in promises("flags") {
        let path = match program {
            "ppclock" => env!("CARGO_BIN_EXE_ppclock"),
            _ => SERVER,
        };
        let help = Command::new(path).arg("--help").output().unwrap().stdout;
        let help = String::from_utf8(help).unwrap();
        for flag in flags {
            let mut words = help.split([' ', '[', '\n']);
            assert!(words.any(|word| word == flag), "{program} {flag}");
        }
    }
}

#[test]
fn the_server_answers_on_the_paths_that_it_had() {
    let home = Home::new();
    let mut server = Command::new(SERVER)
        .args(["--simulate", "--transport", "http", "--port", "0"])
        .env("PPCLOCK_STATE_DIR", home.path("state"))
        .env("PPCLOCK_CONFIG", home.path("config.toml"))
        .env_remove("PPCLOCK_MCP_TOKEN")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(server.stderr.take().unwrap()).lines();
    let address = log.find_map(|line| {
        let mut rest = line
            .as_ref()
            .ok()?
            .split_once("http://")?
            .1
            .split(['/', ' ']);
        rest.next().map(str::to_owned)
    });
    let address = address.unwrap();
    let ask = |method, path| -> std::io::Result<String> {
        let body = match path {
            "/mcp" => r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#,
            _ => "",
        };
        let (mut stream, mut reply) = (TcpStream::connect(&address)?, String::new());
        write!(
            stream,
            "{method} {path} HTTP/1.0\r\nHost: {address}\r\nContent-Type: application/json\r\n\
             Content-Length: {}\r\n\r\n{body}",
            body.len()
        )?;
        stream.read_to_string(&mut reply).map(|_| reply)
    };
    let mut replies = Vec::new();
    for (method, paths, _) in promises("paths") {
        replies.extend(paths.into_iter().map(|path| (path, ask(method, path))));
    }
    server.kill().and_then(|()| server.wait()).unwrap();
    for (path, reply) in replies {
        assert_eq!(reply.unwrap().split(' ').nth(1), Some("200"), "{path}");
    }
}
