// What the conformance programs share: checks, buffers and a gate that holds a stream.
#pragma once

#include <hip/hip_runtime.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

#include "runner.hpp"

#define EXPECT(...) ::suite::expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_STATUS(expected, ...) \
  ::suite::expect_status(expected, (__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) EXPECT_STATUS(hipSuccess, __VA_ARGS__)
// For errors whose code differs between releases.
#define EXPECT_FAILURE(...)              \
  do {                                   \
    EXPECT((__VA_ARGS__) != hipSuccess); \
    (void)hipGetLastError();             \
  } while (false)
#define LAUNCH(...)                  \
  do {                               \
    hipLaunchKernelGGL(__VA_ARGS__); \
    OK(hipGetLastError());           \
  } while (false)

#define CASE(name)                                                      \
  static void name();                                                   \
  static const bool name##_is_listed = ::suite::list_case(#name, name); \
  static void name()

namespace suite {

#ifdef __HIP_PLATFORM_CPU__
constexpr bool on_cpu = true;
#else
constexpr bool on_cpu = false;
#endif

// The runtimes, as bits. The CPU backend counts as the one that it is told to imitate.
enum Runtimes : unsigned { plain_cpu = 1, rocm5 = 2, rocm6 = 4, rocm7 = 8, cuda = 16 };

inline int runtime_version() {
  int number = 0;
  return hipRuntimeGetVersion(&number) == hipSuccess ? number : 0;
}

// It may call HIP, and so erase the last error.
inline bool runtime_is(unsigned any_of) {
#if defined(__HIP_PLATFORM_NVIDIA__)
  return (any_of & cuda) != 0;
#else
  const char* like = std::getenv("HIP_LESSONS_CPU_LIKE");
  if (on_cpu && (like == nullptr || *like == '\0')) return (any_of & plain_cpu) != 0;
  if (on_cpu && std::strcmp(like, "cuda") == 0) return (any_of & cuda) != 0;
  const int major = runtime_version() / 10000000;
  return (any_of & (major <= 5 ? rocm5 : major == 6 ? rocm6 : rocm7)) != 0;
#endif
}

inline void expect(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
  end_case(1);
}

// Leaves no error behind for a later check to find.
inline void expect_status(hipError_t expected, hipError_t status, const char* text,
                          const char* file, int line) {
  if (status != hipSuccess) (void)hipGetLastError();
  if (status == expected) return;
  std::fprintf(stderr, "%s:%d: %s gave %s, not %s\n", file, line, text, hipGetErrorName(status),
               hipGetErrorName(expected));
  end_case(1);
}

inline hipDeviceProp_t properties() {
  hipDeviceProp_t result;
  OK(hipGetDeviceProperties(&result, 0));
  return result;
}

struct NoCopy {
  NoCopy() = default;
  NoCopy(const NoCopy&) = delete;
  NoCopy& operator=(const NoCopy&) = delete;
};

struct Stream : NoCopy {
  hipStream_t handle = nullptr;
  explicit Stream(unsigned flags = hipStreamDefault, int priority = 0) {
    OK(hipStreamCreateWithPriority(&handle, flags, priority));
  }
  ~Stream() { OK(hipStreamDestroy(handle)); }
  operator hipStream_t() const { return handle; }
};

struct Event : NoCopy {
  hipEvent_t handle = nullptr;
  explicit Event(unsigned flags = hipEventDefault) { OK(hipEventCreateWithFlags(&handle, flags)); }
  ~Event() { OK(hipEventDestroy(handle)); }
  operator hipEvent_t() const { return handle; }
};

// Coherent host memory, zeroed, that kernels can use too.
template <class T>
struct Pinned : NoCopy {
  T* data = nullptr;
  explicit Pinned(size_t count = 1) {
    OK(hipHostMalloc(&data, count * sizeof(T), hipHostMallocMapped | hipHostMallocCoherent));
    std::memset(static_cast<void*>(data), 0, count * sizeof(T));
  }
  ~Pinned() { OK(hipHostFree(data)); }
  T& operator[](size_t i) const { return data[i]; }
};

// Device memory, zeroed.
template <class T>
struct OnDevice : NoCopy {
  T* data = nullptr;
  size_t count;
  explicit OnDevice(size_t elements = 1) : count(elements) {
    OK(hipMalloc(&data, count * sizeof(T)));
    OK(hipMemset(data, 0, count * sizeof(T)));
    OK(hipStreamSynchronize(nullptr));
  }
  ~OnDevice() { OK(hipFree(data)); }
  std::vector<T> read() const {
    std::vector<T> result(count);
    OK(hipMemcpy(result.data(), data, count * sizeof(T), hipMemcpyDeviceToHost));
    return result;
  }
};

__host__ __device__ inline int load_flag(const int* flag) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile int*>(flag);
#else
  return __atomic_load_n(flag, __ATOMIC_ACQUIRE);
#endif
}

__host__ __device__ inline void store_flag(int* flag, int value) {
#ifdef __CUDA_ARCH__
  __threadfence_system();
  *static_cast<volatile int*>(flag) = value;
#else
  __atomic_store_n(flag, value, __ATOMIC_RELEASE);
#endif
}

// Gives up after ten seconds or more: a GPU needs about a microsecond to read host memory.
__device__ inline bool await_flag(const int* flag) {
  for (int tries = 0; tries < (on_cpu ? 300'000 : 20'000'000); ++tries) {
    if (load_flag(flag) != 0) return true;
#ifdef __HIP_PLATFORM_CPU__
    std::this_thread::sleep_for(std::chrono::microseconds(50));
#endif
  }
  return false;
}

static __global__ void hold(const int* open, int* passed) {
  store_flag(passed, await_flag(open) ? 1 : -1);
}

// Long enough for work that is wrongly free to run to show itself. A right result never depends on
// it.
inline void linger() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

// Holds up a stream until it is opened. Allocate before closing it, as that may wait for the
// device.
class Gate {
 public:
  ~Gate() {
    open();
    if (opener_.joinable()) opener_.join();
    OK(hipDeviceSynchronize());
    EXPECT(passed());
  }
  void close(hipStream_t stream) { LAUNCH(hold, 1, 1, 0, stream, &flags_[0], &flags_[1]); }
  void open() { store_flag(&flags_[0], 1); }
  // For a host that is about to block.
  void open_soon() {
    opener_ = std::thread([this] {
      linger();
      open();
    });
  }
  bool passed() const { return load_flag(&flags_[1]) == 1; }

 private:
  Pinned<int> flags_{2};
  std::thread opener_;
};

// Appends a digit to a number, so that the number shows the order in which kernels ran.
static __global__ void append(int* number, int digit) {
  store_flag(number, load_flag(number) * 10 + digit);
}

inline void queue_digit(hipStream_t stream, const Pinned<int>& number, int digit) {
  LAUNCH(append, 1, 1, 0, stream, number.data, digit);
}

}  // namespace suite

// Each program is one translation unit.
int main(int argc, char** argv) { return suite::run_cases(argc, argv); }
