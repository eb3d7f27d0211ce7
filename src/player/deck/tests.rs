mod xray;

use std::sync::mpsc::{Receiver, Sender};

use super::*;
use crate::load::Recipe;
use crate::monitor::Pen;
use crate::palette::Rgba;
use crate::player::audio::{Cue, CueId, Event, Heard};
use crate::player::keys::Direction::{Back, Forward};
use crate::player::{decor, overlay, screenshot};

const SIZE: UVec2 = UVec2::new(320, 180);
const BAR: Time = Time::from_millis(1600);

/// A deck with a clock and a sound device that the test works.
struct Rig {
    deck: Deck,
    cues: Receiver<Cue>,
    events: Sender<Event>,
    now: Instant,
    pixels: Vec<Rgba>,
}

impl Rig {
    fn new(options: Options) -> Self {
        let (audio, cues, events) = Audio::unconnected();
        let deck = Deck::new(options.recipe.load().unwrap(), options, audio);
        let pixels = vec![Rgba::BLACK; SIZE.element_product() as usize];
        let mut rig = Self { deck, cues, events, now: Instant::now(), pixels };
        rig.deck.cue();
        rig.draw();
        rig
    }

    fn at(millis: i64) -> Self {
        Self::new(Options { start: Time::from_millis(millis), ..Options::default() })
    }

    fn draw(&mut self) -> Vec<Rgba> {
        self.deck.draw(self.now, &mut Canvas::new(&mut self.pixels, SIZE));
        self.pixels.clone()
    }

    /// Lets time pass without a frame.
    fn wait(&mut self, millis: u64) -> Time {
        self.now += Duration::from_millis(millis);
        self.deck.catch_up(self.now);
        self.deck.advance(self.now);
        self.deck.transport.time()
    }

    fn act(&mut self, control: Control) -> Time {
        self.deck.act(control, self.now);
        self.wait(0)
    }

    /// Returns whether the click was on anything but the picture.
    fn click(&mut self, pointer: IVec2) -> bool {
        self.deck.point(Some(pointer), self.now);
        self.deck.press(self.now) | self.deck.release()
    }

    fn part(&self, index: usize) -> (Time, Time) {
        let part = &self.deck.transport.show().parts()[index];
        (part.start(), part.length())
    }

    /// The latest cue, and where its music begins.
    fn cue(&self) -> (CueId, Option<Time>) {
        let cue = self.cues.try_iter().last().expect("a new cue");
        (cue.id, cue.music.map(|music| music.from))
    }

    fn hear(&self, cue: CueId, position: Time, latency_millis: u64) {
        let latency = Duration::from_millis(latency_millis);
        self.events.send(Event::Heard(Heard { cue, position, instant: self.now, latency })).unwrap();
    }
}

#[test]
fn the_audio_offset_delays_the_picture_exactly_from_the_start_and_after_a_seek() {
    for offset in [200, 0, -200, 900] {
        let audio_offset = Time::from_millis(offset);
        let mut rig = Rig::new(Options { audio_offset, start: Time::from_millis(5), ..Options::default() });
        for _ in 0..2 {
            let (cue, from) = rig.cue();
            let from = from.unwrap();
            for tenth in 1..=12 {
                rig.hear(cue, from + Time::from_millis(100 * (tenth - 1)), 50);
                assert_eq!(rig.wait(100), from + Time::from_millis((100 * tenth - 50 - offset).max(0)), "{offset}");
            }
            rig.act(Control::LeftRight(Forward));
        }
    }
}

#[test]
fn sound_that_comes_back_late_is_sent_after_the_picture() {
    let mut rig = Rig::at(5);
    let (cue, _) = rig.cue();
    rig.hear(cue, Time::from_millis(5), 20);
    assert_eq!(rig.wait(2020), Time::from_millis(2005));
    rig.hear(cue, Time::from_millis(15), 20);
    assert_eq!(rig.wait(100), Time::from_millis(2105));
    assert_eq!(rig.cue().1, Some(Time::from_millis(2025)));
    // Reports on the old cue are still on their way.
    rig.hear(cue, Time::from_millis(2000), 20);
    assert_eq!(rig.wait(100), Time::from_millis(2205));
}

#[test]
fn muted_it_keeps_its_speed_and_the_sound_comes_in_at_the_picture() {
    let mut rig = Rig::new(Options { mute: true, ..Options::default() });
    assert_eq!((rig.cue().1, rig.wait(7005)), (None, Time::from_millis(7005)));
    rig.act(Control::Mute);
    assert_eq!(rig.cue().1, Some(Time::from_millis(7005)));
}

