//! `cargo xtask web`: builds the game for the web, and serves it to this machine alone.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::rust::{WASM, cargo_for, has_target};
use crate::shell::{self, root};

/// The whole site, with each file's type. Nothing else is served.
const FILES: [(&str, &str); 4] = [
    ("index.html", "text/html"),
    ("page.js", "text/javascript"),
    ("gl.js", "text/javascript"),
    ("defence.wasm", "application/wasm"),
];

#[derive(clap::Args)]
pub struct Options {
    /// The browser keeps a save for each port.
    #[arg(long, default_value_t = 8080)]
    port: u16,
}

pub fn run(&Options { port }: &Options) -> Result<()> {
    ensure!(
        has_target(WASM)?,
        "this Rust cannot build for the web\nhelp: run `rustup target add {WASM}`"
    );
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot serve on port {port}: choose another with --port"))?;
    let site = build()?;
    println!("The site is in {}", site.display());
    println!(
        "Play at http://{}/, and stop with Ctrl-C",
        listener.local_addr()?
    );
    serve(&listener, &site);
    Ok(())
}

/// Gives the folder that holds the site.
pub fn build() -> Result<PathBuf> {
    let mut build = cargo_for(
        WASM,
        "build --locked --package defence --features window \
         --message-format json-render-diagnostics",
    )?;
    let output = build.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the game did not build for {WASM}");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let messages: Vec<Value> = messages.collect::<Result<_, _>>()?;
    let path = |target: &str, field: &str| {
        let mut about = messages
            .iter()
            .filter(|each| each["target"]["name"] == target);
        let path = about.find_map(|each| each[field].as_str()).map(Path::new);
        path.with_context(|| format!("cargo gave no `{field}` for {target}"))
    };
    // macroquad's own bundle is this script with plugins, one of which throws as it loads.
    let loader = path("miniquad", "manifest_path")?.with_file_name("js/gl.js");
    let page = root().join("examples/defence/web");
    let game = path("defence", "executable")?.to_owned();

    let site = shell::target().join("site");
    fs::create_dir_all(&site)?;
    for file in [page.join("index.html"), page.join("page.js"), loader, game] {
        let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        fs::write(site.join(file.file_name().unwrap_or_default()), bytes)?;
    }
    Ok(site)
}

/// Never returns.
pub fn serve(listener: &TcpListener, site: &Path) {
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            // A browser opens connections that it may never use, so their errors mean nothing.
            scope.spawn(move || answer(&stream, site).ok());
        }
    });
}

fn answer(mut stream: &TcpStream, site: &Path) -> io::Result<()> {
    stream.set_read_timeout(Some(Duration::from_secs(30)))?;
    let lines = BufReader::new(stream.take(1 << 16))
        .lines()
        .map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(request) = head.first() else {
        return Ok(());
    };
    let name = request
        .strip_prefix("GET /")
        .and_then(|rest| rest.split([' ', '?']).next());
    let name = name.map(|name| if name.is_empty() { "index.html" } else { name });
    let (status, kind, body) = match FILES.iter().find(|(file, _)| Some(*file) == name) {
        Some((file, kind)) => ("200 OK", *kind, fs::read(site.join(file))?),
        None => ("404 Not Found", "text/plain", b"Not found\n".into()),
    };
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n"
    )?;
    stream.write_all(&body)
}
