//! A program for a PAL VIC-20 that holds one frame.
//!
//! It puts memory and registers in place, finds the beam to the cycle, and then runs a loop that takes exactly as long as
//! a frame, in which every timed store is an instruction of its own. The frame may use all of an unexpanded machine's
//! memory, so the code lies in an expansion.

use std::iter::repeat_n;

use super::Cause;
use super::m6502::CpuRegister::{A, X, Y};
use super::m6502::{Code, CpuRegister, Op};
use crate::machine::vic20::{Address, CYCLES_PER_LINE, FIRST_LINE, LINES, Vic20, VicRegister};

/// Where BASIC keeps its program on a machine with 8 kB or more added.
const LOAD_ADDRESS: u16 = 0x1201;
/// From here to the expansion, the frame's memory is loaded where it belongs.
const IN_PLACE: u16 = 0x1300;
const EXPANSION: u16 = 0x2000;
const EXPANSION_BLOCK_BYTES: usize = 8 * 1024;
const PAGE: u16 = 256;
/// The other pages are in use while the file loads, or cannot be loaded. They wait at the start of the expansion.
const COPIED_PAGES: [u16; 11] =
    [0x0000, 0x0100, 0x0200, 0x0300, 0x1000, 0x1100, 0x1200, 0x9400, 0x9500, 0x9600, 0x9700];
const COLOR_RAM: u16 = 0x9400;
/// Behind those is a row of `NOP`s that ends in `RTS`. Calling into it waits without using a register.
const SLIDE: u16 = EXPANSION + COPIED_PAGES.len() as u16 * PAGE;
const SLIDE_NOPS: u16 = 127;
const ENTRY: u16 = SLIDE + SLIDE_NOPS + 1;

const VIC: u16 = 0x9000;
/// It reads as half the beam's line.
const RASTER: u16 = 0x9004;
const VIA_INTERRUPTS: [u16; 2] = [0x911e, 0x912e];
const ALL_OFF: u8 = 0x7f;

/// Cycles since a frame began.
type Clock = i32;
const LINE: Clock = CYCLES_PER_LINE as Clock;
const FRAME: Clock = (FIRST_LINE + LINES) as Clock * LINE;
const LOAD: Clock = 2;
const STORE: Clock = 4;
const COMPARE: Clock = 4;
const BRANCH_NOT_TAKEN: Clock = 2;
const JUMP: Clock = 3;
const CALL_AND_RETURN: Clock = 12;
/// The processor can wait for no cycles, or for any number from this one up.
const SHORTEST_WAIT: Clock = 2;

/// A store, by its last cycle.
#[derive(Clone, Copy)]
struct Store {
    clock: Clock,
    register: VicRegister,
    value: u8,
}

impl Store {
    fn hurried(self) -> Cause {
        Cause::HurriedStore { line: (self.clock % FRAME / LINE) as usize, cycle: (self.clock % LINE) as usize }
    }
}

/// The whole file.
pub(super) fn program(vic: &Vic20) -> Result<Vec<u8>, Cause> {
    let mut code = Code::at(SLIDE);
    code.emit(repeat_n(Op::Idle, SLIDE_NOPS.into()).chain([Op::Return]));
    set_up(vic, &mut code);
    let now = find_the_beam(&mut code);
    replay(&stores(vic)?, now, &mut code)?;

    let byte = |address: u16| match address {
        ..COLOR_RAM => vic.memory.read(Address::cpu(address.into())),
        _ => vic.memory.nybble(Address::cpu(address.into())),
    };
    let mut file = vec![0; 2 + usize::from(IN_PLACE - LOAD_ADDRESS)];
    file.extend((IN_PLACE..EXPANSION).chain(COPIED_PAGES.into_iter().flat_map(|page| page..page + PAGE)).map(byte));
    file.extend(code.bytes);
    let head = [&LOAD_ADDRESS.to_le_bytes()[..], &basic(expansion_kilobytes(file.len()))].concat();
    file[..head.len()].copy_from_slice(&head);
    Ok(file)
}

/// The expansion that a file of that size loads into.
pub(super) fn expansion_kilobytes(file_bytes: usize) -> usize {
    let loaded = file_bytes - size_of_val(&LOAD_ADDRESS);
    (loaded - usize::from(EXPANSION - LOAD_ADDRESS)).next_multiple_of(EXPANSION_BLOCK_BYTES) / 1024
}

/// `10 SYS11136:REM NEEDS +8K`, and the end of the program.
fn basic(kilobytes: usize) -> Vec<u8> {
    const LINE_NUMBER: u16 = 10;
    const SYS: u8 = 0x9e;
    const REM: u8 = 0x8f;
    let (address, remark) = (format!("{ENTRY}:"), format!(" NEEDS +{kilobytes}K\0"));
    let line = [&LINE_NUMBER.to_le_bytes()[..], &[SYS], address.as_bytes(), &[REM], remark.as_bytes()].concat();
    let next_line = LOAD_ADDRESS + 2 + line.len() as u16;
    [&next_line.to_le_bytes()[..], &line, &[0, 0]].concat()
}

/// Takes the machine from the system, and gives it the frame's memory and registers.
fn set_up(vic: &Vic20, code: &mut Code) {
    code.emit([Op::DisableInterrupts, Op::Load(A, ALL_OFF)]);
    code.emit(VIA_INTERRUPTS.map(|address| Op::Store(A, address)));
    code.emit([Op::Load(X, u8::MAX), Op::StackFromX, Op::IncrementX]);
    let next_byte = code.here();
    for (waiting, page) in (EXPANSION..).step_by(PAGE.into()).zip(COPIED_PAGES) {
        code.emit([Op::LoadIndexed(waiting), Op::StoreIndexed(page)]);
    }
    code.emit([Op::IncrementX, Op::BranchIfNotEqual(next_byte)]);
    for (address, value) in (VIC..).zip(vic.registers.0) {
        code.emit([Op::Load(A, value), Op::Store(A, address)]);
    }
}

