// The ways that people write <<<>>> and the qualifiers. On the CPU backend they go through
// hip-cpu-cc.
#include "suite.hpp"

namespace suite {

struct Pair {
  int first, second;
};

// Like a program's own buffer class: it converts to a pointer, and cannot be copied.
struct Owner : Pinned<int> {
  operator int*() const { return data; }
};

__global__ void set(int* out, int value = 7) { *out = value; }
__global__ void set_unless(int* out, const int* other, int value = 5) {
  *out = other ? *other : value;
}
__global__ void add_pair(int* out, Pair pair) { *out = pair.first + pair.second; }
__global__ void overloaded(int* out, int) { *out = 1; }
__global__ void overloaded(int* out, float) { *out = 2; }

template <class T>
__global__ void size_of(int* out, T, const int* unused = nullptr) {
  *out = unused ? 0 : sizeof(T);
}

template <int factor, class... Rest>
__global__ void count_arguments(int* out, Rest...) {
  *out = factor * sizeof...(Rest);
}

template <class Body>
__global__ void apply(int* out, Body body) {
  *out = body(4);
}

template <class T>
struct Box {
  T value;
};

struct Square {
  __host__ __device__ __forceinline__ int operator()(int x) const { return x * x; }
};

inline int result_in(const Owner& out) {
  OK(hipGetLastError());
  OK(hipDeviceSynchronize());
  return out[0];
}

CASE(arguments_are_converted_to_the_parameters_types) {
  Owner out;
  set<<<1, 1>>>(out, short{3});
  EXPECT(result_in(out) == 3);
  set<<<1, 1>>>(out);
  EXPECT(result_in(out) == 7);
  set_unless<<<1, 1>>>(out, NULL);
  EXPECT(result_in(out) == 5);
  set_unless<<<1, 1, 0, 0>>>(out.data, 0, 6);
  EXPECT(result_in(out) == 6);
  add_pair<<<1, 1>>>(out, {1, 2});
  EXPECT(result_in(out) == 3);
  hipLaunchKernelGGL(set_unless, dim3(1), dim3(1), 0, 0, out, NULL, 8);
  EXPECT(result_in(out) == 8);
}

CASE(overloads_and_templates_are_resolved) {
  Owner out;
  overloaded<<<1, 1>>>(out.data, 1.0F);
  EXPECT(result_in(out) == 2);
  size_of<<<1, 1>>>(out.data, 1.0, NULL);
  EXPECT(result_in(out) == 8);
  hipLaunchKernelGGL(size_of, 1, 1, 0, 0, out.data, 'c', NULL);
  EXPECT(result_in(out) == 1);
  size_of<Box<Box<short>>><<<1, sizeof(Box<char>)>>>(out.data, {});
  EXPECT(result_in(out) == 2);
  ::suite::count_arguments<2><<<1, (2 >> 1)>>>(out.data, 'a', 2.0, 3);
  EXPECT(result_in(out) == 6);
  apply<<<1, 1>>>(out.data, Square());
  EXPECT(result_in(out) == 16);
}

#define LAUNCH_ONE(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

template <class Kernel, class... Arguments>
void launch_through(Kernel kernel, Arguments... arguments) {
  kernel<<<1, 1>>>(arguments...);
}

CASE(kernels_are_named_through_macros_and_pointers) {
  Owner out;
  LAUNCH_ONE(set, out, 11);
  EXPECT(result_in(out) == 11);
  launch_through(set, out.data, 12);
  EXPECT(result_in(out) == 12);
  void (*table[])(int*, int) = {overloaded, set};
  if (out[0] == 12) (*table[1])<<<1, 1>>>(out, 13);
  EXPECT(result_in(out) == 13);
  int next = 14;
  // clang-format off
  table[1]  // "<<<" in a comment
      <<<dim3(1, 1),
         1>>>(out,
              next++);
  // clang-format on
  EXPECT(result_in(out) == 14 && next == 15);
}

void (*chosen)(int*, int);

template <int value>
__global__ void set_constant(int* out, int more = 0) {
  *out = value + more;
}

CASE(a_kernel_pointer_is_read_at_the_launch) {
  Owner first, second, third;
  Gate gate;
  gate.close(nullptr);
  void (*local)(int*, int) = chosen = set;
  chosen<<<1, 1>>>(first, 21);
  (*local)<<<1, 1>>>(second, 22);
  local = chosen = nullptr;
  const int constant = 23;
  set_constant<constant><<<1, 1>>>(third);
  gate.open();
  EXPECT(result_in(first) == 21 && second[0] == 22 && third[0] == 23);
}

// As a course's helper does: it sees neither the kernel's name nor its type.
inline hipError_t launch_by_address(const void* kernel, void** arguments, unsigned threads = 1) {
  return hipLaunchKernel(kernel, dim3(1), dim3(threads), arguments, 0, nullptr);
}

template <class Kernel>
hipError_t launch_any_by_address(Kernel kernel, void** arguments) {
  return hipLaunchKernel(reinterpret_cast<void*>(kernel), dim3(1), dim3(1), arguments);
}

__global__ void doubled(int* out) { *out *= 2; }

CASE(kernels_are_launched_by_address_with_an_array_of_arguments) {
  Owner out;
  Pair pair{30, 1};
  void* arguments[] = {&out.data, &pair};
  Gate gate;
  gate.close(nullptr);
  OK(launch_by_address((const void*)&add_pair, arguments));
  pair.first = 0;  // the launch has copied it
  gate.open();
  EXPECT(result_in(out) == 31);
  OK(launch_by_address(reinterpret_cast<const void*>(suite::set_constant<40>), arguments));
  EXPECT(result_in(out) == 40);
  OK(launch_any_by_address(doubled, arguments));
  EXPECT(result_in(out) == 80);
  OK(hipLaunchCooperativeKernel(set_constant<50>, dim3(1), dim3(1), arguments, 0, nullptr));
  EXPECT(result_in(out) == 50);
  EXPECT_FAILURE(launch_by_address((void*)add_pair, arguments, 4096));

  int set = 0;  // a variable with a kernel's name
  EXPECT((void*)&set == &set);
}

extern __shared__ int at_namespace_scope[];
__shared__ int also_outside;

template <class T, int limit>
__global__ void __launch_bounds__(limit, 1) through_shared(int* out) {
  extern __shared__ __align__(16) unsigned char bytes[];
  static __shared__ T first, second[2];
  if (threadIdx.x == 0) {
    reinterpret_cast<int*>(bytes)[1] = 1;
    first = 20;
    second[1] = 300;
    also_outside = 4000;
  }
  __syncthreads();
  if (threadIdx.x == 1) *out = at_namespace_scope[1] + first + second[1] + also_outside;
}

CASE(shared_memory_is_declared_in_every_way) {
  Owner out;
  through_shared<short, 64><<<1, 64, 8>>>(out);
  EXPECT(result_in(out) == 4321);
  through_shared<short, 64><<<1, 128, 8>>>(out);
  EXPECT_FAILURE(hipGetLastError());
}

__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ int plain = 1, table[2][2] = {{1, 2}, {3, 4}}, *pointer;
__device__ int (*function)(int) = twice;
static __device__ __constant__ Box<int> boxed{5};

__global__ void use_variables(int* out) {
  *out = function(plain + table[1][1] + boxed.value + *pointer);
}

CASE(device_variables_are_declared_in_every_way) {
  Owner out;
  Pinned<int> pointed_to;
  pointed_to[0] = 1000;
  const int ten = 10, hundred = 100;
  OK(hipMemcpyToSymbol(table, &ten, sizeof ten, 3 * sizeof(int)));
  OK(hipMemcpyToSymbol(boxed, &hundred, sizeof hundred));
  OK(hipMemcpyToSymbol(pointer, &pointed_to.data, sizeof(int*)));
  use_variables<<<1, 1>>>(out);
  EXPECT(result_in(out) == 2222);
  size_t bytes = 0;
  OK(hipGetSymbolSize(&bytes, function));
  EXPECT(bytes == sizeof(void*));
}

}  // namespace suite
