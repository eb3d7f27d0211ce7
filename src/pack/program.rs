//! Putting a parcel into a copy of the running program, and finding it there again.
//!
//! Linux and Windows do not mind what follows a program in its file, so the parcel goes at the end. macOS runs only
//! what is signed from end to end, so there it becomes a section of the program, which is signed anew.

use std::fs;
use std::hint::black_box;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, Zeroable, bytes_of};

use super::Parcel;

pub(super) const DAMAGED: &str = "this copy of the program is damaged or cut short, so its show cannot be read; get \
    a new copy from whoever made it";

/// Where the parcel is. Packing fills this in among the program's own bytes, so that a copy which has lost its end
/// still knows that something is missing, and does not play the built-in show instead.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Seal {
    /// What it is found by.
    mark: [u8; 20],
    checksum: u32,
    start: u64,
    length: u64,
}

static SEAL: Seal = Seal { mark: *b"rasterline's parcel:", checksum: 0, start: 0, length: 0 };

impl Seal {
    /// The seal as it is in the program's file, which the compiler must not assume to be as it was compiled.
    fn as_loaded() -> &'static Self {
        black_box(&SEAL)
    }

    /// The running program's seal, if it has been packed.
    pub fn own() -> Option<Self> {
        Some(*Self::as_loaded()).filter(|seal| seal.start != 0)
    }

    /// The parcel's bytes, if they are whole.
    pub fn read(self, program: &Path) -> Result<&'static [u8]> {
        let bytes = stowage::fetch(self, program).with_context(|| format!("cannot read {}", program.display()))?;
        ensure!(bytes.len() as u64 == self.length && crc32fast::hash(bytes) == self.checksum, DAMAGED);
        Ok(bytes)
    }
}

/// Writes the running program, which lies at `program` and has no parcel yet, with this one.
pub fn write(program: &Path, parcel: &Parcel, output: impl Write) -> Result<()> {
    let mut copy = fs::read(program).with_context(|| format!("cannot read {}", program.display()))?;
    let blank = Seal::as_loaded();
    let places: Vec<_> = memchr::memmem::find_iter(&copy, bytes_of(blank)).collect();
    let [place] = places[..] else {
        bail!("{} has been compressed or changed since it was built, so it cannot hold a show", program.display());
    };
    let parcel = parcel.encode();
    let seal =
        Seal { checksum: crc32fast::hash(&parcel), start: copy.len() as u64, length: parcel.len() as u64, ..*blank };
    copy[place..][..size_of::<Seal>()].copy_from_slice(bytes_of(&seal));
    stowage::stow(copy, parcel, output)
}

/// Lets all who may read a file run it.
pub fn make_runnable(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    if path.is_file() {
        use std::os::unix::fs::PermissionsExt;
        const READ: u32 = 0o444;
        let mode = path.metadata()?.permissions().mode();
        fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & READ) >> 2))?;
    }
    #[cfg(not(unix))]
    let _ = path;
    Ok(())
}

#[cfg(not(target_os = "macos"))]
mod stowage {
    use std::io::{Read, Seek, SeekFrom};

    use super::*;

    pub fn stow(program: Vec<u8>, parcel: Vec<u8>, mut output: impl Write) -> Result<()> {
        Ok([program, parcel].iter().try_for_each(|bytes| output.write_all(bytes))?)
    }

    pub fn fetch(seal: Seal, program: &Path) -> io::Result<&'static [u8]> {
        let (mut file, mut bytes) = (fs::File::open(program)?, Vec::new());
        file.seek(SeekFrom::Start(seal.start))?;
        file.take(seal.length).read_to_end(&mut bytes)?;
        Ok(bytes.leak())
    }
}

#[cfg(target_os = "macos")]
mod stowage {
    use super::*;

    const SECTION: &str = "parcel";

    pub fn stow(program: Vec<u8>, parcel: Vec<u8>, output: impl Write) -> Result<()> {
        Ok(libsui::Macho::from(program)?.write_section(SECTION, parcel)?.build_and_sign(output)?)
    }

    pub fn fetch(_: Seal, _: &Path) -> io::Result<&'static [u8]> {
        libsui::find_section(SECTION).map(Option::unwrap_or_default)
    }
}
