{
    #[allow(dead_code)]
    mod effect {
        include!("effect.rs");
    }
    // The rows between the border bars.
    const ROWS: std::ops::Range<usize> = 32..252;
    let lit = |settings: &str| {
        let still = "text = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123', travel = 224, glow = 0";
        let frame = effect::frame(&format!("effect = 'dycp', {still}, {settings}"));
        frame.indices().iter().map(|&color| color != 0).collect::<Vec<_>>()
    };
    let level = lit("height = 0");
    let byte_at = |x: usize, y: usize| level[y * 224 + x..][..8].iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    let letters = std::array::from_fn(|column| std::array::from_fn(|line| byte_at(8 * column, 133 + line)));
    for phase in [0.0, 0.37, 2.8] {
        let (mut matrix, mut characters) = ([[0; 28]; 36], [0; 2048]);
        dycp(&letters, phase, &mut matrix, &mut characters);
        let is_lit = |x: usize, y: usize| characters[8 * matrix[y / 8][x / 8] + y % 8] >> (7 - x % 8) & 1 == 1;
        let screen: Vec<_> = ROWS.flat_map(|y| (0..224).map(move |x| is_lit(x, y))).collect();
        // The effect's sines come from a table of bytes, so a few letters round to the next line.
        effect::assert_alike(&screen, &lit(&format!("phase = {phase}"))[ROWS.start * 224..ROWS.end * 224], 3);
    }
}
