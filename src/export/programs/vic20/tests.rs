//! Runs the program on a 6502 core that is not ours, beside a beam that only counts.

use std::collections::BTreeMap;

use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::memory::Bus;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Cause, expansion_kilobytes, program};
use crate::export::programs::Target;
use crate::load::{Catalog, Recipe};
use crate::machine::vic20::{Address, Layout, RAM, TimedWrite, Vic20, VicRegister};
use crate::machine::{Frame, Machine, Model, Rack};
use crate::math::Time;

const LINE: u64 = 71;
const FRAME: u64 = 312 * LINE;
/// Copying takes a frame and a bit, finding the beam up to nine, and the loop then waits for its turn.
const FRAMES_TO_SETTLE: u64 = 13;
/// The opcodes of `CMP address` and `JSR`.
const COMPARE: u8 = 0xcd;
const CALL: u8 = 0x20;

/// A VIC-20's address space, with no ROM in it.
struct Board {
    bytes: Vec<u8>,
    end_of_ram: u16,
    /// The first cycle of the instruction that is running.
    clock: u64,
    stored: Option<(VicRegister, u8)>,
}

impl Board {
    fn has_ram(&self, address: u16) -> bool {
        matches!(address, 0x0000..0x0400 | 0x9400..0x9800) || (0x1000..self.end_of_ram).contains(&address)
    }
}

impl Bus for Board {
    fn get_byte(&mut self, address: u16) -> u8 {
        if address == 0x9004 {
            // An instruction with an absolute address reads it in its fourth cycle.
            return ((self.clock + 3) % FRAME / LINE / 2) as u8;
        }
        // The core looks at the address of a store too.
        assert!(self.has_ram(address) || (0x9000..0x9130).contains(&address), "there is nothing at {address:#x}");
        self.bytes[usize::from(address)]
    }

    fn set_byte(&mut self, address: u16, value: u8) {
        match address {
            0x9000..0x9010 => self.stored = Some((VicRegister::new(address as u8), value)),
            0x911e | 0x912e => {}
            _ => assert!(self.has_ram(address), "there is no RAM at {address:#x}"),
        }
        self.bytes[usize::from(address)] = value;
    }
}

/// Loads a file into a machine with the expansion that it asks for, and follows the `SYS` in its BASIC line.
fn started(file: &[u8], cycle: u64) -> CPU<Board, Nmos6502> {
    let kilobytes = expansion_kilobytes(file.len());
    assert!([8, 16, 24].contains(&kilobytes));
    let end_of_ram = 0x2000 + 1024 * kilobytes as u16;
    let mut board = Board { bytes: vec![0x55; 0x10000], end_of_ram, clock: 0, stored: None };
    let ([0x01, 0x12], contents) = file.split_first_chunk().unwrap() else { panic!("BASIC starts at $1201") };
    (0x1201..).zip(contents).for_each(|(address, &byte)| board.set_byte(address, byte));

    let [low, high, 10, 0, 0x9e, ref rest @ ..] = *contents else { panic!("the first line is not `10 SYS`") };
    let next_line = usize::from(u16::from_le_bytes([low, high]));
    assert_eq!(board.bytes[next_line - 1..][..3], [0; 3], "the line ends, and is the last");
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit());
    let mut cpu = CPU::new(board, Nmos6502);
    cpu.registers.program_counter = digits.fold(0, |number, digit| 10 * number + u16::from(digit - b'0'));
    cpu.cycles = cycle;
    cpu
}

fn step(cpu: &mut CPU<Board, Nmos6502>) {
    cpu.memory.clock = cpu.cycles;
    assert!(cpu.single_step(), "no instruction at {:#x}", cpu.registers.program_counter);
}

fn run_until(opcode: u8, cpu: &mut CPU<Board, Nmos6502>) {
    while cpu.memory.bytes[usize::from(cpu.registers.program_counter)] != opcode {
        step(cpu);
    }
}

