#!/bin/sh
# Makes the pictures of docs/tricks.md. Needs ImageMagick, which takes them down to 256 colors.
# RASTERLINE names the program; without it, this checkout is built.
set -eu
cd "$(dirname "$0")"
if [ -z "${RASTERLINE:-}" ]; then
    cargo build --release
    RASTERLINE=../../target/release/rasterline
fi

while read -r effect time; do
    "$RASTERLINE" --effect "$effect" --at "$time" --xray --no-crt --size 1280x720 --force --export "xray-$effect.png" </dev/null
    mogrify +dither -colors 256 -strip -define png:compression-level=9 -format png8 "xray-$effect.png"
    mv "xray-$effect.png8" "xray-$effect.png"
done <<LIST
starfield 7.3
color-cycle 7.3
chessboard 7.3
sphere 7.3
tunnel 120
tunnel-pico8 26
plasma 7.3
splits 7.3
dycp 4
picture 4
scroller 4
LIST
