//! The X-ray under a real mouse and keyboard. What they do must be what the command line can ask for.

use std::fs::{self, File};

use image::RgbImage;
use image::imageops::crop_imm;

use crate::desktop::{Desktop, PROGRAM, Player, wait_until, without_gpu};

const SIZE: (u32, u32) = (400, 225);
/// The X-ray's page, in whose pixels the places here are given.
const PAGE_WIDTH: u32 = 640;
/// All but the header, which has the frame's cost. An export leaves that out.
const BODY: [u32; 4] = [0, 18, 640, 340];
const STAGE: [u32; 4] = [0, 0, 350, 210];
/// The middle of the first step's button.
const FIRST_STEP: (u32, u32) = (263, 347);
/// A place on the panel where nothing lights up.
const PANEL: (u32, u32) = (500, 330);
const FLOOR: [&str; 3] = ["--mute", "--effect", "chessboard"];

fn in_window(length: u32) -> u32 {
    length * SIZE.0 / PAGE_WIDTH
}

/// Moves the mouse to a point of the page.
fn move_to(player: &Player, (x, y): (u32, u32)) -> String {
    format!("mousemove --window {} {} {}", player.window, in_window(x), in_window(y))
}

/// Moves it on from one point to another. Unlike a jump, this cannot overtake a click.
fn move_on(from: (u32, u32), to: (u32, u32)) -> String {
    let way = |from, to| i64::from(in_window(to)) - i64::from(in_window(from));
    format!("mousemove_relative -- {} {}", way(from.0, to.0), way(from.1, to.1))
}

/// The window manager can hold a click back while keys overtake it, so each input waits for the last one's page.
#[track_caller]
fn wait_for_page(player: &Player, what: &str, page: &RgbImage, region: [u32; 4]) {
    let [x, y, width, height] = region.map(in_window);
    let crop = |picture: &RgbImage| crop_imm(picture, x, y, width, height).to_image();
    wait_until(what, || crop(&player.capture()) == crop(page));
}

/// The floor, paused, and the time at which it stands.
fn paused_floor(desktop: &Desktop) -> (Player<'_>, String) {
    let printed = File::create(desktop.home.path("printed")).unwrap();
    let player = desktop.launch(without_gpu(desktop.command(PROGRAM).args(FLOOR).stdout(printed)));
    player.resize(SIZE);
    let time = player.pause();
    (player, time)
}

/// Presses W, and returns the options in the comments of the lines that it prints.
fn printed_options(desktop: &Desktop) -> Vec<String> {
    desktop.xdotool("key w");
    let printed = || fs::read_to_string(desktop.home.path("printed")).unwrap();
    wait_until("the lines", || printed().ends_with('\n'));
    printed().lines().flat_map(|line| line.split_once("# ").unwrap().1.split(' ')).map(String::from).collect()
}

fn floor_with(desktop: &Desktop, time: &str, options: &[impl AsRef<str>]) -> RgbImage {
    let options = FLOOR.into_iter().chain(["--at", time]).chain(options.iter().map(AsRef::as_ref));
    desktop.home.export(&options.collect::<Vec<_>>(), SIZE)
}

#[test]
#[ignore = "needs Xvfb"]
fn a_dragged_slider_holds_its_knob_and_gives_the_option_that_keeps_it() {
    let desktop = Desktop::new();
    let (player, time) = paused_floor(&desktop);
    // The third slider is `bend`. It is dragged from its middle to beyond its right end, and off its row.
    let (middle, beyond) = ((500, 75), (610, 150));
    desktop.xdotool("key k");
    wait_for_page(&player, "the knobs", &floor_with(&desktop, &time, &["--knobs"]), BODY);
    desktop.xdotool(&format!("{} mousedown 1 {} mouseup 1", move_to(&player, middle), move_on(middle, beyond)));
    wait_for_page(&player, "the drag", &floor_with(&desktop, &time, &["--knobs", "--set", "bend=2"]), STAGE);
    desktop.xdotool("key Left Left");
    let options = printed_options(&desktop);
    assert_eq!(options, ["--set", "chessboard.bend=1.8"]);
    desktop.xdotool("key Tab");
    player.wait_for_picture("the bent floor", &floor_with(&desktop, &time, &options));
    desktop.xdotool("key r");
    player.wait_for_picture("the straight floor", &floor_with(&desktop, &time, &[""; 0]));
    player.quit();
}

#[test]
#[ignore = "needs Xvfb"]
fn n_and_p_go_through_a_lesson_and_a_click_opens_a_step() {
    let desktop = Desktop::new();
    let (player, time) = paused_floor(&desktop);
    let page = |options: &[&str]| floor_with(&desktop, &time, options);
    for (keys, options) in [("n", ["--step", "1"]), ("n n", ["--step", "3"]), ("p", ["--step", "2"])] {
        desktop.xdotool(&format!("key {keys}"));
        wait_for_page(&player, keys, &page(&options), BODY);
    }
    desktop.xdotool("key p p");
    wait_for_page(&player, "the whole effect", &page(&["--xray"]), BODY);
    desktop.xdotool(&format!("{} click 1 {}", move_to(&player, FIRST_STEP), move_on(FIRST_STEP, PANEL)));
    wait_for_page(&player, "the first step", &page(&["--step", "1"]), BODY);
    player.quit();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_drag_steers_the_picture_and_a_double_click_on_the_panel_does_nothing() {
    let desktop = Desktop::new();
    let (player, time) = paused_floor(&desktop);
    let (from, to) = ((320, 200), (400, 170));
    desktop.xdotool(&format!("{} mousedown 1 {} mouseup 1", move_to(&player, from), move_on(from, to)));
    let options = ["--set", "chessboard.sway=1.37", "--set", "chessboard.bend=-0.34"];
    player.wait_for_picture("the steered floor", &floor_with(&desktop, &time, &options));
    assert_eq!(printed_options(&desktop), options);

    desktop.xdotool("key r Tab");
    wait_for_page(&player, "the X-ray", &floor_with(&desktop, &time, &["--xray"]), BODY);
    let (panel, first_step) = (move_to(&player, PANEL), move_on(PANEL, FIRST_STEP));
    desktop.xdotool(&format!("{panel} click --repeat 2 --delay 30 1 {first_step} click 1"));
    wait_for_page(&player, "the click after those", &floor_with(&desktop, &time, &["--step", "1"]), STAGE);
    assert!(!player.has_state("_NET_WM_STATE_FULLSCREEN"));
    player.quit();
}
