//! Tries on a real clock whatever `docs/protocol.md` grades R or I, and asks what happened.

use std::{future::pending, time::Duration};

use jiff::ToSpan;
use serde::Serialize;
use tokio::time::Instant;

use crate::{
    app::{link::Session, presenter},
    domain::{
        drivers::{
            Report, Request, WhichFace,
            pingping::{command::Answer, label::label_cells, script::SHORT_PAUSE},
        },
        error::{Error, Result},
        face::{Face, FaceKind},
        panel::Panel,
        profile::ScreenTest,
        render::{
            frame::{Frame, Size},
            label,
            palette::{Ink, Palette},
        },
    },
    ports::Owner,
};

#[derive(Serialize)]
pub struct Answers {
    screen_test: ScreenTest,
    /// The name to keep them under in the configuration.
    screen_test_key: Option<String>,
}

/// What was learnt before a failure is worth a report too.
pub async fn walk_through(
    session: &mut Session,
    owner: &dyn Owner,
    panel: Panel,
) -> (Option<Answers>, Result<()>) {
    owner.tell(
        "The screen test takes about ten minutes, with the clock in sight. It overwrites the picture, the \
         countdown and the calendar's note; slots are kept. Answer once the screen has stopped flashing.",
    );
    match owner.ask("Start?", &["yes", "no"]).await {
        Ok(Some(0)) => {}
        other => return (None, other.and(Err(Error::Stopped))),
    }
    let screen_test_key = session
        .device
        .id
        .get()
        .map(|id| session.env.settings.screen_test_key(id));
    let mut test = Test {
        owner,
        session,
        panel,
        seen: ScreenTest::default(),
    };
    let result = test.walk().await;
    (
        Some(Answers {
            screen_test: test.seen,
            screen_test_key,
        }),
        result,
    )
}

struct Test<'a> {
    owner: &'a dyn Owner,
    session: &'a mut Session,
    panel: Panel,
    seen: ScreenTest,
}

