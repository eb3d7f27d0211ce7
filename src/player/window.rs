//! The window and its event loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use glam::{DVec2, UVec2};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::ModifiersState;
use winit::window::{Fullscreen, Icon, Window, WindowAttributes, WindowId};

use super::awake::Awake;
use super::deck::Deck;
use super::keys::{Action, Direction};
use super::pacer::Pacer;
use super::screen::{Fit, Outcome, Screen};
use super::transport::Transport;

const NAME: &str = "rasterline";
const USUAL_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 720.0);
/// Without frames to draw, the show is still looked after this often.
const IDLE_TICK: Duration = Duration::from_millis(100);
/// Not every desktop sends word of another refresh rate or of minimizing, so they are asked for this often.
const SURVEY: Duration = Duration::from_millis(500);
const DOUBLE_CLICK: Duration = Duration::from_millis(400);

/// A show that only waits for its window.
pub struct Ready {
    pub deck: Deck,
    pub fullscreen: bool,
}

/// Opens a window, waits for the show, and plays it.
pub fn run(wait_for_show: impl FnOnce() -> Result<Ready>) -> Result<()> {
    let event_loop = match EventLoop::new() {
        Ok(event_loop) => event_loop,
        Err(error) => {
            wait_for_show()?;
            // winit puts its own source file and line before the cause.
            let error = error.to_string();
            let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause).trim_end_matches('.');
            bail!("there is no display ({cause}); --export FILE writes a picture or a video without one");
        }
    };
    let mut app = App { wait_for_show: Some(wait_for_show), playing: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut app);
    app.outcome.and(ended.context("the connection to the display was lost"))
}

/// The player as winit sees it.
struct App<F> {
    wait_for_show: Option<F>,
    playing: Option<(Stage, Deck)>,
    outcome: Result<()>,
}

impl<F> App<F> {
    fn exit_on_error(&mut self, result: Result<()>, event_loop: &ActiveEventLoop) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }
}

