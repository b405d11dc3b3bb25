// Opus packets, each after its length. The argument is the rate in kbit/s: a low one is coded as
// speech (SILK), and a high one as music (CELT).
#include "job.h"

#include <opus.h>

enum { RATE = 48000, CHANNELS = 2, FRAME = 960, LARGEST_PACKET = 1500, SPEECH_BELOW = 32 };

ENTRY(encode) {
  int speech = job->argument < SPEECH_BELOW;
  OpusEncoder *encoder = opus_encoder_create(
      RATE, CHANNELS, speech ? OPUS_APPLICATION_VOIP : OPUS_APPLICATION_AUDIO, NULL);
  REQUIRE(encoder);
  REQUIRE(opus_encoder_ctl(encoder, OPUS_SET_BITRATE(job->argument * 1000)) == OPUS_OK);
  REQUIRE(opus_encoder_ctl(
              encoder, OPUS_SET_SIGNAL(speech ? OPUS_SIGNAL_VOICE : OPUS_SIGNAL_MUSIC)) == OPUS_OK);

  const opus_int16 *samples = job->input;
  size_t written = 0;
  for (size_t start = 0; start + FRAME <= job->count; start += FRAME) {
    unsigned char packet[LARGEST_PACKET];
    opus_int32 bytes =
        opus_encode(encoder, samples + start * CHANNELS, FRAME, packet, sizeof packet);
    REQUIRE(bytes > 0);
    written = put(job, written, &bytes, sizeof bytes);
    written = put(job, written, packet, bytes);
  }
  opus_encoder_destroy(encoder);
  return written;
}

ENTRY(decode) {
  OpusDecoder *decoder = opus_decoder_create(RATE, CHANNELS, NULL);
  REQUIRE(decoder);
  const unsigned char *next = job->input, *end = next + job->input_bytes;
  size_t written = 0;
  while (next < end) {
    opus_int32 bytes;
    memcpy(&bytes, next, sizeof bytes);
    next += sizeof bytes;
    opus_int16 samples[FRAME * CHANNELS];
    REQUIRE(opus_decode(decoder, next, bytes, samples, FRAME, 0) == FRAME);
    next += bytes;
    written = put(job, written, samples, sizeof samples);
  }
  opus_decoder_destroy(decoder);
  return written;
}
