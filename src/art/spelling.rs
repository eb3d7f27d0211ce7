//! Rewrites any text in the characters that an alphabet has.

use std::collections::HashSet;

use deunicode::deunicode_char;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A text in an alphabet's own characters.
#[derive(Debug, Default)]
pub struct Spelling {
    /// Only characters of the alphabet, and `\n`.
    pub text: String,
    /// The characters that left no trace, each once, in order of appearance.
    pub missing: Vec<char>,
    /// Each word that had to be written in other letters, and what it became.
    pub respelled: Vec<(String, String)>,
}

impl Spelling {
    /// Spells `text` in the characters for which `has` is true.
    pub(super) fn new(text: &str, has: impl Fn(char) -> bool) -> Self {
        let mut text = text.replace("\r\n", "\n");
        if !has('<') && has('♥') {
            text = text.replace("<3", "♥");
        }
        let characters: Vec<char> = text.nfc().filter(|&character| !is_invisible(character)).collect();
        let is_in_word = |character: char| is_letter(character) || is_combining_mark(character);
        let (mut spelling, mut reported) = (Self::default(), HashSet::new());
        for word in characters.chunk_by(|&one, &next| is_in_word(one) && is_in_word(next)) {
            let (start, mut is_respelled) = (spelling.text.len(), false);
            for &character in word {
                if spelling.push(character, &has) {
                    continue;
                }
                let before = spelling.text.len();
                for plain in stand_in(character).chars() {
                    spelling.push(plain, &has);
                }
                if spelling.text.len() > before {
                    is_respelled |= is_letter(character);
                } else if !is_combining_mark(character) && reported.insert(character) {
                    spelling.missing.push(character);
                }
            }
            if is_respelled {
                spelling.respelled.push((word.iter().collect(), spelling.text[start..].trim_end().into()));
            }
            // Each Chinese character's sound comes with a space, which the last has no need of.
            if is_respelled && spelling.text.ends_with(' ') {
                spelling.text.pop();
            }
        }
        spelling
    }

    /// Adds the character, its capital or a look-alike, and tells whether the alphabet had any of them.
    fn push(&mut self, character: char, has: impl Fn(char) -> bool) -> bool {
        let capital = Some(character.to_uppercase()).filter(|capital| capital.len() == 1).and_then(|mut it| it.next());
        let look_alike = match character {
            '[' | '{' => Some('('),
            ']' | '}' => Some(')'),
            '|' => Some('/'),
            '~' | '–' | '—' => Some('-'),
            '`' => Some('\''),
            '×' => Some('X'),
            '❤' | '♡' | '❣' | '💓' | '💕'..='💞' | '🖤' | '🤍' | '🤎' | '🧡' | '🩵'..='🩷' | '😍' | '🥰' => {
                Some('♥')
            }
            '☆' | '⭐' | '🌟' | '✨' | '💫' | '🎉' | '🎊' => Some('★'),
            '🙂' | '😀' | '😁' | '😃' | '😄' | '😊' | '🥳' => Some('☺'),
            '🍰' | '🧁' => Some('🎂'),
            '«' | '»' | '„' => Some('"'),
            _ => None,
        };
        let found = match character {
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => Some('\n'),
            _ if character.is_whitespace() => Some(' '),
            _ => [Some(character), capital, look_alike].into_iter().flatten().find(|&candidate| has(candidate)),
        };
        self.text.extend(found);
        found.is_some()
    }
}

/// The nearest ASCII: a letter's sound, or plainer punctuation. A symbol gets nothing rather than its name.
pub fn stand_in(character: char) -> &'static str {
    match deunicode_char(character).filter(|&plain| plain != "[?]") {
        Some(plain) if is_letter(character) => plain,
        Some(plain) if !plain.contains(char::is_alphanumeric) => plain.trim(),
        _ => "",
    }
}

/// A letter or digit of any script. Unicode also counts some emoji that have a letter on them.
fn is_letter(character: char) -> bool {
    character.is_alphanumeric() && !matches!(character, 'ℹ' | 'Ⓜ' | '\u{1f100}'..='\u{1f2ff}')
}

/// Whether the character only steers others: a soft hyphen, a joiner, an emoji's variant or a byte order mark.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}
