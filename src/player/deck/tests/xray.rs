//! Steps, sliders, steering and the slow beam, as the keys and the mouse work them.

use super::*;
use crate::render::Probe;
use crate::xray::{Button, Target};

const NEXT_STEP: Control = Control::Push(Button::NextStep);
const KNOBS: Control = Control::Push(Button::Knobs);
const SLOW_BEAM: Control = Control::Push(Button::SlowBeam);

impl Rig {
    fn floor() -> Self {
        let recipe = Recipe { effect: Some("chessboard".into()), ..Recipe::default() };
        Self::new(Options { recipe, ..Options::default() })
    }

    /// The options that would keep the knobs as they now count.
    fn turned(&mut self) -> Vec<String> {
        let step = self.deck.touch().step();
        self.deck.view.overrides.in_step(step).map(|held| held.option().to_string()).collect()
    }

    fn drag(&mut self, from: IVec2, to: IVec2) -> bool {
        self.deck.point(Some(from), self.now);
        self.deck.press(self.now);
        self.deck.point(Some(to), self.now);
        self.deck.release()
    }

    /// Moves the mouse over the page until it is on such a target.
    fn find(&mut self, is_wanted: impl Fn(Target) -> bool) -> IVec2 {
        let size = SIZE.as_ivec2();
        let mut points = (0..size.y).step_by(3).flat_map(|y| (0..size.x).step_by(3).map(move |x| IVec2::new(x, y)));
        let found = points.find(|&point| {
            self.deck.touch().point(point);
            is_wanted(self.deck.touch().target())
        });
        found.expect("the page has one")
    }
}

#[test]
fn the_steps_go_round_through_the_whole_effect() {
    let mut rig = Rig::floor();
    let mut step_after = |control| {
        rig.act(control);
        rig.deck.touch().step()
    };
    assert_eq!([NEXT_STEP; 6].map(&mut step_after), [Some(0), Some(1), Some(2), Some(3), Some(4), None]);
    assert_eq!([Control::PreviousStep; 2].map(&mut step_after), [Some(4), Some(3)]);
    assert_eq!(step_after(Control::Push(Button::Trick)), None);

    let third = rig.find(|target| matches!(target, Target::Button(Button::Step(2))));
    for step in [Some(2), None] {
        rig.click(third);
        assert_eq!(rig.deck.touch().step(), step);
    }
}

#[test]
fn a_layer_without_steps_leaves_them_to_another_of_its_part() {
    let recipe = Recipe { effect: Some("chessboard".into()), text: Some("Hi".into()), ..Recipe::default() };
    let view = View { xray: Some(Probe { layer: Some("marquee"), ..Probe::default() }), ..View::default() };
    let mut rig = Rig::new(Options { recipe, view, ..Options::default() });
    rig.act(NEXT_STEP);
    assert_eq!((rig.deck.touch().step(), rig.deck.view.xray.unwrap().layer), (Some(0), Some("chessboard")));
}

#[test]
fn the_arrows_turn_knobs_while_those_are_open_and_seek_otherwise() {
    let mut rig = Rig::floor();
    rig.act(KNOBS);
    for control in [Control::UpDown(Forward), Control::UpDown(Forward), Control::LeftRight(Back)] {
        assert_eq!(rig.act(control), Time::ZERO);
    }
    rig.act(Control::UpDown(Back));
    rig.act(Control::LeftRight(Forward));
    assert_eq!(rig.turned(), ["--set chessboard.bend=-0.1", "--set chessboard.sway=0.05"]);
    rig.act(Control::LetGo);
    rig.act(Control::Xray);
    assert_eq!(rig.act(Control::LeftRight(Forward)), BAR);
    assert_eq!(rig.turned(), ["--set chessboard.bend=-0.1"]);
    rig.act(Control::Push(Button::Reset));
    assert_eq!(rig.turned(), [""; 0]);
}

#[test]
fn a_knob_that_is_turned_in_a_step_holds_there_alone() {
    let mut rig = Rig::floor();
    rig.act(NEXT_STEP);
    let slider = rig.find(|target| matches!(target, Target::Slider(_)));
    rig.drag(slider, IVec2::ZERO);
    let turned = rig.turned();
    assert_eq!(turned.len(), 1);
    rig.act(NEXT_STEP);
    assert_eq!(rig.turned(), [""; 0]);
    rig.act(Control::PreviousStep);
    assert_eq!(rig.turned(), turned);

    let cross = rig.find(|target| matches!(target, Target::Cross));
    rig.click(cross);
    assert_eq!(rig.turned(), [""; 0]);
}