/// Gives the cycle in which this code ends, whichever it began in.
///
/// The chip has no interrupt, and polling sees line 2 begin up to six cycles late. So we look again a frame less one
/// cycle later, and again, until we are too early. That read was in the last cycle of line 1.
fn find_the_beam(code: &mut Code) -> Clock {
    code.emit([Op::Load(A, 1)]);
    code.emit([Op::Compare(RASTER), Op::BranchIfEqual(code.here())]);
    code.emit([Op::Compare(RASTER), Op::BranchIfNotEqual(code.here())]);
    // The way back is too long for a branch. The way in takes as long as that jump.
    code.emit([Op::IdleLonger]);
    let look_again = code.here();
    wait(FRAME - 1 - BRANCH_NOT_TAKEN - JUMP - COMPARE, code);
    code.emit([Op::Compare(RASTER)]);
    // Each of these two instructions is as many bytes long as it takes cycles.
    let found = code.here() + (BRANCH_NOT_TAKEN + JUMP) as u16;
    let crosses_a_page = (found - JUMP as u16) / PAGE != found / PAGE;
    code.emit([Op::BranchIfNotEqual(found), Op::Jump(look_again)]);
    2 * LINE - 1 + BRANCH_NOT_TAKEN + 1 + Clock::from(crosses_a_page)
}

/// The frame's own stores, and then those that put the registers back for the next.
fn stores(vic: &Vic20) -> Result<Vec<Store>, Cause> {
    let (mut stores, mut registers) = (Vec::new(), vic.registers);
    for write in vic.writes() {
        stores.push(Store { clock: write.clock() as Clock, register: write.register, value: write.value });
        registers.set(write.register, write.value);
    }
    for register in
        (0..16).map(VicRegister::new).filter(|&changed| registers.get(changed) != vic.registers.get(changed))
    {
        // The last line is all border, so the layout can change there. The rest waits for the blank lines at the top.
        let is_layout = register.offset() <= VicRegister::ADDRESSES.offset();
        let unseen = if is_layout { FRAME - LINE } else { FRAME };
        let ready = stores.last().map_or(0, |last| last.clock + SHORTEST_WAIT + LOAD + STORE);
        let store = Store { clock: ready.max(unseen), register, value: vic.registers.get(register) };
        if store.clock >= FRAME && is_layout {
            return Err(store.hurried());
        }
        stores.push(store);
    }
    Ok(stores)
}

/// The loop, which begins and ends just after the last store.
fn replay(stores: &[Store], now: Clock, code: &mut Code) -> Result<(), Cause> {
    let end = stores.last().map_or(0, |last| last.clock) + JUMP;
    wait((end - now - SHORTEST_WAIT).rem_euclid(FRAME) + SHORTEST_WAIT, code);
    let again = code.here();
    let mut processor = Processor { clock: end - FRAME + 3 * LOAD, held: [A, X, Y].map(|register| (register, 0)) };
    code.emit(processor.held.map(|(register, value)| Op::Load(register, value)));
    for &store in stores {
        processor.store(store, code)?;
    }
    code.emit([Op::Jump(again)]);
    Ok(())
}

/// What we know of the 6502 at a place in the loop.
struct Processor {
    /// The last cycle that it has used.
    clock: Clock,
    /// Its registers and their values, from the one that was stored longest ago.
    held: [(CpuRegister, u8); 3],
}

impl Processor {
    fn store(&mut self, store: Store, code: &mut Code) -> Result<(), Cause> {
        let address = VIC + u16::from(store.register.offset());
        let place_of = |wanted| self.held.iter().take_while(|&&(register, _)| register != wanted).count();
        let holder = self.held.iter().position(|&(_, value)| value == store.value);
        let spare = store.clock - self.clock - STORE - if holder.is_some() { 0 } else { LOAD };
        // No instruction takes one cycle, but an indexed store takes one more. Only A has that.
        let (place, store_op) = match spare {
            1 if holder.is_none() || self.held[place_of(A)].1 == store.value => {
                (place_of(A), Op::StoreIndexed(address - u16::from(self.held[place_of(X)].1)))
            }
            0 | SHORTEST_WAIT.. => {
                wait(spare, code);
                let place = holder.unwrap_or(0);
                (place, Op::Store(self.held[place].0, address))
            }
            _ => return Err(store.hurried()),
        };
        code.emit(holder.is_none().then_some(Op::Load(self.held[place].0, store.value)).into_iter().chain([store_op]));
        self.held[place].1 = store.value;
        self.held[place..].rotate_left(1);
        self.clock = store.clock;
        Ok(())
    }
}

/// Spends that many cycles, which must not be one.
fn wait(mut cycles: Clock, code: &mut Code) {
    if cycles % 2 == 1 {
        code.emit([Op::IdleLonger]);
        cycles -= 3;
    }
    while cycles >= CALL_AND_RETURN {
        let nops = ((cycles - CALL_AND_RETURN) / 2).min(SLIDE_NOPS.into());
        code.emit([Op::Call(SLIDE + SLIDE_NOPS - nops as u16)]);
        cycles -= CALL_AND_RETURN + 2 * nops;
    }
    code.emit(repeat_n(Op::Idle, cycles as usize / 2));
}

#[cfg(test)]
mod tests;
