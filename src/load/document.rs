//! A TOML file read value by value, so that every complaint has its line and a wrong key its nearest right one.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Error, Result, anyhow};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Assignment;
use crate::math::Fixed;
use crate::names::{UnknownName, printable, resembles};

/// A name is cut after this many characters, which is more than a title bar or a terminal's line holds.
const LONGEST_NAME: usize = 200;

/// Two keys that give the same thing, so that a typed one puts the file's other out of force.
const RIVALS: [&str; 2] = ["text", "text_file"];

/// A parsed file, or one value that was typed on the command line.
pub struct Document<'a> {
    origin: Origin<'a>,
    root: Spanned<DeValue<'a>>,
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    File { label: &'a str, text: &'a str },
    Typed(&'a Assignment),
}

impl Origin<'_> {
    fn error(self, offset: usize, message: impl Display) -> Error {
        match self {
            Self::File { label, text } => {
                let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
                anyhow!("{label}, line {line}: {message:#}")
            }
            Self::Typed(assignment) => assignment.wrong(message).into(),
        }
    }
}

impl<'a> Document<'a> {
    /// Parses `text`, and calls it `label` in messages.
    pub fn parse(label: &'a str, text: &'a str) -> Result<Self> {
        let origin = Origin::File { label, text };
        let complain =
            |error: toml::de::Error| origin.error(error.span().map_or(0, |span| span.start), error.message());
        let root = DeTable::parse(text).map_err(complain)?;
        Ok(Self { origin, root: Spanned::new(root.span(), DeValue::Table(root.into_inner())) })
    }

    /// The top level.
    pub fn root(&self) -> Result<Table<'_>> {
        Value { document: self, key: "the file", value: &self.root, plain: None }.table()
    }
}

/// An [`Assignment`] as a key to lay over tables.
pub struct TypedKey<'a> {
    pub assignment: &'a Assignment,
    document: Document<'a>,
    /// All that those tables were asked for.
    asked: RefCell<BTreeSet<&'static str>>,
}

impl<'a> TypedKey<'a> {
    pub fn new(assignment: &'a Assignment) -> Self {
        let text = assignment.value();
        let root = DeValue::parse(text).unwrap_or_else(|_| Spanned::new(0..0, DeValue::String(text.into())));
        Self { assignment, document: Document { origin: Origin::Typed(assignment), root }, asked: RefCell::default() }
    }

    /// The keys that the layers which it was laid over can have.
    pub fn keys_of_its_layers(&self) -> Vec<&'static str> {
        self.asked.borrow().iter().copied().collect()
    }

    fn value(&self, key: &'static str) -> Value<'_> {
        let value = &self.document.root;
        let plain = value.get_ref().as_str().unwrap_or(self.assignment.value());
        Value { document: &self.document, key, value, plain: Some(plain) }
    }
}

/// One value and its place.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a Document<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    /// A typed value as text, which it is wherever text is wanted, even if it looks like a number.
    plain: Option<&'a str>,
}

impl<'a> Value<'a> {
    /// An error that points at this value.
    pub fn error(self, message: impl Display) -> Error {
        self.document.origin.error(self.value.span().start, message)
    }

    /// An error that says what this value should have been.
    pub fn expected(self, what: impl Display) -> Error {
        self.error(format_args!("`{}` must be {what}", self.key))
    }

    /// Whether it comes from the command line, where a file's name starts from the working folder.
    pub fn is_typed(self) -> bool {
        matches!(self.document.origin, Origin::Typed(_))
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    pub fn is_text(self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn table(self) -> Result<Table<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(Table { place: self, entries, asked: Vec::new(), typed: Vec::new(), base: None })
    }

    pub fn list(self) -> Result<Vec<Self>> {
        match (self.value.get_ref().as_array(), self.plain) {
            (Some(items), _) => Ok(items.iter().map(|value| Self { value, plain: None, ..self }).collect()),
            (None, Some(plain)) => Ok(plain.split(';').map(|item| Self { plain: Some(item.trim()), ..self }).collect()),
            (None, None) => Err(self.expected("a list")),
        }
    }

    pub fn text(self) -> Result<&'a str> {
        self.plain.or(self.value.get_ref().as_str()).ok_or_else(|| self.expected("text in quotes"))
    }

    /// Text that is fit for a list, a message and the title bar.
    pub fn name(self) -> Result<String> {
        Ok(printable(self.text()?).chars().take(LONGEST_NAME).collect())
    }

