//! The file formats that the assets are kept in.

use rasterline::art::AmigaPicture;

/// A five-plane picture as Deluxe Paint saves it, uncompressed.
pub fn ilbm(picture: &AmigaPicture) -> Vec<u8> {
    const PLANES: u8 = 5;
    let bitmap = &picture.bitmap;
    let size = [bitmap.width() as u16, bitmap.height() as u16].map(u16::to_be_bytes).concat();
    // No offset, mask, compression or clear color, and the 44:44 pixels of PAL lores.
    let header = [&size[..], &[0, 0, 0, 0, PLANES, 0, 0, 0, 0, 0, 44, 44], &size].concat();
    let mut form = [&b"ILBM"[..], &chunk(b"BMHD", &header)].concat();
    form.extend(chunk(b"CMAP", picture.colors.map(|color| color.rgb().0).as_flattened()));
    for range in &picture.ranges {
        let [rate_high, rate_low] = range.rate.to_be_bytes();
        let flags = if range.reverse { 3 } else { 1 };
        form.extend(chunk(b"CRNG", &[0, 0, rate_high, rate_low, 0, flags, range.low, range.high]));
    }
    let mut body = Vec::new();
    for y in 0..bitmap.height() {
        for plane in 0..PLANES {
            let byte = |pixels: &[u8]| pixels.iter().fold(0, |byte, index| byte << 1 | index >> plane & 1);
            body.extend(bitmap.row(y).chunks(8).map(byte));
        }
    }
    form.extend(chunk(b"BODY", &body));
    chunk(b"FORM", &form)
}

/// An IFF chunk. All of ours have an even length, so none needs padding.
fn chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [name, &(data.len() as u32).to_be_bytes(), data].concat()
}