#[test]
fn the_knobs_close_a_step_and_a_steps_reset_spares_them() {
    let (mut rig, turn) = (Rig::floor(), Control::LeftRight(Forward));
    for control in [KNOBS, turn, NEXT_STEP, turn, Control::Push(Button::Reset)] {
        rig.act(control);
    }
    assert_eq!(rig.turned(), [""; 0]);
    rig.act(KNOBS);
    assert_eq!((rig.deck.touch().step(), rig.turned().len()), (None, 1));
}

#[test]
fn the_wheel_turns_the_slider_under_the_mouse_and_elsewhere_moves_the_beam() {
    let mut rig = Rig::floor();
    rig.act(Control::Xray);
    rig.deck.roll(Back);
    assert_eq!(rig.turned(), [""; 0]);
    let beam = rig.deck.view.xray.unwrap().spot;
    assert!(beam.is_some());
    rig.find(|target| matches!(target, Target::Slider(_)));
    rig.deck.roll(Back);
    assert_eq!(rig.turned(), ["--set chessboard.sway=0.2"]);
}

#[test]
fn a_click_or_the_key_keeps_another_layer_open() {
    let recipe = Recipe { effect: Some("chessboard".into()), text: Some("Hi".into()), ..Recipe::default() };
    let view = View { xray: Some(Probe::default()), ..View::default() };
    let mut rig = Rig::new(Options { recipe, view, ..Options::default() });
    rig.click(IVec2::new(40, 110));
    let layers = [Control::Look, Control::NextLayer, Control::NextLayer].map(|control| {
        rig.deck.point(None, rig.now);
        rig.act(control);
        rig.deck.view.xray.unwrap().layer.unwrap()
    });
    assert_eq!(layers, ["marquee", "chessboard", "marquee"]);
}

#[test]
fn a_part_repeats_while_its_knobs_are_open() {
    let mut rig = Rig::at(0);
    let (_, length) = rig.part(0);
    let lap = length.frame(1000) as u64;
    rig.act(KNOBS);
    assert_eq!(rig.wait(lap + 5), Time::from_millis(5));
    assert_eq!(rig.cues.try_iter().last().unwrap().music.unwrap().lap.map(|lap| lap.length), Some(length));
    rig.act(KNOBS);
    assert_eq!(rig.wait(lap), length + Time::from_millis(5));
}

#[test]
fn a_drag_steers_the_picture_and_a_click_does_not() {
    let (mut rig, middle) = (Rig::floor(), SIZE.as_ivec2() / 2);
    assert!(!rig.drag(middle, middle + 2) && rig.turned().is_empty());
    // The picture is 234 x 180, and a second drag goes on from the first.
    assert!(rig.drag(middle, middle + IVec2::new(117, 45)) && rig.drag(middle, middle + IVec2::new(-39, 0)));
    assert_eq!(rig.turned(), ["--set chessboard.sway=2.67", "--set chessboard.bend=1"]);
}

#[test]
fn in_the_xray_only_a_click_on_the_picture_can_go_fullscreen() {
    let mut rig = Rig::floor();
    rig.act(Control::Xray);
    assert_eq!([(80, 50), (250, 100), (80, 135)].map(|pointer| rig.click(pointer.into())), [false, true, true]);
}

#[test]
fn the_slow_beam_paints_a_still_frame_from_the_top_and_then_the_next() {
    let mut rig = Rig::floor();
    // A row near the bottom of the floor.
    let is_painted = |rig: &mut Rig| rig.draw()[100 * SIZE.x as usize..][20..80].iter().any(|at| at.rgb().luma() > 128);
    rig.act(SLOW_BEAM);
    assert_eq!((rig.wait(5000), is_painted(&mut rig), rig.deck.is_moving(rig.now)), (Time::ZERO, false, true));
    rig.act(Control::Pause);
    rig.wait(5200);
    assert_eq!((is_painted(&mut rig), rig.deck.is_moving(rig.now)), (false, false));
    rig.act(Control::Pause);
    assert_eq!((rig.wait(5200), is_painted(&mut rig)), (Time::ZERO, true));
    assert_eq!((rig.wait(80).frame(60), is_painted(&mut rig)), (1, false));
    rig.act(SLOW_BEAM);
    assert!(is_painted(&mut rig) && !rig.deck.transport.is_paused());
}
