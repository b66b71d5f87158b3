// The log that the engine writes inside the checked program, and that hip-check reads afterwards.
// It holds addresses and numbers only: source lines and sentences are hip-check's job.
#pragma once

#include <cstdint>

namespace hip_check {

// The folder for the logs, one for each process, and how many seconds without progress are a
// deadlock.
inline constexpr const char* log_folder_variable = "HIP_CHECK_LOG_FOLDER";
inline constexpr const char* stall_variable = "HIP_CHECK_STALL";

// The function that checked device code calls at each early `return;`. See compiler_hooks.cpp.
inline constexpr const char* early_return_hook = "hip_check_early_return";

// Each counts up from 1; 0 is none.
using TextId = std::uint32_t;
using StackId = std::uint32_t;
using BufferId = std::uint32_t;
using OperationId = std::uint32_t;
using ThreadId = std::uint32_t;

enum class Memory : std::uint8_t {
  pageable,
  device,
  pinned,
  registered,
  managed,
  variable,
  device_heap,  // malloc or new inside a kernel
  shared
};

inline bool is_shared_with_host(Memory memory) {
  return memory == Memory::pinned || memory == Memory::registered || memory == Memory::managed;
}

// Who made an access. A transfer is any operation that runs none of the user's code.
enum class Role : std::uint8_t { host, kernel, transfer, callback, mpi_request };
enum class AccessType : std::uint8_t { read, write, atomic_read, atomic_write, allocate, free };

inline bool is_write(AccessType use) {
  return use != AccessType::read && use != AccessType::atomic_read;
}
inline bool is_atomic(AccessType use) {
  return use == AccessType::atomic_read || use == AccessType::atomic_write;
}

struct Access {
  Role role = Role::host;
  AccessType use = AccessType::read;
  OperationId operation = 0;  // for the host and MPI, the last one queued before the access
  StackId site = 0;           // the code that touched the memory; none for a transfer
  StackId origin = 0;         // the call that queued the operation
};

// What the engine saw. hip-check works out the kind of finding from this and the rest of the log.
enum class Violation : std::uint8_t {
  race,
  race_hidden_by_pageable,
  race_in_block,
  race_in_kernel,
  same_value_store,
  different_barriers,
  barrier_missed,  // `other` is the last access of a thread that ended without reaching it
  host_uses_device,
  kernel_uses_pageable,
  out_of_bounds,
  array_index,
  copy_out_of_bounds,
  use_after_free,
  wrong_free,       // a double free, if the log has shown the buffer freed before
  wrong_direction,  // a use after free, likewise
  unwritten_read,
  elapsed_unrecorded,
  elapsed_unfinished,
  call_in_callback
};

enum class Tag : std::uint32_t {
  end,
  text,
  stack,
  buffer,
  freed,
  operation,
  edge,
  time,
  wait,
  thread_edge,
  violation,
  call,
  deadlock
};

// Precedes each record. `bytes` is the length of what follows, before padding to a multiple of 8.
struct RecordHeader {
  Tag tag;
  std::uint32_t bytes;
};

struct StackRecord {
  static constexpr Tag tag = Tag::stack;
  static constexpr unsigned capacity = 24;
  std::uint32_t depth = 0;
  std::uint32_t returns[capacity] = {};  // addresses in the executable, innermost first
};

struct BufferRecord {
  static constexpr Tag tag = Tag::buffer;
  Memory memory = Memory::pageable;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  StackId stack = 0;
  TextId name = 0;  // the call that allocated it, or the variable's name
  TextId file = 0;  // where a variable is declared
  int line = 0;
};

struct FreedRecord {
  static constexpr Tag tag = Tag::freed;
  BufferId buffer = 0;
  StackId stack = 0;
};

enum class Work : std::uint8_t {
  upload,
  download,
  copy,
  memset,
  kernel,
  callback,
  record,
  wait,
  other
};
enum class StreamKind : std::uint8_t { null, blocking, non_blocking };

inline bool does_work(Work work) { return work < Work::record; }

struct OperationRecord {
  static constexpr Tag tag = Tag::operation;
  Work work = Work::other;
  StreamKind queue = StreamKind::null;
  bool pageable = false;
  TextId name = 0;
  StackId stack = 0;
  ThreadId thread = 0;
  std::uint32_t stream = 0;
  std::uint32_t event = 0;
  std::uint64_t bytes = 0;
  std::uint64_t threads = 0;
  std::int64_t queued_ns = 0;
};

enum class Reason : std::uint8_t { stream_order, null_stream, event, graph, host_wait, pageable };

// Belongs to the latest operation, or with a reason from host_wait on, to the latest wait.
struct EdgeRecord {
  static constexpr Tag tag = Tag::edge;
  OperationId operation = 0;
  Reason reason = Reason::stream_order;
};

struct TimeRecord {
  static constexpr Tag tag = Tag::time;
  OperationId operation = 0;
  bool ended = false;
  std::int64_t ns = 0;
};

enum class WaitKind : std::uint8_t { synchronize, query, blocking_copy, pageable_copy, free };

struct WaitRecord {
  static constexpr Tag tag = Tag::wait;
  WaitKind waiting = WaitKind::synchronize;
  ThreadId thread = 0;
  TextId call = 0;
  StackId stack = 0;
  std::uint32_t event = 0;
};

// One host thread started another, or was joined by it.
struct ThreadEdgeRecord {
  static constexpr Tag tag = Tag::thread_edge;
  ThreadId from = 0;
  ThreadId to = 0;
};

struct ViolationRecord {
  static constexpr Tag tag = Tag::violation;
  Violation what = Violation::race;
  Access access;
  Access other;
  BufferId buffer = 0;
  TextId call = 0;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  StackId early_return = 0;  // for barrier_missed: the last early `return;` that the thread took
};

// Something that matters only in the light of what the program does later.
enum class CallEvent : std::uint8_t {
  returned,  // a function whose locals a copy used; the stack is that of its call
  launch_failed,
  launched_after_error,
  error_fetched,
  capture_broken,
  timed_nothing,
  timed_work,
  created,    // a stream or an event
  destroyed,  // the stack is that of its creation
  crashed,
  limit_reached
};

struct CallRecord {
  static constexpr Tag tag = Tag::call;
  CallEvent what = CallEvent::launch_failed;
  ThreadId thread = 0;
  TextId text = 0;
  StackId stack = 0;
  StackId related = 0;  // where the capture began, or where the timer's start was recorded
  TextId reason = 0;    // why the capture failed
};

// One party to a deadlock.
struct DeadlockRecord {
  static constexpr Tag tag = Tag::deadlock;
  Access access;
  TextId call = 0;            // the call that it is blocked in; none if it polls
  OperationId waits_for = 0;  // if that is a HIP call
  BufferId buffer = 0;        // what it polls
};

}  // namespace hip_check
