// Read one piece while another is copied.
//
// stream_in() must bring n elements from a file to d_data, and return when they are there. The
// file is too large to pin, so it goes piece by piece through two small pinned (page-locked)
// buffers. The host should read the next piece while the last one is being uploaded. Free the
// buffers at the end. Fill the four gaps.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstddef>

#include "hip_utils.hpp"
#include "owners.hpp"

// Supplied by the harness: reads `count` elements of the file, from element `first`, to h_buffer.
void read_piece(unsigned* h_buffer, size_t first, size_t count);

// At most `piece` elements may be read at once.
void stream_in(unsigned* d_data, size_t n, size_t piece, hipStream_t stream) {
  const lesson::Event uploaded[2];  // an owner: it converts to hipEvent_t, and destroys it
  unsigned* h_buffers[2] = {nullptr, nullptr};
  // GAP 1: allocate two pinned buffers of one piece each.
#ifdef STARTER
  if (h_buffers[0] == nullptr) return;  // delete this line
#else
  for (unsigned*& h_buffer : h_buffers) {
    HIP_CHECK(hipHostMalloc(&h_buffer, piece * sizeof(unsigned)));
  }
#endif

  for (size_t k = 0; k * piece < n; ++k) {
    const size_t slot = k % 2, first = k * piece, count = std::min(piece, n - first);
    // GAP 2: wait until this buffer's last upload has ended, and no longer.
#ifndef STARTER
    if (k >= 2) HIP_CHECK(hipEventSynchronize(uploaded[slot]));
#endif

    read_piece(h_buffers[slot], first, count);

    // GAP 3: queue the upload (host-to-device copy), and mark its end.
#ifndef STARTER
    HIP_CHECK(hipMemcpyAsync(d_data + first, h_buffers[slot], count * sizeof(unsigned),
                             hipMemcpyHostToDevice, stream));
    HIP_CHECK(hipEventRecord(uploaded[slot], stream));
#endif
  }

  // GAP 4: wait for the last uploads, and free the buffers.
#ifndef STARTER
  HIP_CHECK(hipStreamSynchronize(stream));
  for (unsigned* h_buffer : h_buffers) HIP_CHECK(hipHostFree(h_buffer));
#endif
}
