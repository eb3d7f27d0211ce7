//! Gives the Windows program its icon, version and manifest.

fn main() {
    const ICON: &str = "assets/icon.ico";
    const MANIFEST: &str = "packaging/windows.manifest";
    println!("cargo::rerun-if-changed={ICON}\ncargo::rerun-if-changed={MANIFEST}");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let compiled = winresource::WindowsResource::new().set_icon(ICON).set_manifest_file(MANIFEST).compile();
        // The program works without them, and a `cargo check` from another system has no resource compiler.
        if let Err(error) = compiled {
            println!("cargo::warning=the program will have no icon: {error}");
        }
    }
}
