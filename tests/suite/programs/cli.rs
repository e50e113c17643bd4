//! The command line.

use serde_json::{Value, json};

use super::{Home, card};
use crate::rig::frame_of;

#[test]
fn a_picture_goes_in_by_name_or_on_stdin_and_comes_out_with_out() {
    let home = Home::new();
    home.write("cat.png", card());
    let result = home.run("--json upload-image cat.png --slot 1").json();
    assert_eq!(
        (&result["ok"], &result["tool"], &result["data"]["simulated"]),
        (&json!(true), &json!("upload_image"), &json!(true))
    );
    assert_eq!(
        home.feed("upload-image - --slot 2 --show false", &card())
            .code,
        0
    );
    for slot in ["1", "2"] {
        assert_eq!(
            home.run(&format!("capture-screen --slot {slot} --out seen.png"))
                .code,
            0
        );
        assert_eq!(
            frame_of(&std::fs::read(home.path("seen.png")).unwrap()),
            frame_of(&card())
        );
    }
    assert_eq!(home.run("capture-screen --out no/such/folder.png").code, 2);
}

#[test]
fn arguments_are_taken_as_people_type_them() {
    let home = Home::new();
    home.write("cat.png", card());
    home.write("notepad.json", "\u{feff}{\r\n  \"text\": \"你好\"\r\n}\r\n");
    for (line, key, value) in [
        ("set-time --tz -05:00", "tz", json!("-05:00")),
        ("--tz -3.5 set_time", "tz_source", json!("flag")),
        (
            "countdown 2099-01-01 --prefix a --preview --tz -5",
            "preview",
            json!(true),
        ),
        ("set-sleep on 22 7", "start_h", json!(22)),
        (
            "set-sleep --on true --start_h 23 --end-h 6",
            "start_h",
            json!(23),
        ),
        ("set-sleep off", "on", json!(false)),
        ("device-status --no-connect", "connect_count", json!(0)),
        (
            "upload-image --mono cat.png --preview --rotate -90 --algo BAYER",
            "mono",
            json!(true),
        ),
        (
            "render-template custom notepad.json --preview",
            "template",
            json!("custom"),
        ),
        (
            r#"render-template qrcode --payload {"text":"x"} --no-show"#,
            "sent",
            json!(false),
        ),
        (
            "upsert-screen-area a 0,0,400,60 @notepad.json --preview",
            "areas",
            json!(["a"]),
        ),
    ] {
        let result = home.run(&format!("{line} --json")).json();
        assert_eq!(result["data"][key], value, "{line}: {result}");
    }
}

#[test]
fn each_failure_has_its_exit_code_and_with_json_its_envelope() {
    let home = Home::new();
    home.write("gbk.json", b"{\"text\": \"\xc4\xe3\"}");
    for (line, exit, code, words) in [
        ("set-mode image3", 2, "INVALID_PARAM", "empty"),
        ("set-mode clock9", 2, "INVALID_PARAM", "clock9"),
        ("get-run-status", 2, "INVALID_PARAM", "get-run-status"),
        ("set-time --block false", 2, "INVALID_PARAM", "--block"),
        (
            "render-template custom {text:hi}",
            2,
            "INVALID_PARAM",
            "line 1 column 2",
        ),
        (
            "render-template custom gbk.json",
            2,
            "INVALID_PARAM",
            "UTF-8",
        ),
        (
            "render-template custom none.json",
            2,
            "INVALID_PARAM",
            "none.json",
        ),
        ("set-time --mac 12:34", 2, "INVALID_PARAM", "--mac"),
        (
            "set-time --device NRF-000001 --connect-timeout 0.1",
            4,
            "CONNECT_TIMEOUT",
            "NRF-000001",
        ),
        (
            "set-time --state-dir config.toml",
            1,
            "INTERNAL",
            "config.toml",
        ),
    ] {
        let (plain, error) = (
            home.run(line),
            home.run(&format!("--json {line}")).json()["error"].take(),
        );
        assert_eq!((plain.code, &error["code"]), (exit, &json!(code)), "{line}");
        assert!(
            error["message"].as_str().unwrap().contains(words) && plain.stderr.contains(words),
            "{line}: {error}"
        );
    }
}

