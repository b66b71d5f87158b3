// What `make calibrate` runs: measures this GPU for the CPU backend's modelled clock.
#include <string>

#include "calls.hpp"
#include "copies.hpp"
#include "kernels.hpp"
#include "report/text.hpp"
#include "vendor.hpp"

namespace {

using namespace calibrate;

void describe_device(Profile& p) {
  hipDeviceProp_t properties{};
  HIP_CHECK(hipGetDeviceProperties(&properties, 0));
  int blocks = 0;
  HIP_CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, properties.warpSize, 0));
  p.device = properties.name[0] != '\0' ? properties.name : properties.gcnArchName;
  p.compute_units = properties.multiProcessorCount;
  p.wavefront = properties.warpSize;
  p.threads_per_unit = properties.maxThreadsPerMultiProcessor;
  p.blocks_per_unit = std::max(blocks, 1);
  p.cache_bytes = properties.l2CacheSize;
}

Bench make_bench() {
  Bench bench{};
  for (hipStream_t& s : bench.streams)
    HIP_CHECK(hipStreamCreateWithFlags(&s, hipStreamNonBlocking));
  for (char** d_data : {&bench.d_a, &bench.d_b}) HIP_CHECK(hipMalloc(d_data, largest_bytes));
  for (char** h_data : {&bench.h_a, &bench.h_b}) {
    HIP_CHECK(hipHostMalloc(h_data, largest_bytes, hipHostMallocMapped));
  }
  return bench;
}

Profile measure_once(Bench& bench) {
  bench.h_pageable =
      std::vector<char>(largest_bytes, 1);  // anew: some pages are slower than others
  Profile p{};
  describe_device(p);
  measure_copies(bench, p);
  measure_calls(bench, p);
  measure_small_operations(bench, p);
  measure_graphs(bench, p);
  measure_steps(bench, p);
  measure_memory(bench, p);
  measure_priority(bench, p);
  measure_host(bench, p);
  measure_allocations(bench, p);
  return p;
}

// A host's speed can change by a third from one second to the next, so each figure is the median
// of several passes.
Profile measure() {
  constexpr size_t most_passes = 7;
  constexpr double enough_ms = 25'000;
  Bench bench = make_bench();
  std::vector<Profile> passes;
  for (const lesson::HostTimer timer;
       passes.size() < most_passes && timer.elapsed_ms() < enough_ms;) {
    passes.push_back(measure_once(bench));
  }
  Profile medians = passes[0];
  const std::vector<Profile::Field> fields = medians.fields();
  for (size_t field = 0; field < fields.size(); ++field) {
    for (size_t k = 0; k < fields[field].count; ++k) {
      lesson::Samples samples;
      samples.add(0);  // the warm-up's place: each figure has had its own
      for (Profile& pass : passes) samples.add(pass.fields()[field].values[k]);
      fields[field].values[k] = samples.median_ms();
    }
  }
  return medians;
}

std::string text_of(Profile p) {
  std::string text = lesson::format(
      "# Written by 'make calibrate'. docs/model.md explains the names.\n"
      "format = %s\nversion = %d\ndevice = %s\n",
      Profile::format, Profile::version, p.device.c_str());
  for (const Profile::Field& field : p.fields()) {
    text += std::string(field.name) + " =";
    for (size_t k = 0; k < field.count; ++k) {
      // Some are differences, which noise can take below zero.
      const double value = std::max(field.values[k], 0.001);
      text += lesson::format(value < 1000 ? " %.4g" : " %.0f", value);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

int main(int argc, char** argv) {
  // The ending is required, so that a typing mistake cannot overwrite somebody's program.
  const std::string file = argc == 2 ? argv[1] : "", ending = ".profile";
  if (file.size() <= ending.size() || file.substr(file.size() - ending.size()) != ending) {
    lesson::stop(lesson::exit_usage, "Name a file that ends in .profile: make calibrate FILE=...");
  }
  if (lesson::on_cpu) {
    lesson::stop(lesson::exit_usage,
                 "A profile is measured on a real GPU, with BACKEND=amd or BACKEND=nvidia.");
  }
  lesson::require_writable(file);
  lesson::require_device();
  const Profile profile = measure();
  lesson::write_file(file, text_of(profile));
  std::printf(
      "Wrote the profile of %s. To use it where there is no GPU, put this in site.mk:\n"
      "  MODEL = %s\n",
      profile.device.c_str(), file.c_str());
}