impl<F: FnOnce() -> Result<Ready>> ApplicationHandler for App<F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(wait_for_show) = self.wait_for_show.take() else { return };
        let stage = Stage::open(event_loop);
        let started = wait_for_show().and_then(|ready| {
            self.playing = Some((stage?.reveal(ready.fullscreen), ready.deck));
            Ok(())
        });
        self.exit_on_error(started, event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some((stage, deck)) = self.playing.as_mut().filter(|_| !event_loop.exiting()) {
            let handled = stage.handle(event, deck, event_loop);
            self.exit_on_error(handled, event_loop);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((stage, deck)) = self.playing.as_mut().filter(|_| !event_loop.exiting()) {
            event_loop.set_control_flow(ControlFlow::WaitUntil(stage.tick(deck)));
            if deck.transport().is_over() {
                event_loop.exit();
            }
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go while its display connection is still there.
        self.playing = None;
    }
}

/// An open window.
struct Stage {
    screen: Screen,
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

impl Stage {
    /// Makes the window, still hidden.
    fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = attributes(event_loop).with_visible(false);
        let window = event_loop.create_window(attributes).context("cannot open a window; --export FILE needs none")?;
        let window = Arc::new(window);
        let fit = fit(window.inner_size());
        let screen = Screen::new(window.clone(), fit);
        let now = Instant::now();
        Ok(Self {
            screen,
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

    fn reveal(self, fullscreen: bool) -> Self {
        if fullscreen {
            self.toggle_fullscreen();
        }
        self.window.set_visible(true);
        Self { last_frame: Instant::now(), ..self }
    }

    fn handle(&mut self, event: WindowEvent, deck: &mut Deck, event_loop: &ActiveEventLoop) -> Result<()> {
        let now = Instant::now();
        match event {
            WindowEvent::RedrawRequested => self.draw(deck, now)?,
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
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => match self.action(&event) {
                Some(Action::Quit) => event_loop.exit(),
                Some(Action::Fullscreen) => self.toggle_fullscreen(),
                Some(action) => deck.act(action, now),
                None => {}
            },
            WindowEvent::CursorMoved { position, .. } => {
                let zoom = f64::from(self.fit.map_or(1, |fit| fit.zoom));
                deck.point(Some((DVec2::new(position.x, position.y) / zoom).as_ivec2()), now);
            }
            WindowEvent::CursorLeft { .. } => deck.point(None, now),
            WindowEvent::MouseInput { button: MouseButton::Left, state: ElementState::Released, .. } => deck.release(),
            WindowEvent::MouseInput { button: MouseButton::Left, .. } if !deck.press(now) => self.click(now),
            WindowEvent::MouseWheel { delta, .. } => {
                let up = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y,
                };
                if up != 0.0 {
                    deck.act(Action::Beam(if up > 0.0 { Direction::Back } else { Direction::Forward }), now);
                }
            }
            WindowEvent::DroppedFile(path) => deck.drop_file(path, now),
            _ => {}
        }
        Ok(())
    }

    fn action(&self, event: &KeyEvent) -> Option<Action> {
        Action::of_key(&event.logical_key, event.physical_key, self.modifiers)
            .filter(|action| event.state.is_pressed() && (!event.repeat || action.repeats()))
    }

    fn click(&mut self, now: Instant) {
        if self.last_click.replace(now).is_some_and(|last| now - last < DOUBLE_CLICK) {
            self.last_click = None;
            self.toggle_fullscreen();
        }
    }

    fn toggle_fullscreen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    fn draw(&mut self, deck: &mut Deck, now: Instant) -> Result<()> {
        let Some(fit) = self.fit else { return Ok(()) };
        let seen = self.pacer.begin_frame(now, self.screen.pacing());
        self.begin(deck);
        self.last_frame = now;
        if self.screen.present(fit, |canvas| deck.draw(seen, canvas))? == Outcome::Skipped {
            deck.refresh();
        }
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
    fn tick(&mut self, deck: &mut Deck) -> Instant {
        let now = Instant::now();
        deck.catch_up(now);
        if now - self.last_frame >= IDLE_TICK {
            self.begin(deck);
            deck.advance(now);
        }
        if self.last_survey.is_none_or(|last| now - last >= SURVEY) {
            self.survey(now, deck.transport().is_paused());
        }
        write_title(&mut self.next_title, deck.transport());
        if self.next_title != self.title {
            self.title.clone_from(&self.next_title);
            self.window.set_title(&self.title);
        }
        if self.shows_cursor != deck.shows_cursor(now) {
            self.shows_cursor = !self.shows_cursor;
            self.window.set_cursor_visible(self.shows_cursor);
        }

        if self.fit.is_some() && !self.occluded && !self.minimized && deck.is_moving(now + IDLE_TICK) {
            if now < self.pacer.due() {
                return self.pacer.due();
            }
            self.window.request_redraw();
        }
        now + IDLE_TICK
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

fn fit(size: PhysicalSize<u32>) -> Option<Fit> {
    Fit::of(UVec2::new(size.width, size.height))
}

fn attributes(event_loop: &ActiveEventLoop) -> WindowAttributes {
    let display = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let room = display.map_or(USUAL_SIZE, |display| display.size().to_logical(display.scale_factor()));
    // A small display must also hold the title bar and the desktop's panels.
    let shrink = (0.85 * (room.width / USUAL_SIZE.width).min(room.height / USUAL_SIZE.height)).clamp(0.25, 1.0);
    let size = LogicalSize::new(USUAL_SIZE.width * shrink, USUAL_SIZE.height * shrink);
    let attributes = Window::default_attributes().with_title(NAME).with_inner_size(size).with_window_icon(icon());
    // This is also the Wayland app id, by which desktops find the desktop entry and its icon.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, NAME, NAME);
    #[cfg(windows)]
    let attributes = winit::platform::windows::WindowAttributesExtWindows::with_taskbar_icon(attributes, icon());
    attributes
}

fn icon() -> Option<Icon> {
    let png = image::load_from_memory_with_format(include_bytes!("../../assets/icon.png"), image::ImageFormat::Png);
    let icon = png.expect("the built-in icon is a PNG").into_rgba8();
    Icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok()
}

/// Writes the title bar: the part, and the exact time while paused.
fn write_title(title: &mut String, transport: &Transport) {
    title.clear();
    title.extend([NAME, " - ", transport.part().name()]);
    if transport.is_paused() {
        let millis = transport.time().frame(1000);
        *title += &format!(" - paused at {}:{:02}.{:03}", millis / 60_000, millis / 1000 % 60, millis % 1000);
    }
}
