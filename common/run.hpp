/// @file
/// One run of a lesson: its options, its device, and the results it prints and stores.
#pragma once

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "hip_utils.hpp"
#include "options.hpp"
#include "table.hpp"
#include "timeline.hpp"

namespace lesson {

/// How many devices there are. With none, says what to do and exits with status 77.
inline int usable_device_count() {
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  // Real drivers have many ways to say that they cannot start. The CPU backend has one.
  if (on_cpu && status != hipErrorNoDevice) check(status, "hipGetDeviceCount", __FILE__, __LINE__);
  if (status == hipSuccess && count > 0) return count;
  stop(exit_skipped,
       format("No usable device for the %s backend (%s).\n"
              "On a cluster, start this on a GPU node, as in: make run LAUNCHER='srun --gpus=1'\n"
              "Without a GPU, use: make run BACKEND=cpu\n"
              "If there should be a GPU here, run: make doctor",
              backend_name, hipGetErrorName(status)));
}

/// How many arrays of `--size` bytes a lesson allocates.
struct Arrays {
  double on_host;    ///< In host memory, pinned or not.
  double on_device;  ///< In device memory.
};

/// The frame around every lesson. Make one at the top of `main`, and return its finish().
class Run {
 public:
  /// Parses `options` along with `--device` and `--json`, selects the device and names it.
  /// `leads` is false on MPI ranks other than 0, which select no device here and write no files.
  Run(int argc, char** argv, const std::string& purpose, std::vector<Option> options = {},
      bool leads = true);

  /// The properties of the selected device.
  const hipDeviceProp_t& device() const { return device_; }
  /// The parsed command line.
  const Options& options() const { return options_; }
  /// The timeline that finish() shows.
  Timeline& timeline() { return timeline_; }
  /// The value of a count option.
  int count(const std::string& name) const { return static_cast<int>(options_[name].number); }
  /// The value of a choice or file option.
  const std::string& text(const std::string& name) const { return options_[name].text; }
  /// The value of `--repeat`.
  int repeat() const { return count("--repeat"); }

  /// `--size` as a number of elements, rounded up. A default size shrinks until `arrays` of it
  /// fit in memory; a size that the user chose is refused if they do not.
  /// @param arrays how many arrays of that size the lesson allocates.
  /// @param other_host_bytes what else it allocates on the host, if that is much.
  template <class T>
  size_t elements(Arrays arrays, double other_host_bytes = 0) {
    return (fitting_bytes(arrays, other_host_bytes) - 1) / sizeof(T) + 1;
  }

  /// Prints a table, and keeps it for `--json`.
  void print(const Table& table);

  /// Adds a remark to the list that finish() prints.
  void notice(std::string remark) { notices_.push_back(std::move(remark)); }

  /// Prints the timeline and what to notice, writes the files asked for, and returns the exit
  /// status. A wrong result never gets here: verify() has ended the program.
  int finish();

 private:
  static std::vector<Option> with_common(std::vector<Option> options);

  std::string timeline_path() const { return options_.has("--timeline") ? text("--timeline") : ""; }

  size_t fitting_bytes(Arrays arrays, double other_host_bytes);

  /// Says which memory is too small, or nothing if both suffice.
  std::string memory_lack(double host_bytes, double device_bytes) const;

  std::string json(const std::string& drawn) const;

  Options options_;
  hipDeviceProp_t device_{};
  size_t size_bytes_ = 0;
  Timeline timeline_;
  std::vector<std::string> tables_;
  std::vector<std::string> notices_;
};

}  // namespace lesson

#ifndef HIP_LESSONS_PREBUILT
#include "run_impl.hpp"
#endif
