//! The table of tools.

use ppclock::{
    app::{self, Surface},
    domain::schema,
    ports::Toolbox,
};
use serde_json::Value;

use crate::rig::Rig;

const ALL: Surface = Surface::All { max_wait: None };

#[test]
fn the_core_surface_is_exactly_the_13_and_always_waits() {
    let tools = app::tools(Surface::Core { max_wait: None });
    let names: Vec<_> = tools.iter().map(|tool| tool.name).collect();
    let expected = "scan_devices device_status set_time set_mode toggle upload_image render_template countdown \
        countdown_off calendar_text set_sleep clear_screen raw_send";
    assert_eq!(names.join(" "), expected);
    assert!(
        tools
            .iter()
            .all(|tool| tool.schema["properties"]["block"].is_null())
    );
}

#[test]
fn every_schema_is_flat_and_its_example_fits_it() {
    fn assert_flat(schema: &Value) {
        if let Some(forms) = schema["anyOf"].as_array() {
            assert_eq!(forms[0]["type"], "string");
            return forms.iter().for_each(assert_flat);
        }
        let known = [
            "type",
            "description",
            "default",
            "enum",
            "minimum",
            "maximum",
            "minItems",
            "maxItems",
            "items",
            "properties",
            "required",
            "additionalProperties",
        ];
        assert!(
            schema
                .as_object()
                .unwrap()
                .keys()
                .all(|key| known.contains(&key.as_str())),
            "{schema}"
        );
        assert!(
            schema["type"].is_string()
                && (schema["type"] == "array") == schema["items"].is_object(),
            "{schema}"
        );
        schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(_, property)| property)
            .chain(schema.get("items"))
            .for_each(assert_flat);
    }
    let tools = app::tools(ALL);
    assert!(tools.len() < 30);
    for tool in tools {
        assert_flat(&tool.schema);
        schema::conform(
            &tool.schema,
            &mut serde_json::from_str(tool.example).unwrap(),
            tool.name,
        )
        .unwrap();
    }
}

#[tokio::test]
async fn the_guide_tools_give_the_prompts_text() {
    let rig = Rig::new();
    assert!((200..2048).contains(&rig.app.instructions().len()));
    let listed = rig.ok("list_mcp_usage_guides", Value::Null).await;
    assert_eq!(
        (
            listed["guides"].as_array().unwrap().len(),
            rig.app.guides().len()
        ),
        (4, 4)
    );
    for guide in rig.app.guides() {
        assert_eq!(
            rig.ok(
                "get_mcp_usage_guide",
                serde_json::json!({"name": guide.name})
            )
            .await["text"],
            guide.text
        );
    }
}
