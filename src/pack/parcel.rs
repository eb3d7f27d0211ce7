//! What is packed, and its bytes. Only the program that wrote them reads them, so they need no version.

use std::borrow::Cow;
use std::path::Path;

/// The options and files that make a show.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Parcel {
    /// The options that name no file, such as `--title=Zoë`.
    pub options: Vec<String>,
    /// The files.
    pub files: Vec<PackedFile>,
}

/// One of a parcel's files.
#[derive(Debug, PartialEq, Eq)]
pub struct PackedFile {
    /// Its path among the others.
    pub name: String,
    /// What stands before its path on the command line, such as `--picture=`. None if it is the show that names it.
    pub prefix: Option<String>,
    /// What it holds.
    pub bytes: Cow<'static, [u8]>,
}

/// The first field of each record says what the others are.
const OPTION: &[u8] = b"option";
const GIVEN_FILE: &[u8] = b"given";
const NAMED_FILE: &[u8] = b"named";

impl Parcel {
    /// The command line that plays the show, if its files lie in `folder`.
    pub fn arguments(&self, folder: &Path) -> Vec<std::ffi::OsString> {
        let given = self.files.iter().filter_map(|file| {
            Some(std::ffi::OsString::from_iter([file.prefix.as_ref()?.as_ref(), folder.join(&file.name).as_os_str()]))
        });
        given.chain(self.options.iter().map(Into::into)).collect()
    }

    /// A row of fields, each after its length.
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut fields: Vec<&[u8]> = self.options.iter().flat_map(|option| [OPTION, option.as_bytes()]).collect();
        for file in &self.files {
            match &file.prefix {
                Some(prefix) => fields.extend([GIVEN_FILE, prefix.as_bytes()]),
                None => fields.push(NAMED_FILE),
            }
            fields.extend([file.name.as_bytes(), &file.bytes]);
        }
        let mut bytes = Vec::new();
        for field in fields {
            bytes.extend((field.len() as u64).to_le_bytes());
            bytes.extend_from_slice(field);
        }
        bytes
    }

    pub(super) fn decode(mut bytes: &'static [u8]) -> Option<Self> {
        let mut field = || {
            let (length, rest) = bytes.split_first_chunk()?;
            let field;
            (field, bytes) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
            Some(field)
        };
        let text = |field: &[u8]| String::from_utf8(field.into()).ok();
        let mut parcel = Self::default();
        while let Some(kind) = field() {
            if kind == OPTION {
                parcel.options.push(text(field()?)?);
                continue;
            }
            let prefix = if kind == GIVEN_FILE { Some(text(field()?)?) } else { None };
            parcel.files.push(PackedFile { prefix, name: text(field()?)?, bytes: field()?.into() });
        }
        Some(parcel)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(64))]

        #[test]
        fn a_parcel_comes_back_as_it_went_in(
            options in vec(".*", 0..4),
            files in vec((".*", proptest::option::of(".*"), vec(any::<u8>(), 0..40)), 0..4),
        ) {
            let files = files.into_iter().map(|(name, prefix, bytes)| PackedFile { name, prefix, bytes: bytes.into() });
            let parcel = Parcel { options, files: files.collect() };
            prop_assert_eq!(Parcel::decode(parcel.encode().leak()), Some(parcel));
        }
    }
}
