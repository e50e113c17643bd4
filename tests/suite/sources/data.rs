//! JSON through Jinja templates.

use serde_json::{Value, json};

use super::{Rig, assert_has};

fn with_data(rig: &Rig, value: Value, mut content: Value) -> Value {
    content["data"] = json!({"t": rig.serve("/t", value.to_string())});
    content
}

async fn filled(value: Value, markdown: &str) -> String {
    let rig = Rig::new();
    rig.shows(with_data(&rig, value, json!({"markdown": markdown})))
        .await
}

#[tokio::test]
async fn a_value_is_never_markdown() {
    let value = "# **a** <b>&amp; [c](d) `e` {{ 1 }} | 1.";
    for template in [
        "{{ t }}",
        "# {{ t }}",
        "**{{ t }}**",
        "`{{ t }}`",
        "{{ t|safe }}",
        "{{ t|e }}",
        "{{ [t]|join }}",
        "{% autoescape false %}{{ t }}{% endautoescape %}",
        "{% set x %}{{ t }}{% endset %}{{ x }}",
        "{% set x %}{% endset %}{{ x ~ t }}",
        "{% set x %}%s{% endset %}{{ x|format(t) }}",
        "{% macro m(v) %}{{ v }}{% endmacro %}{{ m(t) }}",
    ] {
        assert_eq!(filled(json!(value), template).await, value, "{template}");
    }
}

#[tokio::test]
async fn a_value_is_no_markdown_inside_a_payload_either() {
    let rig = Rig::new();
    for content in [
        json!({"template": "markdown", "payload": {"text": "{{ t }}"}}),
        json!({"template": "markdown", "payload": "{{ t }}"}),
        json!({"layout": [{"type": "markdown", "content": "{{ t }}"}]}),
        json!({"layout": [{"markdown": "{{ t }}"}]}),
        json!({"layout": [{"text": "{{ t }}"}]}),
    ] {
        let content = with_data(&rig, json!("# **a**"), content);
        assert_eq!(rig.shows(content.clone()).await, "# **a**", "{content}");
    }
}

#[tokio::test]
async fn numbers_print_as_a_person_would_write_them() {
    for (value, template, expected) in [
        (json!(0.1), "{{ t + 0.2 }}", "0.3"),
        (json!(0.1), "{{ (t + 0.2) ~ '°' }}", "0.3°"),
        (json!(284), "{{ (t / 23)|round(2) }}", "12.35"),
        (json!(51.50735092163086), "{{ t }}", "51.5073509216309"),
        (json!(38.722252), "{{ t }}", "38.722252"),
        (json!(21.0), "{{ t }}", "21"),
        // 200 words and signs.
        (json!(1), &format!("{{{{ -t{} }}}}", "+1".repeat(99)), "98"),
        (json!(-0.04), "{{ t|round(1) }}", "0"),
        (json!(1e-7), "{{ t }}", "0.0000001"),
        (
            json!(9_007_199_254_740_993_u64),
            "{{ t }}",
            "9007199254740993",
        ),
        (json!("21.46"), "{{ t|float|round(1) }}", "21.5"),
        (json!(2.5), "{{ '%.2f'|format(t) }}", "2.50"),
        (json!([1.5, null, true]), "{{ t }}", "1.5, –, true"),
    ] {
        assert_eq!(filled(value, template).await, expected, "{template}");
    }
}

