//! Screenshots, saved files and dropped ones.

use std::fs;
use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::{Desktop, PROGRAM, Player, run, wait_for, wait_until};

const SIZE: (u32, u32) = (400, 224);

#[test]
#[ignore = "needs Xvfb"]
fn a_screenshot_gets_a_new_name_and_no_overlay() {
    let desktop = Desktop::new();
    fs::write(desktop.home.path("rasterline-001.png"), "mine").unwrap();
    let player = desktop.play(&["--mute", "--part", "sphere", "--at", "12"]);
    player.resize(SIZE);
    let picture = desktop.home.export(&["--at", &player.pause()], SIZE);
    player.wait_for_picture("the picture", &picture);
    desktop.xdotool("key h s");
    let path = desktop.home.path("rasterline-002.png");
    wait_until("word of the screenshot", || player.log() == format!("saved {}\n", path.display()));
    assert!(image::open(path).unwrap().into_rgb8() == picture);
    // Quitting at once loses nothing.
    desktop.xdotool("key --delay 0 s q");
    player.finish();
    assert!(image::open(desktop.home.path("rasterline-003.png")).unwrap().into_rgb8() == picture);
    assert_eq!(fs::read(desktop.home.path("rasterline-001.png")).unwrap(), b"mine");
}

#[test]
#[ignore = "needs Xvfb"]
fn saving_reloads_at_the_same_instant_and_a_mistake_is_shown_over_the_last_good_show() {
    let desktop = Desktop::new();
    run(desktop.command(PROGRAM).args(["--unpack", "show"]));
    let file = desktop.home.path("show/show.toml");
    let original = fs::read_to_string(&file).unwrap();
    let player = desktop.play(&["--mute", "--show", "show/show.toml", "--at", "40"]);
    player.resize(SIZE);
    let time = player.pause();
    let export = || desktop.home.export(&["--show", "show/show.toml", "--at", &time], SIZE);
    let first = export();
    player.wait_for_picture("the show", &first);

    fs::write(&file, format!("{original}\n[[oops")).unwrap();
    wait_until("the mistake in the terminal", || player.log().contains("show.toml"));
    wait_until("the mistake on the screen", || player.capture() != first);
    let last_rows = |picture: &image::RgbImage| picture.as_raw()[picture.len() * 9 / 10..].to_vec();
    assert!(last_rows(&player.capture()) == last_rows(&first));

    // As vim does it.
    let draft = desktop.home.path("show/draft");
    fs::write(&draft, original.replacen("tempo = 150", "tempo = 140", 1)).unwrap();
    fs::rename(draft, &file).unwrap();
    let second = export();
    assert!(second != first);
    player.wait_for_picture("the changed show", &second);
    fs::write(&file, original).unwrap();
    player.wait_for_picture("the first show again", &first);
    assert_eq!(player.paused_at(), Some(time));
    player.quit();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_dropped_picture_joins_the_show_and_a_bad_file_changes_nothing() {
    let desktop = Desktop::new();
    let (photo, junk) = (desktop.home.path("photo.PNG"), desktop.home.path("junk.png"));
    let ramp = image::RgbImage::from_fn(256, 200, |x, y| image::Rgb([x as u8, y as u8, 90]));
    ramp.save_with_format(&photo, image::ImageFormat::Png).unwrap();
    fs::write(&junk, "no picture").unwrap();
    let player = desktop.play(&["--mute", "--effect", "color-cycle"]);
    player.resize(SIZE);
    let time = player.pause();

    drop_file(&desktop, &player, &junk);
    wait_until("the refusal", || player.log().contains("junk.png"));
    player.wait_for_picture("the old picture", &desktop.home.export(&["--effect", "color-cycle", "--at", &time], SIZE));
    drop_file(&desktop, &player, &photo);
    let expected = desktop.home.export(&["--effect", "color-cycle", "--picture", "photo.PNG", "--at", &time], SIZE);
    player.wait_for_picture("the dropped picture", &expected);
    player.quit();
}

/// Plays a file manager's part in the XDND protocol.
fn drop_file(desktop: &Desktop, player: &Player, path: &Path) {
    let (x11, uri_list) = (&desktop.x11, desktop.atom("text/uri-list"));
    let source = x11.generate_id().unwrap();
    x11.create_window(0, source, desktop.root(), 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())
        .unwrap();
    x11.set_selection_owner(source, desktop.atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
    let send = |message, data: [u32; 5]| {
        let event = ClientMessageEvent::new(32, player.window, desktop.atom(message), data);
        x11.send_event(false, player.window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    };
    send("XdndEnter", [source, 5 << 24, uri_list, 0, 0]);
    send("XdndPosition", [source, 0, 0, 0, desktop.atom("XdndActionCopy")]);
    let request = wait_for("the request for the file's name", || match x11.poll_for_event().unwrap()? {
        Event::SelectionRequest(request) => Some(request),
        _ => None,
    });
    let uri = format!("file://{}\r\n", path.display());
    x11.change_property8(PropMode::REPLACE, request.requestor, request.property, uri_list, uri.as_bytes()).unwrap();
    let answer = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time: request.time,
        requestor: request.requestor,
        selection: request.selection,
        target: request.target,
        property: request.property,
    };
    x11.send_event(false, request.requestor, EventMask::NO_EVENT, answer).unwrap();
    send("XdndDrop", [source, 0, 0, 0, 0]);
}
