/// @file
/// Kept only for programs written against release 1.0: members of lesson::Comparison that look up
/// a variant by its name.
#pragma once

#include <string>

#include "../hip_utils.hpp"
#include "../report/report.hpp"
#include "../report/text.hpp"

namespace lesson::compat {

class GainRemarks {
 public:
  double median_ms(const std::string& name) const { return samples_of(name).median_ms(); }

  double speedup(const std::string& name, const std::string& baseline) const {
    return median_ms(baseline) / median_ms(name);
  }

  // By more than timings wander: by 8%, and with a median that is better than the baseline's best.
  bool gained(const std::string& name, const std::string& baseline) const {
    return speedup(name, baseline) > 1.08 && median_ms(name) < samples_of(baseline).min_ms();
  }

  void notice_gain(const std::string& name, const std::string& baseline, const std::string& why,
                   const std::string& why_not) const {
    const std::string fact = format("'%s' ran %.2fx as fast as '%s'", name.c_str(),
                                    speedup(name, baseline), baseline.c_str());
    const char* verdict =
        gained(baseline, name) ? ": no gain, but a loss." : ": no gain beyond the noise.";
    report_.notice(
        fact + (gained(name, baseline) ? ": " + why : verdict + (" Likely reason: " + why_not)));
  }

 protected:
  explicit GainRemarks(Report& report) : report_(report) {}
  GainRemarks(const GainRemarks&) = default;
  virtual ~GainRemarks() = default;

 private:
  virtual const Samples& samples_of(const std::string& name) const = 0;

  Report& report_;
};

}  // namespace lesson::compat
