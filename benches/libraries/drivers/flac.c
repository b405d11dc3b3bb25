// Whole FLAC streams in memory. The argument is the compression level.
#include "job.h"

#include <FLAC/stream_decoder.h>
#include <FLAC/stream_encoder.h>

enum { CHANNELS = 2, CHUNK = 1024 };

struct stream {
  const struct job *job;
  size_t read, written, end;
};

static FLAC__StreamEncoderWriteStatus write_bytes(const FLAC__StreamEncoder *encoder,
                                                  const FLAC__byte *data, size_t bytes,
                                                  uint32_t samples, uint32_t frame, void *context) {
  struct stream *stream = context;
  stream->written = put(stream->job, stream->written, data, bytes);
  if (stream->written > stream->end)
    stream->end = stream->written;
  return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

// The encoder goes back to store the audio's MD5 in the header.
static FLAC__StreamEncoderSeekStatus seek(const FLAC__StreamEncoder *encoder, FLAC__uint64 offset,
                                          void *context) {
  ((struct stream *)context)->written = offset;
  return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
}

static FLAC__StreamEncoderTellStatus tell(const FLAC__StreamEncoder *encoder, FLAC__uint64 *offset,
                                          void *context) {
  *offset = ((struct stream *)context)->written;
  return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
}

ENTRY(encode) {
  struct stream stream = {.job = job};
  FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
  REQUIRE(encoder);
  FLAC__stream_encoder_set_channels(encoder, CHANNELS);
  FLAC__stream_encoder_set_bits_per_sample(encoder, 16);
  FLAC__stream_encoder_set_sample_rate(encoder, 48000);
  FLAC__stream_encoder_set_compression_level(encoder, job->argument);
  REQUIRE(FLAC__stream_encoder_init_stream(encoder, write_bytes, seek, tell, NULL, &stream) ==
          FLAC__STREAM_ENCODER_INIT_STATUS_OK);

  const int16_t *samples = job->input;
  for (size_t start = 0; start < job->count; start += CHUNK) {
    size_t frames = job->count - start < CHUNK ? job->count - start : CHUNK;
    FLAC__int32 wide[CHUNK * CHANNELS];
    for (size_t i = 0; i < frames * CHANNELS; i++)
      wide[i] = samples[start * CHANNELS + i];
    REQUIRE(FLAC__stream_encoder_process_interleaved(encoder, wide, frames));
  }
  REQUIRE(FLAC__stream_encoder_finish(encoder));
  FLAC__stream_encoder_delete(encoder);
  return stream.end;
}

static FLAC__StreamDecoderReadStatus read_bytes(const FLAC__StreamDecoder *decoder,
                                                FLAC__byte *data, size_t *bytes, void *context) {
  struct stream *stream = context;
  size_t left = stream->job->input_bytes - stream->read;
  if (*bytes > left)
    *bytes = left;
  memcpy(data, (const char *)stream->job->input + stream->read, *bytes);
  stream->read += *bytes;
  return left ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
              : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderWriteStatus write_frame(const FLAC__StreamDecoder *decoder,
                                                  const FLAC__Frame *frame,
                                                  const FLAC__int32 *const channels[],
                                                  void *context) {
  struct stream *stream = context;
  size_t bytes = frame->header.blocksize * sizeof **channels;
  for (int channel = 0; channel < CHANNELS; channel++)
    stream->written = put(stream->job, stream->written, channels[channel], bytes);
  return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void fail(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                 void *context) {
  fprintf(stderr, "libFLAC: %s\n", FLAC__StreamDecoderErrorStatusString[status]);
  exit(1);
}

static size_t decode_stream(const struct job *job, FLAC__bool check_md5) {
  struct stream stream = {.job = job};
  FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
  REQUIRE(decoder);
  FLAC__stream_decoder_set_md5_checking(decoder, check_md5);
  REQUIRE(FLAC__stream_decoder_init_stream(decoder, read_bytes, NULL, NULL, NULL, NULL, write_frame,
                                           NULL, fail,
                                           &stream) == FLAC__STREAM_DECODER_INIT_STATUS_OK);
  REQUIRE(FLAC__stream_decoder_process_until_end_of_stream(decoder));
  REQUIRE(FLAC__stream_decoder_finish(decoder));
  FLAC__stream_decoder_delete(decoder);
  REQUIRE(stream.written == job->count * CHANNELS * sizeof(FLAC__int32));
  return stream.written;
}

ENTRY(decode) { return decode_stream(job, false); }

ENTRY(decode_and_check) { return decode_stream(job, true); }