#[test]
fn a_screen_test_that_is_left_saves_nothing_and_a_broken_store_is_a_finding() {
    let home = Home::new();
    assert_eq!(home.feed("doctor --screen-test", b"yes\n").code, 130);
    assert!(
        !std::fs::read_to_string(home.path("config.toml"))
            .unwrap()
            .contains("screen_test")
    );
    home.write("config.toml", "");
    home.write("state/simulated/binding.json", "x");
    assert!(home.run("doctor").stdout.contains("- failed  store"));
}

#[test]
fn text_cannot_steer_the_terminal() {
    let (home, name) = (Home::new(), "a\u{1b}[2J\nerror:\u{202e}b\u{2066}\u{9b}");
    let mut printed = String::new();
    for line in [
        format!("upsert-screen-area {name} 0,0,20,20 {{}}"),
        format!("upsert-screen-area {name}2 0,0,20,20 {{}}"),
        format!("show hi --name {name} --area {name} --urgent"),
        format!("delete-screen-area {name}3"),
        format!("set-time --device {name}"),
        "capture-screen --slot 3".into(),
        "--json get-plan".into(),
        "get-plan".into(),
        "clear-screen".into(),
    ] {
        let ran = home.run(&line);
        printed += &(ran.stdout + &ran.stderr);
    }
    assert!(
        printed.contains(r"area_name: a\u001b[2J\nerror:\u202eb\u2066\u009b"),
        "{printed}"
    );
    assert!(
        !printed.contains(['\u{1b}', '\u{202e}', '\u{2066}', '\u{9b}'])
            && !printed.contains("\nerror:"),
        "{printed}"
    );
}

#[test]
fn json_as_powershell_saves_it_reads_like_a_clean_file() {
    let (home, json) = (Home::new(), r#"{"text": "你好"}"#);
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{json}\r\n")
            .encode_utf16()
            .flat_map(order)
            .collect::<Vec<_>>()
    };
    let drawn = |bytes: Vec<u8>| {
        home.write("memo.json", bytes);
        assert_eq!(
            home.run("render-template memo memo.json --preview --out memo.png")
                .code,
            0
        );
        std::fs::read(home.path("memo.png")).unwrap()
    };
    let clean = drawn(json.into());
    assert!(drawn(utf16(u16::to_le_bytes)) == clean && drawn(utf16(u16::to_be_bytes)) == clean);
}

