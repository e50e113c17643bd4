//! The store on a real disk.

use std::{fs, path::Path, sync::Arc};

use ppclock::{
    adapters::files::Files,
    domain::{error::Code, render::frame::Size},
    ports::{Store, Toolbox},
};
use serde_json::json;

use super::{CLOCK, Home, card};
use crate::rig::{Memory, Rig, frame_of, panel, source, speckled, warns};

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path() {
            folder if folder.is_dir() => copy(&folder, &to.join(entry.file_name())),
            file => drop(fs::copy(file, to.join(entry.file_name())).unwrap()),
        }
    }
}

fn released() -> Home {
    of_format(1)
}

/// A copy of a store that a release wrote. Those folders never change.
fn of_format(format: u8) -> Home {
    let home = Home::new();
    home.write("config.toml", "");
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/store-{format}")),
        &home.path("state/simulated"),
    );
    home
}

#[tokio::test(start_paused = true)]
async fn a_store_of_format_1_opens_whole() {
    let home = released();
    let rig = Rig::with(|setup| {
        (setup.settings.default_clock, setup.store) =
            (None, Arc::new(Files::new(home.path("state/simulated"))))
    });
    let status = rig.ok("device_status", json!({"connect": false})).await;
    assert_eq!(
        (&status["device"], &status["mode"], &status["shown_slot"]),
        (&json!(CLOCK), &json!("image"), &json!(3))
    );
    let screen = rig.call("capture_screen", json!({})).await;
    assert_eq!(
        screen.data["areas"][1],
        json!({"area_name": "天气", "rect": [0, 60, 200, 60], "text": ["晴 12°"]})
    );
    rig.ok("set_mode", json!({"mode": "image3"})).await;
    assert_eq!(rig.screen(), frame_of(&screen.png.unwrap()));
    rig.ok("set_mode", json!({"mode": "image0"})).await;
    assert_eq!(rig.screen(), frame_of(&card()));
    assert_eq!(
        rig.ok("set_mode", json!({"mode": "clock"})).await["face"],
        3
    );
    let journal: serde_json::Value =
        serde_json::from_slice(&fs::read(home.path("state/simulated/runs/journal.json")).unwrap())
            .unwrap();
    assert_eq!(
        rig.ok(
            "get_run_status",
            json!({"run_id": journal["content"][0]["id"]})
        )
        .await["state"],
        "done"
    );
}

