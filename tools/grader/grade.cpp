#include "grade.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <random>
#include <set>

#include "analysis/driver.hpp"
#include "support/text.hpp"

namespace grader {
namespace {

using hip_check::Finding;
using hip_check::Outcome;
using hip_check::Result;
using hip_check::Severity;

// Warnings that a right solution may cause.
const std::set<std::string> tolerated_warnings = {"idle-wait", "same-value-store",
                                                  "barrier-after-return"};

std::string first_lines(const std::string& text, int most) {
  std::string kept;
  for (const std::string& line : support::split(text, '\n')) {
    if (most-- == 0) return kept + "...\n";
    if (line.rfind("In file included from", 0) != 0) kept += line.substr(0, 400) + "\n";
  }
  return kept;
}

std::string sentence_for(const Finding& finding) {
  if (finding.kind == "host-uses-device-memory") {
    return "The host used device memory. Reach it through copies and kernels, and call work() in a "
           "kernel only.";
  }
  return "The checker found a mistake of the kind " + finding.kind +
         ", which docs/checker.md explains.";
}

// The checker's findings of one severity, as a failing grade.
std::optional<Grade> grade_findings(const Result& result, Severity severity) {
  constexpr int max_shown = 3;
  std::optional<Grade> grade;
  int count = 0;
  for (const Finding& finding : result.findings) {
    if (finding.severity != severity || tolerated_warnings.count(finding.kind)) continue;
    if (!grade) grade = {"failed", finding.kind, sentence_for(finding)};
    // The checker's fix is left out, because the task may forbid it. The hints take its place.
    if (++count <= max_shown) grade->details += hip_check::diagnosis_of(finding);
  }
  if (grade && count > max_shown)
    grade->details += support::format("and %d more\n", count - max_shown);
  return grade;
}

// The grade of a run that did not reach its end. What the checker saw before may be the cause.
std::optional<Grade> grade_abnormal_exit(const Result& result, double timeout_s) {
  Grade grade;
  if (result.outcome == Outcome::timed_out) {
    grade = {"timed-out", "time-limit",
             support::format("It was still running after %g s. Look for a loop that never ends, or "
                             "a wait for something that never comes.",
                             timeout_s)};
  } else if (result.outcome == Outcome::crashed) {
    grade = {"crashed", "signal",
             support::format("It crashed (%s). Look for a null or stale pointer, an index out of "
                             "range, or an exception that nothing catches.",
                             strsignal(result.signal))};
    grade.details = first_lines(result.output, 10);
    if (result.crash_site) {
      grade.details += support::format("%s:%d: note: it crashed here\n",
                                       result.crash_site.file.c_str(), result.crash_site.line);
    }
  } else if (result.outcome == Outcome::refused) {
    grade = {"failed", "too-many-operations",
             "It does more than the checker can follow (" + result.refusal +
                 "). Look for a loop that never ends."};
  } else {
    return {};
  }
  if (const std::optional<Grade> found = grade_findings(result, Severity::error)) {
    grade.reason = found->reason;
    grade.details += found->details;
  }
  return grade;
}

// `report` is what the harness wrote: each rank's first wrong result, and whether it finished.
std::optional<Grade> grade_results(const Result& result, const Fields& report, int ranks) {
  const std::string output = first_lines(result.output, 10);
  if (!report.get("wrong").empty())
    return Grade{"failed", "wrong-result", report.get("wrong"), output};
  const bool finished = static_cast<int>(report.all("finished").size()) == std::max(ranks, 1);
  if (finished && result.exit_status == 0) return {};
  if (result.output.find(" failed with hip") != std::string::npos) {
    return Grade{"failed", "hip-error", "A HIP call failed, and that ended the program.", output};
  }
  return Grade{"failed", "ended-early",
               support::format("The program ended, with status %d, before its results were "
                               "verified. What it prints does not count: compute, and return.",
                               result.exit_status),
               output};
}

// Returns nothing if the run was right.
std::optional<Grade> grade_run(const Exercise& exercise, const hip_check::Program& program,
                               const RunConfig& config, double timeout_s) {
  const support::TemporaryFolder folder("hip-grader");
  const Path report = folder / "report";
  support::create_file(report, "");
  hip_check::RunOptions options;
  options.arguments = {std::to_string(std::random_device{}()), report};
  // The learner's own settings must not change a grade.
  options.environment = {"HIP_LESSONS_CPU_DEVICES=" + std::to_string(config.devices),
                         "HIP_LESSONS_CPU_FAULT", "HIP_LESSONS_CPU_LIKE"};
  options.wavefront = config.wavefront;
  options.ranks = config.ranks;
  options.timeout_s = timeout_s;
  options.stall_s = 7;  // longer than the bounded waits in the exercises
  options.capture_output = true;
  const Result result = program.run(options);

  if (auto grade = grade_abnormal_exit(result, timeout_s)) return grade;
  if (auto grade = grade_findings(result, Severity::error)) return grade;
  if (auto grade = grade_results(result, Fields(report), config.ranks)) return grade;
  if (auto grade = grade_findings(result, Severity::warning)) return grade;
  if (const std::optional<RuleViolation> violation =
          find_violation(exercise.rules, result.operations)) {
    return Grade{"failed", violation->reason,
                 "The results are right, but that is not all. " + violation->sentence,
                 violation->note};
  }
  return {};
}

}  // namespace

bool can_grade(const Exercise& exercise) {
  return exercise.ranks() == 0 || hip_check::can_check_mpi_programs();
}

Grade grade_file(const Exercise& exercise, const Path& file, const Path& root, double timeout_s) {
  if (!can_grade(exercise)) {
    return {"skipped", "needs-mpi",
            support::format("It needs MPI: install %s, or load your cluster's MPI module.",
                            hip_check::mpi_packages)};
  }
  const hip_check::Installation installation = hip_check::Installation::find();
  // The workspace comes last, so that nothing in it can stand in for a header of the course.
  const hip_check::Program program(
      installation, {{exercise.harness()},
                     {root / "tools" / "grader", installation.common_headers, file.parent_path()},
                     {},
                     file});
  if (!program.compiled()) {
    return {"compile-error", "compiler",
            "It does not compile. Fix the first error first. If that lies in the harness: keep the "
            "functions' names and parameters, and add no main().",
            first_lines(program.compiler_output(), 20)};
  }
  for (const RunConfig& config : exercise.runs) {
    if (auto grade = grade_run(exercise, program, config, timeout_s)) return *grade;
  }
  return {"passed", "",
          exercise.rules.empty()
              ? "The results are right, and the checker is clean."
              : "The results are right, the checker is clean, and the order is as the task asks."};
}

}  // namespace grader
