//! Exported files, read back.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::process::{Command, Stdio};

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, DynamicImage, RgbImage};

use crate::{Folder, complaint};

/// A Y4M stream's header and the rest.
fn split_header(stream: &[u8]) -> (&str, &[u8]) {
    let end = stream.iter().position(|&byte| byte == b'\n').unwrap();
    (str::from_utf8(&stream[..end]).unwrap(), &stream[end + 1..])
}

/// Each frame as a viewer sees it, and how many milliseconds it stays.
fn read_gif(folder: &Folder, name: &str) -> Vec<(RgbImage, u32)> {
    let frames = GifDecoder::new(BufReader::new(File::open(folder.path(name)).unwrap())).unwrap().into_frames();
    let seen = |frame: image::Frame| {
        assert!(frame.buffer().pixels().all(|pixel| pixel[3] == 255));
        let millis = frame.delay().numer_denom_ms().0;
        (DynamicImage::from(frame.into_buffer()).into_rgb8(), millis)
    };
    frames.map(|frame| seen(frame.unwrap())).collect()
}

fn read_wav(folder: &Folder, name: &str) -> Vec<i16> {
    let reader = hound::WavReader::open(folder.path(name)).unwrap();
    assert_eq!((reader.spec().channels, reader.spec().sample_rate), (2, 48_000));
    reader.into_samples().map(Result::unwrap).collect()
}

fn mean_error(ours: &[u8], theirs: &[u8]) -> f64 {
    assert_eq!(ours.len(), theirs.len());
    ours.iter().zip(theirs).map(|(&ours, &theirs)| f64::from(ours.abs_diff(theirs))).sum::<f64>() / ours.len() as f64
}

/// The largest error of any gun, when each pixel is decoded as BT.709 with the color sample that covers it.
fn worst_video_error(planes: &[u8], picture: &RgbImage, pixels_a_sample: u32) -> f64 {
    let (luma, colors) = planes.split_at(picture.len() / 3);
    let (blue, red) = colors.split_at(colors.len() / 2);
    let errors = picture.enumerate_pixels().zip(luma).flat_map(|((x, y, pixel), &luma)| {
        let at = (y / pixels_a_sample * picture.width() / pixels_a_sample + x / pixels_a_sample) as usize;
        let luma = (f64::from(luma) - 16.0) * 255.0 / 219.0;
        let [blue, red] = [blue, red].map(|plane| (f64::from(plane[at]) - 128.0) * 255.0 / 224.0);
        let decoded = [luma + 1.5748 * red, luma - 0.1873 * blue - 0.4681 * red, luma + 1.8556 * blue];
        [0, 1, 2].map(|gun| (decoded[gun] - f64::from(pixel[gun])).abs())
    });
    errors.fold(0.0, f64::max)
}

#[test]
fn y4m_has_the_size_rate_and_length_that_were_asked_for() {
    let folder = Folder::new();
    let stream = folder.run("--effect plasma --size 101x57 --fps 30000/1001 --length 1.001 --export -");
    let (header, frames) = split_header(&stream);
    assert_eq!(header, "YUV4MPEG2 W101 H57 F30000:1001 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED");
    let frames = frames.chunks("FRAME\n".len() + 101 * 57 + 2 * 51 * 29);
    assert!(frames.len() == 30 && frames.into_iter().all(|frame| frame.starts_with(b"FRAME\n")));

    let endless = folder.run("--effect plasma --size 64x36 --fps 1 --export -");
    assert_eq!(split_header(&endless).1.len(), 10 * (6 + 64 * 54));
    let clipped = folder.run("--part splits --length 1:00 --size 64x36 --fps 5 --export -");
    assert!(clipped == folder.run("--part splits --size 64x36 --fps 5 --export -"));
}

