#include "result.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <sstream>

namespace hip_check {
namespace {

const char* name_of(Severity severity) {
  constexpr const char* names[] = {"error", "warning", "advice"};
  return names[static_cast<int>(severity)];
}

const char* name_of(Outcome outcome) {
  constexpr const char* names[] = {"exited",     "crashed", "timed_out",
                                   "deadlocked", "refused", "compile_error"};
  return names[static_cast<int>(outcome)];
}

std::size_t count_of(const Result& result, Severity severity) {
  return std::count_if(result.findings.begin(), result.findings.end(),
                       [&](const Finding& finding) { return finding.severity == severity; });
}

std::string prefix(const Location& where) {
  return where ? where.file + ":" + std::to_string(where.line) + ": " : "hip-check: ";
}

// The length of the UTF-8 character at `at`, or 0 if the bytes there are none.
std::size_t character_length(const std::string& text, std::size_t at) {
  const auto byte = [&](std::size_t i) {
    return at + i < text.size() ? static_cast<unsigned char>(text[at + i]) : 0;
  };
  if (byte(0) < 0x80) return 1;
  if (byte(0) < 0xc2 || byte(0) > 0xf4) return 0;
  const std::size_t length = byte(0) < 0xe0 ? 2 : byte(0) < 0xf0 ? 3 : 4;
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
  }
  return length;
}

std::string in_json(const std::string& text) {
  std::string json = "\"";
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = character_length(text, at);
    const auto byte = static_cast<unsigned char>(text[at]);
    if (length == 0 || byte < 0x20 || byte == '"' || byte == '\\') {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\u%04x", byte);
      json += escape;
    } else {
      json.append(text, at, length);
    }
    at += std::max<std::size_t>(length, 1);
  }
  return json + '"';
}

std::string place_json(const std::string& file, int line) {
  return "\"file\": " + in_json(file) + ", \"line\": " + std::to_string(line);
}

template <typename Item, typename Write>
void write_list(std::ostream& out, const std::vector<Item>& items, const char* gap, Write write) {
  out << '[';
  for (const Item& item : items) {
    out << (&item == items.data() ? "" : ",") << gap << '{';
    write(item);
    out << '}';
  }
  out << ']';
}

std::string ending_of(const Result& result) {
  switch (result.outcome) {
    case Outcome::crashed:
      return prefix(result.crash_site) + "the program was ended by signal " +
             std::to_string(result.signal) + " (" + strsignal(result.signal) + ")\n";
    case Outcome::timed_out:
      return "hip-check: the program was stopped at its time limit\n";
    case Outcome::refused:
      return "hip-check: cannot check this run: " + result.refusal +
             ". Run it with a smaller size or fewer repetitions.\n";
    case Outcome::exited:
      if (result.exit_status == 0) return "";
      return "hip-check: the program exited with status " + std::to_string(result.exit_status) +
             "\n";
    default:
      return "";
  }
}

}  // namespace

int exit_status_of(const Result& result) {
  if (count_of(result, Severity::error) != 0) return 1;
  if (result.outcome == Outcome::compile_error || result.outcome == Outcome::refused) return 2;
  return result.outcome == Outcome::exited && result.exit_status == 0 ? 0 : 3;
}

std::string to_text(const Finding& finding) {
  std::string text = prefix(finding.where) + name_of(finding.severity) + ": " + finding.message +
                     " [" + finding.kind + "]\n";
  for (const Note& note : finding.notes) text += prefix(note.where) + "note: " + note.text + "\n";
  return text + "  mend: " + finding.mend + "\n  lesson: " + finding.lesson + "\n";
}

std::string summary_of(const Result& result) {
  if (result.outcome == Outcome::compile_error) return "hip-check: it did not compile\n";
  const auto counted = [&](Severity severity) {
    const std::size_t count = count_of(result, severity);
    return std::to_string(count) + " " + name_of(severity) + (count == 1 ? "" : "s");
  };
  return ending_of(result) + "hip-check: " + counted(Severity::error) + ", " +
         counted(Severity::warning) + "\n";
}

std::string findings_json(const Result& result) {
  std::ostringstream out;
  out << "{\"format_version\": 1, \"outcome\": " << in_json(name_of(result.outcome))
      << ", \"exit_status\": " << result.exit_status << ", \"signal\": " << result.signal
      << ",\n \"compiler_output\": " << in_json(result.compiler_output) << ",\n \"findings\": ";
  write_list(out, result.findings, "\n  ", [&](const Finding& finding) {
    out << "\"kind\": " << in_json(finding.kind)
        << ", \"severity\": " << in_json(name_of(finding.severity)) << ", "
        << place_json(finding.where.file, finding.where.line)
        << ",\n   \"message\": " << in_json(finding.message) << ",\n   \"notes\": ";
    write_list(out, finding.notes, "\n    ", [&](const Note& note) {
      out << place_json(note.where.file, note.where.line) << ", \"text\": " << in_json(note.text);
    });
    out << ",\n   \"mend\": " << in_json(finding.mend)
        << ",\n   \"lesson\": " << in_json(finding.lesson);
  });
  out << "}\n";
  return out.str();
}

std::string trace_json(const Result& result) {
  std::ostringstream out;
  out.precision(3);
  out << std::fixed << std::boolalpha << "{\"format_version\": 1, \"operations\": ";
  write_list(out, result.operations, "\n ", [&](const Operation& operation) {
    out << "\"id\": " << operation.id << ", \"rank\": " << operation.rank
        << ", \"kind\": " << in_json(operation.kind) << ", \"name\": " << in_json(operation.name)
        << ", \"stream\": " << operation.stream
        << ", \"stream_kind\": " << in_json(operation.stream_kind)
        << ", \"bytes\": " << operation.bytes << ", \"threads\": " << operation.threads
        << ", \"pageable\": " << operation.pageable << ", "
        << place_json(operation.file, operation.line) << ", \"queued_us\": " << operation.queued_us
        << ", \"start_us\": " << operation.start_us << ", \"end_us\": " << operation.end_us
        << ", \"after\": ";
    write_list(out, operation.after, "", [&](const Predecessor& earlier) {
      out << "\"id\": " << earlier.id << ", \"reason\": " << in_json(earlier.reason);
      if (earlier.call.empty()) return;
      out << ", \"call\": " << in_json(earlier.call) << ", "
          << place_json(earlier.file, earlier.line);
    });
  });
  out << "}\n";
  return out.str();
}

}  // namespace hip_check
