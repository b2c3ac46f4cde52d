//! What passes between the pool and a worker.
//!
//! A frame is a length and then a value in that many bytes. The pool sends a frame with the setup,
//! and the worker writes [`READY`]. From then on, each frame with a job gets one with its answer.

use std::io::{self, Read};

use serde::{Serialize, de::DeserializeOwned};
use tokio::io::{AsyncRead, AsyncReadExt};

/// This line has the version in it, because the program may be upgraded under a running service.
pub(super) const READY: &str = concat!("boardjudge ", env!("CARGO_PKG_VERSION"), " is ready\n");

const LENGTH_BYTES: usize = size_of::<u64>();

/// A frame with no value, by which a busy worker finds out whether the pool still listens.
pub(super) const HEARTBEAT: [u8; LENGTH_BYTES] = [0; LENGTH_BYTES];

pub(super) fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut frame = postcard::to_extend(value, vec![0; LENGTH_BYTES]).map_err(io::Error::other)?;
    let length = (frame.len() - LENGTH_BYTES) as u64;
    frame[..LENGTH_BYTES].copy_from_slice(&length.to_be_bytes());
    Ok(frame)
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(bytes).map_err(io::Error::other)
}

/// Blocks until a frame has come. Workers read with this.
pub(super) fn read<T: DeserializeOwned>(input: &mut impl Read) -> io::Result<T> {
    let mut length = [0; LENGTH_BYTES];
    input.read_exact(&mut length)?;
    let mut bytes = Vec::new();
    input.take(u64::from_be_bytes(length)).read_to_end(&mut bytes)?;
    decode(&bytes)
}

/// The bytes of the next frame that is not a heartbeat. The pool reads with this.
pub(super) async fn receive(input: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut length = 0;
    while length == 0 {
        length = input.read_u64().await?;
    }
    let mut bytes = Vec::new();
    input.take(length).read_to_end(&mut bytes).await?;
    Ok(bytes)
}