#[test]
fn arrows_seek_bars_and_parts_but_never_out_of_the_show() {
    let mut rig = Rig::at(1000);
    assert_eq!(rig.act(Control::LeftRight(Forward)), Time::from_seconds(1) + BAR);
    assert_eq!(rig.cue().1, Some(Time::from_seconds(1) + BAR));
    rig.act(Control::LeftRight(Back));
    assert_eq!(rig.act(Control::LeftRight(Back)), Time::ZERO);
    assert_eq!(rig.act(Control::Part(Forward)), rig.part(1).0);
    rig.wait(3000);
    assert_eq!([rig.act(Control::Part(Back)), rig.act(Control::Part(Back))], [rig.part(1).0, Time::ZERO]);
    for control in [Control::Part(Forward), Control::LeftRight(Forward)].repeat(40) {
        rig.act(control);
    }
    assert!(!rig.deck.transport.is_over());
    rig.wait(1601);
    assert!(rig.deck.transport.is_over(), "it must end though no frame is drawn");
}

#[test]
fn paused_it_is_silent_and_still_and_steps_by_frames() {
    let mut rig = Rig::at(1000);
    rig.act(Control::Pause);
    rig.draw();
    assert_eq!((rig.cue().1, rig.wait(5000), rig.deck.is_moving(rig.now)), (None, Time::from_seconds(1), false));
    let frames =
        [Forward, Forward, Forward, Back, Back, Back, Back].map(|way| rig.act(Control::LeftRight(way)).frame(60));
    assert_eq!((frames, rig.deck.is_moving(rig.now)), ([61, 62, 63, 62, 61, 60, 59], true));
    let time = rig.act(Control::Pause);
    assert_eq!((time, rig.cue().1), (Time::from_millis(984), Some(time)));
}

#[test]
fn a_looped_part_wraps_and_the_loop_goes_where_the_viewer_goes() {
    let (start, length) = Rig::at(0).part(1);
    let part = Some(Recipe::default().load().unwrap().parts()[1].name().to_owned());
    let mut rig = Rig::new(Options { part, start, looping: true, ..Options::default() });
    assert_eq!(rig.wait((length * 3).frame(1000) as u64 + 5), start + Time::from_millis(5));
    assert_eq!(rig.act(Control::LeftRight(Back)), start + length - BAR + Time::from_millis(5));
    let (start, length) = rig.part(2);
    assert_eq!(rig.act(Control::Part(Forward)), start);
    assert_eq!(rig.wait(length.frame(1000) as u64 + 5), start + Time::from_millis(5));
}

#[test]
fn the_length_counts_time_played_through_laps_seeks_and_pauses() {
    let mut rig = Rig::new(Options { looping: true, length: Some(Time::from_seconds(900)), ..Options::default() });
    rig.wait(500_000);
    rig.act(Control::Part(Forward));
    rig.act(Control::Pause);
    rig.wait(1_000_000);
    rig.act(Control::Pause);
    rig.wait(399_990);
    assert!(!rig.deck.transport.is_over());
    rig.wait(20);
    assert!(rig.deck.transport.is_over());
}

#[test]
fn dragging_the_bar_is_silent_and_letting_go_plays_on() {
    let mut rig = Rig::at(0);
    rig.deck.point(Some(IVec2::new(160, 20)), rig.now);
    assert!(!rig.deck.press(rig.now) && !rig.deck.release() && !rig.deck.shows_cursor(rig.now));
    rig.deck.point(Some(IVec2::new(100, 170)), rig.now);
    assert!(rig.deck.press(rig.now) && rig.deck.shows_cursor(rig.now));
    rig.deck.point(Some(IVec2::new(160, -50)), rig.now);
    let (time, length) = (rig.wait(3000), rig.deck.transport.show().length().unwrap());
    assert_eq!((time.frame(100), rig.cue().1), (length.frame(100) / 2, None));
    rig.deck.release();
    assert_eq!((rig.cue().1, rig.deck.shows_cursor(rig.now)), (Some(time), true));
    rig.wait(2000);
    assert!(!rig.deck.shows_cursor(rig.now));
}

/// Whether the overlay's dim ink spells that text anywhere.
fn spells(pixels: &[Rgba], text: &str) -> bool {
    let pen = Pen::new(1, overlay::DIM);
    let size = IVec2::new(pen.width(text), pen.line_height()).as_uvec2();
    let mut written = vec![Rgba::BLACK; size.element_product() as usize];
    pen.write(&mut Canvas::new(&mut written, size), IVec2::ZERO, text);
    (0..pixels.len() - (size.y * SIZE.x) as usize).any(|corner| {
        let mut rows = written.chunks(size.x as usize).zip(pixels[corner..].chunks(SIZE.x as usize));
        let is_ink = |pixel: &Rgba| pixel.rgb() == pen.color;
        rows.all(|(wanted, row)| wanted.iter().zip(row).all(|(wanted, pixel)| is_ink(wanted) == is_ink(pixel)))
    })
}

