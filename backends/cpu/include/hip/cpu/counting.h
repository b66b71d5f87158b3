// What hip-cpu-cc writes into a program, so that the model can count its work. Each wrapper hands
// its operand on unchanged. `site` numbers the place in the source.
#pragma once

#include <chrono>
#include <cstddef>
#include <type_traits>

#define HIP_CPU_INLINE constexpr inline __attribute__((always_inline, artificial))

namespace hip_cpu::counting {

enum Step { arithmetic, integer_division, float_division, double_division, math_function };

// Bits. A `flag` is volatile, or is used as only flags and locks are.
enum Use : unsigned { reads = 1, writes = 2, atomic = 4, flag = 8 };

// True in the blocks that the model samples, and on the host while there is a model. It does not
// change within a block, and saying so lets the compiler drop the counting from all other blocks.
__attribute__((const)) bool is_on() noexcept;

void note_steps(int site, Step step, int count) noexcept;
void note_access(int site, unsigned use, const volatile void* address, std::size_t bytes) noexcept;
void note_host_copy(std::size_t bytes) noexcept;
void note_past_cache(std::size_t bytes) noexcept;  // the memcpy that follows stands for such stores
void note_host_sleep(double length_us) noexcept;

HIP_CPU_INLINE bool counts() {
#if defined(__clang__) ? __clang_major__ >= 9 : __GNUC__ >= 9
  if (__builtin_is_constant_evaluated()) return false;
#endif
  return is_on();
}

HIP_CPU_INLINE void steps(int site, Step step, int count) {
  if (counts()) note_steps(site, step, count);
}

// Around a[i], *p and p->x.
template <class T>
HIP_CPU_INLINE T access(int site, unsigned use, T&& object) {
  using Object = std::remove_reference_t<T>;
  if constexpr (std::is_reference_v<T> && std::is_object_v<Object> && !std::is_array_v<Object>) {
    if (std::is_volatile_v<Object>) use |= flag;
    if (counts()) note_access(site, use, __builtin_addressof(object), sizeof(Object));
  }
  return static_cast<T&&>(object);
}

// Around the first argument of an atomic function.
template <class T>
HIP_CPU_INLINE T* target(int site, unsigned use, T* pointer) {
  if (std::is_floating_point_v<T> && (use & atomic) != 0) use |= writes;  // lanes take turns
  if (counts()) note_access(site, use, pointer, sizeof(T));
  return pointer;
}

// Around the right operand of / and %.
template <class T>
HIP_CPU_INLINE T divisor(int site, T value) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    const auto bits = static_cast<std::make_unsigned_t<T>>(value);
    steps(site, (bits & (bits - 1)) == 0 ? arithmetic : integer_division, 1);
  } else {
    steps(site, sizeof(T) > sizeof(float) ? double_division : float_division, 1);
  }
  return value;
}

// Around the size of a memcpy.
HIP_CPU_INLINE std::size_t copied(std::size_t bytes) {
  if (counts()) note_host_copy(bytes);
  return bytes;
}

// Around the argument of sleep_for.
template <class Length>
HIP_CPU_INLINE Length slept(Length length) {
  if (counts()) note_host_sleep(std::chrono::duration<double, std::micro>(length).count());
  return length;
}

}  // namespace hip_cpu::counting

#undef HIP_CPU_INLINE
