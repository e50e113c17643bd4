//! Numbers, gaps, times and weather codes are drawn as they were meant.

use serde_json::json;

use super::{sight::Screen, *};

#[test]
fn a_number_is_drawn_without_noise_and_a_string_as_typed() {
    let tile = |value: Value| draw("metrics", json!({"items": [{"value": value}]})).picture;
    for (number, words) in [
        (21.700000000000003, "21.7"),
        (-0.30000000000000004, "-0.3"),
        (-0.0, "0"),
        (0.1 + 0.2 - 0.3, "0"),
        (1.6e-19, "1.6e-19"),
        (1.0841000000000003, "1.0841"),
        (f64::from(21.7_f32), "21.7"),
        (12.347826086956522, "12.35"),
        (1234567.891, "1234567.891"),
        (51.50735091, "51.50735091"),
        (0.00001, "0.00001"),
    ] {
        assert_eq!(tile(number.into()), tile(words.into()), "{number}");
    }
    for typed in ["21.700000000000003", "-0.0", "1.50"] {
        for (name, payload) in [("memo", json!(typed)), ("weather", json!({"high": typed}))] {
            assert!(draw(name, payload).text.concat().contains(typed), "{name}");
        }
    }
    let weather = |now: Value, high: Value| {
        draw("weather", json!({"temperature": now, "high": high})).picture
    };
    assert_eq!(
        weather(json!(-0.0), json!(-0.04)),
        weather(json!("0°"), json!("0°"))
    );
}

#[test]
fn a_weeks_forecast_keeps_each_figure_whole() {
    for (high, low) in [(30.5, 18.5), (-10.5, -22.5)] {
        let day = json!({"day": "Mon", "condition": "sunny", "high": high, "low": low});
        let payload = json!({"temperature": 5, "forecast": vec![day; 7]});
        for size in [PAGE, PANELS[1], PANELS[2], OTHER_SIZES[0], OTHER_SIZES[1]] {
            let drawing = attempt("weather", payload.clone(), size).unwrap();
            assert_eq!(drawing.findings, [], "{size}");
            let screen = Screen::new(&drawing.picture.mono);
            assert!(
                [high, low]
                    .iter()
                    .all(|n| screen.find(&format!("{n}°")).is_some()),
                "{size}"
            );
        }
    }
}

#[test]
fn a_loss_is_red_and_its_price_is_not() {
    for (change, ink) in [
        ("-2.4%", Ink::Red),
        ("+2.4%", Ink::Black),
        ("-0.0%", Ink::Black),
    ] {
        for count in [1, 20] {
            let items = vec![json!({"label": "A", "value": 187, "change": change}); count];
            let drawing = draw("metrics", json!({"items": items}));
            let screen = Screen::new(&drawing.picture.colour);
            let inks = [change, "187"].map(|words| screen.find(words).unwrap().0);
            assert_eq!(inks, [ink, Ink::Black], "{change}");
        }
    }
}

#[test]
fn a_negative_bar_is_red() {
    let chart = json!({"values": [10, -10], "bare": true, "padding": 0});
    let [left, top, _, bottom] = bounds(&custom(chart, 60, 101).picture.colour, Ink::Red).unwrap();
    assert_eq!((left > 30, top, bottom), (true, 50, 101));
}

#[test]
fn a_missing_reading_is_a_gap() {
    for kind in ["line_chart", "bar_chart"] {
        let chart = |gap: Value| {
            let layout =
                json!({"type": kind, "values": [1, "2", gap, 4, 5], "bare": true, "padding": 0});
            custom(layout, 100, 50).picture.mono
        };
        let middle_is_inked = |frame: Frame| (0..50).any(|y| frame.get(50, y) == Ink::Black);
        assert!(middle_is_inked(chart(json!(0))));
        for gap in [
            Value::Null,
            json!("unavailable"),
            json!("Unknown"),
            json!("NaN"),
        ] {
            assert!(!middle_is_inked(chart(gap)), "{kind}");
        }
    }
    let alone =
        json!({"type": "line_chart", "values": [null, 3, null, 1, 2], "bare": true, "padding": 0});
    assert_eq!(custom(alone, 106, 50).picture.mono.get(28, 3), Ink::Black);
    let history = |gap: Value| draw("metrics", json!([{"history": [1, 2, gap, 4]}])).picture;
    assert_eq!(history(json!("unavailable")), history(Value::Null));
    assert_ne!(history(json!(0)), history(Value::Null));
    assert_eq!(
        report(&draw("custom", json!({"values": [null]}))),
        [("payload", Kind::Empty)]
    );
    assert!(
        refusal("custom", json!({"values": [1, "many"]}))
            .starts_with("payload.values[1]: takes a number")
    );
}

