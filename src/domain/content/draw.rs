//! From a content and its data to one page.

use jiff::{Timestamp, ZonedDateTime};

use super::{
    Content, Data, Form, Held, LAYOUT, agenda,
    data::unread,
    footer::StaleMark,
    forecast,
    listing::{self, Listing},
    payload, payload_field, picture,
};
use crate::domain::{
    caller::Caller,
    error::{Error, Result},
    render::{
        frame::Size,
        layout::{Drawing, Renderer},
        templates::{self, markdown},
    },
    sources::calendar::midnight,
};

#[derive(Clone, Debug)]
pub struct Moment {
    pub now: ZonedDateTime,
    /// How often the page has been turned.
    pub turn: u64,
    /// When the data was read, if it is to be marked as old.
    pub stale_since: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    pub drawing: Drawing,
    /// How many pages take turns.
    pub pages: usize,
    /// When time alone next changes the pixels.
    pub until: Option<Timestamp>,
}

impl Page {
    fn of((drawing, pages): (Drawing, usize)) -> Self {
        let until = None;
        Self {
            drawing,
            pages,
            until,
        }
    }
}

pub(super) fn next_midnight(now: &ZonedDateTime) -> Option<Timestamp> {
    Some(midnight(now.date().tomorrow().ok()?, now.time_zone()))
}

fn earliest(a: Option<Timestamp>, b: Option<Timestamp>) -> Option<Timestamp> {
    a.into_iter().chain(b).min()
}

/// Draws page `turn % pages`. A slideshow's files are opened as `renderer.caller`.
///
/// On turn 0 a fault in any page of a list is an error, so that a new card is checked whole.
/// Later it is one only on that page's turn. The drawing is `secret` if any page is.
pub fn draw(
    content: &Content,
    data: &Data,
    size: Size,
    moment: &Moment,
    renderer: &Renderer,
) -> Result<Page> {
    let renderer = &Renderer {
        today: moment.now.date(),
        ..renderer.clone()
    };
    let now = &moment.now;
    let at = |size| {
        let painter = Painter {
            data,
            size,
            now,
            renderer,
        };
        painter.content(content, moment.turn)
    };
    let mut page = at(size)?;
    if let Some(since) = moment.stale_since {
        let mark = StaleMark::new(since, &moment.now, size, renderer)?;
        // A photo can spare a corner, and may have been made for exactly this size.
        let is_picture =
            |form: &Form| matches!(form, Form::Picture { .. } | Form::Slideshow { .. });
        let is_photo = page.drawing.text.is_empty() && content.0.iter().any(is_picture);
        if let Some(smaller) = mark.room_needed(&page.drawing).filter(|_| !is_photo) {
            page = at(smaller)?;
        }
        page.drawing = mark.put_on(page.drawing, renderer);
        if moment.now.time_zone().to_datetime(since).date() == moment.now.date() {
            page.until = earliest(page.until, next_midnight(&moment.now));
        }
    }
    Ok(page)
}

struct Painter<'a> {
    data: &'a Data,
    size: Size,
    now: &'a ZonedDateTime,
    renderer: &'a Renderer<'a>,
}

impl Painter<'_> {
    fn content(&self, content: &Content, turn: u64) -> Result<Page> {
        let forms: Vec<_> = content.forms().collect();
        if let [(path, form)] = &forms[..] {
            return self.form(form, turn as usize, path);
        }
        let (mut counts, mut until, mut secret) = (Vec::new(), None, false);
        for (path, form) in &forms {
            counts.push(match form {
                // Pictures are slow to draw, and were checked when they were read.
                Form::Picture { .. } => 1,
                Form::Slideshow { .. } => self.slides(form).len().max(1),
                _ => match self.form(form, 0, path) {
                    Ok(page) => {
                        until = earliest(until, page.until);
                        secret |= page.drawing.secret;
                        page.pages
                    }
                    Err(Error::Invalid { .. }) if turn > 0 => 1,
                    Err(error) => return Err(error),
                },
            });
        }
        let pages: usize = counts.iter().sum();
        let mut index = (turn % pages.max(1) as u64) as usize;
        for ((path, form), count) in forms.iter().zip(counts) {
            if index < count {
                let mut drawing = self.form(form, index, path)?.drawing;
                drawing.secret |= secret;
                return Ok(Page {
                    drawing,
                    pages,
                    until,
                });
            }
            index -= count;
        }
        Err(Error::Internal("a content has no pages".into()))
    }

    /// What each of the form's sources holds, leaving out those that were never read.
    fn held(&self, form: &Form) -> Vec<&Held> {
        form.needs()
            .iter()
            .filter_map(|(_, need)| self.data.held(need))
            .collect()
    }

    fn slides(&self, form: &Form) -> &[String] {
        match self.held(form)[..] {
            [Held::Folder(files)] => files,
            _ => &[],
        }
    }

    /// Page `index % pages` of one form.
    fn form(&self, form: &Form, index: usize, path: &str) -> Result<Page> {
        let Self {
            data,
            size,
            now,
            renderer,
        } = *self;
        match (form, &self.held(form)[..]) {
            (Form::Markdown { .. }, _) => {
                markdown::page(&form.markdown(data, path)?, index, path, size, renderer)
                    .map(Page::of)
            }
            (Form::Template { name, pictures, .. }, _) => {
                let mut filled = form.payload(data, path)?;
                let path = format!("{path}.{}", payload_field(name));
                if name == LAYOUT {
                    let mut pictures = pictures.iter();
                    payload::each_picture(&mut filled, &path, &mut |source, path| {
                        *source = pictures
                            .next()
                            .ok_or_else(|| unread(path))?
                            .uri(data, path)?
                            .into();
                        Ok(())
                    })?;
                }
                self.template(name, filled, &path)
            }
            (Form::Picture { image, look }, _) => {
                let drawing = picture::draw(image.uri(data, path)?, look, path, size, renderer)?;
                Ok(Page::of((drawing, 1)))
            }
            (Form::Slideshow { look, .. }, [Held::Folder(files)]) => {
                let pages = files.len().max(1);
                let drawing = picture::slide(files, index % pages, look, path, size, renderer)?;
                Ok(Page::of((drawing, pages)))
            }
            (Form::Calendar { days, .. }, held @ [_, ..]) => {
                agenda::draw(held, *days, index, now, path, size, renderer)
            }
            (Form::Weather { location, units }, [Held::Weather(held)]) => {
                forecast::draw(held, location, *units, now, path, size, renderer)
            }
            (Form::Feed { count, .. }, [Held::Feed(feed)]) => {
                let listing = Listing::headlines(feed, *count, renderer.lang);
                listing::draw(&listing, index, path, size, renderer).map(Page::of)
            }
            (Form::Face { .. }, _) => Err(Error::invalid(
                path,
                "is a face, which only the clock can draw",
            )),
            _ => Err(unread(path)),
        }
    }

    fn template(&self, name: &str, payload: serde_json::Value, path: &str) -> Result<Page> {
        // Every picture is inline by now, so nothing that data puts there can open a file.
        let renderer = Renderer {
            caller: &Caller::Confined {
                image_dirs: [].into(),
            },
            ..self.renderer.clone()
        };
        let drawing = templates::render(name, payload, path, self.size, &renderer)?;
        let until = next_midnight(self.now).filter(|_| name == "calendar");
        Ok(Page {
            drawing,
            pages: 1,
            until,
        })
    }
}
