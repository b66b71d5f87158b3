// What the model knows of one GPU and its host. `make calibrate` measures it, and writes it as
// lines of "name = value". docs/model.md explains the file.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace hip_cpu::model {

// Microseconds for 4 KiB, 16 KiB and so on up to 256 MiB.
struct Curve {
  static constexpr size_t points = 9;
  static constexpr size_t bytes_at(size_t point) { return size_t{4096} << 2 * point; }

  // Flat below the first point, straight between points, and in proportion beyond the last.
  double operator()(double bytes) const {
    size_t next = 0;
    while (next < points && static_cast<double>(bytes_at(next)) < bytes) ++next;
    if (next == 0) return us[0];
    const double times_last = bytes / static_cast<double>(bytes_at(next - 1));
    if (next == points) return us[points - 1] * times_last;
    return us[next - 1] + (us[next] - us[next - 1]) * (times_last - 1) / 3;
  }

  std::array<double, points> us{};
};

// For arithmetic, the division of integers, floats and doubles, and a function such as sinf.
using StepCosts = std::array<double, 5>;

// For 1, 2, 4, 8 and 16 threads.
using ByThreads = std::array<double, 5>;

struct Profile {
  static constexpr const char* format = "hip-lessons-profile";
  static constexpr int version = 1;

  std::string device;
  double compute_units, wavefront, threads_per_unit, blocks_per_unit, cache_bytes;

  // How long a call holds the host.
  double launch_call_us, copy_call_us, record_call_us, wait_event_call_us, query_call_us;
  double synchronize_call_us, create_stream_call_us, other_call_us;
  double capture_node_us, graph_call_us, graph_node_call_us;
  Curve malloc_us, free_us, host_malloc_us, host_free_us, register_us, unregister_us;

  // The host's own work. New threads first wake up idle cores, and then start one after the other.
  double thread_wake_us, thread_start_us, host_step_ns;
  // Of all threads together: memcpy into a pinned buffer, and out of one past the cache.
  ByThreads host_copy_gb_per_s, host_stream_gb_per_s;

  // From a call until an idle device takes it up.
  double kernel_delay_us, copy_delay_us;
  // What the device takes for an empty kernel, the same in a graph, and other small things.
  double kernel_us, graph_node_us, record_us, event_after_copy_us, callback_us;
  // Extra time when work follows that of another engine, or of another stream.
  double change_engine_us, change_stream_us;
  // How long an urgent kernel waits for a full device, over the time of a wave.
  double urgent_wait;

  // One of many in a row, but for pageable memory: a whole call and wait.
  Curve upload_us, download_us, both_ways_us, pageable_upload_us, pageable_download_us;
  Curve device_copy_us, memset_us;

  // Picoseconds are for one thread's step in a full device, and nanoseconds for one step alone.
  StepCosts step_ps, step_ns;
  double block_ns, shared_access_ps, scattered_store_ps, contended_atomic_ns;
  double memory_gb_per_s, memory_ns, cache_gb_per_s, cache_ns;
  double mapped_read_gb_per_s, mapped_write_gb_per_s, mapped_ns;

  struct Field {
    const char* name;
    double* values;
    size_t count;

    Field(const char* name, double& one) : name(name), values(&one), count(1) {}
    template <size_t n>
    Field(const char* name, std::array<double, n>& all)
        : name(name), values(all.data()), count(n) {}
    Field(const char* name, Curve& curve) : Field(name, curve.us) {}
  };

  // The numbers, in the file's order. All are above zero.
  std::vector<Field> fields() {
    // clang-format off
#define F(name) {#name, name}
    return {F(compute_units), F(wavefront), F(threads_per_unit), F(blocks_per_unit), F(cache_bytes),
            F(launch_call_us), F(copy_call_us), F(record_call_us), F(wait_event_call_us),
            F(query_call_us), F(synchronize_call_us), F(create_stream_call_us), F(other_call_us),
            F(capture_node_us), F(graph_call_us), F(graph_node_call_us), F(malloc_us), F(free_us),
            F(host_malloc_us), F(host_free_us), F(register_us), F(unregister_us),
            F(thread_wake_us), F(thread_start_us), F(host_step_ns), F(host_copy_gb_per_s),
            F(host_stream_gb_per_s), F(kernel_delay_us), F(copy_delay_us), F(kernel_us),
            F(graph_node_us), F(record_us), F(event_after_copy_us), F(callback_us), F(change_engine_us),
            F(change_stream_us), F(urgent_wait), F(upload_us), F(download_us), F(both_ways_us),
            F(pageable_upload_us), F(pageable_download_us), F(device_copy_us), F(memset_us),
            F(step_ps), F(step_ns), F(block_ns), F(shared_access_ps), F(scattered_store_ps),
            F(contended_atomic_ns), F(memory_gb_per_s), F(memory_ns), F(cache_gb_per_s),
            F(cache_ns), F(mapped_read_gb_per_s), F(mapped_write_gb_per_s), F(mapped_ns)};
#undef F
    // clang-format on
  }

  // How many blocks of this many threads one compute unit holds.
  double blocks_in_unit(double threads) const {
    const double room = threads_per_unit / (std::ceil(threads / wavefront) * wavefront);
    return std::max(1.0, std::min(std::floor(room), blocks_per_unit));
  }
};

// `name` is that of a profile that comes with the backend, or a path. Throws std::runtime_error
// with the cause.
Profile load_profile(const std::string& name);

}  // namespace hip_cpu::model
