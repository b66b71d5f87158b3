/// @file
/// The start and the end of a lesson's MPI processes, or ranks.
#pragma once

#include <mpi.h>

#include <cstdio>
#include <cstdlib>

#include "text.hpp"

namespace lesson {

/// Starts and ends MPI, and sees to it that no rank is left waiting for one that has failed.
class MpiWorld {
 public:
  MpiWorld(const MpiWorld&) = delete;
  MpiWorld& operator=(const MpiWorld&) = delete;
  /// This process's number, from 0.
  int rank() const { return rank_; }
  /// How many processes there are.
  int ranks() const { return ranks_; }

 protected:
  /// Returns at once on rank 0. The others wait for its start(), so that help and mistakes in the
  /// options are printed once.
  MpiWorld(int& argc, char**& argv) {
    int provided = 0;  // HIP has threads of its own, but only this one calls MPI
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    std::atexit(end_all_ranks);
    setenv("NO_COLOR", "1", 0);  // mpirun gives a rank a terminal even when it writes to a file
    if (rank_ == 0) return;
    if (!std::freopen("/dev/null", "w", stdout)) std::perror("/dev/null");
    const int status = share(go_on);
    started_ = true;
    if (status == go_on) return;
    MPI_Finalize();
    std::exit(status);
  }
  ~MpiWorld() { MPI_Finalize(); }

  /// Lets the other ranks go on.
  void start() const {
    if (rank_ == 0) share(go_on);
    started_ = true;
  }

 private:
  static int share(int status) {
    MPI_Bcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return status;
  }

  /// Runs when HIP_CHECK(), verify() or stop() ends this process. Not every launcher would end the
  /// others, which may be waiting for a message from it.
  static void end_all_ranks() {
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (finalized) return;
    std::fflush(stdout);
    if (started_ && ranks_ > 1) MPI_Abort(MPI_COMM_WORLD, exit_status);
    share(exit_status);
    MPI_Finalize();
  }

  static constexpr int go_on = -1;
  static inline int rank_ = 0;
  static inline int ranks_ = 1;
  static inline bool started_ = false;
};

}  // namespace lesson
