//! A note.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Template,
    page::{NO_NOTES, Page, field, given},
};
use crate::domain::{
    error::Result,
    render::{
        layout::{
            Align, Drawing, Node,
            build::{column, rule, text},
            compound,
            elements::{Item, List},
        },
        palette::Ink,
        text::SMALLEST,
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Memo {
    /// Set as large as fits. Line breaks are kept.
    text: Option<String>,
    title: Option<String>,
    /// Bullet points below the text.
    #[serde(default)]
    items: Vec<String>,
    /// Shown beside the title.
    date: Option<String>,
    /// A signature, at the bottom right.
    footer: Option<String>,
}

impl Template for Memo {
    const DESCRIPTION: &str = "A note: a title, a text that is set as large as fits, a signature.";
    const EXAMPLE: &str = r#"{"title": "留言", "date": "2027-03-08", "footer": "—— 妈妈",
        "text": "晚饭在冰箱里，热三分钟就好。\n快递下午到，记得下楼取。\n出门带伞，傍晚有雨 ☔"}"#;

    fn draw(&self, page: Page) -> Result<Drawing> {
        page.draw([|page: &Page| self.layout(page)])
    }
}

impl Memo {
    fn layout(&self, page: &Page) -> Result<Node> {
        let footer = field(".footer", &self.footer, page.minor()).lines(2);
        let (title, date) = (given(&self.title), page.date(&self.date));
        // With nothing else to show, a title is the message.
        let lone = given(&self.text)
            .map(|words| (".text", words))
            .xor(title.map(|words| (".title", words)));
        if let Some((name, words)) = lone
            && words.chars().count() <= 60
            && date.is_none()
            && self.items.is_empty()
        {
            let words = text(words, SMALLEST).max_size(page.pick(24, 56, 96));
            let words = words.name(name).lines(60).bold(true);
            let line = rule(page.pick(2, 4, 6)).width(page.pick(24, 48, 96));
            let parts = column(page.pick(4, 12, 20), [words, line.color(Ink::Red), footer]);
            return Ok(page.with_margins(parts.centered()));
        }
        let heading = page.heading(&self.title, page.lang.say("Memo", "便笺", "メモ"));
        let [words, list] = self.body(page);
        let body = [words, list, footer.align(Align::Right)];
        Ok(page.titled(heading.aside(".date", date), body))
    }

    fn body(&self, page: &Page) -> [Node; 2] {
        if self.items.is_empty() {
            let words = field(".text", &self.text, SMALLEST);

            let nothing = page.nothing("edit", NO_NOTES).only_if(words.is_absent());
            return [
                words.max_size(page.body + page.pick(4, 4, 8)).fill(),
                nothing,
            ];
        }
        let item = |text: &String| Item {
            text: text.clone(),
            ..Item::default()
        };
        let list = List {
            items: self.items.iter().map(item).collect(),
            ..List::default()
        };
        let list = compound::list(&list, "", page.body, false, page.ruler);
        [field(".text", &self.text, page.body), list.fill()]
    }
}
