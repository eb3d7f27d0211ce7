//! An Atari ST program: a pool of rows, and a script that says which of them `atari_st.s` is to copy for each frame.
//!
//! The pool finds the sphere's precalculated loop again by itself, since all of its screens are cut from a few pictures.

use super::pool::Pool;
use super::{Cause, longs, words};
use crate::machine::AtariSt;
use crate::machine::atari_st::PlanarRow;

const CODE: &[u8] = include_bytes!("atari_st.bin");
/// Two long words lie between the code and the pool.
const NUMBERS_BYTES: usize = 8;
/// The stack and two screens, with room to align those.
const WORKSPACE_BYTES: usize = 1024 + 256 + 2 * 32_256;
/// The largest program, with its workspace. TOS, the desktop and their screen keep the rest of the megabyte.
const ROOM: usize = 880 * 1024;
/// The same for a machine with half of that.
const ROOM_IN_512_KB: usize = ROOM - 512 * 1024;
const END_OF_SPANS: u16 = 0xffff;

type Row = [u8; size_of::<PlanarRow>()];

/// A program with the frames that have been added so far.
#[derive(Default)]
pub struct Tos {
    pool: Pool<Row, 1>,
    script: Vec<u8>,
}

impl Tos {
    /// Adds a frame.
    pub fn add(&mut self, st: &AtariSt) -> Result<(), Cause> {
        for span in self.pool.add(bytemuck::cast_slice(st.screen()), |_| true) {
            self.script.extend(words([span.len() as u16 - 1]));
            self.script.extend(longs([NUMBERS_BYTES + span.start * size_of::<Row>()]));
        }
        self.script.extend(words([END_OF_SPANS]).chain(words(st.palette.map(|color| color.word() as u16))));
        if self.text_bytes() + WORKSPACE_BYTES <= ROOM { Ok(()) } else { Err(Cause::Full { room: ROOM }) }
    }

    /// The smallest machine that it runs in.
    pub fn memory(&self) -> &'static str {
        if self.text_bytes() + WORKSPACE_BYTES <= ROOM_IN_512_KB { "512 kB" } else { "1 MB" }
    }

    fn text_bytes(&self) -> usize {
        CODE.len() + NUMBERS_BYTES + size_of_val(self.pool.items()) + self.script.len()
    }

    /// The bytes of the file.
    pub fn finish(self) -> Vec<u8> {
        const MAGIC: u16 = 0x601a;
        const HAS_RELOCATIONS: u16 = 0;
        const END_OF_RELOCATIONS: usize = 0;
        let [data_bytes, symbol_bytes, reserved, flags] = [0; 4];
        let script = NUMBERS_BYTES + size_of_val(self.pool.items());

        let mut file: Vec<_> = words([MAGIC]).collect();
        file.extend(longs([self.text_bytes(), data_bytes, WORKSPACE_BYTES, symbol_bytes, reserved, flags]));
        // Early versions of TOS mishandle a program that says it has none, so it has an empty table of them.
        file.extend(words([HAS_RELOCATIONS]));
        file.extend(CODE);
        file.extend(longs([script, script + self.script.len()]));
        file.extend(self.pool.items().as_flattened());
        file.extend(self.script);
        file.extend(longs([END_OF_RELOCATIONS]));
        file
    }
}
