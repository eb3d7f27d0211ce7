# Turns what benches/figures has measured into the tables of docs/speed.md.

$1 == "test" { name = $2; names[++count] = name }
/bench:/ { sub(/.*bench: */, ""); gsub(/,/, ""); micros[name] = $1 / 1000 }
$1 == "program" { wall[$2] = $3; processor[$2] = $4 + $5 }
# The soundtrack has 48,000 frames of four bytes in each second of the show.
$1 == "samples" { seconds = $2 / 192000 }

function rounded(value) {
    return sprintf(value < 0.1 ? "%.3f" : value < 1 ? "%.2f" : value < 10 ? "%.1f" : "%.0f", value)
}

function ratio(time, baseline) {
    return rounded(time / micros["baseline/" baseline]) " x " baseline
}

function against(name, time) {
    if (name ~ /^effect\/(tunnel|tube)/) return ratio(time, "tunnel")
    # The original's loop has four frames.
    if (name == "precalc/sphere") return ratio(time / 4, "sphere") ", for each frame"
    if (name ~ /^(effect|scanout)\//) return ratio(time, "scanout")
    if (name ~ /^(monitor\/.*-(1080p|4k)|frame\/.*|export\/yuv-1080p)$/) return ratio(time, "fill")
    if (name == "sound/finale") return rounded(1e6 / time) " x real time"
    if (name == "sound/find-beat-4-min") return rounded(240e6 / time) " x real time"
    if (name == "photo/load-24mp") return rounded(time / micros["photo/decode-24mp"]) " x its decoding"
}

function program(what, method, name, more) {
    print "| " what " | `" method "` | " rounded(wall[name]) " s | " rounded(seconds / wall[name]) " x real time" more " |"
}

END {
    print "\n| What | Method | Wall time | Speed |\n| --- | --- | --- | --- |"
    frame = ratio(processor["y4m"] * 1e6 / (60 * seconds), "fill")
    program("The show as 1080p60 Y4M", "--export - >/dev/null", "y4m", "; a frame costs a core " frame)
    program("Checking the show", "--check", "check")
    program("The soundtrack", "--export show.wav", "wav")

    print "\n| Bench | µs | Ratio |\n| --- | --- | --- |"
    for (n = 1; n <= count; n++) {
        name = names[n]
        result = against(name, micros[name])
        if (result != "" || name ~ /^baseline\//) print "| `" name "` | " rounded(micros[name]) " | " result " |"
    }
    print ""
}
