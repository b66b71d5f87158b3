#include "commands.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <stdexcept>

#include "analysis/process.hpp"
#include "sheet.hpp"
#include "report/text.hpp"

namespace grader {
namespace {

namespace fs = std::filesystem;
using Selection = std::vector<Work*>;

void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

template <class Test>
Selection those(const Selection& selection, Test test) {
  Selection kept;
  for (Work* work : selection) {
    if (test(*work)) kept.push_back(work);
  }
  return kept;
}

std::string names_of(const Selection& selection) {
  std::string names;
  for (const Work* work : selection) names += (names.empty() ? "" : ", ") + work->exercise().name;
  return names;
}

class Commands {
 public:
  explicit Commands(const Request& request)
      : request_(request), course_(read_course(request.root)) {
    for (const Exercise& exercise : course_) works_.emplace_back(exercise, request.workspace);
    for (Work& work : works_) all_.push_back(&work);
    select();
  }

  int exercise() {
    if (!narrowed() && next() == nullptr) return progress();
    const std::string lesson = narrowed() ? "" : next()->exercise().lesson;
    const auto wanted = [&](const Work& work) {
      return narrowed() || work.exercise().lesson == lesson;
    };
    for (Work* work : those(selected_, wanted)) {
      const Exercise& exercise = work->exercise();
      const bool copied = work->start();
      print("== " + exercise.label() + " (" + exercise.kind + ")\n" + exercise.task() + "\n");
      print((copied ? "Edit " : "Your file is left as it is: ") + work->file().string() + "\n");
      if (work->starter_has_changed()) {
        print("The course has a newer starter. For that, with a backup of yours: make reset EX=" +
              exercise.name + "\n");
      }
      if (!can_grade(exercise)) print(lesson::format("To grade it, install %s.\n", mpi_packages));
      print("\n");
    }
    print(
        "Then: make grade. Also: make hint, make try (on your GPU), make solution, make reset.\n"
        "EX=name narrows each to one exercise.\n");
    return 0;
  }

  int grade() {
    int passed = 0, failed = 0, skipped = 0;
    for (Work* work : started()) {
      const std::string fingerprint = work->fingerprint();
      print(work->exercise().label() + ": ");
      const Grade grade =
          grade_file(work->exercise(), work->file(), request_.root, request_.timeout_s);
      print(grade.verdict + "\n" + lesson::wrap("  ", grade.sentence) + grade.details + "\n");
      work->record(grade, fingerprint);
      ++(grade.verdict == "passed" ? passed : grade.verdict == "skipped" ? skipped : failed);
    }
    print(lesson::format("%d passed, %d not yet, %d skipped.\n", passed, failed, skipped));
    print(failed != 0 ? "Stuck? make hint\n" : what_next());
    write_grades();
    return failed != 0 ? 1 : 0;
  }

  // Without EX, hints go to the exercises in hand, so that none is spoilt before it is begun.
  int hint() {
    Selection open = started();
    if (request_.exercise.empty())
      open = those(open, [](const Work& w) { return !w.passed() || w.changed_since_grade(); });
    if (open.empty()) print("All that you started has passed. " + what_next());
    const Selection shown = in_hand(open);
    for (Work* work : shown) {
      const Exercise& exercise = work->exercise();
      const size_t count = work->open_hint();
      print(lesson::format("%s: hint %zu of %zu\n", exercise.label().c_str(), count,
                           exercise.hints.size()));
      for (size_t k = 0; k < count; ++k) {
        print(lesson::wrap(lesson::format("  %zu. ", k + 1), exercise.hints[k]));
      }
      if (count == exercise.hints.size()) {
        print("That was the last. To see ours: make solution EX=" + exercise.name + "\n");
      }
    }
    for (const Work* work : open) {
      if (std::find(shown.begin(), shown.end(), work) != shown.end()) continue;
      print("For " + work->exercise().label() + ": make hint EX=" + work->exercise().name + "\n");
    }
    return 0;
  }

  int solution() {
    if (selected_.size() != 1) refuse_without_name(selected_);
    selected_[0]->note_solution_seen();
    print(selected_[0]->exercise().solution());
    return 0;
  }

  int reset() {
    if (!narrowed()) refuse_without_name(started());
    for (Work* work : started()) {
      const Path backup = work->reset();
      print(work->exercise().label() +
            (backup.empty()
                 ? " is the starter already.\n"
                 : " is the starter again. Your version is kept in " + backup.string() + "\n"));
    }
    return 0;
  }

  int progress() {
    for (const Work& work : works_) {
      std::string status = work.status();
      std::replace(status.begin(), status.end(), '-', ' ');
      if (status == "failed" || status == "skipped") status += " (" + work.get("reason") + ")";
      if (work.changed_since_grade()) status += ", edited since";
      const Exercise& exercise = work.exercise();
      print(lesson::format("%-21s %-6s %-14s %s\n", exercise.lesson.c_str(), exercise.kind.c_str(),
                           exercise.name.c_str(), status.c_str()));
    }
    const size_t passed = those(all_, [](const Work& work) { return work.passed(); }).size();
    print(lesson::format("\n%zu of %zu passed.\n", passed, all_.size()) + what_next());
    write_grades();
    return 0;
  }

  int try_on_device() {
    int status = 0;
    for (const Work* work : in_hand(started())) {
      print("== " + work->exercise().label() + "\n");
      if (!build_and_run(*work)) status = 1;
    }
    if (status == 0)
      print("A race can give right results here. Only 'make grade' looks for those.\n");
    return status;
  }

