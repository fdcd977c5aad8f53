//! Starts the server on a port of its own, and uses it through an HTTP client.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use tempfile::tempdir;
use ureq::http::{Request, Response};

const KEY: &str = "5f1c09a7e3b84d26c7f0915ab2de3864a90b7c51d8e2f6340c9ab517e6d3f428";
const PART_LEN: usize = 5 << 20;

struct Server {
    process: Child,
    address: String,
}

fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_object-store"));
    command.args(["--port", "0"]).env_remove("OBJECT_STORE_KEY");
    command
}

impl Server {
    fn start(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let port = line.trim().strip_prefix("Listening on http://127.0.0.1:").unwrap();
        Self { process, address: format!("127.0.0.1:{port}") }
    }

    fn in_folder(folder: impl AsRef<Path>, key: &str) -> Self {
        Self::start(program().arg("--data").arg(folder.as_ref()).env("OBJECT_STORE_KEY", key))
    }

    /// `line` is a method and a path.
    fn try_send(
        &self,
        line: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Response<Vec<u8>>, ureq::Error> {
        let (method, path) = line.split_once(' ').unwrap();
        let mut request =
            Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let client = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build();
        let (head, mut body) = client.new_agent().run(request.body(body)?)?.into_parts();
        Ok(Response::from_parts(head, body.with_config().read_to_vec()?))
    }

    fn send(&self, line: &str, headers: &[(&str, &str)], body: &[u8]) -> Response<Vec<u8>> {
        self.try_send(line, headers, body).unwrap()
    }

    fn status(&self, line: &str, body: &[u8]) -> u16 {
        self.send(line, &[], body).status().as_u16()
    }

    fn get(&self, name: &str) -> Vec<u8> {
        let response = self.send(&format!("GET /objects/{name}"), &[], b"");
        assert_eq!(response.status(), 200);
        response.into_body()
    }

    fn start_upload(&self, name: &str, len: usize) -> Result<String, u16> {
        let line = format!("POST /objects/{name}/uploads");
        let response = self.send(&line, &[("Upload-Length", &len.to_string())], b"");
        let location = response.headers().get("location").ok_or(response.status().as_u16())?;
        Ok(location.to_str().unwrap().into())
    }

    /// Sends what no well-behaved client would, and returns the response's status.
    fn send_raw(&self, request: &str, hangs_up: bool) -> String {
        let (mut socket, mut start) = (TcpStream::connect(&self.address).unwrap(), [0; 12]);
        socket.write_all(request.as_bytes()).unwrap();
        if hangs_up {
            socket.shutdown(Shutdown::Write).unwrap();
        }
        socket.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn contents(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn with_no_options_it_stores_and_replaces_objects() {
    let folder = tempdir().unwrap();
    let server = Server::start(program().envs(["TMPDIR", "TMP"].map(|name| (name, folder.path()))));
    assert_eq!(server.status("GET /objects/a", b""), 404);
    for len in [3_000_000, 0, 1, 16384] {
        assert_eq!(server.status("PUT /objects/a", &contents(len)), 201);
        assert!(server.get("a") == contents(len));
    }
}

#[test]
fn a_range_gives_its_bytes() {
    let (folder, plain) = (tempdir().unwrap(), contents(100_000));
    let server = Server::in_folder(&folder, KEY);
    server.status("PUT /objects/a", &plain);
    let get = |range| server.send("GET /objects/a", &[("Range", range)], b"");
    for (range, first, last) in [
        ("bytes=0-0", 0, 0),
        ("bytes=16383-65536", 16383, 65536),
        ("bytes=99000-", 99_000, 99_999),
        ("bytes=-7", 99_993, 99_999),
        ("bytes=5-999999", 5, 99_999),
    ] {
        let response = get(range);
        assert_eq!(response.status(), 206, "{range}");
        assert_eq!(response.headers()["content-range"], format!("bytes {first}-{last}/100000"));
        assert!(response.body()[..] == plain[first..=last], "{range}");
    }
    let beyond = get("bytes=100000-");
    assert_eq!(beyond.status(), 416);
    assert_eq!(beyond.headers()["content-range"], "bytes */100000");

    let conditional =
        server.send("GET /objects/a", &[("Range", "bytes=0-0"), ("If-Range", "\"x\"")], b"");
    for whole in [get("bytes=0-1,5-6"), get("bytes=9-2"), get("pages=1-2"), conditional] {
        assert!(whole.status() == 200 && *whole.body() == plain);
    }
    server.status("PUT /objects/a", b"");
    assert_eq!((get("bytes=0-").status().as_u16(), get("bytes=-5").status().as_u16()), (416, 200));
}

#[test]
fn parts_come_in_any_order_and_at_once() {
    let folder = tempdir().unwrap();
    let server = &Server::in_folder(&folder, KEY);
    for len in [0, PART_LEN, 2 * PART_LEN + 5] {
        let (plain, upload) = (contents(len), server.start_upload("a", len).unwrap());
        let parts: Vec<_> =
            if len == 0 { vec![&plain[..]] } else { plain.chunks(PART_LEN).collect() };
        std::thread::scope(|scope| {
            for (number, part) in parts.iter().enumerate().rev() {
                let line = format!("PUT {upload}/{number}");
                scope.spawn(move || assert_eq!(server.status(&line, part), 204));
            }
        });
        assert_eq!(server.status(&format!("POST {upload}"), b""), 201);
        assert!(server.get("a") == plain);
        assert_eq!(server.status(&format!("PUT {upload}/0"), b""), 404);
    }
    assert_eq!(files(&folder).len(), 1);
}

#[test]
fn a_part_may_be_retried_but_not_changed_or_left_out() {
    let (folder, first) = (tempdir().unwrap(), contents(PART_LEN));
    let server = Server::in_folder(&folder, KEY);
    let upload = server.start_upload("a", PART_LEN + 4).unwrap();
    for (number, part, status) in [
        ("1", "las", 400),
        ("1", "lasts", 413),
        ("2", "", 400),
        ("18446744073709551615", "", 400),
        ("1", "last", 204),
        ("1", "last", 204),
        ("1", "lost", 409),
    ] {
        assert_eq!(
            server.status(&format!("PUT {upload}/{number}"), part.as_bytes()),
            status,
            "{part}"
        );
    }
    assert_eq!(server.send(&format!("POST {upload}"), &[], b"").body(), b"part 0 is missing\n");
    assert_eq!(server.status("GET /objects/a", b""), 404);
    assert_eq!(server.status(&format!("PUT {upload}/0"), &first), 204);
    assert_eq!(server.status(&format!("POST {upload}"), b""), 201);
    assert!(server.get("a") == [&first[..], b"last"].concat());
}

#[test]
fn the_disk_has_only_ciphertext_which_opens_under_its_own_key_and_name() {
    let folder = tempdir().unwrap();
    let server = Server::in_folder(&folder, KEY);
    server.status("PUT /objects/a", b"attack at dawn");
    server.status("PUT /objects/b", b"attack at dusk");
    drop(server);
    let [a, b] = &files(&folder)[..] else { panic!("two objects are two files") };
    assert!(!fs::read(a).unwrap().windows(6).any(|bytes| bytes == b"attack"));
    assert_eq!(
        Server::in_folder(&folder, &KEY.replace('5', "6")).status("GET /objects/a", b""),
        500
    );

    fs::copy(a, b).unwrap();
    let server = Server::in_folder(&folder, KEY);
    assert_eq!(server.get("a"), b"attack at dawn");
    assert_eq!(server.status("GET /objects/b", b""), 500);
}

#[test]
fn damage_is_never_served_as_a_whole_response() {
    let (folder, plain) = (tempdir().unwrap(), contents(100_000));
    let server = Server::in_folder(&folder, KEY);
    server.status("PUT /objects/a", &plain);
    let path = &files(&folder)[0];
    let mut sealed = fs::read(path).unwrap();
    sealed[50_000] ^= 1;
    fs::write(path, &sealed).unwrap();
    assert!(server.try_send("GET /objects/a", &[], b"").is_err());
    assert_eq!(
        server.send("GET /objects/a", &[("Range", "bytes=0-99")], b"").body(),
        &plain[..100]
    );
    fs::write(path, &sealed[..40_000]).unwrap();
    assert_eq!(server.status("GET /objects/a", b""), 500);
}

#[test]
fn a_put_that_breaks_off_leaves_the_old_object() {
    let folder = tempdir().unwrap();
    let server = Server::in_folder(&folder, KEY);
    server.status("PUT /objects/a", b"old");
    let request = "PUT /objects/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nnew";
    assert_eq!(server.send_raw(request, true), "400");
    assert_eq!((server.get("a"), files(&folder).len()), (b"old".into(), 1));
}

#[test]
fn no_name_leaves_the_folder_or_meets_another() {
    let folder = tempdir().unwrap();
    let server = Server::in_folder(folder.path().join("data"), KEY);
    let names = ["..%2Fout", "a", "A", "NUL", "%00", "gr%C3%BCn", &"x".repeat(100)];
    for name in names {
        assert_eq!(server.status(&format!("PUT /objects/{name}"), name.as_bytes()), 201);
    }
    for name in names {
        assert_eq!(server.get(name), name.as_bytes());
    }
    assert_eq!(files(&folder).len(), 1);
    assert_eq!(server.status(&format!("PUT /objects/{}", "x".repeat(101)), b""), 400);
}

#[test]
fn what_is_over_a_limit_is_refused_before_it_is_sent() {
    let folder = tempdir().unwrap();
    let server = Server::in_folder(&folder, KEY);
    let request =
        "PUT /objects/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1073741825\r\n\r\n";
    assert_eq!(server.send_raw(request, false), "413");
    assert_eq!(server.start_upload("a", (1 << 30) + 1), Err(413));
    assert_eq!(server.status("POST /objects/a/uploads", b""), 400);

    let uploads: Vec<_> = (0..64).map(|_| server.start_upload("a", 1).unwrap()).collect();
    assert_eq!(server.start_upload("a", 1), Err(429));
    let (upload, chunked) = (&uploads[0], "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n");
    let request = format!("PUT {upload}/0 HTTP/1.1\r\nHost: localhost\r\n{chunked}");
    assert_eq!(server.send_raw(&request, false), "413");
    for upload in uploads {
        assert_eq!(server.status(&format!("DELETE {upload}"), b""), 204);
    }
    assert!(files(&folder).is_empty() && server.start_upload("a", 1).is_ok());
}

#[test]
fn a_request_from_a_web_page_is_refused() {
    let folder = tempdir().unwrap();
    let server = Server::in_folder(&folder, KEY);
    for header in [("Host", "page.example"), ("Origin", "http://page.example")] {
        assert_eq!(server.send("GET /objects/a", &[header], b"").status(), 403);
    }
}

#[test]
fn a_lasting_folder_needs_a_whole_key() {
    let folder = tempdir().unwrap();
    for key in [None, Some(""), Some(&KEY[2..]), Some("password")] {
        let mut command = program();
        command.arg("--data").arg(folder.path()).envs(key.map(|key| ("OBJECT_STORE_KEY", key)));
        let output = command.output().unwrap();
        assert!(!output.status.success());
        assert!(String::from_utf8(output.stderr).unwrap().contains("64 hex digits"));
    }
}
