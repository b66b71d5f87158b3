#include "sheet.hpp"

#include <algorithm>

#include "report/text.hpp"

namespace grader {
namespace {

struct Cell {
  const char* column;
  std::string value;
  bool is_text = true;
};

// Both formats take their columns from here. New ones go at the end.
std::vector<Cell> row_of(const Work& work) {
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  const auto of_grade = [&](const char* key) { return work.started() ? work.get(key) : ""; };
  return {{"lesson", work.exercise().lesson},
          {"exercise", work.exercise().name},
          {"kind", work.exercise().kind},
          {"status", work.status()},
          {"reason", of_grade("reason")},
          {"changed_since_grade", truth(work.changed_since_grade()), false},
          {"attempts", std::to_string(work.count("attempts")), false},
          {"hints", std::to_string(work.count("hints")), false},
          {"solution_seen", truth(work.count("solution_seen") != 0), false},
          {"graded_at", of_grade("graded_at")},
          {"sentence", of_grade("sentence")}};
}

std::string csv_cell(std::string text) {
  // A spreadsheet would run such a cell as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string grades_json(const std::string& learner, const std::vector<Work>& course) {
  std::string rows;
  for (const Work& work : course) {
    std::string cells;
    for (const Cell& cell : row_of(work)) {
      cells += (cells.empty() ? "" : ", ") + lesson::json_string(cell.column) + ": ";
      cells += cell.is_text ? lesson::json_string(cell.value) : cell.value;
    }
    rows += (rows.empty() ? "\n    {" : ",\n    {") + cells + "}";
  }
  const auto passed =
      std::count_if(course.begin(), course.end(), [](const Work& work) { return work.passed(); });
  return "{\n  \"format\": \"hip-lessons-grades\",\n  \"format_version\": 1,\n  \"learner\": " +
         lesson::json_string(learner) + ",\n  \"written_at\": \"" + utc_now() +
         "\",\n  \"passed\": " + std::to_string(passed) +
         ",\n  \"total\": " + std::to_string(course.size()) + ",\n  \"exercises\": [" + rows +
         "\n  ]\n}\n";
}

std::string grades_csv(const std::string& learner, const std::vector<Work>& course) {
  // Without the byte-order mark, Excel spoils the accents in a name.
  std::string text = "\xef\xbb\xbf" + std::string("format_version,learner");
  for (const Cell& cell : row_of(course.front())) text.append(",").append(cell.column);
  for (const Work& work : course) {
    text += "\r\n1," + csv_cell(learner);
    for (const Cell& cell : row_of(work)) text += "," + csv_cell(cell.value);
  }
  return text + "\r\n";
}

}  // namespace grader