#[test]
fn a_line_gives_up_its_whole_time_and_nothing_else() {
    for (line, time, title) in [
        ("09:00 – 10:00 Talk", "09:00 – 10:00", "Talk"),
        ("09:00-10:00 Talk", "09:00-10:00", "Talk"),
        ("9:00 am to 1:30 PM Talk", "9:00 am to 1:30 PM", "Talk"),
        ("9-10am Talk", "9-10am", "Talk"),
        ("09:00 - Talk", "09:00", "Talk"),
        ("09:00 - 3 talks", "09:00", "3 talks"),
        ("09:00 Amsterdam", "09:00", "Amsterdam"),
        ("09:00至10:00开会", "09:00至10:00", "开会"),
        ("14:00: Talk", "14:00", "Talk"),
        ("10:00–11:00, Talk", "10:00–11:00", "Talk"),
        ("12:00 | Talk", "12:00", "Talk"),
        ("9:00：开会", "9:00", "开会"),
        ("9.30 Talk", "9.30", "Talk"),
        ("09.47 Train", "09.47", "Train"),
        ("9.30-10.15 Talk", "9.30-10.15", "Talk"),
        ("2.30pm Talk", "2.30pm", "Talk"),
        ("9.30 Uhr Vortrag", "9.30 Uhr", "Vortrag"),
        ("9h30 Cours", "9h30", "Cours"),
        ("14h – 15h30 Cours", "14h – 15h30", "Cours"),
        ("上午9:00 开会", "上午9:00", "开会"),
        ("下午3点半开会", "下午3点半", "开会"),
        ("9点30分开会", "9点30分", "开会"),
        ("午後3時〜4時 会議", "午後3時〜4時", "会議"),
        ("오전 9시 30분 회의", "오전 9시 30분", "회의"),
        ("9.99 Netflix", "", "9.99 Netflix"),
        ("4.50 Coffee", "", "4.50 Coffee"),
        ("9.30 € parking", "", "9.30 € parking"),
        ("12.50 EUR lunch", "", "12.50 EUR lunch"),
        ("9.30 euros for parking", "", "9.30 euros for parking"),
        ("9.30元午饭", "", "9.30元午饭"),
        ("10.50 km run", "", "10.50 km run"),
        ("3.12 upgrade", "", "3.12 upgrade"),
        ("22.04 upgrade", "", "22.04 upgrade"),
        ("10.15.7 upgrade", "", "10.15.7 upgrade"),
        ("9.3 release", "", "9.3 release"),
        ("1h30 of practice", "", "1h30 of practice"),
        ("2時間 勉強", "", "2時間 勉強"),
        ("3点建议", "", "3点建议"),
        ("8点建议", "", "8点建议"),
        ("3点 开会", "3点", "开会"),
        ("4点半接孩子", "4点半", "接孩子"),
        ("7時半のニュース", "", "7時半のニュース"),
        ("8h sleep", "", "8h sleep"),
        ("24h Support", "", "24h Support"),
        ("上午3个会", "", "上午3个会"),
        ("1: Talk", "", "1: Talk"),
        ("3 talks", "", "3 talks"),
    ] {
        let exact = draw("schedule", json!([{"time": time, "title": title}]));
        assert_eq!(
            draw("schedule", json!([line])).picture,
            exact.picture,
            "{line}"
        );
    }
}

#[test]
fn a_doubtful_time_is_one_in_a_list_that_is_written_that_way() {
    let texts = |first| {
        draw("schedule", json!([first, "1.30 Lunch"]))
            .text
            .split_off(3)
    };
    assert_eq!(texts("9.30 Talk"), ["1.30", "Lunch"]);
    assert_eq!(texts("9:30 Talk"), ["1.30 Lunch"]);
    let beside_duration = draw("schedule", json!(["12h Fasting", "1.30 Lunch"]));
    assert!(beside_duration.text.contains(&"1.30 Lunch".into()));
}

#[test]
fn weather_codes_and_home_assistants_states_get_icons() {
    let day = |day: Value| draw("weather", json!({"lang": "en", "forecast": [day]})).picture;
    for (icon, conditions) in [
        ("sun", json!([0, "1", "sunny", "Sonnig"])),
        ("moon", json!(["clear-night"])),
        (
            "partly_cloudy",
            json!([2, "2.0", "partlycloudy", "PartlyCloudy"]),
        ),
        ("cloud", json!([3.0, "cloudy", "Bewölkt"])),
        ("fog", json!([45, 48, "fog"])),
        (
            "rain",
            json!([
                51, 53, 55, 56, 57, 61, 63, 65, 66, 67, 80, 81, 82, "rainy", "pouring"
            ]),
        ),
        (
            "snow",
            json!([71, 73, 75, 77, 85, 86, "snowy", "snowy-rainy", "hail"]),
        ),
        ("storm", json!([95, 96, 99, "lightning", "lightning-rainy"])),
        ("wind", json!(["windy", "windy-variant"])),
        ("warning", json!(["exceptional"])),
    ] {
        for condition in conditions.as_array().unwrap() {
            assert_eq!(
                day(json!({"condition": condition})),
                day(json!({"icon": icon})),
                "{condition}"
            );
        }
    }
    let now =
        |condition: Value| draw("weather", json!({"condition": condition, "lang": "zh"})).picture;
    assert_eq!(now(json!(61)), now(json!("小雨")));
}

#[test]
fn a_gauge_or_bar_with_no_reading_shows_a_dash_and_no_zero() {
    for gap in [Value::Null, json!("unavailable")] {
        for kind in ["gauge", "progress"] {
            let drawing = draw(
                "custom",
                json!({"type": kind, "value": gap, "label": "Tank"}),
            );
            let text = drawing.text.concat();
            assert!(text.contains('–') && !text.contains('0'), "{text}");
            assert_eq!(report(&drawing), [("payload", Kind::Empty)]);
            assert!(refusal("custom", json!({"type": kind})).contains("value: is missing"));
        }
        assert_eq!(
            draw("metrics", json!([{"label": "Tank", "progress": gap}])),
            draw("metrics", json!([{"label": "Tank"}]))
        );
    }
}
