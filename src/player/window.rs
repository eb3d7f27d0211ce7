//! An open window: what its events do, and when it is drawn.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{DVec2, UVec2};
use winit::dpi::PhysicalSize;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::ModifiersState;
use winit::window::{Fullscreen, Window, WindowAttributes, WindowId};

use super::awake::Awake;
use super::deck::Deck;
use super::decor;
use super::keys::{Control, Direction};
use super::pacer::Pacer;
use super::presenter::{Fit, Outcome, Presenter};

/// Without frames to draw, the show is still looked after this often.
const IDLE_TICK: Duration = Duration::from_millis(100);
/// Not every desktop sends word of another refresh rate or of minimizing, so they are asked for this often.
const SURVEY: Duration = Duration::from_millis(500);
const DOUBLE_CLICK: Duration = Duration::from_millis(400);
/// While its title bar is held, Windows runs a loop of its own, which brings redraws but no ticks. So there each frame
/// asks for the next, and that one waits until it is due.
const FRAMES_FOLLOW_FRAMES: bool = cfg!(windows);
const WHOLE_DISPLAY: Fullscreen = Fullscreen::Borderless(None);

pub struct PlayerWindow {
    presenter: Presenter,
    window: Arc<Window>,
    fit: Option<Fit>,
    pacer: Pacer,
    title: String,
    next_title: String,
    modifiers: ModifiersState,
    has_begun: bool,
    occluded: bool,
    minimized: bool,
    shows_cursor: bool,
    awake: Option<Awake>,
    last_frame: Instant,
    last_survey: Option<Instant>,
    last_click: Option<Instant>,
}

impl PlayerWindow {
    /// Makes the window, still hidden.
    pub fn open(event_loop: &ActiveEventLoop, fullscreen: bool) -> Result<Self> {
        // Started from a fullscreen terminal, macOS refuses at first. winit only tries again for a window made that way.
        let attributes = decor::attributes(event_loop).with_fullscreen(fullscreen.then_some(WHOLE_DISPLAY));
        let window = create(event_loop, attributes.with_visible(false))?;
        let fit = fit(window.inner_size());
        let presenter = Presenter::new(window.clone(), fit);
        let now = Instant::now();
        Ok(Self {
            presenter,
            window,
            fit,
            pacer: Pacer::new(now),
            title: String::new(),
            next_title: String::new(),
            modifiers: ModifiersState::empty(),
            has_begun: false,
            occluded: false,
            minimized: false,
            shows_cursor: true,
            awake: None,
            last_frame: now,
            last_survey: None,
            last_click: None,
        })
    }

    pub fn id(&self) -> WindowId {
        self.window.id()
    }

    pub fn reveal(self) -> Self {
        self.window.set_visible(true);
        Self { last_frame: Instant::now(), ..self }
    }

