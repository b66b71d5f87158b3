// Runs the steps given as arguments, for the property test. Step i is made from line i + 1 of a
// file named "steps", and the rest poses as a system header, so that findings name steps.
#include <hip/hip_runtime.h>

#include <cstdlib>

#include "../steps.hpp"

#line 1 "/usr/include/interpreter.h"
hipStream_t streams[stream_count];
hipEvent_t events[event_count];
char *device[2], *host[2];
int sink;
Step steps[most_steps];
int step_count;

__global__ void touch(char* data, int count, int stride, bool writes) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    const char value = data[i * stride];
    if (writes) data[i * stride] = value + 1;
  }
}

hipError_t move(char* to, const char* from, const Step& step) {
  hipStream_t stream = streams[step.stream];
  if (step.stride == 1) return hipMemcpyAsync(to, from, step.count, hipMemcpyDefault, stream);
  return hipMemcpy2DAsync(to, step.stride, from, step.stride, 1, step.count, hipMemcpyDefault,
                          stream);
}

hipError_t perform(const Step& step) {
  char* d = device[step.buffer] + step.offset;
  char* h = host[step.buffer] + step.offset;
  hipStream_t stream = streams[step.stream];
  switch (step.action) {
    case Action::upload:
      return move(d, h, step);
    case Action::download:
      return move(h, d, step);
    case Action::copy:
      return move(device[1 - step.buffer] + step.offset, d, step);
    case Action::clear:
      return hipMemsetAsync(d, 0, step.count, stream);
    case Action::record:
      return hipEventRecord(events[step.event], stream);
    case Action::wait:
      return hipStreamWaitEvent(stream, events[step.event], 0);
    case Action::sync_stream:
      return hipStreamSynchronize(stream);
    case Action::sync_event:
      return hipEventSynchronize(events[step.event]);
    case Action::sync_device:
      return hipDeviceSynchronize();
    case Action::blocking_download:
      return hipMemcpy(h, d, step.count, hipMemcpyDeviceToHost);
    case Action::host_read:
      for (int i = 0; i < step.count; ++i) sink += h[i * step.stride];
      return hipSuccess;
    case Action::host_write:
      for (int i = 0; i < step.count; ++i) h[i * step.stride] = 1;
      return hipSuccess;
    default:
      touch<<<1, 4, 0, stream>>>(d, step.count, step.stride, step.action == Action::kernel_write);
      return hipGetLastError();
  }
}

void take(int i) {
  if (i < step_count && perform(steps[i]) != hipSuccess) std::exit(1);
}

void take_all() {
#line 1 "/steps"
  take(0);
  take(1);
  take(2);
  take(3);
  take(4);
  take(5);
  take(6);
  take(7);
  take(8);
  take(9);
  take(10);
  take(11);
  take(12);
  take(13);
  take(14);
  take(15);
  take(16);
  take(17);
  take(18);
  take(19);
  take(20);
  take(21);
  take(22);
  take(23);
#line 100 "/usr/include/interpreter.h"
}

int main(int argc, char** argv) {
  for (step_count = 0; step_count + 1 < argc; ++step_count) {
    char* text = argv[step_count + 1];
    const auto next = [&] { return static_cast<int>(std::strtol(text, &text, 10)); };
    steps[step_count] = {
        static_cast<Action>(next()), next(), next(), next(), next(), next(), next()};
  }
  for (int i = 1; i < stream_count; ++i) {
    (void)hipStreamCreateWithFlags(&streams[i], i < first_non_blocking ? 0 : hipStreamNonBlocking);
  }
  for (hipEvent_t& event : events) (void)hipEventCreate(&event);
  for (int i = 0; i < 2; ++i) {
    (void)hipMalloc(&device[i], buffer_bytes);
    (void)hipHostMalloc(&host[i], buffer_bytes);
    (void)hipMemset(device[i], 0, buffer_bytes);
  }
  (void)hipDeviceSynchronize();
  take_all();
}
