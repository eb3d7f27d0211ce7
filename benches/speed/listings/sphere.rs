fn sphere(x: f64, y: f64, frame: i32) -> i32 { // The register of one pixel.
    let (right, down) = (x - 160.0, y - 106.0); // From the ball's center. Its radius is 64.
    if right * right + down * down < 64.0 * 64.0 {
        let z = 8192.0 - right * right - down * down; // It halves toward the rim, so the cells crowd there.
        let (across, along) = ((512.0 * right / z).trunc() as i32, (512.0 * down / z).trunc() as i32);
        (across ^ (along - frame)) & 3
    } else if y >= 68.0 {
        let z = y - 64.0; // Rows below the vanishing point.
        let (across, along) = ((4.0 * right / z).trunc() as i32, (512.0 / z).trunc() as i32);
        8 + (across & (along - frame) & 3)
    } else {
        4 + (y / 16.0).trunc() as i32
    }
}
