/// @file
/// The frame around a lesson that runs as several MPI processes, or ranks.
#pragma once

#include <mpi.h>

#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "report/mpi_world.hpp"
#include "run.hpp"

namespace lesson {

/// A Run on every rank. Only rank 0 prints and writes files; errors come from any rank.
class MpiRun : public MpiWorld, public Run {
 public:
  /// Starts MPI and parses the options. Each rank must then select its own device.
  MpiRun(int& argc, char**& argv, const std::string& usage, std::vector<Option> more = {})
      : MpiWorld(argc, argv), Run(argc, argv, usage, std::move(more), rank() == 0) {
    start();
  }

  /// Run::finish(), once every rank has verified its results.
  int finish() {  // NOLINT(bugprone-derived-method-shadowing-base-method): it extends Run's
    MPI_Barrier(MPI_COMM_WORLD);
    return Run::finish();
  }

  /// Ends with status 2, for a mistake that every rank has found. Only rank 0 prints `cause`.
  [[noreturn]] void refuse_on_all(const std::string& cause) const {
    MPI_Finalize();
    if (rank() == 0) options().refuse(cause);
    std::exit(exit_verified);  // a failure here could get rank 0 killed before it has printed
  }

  /// Prints which device each rank has selected, and how many `rows` it owns. Every rank calls it.
  void print_ranks(size_t rows) {
    int device = 0;
    HIP_CHECK(hipGetDevice(&device));
    const unsigned long mine[] = {static_cast<unsigned long>(device), rows};
    std::vector<unsigned long> all(2 * ranks());
    MPI_Gather(mine, 2, MPI_UNSIGNED_LONG, all.data(), 2, MPI_UNSIGNED_LONG, 0, MPI_COMM_WORLD);
    Table table("ranks", "Who owns what", {"rank", "device", "rows"});
    for (int k = 0; k < ranks(); ++k) table.add({k, all[2 * k], all[2 * k + 1]});
    print(table);
  }
};

}  // namespace lesson
