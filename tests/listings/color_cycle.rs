{
    #[allow(dead_code)]
    mod effect {
        include!("effect.rs");
    }
    // A frame has two pixels for each of the picture's.
    let lores = |pixels: &[u32]| pixels.iter().copied().step_by(2).collect::<Vec<_>>();
    let sea_at = |seconds: f64| {
        effect::frame(&format!("effect = 'color-cycle', picture = 'pictures/sea.iff', clock = {seconds}"))
    };
    let (at_rest, mut picture, mut colors) = (sea_at(0.0), Box::new([[0; 320]; 256]), [0; 32]);
    for (pixel, (&register, color)) in at_rest.indices().iter().zip(effect::colors(&at_rest)).step_by(2).enumerate() {
        (picture[pixel / 320][pixel % 320], colors[usize::from(register)]) = (register.into(), color);
    }
    for seconds in [0.3, 1.1, 7.7] {
        let mut screen = [[0; 320]; 256];
        color_cycle(&picture, colors, seconds, &mut screen);
        effect::assert_alike(screen.as_flattened(), &lores(&effect::colors(&sea_at(seconds))), 0);
    }
}
