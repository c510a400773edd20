//! Listens on this machine alone, and passes on only the requests of the page itself.
//!
//! Any site that the user has open can make a browser call 127.0.0.1. The token in the address keeps those
//! out, and so do the checks of `Host`, against DNS rebinding, and of `Origin`.

use anyhow::{Result, anyhow};
use oxhttp::Server;
use oxhttp::model::{self, Body, Method, Response};
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};

const MOST_BODY_BYTES: u64 = 16 << 10;
const HEADERS: [(&str, &str); 4] = [
    ("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

pub struct Request<'a> {
    /// What follows the token and its slash.
    pub path: &'a str,
    /// `None` unless it is a POST.
    pub body: Option<&'a [u8]>,
}

pub struct Answer {
    pub status: u16,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Answer {
    pub fn text(status: u16, text: &str) -> Self {
        Self { status, media_type: "text/plain; charset=utf-8", bytes: text.into() }
    }
}

struct Gate {
    port: u16,
    token: String,
}

/// Answers requests on threads of its own. Returns the page's address.
pub fn listen(
    port: u16,
    answer: impl Fn(Request) -> Answer + Send + Sync + 'static,
) -> Result<String> {
    let taken = |error| {
        anyhow!("cannot listen on port {port}: {error}; choose another, or any with --port 0")
    };
    // The server does not tell which port it took, so a free one is found first.
    let place = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .and_then(|own| own.local_addr())
        .map_err(taken)?;
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| anyhow!("cannot make a token: {error}"))?;
    let gate = Gate { port: place.port(), token: format!("{:032x}", u128::from_le_bytes(random)) };
    let address = format!("http://{place}/{}/", gate.token);
    Server::new(move |request| respond(request, &gate, &answer))
        .bind(place)
        .spawn()
        .map_err(taken)?;
    Ok(address)
}

impl Gate {
    /// The path after the token, if the request is let in.
    fn admit(&self, request: &model::Request<Body>) -> Option<String> {
        let header = |name: &str| request.headers().get(name);
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let host = hosts.iter().find(|&own| header("Host").is_some_and(|host| host == own))?;
        let (token, path) = request.uri().path().strip_prefix('/')?.split_once('/')?;
        // Hashes are compared in constant time.
        let is_let_in = blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes())
            && header("Origin").is_none_or(|origin| *origin == format!("http://{host}"));
        is_let_in.then(|| path.into())
    }
}

fn respond(
    request: &mut model::Request<Body>,
    gate: &Gate,
    answer: &impl Fn(Request) -> Answer,
) -> Response<Body> {
    let Answer { status, media_type, bytes } = match (gate.admit(request), request.method()) {
        (None, _) => Answer::text(403, "open the address that `snowbake serve` printed"),
        (Some(path), &Method::GET) => answer(Request { path: &path, body: None }),
        (Some(path), &Method::POST) => {
            let mut body = Vec::new();
            match request.body_mut().take(MOST_BODY_BYTES).read_to_end(&mut body) {
                Ok(_) => answer(Request { path: &path, body: Some(&body) }),
                Err(error) => Answer::text(400, &error.to_string()),
            }
        }
        _ => Answer::text(405, "only GET and POST are answered"),
    };
    let headers = HEADERS.into_iter().chain([("Content-Type", media_type)]);
    let response = headers.fold(Response::builder(), |own, (name, value)| own.header(name, value));
    response.status(status).body(bytes.into()).expect("the status and the headers are constants")
}
