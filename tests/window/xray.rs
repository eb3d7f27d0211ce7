//! The X-ray under a real mouse and keyboard. What they do must be what the command line can ask for.

use std::fs::{self, File};

use image::RgbImage;

use crate::desktop::{Desktop, PROGRAM, Player, wait_until, without_gpu};

const SIZE: (u32, u32) = (400, 225);
/// The X-ray's page, in whose pixels the places here are given.
const PAGE_WIDTH: u32 = 640;
/// The header has the frame's cost, which an export leaves out.
const HEADER: u32 = 18;
/// The middle of the first step's button.
const FIRST_STEP: u32 = 252;
const FLOOR: [&str; 3] = ["--mute", "--effect", "chessboard"];

/// Moves the mouse to a point of the page.
fn move_to(player: &Player, (x, y): (u32, u32)) -> String {
    format!("mousemove --window {} {} {} ", player.window, x * SIZE.0 / PAGE_WIDTH, y * SIZE.0 / PAGE_WIDTH)
}

#[track_caller]
fn wait_for_page(player: &Player, what: &str, page: &RgbImage) {
    let below_header = (HEADER * SIZE.0 / PAGE_WIDTH * SIZE.0 * 3) as usize;
    wait_until(what, || player.capture().as_raw()[below_header..] == page.as_raw()[below_header..]);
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
    let [beside, middle, beyond] = [(480, 75), (500, 75), (610, 150)].map(|point| move_to(&player, point));
    desktop.xdotool(&format!("key k {beside} {middle} mousedown 1 {beyond} mouseup 1"));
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
        wait_for_page(&player, keys, &page(&options));
    }
    desktop.xdotool("key p p");
    wait_for_page(&player, "the whole effect", &page(&["--xray"]));
    let [beside, first_step, away] = [(300, 300), (FIRST_STEP, 347), (352, 200)].map(|point| move_to(&player, point));
    desktop.xdotool(&format!("{beside} {first_step} click 1 {away}"));
    wait_for_page(&player, "the first step", &page(&["--step", "1"]));
    player.quit();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_drag_steers_the_picture_and_a_double_click_on_the_panel_does_nothing() {
    let desktop = Desktop::new();
    let (player, time) = paused_floor(&desktop);
    let [beside, from, to, panel] =
        [(300, 200), (320, 200), (400, 170), (500, 300)].map(|point| move_to(&player, point));
    desktop.xdotool(&format!("{beside} {from} mousedown 1 {to} mouseup 1"));
    desktop.xdotool(&format!("key Tab {panel} click --repeat 2 --delay 30 1 key Tab"));
    let steered = floor_with(&desktop, &time, &printed_options(&desktop));
    assert!(steered != floor_with(&desktop, &time, &[""; 0]));
    // In fullscreen it would have another size.
    player.wait_for_picture("the steered floor", &steered);
    player.quit();
}