impl Test<'_> {
    async fn walk(&mut self) -> Result<()> {
        self.pictures().await?;
        self.clock_faces().await?;
        self.countdown().await?;
        self.calendar().await?;
        self.session.distrust().await?;
        self.owner
            .tell("Done. `ppclock set-mode clock1` brings the clock back.");
        Ok(())
    }

    async fn send(&mut self, request: Request) -> Result<Report> {
        presenter::command(self.session, &request).await
    }

    async fn pictures(&mut self) -> Result<()> {
        let size = self.panel.size;
        let red = if self.panel.palette.has_colour() {
            "red"
        } else {
            "black"
        };
        let frame = self.card(size, &[("TEST 1", Ink::Black), ("SECOND LINE", Ink::Red)])?;
        let report = self
            .send(Request::Picture {
                frame,
                base: None,
                enter_mode: true,
            })
            .await?;
        self.seen.notifies = Some(report.acknowledged);
        // The mode command had just begun a refresh.
        self.seen.refuses_when_busy = report.acknowledged.then_some(report.refusals > 0);
        let question = format!(
            "Does it show TEST 1 in black and SECOND LINE in {red}, upright, inside a whole frame?"
        );
        self.seen.picture = self.confirm(&question).await?;

        let second = self.card(size, &[("TEST 2", Ink::Black)])?;
        let start = Instant::now();
        self.send(Request::Picture {
            frame: second.clone(),
            base: None,
            enter_mode: false,
        })
        .await?;
        self.seen.upload_seconds = Some(tenths(start.elapsed()));
        self.seen.red_clears = self
            .confirm("Does it show TEST 2, with no trace of SECOND LINE?")
            .await?;

        // In real use a new link often lies between two pictures.
        self.owner.tell("Reconnecting, which can take a minute.");
        self.session.hang_up().await;
        let frame = self.card(size, &[("TEST 2", Ink::Black), ("CHANGED", Ink::Red)])?;
        let report = self
            .send(Request::Picture {
                frame,
                base: Some(second),
                enter_mode: false,
            })
            .await?;
        let question = format!(
            "Does it show TEST 2 and, in {red}, CHANGED, inside a whole frame and with nothing else?"
        );
        // A yes proves nothing after a retry, which sends it whole, or if whole pictures fail.
        let telling = !report.restarted
            && self.seen.picture == Some(true)
            && self.seen.red_clears == Some(true);
        self.seen.changed_ranges = self
            .confirm(&question)
            .await?
            .filter(|&yes| telling || !yes);
        Ok(())
    }

    async fn clock_faces(&mut self) -> Result<()> {
        let first = self.step_clock(1).await?;
        let second = self.step_clock(1).await?;
        let third = self.step_clock(2).await?;
        let took = |from: Option<Face>, to: Option<Face>, steps| {
            Some(to?.steps_from(Some(from?)) == steps)
        };
        self.seen.clock_faces = took(first, second, 1);
        self.seen.face_skipping = took(second, third, 2);
        Ok(())
    }

    /// The answer also puts the host's count right.
    async fn step_clock(&mut self, times: u8) -> Result<Option<Face>> {
        self.send(Request::Face(FaceKind::Clock, WhichFace::Next(times)))
            .await?;
        let question = "Which face is up: 1 large digits, 2 a dial with the month, 3 the lunar month, or another?";
        let answer = self.ask(question, &["1", "2", "3", "other"]).await?;
        let face = answer.and_then(|index| Face::numbered(index as u8 + 1));
        if let Some(face) = face {
            presenter::correct_face(self.session, FaceKind::Clock, face).await?;
        }
        Ok(face)
    }

    async fn countdown(&mut self) -> Result<()> {
        let (env, kind) = (self.session.env.clone(), FaceKind::Clock);
        let today = env.host.own_zone().to_datetime(env.host.now()).date();
        let (cell, cells) = label_cells(kind);
        let (label, _) = label::draw("TEST", cell, cells, &*env.typesetter)?;
        self.send(Request::Face(kind, WhichFace::Numbered(Face::First)))
            .await?;
        self.send(Request::Countdown {
            kind,
            date: today.saturating_add(10.days()),
            label: Some(label),
        })
        .await?;
        self.seen.countdown = self
            .confirm("Is there a countdown of about 10 days, labelled TEST?")
            .await?;
        self.send(Request::Countdown {
            kind,
            date: today.saturating_add(20.days()),
            label: None,
        })
        .await?;
        self.seen.date_keeps_label = self
            .confirm("Is it now about 20 days, and still labelled TEST?")
            .await?;
        self.send(Request::CountdownOff).await.map(drop)
    }

    async fn calendar(&mut self) -> Result<()> {
        let step = Request::Face(FaceKind::Calendar, WhichFace::Next(1));
        self.send(step.clone()).await?;
        self.seen.calendar = self.confirm("Does it show a calendar?").await?;
        self.send(step).await?;
        self.seen.calendar_faces = self
            .confirm("Has the calendar changed to another design?")
            .await?;
        if let Some(size) = self.session.device.driver().capabilities(self.panel).inset {
            let frame = self.card(size, &[("NOTE", Ink::Black)])?;
            self.send(Request::Inset { frame, show: true }).await?;
            self.seen.inset = self
                .confirm("Does the calendar hold a framed box that says NOTE?")
                .await?;
        }
        Ok(())
    }

    async fn confirm(&mut self, question: &str) -> Result<Option<bool>> {
        Ok(self
            .ask(question, &["yes", "no"])
            .await?
            .map(|answer| answer == 0))
    }

    /// Meanwhile listens for the end of the refresh, which began a short pause ago.
    async fn ask(&mut self, question: &str, answers: &[&str]) -> Result<Option<usize>> {
        let (start, run) = (Instant::now(), self.session.run.clone());
        let listen = async {
            while let Some(bytes) = self.session.notification().await {
                if bytes == Answer::REFRESH_ENDED {
                    self.seen
                        .refresh_seconds
                        .get_or_insert(tenths(start.elapsed() + SHORT_PAUSE));
                }
            }
            pending().await
        };
        run.unless_stopped(async {
            tokio::select! {
                answer = self.owner.ask(question, answers) => answer,
                never = listen => never,
            }
        })
        .await
    }

    /// Lines of text inside a frame, which shows whether any edge is missing.
    fn card(&self, size: Size, lines: &[(&str, Ink)]) -> Result<Frame> {
        let mut card = Frame::from_inks(size, Palette::Red, vec![Ink::Black; size.pixels()]);
        card.paste(
            &Frame::white(Size::new(size.width - 8, size.height - 8), Palette::Red),
            4,
            4,
        );
        for (row, &(text, ink)) in (0..).zip(lines) {
            let (line, _) = label::draw(text, 24, 8, &*self.session.env.typesetter)?;
            let line = line.recoloured(
                Palette::Red,
                |dot| if dot == Ink::Black { ink } else { dot },
            );
            card.paste(
                &line,
                (size.width - line.size().width) / 2,
                size.height / 2 - 28 + row * 32,
            );
        }
        Ok(card)
    }
}

fn tenths(time: Duration) -> f64 {
    (time.as_secs_f64() * 10.0).round() / 10.0
}
