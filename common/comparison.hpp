/// @file
/// Times several variants of one job against each other, and verifies every run of each.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "hip_utils.hpp"
#include "run.hpp"

namespace lesson {

/// Variants of one job. The first that is added is the baseline.
class Comparison {
 public:
  /// A piece of work. A variant's must have waited for the device when it returns.
  using Step = std::function<void()>;
  /// Verifies the result of the variant whose name it is given.
  using Check = std::function<void(const std::string& name)>;

  /// `reset` runs before each run of a variant and `check` after it, both outside the timing.
  Comparison(Run& run, Step reset, Check check)
      : run_(run), reset_(std::move(reset)), check_(std::move(check)) {}

  /// Adds a variant, with its own `check` if its result differs from the others'.
  void add(std::string name, Step work, Check check = nullptr);

  /// Times the variants and prints them as the table `id`. They take turns, so that a machine
  /// whose speed drifts slows all of them alike.
  void measure(const std::string& id, const std::string& title);

  /// Goes after measure(). Runs each variant once more, or just those in `only`, and records it
  /// for the timeline that Run::finish() shows.
  void record_timeline(const std::vector<std::string>& only = {});

  /// The median time of the variant called `name`.
  double median_ms(const std::string& name) const { return find(name).samples.median_ms(); }

  /// How many times as fast as `baseline` the variant called `name` was.
  double speedup(const std::string& name, const std::string& baseline) const {
    return median_ms(baseline) / median_ms(name);
  }

  /// Whether `name` beat `baseline` by more than timings wander: by 8%, and with a median that is
  /// better than the baseline's best.
  bool gained(const std::string& name, const std::string& baseline) const {
    return speedup(name, baseline) > 1.08 && median_ms(name) < find(baseline).samples.min_ms();
  }

  /// Tells the learner what `name` gained over `baseline` in this run and `why`, or else that it
  /// gained nothing and `why_not`.
  void notice_gain(const std::string& name, const std::string& baseline, const std::string& why,
                   const std::string& why_not) const;

 private:
  struct Variant {
    std::string name;
    Step work;
    Check check;
    Samples samples;
  };

  const Variant& find(const std::string& name) const;

  Run& run_;
  Step reset_;
  Check check_;
  std::vector<Variant> variants_;
  std::string title_;
};

}  // namespace lesson

#ifndef HIP_LESSONS_PREBUILT
#include "comparison_impl.hpp"
#endif
