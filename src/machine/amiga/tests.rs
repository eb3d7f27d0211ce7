use proptest::prelude::*;

use super::*;
use crate::math::scatter;
use crate::palette::Rgb;

const RED: AmigaColor = AmigaColor::new(0xf00);

fn frame_of(amiga: &Amiga) -> Frame {
    let mut frame = Frame::new(Model::Amiga);
    amiga.scan_out(&mut frame);
    frame
}

fn noise(x: i32, y: usize) -> u8 {
    scatter((x + 1000) as u32 * 256 + y as u32) as u8
}

/// A row's mode and scroll.
fn any_row() -> impl Strategy<Value = (Mode, Option<i32>)> {
    let lores = (1..=5_usize).prop_map(|planes| Mode { planes, ..Mode::LORES_32 });
    let hires = (1..=4_usize).prop_map(|planes| Mode { planes, ..Mode::HIRES_16 });
    (prop_oneof![lores, hires], proptest::option::of((-63..=63).prop_map(|steps| 2 * steps)))
}

proptest! {
    #![proptest_config(crate::tests::seeded(24))]

    #[test]
    fn each_row_shows_what_it_asked_for(bands in proptest::collection::vec(any_row(), 32)) {
        let picture = Planar::from_fn(ROWS, 5, noise);
        let color_of = |row: usize| AmigaColor::new(scatter(row as u32));
        let mut amiga = Amiga::default();
        for row in 0..ROWS {
            let (mode, scroll) = bands[row / 8];
            amiga.take_row(row, mode);
            amiga.copy_row(row, &picture, row);
            amiga.set_color(row, ColorRegister::new(1), color_of(row));
            if let Some(scroll) = scroll {
                amiga.scroll_row(row, scroll);
            }
        }
        amiga.finish();
        prop_assert_eq!(amiga.check(), Ok(()));
        let frame = frame_of(&amiga);
        for row in 0..ROWS {
            let (mode, scroll) = bands[row / 8];
            let index = |x: usize| noise((x * mode.resolution.width() / 640) as i32 - scroll.unwrap_or(0), row);
            let expected: Vec<_> = (0..640).map(|x| index(x) % (1 << mode.planes)).collect();
            prop_assert_eq!(frame.row(row).0, &expected[..], "row {}", row);
            prop_assert_eq!(frame.row(row).1.get(1), color_of(row).rgb());
        }
    }

    #[test]
    fn a_blit_equals_its_plots(x in -700..700, (mode, scroll) in any_row(), inks in proptest::collection::vec(0_u8..32, 0..700)) {
        let registers = std::array::from_fn(|ink| ColorRegister::new(31 - ink));
        let [mut blitted, mut plotted] = [(); 2].map(|()| {
            let mut amiga = Amiga::default();
            amiga.take_row(0, mode);
            amiga.copy_row(0, &Planar::from_fn(1, 5, noise), 0);
            amiga.scroll_row(0, scroll.unwrap_or(0));
            amiga
        });
        blitted.blit(x, 0, &inks, &registers);
        for (x, &ink) in (x..).zip(&inks).filter(|&(_, &ink)| ink != 0) {
            plotted.plot(x, 0, registers[usize::from(ink)]);
        }
        prop_assert!(blitted.chip_memory == plotted.chip_memory);
    }
}

/// An Amiga whose first `count` colors turn from black to red at row 100, after showing black on `shown`.
fn recoloring(count: usize, shown: Range<usize>) -> Amiga {
    let mut amiga = Amiga::default();
    for register in (1..=count).map(ColorRegister::new) {
        shown.clone().for_each(|row| amiga.set_color(row, register, AmigaColor::BLACK));
        amiga.set_color(100, register, RED);
    }
    amiga.finish();
    amiga
}

#[test]
fn the_fourteenth_move_on_a_hires_row_is_a_breach_and_comes_a_row_early() {
    assert_eq!(recoloring(13, 0..100).check(), Ok(()));
    let crowded = recoloring(14, 0..100);
    assert_eq!(crowded.check(), Err(Breach("row 100 needs more than the 13 copper moves that fit".into())));
    let frame = frame_of(&crowded);
    assert_eq!([98, 99, 100].map(|row| reds(&frame, row)), [0, 1, 14]);
}