/// Runs until that frame begins, and gives the stores to the video chip on the way, each with its last cycle.
fn run_to(frame: u64, cpu: &mut CPU<Board, Nmos6502>) -> Vec<(u64, VicRegister, u8)> {
    let mut stores = Vec::new();
    while cpu.cycles < frame * FRAME {
        step(cpu);
        stores.extend(cpu.memory.stored.take().map(|(register, value)| (cpu.cycles - 1, register, value)));
    }
    stores
}

fn pixels(vic: &Vic20) -> Vec<crate::palette::Rgba> {
    let mut frame = Frame::new(Model::Vic20);
    vic.scan_out(&mut frame);
    frame.to_rgba()
}

/// Where our model reads zero, a real machine has its character ROM or nothing.
fn add_rom(vic: &mut Vic20) {
    for no_ram in [0x0400..0x1000, 0x8000..0xa000] {
        vic.memory.reserve("not ours", Address::cpu(no_ram.start), no_ram.len()).fill(0x5a);
    }
}

/// For three frames running, the program makes the frame's stores on their cycles, and the picture is the same.
#[track_caller]
fn assert_replays(vic: &Vic20, file: &[u8], starting_cycle: u64) {
    let mut cpu = started(file, starting_cycle);
    let stores = run_to(FRAMES_TO_SETTLE + 3, &mut cpu);
    assert_eq!([0x911e, 0x912e].map(|via| cpu.memory.bytes[via]), [0x7f; 2], "interrupts are off");
    for frame in FRAMES_TO_SETTLE..FRAMES_TO_SETTLE + 3 {
        let mut real = Vic20::default();
        add_rom(&mut real);
        for ram in RAM {
            real.memory.reserve("all", Address::cpu(ram.start), ram.len()).copy_from_slice(&cpu.memory.bytes[ram]);
        }
        (0x9400..0x9800).for_each(|cell| real.memory.set_nybble(Address::cpu(cell), cpu.memory.bytes[cell]));
        for &(clock, register, value) in stores.iter().take_while(|(clock, ..)| clock / FRAME <= frame) {
            match clock.checked_sub(frame * FRAME) {
                None => real.registers.set(register, value),
                Some(clock) => real.write((clock / LINE) as usize, (clock % LINE) as usize, register, value),
            }
        }
        let puts_back =
            |write: &&TimedWrite| !vic.writes().contains(write) && write.value == vic.registers.get(write.register);
        let own: Vec<_> = real.writes().iter().filter(|write| !puts_back(write)).copied().collect();
        assert!(own == vic.writes(), "the stores differ, from starting cycle {starting_cycle}");
        assert!(pixels(&real) == pixels(vic), "the picture differs, from starting cycle {starting_cycle}");
    }
}

fn frame_of(recipe: Recipe, time: Time) -> Vic20 {
    let mut rack = Rack::default();
    Target::Vic20.run(&recipe.load().unwrap(), time, &mut rack).unwrap();
    rack.vic20
}

fn blank_screen() -> Vic20 {
    let [matrix, characters] = [0x1e00, 0x1000].map(Address::cpu);
    let mut vic = Vic20::default();
    vic.open_screen(Layout { x: 48, line: 76, columns: 22, rows: 23, cell_height: 8, matrix, characters });
    add_rom(&mut vic);
    vic
}

#[test]
fn every_vic20_part_of_the_show_is_replayed_to_the_cycle() {
    let (show, mut rack) = (Recipe::default().load().unwrap(), Rack::default());
    let parts: Vec<_> = show.parts().iter().filter(|part| part.machine() == Some(Model::Vic20)).collect();
    assert!(parts.len() >= 6);
    for part in parts {
        for step in 0..16 {
            let time = part.start() + part.length().scaled(Time::from_seconds(step), Time::from_seconds(16));
            Target::Vic20.run(&show, time, &mut rack).unwrap();
            assert_replays(&rack.vic20, &program(&rack.vic20).unwrap(), time.ticks() as u64 % FRAME);
        }
    }
}