#[test]
fn a_loop_has_evenly_spaced_frames_and_no_click() {
    let folder = Folder::new();
    // This is 30.7 frames long, and the ball turns steadily.
    let stream = folder.run("--effect boing --loop --length 3.07 --size 160x90 --fps 10 --export -");
    let frames: Vec<_> = split_header(&stream).1.chunks(6 + 160 * 135).collect();
    let change = |frame: usize| -> u32 {
        frames[frame].iter().zip(frames[(frame + 1) % frames.len()]).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
    };
    let usual = (0..30).map(change).sum::<u32>() / 30;
    assert!(frames.len() == 31 && change(30).abs_diff(usual) < usual / 8, "{} and {usual}", change(30));

    folder.run("--effect boing --loop --at 1.3 --length 1.1 --export a.wav");
    let samples: Vec<i16> =
        hound::WavReader::open(folder.path("a.wav")).unwrap().into_samples().map(Result::unwrap).collect();
    let loudest = |samples: &[i16]| samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap();
    let [first, last] = [&samples[..2], &samples[samples.len() - 2..]].map(loudest);
    assert!(first + last == 0 && loudest(&samples[400..2000]) > 500);
}

#[test]
fn two_ranges_end_to_end_equal_the_whole() {
    let folder = Folder::new();
    let frames =
        |range: &str| split_header(&folder.run(&format!("{range} --size 128x72 --fps 24 --export -"))).1.to_vec();
    assert!(
        [frames("--at 57 --length 0.71"), frames("--at 57.71 --length 1.29")].concat() == frames("--at 57 --length 2")
    );
}

#[test]
fn a_range_between_two_frames_shows_its_own_start() {
    let folder = Folder::new();
    let frames = |rate: &str| {
        split_header(&folder.run(&format!("--at 57 --length 0.5 --size 64x36 --fps {rate} --export -"))).1.to_vec()
    };
    assert!(frames("0.1") == frames("1"));
}

#[test]
fn a_part_ends_without_the_next_parts_join() {
    let folder = Folder::new();
    folder.run("--unpack .");
    let part = |effect: &str| {
        format!("[[part]]\nname = '{effect}'\nbars = 1\nmusic = 'chessboard'\nlayer = [{{ effect = '{effect}' }}]\n")
    };
    let video = |parts: String| {
        fs::write(folder.path("two.toml"), format!("format = 1\nscore = 'rasterline.score'\n{parts}")).unwrap();
        folder.run("two.toml --part chessboard --size 64x36 --fps 10 --export -")
    };
    assert!(video(part("chessboard") + &part("sphere")) == video(part("chessboard")));
}

#[test]
fn no_color_crosses_a_native_pixels_edge() {
    let folder = Folder::new();
    for (size, sampling, pixels_a_sample) in [("224x284", "C444", 1), ("448x568", "C420jpeg", 2)] {
        let args = format!("--effect dycp --native --at 4 --size {size}");
        let stream = folder.run(&format!("{args} --length 0.01 --export -"));
        let (header, frame) = split_header(&stream);
        assert!(header.contains(sampling), "{header}");
        assert!(worst_video_error(&frame[6..], &folder.frame(&args), pixels_a_sample) < 3.0);
    }
}

