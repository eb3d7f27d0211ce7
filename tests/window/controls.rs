//! Keys and the mouse.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use rasterline::Recipe;
use rasterline::math::{Time, scatter};

use crate::desktop::{Desktop, PROGRAM, SCREEN, run, wait_until, without_gpu};
use crate::sound::Server;

const SIZE: (u32, u32) = (400, 224);

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn survives_five_hundred_random_keys() {
    let desktop = Desktop::new();
    let _server = Server::start(&desktop.home, 48_000);
    let player = desktop.play(&["--loop"]);
    let keys = "space Left Right Up Down shift+Up shift+Down shift+Right Home Tab t f F11 alt+Return c m s h F1 x 7 \
                n p k l r Delete Next";
    let keys: Vec<_> = keys.split(' ').collect();
    let presses: Vec<_> = (0..500).map(|turn| keys[scatter(turn) as usize % keys.len()]).collect();
    desktop.xdotool(&format!("key --delay 10 {}", presses.join(" ")));
    // One more pause, or the end of one, shows that every key was taken and that it still answers.
    let ends_paused = presses.iter().filter(|key| **key == "space").count() % 2 == 0;
    desktop.xdotool("key space Home");
    wait_until("the top", || {
        player.part().as_deref() == Some("starfield") && player.paused_at().is_some() == ends_paused
    });
    let log = player.quit();
    assert!(log.lines().all(|line| line.starts_with("saved ")), "{log}");
}

#[test]
#[ignore = "needs Xvfb"]
fn letters_work_where_each_layout_has_them() {
    let desktop = Desktop::new();
    // X key codes of C and Q.
    for (layout, look, quit) in [("us", 54, 24), ("fr", 54, 38), ("de", 54, 24), ("ru", 54, 24)] {
        // The first fake key would put the layout back, by changing the keyboard.
        desktop.xdotool("key 50");
        run(desktop.command("setxkbmap").arg(layout));
        let player = desktop.play(&["--mute", "--part", "tunnel", "--at", "9"]);
        player.resize(SIZE);
        let time = player.pause();
        if layout == "fr" {
            desktop.xdotool("key 24");
        }
        desktop.xdotool(&format!("key {look}"));
        player.wait_for_picture(layout, &desktop.home.export(&["--at", &time, "--no-crt"], SIZE));
        desktop.xdotool(&format!("key {quit}"));
        player.finish();
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn fullscreen_comes_and_goes_four_ways_and_holds_the_screensaver_off() {
    let desktop = Desktop::new();
    let (tool, marker) = (desktop.home.path("kde-inhibit"), desktop.home.path("inhibited"));
    // Like the real tool, it gives its command a standard input of its own, which never ends.
    fs::write(&tool, "#!/bin/sh\nshift 2; mkfifo input; touch inhibited; \"$@\" <>input; rm input inhibited\n")
        .unwrap();
    fs::set_permissions(&tool, Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", desktop.home.path("").display(), std::env::var("PATH").unwrap());
    let mut command = desktop.command(PROGRAM);
    command.args(["--mute", "--loop", "--fullscreen"]).env("XDG_CURRENT_DESKTOP", "KDE").env("PATH", path);
    let player = desktop.launch(without_gpu(&mut command));

    let wait_for_fullscreen = |is_on| {
        wait_until("the window to change", || player.has_state("_NET_WM_STATE_FULLSCREEN") == is_on);
        wait_until("the screensaver to follow", || marker.exists() == is_on);
    };
    wait_for_fullscreen(true);
    assert_eq!(player.size(), SCREEN);
    let ways = ["key f", "key F11", "key alt+Return", "mousemove 200 100 click --repeat 2 --delay 30 1"];
    for (way, is_on) in ways.into_iter().zip([false, true, false, true]) {
        desktop.xdotool(way);
        wait_for_fullscreen(is_on);
    }
    player.process.signal("KILL");
    wait_until("the screensaver to be let go", || !marker.exists());
}

#[test]
#[ignore = "needs Xvfb"]
fn the_seek_bar_comes_with_the_mouse_seeks_and_goes() {
    let desktop = Desktop::new();
    let length = Recipe::default().load().unwrap().length().unwrap();
    let player = desktop.play(&["--mute", "--part", "tunnel"]);
    player.resize(SIZE);
    let clean = desktop.home.export(&["--at", &player.pause()], SIZE);
    player.wait_for_picture("a clean picture", &clean);

    let move_to = |x: u32| format!("mousemove --window {} {x} {} ", player.window, SIZE.1 - 8);
    desktop.xdotool(&(move_to(190) + &move_to(200)));
    wait_until("the bar", || player.capture() != clean);
    desktop.xdotool("mousedown 1");
    let middle = Time::from_ticks(length.ticks() / 2);
    wait_until("the middle", || {
        player.paused_time().is_some_and(|time| {
            (time - middle).to_duration().as_secs() < 1 && (middle - time).to_duration().as_secs() < 1
        })
    });
    desktop.xdotool(&(move_to(0) + "mouseup 1"));
    wait_until("the start", || player.paused_time() == Some(Time::ZERO));
    desktop.xdotool(&format!("mousemove --window {} 100 50", player.window));
    player.wait_for_picture("the bar to go", &desktop.home.export(&["--at", "0"], SIZE));
    player.quit();
}

#[test]
#[ignore = "needs Xvfb"]
fn the_xray_answers_tab_t_the_keys_and_the_mouse() {
    let desktop = Desktop::new();
    let player = desktop.play(&["--mute", "--part", "chessboard", "--at", "9"]);
    player.resize(SIZE);
    let clean = desktop.home.export(&["--at", &player.pause()], SIZE);
    player.wait_for_picture("a clean picture", &clean);
    let point = format!("mousemove --window {0} 60 40 mousemove --window {0} 60 70", player.window);
    for input in ["key Tab", "key t", "key shift+Down shift+Down shift+Down shift+Down", &point] {
        let before = player.capture();
        desktop.xdotool(input);
        // More than the figure for the frame's cost must change.
        wait_until(input, || player.capture().pixels().zip(before.pixels()).filter(|(a, b)| a != b).count() > 150);
    }
    desktop.xdotool("key Tab");
    player.wait_for_picture("the picture, with its trick", &clean);
    player.quit();
}
