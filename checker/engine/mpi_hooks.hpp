// Shows MPI's sends, receives and collectives to the engine, through MPI's profiling interface.
// hip-check compiles this file into each MPI program, so it fits whichever MPI the user has.
#pragma once

#include <mpi.h>

#include <cstdlib>
#include <cstring>

#include "mpi_requests.hpp"
#include "watchdog.hpp"

namespace hip_check {

// Lives for one MPI call. The accesses of a call with a request last until that completes.
class MpiCall {
 public:
  explicit MpiCall(Caller caller, const MPI_Request* request = nullptr)
      : message_(begin_message(caller)), request_(request) {}
  ~MpiCall() { post_message(message_, request_, sizeof(MPI_Request)); }
  MpiCall(const MpiCall&) = delete;
  MpiCall& operator=(const MpiCall&) = delete;

  void sends(const void* data, int count, MPI_Datatype type, int peer = 0) {
    record_access(data, count, type, peer, false);
  }
  void receives(const void* data, int count, MPI_Datatype type, int peer = 0) {
    record_access(data, count, type, peer, true);
  }

 private:
  void record_access(const void* data, int count, MPI_Datatype type, int peer, bool receives) {
    if (peer == MPI_PROC_NULL || count <= 0 || !data || data == MPI_IN_PLACE) return;
    int size = 0;
    MPI_Aint lower = 0, extent = 0, true_lower = 0, true_extent = 0;
    PMPI_Type_size(type, &size);
    PMPI_Type_get_extent(type, &lower, &extent);
    PMPI_Type_get_true_extent(type, &true_lower, &true_extent);
    const char* first = static_cast<const char*>(data) + true_lower;
    if (size == extent && size == true_extent) {
      return record_message_access(message_, first, static_cast<std::size_t>(size) * count,
                                   receives);
    }
    // A type with gaps, such as a column. Unpacking ones into zeros shows which bytes it covers.
    char* ones = static_cast<char*>(std::malloc(size + 1));
    char* covered = static_cast<char*>(std::calloc(true_extent + 1, 1));
    int position = 0;
    std::memset(ones, 1, size);
    PMPI_Unpack(ones, size, &position, covered - true_lower, 1, type, MPI_COMM_SELF);
    for (MPI_Aint start = 0; start < true_extent; ++start) {
      const std::size_t run = std::strlen(covered + start);
      for (int i = 0; run != 0 && i < count; ++i) {
        record_message_access(message_, first + i * extent + start, run, receives);
      }
      start += run;
    }
    std::free(ones);
    std::free(covered);
  }

  Message* message_;
  const MPI_Request* request_;
};

// Completes each request whose handle the MPI call made during its life sets to null.
class MpiCompletion {
 public:
  MpiCompletion(int count, const MPI_Request* requests)
      : count_(count), requests_(requests), before_(new MPI_Request[count > 0 ? count : 0]) {
    for (int i = 0; i < count; ++i) before_[i] = requests[i];
  }
  ~MpiCompletion() {
    for (int i = 0; i < count_; ++i) {
      if (requests_[i] == MPI_REQUEST_NULL) complete_request(&before_[i], sizeof(MPI_Request));
    }
    delete[] before_;
  }
  MpiCompletion(const MpiCompletion&) = delete;
  MpiCompletion& operator=(const MpiCompletion&) = delete;

 private:
  int count_;
  const MPI_Request* requests_;
  MPI_Request* before_;
};

inline int rank_in(MPI_Comm communicator) {
  int rank = 0;
  PMPI_Comm_rank(communicator, &rank);
  return rank;
}

inline int size_of(MPI_Comm communicator) {
  int size = 0;
  PMPI_Comm_size(communicator, &size);
  return size;
}

// The part of a gather or scatter that has a piece for every rank.
inline const char* piece(const void* data, int displacement, MPI_Datatype type) {
  MPI_Aint lower = 0, extent = 0;
  PMPI_Type_get_extent(type, &lower, &extent);
  return static_cast<const char*>(data) + displacement * extent;
}

}  // namespace hip_check

#define HIP_CHECK_SEND(blocking, immediate)                                            \
  int MPI_##blocking(const void* data, int count, MPI_Datatype type, int to, int tag,  \
                     MPI_Comm group) {                                                 \
    hip_check::MpiCall(HIP_CHECK_CALLER).sends(data, count, type, to);                 \
    return PMPI_##blocking(data, count, type, to, tag, group);                         \
  }                                                                                    \
  int MPI_##immediate(const void* data, int count, MPI_Datatype type, int to, int tag, \
                      MPI_Comm group, MPI_Request* request) {                          \
    hip_check::MpiCall call(HIP_CHECK_CALLER, request);                                \
    call.sends(data, count, type, to);                                                 \
    return PMPI_##immediate(data, count, type, to, tag, group, request);               \
  }

extern "C" {

HIP_CHECK_SEND(Send, Isend)
HIP_CHECK_SEND(Ssend, Issend)
HIP_CHECK_SEND(Bsend, Ibsend)
HIP_CHECK_SEND(Rsend, Irsend)

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm group,
             MPI_Status* status) {
  hip_check::MpiCall(HIP_CHECK_CALLER).receives(data, count, type, from);
  return PMPI_Recv(data, count, type, from, tag, group, status);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm group,
              MPI_Request* request) {
  hip_check::MpiCall call(HIP_CHECK_CALLER, request);
  call.receives(data, count, type, from);
  return PMPI_Irecv(data, count, type, from, tag, group, request);
}

