{
    #[allow(dead_code)]
    mod effect {
        include!("effect.rs");
    }
    for travel in [0.0, 37.0, 100.0, 1234.0] {
        let mut screen = [[0; 640]; 256];
        chessboard(travel, &mut screen);
        let drawn = effect::colors(&effect::frame(&format!("effect = 'chessboard', travel = {travel}")));
        // Above its farthest swap, which may be on row 73, the effect shows the registers of the frame before.
        effect::assert_alike(screen[73..].as_flattened(), &drawn[73 * 640..], 0);
    }
}