 private:
  bool narrowed() const { return !request_.lesson.empty() || !request_.exercise.empty(); }

  // EX is a name from any lesson, or in a lesson's folder also "write" or "mend".
  void select() {
    const Selection in_scope = those(all_, [&](const Work& work) {
      return request_.lesson.empty() || work.exercise().lesson == request_.lesson;
    });
    if (in_scope.empty()) throw std::runtime_error(request_.lesson + " has no exercises");
    selected_ = in_scope;
    if (request_.exercise.empty()) return;
    const std::string name = Path(request_.exercise).stem();
    selected_ = those(all_, [&](const Work& work) {
      const Exercise& exercise = work.exercise();
      return exercise.name == name || (exercise.lesson == request_.lesson && exercise.kind == name);
    });
    if (selected_.empty()) {
      throw std::runtime_error("EX=" + request_.exercise +
                               " is no exercise. Choose from: " + names_of(in_scope));
    }
  }

  [[noreturn]] void refuse_without_name(const Selection& choice) const {
    throw std::runtime_error("say which: make " + request_.command +
                             " EX=name, with one of: " + names_of(choice));
  }

  Selection started() const {
    Selection found = those(selected_, [](const Work& work) { return work.started(); });
    if (!found.empty()) return found;
    throw std::runtime_error("nothing is started here yet. Run: make exercise" +
                             (request_.exercise.empty() ? "" : " EX=" + request_.exercise));
  }

  // Those that the learner has edited, or else the first.
  static Selection in_hand(const Selection& selection) {
    const Selection edited = those(selection, [](const Work& work) { return work.edited(); });
    return edited.empty() && !selection.empty() ? Selection{selection[0]} : edited;
  }

  // The first exercise still to pass, from the lesson in hand or else the earliest begun: a
  // workshop may start anywhere, and leave exercises out.
  const Work* next() const {
    const Selection begun =
        narrowed() ? selected_ : those(all_, [](const Work& work) { return work.started(); });
    const Selection left =
        those(all_, [](const Work& work) { return !work.passed() && can_grade(work.exercise()); });
    for (const Work* work : left) {
      if (begun.empty() || work->exercise().lesson >= begun[0]->exercise().lesson) return work;
    }
    return left.empty() ? nullptr : left[0];
  }

  std::string what_next() const {
    if (const Work* work = next()) {
      const Exercise& exercise = work->exercise();
      if (!work->started())
        return "Next: " + exercise.label() + ". Run: make exercise EX=" + exercise.name + "\n";
      return "Next: edit " + work->file().string() + ", and run: make grade EX=" + exercise.name +
             "\n";
    }
    const Selection left = those(all_, [](const Work& work) { return !work.passed(); });
    if (left.empty()) return "You have passed the whole course.\n";
    return "Skipped: " + names_of(left) + ". For those, install " + mpi_packages + ".\n";
  }

  void write_grades() const {
    const auto write = [&](const Path& path, const std::string& text) {
      replace_file(path, text);
      print("Wrote the grades of " + request_.learner + " to " + path.string() + "\n");
    };
    if (!request_.json.empty()) write(request_.json, grades_json(request_.learner, works_));
    if (!request_.csv.empty()) write(request_.csv, grades_csv(request_.learner, works_));
  }

  // The target try_NAME includes its exercise from a folder of the build. See CMakeLists.txt.
  bool build_and_run(const Work& work) const {
    const Exercise& exercise = work.exercise();
    const Path folder = request_.build / "try" / exercise.name;
    if (!fs::exists(folder)) {
      print(lesson::format("Skipped: install %s, and run 'make clean'.\n", mpi_packages));
      return true;
    }
    const Path stub = folder / (exercise.name + ".hip");
    // Gaps leave things unused. The fingerprint forces a rebuild whatever the files' times say.
    const std::string text = lesson::format(
        "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n"
        "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n"
        "#include \"%s\"  // %s\n",
        work.file().c_str(), work.fingerprint().c_str());
    if (!fs::exists(stub) || hip_check::read_file(stub) != text) replace_file(stub, text);

    const std::string target = "try_" + exercise.name;
    const hip_check::Ending built =
        hip_check::run_process({request_.cmake, "--build", request_.build, "--target", target});
    if (!built.succeeded()) {
      print(built.output + "It does not compile.\n");
      return false;
    }
    hip_check::Command command = {request_.root / "tools" / "launch"};
    if (exercise.ranks() != 0) {
      const char* ranks = std::getenv("RANKS");
      command.insert(command.end(), {"--ranks", ranks ? ranks : "2"});
    }
    command.push_back(folder / exercise.name);
    const hip_check::Ending ran = hip_check::run_process(command, {{}, false});
    if (ran.signal != 0) print(lesson::format("It crashed (%s).\n", strsignal(ran.signal)));
    return ran.succeeded();
  }

  const Request& request_;
  const std::vector<Exercise> course_;
  std::vector<Work> works_;
  Selection all_, selected_;
};

}  // namespace

int carry_out(const Request& request) {
  const std::map<std::string, int (Commands::*)()> commands = {
      {"exercise", &Commands::exercise}, {"grade", &Commands::grade},
      {"hint", &Commands::hint},         {"solution", &Commands::solution},
      {"reset", &Commands::reset},       {"progress", &Commands::progress},
      {"try", &Commands::try_on_device}};
  const auto command = commands.find(request.command);
  if (command == commands.end()) throw std::runtime_error("no such command; see 'make help'");
  return (Commands(request).*command->second)();
}

}  // namespace grader
