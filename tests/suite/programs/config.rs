//! The configuration file.

use ppclock::{
    adapters::config,
    domain::profile::{ScreenTest, Toggle},
};

use super::Home;

const FULL: &str = r#"# Two clocks.
default = "厨房"

[clocks."厨房"]
address = "18:bc:5a:5d:bf:28"
zone = "Asia/Shanghai"

[clocks.desk]
address = "NRF-000002"
panel = "296x128"
zone = 5.75

[profile]
refresh_seconds = 25

[profile.toggles]
hour_format = ["77", "e2"] # from the seller
"#;

#[test]
fn a_file_saved_by_notepad_reads_like_a_clean_one() {
    let home = Home::new();
    for text in [
        FULL.to_owned(),
        format!("\u{feff}{}", FULL.replace('\n', "\r\n")),
    ] {
        home.write("config.toml", text);
        let settings = config::load(&home.path("config.toml")).unwrap();
        assert_eq!(
            settings.default_clock.as_ref().unwrap().name(),
            "NRF-5DBF28"
        );
        assert_eq!(
            settings.named("Desk").unwrap().zone.as_ref().unwrap().name,
            "+05:45"
        );
        assert_eq!(
            settings.profile.toggles[&Toggle::HourFormat],
            [[0x77], [0xe2]]
        );
        assert_eq!(settings.profile.refresh.as_secs(), 25);
    }
}

#[test]
fn a_typo_is_refused_with_its_file_line_and_key() {
    let home = Home::new();
    for (right, wrong, place, words) in [
        (
            "default = \"厨房\"",
            "default = \"hall\"",
            "line 2, `default`",
            "desk, 厨房",
        ),
        (
            "zone = \"Asia/Shanghai\"",
            "zone = \"Asia/Shanghi\"",
            "line 6, `zone`",
            "IANA",
        ),
        (
            "\"NRF-000002\"",
            "\"NRF-5dbf28\"",
            "`address`",
            "the same device",
        ),
        ("\"NRF-000002\"", "NRF-000002", "line 9, `address`", "quote"),
        ("panel =", "pannel =", "line 10, `pannel`", "unknown field"),
        ("296x128", "296x182", "line 10, `panel`", "400x300"),
        ("[profile]", "[profil]", "line 13, `[profil]`", "profile"),
        ("= 25", "= -1", "line 14, `refresh_seconds`", "0 to 120"),
        ("hour_format", "hours", "line 17, `hours`", "hour_format"),
        ("\"77\"", "77", "line 17, `hour_format`", "hex in quotes"),
        ("\"77\"", "\"e6\"", "line 17, `hour_format`", "ruin a panel"),
    ] {
        home.write(
            "config.toml",
            FULL.replace(right, wrong).replace('\n', "\r\n"),
        );
        let ran = home.run("device-status --no-connect");
        assert_eq!(ran.code, 2, "{wrong}");
        assert!(
            ["config.toml, line", place, words]
                .iter()
                .all(|part| ran.stderr.contains(part)),
            "{}",
            ran.stderr
        );
    }
    assert!(
        home.run("set-time --config none.toml")
            .stderr
            .contains("none.toml: cannot be read")
    );
}

#[test]
fn saving_a_screen_test_keeps_all_else() {
    let home = Home::new();
    let path = home.path("config.toml");
    let notepad = format!("\u{feff}{}", FULL.replace('\n', "\r\n"));
    for text in [FULL, &notepad, "", "profile = { gamma = 2 }"] {
        home.write("config.toml", text);
        let before = config::load(&path).unwrap();
        for changed_ranges in [Some(true), None] {
            let test = ScreenTest {
                changed_ranges,
                upload_seconds: Some(9.5),
                ..ScreenTest::default()
            };
            config::save_screen_test(&path, "NRF-5DBF28", &test).unwrap();
            let mut after = config::load(&path).unwrap();
            assert_eq!(after.profile.screen_tests.remove("NRF-5DBF28"), Some(test));
            assert_eq!(
                (after.profile, after.clocks),
                (before.profile.clone(), before.clocks.clone())
            );
        }
        let comments = |text: &str| text.matches('#').count();
        assert_eq!(
            comments(&std::fs::read_to_string(&path).unwrap()),
            comments(text)
        );
    }
}
