{
    #[allow(dead_code)]
    mod effect {
        include!("effect.rs");
    }
    for (spin, depth) in [(0.0, 0.0), (2.3, 7.1), (41.5, 41.5)] {
        let color = |n: i32| tunnel((n % 240).into(), (n / 240).into(), spin, depth) as u8;
        let screen: Vec<_> = (0..240 * 136).map(color).collect();
        let still = "solid = 1, center_x = 0, center_y = 0, glow = 1.5, swirl = 1.5, spacing = 4";
        let drawn = effect::frame(&format!("effect = 'tunnel', {still}, spin = {spin}, depth = {depth}"));
        // The effect's numbers have 16 bits, which moves a few pixels on the edges of tiles.
        effect::assert_alike(&screen, drawn.indices(), 5);
    }
}
