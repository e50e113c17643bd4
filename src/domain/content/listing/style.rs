//! A listing at one size of text: what goes on each page, and how it looks.

use super::{Item, Listing, Section};
use crate::domain::{
    error::Result,
    render::{
        layout::{Mark, Node, Valign, build},
        palette::Ink,
        templates::page::{Heading, Page},
    },
};

/// An item, with the index of its section.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    section: usize,
    item: &'a Item,
    height: u32,
}

/// One way to set a listing.
pub(super) struct Style<'a> {
    listing: &'a Listing,
    page: Page<'a>,
    long_leads: bool,
    lead_width: u32,
    /// The height below the title.
    room: u32,
    /// The height of a heading, and of the count of what is left out.
    small_line: u32,
}

impl<'a> Style<'a> {
    pub(super) fn new(listing: &'a Listing, mut page: Page<'a>, body: u32) -> Result<Self> {
        page.body = body;
        let mut style = Self {
            listing,
            page,
            long_leads: true,
            lead_width: 0,
            room: 0,
            small_line: 0,
        };
        style.lead_width = style.widest_lead();
        if style.text_width() < 13 * body {
            style.long_leads = false;
            style.lead_width = style.widest_lead();
        }
        let heading = style.heading(&listing.sections[0], "");
        let frame = page.titled(heading, [build::column(0, []).height(1)]);
        style.room =
            (page.size.height + 1).saturating_sub(page.ruler.height(frame, page.size.width)?);
        style.small_line = page
            .ruler
            .height(build::text("x", style.small()), page.width())?;
        Ok(style)
    }

    fn widest_lead(&self) -> u32 {
        let widths = self
            .listing
            .items()
            .map(|(_, item)| self.page.ruler.width(&self.lead(item)));
        widths.max().unwrap_or(0)
    }

    fn text_width(&self) -> u32 {
        self.page
            .width()
            .saturating_sub(self.lead_width + self.page.body / 2)
    }

    /// The size of a heading within the page.
    fn small(&self) -> u32 {
        self.page.minor().max(self.page.body.min(16))
    }

    fn gap(&self) -> u32 {
        self.page.body / self.page.pick(6, 3, 3)
    }

    fn lead(&self, item: &Item) -> Node {
        let lead = if self.long_leads {
            &item.long_lead
        } else {
            &item.lead
        };
        match lead {
            lead if lead.is_empty() => build::mark(Mark::Bullet, self.page.body).color(Ink::Red),
            lead => build::text(lead, self.page.body).bold(true).lines(1),
        }
    }

    fn text(&self, item: &Item) -> Node {
        // A narrow column needs more lines to say as much.
        let more = match self.text_width() / self.page.body {
            ..7 => 3,
            7..12 => 1,
            _ => 0,
        };
        build::text(&item.text, self.page.body).lines(self.listing.most_lines + more)
    }

