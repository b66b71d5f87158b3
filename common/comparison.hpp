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

inline void Comparison::add(std::string name, Step work, Check check) {
  if (!check) check = check_;
  variants_.push_back({std::move(name), std::move(work), std::move(check), {}});
}

inline void Comparison::measure(const std::string& id, const std::string& title) {
  for (int round = 0; round <= run_.repeat(); ++round) {
    for (Variant& variant : variants_) {
      reset_();
      const HostTimer timer;
      variant.work();
      variant.samples.add(timer.elapsed_ms());
      variant.check(variant.name);
    }
  }
  Table table(id, title, {"variant", "median ms", "min ms", "max ms", "speed-up"});
  for (const auto& [name, work, check, samples] : variants_) {
    table.add({name, samples.median_ms(), samples.min_ms(), samples.max_ms(),
               speedup(name, variants_[0].name)});
  }
  run_.print(table);
  title_ = title;
}

inline void Comparison::record_timeline(const std::vector<std::string>& only) {
  for (const std::string& name : only) find(name);
  run_.timeline().group(title_);
  for (const Variant& variant : variants_) {
    if (!only.empty() && std::count(only.begin(), only.end(), variant.name) == 0) continue;
    reset_();
    run_.timeline().record(variant.name, variant.work, variant.samples.median_ms());
    variant.check(variant.name);
  }
}

inline void Comparison::notice_gain(const std::string& name, const std::string& baseline,
                                          const std::string& why,
                                          const std::string& why_not) const {
  const std::string fact = format("'%s' ran %.2fx as fast as '%s'", name.c_str(),
                                  speedup(name, baseline), baseline.c_str());
  const char* verdict =
      gained(baseline, name) ? ": no gain, but a loss." : ": no gain beyond the noise.";
  run_.notice(fact +
              (gained(name, baseline) ? ": " + why : verdict + (" Likely reason: " + why_not)));
}

inline const Comparison::Variant& Comparison::find(const std::string& name) const {
  for (const Variant& variant : variants_) {
    if (variant.name == name) return variant;
  }
  stop(exit_failed, "No variant is called '" + name + "'");
}

}  // namespace lesson