    pub fn handle(&mut self, event: WindowEvent, deck: &mut Deck, event_loop: &ActiveEventLoop) -> Result<()> {
        let now = Instant::now();
        match event {
            WindowEvent::RedrawRequested => self.draw(deck, event_loop)?,
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(size) => {
                self.fit = fit(size);
                deck.refresh();
            }
            WindowEvent::Occluded(occluded) => {
                (self.occluded, self.last_survey) = (occluded, None);
                deck.refresh();
            }
            WindowEvent::Focused(_) => self.last_survey = None,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => match self.control(&event) {
                Some(Control::Quit) => event_loop.exit(),
                Some(Control::Fullscreen) => self.toggle_fullscreen(),
                Some(control) => deck.act(control, now),
                None => {}
            },
            WindowEvent::CursorMoved { position, .. } => {
                let zoom = f64::from(self.fit.map_or(1, |fit| fit.zoom));
                deck.point(Some((DVec2::new(position.x, position.y) / zoom).as_ivec2()), now);
            }
            WindowEvent::CursorLeft { .. } => deck.point(None, now),
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => self.use_button(state, deck, now),
            WindowEvent::MouseWheel { delta, .. } => {
                let up = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y,
                };
                if up != 0.0 {
                    deck.roll(if up > 0.0 { Direction::Back } else { Direction::Forward });
                }
            }
            WindowEvent::DroppedFile(path) => deck.drop_file(path, now),
            _ => {}
        }
        Ok(())
    }

    fn control(&self, event: &KeyEvent) -> Option<Control> {
        Control::of_key(&event.logical_key, event.physical_key, self.modifiers)
            .filter(|control| event.state.is_pressed() && (!event.repeat || control.repeats()))
    }

    /// Two clicks on the picture go fullscreen. A drag, or a press on anything else, is no such click.
    fn use_button(&mut self, state: ElementState, deck: &mut Deck, now: Instant) {
        let is_used = if state.is_pressed() { deck.press(now) } else { deck.release() };
        if is_used {
            self.last_click = None;
        } else if state.is_pressed() && self.last_click.replace(now).is_some_and(|last| now - last < DOUBLE_CLICK) {
            self.last_click = None;
            // The picture is about to move under the mouse, which must not steer it.
            deck.release();
            self.toggle_fullscreen();
        }
    }

    fn toggle_fullscreen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(WHOLE_DISPLAY));
    }

    fn draw(&mut self, deck: &mut Deck, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(fit) = self.fit else { return Ok(()) };
        if FRAMES_FOLLOW_FRAMES {
            std::thread::sleep(self.pacer.due().saturating_duration_since(Instant::now()));
            deck.catch_up(Instant::now());
        }
        let now = Instant::now();
        let seen = self.pacer.begin_frame(now, self.presenter.pacing());
        self.begin(deck);
        self.last_frame = now;
        let outcome = self.presenter.present(fit, |canvas| deck.draw(seen, canvas))?;
        if outcome == Outcome::WindowSpent {
            self.replace_window(event_loop)?;
        }
        if outcome != Outcome::Shown {
            deck.refresh();
        }
        if FRAMES_FOLLOW_FRAMES && self.wants_frames(deck, now) {
            self.window.request_redraw();
        }
        Ok(())
    }

    /// Carries on without the GPU, in a new window where the old one was.
    fn replace_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let old = &self.window;
        let mut attributes = decor::attributes(event_loop).with_title(&self.title).with_inner_size(old.inner_size());
        attributes.position = old.outer_position().ok().map(Into::into);
        self.window =
            create(event_loop, attributes.with_maximized(old.is_maximized()).with_fullscreen(old.fullscreen()))?;
        self.presenter = Presenter::without_gpu(self.window.clone());
        (self.fit, self.occluded, self.shows_cursor) = (fit(self.window.inner_size()), false, true);
        Ok(())
    }

    /// The music starts with the first frame, however long the window took to open.
    fn begin(&mut self, deck: &mut Deck) {
        if !std::mem::replace(&mut self.has_begun, true) {
            deck.cue();
            #[cfg(target_os = "linux")]
            super::focus::take_if_unmanaged(&self.window).ok();
        }
    }

    /// Does all that must go on even if the desktop grants no frames. Returns when to do it again.
    pub fn tick(&mut self, deck: &mut Deck) -> Instant {
        let now = Instant::now();
        deck.catch_up(now);
        if now - self.last_frame >= IDLE_TICK {
            self.begin(deck);
            deck.advance(now);
        }
        if self.last_survey.is_none_or(|last| now - last >= SURVEY) {
            self.survey(now, deck.transport().is_paused());
        }
        decor::write_title(&mut self.next_title, deck.transport());
        if self.next_title != self.title {
            self.title.clone_from(&self.next_title);
            self.window.set_title(&self.title);
        }
        if self.shows_cursor != deck.shows_cursor(now) {
            self.shows_cursor = !self.shows_cursor;
            self.window.set_cursor_visible(self.shows_cursor);
        }

        if self.wants_frames(deck, now) {
            if now < self.pacer.due() {
                return self.pacer.due();
            }
            self.window.request_redraw();
        }
        now + IDLE_TICK
    }

    fn wants_frames(&self, deck: &Deck, now: Instant) -> bool {
        self.fit.is_some() && !self.occluded && !self.minimized && deck.is_moving(now + IDLE_TICK)
    }

    fn survey(&mut self, now: Instant, paused: bool) {
        self.last_survey = Some(now);
        self.minimized = self.window.is_minimized() == Some(true);
        self.pacer
            .set_refresh_rate(self.window.current_monitor().and_then(|display| display.refresh_rate_millihertz()));
        let is_watched = self.window.fullscreen().is_some() && !paused && !self.minimized;
        self.awake = is_watched.then(|| self.awake.take().unwrap_or_else(Awake::hold));
    }
}

fn create(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Arc<Window>> {
    event_loop.create_window(attributes).map(Arc::new).context("cannot open a window; --export FILE needs none")
}

fn fit(size: PhysicalSize<u32>) -> Option<Fit> {
    Fit::of(UVec2::new(size.width, size.height))
}
