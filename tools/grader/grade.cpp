#include "grade.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <random>
#include <set>
#include <sstream>

#include "analysis/driver.hpp"
#include "analysis/process.hpp"
#include "report/text.hpp"

namespace grader {
namespace {

using hip_check::Finding;
using hip_check::Outcome;
using hip_check::Result;
using hip_check::Severity;

// Warnings that a right solution may cause.
const std::set<std::string> harmless = {"idle-wait", "same-value-store", "barrier-after-return"};

std::string first_lines(const std::string& text, int most) {
  std::istringstream lines(text);
  std::string kept;
  for (std::string line; std::getline(lines, line); --most) {
    if (most == 0) return kept + "...\n";
    if (line.rfind("In file included from", 0) != 0) kept += line.substr(0, 400) + "\n";
  }
  return kept;
}

// The checker's mend knows nothing of the task, which may forbid it. The hints take its place.
std::string without_mend(const Finding& finding) {
  const std::string text = hip_check::to_text(finding);
  const size_t mend = text.find("\n  mend: ");
  return mend == std::string::npos ? text : text.substr(0, mend + 1);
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
std::optional<Grade> objection(const Result& result, Severity severity) {
  constexpr int most_shown = 3;
  std::optional<Grade> grade;
  int count = 0;
  for (const Finding& finding : result.findings) {
    if (finding.severity != severity || harmless.count(finding.kind)) continue;
    if (!grade) grade = {"failed", finding.kind, sentence_for(finding)};
    if (++count <= most_shown) grade->details += without_mend(finding);
  }
  if (grade && count > most_shown)
    grade->details += lesson::format("and %d more\n", count - most_shown);
  return grade;
}

// The grade of a run that did not reach its end. What the checker saw before may be the cause.
std::optional<Grade> bad_ending(const Result& result, double timeout_s) {
  Grade grade;
  if (result.outcome == Outcome::timed_out) {
    grade = {"timed-out", "time-limit",
             lesson::format("It was still running after %g s. Look for a loop that never ends, or "
                            "a wait for something that never comes.",
                            timeout_s)};
  } else if (result.outcome == Outcome::crashed) {
    grade = {"crashed", "signal",
             lesson::format("It crashed (%s). Look for a null or stale pointer, an index out of "
                            "range, or an exception that nothing catches.",
                            strsignal(result.signal))};
    grade.details = first_lines(result.output, 10);
    if (result.crash_site) {
      grade.details += lesson::format("%s:%d: note: it crashed here\n",
                                      result.crash_site.file.c_str(), result.crash_site.line);
    }
  } else if (result.outcome == Outcome::refused) {
    grade = {"failed", "too-many-operations",
             "It does more than the checker can follow (" + result.refusal +
                 "). Look for a loop that never ends."};
  } else {
    return {};
  }
  if (const std::optional<Grade> found = objection(result, Severity::error)) {
    grade.reason = found->reason;
    grade.details += found->details;
  }
  return grade;
}

// `report` is what the harness wrote: each rank's first wrong result, and whether it finished.
std::optional<Grade> wrong_result(const Result& result, const Fields& report, int ranks) {
  const std::string output = first_lines(result.output, 10);
  if (!report.get("wrong").empty())
    return Grade{"failed", "wrong-result", report.get("wrong"), output};
  const bool finished = static_cast<int>(report.all("finished").size()) == std::max(ranks, 1);
  if (finished && result.exit_status == 0) return {};
  if (result.output.find(" failed with hip") != std::string::npos) {
    return Grade{"failed", "hip-error", "A HIP call failed, and that ended the program.", output};
  }
  return Grade{"failed", "ended-early",
               lesson::format("The program ended, with status %d, before its results were "
                              "verified. What it prints does not count: compute, and return.",
                              result.exit_status),
               output};
}

// Returns nothing if the run was right.
std::optional<Grade> grade_run(const Exercise& exercise, const hip_check::Program& program,
                               const Setting& setting, double timeout_s) {
  const hip_check::TemporaryFolder folder;
  const Path report = folder / "report";
  create_file(report, "");
  hip_check::RunOptions options;
  options.arguments = {std::to_string(std::random_device{}()), report};
  // The learner's own settings must not change a grade.
  options.environment = {"HIP_LESSONS_CPU_DEVICES=" + std::to_string(setting.devices),
                         "HIP_LESSONS_CPU_FAULT="};
  options.wavefront = setting.wavefront;
  options.ranks = setting.ranks;
  options.timeout_s = timeout_s;
  options.stall_s = 7;  // longer than the bounded waits in the exercises
  options.capture_output = true;
  const Result result = program.run(options);

  if (auto grade = bad_ending(result, timeout_s)) return grade;
  if (auto grade = objection(result, Severity::error)) return grade;
  if (auto grade = wrong_result(result, Fields(report), setting.ranks)) return grade;
  if (auto grade = objection(result, Severity::warning)) return grade;
  if (const std::optional<Breach> breach = find_breach(exercise.rules, result.operations)) {
    return Grade{"failed", breach->reason,
                 "The results are right, but that is not all. " + breach->sentence, breach->note};
  }
  return {};
}

}  // namespace

bool can_grade(const Exercise& exercise) {
  return exercise.ranks() == 0 ||
         hip_check::run_process({"/bin/sh", "-c", "command -v mpicxx && command -v mpirun"})
             .succeeded();
}

Grade grade_file(const Exercise& exercise, const Path& file, const Path& root, double timeout_s) {
  if (!can_grade(exercise)) {
    return {"skipped", "needs-mpi",
            lesson::format("It needs MPI: install %s, or load your cluster's MPI module.",
                           mpi_packages)};
  }
  const hip_check::Installation installation = hip_check::Installation::find();
  // The workspace comes last, so that nothing in it can stand in for a header of the course.
  const hip_check::Program program(
      installation, {{exercise.harness()},
                     {root / "tools" / "grader", installation.common, file.parent_path()},
                     {},
                     file});
  if (!program.compiled()) {
    return {
        "compile-error", "compiler",
        "It does not compile. Mend the first error first. If that lies in the harness: keep the "
        "functions' names and parameters, and add no main().",
        first_lines(program.compiler_output(), 20)};
  }
  for (const Setting& setting : exercise.runs) {
    if (auto grade = grade_run(exercise, program, setting, timeout_s)) return *grade;
  }
  return {"passed", "",
          exercise.rules.empty()
              ? "The results are right, and the checker is clean."
              : "The results are right, the checker is clean, and the order is as the task asks."};
}

}  // namespace grader
