#!/bin/sh
# Makes the README's animation and its sheet of stills. Needs ffmpeg, which only puts the stills side by side.
set -eu
cd "$(dirname "$0")"
rasterline=${RASTERLINE:-cargo run --quiet --release --}
stills=$(mktemp -d)
trap 'rm -rf "$stills"' EXIT

$rasterline --part finale --at 6.8 --length 3.2 --force --export show.gif

number=10
for still in starfield:10.3 color-cycle:8.2 chessboard:21.1 sphere:8.3 tunnel:9.9 tunnel-pico8:4 \
    plasma:6.9 splits:4.4 dycp:7.4 picture:1.55 scroller:0.5 finale:23.2; do
    $rasterline --part "${still%:*}" --at "${still#*:}" --size 480x270 --export "$stills/$number.png"
    number=$((number + 1))
done
ffmpeg -v error -y -start_number 10 -i "$stills/%d.png" -vf tile=4x3 -frames:v 1 -pix_fmt yuvj444p -q:v 3 stills.jpg
