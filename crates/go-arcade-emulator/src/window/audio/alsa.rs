//! The default output of Linux. ALSA is loaded as the window opens, so the build needs no headers.

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use libloading::Library;

use super::Queue;
use crate::SAMPLE_HZ;

const PLAYBACK: c_int = 0;
const NATIVE_I16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const WRITE_INTERLEAVED: c_int = 3;
const NON_BLOCKING: c_int = 1;
const TRY_AGAIN: c_long = -11;
const LATENCY_MICROSECONDS: c_uint = 50_000;
const SAMPLES_A_WRITE: usize = 480;
/// Half of what a write lasts.
const WAIT: Duration = Duration::from_millis(5);

type Handle = *mut c_void;

/// Plays until it is dropped.
pub struct Output {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Output {
    pub(super) fn open(queue: Arc<Mutex<Queue>>) -> Result<Self> {
        let pcm = Pcm::open()?;
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = Arc::clone(&stop);
        let thread = thread::spawn(move || {
            let mut samples = Vec::new();
            while !stopped.load(Ordering::Relaxed) {
                if let Ok(mut queue) = queue.lock() {
                    samples.resize_with(SAMPLES_A_WRITE, || queue.take());
                }
                // A device that has gone leaves the game to play on in silence.
                let Some(taken) = pcm.write(&samples) else {
                    return;
                };
                samples.drain(..taken);
                thread::sleep(WAIT);
            }
        });
        let thread = Some(thread);
        Ok(Self { stop, thread })
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}

/// An open device, with the functions of `alsa/pcm.h` that it still needs.
struct Pcm {
    handle: Handle,
    write: unsafe extern "C" fn(Handle, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
}

// SAFETY: ALSA lets any one thread at a time use a handle.
unsafe impl Send for Pcm {}

impl Pcm {
    fn open() -> Result<Self> {
        type Open = unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int;
        type Set =
            unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        type OnError = unsafe extern "C" fn(extern "C" fn()) -> c_int;
        extern "C" fn say_nothing() {}

        // SAFETY: the types are those of ALSA's headers, except that the error handler ignores its
        // arguments. The library is never unloaded, as its plugins start threads of their own.
        unsafe {
            let alsa = Library::new("libasound.so.2").context("ALSA is not installed")?;
            let alsa = Box::leak(Box::new(alsa));
            let open = *alsa.get::<Open>(b"snd_pcm_open")?;
            let set = *alsa.get::<Set>(b"snd_pcm_set_params")?;
            let write = *alsa.get(b"snd_pcm_writei")?;
            let recover = *alsa.get(b"snd_pcm_recover")?;
            let close = *alsa.get(b"snd_pcm_close")?;
            alsa.get::<OnError>(b"snd_lib_error_set_handler")?(say_nothing);

            // `plug` converts to the format, rate and channels that the device takes.
            let mut handle = std::ptr::null_mut();
            let status = open(
                &mut handle,
                c"plug:default".as_ptr(),
                PLAYBACK,
                NON_BLOCKING,
            );
            ensure!(status >= 0, "the computer has no sound output");
            let pcm = Self {
                handle,
                write,
                recover,
                close,
            };
            let status = set(
                handle,
                NATIVE_I16,
                WRITE_INTERLEAVED,
                1,
                SAMPLE_HZ,
                1,
                LATENCY_MICROSECONDS,
            );
            ensure!(
                status >= 0,
                "the sound output cannot be set up (ALSA error {status})"
            );
            Ok(pcm)
        }
    }

    /// How many samples the device had room for, or `None` if it has failed for good.
    fn write(&self, samples: &[i16]) -> Option<usize> {
        // SAFETY: the handle is open, and a frame is one `i16`.
        unsafe {
            match (self.write)(self.handle, samples.as_ptr(), samples.len() as c_ulong) {
                TRY_AGAIN => Some(0),
                taken @ 0.. => Some(taken as usize),
                error => ((self.recover)(self.handle, error as c_int, 1) >= 0).then_some(0),
            }
        }
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}
