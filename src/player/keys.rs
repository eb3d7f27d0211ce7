//! What each key does.

use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use crate::xray::Button;

/// A way through the show, down the picture, or along a slider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back = -1,
    Forward = 1,
}

/// Something that the viewer does with a key or the wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Quit,
    Fullscreen,
    Screenshot,
    Pause,
    /// Turns a slider. With none to turn, it is a bar while playing and a frame while paused.
    LeftRight(Direction),
    /// Picks a slider, or else a part.
    UpDown(Direction),
    Bar(Direction),
    Part(Direction),
    Rewind,
    Mute,
    Look,
    Help,
    Xray,
    /// One of the X-ray's buttons.
    Push(Button),
    PreviousStep,
    NextLayer,
    /// Gives the picked slider back to the show.
    LetGo,
    Beam(Direction),
}

/// The key help, as keys and what they do.
pub const HELP: [[&str; 2]; 20] = [
    ["Space", "Pause"],
    ["←  →", "A bar back or on; a frame if paused"],
    ["↑  ↓", "Previous or next part"],
    ["Home", "From the top"],
    ["Tab", "X-ray: how the trick works"],
    ["N  P", "The trick in steps: next, previous"],
    ["K", "Knobs: every setting as a slider"],
    ["L", "The next layer"],
    ["T", "Trick off and on"],
    ["B", "A slow beam paints the frame"],
    ["Shift ↑  ↓", "Move the X-ray's beam"],
    ["Drag", "Steer the picture"],
    ["R  W", "Reset the knobs; write their lines"],
    ["F  F11", "Fullscreen"],
    ["C", "CRT look or sharp pixels"],
    ["M", "Mute"],
    ["S", "Save a screenshot"],
    ["Drop a file", "Your own picture, text or tune"],
    ["H  F1", "This list"],
    ["Esc  Q", "Quit"],
];

/// The letter keys, each with its place on a US keyboard.
const LETTERS: [(char, KeyCode, Control); 14] = [
    ('b', KeyCode::KeyB, Control::Push(Button::SlowBeam)),
    ('c', KeyCode::KeyC, Control::Look),
    ('f', KeyCode::KeyF, Control::Fullscreen),
    ('h', KeyCode::KeyH, Control::Help),
    ('k', KeyCode::KeyK, Control::Push(Button::Knobs)),
    ('l', KeyCode::KeyL, Control::NextLayer),
    ('m', KeyCode::KeyM, Control::Mute),
    ('n', KeyCode::KeyN, Control::Push(Button::NextStep)),
    ('p', KeyCode::KeyP, Control::PreviousStep),
    ('q', KeyCode::KeyQ, Control::Quit),
    ('r', KeyCode::KeyR, Control::Push(Button::Reset)),
    ('s', KeyCode::KeyS, Control::Screenshot),
    ('t', KeyCode::KeyT, Control::Push(Button::Trick)),
    ('w', KeyCode::KeyW, Control::Push(Button::WriteLines)),
];