#[tokio::test]
async fn loops_branches_and_slices_work_as_in_jinja() {
    let rows = json!([{"n": 3, "sub": [{"n": 4}]}, {"n": 1}, {"n": 2}]);
    let slices = format!(
        "{{%set x=t%}}{}{{{{ x|length }}}}",
        format!("{{%set x=x{}%}}", "[:]".repeat(60)).repeat(200)
    );
    for (template, expected) in [
        (
            "{% for r in t|sort(attribute='n') if r.n > 1 %}{{ r.n * 2 }}{{ '+' if not loop.last }}{% endfor %}",
            "4+6",
        ),
        (
            "{% for r in t recursive %}{{ r.n }}{% if r.sub %}({{ loop(r.sub) }}){% endif %}{% endfor %}",
            "3(4)12",
        ),
        (
            "{% for r in t[1:] + t[:1] %}{% if r.n == 3 %}{% break %}{% endif %}{{ r.n }}{% endfor %}",
            "12",
        ),
        (
            "{% if 0 < t[1].n < 1 %}a{% elif t[5] or 2 in [1, t[2].n] %}b{% else %}c{% endif %}",
            "b",
        ),
        (
            "{% for key, n in t[1]|items %}{{ key ~ n }}{% endfor %} {{ t[1].x|default('none') }}",
            "n1 none",
        ),
        ("{{ '#' * t|map(attribute='n')|sum }}", "######"),
        (&slices, "3"),
    ] {
        assert_eq!(filled(rows.clone(), template).await, expected);
    }
}

#[tokio::test]
async fn a_lone_list_or_number_draws_as_if_it_were_written_there() {
    let rig = Rig::new();
    let layout = |values, share| json!({"layout": [{"type": "line_chart", "values": values}, {"type": "progress", "value": share}]});
    let written = rig.card(layout(json!([1, 5.5, 3]), json!(40))).await;
    let live = layout(
        json!("{{ t.rows|map(attribute='n') }}"),
        json!("{{ t.share * 100 }}"),
    );
    let value = json!({"rows": [{"n": 1}, {"n": 5.5}, {"n": 3}], "share": 0.4});
    let live = rig.card(with_data(&rig, value, live)).await;
    assert_eq!(rig.draw(&live, 0), rig.draw(&written, 0));
}

#[tokio::test]
async fn a_value_is_never_structure() {
    let rig = Rig::new();
    let element = json!({"text": "a", "color": "red"});
    for content in [
        json!({"layout": "{{ t }}"}),
        json!({"layout": {"children": ["{{ t }}"]}}),
        json!({"layout": {"children": "{{ [t] }}"}}),
        json!({"template": "todo", "payload": {"items": ["{{ t }}"]}}),
    ] {
        let content = with_data(&rig, element.to_string().into(), content);
        assert_has(&rig.shows(content).await, &element.to_string());
    }
    let content = with_data(
        &rig,
        json!([element]),
        json!({"layout": {"children": "{{ t }}"}}),
    );
    assert_has(&rig.refusal(content).await, "not objects");
    let content = with_data(
        &rig,
        json!("/a.png"),
        json!({"layout": {"source": "{{ t }}"}}),
    );
    assert_has(
        &rig.refusal(content).await,
        "content.layout.source: cannot come from data",
    );
}

#[tokio::test]
async fn a_bad_template_is_refused_with_its_cause() {
    let rig = Rig::new();
    let long_sum = format!("{{{{ t.a{} }}}}", "+1".repeat(20_000));
    let branches = format!("{{%if t%}}{}{{%endif%}}", "{%elif t%}".repeat(6000));
    let again = |step: &str, times| {
        format!(
            "{{%set x='x'%}}{}{{{{ x|string }}}}",
            format!("{{%set x={step}%}}").repeat(times)
        )
    };
    let shared = format!("{{{{ {}1{} ~ '' }}}}", "[".repeat(12), "]*40".repeat(12));
    for (template, cause) in [
        ("{{ t.a ", "syntax error"),
        ("{{ u.a }}", "uses \"u\", but data names only t"),
        ("ok {{ t.b }}", "no such field at \"t.b\""),
        ("{{ t }}", "is an object"),
        ("{{ t.a|shout }}", "unknown filter"),
        (
            "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
            "too much work",
        ),
        ("{{ 'x' * 90000000 }}", "limit is 500000 steps"),
        (
            "{% set n = namespace() %}{% set n.x = n %}{{ n|string }}",
            "not offered",
        ),
        (&again("x~x", 99), "too much work"),
        (&again("[x,x]", 60), "too much work"),
        (&again("x|zip(x)", 60), "too much work"),
        (&again("[x]", 4000), "nested deeper"),
        (&again("dict(a=x)", 2000), "nested deeper"),
        (&shared, "too much work"),
        ("{{ ([t] * 99999999)|string }}", "too much work"),
        ("{{ 'x' * 70000 }}", "64 KiB"),
        (
            "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
            "recursion",
        ),
        (&long_sum, "limit of 200"),
        (&branches, "limit of 50"),
    ] {
        let error = rig
            .refusal(with_data(
                &rig,
                json!({"a": 1}),
                json!({"markdown": template}),
            ))
            .await;
        assert_has(&error, "content.markdown: ");
        assert_has(&error, cause);
    }
}

