/// @file
/// One run of a lesson: its options, its device, and the results it prints and stores.
#pragma once

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "hip_utils.hpp"
#include "report/options.hpp"
#include "report/table.hpp"
#include "report/timeline/timeline.hpp"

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

inline Run::Run(int argc, char** argv, const std::string& purpose,
                      std::vector<Option> options, bool leads)
    : options_(argc, argv, purpose, with_common(std::move(options))) {
  if (!leads) options_.forget_files();
  if (options_["--json"].given) require_writable(text("--json"));
  if (!timeline_path().empty()) timeline::require_drawable(timeline_path());
  if (!timeline_path().empty() && timeline_path() == text("--json")) {
    options_.refuse("--json and --timeline both name '" + timeline_path() + "'");
  }
  const int device = count("--device"), device_count = usable_device_count();
  if (device >= device_count) {
    options_.refuse(format("--device %d: no such device; there %s %d, numbered from 0", device,
                           device_count == 1 ? "is" : "are", device_count));
  }
  if (leads) HIP_CHECK(hipSetDevice(device));
  HIP_CHECK(hipGetDeviceProperties(&device_, device));
  std::printf("%s: backend %s, device %d, %s (%s)\n", options_.program().c_str(), backend_name,
              device, device_.name, device_.gcnArchName);
  if (on_cpu) std::printf("These are CPU timings: host threads stand in for the GPU.\n");
}

inline void Run::print(const Table& table) {
  std::printf("\n%s", table.text().c_str());
  std::fflush(stdout);
  tables_.push_back(table.json());
}

inline int Run::finish() {
  const std::string drawn = timeline_.finish(options_.program(), device_, timeline_path());
  if (!notices_.empty()) std::printf("\nWhat to notice\n");
  for (const std::string& remark : notices_) std::fputs(wrap("  - ", remark).c_str(), stdout);
  if (options_["--json"].given) write_file(text("--json"), json(drawn));
  std::printf("\nAll results verified.\n");
  return exit_verified;
}

inline std::vector<Option> Run::with_common(std::vector<Option> options) {
  options.push_back(count_option("--device", "the device to run on", 0, 1000000, 0));
  options.push_back(file_option("--json", "also write the results as JSON"));
  return options;
}

inline size_t Run::fitting_bytes(Arrays arrays, double other_host_bytes) {
  const Option& size = options_["--size"];
  for (size_bytes_ = size.number;; size_bytes_ /= 2) {
    const std::string lack = memory_lack(arrays.on_host * size_bytes_ + other_host_bytes,
                                         arrays.on_device * size_bytes_);
    if (lack.empty()) return size_bytes_;
    if (size.given || size_bytes_ < MiB) {
      options_.refuse("--size " + format_bytes(size_bytes_) + " needs " + lack);
    }
  }
}

inline std::string Run::memory_lack(double host_bytes, double device_bytes) const {
  size_t free_bytes = 0, total_bytes = 0;
  HIP_CHECK(hipMemGetInfo(&free_bytes, &total_bytes));
  if (device_.integrated) host_bytes += device_bytes;  // both come out of the same memory
  const double available_bytes = host_available_bytes();
  const double spare = 1.03;  // for page tables and the runtime's own needs
  if (!device_.integrated && device_bytes * spare > free_bytes) {
    return format_bytes(device_bytes * spare) + " of device memory, but " +
           format_bytes(free_bytes) + " of " + format_bytes(total_bytes) + " is free";
  }
  if (host_bytes * spare > available_bytes) {
    return format_bytes(host_bytes * spare) + " of host memory" +
           (device_.integrated ? " (which is also this device's memory)" : "") + ", but " +
           format_bytes(available_bytes) + " is available";
  }
  return "";
}

inline std::string Run::json(const std::string& drawn) const {
  std::string options, tables, notices;
  for (const Option& option : options_.all()) {
    if (option.kind == Option::file) continue;
    const size_t number = option.name == "--size" ? size_bytes_ : option.number;
    options += (options.empty() ? "" : ", ") + json_string(option.name.substr(2)) + ": ";
    options += option.kind == Option::choice ? json_string(option.text) : std::to_string(number);
  }
  for (const auto& table : tables_) tables += (tables.empty() ? "\n    " : ",\n    ") + table;
  for (const auto& remark : notices_) {
    notices += (notices.empty() ? "\n    " : ",\n    ") + json_string(remark);
  }
  return "{\n  \"format\": \"hip-lessons-result\",\n  \"version\": 1,\n  \"program\": " +
         json_string(options_.program()) + ",\n  \"backend\": " + json_string(backend_name) +
         ",\n  \"device\": " + json_string(device_.name) +
         ",\n  \"architecture\": " + json_string(device_.gcnArchName) + ",\n  \"options\": {" +
         options + "},\n  \"tables\": [" + tables + "],\n  \"notices\": [" + notices + "]" +
         (drawn.empty() ? "" : ",\n  \"timeline\": " + drawn) + "\n}\n";
}

}  // namespace lesson
