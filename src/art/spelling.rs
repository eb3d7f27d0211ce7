//! Rewrites any text in the characters that an alphabet has.

use deunicode::deunicode_char;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A text in an alphabet's own characters.
#[derive(Default)]
pub(super) struct Spelling {
    /// Only characters of the alphabet, and `\n`.
    pub text: String,
    /// The characters that left no trace, each once, in order of appearance.
    pub missing: Vec<char>,
}

impl Spelling {
    /// Spells `text` in the characters for which `has` is true.
    pub fn new(text: &str, has: impl Fn(char) -> bool) -> Self {
        let mut spelling = Self::default();
        let mut reported = std::collections::HashSet::new();
        let mut ends_word = false;
        for character in text.replace("\r\n", "\n").nfc().filter(|&character| !is_invisible(character)) {
            // The name of a symbol, such as an emoji, is a word of its own.
            if std::mem::take(&mut ends_word) && character.is_alphanumeric() {
                spelling.text.push(' ');
            }
            match character {
                '\n' | '\r' | '\u{2028}' | '\u{2029}' => spelling.text.push('\n'),
                _ if character.is_whitespace() => spelling.text.push(' '),
                _ if spelling.push(character, &has) => {}
                _ => {
                    let plain = deunicode_char(character).filter(|&plain| plain != "[?]").unwrap_or_default();
                    let is_word = plain.ends_with(' ');
                    if is_word && spelling.text.ends_with(char::is_alphanumeric) {
                        spelling.text.push(' ');
                    }
                    let before = spelling.text.len();
                    for letter in plain.trim().chars() {
                        spelling.push(letter, &has);
                    }
                    ends_word = is_word;
                    if spelling.text.len() == before && !is_combining_mark(character) && reported.insert(character) {
                        spelling.missing.push(character);
                    }
                }
            }
        }
        spelling
    }

    /// Adds the character, its capital or a look-alike, and tells whether the alphabet had any of them.
    fn push(&mut self, character: char, has: impl Fn(char) -> bool) -> bool {
        let capital = Some(character.to_uppercase()).filter(|capital| capital.len() == 1).and_then(|mut it| it.next());
        let look_alike = match character {
            '[' | '{' | '<' => Some('('),
            ']' | '}' | '>' => Some(')'),
            '\\' | '|' => Some('/'),
            '_' | '~' | '–' | '—' => Some('-'),
            '`' => Some('\''),
            '❤' | '♡' | '💖' | '💕' => Some('♥'),
            '«' | '»' | '„' => Some('"'),
            _ => None,
        };
        let found = [Some(character), capital, look_alike].into_iter().flatten().find(|&candidate| has(candidate));
        self.text.extend(found);
        found.is_some()
    }
}

/// Whether the character only steers others: a soft hyphen, a joiner, an emoji's variant or a byte order mark.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}
