//! `snowbake serve`, as its page meets it. Conformance has the page itself.

use crate::support::{Project, hills};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(project: &Project, recipe: &Value) -> Self {
        project.write("level.bake.json", recipe.to_string());
        let mut command = project.command(&["serve"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let parts: Vec<_> = line.strip_prefix("http://").unwrap().split('/').collect();
        assert!(parts[0].starts_with("127.0.0.1:") && parts[1].len() == 32, "{line}");
        let server = Self { child, host: parts[0].into(), token: parts[1].into() };
        while server.json("status")["busy"] == true {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(server.json("status"), json!({ "revision": 1, "busy": false, "error": null }));
        server
    }

    /// The status and the body of the answer.
    fn ask(&self, request: &str, headers: &str) -> (u16, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let body = bytes.windows(4).position(|found| found == b"\r\n\r\n").unwrap() + 4;
        (str::from_utf8(&bytes[9..12]).unwrap().parse().unwrap(), bytes.split_off(body))
    }

    fn get(&self, path: &str) -> Vec<u8> {
        self.ask(&format!("GET /{}/{path}", self.token), &format!("Host: {}", self.host)).1
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.get(path)).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

fn level(project: &Project) -> Value {
    project.gray("h.png", [49; 2], hills);
    json!({
        "heightmap": { "path": "h.png", "range": [0, 12] },
        "snow": { "depth": 0.5, "surface": "separate", "line": [3, 6] },
        "volume": [{ "subtract": { "sphere": { "radius": 5 } }, "at": [20, 0, 20], "on_ground": true }],
        "mesh": { "chunk_cells": 32 },
    })
}

#[test]
fn only_the_page_itself_is_answered() {
    let project = Project::new();
    let server = Server::start(&project, &level(&project));
    let Server { host, token, .. } = &server;
    let own = &format!("Host: {host}");
    for (request, headers, status) in [
        (format!("GET /{token}/"), format!("{own}\r\nOrigin: http://{host}"), 200),
        (format!("GET /{}/status", "0".repeat(32)), own.clone(), 403),
        ("GET /".into(), own.clone(), 403),
        (format!("GET /{token}/status"), own.replace("127.0.0.1", "other.test"), 403),
        (format!("POST /{token}/undo"), format!("{own}\r\nOrigin: http://other.test"), 403),
        (format!("POST /{token}/undo"), format!("{own}\r\nOrigin: null"), 403),
        (format!("POST /{token}/edit"), own.clone(), 409),
        (format!("GET /{token}/undo"), own.clone(), 404),
        (format!("GET /{token}/level.bake.json"), own.clone(), 404),
        (format!("GET /{token}/../h.png"), own.clone(), 404),
    ] {
        assert_eq!(server.ask(&request, &headers).0, status, "{request} {headers}");
    }
}

#[test]
fn the_page_is_sent_the_arrays_that_a_bake_writes_and_no_file_is_made() {
    let project = Project::new();
    let recipe = level(&project);
    let server = Server::start(&project, &recipe);
    assert_eq!(project.tree(".").len(), 2);
    let (glb, _) = project.mesh(&recipe);
    let file = project.read("baked/level/level.glb");
    let mut triangles = 0;
    for item in server.json("scene/")["items"].as_array().unwrap() {
        let packet = server.get(&format!("packet/{}", item["shape"].as_str().unwrap()));
        let length = u32::from_le_bytes(packet[..4].try_into().unwrap()) as usize;
        let (header, arrays) = packet[4..].split_at(length);
        let header: Value = serde_json::from_slice(header).unwrap();
        for primitive in header["primitives"].as_array().unwrap() {
            let attributes = &primitive["attributes"];
            triangles += primitive["indices"]["count"].as_u64().unwrap() as usize / 3;
            for stream in [
                &primitive["indices"],
                &attributes["POSITION"],
                &attributes["NORMAL"],
                &attributes["_SNOW"],
            ] {
                let [start, length] =
                    [0, 1].map(|at| stream["span"][at].as_u64().unwrap() as usize);
                assert!(memchr::memmem::find(&file, &arrays[start..][..length]).is_some());
            }
        }
    }
    assert_eq!(triangles, glb.triangles.len());
}