#[tokio::test(start_paused = true)]
async fn a_store_of_format_2_opens_whole() {
    let home = of_format(2);
    let rig = Rig::with(|setup| {
        (setup.settings.default_clock, setup.start) = (None, "2027-01-05T01:00:00Z");
        setup.store = Arc::new(Files::new(home.path("state/simulated")));
    });
    let plan = rig.ok("get_plan", json!({})).await;
    assert_eq!(
        json!([plan["showing"], plan["zone"], plan["time_sync"]["zone"]]),
        json!(["build", "Asia/Tokyo", "Asia/Tokyo"])
    );
    rig.ok("dismiss", json!({"name": "build"})).await;
    let screen = rig.ok("capture_screen", json!({})).await;
    assert_eq!(
        json!([screen["areas"][0]["text"], screen["areas"][1]["text"][0]]),
        json!([["今天"], "Today"])
    );
    assert!(screen["areas"][1]["text"].to_string().contains("Dentist"));
    let night = rig.ok("get_plan", json!({"at": "2027-01-05T23:00"})).await;
    assert_eq!(night["showing"], "night");
    rig.ok("set_mode", json!({"mode": "image3"})).await;
    assert_eq!(rig.screen(), frame_of(&card()));
    // The face after the third.
    assert_eq!(
        rig.ok("set_mode", json!({"mode": "clock"})).await["face"],
        1
    );
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn a_record_that_was_read_before_shows_another_processs_change_at_once() {
    let home = released();
    let folder = fs::File::open(home.path("state/simulated/NRF-5DBF28"));
    folder.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let rig = Rig::with(|setup| setup.store = Arc::new(Files::new(home.path("state/simulated"))));
    let other = rig.sibling();
    for (before, change) in [
        ("image", "clock"),
        ("clock", "calendar"),
        ("calendar", "image"),
    ] {
        for _ in 0..2 {
            assert_eq!(
                rig.ok("device_status", json!({"connect": false})).await["mode"],
                before
            );
        }
        other.ok("set_mode", json!({"mode": change})).await;
    }
}

#[test]
fn a_document_that_cannot_be_read_is_named_and_left_untouched() {
    let upload = "upload-image cat.png --slot 0 --replace";
    for (name, line) in [
        ("binding", "set-time"),
        ("record", "set-time"),
        ("record", upload),
        ("slot0", "set-mode image0"),
        ("slot0", "capture-screen --slot 0"),
    ] {
        for (contents, words) in [
            (r#"{"format": 3, "new": []}"#, "newer ppclock"),
            (r#"{"format": 1, "content": {"whole"#, "damaged"),
            ("", "damaged"),
        ] {
            let home = released();
            let file = format!(
                "state/simulated/{}/{name}.json",
                if name == "binding" { "." } else { CLOCK }
            );
            home.write(&file, contents);
            home.write("cat.png", card());
            let ran = home.run(line);
            assert!(
                ran.code == 1
                    && ran.stderr.contains(&format!("{name}.json"))
                    && ran.stderr.contains(words),
                "{line}: {}",
                ran.stderr
            );
            assert_eq!(fs::read_to_string(home.path(&file)).unwrap(), contents);
        }
    }
}

#[test]
fn a_damaged_slot_harms_no_other_and_can_be_deleted() {
    let home = released();
    home.write(&format!("state/simulated/{CLOCK}/slot0.json"), "{");
    assert_eq!(
        home.run("--json capture-screen").json()["data"]["slots"][0]["kind"],
        "unreadable"
    );
    assert_eq!(home.run("set-mode image3").code, 0);
    assert_eq!(
        home.run("--json delete-slot 0").json()["data"]["deleted"],
        true
    );
    assert_eq!(
        home.run("--json capture-screen").json()["data"]["slots"][0]["kind"],
        "empty"
    );
}

#[tokio::test(start_paused = true)]
async fn a_migration_that_is_killed_at_any_write_loses_nothing() {
    let look = async |rig: &Rig| {
        let mut seen = Vec::new();
        for slot in [None, Some(0), Some(3)] {
            let outcome = rig.call("capture_screen", json!({"slot": slot})).await;
            seen.push((outcome.data, outcome.png.unwrap()));
        }
        seen
    };
    for writes in 0.. {
        let store = Memory::default();
        for name in ["record", "screen", "slot0", "slot3"] {
            let bytes = fs::read(format!(
                "{}/tests/data/store-1/{CLOCK}/{name}.json",
                env!("CARGO_MANIFEST_DIR")
            ));
            store
                .contents()
                .documents
                .insert(format!("{CLOCK}/{name}"), bytes.unwrap());
        }
        let rig = Rig::with(|setup| setup.store = Arc::new(store.clone()));
        let before = look(&rig).await;
        let dying = store.for_another_process();
        dying.kill_after(writes);
        rig.sibling_on(dying.clone())
            .call("delete_slot", json!({"slot": 1}))
            .await;
        assert_eq!(look(&rig).await, before, "killed after {writes}");
        rig.ok("delete_slot", json!({"slot": 1})).await;
        assert_eq!(look(&rig).await, before, "killed after {writes}");
        assert!(!store.has_text(r#""format":1"#));
        if !dying.is_dead() {
            return assert!(writes > 5);
        }
    }
}

#[cfg(unix)]
#[test]
fn only_its_user_can_read_it() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    home.run("set-time");
    let mode = |name: &str| fs::metadata(home.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        [
            mode("state"),
            mode("state/simulated/NRF-5DBF28"),
            mode("state/simulated/NRF-5DBF28/record.json")
        ],
        [0o700, 0o700, 0o600]
    );
}

#[test]
fn processes_that_update_one_slot_at_once_lose_nothing() {
    let home = Home::new();
    let start = |n: usize| {
        let words = [
            "upsert-screen-area",
            &format!("area{n}"),
            &format!("0,{},400,40", n * 40),
            r#"{"text": "x"}"#,
        ];
        home.command(&words).spawn().unwrap()
    };
    for child in (0..6).map(start).collect::<Vec<_>>() {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!(
        home.run("--json capture-screen").json()["data"]["areas"]
            .as_array()
            .unwrap()
            .len(),
        6
    );
}

#[test]
fn a_claim_tells_its_holder_who_waits_and_goes_to_whoever_asked_first() {
    let home = Home::new();
    let files = Files::new(home.path("state"));
    let [mut holder, mut early, mut late] = [0; 3].map(|_| files.claim("clock/link").unwrap());
    assert_eq!((holder.try_take(), holder.is_wanted()), (Ok(true), false));
    assert_eq!((early.try_take(), holder.is_wanted()), (Ok(false), true));
    drop(holder);
    assert_eq!((late.try_take(), early.try_take()), (Ok(false), Ok(true)));
    drop(late);
    assert!(!early.is_wanted());
}

#[tokio::test(start_paused = true)]
async fn a_disk_that_fills_at_any_write_loses_nothing() {
    let picture = |seed| speckled(Size::new(296, 128), seed);
    for room in 0.. {
        let store = Memory::default();
        let rig = Rig::with(|setup| {
            (setup.store, setup.settings.panel) = (Arc::new(store.clone()), panel("296x128"))
        });
        let upload = |seed| json!({"source": source(&picture(seed)), "if_changed": true});
        rig.ok("upload_image", upload(1)).await;
        store.contents().room = Some(room);
        let data = rig.ok("upload_image", upload(2)).await;
        assert_eq!(rig.screen(), picture(2));
        if data["saved"] == true {
            return assert!(room > 3 && data["warnings"] == json!([]));
        }
        assert!(warns(&data, "the disk is full"), "{data}");
        rig.app.shutdown().await;
        store.contents().room = None;
        let later = rig.sibling();
        let kept = later.call("capture_screen", json!({"slot": 0})).await;
        assert_eq!(frame_of(&kept.png.unwrap()), picture(1));
        // The record could not be written, so it must not be believed.
        later.ok("upload_image", upload(1)).await;
        assert_eq!(rig.screen(), picture(1), "with room for {room}");
    }
}

#[tokio::test(start_paused = true)]
async fn with_a_store_that_cannot_be_written_all_is_done_that_can_be() {
    let store = Memory::default();
    store.kill();
    let rig =
        Rig::with(|setup| (setup.store, setup.settings.default_clock) = (Arc::new(store), None));
    assert!(warns(
        &rig.ok("set_time", json!({})).await,
        "the store cannot be used"
    ));
    let picture = speckled(Size::new(400, 300), 1);
    let data = rig
        .ok("upload_image", json!({"source": source(&picture)}))
        .await;
    assert_eq!(
        (&data["sent"], &data["saved"], rig.screen()),
        (&json!(true), &json!(false), picture.clone())
    );
    let only_saving = json!({"source": source(&picture), "slot": 1, "show": false});
    assert_eq!(
        rig.fail("upload_image", only_saving).await.code,
        Code::Internal
    );
}
