//! PulseAudio, and PipeWire through its PulseAudio server.
//!
//! cpal's host for these is not used. It makes the server's queue no longer than one block, so the
//! server drops the rest of any larger block, and it can send neither our name nor a blank cookie.

use std::ffi::CString;
use std::io::{self, BufReader, Read};
use std::os::unix::net::UnixStream;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply, Prop, Props, ProtocolError, SampleSpec, SourceInfo};

use super::capture::{BLOCKS_A_SECOND, Opening};
use super::{Input, LONGEST_GAP, NO_ANSWER, NOT_CONNECTED};
use crate::front_end::audio::{Clip, SAMPLE_RATE_HZ};
use crate::{Error, Result};

pub const ID_PREFIX: &str = "pulseaudio:";
/// PipeWire ignores what a cookie holds, but refuses one of another length.
const COOKIE_BYTES: usize = 256;
const SAMPLE_BYTES: u32 = 4;
const COMMAND_CHANNEL: u32 = u32::MAX;

impl From<ProtocolError> for Error {
    fn from(error: ProtocolError) -> Self {
        Self::Device(match error {
            ProtocolError::Io(cause) if cause.kind() == io::ErrorKind::WouldBlock => NO_ANSWER.into(),
            ProtocolError::Io(_) => "the sound server has gone".into(),
            ProtocolError::ServerError(protocol::PulseError::NoEntity) => NOT_CONNECTED.into(),
            other => format!("the sound server refuses ({other})"),
        })
    }
}

/// None where no server is running.
pub fn socket() -> Option<UnixStream> {
    UnixStream::connect(pulseaudio::socket_path_from_env()?).ok()
}

pub struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
    payload: Vec<u8>,
}

enum Message<'a> {
    Samples(&'a [u8]),
    Command(Box<Command>),
    /// Of a kind that the `pulseaudio` crate does not know.
    Other,
}

impl Server {
    pub fn greet(socket: UnixStream) -> Result<Self> {
        socket.set_read_timeout(Some(LONGEST_GAP)).map_err(ProtocolError::Io)?;
        let mut server =
            Self { socket: BufReader::new(socket), version: protocol::MAX_VERSION, payload: Vec::new() };
        let mut cookie =
            pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        cookie.resize(COOKIE_BYTES, 0);
        let auth = protocol::AuthParams {
            version: server.version,
            supports_shm: false,
            supports_memfd: false,
            cookie,
        };
        server.version = server.version.min(server.ask::<protocol::AuthReply>(Command::Auth(auth))?.version);
        let mut props = Props::new();
        for prop in [Prop::ApplicationName, Prop::ApplicationId, Prop::ApplicationIconName] {
            props.set(prop, c"warpword");
        }
        props.set(
            Prop::ApplicationProcessId,
            CString::new(std::process::id().to_string()).expect("it is digits"),
        );
        server.ask::<protocol::SetClientNameReply>(Command::SetClientName(props))?;
        Ok(server)
    }

    pub fn inputs(mut self) -> Result<Vec<Input>> {
        let default = self.source(protocol::DEFAULT_SOURCE.into()).ok().map(|source| source.index);
        let describe = |source: &SourceInfo| Input {
            id: format!("{ID_PREFIX}{}", source.name.to_string_lossy()),
            name: name_of(source),
            default: Some(source.index) == default,
        };
        Ok(self.ask::<Vec<SourceInfo>>(Command::GetSourceInfoList)?.iter().map(describe).collect())
    }

