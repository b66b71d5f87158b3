"""What hipcc compiles must include the standard headers that it uses.

The CPU backend's and CUDA's headers bring in many of them, and each new ROCm brings in fewer. So a
missing one compiles here, and fails on a learner's cluster.
"""

import re
import unittest

from sources import code, files, included, name

# A name that starts with ":" stands for one in std.
DECLARES = {
    "algorithm": ":min :max :clamp :count :count_if :fill :fill_n :sort :copy :equal :find "
                 ":find_if :any_of :all_of :none_of :max_element :min_element :upper_bound "
                 ":lower_bound :reverse :transform",
    "array": ":array",
    "atomic": ":atomic :atomic_thread_fence :memory_order_relaxed :memory_order_acquire "
              ":memory_order_release",
    "cassert": "assert",
    "cctype": ":isalnum :isspace :isdigit :tolower :toupper",
    "cerrno": "errno",
    "cfloat": "FLT_MAX FLT_EPSILON DBL_MAX DBL_EPSILON",
    "chrono": ":chrono",
    "climits": "INT_MAX INT_MIN UINT_MAX LLONG_MAX",
    "cmath": ":fabs :sqrt :cbrt :ceil :floor :round :lround :llround :pow :log10 :isnan :isfinite "
             "NAN INFINITY",
    "condition_variable": ":condition_variable",
    "cstdarg": "va_list",
    "cstdint": "uint8_t uint16_t uint32_t uint64_t int32_t int64_t uintptr_t uintmax_t SIZE_MAX",
    "cstdio": ":FILE :printf :fprintf :snprintf :vsnprintf :puts :fputs :fflush :fopen :fclose "
              ":fwrite :perror printf stderr stdout",
    "cstdlib": ":exit :_Exit :abort :atexit :getenv :malloc :free :strtol :strtoul :strtod :atoi",
    "cstring": ":memcpy :memset :memcmp :strcmp :strlen :strstr :strerror",
    "fstream": ":ifstream :ofstream",
    "functional": ":function",
    "future": ":future :promise :async",
    "iostream": ":cout :cerr",
    "limits": ":numeric_limits",
    "map": ":map :multimap",
    "memory": ":shared_ptr :unique_ptr :make_unique :make_shared",
    "mutex": ":mutex :recursive_mutex :lock_guard :unique_lock",
    "numeric": ":iota :accumulate",
    "optional": ":optional",
    "set": ":set",
    "sstream": ":istringstream :ostringstream",
    "stdexcept": ":runtime_error :logic_error :invalid_argument",
    "string": ":string :to_string :stoi :stoul :stoull",
    "string_view": ":string_view",
    "thread": ":thread :this_thread",
    "type_traits": ":enable_if_t :is_same_v :is_integral_v :remove_pointer_t",
    "utility": ":move :swap :exchange :pair",
    "vector": ":vector",
}
HEADER_OF = {word.replace(":", "std::"): header
             for header, words in DECLARES.items() for word in words.split()}
PROGRAMS = ("[0-9][0-9]_*/**/*.hip", "common/*.hpp", "common/**/*.hip", "tests/conformance/*.hip",
            "tests/timeline/*.hip", "tests/package/**/*.hip", "tools/doctor/probes/*")


def unit(path, seen):
    """A file and all the project's files that it includes, but none of a backend's."""
    seen.add(path)
    for _, file in included(path):
        if file and file not in seen and not name(file).startswith("backends/"):
            unit(file, seen)
    return seen


def missing(text, headers):
    used = set(re.findall(r"(?<![\w:])(?:std::)?\w+", text))
    return sorted(f"<{HEADER_OF[word]}> for {word}" for word in used & HEADER_OF.keys()
                  if HEADER_OF[word] not in headers)


class StandardHeaders(unittest.TestCase):
    def test_a_missing_header_is_noticed(self):
        text = "std::vector<int> v; static_assert(1); assert(v.empty()); my::printf();"
        self.assertEqual(missing(text, {"vector"}), ["<cassert> for assert"])

    def test_each_program_includes_what_it_uses(self):
        self.assertGreater(len(files(*PROGRAMS)), 80)
        for path in files(*PROGRAMS):
            parts = unit(path, set())
            headers = {header for part in parts for header, _ in included(part)}
            with self.subTest(name(path)):
                self.assertEqual(missing("\n".join(map(code, parts)), headers), [])


if __name__ == "__main__":
    unittest.main()
