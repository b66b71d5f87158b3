/// @file
/// Draws a timeline as SVG, for light and dark pages and for narrow screens. Needs no HIP.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "layout.hpp"

namespace lesson::timeline {

/// Any bytes as XML text, cut after about `most` characters.
inline std::string xml_text(const std::string& text, size_t most = 1000) {
  std::string safe;
  for (const char c : printable(text, most)) {
    if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\'') {
      safe += format("&#%d;", c);
    } else {
      safe += c;
    }
  }
  return safe;
}

/// Draws from top to bottom. Use to_svg().
class SvgWriter {
 public:
  /// The whole file.
  std::string draw(const Picture& picture) {
    const std::string title =
        format("%s on %s", printable(picture.program).c_str(), printable(picture.hardware).c_str());
    paragraph("head", title);
    legend(picture);
    for (const Group& group : picture.groups) draw(group);
    y_ += 8;
    paragraph("note", picture.method);
    const int height = static_cast<int>(y_) + 12;
    return format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d" )"
        R"(role="img"><title>Timeline of %s</title>%s<rect class="page" width="100%%" )"
        "height=\"100%%\"/>\n%s</svg>\n",
        width, height, width, height, xml_text(title).c_str(), style, body_.c_str());
  }

 private:
  static constexpr int width = 640, margin = 12, left = 124, span = 500, columns = 250;
  static constexpr int line_height = 20, row_height = 22, bar_height = 17;
  // Past these, bars would be thinner than a pixel and arrows would hide them.
  static constexpr size_t most_bars = 1000, most_arrows = 48, most_reasons = 8;
  static constexpr const char* style = R"svg(
