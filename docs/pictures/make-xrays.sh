#!/bin/sh
# Makes the pictures of docs/tricks.md and docs/x-ray.md. Needs ImageMagick, which takes them down to 256 colors.
# RASTERLINE names the program; without it, this checkout is built.
set -eu
cd "$(dirname "$0")"
if [ -z "${RASTERLINE:-}" ]; then
    cargo build --release
    RASTERLINE=../../target/release/rasterline
fi

while read -r name effect time page; do
    "$RASTERLINE" --effect "$effect" --at "$time" "$page" --no-crt --size 1280x720 --force --export "xray-$name.png" </dev/null
    mogrify +dither -colors 256 -strip -define png:compression-level=9 -format png8 "xray-$name.png"
    mv "xray-$name.png8" "xray-$name.png"
done <<LIST
starfield starfield 7.3 --xray
color-cycle color-cycle 7.3 --xray
chessboard chessboard 7.3 --xray
sphere sphere 7.3 --xray
tunnel tunnel 109 --xray
tunnel-pico8 tunnel-pico8 26 --xray
plasma plasma 7.3 --xray
splits splits 7.3 --xray
dycp dycp 4 --xray
picture picture 4 --xray
scroller scroller 4 --xray
step chessboard 0 --step=3
knobs chessboard 7.3 --knobs
LIST
