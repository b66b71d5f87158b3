// The language of the property test's random programs.
#pragma once

enum class Action {
  upload,
  download,
  copy,  // from one device buffer to the other
  clear,
  kernel_read,
  kernel_write,
  record,
  wait,
  sync_stream,
  sync_event,
  sync_device,
  blocking_download,
  host_read,
  host_write
};

// Its memory is `count` bytes, `stride` apart, from `offset` in a pair of device and host buffers.
struct Step {
  Action action;
  int stream;
  int event;
  int buffer;
  int offset;
  int count;
  int stride;
};

// Stream 0 is the default (null) stream, 1 and 2 are blocking, and 3 and 4 are non-blocking.
constexpr int stream_count = 5;
constexpr int first_non_blocking = 3;
constexpr int event_count = 3;
constexpr int buffer_bytes = 3 * 4096;
constexpr int most_steps = 24;