#[test]
fn an_error_in_json_names_curly_quotes_and_backslashes() {
    let home = Home::new();
    for (json, cause) in [
        (r#"{“text”: “hi”}"#, "curly quotes"),
        (r#"{"text": "hi”}"#, "curly quotes"),
        (r#"{"source": "C:\Users\me\cat.png"}"#, "a backslash"),
        (r#"{"source": "C:\users\me\cat.png"}"#, "a backslash"),
    ] {
        home.write("page.json", json);
        let stderr = home.run("render-template custom page.json").stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn an_area_that_exists_needs_no_rect() {
    let home = Home::new();
    assert!(
        home.run(r#"upsert-screen-area a {"text":"1"}"#)
            .stderr
            .contains("rect: is needed")
    );
    home.run(r#"upsert-screen-area a 10,20,200,100 {"text":"1"}"#);
    home.run(r#"upsert-screen-area a {"template":"memo","payload":{"text":"2"}}"#);
    assert_eq!(
        home.run("--json capture-screen").json()["data"]["areas"],
        json!([{"area_name": "a", "rect": [10, 20, 200, 100], "text": ["2"]}])
    );
}

#[test]
fn help_has_an_example_and_completions_know_the_tools() {
    let home = Home::new();
    assert!(
        home.run("set-sleep --help")
            .stdout
            .contains("ppclock set-sleep true 22 7")
    );
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            home.run(&format!("completions {shell}"))
                .stdout
                .contains("upsert-screen-area")
        );
    }
}

#[test]
fn setup_prints_each_clients_configuration_with_full_paths() {
    let home = Home::new();
    let server = env!("CARGO_BIN_EXE_ppclock-mcp");
    for (client, table, waits) in [
        ("claude-desktop", "mcpServers", true),
        ("cursor", "mcpServers", true),
        ("cherry-studio", "mcpServers", true),
        ("vscode", "servers", false),
        ("codex", "mcp_servers", true),
    ] {
        let printed = home.run(&format!("setup {client} --mac NRF-000001")).stdout;
        let config: Value = if client == "codex" {
            toml::from_str(&printed).unwrap()
        } else {
            serde_json::from_str(&printed).unwrap()
        };
        let entry = &config[table]["ppclock"];
        let args: Vec<String> = serde_json::from_value(entry["args"].clone()).unwrap();
        assert_eq!(
            (&entry["command"], &args[..2]),
            (
                &json!(server),
                &["--mac".to_owned(), "NRF-000001".into()][..]
            )
        );
        assert!(
            std::path::Path::new(&args[3]).is_absolute() && args.contains(&"--simulate".into())
        );
        assert_eq!(
            args.ends_with(&["--max-wait".into(), "50".into()]),
            waits,
            "{client}"
        );
    }
    let command = home.run("setup claude-code --state-dir it's$here").stdout;
    assert!(
        command.starts_with("claude mcp add --scope user ppclock -- ")
            && command.contains("s$here' "),
        "{command}"
    );
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 1);
}

#[test]
fn any_family_and_model_can_be_simulated() {
    let home = Home::new();
    let status = |flag: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_ppclock"));
        command.arg("--state-dir").arg(home.path("state"));
        command.arg("--config").arg(home.path("config.toml"));
        let output = command.args([flag, "--json", "device-status"]).output();
        serde_json::from_slice::<serde_json::Value>(&output.unwrap().stdout).unwrap()
    };
    for (flag, family, panel, inks) in [
        ("--simulate", "pingping", "400x300", "red"),
        ("--simulate=pingping:250x128", "pingping", "250x128", "mono"),
        ("--simulate=epd-nrf5", "epd-nrf5", "400x300", "red"),
        (
            "--simulate=EPD-nRF5:0d",
            "epd-nrf5",
            "648x480",
            "red_yellow",
        ),
        ("--simulate=gicisky:0028", "gicisky", "296x128", "mono"),
        (
            "--simulate=opendisplay:six",
            "opendisplay",
            "800x480",
            "six",
        ),
    ] {
        let data = &status(flag)["data"];
        assert_eq!(
            [&data["family"], &data["panel"], &data["inks"]],
            [family, panel, inks]
        );
    }
    let refused = status("--simulate=kindle");
    assert!(
        refused["error"]["message"]
            .as_str()
            .unwrap()
            .contains("epd-nrf5")
    );
}

#[test]
fn showing_the_name_of_a_file_says_how_to_show_the_file() {
    let home = Home::new();
    home.write("list.md", "- Milk");
    assert!(
        home.run("show list.md --preview")
            .stderr
            .contains("put @ before it")
    );
    assert_eq!(home.run("show @list.md --preview").stderr, "");
    assert!(
        home.run("show @lost.md --preview")
            .stderr
            .contains("no such file")
    );
    assert_eq!(home.run("show @anna --preview").stderr, "");
    assert!(home.run("show --help").stdout.contains("@FILE"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_dry_run_prints_a_file_in_its_lines() {
    let home = Home::new();
    let mut command = home.command(&["autostart", "on", "--dry-run"]);
    let printed = command.env("HOME", home.path("")).output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap();
    assert!(
        printed.lines().any(|line| line.trim() == "[Service]"),
        "{printed}"
    );
}