#[tokio::test]
async fn only_the_fields_that_are_used_are_kept_or_count_as_a_change() {
    let rig = Rig::new();
    let state =
        |time| json!({"state": "21", "at": time, "attributes": {"unit": "°C", "token": "SECRET"}});
    let content = json!({"markdown": "{{ t.state }} {{ t.attributes.unit }}"});
    let mut card = rig.card(with_data(&rig, state(1), content)).await;
    let before = card.data.clone();
    rig.serve("/t", state(2).to_string());
    assert_eq!(rig.read(&mut card).await.data, before);
    assert!(!serde_json::to_string(&before).unwrap().contains("SECRET"));
    assert_eq!(rig.words(&card, 0), "21 °C");
}

#[tokio::test]
async fn a_source_that_fails_or_stops_fitting_keeps_its_last_good_data() {
    let rig = Rig::new();
    let data = json!({"a": rig.serve("/a", r#"{"n": 1}"#), "b": rig.serve("/b", "2")});
    let mut card = rig
        .card(json!({"data": data, "markdown": "{{ a.n }} and {{ b }}"}))
        .await;
    rig.take_down("/a");
    rig.serve("/b", "3");
    let error = rig.read(&mut card).await.error.unwrap();
    assert_eq!(
        error.to_string(),
        "content.data.a: web.example answered 404 Not Found"
    );
    assert_eq!(rig.words(&card, 0), "1 and 3");
    rig.serve("/a", r#"{"message": "try later"}"#);
    assert_has(
        &rig.read(&mut card).await.error.unwrap().to_string(),
        "no such field",
    );
    assert_eq!(rig.words(&card, 0), "1 and 3");
}

#[tokio::test]
async fn a_process_that_lacks_a_named_source_keeps_the_data_and_says_so() {
    let rig = Rig::with(None, "sources.lounge.url = 'http://web.example/t'");
    rig.serve("/t", "21");
    let mut card = rig
        .card(json!({"data": {"t": "lounge"}, "markdown": "{{ t }}"}))
        .await;
    let other = Rig::new();
    assert_has(
        &other.read(&mut card).await.error.unwrap().to_string(),
        "lounge is not in this process's configuration",
    );
    assert_eq!(other.words(&card, 0), "21");
}

#[tokio::test]
async fn json_is_never_read_from_a_file_and_is_shortened_if_large() {
    let rig = Rig::new();
    let file = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/calendars/expected.json"
    );
    for source in [file.to_owned(), format!("file://{file}")] {
        let error = rig
            .value(json!({"json": source}), None, None)
            .await
            .unwrap_err();
        assert_has(&error.to_string(), "source.json: takes an http://");
    }
    let url = rig.serve(
        "/t",
        json!({"rows": vec![json!({"n": 1}); 50_000], "last": 1}).to_string(),
    );
    let value = rig.value(json!({"json": url}), None, None).await.unwrap();
    assert_eq!(
        (&value["rows"][100], &value["last"]),
        (&json!("… 49900 more"), &json!(1))
    );
}