fn reds(frame: &Frame, row: usize) -> usize {
    (0..32).filter(|&register| frame.row(row).1.get(register) == RED.rgb()).count()
}

#[test]
fn moves_that_a_list_has_no_time_for_come_a_row_late() {
    let moves = (1..=15).map(|index| Instruction::Move(Register::color(ColorRegister::new(index)), 0xf00));
    let start = [Instruction::Move(Register::BPLCON0, Mode::HIRES_16.word()), Instruction::wait_for(FIRST_LINE + 9)];
    let fetch = Instruction::Move(Register::DDFSTRT, 0x3c);
    let amiga = Amiga { copper_list: [fetch].into_iter().chain(start).chain(moves).collect(), ..Amiga::default() };
    assert_eq!(amiga.check(), Err(Breach("row 9 needs more than the 13 copper moves that fit".into())));
    assert_eq!([8, 9, 10].map(|row| reds(&frame_of(&amiga), row)), [0, 13, 15]);
}

#[test]
fn too_many_colors_leave_the_scrolling_alone() {
    let picture = Planar::from_fn(ROWS, 4, noise);
    let [calm, crowded] = [1, 15].map(|registers| {
        let mut amiga = Amiga::default();
        for row in 0..ROWS {
            amiga.copy_row(row, &picture, row);
            amiga.scroll_row(row, i32::from(noise(0, row)) - 128);
            (1..=registers)
                .for_each(|index| amiga.set_color(row, ColorRegister::new(index), AmigaColor::new(row as u32)));
        }
        amiga.finish();
        amiga
    });
    assert!(calm.check().is_ok() && crowded.check().is_err());
    assert!(frame_of(&calm).indices() == frame_of(&crowded).indices());
}

#[test]
fn moves_spill_into_rows_that_do_not_show_their_registers() {
    let amiga = recoloring(15, 0..99);
    assert_eq!(amiga.check(), Ok(()));
    let frame = frame_of(&amiga);
    assert!((1..=15).all(|index| [98, 100].map(|row| frame.row(row).1.get(index)) == [Rgb::hex(0), RED.rgb()]));
}

/// In FS-UAE, a mode or a pointer is in time as the 12th move of a lores row, or the 10th if that scrolls.
#[test]
fn planes_that_come_back_are_aimed_before_their_fetch() {
    for (scrolls, in_time) in [(false, 12), (true, 10)] {
        let mut amiga = Amiga::default();
        for row in 0..ROWS {
            amiga.take_row(row, Mode { planes: if row < 100 { 0 } else { 6 }, ..Mode::LORES_32 });
            if scrolls {
                amiga.scroll_row(row, 0);
            }
        }
        amiga.finish();
        assert_eq!(amiga.check(), Ok(()));
        let place = |wanted| amiga.copper_list.iter().position(|&next| next == wanted).unwrap();
        let mode = place(Instruction::Move(Register::BPLCON0, amiga.mode(100).word()));
        assert_eq!(mode - place(Instruction::wait_for(FIRST_LINE + 100)), in_time);

        amiga.copper_list.insert(mode, Instruction::Move(Register::color(ColorRegister::BACKGROUND), 0));
        assert!(amiga.check().is_err_and(|Breach(cause)| cause.starts_with("row 100 ")));
    }
}

#[test]
fn five_hires_planes_are_a_breach_and_show_nothing() {
    let mut amiga = Amiga::default();
    amiga.take_row(7, Mode { planes: 5, ..Mode::HIRES_16 });
    amiga.plot(0, 7, ColorRegister::new(1));
    amiga.finish();
    assert_eq!(amiga.check(), Err(Breach("row 7 asks for 5 planes in Hires".into())));
    assert_eq!(frame_of(&amiga).row(7).0[0], 0);
}

#[test]
fn a_wait_past_line_255_needs_the_wait_for_the_wrap() {
    let first_red_row = |wrap: &[Instruction]| {
        let red = Instruction::Move(Register::color(ColorRegister::BACKGROUND), 0xf00);
        let copper_list = [&[Instruction::wait_for(200)], wrap, &[Instruction::wait_for(280), red]].concat();
        let frame = frame_of(&Amiga { copper_list, ..Amiga::default() });
        (0..ROWS).position(|row| frame.row(row).1.get(0) == RED.rgb())
    };
    assert_eq!(first_red_row(&[Instruction::WAIT_FOR_WRAP]), Some(280 - FIRST_LINE));
    assert_eq!(first_red_row(&[]), Some(200 - FIRST_LINE));
}

