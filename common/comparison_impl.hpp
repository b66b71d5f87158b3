/// @file
/// The inside of lesson::Comparison.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "comparison.hpp"
#include "prebuilt.hpp"

namespace lesson {

LESSON_ENTRY void Comparison::add(std::string name, Step work, Check check) {
  if (!check) check = check_;
  variants_.push_back({std::move(name), std::move(work), std::move(check), {}});
}

LESSON_ENTRY void Comparison::measure(const std::string& id, const std::string& title) {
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

LESSON_ENTRY void Comparison::record_timeline(const std::vector<std::string>& only) {
  for (const std::string& name : only) find(name);
  run_.timeline().group(title_);
  for (const Variant& variant : variants_) {
    if (!only.empty() && std::count(only.begin(), only.end(), variant.name) == 0) continue;
    reset_();
    run_.timeline().record(variant.name, variant.work, variant.samples.median_ms());
    variant.check(variant.name);
  }
}

LESSON_ENTRY void Comparison::notice_gain(const std::string& name, const std::string& baseline,
                                          const std::string& why,
                                          const std::string& why_not) const {
  const std::string fact = format("'%s' ran %.2fx as fast as '%s'", name.c_str(),
                                  speedup(name, baseline), baseline.c_str());
  const char* verdict =
      gained(baseline, name) ? ": no gain, but a loss." : ": no gain beyond the noise.";
  run_.notice(fact +
              (gained(name, baseline) ? ": " + why : verdict + (" Likely reason: " + why_not)));
}

LESSON_ENTRY const Comparison::Variant& Comparison::find(const std::string& name) const {
  for (const Variant& variant : variants_) {
    if (variant.name == name) return variant;
  }
  stop(exit_failed, "No variant is called '" + name + "'");
}

}  // namespace lesson