#[test]
fn no_vic20_frame_of_the_show_or_of_an_effect_is_refused() {
    let effects = Catalog::default().effects().filter(|&(_, model)| model == Model::Vic20);
    let alone = effects.map(|(name, _)| Recipe { effect: Some(name.into()), ..Recipe::default() });
    let mut rack = Rack::default();
    for show in alone.chain([Recipe::default()]).map(|recipe| recipe.load().unwrap()) {
        for time in
            (0..show.length().map_or(500, |length| length.frame(50))).step_by(3).map(|frame| Time::of_frame(frame, 50))
        {
            let made = Target::Vic20.run(&show, time, &mut rack).and_then(|()| program(&rack.vic20));
            let part = show.part_at(time).name();
            assert!(matches!(made, Ok(_) | Err(Cause::OtherMachine { .. })), "`{part}` at {time}: {made:?}");
        }
    }
}

#[test]
fn a_photo_needs_the_smallest_expansion() {
    let picture = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pictures/samples/srgb.jpg").into());
    let vic = frame_of(Recipe { effect: Some("picture".into()), picture, ..Recipe::default() }, Time::ZERO);
    let file = program(&vic).unwrap();
    assert_eq!(expansion_kilobytes(file.len()), 8);
    assert_replays(&vic, &file, 0);
}

#[test]
fn the_beam_is_found_from_every_cycle_of_a_frame() {
    let vic = frame_of(Recipe { effect: Some("splits".into()), ..Recipe::default() }, Time::from_seconds(1));
    let file = program(&vic).unwrap();
    // Only the polling for the beam depends on when it begins. All starts that leave it in the same cycle go on alike.
    let mut cpu = started(&file, 0);
    run_until(COMPARE, &mut cpu);
    let (polling, lead) = (cpu.registers.program_counter, cpu.cycles);
    let cycle_of_leaving = |start| {
        (cpu.registers.program_counter, cpu.cycles) = (polling, start + lead);
        run_until(CALL, &mut cpu);
        (cpu.cycles % FRAME, start)
    };
    let starts: BTreeMap<_, _> = (0..FRAME).map(cycle_of_leaving).collect();
    assert_eq!(starts.len(), 7, "a poll takes seven cycles");
    starts.into_values().for_each(|start| assert_replays(&vic, &file, start));
}

#[test]
fn a_store_below_the_last_line_does_not_reach_the_next_frame() {
    let mut vic = blank_screen();
    for line in [100, 312, 700] {
        vic.write(line, 0, VicRegister::COLORS, line as u8);
    }
    assert_replays(&vic, &program(&vic).unwrap(), 0);
}

#[test]
fn a_store_that_cannot_be_prepared_is_refused_by_its_place() {
    let mut vic = blank_screen();
    for (cycle, value) in [(10, 1), (16, 2), (21, 2)] {
        vic.write(100, cycle, VicRegister::COLORS, value);
    }
    assert_eq!(program(&vic), Err(Cause::HurriedStore { line: 100, cycle: 21 }));
}

/// But for the one that could turn the chip to the stack, which the program uses.
fn any_register() -> impl Strategy<Value = VicRegister> {
    (0_u8..16).prop_map(VicRegister::new).prop_filter("addresses", |&register| register != VicRegister::ADDRESSES)
}

proptest! {
    #![proptest_config(crate::tests::seeded(64))]

    /// Stores follow each other as closely as the machine's check allows: in four cycles with one of the last three
    /// values, and else in six or more.
    #[test]
    fn stores_at_any_distance_keep_their_cycles(
        steps in vec((0_usize..6, prop_oneof![6_usize..20, 6_usize..400], any::<u8>(), any_register()), 0..80),
        mixes_fours_in: bool,
        starting_cycle in 0..FRAME,
    ) {
        let (mut vic, mut clock) = (blank_screen(), 5 * LINE as usize);
        for (back, distance, value, register) in steps {
            let held = vic.writes().iter().rev().take(3).nth(back).filter(|_| mixes_fours_in).map(|old| old.value);
            // Seven cycles take A for the new value, whatever it held.
            clock += if held.is_some() { 4 } else { distance + usize::from(mixes_fours_in && distance == 7) };
            vic.write(clock / LINE as usize, clock % LINE as usize, register, held.unwrap_or(value));
        }
        assert_replays(&vic, &program(&vic).unwrap(), starting_cycle);
    }
}
