// A learner's files and what is remembered about them. docs/dev/checker.md describes the format.
#pragma once

#include <string>

#include "course.hpp"
#include "grade.hpp"

namespace grader {

// One exercise in a workspace. Only reset() changes the learner's file, and it keeps a copy.
class WorkspaceEntry {
 public:
  WorkspaceEntry(const Exercise& exercise, const Path& workspace);

  const Exercise& exercise() const { return *exercise_; }
  const Path& file() const { return file_; }
  // A remembered value, such as "reason", or "".
  std::string get(const std::string& key) const { return state_.get(key); }
  int count(const std::string& key) const;

  bool started() const;
  bool edited() const;
  bool changed_since_grade() const;
  bool starter_has_changed() const;
  // not-started, not-graded, or the last verdict.
  std::string status() const;
  bool passed() const { return status() == "passed"; }
  // Changes with the text of the learner's file, but not with its line endings.
  std::string fingerprint() const;

  // Copies the starter, unless the file is there. Returns whether it did.
  bool start();
  // Returns the backup's path; it is empty if the file was the starter already.
  Path reset();
  // Returns how many hints are now open.
  int open_hint();
  void note_solution_seen();
  void record(const Grade& grade, const std::string& graded_fingerprint);

 private:
  void load();
  void save() const;
  void note_fresh_starter();

  const Exercise* exercise_;
  Path file_, state_file_, backups_;
  Fields state_;
};

// Such as 2027-01-31T09:30:00Z.
std::string utc_now();

}  // namespace grader