impl Control {
    /// The control of a key, given what the layout makes of it and its place on the keyboard.
    pub fn of_key(key: &Key, place: PhysicalKey, modifiers: ModifiersState) -> Option<Self> {
        use Direction::{Back, Forward};
        let shift = modifiers.shift_key();
        // Other chords belong to the desktop: Alt+Tab must not open the X-ray.
        let is_chord = !(modifiers - ModifiersState::SHIFT).is_empty();
        Some(match key {
            Key::Named(NamedKey::Escape) => Self::Quit,
            Key::Named(NamedKey::Enter) if modifiers.alt_key() => Self::Fullscreen,
            Key::Named(_) if is_chord => return None,
            Key::Named(NamedKey::Space) => Self::Pause,
            Key::Named(NamedKey::ArrowLeft) if shift => Self::Bar(Back),
            Key::Named(NamedKey::ArrowRight) if shift => Self::Bar(Forward),
            Key::Named(NamedKey::ArrowLeft) => Self::LeftRight(Back),
            Key::Named(NamedKey::ArrowRight) => Self::LeftRight(Forward),
            Key::Named(NamedKey::ArrowUp) if shift => Self::Beam(Back),
            Key::Named(NamedKey::ArrowDown) if shift => Self::Beam(Forward),
            Key::Named(NamedKey::ArrowUp) => Self::UpDown(Back),
            Key::Named(NamedKey::ArrowDown) => Self::UpDown(Forward),
            Key::Named(NamedKey::PageUp) => Self::Part(Back),
            Key::Named(NamedKey::PageDown) => Self::Part(Forward),
            Key::Named(NamedKey::Delete | NamedKey::Backspace) => Self::LetGo,
            Key::Named(NamedKey::Home) => Self::Rewind,
            Key::Named(NamedKey::Tab) => Self::Xray,
            Key::Named(NamedKey::F1) => Self::Help,
            Key::Named(NamedKey::F11) => Self::Fullscreen,
            Key::Character(text) => match letter(text, place)? {
                'q' => Self::Quit,
                _ if is_chord => return None,
                letter => LETTERS.into_iter().find(|&(own, ..)| own == letter)?.2,
            },
            _ => return None,
        })
    }

    /// Whether holding the key does it again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::LeftRight(_) | Self::UpDown(_) | Self::Bar(_) | Self::Part(_) | Self::Beam(_))
    }
}

/// The Latin letter on a key. Layouts in other scripts have theirs printed where a US keyboard has it.
fn letter(text: &str, place: PhysicalKey) -> Option<char> {
    const LATIN_END: char = '\u{24f}';
    let typed = text.chars().next()?;
    if typed <= LATIN_END {
        return Some(typed.to_ascii_lowercase());
    }
    LETTERS.into_iter().find(|&(_, code, _)| place == code).map(|(letter, ..)| letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str, place: KeyCode) -> Option<Control> {
        Control::of_key(&Key::Character(text.into()), place.into(), ModifiersState::empty())
    }

    fn named(key: NamedKey, modifiers: ModifiersState) -> Option<Control> {
        Control::of_key(&Key::Named(key), KeyCode::Fn.into(), modifiers)
    }

    #[test]
    fn letters_are_where_the_layout_prints_them() {
        // French: Q and A trade places, and M sits on the US semicolon.
        assert_eq!(typed("q", KeyCode::KeyA), Some(Control::Quit));
        assert_eq!(typed("a", KeyCode::KeyQ), None);
        assert_eq!(typed("m", KeyCode::Semicolon), Some(Control::Mute));
        assert_eq!(typed(",", KeyCode::KeyM), None);
        // German with Caps Lock, Turkish F, and Russian.
        assert_eq!(typed("S", KeyCode::KeyS), Some(Control::Screenshot));
        assert_eq!(typed("ı", KeyCode::KeyT), None);
        assert_eq!(typed("й", KeyCode::KeyQ), Some(Control::Quit));
    }

    #[test]
    fn no_control_hangs_on_punctuation_or_digits() {
        for sign in ('!'..='¿').filter(|sign| !sign.is_ascii_alphabetic()) {
            assert_eq!(typed(&sign.to_string(), KeyCode::KeyQ), None, "{sign}");
        }
    }

    #[test]
    fn chords_are_left_to_the_desktop() {
        assert_eq!(named(NamedKey::Tab, ModifiersState::ALT), None);
        assert_eq!(named(NamedKey::ArrowLeft, ModifiersState::SUPER), None);
        assert_eq!(named(NamedKey::Enter, ModifiersState::empty()), None);
        assert_eq!(named(NamedKey::Enter, ModifiersState::ALT), Some(Control::Fullscreen));
        assert_eq!(named(NamedKey::ArrowUp, ModifiersState::SHIFT), Some(Control::Beam(Direction::Back)));
    }
}
