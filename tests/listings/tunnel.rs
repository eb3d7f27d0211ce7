{
    #[allow(dead_code)]
    mod effect {
        include!("effect.rs");
    }
    for (spin, depth) in [(0.0, 0.0), (2.3, 7.1), (41.5, 41.5)] {
        let screen: Vec<_> = (0..240 * 136).map(|n| tunnel((n % 240).into(), (n / 240).into(), spin, depth) as u8).collect();
        let still = "solid = 1, center_x = 0, center_y = 0, glow = 1, swirl = 1, spacing = 5";
        let drawn = effect::frame(&format!("effect = 'tunnel', {still}, spin = {spin}, depth = {depth}"));
        // The effect's numbers have 16 bits, which moves a few pixels on the edges of tiles.
        effect::assert_alike(&screen, drawn.indices(), 5);
    }
}
