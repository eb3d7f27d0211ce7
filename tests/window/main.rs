//! The player in a real window, with a real sound server. Run with `cargo test --test window -- --ignored`;
//! `.ci/run` lists the packages that it needs.
#![cfg(target_os = "linux")]

mod controls;
mod desktop;
mod files;
mod picture;
mod sound;
mod xray;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use desktop::{Desktop, Home, PROGRAM, Process, wait_for, wait_until, without_gpu};
use rasterline::Recipe;

/// The name makes it start first, so that the others run during its three and a half minutes.
#[test]
#[ignore = "needs Xvfb"]
fn alone_in_a_read_only_folder_the_program_plays_every_part_and_exits() {
    let desktop = Desktop::new();
    let folder = desktop.home.path("empty");
    fs::create_dir(&folder).unwrap();
    desktop::run(desktop.command("cp").arg(PROGRAM).arg(&folder));
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();

    let player = desktop.launch(without_gpu(desktop.command(folder.join("rasterline")).current_dir(&folder)));
    for part in Recipe::default().load().unwrap().parts() {
        wait_until(part.name(), || player.part().as_deref() == Some(part.name()));
        player.wait_for_motion();
    }
    assert_eq!(player.finish(), "warning: there is no sound device; playing on without sound\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn without_a_display_it_points_to_export() {
    let output = Home::new().command(PROGRAM).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    assert!(message.contains("no display") && message.contains("--export") && !message.contains(".rs"), "{message}");
}

#[test]
#[ignore = "needs Xvfb"]
fn paused_or_minimized_it_is_nearly_idle_and_still_ends() {
    let desktop = Desktop::new();
    let _server = sound::Server::start(&desktop.home, 48_000);
    let player = desktop.launch(desktop.command(PROGRAM).args(["--part", "tunnel", "--length", "12"]));
    let wait_for_idleness = |what| {
        wait_until(what, || {
            let (start, used) = (Instant::now(), player.cpu_time());
            std::thread::sleep(Duration::from_secs(1));
            player.cpu_time() - used < start.elapsed() / 20
        });
        assert!(player.part().is_some(), "it ended before it came to rest");
    };
    player.wait_for_motion();
    player.pause();
    wait_for_idleness("idleness while paused");
    player.resume();
    desktop.xdotool(&format!("key m windowminimize {}", player.window));
    wait_until("the window to hide", || player.has_state("_NET_WM_STATE_HIDDEN"));
    wait_for_idleness("idleness while minimized");
    assert_eq!(player.finish(), "");
}

#[test]
#[ignore = "needs Weston"]
fn plays_under_wayland_and_ends_even_if_no_more_frames_are_granted() {
    let home = Home::new();
    let mut weston = home.command("weston");
    weston.args(["--backend=headless-backend.so", "--use-pixman", "--width=480", "--height=270", "--socket=wayland"]);
    let compositor = Process::start_quietly(&mut weston);
    wait_until("the compositor", || home.path("wayland").exists());
    for backend in [None, Some("vulkan")] {
        let mut command = home.command(PROGRAM);
        command.args(["--mute", "--part", "tunnel", "--length", "6"]).env("WAYLAND_DISPLAY", "wayland");
        command.envs(backend.map(|backend| ("WGPU_BACKEND", backend)));
        // The protocol's trace shows the frames that reach the compositor.
        let trace = || fs::read_to_string(home.path("trace")).unwrap();
        command.env("WAYLAND_DEBUG", "1").stderr(fs::File::create(home.path("trace")).unwrap());
        let mut player = Process::start(&mut command);
        wait_until("frames", || trace().matches(".frame(").count() > 6);
        if backend.is_none() {
            // A stopped compositor grants no frames. winit's last word to it is a request to sync.
            compositor.signal("STOP");
            wait_until("the show to end", || trace().lines().last().is_some_and(|line| line.contains(".sync(")));
            compositor.signal("CONT");
        }
        let status = wait_for("the end", || player.0.try_wait().unwrap());
        assert!(status.success(), "{}", trace());
    }
}
