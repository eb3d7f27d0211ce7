{
    #[allow(dead_code)]
    mod effect {
        include!("effect.rs");
    }
    for (across, down, flow) in [(0.0, 0.0, 0), (0.31, 0.77, 13), (5.6, 2.1, 62)] {
        let mut screen = [[0; 224]; 284];
        plasma(across, down, flow, &mut screen);
        let moved = format!("across = {across}, down = {down}, cycle = {}", flow as f64 / 8.0);
        let drawn = effect::frame(&format!("effect = 'plasma', columns = 1.5, rows = 1.25, {moved}"));
        // The last line is border. The effect's sines come from a table of bytes, so a few round to the next level.
        effect::assert_alike(screen[..283].as_flattened(), &effect::colors(&drawn)[..283 * 224], 10);
    }
}
