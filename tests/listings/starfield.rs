{
    #[allow(dead_code)]
    mod effect {
        include!("effect.rs");
    }
    let random = |seed: u32, span: u32| f64::from(rasterline::math::scatter(seed) % span);
    let across = |seed| random(seed, 10_000) - 5000.0;
    let stars = (0..).map(|n| [across(3 * n), across(3 * n + 1), random(3 * n + 2, 4352)]);
    let stars: Vec<_> = stars.filter(|[x, y, _]| (1500.0..5000.0).contains(&x.hypot(*y))).take(900).collect();
    for travel in [0.0, 1000.0, 9999.0] {
        let mut screen = [[0; 640]; 256];
        starfield(&stars, travel, &mut screen);
        let drawn = effect::colors(&effect::frame(&format!("effect = 'starfield', travel = {travel}")));
        // The effect's stars are larger than a pixel, so it has more lit, and a few cover each other.
        let (ours, theirs): (Vec<u32>, Vec<u32>) =
            screen.as_flattened().iter().copied().zip(drawn).filter(|&(color, _)| color != 0).unzip();
        assert!(ours.len() > 400);
        effect::assert_alike(&ours, &theirs, 20);
    }
}
