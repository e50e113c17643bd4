//! Every template at every size, and the use of the room that there is.

use ppclock::domain::render::templates::{NAMES, catalog, render_content};
use serde_json::json;

use super::{sight::Screen, *};

fn example(name: &str) -> Value {
    catalog(Some(name))["templates"][0]["example"].clone()
}

fn assert_shows(drawing: &Drawing, words: impl IntoIterator<Item = impl AsRef<str>>) {
    assert_eq!(drawing.findings, []);
    let screen = Screen::new(&drawing.picture.mono);
    for word in words {
        assert!(screen.find(word.as_ref()).is_some(), "{}", word.as_ref());
    }
}

#[test]
fn every_example_fits_in_portrait_and_in_half_or_a_quarter_of_a_page() {
    for &name in NAMES.iter().filter(|name| **name != "custom") {
        for size in &OTHER_SIZES[..7] {
            let drawing = attempt(name, example(name), *size).unwrap();
            assert_eq!(drawing.findings, [], "{name} in {size}");
        }
    }
}

#[test]
fn an_empty_template_is_tidy_at_every_size() {
    for &name in NAMES
        .iter()
        .filter(|name| !["qrcode", "calendar"].contains(name))
    {
        for size in OTHER_SIZES {
            let drawing = attempt(name, json!({"lang": "en"}), size);
            let findings = drawing.map_or(vec![], |drawing| drawing.findings);
            assert_eq!(findings, [], "{name} in {size}");
        }
    }
}

#[test]
fn forty_eight_short_tasks_flow_into_columns_in_order() {
    let tasks: Vec<_> = (10..58).map(|n| format!("Job{n}")).collect();
    let drawing = draw("todo", json!({"items": tasks}));
    assert_shows(&drawing, &tasks);
    let screen = Screen::new(&drawing.picture.mono);
    let places = tasks.iter().map(|task| screen.find(task).unwrap());
    assert!(places.is_sorted_by(|a, b| b.1 > a.1 + 40 || b.1 > a.1 - 40 && b.2 > a.2));
}

#[test]
fn a_day_of_three_events_keeps_its_locations() {
    let places = [
        "Conference room B, second floor",
        "The Old Station Cafe, High Street",
        "Riverside Dental Practice",
    ];
    let items = places
        .map(|place| json!({"time": "09:00", "title": "Quarterly planning", "location": place}));
    for size in [PAGE, Size::new(300, 400), Size::new(400, 150)] {
        assert_shows(
            &attempt("schedule", json!({"items": items}), size).unwrap(),
            ["floor", "Street", "Practice"],
        );
    }
}

#[test]
fn one_endless_item_takes_the_room_that_the_others_leave() {
    let drawing = draw("todo", json!(["First", "word ".repeat(900), "Last"]));
    assert_eq!(report(&drawing), [("payload.items[1]", Kind::Cut)]);
    let (_, _, y) = Screen::new(&drawing.picture.mono).find("Last").unwrap();
    assert!(y > 240, "{y}");
}

#[test]
fn long_titles_and_table_cells_wrap_while_there_is_room() {
    assert_shows(
        &draw("todo", json!({"title": "Two\nlines"})),
        ["Two", "lines"],
    );
    let long = "A rather long line that no single row of this page can hold, at any size at all, to its end";
    assert_shows(
        &draw(
            "todo",
            json!({"title": long, "date": "Today", "items": ["a"]}),
        ),
        ["end", "Today"],
    );
    assert_shows(
        &draw("custom", json!({"rows": [["Cancelled", long]]})),
        ["Cancelled", "end"],
    );
}

#[test]
fn a_forecasts_credit_keeps_its_room() {
    let mut payload = example("weather");
    payload["credit"] = "Open-Meteo.com".into();
    for size in PANELS {
        assert_shows(
            &attempt("weather", payload.clone(), size).unwrap(),
            ["Open-Meteo.com"],
        );
    }
    for size in OTHER_SIZES {
        let frame = attempt("weather", payload.clone(), size)
            .unwrap()
            .picture
            .mono;
        assert!(
            Screen::new(&frame).find("Open-Meteo.com").is_some(),
            "{size}"
        );
    }
}

