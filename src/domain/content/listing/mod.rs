//! Items under headings, over as many pages as they need: an agenda, or headlines.
//!
//! The largest text at which all fits on one page is used. If none does, pages are set at a
//! size that can still be read across a room.

mod style;

use self::style::Style;
use crate::domain::{
    error::Result,
    render::{
        frame::Size,
        lang::Lang,
        layout::{Drawing, Renderer},
        templates::page::{Label, Page},
    },
    sources::feed::Feed,
};

const HEADLINES: u16 = 10;

pub struct Listing {
    /// At least one. The section that a page starts in gives the page its title.
    pub sections: Vec<Section>,
    /// Whether later sections get no pages of their own, but are cut short and counted.
    pub only_first_is_paged: bool,
    /// For the text of each item.
    pub most_lines: u32,
    /// An icon's name, and words.
    pub when_empty: (&'static str, Label),
}

pub struct Section {
    pub title: String,
    pub aside: String,
    pub items: Vec<Item>,
}

#[derive(Default)]
pub struct Item {
    /// Stands before the text, as a time does. Without it there is a bullet.
    pub lead: String,
    /// Takes the lead's place where there is room.
    pub long_lead: String,
    pub text: String,
    /// Shown where there is room for it beside the text.
    pub note: Option<String>,
}

impl Listing {
    pub fn headlines(feed: &Feed, count: Option<u16>, lang: Lang) -> Self {
        let headlines = feed.items.iter().take(count.unwrap_or(HEADLINES).into());
        let items = headlines.map(|headline| Item {
            text: headline.title.clone(),
            ..Item::default()
        });
        let section = Section {
            title: (feed.title.clone()).unwrap_or_else(|| lang.say("News", "最新消息", "ニュース")),
            aside: String::new(),
            items: items.collect(),
        };
        Self {
            sections: vec![section],
            only_first_is_paged: false,
            most_lines: 3,
            when_empty: ("coffee", ["No headlines", "暂无消息", "記事なし"]),
        }
    }

    fn items(&self) -> impl Iterator<Item = (usize, &Item)> {
        let sections = self.sections.iter().enumerate();
        sections.flat_map(|(index, section)| section.items.iter().map(move |item| (index, item)))
    }
}

/// Draws page `index % count`, and gives the count.
pub fn draw(
    listing: &Listing,
    index: usize,
    path: &str,
    size: Size,
    renderer: &Renderer,
) -> Result<(Drawing, usize)> {
    let page = Page::new(path, size, renderer);
    let bodies = page.pick([16, 14, 12], [24, 20, 16], [32, 28, 24]);
    let mut style = Style::new(listing, page, bodies[0])?;
    for &body in &bodies[1..] {
        if style.holds_all()? {
            break;
        }
        style = Style::new(listing, page, body)?;
    }
    let (pages, left_out) = style.pages()?;
    let index = index % pages.len();
    let is_last = index + 1 == pages.len();
    let number = (pages.len() > 1).then(|| format!("{}/{}", index + 1, pages.len()));
    let root = style.node(
        &pages[index],
        &number.unwrap_or_default(),
        if is_last { left_out } else { 0 },
    );
    Ok((page.draw_once(root)?, pages.len()))
}