#[test]
fn a_native_gif_is_exact_and_loops_at_the_true_speed() {
    let folder = Folder::new();
    for effect in ["tunnel", "color-cycle"] {
        folder.run(&format!("--effect {effect} --native --at 40 --length 1 --fps 30 --force --export a.gif"));
        let frames = read_gif(&folder, "a.gif");
        assert_eq!((frames.len(), frames.iter().map(|frame| frame.1).sum()), (30, 1000));
        for tenth in [0, 1, 8, 9] {
            assert!(frames[3 * tenth].0 == folder.frame(&format!("--effect {effect} --native --at 40.{tenth}")));
        }
    }
    let decoder = gif::Decoder::new(File::open(folder.path("a.gif")).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
}

#[test]
fn a_gif_of_the_monitor_stays_close_and_is_never_too_fast_for_a_browser() {
    let folder = Folder::new();
    let output = folder.command("--part chessboard --at 10 --length 0.5 --fps 60 --export a.gif").output().unwrap();
    assert!(complaint(&output, 0).contains("50"));
    let frames = read_gif(&folder, "a.gif");
    assert!(frames.len() == 25 && frames.iter().all(|frame| frame.1 == 20));
    assert!(mean_error(&frames[24].0, &folder.frame("--part chessboard --at 10.48 --size 640x360")) < 4.0);
}

#[test]
fn a_wav_is_the_soundtrack_of_its_range() {
    let folder = Folder::new();
    folder.run("--at 20 --length 1.5 --export a.WAV");
    let show = rasterline::Recipe::default().load().unwrap();
    let (mut stream, mut wanted) = (show.sound(48_000), vec![[0.0; 2]; 72_000]);
    stream.seek("20".parse().unwrap());
    stream.fill(&mut wanted);
    let samples = read_wav(&folder, "a.WAV");
    assert!(samples.len() == 144_000 && samples.iter().any(|&sample| sample > 2000));
    assert!(
        samples
            .iter()
            .zip(wanted.as_flattened())
            .all(|(&ours, wanted)| (f32::from(ours) - wanted * 32768.0).abs() <= 1.0)
    );
}

#[test]
fn an_existing_file_is_kept_unless_forced() {
    let folder = Folder::new();
    fs::write(folder.path("a.png"), "old").unwrap();
    assert!(complaint(&folder.command("--export a.png").output().unwrap(), 1).contains("--force"));
    assert_eq!(fs::read(folder.path("a.png")).unwrap(), b"old");
    folder.run("--export a.png --force");
    assert_eq!(image::image_dimensions(folder.path("a.png")).unwrap(), (1920, 1080));
    assert_eq!(folder.files(), ["a.png"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut program = folder.command("--export -").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    program.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    assert_eq!(complaint(&program.wait_with_output().unwrap(), 0), "");
}

#[test]
fn without_ffmpeg_the_message_says_what_to_do() {
    let folder = Folder::new();
    let output = folder.command("--length 1 --export a.mp4").env("PATH", folder.path("")).output().unwrap();
    let complaint = complaint(&output, 1);
    assert!(complaint.contains("install ffmpeg") && complaint.contains(".gif"), "{complaint}");
    assert_eq!(folder.files(), [""; 0]);
}

#[cfg(unix)]
mod mishaps {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::time::Duration;

    use super::*;

    fn with_old_file(name: &str) -> Folder {
        let folder = Folder::new();
        fs::write(folder.path(name), "old").unwrap();
        folder
    }

    #[track_caller]
    fn assert_only_old_file(folder: &Folder, name: &str) {
        assert_eq!((folder.files(), fs::read(folder.path(name)).unwrap()), (vec![name.into()], b"old".into()));
    }

    /// A folder for the PATH in which ffmpeg is this script. A shell writes it, since a file that one of our threads
    /// has open cannot be run.
    fn stand_in_for_ffmpeg(script: &str) -> Folder {
        let tools = Folder::new();
        let install = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#;
        assert!(
            Command::new("sh").args(["-c", install]).arg(tools.path("ffmpeg")).arg(script).status().unwrap().success()
        );
        tools
    }

    #[test]
    fn an_interrupt_leaves_the_old_file() {
        let stuck = stand_in_for_ffmpeg("exec /bin/sleep 60");
        for (name, signal) in [("a.y4m", "-INT"), ("a.gif", "-TERM"), ("a.wav", "-INT"), ("a.mp4", "-INT")] {
            let folder = with_old_file(name);
            let mut command = folder.command(&format!("--effect plasma --force --export {name}"));
            command.args(if name == "a.mp4" { ["--length", "1"] } else { ["--length", "1:00:00"] });
            let mut program = command.env("PATH", stuck.path("")).stderr(Stdio::piped()).spawn().unwrap();
            while folder.files().len() < 2 && program.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(2));
            }
            Command::new("sh").args(["-c", r#"kill "$0" "$1""#, signal, &program.id().to_string()]).status().unwrap();
            assert!(complaint(&program.wait_with_output().unwrap(), 1).contains("interrupted"));
            assert_only_old_file(&folder, name);
        }
    }

    #[test]
    fn a_full_disk_leaves_the_old_file() {
        for (name, length) in [("a.y4m", "--length 1"), ("a.gif", "--length 0.2"), ("a.wav", ""), ("a.png", "")] {
            let folder = with_old_file(name);
            let limited = format!(r#"ulimit -f 4; exec "$0" --effect tunnel {length} --force --export {name}"#);
            let mut shell = Command::new("sh");
            shell.args(["-c", &limited, env!("CARGO_BIN_EXE_rasterline")]).current_dir(folder.path(""));
            assert!(complaint(&shell.output().unwrap(), 1).contains(name));
            assert_only_old_file(&folder, name);
        }
    }

    #[test]
    fn a_failing_ffmpeg_leaves_the_old_file() {
        for (script, said) in [
            ("echo no encoder >&2; exit 3", "no encoder"),
            ("exit 0", "stopped reading"),
            ("/bin/cat > /dev/null", "without writing"),
        ] {
            let (folder, tools) = (with_old_file("a.mp4"), stand_in_for_ffmpeg(script));
            let output =
                folder.command("--length 1 --size 320x180 --force --export a.mp4").env("PATH", tools.path("")).output();
            assert!(complaint(&output.unwrap(), 1).contains(said));
            assert_only_old_file(&folder, "a.mp4");
        }
    }

    #[test]
    fn no_input_is_replaced_under_any_name() {
        let folder = Folder::new();
        folder.run("--unpack show");
        folder.run("--length 0.1 --export song.wav");
        folder.run("--size 64x36 --export me.png");
        fs::write(folder.path("words.txt"), "Hello").unwrap();
        fs::hard_link(folder.path("song.wav"), folder.path("twin.wav")).unwrap();
        for (link, file) in [("link.wav", "song.wav"), ("words.png", "words.txt"), ("show.png", "show/show.toml")] {
            symlink(file, folder.path(link)).unwrap();
        }
        for (inputs, output) in [
            ("--music song.wav", "song.wav"),
            ("song.wav", "show/../song.wav"),
            ("--music link.wav", "song.wav"),
            ("--music song.wav", "link.wav"),
            ("--music song.wav", "twin.wav"),
            ("--effect tunnel --picture me.png", "me.png"),
            ("words.txt", "words.png"),
            ("show", "show.png"),
            ("show", "show/pictures/sea-vic.png"),
            ("show --picture me.png", "show/pictures/sea-vic.png"),
        ] {
            let before = fs::read(folder.path(output)).unwrap();
            let result = folder.command(&format!("{inputs} --force --export {output}")).output().unwrap();
            assert!(complaint(&result, 2).contains("would replace"), "{inputs}");
            assert!(fs::read(folder.path(output)).unwrap() == before, "{inputs}");
        }
        let appended = File::options().append(true).open(folder.path("song.wav")).unwrap();
        let result = folder.command("song.wav --length 0.01 --export -").stdout(appended).output().unwrap();
        assert!(complaint(&result, 2).contains("would replace"));
    }

    #[test]
    fn a_wav_goes_through_a_pipe() {
        let folder = Folder::new();
        assert!(Command::new("mkfifo").arg(folder.path("pipe.wav")).status().unwrap().success());
        let pipe = folder.path("pipe.wav");
        let reader = std::thread::spawn(|| fs::read(pipe).unwrap());
        folder.run("--length 0.2 --export pipe.wav");
        folder.run("--length 0.2 --export file.wav");
        assert!(reader.join().unwrap() == fs::read(folder.path("file.wav")).unwrap());
    }

    #[test]
    fn ffmpeg_is_asked_for_an_encoder_that_it_has() {
        for (encoder, said) in
            [("libopenh264", "-c:v libopenh264 -b:v"), ("libx264", "-c:v libx264"), ("mpeg4", "no H.264")]
        {
            let script = format!(
                r#"case "$*" in *-encoders*) echo Encoders:; echo " V..... {encoder} ";; *) echo "$*"; exit 1;; esac"#
            );
            let (folder, tools) = (Folder::new(), stand_in_for_ffmpeg(&script));
            let output = folder.command("--length 0.1 --export a.mp4").env("PATH", tools.path("")).output();
            assert!(complaint(&output.unwrap(), 1).contains(said));
        }
    }

    #[test]
    fn ffmpeg_can_complain_when_no_file_can_grow() {
        let (folder, tools) = (Folder::new(), stand_in_for_ffmpeg("echo No space left on device >&2; exit 1"));
        let mut shell = Command::new("/bin/sh");
        shell.args([
            "-c",
            r#"ulimit -f 0; exec "$0" --mute --length 0.1 --export a.mp4"#,
            env!("CARGO_BIN_EXE_rasterline"),
        ]);
        let output = shell.current_dir(folder.path("")).env("PATH", tools.path("")).output().unwrap();
        assert!(complaint(&output, 1).contains("No space left"));
    }

    #[test]
    fn links_and_permissions_are_as_with_any_other_program() {
        let folder = with_old_file("real.png");
        let mode = |name: &str| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
        folder.run("--size 64x36 --export new.png");
        assert_eq!(mode("new.png"), mode("real.png"));

        fs::set_permissions(folder.path("real.png"), PermissionsExt::from_mode(0o640)).unwrap();
        symlink("real.png", folder.path("link.png")).unwrap();
        folder.run("--size 64x36 --force --export link.png");
        assert!(folder.path("link.png").is_symlink() && mode("real.png") == 0o640);
        assert_eq!(fs::read(folder.path("real.png")).unwrap(), fs::read(folder.path("new.png")).unwrap());
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_is_what_browsers_want_and_decodes_to_the_show() {
    let folder = Folder::new();
    let tool = |name: &str, args: &str| {
        let output = Command::new(name).args(args.split(' ')).current_dir(folder.path("")).output().expect(name);
        assert_eq!(complaint(&output, 0), "");
        output.stdout
    };
    let scene = "--part chessboard --at 12 --size 640x360";
    folder.run(&format!("{scene} --length 2 --export=-a:b.mp4"));
    fs::rename(folder.path("-a:b.mp4"), folder.path("a.mp4")).unwrap();

    let probe: serde_json::Value =
        serde_json::from_slice(&tool("ffprobe", "-v error -of json -show_streams a.mp4")).unwrap();
    let fields = |stream: usize, names: &str| {
        let values = names.split(' ').map(|name| probe["streams"][stream][name].to_string().replace('"', ""));
        values.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        fields(0, "codec_name pix_fmt width height r_frame_rate nb_frames duration"),
        "h264 yuv420p 640 360 60/1 120 2.000000"
    );
    assert_eq!(fields(0, "color_range color_space color_primaries color_transfer"), "tv bt709 bt709 bt709");
    assert_eq!(fields(1, "codec_name sample_rate channels duration"), "aac 48000 2 2.000000");

    let first = tool(
        "ffmpeg",
        "-v error -i a.mp4 -frames:v 1 -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 -",
    );
    assert!(mean_error(&first, &folder.frame(scene)) < 5.0);

    // Out of step by even one sample, the difference would be far louder.
    folder.run("--part chessboard --at 12 --length 2 --export wanted.wav");
    tool("ffmpeg", "-v error -i a.mp4 decoded.wav");
    let (wanted, decoded) = (read_wav(&folder, "wanted.wav"), read_wav(&folder, "decoded.wav"));
    let power = |of: fn(f64, f64) -> f64| {
        wanted.iter().zip(&decoded).map(|(&a, &b)| of(a.into(), b.into()).powi(2)).sum::<f64>()
    };
    assert!(power(|wanted, decoded| wanted - decoded) * 300.0 < power(|wanted, _| wanted));
}