#[test]
fn the_seek_bar_and_the_paused_title_count_bars_and_beats_as_the_show_file_does() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("show.toml");
    let part =
        |name, light| format!("[[part]]\nname = '{name}'\nbars = 3\nlayer = [{{ effect = 'sky', light = {light} }}]\n");
    let parts = part("first", "0") + &part("second", "[[0, 0], ['2:3', 2, 'step']]");
    std::fs::write(&file, format!("format = 1\ntempo = 150\n{parts}")).unwrap();
    let recipe = Recipe { source: crate::load::Source::File(file), ..Recipe::default() };
    // The key comes 5.75 bars into the show.
    let mut rig = Rig::new(Options { recipe, start: Time::from_millis(9190), ..Options::default() });
    rig.act(Control::Pause);
    for (place, other, is_lit) in [("bar 2:2", "bar 2:3", false), ("bar 2:3", "bar 2:2", true)] {
        rig.deck.overlay.wake_bar(rig.now);
        let (pixels, mut title) = (rig.draw(), String::new());
        decor::write_title(&mut title, &rig.deck.transport);
        assert!(title.contains(&format!("second - {place} - paused")), "{title}");
        assert!(spells(&pixels, place) && !spells(&pixels, other), "{place}");
        assert_eq!(pixels[(10 * SIZE.x + SIZE.x / 2) as usize].rgb().luma() > 128, is_lit, "{place}");
        rig.act(Control::LeftRight(Forward));
    }
}

#[test]
fn a_frame_with_every_overlay_allocates_nothing_and_fits_any_window() {
    let mut rig = Rig::at(40_000);
    let clean = rig.draw();
    rig.deck.overlay.set_mistake(Some("show.toml, line 3\n  bars = \"x\"\n         ^^^".repeat(20)));
    for (control, x) in [(Control::Help, 10), (Control::Mute, 20)] {
        rig.act(control);
        rig.deck.point(Some(IVec2::new(x, 175)), rig.now);
    }
    assert!(rig.draw() != clean);
    let Rig { deck, pixels, now, .. } = &mut rig;
    let counts =
        allocation_counter::measure(|| deck.draw(*now + Duration::from_millis(17), &mut Canvas::new(pixels, SIZE)));
    assert_eq!(counts.count_total, 0);
    for size in [UVec2::ONE, UVec2::new(1, 900), UVec2::new(900, 1), UVec2::new(29, 17)] {
        deck.draw(*now, &mut Canvas::new(&mut pixels[..size.element_product() as usize], size));
        deck.press(*now);
    }
}

#[test]
fn in_the_xray_the_bar_only_comes_from_the_bottom_edge() {
    let mut rig = Rig::at(40_000);
    rig.act(Control::Xray);
    let takes_hold = [160, 168, 179, 168].map(|y| {
        rig.deck.point(Some(IVec2::new(100, y)), rig.now);
        let shows_bar = rig.deck.overlay.shows_bar(rig.now);
        rig.deck.press(rig.now);
        let answers = (shows_bar, matches!(rig.deck.drag, Some(Drag::Bar { .. })));
        rig.deck.release();
        answers
    });
    assert_eq!(takes_hold, [(false, false), (false, false), (true, true), (true, true)]);
}

#[test]
fn the_beam_turns_back_at_once_from_an_edge() {
    let mut rig = Rig::at(40_000);
    rig.act(Control::Xray);
    let picture =
        |Rig { deck, .. }: &Rig| screenshot::picture(deck.transport.show(), deck.transport.time(), &deck.view, SIZE);
    for (away, back) in [(Forward, Back), (Back, Forward)] {
        for _ in 0..600 {
            rig.act(Control::Beam(away));
        }
        let at_the_edge = picture(&rig);
        rig.act(Control::Beam(back));
        assert!(picture(&rig) != at_the_edge, "{back:?}");
    }
}

#[test]
fn a_screenshot_has_what_was_picked_in_the_xray() {
    let mut rig = Rig::at(40_000);
    rig.act(Control::Xray);
    // Over the picture, a tab, and the panel.
    let seen = [(50, 20), (51, 21), (8, 110), (250, 100)].map(|pointer| {
        rig.click(pointer.into());
        rig.draw()
    });
    let transport = &rig.deck.transport;
    assert!(screenshot::picture(transport.show(), transport.time(), &rig.deck.view, SIZE) == seen[3]);
    let probe = rig.deck.view.xray.unwrap();
    assert!(probe.spot.is_some() && probe.layer.is_some());
}

#[test]
fn a_users_song_plays_on_from_lap_to_lap_and_the_bars_go_with_it() {
    // Its bars are 1.92 s long, and it has four of them.
    let music = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sound/music/mod.plain").into());
    let recipe = Recipe { source: crate::load::Source::Intro, music, looping: true, ..Recipe::default() };
    let mut rig = Rig::new(Options { recipe, looping: true, ..Options::default() });
    let length = rig.deck.transport.show().length().unwrap();
    assert_eq!(length % Time::from_millis(1920), Time::ZERO);
    rig.deck.transport.seek(length - Time::from_millis(100));
    rig.wait(0);
    assert_eq!(rig.wait(200), Time::from_millis(100));
    rig.act(Control::Pause);
    assert_eq!(rig.act(Control::Pause), Time::from_millis(100));
    let music = rig.cues.try_iter().last().unwrap().music.unwrap();
    assert_eq!((music.from, music.lap, music.soundtrack.length()), (length + Time::from_millis(100), None, None));
    rig.draw();
    assert_eq!(rig.deck.view.song_time, Some(music.from));
}