    fn rows(&self) -> impl Iterator<Item = Result<Row<'a>>> {
        self.listing.items().map(|(section, item)| {
            let height = self.page.ruler.height(self.text(item), self.text_width())?;
            Ok(Row {
                section,
                item,
                height: height.min(self.room),
            })
        })
    }

    /// The height of these rows on one page, with the headings between them.
    fn height(&self, rows: &[Row]) -> u32 {
        let headings = rows
            .windows(2)
            .filter(|pair| pair[0].section != pair[1].section);
        let headings = headings.map(|_| self.small_line + self.gap() / 2);
        let parts = rows.iter().map(|row| row.height).chain(headings);
        parts
            .map(|height| height + self.gap())
            .sum::<u32>()
            .saturating_sub(self.gap())
    }

    /// Whether one page holds everything, with no text cut.
    pub(super) fn holds_all(&self) -> Result<bool> {
        let mut rows = Vec::new();
        for row in self.rows() {
            let row = row?;
            let whole = self
                .page
                .ruler
                .height(self.text(row.item).lines(9), self.text_width())?;
            rows.push(row);
            if whole > row.height || self.height(&rows) > self.room {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// At least one page, and how many items the last counts as left out.
    pub(super) fn pages(&self) -> Result<(Vec<Vec<Row<'a>>>, usize)> {
        let (mut pages, mut page) = (Vec::new(), Vec::new());
        let mut left = self.listing.items().count();
        for row in self.rows() {
            let row = row?;
            page.push(row);
            if page.len() > 1 && self.height(&page) > self.room {
                page.pop();
                if self.listing.only_first_is_paged && row.section > 0 {
                    break;
                }
                pages.push(std::mem::replace(&mut page, vec![row]));
            }
            left -= 1;
        }
        while left > 0 && self.height(&page) + self.gap() + self.small_line > self.room {
            // If the first section just fills the page, nothing of it is missing.
            left = page.pop_if(|row| row.section > 0).map_or(0, |_| left + 1);
        }
        pages.push(page);
        Ok((pages, left))
    }

    pub(super) fn node(&self, rows: &[Row], number: &str, left_out: usize) -> Node {
        let (page, sections) = (&self.page, &self.listing.sections);
        let Some(first) = rows.first() else {
            let (icon, words) = self.listing.when_empty;
            return page.titled(self.heading(&sections[0], ""), [page.nothing(icon, words)]);
        };
        let mut body = vec![self.row(first)];
        for pair in rows.windows(2) {
            if pair[0].section != pair[1].section {
                body.push(self.subheading(&sections[pair[1].section]));
            }
            body.push(self.row(&pair[1]));
        }
        if left_out > 0 {
            let words = page.lang.say(
                &format!("+{left_out} more"),
                &format!("另有 {left_out} 项"),
                &format!("ほか {left_out} 件"),
            );
            body.push(build::text(&words, page.minor()).lines(1));
        }
        page.titled(
            self.heading(&sections[first.section], number),
            [build::column(self.gap(), body)],
        )
    }

    /// It is kept to one line, so that every page has the same room.
    fn heading(&self, section: &Section, number: &str) -> Heading {
        let (page, size) = (&self.page, self.page.pick(12, 16, 24));
        let fits = |title: &str, aside: &str| {
            page.ruler.text_width(title, size, true)
                + size
                + page.ruler.text_width(aside, size, false)
                <= page.width()
        };
        let both = format!("{}  {number}", section.aside);
        let aside = if fits(&section.title, both.trim()) {
            both.trim()
        } else {
            number
        };
        let ends = section.title.char_indices().rev().map(|(end, _)| end);
        let shorter = ends.map(|end| format!("{}…", section.title[..end].trim_end()));
        let mut titles = [section.title.clone()].into_iter().chain(shorter);
        Heading {
            title: (
                "",
                titles.find(|title| fits(title, aside)).unwrap_or_default(),
            ),
            aside: ("", aside.into()),
        }
    }

    fn subheading(&self, section: &Section) -> Node {
        let title = build::text(&section.title, self.small())
            .bold(true)
            .lines(1);
        let line = build::column(0, [build::rule(1)])
            .fill()
            .valign(Valign::Middle);
        let parts =
            build::row(self.small() / 2, [title, line.height(self.small_line)]).color(Ink::Red);
        parts
            .valign(Valign::Bottom)
            .height(self.small_line + self.gap() / 2)
    }

    fn row(&self, row: &Row) -> Node {
        let (page, text) = (&self.page, self.text(row.item));
        let spare = self
            .text_width()
            .saturating_sub(page.ruler.width(&text) + page.body);
        let note = row.item.note.as_deref().and_then(|note| {
            // Of an address, the name of the place is enough.
            let short = note.split(',').next().unwrap_or(note);
            [note, short]
                .into_iter()
                .find(|it| page.ruler.text_width(it, page.minor(), false) <= spare)
        });
        let note = note.map(|note| {
            let note = build::text(note, page.minor()).lines(1);
            build::column(0, [note])
                .fit_content()
                .height(row.height)
                .valign(Valign::Middle)
        });
        let cells = [self.lead(row.item).width(self.lead_width), text.fill()];
        build::row(page.body / 2, cells.into_iter().chain(note))
            .valign(Valign::Top)
            .height(row.height)
    }
}
