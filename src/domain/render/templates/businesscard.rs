//! A business card or desk sign.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Template,
    page::{Page, field, given},
};
use crate::domain::{
    error::Result,
    render::{
        layout::{
            Align, Drawing, Node, Valign,
            build::{column, icon, qr, row, spacer},
        },
        palette::Ink,
        text::SMALLEST,
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Card {
    name: Option<String>,
    /// A job title.
    title: Option<String>,
    company: Option<String>,
    phone: Option<String>,
    email: Option<String>,
    website: Option<String>,
    address: Option<String>,
    /// Any other line, such as a chat handle.
    note: Option<String>,
    /// A link or text to show as a QR code.
    #[schemars(extend("exact" = true))]
    qr: Option<String>,
}

impl Card {
    fn layout(&self, page: &Page) -> Result<Node> {
        let code = self.qr.as_deref().filter(|text| !text.is_empty()).map(qr);
        let code = code
            .transpose()
            .map_err(|problem| page.invalid(".qr", problem))?;
        let contacts = self.contacts(page);
        let is_sign = contacts.is_empty() && code.is_none();
        let heads = [&self.name, &self.title, &self.company];
        if is_sign && heads.iter().all(|text| given(text).is_none()) {
            let message = ["Hello", "你好", "こんにちは"];
            return Ok(page.with_margins(page.nothing("person", message)));
        }
        let (body, align) = match is_sign {
            true => (self.sign(page), Align::Center),
            false => (
                self.card(page, contacts, code.unwrap_or_default().name(".qr")),
                Align::Left,
            ),
        };
        let band = field(
            ".company",
            &self.company,
            page.body.min(page.pick(12, 20, 32)),
        )
        .bold(true)
        .lines(if page.body > SMALLEST { 1 } else { 2 })
        .min_size(SMALLEST)
        .background(Ink::Black)
        .padding(page.margin(), page.pick(2, 8, 14))
        .align(align);
        Ok(column(0, [page.with_margins(body).fill(), band]))
    }

    fn contacts(&self, page: &Page) -> Vec<Node> {
        let small = if page.is_portrait() { 16 } else { 12 };
        let size = page.body.min(page.pick(small, 20, 32));
        let line = |(symbol, name, words): (&str, &str, &Option<String>)| {
            given(words)?;
            // The icons are not legible beside the smallest text.
            let symbol = icon(symbol, size * 6 / 5)
                .color(Ink::Red)
                .only_if(size > SMALLEST);
            // A smaller size reads better than a broken address.
            let lines = match size {
                SMALLEST => u32::MAX,
                ..=16 if name == ".address" || name == ".note" => 2,
                _ => 1,
            };
            let words = field(name, words, size).lines(lines);
            Some(row(size / 2, [symbol, words]).valign(Valign::Top))
        };
        let lines = [
            ("phone", ".phone", &self.phone),
            ("mail", ".email", &self.email),
            ("web", ".website", &self.website),
            ("location", ".address", &self.address),
            ("chat", ".note", &self.note),
        ];
        lines.into_iter().filter_map(line).collect()
    }

    fn name(&self, page: &Page, largest: u32) -> Node {
        let name = field(".name", &self.name, SMALLEST).bold(true);
        match page.ruler.width(&name) < page.width() {
            true => name.max_size(largest).lines(1),
            false => name.lines(3),
        }
    }

    fn role(&self, page: &Page, small: u32) -> Node {
        field(
            ".title",
            &self.title,
            page.body.min(page.pick(small, 20, 32)),
        )
        .lines(3)
    }

    /// With nothing but a name and a role.
    fn sign(&self, page: &Page) -> Node {
        let rule = page.red_rule().width(page.pick(24, 48, 96));
        let parts = [self.name(page, page.body * 3), rule, self.role(page, 16)];
        let gap = if page.is_strip() {
            1
        } else {
            page.pick(4, 12, 20)
        };
        column(gap, parts).centered()
    }

    fn card(&self, page: &Page, contacts: Vec<Node>, code: Node) -> Node {
        let name = self.name(page, page.body * page.pick(3, 4, 4) / 2);
        let head = column(0, [name, self.role(page, 12)]);
        let contacts = column(page.pick(0, page.body / 4, page.body / 4), contacts);
        let rule = page.red_rule().width(page.pick(24, 48, 96));
        if page.is_portrait() {
            column(page.pick(6, 8, 12), [head, rule, contacts, code])
        } else if page.is_small() {
            let side = (page.width() * 3 / 8).min(page.size.height);
            let side = side.max(page.ruler.width(&code).min(page.width() / 2));
            row(2, [column(0, [head, spacer(), contacts]), code.width(side)])
        } else {
            let lower = [
                contacts.valign(Valign::Middle),
                code.width(page.width() / 3),
            ];
            column(page.pick(0, 8, 12), [head, rule, row(4, lower).fill()])
        }
    }
}

impl Template for Card {
    const DESCRIPTION: &str = "A business card or desk sign, with an optional QR code.";
    const EXAMPLE: &str = r#"{"name": "Your Name", "title": "Product Designer",
        "company": "Example Studio", "phone": "+1 202 555 0100", "email": "hello@example.com",
        "website": "example.com", "qr": "https://example.com"}"#;

    fn draw(&self, page: Page) -> Result<Drawing> {
        page.draw([|page: &Page| self.layout(page)])
    }
}
