//! What must hold when all calls are over, as a server that took no part sees it.

use std::time::Duration;

use ppclock::{adapters::fake::AnyFake, domain::render::frame::Frame};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{
    history::Ended,
    wish::{CALLS, CLIENTS, Timing, Wish, card_name},
};
use crate::rig::{Rig, frame_of};

/// Returns whether the screen could be held to the plan.
pub async fn check_outcome(rig: &Rig, fake: &AnyFake, calls: &[Ended]) -> bool {
    let plan = settled_plan(rig).await;
    let capture = async |slot: Option<u8>| rig.call("capture_screen", json!({"slot": slot})).await;
    for slot in [0, 1] {
        let holds = capture(Some(slot)).await.png.map(|png| frame_of(&png));
        check_place(calls, &format!("slot {slot}"), holds.as_ref());
    }
    let dashboard = capture(Some(3)).await.png.map(|png| frame_of(&png));
    let picture = fake.device().firmware.picture().cloned();
    // What an older tool drew but could not record stays until the next change.
    let is_stray = |call: &Ended| {
        let may_be_up = (matches!(call.wish, Wish::Face(_) | Wish::Slot(_))
            && call.may_have_drawn())
            || picture
                .as_ref()
                .is_some_and(|screen| call.wish.is_on(call.number, screen));
        may_be_up && (!call.is_ok() || call.is_unsure) && !matches!(call.wish, Wish::Show(_))
    };
    let screen = (!calls.iter().any(is_stray)).then_some(picture.as_ref());
    for client in 0..CLIENTS {
        check_place(calls, &format!("area {client}"), dashboard.as_ref());
        check_card(calls, client, &plan, screen);
    }
    let said = capture(None).await;
    if let Some(png) = said.png.filter(|_| said.data["on_show"] == true) {
        assert!(
            Some(frame_of(&png)) == picture,
            "the device does not show what is said to be on show"
        );
    }
    screen.is_some()
}

/// The runner brings the screen up to the plan within its longest back-off.
async fn settled_plan(rig: &Rig) -> Value {
    // It may have to take over first.
    sleep(Duration::from_secs(10)).await;
    for _ in 0..8 {
        let plan = rig.ok("get_plan", json!({})).await;
        if plan["on_screen"] == true {
            return plan;
        }
        sleep(Duration::from_secs(600)).await;
    }
    panic!(
        "the plan never reached the screen: {}",
        rig.ok("get_plan", json!({})).await
    );
}

/// A place holds what a call saved there, and that no later call overwrote. So nothing is lost,
/// and a call that was stopped left nothing behind.
fn check_place(calls: &[Ended], place: &str, holds: Option<&Frame>) {
    let own: Vec<_> = calls
        .iter()
        .filter(|call| call.place().as_deref() == Some(place))
        .collect();
    let mut saved = own.iter().filter(|call| call.is_saved());
    match own
        .iter()
        .find(|call| holds.is_some_and(|frame| call.wish.is_on(call.number, frame)))
    {
        None => assert!(saved.next().is_none(), "what was saved in {place} is lost"),
        Some(call) => {
            assert!(
                call.is_saved() || call.is_unsure,
                "{place} holds what gave {}",
                call.result
            );
            assert!(
                !saved.any(|later| later.began > call.ended),
                "{place} holds what was overwritten"
            );
        }
    }
}

/// A client's card is as its last sure call left it, or as an unsure one did since. Its picture is
/// on the screen if the plan says so, and only then. `screen` is `None` if it may be anything.
fn check_card(calls: &[Ended], client: usize, plan: &Value, screen: Option<Option<&Frame>>) {
    let name = card_name(client);
    let own = calls.iter().filter(|call| call.number / CALLS == client);
    let mut possible = vec![None];
    for call in own.clone() {
        let (left, took) = match call.wish {
            Wish::Show(Timing::For(_)) => (None, call.is_saved()),
            Wish::Show(timing) => (Some((timing, call)), call.is_saved()),
            Wish::Dismiss => (
                None,
                !call.is_unsure && call.result["data"]["removed"] == true,
            ),
            _ => continue,
        };
        if took {
            possible = vec![left];
        } else if call.is_unsure {
            possible.push(left);
        }
    }
    let is_on = |call: &Ended| {
        screen
            .flatten()
            .is_some_and(|screen| call.wish.is_on(call.number, screen))
    };
    let card = plan["cards"]
        .as_array()
        .unwrap()
        .iter()
        .find(|card| card["name"] == name);
    let is_showing = screen.is_some() && plan["showing"] == name;
    let fits = |left: &Option<(Timing, &Ended)>| match (card, left) {
        (Some(card), Some((timing, call))) => {
            card["during"] == json!(timing.during())
                && card["urgent"] == (*timing == Timing::Urgent)
                && (!is_showing || is_on(call))
        }
        (card, left) => card.is_none() && left.is_none(),
    };
    assert!(
        possible.iter().any(fits),
        "the card of {name} is wrong: {plan}"
    );
    let mut shows = own.filter(|call| matches!(call.wish, Wish::Show(_)));
    assert!(
        is_showing || !shows.any(is_on),
        "the card of {name} stayed up: {plan}"
    );
}