    /// Records until the capture is dropped or fails.
    pub fn record(mut self, id: Option<&str>, opening: &mut Opening) -> Result<()> {
        let source = self.wanted_source(id)?;
        // As floats, since the server does not sign-extend 24 bits in 32.
        let sample_spec = SampleSpec { format: protocol::SampleFormat::Float32Le, ..source.sample_spec };
        let frame_bytes = SAMPLE_BYTES * u32::from(sample_spec.channels);
        // The queue keeps its default length, which is the server's largest.
        let fragment_size = sample_spec.sample_rate / BLOCKS_A_SECOND * frame_bytes;
        self.ask::<protocol::CreateRecordStreamReply>(Command::CreateRecordStream(
            protocol::RecordStreamParams {
                sample_spec,
                channel_map: source.channel_map,
                source_index: Some(source.index),
                buffer_attr: BufferAttr { fragment_size, ..Default::default() },
                flags: StreamFlags { adjust_latency: true, ..Default::default() },
                props: named(c"Spoken words"),
                ..Default::default()
            },
        ))?;
        self.send(Command::Subscribe(protocol::SubscriptionMask::SERVER))?;
        let (capture, mut ring) =
            opening.prepare(name_of(&source), sample_spec.sample_rate, sample_spec.channels.into())?;
        opening.deliver(capture);
        // A message may end in the middle of a frame.
        let mut bytes = Vec::new();
        while opening.is_wanted() {
            match self.receive()? {
                Message::Samples(arrived) => {
                    bytes.extend(arrived);
                    let whole = bytes.len() - bytes.len() % frame_bytes as usize;
                    ring.write(bytes[..whole].as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)));
                    bytes.drain(..whole);
                }
                Message::Command(command) => heed(*command, id, &source)?,
                Message::Other => {}
            }
        }
        Ok(())
    }

    /// Plays the clip, and then silence, for as long as `goes_on` says.
    pub fn play(mut self, Clip([left, right]): &Clip, goes_on: impl Fn() -> bool) -> Result<()> {
        let sample_spec = SampleSpec {
            format: protocol::SampleFormat::Float32Le,
            channels: 2,
            sample_rate: SAMPLE_RATE_HZ,
        };
        let params = protocol::PlaybackStreamParams {
            sample_spec,
            channel_map: protocol::ChannelMap::stereo(),
            sink_name: Some(protocol::DEFAULT_SINK.into()),
            buffer_attr: BufferAttr {
                target_length: SAMPLE_RATE_HZ / 10 * 2 * SAMPLE_BYTES,
                ..Default::default()
            },
            flags: StreamFlags { adjust_latency: true, ..Default::default() },
            props: named(c"A recorded word"),
            ..Default::default()
        };
        let stream: protocol::CreatePlaybackStreamReply = self.ask(Command::CreatePlaybackStream(params))?;
        let frame = |at: usize| [left, right].map(|side| side.get(at).unwrap_or(&0.0).clamp(-1.0, 1.0));
        let (mut bytes, mut requested) =
            ((0..).flat_map(frame).flat_map(f32::to_le_bytes), stream.requested_bytes);
        while goes_on() {
            if requested > 0 {
                let block: Vec<u8> = bytes.by_ref().take(requested as usize).collect();
                protocol::write_memblock(self.socket.get_mut(), stream.channel, &block, 0)?;
            }
            requested = match self.receive()? {
                Message::Command(command) if let Command::Request(request) = *command => request.length,
                _ => 0,
            };
        }
        Ok(())
    }

    fn source(&mut self, name: CString) -> Result<SourceInfo> {
        self.ask(Command::GetSourceInfo(protocol::GetSourceInfo { name: Some(name), index: None }))
    }

    fn wanted_source(&mut self, id: Option<&str>) -> Result<SourceInfo> {
        let missing = || Error::Device(NOT_CONNECTED.into());
        let Some(id) = id else {
            // With no microphone left, the default falls to whatever the loudspeakers play.
            let default = self.source(protocol::DEFAULT_SOURCE.into())?;
            return Some(default).filter(|source| source.monitor_of_sink_index.is_none()).ok_or_else(missing);
        };
        self.source(CString::new(id.trim_start_matches(ID_PREFIX)).map_err(|_| missing())?)
    }

    fn send(&mut self, command: Command) -> Result<()> {
        Ok(protocol::write_command_message(self.socket.get_mut(), 0, &command, self.version)?)
    }

    /// Only before a stream is open, while nothing but the reply can come.
    fn ask<T: CommandReply>(&mut self, command: Command) -> Result<T> {
        self.send(command)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }

    fn receive(&mut self) -> Result<Message<'_>> {
        let descriptor = protocol::read_descriptor(&mut self.socket)?;
        self.payload.resize(descriptor.length as usize, 0);
        self.socket.read_exact(&mut self.payload).map_err(ProtocolError::Io)?;
        if descriptor.channel != COMMAND_CHANNEL {
            return Ok(Message::Samples(&self.payload));
        }
        let command = Command::read_tag_prefixed(&mut &self.payload[..], self.version);
        Ok(command.map_or(Message::Other, |(_, command)| Message::Command(command.into())))
    }
}

/// Fails if what the server says means that the stream no longer hears the wanted source.
fn heed(command: Command, id: Option<&str>, opened: &SourceInfo) -> Result<()> {
    let wanted_now = || Some(Server::greet(socket()?).ok()?.wanted_source(id).ok()?.index);
    let cause = match command {
        Command::RecordStreamSuspended(stream) if stream.suspended => "it was suspended",
        Command::RecordStreamKilled(_) => "it was unplugged",
        // The server moves a stream to any other source when its own goes away.
        Command::RecordStreamMoved(_) | Command::SubscribeEvent(_) if wanted_now() != Some(opened.index) => {
            "it was unplugged, or another was chosen"
        }
        _ => return Ok(()),
    };
    Err(Error::Device(cause.into()))
}

fn name_of(source: &SourceInfo) -> String {
    source.description.as_ref().unwrap_or(&source.name).to_string_lossy().into()
}

fn named(name: &std::ffi::CStr) -> Props {
    let mut props = Props::new();
    props.set(Prop::MediaName, name);
    props
}
