//! The exchanges recorded from hass-gicisky. It writes without response and we write with one;
//! and of its compressed blocks, which we do not send, only the digests are kept.

use ppclock::{
    adapters::fake::{FakeFirmware, Label},
    domain::{
        drivers::{
            Driver,
            gicisky::{
                CONTROL, DATA, Gicisky, advertisement::Advertisement, model::Model, payload::planes,
            },
        },
        gatt::WriteKind,
        render::frame::Frame,
    },
};
use serde_json::{Value, json};

use super::{
    Bench,
    replay::{self, Replay, Traced, bytes, deliver, digest, path, sighting, traces},
};
use crate::rig::warns;

fn cases() -> Vec<Value> {
    let cases = traces("gicisky")["cases"].as_array().unwrap().clone();
    assert_eq!(cases.len(), 17);
    cases
}

fn named(words: &str) -> Value {
    cases()
        .into_iter()
        .find(|case| case["name"].as_str().unwrap().contains(words))
        .unwrap()
}

fn model_and_card(case: &Value) -> (Model, Frame) {
    let heard =
        Advertisement::decode(&bytes(&case["device"]["manufacturer_data"]["5053"])).unwrap();
    let model = Model::find(heard.model, heard.firmware).unwrap();
    (
        model,
        replay::card("gicisky", &case["card"], model.panel.palette),
    )
}

fn exchange(case: &Value) -> Vec<(Traced, Vec<Vec<u8>>)> {
    replay::exchange(case, |name| if name == "control" { CONTROL } else { DATA })
}

fn upload(case: &Value) -> Value {
    json!({"source": path("gicisky", case["card"].as_str().unwrap())})
}

fn has_blocks(case: &Value) -> bool {
    case["payload_if_all_blocks_stored"].is_object()
}

#[test]
fn advertisements_are_read_as_the_reference_client_reads_them() {
    for heard in traces("gicisky")["advertisements"].as_array().unwrap() {
        let read = Gicisky.recognise(&sighting(heard)).and_then(|facts| {
            let size = facts.panel?.size;
            Some(json!({"model": facts.model, "width": size.width, "height": size.height, "volts": facts.battery_volts}))
        });
        let mut expected = heard["parsed"].clone();
        expected
            .as_object_mut()
            .map(|fields| fields.remove("percent"));
        assert_eq!(json!(read), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn every_trace_is_reproduced() {
    for case in cases().iter().filter(|case| !has_blocks(case)) {
        let (name, steps) = (case["name"].as_str().unwrap(), exchange(case));
        let bench = Bench::new(&Gicisky, Replay::new(case, &[CONTROL, DATA], &steps));
        let outcome = bench.rig.call("upload_image", upload(case)).await;
        assert_eq!(
            outcome.error.is_none(),
            case["result"] == "shown",
            "{name}: {:?}",
            outcome.error
        );
        let kind = WriteKind::WithResponse;
        let traced: Vec<_> = steps
            .into_iter()
            .map(|(write, _)| Traced { kind, ..write })
            .collect();
        let mut device = bench.fake.device();
        // Where the client gives up on short writes, we go on.
        let extra = usize::from(name.contains("180-byte"));
        assert_eq!(device.firmware.writes.len(), traced.len() + extra, "{name}");
        assert!(device.firmware.writes.starts_with(&traced), "{name}");
        assert!(!device.is_connected(), "{name}");
    }
}

#[tokio::test(start_paused = true)]
async fn blocks_are_sent_stored() {
    for case in cases().iter().filter(|case| has_blocks(case)) {
        let (model, card) = model_and_card(case);
        assert_eq!(digest(&planes(&card, &model)), case["unpacked"]);
        let bench = Bench::new(&Gicisky, Label::new(model));
        bench.show(&card).await;
        let writes = bench.writes();
        let payload: Vec<_> = writes[3..]
            .iter()
            .flat_map(|part| part[4..].to_vec())
            .collect();
        assert_eq!(digest(&payload), case["payload_if_all_blocks_stored"]);
        let start = [&[0x02], &(payload.len() as u32).to_le_bytes()[..], &[0x01]].concat();
        assert_eq!(writes[..3], [vec![0x01], start, vec![0x03]]);
    }
}

#[test]
fn the_fake_answers_the_reference_client_as_recorded_and_shows_its_card() {
    for case in &cases()[..9] {
        let (model, card) = model_and_card(case);
        let mut label = Label::new(model);
        for (write, answers) in exchange(case) {
            assert_eq!(deliver(&mut label, &write), answers, "{}", case["name"]);
        }
        assert_eq!(label.picture(), Some(&card));
    }
}

/// The first case's exchange, with this answer to one of its parts, counted from the last.
fn ending(from_last: usize, answers: &[&str]) -> (Bench<Replay>, Value) {
    let case = named("2.9\" three inks");
    let mut steps = exchange(&case);
    steps.iter_mut().nth_back(from_last).unwrap().1 = answers
        .iter()
        .map(|answer| hex::decode(answer).unwrap())
        .collect();
    (
        Bench::new(&Gicisky, Replay::new(&case, &[CONTROL, DATA], &steps)),
        upload(&case),
    )
}

#[tokio::test(start_paused = true)]
async fn a_request_past_the_end_is_unconfirmed_until_the_label_says_complete() {
    let (bench, card) = ending(0, &["050028000000"]);
    let data = bench.rig.ok("upload_image", card).await;
    assert!(
        data["acknowledged"] == false && warns(&data, "did not confirm"),
        "{data}"
    );
    let (bench, card) = ending(0, &["050028000000", "0508"]);
    assert_eq!(
        bench.rig.ok("upload_image", card).await["acknowledged"],
        true
    );
}

#[tokio::test(start_paused = true)]
async fn a_label_that_ends_before_the_last_part_is_no_success() {
    for answer in ["0508", "050028000000"] {
        let (bench, card) = ending(1, &[answer]);
        let failure = bench.rig.fail("upload_image", card).await;
        assert!(
            failure.message.contains("after 39 of its 40 parts"),
            "{failure:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_label_that_goes_round_in_a_circle_is_given_up() {
    let case = named("2.9\" three inks");
    let mut label = Replay::new(&case, &[CONTROL, DATA], &exchange(&case));
    label.unscripted =
        |before, bytes| (before.len() > 3).then(|| vec![0x05, 0, bytes[0] ^ 1, 0, 0, 0]);
    let failure = Bench::new(&Gicisky, label)
        .rig
        .fail("upload_image", upload(&case))
        .await;
    assert!(failure.message.contains("keeps asking"), "{failure:?}");
}
