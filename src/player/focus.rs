//! On a bare X server no window manager hands out the keyboard, and without it not even Esc would arrive.

use anyhow::Result;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, EventMask, InputFocus};

/// Gives a visible X11 window the keyboard, unless there is a window manager to decide that.
pub fn take_if_unmanaged(window: &Window) -> Result<()> {
    let RawWindowHandle::Xlib(handle) = window.window_handle()?.as_raw() else { return Ok(()) };
    let (server, screen) = x11rb::connect(None)?;
    let root = server.get_window_attributes(server.setup().roots[screen].root)?.reply()?;
    // Whoever redirects the root's children is the window manager.
    if !root.all_event_masks.contains(EventMask::SUBSTRUCTURE_REDIRECT) {
        server.set_input_focus(InputFocus::POINTER_ROOT, handle.window as u32, x11rb::CURRENT_TIME)?.check()?;
    }
    Ok(())
}