#[test]
fn an_areas_content_is_a_layout_or_a_template() {
    let size = Size::new(200, 150);
    let content = |content| render_content(content, "content", size, &renderer());
    let templated = json!({"template": "todo", "payload": {"items": ["Tea"]}});
    for (given, name, payload) in [
        (templated.clone(), "todo", json!(["Tea"])),
        (templated.to_string().into(), "todo", json!(["Tea"])),
        (json!({"template": "calendar"}), "calendar", json!({})),
        (json!({"text": "Hi"}), "custom", json!("Hi")),
    ] {
        assert_eq!(
            content(given).unwrap(),
            attempt(name, payload, size).unwrap()
        );
    }
    for (given, message) in [
        (
            json!({"template": "poster"}),
            "content.template: takes one of schedule",
        ),
        (json!({"payload": {}}), "content.template: is missing"),
        (
            json!({"template": "todo", "items": []}),
            "content.items: is not known",
        ),
        (
            json!({"template": "todo", "payload": {"x": 1}}),
            "content.payload.x: is not known",
        ),
    ] {
        let found = content(given).unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
}

#[test]
fn a_right_to_left_list_starts_at_the_right() {
    for (word, from_right) in [("חלב", true), ("اجتماع", true), ("Milk", false)] {
        let mut items = vec![json!({"text": word}); 12];
        items[0]["color"] = "red".into();
        let drawing = custom(
            json!({"items": items, "marker": "check", "padding": 0}),
            200,
            140,
        );
        assert_eq!(drawing.findings, []);
        let [left, _, right, _] = bounds(&drawing.picture.colour, Ink::Red).unwrap();
        let (_, x, _) = Screen::new(&drawing.picture.colour).find(word).unwrap();
        // The check box is at the very edge, and the word is clear of it.
        let edge = if from_right { 200 - right } else { left };
        assert!(edge == 0 && (18..182).contains(&x), "{word}: {edge}, {x}");
    }
}

#[test]
fn a_pill_wraps_before_its_neighbour_loses_a_number_and_keeps_its_text_inside() {
    let pill = json!({"text": "It will be more or less so", "background": "red", "padding_x": 4, "radius": 40});
    let drawing = custom(
        json!({"type": "row", "valign": "top", "children": [{"text": "-4.5 °C", "min_size": 16}, pill]}),
        128,
        296,
    );
    assert_shows(&drawing, ["-4.5 °C", "It", "so"]);
}

#[test]
fn a_weeks_forecast_fits_a_quarter_of_a_page_with_no_name_cut() {
    for (names, shown) in [
        ("Tue Wed Thu Fri Sat Sun Mon", "Mo"),
        (
            "Tuesday Wednesday Thursday Friday Saturday Sunday Monday",
            "Mo",
        ),
        ("周二 周三 周四 周五 周六 周日 周一", "四"),
    ] {
        let day =
            |(name, high)| json!({"day": name, "condition": "Rain", "high": high, "low": -12});
        let mut payload = example("weather");
        payload["forecast"] = names.split(' ').zip(31..).map(day).collect();
        let mut drawing = attempt("weather", payload, Size::new(200, 150)).unwrap();
        drawing.findings.retain(|it| it.kind != Kind::Shrunk);
        assert_shows(&drawing, [shown, "31°", "37°"]);
    }
}

#[test]
fn a_crowded_schedule_leaves_out_details_before_events() {
    let items = json!([
        {"time": "09:00", "end": "09:30", "title": "Stand-up", "location": "Room 4"},
        {"time": "10:30", "end": "12:00", "title": "Quarterly planning and the budget review",
            "location": "Conference room B, second floor", "note": "Bring the figures"},
        {"time": "12:30", "title": "Lunch with the new starters", "location": "The Old Station Cafe"},
        {"time": "14:00", "title": "Demo"},
        {"time": "16:00", "title": "Dentist", "location": "Riverside Dental Practice"},
        {"time": "18:30", "title": "Badminton"},
    ]);
    let mut drawing = attempt("schedule", items, Size::new(296, 128)).unwrap();
    let omitted = ["0].end", "1].end", "1].location", "1].note", "2].location"];
    let omitted = omitted.map(|field| format!("payload.items[{field}"));
    assert_eq!(
        report(&drawing),
        omitted.each_ref().map(|it| (it.as_str(), Kind::Hidden))
    );
    drawing.findings.clear();
    assert_shows(&drawing, ["Room 4", "review", "Practice", "Badminton"]);
}

#[test]
fn a_long_note_in_a_schedule_is_cut_and_not_dropped() {
    let drawing = draw(
        "schedule",
        json!([{"title": "Talk", "note": "word ".repeat(3000)}]),
    );
    assert_eq!(report(&drawing), [("payload.items[0].note", Kind::Cut)]);
}

#[test]
fn right_to_left_metrics_start_at_the_right_and_units_follow_their_numbers() {
    let items = json!([
        {"label": "דיסק", "value": 17, "unit": "ms"},
        {"label": "יעד", "value": 64},
    ]);
    let frame = draw("metrics", items).picture.colour;
    let screen = Screen::new(&frame);
    let [first, unit, second] = ["17", "ms", "64"].map(|words| screen.find(words).unwrap().1);
    assert!(
        second < 200 && 280 < first && first < unit,
        "{first} {unit} {second}"
    );

    let bar = json!([{"label": "דיסק", "progress": 25, "highlight": true}]);
    let frame = draw("metrics", bar).picture.colour;
    let [.., bottom] = bounds(&frame, Ink::Red).unwrap();
    assert_eq!(
        [40, 360].map(|x| frame.get(x, bottom - 8)),
        [Ink::White, Ink::Red]
    );
}
