fn tunnel(x: f64, y: f64, spin: f64, depth: f64) -> i32 { // The color of one pixel, from 0 to 15.
    let (glow, swirl, spacing) = (1.5, 1.5, 4.0); // The wall's brightness, and the hoops' thickness and distance.
    let right = (x - 120.0) / 99.0; // From the center, in units of about 100 pixels.
    let down = (y + x / 240.0 - 68.0) / 100.17; // The original's slight slant. (y - 68) / 99 will do.
    let r = right.hypot(down).max(0.001);
    let sector = 5.12 * right.atan2(down) - spin; // atan2(right, down) is in radians, so a turn has about 32 sectors.
    let ring = 6.0 / r + depth;
    let tile = sector.floor() as i32 & ring.floor() as i32 & 3;
    let hoop = 3.0 / r + depth; // The top layer is a tube half as wide.
    let arm = sector + hoop;
    if arm.rem_euclid(8.0) > 4.0 && hoop.rem_euclid(spacing) < swirl / r { // Gaps between arms, and between hoops.
        15 - (sector.floor() as i32 & arm.floor() as i32 & 3)
    } else {
        (tile as f64 * r * glow).floor().min(11.0) as i32 // Times r, so that the far end is dark.
    }
}
