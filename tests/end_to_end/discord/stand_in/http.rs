//! As much of HTTP/1.1 as the bot speaks.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Instant, SystemTime};

use serde_json::{Value, json};

/// One request from the bot.
#[derive(Clone, Debug)]
pub struct Call {
    pub method: String,
    /// Without `/api/v10` and without a query.
    pub path: String,
    /// Whether it asks for the message that a callback makes.
    pub wants_response: bool,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    pub body: Value,
    /// Each upload's name and content.
    pub files: Vec<(String, Vec<u8>)>,
    pub at: Instant,
}

/// A status and a body.
#[derive(Clone, Debug)]
pub struct Reply(pub u16, pub Vec<u8>);

impl Reply {
    pub const EMPTY: Self = Self(204, Vec::new());

    pub fn json(body: &Value) -> Self {
        Self(200, body.to_string().into_bytes())
    }

    pub fn error(status: u16, code: u32) -> Self {
        Self(status, json!({"code": code, "message": "Refused"}).to_string().into_bytes())
    }

    /// Objects to one field of the first thing in a list.
    pub fn invalid(field: &str, reason: &str) -> Self {
        let errors = json!({"0": {field: {"_errors": [{"code": "INVALID", "message": reason}]}}});
        let body = json!({"code": 50_035, "message": "Invalid Form Body", "errors": errors});
        Self(400, body.to_string().into_bytes())
    }

    pub fn rate_limited(seconds: f64) -> Self {
        let body = json!({"message": "Slow down", "retry_after": seconds, "global": false});
        Self(429, body.to_string().into_bytes())
    }

    pub fn send(&self, mut stream: &TcpStream, date: Option<SystemTime>) -> io::Result<()> {
        let Self(status, body) = self;
        let date = date.map(|it| format!("date: {}\r\n", httpdate::fmt_http_date(it)));
        let date = date.unwrap_or_default();
        let head = format!("HTTP/1.1 {status} -\r\n{date}content-length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), body].concat())
    }
}

/// The next request on a connection, until it closes.
pub fn read_call(stream: &mut BufReader<&TcpStream>) -> Option<Call> {
    // A TLS handshake is hung up on.
    stream.fill_buf().ok()?.first().filter(|it| it.is_ascii_uppercase())?;
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        stream.read_until(b'\n', &mut head).ok().filter(|read| *read > 0)?;
    }
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).ok()?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let headers: HashMap<_, _> =
        request.headers.iter().map(|it| (it.name.to_lowercase(), text(it.value))).collect();

    let mut raw = vec![0; headers.get("content-length").map_or(Ok(0), |it| it.parse()).ok()?];
    stream.read_exact(&mut raw).ok()?;
    let (body, files) = match headers.get("content-type").and_then(|it| it.split_once("boundary="))
    {
        Some((_, boundary)) => read_form(&raw, boundary),
        None => (serde_json::from_slice(&raw).unwrap_or_default(), Vec::new()),
    };
    let path = request.path?.split('?').next()?.trim_start_matches("/api/v10").to_owned();
    Some(Call {
        method: request.method?.to_owned(),
        wants_response: request.path?.contains("with_response=true"),
        path,
        headers,
        body,
        files,
        at: Instant::now(),
    })
}

fn read_form(mut form: &[u8], boundary: &str) -> (Value, Vec<(String, Vec<u8>)>) {
    let (mut body, mut files) = (Value::Null, Vec::new());
    while let Some((head, rest)) = split_once(form, "\r\n\r\n")
        && let Some((content, rest)) = split_once(rest, &format!("\r\n--{boundary}"))
    {
        let head = String::from_utf8_lossy(head);
        match head.split("filename=\"").nth(1).and_then(|rest| rest.split('"').next()) {
            Some(name) => files.push((name.to_owned(), content.to_vec())),
            None => body = serde_json::from_slice(content).unwrap_or_default(),
        }
        form = rest;
    }
    (body, files)
}

fn split_once<'a>(bytes: &'a [u8], marker: &str) -> Option<(&'a [u8], &'a [u8])> {
    let at = bytes.windows(marker.len()).position(|window| window == marker.as_bytes())?;
    Some((&bytes[..at], &bytes[at + marker.len()..]))
}
