{
    #[allow(dead_code)]
    mod effect {
        include!("effect.rs");
    }
    for frame in 0..4 {
        let screen: Vec<_> = (0..320 * 200).map(|n| sphere((n % 320).into(), (n / 320).into(), frame) as u8).collect();
        let drawn = effect::frame(&format!("effect = 'sphere', camera = 0, frame = {frame}"));
        effect::assert_alike(&screen, drawn.indices(), 0);
    }
}
