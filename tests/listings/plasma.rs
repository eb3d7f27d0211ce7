{
    #[allow(dead_code)]
    mod effect {
        include!("effect.rs");
    }
    for (across, down) in [(0.0, 0.0), (0.31, 0.77), (5.6, 2.1)] {
        let mut screen = [[0; 224]; 284];
        plasma(across, down, &mut screen);
        let phases = format!("across = {across}, down = {down}");
        let drawn = effect::frame(&format!("effect = 'plasma', columns = 1.5, rows = 1.25, {phases}"));
        // The last line is border. The effect's sines come from a table of bytes, so a few round to the next level.
        effect::assert_alike(screen[..283].as_flattened(), &effect::colors(&drawn)[..283 * 224], 10);
    }
}