    pub fn flag(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// One of some names.
    pub fn choice<T: Copy>(self, kind: &'static str, choices: &[(&str, T)]) -> Result<T> {
        UnknownName::choose(kind, self.text()?, choices).map_err(|unknown| self.error(unknown))
    }

    /// Words, each read as a `T`.
    pub fn words<T: FromStr<Err: Display>>(self) -> Result<Vec<T>> {
        let words = self.text()?.split([' ', '\t', '\r', '\n', ',']).filter(|word| !word.is_empty());
        words.map(|word| word.parse().map_err(|error| self.error(error))).collect()
    }

    pub fn number(self, range: RangeInclusive<Fixed>) -> Result<Fixed> {
        let number = match self.value.get_ref() {
            DeValue::Integer(integer) => i32::from_str_radix(integer.as_str(), integer.radix()).ok().map(f64::from),
            DeValue::Float(float) => float.as_str().parse().ok(),
            // TOML knows no `.5`.
            _ => self.plain.and_then(|plain| plain.parse().ok()),
        };
        let number = number.filter(|number| number.is_finite());
        let number = number.map(|number| Fixed::from_bits((number * Fixed::ONE.to_bits() as f64).round() as i64));
        let bounds = || self.expected(format_args!("a number from {} to {}", range.start(), range.end()));
        number.filter(|number| range.contains(number)).ok_or_else(bounds)
    }

    pub fn whole_number(self, range: RangeInclusive<u32>) -> Result<u32> {
        let number = self.number(Fixed::int(*range.start() as i32)..=Fixed::int(*range.end() as i32))?;
        if number.fract() == Fixed::ZERO { Ok(number.floor() as u32) } else { Err(self.expected("a whole number")) }
    }
}

/// Whose value counts, of a key that both a table and its base have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    Own,
    Base,
}

/// Keys and their values. It remembers which keys were asked for, since all others are mistakes.
#[derive(Clone)]
pub struct Table<'a> {
    place: Value<'a>,
    entries: &'a DeTable<'a>,
    asked: Vec<&'static str>,
    typed: Vec<&'a TypedKey<'a>>,
    /// A table that has the keys which this one lacks.
    base: Option<(Box<Self>, Precedence)>,
}

impl<'a> Table<'a> {
    /// An error that points at this table.
    pub fn error(&self, message: impl Display) -> Error {
        self.place.error(message)
    }

    /// From now on, these keys hide the table's own. Of two with one name, the later counts.
    pub fn lay_over(&mut self, typed: impl Iterator<Item = &'a TypedKey<'a>>) {
        self.typed = typed.collect();
    }

    /// From now on, that table has the keys that this one lacks.
    pub fn start_from(&mut self, base: Self, precedence: Precedence) {
        self.base = Some((Box::new(base), precedence));
    }

    /// Takes that table away again, if it gives way to this one.
    pub fn take_base(&mut self) -> Option<Self> {
        self.base.take_if(|(_, precedence)| *precedence == Precedence::Own).map(|(base, _)| *base)
    }

    pub fn get(&mut self, key: &'static str) -> Option<Value<'a>> {
        if !self.asked.contains(&key) {
            self.asked.push(key);
        }
        for typed in &self.typed {
            typed.asked.borrow_mut().insert(key);
        }
        let hides = |name: &str| name == key || (RIVALS.contains(&name) && RIVALS.contains(&key));
        match self.typed.iter().rfind(|typed| hides(typed.assignment.name())) {
            Some(typed) => (typed.assignment.name() == key).then(|| typed.value(key)),
            None => {
                let own = self.entries.get(key).map(|value| Value { key, value, ..self.place });
                match &mut self.base {
                    Some((base, Precedence::Own)) => own.or(base.get(key)),
                    Some((base, Precedence::Base)) => base.get(key).or(own),
                    None => own,
                }
            }
        }
    }

    /// What `read` makes of a key's value, if the key is there.
    pub fn read<T>(&mut self, key: &'static str, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn require(&mut self, key: &'static str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| match self.unasked().find(|given| resembles(given.key, key)) {
            Some(given) => given.error(UnknownName::among("key", given.key, [key])),
            None => self.error(format_args!("`{key}` is missing")),
        })
    }

    /// The tables under a key such as `[[part]]`.
    pub fn tables(&mut self, key: &'static str) -> Result<Vec<Self>> {
        self.read(key, Value::list)?.into_iter().flatten().map(Value::table).collect()
    }

    /// Complains of the first key that nobody has asked for.
    pub fn finish(self) -> Result<()> {
        match self.unasked().min_by_key(|given| given.value.span().start) {
            Some(given) => Err(given.error(UnknownName::among("key", given.key, self.asked.iter().copied()))),
            None => Ok(()),
        }
    }

    fn unasked(&self) -> impl Iterator<Item = Value<'a>> {
        let given = self.entries.iter().map(|(key, value)| Value { key: key.get_ref(), value, ..self.place });
        given.filter(|given| !self.asked.contains(&given.key))
    }
}