int MPI_Sendrecv(const void* out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void* in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm group,
                 MPI_Status* status) {
  hip_check::MpiCall call(HIP_CHECK_CALLER);
  call.sends(out, out_count, out_type, to);
  call.receives(in, in_count, in_type, from);
  return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from, in_tag,
                       group, status);
}

int MPI_Sendrecv_replace(void* data, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm group, MPI_Status* status) {
  hip_check::MpiCall call(HIP_CHECK_CALLER);
  call.sends(data, count, type, to);
  call.receives(data, count, type, from);
  return PMPI_Sendrecv_replace(data, count, type, to, out_tag, from, in_tag, group, status);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm group) {
  hip_check::MpiCall call(HIP_CHECK_CALLER);
  if (hip_check::rank_in(group) == root) {
    call.sends(data, count, type);
  } else {
    call.receives(data, count, type);
  }
  return PMPI_Bcast(data, count, type, root, group);
}

int MPI_Reduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation, int root,
               MPI_Comm group) {
  hip_check::MpiCall call(HIP_CHECK_CALLER);
  call.sends(out, count, type);
  if (hip_check::rank_in(group) == root) call.receives(in, count, type);
  return PMPI_Reduce(out, in, count, type, operation, root, group);
}

int MPI_Allreduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm group) {
  hip_check::MpiCall call(HIP_CHECK_CALLER);
  call.sends(out, count, type);
  call.receives(in, count, type);
  return PMPI_Allreduce(out, in, count, type, operation, group);
}

int MPI_Gather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
               MPI_Datatype in_type, int root, MPI_Comm group) {
  hip_check::MpiCall call(HIP_CHECK_CALLER);
  call.sends(out, out_count, out_type);
  if (hip_check::rank_in(group) == root) {
    call.receives(in, in_count * hip_check::size_of(group), in_type);
  }
  return PMPI_Gather(out, out_count, out_type, in, in_count, in_type, root, group);
}

int MPI_Gatherv(const void* out, int out_count, MPI_Datatype out_type, void* in, const int counts[],
                const int places[], MPI_Datatype in_type, int root, MPI_Comm group) {
  hip_check::MpiCall call(HIP_CHECK_CALLER);
  call.sends(out, out_count, out_type);
  for (int i = 0; hip_check::rank_in(group) == root && i < hip_check::size_of(group); ++i) {
    call.receives(hip_check::piece(in, places[i], in_type), counts[i], in_type);
  }
  return PMPI_Gatherv(out, out_count, out_type, in, counts, places, in_type, root, group);
}

int MPI_Allgather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                  MPI_Datatype in_type, MPI_Comm group) {
  hip_check::MpiCall call(HIP_CHECK_CALLER);
  call.sends(out, out_count, out_type);
  call.receives(in, in_count * hip_check::size_of(group), in_type);
  return PMPI_Allgather(out, out_count, out_type, in, in_count, in_type, group);
}

int MPI_Scatter(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                MPI_Datatype in_type, int root, MPI_Comm group) {
  hip_check::MpiCall call(HIP_CHECK_CALLER);
  if (hip_check::rank_in(group) == root) {
    call.sends(out, out_count * hip_check::size_of(group), out_type);
  }
  call.receives(in, in_count, in_type);
  return PMPI_Scatter(out, out_count, out_type, in, in_count, in_type, root, group);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  const hip_check::MpiCompletion completion(1, request);
  return PMPI_Wait(request, status);
}
int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
  const hip_check::MpiCompletion completion(count, requests);
  return PMPI_Waitall(count, requests, statuses);
}
int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  const hip_check::MpiCompletion completion(count, requests);
  return PMPI_Waitany(count, requests, index, status);
}
int MPI_Waitsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  const hip_check::MpiCompletion completion(count, requests);
  return PMPI_Waitsome(count, requests, done, indices, statuses);
}
int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  const hip_check::MpiCompletion completion(1, request);
  return PMPI_Test(request, done, status);
}
int MPI_Testall(int count, MPI_Request requests[], int* done, MPI_Status statuses[]) {
  const hip_check::MpiCompletion completion(count, requests);
  return PMPI_Testall(count, requests, done, statuses);
}
int MPI_Testany(int count, MPI_Request requests[], int* index, int* done, MPI_Status* status) {
  const hip_check::MpiCompletion completion(count, requests);
  return PMPI_Testany(count, requests, index, done, status);
}
int MPI_Testsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  const hip_check::MpiCompletion completion(count, requests);
  return PMPI_Testsome(count, requests, done, indices, statuses);
}
int MPI_Request_free(MPI_Request* request) {
  const hip_check::MpiCompletion completion(1, request);
  return PMPI_Request_free(request);
}

double MPI_Wtime() {
  hip_check::note_clock_reading(HIP_CHECK_CALLER);
  return PMPI_Wtime();
}

int MPI_Abort(MPI_Comm group, int code) {
  hip_check::finish_operations();
  return PMPI_Abort(group, code);
}

}  // extern "C"
