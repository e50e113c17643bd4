//! A checklist.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Template, page::Page};
use crate::domain::{
    error::Result,
    render::layout::{
        Drawing, Node, compound,
        elements::{Color, Item, List},
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Todo {
    title: Option<String>,
    /// Shown beside the title, before the count of what is done.
    date: Option<String>,
    /// Each may be a plain string.
    #[serde(default)]
    items: Vec<Task>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Task {
    text: String,
    #[serde(default)]
    done: bool,
    /// Smaller text at the right, such as when it is due.
    note: Option<String>,
    /// Draws it in red.
    #[serde(default)]
    highlight: bool,
}

impl Template for Todo {
    const DESCRIPTION: &str = "A checklist, with a count of what is done.";
    const EXAMPLE: &str = r#"{"title": "This week", "items": [
        {"text": "Book train tickets", "done": true},
        {"text": "Water the plants", "done": true},
        {"text": "Renew passport", "note": "Friday", "highlight": true},
        {"text": "Return library books", "note": "Sat"},
        "Fix the bike light"]}"#;

    fn draw(&self, page: Page) -> Result<Drawing> {
        page.draw([|page: &Page| self.layout(page)])
    }
}

impl Todo {
    fn layout(&self, page: &Page) -> Result<Node> {
        let heading = page.heading(&self.title, page.lang.say("To do", "待办事项", "やること"));
        let (date, total) = (page.date(&self.date), self.items.len());
        let done = self.items.iter().filter(|task| task.done).count();
        // The count alone is not worth a line of a strip.
        let is_counted = total > 0 && !heading.title.1.is_empty();
        let count = is_counted.then(|| format!("{done} / {total}"));
        let aside: Vec<_> = date.into_iter().chain(count).collect();
        let heading = heading.aside(".date", Some(aside.join("  ·  ")));
        if total == 0 {
            let message = ["Nothing to do", "暂无待办", "タスクなし"];
            return Ok(page.titled(heading, [page.nothing("check_circle", message)]));
        }
        let item = |task: &Task| Item {
            text: task.text.clone(),
            note: task.note.clone(),
            done: Some(task.done),
            color: task.highlight.then_some(Color::Red),
            bold: Some(task.highlight),
        };
        let list = List {
            items: self.items.iter().map(item).collect(),
            marker: None,
            gap: Some(page.row_gap()),
            divider: true,
            lines: Some(page.lines_each(total)),
        };
        let list = compound::list(&list, "", page.body, false, page.ruler);
        Ok(page.titled(heading, [list.fill()]))
    }
}