<style>
svg{--page:#fff;--ink:#1f2328;--soft:#59636e;--lane:#f1f3f5;--upload:#0072b2;--kernel:#d55e00;
--download:#009e73;--copy:#b5569a;--graph:#6f5bd0;--callback:#8f7400}
@media (prefers-color-scheme:dark){svg{--page:#16181c;--ink:#e6edf3;--soft:#a2abb5;--lane:#23272e;
--upload:#56b4e9;--kernel:#f0883e;--download:#3fc79a;--copy:#e09ccb;--graph:#a899f5;--callback:#dcc34a}}
text{font:13px Helvetica,Arial,sans-serif;fill:var(--ink)}
@media (max-width:480px){text{font-size:18px}}
.head{font-weight:bold}.note{fill:var(--soft)}.end{text-anchor:end}.mid{text-anchor:middle}
.name{font-size:11px;fill:var(--page);pointer-events:none}
.tag{font-size:12px;stroke:var(--lane);stroke-width:4;paint-order:stroke;pointer-events:none}
.page{fill:var(--page)}.lane{fill:var(--lane)}.count{fill:var(--soft)}
.upload{fill:var(--upload)}.kernel{fill:var(--kernel)}.download{fill:var(--download)}
.copy{fill:var(--copy)}.graph{fill:var(--graph)}.callback{fill:var(--callback)}
.waiting{fill:url(#hatch)}.rule{stroke:var(--soft);fill:none}.tip{fill:var(--ink)}
.arrow{stroke:var(--ink);fill:none;marker-end:url(#tip)}.faint{opacity:.35}
</style>
<defs><pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse"
patternTransform="rotate(45)"><path class="rule" opacity=".55" d="M1 0v5"/></pattern>
<marker id="tip" markerWidth="6" markerHeight="6" refX="6" refY="3" orient="auto">
<path class="tip" d="M0 0L6 3L0 6z"/></marker></defs>
)svg";

  /// The stalls that have one reason.
  struct Reason {
    size_t count = 0;
    double total_ms = 0;
    size_t number = 0;  // in the list under the recording; 0 if it is not listed
  };

  double x_of(double time_ms) const { return left + span * time_ms / length_ms_; }
  double y_of(int row) const { return y_ + row * row_height; }

  void text(const char* look, double x, double y, const std::string& xml) {
    body_ +=
        format("<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", look, x, y, xml.c_str());
  }

  void box(const char* look, double x, double y, double wide, const std::string& tip) {
    body_ += format(R"(<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%d")", look, x, y,
                    wide, bar_height);
    body_ += tip.empty() ? "/>\n" : format("><title>%s</title></rect>\n", xml_text(tip).c_str());
  }

  /// Lines are short enough for the larger letters of a narrow screen.
  void paragraph(const char* look, const std::string& words) {
    const std::string safe = printable(words, 400);
    const size_t most = look[0] == 'h' ? 62 : 70;
    for (size_t at = 0, end = 0; at < safe.size(); at = end + (safe[end] == ' ' ? 1 : 0)) {
      end = std::min(at + most, safe.size());
      const size_t space = safe.rfind(' ', end);
      if (end < safe.size() && space != safe.npos && space > at) end = space;
      while ((safe[end] & 0xc0) == 0x80) --end;  // not inside a character
      text(look, margin, y_ += line_height, xml_text(safe.substr(at, end - at)));
    }
  }

  void legend(const Picture& picture) {
    for (int kind = 0, shown = 0; kind < kind_count; ++kind) {
      if (!shows(picture, kind)) continue;
      const int x = margin + shown % 5 * 120;
      if (shown++ % 5 == 0) y_ += row_height + 4;
      box(looks[kind].id, x, y_ - 13, 20, "");
      text("", x + 26, y_, looks[kind].label);
    }
  }

  void draw(const Group& group) {
    length_ms_ = group.length_ms();
    y_ += 12;
    paragraph("head", group.title);
    for (const Recording& recording : group.recordings) draw(recording);
    const double decade = std::pow(10, std::floor(std::log10(length_ms_ / 1.2)));
    const double ratio = length_ms_ / decade;
    const double step_ms = decade * (ratio > 6 ? 2 : ratio > 3 ? 1 : 0.5);
    y_ += 8;
    body_ += format("<path class=\"rule\" d=\"M%d %.1fh%d\"/>\n", left, y_, span);
    for (int tick = 0; tick * step_ms <= length_ms_; ++tick) {
      const double x = x_of(tick * step_ms);
      body_ += format("<path class=\"rule\" d=\"M%.1f %.1fv5\"/>\n", x, y_);
      text(x > width - 36 ? "end" : "mid", x, y_ + 21, format("%g", tick * step_ms));
    }
    text("note", margin, y_ += 21, "time in ms");
  }

  void draw(const Recording& recording) {
    const Layout layout(recording, length_ms_, columns, 16);
    y_ += 4;
    paragraph("", format("%s: %s", printable(recording.name).c_str(),
                         summary(recording, layout).c_str()));
    y_ += 7;
    rank_reasons(recording);
    const bool dense = recording.operations.size() > most_bars;
    int row = 0;
    for (const Row& lane : layout.rows()) {
      text("note end", left - 6, y_of(row) + 13, xml_text(lane.label));
      box("lane", left, y_of(row), span, "");
      if (dense) shares(lane, y_of(row));
      ++row;
    }
    for (const Operation& op : recording.operations) {
      if (!dense) stalls(op, y_of(layout.row_of(op)), layout.folded_streams() == 0);
    }
    for (const Operation& op : recording.operations) {
      if (!dense) bar(op, y_of(layout.row_of(op)));
    }
    const size_t waits = arrows(recording, layout);
    y_ = y_of(row);
    at_once(layout);
    list_reasons();
    if (dense) {
      paragraph("note", format("%zu operations: a colour's height is its share of the time.",
                               recording.operations.size()));
    }
    if (waits > most_arrows) {
      paragraph("note", format("Arrows show the %zu longest of %zu waits.", most_arrows, waits));
    }
    paragraph("note", recording.remark);
  }

  void bar(const Operation& op, double y) {
    const double x = x_of(op.start_ms), wide = x_of(op.end_ms) - x;
    std::string tip = op.name;
    if (op.bytes > 0) tip += format(", %s", format_bytes(op.bytes).c_str());
    tip += format(", %.3f%s to %.3f ms", op.start_ms,
                  op.start_ms > op.ready_ms ? " (inferred)" : "", op.end_ms);
    // The gap tells neighbours apart.
    box(looks[op.kind].id, x, y, std::max(wide - 0.6, op.kind == waiting ? 0 : 0.8), tip);
    if (op.kind == waiting && wide > 4) {  // shows where one call returned and the next began
      body_ += format("<path class=\"rule\" d=\"M%.1f %.1fv%d\"/>\n", x + wide, y, bar_height);
      if (wide > 150) text("tag mid", x + wide / 2, y + 13, xml_text(op.name, 22));
    }
    if (op.kind == kernel && wide > 48) {
      text("name", x + 3, y + 12.5, xml_text(op.name, static_cast<size_t>(wide / 7)));
    }
  }

  void stalls(const Operation& op, double y, bool numbered) {
    for (const Wait& wait : op.waits) {
      if (wait.to_ms <= wait.from_ms) continue;
      const double x = x_of(wait.from_ms), wide = x_of(wait.to_ms) - x;
      box("waiting", x, y, wide,
          format("%s waited %.3f ms for %s", printable(op.name).c_str(), wait.to_ms - wait.from_ms,
                 printable(wait.reason).c_str()));
      const size_t number = reasons_[wait.reason].number;
      if (numbered && number > 0 && wide > 18) {
        text("tag mid", x + wide / 2, y + 13, format("(%zu)", number));
      }
    }
  }

  /// Stacks the kinds in each column, each as high as its share of that column's time.
  void shares(const Row& row, double y) {
    std::vector<double> used(columns);
    for (int kind = 0; kind < kind_count; ++kind) {
      std::string path;
      for (int at = 0; at < columns; ++at) {
        const Column& column = row.columns[at];
        if (column[kind] <= 0) continue;
        const double share = column[kind] / std::max(1.0, running(column));
        const double high = std::min(std::max(1.0, bar_height * share), bar_height - used[at]);
        used[at] += high;
        path += format("M%d %.1fh2v%.1fh-2z", left + 2 * at, y + bar_height - used[at], high);
      }
      if (!path.empty())
        body_ += format("<path class=\"%s\" d=\"%s\"/>\n", looks[kind].id, path.c_str());
    }
  }

  void at_once(const Layout& layout) {
    double peak = 1;
    for (const Column& column : layout.at_once()) peak = std::max(peak, running(column));
    const double unit = std::min(7.0, 35 / peak),
                 high = std::max<double>(bar_height, std::round(unit * peak));
    std::string path = format("M%d %.1f", left, y_ += high);
    for (const Column& column : layout.at_once()) {
      path += format("V%.1fh2", y_ - unit * running(column));
    }
    body_ += format("<path class=\"count\" d=\"%sV%.1fz\"/>\n", path.c_str(), y_);
    text("note end", left - 6, y_ - 2, format("at once &#8804; %.0f", peak));
  }

  /// Draws the arrows of the longest waits, and returns how many waits have one to draw.
  size_t arrows(const Recording& recording, const Layout& layout) {
    std::multimap<double, std::pair<const Operation*, const Wait*>> longest;
    size_t count = 0;
    for (const Operation& op : recording.operations) {
      for (const Wait& wait : op.waits) {
        if (wait.on < 0) continue;
        longest.insert({wait.from_ms - wait.to_ms, {&op, &wait}});
        if (++count > most_arrows) longest.erase(--longest.end());
      }
    }
    for (const auto& entry : longest) {
      const auto [op, wait] = entry.second;
      const Operation& cause = recording.operations[wait->on];
      const double from_y = y_of(layout.row_of(cause)) + bar_height / 2.0;
      const double to_y = y_of(layout.row_of(*op)) + bar_height / 2.0;
      body_ +=
          format("<path class=\"arrow%s\" d=\"M%.1f %.1fL%.1f %.1f\"><title>%s</title></path>\n",
                 wait->to_ms > wait->from_ms ? "" : " faint", x_of(cause.end_ms), from_y,
                 x_of(op->start_ms), to_y, xml_text(wait->reason).c_str());
    }
    return count;
  }

  /// Adds up the stalls by reason, and numbers the reasons that cost most.
  void rank_reasons(const Recording& recording) {
    reasons_.clear();
    for (const Operation& op : recording.operations) {
      for (const Wait& wait : op.waits) {
        if (wait.to_ms <= wait.from_ms) continue;
        Reason& reason = reasons_[wait.reason];
        ++reason.count;
        reason.total_ms += wait.to_ms - wait.from_ms;
      }
    }
    for (size_t number = 1; number <= most_reasons; ++number) {
      Reason* worst = nullptr;
      for (auto& [words, reason] : reasons_) {
        if (reason.number == 0 && (!worst || reason.total_ms > worst->total_ms)) worst = &reason;
      }
      if (worst != nullptr) worst->number = number;
    }
  }

  void list_reasons() {
    for (size_t number = 1; number <= most_reasons; ++number) {
      for (const auto& [words, reason] : reasons_) {
        if (reason.number != number) continue;
        paragraph("note",
                  format("(%zu) Waiting for %s: %zu %s, %s ms", number, printable(words).c_str(),
                         reason.count, reason.count == 1 ? "stall" : "stalls",
                         format_number(reason.total_ms).c_str()));
      }
    }
    if (reasons_.size() > most_reasons) {
      paragraph("note",
                format("%zu lesser reasons are not listed.", reasons_.size() - most_reasons));
    }
  }

  std::string body_;
  double y_ = 4;
  double length_ms_ = 1;
  std::map<std::string, Reason> reasons_;
};

/// The picture as an SVG file.
inline std::string to_svg(const Picture& picture) { return SvgWriter().draw(picture); }

}  // namespace lesson::timeline