/// An Amiga that rewrites `count` colors on line 255, and turns its background red on line 270.
fn busy_before_the_wrap(mode: Mode, scrolls: bool, count: usize) -> Amiga {
    let mut amiga = Amiga::default();
    for row in 0..ROWS {
        let from = |line| if FIRST_LINE + row < line { AmigaColor::BLACK } else { RED };
        amiga.take_row(row, mode);
        if scrolls {
            amiga.scroll_row(row, 0);
        }
        amiga.set_color(row, ColorRegister::BACKGROUND, from(270));
        (1..=count).for_each(|index| amiga.set_color(row, ColorRegister::new(index), from(255)));
    }
    amiga.finish();
    amiga
}

/// FS-UAE stops at the wait after 13 or 11 moves with four hires planes, and runs all of these lists to their end.
#[test]
fn a_line_255_that_keeps_the_copper_past_its_end_gets_no_wait_for_the_wrap() {
    let three_planes = Mode { planes: 3, ..Mode::HIRES_16 };
    for (mode, scrolls, moves, waits) in [
        (Mode::HIRES_16, false, 12, true),
        (Mode::HIRES_16, false, 13, false),
        (Mode::HIRES_16, true, 10, true),
        (Mode::HIRES_16, true, 11, false),
        (three_planes, false, 14, true),
        (three_planes, true, 12, true),
    ] {
        let amiga = busy_before_the_wrap(mode, scrolls, moves);
        assert_eq!(amiga.copper_list.contains(&Instruction::WAIT_FOR_WRAP), waits, "{moves} moves in {mode:?}");
        assert_eq!(amiga.check(), Ok(()));
        let reds = [254, 255, 269, 270].map(|line| reds(&frame_of(&amiga), line - FIRST_LINE));
        assert_eq!(reds, [0, moves, moves, moves + 1]);
    }
}

/// Both as in FS-UAE.
#[test]
fn after_a_full_line_255_the_wait_for_the_wrap_never_ends_and_a_later_wait_passes_at_once() {
    let with_wait = |wait| {
        let mut amiga = busy_before_the_wrap(Mode::HIRES_16, false, 13);
        *amiga.copper_list.iter_mut().find(|next| **next == Instruction::wait_for(256)).unwrap() = wait;
        amiga
    };
    let stuck = with_wait(Instruction::WAIT_FOR_WRAP);
    assert_eq!(stuck.check(), Err(Breach("the copper never gets past WAIT $ffdf".into())));
    assert_eq!(reds(&frame_of(&stuck), ROWS - 1), 13);
    let hasty = frame_of(&with_wait(Instruction::wait_for(290)));
    assert_eq!([269, 270].map(|line| reds(&hasty, line - FIRST_LINE)), [13, 14]);
}

#[test]
fn samples_bitplanes_stills_and_the_copper_list_share_the_chip_memory() {
    const PLANE_BYTES: usize = bitplanes::plane_address(1);
    let (mut amiga, picture) = (Amiga::default(), Planar::from_fn(ROWS, 2, noise));
    (0..ROWS).for_each(|row| amiga.copy_row(row, &picture, row));
    amiga.scroll_row(0, 2);
    amiga.finish();
    let free = CHIP_MEMORY - (4 + 2) * PLANE_BYTES - 4 * (amiga.copper_list.len() + 1);
    amiga.hold_samples(free);
    assert_eq!(amiga.check(), Ok(()));
    amiga.hold_samples(free + 1);
    let causes = "332 kB of samples, 120 of bitplanes, 60 of still bitmaps and 1 of copper list";
    assert_eq!(amiga.check(), Err(Breach(format!("{causes} outgrow the 512 kB of chip memory"))));
}

#[test]
fn inks_are_shared_then_taken_then_approximated() {
    let mut amiga = Amiga::default();
    for index in 1..15 {
        amiga.set_color(5, ColorRegister::new(index), AmigaColor::new(0x111 * index as u32));
    }
    let mut inks = amiga.inks(0..10);
    let registers = [0x333, 0xf00, 0x778].map(|word| inks.steady(AmigaColor::new(word)).index());
    assert_eq!((registers, inks.left()), ([3, 15, 7], 0));
}
