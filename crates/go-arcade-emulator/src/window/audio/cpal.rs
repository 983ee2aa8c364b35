//! The default output of macOS or Windows.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{FromSample, SampleFormat, SizedSample};

use super::Queue;
use crate::SAMPLE_HZ;

/// Plays until it is dropped.
pub struct Output {
    _stream: cpal::Stream,
}

impl Output {
    pub(super) fn open(queue: Arc<Mutex<Queue>>) -> Result<Self> {
        let device = cpal::default_host().default_output_device();
        let device = device.context("the computer has no sound output")?;
        let config = device.default_output_config()?;
        let start = match config.sample_format() {
            SampleFormat::I8 => start::<i8>,
            SampleFormat::I16 => start::<i16>,
            SampleFormat::I24 => start::<cpal::I24>,
            SampleFormat::I32 => start::<i32>,
            SampleFormat::I64 => start::<i64>,
            SampleFormat::U8 => start::<u8>,
            SampleFormat::U16 => start::<u16>,
            SampleFormat::U24 => start::<cpal::U24>,
            SampleFormat::U32 => start::<u32>,
            SampleFormat::U64 => start::<u64>,
            SampleFormat::F32 => start::<f32>,
            SampleFormat::F64 => start::<f64>,
            other => bail!("the sound output takes only {other}"),
        };
        let _stream = start(&device, config.into(), queue)?;
        Ok(Self { _stream })
    }
}

fn start<T: SizedSample + FromSample<i16>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    queue: Arc<Mutex<Queue>>,
) -> Result<cpal::Stream> {
    let (channels, device_hz) = (usize::from(config.channels), config.sample_rate);
    let (mut phase, mut level) = (0, 0);
    let fill = move |output: &mut [T], _: &cpal::OutputCallbackInfo| {
        let Ok(mut queue) = queue.lock() else { return };
        for frame in output.chunks_mut(channels) {
            phase += SAMPLE_HZ;
            while phase >= device_hz {
                (phase, level) = (phase - device_hz, queue.take());
            }
            frame.fill(T::from_sample(level));
        }
    };
    // A dropout is heard; there is nothing to add by printing it.
    let stream = device.build_output_stream(config, fill, |_| {}, None)?;
    stream.play()?;
    Ok(stream)
}
