//! The tools that only the web page has.

use std::time::Duration;

use ppclock::{
    app::Surface,
    domain::render::frame::Size,
    ports::{Call, Caller, Outcome, Toolbox},
};
use serde_json::{Value, json};

use crate::rig::{Rig, frame_of, source, speckled};

const FEED: &str = "https://news.example/secret-path";

async fn ask(rig: &Rig, tool: &str, arguments: Value) -> Option<Outcome> {
    let call = Call {
        tool,
        arguments,
        caller: Caller::Local,
        progress: None,
    };
    Some(rig.app.call_for_page(call)?.await)
}

async fn ok(rig: &Rig, tool: &str, arguments: Value) -> Value {
    let outcome = ask(rig, tool, arguments).await.unwrap();
    assert_eq!(outcome.error, None, "{tool}");
    outcome.data.into()
}

async fn refusal(rig: &Rig, tool: &str, arguments: Value) -> String {
    let outcome = ask(rig, tool, arguments).await.unwrap();
    outcome.error.expect("a refusal").message
}

#[tokio::test(start_paused = true)]
async fn the_timeline_has_each_change_of_the_next_day() {
    let rig = Rig::new();
    rig.ok("show", json!({"content": "a", "name": "base"}))
        .await;
    let lunch = json!({"content": "b", "name": "lunch", "during": "12:00-13:30"});
    rig.ok("show", lunch).await;
    let plan = ok(&rig, "overview", json!({})).await["plan"].take();
    let later = json!([
        {"from": "2027-01-03T12:00:00+08:00", "cards": ["lunch"]},
        {"from": "2027-01-03T13:30:00+08:00", "cards": ["base"]},
    ]);
    assert_eq!(json!(plan["timeline"].as_array().unwrap()[1..]), later);
    assert_eq!(plan["hours"][0], "2027-01-03T10:00:00+08:00");
    assert_eq!(plan["on_show"], json!(["base"]));
}

#[tokio::test(start_paused = true)]
async fn a_send_that_waits_is_a_run_and_not_yet_a_card() {
    let rig = Rig::with(|setup| setup.behaviour.sleep = Duration::from_secs(30));
    let run = rig
        .ok("show", json!({"content": "a", "block": false}))
        .await;
    let seen = ok(&rig, "overview", json!({})).await;
    assert_eq!(seen["runs"][0]["run_id"], run["run_id"]);
    assert_eq!(seen["plan"]["cards"], json!([]));
    let wait = json!({"run_id": run["run_id"], "wait": 60});
    ok(&rig, "get_run_status", wait).await;
    let seen = ask(&rig, "overview", json!({})).await.unwrap();
    assert_eq!(seen.data["runs"], json!([]));
    assert!(frame_of(&seen.png.unwrap()) == rig.screen());
}

#[tokio::test(start_paused = true)]
async fn a_new_card_replaces_none_and_a_shared_one_keeps_its_content() {
    let rig = Rig::new();
    let new = |text| json!({"content": text, "name": "day", "new": true});
    ok(&rig, "show", new("first")).await;
    let refused = refusal(&rig, "show", new("second")).await;
    assert!(refused.starts_with("name: there is"), "{refused}");
    let beside = json!({"content": "b", "name": "day", "area": "b", "rect": "top", "beside": "a"});
    ok(&rig, "show", beside).await;
    let area = rig.ok("get_plan", json!({})).await["cards"][0]["areas"][0].take();
    assert_eq!(area["content"], "first");
    assert_eq!(area["rect"], json!([0, 150, 400, 150]));
}

#[tokio::test(start_paused = true)]
async fn a_card_moves_into_another_in_one_change_or_not_at_all() {
    let rig = Rig::new();
    for name in ["note", "day"] {
        rig.ok("show", json!({"content": name, "name": name})).await;
    }
    let count = async || {
        rig.ok("get_plan", json!({})).await["cards"]
            .as_array()
            .unwrap()
            .len()
    };
    let mut moved = json!({"content": "note", "name": "day", "area": "b", "moves_from": "note"});
    assert!(
        refusal(&rig, "show", moved.clone())
            .await
            .starts_with("replace:")
    );
    assert_eq!(count().await, 2);
    moved["beside"] = "a".into();
    ok(&rig, "show", moved).await;
    assert_eq!(count().await, 1);
}

#[tokio::test(start_paused = true)]
async fn a_held_picture_is_sent_by_its_reference() {
    let (rig, frame) = (Rig::new(), speckled(Size::new(400, 300), 1));
    let held = ok(&rig, "hold_picture", json!({"source": source(&frame)})).await;
    ok(&rig, "upload_image", json!({"source": held["picture"]})).await;
    assert!(rig.screen() == frame);
    let elsewhere = json!({"source": held["picture"]});
    let refused = refusal(&rig.sibling(), "upload_image", elsewhere).await;
    assert!(refused.starts_with("held:"), "{refused}");
}

#[tokio::test(start_paused = true)]
async fn a_card_is_edited_without_its_address_leaving_the_server() {
    let rig = Rig::new();
    let rss = "<rss version=\"2.0\"><channel><item><title>News</title></item></channel></rss>";
    rig.world.web.serve(FEED, Some(rss));
    let card = json!({"content": {"feed": FEED}, "name": "news"});
    rig.ok("show", card).await;
    let card = ok(&rig, "get_card", json!({"name": "news"})).await;
    assert!(!card.to_string().contains("secret-path"));
    let kept = &card["parts"][0]["content"]["feed"];
    let moved = json!({"content": {"markdown": kept}, "preview": true});
    let refused = refusal(&rig, "show", moved).await;
    assert!(refused.contains("another field"), "{refused}");
    let reads = rig.world.web.reads(FEED);
    let edited = json!({"content": {"feed": kept, "count": 3}, "name": "news"});
    ok(&rig, "show", edited).await;
    assert_eq!(rig.world.web.reads(FEED), reads + 1);
}

#[tokio::test(start_paused = true)]
async fn with_the_core_tools_the_page_has_runs_but_no_cards() {
    let rig = Rig::with(|setup| setup.surface = Surface::Core { max_wait: None });
    let run = ok(&rig, "clear_screen", json!({"block": false})).await;
    let wait = json!({"run_id": run["run_id"], "wait": 60});
    assert_eq!(ok(&rig, "get_run_status", wait).await["state"], "done");
    assert_eq!(ok(&rig, "overview", json!({})).await["plan"], Value::Null);
    assert!(ask(&rig, "show", json!({"content": "a"})).await.is_none());
}
